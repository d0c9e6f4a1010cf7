//! Finds the records and cells of delimited text, with csv-core.
//!
//! csv-core accepts any input, so a quote that is never closed would swallow the lines after it. It is
//! therefore given one cell at a time, and what it consumed is compared with what it wrote.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use memchr::{memchr, memchr_iter, memchr2, memchr2_iter, memchr3, memchr3_iter};

use super::{Separator, limits};

/// How records are written.
#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub separator: Separator,
    /// ARFF has either kind of quote, backslash escapes and `%` comments.
    pub is_arff: bool,
    /// See [`super::Format::one_per_line`].
    pub one_per_line: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum QuoteError {
    /// A quote is still open where the line, or the text, ends.
    Unclosed,
    /// A quote inside a quoted cell neither ends it nor is doubled.
    Stray,
}

#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// The line on which it starts, from 0.
    pub line: usize,
    pub spans_lines: bool,
    pub quote_error: Option<QuoteError>,
}

/// Reads text that ends with a line end.
pub struct Records<'a> {
    text: &'a str,
    /// The text as csv-core sees it. That takes one delimiter, so tabs among spaces are spaces here.
    bytes: Cow<'a, [u8]>,
    dialect: Dialect,
    /// For cells in `"` or in no quotes, and for ARFF's cells in `'`.
    readers: [Reader; 2],
    /// Where csv-core writes a cell. It grows to fit the longest.
    unquoted: Vec<u8>,
    level: Level,
    /// Where the next record starts, and on which line from 0.
    pub at: usize,
    pub line: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let has_tabs = dialect.separator == Separator::Spaces && text.contains('\t');
        let bytes =
            if has_tabs { text.replace('\t', " ").into_bytes().into() } else { text.as_bytes().into() };
        let mut builder = ReaderBuilder::new();
        builder.delimiter(dialect.separator.byte()).escape(dialect.is_arff.then_some(b'\\'));
        let readers = [b'"', b'\''].map(|quote| builder.quote(quote).build());
        Self { text, bytes, dialect, readers, unquoted: vec![0; 64], level: Level::new(), at: 0, line: 0 }
    }

    /// Appends where each cell of the next record ends, counted from the record's start.
    pub fn next(&mut self, ends: &mut Vec<u32>) -> Option<Record<'a>> {
        while self.dialect.is_arff && self.bytes.get(self.after_spaces(self.at)) == Some(&b'%') {
            self.pass_line_end(self.line_end(self.at));
        }
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        // One search finds the end of a line that has no quote.
        let stop = start + memchr3(b'\n', b'\r', b'"', rest)?;
        let is_quoted =
            self.bytes[stop] == b'"' || self.dialect.is_arff && self.bytes[start..stop].contains(&b'\'');
        let line_end = if is_quoted { self.line_end(stop) } else { stop };
        let (end, quote_error) = if is_quoted {
            self.split_quoted(line_end, ends)
        } else {
            self.split_unquoted(line_end, ends);
            (line_end, None)
        };
        let (text, spans_lines) = (&self.text[start..end], end > line_end);
        let record = Record { text, start, line: self.line, spans_lines, quote_error };
        if spans_lines {
            self.line += line_breaks(text.as_bytes());
        }
        self.pass_line_end(end);
        Some(record)
    }

    /// A line with no quote needs no parser. csv-core takes up to three times as long, and loses to pandas.
    fn split_unquoted(&self, line_end: usize, ends: &mut Vec<u32>) {
        let (rest, length, first) = (&self.bytes[self.at..], line_end - self.at, ends.len());
        dispatch!(self.level, simd => find_all(simd, self.dialect.separator.byte(), rest, length, ends));
        ends.push(length as u32);
        if self.dialect.separator == Separator::Spaces {
            ends.extract_if(first.., |&mut end| end == 0 || rest[end as usize - 1] == b' ').for_each(drop);
        }
    }

    /// Splits the next record, and gives its end.
    fn split_quoted(&mut self, line_end: usize, ends: &mut Vec<u32>) -> (usize, Option<QuoteError>) {
        let (mut start, mut first_error) = (self.at, None);
        let one_line = self.dialect.one_per_line == Some(true);
        let limit = if one_line { line_end } else { self.text.floor_char_boundary(start + limits::LINE) };
        loop {
            // csv-core takes a quote after a space for text, but people write `"a", "b"`.
            start = self.after_spaces(start);
            let (end, error) = self.read_cell(start, limit.max(start));
            first_error = first_error.or(error);
            if end > start || self.dialect.separator != Separator::Spaces {
                ends.push((end - self.at) as u32);
            }
            if self.bytes.get(end) != Some(&self.dialect.separator.byte()) {
                return (end, first_error);
            }
            start = end + 1;
        }
    }

    /// The end of the cell at `start`, which is `limit` at the latest.
    fn read_cell(&mut self, start: usize, limit: usize) -> (usize, Option<QuoteError>) {
        let input = &self.bytes[start..self.bytes.len().min(limit + 1)];
        let quote = match input.first() {
            None | Some(b'\n' | b'\r') => return (start, None),
            // csv-core would drop a U+FEFF here as a byte-order mark, and then any line end after it.
            // Such a cell is not quoted and only its end is wanted, so its first byte can be passed over.
            Some(0xEF) => return self.read_cell(start + 1, limit.max(start + 1)),
            Some(b'\'') if self.dialect.is_arff => b'\'',
            _ => b'"',
        };
        let reader = &mut self.readers[usize::from(quote == b'\'')];
        reader.reset();
        // With room for one end, `read_record` stops after one cell, and is faster than `read_field`.
        let (result, consumed, written, cells) = reader.read_record(input, &mut self.unquoted, &mut [0]);
        if cells == 0 && result == ReadRecordResult::OutputFull {
            self.unquoted.resize(4 * written, 0);
            return self.read_cell(start, limit);
        }
        if cells == 0 {
            return (self.text.floor_char_boundary(start + input.len() - 1), Some(QuoteError::Unclosed));
        }
        let (cell, end) = (&input[..consumed - 1], start + consumed - 1);
        if input[0] != quote || is_well_quoted(cell, &self.unquoted[..written]) {
            return (end, None);
        }
        (self.stray_cell_end(end, quote), Some(QuoteError::Stray))
    }

    /// For mending, a cell with a stray quote ends at the next separator that follows a quote, or with the line.
    fn stray_cell_end(&self, from: usize, quote: u8) -> usize {
        let stops = memchr3_iter(self.dialect.separator.byte(), b'\n', b'\r', &self.bytes[from..]);
        let is_end = |&at: &usize| matches!(self.bytes[at], b'\n' | b'\r') || self.bytes[at - 1] == quote;
        stops.map(|at| from + at).find(is_end).unwrap_or(self.bytes.len())
    }

    fn after_spaces(&self, from: usize) -> usize {
        from + self.bytes[from..].iter().take_while(|&&byte| byte == b' ').count()
    }

    fn line_end(&self, from: usize) -> usize {
        memchr2(b'\n', b'\r', &self.bytes[from..]).map_or(self.bytes.len(), |at| from + at)
    }

    fn pass_line_end(&mut self, end: usize) {
        self.at = if self.bytes.get(end) == Some(&b'\n') { end + 1 } else { next_line(self.text, end) };
        self.line += 1;
    }
}

/// Appends each place of `byte` among the first `length` of `bytes`. Separators stand so close together that
/// one comparison of 64 bytes finds many, where memchr would start again for each.
#[inline(always)]
fn find_all<S: Simd>(simd: S, byte: u8, bytes: &[u8], length: usize, places: &mut Vec<u32>) {
    for start in (0..length).step_by(64) {
        let padded = || std::array::from_fn(|at| *bytes.get(start + at).unwrap_or(&0));
        let chunk =
            u8x64::from_slice(simd, &bytes[start..].first_chunk::<64>().copied().unwrap_or_else(padded));
        let mut found = chunk.simd_eq(byte).to_bitmask() & u64::MAX >> (start + 64).saturating_sub(length);
        places.extend((0..found.count_ones()).map(|_| {
            let place = start as u32 + found.trailing_zeros();
            found &= found - 1;
            place
        }));
    }
}

/// Whether `cell` is like `"a""b"`, and not like `"a"b"` or `"a"b`. csv-core accepts all three, but drops fewer
/// bytes of the last two. ARFF's other escapes may hide a stray quote from this count.
fn is_well_quoted(cell: &[u8], unquoted: &[u8]) -> bool {
    let quote = cell[0];
    // After a stray quote csv-core copies every byte, so a last quote that it dropped has closed the cell.
    if cell.last() == Some(&quote) && unquoted.last() != Some(&quote) {
        return true;
    }
    let inner_quotes = memchr_iter(quote, unquoted).count();
    cell.trim_ascii_end().ends_with(&[quote]) && cell.len() >= unquoted.len() + 2 + inner_quotes
}

impl Dialect {
    /// The text of a cell, given a `record` and the `ends` of its cells.
    #[inline(always)]
    pub fn cell<'a>(self, record: &'a str, ends: &[u32], column: usize) -> Cow<'a, str> {
        let cell = trim(record.get(span(ends, column)).unwrap_or_default());
        match cell.as_bytes().first() {
            Some(b'"') => self.unquote(cell, '"'),
            Some(b'\'') if self.is_arff => self.unquote(cell, '\''),
            _ => cell.into(),
        }
    }

    /// The inside of a `cell` that starts with `quote`. A mended one may lack the closing quote.
    #[inline(always)]
    pub fn unquote(self, cell: &str, quote: char) -> Cow<'_, str> {
        let inside = trim(cell[1..].strip_suffix(quote).unwrap_or(&cell[1..]));
        if self.is_arff && inside.contains('\\') {
            inside.replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\").into()
        } else if !self.is_arff && memchr(b'"', inside.as_bytes()).is_some() {
            inside.replace("\"\"", "\"").into()
        } else {
            inside.into()
        }
    }
}

/// Where a cell lies in its record. One that pads a short record ends before it starts, and so is empty.
#[inline(always)]
pub fn span(ends: &[u32], column: usize) -> Range<usize> {
    (if column == 0 { 0 } else { ends[column - 1] as usize + 1 })..ends[column] as usize
}

/// `cell` without the spaces and control characters around it.
#[inline(always)]
pub fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim_matches(|c: char| c <= ' ' || c.is_whitespace()),
    }
}

/// The place after the first line end at or past `from`, or else the end of the text.
pub fn next_line(text: &str, from: usize) -> usize {
    let rest = text.as_bytes().get(from..).unwrap_or_default();
    memchr2(b'\n', b'\r', rest)
        .map_or(text.len(), |at| from + at + 1 + usize::from(rest[at..].starts_with(b"\r\n")))
}

/// How many lines end in `bytes`, where `\r\n` ends one.
pub fn line_breaks(bytes: &[u8]) -> usize {
    memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
}
