//! Typed access to a table's columns, and the messages for cells that will not be read.

use jiff::civil::DateTime;
use ndarray::Array2;
use rayon::prelude::*;

use super::body::{Body, Value};
use super::date::DateColumn;
use super::number::{is_missing, is_number, is_percent, may_be_choices};
use super::number_column::{NumberColumn, shared_decimal};
use super::{
    Cells, Columns, DateOrder, Decimal, Example, Separator, Table, Tally, Text, Wanted, excerpt, how_to_set,
    limits,
};
use crate::{Error, Result};

/// The fewest cells that are worth a task. Tests cross many tasks' ends with small files.
const CELLS_A_TASK: usize = if cfg!(any(test, fuzzing)) { 16 } else { 1 << 16 };
/// Columns are parsed one by one down a batch of rows, which stays in the cache meanwhile. It has about this many cells.
const CELLS_A_BATCH: usize = 1 << 12;
const FEWEST_IN_BATCH: usize = if cfg!(any(test, fuzzing)) { 3 } else { 64 };
const MOST_IN_BATCH: usize = 4 * FEWEST_IN_BATCH;

impl Table {
    /// Parses the `wanted` columns. A cell of another type is an error with its line.
    pub fn take(&self, wanted: Wanted) -> Result<Columns> {
        let columns = self.take_leniently(wanted)?;
        let fault =
            columns.tallies.iter().find_map(|tally| tally.stray.as_ref().or(tally.fault.as_ref())).cloned();
        fault.map_or(Ok(columns), Err)
    }

    /// As [`Self::take`], but a cell of another type counts as missing. The caller must look at the tallies.
    pub fn take_leniently(&self, wanted: Wanted) -> Result<Columns> {
        if let Some(&column) = wanted.times.first().filter(|_| self.is_array()) {
            return Err(self.fault(0, column, "holds numbers, not dates").help("save the table as CSV"));
        }
        let (numbers, mut tallies) =
            self.take_numbers(wanted.numbers).map_err(|error| error.in_file(&self.path))?;
        let ((times, date_tallies), text): ((_, Vec<Tally>), _) = rayon::join(
            || wanted.times.par_iter().map(|&column| self.take_dates(column)).unzip(),
            || wanted.text.par_iter().map(|&column| self.text(column)).collect(),
        );
        tallies.extend(date_tallies);
        let filled =
            wanted.counted.par_iter().map(|&column| self.values(column).filter(has_value).count()).collect();
        Ok(Columns { text, numbers, times, filled, tallies })
    }

    /// One column as text.
    pub fn text(&self, column: usize) -> Text {
        self.values(column).map(Value::into_text).collect()
    }

    /// One column as text, stored cell by cell. Where most cells differ, that is quicker and smaller than a [`Text`].
    pub fn cells(&self, column: usize) -> Cells {
        let rows_a_task = self.rows().div_ceil(rayon::current_num_threads()).max(CELLS_A_TASK);
        let part = |first: usize| {
            let mut cells = Cells::with_capacity(if first == 0 { self.rows() } else { rows_a_task });
            let some = first..self.rows().min(first + rows_a_task);
            match &self.body {
                Body::Text(rows) => rows.each(some, |row| cells.push(&row.cell(column))),
                other => some.for_each(|row| cells.push(&other.row(row).cell(column).into_text())),
            }
            cells
        };
        let parts: Vec<Cells> = (0..self.rows()).into_par_iter().step_by(rows_a_task).map(part).collect();
        parts.into_iter().reduce(Cells::append).unwrap_or_default()
    }

    /// One row as text.
    pub fn row(&self, row: usize) -> Vec<String> {
        let cells = self.body.row(row);
        (0..self.names().len()).map(|column| cells.cell(column).into_text().into_owned()).collect()
    }

    /// One column as numbers, with NaN for a missing value.
    pub fn numbers(&self, column: usize) -> Result<Vec<f64>> {
        Ok(self.take(Wanted { numbers: &[column], ..Wanted::default() })?.numbers.into_raw_vec_and_offset().0)
    }

    fn values(&self, column: usize) -> impl Iterator<Item = Value<'_>> {
        (0..self.rows()).map(move |row| self.body.row(row).cell(column))
    }

    /// Parses by the likeliest decimal mark, and once more if a column shows the other.
    fn take_numbers(&self, columns: &[usize]) -> Result<(Array2<f64>, Vec<Tally>)> {
        let shape = (self.rows(), columns.len());
        let mut values = limits::zeros(shape.0 * shape.1)?;
        // A format that declares its types has no decimal commas.
        let given = self.format.decimal.or(matches!(self.body, Body::Columns(..)).then_some(Decimal::Point));
        let likeliest = vec![given.or(self.decimal).unwrap_or_default(); columns.len()];
        let mut read = self.parse_numbers(columns, &likeliest, &mut values);

        let (separator, elsewhere) = (self.body.separator(), shared_decimal(&read).or(self.decimal));
        let settled: Vec<Option<Decimal>> =
            read.iter().map(|column| given.or(column.settle(separator, elsewhere))).collect();
        let marks: Vec<Decimal> = settled.iter().map(|mark| mark.unwrap_or_default()).collect();
        if marks != likeliest {
            read = self.parse_numbers(columns, &marks, &mut values);
        }
        read.iter_mut().for_each(NumberColumn::take_brackets_for_text);
        read.iter_mut().for_each(NumberColumn::take_booleans_for_text);
        let tally = |at: usize| self.number_tally(&read[at], columns[at], settled[at].is_some());
        let mut tallies = Vec::from_iter((0..columns.len()).map(tally));
        if given.is_none() {
            self.doubt_choices(columns, &read, &mut tallies);
        }
        self.blank_listed(&mut values, &mut tallies);
        Ok((Array2::from_shape_vec(shape, values).expect("the values have this shape"), tallies))
    }

    /// Makes missing the `values` that `missing_values` lists, however they are spelt, and in either precision.
    fn blank_listed(&self, values: &mut [f64], tallies: &mut [Tally]) {
        let listed = self.format.missing_values().iter().filter_map(|listed| listed.parse::<f64>().ok());
        let listed = Vec::from_iter(listed.flat_map(|listed| [listed, f64::from(listed as f32)]));
        for (at, value) in values.iter_mut().enumerate().take_while(|_| !listed.is_empty()) {
            if listed.contains(value) {
                *value = f64::NAN;
                let tally = &mut tallies[at % tallies.len()];
                tally.values = tally.values.saturating_sub(1);
            }
        }
    }

    /// Survey tools write several answers to one question as `1,3`. If no cell shows that commas mark decimals,
    /// only the user can say. Between semicolons or spaces they usually do, and no such tool writes those.
    fn doubt_choices(&self, columns: &[usize], read: &[NumberColumn], tallies: &mut [Tally]) {
        let with_commas = Vec::from_iter((0..columns.len()).filter(|&at| tallies[at].has_decimal_comma));
        let cells = || with_commas.iter().flat_map(|&at| self.values(columns[at]).map(Value::into_text));
        if matches!(self.body.separator(), Some(Separator::Semicolon | Separator::Spaces))
            || cells().any(|cell| cell.contains(',') && !may_be_choices(&cell))
        {
            return;
        }
        for &at in &with_commas {
            let fault = read[at].needs[Decimal::Comma as usize].as_ref().map(|example| {
                self.cell_fault(example, columns[at], "which is not a number if it lists several choices")
                    .help(format!("if its comma marks decimals, {}", how_to_set(&["decimal: comma"])))
            });
            tallies[at].fault = tallies[at].fault.take().or(fault);
        }
    }

    /// Fills `values` in parallel, and gives what each column showed.
    fn parse_numbers(
        &self,
        columns: &[usize],
        marks: &[Decimal],
        values: &mut [f64],
    ) -> Vec<NumberColumn<'_>> {
        let fresh = Vec::from_iter(marks.iter().map(|&mark| NumberColumn::new(mark, &self.format)));
        let width = columns.len().max(1);
        // Each task has its own state for every column, so a wide table gets few tasks.
        let rows_a_task = (CELLS_A_TASK / width).max(self.rows().div_ceil(4 * rayon::current_num_threads()));
        let batch = (CELLS_A_BATCH / width).clamp(FEWEST_IN_BATCH, MOST_IN_BATCH);
        let tasks = values.par_chunks_mut(rows_a_task * width).enumerate();
        let parse = |(task, values): (usize, &mut [f64])| {
            let (mut readers, mut rows, mut down) = (fresh.clone(), Vec::new(), [0.0; MOST_IN_BATCH]);
            for (values, first) in values.chunks_mut(batch * width).zip((task * rows_a_task..).step_by(batch))
            {
                rows.clear();
                self.body.add_rows(first..first + values.len() / width, &mut rows);
                for (at, (reader, &column)) in readers.iter_mut().zip(columns).enumerate() {
                    reader.read_down(&rows, first, column, &mut down[..rows.len()]);
                    down[..rows.len()]
                        .iter()
                        .enumerate()
                        .for_each(|(row, &value)| values[row * width + at] = value);
                }
            }
            readers
        };
        let parts: Vec<_> = tasks.map(parse).collect();
        let mut all = fresh;
        for part in parts {
            all.iter_mut().zip(part).for_each(|(all, later)| all.merge(later));
        }
        all
    }

    /// Parses by the likeliest order of day and month, and once more if the column shows another.
    fn take_dates(&self, column: usize) -> (Vec<Option<DateTime>>, Tally) {
        let (mut dates, mut read) = self.parse_dates(column, self.format.dates.unwrap_or_default());
        let settled = self.format.dates.or(read.settle());
        if let Some(order) = settled.filter(|&order| order != read.order) {
            (dates, read) = self.parse_dates(column, order);
        }
        (dates, self.date_tally(&read, column, settled.is_some()))
    }

    fn parse_dates(&self, column: usize, order: DateOrder) -> (Vec<Option<DateTime>>, DateColumn) {
        let mut reader = DateColumn::new(order);
        let is_listed = |cell: &Value| {
            self.format.missing_values.is_some() && self.is_listed_as_missing(&cell.clone().into_text())
        };
        let dates = self
            .values(column)
            .enumerate()
            .map(|(row, cell)| if is_listed(&cell) { None } else { reader.read(cell, row) });
        (dates.collect(), reader)
    }

    fn cell_fault(&self, example: &Example, column: usize, complaint: &str) -> Error {
        self.fault(example.row, column, &format!("has `{}`, {complaint}", example.text))
    }

    fn stray(&self, example: &Example, column: usize, kind: &str) -> Error {
        let error = self.cell_fault(example, column, &format!("which is not a {kind}"));
        // The advice may be pasted into a shell or into YAML, where only a plain word is safe.
        let error = error.help(match example.text.chars().all(char::is_alphanumeric) {
            true => format!(
                "correct it; if it means a missing value, {}",
                how_to_set(&[&format!("missing_values: [{}]", example.text)])
            ),
            false if example.text.contains(',') => {
                "correct it, or leave the cell empty if the value is missing".to_owned()
            }
            false => format!("correct it; if it means a missing value, {}", how_to_set(&["missing_values"])),
        });
        if example.row > 0 || !self.has_header() || matches!(self.body, Body::Columns(..)) {
            return error;
        }
        let rows = format!("skip_after_header: {}", self.header_rows + 1);
        let lines = format!("skip: {}", self.line(0) - 1);
        let error = error.help(format!("if this line belongs to the header, {}", how_to_set(&[&rows])));
        match self.names().iter().all(|name| !is_number(name))
            && (0..self.names().len()).all(|column| self.is_named(column))
        {
            true => error,
            false => error.help(format!("if it has the column names, {}", how_to_set(&[&lines]))),
        }
    }

    fn number_tally(&self, read: &NumberColumn, column: usize, is_settled: bool) -> Tally {
        let set_mark = || how_to_set(&["decimal: point", "decimal: comma"]);
        let mark = if read.mark == Decimal::Point { "point" } else { "comma" };
        let fault = if let Some(example) = &read.infinite {
            Some(
                self.cell_fault(example, column, "which is infinite")
                    .help("replace it with a number, or mark it as missing"),
            )
        } else if let Some(example) = &read.needs[read.mark.other() as usize] {
            let error = self.cell_fault(example, column, &format!("but is read with a decimal {mark}"));
            Some(match &read.needs[read.mark as usize] {
                Some(other) => error.help(format!(
                    "line {} has `{}`: write both alike",
                    self.line(other.row),
                    other.text
                )),
                None => error.help(set_mark()),
            })
        } else if let [(_, first), (_, example)] = read.currencies.as_slice() {
            let complaint = format!("but line {} has `{}`", self.line(first.row), first.text);
            Some(self.cell_fault(example, column, &complaint).help("convert the amounts to one currency"))
        } else if let Some(example) = read.dash.as_ref().filter(|_| read.is_accounting) {
            let error = self.cell_fault(example, column, "which in accounts may be 0 or a missing value");
            Some(error.help(how_to_set(&["zero_dash: true", "zero_dash: false"])))
        } else if let Some(error) = self.mixed_percents(read, column) {
            Some(error)
        } else {
            let example = read.ambiguous.as_ref().filter(|_| !is_settled);
            example.map(|example| {
                self.cell_fault(example, column, "which may have decimals or thousands").help(set_mark())
            })
        };
        Tally {
            values: read.numbers,
            strays: read.strays,
            stray: read.stray.as_ref().map(|example| match read.has_units() {
                true => self
                    .cell_fault(example, column, "a number with a unit")
                    .help("move the unit to the column's name"),
                false => self.stray(example, column, "number"),
            }),
            fault,
            is_coded: read.is_coded(),
            has_zero_dash: read.has_zero_dash,
            has_units: read.has_units(),
            is_boolean: read.booleans > 0,
            has_decimal_comma: read.mark == Decimal::Comma
                && (read.needs[1].is_some() || read.ambiguous.is_some()),
        }
    }

    /// Beside `21%`, `68` may be 68 or 0.68. Only such a column pays for the pass that finds the lines.
    fn mixed_percents(&self, read: &NumberColumn, column: usize) -> Option<Error> {
        let text = (1..read.numbers).contains(&read.percents).then(|| self.text(column))?;
        let mut signs = text.iter().enumerate().filter_map(|(row, cell)| Some((row, is_percent(cell)?)));
        let (first, has_sign) = signs.next()?;
        let (row, _) = signs.find(|&(_, other)| other != has_sign)?;
        let complaint = format!("but line {} has `{}`", self.line(first), excerpt(text.get(first)));
        let error = self.cell_fault(&Example { row, text: excerpt(text.get(row)) }, column, &complaint);
        Some(error.help("write all of its numbers with `%`, or none"))
    }

    fn date_tally(&self, read: &DateColumn, column: usize, is_settled: bool) -> Tally {
        let (values, strays, stray) = read.counts();
        let fault = read.ambiguous.as_ref().filter(|_| !is_settled).map(|example| {
            self.cell_fault(example, column, "and no date that shows which part is the month")
                .help(how_to_set(&["dates: day-first"]))
                .help("the other orders are `month-first` and `year-first`")
        });
        let stray = stray
            .map(|example| self.stray(example, column, "date like the others, such as 2024-01-31 08:47"));
        Tally { values, strays, stray, fault, ..Tally::default() }
    }
}

fn has_value(cell: &Value) -> bool {
    !matches!(cell, Value::Text(text) if is_missing(text))
}
