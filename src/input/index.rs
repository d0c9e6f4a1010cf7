//! The first pass: checks every record's shape, and notes where blocks of rows lie.

use std::ops::Range;

use memchr::{memchr, memchr_iter};
use rayon::prelude::*;

use super::limits;
use super::records::{Dialect, Flaw, Origin};
use super::rows::{Cause, Misfit, Repairs, Rows};
use super::source::Source;
use crate::Result;

/// Blocks checked at a time, so that an early fault is reported early.
const BATCH: usize = 256;

/// Whole records, which can be parsed without the rest of the file.
#[derive(Debug, Clone)]
pub struct Block {
    pub bytes: Range<u64>,
    pub rows: usize,
    pub is_ascii: bool,
}

#[derive(Debug, Default)]
pub struct Index {
    pub blocks: Vec<Block>,
    pub rows: usize,
    /// A row and its line, wherever that may not be the line after the row before.
    pub lines: Vec<(usize, usize)>,
    pub repairs: Repairs,
    /// The empty lines between rows, and those after the last row so far.
    pub empty_lines: usize,
    empty_below: usize,
    /// Where the last row lies.
    pub last_row: Range<u64>,
}

/// What one block holds, up to its first misfit. Rows and lines count from the block's start.
struct Checked {
    block: Block,
    lines: Vec<(usize, usize)>,
    line_count: usize,
    /// The empty lines above the last row, and below it.
    empty: [usize; 2],
    repairs: Repairs,
    last_row: Range<u64>,
    misfit: Option<Misfit>,
}

impl Index {
    /// Indexes the rows from byte `start`, which is on line `line`.
    ///
    /// Each block is checked as if a record began there. One that ends inside a quoted cell proves that
    /// wrong for the next, which is then checked again from the start of the open record.
    pub fn build(
        source: &Source,
        start: u64,
        mut line: usize,
        dialect: Dialect,
        width: usize,
    ) -> Result<Self> {
        let check = |bytes: &mut Vec<u8>, range: Range<u64>| {
            source.read_into(range.clone(), bytes)?;
            let plain = check_plain_block(bytes, range.clone(), dialect, width);
            Ok(plain.unwrap_or_else(|| check_block(bytes, range, dialect, width)))
        };
        let mut index = Self::default();
        let mut open_record = None;
        for batch in source.blocks(start)?.chunks(BATCH) {
            let results: Vec<Result<Checked>> = batch.par_iter().cloned().map_init(Vec::new, check).collect();
            for (range, result) in batch.iter().zip(results) {
                let checked = match open_record.take() {
                    Some(start) => check(&mut Vec::new(), start..range.end)?,
                    None => result?,
                };
                index.add(&checked, line);
                line += checked.line_count;
                limits::check_shape(index.rows, width)?;
                if let Some(Misfit { cause, .. }) = checked.misfit {
                    let start = checked.block.bytes.end;
                    let may_close = range.end < source.len() && range.end - start <= limits::LINE;
                    if cause != Cause::Quote(Flaw::OpenQuote) || !may_close {
                        return Err(cause.error().at_line(line));
                    }
                    open_record = Some(start);
                }
            }
        }
        Ok(index)
    }

    fn add(&mut self, checked: &Checked, first_line: usize) {
        let [above, below] = checked.empty;
        if checked.block.rows == 0 {
            self.empty_below += below;
            return;
        }
        self.empty_lines += std::mem::replace(&mut self.empty_below, below) + above;
        self.lines.extend(checked.lines.iter().map(|(row, line)| (self.rows + row, first_line + line)));
        self.rows += checked.block.rows;
        self.repairs.quotes += checked.repairs.quotes;
        self.repairs.padded += checked.repairs.padded;
        self.repairs.tabs += checked.repairs.tabs;
        self.last_row = checked.last_row.clone();
        self.blocks.push(checked.block.clone());
    }

    pub fn drop_last_row(&mut self, source: &Source, dialect: Dialect, width: usize) -> Result<()> {
        if let Some(block) = self.blocks.last_mut() {
            block.bytes.end = self.last_row.start;
            block.rows -= 1;
            self.rows -= 1;
        }
        self.blocks.pop_if(|block| block.rows == 0);
        if let Some(Block { bytes, .. }) = self.blocks.last() {
            self.last_row =
                check_block(&source.bytes(bytes.clone())?, bytes.clone(), dialect, width).last_row;
        }
        Ok(())
    }

    pub fn line(&self, row: usize) -> usize {
        let known = &self.lines[..self.lines.partition_point(|&(start, _)| start <= row)];
        known.last().map_or(row + 1, |(start, line)| line + (row - start))
    }
}

/// Most blocks have no quote and no empty line, and counting separators is all that they need.
fn check_plain_block(bytes: &[u8], range: Range<u64>, dialect: Dialect, width: usize) -> Option<Checked> {
    let separator = dialect.separator.byte();
    if separator == b' ' || dialect.origin == Origin::Arff || memchr(b'"', bytes).is_some() {
        return None;
    }
    let (mut rows, mut returns, mut last) = (0, 0, 0..0);
    let mut start = 0;
    for end in memchr_iter(b'\n', bytes) {
        let line = &bytes[start..end];
        let is_filled = line.first().is_some_and(|&first| first > b' ' && first != separator);
        if !is_filled || memchr_iter(separator, line).count() + 1 != width {
            return None;
        }
        returns += usize::from(line.ends_with(b"\r"));
        (rows, last, start) = (rows + 1, start as u64..end as u64, end + 1);
    }
    (start == bytes.len() && returns == memchr_iter(b'\r', bytes).count()).then(|| Checked {
        last_row: range.start + last.start..range.start + last.end,
        block: Block { bytes: range, rows, is_ascii: bytes.is_ascii() },
        lines: vec![(0, 0)],
        line_count: rows,
        empty: [0, 0],
        repairs: Repairs::default(),
        misfit: None,
    })
}

fn check_block(bytes: &[u8], mut range: Range<u64>, dialect: Dialect, width: usize) -> Checked {
    let mut reader = Rows::new(bytes, dialect, width);
    let (mut cells, mut lines) = (Vec::new(), Vec::new());
    let (mut rows, mut next_line, mut last) = (0, usize::MAX, 0..0);
    let mut empty_above = 0;
    let misfit = loop {
        cells.clear();
        match reader.next(&mut cells) {
            Ok(Some(record)) => {
                if record.line != next_line {
                    lines.push((rows, record.line));
                }
                empty_above = reader.empty;
                (rows, next_line, last) = (rows + 1, record.line + 1, record.start..record.end);
            }
            end => break end.err(),
        }
    };
    if let Some(misfit) = misfit {
        range.end = range.start + misfit.record.start as u64;
    }
    Checked {
        last_row: range.start + last.start as u64..range.start + last.end as u64,
        block: Block { bytes: range, rows, is_ascii: bytes.is_ascii() },
        lines,
        line_count: misfit.map_or(reader.records.line, |misfit| misfit.record.line),
        empty: [empty_above, reader.empty - empty_above],
        repairs: reader.repairs,
        misfit,
    }
}
