//! The top of a delimited file: its separator, any title, and the columns' names.

use super::records::{Decoder, Dialect};
use super::table::Declared;
use super::{Format, Separator, header, separator};
use crate::{Error, Result};

/// What stands above the rows.
pub struct Preamble {
    pub dialect: Dialect,
    /// Each column's name, as bytes, and its declared type.
    pub columns: Vec<(Vec<u8>, Option<Declared>)>,
    pub has_header: bool,
    /// Where in the head the rows start, and on which line from 0.
    pub start: usize,
    pub line: usize,
    pub title_lines: usize,
    /// The empty lines between the names and the first row.
    pub empty_lines: usize,
}

pub fn find(head: &[u8], decoder: Decoder, format: &Format) -> Result<Preamble> {
    // Excel's way to name the separator, on a line of its own.
    let named = [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Pipe].into_iter().find(|separator| {
        matches!(head.strip_prefix(b"sep="), Some([byte, b'\r' | b'\n', ..]) if *byte == separator.byte())
    });
    let skip = format.skip.unwrap_or(usize::from(named.is_some()));
    let dialect =
        |separator| Dialect { separator, origin: decoder.origin, one_per_line: format.one_per_line };
    let sample = |separator| separator::sample(head, skip, dialect(separator), decoder);
    let separator = format.separator.or(named).unwrap_or_else(|| separator::choose(format, sample));
    let sample = sample(separator);
    if sample.is_empty() {
        return Err(Error::new(if skip > 0 {
            "nothing is left below the lines skipped"
        } else {
            "the file is empty"
        }));
    }
    let layout = header::find(&sample, separator, format)?;
    let top = &sample[layout.top];
    // A header with a bad quote is passed on as a row, to be reported like any other.
    let first_row = sample.get(layout.top + usize::from(layout.names.is_some() && !top.is_flawed));
    let name = |column: usize| {
        let cell = layout.names.as_ref().and_then(|names| names[column].as_ref());
        let name = cell.map_or(&[][..], |cell| cell.span.of(head));
        name.strip_prefix(b"# ")
            .filter(|_| column == 0 && !name.starts_with(b"# of "))
            .unwrap_or(name)
            .to_vec()
    };
    let breaks: usize = top.cells.iter().map(|cell| cell.text.matches('\n').count()).sum();
    Ok(Preamble {
        empty_lines: first_row.map_or(0, |row| row.line.saturating_sub(top.line + breaks + 1)),
        dialect: dialect(separator),
        columns: (0..layout.width).map(|column| (name(column), None)).collect(),
        has_header: layout.names.is_some(),
        start: first_row.map_or(head.len(), |row| row.start),
        line: first_row.map_or(top.line + 1, |row| row.line),
        title_lines: if layout.top > 0 { top.line } else { 0 },
    })
}
