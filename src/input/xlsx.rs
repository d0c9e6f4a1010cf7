//! One worksheet of an .xlsx workbook, written out as text for the reader of delimited files.

use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use encoding_rs::UTF_8;

use super::encoding::Encoded;
use super::records::Origin;
use super::source::{Source, Stream, unreadable};
use super::{Decimal, Format, Separator, Table, delimited, how_to_set, limits};
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"PK\x03\x04";

type Workbook = Xlsx<BufReader<Box<dyn Stream>>>;

pub fn read(source: Source, format: &Format) -> Result<Table> {
    let mut stream = BufReader::new(source.into_stream()?);
    check_unpacked_size(&mut stream)?;
    let mut workbook = Xlsx::new(stream).map_err(damaged)?;
    let sheet = choose_sheet(&mut workbook, format.sheet.as_deref())?;
    let text = sheet_as_text(&mut workbook, &sheet, format.decimal.unwrap_or_default())?;
    let encoded = Encoded { source: Source::in_memory(text), start: 0, known: Some(UTF_8) };
    let format = Format { separator: Some(Separator::Comma), one_per_line: Some(false), ..format.clone() };
    let mut table = delimited::read_encoded(encoded, Origin::Sheet, &format)?;
    if workbook.sheets_metadata().len() > 1 {
        table.notes.insert(0, format!("Read the sheet `{sheet}`."));
    }
    Ok(table)
}

/// The sizes that an archive declares refuse most bombs at once, but they may lie, so each part is measured.
fn check_unpacked_size(stream: &mut (impl Read + Seek)) -> Result<()> {
    let mut archive = zip::ZipArchive::new(&mut *stream).map_err(damaged)?;
    limits::check_unpacked(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    let mut total = 0;
    for part in 0..archive.len() {
        let mut part = archive.by_index(part).map_err(damaged)?.take(limits::UNPACKED + 1 - total);
        total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        limits::check_unpacked(total)?;
    }
    stream.rewind().map_err(unreadable)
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

/// A row of the sheet that is not empty.
struct Row {
    number: usize,
    columns: std::ops::Range<usize>,
    /// Where its text ends.
    end: usize,
}

/// The sheet as CSV, with a line for each row and without the empty columns on either side.
fn sheet_as_text(workbook: &mut Workbook, sheet: &str, decimal: Decimal) -> Result<Vec<u8>> {
    const MOST_ROWS: usize = 1 << 20;
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut text, mut rows) = (Vec::new(), Vec::<Row>::new());
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let Some(value) = cell_text(cell.get_value(), decimal) else { continue };
        let (number, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        limits::check_shape(0, column)?;
        match rows.last_mut() {
            Some(row) if row.number == number && row.columns.end <= column => {
                text.resize(text.len() + column + 1 - row.columns.end, b',');
                row.columns.end = column + 1;
            }
            Some(row) if row.number >= number => return Err(damaged("its cells are out of order")),
            _ if number >= MOST_ROWS => return Err(damaged("it has more rows than a sheet can")),
            _ => rows.push(Row { number, columns: column..column + 1, end: 0 }),
        }
        if value.contains([',', '"', '\n', '\r']) {
            text.extend(format!("\"{}\"", value.replace('"', "\"\"")).bytes());
        } else {
            text.extend(value.bytes());
        }
        limits::check_unpacked(text.len() as u64)?;
        rows.last_mut().into_iter().for_each(|row| row.end = text.len());
    }
    padded(&text, &rows)
}

fn padded(text: &[u8], rows: &[Row]) -> Result<Vec<u8>> {
    let left = rows.iter().map(|row| row.columns.start).min().unwrap_or(0);
    let right = rows.iter().map(|row| row.columns.end).max().unwrap_or(0);
    limits::check_shape(rows.len(), right - left)?;
    let (mut padded, mut start, mut number) = (Vec::with_capacity(text.len() + rows.len()), 0, 0);
    for row in rows {
        padded.resize(padded.len() + row.number - number, b'\n');
        padded.resize(padded.len() + row.columns.start - left, b',');
        padded.extend(&text[start..row.end]);
        padded.resize(padded.len() + right - row.columns.end, b',');
        (start, number) = (row.end, row.number);
    }
    Ok(padded)
}

fn cell_text(value: &DataRef, decimal: Decimal) -> Option<String> {
    let number = |value: f64| {
        let text = if value.abs() < 1e20 { value.to_string() } else { format!("{value:e}") };
        if decimal == Decimal::Comma { text.replace('.', ",") } else { text }
    };
    let text = match value {
        DataRef::Empty => return None,
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => number(*value),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::DateTime(value) if value.is_duration() => number(value.as_f64()),
        DataRef::DateTime(value) => date_text(value).unwrap_or_else(|| number(value.as_f64())),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
    };
    (!text.trim().is_empty()).then_some(text)
}

fn date_text(value: &ExcelDateTime) -> Option<String> {
    const LAST_DAY: f64 = 2_958_465.0;
    let (year, month, day, hour, minute, second, milli) =
        (0.0..LAST_DAY).contains(&value.as_f64()).then(|| value.to_ymd_hms_milli())?;
    let date = format!("{year:04}-{month:02}-{day:02}");
    let time = format!("{hour:02}:{minute:02}:{second:02}");
    Some(match (hour, minute, second, milli) {
        _ if value.as_f64() < 1.0 => time,
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {time}"),
        _ => format!("{date} {time}.{milli:03}"),
    })
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("cannot read this as an .xlsx workbook: {cause}"))
        .help("save it again as .xlsx or CSV; unpack a .zip or .npz first")
}
