//! The declarations at the top of an ARFF file. Its rows are delimited text.

use super::preamble::Preamble;
use super::records::{Dialect, Origin, Records};
use super::table::Declared;
use super::{Format, Separator, excerpt, limits};
use crate::{Error, Result};

/// Declarations are words, and some are quoted.
const WORDS: Dialect =
    Dialect { separator: Separator::Spaces, origin: Origin::Arff, one_per_line: Some(true) };

pub fn is_arff(head: &[u8]) -> bool {
    let (mut records, mut words) = (Records::new(head, WORDS), Vec::new());
    while words.is_empty() && records.next(&mut words).is_some() {}
    words.first().is_some_and(|word| word.of(head).eq_ignore_ascii_case(b"@relation"))
}

pub fn preamble(head: &[u8], format: &Format) -> Result<Preamble> {
    let (mut records, mut words) = (Records::new(head, WORDS), Vec::new());
    let (mut columns, mut in_data) = (Vec::new(), false);
    loop {
        words.clear();
        let Some(record) = records.next(&mut words) else {
            return Err(Error::new("the ARFF file has no rows").help("they belong below a line `@data`"));
        };
        let Some(keyword) = words.first().map(|word| word.of(head).to_ascii_lowercase()) else { continue };
        let text = head[record.start..record.end].trim_ascii();
        if in_data {
            let found =
                if text.contains(&b',') || columns.len() == 1 { Separator::Comma } else { Separator::Spaces };
            let separator = format.separator.unwrap_or(found);
            let dialect = Dialect { separator, origin: Origin::Arff, one_per_line: format.one_per_line };
            let (start, line) = (record.start, record.line);
            return Ok(Preamble {
                dialect,
                columns,
                has_header: true,
                start,
                line,
                title_lines: 0,
                empty_lines: 0,
            });
        }
        let at_line = |error: Error| error.at_line(record.line + 1);
        match keyword.as_slice() {
            b"@attribute" => {
                let (name, declared) = attribute(&text[keyword.len().min(text.len())..]).map_err(at_line)?;
                columns.push((name.to_vec(), Some(declared)));
                limits::check_shape(0, columns.len())?;
            }
            b"@data" if !columns.is_empty() => in_data = true,
            // KEEL adds the last two.
            b"@relation" | b"@inputs" | b"@outputs" | b"@output" => {}
            _ => return Err(at_line(unexpected(text, "`@attribute NAME TYPE`, and then `@data`"))),
        }
    }
}

/// The name and type in what follows `@attribute`. A name with escapes keeps its opening quote, like a cell.
fn attribute(text: &[u8]) -> Result<(&[u8], Declared)> {
    let text = text.trim_ascii();
    let (name, kind) = match text {
        [quote @ (b'\'' | b'"'), ..] => {
            let close = (1..text.len()).find(|&at| text[at] == *quote && text[at - 1] != b'\\');
            let close = close.ok_or_else(|| unexpected(text, "a closing quote"))?;
            (&text[..close], &text[close + 1..])
        }
        _ => text.split_at(text.iter().position(|byte| b" \t{".contains(byte)).unwrap_or(text.len())),
    };
    let kind = kind.trim_ascii().to_ascii_lowercase();
    let is = |words: &[&str]| words.iter().any(|word| kind.starts_with(word.as_bytes()));
    if is(&["numeric", "real", "integer"]) {
        Ok((name, Declared::Numeric))
    } else if is(&["{"]) {
        Ok((name, Declared::Nominal))
    } else if is(&["string", "date"]) {
        Ok((name, Declared::Text))
    } else {
        Err(unexpected(text, "a name and then `numeric`, `string`, `date` or `{…}`"))
    }
}

fn unexpected(text: &[u8], expected: &str) -> Error {
    Error::new(format!("cannot read `{}` as ARFF", excerpt(&String::from_utf8_lossy(text))))
        .help(format!("expected {expected}"))
}
