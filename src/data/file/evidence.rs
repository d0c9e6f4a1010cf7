//! What a column's name, place and values say that it is.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use jiff::civil::Date;
use ndarray::ArrayView1;

use super::names::{
    IdName, id_name, is_date_name, is_index_name, is_label_name, is_timestamp_name, survey_tools_own,
};
use crate::input::{Columns, Declared, Table};

/// The most classes that a column with no name may have.
const MOST_UNNAMED_CLASSES: usize = 40;
/// With fewer rows, a column may count them or hold few values by chance.
const FEWEST_ROWS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Numbers to cluster on, even if some cell is at fault.
    Measurement,
    /// Categories to cluster on.
    Categories,
    Identifier,
    RowNumber,
    /// Codes or declared categories.
    Classes,
    Text,
    /// Dates written as numbers.
    Dates,
    /// What a survey tool adds to the answers, such as the time taken.
    Bookkeeping,
    /// What a file keeps beside its measurements.
    Aside,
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
    /// The column that is the class if it is declared as grades: the last, as in Weka, unless another is the class.
    class_place: Option<usize>,
    bookkeeping: Vec<usize>,
    /// How many of the first columns hold a data frame's row names.
    row_names: usize,
}

impl<'a> Evidence<'a> {
    pub fn new(
        table: &'a Table,
        candidates: &'a [usize],
        numbers: &'a Columns,
        label: Option<usize>,
        has_truth: bool,
    ) -> Self {
        let tallies = || candidates.iter().copied().zip(&numbers.tallies);
        let filled =
            || tallies().filter(|(_, tally)| tally.values + tally.strays > 0).map(|(column, _)| column);
        let numeric = tallies().filter(|(_, tally)| tally.values > tally.strays).count();
        let edges = [filled().min(), filled().max()];
        let (names, bookkeeping) = (table.names(), survey_tools_own(table.names()));
        let is_class = |column: usize| {
            is_label_name(&names[column]) || table.declared(column) == Some(Declared::Classes)
        };
        let class_place = (label.is_none() && !(0..names.len()).any(is_class)).then(|| names.len() - 1);
        let coded = OnceCell::new();
        let evidence = Self {
            table,
            candidates,
            numbers,
            has_truth,
            edges,
            numeric,
            coded,
            class_place,
            bookkeeping,
            row_names: 0,
        };
        let row_names =
            (0..names.len() - 1).take_while(|&column| evidence.may_hold_row_names(column)).count();
        Self { row_names, ..evidence }
    }

    /// Whether a column holds row names, if all before it do. pandas and R write no name above them. When they
    /// read such a file and write it again, they make one up.
    fn may_hold_row_names(&self, column: usize) -> bool {
        let name = &self.table.names()[column];
        if !self.table.is_named(column) {
            return self.table.has_header();
        }
        // R's made-up `X` is also the name of a coordinate.
        let is_like_x = name.strip_prefix('X').is_some_and(|rest| {
            rest.is_empty() || rest.strip_prefix('.').is_some_and(|it| it.parse::<u8>().is_ok())
        });
        let Some(at) =
            self.candidates.iter().position(|&candidate| candidate == column).filter(|_| is_like_x)
        else {
            return is_index_name(name);
        };
        let values = self.numbers.numbers.column(at);
        let are_row_numbers =
            values.iter().all(|&value| value >= 1.0 && value.fract() == 0.0) && are_distinct(values);
        let stands_alone = self.table.names().iter().all(|other| !other.eq_ignore_ascii_case("y"));
        self.numbers.tallies[at].values == 0
            || are_row_numbers
                && (counts_rows(values) && (column > 0 || values.len() >= FEWEST_ROWS)
                    || stands_alone && (column > 0 || look_like_identifiers(values)))
    }

    /// Whether the file or its writer's habits say that a column holds row names.
    pub fn holds_row_names(&self, column: usize) -> bool {
        column < self.row_names || self.table.declared(column) == Some(Declared::RowNames)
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
        } else if let Some(role) = self.declared_role(column) {
            role
        } else if self.holds_row_names(column) {
            if is_text { Role::Text } else { Role::RowNumber }
        } else if self.bookkeeping.contains(&column) {
            Role::Bookkeeping
        } else if name == Some("filter_$") {
            // SPSS marks the cases that are selected so.
            Role::Aside
        } else if is_named_classes {
            Role::Classes
        } else if id == IdName::Yes && is_whole() {
            if tally.values > 0 && counts_rows(values) { Role::RowNumber } else { Role::Identifier }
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

    /// The role that a column has by the file's own word.
    fn declared_role(&self, column: usize) -> Option<Role> {
        match self.table.declared(column)? {
            Declared::Measurement => Some(Role::Measurement),
            Declared::Nominal | Declared::Classes => Some(Role::Classes),
            Declared::Grades
                if self.class_place == Some(column) || is_label_name(&self.table.names()[column]) =>
            {
                Some(Role::Classes)
            }
            Declared::Aside => Some(Role::Aside),
            Declared::Grades | Declared::Numeric | Declared::RowNames | Declared::Text => None,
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
        let column = self.candidates[at];
        let is_first = self.edges[0] == Some(column) || column == self.row_names;
        let is_hinted = id != IdName::No;
        let may_count = is_hinted || (rows >= FEWEST_ROWS && (is_first || self.name(at).is_none()));
        if may_count && counts_rows(values) {
            Role::RowNumber
        } else if (is_hinted && look_like_identifiers(values))
            || (id == IdName::IfDistinct && are_distinct(values))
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
            (is_first || is_last).then(|| codes(values)).flatten().filter(|&classes| classes > 1)
        else {
            return false;
        };
        // If many columns hold small whole numbers, they are ratings or counts, and this is probably one of
        // them.
        let coded =
            *self.coded.get_or_init(|| self.numbers.numbers.columns().into_iter().filter_map(codes).count());
        if runs(values) == classes {
            2 * (coded - 1) < self.numeric - 1
        } else {
            is_last && coded == 1 && !self.table.is_array()
        }
    }
}

/// How many stretches of one value a column has.
pub(super) fn runs(values: ArrayView1<f64>) -> usize {
    1 + values.iter().zip(values.iter().skip(1)).filter(|(a, b)| a != b).count()
}

/// How many values the column has, if they are small whole numbers that are each used often.
pub(super) fn codes(values: ArrayView1<f64>) -> Option<usize> {
    let most = MOST_UNNAMED_CLASSES.min(values.len() / 5);
    let is_small = |value: &f64| value.fract() == 0.0 && (-1.0..=MOST_UNNAMED_CLASSES as f64).contains(value);
    let codes = values.iter().all(is_small).then(|| distinct(values, most))?;
    let (lowest, highest) = (*codes.first()?, *codes.last()?);
    let is_compact = lowest <= 2 && highest - lowest <= codes.len() as i64;
    (is_compact && codes.len() <= most).then_some(codes.len())
}

/// Whether no two of some whole numbers are the same. `missing_values` may have made gaps among them.
fn are_distinct(values: ArrayView1<f64>) -> bool {
    distinct(values, values.len()).len() == values.iter().filter(|value| !value.is_nan()).count()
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

/// The first row's number, if each row's is one more than the last. A few may be missing, as when `missing_values`
/// lists 99.
fn first_of_series(values: ArrayView1<f64>) -> Option<f64> {
    let mut firsts = values
        .iter()
        .zip(0..)
        .filter(|(value, _)| !value.is_nan())
        .map(|(value, row)| value - f64::from(row));
    firsts.next().filter(|&first| firsts.all(|other| other == first))
}

fn is_serial(values: ArrayView1<f64>) -> bool {
    values.len() >= FEWEST_ROWS && first_of_series(values).is_some_and(|first| first > 1e4)
}

fn counts_rows(values: ArrayView1<f64>) -> bool {
    values.len() > 1 && matches!(first_of_series(values), Some(0.0 | 1.0))
}

/// Whether whole numbers under a name such as `No` look like assigned identifiers, not measurements.
pub(super) fn look_like_identifiers(values: ArrayView1<f64>) -> bool {
    let (rows, numbers) = (values.len(), distinct(values, values.len()));
    let (Some(&lowest), Some(&highest)) = (numbers.first(), numbers.last()) else { return false };
    let is_long = lowest >= 10_000 && (lowest.ilog10() == highest.ilog10() || 10 * numbers.len() >= 9 * rows);
    // Row numbers that were shuffled, or of which a few were deleted.
    let is_dense = are_distinct(values) && rows >= FEWEST_ROWS && highest.abs_diff(lowest) < 2 * rows as u64;
    is_long || is_dense
}
