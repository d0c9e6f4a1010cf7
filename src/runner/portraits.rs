//! What each group is like, in the data's own units.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::data::{Dataset, InputKind, means_and_deviations};
use crate::exhibit::{csv_bytes, csv_number};
use crate::numeric::{ClusterSums, NOISE, Points, argmax};

/// The label of a row that is in no mean, not even that of all rows.
pub(super) const LEFT_OUT: i32 = NOISE - 1;

/// The groups' columns, as far as a report may show them.
///
/// A group of too few rows would give away their records. It has no centre here, and is no part of any overall
/// figure, from which its centre would follow by subtraction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Portraits {
    /// Each group's mean in each column, or nothing for a group that is not shown.
    pub centers: Vec<Vec<f64>>,
    /// The mean of all rows that are shown.
    pub means: Vec<f64>,
    /// Their standard deviations.
    pub deviations: Vec<f64>,
    /// The columns that hold categories. Their means and deviations say nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<CategoryColumn>,
}

/// The commonest categories of one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CategoryColumn {
    /// The column's position.
    pub column: usize,
    /// That of each group, if enough of its rows have it.
    pub modes: Vec<Option<Mode>>,
}

/// The commonest category of a group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    /// The category.
    pub name: String,
    /// Its share of the group's rows.
    pub share: f64,
    /// Its share of all rows that are shown.
    pub overall: f64,
}

/// The rows of a dataset with any gaps filled, and their groups.
pub(super) struct Members<'a> {
    dataset: &'a Dataset,
    values: Points<'a>,
    labels: &'a [i32],
    sizes: Vec<usize>,
    /// Each group's mean in each column.
    pub centers: Array2<f64>,
}

impl<'a> Members<'a> {
    /// Rows whose label is [`LEFT_OUT`] count nowhere.
    pub fn new(dataset: &'a Dataset, values: Points<'a>, labels: &'a [i32], groups: usize) -> Self {
        let sums = ClusterSums::new(values, labels, groups);
        Self { dataset, values, labels, sizes: sums.sizes().to_vec(), centers: sums.means() }
    }

    /// Whether the columns say anything of a row. Those of a matrix of distances are only the other rows.
    fn has_columns(&self) -> bool {
        self.dataset.kind != InputKind::Distances
    }

    /// The portraits of the groups that have the `fewest` rows or more.
    pub fn portraits(&self, fewest: usize) -> Portraits {
        let noise = self.labels.iter().filter(|&&label| label == NOISE).count();
        let is_shown = |&row: &usize| match self.labels[row] {
            LEFT_OUT => false,
            NOISE => noise >= fewest,
            group => self.sizes[group as usize] >= fewest,
        };
        let shown = Vec::from_iter((0..self.labels.len()).filter(is_shown));
        if shown.is_empty() || !self.has_columns() {
            return Portraits { centers: vec![Vec::new(); self.sizes.len()], ..Portraits::default() };
        }
        let (means, deviations) = means_and_deviations(Points::of(&self.values.subset(&shown)));
        let center = |(center, &size): (&[f64], &usize)| {
            // A mean of 0 comes out as 3e-17.
            let tidy =
                |(&mean, deviation): (&f64, &f64)| if mean.abs() < 1e-13 * deviation { 0.0 } else { mean };
            Vec::from_iter(center.iter().zip(&deviations).map(tidy).filter(|_| size >= fewest))
        };
        let of_column = |column: usize| {
            let mode = |(group, (code, count)): (usize, (f64, usize))| {
                let overall = shown.iter().filter(|&&row| self.values.row(row)[column] == code).count();
                (count >= fewest).then(|| Mode {
                    name: self.category(column, code),
                    share: count as f64 / self.sizes[group] as f64,
                    overall: overall as f64 / shown.len() as f64,
                })
            };
            CategoryColumn { column, modes: self.modes(column).into_iter().enumerate().map(mode).collect() }
        };
        Portraits {
            centers: Points::of(&self.centers).rows().zip(&self.sizes).map(center).collect(),
            means,
            deviations,
            categories: self.categorical().map(of_column).collect(),
        }
    }

    /// Every group's means and commonest categories, however small it is.
    pub fn centers_csv(&self) -> Option<Vec<u8>> {
        let line = |(group, center): (usize, &[f64])| {
            Vec::from_iter(
                [group.to_string()].into_iter().chain(center.iter().map(|&value| csv_number(value))),
            )
        };
        let mut lines = Vec::from_iter(Points::of(&self.centers).rows().enumerate().map(line));
        for column in self.categorical() {
            for (line, (code, _)) in lines.iter_mut().zip(self.modes(column)) {
                line[column + 1] = self.category(column, code);
            }
        }
        let header = std::iter::once("cluster").chain(self.dataset.columns.iter().map(String::as_str));
        self.has_columns().then(|| csv_bytes(header, lines))
    }

    fn categorical(&self) -> impl Iterator<Item = usize> {
        let is_categorical = self.dataset.kind.is_categorical();
        (0..is_categorical.len()).filter(|&column| is_categorical[column])
    }

    fn category(&self, column: usize, code: f64) -> String {
        let name = self.dataset.categories.get(column).and_then(|names| names.get(code as usize));
        name.cloned().unwrap_or_else(|| csv_number(code))
    }

    /// Each group's commonest code in a column, and its number of rows. The lowest wins a tie.
    fn modes(&self, column: usize) -> Vec<(f64, usize)> {
        let mut codes = vec![Vec::new(); self.sizes.len()];
        for (row, &label) in self.values.rows().zip(self.labels).filter(|&(_, &label)| label >= 0) {
            codes[label as usize].push(row[column]);
        }
        let mode = |mut codes: Vec<f64>| {
            codes.sort_unstable_by(f64::total_cmp);
            let runs = Vec::from_iter(codes.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
            argmax(runs.iter().map(|run| run.1 as f64)).map_or((0.0, 0), |longest| runs[longest])
        };
        codes.into_iter().map(mode).collect()
    }
}
