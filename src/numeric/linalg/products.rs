//! The sums of the products of every two columns, Xᵀ·X, from which covariances come. BLAS calls it `syrk`.
//!
//! It is blocked for the registers and for the cache, and only the lower half is computed. Invariant: each sum
//! runs over eight fixed lanes that are added in a fixed order, so `SQUARE` and `PANEL` change no bit. `BATCH` does.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::numeric::simd::{Column, LANES, fused, vectorized};

/// The tiles whose products are summed in registers before they go to memory.
pub(crate) const BATCH: usize = 8;
/// Products are taken in squares of this many columns.
const SQUARE: usize = 4;
/// The columns that stay in the cache while all others pass them.
const PANEL: usize = 128;

/// A value for each row of a batch of tiles.
pub(crate) type Batch = [Column; BATCH];

/// Room for a batch of so many `columns`, as [`add_products`] wants it.
pub(crate) fn batch_of(columns: usize) -> Vec<Batch> {
    vec![[Column::ZERO; BATCH]; columns.next_multiple_of(SQUARE)]
}

/// Adds the products over the first `tiles` of a `batch` to the lower half of `sums`, a matrix of `columns`.
pub(crate) fn add_products(batch: &[Batch], tiles: usize, columns: usize, sums: &mut [f64]) {
    vectorized!(simd => add_by_level(simd, batch, tiles, columns, sums));
}

/// Copies the lower half of a square matrix of `columns` onto the upper.
pub(crate) fn mirror(matrix: &mut [f64], columns: usize) {
    for row in 0..columns {
        (0..row).for_each(|column| matrix[column * columns + row] = matrix[row * columns + column]);
    }
}

#[inline(always)]
fn add_by_level<S: Simd>(simd: S, batch: &[Batch], tiles: usize, columns: usize, sums: &mut [f64]) {
    // Only AVX-512 has the registers for a whole square. The bits are the same.
    if S::f64s::LEN >= 8 {
        add_lower_half::<S, SQUARE>(simd, batch, tiles, columns, sums);
    } else {
        add_lower_half::<S, 2>(simd, batch, tiles, columns, sums);
    }
}

#[inline(always)]
fn add_lower_half<S: Simd, const N: usize>(
    simd: S,
    batch: &[Batch],
    tiles: usize,
    columns: usize,
    sums: &mut [f64],
) {
    let groups = &batch.as_chunks::<N>().0[..columns.div_ceil(N)];
    // A panel of columns stays in the cache while every group at or below it passes by.
    for first in (0..groups.len()).step_by(PANEL / N) {
        for (down, left) in groups.iter().enumerate().skip(first) {
            for (across, right) in groups[..=down].iter().enumerate().skip(first).take(PANEL / N) {
                let products = square_of_products(simd, left, right, tiles);
                for (row, products) in (down * N..columns).zip(products) {
                    // A square on the diagonal is cut off there.
                    let sums = &mut sums[row * columns..][..=row][across * N..];
                    sums.iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
                }
            }
        }
    }
}

/// The dot product of each of the `left` columns with each of the `right`, over the first `tiles`.
#[inline(always)]
fn square_of_products<S: Simd, const N: usize>(
    simd: S,
    left: &[Batch; N],
    right: &[Batch; N],
    tiles: usize,
) -> [[f64; N]; N] {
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
    let mut sums = [[0.0; N]; N];
    for (sums, products) in sums.iter_mut().zip(products) {
        // Adding neighbouring lanes of two vectors at once takes a fraction of the shuffles. Three rounds
        // leave four vectors as four totals. With N = 2, `% N` repeats the two.
        let quarters = add_neighbors(
            add_neighbors(products[0], products[1]),
            add_neighbors(products[2 % N], products[3 % N]),
        );
        sums.copy_from_slice(&add_neighbors(quarters, quarters).to_array()[..N]);
    }
    sums
}

/// The sums of adjacent lanes: four from `a`, then four from `b`.
#[inline(always)]
fn add_neighbors<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    let (even, odd) = a.deinterleave(b);
    even + odd
}
