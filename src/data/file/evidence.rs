//! What a column's name, place and values say that it is.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use jiff::civil::Date;
use ndarray::ArrayView1;

use super::names::{IdName, id_name, is_date_name, is_label_name, is_timestamp_name};
use crate::input::{Columns, Declared, Table};

/// The most classes that a column with no name may have.
const MOST_UNNAMED_CLASSES: usize = 40;
/// With fewer rows, a column may count them or hold few values by chance.
const FEWEST_ROWS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Numbers to cluster on, even if some cell is at fault.
    Measurement,
    Identifier,
    RowNumber,
    /// Codes or declared categories.
    Classes,
    Text,
    /// Dates written as numbers.
    Dates,
    Empty,
    /// So many values are missing that most rows would be dropped for it.
    Sparse,
}

pub(super) struct Evidence<'a> {
    table: &'a Table,
    candidates: &'a [usize],
    numbers: &'a Columns,
    has_truth: bool,
    /// The first and last columns that are not empty.
    pub edges: [Option<usize>; 2],
    /// How many columns hold numbers, and how many of those hold a few whole ones.
    numeric: usize,
    coded: OnceCell<usize>,
}

impl<'a> Evidence<'a> {
    pub fn new(table: &'a Table, candidates: &'a [usize], numbers: &'a Columns, has_truth: bool) -> Self {
        let tallies = || candidates.iter().copied().zip(&numbers.tallies);
        let filled =
            || tallies().filter(|(_, tally)| tally.values + tally.strays > 0).map(|(column, _)| column);
        let numeric = tallies().filter(|(_, tally)| tally.values > tally.strays).count();
        let edges = [filled().min(), filled().max()];
        Self { table, candidates, numbers, has_truth, edges, numeric, coded: OnceCell::new() }
    }

    /// The role of the candidate at `at`.
    pub fn role(&self, at: usize) -> Role {
        let (column, tally) = (self.candidates[at], &self.numbers.tallies[at]);
        let (name, declared) = (self.name(at), self.table.declared(column));
        let values = self.numbers.numbers.column(at);
        let is_whole =
            || tally.values == 0 || values.iter().all(|value| value.is_nan() || value.fract() == 0.0);
        let is_text = tally.strays > tally.values && declared != Some(Declared::Numeric) && !tally.has_units;
        let id = name.map_or(IdName::No, id_name);
        let is_named_classes =
            name.is_some_and(is_label_name) && is_whole() && (tally.strays > 0 || self.repeats(at));
        if tally.values + tally.strays == 0 {
            Role::Empty
        } else if declared == Some(Declared::Nominal) || is_named_classes {
            Role::Classes
        } else if id == IdName::Yes && is_whole() {
            if counts_rows(values) { Role::RowNumber } else { Role::Identifier }
        } else if is_text
            || declared == Some(Declared::Text)
            || (id != IdName::No && tally.strays > 1 && is_whole())
        {
            Role::Text
        } else if tally.values > 0 && are_dates(name, values) {
            Role::Dates
        } else if tally.is_coded {
            Role::Identifier
        } else if 2 * (tally.values + tally.strays) < self.table.rows() {
            Role::Sparse
        } else if tally.strays == 0 && self.numeric > 1 {
            // Checking that every value is whole takes longest, so it comes last.
            let role = self.role_of_whole_numbers(at, id);
            if role != Role::Measurement && is_whole() { role } else { Role::Measurement }
        } else {
            Role::Measurement
        }
    }

    fn name(&self, at: usize) -> Option<&str> {
        let column = self.candidates[at];
        self.table.is_named(column).then(|| self.table.names()[column].as_str())
    }

    /// The role of a column, supposing that it holds whole numbers. Being distinct or sorted does not make it
    /// an identifier, since many measurements are too.
    fn role_of_whole_numbers(&self, at: usize, id: IdName) -> Role {
        let values = self.numbers.numbers.column(at);
        let rows = values.len();
        let is_first = self.edges[0] == Some(self.candidates[at]);
        let is_blank_corner = self.table.has_header() && self.name(at).is_none() && is_first;
        let is_hinted = id != IdName::No || is_blank_corner;
        let may_count = is_hinted || (rows >= FEWEST_ROWS && (is_first || self.name(at).is_none()));
        if (may_count && counts_rows(values)) || (is_blank_corner && distinct(values, rows).len() == rows) {
            Role::RowNumber
        } else if (is_hinted && look_like_identifiers(values))
            || (id == IdName::IfDistinct && distinct(values, rows).len() == rows)
            || (is_first && self.name(at).is_none() && is_serial(values))
        {
            Role::Identifier
        } else if !self.table.has_header() && !self.has_truth && self.is_class_code(at) {
            Role::Classes
        } else {
            Role::Measurement
        }
    }

    fn repeats(&self, at: usize) -> bool {
        let values = self.numbers.numbers.column(at);
        let most = if values.len() < FEWEST_ROWS { values.len() - 1 } else { values.len() / 2 };
        distinct(values, most).len() <= most
    }

    /// Files with no header keep their class in the last column, or in sorted blocks in the first.
    fn is_class_code(&self, at: usize) -> bool {
        let values = self.numbers.numbers.column(at);
        let [is_first, is_last] = self.edges.map(|edge| edge == Some(self.candidates[at]));
        let Some(classes) =
            (is_first || is_last).then(|| self.codes(at)).flatten().filter(|&classes| classes > 1)
        else {
            return false;
        };
        let blocks = 1 + values.iter().zip(values.iter().skip(1)).filter(|(a, b)| a != b).count();
        // If many columns hold small whole numbers, they are ratings or counts, and this is probably one of
        // them.
        let coded = *self
            .coded
            .get_or_init(|| (0..self.candidates.len()).filter(|&at| self.codes(at).is_some()).count());
        if blocks == classes {
            2 * (coded - 1) < self.numeric - 1
        } else {
            is_last && coded == 1 && !self.table.is_array()
        }
    }

    /// How many values the column has, if they are small whole numbers that are each used often.
    fn codes(&self, at: usize) -> Option<usize> {
        let values = self.numbers.numbers.column(at);
        let most = MOST_UNNAMED_CLASSES.min(values.len() / 5);
        let is_small =
            |value: &f64| value.fract() == 0.0 && (-1.0..=MOST_UNNAMED_CLASSES as f64).contains(value);
        let codes = values.iter().all(is_small).then(|| distinct(values, most))?;
        let (lowest, highest) = (*codes.first()?, *codes.last()?);
        let is_compact = lowest <= 2 && highest - lowest <= codes.len() as i64;
        (is_compact && codes.len() <= most).then_some(codes.len())
    }
}

/// The different whole numbers in `values`, sorted. It stops once there are more than `most`.
fn distinct(values: ArrayView1<f64>, most: usize) -> BTreeSet<i64> {
    let mut seen = BTreeSet::new();
    for &value in values.iter().filter(|value| !value.is_nan()) {
        if seen.insert(value as i64) && seen.len() > most {
            break;
        }
    }
    seen
}

/// Whether the numbers are a spreadsheet's serial dates, Unix timestamps, or like 20240131.
fn are_dates(name: Option<&str>, values: ArrayView1<f64>) -> bool {
    let all = |test: &dyn Fn(f64) -> bool| values.iter().all(|&value| value.is_nan() || test(value));
    let is_timestamp = |value: f64| [1.0, 1e3, 1e6].iter().any(|unit| (3e8..4.2e9).contains(&(value / unit)));
    let is_compact = |value: f64| {
        let digits = value as i32;
        (19e6..21e6).contains(&value)
            && value.fract() == 0.0
            && Date::new((digits / 10_000) as i16, (digits / 100 % 100) as i8, (digits % 100) as i8).is_ok()
    };
    (name.is_some_and(is_date_name) && all(&|value| value >= 1e4))
        || (name.is_some_and(is_timestamp_name) && all(&is_timestamp))
        || all(&is_compact)
}

fn rises_by_one(values: ArrayView1<f64>) -> bool {
    values.iter().zip(0..).all(|(&value, row)| value == values[0] + f64::from(row))
}

fn is_serial(values: ArrayView1<f64>) -> bool {
    values.len() >= FEWEST_ROWS && values[0] > 1e4 && rises_by_one(values)
}

fn counts_rows(values: ArrayView1<f64>) -> bool {
    values.len() > 1 && (values[0] == 0.0 || values[0] == 1.0) && rises_by_one(values)
}

/// Whether whole numbers under a name such as `No` look like assigned identifiers, not measurements.
fn look_like_identifiers(values: ArrayView1<f64>) -> bool {
    let (rows, numbers) = (values.len(), distinct(values, values.len()));
    let (Some(&lowest), Some(&highest)) = (numbers.first(), numbers.last()) else { return false };
    let is_long = lowest >= 10_000 && (lowest.ilog10() == highest.ilog10() || 10 * numbers.len() >= 9 * rows);
    // Row numbers that were shuffled, or of which a few were deleted.
    let is_dense = numbers.len() == rows && rows >= FEWEST_ROWS && highest.abs_diff(lowest) < 2 * rows as u64;
    is_long || is_dense
}
