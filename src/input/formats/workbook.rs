//! One worksheet of an .xlsx or .xls workbook, read with calamine. Its cells keep their types.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xls, XlsOptions, Xlsx};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use crate::input::body::{SheetRow, Value};
use crate::input::records::trim;
use crate::input::{Format, Table, choice, counted, excerpt, limits, sheet};
use crate::{Error, Result};

/// A cell as it is saved.
struct Saved {
    /// Its row and column, from 0.
    at: (u32, u32),
    value: Option<Value<'static>>,
    formula: Option<String>,
    /// Whether the value is what a program that cannot calculate saves beside a formula.
    is_placeholder: bool,
}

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
            let is_placeholder =
                cell.value == DataRef::Empty || is_stale && cell.value == DataRef::Float(0.0);
            let value = cell_value(cell.value.into());
            if !visit(Saved { at: cell.pos, value, formula: cell.formula, is_placeholder })? {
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
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().to_vec();
    read(&sheets, format, |sheet, visit| {
        let values = workbook.worksheet_range(sheet).map_err(damaged)?;
        let formulas = workbook.worksheet_formula(sheet).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let at = (top + row as u32, left + column as u32);
            let formula = formulas.get_value(at).filter(|formula| !formula.is_empty()).cloned();
            // xlwt saves empty text as each formula's result.
            if !visit(Saved { at, value: cell_value(value.clone()), formula, is_placeholder: *value == *"" })?
            {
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
    let (rows, totals) = grid.finish()?;
    let note = (names.len() > 1).then(|| format!("Read the sheet `{}`.", excerpt(&names[sheet])));
    let mut table = sheet::table(rows, format)?.with_first_note(note);
    if let Some(first) = totals.first() {
        table
            .note(format!("Left out {} of totals, the first on line {first}.", counted(totals.len(), "row")));
    }
    Ok(table)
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

/// Gathers a sheet's cells into rows, and what its formulas say of them.
#[derive(Default)]
struct Grid {
    rows: Vec<SheetRow>,
    /// For each row, whether a formula in it sums up its own column, and whether it has any other number.
    kinds: Vec<(bool, bool)>,
    last: Option<(u32, u32)>,
    text_bytes: u64,
    /// For each column with other formulas, the first of them for as long as none has a result.
    uncalculated: BTreeMap<u32, Option<(usize, String)>>,
}

impl Grid {
    fn add(&mut self, Saved { at, value, formula, is_placeholder }: Saved) -> Result<()> {
        const MOST_ROWS: usize = 1 << 20;
        let (number, column) = (at.0 as usize + 1, at.1);
        if value.is_none() && formula.is_none() {
            return Ok(());
        } else if self.last.replace(at) >= Some(at) {
            return Err(damaged("its cells are out of order"));
        } else if number > MOST_ROWS {
            return Err(damaged("it has more rows than a sheet can"));
        }
        if self.rows.last().is_none_or(|row| row.number != number) {
            self.rows.push(SheetRow { number, cells: Vec::new() });
            self.kinds.push((false, false));
        }
        let row = self.rows.len() - 1;
        let is_total = formula.as_ref().is_some_and(|formula| sums_up(formula, column));
        self.kinds[row].0 |= is_total;
        self.kinds[row].1 |= formula.is_none() && matches!(value, Some(Value::Number(_)));
        if let Some(formula) = formula {
            let first = self.uncalculated.entry(column).or_insert_with(|| Some((row, formula)));
            first.take_if(|_| !is_placeholder && !is_total);
        }
        // One long shared string may stand in any number of cells.
        if let Some(Value::Text(text)) = &value {
            self.text_bytes += text.len() as u64;
            limits::check_unpacked(self.text_bytes)?;
        }
        self.rows[row].cells.extend(value.map(|value| (column as usize, value)));
        Ok(())
    }

    /// The rows that have values, and the numbers of those that were left out as totals.
    fn finish(self) -> Result<(Vec<SheetRow>, Vec<usize>)> {
        // Where no row has a plain number, every row may be a running sum.
        let has_plain_rows = self.kinds.iter().any(|&kind| kind == (false, true));
        let is_total = |row: usize| has_plain_rows && self.kinds[row] == (true, false);
        let pending = self.uncalculated.iter().filter_map(|(&column, first)| Some((column, first.as_ref()?)));
        let mut pending = pending.filter(|(_, (row, _))| !is_total(*row)).peekable();
        if let Some(&(_, &(row, _))) = pending.peek() {
            let named = pending.take(4).map(|(column, (row, formula))| {
                format!("`={}` in {}{}", excerpt(formula), letters(column), self.rows[*row].number)
            });
            return Err(Error::new(format!(
                "formulas were never calculated, such as {}",
                Vec::from_iter(named).join(", ")
            ))
            .at_line(self.rows[row].number)
            .help(
                "open the workbook in a spreadsheet and save it; in LibreOffice, first press Ctrl+Shift+F9",
            ));
        }
        let totals =
            (0..self.rows.len()).filter(|&row| is_total(row)).map(|row| self.rows[row].number).collect();
        let rows =
            self.rows.into_iter().enumerate().filter(|(at, row)| !is_total(*at) && !row.cells.is_empty());
        Ok((rows.map(|(_, row)| row).collect(), totals))
    }
}

/// Whether `formula` is a function of a stretch of its own `column`, as `SUM(B2:B31)` in column B is.
fn sums_up(formula: &str, column: u32) -> bool {
    let is_own =
        |cell: &str| cell.replace('$', "").trim_end_matches(|c: char| c.is_ascii_digit()) == letters(column);
    let mut stretches = formula.split(['(', ')', ',']).filter_map(|part| part.split_once(':'));
    formula.starts_with("SUBTOTAL(") || stretches.any(|(from, to)| is_own(from) && is_own(to))
}

/// A column's name in a spreadsheet: A to Z, then AA.
fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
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
