//! The declarations at the top of an ARFF file. Its rows are delimited text.

use super::preamble::{Declared, Heading, Preamble};
use super::records::{Dialect, Records};
use super::{Format, Separator, excerpt, limits};
use crate::{Error, Result};

/// Declarations are words, and some are quoted.
const WORDS: Dialect = Dialect { separator: Separator::Spaces, is_arff: true, one_per_line: Some(true) };

/// Each line that is neither empty nor a comment: its number from 0, its first word in lower case, and its text.
fn statements(text: &str) -> impl Iterator<Item = (usize, String, &str)> {
    let mut records = Records::new(text, WORDS);
    std::iter::from_fn(move || records.next(&mut Vec::new())).filter_map(|record| {
        let keyword = record.text.split_ascii_whitespace().next()?.to_ascii_lowercase();
        Some((record.line, keyword, record.text.trim_ascii()))
    })
}

pub fn is_arff(head: &str) -> bool {
    statements(head).next().is_some_and(|(_, keyword, _)| keyword == "@relation")
}

pub fn preamble(head: &str, format: &Format) -> Result<(Dialect, Preamble)> {
    let (mut headings, mut in_data) = (Vec::new(), false);
    for (line, keyword, text) in statements(head) {
        if in_data {
            let has_commas = text.contains(',') || headings.len() == 1;
            let separator =
                format.separator.unwrap_or(if has_commas { Separator::Comma } else { Separator::Spaces });
            let dialect = Dialect { separator, is_arff: true, one_per_line: format.one_per_line };
            return Ok((dialect, Preamble { headings, has_header: true, lines: line, title_lines: 0 }));
        }
        match keyword.as_str() {
            "@attribute" => {
                headings.push(attribute(&text[keyword.len()..]).map_err(|error| error.at_line(line + 1))?);
                limits::check_shape(0, headings.len())?;
            }
            "@data" if !headings.is_empty() => in_data = true,
            // KEEL adds the last three.
            "@relation" | "@inputs" | "@outputs" | "@output" => {}
            _ => return Err(unexpected(text, "`@attribute NAME TYPE`, and then `@data`").at_line(line + 1)),
        }
    }
    Err(Error::new("the ARFF file has no rows").help("they belong below a line `@data`"))
}

/// The name and type in what follows `@attribute`.
fn attribute(text: &str) -> Result<Heading> {
    let text = text.trim_ascii();
    let (name, kind) = match text.as_bytes() {
        bytes @ [quote @ (b'\'' | b'"'), ..] => {
            let close = (1..bytes.len()).find(|&at| bytes[at] == *quote && bytes[at - 1] != b'\\');
            let (name, kind) = text.split_at(close.ok_or_else(|| unexpected(text, "a closing quote"))? + 1);
            (WORDS.unquote(name, char::from(*quote)), kind)
        }
        _ => {
            let (name, kind) = text.split_at(text.find([' ', '\t', '{']).unwrap_or(text.len()));
            (name.into(), kind)
        }
    };
    let kind = kind.trim_ascii().to_ascii_lowercase();
    let is = |words: &[&str]| words.iter().any(|word| kind.starts_with(word));
    let declared = if is(&["numeric", "real", "integer"]) {
        Declared::Numeric
    } else if is(&["{"]) {
        Declared::Nominal
    } else if is(&["string", "date"]) {
        Declared::Text
    } else {
        return Err(unexpected(text, "a name and then `numeric`, `string`, `date` or `{…}`"));
    };
    Ok(Heading::new(&name, Some(declared)))
}

fn unexpected(text: &str, expected: &str) -> Error {
    Error::new(format!("cannot read `{}` as ARFF", excerpt(text))).help(format!("expected {expected}"))
}
