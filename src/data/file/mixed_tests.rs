//! Files with categories, booleans, distances, or columns that describe the groups.

use ndarray::{Array2, array};

use super::{Categories, Entry, FileSource, Missing, ONLY_CATEGORIES};
use crate::Result;
use crate::data::{Dataset, InputKind};
use crate::input::tests::{file, refused};

fn load(text: &str, source: FileSource) -> Result<Dataset> {
    FileSource { path: file(text).path().into(), ..source }.load()
}

fn names(list: &str) -> Vec<String> {
    list.split(',').map(str::to_owned).collect()
}

fn with(categories: Categories) -> FileSource {
    FileSource { categories, ..FileSource::default() }
}

fn people(rows: impl Iterator<Item = usize>) -> String {
    let line = |row: usize| {
        let (sex, major) = (["M", "F"][row % 2], ["law", "None", "art"][row % 3]);
        let remark = if row < 6 { format!("I have {row} things to say") } else { "no".to_owned() };
        format!(
            "p{row},{sex},{row}.5,{major},{},2024-01-0{},{remark},c{}\n",
            7 + row % 4,
            1 + row % 3,
            row % 2
        )
    };
    format!("name,sex,spend,major,dorm,joined,remark,class\n{}", rows.map(line).collect::<String>())
}

#[test]
fn evident_categories_are_coded_in_sorted_order_whatever_that_of_the_rows() {
    let data = load(&people(0..24), with(Categories::Evident)).unwrap();
    assert_eq!(data.columns, names("sex,spend,major,dorm"));
    assert_eq!(data.kind, InputKind::Mixed(vec![true, false, true, false]));
    assert_eq!(data.categories, [names("F,M"), vec![], names("None,art,law"), vec![]]);
    assert_eq!(data.values.row(0), array![1.0, 0.5, 2.0, 7.0]);
    assert_eq!((data.id_column.unwrap(), data.label_column.unwrap()), ("name".into(), "class".into()));
    assert!(data.notes.concat().contains("`joined`, `remark`"));
    let reversed = load(&people((0..24).rev()), with(Categories::Evident)).unwrap();
    assert_eq!((reversed.values.row(23), &reversed.categories), (data.values.row(0), &data.categories));
    assert_eq!(load(&people(0..24), FileSource::default()).unwrap().columns, names("spend,dorm"));
}

#[test]
fn named_categories_may_be_numbers_and_are_the_only_ones() {
    let named = |list: &str| with(Categories::Named(names(list)));
    let data = load(&people(0..24), named("dorm")).unwrap();
    assert_eq!((data.columns, data.categories), (names("spend,dorm"), vec![vec![], names("10,7,8,9")]));
    let data = load(&people(0..24), FileSource { columns: Some(names("spend")), ..named("sex") }).unwrap();
    assert_eq!(data.columns, names("spend,sex"));
    refused(load(&people(0..24), named("majr")), &["did you mean `major`"]);
    refused(load(&people(0..24), FileSource { label: Some("sex".into()), ..named("sex") }), &["named twice"]);
    refused(load("x,y\n1.5,\n2.5,\n", named("y")), &["`y` has no value"]);
}

#[test]
fn a_missing_category_drops_its_row_or_waits_to_be_filled() {
    let text = "colour,size\nred,S\nred,?\nblue,S\nblue,L\n";
    assert_eq!(load(text, with(Categories::Evident)).unwrap().records.dropped, [1]);
    let filled = load(text, FileSource { missing: Missing::Median, ..with(Categories::Evident) }).unwrap();
    assert!(filled.values[[1, 1]].is_nan());
    refused(load(text, FileSource::default()), &[ONLY_CATEGORIES, "kprototypes"]);
}

#[test]
fn true_and_false_are_one_and_zero() {
    let arff = "@relation r\n@attribute on {TRUE,FALSE}\n@attribute x real\n@data\nTRUE,1.5\nFALSE,2.5\n";
    let json = r#"[{"on": true, "x": 1.5}, {"on": false, "x": 2.5}]"#;
    for text in ["on,x\nTrue,1.5\nFALSE,2.5\n", "true;1,5\nfalse;2,5\n", arff, json] {
        assert_eq!(
            load(text, FileSource::default()).unwrap().values,
            array![[1.0, 1.5], [0.0, 2.5]],
            "{text}"
        );
    }
    let answers = "on,x\ntrue,1.5\nfalse,2.5\nTRUE,3.5\nmaybe,4.5\nfalse,5.5\n";
    assert_eq!(load(answers, FileSource::default()).unwrap().columns, ["x"]);
    assert_eq!(load(answers, with(Categories::Evident)).unwrap().categories[0], names("False,True,maybe"));
}

fn matrix(text: &str) -> Result<Dataset> {
    load(text, FileSource { distances: true, ..FileSource::default() })
}

#[test]
fn a_matrix_of_distances_is_read_with_or_without_names() {
    let expected: Array2<f64> = array![[0.0, 1.0, 2.0], [1.0, 0.0, 4.5], [2.0, 4.5, 0.0]];
    for (text, second_id) in [
        ("0,1,2\n1,0,4.5\n2,4.5,0\n", "2"),
        ("a,b,c\n0,1,2\n1,0,4.5\n2,4.5,0\n", "b"),
        ("0,1,2\n0,1,2\n1,0,4.5\n2,4.5,0\n", "1"),
        ("a,0,1,2\nb,1,0,4.5\nc,2,4.5,0\n", "b"),
        (",a,b,c\na,0,1,2\nb,1,0,4.5\nc,2,4.5,0\n", "b"),
        (",70,31,55\n70,0,1,2\n31,1,0,4.5\n55,2,4.5,0\n", "31"),
        ("id,70,31,55\n70,0,1,2\n31,1,0,4.5\n55,2,4.5,0\n", "31"),
        ("\"a\" \"b\" \"c\"\n\"a\" 0 1 2\n\"b\" 1 0 4.5\n\"c\" 2 4.5 0\n", "b"),
        (";a;b;c\na;0;;\nb;1;0;\nc;2;4,5;0\n", "b"),
    ] {
        let data = matrix(text).unwrap_or_else(|error| panic!("{text}{error}"));
        assert_eq!((&data.values, &*data.records.id(1)), (&expected, second_id), "{text}");
        assert_eq!((data.kind, data.columns), (InputKind::Distances, names("column1,column2,column3")));
    }
    let rounded = matrix("1e-16,0.30000000000000004\n0.3,-1e-17\n").unwrap().values;
    assert!(rounded == rounded.t() && rounded.diag().sum() == 0.0);
}

#[test]
fn what_is_no_matrix_of_distances_is_refused() {
    refused(matrix("x,y\n1.5,2\n3,4\n5,6\n7,8\n"), &["square", "4 rows and 2 columns"]);
    refused(matrix("0,1.5\n2.5,0\n"), &["symmetric", "2.5", "1.5"]);
    refused(matrix("0,-1.5\n-1.5,0\n"), &["negative"]);
    refused(matrix("1,0.5\n0.5,1\n"), &["similarities"]);
    refused(matrix("0,NA,1\nNA,0,1\n1,1,0\n"), &["every pair"]);
    refused(matrix(",b,a,c\na,1,0,2\nb,0,1,3\nc,3,2,0\n"), &["in one order"]);
}

#[test]
fn a_second_file_is_joined_by_identifier() {
    let data = "id,x,year\n007,1.5,1\n008,2.5,2\n009,3.5,1\n";
    let joined = |other: &str| {
        let other = file(other);
        load(
            data,
            FileSource {
                describe_by: names("year,sex"),
                join: Some(other.path().into()),
                ..FileSource::default()
            },
        )
    };
    let found = joined("sex,student_id\nM,9\n,7\nF,11\nM,9\n").unwrap();
    assert_eq!(found.columns, ["x"]);
    assert_eq!(found.descriptors[0].numbers, Some(vec![1.0, 2.0]));
    assert_eq!(found.descriptors[1].entries, [Entry::Missing, Entry::Unmatched, Entry::Value(1)]);
    refused(joined("id,sex\n9,M\n9,F\n"), &["`9` for the second time"]);
    refused(joined("id,sex\n1,M\n2,F\n"), &["none of the identifiers"]);
    refused(joined("id,sx\n7,M\n8,F\n"), &["`sex`"]);
}

#[test]
fn the_line_numbers_of_a_joined_data_frame_are_no_identifiers() {
    let sexes = |data: &str, other: &str| {
        let other = file(other);
        let source = FileSource {
            describe_by: names("sex"),
            join: Some(other.path().into()),
            ..FileSource::default()
        };
        load(data, source).map(|mut data| data.descriptors.remove(0).entries)
    };
    let (data, [female, male]) = ("id,x\n1,1.5\n2,2.5\n3,3.5\n", [0, 1].map(Entry::Value));
    assert_eq!(sexes(data, ",matric,sex\n1,3,M\n2,1,F\n3,2,F\n").unwrap(), [female, female, male]);
    refused(sexes(data, ",sex\n1,M\n2,F\n3,F\n"), &["may number the lines", "`id`"]);
    let frame = ",x,y\n0,1.5,2.5\n1,2.5,0.5\n2,3.5,1.5\n";
    assert_eq!(sexes(frame, ",sex\n0,M\n1,F\n2,F\n").unwrap(), [male, female, female]);
}

#[test]
fn a_matrix_that_lacks_its_first_line_is_not_read_as_a_smaller_one() {
    refused(matrix(",,,\n3,,,\n4,2,,\n20,19,21,\n"), &["lacks a line"]);
    refused(matrix("3.5,0,2,19\n4.5,2,0,21\n20.5,19,21,0\n"), &["lacks a line"]);
    assert_eq!(matrix("70,0,1.5,2\n31,1.5,0,4\n55,2,4,0\n").unwrap().records.id(1), "31");
    refused(matrix("1.5\n2.5\n3.5\n"), &["squareform"]);
}

#[test]
fn true_and_false_weigh_as_yes_and_no_do_among_categories() {
    let text = "on,x\nTrue,1.5\nFalse,2.5\nTrue,3.5\n";
    let [booleans, words] = [text, &text.replace("True", "Yes").replace("False", "No")]
        .map(|text| load(text, with(Categories::Evident)).unwrap());
    assert_eq!((booleans.kind, booleans.values), (words.kind, words.values));
    assert!(load(text, FileSource::default()).unwrap().notes.concat().contains("as 1 and 0 in `on`"));
    refused(
        load("on,size\nTrue,S\nFalse,S\nTrue,L\n", FileSource::default()),
        &[ONLY_CATEGORIES, "`columns`"],
    );
}

#[test]
fn true_among_numbers_is_a_slip() {
    refused(load("x,y\n1.5,170\n2.5,TRUE\n3.5,182\n", FileSource::default()), &["`TRUE`", ":3"]);
}

#[test]
fn categories_that_differ_only_in_case_are_noted_but_not_quoted() {
    let text = "x,major\n1.5,law\n2.5,Law\n3.5,art\n4.5,law\n";
    for source in
        [with(Categories::Evident), FileSource { describe_by: names("major"), ..FileSource::default() }]
    {
        let notes = load(text, source).unwrap().notes.concat();
        assert!(notes.contains("`major` has values that differ only") && !notes.contains("Law"), "{notes}");
    }
}
