//! A worksheet's cells as rows, and what its formulas say: which rows are totals, and what was never calculated.

use std::collections::BTreeMap;

use crate::input::body::{SheetRow, Value};
use crate::input::{excerpt, limits};
use crate::{Error, Result};

/// More rows of formulas in a run are a series, such as a forecast, and no totals.
const MOST_TOTALS: usize = 20;

/// A cell as it is saved.
pub struct Saved {
    /// Its row and column, from 0.
    pub at: (u32, u32),
    pub value: Option<Value<'static>>,
    pub formula: Option<String>,
    pub result: FormulaResult,
}

/// Whether a cell's value is the result of its formula.
pub enum FormulaResult {
    Saved,
    /// The value may be what a program that cannot calculate saves.
    Doubtful,
    Absent,
}

#[derive(Default)]
pub struct Grid {
    rows: Vec<Row>,
    /// The cells of the row that is being read.
    cells: Vec<Saved>,
    last: Option<(u32, u32)>,
    /// How many rows there are since the last total.
    block: usize,
    text_bytes: u64,
    has_typed_numbers: bool,
    results: Results,
}

struct Row {
    values: SheetRow,
    is_total: bool,
    /// A total's formulas. They matter only if it turns out to be an ordinary row after all.
    unchecked: Vec<Formula>,
}

struct Formula {
    /// Its row's number, and its column from 0.
    row: usize,
    column: u32,
    text: String,
    result: FormulaResult,
}

/// Whether the formulas among the data have results.
#[derive(Default)]
struct Results {
    /// A formula with no result in each column.
    unsaved: BTreeMap<u32, Formula>,
    /// The same for results that may be placeholders, for as long as no other in the column is sure.
    doubtful: BTreeMap<u32, Option<Formula>>,
}

impl Results {
    fn add(&mut self, formula: Formula) {
        match formula.result {
            FormulaResult::Absent => _ = self.unsaved.entry(formula.column).or_insert(formula),
            FormulaResult::Doubtful => _ = self.doubtful.entry(formula.column).or_insert(Some(formula)),
            FormulaResult::Saved => _ = self.doubtful.insert(formula.column, None),
        }
    }

    /// Refuses formulas that were never calculated.
    fn check(mut self) -> Result<()> {
        self.unsaved.extend(self.doubtful.into_iter().filter_map(|(column, first)| Some((column, first?))));
        let Some(first) = self.unsaved.values().next() else { return Ok(()) };
        let name = |it: &Formula| format!("`={}` in {}{}", excerpt(&it.text), letters(it.column), it.row);
        let named = Vec::from_iter(self.unsaved.values().take(4).map(name)).join(", ");
        Err(Error::new(format!("formulas were never calculated, such as {named}")).at_line(first.row).help(
            "open the workbook in a spreadsheet and save it; in LibreOffice, first press Ctrl+Shift+F9",
        ))
    }
}

impl Grid {
    pub fn add(&mut self, cell: Saved) -> Result<()> {
        const MOST_ROWS: u32 = 1 << 20;
        if cell.value.is_none() && cell.formula.is_none() {
            return Ok(());
        } else if self.last.replace(cell.at) >= Some(cell.at) || cell.at.0 >= MOST_ROWS {
            return Err(Error::new("the sheet is damaged: its cells are out of order").help("save it again"));
        }
        // One long shared string may stand in any number of cells.
        if let Some(Value::Text(text)) = &cell.value {
            self.text_bytes += text.len() as u64;
            limits::check_unpacked(self.text_bytes)?;
        }
        if self.cells.first().is_some_and(|first| first.at.0 != cell.at.0) {
            self.end_row();
        }
        self.cells.push(cell);
        Ok(())
    }

    /// A row with no typed number is a total if it sums up a column, or is worked out from the totals just above it.
    fn end_row(&mut self) {
        let Some(number) = self.cells.first().map(|first| first.at.0 as usize + 1) else { return };
        let is_typed = self
            .cells
            .iter()
            .any(|cell| cell.formula.is_none() && matches!(cell.value, Some(Value::Number(_))));
        let totals_above = Vec::from_iter(
            self.rows.iter().rev().take(MOST_TOTALS).take_while(|it| it.is_total).map(|it| it.values.number),
        );
        let cites_total = |formula: &str| {
            let mut references = formula.split(|c: char| !c.is_alphanumeric() && c != '$');
            let row = |cell: &str| {
                cell.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '$')
                    .parse()
                    .ok()
                    .filter(|_| !cell.starts_with(char::is_numeric))
            };
            let has_stretch =
                !totals_above.is_empty() && formula.contains([':', '[']) && formula.contains('(');
            !formula.contains('!')
                && (has_stretch
                    || references.any(|cell| row(cell).is_some_and(|row| totals_above.contains(&row))))
        };
        let shows_total = |cell: &Saved| {
            cell.formula
                .as_ref()
                .is_some_and(|formula| cites_total(formula) || sums_up(formula, cell.at.1, self.block))
        };
        let is_total = !is_typed && self.cells.iter().any(shows_total);
        self.has_typed_numbers |= is_typed;
        self.block = if is_total { 0 } else { self.block + 1 };
        let (mut cells, mut unchecked) = (Vec::new(), Vec::new());
        for Saved { at: (_, column), value, formula, result } in self.cells.drain(..) {
            match formula.map(|text| Formula { row: number, column, text, result }) {
                Some(formula) if is_total => unchecked.push(formula),
                Some(formula) => self.results.add(formula),
                None => {}
            }
            cells.extend(value.map(|value| (column as usize, value)));
        }
        self.rows.push(Row { values: SheetRow { number, cells }, is_total, unchecked });
    }

    /// The rows that have values, and the numbers of those that were left out as totals.
    pub fn finish(mut self) -> Result<(Vec<SheetRow>, Vec<usize>)> {
        self.end_row();
        // Where no number is typed, every row may be a running sum.
        let is_series = |run: &&mut [Row]| run.len() > MOST_TOTALS || !self.has_typed_numbers;
        for row in self.rows.chunk_by_mut(|a, b| a.is_total && b.is_total).filter(is_series).flatten() {
            row.is_total = false;
            row.unchecked.drain(..).for_each(|formula| self.results.add(formula));
        }
        self.results.check()?;
        let (totals, rows): (Vec<_>, Vec<_>) = self.rows.into_iter().partition(|row| row.is_total);
        let rows = rows.into_iter().map(|row| row.values).filter(|row| !row.cells.is_empty());
        Ok((rows.collect(), totals.iter().map(|row| row.values.number).collect()))
    }
}

/// Whether `formula` sums a stretch of its own column, or takes another statistic of most of the `block` of
/// rows above it. A moving average far down a column does neither.
fn sums_up(formula: &str, column: u32, block: usize) -> bool {
    let row_in_column =
        |cell: &str| cell.replace('$', "").strip_prefix(&letters(column))?.parse::<u32>().ok();
    let length = |stretch: &str| {
        stretch.split_once(':').and_then(|(from, to)| Some(row_in_column(to)?.abs_diff(row_in_column(from)?)))
    };
    let mut lengths = formula.split(['(', ')', ',']).filter_map(length);
    formula.starts_with("SUBTOTAL(")
        || lengths.any(|length| formula.starts_with("SUM(") || length as usize >= block / 2)
}

/// A column's name in a spreadsheet: A to Z, then AA.
fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::tests::refused;

    /// A sheet of so many `typed` numbers, and then of `sums` that each add up the two cells above, as
    /// (rows, totals).
    fn sheet(typed: u32, sums: u32, saved: fn() -> (Option<f64>, FormulaResult)) -> Result<(usize, usize)> {
        let mut grid = Grid::default();
        for row in 2..2 + typed + sums {
            let formula = (row >= 2 + typed).then(|| format!("SUM(A{}:A{row})", row - 1));
            let (value, result) = if formula.is_some() { saved() } else { (Some(1.5), FormulaResult::Saved) };
            grid.add(Saved { at: (row, 0), value: value.map(Value::Number), formula, result })?;
        }
        grid.finish().map(|(rows, totals)| (rows.len(), totals.len()))
    }

    #[test]
    fn a_series_of_sums_needs_its_results_but_totals_do_not() {
        // The first is what openpyxl saves, and the second what XlsxWriter does.
        for saved in [|| (None, FormulaResult::Absent), || (Some(0.0), FormulaResult::Doubtful)] {
            assert_eq!(sheet(10, 20, saved).unwrap(), (10, 20));
            refused(sheet(10, 21, saved), &["never calculated", "`=SUM(A11:A12)` in A13"]);
            refused(sheet(0, 3, saved), &["never calculated", "in A3"]);
        }
        assert_eq!(sheet(10, 21, || (Some(3.0), FormulaResult::Saved)).unwrap(), (31, 0));
    }
}
