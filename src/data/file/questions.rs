//! Columns that can be read in two ways that give different groups. Only the user can say which is meant.

use std::collections::{BTreeMap, BTreeSet};

use ndarray::{ArrayView1, s};

use super::evidence::{codes, look_like_identifiers, runs};
use crate::input::{Columns, Declared, Table, how_to_set};
use crate::{Error, Result};

/// The rows that are looked at.
const MOST_ROWS: usize = 10_000;
/// With fewer, a column may look like identifiers or classes by chance.
const FEWEST_ROWS: usize = 20;
/// The sizes of what surveys and instruments write for a missing value.
const NINES: [f64; 11] = [9.0, 99.0, 99.9, 99.99, 999.0, 999.9, 999.99, 9999.0, 9999.9, 99_999.0, 999_999.0];
/// And of the codes that they put beside those, for other reasons.
const OTHER_CODES: [f64; 14] =
    [66.0, 77.0, 88.0, 96.0, 97.0, 98.0, 777.0, 888.0, 996.0, 997.0, 998.0, 8888.0, 9997.0, 9998.0];

/// The columns that would be clustered on.
pub(super) struct Questions<'a> {
    table: &'a Table,
    /// Each one's position in the table, and its first values.
    columns: Vec<(usize, ArrayView1<'a, f64>)>,
}

impl<'a> Questions<'a> {
    pub fn new(table: &'a Table, candidates: &[usize], numbers: &'a Columns, used: &[usize]) -> Self {
        let rows = table.rows().min(MOST_ROWS);
        let columns = used.iter().map(|&at| (candidates[at], numbers.numbers.slice(s![..rows, at])));
        Self { table, columns: columns.collect() }
    }

    /// Asks about the first and the last column of a file with no header, unless their roles are filled.
    pub fn of_roles(&self, has_id: bool, has_classes: bool) -> Result<()> {
        if self.table.has_header()
            || self.table.is_array()
            || self.table.rows() < FEWEST_ROWS
            || self.columns.len() < 3
        {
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

    /// Asks about a number such as 99 that lies far from all else in its column. A small one must come twice.
    pub fn of_sentinels(&self) -> Result<()> {
        let of_column = |&(column, values): &(usize, ArrayView1<f64>)| {
            // A matrix of counts or of pixels has many columns, in some of which 99 is the one large value.
            let is_matrix =
                self.table.is_array() || self.table.declared(column) == Some(Declared::Measurement);
            let found = sentinels(values).into_iter().filter(move |&(_, value)| !is_matrix || value <= -99.0);
            found.map(move |(row, value)| (column, row, value))
        };
        let found = Vec::from_iter(self.columns.iter().flat_map(of_column));
        // Among many columns, two may each have one such value by chance.
        let is_repeated = found.windows(2).any(|pair| pair[0].0 == pair[1].0 || self.columns.len() <= 50);
        let Some(&(column, row, sentinel)) =
            found.first().filter(|first| is_repeated || first.2.abs() >= 999.0)
        else {
            return Ok(());
        };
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

    /// Whether the last column has a few codes: in sorted blocks, far fewer than most other columns have values, or
    /// evenly used where the others' are not.
    fn may_be_classes(&self) -> bool {
        let Some(((_, last), others)) = self.columns.split_last() else { return false };
        let Some(classes) = codes(*last).filter(|&classes| classes > 1) else { return false };
        let is_richer = |(_, values): &&(usize, ArrayView1<f64>)| {
            BTreeSet::from_iter(values.iter().map(|value| value.to_bits())).len() >= 2 * classes
        };
        let unbalanced = others.iter().filter(|(_, values)| !is_balanced(*values));
        runs(*last) == classes
            || 2 * others.iter().filter(is_richer).count() > others.len()
            || classes > 2
                && last.len() >= 20 * classes
                && is_balanced(*last)
                && 10 * unbalanced.count() > 9 * others.len()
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

/// Whether a column has several values, and none twice as often as another.
fn is_balanced(values: ArrayView1<f64>) -> bool {
    let mut counts = BTreeMap::new();
    values.iter().for_each(|value| *counts.entry(value.to_bits()).or_insert(0) += 1);
    counts.len() > 1 && counts.values().min().map(|least| 2 * least) > counts.values().max().copied()
}

/// The rows and values of a column's sentinels, if its other values are at least five times smaller. A negative one
/// needs only that no other is negative.
fn sentinels(values: ArrayView1<f64>) -> Vec<(usize, f64)> {
    let is_nines = |value: f64| {
        (value >= 99.0 || value <= -9.0) && NINES.iter().any(|&it| it as f32 == value.abs() as f32)
    };
    let is_code = |value: f64| is_nines(value) || OTHER_CODES.contains(&value.abs());
    if !values.iter().any(|&value| is_nines(value)) {
        return Vec::new();
    }
    let (codes, others): (Vec<_>, Vec<_>) =
        values.iter().copied().enumerate().filter(|it| !it.1.is_nan()).partition(|it| is_code(it.1));
    let (largest, has_negative) =
        others.iter().fold((0.0, false), |(most, any), (_, it)| (it.abs().max(most), any || *it < 0.0));
    let is_far = |&(_, code): &(usize, f64)| 5.0 * largest <= code.abs() || code < 0.0 && !has_negative;
    let far = Vec::from_iter(codes.into_iter().filter(is_far));
    if !others.is_empty() && far.iter().any(|it| is_nines(it.1)) { far } else { Vec::new() }
}
