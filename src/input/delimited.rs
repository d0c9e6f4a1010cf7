//! Opens delimited text or ARFF as a table.

use super::body::Body;
use super::preamble::Preamble;
use super::records::{Dialect, next_line};
use super::rows::Rows;
use super::source::Source;
use super::{Format, Separator, Table, arff, encoding, limits, sample, separator};
use crate::Result;

/// How much of a file is looked at for its layout: this many bytes, and then a few lines in case they are long.
const HEAD_BYTES: usize = 256 << 10;
const HEAD_LINES: usize = 8;

pub fn read(source: Source, format: &Format) -> Result<Table> {
    let (mut text, encoding_note) = encoding::decode(source, format)?;
    // csv-core can tell a closed quote from an open one only by what follows it.
    if !text.ends_with(['\n', '\r']) {
        text.push('\n');
    }
    let head = head(&text);
    let (dialect, preamble) = if arff::is_arff(head) {
        arff::preamble(&text[..next_line(&text, limits::LINE)], format)?
    } else {
        find_layout(head, format)?
    };
    let start = (0..preamble.lines).fold(0, |start, _| next_line(&text, start));
    let rows = Rows::split(text, start, preamble.lines, dialect, preamble.headings.len())?;
    let empty_lines = if dialect.is_arff { 0 } else { rows.empty_lines };
    Table::below(preamble, Body::Text(rows), empty_lines, format, encoding_note)
}

fn head(text: &str) -> &str {
    let mut end = next_line(text, HEAD_BYTES);
    for _ in 0..HEAD_LINES {
        if end < limits::LINE {
            end = next_line(text, end);
        }
    }
    &text[..end]
}

fn find_layout(head: &str, format: &Format) -> Result<(Dialect, Preamble)> {
    let declared = declared_separator(head);
    let skip = format.skip.unwrap_or(usize::from(declared.is_some()));
    let dialect = |separator| Dialect { separator, is_arff: false, one_per_line: format.one_per_line };
    let sample = |separator| sample::of_text(head, skip, dialect(separator));
    let separator = format.separator.or(declared).unwrap_or_else(|| separator::choose(format, sample));
    Ok((dialect(separator), Preamble::find(&sample(separator), skip, separator, format)?))
}

/// Excel names the separator in a first line such as `sep=;`.
fn declared_separator(head: &str) -> Option<Separator> {
    let [byte, b'\r' | b'\n', ..] = head.strip_prefix("sep=")?.as_bytes() else { return None };
    let marks = [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Pipe];
    marks.into_iter().find(|mark| mark.byte() == *byte)
}
