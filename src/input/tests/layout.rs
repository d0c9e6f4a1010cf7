//! Separators, quotes, titles, headers, encodings and limits.

use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1252};
use proptest::prelude::*;

use super::{cells, file, gzip, open, refused};
use crate::input::{self, Format, Repairs, limits};

const CLEAN: &str = "id,x,y\n007,1.5,2\n008,3,4\n009,5,6\n";

#[test]
fn files_as_people_save_them_equal_the_clean_one() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    let variants = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n \n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.trim_end().to_owned(),
        format!("\"{}\"", CLEAN.trim_end().replace(',', "\", \"").replace('\n', "\"\n\"")),
        format!("id,x,y\n{}", rows.replace('\n', ",\n")),
        format!("\u{FEFF}{CLEAN}"),
        format!("{CLEAN},,\n,,\n"),
        format!("{CLEAN}Total,9.5,12\n"),
        format!("{CLEAN}\n合计,9.5,12\nMean:,3.2,4\n"),
        format!("id\tx\ty\n{}", rows.replace(',', "\t").replace('\n', "\t\n")),
        format!("Spending, by card\n\n{CLEAN}"),
        format!("Spending,,\n,,\n{CLEAN}"),
        format!("Exported,2024-01-31\nRows,3\n\n{CLEAN}"),
        format!("Exported,2024-01-31,\n,,\n{CLEAN}"),
        format!("Card,Sums,\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("# {CLEAN}"),
        format!("# made by a long script\n# {}", CLEAN.replace(',', " ")),
    ];
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(order).collect();
    let binary = [gzip(CLEAN), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for variant in variants.map(String::into_bytes).into_iter().chain(binary) {
        let shown = String::from_utf8_lossy(&variant).into_owned();
        let table = open(variant, &[]).unwrap_or_else(|error| panic!("{shown}\n{error}"));
        assert_eq!(cells(&table), ["id|x|y", "007|1.5|2", "008|3|4", "009|5|6"], "{shown}");
    }
}

#[test]
fn a_large_file_is_read_whole_and_in_order() {
    let lines = (0..20_000).map(|row| format!("{row},{}\n", "a".repeat(row % 2000)));
    let table = open(format!("x,t\n{}", String::from_iter(lines).trim_end()), &[]).unwrap();
    assert!(table.numbers(0).unwrap().into_iter().eq((0..20_000).map(f64::from)));
}

#[test]
fn headers_are_told_from_rows() {
    for (text, names, rows) in [
        ("B,1,1\nR,1,2\n", "column1|column2|column3", 2),
        ("A,,\nB,1,1\nR,1,2\n", "column1|column2|column3", 3),
        ("NA,1\n2,3\n4,5\n", "column1|column2", 3),
        ("My data\n1.5,2,3\n4,5,6\n", "column1|column2|column3", 2),
        ("land,2019,2020\nA,1,2\nB,3,4\n", "land|2019|2020", 2),
        ("0,1\n0.5,1.5\n2.5,3.5\n", "0|1", 2),
        (",x\n0,1.5\n1,2.5\n", "column1|x", 2),
        ("\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n", "column1|x|y", 2),
        ("x,x,\n1,2,3\n", "x|x_2|column3", 1),
        ("\"kmeans\"\n1\n2\n", "kmeans", 2),
        ("B\nR\nB\n", "column1", 3),
        ("name\tn\nroom 12\t5\nroom 13\t6\n", "name|n", 2),
        ("when\n2019/4/20 8:47\n2019/4/21 8:47\n", "when", 2),
        ("1,5;2,5\n3,5;4,5\n", "column1|column2", 2),
        ("1,5 2,5\n3,5 4,5\n", "column1|column2", 2),
    ] {
        let table = open(text, &[]).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!((table.names().join("|").as_str(), table.rows()), (names, rows), "{text}");
    }
}

#[test]
fn an_ambiguous_layout_names_the_key_that_settles_it() {
    let mixed = "1.5,oops,3\n4,5,6\n7,8,9\n";
    refused(open(mixed, &[]), &[":1", "`header: true`"]);
    assert_eq!(open(mixed, &["header=false"]).unwrap().rows(), 3);
    refused(open("0,1,2\n4,5,6\n7,8,9\n", &[]), &["`header: true`"]);
    refused(open("x\n1 234\n2 345\n", &[]), &["`separator: tab`"]);
    assert_eq!(open("x\n1 234\n", &["separator=tab"]).unwrap().numbers(0).unwrap(), [1234.0]);
    let halves = "x\n1,5\n2,25\n";
    refused(open(halves, &[]), &["`decimal: comma`"]);
    assert_eq!(open(halves, &["decimal=comma"]).unwrap().numbers(0).unwrap(), [1.5, 2.25]);
    assert_eq!(cells(&open("1,2\na,b\n3,4\n", &["skip=1"]).unwrap()), ["a|b", "3|4"]);
}

#[test]
fn a_row_with_a_stray_word_is_never_taken_for_the_header() {
    for text in [
        "a,1\nb,2\nc,oops\nd,4\ne,5\nf,6\n",
        "a,1,\nb,,2\nc,x,y\nd,4,4\ne,5,5\nf,6,6\n",
        ",x\n0,1\na,b\n2,3\n3,4\n",
    ] {
        let table = open(text, &[]).unwrap();
        assert_eq!(table.rows() + usize::from(table.has_header()), text.lines().count(), "{text}");
    }
}

#[test]
fn a_broken_line_is_an_error_with_its_number() {
    let long = "1,a,2\n".repeat(40);
    for (bad, message) in [
        ("1,a\n", "has 2 cells, but the table has 3 columns"),
        ("1,a,2,3\n", "has 4 cells"),
        ("1,\"a,2\n", "never closed"),
        ("1,a,\"2\"\"\n", "never closed"),
        ("1,\"a\"b\",2\n", "not closed where its cell ends"),
        ("1,\"a,2\n1,\"b\",2\n", "not closed where its cell ends"),
        ("1,\"a,2\n1,12 inch\",2\n", "looks like the next record"),
    ] {
        refused(open(format!("n,t,x\n{long}{bad}{long}"), &[]), &[":42\n", message]);
    }
    refused(open("n,t,x\n1,2\n3,4\n5,6\n", &[]), &[":2\n", "has 2 cells"]);
    refused(open("\"n,x\n1,2\n3,4\n", &[]), &[":1\n", "never closed"]);
    refused(open("id,x\n1,2,5\n2,3,75\n", &[]), &[":2\n", "has 3 cells"]);
    refused(open("n,x\n1,2\n3,\"4", &[]), &[":3\n", "never closed"]);
    refused(open("", &[]), &["empty"]);
    refused(open("x,y\n", &[]), &["no rows"]);
    refused(open([0, 1, 2, 3, 0, 0], &[]), &["not a text file"]);
}

#[test]
fn one_record_a_line_mends_and_counts() {
    let text = "1,\"2020/2/5\",\"A, B\",\"H3\"\n2,\"2020/2/6\",\"cut, off\n3,\"2020/2/7\",\"short\"\n";
    let table = open(text, &["one_per_line=true"]).unwrap();
    assert_eq!(cells(&table)[1..], ["1|2020/2/5|A, B|H3", "2|2020/2/6|cut, off|", "3|2020/2/7|short|"]);
    assert_eq!(table.repairs(), Repairs { quotes: 1, padded: 1, ..Repairs::default() });
}

#[test]
fn a_mended_cell_keeps_its_stray_quotes_and_its_commas() {
    let table = open("n,t,x\n1,\"The \"Best\" book, vol. 1\",2\n", &["one_per_line=true"]).unwrap();
    assert_eq!(cells(&table)[1], "1|The \"Best\" book, vol. 1|2");
    assert_eq!(table.repairs().quotes, 1);
}

#[test]
fn quoted_cells_may_stand_among_spaces_and_tabs() {
    let table = open("t x y\n\"a\tb\"\t1  2\n \"c d\" \t3 \"4\" \n", &["separator=spaces"]).unwrap();
    assert_eq!(cells(&table), ["t|x|y", "a\tb|1|2", "c d|3|4"]);
}

#[test]
fn an_invisible_last_cell_does_not_join_two_lines() {
    assert_eq!(open("x,t\n\"1\",\u{FEFF}\n2,b\n", &[]).unwrap().numbers(0).unwrap(), [1.0, 2.0]);
}

#[test]
fn an_empty_first_cell_of_a_lone_column_is_a_row() {
    assert_eq!(cells(&open("x\n\"\"\n1\n2\n", &[]).unwrap()), ["x", "", "1", "2"]);
}

#[test]
fn a_doubled_tab_is_a_gap_unless_the_line_is_too_long() {
    let table = open("1\t2\t3\n4\t\t6\n7\t\t8\t9\n1\t2\t3\n", &[]).unwrap();
    assert_eq!(cells(&table)[2..4], ["4||6", "7|8|9"]);
    assert_eq!(table.repairs().tabs, 1);
    assert_eq!(cells(&open("a\tb\n1\t\t2\n3\t\t4\n", &[]).unwrap()), ["a|b", "1|2", "3|4"]);
}

#[test]
fn legacy_encodings_are_guessed_from_text_that_comes_late() {
    for (encoding, word) in
        [(GBK, "第二食堂"), (GBK, "张三"), (WINDOWS_1252, "Zoë"), (WINDOWS_1252, "Müller")]
    {
        let text = format!("n,t\n{}2,{word}\n", format!("1,{}\n", "a".repeat(1000)).repeat(300));
        let table = open(encoding.encode(&text).0, &[]).unwrap();
        assert_eq!(table.text(1).get(300), word);
        assert!(table.notes()[0].contains(encoding.name()));
    }
}

/// A table that is mostly numbers, with `names` above it and `words` in its first column.
fn mostly_numbers(names: &str, words: [&str; 3], rows: usize) -> String {
    let rows: String = (0..rows).map(|row| format!("{},{row}.25,{},1\n", words[row % 3], row % 7)).collect();
    format!("{names}\n{rows}")
}

#[test]
fn ordinary_tables_in_legacy_encodings_are_read_right() {
    // The second bytes of 院, 四 and 會 in Big5, 億 in GBK and ポ in Shift-JIS are `|`; those of 功 and 表 are `\`.
    for (encoding, names, words) in [
        (BIG5, "醫院名稱,門診人次,住院天數,功能", ["第四醫院", "教會醫院", "市立醫院"]),
        (GBK, "学生姓名,消费金额,借阅次数,年级", ["张伟", "王億", "李娜"]),
        (SHIFT_JIS, "店舗名,売上,ポイント,表示", ["東京", "大阪", "札幌ポート"]),
        (WINDOWS_1252, "Straße,Größe,Fläche,n", ["Müller", "Weiß", "Café"]),
    ] {
        for rows in [6, 5000] {
            let text = mostly_numbers(names, words, rows);
            let table = open(encoding.encode(&text).0, &[]).unwrap();
            assert_eq!(cells(&table).join("\n"), text.trim_end().replace(',', "|"));
            assert!(table.notes()[0].contains(encoding.name()));
        }
    }
}

#[test]
fn utf_16_needs_a_byte_order_mark_or_the_key() {
    let text = mostly_numbers("名称,x,y,z", ["上海", "Zoë", "𠮷"], 6);
    let bare: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for table in [open([b"\xFF\xFE", &bare[..]].concat(), &[]), open(&bare, &["encoding=utf-16le"])] {
        assert_eq!(cells(&table.unwrap()).join("\n"), text.trim_end().replace(',', "|"));
    }
    refused(open(&bare, &[]), &["`encoding: utf-16le`"]);
    refused(open(&bare[..bare.len() - 1], &["encoding=utf-16le"]), &[":7\n", "not valid UTF-16LE"]);
}

#[test]
fn a_bad_byte_is_an_error_with_its_line_and_is_never_replaced() {
    let text = mostly_numbers("学生姓名,x,y,z", ["张伟", "王芳", "李娜"], 5000);
    for encoding in [encoding_rs::UTF_8, GBK] {
        let bytes = [&encoding.encode(&text).0[..], b"\xE5,1,2,3\n"].concat();
        refused(open(bytes, &[]), &[":5002\n", &format!("not valid {}", encoding.name())]);
    }
}

#[test]
fn a_repeated_word_does_not_outvote_the_header() {
    for (encoding, names, words) in [
        (GBK, "学号,性别,余额,次数", ["男", "女"]),
        (GBK, "学号,是否住校,成绩,n", ["是", "否"]),
        (WINDOWS_1252, "Größe,Name,x,n", ["Müller", "Weiß"]),
    ] {
        let rows: String = (0..60).map(|row| format!("{row},{},1.5,2\n", words[row % 2])).collect();
        for separator in [",", " ", "|"] {
            let text = format!("{names}\n{rows}").replace(',', separator);
            assert_eq!(open(encoding.encode(&text).0, &[]).unwrap().names().join(","), names);
        }
    }
}

#[test]
fn a_first_line_that_may_be_names_is_never_a_row_in_silence() {
    for text in ["sample,400.5,410.5\ns0,9,2\ns1,7,3\n", "fruit,400,410,420\nfig,9,2,4\npear,7,3,8\n"] {
        refused(open(text, &[]), &[":1\n", "`--format header=true`"]);
    }
    refused(open("1,2,3,4,5\n5,2,4,4,1\n", &[]), &["`header: true`"]);
    let worded = "a,2,3\nb,5.5,2\n";
    assert!(open(worded, &[]).unwrap().notes()[0].contains("as a row, not as a header"));
    assert!(open(worded, &["header=false"]).unwrap().notes().is_empty());
    assert!(open("1,2,3\n5.5,2,4\n", &[]).unwrap().notes().is_empty());
}

#[test]
fn empty_lines_inside_the_table_are_counted() {
    let (rows, gap) = ("1,2\n".repeat(50), ",\n".repeat(100));
    let table = open(format!("x,y\n,\n{rows}\n{rows}{gap}{rows}{gap}"), &[]).unwrap();
    assert_eq!(table.rows(), 150);
    assert!(table.notes()[0].starts_with("Skipped 102 lines"), "{:?}", table.notes());
    assert!(open(format!("x,y\n{rows}{gap}"), &[]).unwrap().notes().is_empty());
}

#[test]
fn a_key_or_a_hint_settles_a_short_text() {
    let bytes = GBK.encode("n,t\n1,男\n2,女\n").0;
    assert_eq!(open(&bytes, &["encoding=gbk"]).unwrap().text(1).values, ["男", "女"]);
    let hinted = input::read(file(&bytes).path(), &Format { expect_chinese: true, ..Format::default() });
    assert_eq!(hinted.unwrap().text(1).values, ["男", "女"]);
    refused(open(&bytes, &["encoding=utf-8"]), &[":2\n", "not valid UTF-8", "`encoding`"]);
    refused(open(&bytes, &["encoding=gkb"]), &["unknown encoding"]);
    refused(open(&bytes, &["encodng=gbk"]), &["encodng", "`encoding`"]);
}

#[test]
fn columns_go_by_loose_name_or_by_number() {
    let table = open(" Card_No ,消费金额,3\n1,2,x\n2,3,y\n", &[]).unwrap();
    assert_eq!((table.find(&["card", "cardno"]), table.find(&["Money", "消费金额"])), (Some(0), Some(1)));
    assert_eq!(["2", "column1", "3"].map(|name| table.column(name).unwrap()), [1, 0, 2]);
    refused(table.column("card_nr"), &["did you mean `Card_No`?"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let long_line = vec![b'1'; limits::LINE + (1 << 20)];
    refused(open(&long_line, &[]), &["longer than 16 MiB"]);
    refused(open(gzip(&long_line), &[]), &["longer than 16 MiB"]);
    refused(open(vec!["1"; limits::COLUMNS + 1].join(","), &[]), &["more than 100000 columns"]);
    let padded = format!("{}\n{}", vec!["1"; 50_000].join(","), "1\n".repeat(10_001));
    refused(open(padded, &["one_per_line=true", "separator=comma", "header=false"]), &["500 million cells"]);
    refused(open(&gzip(CLEAN)[..20], &[]), &["cannot read"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..crate::numeric::testing::config() })]

    #[test]
    fn reads_back_what_the_csv_crate_writes(
        rows in prop::collection::vec(prop::array::uniform3("([a\"é,][a ,;\"\r\n]{0,90}[b\"])?"), 1..30),
        crlf: bool,
    ) {
        let terminator = if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new().terminator(terminator).from_writer(Vec::new());
        let (mut expected, mut lines) = (Vec::new(), vec![1]);
        for row in &rows {
            writer.write_record(["1", &row[0], &row[1], &row[2]]).unwrap();
            expected.push(format!("1|{}", row.join("|")));
            let breaks = row.concat().replace("\r\n", "\n").matches(['\r', '\n']).count();
            lines.push(lines[lines.len() - 1] + 1 + breaks);
        }
        let keys = ["separator=comma", "header=false", "one_per_line=false"];
        let table = open(writer.into_inner().unwrap(), &keys).unwrap();
        prop_assert_eq!(&cells(&table)[1..], expected);
        prop_assert_eq!((0..rows.len()).map(|row| table.line(row)).collect::<Vec<_>>(), &lines[..rows.len()]);
    }
}
