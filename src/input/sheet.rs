//! Rows of loose cells, as a worksheet or a web page has them, made into a table.

use super::body::{Body, Row, SheetRow};
use super::preamble::Preamble;
use super::sample::{self, Sampled};
use super::{Format, Separator, Table, counted, limits, totals};
use crate::{Error, Result};

/// The table in `rows`, below any title and without the empty columns on its left. The file itself marked the rows
/// with the numbers in `total_rows`, which are not among them.
pub fn table(mut rows: Vec<SheetRow>, total_rows: &[usize], format: &Format) -> Result<Table> {
    let left = rows.iter().map(|row| row.cells[0].0).min().unwrap_or(0);
    rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|(column, _)| *column -= left);
    let preamble = find_preamble(&rows, format)?;
    rows.retain(|row| row.number > preamble.lines);
    check_width(&rows, preamble.headings.len())?;
    let span = preamble.lines + 1..rows.last().map_or(0, |last| last.number + 1);
    let empty_rows = span.len() - rows.len() - total_rows.iter().filter(|row| span.contains(row)).count();
    let mut table = totals::leave_out(Table::below(preamble, Body::Sheet(rows), empty_rows, format)?)?;
    if let Some(&first) = total_rows.first() {
        table.note(totals::left_out(total_rows.len(), first));
    }
    Ok(table)
}

fn find_preamble(rows: &[SheetRow], format: &Format) -> Result<Preamble> {
    let (width, skip) = (rows.iter().map(extent).max().unwrap_or(0), format.skip.unwrap_or(0));
    limits::check_shape(rows.len(), width)?;
    let below = rows.iter().filter(|row| row.number > skip);
    let sample = sample::first(
        below.map(|row| Sampled { line: row.number - 1, ..Sampled::of_row(Row::Sheet(row), width) }),
    );
    // A sheet's cells are never in doubt, like those of text whose separator is given.
    let format = Format { separator: Some(Separator::Comma), one_per_line: None, ..format.clone() };
    Preamble::find(&sample, skip, Separator::Comma, &format)
}

fn check_width(rows: &[SheetRow], width: usize) -> Result<()> {
    let Some(row) = rows.iter().find(|row| extent(row) > width) else { return Ok(()) };
    let (has, needs) = (counted(extent(row), "cell"), counted(width, "column"));
    Err(Error::new(format!("this row has {has}, but the table has {needs}"))
        .at_line(row.number)
        .help("clear the cells beside the table, or give their column a name"))
}

fn extent(row: &SheetRow) -> usize {
    row.cells.last().map_or(0, |(column, _)| column + 1)
}
