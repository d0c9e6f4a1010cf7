//! Typed access to a table's columns, and the messages for cells that will not be read.

use ndarray::{Array2, Axis};

use super::body::{Body, Delimited};
use super::date::DateColumn;
use super::number::{Doubts, NumberColumn, is_percent};
use super::scan::{self, Scanned};
use super::{
    Cells, Columns, Decimal, Seen, Separator, Table, Tally, Text, Wanted, excerpt, how_to_set, limits,
};
use crate::{Error, Result};

impl Table {
    /// Parses the `wanted` columns in one pass. A cell of another type is an error with its line.
    pub fn take(&self, wanted: Wanted) -> Result<Columns> {
        let columns = self.take_leniently(wanted)?;
        let fault =
            columns.tallies.iter().find_map(|tally| tally.stray.as_ref().or(tally.fault.as_ref())).cloned();
        fault.map_or(Ok(columns), Err)
    }

    /// As [`Self::take`], but a cell of another type counts as missing. The caller must look at the tallies.
    pub fn take_leniently(&self, wanted: Wanted) -> Result<Columns> {
        let columns = match &self.body {
            Body::Text(text) => self.take_text(text, wanted),
            Body::Array(values) => self.take_array(values, wanted),
        };
        columns.map_err(|error| error.in_file(&self.path))
    }

    /// One column as text. Each call is a pass over the file, so use [`Self::take`] for several.
    pub fn text(&self, column: usize) -> Result<Text> {
        Ok(self.take(Wanted { text: &[column], ..Wanted::default() })?.text.remove(0))
    }

    /// The same where most rows differ, which is then quicker and smaller.
    pub fn cells(&self, column: usize) -> Result<Cells> {
        match &self.body {
            Body::Text(body) => {
                scan::cells(body, self.names().len(), column).map_err(|it| it.in_file(&self.path))
            }
            Body::Array(_) => Ok(self.text(column)?.iter().collect()),
        }
    }

    /// One column as numbers, with NaN for a missing value.
    pub fn numbers(&self, column: usize) -> Result<Vec<f64>> {
        Ok(self.take(Wanted { numbers: &[column], ..Wanted::default() })?.numbers.into_raw_vec_and_offset().0)
    }

    /// Reads by the likeliest decimal mark and date order, and once more if a column shows another.
    fn take_text(&self, body: &Delimited, wanted: Wanted) -> Result<Columns> {
        let (format, width) = (&body.format, self.names().len());
        let marks = vec![format.decimal.or(body.decimal).unwrap_or_default(); wanted.numbers.len()];
        let orders = vec![format.dates.unwrap_or_default(); wanted.times.len()];
        let mut scanned = scan::run(body, width, wanted, &marks, &orders)?;

        let elsewhere = Doubts::shown_by(&scanned.numbers).or(body.decimal);
        let doubts = Doubts { dialect: body.dialect, elsewhere };
        let settled_marks: Vec<_> =
            scanned.numbers.iter().map(|read| format.decimal.or(doubts.settle(read))).collect();
        let settled_orders: Vec<_> =
            scanned.dates.iter().map(|read| format.dates.or(read.settle())).collect();
        let (new_marks, new_orders) = (or_default(&settled_marks), or_default(&settled_orders));
        if (&new_marks, &new_orders) != (&marks, &orders) {
            drop(scanned);
            scanned = scan::run(body, width, wanted, &new_marks, &new_orders)?;
        }

        let Scanned { mut columns, numbers, dates } = scanned;
        for ((read, &column), mark) in numbers.iter().zip(wanted.numbers).zip(settled_marks) {
            let may_have_decimal_comma = mark.is_none()
                && body.dialect.separator == Separator::Semicolon
                && read.doubtful.as_ref().is_some_and(|seen| seen.text.contains(','));
            columns
                .tallies
                .push(Tally { may_have_decimal_comma, ..self.number_tally(read, column, mark.is_some()) });
        }
        for ((read, &column), order) in dates.iter().zip(wanted.times).zip(settled_orders) {
            columns.tallies.push(self.date_tally(read, column, order.is_some()));
        }
        Ok(columns)
    }

    fn cell_fault(&self, seen: &Seen, column: usize, complaint: &str) -> Error {
        self.fault(seen.row, column, &format!("has `{}`, {complaint}", seen.text))
    }

    fn stray(&self, seen: &Seen, column: usize, kind: &str) -> Error {
        let error = self.cell_fault(seen, column, &format!("which is not a {kind}"));
        let error = error.help("correct it, or leave the cell empty if the value is missing");
        if seen.row > 0 || !self.has_header() {
            return error;
        }
        error.help(format!(
            "delete a row of units; if the column names are on this line, {}",
            how_to_set(&["skip"])
        ))
    }

    fn number_tally(&self, read: &NumberColumn, column: usize, is_settled: bool) -> Tally {
        let set_mark = || how_to_set(&["decimal: point", "decimal: comma"]);
        let mark = if read.mark == Decimal::Point { "point" } else { "comma" };
        let fault = if let Some(seen) = &read.infinite {
            Some(self.infinite(seen, column))
        } else if let Some(seen) = &read.needs[read.mark.other() as usize] {
            let error = self.cell_fault(seen, column, &format!("but is read with a decimal {mark}"));
            Some(match &read.needs[read.mark as usize] {
                Some(other) => error.help(format!(
                    "line {} has `{}`: write both alike",
                    self.line(other.row),
                    other.text
                )),
                None => error.help(set_mark()),
            })
        } else if let [(_, first), (_, seen)] = read.currencies.as_slice() {
            let complaint = format!("but line {} has `{}`", self.line(first.row), first.text);
            Some(self.cell_fault(seen, column, &complaint).help("convert the amounts to one currency"))
        } else if let Some(error) = self.mixed_percents(read, column) {
            Some(error)
        } else {
            let seen = read.doubtful.as_ref().filter(|_| !is_settled);
            seen.map(|seen| {
                self.cell_fault(seen, column, "which may have decimals or thousands").help(set_mark())
            })
        };
        Tally {
            values: read.numbers,
            strays: read.strays,
            stray: read.stray.as_ref().map(|seen| match read.has_units() {
                true => self
                    .cell_fault(seen, column, "a number with a unit")
                    .help("move the unit to the column's name"),
                false => self.stray(seen, column, "number"),
            }),
            fault,
            is_coded: read.is_coded(),
            is_plain_digits: read.is_plain_digits(self.rows()),
            has_units: read.has_units(),
            has_decimal_comma: read.mark == Decimal::Comma
                && (read.needs[1].is_some() || read.doubtful.is_some()),
            may_have_decimal_comma: false,
        }
    }

    /// Beside `21%`, `68` may be 68 or 0.68. Only such a column pays for the pass that finds the lines.
    fn mixed_percents(&self, read: &NumberColumn, column: usize) -> Option<Error> {
        let text = (1..read.numbers).contains(&read.percents).then(|| self.text(column))?.ok()?;
        let mut signs = text.iter().enumerate().filter_map(|(row, cell)| Some((row, is_percent(cell)?)));
        let (first, has_sign) = signs.next()?;
        let (row, _) = signs.find(|&(_, other)| other != has_sign)?;
        let complaint = format!("but line {} has `{}`", self.line(first), excerpt(text.get(first)));
        let error = self.cell_fault(&Seen { row, text: excerpt(text.get(row)) }, column, &complaint);
        Some(error.help("write all of its numbers with `%`, or none"))
    }

    fn infinite(&self, seen: &Seen, column: usize) -> Error {
        self.cell_fault(seen, column, "which is infinite")
            .help("replace it with a number, or mark it as missing")
    }

    fn date_tally(&self, read: &DateColumn, column: usize, is_settled: bool) -> Tally {
        let (values, strays, stray) = read.counts();
        let fault = read.doubtful.as_ref().filter(|_| !is_settled).map(|seen| {
            self.cell_fault(seen, column, "and no date that shows which part is the month")
                .help(how_to_set(&["dates: day-first"]))
                .help("the other orders are `month-first` and `year-first`")
        });
        let stray =
            stray.map(|seen| self.stray(seen, column, "date like the others, such as 2024-01-31 08:47"));
        Tally { values, strays, stray, fault, ..Tally::default() }
    }

    fn take_array(&self, values: &Array2<f64>, wanted: Wanted) -> Result<Columns> {
        if let Some(&column) = wanted.times.first() {
            return Err(self.fault(0, column, "holds numbers, not dates").help("save the table as CSV"));
        }
        let shown = |value: &f64| if value.is_nan() { String::new() } else { value.to_string() };
        let text =
            wanted.text.iter().map(|&column| values.column(column).iter().map(shown).collect()).collect();
        let mut tallies = vec![Tally::default(); wanted.numbers.len()];
        let mut numbers = scan::matrix(limits::filled(0.0, values.nrows() * tallies.len())?, values.nrows());
        for (row, (mut to, from)) in numbers.axis_iter_mut(Axis(0)).zip(values.rows()).enumerate() {
            for ((to, &column), tally) in to.iter_mut().zip(wanted.numbers).zip(&mut tallies) {
                *to = from[column];
                tally.values += usize::from(!to.is_nan());
                if to.is_infinite() {
                    tally
                        .fault
                        .get_or_insert_with(|| self.infinite(&Seen { row, text: to.to_string() }, column));
                    *to = f64::NAN;
                }
            }
        }
        let count = |&column: &usize| values.column(column).iter().filter(|value| !value.is_nan()).count();
        let filled = wanted.counted.iter().map(count).collect();
        Ok(Columns { text, numbers, times: Vec::new(), filled, tallies })
    }
}

fn or_default<T: Copy + Default>(settled: &[Option<T>]) -> Vec<T> {
    settled.iter().map(|choice| choice.unwrap_or_default()).collect()
}
