//! Numbers, dates and text.

use super::{open, refused};
use crate::Result;
use crate::input::{Table, Wanted};

/// A table whose second column holds `cells`.
fn column(separator: char, cells: &[&str], keys: &[&str]) -> Table {
    let rows: String = cells.iter().map(|cell| format!("1{separator}\"{cell}\"\n")).collect();
    open(format!("n{separator}x\n{rows}"), keys).unwrap()
}

fn numbers(separator: char, cells: &[&str], keys: &[&str]) -> Result<Vec<f64>> {
    column(separator, cells, keys).numbers(1)
}

fn times(cells: &[&str], keys: &[&str]) -> Result<Vec<String>> {
    let read = column(',', cells, keys).take(crate::input::Wanted { times: &[1], ..Default::default() })?;
    Ok(read.times[0].iter().flatten().map(|time| time.to_string()).collect())
}

#[test]
fn numbers_in_their_usual_spellings() {
    for cell in [
        "-1234.5",
        "-1,234.5",
        "-1234,5",
        "-1.234,5",
        "-1 234,5",
        "-1\u{A0}234,5",
        "-1'234.5",
        "−1234.5",
        "-1.2345E+03",
        "－１２３４．５",
        "-$1,234.50",
        "-1234,5 €",
        " -1234.5 ",
    ] {
        assert_eq!(numbers(',', &[cell, "7"], &[]).unwrap(), [-1234.5, 7.0], "{cell}");
    }
    assert_eq!(numbers(',', &["1e300", "1e-300", "+.5"], &[]).unwrap(), [1e300, 1e-300, 0.5]);
    let whole = numbers(',', &["-0", "+7", "9007199254740993", "99999999999999999999"], &[]).unwrap();
    assert_eq!(whole, [0.0, 7.0, 9_007_199_254_740_992.0, 1e20]);
    assert!(whole[0].is_sign_negative());
    let missing = numbers(',', &["1", "", "NA", "?", "n/a", "NaN", "#N/A", "NULL"], &[]).unwrap();
    assert!(missing[1..].iter().all(|value| value.is_nan()));
}

proptest::proptest! {
    #![proptest_config(crate::numeric::testing::config())]

    #[test]
    fn short_cells_are_read_as_the_standard_library_reads_them(cells in proptest::collection::vec("-?[0-9]{1,10}[/:é]?[0-9]?", 40)) {
        let table = open(format!("x,y\n{},1\n", cells.join(",1\n")), &["header=true", "separator=comma"]).unwrap();
        let ours = table.take_leniently(Wanted { numbers: &[0], ..Wanted::default() }).unwrap().numbers;
        for (cell, value) in cells.iter().zip(ours) {
            proptest::prop_assert_eq!(Some(value).filter(|it| !it.is_nan()).map(f64::to_bits), cell.parse().ok().map(f64::to_bits));
        }
    }
}

#[test]
fn the_column_or_the_file_settles_the_decimal_mark() {
    assert_eq!(numbers(',', &["1.234"], &[]).unwrap(), [1.234]);
    assert_eq!(numbers(',', &["1,234", "1,234,567"], &[]).unwrap(), [1234.0, 1_234_567.0]);
    assert_eq!(open("a;b\n1.234;0,5\n", &[]).unwrap().numbers(0).unwrap(), [1234.0]);
    assert_eq!(open("a;b\n1.234;0.5\n", &[]).unwrap().numbers(0).unwrap(), [1.234]);
    let late = [vec!["1.234"; 500], vec!["0,5"]].concat();
    assert_eq!(numbers(';', &late, &[]).unwrap()[499..], [1234.0, 0.5]);

    refused(numbers(',', &["5", "1,234"], &[]), &[":3\n", "`1,234`", "`decimal: comma`"]);
    refused(numbers(';', &["1.234"], &[]), &["`decimal: comma`"]);
    assert_eq!(numbers(',', &["1,234"], &["decimal=comma"]).unwrap(), [1.234]);
    assert_eq!(numbers(',', &["1,234"], &["decimal=point"]).unwrap(), [1234.0]);
}

#[test]
fn a_cell_that_is_no_number_is_an_error_with_its_line_and_column() {
    for bad in
        ["oops", "inf", "-Infinity", "1e999", "#DIV/0!", "1.2.3", "12,34,5", "--3", "(-3)", "1,5", "€2", "5."]
    {
        let cells = [vec!["$0.5"; 300], vec![bad]].concat();
        match bad {
            "5." => assert_eq!(numbers(';', &cells, &[]).unwrap()[300], 5.0),
            _ => refused(numbers(';', &cells, &[]), &[":302\n", "column `x`", &format!("`{bad}`")]),
        }
    }
    refused(numbers(',', &["1.5 kg", "2 kg"], &[]), &["`1.5 kg`", "unit"]);
}

#[test]
fn dates_in_their_usual_spellings() {
    for cell in [
        "2019/4/20 20:47",
        "2019-04-20T20:47:00",
        "2019-04-20 20:47:00.000+08:00",
        "2019-04-20T20:47Z",
        "2019年4月20日 20:47",
        "2019年04月20日20时47分",
        "2019/4/20 下午 8:47:00",
        "20.04.2019 20:47",
        "4/20/2019 8:47 PM",
        "20 Apr 2019 20:47",
        "20-Apr-19 20:47",
        "April 20, 2019, 8:47 pm",
        "20190420204700",
        "43575.86597222",
    ] {
        assert_eq!(times(&[cell, "", "NA"], &[]).unwrap(), ["2019-04-20T20:47:00"], "{cell}");
    }
    for cell in ["2019年4月20日", "20190420", "43575", "4/20/19", "2019-04-20 12:00 AM"] {
        assert_eq!(times(&[cell], &[]).unwrap(), ["2019-04-20T00:00:00"], "{cell}");
    }
    for bad in ["2019/2/30", "2019-04-20 25:00", "2019-04-20 8", "soon", "12"] {
        refused(times(&["2019/4/20", bad], &[]), &[":3\n", bad]);
    }
}

#[test]
fn the_column_or_a_key_settles_day_and_month() {
    assert_eq!(times(&["01/02/2024", "13/02/2024"], &[]).unwrap()[0], "2024-02-01T00:00:00");
    assert_eq!(times(&["01/02/2024", "02/13/2024"], &[]).unwrap()[0], "2024-01-02T00:00:00");
    refused(times(&["01/02/2024"], &[]), &[":2\n", "`dates: day-first`"]);
    refused(times(&["19/04/20"], &[]), &["year-first"]);
    refused(times(&["13/02/2024", "14/02/2024", "02/13/2024"], &[]), &[":4\n"]);
    assert_eq!(times(&["01/02/2024"], &["dates=month-first"]).unwrap(), ["2024-01-02T00:00:00"]);
}

#[test]
fn columns_are_the_same_at_any_thread_count() {
    let rows: String =
        (0..400).map(|row| format!("0{},{row}.5,2019/4/{}\n", row * 7 % 31, row % 30 + 1)).collect();
    let table = open(rows, &[]).unwrap();
    for threads in [1, 3, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let columns = pool
            .install(|| table.take(Wanted { text: &[0], numbers: &[1], times: &[2], counted: &[] }))
            .unwrap();
        assert_eq!(columns.text[0].values[..3], ["00", "07", "014"]);
        assert!(columns.text[0].codes.iter().copied().eq((0..400).map(|row| row % 31)));
        assert!(columns.numbers.iter().copied().eq((0..400).map(|row| f64::from(row) + 0.5)));
        assert!(
            columns.times[0]
                .iter()
                .map(|time| i32::from(time.unwrap().day()))
                .eq((0..400).map(|row| row % 30 + 1))
        );
    }
}

#[test]
fn per_cent_signs_are_on_all_numbers_or_on_none() {
    assert_eq!(numbers(',', &["7.1%", "0", "-123450%"], &[]).unwrap(), [0.071, 0.0, -1234.5]);
    refused(numbers(',', &["21%", "NA", "5%", "68"], &[]), &[":5\n", "`68`", "line 2 has `21%`"]);
    refused(numbers(',', &["68", "21%"], &[]), &[":3\n", "`21%`"]);
}
