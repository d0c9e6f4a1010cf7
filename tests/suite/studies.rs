//! `generate` and `study`, from raw records to the report.

use crate::hints::report_without_hints;
use crate::support::{Sandbox, assert_has};

/// Every table of a report says that it is synthetic, or none does.
fn assert_badges(sandbox: &Sandbox, folder: &str, synthetic: bool) {
    let tables =
        std::fs::read_dir(sandbox.path(folder).join("tables")).unwrap().map(|entry| entry.unwrap().path());
    for table in tables.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        assert_eq!(std::fs::read_to_string(&table).unwrap().contains("synthetic"), synthetic, "{table:?}");
    }
}

#[test]
fn the_campus_study_gives_the_same_from_its_generator_as_from_the_files() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["generate", "campus", "--out", "data", "--set", "students=150"]);
    let files = ["--transactions", "data/transactions.csv", "--students", "data/students.csv"];
    sandbox.ok(&[&["study", "campus", "--out", "read"], &files[..]].concat());
    sandbox.ok(&["study", "campus", "--out", "made", "--set", "generate.students=150"]);
    for file in [
        "features/dfm.csv",
        "features/living.csv",
        "features/meals.csv",
        "labels.csv",
        "groups/meals/centers.csv",
    ] {
        assert_eq!(sandbox.read(&format!("read/{file}")), sandbox.read(&format!("made/{file}")), "{file}");
    }
    assert_badges(&sandbox, "read", false);
    assert_badges(&sandbox, "made", true);
    report_without_hints(&sandbox, "made");
    let report = report_without_hints(&sandbox, "read");
    assert!(sandbox.rows("read/labels.csv").iter().all(|row| !report.contains(&format!(">{}<", row["id"]))));
}

#[test]
fn the_survey_and_library_studies_run_on_their_generators() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["study", "survey", "--out", "survey"]);
    assert_eq!(sandbox.rows("survey/features/answers.csv").len(), 83);
    assert_badges(&sandbox, "survey", true);
    sandbox.ok(&[
        "study",
        "library",
        "--out",
        "library",
        "--set",
        "generate={undergraduates: 90, postgraduates: 40}",
    ]);
    assert_eq!(sandbox.rows("library/labels.csv").len(), sandbox.rows("library/features/readers.csv").len());
    assert_badges(&sandbox, "library", true);
    report_without_hints(&sandbox, "survey");
    report_without_hints(&sandbox, "library");
}

#[test]
fn a_missing_column_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("cards.csv", "CardNo,Date,Dept\n1,2019/4/1 8:00,canteen\n");
    assert_has(
        &sandbox.exits(2, &["study", "campus", "--transactions", "cards.csv"]).stderr,
        &["cards.csv", "Money"],
    );
}

#[test]
fn a_studys_table_needs_no_study_entry() {
    let sandbox = Sandbox::new();
    sandbox.run("datasets: [{use: survey/answers, k: 3}]\nalgorithms: [use: kmeans]", "out");
    assert_badges(&sandbox, "out", true);
}
