//! Arrays and workbooks, laid out by hand from their specifications.

use std::io::{Cursor, Write};

use super::{cells, open, refused};
use crate::input::Wanted;

fn npy(code: &str, order: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{code}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), values].concat()
}

#[test]
fn arrays_in_either_order() {
    let by_row = open(npy("|u1", "False", "(2, 3)", &[1, 2, 3, 4, 5, 6]), &[]).unwrap();
    let by_column = open(npy("|u1", "True", "(2, 3)", &[1, 4, 2, 5, 3, 6]), &[]).unwrap();
    assert_eq!(cells(&by_row), ["column1|column2|column3", "1|2|3", "4|5|6"]);
    assert_eq!(cells(&by_column), cells(&by_row));
    assert_eq!(
        cells(&open(npy("|u1", "False", "(2L, 3L)", &[1, 2, 3, 4, 5, 6]), &[]).unwrap()),
        cells(&by_row)
    );
    assert_eq!(by_column.numbers(1).unwrap(), [2.0, 5.0]);
}

#[test]
fn arrays_of_each_type_and_byte_order() {
    let cases: [(&str, &[u8], f64); 10] = [
        ("f8", &(-2.5f64).to_le_bytes(), -2.5),
        ("f4", &(-2.5f32).to_le_bytes(), -2.5),
        ("f2", &[0x00, 0xC1], -2.5),
        ("i8", &(-300i64).to_le_bytes(), -300.0),
        ("i4", &(-300i32).to_le_bytes(), -300.0),
        ("i2", &(-300i16).to_le_bytes(), -300.0),
        ("i1", &[0xFF], -1.0),
        ("u8", &(1u64 << 63).to_le_bytes(), 9_223_372_036_854_775_808.0),
        ("u2", &[0xFE, 0xFF], 65_534.0),
        ("b1", &[1], 1.0),
    ];
    for (code, little, value) in cases {
        let big: Vec<u8> = little.iter().rev().copied().collect();
        for (order, bytes) in [('<', little), ('>', &big)] {
            let table = open(npy(&format!("{order}{code}"), "False", "(1,)", bytes), &[]).unwrap();
            assert_eq!(table.numbers(0).unwrap(), [value], "{order}{code}");
        }
    }
}

#[test]
fn bad_arrays_are_refused() {
    for (code, shape, message) in [
        ("<f8", "(2,)", "take 16 bytes, but it holds 8"),
        ("<f8", "(1, 1, 1)", "3 dimensions"),
        ("<f8", "(18446744073709551615, 9)", "500 million cells"),
        ("<f8", "(4294967296, 4294967296)", "500 million cells"),
        ("<f8", "(400000000,)", "but it holds 8"),
        ("<f8", "(-1,)", "header cannot be read"),
        ("<f8", &"(".repeat(5000), "not real numbers"),
        ("<f8", "(1, 0)", "no columns"),
        ("|O", "(1,)", "not real numbers"),
        ("<c8", "(1,)", "not real numbers"),
    ] {
        refused(open(npy(code, "False", shape, &[0; 8]), &[]), &[message]);
    }
    refused(open(b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF{", &[]), &["cut off or too long"]);
    let infinite = open(npy("<f8", "False", "(1,)", &f64::INFINITY.to_le_bytes()), &[]).unwrap();
    refused(infinite.numbers(0), &["infinite"]);
}

/// A workbook with a sheet for each list of cells. A cell is its place and a number, `@` and a date, or text.
fn xlsx(sheets: &[&[(&str, &str)]]) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let cell = |&(at, value): &(&str, &str)| match value.strip_prefix('@') {
        Some(days) => format!(r#"<c r="{at}" s="1"><v>{days}</v></c>"#),
        None if value.parse::<f64>().is_ok() && !value.starts_with("00") => {
            format!(r#"<c r="{at}"><v>{value}</v></c>"#)
        }
        None => format!(r#"<c r="{at}" t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let (mut names, mut links) = (String::new(), String::new());
    for (cells, number) in sheets.iter().zip(1..) {
        let (id, cells) = (format!("s{number}"), cells.iter().map(cell).collect::<String>());
        add(
            &format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"),
        );
        names += &format!(r#"<sheet name="Sheet{number}" r:id="{id}"/>"#);
        links += &link(&id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    add(
        "_rels/.rels",
        format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml")),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add("xl/workbook.xml", format!("<workbook><sheets>{names}</sheets></workbook>"));
    add(
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#.into(),
    );
    archive.finish().unwrap().into_inner()
}

const SHEET: &[(&str, &str)] = &[
    ("B1", "A title"),
    ("B3", "id"),
    ("C3", "x"),
    ("D3", "when"),
    ("B4", "007"),
    ("C4", "1.234"),
    ("D4", "@43575.5"),
    ("B5", "two,\n\"lines\""),
    ("D5", "@43576"),
    ("B7", "009"),
    ("C7", "1e300"),
];

#[test]
fn a_sheet_has_a_title_and_a_header_and_keeps_its_row_numbers() {
    let table = open(xlsx(&[&[("A1", "Notes")], SHEET]), &[]).unwrap();
    let rows = ["id|x|when", "007|1.234|2019-04-20 12:00:00", "two,\n\"lines\"||2019-04-21", "009|1e300|"];
    assert_eq!(cells(&table), rows);
    assert_eq!([0, 1, 2].map(|row| table.line(row)), [4, 5, 7]);
    assert_eq!(table.numbers(1).unwrap()[0], 1.234);
    assert_eq!(table.notes()[0], "Read the sheet `Sheet2`.");
}

#[test]
fn the_cells_of_a_sheet_keep_their_types() {
    let sheet = [
        [("A1", "big"), ("B1", "mixed"), ("C1", "when")],
        [("A2", "1e17"), ("B2", "1.234"), ("C2", "@43575.5000028935")],
        [("A3", "2e17"), ("B3", "0,5"), ("C3", "@0.75")],
    ];
    let table = open(xlsx(&[&sheet.concat()]), &[]).unwrap();
    let read = table.take_leniently(Wanted { numbers: &[0, 1], times: &[2], ..Wanted::default() }).unwrap();
    // As text, 1e17 would be an identifier of 18 digits, and 1.234 above a decimal comma would be 1234.
    assert!(!read.tallies[0].is_coded);
    assert_eq!(read.numbers, ndarray::array![[1e17, 1.234], [2e17, 0.5]]);
    assert_eq!(read.times[0][0].unwrap().to_string(), "2019-04-20T12:00:00.25");
    assert_eq!(table.text(2).values, ["2019-04-20 12:00:00.250", "18:00:00"]);
    refused(table.numbers(2), &[":2\n", "not a number"]);
}

#[test]
fn card_numbers_in_a_sheet_are_codes_and_one_text_among_fractions_is_not() {
    let sheet = [[("A1", "card"), ("B1", "y")], [("A2", "6222021234567890000"), ("B2", "1.5")]];
    for (other, is_coded) in [("6222029876543210000", true), ("-1", true), ("-6222029876543210000", false)] {
        let table = open(xlsx(&[&[&sheet.concat()[..], &[("A3", other), ("B3", " 05")]].concat()]), &[]);
        let read = table.unwrap().take(Wanted { numbers: &[0, 1], ..Wanted::default() }).unwrap();
        assert_eq!((read.tallies[0].is_coded, read.tallies[1].is_coded), (is_coded, false));
    }
}

#[test]
fn several_sheets_of_data_need_the_key() {
    let workbook = xlsx(&[SHEET, &[("A1", "5")]]);
    refused(open(&workbook, &[]), &["`Sheet2`", "`sheet: Sheet1`"]);
    for key in ["sheet=2", "sheet=sheet2"] {
        assert_eq!(open(&workbook, &[key]).unwrap().numbers(0).unwrap(), [5.0]);
    }
    refused(open(&workbook, &["sheet=3"]), &["unknown sheet"]);
}

#[test]
fn bad_workbooks_are_refused() {
    refused(open(&xlsx(&[SHEET])[..100], &[]), &["cannot read this as an .xlsx"]);
    refused(open(xlsx(&[&[]]), &[]), &["empty"]);
    refused(open(xlsx(&[&[("A2", "1"), ("A1", "2")]]), &[]), &["out of order"]);
    let places: Vec<String> = (2..40_000).map(|row| format!("XFD{row}")).collect();
    let sparse: Vec<_> =
        ["A1"].into_iter().chain(places.iter().map(String::as_str)).map(|at| (at, "1")).collect();
    refused(open(xlsx(&[&sparse]), &[]), &["500 million cells"]);
}
