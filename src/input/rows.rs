//! Fits records to a table's width, and says what is wrong with one that does not fit.

use super::records::{Dialect, Flaw, Origin, Record, Records, Span};
use super::{Separator, counted, how_to_set};
use crate::Error;

/// How many lines were mended, by kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Repairs {
    /// Lines cut off inside a quote, or with a stray one.
    pub quotes: usize,
    /// Other lines that lacked their last cells.
    pub padded: usize,
    /// Lines with a doubled tab.
    pub tabs: usize,
}

/// A record that cannot be a row.
#[derive(Debug, Clone, Copy)]
pub struct Misfit {
    pub record: Record,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Quote(Flaw),
    /// A quoted cell holds what look like whole records.
    Swallowed,
    Ragged {
        cells: usize,
        width: usize,
    },
    SparseArff,
}

pub struct Rows<'a> {
    pub records: Records<'a>,
    pub repairs: Repairs,
    /// How many empty records have been passed over.
    pub empty: usize,
    bytes: &'a [u8],
    dialect: Dialect,
    width: usize,
}

impl<'a> Rows<'a> {
    pub fn new(bytes: &'a [u8], dialect: Dialect, width: usize) -> Self {
        Self {
            records: Records::new(bytes, dialect),
            repairs: Repairs::default(),
            empty: 0,
            bytes,
            dialect,
            width,
        }
    }

    /// Appends the cells of the next row that is not empty: exactly as many as the table is wide.
    #[inline]
    pub fn next(&mut self, cells: &mut Vec<Span>) -> Result<Option<Record>, Misfit> {
        let first = cells.len();
        while let Some(record) = self.records.next(cells) {
            let is_plain = cells.len() - first == self.width
                && record.flaw.is_none()
                && !record.spans_lines
                && !matches!(cells[first].of(self.bytes), [] | [b'{', ..]);
            if is_plain || self.fit(record, cells, first).map_err(|cause| Misfit { record, cause })? {
                return Ok(Some(record));
            }
            cells.truncate(first);
            self.empty += 1;
        }
        Ok(None)
    }

    /// Mends the record whose cells start at `first`, where that is safe or asked for. False if it is empty.
    fn fit(&mut self, record: Record, cells: &mut Vec<Span>, first: usize) -> Result<bool, Cause> {
        let (bytes, width) = (self.bytes, self.width);
        let text = &bytes[record.start..record.end];
        let repair = self.dialect.one_per_line == Some(true);
        match record.flaw {
            Some(flaw) if !repair => return Err(Cause::Quote(flaw)),
            None if record.spans_lines && self.dialect.one_per_line.is_none() && self.holds_records(text) => {
                return Err(Cause::Swallowed);
            }
            _ if self.dialect.origin == Origin::Arff && text.trim_ascii().starts_with(b"{") => {
                return Err(Cause::SparseArff);
            }
            _ => {}
        }
        let is_filled = |cell: &Span| !cell.of(bytes).is_empty();
        let count = cells.len() - first;
        match cells[first..].iter().rposition(is_filled) {
            // This is how a one-column table writes a missing value.
            None if width == 1 && text == b"\"\"" => {}
            None => return Ok(false),
            Some(last) if last >= width => {
                let filled: Vec<Span> = cells.drain(first..).filter(is_filled).collect();
                if self.dialect.separator != Separator::Tab || filled.len() != width {
                    return Err(Cause::Ragged { cells: last + 1, width });
                }
                cells.extend(filled);
                self.repairs.tabs += 1;
            }
            Some(_) if count < width && !repair => return Err(Cause::Ragged { cells: count, width }),
            Some(_) if record.flaw.is_some() => self.repairs.quotes += 1,
            Some(_) => self.repairs.padded += usize::from(count < width),
        }
        cells.resize(first + width, Span::default());
        Ok(true)
    }

    /// Whether each line of a record has the separators of a whole row.
    fn holds_records(&self, text: &[u8]) -> bool {
        let separator = self.dialect.separator.byte();
        let mut lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty());
        lines.all(|line| memchr::memchr_iter(separator, line).count() + 1 == self.width)
    }
}

impl Cause {
    pub fn error(self) -> Error {
        let repair = format!("to mend such lines, {}", how_to_set(&["one_per_line: true"]));
        match self {
            Self::Quote(Flaw::OpenQuote) => Error::new("a quote opens on this line and is never closed")
                .help(format!("close it, or {repair}")),
            Self::Quote(Flaw::StrayQuote) => {
                Error::new("a quote on this line is not closed where its cell ends")
                    .help(format!("close it, write a quote inside a cell as \"\", or {repair}"))
            }
            Self::Swallowed => Error::new(
                "a quote opens on this line and takes in what looks like the next record",
            )
            .help(format!(
                "close it, or {repair}; if the cell does hold line breaks, set `one_per_line: false`"
            )),
            Self::Ragged { cells, width } => {
                let message = format!(
                    "this line has {}, but the table has {}",
                    counted(cells, "cell"),
                    counted(width, "column")
                );
                Error::new(message).help(if cells < width {
                    format!("complete or delete the line, or {repair}")
                } else {
                    format!("quote any cell that holds the separator, or {}", how_to_set(&["separator"]))
                })
            }
            Self::SparseArff => Error::new("this is sparse ARFF, which is not read")
                .help("save it as ordinary ARFF or as CSV"),
        }
    }
}
