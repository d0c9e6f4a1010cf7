//! The habits of programs that write text, and the formats that are text.

use super::{cells, open, refused};
use crate::input::{Declared, Wanted};

/// The lines `1.5,2`, `2.5,4` and so on, whose sums for twelve rows are 84 and 156.
fn rows(count: usize) -> String {
    (1..=count).map(|row| format!("{row}.5,{}\n", 2 * row)).collect()
}

#[track_caller]
fn names_and_rows(text: &str, keys: &[&str]) -> (String, usize) {
    let table = open(text, keys).unwrap_or_else(|error| panic!("{text}\n{error}"));
    table.take(Wanted { numbers: &[table.names().len() - 1], ..Wanted::default() }).unwrap();
    (table.names().join("|"), table.rows())
}

#[test]
fn comments_sizes_and_further_header_lines_are_no_rows() {
    let (commas, spaces) = (rows(12), rows(12).replace(',', " "));
    for (text, names) in [
        (format!("# name: X\n# type: matrix\n# rows: 12\n# columns: 2\n{spaces}"), "column1|column2"),
        (format!("% 12\n% 2\n% 1\t1\n% a\tb\t\n{}", commas.replace(',', "\t")), "a|b"),
        (format!("#x y\n{spaces}#end\n# an \"open quote\n"), "#x|y"),
        (format!("# name: my survey\na,b\n{commas}"), "a|b"),
        (format!("# two words\na b\n{spaces}"), "a|b"),
        (format!("# one, two\na,b\n{commas}# written by a script\n"), "a|b"),
        (format!("12 2\n{spaces}"), "column1|column2"),
        (format!("12\n2\n{spaces}"), "column1|column2"),
        (format!("12\na b\n{spaces}"), "a|b"),
        (
            format!(
                "t,a,b\nunit,mg/L,mg/L\n{}",
                String::from_iter(commas.lines().map(|row| format!("s,{row}\n")))
            ),
            "t|a|b",
        ),
        (format!("#by me\na b\n{spaces}"), "a|b"),
        (format!("a,b\n-,-\n{commas}"), "a|b"),
        (format!("a,b\n-,cm\n{commas}"), "a|b"),
        (format!("mass,width\nkg,cm\n{commas}"), "mass|width"),
        (format!("Q1,Q2\n\"Do you\nlike it?\",Why?\n\"{{\"\"ImportId\"\":1}}\",{{}}\n{commas}"), "Q1|Q2"),
    ] {
        assert_eq!(names_and_rows(&text, &[]), (names.to_owned(), 12), "{text}");
    }
    assert_eq!(names_and_rows("VQ PARTITIONING 2.0\n2\n3\nmade up\n------\n1\n2\n2\n", &[]).1, 3);
    assert_eq!(names_and_rows(&format!("\"An open title\n{commas}"), &["skip=1"]).1, 12);
}

#[test]
fn rows_that_only_look_like_those_are_kept() {
    for text in [
        "#1,5\n#2,6\n#3,7\n",
        "#,x\n1,5\n2,6\n3,7\n",
        "part,x\n% fat,5\n% sugar,6\nsalt,7\n",
        "colour x\n#ff0000 5\n#00ff00 6\n#0000ff 7\n",
        "part,x,\n% fat,5,\n% sugar,6,\nsalt,7,\n",
        "# 1,5\n# 2,6\n# 3,7\n",
        "n t x\n#1 \"A B\" 5\n2 C 6\n3 D 7\n",
        "t,x,y\nAnn,absent,absent\nBob,1,2\nCy,3,4\n",
        "x\n#N/A\n6\n7\n",
        "2 2\n4 5\n6 7\n",
        "t,x,y\na,absent,absent\nb,1,2\na,3,4\n",
    ] {
        assert_eq!(open(text, &[]).unwrap().rows(), 3, "{text}");
    }
    assert_eq!(names_and_rows(&format!("11 2\n{}", rows(12).replace(',', " ")), &[]).1, 13);
}

#[test]
fn a_first_line_that_may_be_a_scale_is_asked_about() {
    let fractions = String::from_iter((1..=12).map(|row| format!("0.{row}1,0.{}3,0.5\n", row * 7 % 10)));
    let whole = String::from_iter((1..=12).map(|row| format!("{},{}\n", row + 20, row * 7 % 10 + 5)));
    for text in [
        format!("400,410,420\n{fractions}"),
        format!("202011,202012,202101\n{fractions}"),
        format!("0,1\n{whole}"),
    ] {
        refused(open(text, &[]), &[":1\n", "`header: true`"]);
    }
    assert_eq!(open(format!("0.2,0.4,0.6\n{fractions}"), &[]).unwrap().rows(), 13);
    assert_eq!(cells(&open(",0\n2,0\n0,1\n1,1\n", &[]).unwrap())[1], "2|0");
}

#[test]
fn a_total_is_a_row_that_really_is_the_total() {
    let named = |last: &str| {
        format!("t,x,y\n{}{last}", String::from_iter(rows(12).lines().map(|row| format!("a,{row}\n"))))
    };
    for (last, count) in [
        ("Total,84,156\n", 12),
        (",84,156\n", 12),
        ("Total,84,100\nMean,7,13\nSD,3.61,7.21\nMax,12.5,24\n", 12),
        ("Grand total,84,156\nSource: made up,,\n", 12),
        ("Mean,7,13\nSEM,1.04,2.08\n", 12),
        ("Mean,7,13\nSD,3.61,7.21\nStd Error,1.04,2.08\n", 12),
        ("Total,84,156\nPercent,35,65\n", 12),
        ("SD,4,7\n", 13),
        ("All,7.2,12.6\n", 12),
        ("Max,12.5,24\nb,1.5,2\n", 14),
        ("SD,7,13\nTN,1.5,2\n", 14),
        ("Max,1.5,24\n", 13),
        ("N,12,12\nMin,1.5,2\nQ1,4,7\nRange,11,22\n", 12),
        ("average,3.5,13\n", 13),
        ("average,7,13\naverage,7,13\n", 14),
        ("average,3.5,8\nTotal,87.5,164\n", 13),
        ("b,84,157\n", 13),
    ] {
        assert_eq!(names_and_rows(&named(last), &[]).1, count, "{last}");
    }
    refused(open(named("Total,800,1500\n"), &[]), &[":14\n", "not the sum"]);
    refused(open(named("A total,84,156\nb,1.5,2\nb,2.5,4\nB total,4,6\n"), &[]), &["subtotal"]);
    refused(open(named("").replace("y\n", "y\nTotal,84,156\n"), &[]), &[":2\n", "`skip_after_header: 1`"]);
    refused(open(named("Total,82,150\nSource: made up,,\n"), &[]), &[":14\n", "not the sum"]);
    refused(
        open(format!("t,x,y\n{}", "m,1.5,2\nf,2.5,4\nTotal,4,6\n".repeat(9)), &[]),
        &[":4\n", "subtotal"],
    );
    refused(open(named("Total,84,156\nTotal,35,65\n"), &[]), &[":14\n", "subtotal"]);
    let group = |name: &str| format!("{}{name} total,450,600\n", "a,1.5,2\n".repeat(300));
    refused(open(format!("t,x,y\n{}{}", group("A"), group("B")), &[]), &[":302\n", "subtotal"]);
    assert!(open(named("Mean,3.5,13\n"), &[]).unwrap().notes()[0].contains("as a row"));
    assert_eq!(open("0\n0\n1\n1\n0\n0\n2\n", &[]).unwrap().rows(), 7);
}

#[test]
fn a_backslash_escapes_a_quote_unless_it_ends_a_path() {
    assert_eq!(cells(&open("t x\n\"5\\\" disk\" 1\n\"b\" 2\n", &[]).unwrap())[1], "5\" disk|1");
    assert_eq!(cells(&open("t,x\n\"C:\\\",1\n\"D:\\\",2\n", &[]).unwrap())[1..], ["C:\\|1", "D:\\|2"]);
}

#[test]
fn an_open_quote_does_not_swallow_lines_of_any_shape() {
    for text in ["n,t,x\n1,\"a,2\nshort\n1,b\",2\n", "n t x\n1 2 3\n1 \"a 2\n1  b\" 2\n1 2 3\n"] {
        refused(open(text, &[]), &["looks like the next record"]);
    }
    assert_eq!(open("n,t\n1,\"Yes.\n\nWell, no.\"\n2,b\n", &[]).unwrap().rows(), 2);
}

#[test]
fn accounts_have_dashes_for_zeros_and_brackets_for_minus() {
    let read = |cells: &str, keys: &[&str]| {
        open(format!("n,x\n1,{}\n", cells.replace('|', "\n1,")), keys)?.numbers(1)
    };
    assert_eq!(read(" 9.50 | -   | (2.25)", &[]).unwrap(), [9.5, 0.0, -2.25]);
    assert_eq!(read(" $9.50 | $-   | $(2.25)|\"($1,000.00)\"", &[]).unwrap(), [9.5, 0.0, -2.25, -1000.0]);
    assert!(read("9.5|-|.|.a|#NULL!", &[]).unwrap()[1..].iter().all(|value| value.is_nan()));
    refused(read("(0.12)|(0.15)", &[]), &["not a number"]);
    for unsure in [" 9 | - ", "$9.50|-", "(9.50)|-|1"] {
        refused(read(unsure, &[]), &[":3\n", "may be 0"]);
        assert_eq!(read(unsure, &["zero_dash=true"]).unwrap()[1], 0.0);
        assert!(read(unsure, &["zero_dash=false"]).unwrap()[1].is_nan());
    }
}

#[test]
fn several_choices_are_no_decimal_unless_the_file_shows_decimals() {
    refused(open("a,b\n1,2\n2,\"1,3\"\n", &[]).unwrap().numbers(1), &[":3\n", "several choices"]);
    for text in ["a,b\n1,\"2,1\"\n2,\"1,3\"\n", "a;b\n1;2\n2;1,3\n"] {
        assert_eq!(open(text, &[]).unwrap().numbers(1).unwrap()[1], 1.3);
    }
}

#[test]
fn listed_values_are_missing_however_they_are_spelt() {
    let values =
        open("x\n1\n99\n99.0\nrefused\n-1\n", &["missing_values=[99, refused]"]).unwrap().numbers(0).unwrap();
    assert_eq!(Vec::from_iter(values.iter().map(|value| value.is_nan())), [false, true, true, true, false]);
}

#[test]
fn arff_is_split_as_weka_splits_it() {
    let head =
        "% it's a note\n@RELATION it's\n\n@attribute 'a b' REAL\n@attribute c{x,'y, z',\"it's\"}\n@data\n";
    let rows = "1,x % checked\n% it's, more\n?,\t'y, z'\n3 'it\\'s' {1}\n{0 4}\n{1 'y, z'}\n%\n";
    let table = open(format!("{head}{rows}"), &[]).unwrap();
    assert_eq!(cells(&table), ["a b|c", "1|x", "|y, z", "3|it's", "4|x", "0|y, z"]);
    assert_eq!((table.line(1), table.declared(1)), (9, Some(Declared::Nominal)));
    for (row, message) in [
        ("1,X", "unknown value of `c`"),
        ("1,x,{2}", "weight 2"),
        ("1,x {0.5}", "weight 0.5"),
        ("1", "has 1 value"),
        ("1,'x", "never closed"),
        ("{1 x, 0 1}", "sparse row"),
    ] {
        refused(open(format!("{head}{row}\n"), &[]), &[":7\n", message]);
    }
    let loose = "@attribute x real\n@attribute c {Class 1, Class 2}\n@data\n1, Class 1\n2,\n";
    assert_eq!(cells(&open(loose, &[]).unwrap())[1..], ["1|Class 1", "2|"]);
    let long = format!("@attribute c {{{}}}\n@data\n{}", "a".repeat(1 << 20), "{}\n".repeat(2000));
    refused(open(long, &[]), &["1 GiB"]);
    refused(open("@relation r\n@attribute bag relational\n", &[]), &[":2\n", "relational"]);
    refused(open(head, &[]), &["no rows"]);
}

#[test]
fn libsvm_is_told_from_times_of_day() {
    let table = open("+1 qid:3 1:0.5 3:2 # a\n-1\n", &[]).unwrap();
    assert_eq!(cells(&table), ["column1|column2|column3|label", "0.5|0|2|1", "0|0|0|-1"]);
    assert_eq!(
        cells(&open("3 8:30 17:45\n4 9:00 18:15\n", &["separator=spaces", "header=false"]).unwrap())[1],
        "3|8:30|17:45"
    );
    assert!(open("3 8:30 17:45\n4 9:00 18:15\n", &[]).is_ok_and(|table| table.declared(0).is_none()));
    refused(open("1 2:0.5 1:2\n", &[]), &[":1\n", "`1:2`"]);
    refused(open("1 100001:0.5\n", &[]), &["100000 columns"]);
}

#[test]
fn json_records_may_differ_and_nest() {
    let records = r#"[{"id": 9007199254740993, "a": {"b": [1, 2e0]}}, {"t": "é\n", "id": null, "ok": true}]"#;
    assert_eq!(
        cells(&open(records, &[]).unwrap()),
        ["id|a.b.1|a.b.2|t|ok", "9007199254740993|1|2||", "|||é|TRUE"]
    );
    assert_eq!(cells(&open("[0, null, 2]", &[]).unwrap())[1..], ["0", "null", "2"]);
    assert_eq!(cells(&open("[a],[b]\n1,2\n", &[]).unwrap()), ["[a]|[b]", "1|2"]);
    let pages = "[{\"a\": 1, \"to\": [5]}]\n[{\"a\": 2, \"to\": [6, 7]}]\n";
    assert_eq!(cells(&open(pages, &[]).unwrap()), ["a|to.1|to.2", "1|5|", "2|6|7"]);
    assert_eq!(open(pages, &[]).unwrap().declared(1), Some(Declared::Aside));
    refused(
        open(r#"{"links": [{"n": 1}], "result": {"rows": [{"a": 1}]}}"#, &[]),
        &["`links`, `result.rows`"],
    );
    refused(open(r#"{"meta": {"columns": [{"n": 1}]}, "data": [[1, 2]]}"#, &[]), &["`meta.columns`, `data`"]);
    refused(open(r#"[{"a.b": 1, "a": {"b": 2}}]"#, &[]), &["called `a.b`"]);
    refused(open("[{\"a\": NaN}]", &[]), &["line 1 column 8", "`null`"]);
    refused(open("[{\"a\": 1}, 2]", &[]), &["some are not"]);
    refused(open("[".repeat(100_000), &[]), &["not valid JSON"]);
}

#[test]
fn a_web_page_gives_the_cells_that_a_browser_shows() {
    let page = "<!DOCTYPE html><script>'<table>'</script><table><tr><td>Menu<table id=t>\
        <thead><tr><th colspan=3>Results<tr><th rowspan=2>town<th colspan=2>sales<tr><th>A<th>B</thead>\
        <tr><td rowspan=2>R&amp;D<td><b>1</b>.5<td><span style='display: none'>007</span>2\
        <tr><td> 3\n<td>10<sup>3</sup><td hidden>1<tr hidden><td>a<td>4<td>5<tr hidden><td colspan=3>No results<tfoot><tr><td>All<td>7<td>9</table></table>";
    assert_eq!(
        cells(&open(page, &[]).unwrap()),
        ["town|sales A|sales B", "R&D|1.5|2", "R&D|3|10 ; 3", "a|4|5"]
    );
    assert_eq!(open("<table><tr><td>1<tr hidden><td>2<tr><td>3</table>", &[]).unwrap().rows(), 3);
    assert_eq!(open("<table><tr hidden><td>1<tr><td>2<tr><td>3</table>", &[]).unwrap().rows(), 3);
    let titled = "<table><tr><td>Sales<tr><th>x<th>y<tr><td>1<td>2<tr hidden><td>More<tr><td>3<td>4</table>";
    assert_eq!(cells(&open(titled, &[]).unwrap()), ["x|y", "1|2", "3|4"]);
    refused(open(&page[..200], &[]), &["cut off"]);
    refused(open("<html><p>Sign in", &[]), &["holds no table"]);
    let wide = format!("<table><tr>{}</table>", "<td colspan=1000>1".repeat(102));
    refused(open(wide, &[]), &["100000 columns"]);
}
