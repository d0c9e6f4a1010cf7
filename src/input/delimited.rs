//! Opens a text file as a table: its encoding, separator, names and rows.

use encoding_rs::{Encoding, UTF_8};

use super::body::{Body, Delimited};
use super::encoding::{self, Encoded};
use super::index::Index;
use super::number::{Doubts, NumberColumn};
use super::preamble::{self, Preamble};
use super::records::{Decoder, Origin};
use super::separator::{self, Kind, Sampled};
use super::source::Source;
use super::table::{Heading, Table};
use super::{Decimal, Format, arff, counted, how_to_set, limits};
use crate::{Error, Result};

/// How much of a file is looked at for its layout: this many bytes, or more for a few long lines.
const HEAD_BYTES: u64 = 256 << 10;
const HEAD_LINES: usize = 8;

pub fn read(source: Source, format: &Format) -> Result<Table> {
    read_encoded(encoding::prepare(source, format)?, Origin::Delimited, format)
}

pub fn read_encoded(
    Encoded { source, start, known }: Encoded,
    origin: Origin,
    format: &Format,
) -> Result<Table> {
    let mut end = source.line_end(start + HEAD_BYTES)?;
    for _ in 0..HEAD_LINES {
        if end - start < limits::LINE {
            end = source.line_end(end)?;
        }
    }
    let mut head = source.bytes(start..end)?;
    check_is_text(&head)?;
    let guess = |blocks: Vec<_>| known.map_or_else(|| encoding::guess(&source, blocks, format), Ok);
    let early_guess = guess(Vec::from_iter((!head.is_ascii()).then_some(start..end)))?;
    let preamble = if origin == Origin::Delimited && arff::is_arff(&head) {
        head = source.bytes(start..source.line_end(start + limits::LINE)?)?;
        arff::preamble(&head, format)?
    } else {
        preamble::find(&head, Decoder { encoding: early_guess, origin }, format)?
    };
    let Preamble { dialect, line, .. } = preamble;
    let (rows_start, width) = (start + preamble.start as u64, preamble.columns.len());
    limits::check_shape(0, width)?;
    let index = Index::build(&source, rows_start, line + 1, dialect, width)?;

    let foreign = index.blocks.iter().filter(|block| !block.is_ascii).map(|block| block.bytes.clone());
    let encoding = guess(std::iter::once(start..rows_start).chain(foreign).collect())?;
    let decoder = Decoder { encoding, origin: dialect.origin };
    let sample = separator::sample(&head[preamble.start..], 0, dialect, decoder);
    let decimal = decimal_shown(&sample, width, decoder);
    let mut body = Delimited { source, index, dialect, decoder, format: format.clone(), decimal };
    let total = body.drop_totals(&sample, width)?;
    let notes = notes(&preamble, &body, known.is_none().then_some(encoding), total);
    let headings = preamble.columns.iter().map(|(name, declared)| {
        let name = decoder.text(name).ok_or_else(|| encoding::malformed(encoding).at_line(line.max(1)))?;
        Ok(Heading::new(&name, *declared))
    });
    Table::new(headings.collect::<Result<_>>()?, preamble.has_header, Body::Text(Box::new(body)), notes)
}

fn check_is_text(head: &[u8]) -> Result<()> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if controls > 2 && 20 * controls > start.len() {
        return Err(Error::new("this is not a text file, an .xlsx workbook or an .npy array").help(format!(
            "save it as CSV; for UTF-16 with no byte-order mark, {}",
            how_to_set(&["encoding: utf-16le"])
        )));
    }
    Ok(())
}

fn decimal_shown(sample: &[Sampled], width: usize, decoder: Decoder) -> Option<Decimal> {
    let decoder = Decoder { encoding: UTF_8, ..decoder };
    let read = |column: usize| {
        let mut numbers = NumberColumn::new(Decimal::Point);
        for cell in sample.iter().filter_map(|row| row.cells.get(column)) {
            numbers.read(cell.text.as_bytes(), 0, decoder);
        }
        numbers
    };
    Doubts::shown_by(&(0..width).map(read).collect::<Vec<_>>())
}

/// Whether a row is a word such as `Total` and then numbers.
fn is_summary(row: &Sampled) -> bool {
    const WORDS: &str =
        "total|totals|grand total|sum|mean|average|summe|gesamt|合计|总计|合計|總計|平均|平均值";
    let mut cells = row.filled();
    let word = cells.next().map(|cell| cell.text.trim_end_matches([':', '：']).to_lowercase());
    word.is_some_and(|word| WORDS.split('|').any(|known| known == word))
        && cells.next().is_some()
        && row.filled().skip(1).all(|cell| cell.kind != Kind::Word)
}

impl Delimited {
    /// Leaves out the last rows where they sum up the others, and gives the line on which they start.
    fn drop_totals(&mut self, sample: &[Sampled], width: usize) -> Result<Option<usize>> {
        const MOST: usize = 4;
        // Such words among ordinary rows are ordinary values.
        if sample.windows(2).any(|pair| is_summary(&pair[0]) && !is_summary(&pair[1])) {
            return Ok(None);
        }
        let rows = self.index.rows;
        while self.index.rows > rows.saturating_sub(MOST).max(1) {
            let last = self.source.bytes(self.index.last_row.clone())?;
            if !separator::sample(&last, 0, self.dialect, self.decoder).iter().any(is_summary) {
                break;
            }
            self.index.drop_last_row(&self.source, self.dialect, width)?;
        }
        Ok((self.index.rows < rows).then(|| self.index.line(self.index.rows)))
    }
}

fn notes(
    preamble: &Preamble,
    Delimited { index, format, .. }: &Delimited,
    guessed: Option<&'static Encoding>,
    total: Option<usize>,
) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(encoding) = guessed.filter(|&encoding| encoding != UTF_8) {
        notes.push(format!("Read as {}, judging by its bytes.", encoding.name()));
    }
    if !preamble.has_header && format.header.is_none() {
        notes.push(format!("Read line {} as a row, not as a header.", preamble.line + 1));
    }
    let mut count = |lines: usize, before: &str, after: &str| {
        if lines > 0 {
            notes.push(format!("{before} {} {after}.", counted(lines, "line")));
        }
    };
    count(preamble.title_lines, "Skipped", "above the table");
    if preamble.dialect.origin != Origin::Arff {
        let empty = preamble.empty_lines + index.empty_lines;
        count(empty, "Skipped", "with no values inside the table, which row numbers do not count");
    }
    count(index.repairs.quotes, "Repaired", "with an unclosed quote");
    count(index.repairs.padded, "Padded", "with too few cells");
    count(index.repairs.tabs, "Read a doubled tab as one on", "with too many cells");
    notes.extend(total.map(|line| format!("Left out the totals from line {line}.")));
    notes
}
