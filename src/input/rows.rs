//! Splits delimited text into rows of one width, and says what is wrong with a record that does not fit.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::records::{Dialect, QuoteError, Record, Records, line_start, lines, next_line, span, trim};
use super::{Separator, counted, how_to_set, limits};
use crate::numeric::pages;
use crate::{Error, Result};

/// The bytes that one thread splits at a time. Tests cross many block ends with small files.
const BLOCK: usize = if cfg!(any(test, fuzzing)) { 64 } else { 8 << 20 };

/// How many lines were mended or passed over, by kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Repairs {
    /// Lines cut off inside a quote, or with a stray one.
    pub quotes: usize,
    /// Other lines that lacked their last cells.
    pub padded: usize,
    /// Lines with a doubled tab.
    pub tabs: usize,
    pub comments: usize,
}

/// A file's text, and where each cell lies in it.
pub struct Rows {
    text: Arc<String>,
    pub dialect: Dialect,
    blocks: Vec<Block>,
    pub count: usize,
    pub repairs: Repairs,
    /// The lines with no values above the last row.
    pub empty_lines: usize,
}

/// The records that start in one stretch of the text.
#[derive(Default)]
struct Block {
    bytes: Range<usize>,
    first_row: usize,
    first_line: usize,
    /// Each row's first byte and line, counted from the block's start.
    rows: Vec<(u32, u32)>,
    /// For each row, where its cells end.
    ends: Vec<u32>,
    lines: usize,
    /// The lines with no values: all of them, and those above the last row.
    empty_lines: usize,
    empty_above: usize,
    repairs: Repairs,
    /// The first bad record, and its line in the block.
    error: Option<(usize, Error)>,
}

/// A row of delimited text.
#[derive(Clone, Copy)]
pub struct TextRow<'a> {
    text: &'a str,
    ends: &'a [u32],
    dialect: Dialect,
    /// From 1.
    pub line: usize,
}

impl<'a> TextRow<'a> {
    #[inline(always)]
    pub fn cell(self, column: usize) -> Cow<'a, str> {
        self.dialect.cell(self.text, self.ends, column)
    }

    /// The text from a cell on, and the cell's length with any spaces and quotes around it.
    #[inline(always)]
    pub fn as_written(self, column: usize) -> (&'a [u8], usize) {
        let span = span(self.ends, column);
        (self.text.as_bytes().get(span.start..).unwrap_or_default(), span.len())
    }
}

impl Rows {
    /// Splits the `text` from `line`, counted from 0. `if_first` is further advice for a first row that does not fit.
    ///
    /// Blocks are split in parallel, each as if a record began there. If a quoted cell runs on into the next
    /// block, that one is split again from where the record ends.
    pub fn split(text: Arc<String>, mut line: usize, dialect: Dialect, if_first: &str) -> Result<Self> {
        let mut start = line_start(&text, line);
        check_size(&text[start..], dialect)?;
        let mut rows =
            Self { text, dialect, blocks: Vec::new(), count: 0, repairs: Repairs::default(), empty_lines: 0 };
        let mut empty_lines = 0;
        // A batch at a time, so that an early error is reported early.
        while start < rows.text.len() {
            let batch = block_ranges(&rows.text, start, 4 * rayon::current_num_threads());
            let blocks: Vec<Block> = batch.par_iter().map(|range| rows.split_block(range.clone())).collect();
            for (range, mut block) in batch.into_iter().zip(blocks) {
                if range.start != start {
                    block = rows.split_block(start..range.end.max(start));
                }
                if let Some((within, error)) = block.error {
                    let error = if rows.count + block.rows.len() == 0 { error.help(if_first) } else { error };
                    return Err(error.at_line(line + within + 1));
                }
                if !block.rows.is_empty() {
                    rows.empty_lines = empty_lines + block.empty_above;
                }
                (block.first_row, block.first_line) = (rows.count, line);
                (start, line) = (block.bytes.end, line + block.lines);
                empty_lines += block.empty_lines;
                rows.count += block.rows.len();
                rows.repairs.quotes += block.repairs.quotes;
                rows.repairs.padded += block.repairs.padded;
                rows.repairs.tabs += block.repairs.tabs;
                rows.repairs.comments += block.repairs.comments;
                rows.blocks.push(block);
            }
        }
        Ok(rows)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> TextRow<'_> {
        self.row_in(&self.blocks[self.block_of(row)], row)
    }

    /// Visits `some` rows in order.
    #[inline(always)]
    pub fn each<'a>(&'a self, some: Range<usize>, mut visit: impl FnMut(TextRow<'a>)) {
        for block in
            self.blocks[self.block_of(some.start)..].iter().take_while(|block| block.first_row < some.end)
        {
            let own = some.start.max(block.first_row)..some.end.min(block.first_row + block.rows.len());
            own.for_each(|row| visit(self.row_in(block, row)));
        }
    }

    #[inline(always)]
    fn block_of(&self, row: usize) -> usize {
        self.blocks.partition_point(|block| block.first_row <= row) - 1
    }

    #[inline(always)]
    fn row_in<'a>(&'a self, block: &'a Block, row: usize) -> TextRow<'a> {
        let within = row - block.first_row;
        let (start, line) = block.rows[within];
        TextRow {
            text: &self.text[block.bytes.start + start as usize..],
            ends: &block.ends[within * self.dialect.width..][..self.dialect.width],
            dialect: self.dialect,
            line: block.first_line + line as usize + 1,
        }
    }

    fn split_block(&self, range: Range<usize>) -> Block {
        // The last record may run past the block's end, by as much as the limit allows.
        let text = &self.text[range.start..next_line(&self.text, range.end + limits::LINE)];
        let mut records = Records::new(text, self.dialect);
        // A cell takes a byte or more, and room that is never touched costs nothing.
        let mut block = Block { ends: pages::with_capacity(range.len()), ..Block::default() };
        while records.at < range.len() && block.error.is_none() {
            let first = block.ends.len();
            let Some(record) = records.next(&mut block.ends) else { break };
            match self.fit(record, &mut block.ends, first, &mut block.repairs) {
                Ok(true) => {
                    block.rows.push((record.start as u32, record.line as u32));
                    block.empty_above = block.empty_lines;
                }
                Ok(false) => {
                    block.ends.truncate(first);
                    block.empty_lines += 1;
                }
                Err(error) => block.error = Some((record.line, error)),
            }
        }
        block.ends.shrink_to_fit();
        block.repairs.comments = records.comments;
        Block { bytes: range.start..range.start + records.at, lines: records.line, ..block }
    }

    /// Gives the record, whose `ends` start at `first`, the table's width, where that is safe or asked for.
    /// False if it has no values.
    fn fit(&self, record: Record, ends: &mut Vec<u32>, first: usize, repairs: &mut Repairs) -> Result<bool> {
        self.check_record(record)?;
        let (own, width) = (&ends[first..], self.dialect.width);
        let is_filled = |column: usize| !self.dialect.cell(record.text, own, column).is_empty();
        if !(0..own.len()).any(is_filled) {
            // This is how a one-column table writes a missing value.
            return Ok(width == 1 && record.text == "\"\"");
        }
        if let Some(last) = (width..own.len()).rfind(|&column| is_filled(column)) {
            let written = (0..own.len()).filter(|&column| {
                record.text.get(span(own, column)).is_some_and(|cell| !trim(cell).is_empty())
            });
            let kept: Vec<u32> = written.map(|column| own[column]).collect();
            if self.dialect.separator != Separator::Tab || kept.len() != width {
                return Err(ragged(last + 1, width));
            }
            ends.splice(first.., kept);
            repairs.tabs += 1;
        } else if own.len() < width && self.dialect.one_per_line != Some(true) {
            return Err(ragged(own.len(), width));
        } else if record.quote_error.is_some() {
            repairs.quotes += 1;
        } else if own.len() < width {
            repairs.padded += 1;
        }
        ends.resize(first + width, 0);
        Ok(true)
    }

    fn check_record(&self, record: Record) -> Result<()> {
        let one_per_line = self.dialect.one_per_line;
        match record.quote_error.filter(|_| one_per_line != Some(true)) {
            Some(QuoteError::Unclosed) => Err(Error::new("a quote opens on this line and is never closed")
                .help(format!("close it, or {}", how_to_mend()))),
            Some(QuoteError::Stray) => {
                Err(Error::new("a quote on this line is not closed where its cell ends")
                    .help(format!("close it, write a quote inside a cell as \"\", or {}", how_to_mend())))
            }
            None if record.spans_lines && one_per_line.is_none() && self.holds_records(record.text) => {
                Err(Error::new("a quote opens on this line and takes in what looks like the next record")
                    .help(format!(
                        "close it, or {}; if the cell does hold line breaks, set `one_per_line: false`",
                        how_to_mend()
                    )))
            }
            None => limits::check_line(record.text.len()),
        }
    }

    /// Whether the first and the last line of a record each have the cells of a whole row. An empty line
    /// between them is a sign of prose.
    fn holds_records(&self, text: &str) -> bool {
        let ends = [lines(text).next(), lines(text).last()];
        ends.into_iter().flatten().all(|line| self.dialect.cells_in(line) == self.dialect.width)
            && lines(text).all(|line| !line.is_empty())
    }
}

/// Refuses too many cells before memory is spent on them. Only padding makes more cells than bytes.
fn check_size(text: &str, dialect: Dialect) -> Result<()> {
    let may_be_too_large = text.len() > limits::CELLS || dialect.one_per_line == Some(true);
    let lines = lines(text).filter(|line| !line.is_empty());
    limits::check_shape(if may_be_too_large { lines.count() } else { 0 }, dialect.width)
}

/// Up to `most` blocks of whole lines, from `start` on.
fn block_ranges(text: &str, mut start: usize, most: usize) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    while start < text.len() && ranges.len() < most {
        let end = next_line(text, start + BLOCK);
        ranges.push(start..end);
        start = end;
    }
    ranges
}

fn ragged(cells: usize, width: usize) -> Error {
    let (has, needs) = (counted(cells, "cell"), counted(width, "column"));
    Error::new(format!("this line has {has}, but the table has {needs}")).help(if cells < width {
        format!("complete or delete the line, or {}", how_to_mend())
    } else {
        format!("quote any cell that holds the separator, or {}", how_to_set(&["separator"]))
    })
}

fn how_to_mend() -> String {
    format!("to mend such lines, {}", how_to_set(&["one_per_line: true"]))
}
