//! Covariances, their eigenvectors, and linear maps of rows.

use ndarray::Array2;

use super::lanes::{LANES, Lanes};
use super::simd::vectorized;
use super::{Points, Tiles, column_means, matrix, parallel};

/// A direction with less than this share of the largest variance is rounding error.
const RANK_TOLERANCE: f64 = 1e-11;

/// Subtracts a centre from each row, then multiplies it by a matrix.
#[derive(Debug, Clone)]
pub struct LinearMap {
    center: Vec<f64>,
    /// A row for each column that goes in, and a column for each that comes out.
    weights: Array2<f64>,
}

impl LinearMap {
    /// The map `(row − center) · weights`.
    pub fn new(center: Vec<f64>, weights: Array2<f64>) -> Self {
        Self { center, weights: weights.as_standard_layout().into_owned() }
    }

    /// The map after which `points` have the identity as their covariance, so that Euclidean
    /// distances are Mahalanobis distances. Directions with no variance are dropped, as by a
    /// pseudo-inverse. If all rows are the same, they map to one column of zeros.
    pub fn whitening(points: Points) -> Self {
        let center = column_means(points);
        let mut correlation = covariance(points, &center);
        // Judging the rank on correlations keeps a column in small units from looking like rounding.
        let spreads: Vec<f64> =
            correlation.diag().iter().map(|&v| if v > 0.0 { v.sqrt() } else { 1.0 }).collect();
        correlation.indexed_iter_mut().for_each(|((a, b), value)| *value /= spreads[a] * spreads[b]);
        let (variances, directions) = symmetric_eigen(&correlation);
        let rank = variances.iter().take_while(|&&variance| variance > RANK_TOLERANCE * variances[0]).count();
        let weights = Array2::from_shape_fn((points.columns(), rank.max(1)), |(column, axis)| {
            if axis < rank {
                directions[(column, axis)] / (spreads[column] * variances[axis].sqrt())
            } else {
                0.0
            }
        });
        Self { center, weights }
    }

    /// The number of columns that come out.
    pub fn outputs(&self) -> usize {
        self.weights.ncols()
    }

    /// The mapped rows.
    pub fn apply(&self, points: Points) -> Array2<f64> {
        let (weights, outputs) = (Points::of(&self.weights), self.outputs());
        let mut values = vec![0.0; points.len() * outputs];
        parallel::map_chunks(&mut values, 1024 * outputs, 4 * points.columns(), |first, values| {
            let tiles = Tiles::new(points.slice(first / outputs..(first + values.len()) / outputs));
            vectorized!(simd => for (index, rows) in values.chunks_mut(LANES * outputs).enumerate() {
                for output in 0..outputs {
                    let mut sum = Lanes::splat(simd, 0.0);
                    for ((column, &center), weights) in tiles.tile(index).0.iter().zip(&self.center).zip(weights.rows()) {
                        let offset = Lanes::load(simd, column) - Lanes::splat(simd, center);
                        sum = sum + offset * Lanes::splat(simd, weights[output]);
                    }
                    for (row, value) in rows.chunks_exact_mut(outputs).zip(sum.to_column().0) {
                        row[output] = value;
                    }
                }
            });
        });
        matrix(values, outputs)
    }
}

#[inline(always)]
fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// The sample covariance of the columns about their `means`, over n − 1.
pub fn covariance(points: Points, means: &[f64]) -> Array2<f64> {
    let columns = points.columns();
    let products =
        parallel::sum_ranges(points.len(), columns * columns, 4 * columns * columns, |rows, sums| {
            let mut centered = vec![0.0; columns];
            vectorized!(_ => for row in points.slice(rows).rows() {
                for ((out, value), mean) in centered.iter_mut().zip(row).zip(means) {
                    *out = value - mean;
                }
                for (sums, &factor) in sums.chunks_exact_mut(columns).zip(&centered) {
                    add_multiple(sums, factor, &centered);
                }
            });
        });
    matrix(products, columns) / (points.len().max(2) - 1) as f64
}

/// The eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as columns.
/// Each vector's largest entry is positive, so that the signs are fixed.
pub fn symmetric_eigen(symmetric: &Array2<f64>) -> (Vec<f64>, Array2<f64>) {
    let size = symmetric.nrows();
    let eigen = nalgebra::DMatrix::from_fn(size, size, |a, b| symmetric[(a, b)]).symmetric_eigen();
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let mut vectors =
        Array2::from_shape_fn((size, size), |(row, rank)| eigen.eigenvectors[(row, order[rank])]);
    fix_signs(&mut vectors);
    (order.iter().map(|&index| eigen.eigenvalues[index]).collect(), vectors)
}

/// Makes the largest entry of each column positive.
pub(super) fn fix_signs(vectors: &mut Array2<f64>) {
    for mut vector in vectors.columns_mut() {
        let largest = super::argmax(vector.iter().map(|value| value.abs())).unwrap_or(0);
        vector *= vector[largest].signum();
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows};

    #[test]
    fn covariance_matches_hand_arithmetic() {
        let rows = array![[1.0, 2.0], [3.0, 6.0], [5.0, 1.0]];
        assert_eq!(covariance(Points::of(&rows), &[3.0, 3.0]), array![[4.0, -1.0], [-1.0, 7.0]]);
    }

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn whitened_rows_have_unit_covariance(rows in any_rows(40..100)) {
            let whitened = LinearMap::whitening(Points::of(&rows)).apply(Points::of(&rows));
            let whitened = Points::of(&whitened);
            for ((a, b), value) in covariance(whitened, &column_means(whitened)).indexed_iter() {
                prop_assert!((value - f64::from(a == b)).abs() < 1e-9);
            }
        }
    }
}
