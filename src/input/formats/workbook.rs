//! One worksheet of an .xlsx or .xls workbook, read with calamine. Its cells keep their types.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{
    Data, DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx,
};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use super::formulas::{FormulaResult, Grid, Saved};
use crate::input::body::Value;
use crate::input::records::trim;
use crate::input::{Format, Table, choice, excerpt, sheet};
use crate::{Error, Result};

/// Is given a sheet's cells in order, and says whether it wants more.
type Visitor<'a> = &'a mut dyn FnMut(Saved) -> Result<bool>;

/// `settings` is the workbook's own part of the archive.
pub fn read_xlsx(bytes: &[u8], settings: &[u8], format: &Format) -> Result<Table> {
    // XlsxWriter saves 0 as each formula's result, and asks that they be calculated when the file is opened.
    let settings = String::from_utf8_lossy(settings);
    let is_stale =
        ["\"1\"", "\"true\""].iter().any(|yes| settings.contains(&format!("fullCalcOnLoad={yes}")));
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().to_vec();
    read(&sheets, format, |sheet, visit| {
        let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
            let result = match cell.value {
                DataRef::Empty => FormulaResult::Absent,
                DataRef::Float(0.0) if is_stale => FormulaResult::Doubtful,
                _ => FormulaResult::Saved,
            };
            let value = cell_value(cell.value.into());
            if !visit(Saved { at: cell.pos, value, formula: cell.formula, result })? {
                break;
            }
        }
        Ok(())
    })
}

pub fn read_xls(bytes: Vec<u8>, format: &Format) -> Result<Table> {
    // calamine holds every sheet as a full grid. This many cells are two sheets of the largest size.
    let mut options = XlsOptions::default();
    options.max_cells = 1 << 25;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(|cause| match cause {
        XlsError::CellLimitExceeded { .. } => {
            Error::new("the sheets span more than 33 million cells, which is the limit")
                .help("save it as .xlsx")
        }
        other => damaged(other),
    })?;
    let sheets = workbook.sheets_metadata().to_vec();
    read(&sheets, format, |sheet, visit| {
        let values = workbook.worksheet_range(sheet).map_err(damaged)?;
        let formulas = workbook.worksheet_formula(sheet).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let at = (top + row as u32, left + column as u32);
            let formula = formulas.get_value(at).filter(|formula| !formula.is_empty()).cloned();
            // xlwt saves empty text as each formula's result.
            if !visit(Saved {
                at,
                value: cell_value(value.clone()),
                formula,
                result: if *value == *"" { FormulaResult::Doubtful } else { FormulaResult::Saved },
            })? {
                break;
            }
        }
        Ok(())
    })
}

fn read(
    sheets: &[Sheet],
    format: &Format,
    mut cells_of: impl FnMut(&str, Visitor) -> Result<()>,
) -> Result<Table> {
    let names = Vec::from_iter(sheets.iter().map(|sheet| sheet.name.clone()));
    let sheet = match &format.sheet {
        Some(asked) => choice::asked_for("sheet", asked, &names)?,
        None => choice::only("sheet", &sheets_with_data(sheets, &mut cells_of)?, &names)?,
    };
    let mut grid = Grid::default();
    cells_of(&names[sheet], &mut |cell| grid.add(cell).map(|()| true))?;
    let (rows, total_rows) = grid.finish()?;
    let note = (names.len() > 1).then(|| format!("Read the sheet `{}`.", excerpt(&names[sheet])));
    Ok(sheet::table(rows, &total_rows, format)?.with_first_note(note))
}

/// The visible sheets with numbers in them, or else those with anything.
fn sheets_with_data(
    sheets: &[Sheet],
    cells_of: &mut impl FnMut(&str, Visitor) -> Result<()>,
) -> Result<Vec<usize>> {
    let (mut with_numbers, mut with_text) = (Vec::new(), Vec::new());
    let is_shown =
        |sheet: &Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    for (at, sheet) in sheets.iter().enumerate().filter(|(_, sheet)| is_shown(sheet)) {
        let (mut has_number, mut has_text) = (false, false);
        cells_of(&sheet.name, &mut |cell| {
            has_number = matches!(cell.value, Some(Value::Number(_)));
            has_text |= cell.value.is_some() || cell.formula.is_some();
            Ok(!has_number)
        })?;
        with_numbers.extend(has_number.then_some(at));
        with_text.extend(has_text.then_some(at));
    }
    Ok(if with_numbers.is_empty() { with_text } else { with_numbers })
}

/// `None` for an empty cell.
fn cell_value(cell: Data) -> Option<Value<'static>> {
    let text = |text: &str| {
        Some(trim(text)).filter(|text| !text.is_empty()).map(|text| Value::Text(text.to_owned().into()))
    };
    match cell {
        Data::Empty => None,
        Data::Int(value) => Some(Value::Number(value as f64)),
        Data::Float(value) => Some(Value::Number(value)),
        Data::Bool(value) => Some(Value::Bool(value)),
        Data::DateTime(value) => Some(date_value(&value).unwrap_or(Value::Number(value.as_f64()))),
        Data::String(value) | Data::DateTimeIso(value) | Data::DurationIso(value) => text(&value),
        Data::Error(error) => text(&error.to_string()),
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
    Error::new(format!("cannot read this as an .xlsx or .xls workbook: {cause}"))
        .help("save it again as .xlsx or CSV, with no password")
}
