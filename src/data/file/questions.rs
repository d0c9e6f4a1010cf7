//! Columns that can be read in two ways that give different groups. Only the user can say which is meant.

use std::collections::BTreeSet;

use ndarray::{ArrayView1, s};

use super::evidence::{codes, look_like_identifiers, runs};
use crate::input::{Columns, Declared, Table, how_to_set};
use crate::{Error, Result};

/// The rows that are looked at.
const MOST_ROWS: usize = 10_000;
/// With fewer, a column may look like identifiers or classes by chance.
const FEWEST_ROWS: usize = 20;
/// What surveys and instruments write for a missing value.
const SENTINELS: [f64; 7] = [99.0, 999.0, 9999.0, -9.0, -99.0, -999.0, -9999.0];

/// The columns that would be clustered on.
pub(super) struct Questions<'a> {
    table: &'a Table,
    /// Each one's position in the table, and its first values.
    columns: Vec<(usize, ArrayView1<'a, f64>)>,
}

impl<'a> Questions<'a> {
    pub fn new(table: &'a Table, candidates: &[usize], numbers: &'a Columns, used: &[usize]) -> Self {
        let rows = table.rows().min(MOST_ROWS);
        let may_be_asked = |&&at: &&usize| {
            !table.is_array() && table.declared(candidates[at]) != Some(Declared::Measurement)
        };
        let columns = used
            .iter()
            .filter(may_be_asked)
            .map(|&at| (candidates[at], numbers.numbers.slice(s![..rows, at])));
        Self { table, columns: columns.collect() }
    }

    /// Asks about the first and the last column of a file with no header, unless their roles are filled.
    pub fn of_roles(&self, has_id: bool, has_classes: bool) -> Result<()> {
        if self.table.has_header() || self.table.rows() < FEWEST_ROWS || self.columns.len() < 3 {
            return Ok(());
        }
        let (first, last) = (self.columns[0].0, self.columns[self.columns.len() - 1].0);
        let ask = |column: usize, what: &str, key: &str| {
            let (number, all) = (column + 1, self.numbers());
            Error::new(format!("column {number} may be a measurement, or hold {what}"))
                .in_file(self.table.path())
                .help(format!("if it holds {what}, set `{key}: {number}`, or pass `--{key} {number}`"))
                .help(format!("if it is a measurement, set `columns: [{all}]`, or pass `--columns {all}`"))
        };
        let id =
            (!has_id && first == 0 && self.may_be_identifiers()).then(|| ask(first, "identifiers", "id"));
        let is_last = last + 1 == self.table.names().len();
        let label =
            (!has_classes && is_last && self.may_be_classes()).then(|| ask(last, "the classes", "label"));
        Error::gather(id.into_iter().chain(label))
    }

    /// Asks about a number such as 99 that comes more than once, far from all else in its column.
    pub fn of_sentinels(&self) -> Result<()> {
        let found = Vec::from_iter(
            self.columns.iter().filter_map(|&(column, values)| Some((column, values, sentinel(values)?))),
        );
        let cells = found
            .iter()
            .map(|(_, values, sentinel)| values.iter().filter(|&value| value == sentinel).count());
        let Some(&(column, values, sentinel)) = found.first().filter(|_| cells.sum::<usize>() > 1) else {
            return Ok(());
        };
        let row = values.iter().position(|&value| value == sentinel).unwrap_or_default();
        let all = BTreeSet::from_iter(found.iter().map(|(.., sentinel)| sentinel.to_string()));
        let listing = format!("missing_values: [{}]", Vec::from_iter(all).join(", "));
        let error = self.table.fault(row, column, &format!("has {sentinel}, far from its other values"));
        Err(error
            .help(format!("if it means a missing value, {}", how_to_set(&[&listing])))
            .help(format!("if it is a number like the rest, {}", how_to_set(&["missing_values: []"]))))
    }

    /// Whether the first column has whole numbers that seldom repeat, and that either number the rows with some
    /// gaps or dwarf the other columns.
    fn may_be_identifiers(&self) -> bool {
        let (values, largest) = (self.columns[0].1, |values: ArrayView1<f64>| {
            values.fold(0.0, |most, value| value.abs().max(most))
        });
        let distinct = BTreeSet::from_iter(values.iter().map(|&value| value as i64));
        let middle = distinct.iter().nth(distinct.len() / 2).map_or(0.0, |&middle| middle as f64);
        let dwarfed = self.columns[1..].iter().filter(|(_, other)| 100.0 * largest(*other) < middle).count();
        values.iter().all(|value| value.fract() == 0.0 && *value >= 0.0)
            && 10 * distinct.len() >= 9 * values.len()
            && if middle < 1e4 { look_like_identifiers(values) } else { 2 * dwarfed >= self.columns.len() }
    }

    /// Whether the last column has a few codes, in sorted blocks or far fewer than most other columns have values.
    fn may_be_classes(&self) -> bool {
        let Some(((_, last), others)) = self.columns.split_last() else { return false };
        let Some(classes) = codes(*last).filter(|&classes| classes > 1) else { return false };
        let is_richer = |(_, values): &&(usize, ArrayView1<f64>)| {
            BTreeSet::from_iter(values.iter().map(|value| value.to_bits())).len() >= 2 * classes
        };
        runs(*last) == classes || 2 * others.iter().filter(is_richer).count() > others.len()
    }

    /// The columns' numbers, with stretches such as `2-10`.
    fn numbers(&self) -> String {
        let stretch = |columns: &[(usize, ArrayView1<f64>)]| match columns {
            [(first, _), .., (last, _)] => format!("{}-{}", first + 1, last + 1),
            _ => (columns[0].0 + 1).to_string(),
        };
        Vec::from_iter(self.columns.chunk_by(|a, b| a.0 + 1 == b.0).map(stretch)).join(",")
    }
}

/// The sentinel in a column, if its other values are at least five times smaller. A negative one needs only that
/// no other is negative.
fn sentinel(values: ArrayView1<f64>) -> Option<f64> {
    let found = values
        .iter()
        .copied()
        .filter(|value| SENTINELS.contains(value))
        .max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
    let mut others = values.iter().filter(|&&value| value != found && !value.is_nan()).peekable();
    let is_far = |value: &f64| 5.0 * value.abs() <= found.abs() || found < 0.0 && *value >= 0.0;
    (others.peek().is_some() && others.all(is_far)).then_some(found)
}
