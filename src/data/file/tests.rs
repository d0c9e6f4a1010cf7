use ndarray::array;

use super::labels::{LabelFile, UNLABELLED};
use super::{FileSource, Labelled, Missing};
use crate::Result;
use crate::data::{Dataset, Medians, Truth, read_centers};
use crate::input::tests::{file, gzip, refused};
use crate::input::{Cells, Format};

fn load_with(text: &str, source: FileSource) -> Result<Dataset> {
    let saved = file(text);
    FileSource { path: saved.path().into(), ..source }.load()
}

fn load(text: &str) -> Result<Dataset> {
    load_with(text, FileSource::default())
}

fn lines(header: &str, line: impl Fn(usize) -> String) -> String {
    (0..30).fold(header.to_owned(), |text, row| text + &line(row) + "\n")
}

/// A column's name, and its cell in each row.
type Column = (&'static str, fn(usize) -> String);

/// Whether the column is clustered on, as the first of three.
fn is_used((name, cell): Column) -> bool {
    let data =
        load(&lines(&format!("{name},a,b\n"), |row| format!("{},{row}.5,0.{row}", cell(row)))).unwrap();
    let is_used = data.columns.len() == 3;
    assert!(is_used || data.notes.concat().contains(&format!("`{name}")), "{name} is left out in silence");
    is_used
}

fn labels(text: impl AsRef<[u8]>, noise: Option<&str>) -> Result<Truth> {
    Ok(LabelFile::read(file(text).path(), noise, &Format::default())?.truth)
}

#[test]
fn identifiers_classes_and_text_are_left_out_by_name() {
    let columns: [Column; 21] = [
        ("joined", |row| (20_240_101 + row).to_string()),
        ("timestamp", |row| (1_700_000_000 + row * 977).to_string()),
        ("SKU", |row| (1000 + row * 13).to_string()),
        ("account", |row| (1000 + row * 13).to_string()),
        ("code", |row| (1000 + row * 13).to_string()),
        ("key", |row| (1000 + row * 13).to_string()),
        ("ssn", |row| (1000 + row * 13).to_string()),
        ("CardNo", |row| (700_001 + row * row).to_string()),
        ("CARDNO", |row| (row % 4).to_string()),
        ("student_id", |row| (row * 37 % 101).to_string()),
        ("学号", |row| (row * 37).to_string()),
        ("Sample code number", |row| (1_000_025 + row * 991).to_string()),
        ("No", |row| (row * 7 % 30 + 1).to_string()),
        ("", |row| (row * 3).to_string()),
        ("line", |row| (row + 1).to_string()),
        ("area", |row| format!("{:04}", row * 50)),
        ("passport", |row| format!("11010119900307{:04}", row * 50)),
        ("Class", |row| (row % 3).to_string()),
        ("Date", |row| (43_575 + row * 2).to_string()),
        ("major", |row| format!("18专业{}", row % 3)),
        ("rare", |row| if row == 3 { "1.5" } else { "" }.to_owned()),
    ];
    for column in columns {
        assert!(!is_used(column), "{}", column.0);
    }
}

#[test]
fn a_measurement_that_is_unique_or_sorted_is_used() {
    let columns: [Column; 13] = [
        ("population", |row| (20_240_101 + row * 1013).to_string()),
        ("revenue", |row| (1_700_000_000 + row * 977).to_string()),
        ("time", |row| (50 + row * 977).to_string()),
        ("age", |row| (18 + row).to_string()),
        ("income", |row| (30_000 + row * 1013).to_string()),
        ("paid", |row| (10_000 + row * 17).to_string()),
        ("rating", |row| (row / 10 + 1).to_string()),
        ("NO", |row| (row * 13 % 200).to_string()),
        ("price index", |row| (100 + row).to_string()),
        ("lines of code", |row| (row * 997).to_string()),
        ("信号", |row| (row * 11).to_string()),
        ("ID", |row| format!("{row}.25")),
        ("target", |row| format!("{row}.25")),
    ];
    for column in columns {
        assert!(is_used(column), "{}", column.0);
    }
}

#[test]
fn the_best_identifier_keeps_its_zeros_and_the_saved_roles_repeat_the_result() {
    let text = "Index,CardNo,x,species\n1,007,1.5,a\n2,008,,b\n3,009,2.5,a\n4,010,3.5,c\n";
    let data = load(text).unwrap();
    assert_eq!(data.values, array![[1.5], [2.5], [3.5]]);
    assert_eq!(data.records.ids, Some(Cells::from_iter(["007", "008", "009", "010"])));
    assert_eq!(data.records.dropped, [1]);
    assert_eq!(data.truths, [Truth { labels: vec![0, 0, 1], classes: vec!["a".into(), "c".into()] }]);
    assert!(data.notes.concat().contains("Dropped 1 of 4 rows"));

    let (id, label, columns) =
        (data.id_column.clone(), data.label_column.clone(), Some(data.columns.clone()));
    let again = load_with(text, FileSource { id, label, columns, ..FileSource::default() }).unwrap();
    assert_eq!(Dataset { notes: data.notes.clone(), ..again }, data);
}

#[test]
fn identifiers_stay_as_written_and_must_differ_unless_named() {
    for ids in
        [["7", "0", "123456789012"], ["7", "+8", "9"], ["7", "-0", "1e3"], ["9007199254740993", "1", "2"]]
    {
        let text = format!("id,x\n{},1.5\n", ids.join(",2.5\n"));
        assert_eq!(load(&text).unwrap().records.ids, Some(Cells::from_iter(ids)));
    }
    let names = |last: usize| lines("name,x\n", |row| format!("\"é, {}\",{row}.5", row.min(last)));
    let ids = (0..30).map(|row| format!("é, {row}")).collect();
    assert_eq!([29, 28].map(|last| load(&names(last)).unwrap().records.ids), [Some(ids), None]);
    let repeated = "x,id\n1.5,7\n2.5,8\n3.5,7\n";
    assert_eq!(load(repeated).unwrap().records.ids, None);
    assert!(load(repeated).unwrap().notes.concat().contains("go by their numbers"));
    assert_eq!(
        load("x,id\n1.5,7\n2.5,\n3.5,9\n").unwrap().records.ids,
        Some(Cells::from_iter(["7", "", "9"]))
    );
    let named = load_with(repeated, FileSource { id: Some("id".into()), ..FileSource::default() }).unwrap();
    assert_eq!(
        (named.records.ids.unwrap().iter().collect::<String>(), named.columns.concat()),
        ("787".into(), "x".into())
    );
}

#[test]
fn a_class_code_in_a_file_with_no_header_is_the_label() {
    let label = |line: fn(usize) -> String| load(&lines("", line)).unwrap().label_column;
    assert_eq!(label(|row| format!("{row}.5\t0.{row}\t{}", row / 10 + 1)).unwrap(), "column3");
    assert_eq!(label(|row| format!("{row}.5,0.{row},{}", row % 2)).unwrap(), "column3");
    assert_eq!(label(|row| format!("{},{row}.5,0.{row}", row / 10 + 1)).unwrap(), "column1");
    assert_eq!(label(|row| format!("{row}.5,0.{row},{},", ["a", "b"][row % 2])).unwrap(), "column3");
    assert_eq!(label(|row| format!("{},{},{}", row / 10 + 1, row % 5 + 1, row % 3 + 1)), None);
    assert_eq!(label(|row| format!("{row}.5,0.{row},{}", row * row)), None);
}

#[test]
fn balance_scale_is_the_same_as_data_and_as_arff() {
    let mut plain = String::new();
    let attributes = ["a", "b", "c", "d"].map(|name| format!("@attribute {name} real\n")).concat();
    let mut arff = format!("@relation balance\n{attributes}@attribute class {{ L, B, R}}\n@data\n");
    for row in 0..625 {
        let [a, b, c, d] = [125, 25, 5, 1].map(|step| row / step % 5 + 1);
        let class = ["R", "B", "L"][((a * b).cmp(&(c * d)) as i32 + 1) as usize];
        plain += &format!("{class},{a},{b},{c},{d}\n");
        arff += &format!("{a},{b},{c},{d},{class}\n");
    }
    let (plain, arff) = (load(&plain).unwrap(), load(&arff).unwrap());
    assert_eq!((plain.values.dim(), plain.truths[0].classes.concat()), ((625, 4), "BLR".to_owned()));
    assert_eq!((plain.values, plain.truths), (arff.values, arff.truths));
}

#[test]
fn arff_grades_are_measurements_unless_they_are_the_class() {
    let columns = |attributes: [&str; 3], label: Option<&str>| {
        let head = attributes.map(|attribute| format!("@attribute {attribute}\n")).concat() + "@data\n";
        let text = lines(&head, |row| format!("{},{},{}", row % 3, row % 2, row / 10));
        let data =
            load_with(&text, FileSource { label: label.map(Into::into), ..FileSource::default() }).unwrap();
        (data.columns.concat(), data.label_column.unwrap())
    };
    let grades = ["a {0,1,2}", "b {0,1}", "c {2,1,0}"];
    assert_eq!(columns(grades, None), ("ab".into(), "c".into()));
    assert_eq!(columns(grades, Some("a")), ("bc".into(), "a".into()));
    assert_eq!(columns(["class {0,1,2}", "b {0,1}", "c {0,1,2}"], None), ("bc".into(), "class".into()));
    assert_eq!(columns(["a {1,0,2}", "b real", "c {0,1,2}"], None), ("b".into(), "c".into()));
}

#[test]
fn a_declared_class_may_be_called_na_or_average() {
    let head = "@attribute x real\n@attribute class {NA,average}\n@data\n";
    let data = load(&lines(head, |row| format!("{row}.5,{}", ["NA", "average"][row / 15]))).unwrap();
    assert_eq!((data.values.nrows(), data.truths[0].classes.join(" ")), (30, "NA average".into()));
}

#[test]
fn made_up_names_mark_row_names_and_a_survey_tools_columns_are_left_out() {
    let used = |header: &str| {
        let cells = |row: usize| format!("{},{},{},{}", row + 1, row * 7 % 31 + 1, row * row, row % 4);
        load(&lines(&format!("{header}\n"), cells)).unwrap().columns.join(" ")
    };
    assert_eq!(used(",X,a,b"), "a b");
    assert_eq!(used(",rownames,a,b"), "a b");
    assert_eq!(used(",X,y,b"), "X y b");
    assert_eq!(used(",X..of.votes,level_0_score,Unnamed: 0"), "X..of.votes level_0_score");
    assert_eq!(used("Unnamed: 0.1,Unnamed: 0,a,Unnamed: 3"), "a Unnamed: 3");
    assert_eq!(used("Progress,Duration (in seconds),Finished,Q1"), "Q1");
    assert_eq!(used("n,Progress,Status,Finished"), "Progress Status Finished");
}

#[test]
fn every_code_that_lies_far_from_a_scale_is_asked_about() {
    let scale = |codes: [i32; 2]| {
        load(&lines("x,q\n", |row| format!("{row}.5,{}", [1, 2, 5, codes[0], codes[1]][row % 5])))
    };
    refused(scale([98, 99]), &["`missing_values: [98, 99]`"]);
    refused(scale([99, 999]), &["`missing_values: [99, 999]`"]);
    refused(scale([-77, -99]), &["`missing_values: [-77, -99]`"]);
    assert!(scale([60, 99]).is_ok() && scale([-3, -9]).is_ok());
}

#[test]
fn a_class_goes_before_the_clusters_that_a_program_added() {
    let data = load(&lines("x,class,cluster\n", |row| format!("{row}.5,{},{}", row % 3, row % 2))).unwrap();
    assert_eq!(data.label_column.unwrap(), "class");
}

#[test]
fn a_class_that_may_be_a_slip_is_named() {
    let notes = |odd: &str| {
        load(&lines("x,class\n", |row| {
            format!("{row}.5,{}", if row == 7 { odd } else { ["EU", "LA"][row % 2] })
        }))
        .unwrap()
        .notes
    };
    for odd in ["eu", "EU.", "ＥＵ"] {
        assert!(notes(odd).concat().contains("are read as two classes"), "{odd}");
    }
    assert!(notes("E U").concat().contains("`E U` has only one row"));
    assert_eq!(notes("EU").len(), 1);
}

#[test]
fn a_listed_number_does_not_hide_the_row_numbers() {
    let format = Format::from_pairs(&["missing_values=9"]).unwrap();
    let data = load_with(
        &lines("n,x\n", |row| format!("{row},{row}.5")),
        FileSource { format, ..FileSource::default() },
    );
    assert_eq!(data.unwrap().values.dim(), (30, 1));
}

#[test]
fn a_faulty_column_is_an_error_and_not_left_out() {
    let text = lines("x,y\n", |row| format!("{row}.5,{}", if row == 20 { "oops" } else { "1" }));
    refused(load(&text), &[":22\n", "column `y`", "`oops`"]);
    refused(load("x,y\n1,1.5 kg\n2,2 kg\n"), &["column `y`", "unit"]);
    refused(load("x,y\n1,inf\n2,3\n"), &["infinite"]);
    refused(load("x,y\na,NA\nb,NA\n"), &["no column of measurements"]);
    refused(load("x,y\n1,\n,2\n"), &["every row"]);
}

#[test]
fn named_columns_are_taken_as_asked() {
    let with = |names: &[&str]| {
        let columns = Some(names.iter().map(|&name| name.to_owned()).collect());
        load_with("id,x,t\n1,5,a\n2,6,b\n", FileSource { columns, ..FileSource::default() })
    };
    assert_eq!(with(&["2", " ID"]).unwrap().values, array![[5.0, 1.0], [6.0, 2.0]]);
    assert_eq!(with(&["x"]).unwrap().id_column.unwrap(), "id");
    refused(with(&["t"]), &["not a number"]);
    refused(with(&["x", "X"]), &["twice"]);
    refused(with(&["z"]), &["unknown column `z`"]);
}

#[test]
fn missing_values_are_refused_or_filled_from_the_training_part() {
    let text = "x,y\n1,10\n3,?\n8,20\n,90\n";
    let with = |missing| load_with(text, FileSource { missing, ..FileSource::default() });
    refused(with(Missing::Error), &[":3\n", "column `y` has no value"]);
    let mut data = with(Missing::Median).unwrap();
    let medians = Medians::fit(data.values.slice(ndarray::s![..3, ..]), &data.columns, &[]).unwrap();
    refused(Medians::fit(data.values.slice(ndarray::s![3.., ..]), &data.columns, &[]), &["column `x`"]);
    medians.fill(&mut data.values);
    assert_eq!(data.values, array![[1.0, 10.0], [3.0, 15.0], [8.0, 20.0], [3.0, 90.0]]);
}

#[test]
fn label_files_in_their_usual_forms() {
    for text in [
        "10\n2\n10\n",
        "\"kmeans\"\n10\n2\n10\n",
        "1.0e+01\n2.0\n10\n",
        ",0\n0,10\n1,2\n2,10\n",
        "x,label,y\n1,10,1\n1,2,1\n1,10,1\n",
    ] {
        let expected = Truth { labels: vec![1, 0, 1], classes: vec!["2".into(), "10".into()] };
        assert_eq!(labels(text, None).unwrap_or_else(|error| panic!("{text}\n{error}")), expected, "{text}");
    }
    assert_eq!(labels(gzip("0\n1\n2\n"), Some("0")).unwrap().labels, [-1, 0, 1]);
    assert_eq!(labels("0\n-1\n1\n", None).unwrap().labels, [0, -1, 1]);
    assert_eq!(labels("1\n-1\n1\n", None).unwrap().labels, [1, 0, 1]);
    assert_eq!(labels("id,cluster\n007,1\n008,\n009,-1\n", None).unwrap().labels, [0, UNLABELLED, -1]);
    assert_eq!(
        labels("Cluster 1\nCluster 2\nCluster 1\n", None).unwrap().classes,
        ["Cluster 1", "Cluster 2"]
    );
    assert_eq!(labels("0\n１\n０\n1\n", None).unwrap().labels, [0, 1, 0, 1]);
    refused(labels("label\n0\n#DIV/0!\n1\n", None), &[":3\n", "`#DIV/0!`"]);
    refused(labels("1,2,3\n4,5,6\n", None), &["cannot tell"]);
}

#[test]
fn label_files_must_match_the_rows() {
    let words = file("a\nb\nb\n");
    let source = FileSource { labels: vec![words.path().into()], ..FileSource::default() };
    assert_eq!(load_with("1.5\nNA\n3.5\n", source.clone()).unwrap().truths[0].labels, [0, 1]);
    refused(load_with("1.5\n2\n3\n4\n", source), &["2 labels for 4 rows"]);
}

fn clusters(data: &str, labels: &str) -> Result<Vec<i32>> {
    let (data, labels) = (file(data), file(labels));
    let source = FileSource { path: data.path().into(), ..FileSource::default() };
    Ok(Labelled::read(&source, labels.path(), &Format::default())?.clusters)
}

#[test]
fn labels_with_identifiers_are_joined_on_them() {
    let (named, plain) = ("CardNo,x\n007,1.5\n003,2.5\n005,3.5\n", "x\n1.5\n2.5\n3.5\n");
    for (data, labels) in [
        (named, "id,cluster\n003,0\n005,1\n007,2\n"),
        (named, "cluster,CardNo\n0,3\n1,5\n2,7\n"),
        (named, ",who,cluster\n0,a,2\n1,b,0\n2,c,1\n"),
        (named, ",cluster\n1,0\n2,1\n0,2\n"),
        (plain, "id,cluster\n2,0\n3,1\n1,2\n"),
        ("id,x\n7,1.5\n4,\n3,2.5\n5,3.5\n", "id,cluster\n3,0\n5,1\n7,2\n"),
    ] {
        assert_eq!(clusters(data, labels).unwrap_or_else(|error| panic!("{labels}{error}")), [2, 0, 1]);
    }
    refused(clusters(named, "id,cluster\n003,0\n006,1\n007,2\n"), &[":3\n", "`006`", "`CardNo` lacks"]);
    refused(clusters(named, "id,cluster\n003,0\n003,1\n007,2\n"), &[":3\n", "second time"]);
    refused(clusters(named, "id,cluster\n003,0\n007,2\n"), &["no label for the row `005`"]);
    refused(clusters(plain, "id,cluster\n3,0\n5,1\n7,2\n"), &["no row number"]);
    refused(clusters("id,x\n3,1.5\n1,2.5\n2,3.5\n", ",label\n1,0\n2,0\n3,1\n"), &["may number the lines"]);

    let truth = file("id,class\n003,a\n005,a\n007,b\n");
    let source = FileSource { labels: vec![truth.path().into()], ..FileSource::default() };
    assert_eq!(load_with(named, source).unwrap().truths[0].labels, [1, 0, 0]);
}

#[test]
fn the_count_shows_pandas_header_above_labels() {
    let data = "x\n1.5\n2.5\n3.5\n";
    assert_eq!(clusters(data, "0\n1\n0\n1\n").unwrap(), [1, 0, 1]);
    assert_eq!(clusters(data, "0\n1\n0\n").unwrap(), [0, 1, 0]);
    refused(clusters(data, "1\n1\n0\n1\n"), &["4 labels for 3 rows"]);
}

#[test]
fn centres_go_by_name_where_they_have_the_datas_names() {
    let arranged = |text: &str| read_centers(file(text).path())?.arranged(&["x".into(), "y".into()]);
    for text in ["Y,x\n2,1\n", "a,b\n1,2\n", "1,2\n", "cluster,z,y,x\n0,9,2,1\n"] {
        assert_eq!(arranged(text).unwrap(), array![[1.0, 2.0]], "{text}");
    }
    refused(arranged("y,z\n2,1\n"), &["`y` in another place", "no `x`"]);
}
