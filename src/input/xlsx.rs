//! One worksheet of an .xlsx workbook, read with calamine. Its cells keep their types.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use super::body::{Body, Row, SheetRow, Value};
use super::preamble::Preamble;
use super::records::trim;
use super::sample::{self, Sampled};
use super::{Format, Separator, Table, counted, how_to_set, limits};
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"PK\x03\x04";

type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub fn read(bytes: Vec<u8>, format: &Format) -> Result<Table> {
    check_unpacked_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheet = choose_sheet(&mut workbook, format.sheet.as_deref())?;
    let mut rows = read_rows(&mut workbook, &sheet)?;
    let preamble = find_preamble(&rows, format)?;
    rows.retain(|row| row.number > preamble.lines);
    check_width(&rows, preamble.headings.len())?;
    let empty_rows = rows.last().map_or(0, |last| last.number - preamble.lines - rows.len());
    let note = (workbook.sheets_metadata().len() > 1).then(|| format!("Read the sheet `{sheet}`."));
    Table::below(preamble, Body::Sheet(rows), empty_rows, format, note)
}

/// The sizes that an archive declares refuse most bombs at once, but they may lie, so each part is measured.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    limits::check_unpacked(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    let mut total = 0;
    for part in 0..archive.len() {
        let mut part = archive.by_index(part).map_err(damaged)?.take(limits::UNPACKED + 1 - total);
        total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        limits::check_unpacked(total)?;
    }
    Ok(())
}

/// The sheet asked for, or else the only visible one with numbers in it.
fn choose_sheet(workbook: &mut Workbook, asked: Option<&str>) -> Result<String> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    if let Some(asked) = asked {
        let by_name =
            sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == asked.trim().to_lowercase());
        let sheet = by_name.or_else(|| sheets.get(asked.parse::<usize>().ok()?.checked_sub(1)?));
        let unknown = || Error::unknown("sheet", asked, sheets.iter().map(|sheet| &sheet.name));
        return sheet.map(|sheet| sheet.name.clone()).ok_or_else(unknown);
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    let (mut with_numbers, mut with_text) = (Vec::new(), Vec::new());
    for name in sheets.into_iter().map(|sheet| sheet.name) {
        let (mut has_number, mut has_text) = (false, false);
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        while !has_number && let Some(cell) = cells.next_cell().map_err(damaged)? {
            has_number = matches!(cell.get_value(), DataRef::Int(_) | DataRef::Float(_));
            has_text |= *cell.get_value() != DataRef::Empty;
        }
        with_numbers.extend(has_number.then(|| name.clone()));
        with_text.extend(has_text.then_some(name));
    }
    match if with_numbers.is_empty() { with_text } else { with_numbers }.as_slice() {
        [] => Err(Error::new("the workbook is empty")),
        [only] => Ok(only.clone()),
        several => {
            Err(Error::new(format!("the workbook has data on several sheets: `{}`", several.join("`, `")))
                .help(format!("to read the first, {}", how_to_set(&[&format!("sheet: {}", several[0])]))))
        }
    }
}

/// The rows that are not empty, without the empty columns on their left.
fn read_rows(workbook: &mut Workbook, sheet: &str) -> Result<Vec<SheetRow>> {
    const MOST_ROWS: usize = 1 << 20;
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut rows, mut previous, mut text_bytes) = (Vec::<SheetRow>::new(), None, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let Some(value) = cell_value(cell.get_value()) else { continue };
        let (number, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        if previous.replace((number, column)) >= Some((number, column)) {
            return Err(damaged("its cells are out of order"));
        } else if number > MOST_ROWS {
            return Err(damaged("it has more rows than a sheet can"));
        }
        // One long shared string may stand in any number of cells.
        if let Value::Text(text) = &value {
            text_bytes += text.len() as u64;
            limits::check_unpacked(text_bytes)?;
        }
        match rows.last_mut().filter(|row| row.number == number) {
            Some(row) => row.cells.push((column, value)),
            None => rows.push(SheetRow { number, cells: vec![(column, value)] }),
        }
    }
    let left = rows.iter().map(|row| row.cells[0].0).min().unwrap_or(0);
    rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|(column, _)| *column -= left);
    Ok(rows)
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

/// `None` for an empty cell.
fn cell_value(cell: &DataRef) -> Option<Value<'static>> {
    let text = |text: &str| {
        Some(trim(text)).filter(|text| !text.is_empty()).map(|text| Value::Text(text.to_owned().into()))
    };
    match cell {
        DataRef::Empty => None,
        DataRef::Int(value) => Some(Value::Number(*value as f64)),
        DataRef::Float(value) => Some(Value::Number(*value)),
        DataRef::Bool(value) => Some(Value::Bool(*value)),
        DataRef::DateTime(value) => Some(date_value(value).unwrap_or(Value::Number(value.as_f64()))),
        DataRef::SharedString(value) => text(value),
        DataRef::String(value) | DataRef::DateTimeIso(value) | DataRef::DurationIso(value) => text(value),
        DataRef::Error(error) => text(&error.to_string()),
    }
}

/// `None` for a duration or a day outside the calendar, which stay numbers of days.
fn date_value(value: &ExcelDateTime) -> Option<Value<'static>> {
    const LAST_DAY: f64 = 2_958_465.0;
    if value.is_duration() || !(0.0..LAST_DAY).contains(&value.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, milli) = value.to_ymd_hms_milli();
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    let time = SignedDuration::from_millis(1000 * seconds + i64::from(milli));
    if value.as_f64() < 1.0 {
        return Some(Value::Time(Time::midnight().wrapping_add(time)));
    }
    let midnight = Date::new(year as i16, month as i8, day as i8).ok()?.at(0, 0, 0, 0);
    midnight.checked_add(time).ok().map(Value::Date)
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("cannot read this as an .xlsx workbook: {cause}"))
        .help("save it again as .xlsx or CSV; unpack a .zip or .npz first")
}
