//! CSV that a spreadsheet shows as written and a program reads back exactly.

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers are untouched.
fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if needs_apostrophe(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`spreadsheet_text`] was given.
pub fn from_spreadsheet_text(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(field)
}

/// A formula behind the user's own apostrophes gets one more, so that the change can be undone.
fn needs_apostrophe(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_number = || text.parse().is_ok_and(f64::is_finite);
    text.starts_with(['\t', '\r']) || (text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number())
}

/// The shortest text that reads back as exactly `value`. Empty if there is no finite value.
pub fn csv_number(value: impl Into<Option<f64>>) -> String {
    match value.into().filter(|value| value.is_finite()) {
        None => String::new(),
        Some(value) if value == 0.0 || (1e-5..1e16).contains(&value.abs()) => value.to_string(),
        Some(value) => format!("{value:e}"),
    }
}

/// A CSV file. Every field passes through [`spreadsheet_text`]; write floats with [`csv_number`].
///
/// A file that is not all ASCII starts with a byte order mark, without which Excel garbles it.
pub fn csv_bytes<Row: IntoIterator<Item: AsRef<str>>>(
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item = Row>,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    write_row(&mut writer, header);
    rows.into_iter().for_each(|row| write_row(&mut writer, row));
    let bytes = writer.into_inner().expect(IN_MEMORY);
    if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() }
}

const IN_MEMORY: &str = "writing to memory cannot fail";

fn write_row(writer: &mut csv::Writer<Vec<u8>>, row: impl IntoIterator<Item: AsRef<str>>) {
    for field in row {
        writer.write_field(spreadsheet_text(field.as_ref()).as_bytes()).expect(IN_MEMORY);
    }
    writer.write_record(None::<&[u8]>).expect(IN_MEMORY);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        for formula in ["=SUM(A1)", "+a", "-1+2", "@x", " =1", "\tx", "-inf", "'=1"] {
            assert_eq!(spreadsheet_text(formula), format!("'{formula}"));
        }
        for harmless in ["-1", "+2.5", "-1e-9", "a=b", "'quoted'", "", "第二食堂"] {
            assert_eq!(spreadsheet_text(harmless), harmless);
        }
    }

    #[test]
    fn only_a_file_beyond_ascii_gets_a_mark() {
        assert_eq!(csv_bytes(["a", "b"], [["=1", "x,y"]]), b"a,b\n'=1,\"x,y\"\n");
        assert_eq!(csv_bytes(["a"], [["食堂"]]), "\u{feff}a\n食堂\n".as_bytes());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::numeric::testing::config() })]

        #[test]
        fn text_reads_back(text in "['=+@ \t1a-]{0,5}") {
            let field = spreadsheet_text(&text);
            prop_assert_eq!(from_spreadsheet_text(&field), &text);
        }

        #[test]
        fn floats_read_back(value in any::<f64>()) {
            let field = csv_number(value);
            prop_assert_eq!(spreadsheet_text(&field).parse::<f64>().unwrap().to_bits(), value.to_bits());
        }
    }
}
