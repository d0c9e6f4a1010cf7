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

/// What a comment starts with.
pub const COMMENT_MARKS: [char; 2] = ['#', '%'];

/// How records are written.
#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub separator: Separator,
    /// The cells in a row, which tell a row from a comment. 0 while that is unknown.
    pub width: usize,
    pub has_comments: bool,
    /// Whether a quote in a cell may be written `\"`.
    pub has_escapes: bool,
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
    reader: Reader,
    /// Where csv-core writes a cell. It grows to fit the longest.
    unquoted: Vec<u8>,
    level: Level,
    /// Where the next record starts, and on which line from 0.
    pub at: usize,
    pub line: usize,
    /// How many lines of comments were passed.
    pub comments: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let has_tabs = dialect.separator == Separator::Spaces && text.contains('\t');
        let bytes =
            if has_tabs { text.replace('\t', " ").into_bytes().into() } else { text.as_bytes().into() };
        let escape = dialect.has_escapes.then_some(b'\\');
        let reader = ReaderBuilder::new().delimiter(dialect.separator.byte()).escape(escape).build();
        Self {
            text,
            bytes,
            dialect,
            reader,
            unquoted: vec![0; 64],
            level: Level::new(),
            at: 0,
            line: 0,
            comments: 0,
        }
    }

    /// Appends where each cell of the next record ends, counted from the record's start.
    pub fn next(&mut self, ends: &mut Vec<u32>) -> Option<Record<'a>> {
        while matches!(self.bytes.get(self.at), Some(b'#' | b'%')) && self.is_comment() {
            self.pass_line_end(self.line_end(self.at));
            self.comments += 1;
        }
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        // One search finds the end of a line that has no quote.
        let stop = start + memchr3(b'\n', b'\r', b'"', rest)?;
        let is_quoted = self.bytes[stop] == b'"';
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

    /// Whether the next line, which starts with a comment's mark, is one. `#1,4.5` and `% fat,4.5` may be rows.
    #[cold]
    fn is_comment(&self) -> bool {
        let (line, Dialect { separator, width, .. }) =
            (&self.text[self.at..self.line_end(self.at)], self.dialect);
        let (stands_alone, cells) = (has_lone_mark(line), self.dialect.cells_in(line));
        // A row may have further separators at its end, or in quotes.
        let filled = self.dialect.cells_in(line.trim_end_matches(char::from(separator.byte())));
        let fits = cells >= width && (filled <= width || line.contains('"'));
        match width {
            _ if !self.dialect.has_comments => false,
            0 => stands_alone,
            _ if fits => stands_alone && (separator == Separator::Spaces || width == 1),
            _ => stands_alone || cells == 1 || separator == Separator::Spaces,
        }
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
        match input.first() {
            None | Some(b'\n' | b'\r') => return (start, None),
            // csv-core would drop a U+FEFF here as a byte-order mark, and then any line end after it.
            // Such a cell is not quoted and only its end is wanted, so its first byte can be passed over.
            Some(0xEF) => return self.read_cell(start + 1, limit.max(start + 1)),
            _ => self.reader.reset(),
        }
        // With room for one end, `read_record` stops after one cell, and is faster than `read_field`.
        let (result, consumed, written, cells) = self.reader.read_record(input, &mut self.unquoted, &mut [0]);
        if cells == 0 && result == ReadRecordResult::OutputFull {
            self.unquoted.resize(4 * written, 0);
            return self.read_cell(start, limit);
        }
        if cells == 0 {
            return (self.text.floor_char_boundary(start + input.len() - 1), Some(QuoteError::Unclosed));
        }
        let (cell, end) = (&input[..consumed - 1], start + consumed - 1);
        if input[0] != b'"' || is_well_quoted(cell, &self.unquoted[..written]) {
            return (end, None);
        }
        (self.stray_cell_end(end), Some(QuoteError::Stray))
    }

    /// For mending, a cell with a stray quote ends at the next separator that follows a quote, or with the line.
    fn stray_cell_end(&self, from: usize) -> usize {
        let stops = memchr3_iter(self.dialect.separator.byte(), b'\n', b'\r', &self.bytes[from..]);
        let is_end = |&at: &usize| matches!(self.bytes[at], b'\n' | b'\r') || self.bytes[at - 1] == b'"';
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
/// bytes of the last two.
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
            Some(b'"') => self.unquote(cell),
            _ => cell.into(),
        }
    }

    /// The inside of a `cell` that starts with a quote. A mended one may lack the closing quote.
    #[inline(always)]
    fn unquote(self, cell: &str) -> Cow<'_, str> {
        let inside = trim(cell[1..].strip_suffix('"').unwrap_or(&cell[1..]));
        match memchr(b'"', inside.as_bytes()) {
            Some(_) if self.has_escapes && inside.contains("\\\"") => inside.replace("\\\"", "\"").into(),
            Some(_) => inside.replace("\"\"", "\"").into(),
            None => inside.into(),
        }
    }

    /// How many cells `line` would have if its quotes meant nothing.
    pub fn cells_in(self, line: &str) -> usize {
        match self.separator {
            Separator::Spaces => line.split_ascii_whitespace().count(),
            separator => memchr_iter(separator.byte(), line.as_bytes()).count() + 1,
        }
    }
}

/// Whether `line` starts with a comment's mark that is no part of a word.
pub fn has_lone_mark(line: &str) -> bool {
    let ends_word = |next: char| next.is_whitespace() || COMMENT_MARKS.contains(&next);
    line.strip_prefix(COMMENT_MARKS).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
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

/// The place where `line`, from 0, starts.
pub fn line_start(text: &str, line: usize) -> usize {
    lines(text).take(line).fold(0, |start, _| next_line(text, start))
}

/// The lines of `text` without their ends, whichever kind those are.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(next_line(text, 0));
        (!line.is_empty()).then(|| line.trim_end_matches(['\n', '\r']))
    })
}

/// How many lines end in `bytes`, where `\r\n` ends one.
pub fn line_breaks(bytes: &[u8]) -> usize {
    memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
}
