//! Opens delimited text as a table.

use std::sync::Arc;

use super::body::Body;
use super::preamble::Preamble;
use super::records::{Dialect, has_lone_mark, line_start, lines, next_line};
use super::rows::Rows;
use super::sample::{self, usual_width};
use super::{Format, Table, how_to_set, limits, preface, separator, totals};
use crate::Result;

/// How much of a file is looked at for its layout: this many bytes, and then a few lines in case they are long.
const HEAD_BYTES: usize = 256 << 10;
const HEAD_LINES: usize = 8;

pub fn read(mut text: String, format: &Format) -> Result<Table> {
    // csv-core can tell a closed quote from an open one only by what follows it.
    if !text.ends_with(['\n', '\r']) {
        text.push('\n');
    }
    let text = Arc::new(text);
    // R's `write.table` and MySQL write a quote in a cell as `\"`. In CSV that ends a cell such as a folder's path.
    // Whichever is wrong leaves a quote open, unless lines are being mended.
    let may_escape = |text: &str| format.one_per_line != Some(true) && text.contains("\\\"");
    let table = match may_escape(head(&text)) {
        true => split(&text, format, true).or_else(|_| split(&text, format, false)),
        false => split(&text, format, false).or_else(|error| match may_escape(&text) {
            true => split(&text, format, true).map_err(|_| error),
            false => Err(error),
        }),
    };
    totals::leave_out(table?)
}

fn split(text: &Arc<String>, format: &Format, has_escapes: bool) -> Result<Table> {
    let (dialect, preamble) = find_layout(text, format, has_escapes)?;
    let (key, lines) = match preamble.has_header {
        true => ("skip_after_header", preamble.header_rows + 1),
        false => ("skip", preamble.lines + 1),
    };
    let if_first = match dialect.width == preamble.headings.len() {
        true => format!("if it is no row, {}", how_to_set(&[&format!("{key}: {lines}")])),
        false => "most lines are so, and the header needs one name for each of their cells".to_owned(),
    };
    let dialect = Dialect { width: preamble.headings.len(), ..dialect };
    let rows = Rows::split(Arc::clone(text), preamble.lines, dialect, &if_first)?;
    let empty_lines = rows.empty_lines;
    Table::below(preamble, Body::Text(rows), empty_lines, format)
}

fn find_layout(text: &str, format: &Format, has_escapes: bool) -> Result<(Dialect, Preamble)> {
    let (declared_separator, declared_lines) = preface::declared(text)?;
    let skip = format.skip.unwrap_or(declared_lines);
    let head = head(&text[line_start(text, skip)..]);
    // A mark that starts every row is part of its name.
    let has_comments = !lines(head).skip(1).filter(|line| !line.is_empty()).all(has_lone_mark);
    let dialect = |separator, width| Dialect {
        separator,
        width,
        has_comments,
        has_escapes,
        one_per_line: format.one_per_line,
    };
    // Which lines are comments depends on the width, so that is found first.
    let rough_sample = |separator| sample::of_text(head, skip, dialect(separator, 0));
    let separator =
        format.separator.or(declared_separator).unwrap_or_else(|| separator::choose(format, rough_sample));
    let dialect = dialect(separator, usual_width(&rough_sample(separator)));
    let mut sample = sample::of_text(head, skip, dialect);
    sample.drain(..preface::commented_out(head, skip, &sample));
    if format.skip.is_none() {
        sample.drain(..preface::size_lines(text, &sample, dialect));
    }
    if format.header != Some(false) {
        let names = sample.first().and_then(|first| preface::commented_names(head, skip, first, dialect));
        sample.splice(..0, names);
    }
    Ok((dialect, Preamble::find(&sample, skip, separator, format)?))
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
