//! Turns rows into tiles, by transposing squares of 8 × 8 values in registers.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lanes::{Column, LANES};
use super::vectorized;
use crate::numeric::Points;

/// The rows of a tile, of `len` in all. The last is repeated to fill it.
#[inline(always)]
pub(super) fn rows_of_tile(index: usize, len: usize) -> [usize; LANES] {
    std::array::from_fn(|lane| (index * LANES + lane).min(len - 1))
}

/// Writes 1 to 32 `rows` into the columns of a `tile`. The last is repeated to fill it.
pub(super) fn lay_out(points: Points, rows: &[usize], tile: &mut [Column]) {
    let (values, width) = (points.values(), points.columns());
    vectorized!(simd => for first_lane in (0..LANES).step_by(8) {
        let mut starts = [0; 8];
        for (lane, start) in (first_lane..).zip(&mut starts) {
            *start = rows[lane.min(rows.len() - 1)] * width;
        }
        // A square reads eight values from each row, and so may run on into the next. At the end of the data
        // there is no next, and those rows are copied value by value, as very narrow ones are.
        if width > 2 && starts.iter().all(|start| start + width.next_multiple_of(8) <= values.len()) {
            for (first, columns) in (0..).step_by(8).zip(tile.chunks_mut(8)) {
                let mut square = [f64x8::splat(simd, 0.0); 8];
                for (vector, start) in square.iter_mut().zip(starts) {
                    *vector = f64x8::from_slice(simd, &values[start + first..][..8]);
                }
                for (offset, vector) in shuffled(shuffled(shuffled(square))).into_iter().enumerate() {
                    if let Some(column) = columns.get_mut(offset) {
                        vector.store_slice(&mut column.0[first_lane..][..8]);
                    }
                }
            }
        } else {
            for (offset, column) in tile.iter_mut().enumerate() {
                for (value, start) in column.0[first_lane..][..8].iter_mut().zip(starts) {
                    *value = values[start + offset];
                }
            }
        }
    });
}

/// A perfect shuffle of 64 values. Three of them transpose the square.
#[inline(always)]
fn shuffled<S: Simd>([a, b, c, d, e, f, g, h]: [f64x8<S>; 8]) -> [f64x8<S>; 8] {
    let ((a, e), (b, f), (c, g), (d, h)) =
        (a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h));
    [a, e, b, f, c, g, d, h]
}
