//! Means of columns and of clusters, accurate far from the origin.

use ndarray::Array2;

use super::simd::vectorized;
use super::{Points, parallel};

/// The sums of clusters' rows, from which their means come.
///
/// Each cluster is summed as offsets from its first row. So timestamps lose no digits, and the mean
/// of identical rows is exactly that row.
#[derive(Debug, Clone)]
pub struct ClusterSums {
    anchors: Vec<f64>,
    offsets: Vec<f64>,
    sizes: Vec<usize>,
    columns: usize,
}

/// A row that changed cluster.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Move {
    pub row: usize,
    pub from: i32,
    pub to: i32,
}

/// What some moves add to [`ClusterSums`].
pub(crate) struct Changes {
    offsets: Vec<f64>,
    sizes: Vec<isize>,
}

impl ClusterSums {
    /// Sums the rows of clusters `0..k`. Rows with a negative label are left out.
    pub fn new(points: Points, labels: &[i32], k: usize) -> Self {
        let columns = points.columns();
        let anchors = first_rows(points, labels, k);
        // One flat vector holds the k sums and then the k sizes.
        let mut offsets =
            parallel::sum_ranges(points.len(), k * (columns + 1), 16 + 4 * columns, |rows, sums| {
                let (sums, sizes) = sums.split_at_mut(k * columns);
                let (points, labels) = (points.slice(rows.clone()), &labels[rows]);
                vectorized!(_ => match columns {
                    // A known width unrolls the inner loop, which matters when it is this short.
                    2 => add_rows(2, points, labels, &anchors, sums, sizes),
                    3 => add_rows(3, points, labels, &anchors, sums, sizes),
                    4 => add_rows(4, points, labels, &anchors, sums, sizes),
                    _ => add_rows(columns, points, labels, &anchors, sums, sizes),
                });
            });
        let sizes = offsets.drain(k * columns..).map(|size| size as usize).collect();
        Self { anchors, offsets, sizes, columns }
    }

    /// What some `moves` would add to the sums.
    pub(crate) fn changes(&self, points: Points, moves: &[Move]) -> Changes {
        let mut offsets = vec![0.0; self.offsets.len()];
        vectorized!(_ => match self.columns {
            2 => add_moves(2, points, moves, &self.anchors, &mut offsets),
            3 => add_moves(3, points, moves, &self.anchors, &mut offsets),
            4 => add_moves(4, points, moves, &self.anchors, &mut offsets),
            columns => add_moves(columns, points, moves, &self.anchors, &mut offsets),
        });
        let mut sizes = vec![0; self.sizes.len()];
        for moved in moves {
            sizes[moved.from as usize] -= 1;
            sizes[moved.to as usize] += 1;
        }
        Changes { offsets, sizes }
    }

    /// Adds the `changes` of rows that moved. Rounding errors build up, so sum afresh at the end.
    pub(crate) fn apply(&mut self, changes: Changes) {
        self.offsets.iter_mut().zip(changes.offsets).for_each(|(offset, change)| *offset += change);
        for (size, change) in self.sizes.iter_mut().zip(changes.sizes) {
            *size = size.wrapping_add_signed(change);
        }
    }

    /// The number of rows in each cluster.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The mean of each cluster. An empty cluster's row is zero.
    pub fn means(&self) -> Array2<f64> {
        let mut means = Array2::zeros((self.sizes.len(), self.columns));
        self.write_means(&mut means);
        means
    }

    /// Writes the means over the rows of `centers`. An empty cluster's row stays as it is.
    pub fn write_means(&self, centers: &mut Array2<f64>) {
        let centers = centers.as_slice_mut().expect("centres are in standard layout");
        let parts = self.anchors.chunks_exact(self.columns).zip(self.offsets.chunks_exact(self.columns));
        for ((center, (anchor, offsets)), &size) in
            centers.chunks_exact_mut(self.columns).zip(parts).zip(&self.sizes)
        {
            if size > 0 {
                for ((value, anchor), offset) in center.iter_mut().zip(anchor).zip(offsets) {
                    *value = anchor + offset / size as f64;
                }
            }
        }
    }
}

/// The first row of each cluster, or zeros for one that is empty.
fn first_rows(points: Points, labels: &[i32], k: usize) -> Vec<f64> {
    let mut anchors = vec![0.0; k * points.columns()];
    let (mut seen, mut unseen) = (vec![false; k], k);
    for (row, &label) in labels.iter().enumerate() {
        if label >= 0 && !std::mem::replace(&mut seen[label as usize], true) {
            anchors[label as usize * points.columns()..][..points.columns()].copy_from_slice(points.row(row));
            unseen -= 1;
            if unseen == 0 {
                break;
            }
        }
    }
    anchors
}

#[inline(always)]
fn add_rows(
    columns: usize,
    points: Points,
    labels: &[i32],
    anchors: &[f64],
    sums: &mut [f64],
    sizes: &mut [f64],
) {
    for (row, &label) in points.values().chunks_exact(columns).zip(labels) {
        let Ok(cluster) = usize::try_from(label) else { continue };
        let (sums, anchor) =
            (&mut sums[cluster * columns..][..columns], &anchors[cluster * columns..][..columns]);
        for column in 0..columns {
            sums[column] += row[column] - anchor[column];
        }
        sizes[cluster] += 1.0;
    }
}

#[inline(always)]
fn add_moves(columns: usize, points: Points, moves: &[Move], anchors: &[f64], sums: &mut [f64]) {
    for moved in moves {
        let row = &points.values()[moved.row * columns..][..columns];
        for (cluster, sign) in [(moved.from as usize, -1.0), (moved.to as usize, 1.0)] {
            let (sums, anchor) =
                (&mut sums[cluster * columns..][..columns], &anchors[cluster * columns..][..columns]);
            for column in 0..columns {
                sums[column] += sign * (row[column] - anchor[column]);
            }
        }
    }
}

/// The mean of each column of one row or more.
pub fn column_means(points: Points) -> Vec<f64> {
    let anchor = points.row(0);
    let offsets = sum_columns(points, anchor, |offset| offset);
    anchor.iter().zip(offsets).map(|(anchor, offset)| anchor + offset / points.len() as f64).collect()
}

/// An origin amid the rows that no outlier can drag away: the columns' medians, over at most `sample` evenly
/// spaced rows. Offsets from it are small, and so keep their digits.
pub fn robust_origin(points: Points, sample: usize) -> Vec<f64> {
    let rows = points.rows().step_by(points.len().div_ceil(sample));
    parallel::map_ranges(points.columns(), 1, 256 * sample, |column| {
        let mut values: Vec<f64> = rows.clone().map(|row| row[column.start]).collect();
        *values.select_nth_unstable_by(rows.len() / 2, f64::total_cmp).1
    })
}

/// The variance of each column about its `means`, over n.
pub fn column_variances(points: Points, means: &[f64]) -> Vec<f64> {
    let squares = sum_columns(points, means, |offset| offset * offset);
    squares.into_iter().map(|sum| sum / points.len() as f64).collect()
}

fn sum_columns(points: Points, origin: &[f64], term: impl Fn(f64) -> f64 + Sync) -> Vec<f64> {
    parallel::sum_ranges(points.len(), points.columns(), 8 * points.columns(), |rows, sums| {
        vectorized!(_ => for row in points.slice(rows).rows() {
            for ((sum, value), origin) in sums.iter_mut().zip(row).zip(origin) {
                *sum += term(value - origin);
            }
        });
    })
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows};

    #[test]
    fn the_mean_of_identical_rows_is_that_row() {
        let rows = array![[1e15], [0.1], [0.1], [0.1], [5.0]];
        let sums = ClusterSums::new(Points::of(&rows), &[0, 1, 1, 1, -1], 3);
        assert_eq!(sums.means(), array![[1e15], [0.1], [0.0]]);
        assert_eq!(sums.sizes(), [1, 3, 0]);
    }

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn means_follow_moves(rows in any_rows(6..5000)) {
            let points = Points::of(&rows);
            let mut labels: Vec<i32> = (0..points.len() as i32).map(|row| row % 3).collect();
            let mut sums = ClusterSums::new(points, &labels, 3);
            sums.apply(sums.changes(points, &[Move { row: 0, from: 0, to: 2 }]));
            labels[0] = 2;
            for ((cluster, column), mean) in sums.means().indexed_iter() {
                let members = points.rows().zip(&labels).filter(|&(_, &label)| label == cluster as i32);
                let values: Vec<f64> = members.map(|(row, _)| row[column]).collect();
                prop_assert!((mean - values.iter().sum::<f64>() / values.len() as f64).abs() < 1e-10);
            }
        }
    }
}
