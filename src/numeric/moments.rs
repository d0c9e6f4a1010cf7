//! Weighted sums of rows' offsets and of their products, from which means and covariances come.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use ndarray::Array2;

use super::lanes::{Column, LANES, Lanes, fused};
use super::simd::vectorized;
use super::{Points, Tiles, matrix, parallel};

/// The tiles whose products are summed in registers before they go to memory.
pub(super) const BATCH: usize = 8;
/// Products are taken in squares of this many columns.
const SQUARE: usize = 4;

/// A value for each row of a batch of tiles.
type Batch = [Column; BATCH];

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
        let copies = parallel::partial_sums(rows) + 4;
        self.width(columns).saturating_mul(k).saturating_mul(copies * size_of::<f64>())
    }
}

impl Moments {
    /// The moments of each cluster's rows about its row of `origins`.
    pub fn of_clusters(tiles: &Tiles, labels: &[i32], origins: Points, shape: Shape) -> Vec<Self> {
        let weigh = |batch: Range<usize>, weights: &mut [Batch]| {
            weights.fill([Column([0.0; LANES]); BATCH]);
            for (row, &label) in labels[batch.start * LANES..].iter().take(batch.len() * LANES).enumerate() {
                weights[label as usize][row / LANES].0[row % LANES] = 1.0;
            }
            0.0
        };
        Self::weighted(tiles, origins, shape, weigh).1
    }

    /// The moments about each of `origins`, under the weights that `weigh` writes for each batch of tiles.
    /// What it returns is added up too.
    pub(super) fn weighted(
        tiles: &Tiles,
        origins: Points,
        shape: Shape,
        weigh: impl Fn(Range<usize>, &mut [Batch]) -> f64 + Sync,
    ) -> (f64, Vec<Self>) {
        let (k, columns) = (origins.len(), tiles.columns());
        let width = shape.width(columns);
        let sums = parallel::sum_ranges(tiles.len(), 1 + k * width, k * (2 * width + 40), |rows, sums| {
            let empty = [Column([0.0; LANES]); BATCH];
            let (mut weights, mut scaled) = (vec![empty; k], vec![empty; columns.next_multiple_of(SQUARE)]);
            let end = rows.end.div_ceil(LANES);
            for batch in (rows.start / LANES..end).step_by(BATCH).map(|first| first..end.min(first + BATCH)) {
                sums[0] += weigh(batch.clone(), &mut weights);
                for ((origin, weights), sums) in
                    origins.rows().zip(&weights).zip(sums[1..].chunks_exact_mut(width))
                {
                    let (firsts, products) = sums.split_at_mut(1 + columns);
                    vectorized!(simd => scale(simd, tiles, batch.clone(), origin, weights, &mut scaled, firsts));
                    vectorized!(simd => add_products(simd, &scaled, batch.len(), columns, shape, products));
                }
            }
        });
        (sums[0], sums[1..].chunks_exact(width).map(|sums| Self::unpack(sums, columns)).collect())
    }

    fn unpack(sums: &[f64], columns: usize) -> Self {
        let mut products = matrix(sums[1 + columns..].to_vec(), columns);
        for row in 0..products.nrows() {
            (0..row).for_each(|column| products[(column, row)] = products[(row, column)]);
        }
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

/// Adds the products of the first `tiles` of `scaled`: the diagonal, or at least the lower half.
#[inline(always)]
fn add_products<S: Simd>(
    simd: S,
    scaled: &[Batch],
    tiles: usize,
    columns: usize,
    shape: Shape,
    sums: &mut [f64],
) {
    match shape {
        Shape::Diagonal => {
            for (sum, values) in sums.iter_mut().zip(scaled) {
                let mut total = Lanes::splat(simd, 0.0);
                for column in &values[..tiles] {
                    total = Lanes::load(simd, column).mul_add(Lanes::load(simd, column), total);
                }
                *sum += total.fold().reduce_sum();
            }
        }
        // Only AVX-512 has the registers for a whole square. The bits are the same.
        Shape::Full if S::f64s::LEN >= 8 => add_lower_half::<S, SQUARE>(simd, scaled, tiles, columns, sums),
        Shape::Full => add_lower_half::<S, 2>(simd, scaled, tiles, columns, sums),
    }
}

#[inline(always)]
fn add_lower_half<S: Simd, const N: usize>(
    simd: S,
    scaled: &[Batch],
    tiles: usize,
    columns: usize,
    sums: &mut [f64],
) {
    let groups = &scaled.as_chunks::<N>().0[..columns.div_ceil(N)];
    for (down, left) in groups.iter().enumerate() {
        for (across, right) in groups[..=down].iter().enumerate() {
            let products = square_of_products(simd, left, right, tiles);
            for (row, products) in (down * N..columns).zip(&products) {
                for (column, product) in (across * N..=row).zip(products) {
                    sums[row * columns + column] += product.reduce_sum();
                }
            }
        }
    }
}

#[inline(always)]
fn square_of_products<S: Simd, const N: usize>(
    simd: S,
    left: &[Batch; N],
    right: &[Batch; N],
    tiles: usize,
) -> [[f64x8<S>; N]; N] {
    #[inline(always)]
    fn eight<S: Simd>(simd: S, batch: &Batch, index: usize) -> f64x8<S> {
        f64x8::load_array_ref(simd, &bytemuck::cast_ref::<Batch, [[f64; 8]; BATCH * LANES / 8]>(batch)[index])
    }
    let mut products = [[f64x8::splat(simd, 0.0); N]; N];
    for index in 0..tiles.min(BATCH) * LANES / 8 {
        for (products, left) in products.iter_mut().zip(left) {
            for (product, right) in products.iter_mut().zip(right) {
                *product = fused(eight(simd, left, index), eight(simd, right, index), *product);
            }
        }
    }
    products
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, ..testing::config() })]

        #[test]
        fn moments_match_plain_sums(rows in any_rows(2..3000), full: bool) {
            let points = Points::of(&rows);
            let labels: Vec<i32> = (0..points.len() as i32).map(|row| row % 2).collect();
            let shape = if full { Shape::Full } else { Shape::Diagonal };
            for (cluster, moments) in Moments::of_clusters(&Tiles::new(points), &labels, points.slice(0..2), shape).iter().enumerate() {
                let offsets = &rows.slice(ndarray::s![cluster..;2, ..]) - &rows.row(cluster);
                prop_assert_eq!(moments.weight, offsets.nrows() as f64);
                for ((a, b), product) in moments.products.indexed_iter() {
                    let plain = (&offsets.column(if full { a } else { b }) * &offsets.column(b)).sum();
                    prop_assert!((product - plain).abs() < 1e-8 && (moments.sums[b] - offsets.column(b).sum()).abs() < 1e-8);
                }
            }
        }
    }
}
