//! Where the numbers in our tables come from, so that a claim on a cell is judged by the runs behind it.

use std::collections::BTreeMap;

use super::comparisons::Comparison;
use super::sample::{Sample, is_constant};
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::{Measure, Part};
use crate::stats::Summary;

/// What a number was worked out from.
#[derive(Clone)]
pub enum Origin {
    /// A measure in each run of a case.
    Scores { case: usize, measure: Measure, part: Part },
    /// A number that each fit of a case gives of itself.
    Diagnostic { case: usize, name: String },
    /// The statistic of a paired test.
    Test(Box<Comparison>),
    /// Something that these cases give only once, such as the groups of one run.
    Once { cases: Vec<usize>, value: Option<f64> },
    /// A study's records, which no run changes.
    Records(Option<f64>),
}

/// A table with the provenance of its numbers.
pub struct Traced {
    pub table: Table,
    /// The cases that it is made from. There are none if it is of a study's records alone.
    cases: Vec<usize>,
    /// By row and column, for the cells that sum up repeats.
    origins: BTreeMap<(usize, usize), Origin>,
}

/// A cell, and its origin if it sums up repeats.
#[derive(Clone)]
pub struct TracedCell(pub Cell, pub Option<Origin>);

impl TracedCell {
    pub fn plain(cell: impl Into<Cell>) -> Self {
        Self(cell.into(), None)
    }
}

impl Sample {
    pub fn cell(&self, measure: &Measure, best: bool, marks: String) -> TracedCell {
        let cell = |summary: Summary| {
            let sd = summary.sd.map(|sd| if is_constant(summary) { 0.0 } else { sd });
            Cell::Mean { mean: summary.mean, sd, percent: measure.is_share, best, marks }
        };
        let origin = Origin::Scores { case: self.case, measure: measure.clone(), part: self.part };
        TracedCell(Summary::of(&self.values).map_or(Cell::Empty, cell), Some(origin))
    }
}

impl Origin {
    /// The cases whose runs it rests on.
    pub fn cases(&self) -> Vec<usize> {
        match self {
            Self::Scores { case, .. } | Self::Diagnostic { case, .. } => vec![*case],
            Self::Test(test) => vec![test.a, test.b],
            Self::Once { cases, .. } => cases.clone(),
            Self::Records(_) => Vec::new(),
        }
    }
}

impl Traced {
    pub fn new<S: Into<String>>(
        heading: Heading,
        cases: &[usize],
        columns: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<TracedCell>>,
    ) -> Self {
        let (mut origins, mut plain) = (BTreeMap::new(), Vec::new());
        for (row, cells) in rows.into_iter().enumerate() {
            let split = |(column, TracedCell(cell, origin))| {
                origins.extend(origin.map(|origin| ((row, column), origin)));
                cell
            };
            plain.push(cells.into_iter().enumerate().map(split).collect());
        }
        Self { table: Table::new(heading, columns, plain), cases: cases.to_vec(), origins }
    }

    /// A table that these `cases` give only once.
    pub fn whole(table: Table, cases: &[usize]) -> Self {
        Self { table, cases: cases.to_vec(), origins: BTreeMap::new() }
    }

    pub fn origin(&self, row: usize, column: usize) -> Origin {
        let value = self.table.rows[row].get(column).and_then(Cell::value);
        let beside: Vec<usize> =
            self.origins.range((row, 0)..(row + 1, 0)).flat_map(|(_, it)| it.cases()).collect();
        self.origins.get(&(row, column)).cloned().unwrap_or_else(|| match () {
            () if !beside.is_empty() => Origin::Once { cases: beside, value },
            () if !self.cases.is_empty() => Origin::Once { cases: self.cases.clone(), value },
            () => Origin::Records(value),
        })
    }
}
