//! The study on records small enough to work through by hand, and on generated ones.

use indexmap::IndexMap;
use ndarray::Axis;
use serde_json::{Value, json};

use super::generator::CampusRecords;
use super::*;
use crate::exhibit::{Cell, Chart, Exhibit, Table};
use crate::studies::testing::{exhibit, table, with_files};
use crate::studies::{Groups, Output};

const HEADER: &str = "CardNo,Date,Money,FundMoney,Surplus,CardCount,Type,Note,Dept\n";

/// 1 April 2019 is a Monday, the 5th a holiday, and the 28th a Sunday that is worked.
const RECORDS: &str = "\
1,2019/4/1 7:00,2,0,98,10,消费,,第一食堂
1,2019/4/1 7:00,2,0,96,11,消费,,第二食堂
1,2019/4/1 7:00,2,0,96,11,消费,,第二食堂
1,2019/4/1 7:09,1,0,95,12,消费,NULL,第二食堂
1,2019/4/1 7:18,1,0,94,13,消费,,第二食堂
1,2019/4/1 7:28,4,0,90,14,消费,,第二食堂
1,2019/4/1 7:30,10,0,80,15,消费,,超市
1,2019/4/1 9:00,3,0,77,16,消费,,第二食堂
1,2019/4/2 5:59,7,0,70,17,消费,x,超市
1,2019/4/2 10:00,0,50,120,18,存款,,财务处
1,2019/4/28 17:00,8,0,112,19,消费,,第一食堂
1,2019/4/5 12:59,6,0,106,20,消费,,第三食堂
2,2019/4/1 6:00,0.1,0,5.2,7,消费,,超市
2,2019/4/1 6:01,0.2,0,5,8,消费,,超市
2,,1,0,4,9,消费,,超市
9,2019/4/1 12:00,5,0,20,3,消费,,第一食堂
";

const STUDENTS: &str = "CardNo,Sex\n2,男\n1,女\n3,女\n";

fn load(records: &str, students: &str, mut settings: Value) -> Result<Box<dyn Cohort>> {
    let given = settings.as_object_mut().unwrap();
    given.entry("transactions").or_insert(records.into());
    given.entry("students").or_insert(students.into());
    with_files(settings, |campus: Campus| campus.load(Seed::new(1)))
}

fn by_hand(settings: Value) -> Box<dyn Cohort> {
    load(&[HEADER, RECORDS].concat(), STUDENTS, settings).unwrap()
}

fn generated(settings: Value) -> Box<dyn Cohort> {
    serde_json::from_value::<Campus>(settings).unwrap().load(Seed::new(1)).unwrap()
}

fn refusal(records: &str, students: &str, settings: Value) -> String {
    load(records, students, settings).err().expect("an error").to_string()
}

fn features(cohort: &dyn Cohort) -> Vec<String> {
    cohort.describe().unwrap().files.into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

fn numbers(table: &Table) -> Vec<Vec<f64>> {
    table.rows.iter().map(|row| row.iter().filter_map(Cell::value).collect()).collect()
}

/// The rows read, and then the count of each step.
fn steps(cohort: &dyn Cohort) -> Vec<usize> {
    numbers(&table(&cohort.describe().unwrap(), "cleaning")).iter().map(|row| row[0] as usize).collect()
}

#[test]
fn features_equal_hand_arithmetic() {
    let balance = 848.0 / 9.0;
    let expected = [
        &format!("id,deposit,frequency,monetary\n1,{balance},9,37\n2,5.1,2,0.3\n"),
        // The highest counter has the last balance, though its clock is not the latest.
        "id,canteen,other,surplus\n1,27,10,106\n2,0,0.3,5\n",
        // 7:00 to 7:18 is one breakfast, and 7:28, exactly 600 s on, is another. 9:00 is too late for one.
        "id,breakfast,lunch,dinner,meals\n1,5,6,8,4\n2,0,0,0,0\n",
    ];
    assert_eq!(features(&*by_hand(json!({}))), expected);
}

#[test]
fn each_step_has_its_count() {
    let cohort = by_hand(json!({}));
    assert_eq!(steps(&*cohort), [16, 1, 1, 1, 1, 0, 1, 11]);
    assert_eq!(
        table(&cohort.describe().unwrap(), "cleaning").notes,
        ["Dropped 1 column as mostly empty: Note."]
    );
    assert_eq!(steps(&*by_hand(json!({"max_counter": 19}))), [16, 1, 1, 1, 1, 1, 1, 10]);
    assert_eq!(steps(&*by_hand(json!({"students": null}))), [16, 1, 1, 1, 1, 0, 0, 12]);
}

#[test]
fn the_other_readings() {
    let files = features(&*by_hand(json!({"frequency": "visits", "surplus": "deposited", "months": 2})));
    assert!(files[0].ends_with(",2.5,18.5\n2,5.1,0.5,0.15\n"), "{}", files[0]);
    assert!(files[1].ends_with("1,13.5,5,25\n2,0,0.15,0\n"), "{}", files[1]);
}

#[test]
fn a_stray_record_adds_no_month() {
    let records = [HEADER, RECORDS, "2,2020/4/1 8:00,0.7,0,4.8,10,消费,,超市\n"].concat();
    assert!(features(&*load(&records, STUDENTS, json!({})).unwrap())[0].ends_with("\n2,5,3,1\n"));
}

#[test]
fn a_meal_counts_at_the_canteen_of_its_first_swipe() {
    let meals = |settings| table(&by_hand(settings).describe().unwrap(), "meals-by-canteen");
    assert_eq!(meals(json!({})).columns, ["Meal", "第一食堂", "第二食堂", "第三食堂"]);
    assert_eq!(numbers(&meals(json!({}))), [[1.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
    assert_eq!(numbers(&meals(json!({"diners": "all-cards"})))[1], [1.0, 0.0, 1.0]);
    let merged = meals(json!({"canteen_names": {"第三食堂": "North", "第一食堂": "North"}}));
    assert_eq!((&merged.columns[1], &numbers(&merged)[1]), (&"North".to_owned(), &vec![1.0, 0.0]));
}

#[test]
fn the_calendar_decides_which_curve_a_meal_is_in() {
    let peaks = |settings, name| {
        let Exhibit::Figure(figure) = exhibit(&by_hand(settings).describe().unwrap(), name) else { panic!() };
        let Chart::Lines(lines) = &figure.panels[0].chart else { panic!() };
        let points = lines.iter().flat_map(|line| &line.points).map(|(minute, meals)| (*minute, meals.value));
        points.filter(|&(_, meals)| meals > 0.0).collect::<Vec<_>>()
    };
    assert_eq!(peaks(json!({}), "workday-curves"), [(420.0, 0.5), (1020.0, 0.5), (440.0, 0.5), (540.0, 0.5)]);
    assert_eq!(peaks(json!({}), "rest-day-curves"), [(770.0, 1.0)]);
    assert_eq!(peaks(json!({"calendar": {}}), "rest-day-curves"), [(1020.0, 1.0)]);
}

#[test]
fn correlations_come_with_n_and_an_interval() {
    // Four students, each at a canteen of their own, with 1 to 4 lunches at 4, 2, 3 and 1: r is -0.8.
    let lunches = [4, 2, 3, 1].into_iter().zip(1..).flat_map(|(price, card)| {
        (1..=card)
            .map(move |day| format!("{card},2019/4/{day} 12:00,{price},0,9,{day},消费,,Canteen {card}\n"))
    });
    let records = HEADER.to_owned() + &lunches.collect::<String>();
    let output = load(&records, STUDENTS, json!({"students": null})).unwrap().describe().unwrap();
    for name in ["pearson-across-canteens", "pearson-across-students"] {
        let rows = numbers(&table(&output, name));
        assert_eq!((rows[0].as_slice(), rows[1].len()), ([0.0].as_slice(), 5));
        let expected = [-0.8, 4.0, -0.9956, 0.6970, 0.2];
        assert!(rows[1].iter().zip(expected).all(|(ours, value)| (ours - value).abs() < 1e-4), "{rows:?}");
    }
}

#[test]
fn other_forms_of_the_files_give_the_same_features() {
    let expected = features(&*by_hand(json!({})));
    let same = |records: &str, students: &str, settings: Value| {
        assert_eq!(features(&*load(records, students, settings).unwrap()), expected, "{records}{students}");
    };
    let plain = [HEADER, RECORDS].concat();
    let chinese = "校园卡号,消费时间,消费金额,存储金额,余额,消费次数,消费类型,备注,消费地点\n";
    same(&[chinese, RECORDS].concat(), &STUDENTS.replace("CardNo,Sex", "校园卡号,性别"), json!({}));
    let backwards = |line: &str| line.split(',').rev().collect::<Vec<_>>().join(",") + "\n";
    same(
        &HEADER.lines().chain(RECORDS.lines().rev()).map(backwards).collect::<String>(),
        STUDENTS,
        json!({}),
    );
    let apart = plain.replace("Date", "Date,Time").replace(' ', ",").replace("\n2,,", "\n2,,,");
    same(&apart, STUDENTS, json!({}));
    same(&apart.replace("Date,Time", "交易日期,交易时间"), STUDENTS, json!({}));
    let renamed = |text: &str| text.replace("CardNo", "Who");
    same(&renamed(&plain), &renamed(STUDENTS), json!({"columns": {"card": "Who"}}));
    same(&plain, STUDENTS, json!({"transactions": [&plain, &plain]}));
    same(&plain.replace("\n1,", "\n001,").replace("\n2,", "\n2.0,"), STUDENTS, json!({}));
    same(&plain, &[STUDENTS, "1,女\n,男\n"].concat(), json!({}));
}

#[test]
fn with_no_counter_the_clock_gives_the_last_balance() {
    let cohort = load(&[&HEADER.replace("CardCount", "x"), RECORDS].concat(), STUDENTS, json!({})).unwrap();
    assert!(features(&*cohort)[1].contains("\n1,27,10,112\n"));
    assert_eq!(steps(&*cohort), [16, 1, 1, 1, 1, 0, 1, 11]);
    assert!(cohort.describe().unwrap().notes[0].contains("no running counter"));
}

#[test]
fn refusals_name_the_way_out() {
    let plain = [HEADER, RECORDS].concat();
    let changed = |from, to| refusal(&plain.replace(from, to), STUDENTS, json!({}));
    let set = |settings| refusal(&plain, STUDENTS, settings);
    let cases = [
        (changed("Surplus", "x"), "columns: {balance: NAME}"),
        (changed("消费", "buy"), "`purchase_types`"),
        (changed("食堂", "餐厅"), "`canteens`"),
        (changed("7:28,4,", "7:28,four,"), "file.csv:7"),
        (changed("7:28,4,", "7:28,1e300,"), "too large"),
        (changed("7:28,4,", "7:28,-400,"), "positive"),
        (
            refusal(&[HEADER, "1,2019/4/1,2,0,98,10,消费,,食堂\n"].concat(), STUDENTS, json!({})),
            "time of day",
        ),
        (refusal(&plain, "CardNo,Sex\n77,男\n", json!({})), "`student_card`"),
        (set(json!({"columns": {"amont": "Money"}})), "did you mean `amount`?"),
        (set(json!({"profile_by": "major"})), "columns: {major: NAME}"),
        (set(json!({"profile_by": "sex", "students": null})), "needs the student table"),
        (set(json!({"hours": {"lunch": ["08:00", "13:00"]}})), "out of order"),
        (changed("\n9,", "\n2.01901E+11,"), "lost its last digits"),
        (set(json!({"transactions": [&plain, plain.replace("CardCount", "x")]})), "same columns"),
        (set(json!({"months": 0})), "`months` is 0"),
        (set(json!({"transactions": []})), "no card records"),
    ];
    for (error, part) in cases {
        assert!(error.contains(part), "`{part}` is not in {error}");
    }
    assert!(CampusRecords { students: usize::MAX, ..CampusRecords::default() }.make(Seed::new(1)).is_err());
}

#[test]
fn cleaning_finds_exactly_the_planted_dirt() {
    let generate = CampusRecords { students: 40, dirt: 0.05, ..CampusRecords::default() };
    for seed in (0..4).map(Seed::new) {
        let files: IndexMap<_, _> = generate.make(seed).unwrap().0.into_iter().collect();
        let planted = std::str::from_utf8(&files["planted.csv"]).unwrap().lines().skip(1);
        let planted: Vec<usize> =
            planted.map(|line| line.split_once(',').unwrap().1.parse().unwrap()).collect();
        assert_eq!(planted.iter().filter(|&&count| count > 0).count(), 6, "every kind but the high counter");
        let cohort = Campus { generate: generate.clone(), ..Campus::default() }.load(seed).unwrap();
        assert_eq!(steps(&*cohort)[1..], planted);

        let groups = std::str::from_utf8(&files["groups.csv"]).unwrap();
        let dataset = &cohort.tables()[0].dataset;
        let truth = &dataset.truths[0];
        for (id, &label) in dataset.records.ids.as_ref().unwrap().iter().zip(&truth.labels) {
            assert!(groups.contains(&format!("\n{id},{}\n", truth.classes[label as usize])));
        }
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let output =
            pool.install(|| generated(json!({"generate": {"students": 300, "days": 3}})).describe().unwrap());
        (output.sections, output.files, output.notes)
    };
    assert!(with_threads(1) == with_threads(3));
}

/// Profiles the `dfm` table, cut into those who buy seldom, those who buy often, and the first student.
fn profiled(cohort: &dyn Cohort) -> Output {
    let values = &cohort.tables()[0].dataset.values;
    let mut labels: Vec<i32> =
        values.column(1).iter().map(|&frequency| i32::from(frequency > 75.0)).collect();
    labels[0] = 2;
    let center = |group| {
        let rows: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] == group).collect();
        values.select(Axis(0), &rows).mean_axis(Axis(0)).unwrap()
    };
    let centers = ndarray::stack![Axis(0), center(0), center(1), center(2)];
    cohort
        .profile(
            "dfm",
            &Groups {
                labels: &labels,
                averaged: &labels,
                centers: centers.view(),
                diagnostics: &IndexMap::new(),
            },
        )
        .unwrap()
}

#[test]
fn a_group_is_described_from_its_centre() {
    let output = profiled(&*generated(json!({"generate": {"students": 80}, "profile_by": "sex"})));
    let words = |row: usize| format!("{:?}", table(&output, "dfm-profiles").rows[row][5]);
    assert!(words(0).contains("Few purchases") && words(0).contains("low spending"), "{}", words(0));
    assert!(words(1).contains("Many purchases"), "{}", words(1));

    let (sizes, by_sex) = (numbers(&table(&output, "dfm-profiles")), numbers(&table(&output, "dfm-by-sex")));
    let in_second: f64 = by_sex.iter().map(|row| row[0] * row[2]).sum();
    assert_eq!((by_sex.len(), in_second.round()), (2, sizes[1][0]));
}

#[test]
fn no_section_tells_of_a_person() {
    let cohort = generated(json!({"generate": {"students": 80}, "profile_by": ["CardNo", "major"]}));
    let output = profiled(&*cohort);
    assert_eq!(numbers(&table(&output, "dfm-profiles"))[2], [1.0], "a group of one shows only its size");
    assert_eq!(table(&output, "dfm-by-cardno").rows.len(), 1);
    let shown = serde_json::to_string(&[output.sections, cohort.describe().unwrap().sections]).unwrap();
    let words: Vec<&str> = shown.split(|letter: char| !letter.is_alphanumeric()).collect();
    assert!(cohort.tables()[0].dataset.records.ids.as_ref().unwrap().iter().all(|id| !words.contains(&id)));
}
