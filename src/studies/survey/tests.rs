use indexmap::IndexMap;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::exhibit::Cell;
use crate::studies::Output;
use crate::studies::testing::{file, profile, rows, with_files};

fn load(settings: Value) -> Result<Box<dyn Cohort>> {
    with_files(settings, |study: Survey| study.load(Seed::new(1)))
}

/// Twenty respondents: ten thrifty, five who spend much, and five who spend online.
fn questionnaire() -> String {
    let row = |row: usize| {
        let (food, online, spent) = [(2, 1, 900), (2, 1, 900), (4, 2, 3000), (1, 4, 1000)][row / 5];
        format!("P{row:02},{food},{online},{},{},5000\n", 2 + row % 2, spent + row)
    };
    format!("id,Food,Online clothes,Books,月消费,Family income\n{}", (0..20).map(row).collect::<String>())
}

fn warned(labels: impl Fn(i32) -> i32) -> Output {
    profile(&*load(json!({"answers": questionnaire()})).unwrap(), &(0..20).map(labels).collect::<Vec<_>>())
}

#[test]
fn the_default_is_the_papers_size() {
    let cohort = load(json!({})).unwrap();
    let dataset = &cohort.tables()[0].dataset;
    assert_eq!((dataset.values.dim(), dataset.records.dropped.len()), ((83, 17), 6));
    assert_eq!(rows(&cohort.describe().unwrap(), "sample-answers").len(), 17);
}

#[test]
fn coded_answers_about_the_respondent_are_no_items() {
    let extended = |(line, row): (&str, usize)| match row {
        0 => format!("{line},Sex,Year of study,1、您的年级是？,Beverage,Snacks after class\n"),
        _ => format!("{line}{}\n", format!(",{}", 1 + row % 2).repeat(5)),
    };
    let cohort =
        load(json!({"answers": questionnaire().lines().zip(0..).map(extended).collect::<String>()})).unwrap();
    assert_eq!(
        cohort.tables()[0].dataset.columns,
        ["Food", "Online clothes", "Books", "Beverage", "Snacks after class"]
    );
    assert!(cohort.describe().unwrap().notes.concat().contains("`Sex`, `Year of study`"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20, ..crate::numeric::testing::config() })]

    #[test]
    fn screening_finds_exactly_the_planted_faults(seed: u64, respondents in 10..300usize, dirt in 0.0..0.3) {
        let files = SurveyRecords { respondents, dirt }.simulate(Seed::new(seed)).unwrap().0.into_iter();
        let files: IndexMap<_, _> = files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect();
        let output = load(json!({"answers": files["answers.csv"]})).unwrap().describe().unwrap();
        prop_assert_eq!(&file(&output, "screened.csv"), &files["planted.csv"]);
    }
}

#[test]
fn groups_are_named_after_their_tags() {
    let output = warned(|row| (row / 5 - 1).max(0));
    let names: Vec<Cell> = rows(&output, "group-portraits").iter().map(|row| row[2].clone()).collect();
    assert_eq!(names, ["normal", "excess spending", "excess online spending"].map(Cell::from));
    assert_eq!(rows(&output, "tagging")[3][..4], ["all".into(), 10.into(), 10.into(), Cell::Share(1.0)]);
    let warnings = file(&output, "warnings.csv");
    assert_eq!(warnings.matches("Worth a look").count(), 10);
    assert!(warnings.contains("\nP14,1,excess spending,Worth a look"));
    assert!(warnings.contains(",excess spending,0.6028,0.25\n"), "{warnings}");
}

#[test]
fn a_group_of_nearly_everyone_is_not_warned_and_a_tiny_one_is_not_described() {
    let output = warned(|row| i32::from(row == 14));
    assert_eq!(file(&output, "warnings.csv").matches("Worth a look").count(), 1);
    assert!(rows(&output, "group-portraits")[1][2..].iter().all(|cell| *cell == Cell::Empty));
    assert_eq!(rows(&output, "tagging")[3][1..3], [10.into(), 5.into()]);
}

#[test]
fn those_who_spend_little_on_anything_get_no_online_warning() {
    let answers = format!("Food,Online clothes\n{}", "1,1\n4,2\n".repeat(6));
    let output = profile(&*load(json!({"answers": answers, "grades": [1, 4]})).unwrap(), &[0, 1].repeat(6));
    assert!(!file(&output, "warnings.csv").contains("Worth a look"));
}

#[test]
fn real_answers_are_never_in_a_section() {
    let described = load(json!({"answers": questionnaire()})).unwrap().describe().unwrap();
    let report = serde_json::to_string(&(described.sections, warned(|row| row % 3).sections)).unwrap();
    assert!(report.contains("regression-fit"));
    ["P14", "3014", "sample-answers"]
        .iter()
        .for_each(|private| assert!(!report.contains(private), "{private}"));
}

#[test]
fn without_income_or_online_items_there_are_groups_and_no_warning() {
    let cohort =
        load(json!({"answers": "Cars,Internet,Spending on looks\n1,2,3\n2,,1\n3,3,1\n1,1,2\n"})).unwrap();
    let described = cohort.describe().unwrap();
    assert_eq!(described.notes.iter().filter(|note| note.starts_with("No warning")).count(), 2);
    assert_eq!(
        file(&described, "features/answers.csv"),
        "id,Cars,Internet,Spending on looks\n1,1,2,3\n3,3,3,1\n4,1,1,2\n"
    );
    let output = profile(&*cohort, &[0, 1, 2]);
    assert!(output.files.is_empty() && !serde_json::to_string(&output.sections).unwrap().contains("excess"));
    // Cars is 1, 3, 1 and Internet 2, 3, 1: r = 2 / √(8/3 × 2).
    assert!((rows(&described, "correlations")[0][2].value().unwrap() - 0.75f64.sqrt()).abs() < 1e-12);
}

#[test]
fn columns_off_the_scale_are_left_out_and_a_resubmission_counts_once() {
    let answers =
        "id,age,name,a,b,c\nx,19,Ann,1,2,3\ny,20,Bo,2,2,4\nx,19,Ann,1,2,3\nz,22,Cy,4,1,1\nw,21,Di,3,9,1\n";
    let described = load(json!({"answers": answers})).unwrap().describe().unwrap();
    assert_eq!(file(&described, "features/answers.csv"), "id,a,b,c\nx,1,2,3\ny,2,2,4\nz,4,1,1\n");
    assert!(described.notes[0].contains("`age`, `name`"));
}

#[test]
fn faults_in_the_file_or_the_settings_are_named() {
    let failure = |settings| load(settings).err().unwrap().to_string();
    assert!(failure(json!({"answers": "a,b\n1,2\n2,3\n3,1\n2,two\n1,1\n"})).contains("`two`"));
    assert!(failure(json!({"answers": "a,b,c\nyes,no,1\nno,no,2\n"})).contains("as its grade"));
    assert!(failure(json!({"answers": "a,b\n1,2\n2,1\n"})).contains("has only 2 answers"));
    assert!(failure(json!({"answers": questionnaire(), "online": "月消费"})).contains("not an item"));
    assert!(failure(json!({"answers": questionnaire(), "columns": {"income": "Wages"}})).contains("Wages"));
}
