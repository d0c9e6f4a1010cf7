//! Skipping the rows that cannot have changed cluster.
//!
//! A row's margin is the way from its nearest centre to its second. It keeps its cluster until the
//! centres have moved by that much (Hamerly, 2010). Margins are rounded down, and moves up.

use super::chunk::{Chunk, Labels, Search};
use crate::numeric::lanes::{Column, LANES, Lanes, set_bits};
use crate::numeric::nearest::CHUNK;
use crate::numeric::simd::vectorized;
use crate::numeric::tiles::Tile;
use crate::numeric::{Norm, Points, Tiles, parallel};

/// Far more than the relative error of a distance, and far less than any margin that matters.
const ROUNDING: f64 = 1e-9;

/// Moves smaller than this vanish when squared.
const UNDERFLOW: f64 = 1e-150;

/// The tiles whose margins tell whether keeping them for all would pay.
const PROBED_TILES: usize = 4;

/// The steps to see that a row can be skipped.
const STEPS_TO_SKIP: usize = 10;

pub struct Margins {
    /// The most that any margin can have shrunk, over all updates so far.
    drift: f64,
    /// The drift at which each row must be looked at again.
    expiry: Vec<Column>,
    /// How many rows the last update searched.
    searched: usize,
}

/// The most that a margin shrinks when the centres go from `old` to `new`. At worst a row's own
/// centre moves away from it, and another toward it.
pub fn shrinkage(old: Points, new: Points) -> f64 {
    let (mut longest, mut second) = (0.0_f64, 0.0_f64);
    vectorized!(_ => for (old, new) in old.rows().zip(new.rows()) {
        let moved = Norm::Euclidean.between(old, new);
        (longest, second) = (longest.max(moved), second.max(longest.min(moved)));
    });
    longest + second
}

/// The mean cost of a row, while margins shrink by `step` in each update. Where clusters overlap in
/// many columns, margins are so thin that they pay only at the very end.
pub fn steps_a_row(search: Search, step: f64) -> f64 {
    let probe = |probe: usize| {
        measure(search.tiles.tile(probe * search.tiles.tile_count() / PROBED_TILES), search.centers).1.0
    };
    let expiring: f64 =
        (0..PROBED_TILES).flat_map(probe).map(|margin| if margin > step { step / margin } else { 1.0 }).sum();
    expiring / (PROBED_TILES * LANES) as f64 * search.steps_a_straggler() as f64 + STEPS_TO_SKIP as f64
}

/// The labels of a tile's rows, and their margins.
fn measure(tile: Tile, centers: Points) -> (Labels, Column) {
    vectorized!(simd => {
        let (labels, nearest, second) = tile.two_nearest(simd, Norm::Euclidean, centers);
        (labels, (second * Lanes::splat(simd, 1.0 - ROUNDING) - nearest).to_column())
    })
}

impl Margins {
    pub fn expired(tiles: &Tiles) -> Self {
        Self { drift: 0.0, expiry: vec![Column([0.0; LANES]); tiles.tile_count()], searched: tiles.len() }
    }

    pub fn shrink(&mut self, step: f64) {
        self.drift = (self.drift + step) * (1.0 + ROUNDING) + UNDERFLOW;
    }

    pub fn update(&mut self, search: Search, chunks: &mut [Chunk]) {
        let steps = self.searched * search.steps_a_straggler() / chunks.len() + STEPS_TO_SKIP * CHUNK * LANES;
        let mut shares: Vec<_> = chunks.iter_mut().zip(self.expiry.chunks_mut(CHUNK)).collect();
        let searched = parallel::map_chunks(&mut shares, 1, steps, |_, share| {
            recheck(share[0].0, share[0].1, self.drift)
        });
        self.searched = searched.into_iter().sum();
    }
}

/// Searches the rows that have expired, and says how many that took. A tile with many of them is
/// searched where it lies.
fn recheck(chunk: &mut Chunk, expiry: &mut [Column], drift: f64) -> usize {
    let (search, first_row) = (chunk.search, chunk.first_tile * LANES);
    let (mut searched, mut stragglers) = (0, Vec::new());
    vectorized!(simd => for (index, expiry) in chunk.tiles().zip(&mut *expiry) {
        let expired = Lanes::load(simd, expiry).le(Lanes::splat(simd, drift)).to_bits() & search.real_lanes(index);
        if expired.count_ones() as usize * search.steps_a_straggler() >= LANES * search.steps_a_row() {
            let (labels, margins) = measure(search.tiles.tile(index), search.centers);
            *expiry = (Lanes::load(simd, &margins) + Lanes::splat(simd, drift)).to_column();
            chunk.relabel(simd, index, &labels, u32::MAX);
            searched += LANES;
        } else {
            stragglers.extend(set_bits(expired).map(|lane| index * LANES + lane));
        }
    });
    let expiry: &mut [f64] = bytemuck::cast_slice_mut(expiry);
    chunk.search_stragglers(&stragglers, |tile, rows| {
        let (labels, margins) = measure(tile, search.centers);
        rows.iter().zip(margins.0).for_each(|(row, margin)| expiry[row - first_row] = margin + drift);
        labels
    });
    searched + stragglers.len()
}
