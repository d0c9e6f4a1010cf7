//! Covariances, their eigenvectors, and linear maps of rows.

mod kernel;
mod lanczos;
mod pca;
pub(crate) mod products;

pub use kernel::{Kernel, KernelKind};
pub(crate) use lanczos::{Block, leading_eigen};
pub use pca::Reduction;
pub(crate) use pca::check_components;

use fearless_simd::prelude::*;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use self::products::{BATCH, add_products, batch_of, mirror};
use crate::numeric::simd::{Column, LANES, Lanes, Tile, TileBuffer, vectorized};
use crate::numeric::{Points, argmax, column_means, column_variances, matrix, parallel};

/// A direction with less than this share of the largest variance is rounding error.
const RANK_TOLERANCE: f64 = 1e-11;

/// Subtracts a centre from each row, then multiplies it by a matrix.
#[derive(Debug, Clone, Serialize, Deserialize)]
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
        // Judging the rank on correlations keeps a column in small units from looking like rounding.
        let correlate = if points.len() >= points.columns() { correlate_columns } else { correlate_rows };
        let Correlation { spreads, variances, directions } = correlate(points, &center);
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
        let (outputs, tiles) = (self.outputs(), 1024 / points.columns() + 1);
        let (len, chunk) = (points.len() * outputs, tiles * LANES * outputs);
        let values = parallel::filled(len, chunk, 4 * points.columns(), |first, values| {
            let mut buffer = TileBuffer::new(points);
            for (index, rows) in (first / outputs / LANES..).zip(values.chunks_mut(LANES * outputs)) {
                let tile = buffer.tile(index);
                vectorized!(simd => self.apply_to_tile(simd, tile, rows));
            }
        });
        matrix(values, outputs)
    }

    #[inline(always)]
    fn apply_to_tile<S: Simd>(&self, simd: S, tile: Tile, rows: &mut [f64]) {
        // Only AVX-512 has the registers to share a load among four outputs.
        let shared = if S::f64s::LEN >= 8 { self.outputs() / 4 * 4 } else { 0 };
        for first in (0..shared).step_by(4) {
            self.write_outputs::<S, 4>(simd, tile, first, rows);
        }
        for first in shared..self.outputs() {
            self.write_outputs::<S, 1>(simd, tile, first, rows);
        }
    }

    /// Writes `N` columns of the result, from `first`, for the rows of one tile.
    #[inline(always)]
    fn write_outputs<S: Simd, const N: usize>(&self, simd: S, tile: Tile, first: usize, rows: &mut [f64]) {
        let mut sums = [Lanes::splat(simd, 0.0); N];
        for ((column, &center), weights) in
            tile.0.iter().zip(&self.center).zip(Points::of(&self.weights).rows())
        {
            let offset = Lanes::load(simd, column) - Lanes::splat(simd, center);
            for (sum, &weight) in sums.iter_mut().zip(&weights[first..][..N]) {
                *sum = *sum + offset * Lanes::splat(simd, weight);
            }
        }
        let mut columns = [Column::ZERO; N];
        for (column, sum) in columns.iter_mut().zip(sums) {
            *column = sum.to_column();
        }
        for (lane, row) in (0..LANES).zip(rows.chunks_exact_mut(self.outputs())) {
            row[first..][..N].iter_mut().zip(&columns).for_each(|(value, column)| *value = column.0[lane]);
        }
    }
}

/// The columns' standard deviations, and the eigenvalues and eigenvectors of their correlations.
struct Correlation {
    spreads: Vec<f64>,
    variances: Vec<f64>,
    directions: Array2<f64>,
}

/// The standard deviation, or 1 for a constant column, so that it is safe to divide by.
fn spread(variance: f64) -> f64 {
    if variance > 0.0 { variance.sqrt() } else { 1.0 }
}

fn correlate_columns(points: Points, means: &[f64]) -> Correlation {
    let mut correlation = covariance(points, means);
    let spreads: Vec<f64> = correlation.diag().iter().copied().map(spread).collect();
    correlation.indexed_iter_mut().for_each(|((a, b), value)| *value /= spreads[a] * spreads[b]);
    let (variances, directions) = symmetric_eigen(&correlation);
    Correlation { spreads, variances, directions }
}

/// With fewer rows than columns, the Gram matrix of the rows is smaller, and has the same eigenvalues.
fn correlate_rows(points: Points, means: &[f64]) -> Correlation {
    let (rows, columns, degrees) = (points.len(), points.columns(), (points.len().max(2) - 1) as f64);
    let variances = column_variances(points, means);
    let spreads: Vec<f64> =
        variances.iter().map(|variance| spread(variance * rows as f64 / degrees)).collect();
    let transposed = Array2::from_shape_fn((columns, rows), |(column, row)| {
        (points.row(row)[column] - means[column]) / (spreads[column] * degrees.sqrt())
    });
    let (transposed, zeros) = (Points::of(&transposed), vec![0.0; rows]);
    let (variances, vectors) = symmetric_eigen(&(covariance(transposed, &zeros) * (columns - 1) as f64));
    // If v is a unit eigenvector of X·Xᵀ with eigenvalue λ, then Xᵀ·v / √λ is one of Xᵀ·X.
    let lengths: Vec<f64> = variances.iter().copied().map(spread).collect();
    let directions = LinearMap::new(zeros, vectors / ndarray::aview1(&lengths)).apply(transposed);
    Correlation { spreads, variances, directions }
}

/// The sample covariance of the columns about their `means`, over n − 1.
pub fn covariance(points: Points, means: &[f64]) -> Array2<f64> {
    let columns = points.columns();
    let steps = columns * (columns + 16);
    let mut products = parallel::sum_ranges(points.len(), columns * columns, steps, |rows, sums| {
        let (mut buffer, mut batch) = (TileBuffer::new(points), batch_of(columns));
        for first in rows.clone().step_by(BATCH * LANES) {
            // Centre a batch of tiles, with zeros in the padding, and add up its products.
            let starts = (first..rows.end).step_by(LANES).take(BATCH);
            for (slot, start) in starts.clone().enumerate() {
                let tile = buffer.tile(start / LANES);
                vectorized!(simd => for ((column, &mean), offsets) in tile.0.iter().zip(means).zip(&mut batch) {
                    let offset = Lanes::load(simd, column) - Lanes::splat(simd, mean);
                    offsets[slot] = offset.first(simd, rows.end - start).to_column();
                });
            }
            add_products(&batch, starts.len(), columns, sums);
        }
    });
    mirror(&mut products, columns);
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
fn fix_signs(vectors: &mut Array2<f64>) {
    for mut vector in vectors.columns_mut() {
        let largest = argmax(vector.iter().map(|value| value.abs())).unwrap_or(0);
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
        fn whitened_rows_have_unit_covariance(rows in prop_oneof![any_rows(40..100), testing::wide_rows(2..16)]) {
            let whitened = LinearMap::whitening(Points::of(&rows)).apply(Points::of(&rows));
            let whitened = Points::of(&whitened);
            for ((a, b), value) in covariance(whitened, &column_means(whitened)).indexed_iter() {
                prop_assert!((value - f64::from(a == b)).abs() < 1e-9);
            }
        }
    }
}
