//! The second pass: each thread parses a run of blocks straight into its part of the result.

use jiff::civil::DateTime;
use ndarray::Array2;
use rayon::prelude::*;

use super::body::Delimited;
use super::date::DateColumn;
use super::index::Block;
use super::number::{NumberColumn, is_missing};
use super::records::{Decoder, Span};
use super::rows::Rows;
use super::text::{Distinct, RawCells};
use super::{Cells, Columns, DateOrder, Decimal, Text, Wanted, limits};
use crate::{Error, Result};

/// Parsed columns, without their tallies, and what the numbers and dates showed.
pub struct Scanned {
    pub columns: Columns,
    pub numbers: Vec<NumberColumn>,
    pub dates: Vec<DateColumn>,
}

/// One thread's rows of the result.
struct Share<'a> {
    blocks: &'a [Block],
    first_row: usize,
    codes: Vec<&'a mut [u32]>,
    values: &'a mut [f64],
    times: Vec<&'a mut [Option<DateTime>]>,
}

/// What one thread learnt of each column.
struct Readers {
    rows: std::ops::Range<usize>,
    cells: Vec<RawCells>,
    numbers: Vec<NumberColumn>,
    dates: Vec<DateColumn>,
    filled: Vec<usize>,
}

pub fn run(
    body: &Delimited,
    width: usize,
    wanted: Wanted,
    marks: &[Decimal],
    orders: &[DateOrder],
) -> Result<Scanned> {
    let rows = body.index.rows;
    let mut codes = wanted.text.iter().map(|_| limits::filled(0, rows)).collect::<Result<Vec<_>>>()?;
    let mut values = limits::filled(0.0, rows * marks.len())?;
    let mut times = orders.iter().map(|_| limits::filled(None, rows)).collect::<Result<Vec<_>>>()?;
    let mut rest = Share {
        blocks: &body.index.blocks,
        first_row: 0,
        codes: codes.iter_mut().map(Vec::as_mut_slice).collect(),
        values: &mut values,
        times: times.iter_mut().map(Vec::as_mut_slice).collect(),
    };
    // Few shares, since each has its own distinct values to merge, but enough to even out a slow thread.
    let blocks_each = rest.blocks.len().div_ceil(4 * rayon::current_num_threads());
    let shares: Vec<Share> = std::iter::from_fn(|| rest.split_off(blocks_each, marks.len())).collect();
    let fresh = |rows| Readers {
        rows,
        cells: wanted.text.iter().map(|_| RawCells::default()).collect(),
        numbers: marks.iter().copied().map(NumberColumn::new).collect(),
        dates: orders.iter().copied().map(DateColumn::new).collect(),
        filled: vec![0; wanted.counted.len()],
    };
    let parse = |share: Share| {
        let mut readers = fresh(share.first_row..share.first_row);
        share.parse(body, width, wanted, &mut readers).map(|()| readers)
    };
    let parts: Vec<Result<Readers>> = shares.into_par_iter().map(parse).collect();
    let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;

    let text: Vec<Result<Text>> = codes
        .into_par_iter()
        .enumerate()
        .map(|(column, codes)| merge_text(body, &parts, column, codes))
        .collect();
    let text = text.into_iter().collect::<Result<_>>()?;
    let Readers { mut numbers, mut dates, mut filled, .. } = fresh(0..0);
    for part in parts {
        numbers.iter_mut().zip(part.numbers).for_each(|(all, later)| all.merge(later));
        dates.iter_mut().zip(part.dates).for_each(|(all, later)| all.merge(later));
        filled.iter_mut().zip(part.filled).for_each(|(all, later)| *all += later);
    }
    let columns = Columns { text, numbers: matrix(values, rows), times, filled, tallies: Vec::new() };
    Ok(Scanned { columns, numbers, dates })
}

/// One column's text, with no search for equal cells.
pub fn cells(body: &Delimited, width: usize, column: usize) -> Result<Cells> {
    let read = |(bytes, spans): &mut (Vec<u8>, Vec<Span>), (index, block): (usize, &Block)| {
        split_block(body, block, width, bytes, spans)?;
        let decode = |(within, spans): (usize, &[Span])| {
            body.decoder.text(spans[column].of(bytes)).ok_or_else(|| {
                let above: usize = body.index.blocks[..index].iter().map(|block| block.rows).sum();
                body.malformed(above + within)
            })
        };
        spans.chunks_exact(width).enumerate().map(decode).collect()
    };
    let blocks = body.index.blocks.par_iter().enumerate();
    let parts: Vec<Result<Cells>> = blocks.map_init(Default::default, read).collect();
    Ok(Cells::concat(&parts.into_iter().collect::<Result<Vec<_>>>()?))
}

/// `values`, which are a whole number of columns, as `rows` rows.
pub fn matrix(values: Vec<f64>, rows: usize) -> Array2<f64> {
    Array2::from_shape_vec((rows, values.len() / rows), values).expect("a table has rows, and whole columns")
}

impl<'a> Share<'a> {
    /// Takes up to `blocks` blocks off the front.
    fn split_off(&mut self, blocks: usize, numeric_columns: usize) -> Option<Self> {
        let blocks =
            self.blocks.split_off(..blocks.min(self.blocks.len())).filter(|blocks| !blocks.is_empty())?;
        let rows = blocks.iter().map(|block| block.rows).sum();
        self.first_row += rows;
        Some(Self {
            blocks,
            first_row: self.first_row - rows,
            codes: self.codes.iter_mut().map(|codes| codes.split_off_mut(..rows)).collect::<Option<_>>()?,
            values: self.values.split_off_mut(..rows * numeric_columns)?,
            times: self.times.iter_mut().map(|times| times.split_off_mut(..rows)).collect::<Option<_>>()?,
        })
    }

    fn parse(mut self, body: &Delimited, width: usize, wanted: Wanted, readers: &mut Readers) -> Result<()> {
        let (mut bytes, mut spans) = (Vec::new(), Vec::new());
        while let Some(mut share) = self.split_off(1, wanted.numbers.len()) {
            split_block(body, &share.blocks[0], width, &mut bytes, &mut spans)?;
            let rows = || spans.chunks_exact(width).zip(share.first_row..);
            for ((&column, cells), codes) in wanted.text.iter().zip(&mut readers.cells).zip(&mut share.codes)
            {
                for (code, (spans, _)) in codes.iter_mut().zip(rows()) {
                    *code = cells.add(spans[column].of(&bytes));
                }
            }
            for ((&column, dates), times) in wanted.times.iter().zip(&mut readers.dates).zip(&mut share.times)
            {
                for (time, (spans, row)) in times.iter_mut().zip(rows()) {
                    *time = dates.read(spans[column].of(&bytes), row, body.decoder);
                }
            }
            for (&column, filled) in wanted.counted.iter().zip(&mut readers.filled) {
                *filled += rows().filter(|(spans, _)| has_value(spans[column].of(&bytes))).count();
            }
            if !wanted.numbers.is_empty() {
                parse_numbers(
                    &bytes,
                    rows(),
                    wanted.numbers,
                    &mut readers.numbers,
                    share.values,
                    body.decoder,
                );
            }
        }
        readers.rows.end = self.first_row;
        Ok(())
    }
}

#[inline]
fn has_value(cell: &[u8]) -> bool {
    cell.first().is_some_and(|first| first.is_ascii_digit() || !str::from_utf8(cell).is_ok_and(is_missing))
}

/// Apart from its caller, this loop keeps its state in registers.
#[inline(never)]
fn parse_numbers<'a>(
    bytes: &[u8],
    rows: impl Iterator<Item = (&'a [Span], usize)>,
    columns: &[usize],
    readers: &mut [NumberColumn],
    values: &mut [f64],
    decoder: Decoder,
) {
    for (values, (spans, row)) in values.chunks_exact_mut(columns.len()).zip(rows) {
        for ((value, &column), reader) in values.iter_mut().zip(columns).zip(readers.iter_mut()) {
            *value = reader.read_at(bytes, spans[column], row, decoder);
        }
    }
}

fn split_block(
    body: &Delimited,
    block: &Block,
    width: usize,
    bytes: &mut Vec<u8>,
    spans: &mut Vec<Span>,
) -> Result<()> {
    body.source.read_into(block.bytes.clone(), bytes)?;
    spans.clear();
    let mut rows = Rows::new(bytes, body.dialect, width);
    let end = loop {
        match rows.next(spans) {
            Ok(Some(_)) => {}
            end => break end,
        }
    };
    if end.is_err() || spans.len() != block.rows * width {
        return Err(
            Error::new("the file changed while it was being read").help("try again once it is complete")
        );
    }
    Ok(())
}

/// Decodes each share's distinct cells, and renumbers its codes to count through the whole column.
fn merge_text(body: &Delimited, parts: &[Readers], column: usize, mut codes: Vec<u32>) -> Result<Text> {
    let mut distinct =
        Distinct::with_capacity(parts.iter().map(|part| part.cells[column].iter().len()).sum());
    for part in parts {
        let codes = &mut codes[part.rows.clone()];
        let renumber = |(cell, code): (&[u8], u32)| match body.decoder.text(cell) {
            Some(text) => Ok(distinct.add(text)),
            None => {
                let row = part.rows.start + codes.iter().take_while(|&&other| other != code).count();
                Err(body.malformed(row))
            }
        };
        let renumbered = part.cells[column].iter().zip(0..).map(renumber).collect::<Result<Vec<u32>>>()?;
        codes.iter_mut().for_each(|code| *code = renumbered[*code as usize]);
    }
    Ok(distinct.into_text(codes))
}
