//! A search in single precision, with half the memory traffic and a quarter of the arithmetic.
//!
//! It ranks centres by |c|² − 2·x·c, which is inexact and differs between SIMD levels. So it only
//! filters: a row whose two best centres are within the error bound goes to the exact search.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::chunk::{self, Chunk, Labels, Search};
use crate::numeric::lanes::{LANES, Lanes, set_bits};
use crate::numeric::nearest::CHUNK;
use crate::numeric::simd::vectorized;
use crate::numeric::{Norm, column_means, parallel};

/// The centres that share one pass over a tile, where there are registers for so many.
const BATCH: usize = 8;

/// Covers the products that are too small for single precision.
const UNDERFLOW: f32 = 1e-30;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([f32; LANES]);

/// The rows as offsets from an origin among them.
pub struct Sketch {
    origin: Vec<f64>,
    /// For each chunk, and each tile in it: the rows' lengths, and then their columns.
    chunks: Vec<Vec<Column>>,
}

/// The centres as offsets from the same origin.
struct Centers {
    /// For each batch: |c|², and then −2·c column by column. The last is filled up with centres at infinity.
    batches: Vec<[f32; BATCH]>,
    /// The length of the longest.
    reach: f32,
}

/// Each row's best centre so far, with its score and that of the second best, for half a tile.
#[derive(Clone, Copy)]
struct Best<S: Simd> {
    label: i32x16<S>,
    least: f32x16<S>,
    next: f32x16<S>,
}

impl Sketch {
    pub fn new(Search { tiles, centers, .. }: Search) -> Self {
        let origin = column_means(centers);
        let chunks =
            parallel::map_ranges(tiles.tile_count(), CHUNK, 20 * LANES * tiles.columns(), |indices| {
                let mut columns = Vec::with_capacity(indices.len() * (tiles.columns() + 1));
                vectorized!(simd => for tile in indices.map(|index| tiles.tile(index)) {
                    columns.push(narrow(tile.distances(simd, Norm::Euclidean, [&origin])[0]));
                    for (column, &origin) in tile.0.iter().zip(&origin) {
                        columns.push(narrow(Lanes::load(simd, column) - Lanes::splat(simd, origin)));
                    }
                });
                columns
            });
        Self { origin, chunks }
    }

    /// Updates every row, and says how many calls were too close.
    pub fn update(&self, search: Search, chunks: &mut [Chunk]) -> usize {
        let centers = Centers::new(search, &self.origin);
        let close_calls = parallel::map_chunks(
            chunks,
            1,
            CHUNK * LANES * search.steps_a_row() / 2,
            |index, chunk| {
                let (chunk, mut stragglers) = (&mut chunk[0], Vec::new());
                vectorized!(simd => for (index, tile) in chunk.tiles().zip(self.chunks[index].chunks_exact(self.origin.len() + 1)) {
                    let (labels, sure) = centers.nearest(simd, tile);
                    chunk.relabel(simd, index, &labels, sure);
                    stragglers.extend(set_bits(!sure & search.real_lanes(index)).map(|lane| index * LANES + lane));
                });
                chunk.search_stragglers(&stragglers, |tile, _| chunk::nearest(tile, search.centers));
                stragglers.len()
            },
        );
        close_calls.into_iter().sum()
    }
}

#[inline(always)]
fn narrow<S: Simd>(values: Lanes<S>) -> Column {
    let mut narrowed = [0.0; LANES];
    for (narrow, wide) in narrowed.iter_mut().zip(values.to_column().0) {
        *narrow = wide as f32;
    }
    Column(narrowed)
}

#[inline(always)]
fn halves<S: Simd>(simd: S, column: &Column) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &column.0[..16]), f32x16::from_slice(simd, &column.0[16..])]
}

impl Centers {
    fn new(Search { centers, .. }: Search, origin: &[f64]) -> Self {
        let mut batches = vec![[0.0; BATCH]; centers.len().div_ceil(BATCH) * (origin.len() + 1)];
        let mut reach: f64 = 0.0;
        for (batch, first) in batches.chunks_exact_mut(origin.len() + 1).zip((0..).step_by(BATCH)) {
            batch[0] = [f32::INFINITY; BATCH];
            for (slot, center) in centers.rows().skip(first).take(BATCH).enumerate() {
                let offsets = center.iter().zip(origin).map(|(value, origin)| value - origin);
                batch[1..]
                    .iter_mut()
                    .zip(offsets.clone())
                    .for_each(|(column, offset)| column[slot] = (-2.0 * offset) as f32);
                let square: f64 = offsets.map(|offset| offset * offset).sum();
                (batch[0][slot], reach) = (square as f32, reach.max(square.sqrt()));
            }
        }
        Self { batches, reach: reach as f32 }
    }

    /// The labels of a tile's rows, and a bit for each that is sure.
    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S, tile: &[Column]) -> (Labels, u32) {
        let infinity = f32x16::splat(simd, f32::INFINITY);
        let mut best = [Best { label: i32x16::splat(simd, 0), least: infinity, next: infinity }; 2];
        for (batch, first) in self.batches.chunks_exact(tile.len()).zip((0..).step_by(BATCH)) {
            if S::f32s::LEN >= 16 {
                score::<S, BATCH>(simd, tile, batch, 0, first, &mut best);
            } else {
                for slot in (0..BATCH).step_by(2) {
                    score::<S, 2>(simd, tile, batch, slot, first, &mut best);
                }
            }
        }
        // A score's terms add up to at most (|x| + |c|)² in size. Each is rounded at most 2·d + 8 times,
        // by half an epsilon, and two scores are compared. If that square overflows, nothing is sure.
        let error = (2 * tile.len() + 6) as f32 * f32::EPSILON;
        let (mut labels, mut sure) = ([0; LANES], 0);
        for (half, (best, length)) in best.into_iter().zip(halves(simd, &tile[0])).enumerate() {
            let size = (length + self.reach) * 2.0;
            let bound = size * size * (error / 4.0) + UNDERFLOW;
            sure |= ((best.next - best.least).simd_gt(bound).to_bitmask() as u32) << (16 * half);
            best.label.store_slice(&mut labels[16 * half..][..16]);
        }
        (labels, sure)
    }
}

/// Scores the `N` centres of `batch` from `slot` on. The batch begins with centre `first`.
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "the error bound allows for either rounding")]
fn score<S: Simd, const N: usize>(
    simd: S,
    tile: &[Column],
    batch: &[[f32; BATCH]],
    slot: usize,
    first: usize,
    best: &mut [Best<S>; 2],
) {
    let mut scores = [[f32x16::splat(simd, 0.0); 2]; N];
    for (scores, &square) in scores.iter_mut().zip(&batch[0][slot..][..N]) {
        *scores = [f32x16::splat(simd, square); 2];
    }
    for (column, factors) in tile[1..].iter().zip(&batch[1..]) {
        let [low, high] = halves(simd, column);
        for (scores, &factor) in scores.iter_mut().zip(&factors[slot..][..N]) {
            *scores = [low.mul_add(factor, scores[0]), high.mul_add(factor, scores[1])];
        }
    }
    for (center, scores) in (first + slot..).zip(scores) {
        for (best, score) in best.iter_mut().zip(scores) {
            best.label = score.simd_lt(best.least).select(i32x16::splat(simd, center as i32), best.label);
            best.next = best.next.min(score.max(best.least));
            best.least = best.least.min(score);
        }
    }
}
