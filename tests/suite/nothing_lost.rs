//! Earlier results and edited files outlive whatever is written to their folder later.

use std::fs;

use crate::support::{Sandbox, assert_has, lumpy_table};

const EXPERIMENT: &str = "
datasets: [{name: data, file: 2023/data.csv, k: 3}]
algorithms: [use: kmeans]
metrics: [sse]
figures: [{name: old, kind: bars}]
";

/// Two tables of one name.
fn two_years() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("2023/data.csv", lumpy_table()).write("2024/data.csv", lumpy_table() + "1.5,1.5,c0\n");
    sandbox
}

/// What `cluster` tells on standard error.
fn cluster(sandbox: &Sandbox, file: &str, k: &str, options: &[&str]) -> String {
    sandbox.ok(&[&["cluster", file, "--k", k], options].concat()).stderr
}

#[test]
fn other_data_of_the_same_name_gets_a_folder_of_its_own_and_finds_it_again() {
    let sandbox = two_years();
    let rows = |folder: &str| sandbox.rows(&format!("results/{folder}/labels.csv")).len();
    cluster(&sandbox, "2023/data.csv", "3", &[]);
    assert_has(&cluster(&sandbox, "2024/data.csv", "3", &[]), &["other data", "data-2"]);
    sandbox.write("2023/data.csv", lumpy_table() + "1,1,c0\n2,2,c0\n");
    assert_has(&cluster(&sandbox, "2023/data.csv", "3", &[]), &["data-3"]);
    assert_eq!(["data", "data-2", "data-3"].map(rows), [90, 91, 92]);

    // Neither other settings nor a gap in the numbers hide a table's folder.
    fs::remove_dir_all(sandbox.path("results/data-2")).unwrap();
    assert_has(&cluster(&sandbox, "2023/data.csv", "2", &["--columns", "x"]), &["data-3"]);
    assert!(!sandbox.path("results/data-2").exists());
}

#[test]
fn a_default_folder_that_is_someone_elses_is_passed_over() {
    let sandbox = two_years();
    cluster(sandbox.write("results/data/notes.txt", "mine"), "2023/data.csv", "3", &[]);
    assert!(sandbox.path("results/data-2/labels.csv").exists());
    let sandbox = two_years();
    sandbox.write("results", "a file").exits(2, &["cluster", "2023/data.csv"]);
}

#[test]
fn a_study_of_other_records_gets_a_folder_of_its_own() {
    let sandbox = Sandbox::new();
    for seed in ["1", "2"] {
        sandbox.ok(&["generate", "survey", "--seed", seed, "--out", seed]);
    }
    let study = |file| sandbox.ok(&["study", "survey", "--answers", file, "--features-only"]).stdout;
    assert!(!study("1/answers.csv").contains("survey-study-2"));
    assert_has(&study("2/answers.csv"), &["survey-study-2"]);
    assert!(!study("1/answers.csv").contains("survey-study-"));
}

#[test]
fn groups_are_kept_when_others_take_their_place() {
    let sandbox = two_years();
    cluster(&sandbox, "2023/data.csv", "3", &[]);
    let handed_out = sandbox.read("results/data/labels.csv");
    cluster(&sandbox, "2023/data.csv", "3", &[]);
    assert!(!sandbox.path("results/data/earlier").exists());

    assert_has(&cluster(&sandbox, "2023/data.csv", "2", &[]), &["the groups are not the same", "kept in"]);
    assert_ne!(sandbox.read("results/data/labels.csv"), handed_out);
    assert_eq!(sandbox.read("results/data/earlier/1/labels.csv"), handed_out);
    sandbox.ok(&["report", "results/data/earlier/1"]);
    sandbox.ok(&["predict", "results/data/earlier/1", "2023/data.csv", "--out", "again.csv"]);
    assert_eq!(sandbox.read("again.csv"), handed_out);

    let told = cluster(&sandbox, "2024/data.csv", "2", &["--out", "results/data"]);
    assert_has(&told, &["the data is not the same", "kept in"]);
    assert_eq!(sandbox.rows("results/data/earlier/2/labels.csv").len(), 90);
}

#[test]
fn the_same_groups_are_kept_once_for_as_long_as_their_copy_is_intact() {
    let sandbox = two_years();
    for k in ["2", "3", "2"] {
        cluster(&sandbox, "2023/data.csv", k, &[]);
    }
    assert_has(&cluster(&sandbox, "2023/data.csv", "3", &[]), &["kept in results"]);
    assert!(!sandbox.path("results/data/earlier/3").exists());
    let labels = sandbox.read("results/data/labels.csv");
    cluster(sandbox.write("results/data/earlier/2/labels.csv", "edited"), "2023/data.csv", "2", &[]);
    assert_eq!(sandbox.read("results/data/earlier/3/labels.csv"), labels);
    assert_has(
        &cluster(&sandbox, "2023/data.csv", "2", &["--missing", "error"]),
        &["the model is not the same"],
    );
}

#[test]
#[cfg(unix)]
fn groups_are_kept_even_if_a_write_that_repeated_them_broke() {
    let sandbox = two_years();
    cluster(&sandbox, "2023/data.csv", "3", &[]);
    let handed_out = sandbox.read("results/data/labels.csv");
    // The manifest fits within this limit on a file's size, and the figures do not.
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -c 0; ulimit -f 24; exec \"$0\" cluster 2023/data.csv --k 3"]);
    command.arg(env!("CARGO_BIN_EXE_recluster")).current_dir(sandbox.path(""));
    assert!(!command.output().unwrap().status.success());
    assert_has(&sandbox.read("results/data/manifest.json"), &["superseded"]);
    cluster(&sandbox, "2023/data.csv", "2", &[]);
    assert_eq!(sandbox.read("results/data/earlier/1/labels.csv"), handed_out);
}

#[test]
fn an_experiment_keeps_its_results_only_when_its_data_changes() {
    let sandbox = two_years();
    sandbox.run(EXPERIMENT, "out");
    let longer = EXPERIMENT.replace("[use: kmeans]", "[use: kmeans, use: pam]");
    assert_has(&sandbox.run(&longer, "out").stderr, &["1 of 2 runs reused"]);
    assert!(!sandbox.path("out/earlier").exists());
    let runs = sandbox.read("out/runs.csv");
    sandbox.run(&longer.replace("2023", "2024"), "out");
    assert_eq!(sandbox.read("out/earlier/1/runs.csv"), runs);
}

#[test]
fn an_edited_file_is_moved_aside_before_it_is_replaced_or_deleted() {
    let sandbox = two_years();
    let grouped = format!("{EXPERIMENT}groups: [{{algorithm: kmeans}}]");
    sandbox.run(&grouped, "out");
    let labels = sandbox.read("out/labels.csv");
    for number in 1..=2 {
        let told = sandbox.write("out/labels.csv", format!("edit {number}")).run(&grouped, "out").stderr;
        assert_has(&told, &["labels.csv that was edited", &format!("edited-{number}-labels.csv")]);
    }
    assert_eq!(sandbox.read("out/edited-1-labels.csv"), "edit 1");
    assert_eq!(sandbox.read("out/labels.csv"), labels);

    let told = sandbox.write("out/figures/old.svg", "retouched").ok(&["report", "out"]).stderr;
    assert_has(&told, &["edited-1-old.svg"]);
    sandbox.write("out/figures/old.svg", "stale").run(&grouped.replace("name: old", "name: new"), "out");
    assert_eq!(sandbox.read("out/figures/edited-1-old.svg"), "retouched");
    assert_eq!(sandbox.read("out/figures/edited-2-old.svg"), "stale");
    assert!(!sandbox.path("out/figures/old.png").exists());
}

#[test]
#[cfg(unix)]
fn files_that_a_broken_write_left_are_not_taken_for_edited_ones() {
    let sandbox = two_years();
    let with_k = |k: u32| EXPERIMENT.replace("k: 3", &format!("k: {k}"));
    sandbox.run(&with_k(3), "out");
    let report = sandbox.read("out/report.html");
    // The manifest fits within this limit on a file's size and the report does not, so the write dies midway.
    for k in [4, 5] {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "ulimit -c 0; ulimit -f 10; exec \"$0\" run experiment.yaml --out out"]);
        command
            .arg(env!("CARGO_BIN_EXE_recluster"))
            .current_dir(sandbox.write("experiment.yaml", with_k(k)).path(""));
        assert!(!command.output().unwrap().status.success());
        assert_has(&sandbox.read("out/experiment.yaml"), &[&format!("k: {k}")]);
        assert_eq!(sandbox.read("out/report.html"), report);
    }
    let told = sandbox.write("out/figures/old.svg", "retouched").run(&with_k(6), "out").stderr;
    assert_eq!(told.matches("was edited").count(), 1, "{told}");
    assert_eq!(sandbox.read("out/figures/edited-1-old.svg"), "retouched");
    assert!(!sandbox.read("out/manifest.json").contains("superseded"));
}
