use indexmap::IndexMap;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::logs::Counts;
use super::*;
use crate::exhibit::Cell;
use crate::studies::testing::{file, profile, rows, with_files};

fn load(settings: Value) -> Result<Readership> {
    with_files(settings, |study: Library| study.readership(Seed::new(1)))
}

fn generated() -> IndexMap<String, String> {
    let generator = LibraryRecords { undergraduates: 40, postgraduates: 20, weeks: 5, dirt: 0.05 };
    let files = generator.simulate(Seed::new(2)).unwrap().0.into_iter();
    files.map(|(name, bytes)| (name.replace(".csv", ""), String::from_utf8(bytes).unwrap())).collect()
}

fn features(cohort: &Readership) -> String {
    file(&cohort.describe().unwrap(), "features/readers.csv")
}

fn failure(settings: Value) -> String {
    load(settings).err().unwrap().to_string()
}

#[test]
fn rates_match_hand_arithmetic() {
    let cohort = load(json!({
        "visits": "1,进门1,2024/03/04 08:00:00\n1,出门1,2024/03/04 09:00:00\n1,South gate,2024/03/04 10:00:00\n\
                   1,null,2024/03/05 08:00:00\n1,Exit 2,2024/03/05 09:00:00\n1,2,2024/03/05 10:00:00\n",
        "loans": "学号,借阅日期,书名,操作\n1,2024-03-04,Tea,借书\n1,2024-03-09,Tea,还书\n2,2024-03-04,Tea,借书\n\
                  2,2024-03-05,Jam,借书\n1,2024-03-05,单人研修室 / 图书馆,借书\n",
        "bookings": "date,time,reader\n2024-03-04,08:10,1\n2024-03-04,10:10,1\n",
        "eresources": "reader,date,downloads,views\n1,2024-03-04,2,4\n2,2024-03-04,,5\n",
    }));
    let features = features(&cohort.unwrap());
    let lines: Vec<&str> = features.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    assert_eq!(
        lines,
        ["id,activity,loan_rate,facility_rate,eresource_rate", "1,2,0.25,0.75,1.5", "2,0,2,0,5"]
    );
}

#[test]
fn a_loan_log_with_cut_lines_is_accounted_for_and_grouped_by_interests() {
    let cohort = load(json!({"loans": "7,\"2020/2/5\",\"数学模型 shu xue mo xing / 张三著\",\"O141 9\"\n\
        8,\"2020/2/6\",\"数学分析 shu xue fen xi / 李四, 王五\n9,\"2020/2/6\",\"海边故事 hai bian gu shi\"\n\
        7,\"2020/2/5\",\"数学模型 shu xue mo xing / 张三著\",\"O141 9\"\n9,\"2020/2/7\",\"六人研修室 / 图书馆\",\"1000 6\"\n"}));
    let cohort = cohort.unwrap();
    let expected = Counts { read: 5, repaired: 2, duplicates: 1, rooms: 1, kept: 3, ..Counts::default() };
    assert_eq!(cohort.records.cleaning[0].1, expected);
    assert!(features(&cohort).starts_with("id,loans,bookings,interest_1\n"));
    assert_eq!(cohort.tables()[0].dataset.columns, ["interest_1"]);
}

#[test]
fn an_incomplete_line_adds_no_reader_and_spacing_adds_no_book() {
    let loans =
        "reader,date,title\n1,2024-01-01,Green tea\n1,2024-01-01,Green\u{a0} tea\n2,,Jam\n3,2024-01-01,\n";
    let records = load(json!({"loans": loans})).unwrap().records;
    assert_eq!((records.readers.len(), records.books.len(), records.loans.len()), (1, 1, 1));
}

#[test]
fn call_numbers_of_another_scheme_give_no_subjects() {
    let loans =
        "reader,date,title,call_number\n1,2024-01-01,Tea,QA76\n1,2024-01-01,Jam,PR6\n2,2024-01-01,Oak,E184\n";
    let books = load(json!({"loans": loans})).unwrap().records.books;
    assert_eq!(books.iter().map(|book| book.subject.name()).collect::<Vec<_>>(), ["unclassified"; 3]);
}

#[test]
fn cleaning_finds_exactly_the_planted_dirt() {
    let mut files = generated();
    let planted = files.swap_remove("planted").unwrap();
    files.swap_remove("groups");
    let cohort = load(json!(files)).unwrap();
    assert_eq!(cohort.records.cleaning.len(), 4);
    for (log, Counts { repaired, incomplete, duplicates, unenrolled, .. }) in cohort.records.cleaning {
        assert!(incomplete.min(duplicates).min(unenrolled) > 0 && (repaired > 0) == (log.name() == "loans"));
        let found = format!("{},{repaired},{incomplete},{duplicates},{unenrolled}", log.name());
        assert!(planted.lines().any(|line| line == found), "{found} is not in\n{planted}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, ..crate::numeric::testing::config() })]

    #[test]
    fn overlapping_exports_in_any_order_give_the_result_of_one(from in 0.1..0.5, to in 0.5..0.9) {
        let files = generated();
        let exports = |log: &str| {
            let lines: Vec<&str> = files[log].split_inclusive('\n').collect();
            let at = |share: f64| (share * lines.len() as f64) as usize;
            let later: String = lines[..1].iter().chain(lines[at(from)..].iter().rev()).copied().collect();
            [later, lines[..at(to)].concat()]
        };
        let whole = load(json!({"loans": files["loans"], "visits": files["visits"]})).unwrap();
        let parts = load(json!({"loans": exports("loans"), "visits": exports("visits")})).unwrap();
        prop_assert_eq!(features(&parts), features(&whole));
        let labels: Vec<i32> = (0..whole.records.readers.len() as i32).map(|row| row % 3).collect();
        let (parts, whole) = (profile(&parts, &labels), profile(&whole, &labels));
        prop_assert_eq!((parts.files, parts.sections), (whole.files, whole.sections));
    }
}

#[test]
fn attendance_is_lined_up_with_the_calendar() {
    let cohort = load(json!({
        "readers": "reader\n1\n2\n3\n4\n5\n",
        "visits": "reader,time\n1,2024-03-04 08:00\n1,2024-03-04 12:00\n1,2024-03-11 08:00\n2,2024-03-11 08:00\n\
                   1,2024-03-19 08:00\n",
        "calendar": "period,from,to\nterm,2024-03-01,2024-03-31\nexams,2024-03-18,2024-03-19\n",
    }));
    let rows = rows(&profile(&cohort.unwrap(), &[0; 5]), "attendance-rates-by-group");
    assert_eq!(rows[0][..3], ["Group 0, term".into(), Cell::Share(0.3), Cell::Empty]);
    assert_eq!(rows[1][..3], ["Group 0, exams".into(), Cell::Empty, Cell::Share(0.2)]);
}

#[test]
fn the_report_names_no_reader_and_describes_no_tiny_group() {
    let cohort = load(json!({"generate": {"undergraduates": 40, "postgraduates": 20, "weeks": 5}})).unwrap();
    let names: Vec<_> =
        cohort.tables().iter().map(|table| (table.name, table.dataset.values.nrows())).collect();
    assert_eq!(names, [("readers", 60), ("undergraduates", 40), ("postgraduates", 20)]);
    let output = profile(&cohort, &(0..60).map(|row| i32::from(row < 2)).collect::<Vec<_>>());
    let report = serde_json::to_string(&(&output.sections, cohort.describe().unwrap().sections)).unwrap();
    assert!(!report.contains("R00000"));
    assert_eq!(report.matches("Group 1").count(), 1);
    assert_eq!(rows(&output, "group-portraits")[1][1..], [2.into(), Cell::Empty, Cell::Empty, Cell::Empty]);
    assert!(output.files.iter().all(|(_, bytes)| String::from_utf8_lossy(bytes).contains("R0000001")));
}

#[test]
fn the_groups_that_are_scored_know_nothing_of_the_held_out_loans() {
    let log = |latest: fn(usize) -> usize| -> String {
        let own = |reader: usize| {
            let (topic, last) = (reader % 3, latest(reader));
            format!("{reader},2024-01-01,topic{topic} part{reader}\n{reader},2024-01-02,topic{last} again\n")
        };
        (0..30).map(own).collect()
    };
    let groups = |log: String| {
        let cohort = load(json!({"loans": format!("reader,date,title\n{log}")})).unwrap();
        recommend::regroup(&cohort, &recommend::hold_out(&cohort.records.loans).0, 3).unwrap()
    };
    assert_eq!(groups(log(|reader| reader % 2)), groups(log(|reader| reader / 5)));
}

#[test]
fn columns_are_mapped_for_all_logs_or_for_one() {
    let (loans, visits) = ("who,date,title\n1,2024-01-01,Tea\n", "card,date\n1,2024-01-01\n");
    assert!(failure(json!({"loans": loans})).contains("no column for `reader`"));
    assert!(
        load(
            json!({"loans": loans, "visits": visits, "columns": {"reader": "who", "visits.reader": "card"}})
        )
        .is_ok()
    );
    assert!(failure(json!({"loans": loans, "columns": {"loan.reader": "who"}})).contains("`loans`"));
}

#[test]
fn settings_that_leave_nothing_to_study_are_errors() {
    let loans = "reader,date,title\n1,2024-01-01,Tea\n";
    assert!(failure(json!({"readers": "reader\n1\n"})).contains("no log"));
    assert!(failure(json!({"loans": loans, "readers": "reader\n2\n"})).contains("not in `readers`"));
    assert!(failure(json!({"loans": loans, "views": "activity"})).contains("`activity`"));
    assert!(failure(json!({"generate": {"undergraduates": 1_000_000_000}})).contains("cannot generate"));
}
