//! Splits text into records and cells. Delimited text, ARFF and worksheets all come through here.
//!
//! General CSV libraries forgive a quote that is never closed by swallowing the lines after it.
//! This splitter reports it, and also takes runs of spaces and ARFF's quoting.

use std::borrow::Cow;

use encoding_rs::Encoding;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::Separator;

/// How records are written.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dialect {
    pub separator: Separator,
    pub origin: Origin,
    /// See [`super::Format::one_per_line`].
    pub one_per_line: Option<bool>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Delimited,
    /// Either kind of quote, backslash escapes and `%` comments.
    Arff,
    /// A worksheet written out as text: a record counts as one line, whatever its cells hold.
    Sheet,
}

/// Where a cell lies, inside any quotes. It keeps its opening quote if it has escapes to undo.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span(u32, u32);

impl Span {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.1 as usize
    }

    /// The cell, without the space around it.
    #[inline]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        let mut cell = &bytes[self.range()];
        while let [0..=b' ', rest @ ..] | [rest @ .., 0..=b' '] = cell {
            cell = rest;
        }
        cell
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    /// A quote is still open where the line, or the text, ends.
    OpenQuote,
    /// A quote inside a quoted cell neither ends it nor is doubled.
    StrayQuote,
}

#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub start: usize,
    pub end: usize,
    /// The line on which it starts, from 0.
    pub line: usize,
    pub spans_lines: bool,
    pub flaw: Option<Flaw>,
}

pub struct Records<'a> {
    bytes: &'a [u8],
    dialect: Dialect,
    separators: [u8; 2],
    quotes: [u8; 2],
    /// Where the next record starts.
    at: usize,
    /// The lines passed so far.
    pub line: usize,
    /// The start of the 64 bytes in hand, and a bit for each separator, quote and line end left in them.
    window: usize,
    marks: u64,
    /// A bit for each quote and line end in those bytes.
    stops: u64,
}

impl<'a> Records<'a> {
    pub fn new(bytes: &'a [u8], dialect: Dialect) -> Self {
        let separator = dialect.separator.byte();
        let separators = [separator, if separator == b' ' { b'\t' } else { separator }];
        let quotes = if dialect.origin == Origin::Arff { *b"\"'" } else { *b"\"\"" };
        let mut records =
            Self { bytes, dialect, separators, quotes, at: 0, line: 0, window: 0, marks: 0, stops: 0 };
        records.move_to(0);
        records
    }

    /// Appends the next record's cells to `cells`.
    #[inline]
    pub fn next(&mut self, cells: &mut Vec<Span>) -> Option<Record> {
        if self.dialect.origin == Origin::Arff {
            self.skip_comments();
        }
        if self.at >= self.bytes.len() {
            return None;
        }
        let mut record = Record { start: self.at, end: 0, line: self.line, spans_lines: false, flaw: None };
        let keep_empty = self.dialect.separator != Separator::Spaces;
        let mut start = self.at;
        loop {
            if keep_empty {
                start = self.plain_cells(start, cells);
            }
            let (mut mark, mut byte) = self.next_mark();
            if self.quotes.contains(&byte) {
                if !self.bytes[start..mark].iter().rev().all(|&byte| byte == b' ') {
                    continue;
                }
                let cell;
                (cell, mark, byte) = self.quoted(mark, &mut record);
                cells.push(cell);
            } else if keep_empty || mark > start {
                cells.push(Span(start as u32, mark as u32));
            }
            if byte == b'\n' || byte == b'\r' {
                record.end = mark;
                self.end_line(mark);
                return Some(record);
            }
            start = mark + 1;
        }
    }

    /// Appends the cells from `start` that end before the next quote or line end, and gives the next one's start.
    #[inline(always)]
    fn plain_cells(&mut self, mut start: usize, cells: &mut Vec<Span>) -> usize {
        loop {
            let stops = self.marks & self.stops;
            let (mut ends, window) = (self.marks & !stops & stops.wrapping_sub(1), self.window);
            self.marks ^= ends;
            cells.extend((0..ends.count_ones()).map(|_| {
                let end = window + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                Span(std::mem::replace(&mut start, end + 1) as u32, end as u32)
            }));
            if stops != 0 || window + 64 >= self.bytes.len() {
                return start;
            }
            self.move_to(window + 64);
        }
    }

    /// The cell whose quote is at `open`, and the separator or line end after it.
    fn quoted(&mut self, open: usize, record: &mut Record) -> (Span, usize, u8) {
        let quote = self.bytes[open];
        let mut start = open + 1;
        let cell = |start: usize, end: usize| Span(start as u32, end as u32);
        loop {
            let (mark, byte) = self.next_mark();
            if byte == b'\n' || byte == b'\r' {
                let gives_up = self.dialect.one_per_line == Some(true) || record.flaw.is_some();
                if gives_up || mark == self.bytes.len() {
                    record.flaw.get_or_insert(Flaw::OpenQuote);
                    return (cell(start, mark), mark, byte);
                }
                record.spans_lines = true;
                let is_half = self.bytes[mark..].starts_with(b"\r\n");
                self.line += usize::from(!is_half && self.dialect.origin != Origin::Sheet);
            } else if byte == quote && !self.is_escaped(mark) && self.closes(mark) {
                let (next, byte) = self.next_mark();
                return (cell(start, mark), next, byte);
            } else if self.quotes.contains(&byte) {
                start = open;
                if byte != quote || self.is_escaped(mark) {
                    continue;
                }
                if self.bytes.get(mark + 1) == Some(&quote) {
                    self.next_mark();
                } else {
                    record.flaw = Some(Flaw::StrayQuote);
                }
            }
        }
    }

    fn is_escaped(&self, quote: usize) -> bool {
        self.dialect.origin == Origin::Arff
            && self.bytes[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
    }

    /// Whether only spaces stand between the quote at `quote` and the end of its cell.
    fn closes(&self, quote: usize) -> bool {
        let next = self.bytes[quote + 1..].iter().find(|&byte| *byte != b' ' || self.separators[0] == b' ');
        next.is_none_or(|byte| self.separators.contains(byte) || matches!(byte, b'\n' | b'\r'))
    }

    fn skip_comments(&mut self) {
        while self.bytes[self.at..].iter().find(|&&byte| byte != b' ') == Some(&b'%') {
            loop {
                if let (mark, b'\n' | b'\r') = self.next_mark() {
                    break self.end_line(mark);
                }
            }
        }
    }

    #[inline]
    fn end_line(&mut self, mut mark: usize) {
        if self.bytes[mark..].starts_with(b"\r\n") {
            mark = self.next_mark().0;
        }
        self.at = self.bytes.len().min(mark + 1);
        self.line += 1;
    }

    /// The next separator, quote or line end. The end of the text counts as a line end.
    #[inline(always)]
    fn next_mark(&mut self) -> (usize, u8) {
        while self.marks == 0 {
            if self.window + 64 >= self.bytes.len() {
                return (self.bytes.len(), b'\n');
            }
            self.move_to(self.window + 64);
        }
        let mark = self.window + self.marks.trailing_zeros() as usize;
        self.marks &= self.marks - 1;
        (mark, self.bytes[mark])
    }

    /// The baseline vector unit is enough here, and needs no call to reach.
    #[inline(always)]
    fn move_to(&mut self, window: usize) {
        let rest = &self.bytes[window..];
        let mut padded = [0; 64];
        let bytes = rest.first_chunk::<64>().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let ([a, b], [c, d]) = (self.separators, self.quotes);
        let (separators, stops) = dispatch!(const { Level::baseline() }, simd => {
            let x = u8x64::load_array_ref(simd, bytes);
            let stops = x.simd_eq(b'\n') | x.simd_eq(b'\r') | x.simd_eq(c) | x.simd_eq(d);
            ((x.simd_eq(a) | x.simd_eq(b)).to_bitmask(), stops.to_bitmask())
        });
        (self.window, self.marks, self.stops) = (window, separators | stops, stops);
    }
}

/// Turns a cell's bytes into its text.
#[derive(Debug, Clone, Copy)]
pub struct Decoder {
    pub encoding: &'static Encoding,
    pub origin: Origin,
}

impl Decoder {
    /// `None` if the bytes are not valid in the encoding.
    pub fn text(self, cell: &[u8]) -> Option<Cow<'_, str>> {
        let text = self.encoding.decode_without_bom_handling_and_without_replacement(cell)?;
        let arff = self.origin == Origin::Arff;
        Some(match text {
            text if arff && text.starts_with(['"', '\'']) => unescape_arff(text[1..].trim()).into(),
            text if text.starts_with('"') => text[1..].trim().replace("\"\"", "\"").into(),
            Cow::Borrowed(text) => text.trim().into(),
            Cow::Owned(text) if text.trim().len() == text.len() => text.into(),
            Cow::Owned(text) => text.trim().to_owned().into(),
        })
    }

    /// For a cell that is only looked at, or shown in a message.
    pub fn lossy(self, cell: &[u8]) -> Cow<'_, str> {
        self.text(cell).unwrap_or_else(|| String::from_utf8_lossy(cell))
    }
}

fn unescape_arff(text: &str) -> String {
    text.replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\")
}
