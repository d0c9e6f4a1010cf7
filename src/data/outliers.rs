//! A few rows that lie far beyond all others. They would decide a column's scale, and take a cluster for themselves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Dataset, InputKind};
use crate::numeric::{Points, parallel};

/// With fewer rows than these, nothing shows what is usual.
const FEWEST_ROWS: usize = 10;

/// What becomes of outliers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outliers {
    /// They are clustered like any other row.
    #[default]
    Keep,
    /// They are left out of the scaling, the fit and the scores, and get the label -1.
    SetAside,
}

/// For each column, the values beyond which a row is an outlier. This is part of the format of saved models.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fences(Vec<Fence>);

/// A column has a fence only on a side where it has outliers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Fence {
    low: Option<f64>,
    high: Option<f64>,
}

/// The outliers of a dataset.
#[derive(Debug, Clone, PartialEq)]
pub struct Outlying {
    pub fences: Fences,
    /// Their positions, rising.
    pub rows: Vec<usize>,
}

impl Fences {
    /// Whether a `row`, in the data's own units, is an outlier. A missing value makes none.
    pub fn excludes(&self, row: &[f64]) -> bool {
        let is_beyond = |(fence, &value): (&Fence, &f64)| {
            fence.low.is_some_and(|low| value < low) || fence.high.is_some_and(|high| value > high)
        };
        self.0.iter().zip(row).any(is_beyond)
    }

    /// The positions of the columns that have outliers.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&column| self.0[column] != Fence::default())
    }
}

impl Outlying {
    /// The rows that lie, in some column for which `is_measured` holds, past an empty stretch that is wider than
    /// the range of all the rows before it.
    fn find(points: Points, is_measured: impl Fn(usize) -> bool + Sync) -> Option<Self> {
        let rows = Some(points.len()).filter(|&rows| rows >= FEWEST_ROWS)?;
        // Five rows are a group that a report can describe, unless the table is long.
        let most = (rows / 25).clamp(1, 4).max(rows / 1000);
        let ends = parallel::map_ranges(points.columns(), 1, 64 * rows, |at| {
            is_measured(at.start).then(|| Ends::of(points, at.start, most)).flatten()
        });
        // In a wide table of long-tailed columns, many rows are extreme in one. The stretch must then be wider.
        for widths in (0..64).map(|doublings| libm::exp2(f64::from(doublings))) {
            let fence = |ends: &Option<Ends>| ends.as_ref().map(|it| it.fence(widths)).unwrap_or_default();
            let fences = Fences(ends.iter().map(fence).collect());
            fences.columns().next()?;
            let outliers = Vec::from_iter((0..rows).filter(|&row| fences.excludes(points.row(row))));
            if outliers.len() <= (2 * most).max(rows / 20) {
                return Some(Self { fences, rows: outliers });
            }
        }
        None
    }
}

/// The lowest and highest values of a column, each from the inside outward.
struct Ends {
    /// Negated, so that both rise.
    low: Vec<f64>,
    high: Vec<f64>,
    most: usize,
}

impl Ends {
    /// Those of a column in which the `most` values at each end may be outliers together. Twice as many are kept,
    /// since those may hide others behind them.
    fn of(points: Points, column: usize, most: usize) -> Option<Self> {
        let mut values = Vec::from_iter(points.rows().map(|row| row[column]).filter(|it| !it.is_nan()));
        let first = Some(values.len()).filter(|&len| len >= FEWEST_ROWS.max(5 * most))? - 2 * most - 1;
        let mut highest_and_negate = || {
            values.select_nth_unstable_by(first, f64::total_cmp);
            let mut highest = values[first..].to_vec();
            highest.sort_by(f64::total_cmp);
            values.iter_mut().for_each(|value| *value = -*value);
            highest
        };
        Some(Self { high: highest_and_negate(), low: highest_and_negate(), most })
    }

    /// The fences at so many `widths` of the rest beyond it.
    fn fence(&self, widths: f64) -> Fence {
        let side = |own: &[f64], other: &[f64]| {
            let before_gap = |at: usize| {
                // Where the rest are all one value, a small step is a rare flag or count, and no outlier.
                let range = Some(own[at] + other[self.most]).filter(|&range| range > 1e-12 * own[at].abs());
                Some((at, own[at] + widths * range.unwrap_or(10.0))).filter(|&(_, fence)| own[at + 1] > fence)
            };
            let (last, fence) = (self.most..2 * self.most).find_map(before_gap)?;
            Some((last - self.most..last).find_map(before_gap).map_or(fence, |(_, nearer)| nearer))
        };
        Fence { low: side(&self.low, &self.high).map(|negated| -negated), high: side(&self.high, &self.low) }
    }
}

impl Dataset {
    /// The outliers among the rows, if there are any.
    pub(crate) fn outlying(&self) -> Option<Outlying> {
        Outlying::find(Points::of(&self.values), |column| match &self.kind {
            InputKind::Rows => true,
            InputKind::Mixed(is_categorical) => !is_categorical[column],
            InputKind::Distances => false,
        })
    }

    /// Drops the `outlying` rows, and remembers which records they were.
    pub(crate) fn set_aside(&mut self, outlying: Outlying) {
        let is_outlier = |row: &usize| outlying.rows.binary_search(row).is_ok();
        let kept = Vec::from_iter((0..self.values.nrows()).filter(|row| !is_outlier(row)));
        let records = (0..).filter(|record| self.records.dropped.binary_search(record).is_err());
        let numbered = records.take(self.values.nrows()).enumerate();
        self.outliers = numbered.filter(|(row, _)| is_outlier(row)).map(|it| it.1).collect();
        self.records.dropped.extend(&self.outliers);
        self.records.dropped.sort_unstable();
        self.values = Points::of(&self.values).select(&kept);
        self.truths = self.truths.iter().map(|truth| truth.select(&kept)).collect();
        self.fences = Some(outlying.fences);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    /// 100 rows that count from 0 in each column, with some cells changed.
    fn table(columns: usize, changes: &[(usize, usize, f64)]) -> Dataset {
        let mut values = Array2::from_shape_fn((100, columns), |(row, _)| row as f64);
        changes.iter().for_each(|&(row, column, value)| values[[row, column]] = value);
        Dataset::numbered(values, vec![0; 100])
    }

    fn outliers(dataset: &Dataset) -> Vec<usize> {
        dataset.outlying().map_or(Vec::new(), |found| found.rows)
    }

    #[test]
    fn an_outlier_lies_past_a_gap_wider_than_the_rest() {
        // The rest run from the fifth lowest value, 4, to 98, so the fence is at 98 + 94.
        assert_eq!(outliers(&table(1, &[(99, 0, 192.0)])), [0; 0]);
        assert_eq!(outliers(&table(1, &[(99, 0, 193.0)])), [99]);
        assert_eq!(
            outliers(&table(2, &[(7, 0, -1e9), (8, 1, 500.0), (9, 1, 1e6), (3, 1, f64::NAN)])),
            [7, 8, 9]
        );
    }

    #[test]
    fn five_far_rows_are_a_group_and_a_rare_flag_is_no_outlier() {
        assert_eq!(outliers(&table(1, &Vec::from_iter((0..5).map(|row| (row, 0, 1e4))))), [0; 0]);
        let flag = Vec::from_iter((0..100).map(|row| (row, 1, 2.0 * f64::from(row == 50))));
        assert_eq!(outliers(&table(2, &flag)), [0; 0]);
    }

    #[test]
    fn slips_are_found_behind_others_and_among_zeros() {
        let slips = [1e3, 2e3, 1e5, 1e6, 1e7];
        assert_eq!(
            outliers(&table(1, &Vec::from_iter((0..5).map(|row| (row, 0, slips[row]))))),
            [0, 1, 2, 3, 4]
        );
        let zeros = (0..100).map(|row| (row, 1, if row == 50 { 98765.5 } else { 0.0 }));
        assert_eq!(outliers(&table(2, &Vec::from_iter(zeros))), [50]);
    }

    #[test]
    fn long_tails_in_many_columns_leave_only_the_worst() {
        let tails = (0..20).map(|row| (row, row, if row == 3 { 1e5 } else { 250.0 }));
        assert_eq!(outliers(&table(20, &Vec::from_iter(tails))), [3]);
    }

    #[test]
    fn outliers_keep_their_records_past_dropped_ones() {
        let mut dataset = table(1, &[(5, 0, 1e6)]);
        dataset.records.dropped = vec![2, 50];
        dataset.set_aside(dataset.outlying().unwrap());
        assert_eq!((&dataset.outliers[..], &dataset.records.dropped[..]), (&[6][..], &[2, 6, 50][..]));
        assert_eq!((dataset.values.nrows(), dataset.truths[0].labels.len()), (99, 99));
    }
}
