//! The sufficient statistics of the M step: the weighted count, sum and sum of products of the rows.
//!
//! They are taken in one pass, about an origin near the mean (the shifted data algorithm: Chan, Golub and
//! LeVeque, 1983). The correction for the true mean is then small, and cancels few digits.

use std::ops::Range;

use fearless_simd::prelude::*;
use ndarray::Array2;

use crate::numeric::linalg::products::{BATCH, Batch, add_products, batch_of, mirror};
use crate::numeric::simd::{Column, LANES, Lanes, vectorized};
use crate::numeric::{Points, Tiles, matrix, parallel};

/// Which products of two columns are wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Those of each column with itself.
    Diagonal,
    /// All of them.
    Full,
}

/// Weighted sums over the rows, of their offsets from an origin near their mean.
#[derive(Debug, Clone)]
pub struct Moments {
    /// The sum of the weights.
    pub weight: f64,
    /// The sum of each column.
    pub sums: Vec<f64>,
    /// The sums of products: a symmetric matrix, or its diagonal as one row.
    pub products: Array2<f64>,
}

impl Shape {
    /// The numbers in the moments of so many `columns`.
    fn width(self, columns: usize) -> usize {
        1 + columns + if self == Self::Full { columns.saturating_mul(columns) } else { columns }
    }

    /// About how many bytes the moments about k origins take while they are summed and used.
    pub fn memory(self, rows: usize, columns: usize, k: usize) -> usize {
        parallel::memory_of_sums(rows, self.width(columns).saturating_mul(k))
    }
}

impl Moments {
    /// The moments of each cluster's rows about its row of `origins`.
    pub fn of_clusters(tiles: &Tiles, labels: &[i32], origins: Points, shape: Shape) -> Vec<Self> {
        let (_, moments) = Self::weighted(tiles, origins, shape, |batch, weights| {
            weights.fill([Column::ZERO; BATCH]);
            for (row, &label) in labels[batch.start * LANES..].iter().take(batch.len() * LANES).enumerate() {
                weights[label as usize][row / LANES].0[row % LANES] = 1.0;
            }
            0.0
        });
        moments
    }

    /// The moments about each of `origins`, under the weights that `weigh` writes for each batch of tiles.
    /// Also gives the sum of what `weigh` returns, which in the E step is the log-likelihood.
    pub(super) fn weighted(
        tiles: &Tiles,
        origins: Points,
        shape: Shape,
        weigh: impl Fn(Range<usize>, &mut [Batch]) -> f64 + Sync,
    ) -> (f64, Vec<Self>) {
        let (k, columns) = (origins.len(), tiles.columns());
        let width = shape.width(columns);
        // One flat vector: the sum of `weigh`, then for each origin its weight, column sums and products.
        let sums = parallel::sum_ranges(tiles.len(), 1 + k * width, k * (2 * width + 40), |rows, sums| {
            let (mut weights, mut scaled) = (vec![[Column::ZERO; BATCH]; k], batch_of(columns));
            let end = rows.end.div_ceil(LANES);
            for batch in (rows.start / LANES..end).step_by(BATCH).map(|first| first..end.min(first + BATCH)) {
                sums[0] += weigh(batch.clone(), &mut weights);
                for ((origin, weights), sums) in
                    origins.rows().zip(&weights).zip(sums[1..].chunks_exact_mut(width))
                {
                    let (firsts, products) = sums.split_at_mut(1 + columns);
                    vectorized!(simd => scale(simd, tiles, batch.clone(), origin, weights, &mut scaled, firsts));
                    match shape {
                        Shape::Diagonal => add_squares(&scaled, batch.len(), products),
                        Shape::Full => add_products(&scaled, batch.len(), columns, products),
                    }
                }
            }
        });
        (sums[0], sums[1..].chunks_exact(width).map(|sums| Self::unpack(sums, columns)).collect())
    }

    fn unpack(sums: &[f64], columns: usize) -> Self {
        let mut products = sums[1 + columns..].to_vec();
        // Only the lower half of a full matrix was summed.
        if products.len() > columns {
            mirror(&mut products, columns);
        }
        let products = matrix(products, columns);
        Self { weight: sums[0], sums: sums[1..=columns].to_vec(), products }
    }
}

/// Writes each offset times the root of its weight, so that a product of two carries the weight once.
/// Adds the weights, and then each column's weighted offsets, to `sums`.
#[inline(always)]
fn scale<S: Simd>(
    simd: S,
    tiles: &Tiles,
    batch: Range<usize>,
    origin: &[f64],
    weights: &Batch,
    scaled: &mut [Batch],
    sums: &mut [f64],
) {
    let (mut roots, mut total) = (*weights, Lanes::splat(simd, 0.0));
    for root in &mut roots[..batch.len()] {
        total = total + Lanes::load(simd, root);
        *root = Lanes::load(simd, root).sqrt().to_column();
    }
    sums[0] += total.fold().reduce_sum();
    for (column, ((&origin, scaled), sum)) in origin.iter().zip(scaled).zip(&mut sums[1..]).enumerate() {
        let mut total = Lanes::splat(simd, 0.0);
        for ((index, root), scaled) in batch.clone().zip(&roots).zip(scaled) {
            let root = Lanes::load(simd, root);
            let value = (Lanes::load(simd, &tiles.tile(index).0[column]) - Lanes::splat(simd, origin)) * root;
            (*scaled, total) = (value.to_column(), value.mul_add(root, total));
        }
        *sum += total.fold().reduce_sum();
    }
}

/// Adds the squares in each column, over the first `tiles` of `scaled`.
fn add_squares(scaled: &[Batch], tiles: usize, sums: &mut [f64]) {
    vectorized!(simd => for (sum, values) in sums.iter_mut().zip(scaled) {
        let mut total = Lanes::splat(simd, 0.0);
        for column in &values[..tiles] {
            total = Lanes::load(simd, column).mul_add(Lanes::load(simd, column), total);
        }
        *sum += total.fold().reduce_sum();
    });
}
