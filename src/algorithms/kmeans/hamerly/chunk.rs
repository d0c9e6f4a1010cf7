//! One thread's part of an assignment step: a run of tiles, their labels, and the rows that change cluster.
//!
//! A row takes the cheapest of three ways. Its bound holds, and it is skipped. Or its whole tile is searched in
//! the sketch. Or it is a *straggler*, which is gathered into a tile with others and searched exactly.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::margins::{self, Labels, SketchedCenters};
use crate::numeric::distances::sketch::Sketch;
use crate::numeric::simd::{LANES, TileBuffer, first_lanes, prefetch, read_ahead, set_bits, vectorized};
use crate::numeric::{Changes, ClusterSums, Move, Norm, Points, Tiles};

/// Updating the sums for one row that moved costs about as much as summing this many rows afresh.
const ROWS_PER_MOVE: usize = 20;

/// The search of one run of tiles.
pub struct Chunk<'a> {
    first_tile: usize,
    labels: &'a mut [Labels],
    points: Points<'a>,
    /// The sums of the clusters before, unless these are the first labels.
    sums: Option<&'a ClusterSums>,
    /// The rows that have moved. They are listed only while there are at most `most_moves`.
    moved: usize,
    most_moves: usize,
    moves: Vec<Move>,
}

/// What a chunk's search did.
pub struct ChunkUpdate {
    pub moved: usize,
    /// What the moves add to the sums, unless there are none, or so many that summing afresh is quicker.
    pub changes: Option<Changes>,
    /// The steps that it took.
    pub spent: usize,
}

/// What all chunks need to search only their expired rows.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub sketch: &'a Sketch,
    pub centers: Points<'a>,
    /// `None` if a centre is out of the sketch's range, and then every expired row is a straggler.
    pub sketched: Option<&'a SketchedCenters>,
    /// The most that any margin can have shrunk, over all updates so far.
    pub drift: f32,
    /// Whether expiries are read and renewed. If not, every row is searched.
    pub uses_bounds: bool,
}

impl Filter<'_> {
    /// The steps to search a tile of the sketch.
    pub fn steps_per_tile(self) -> usize {
        LANES * (self.centers.len().max(8) + 4) * (self.centers.columns() / 4 + 3)
    }

    /// The steps to fetch one row from wherever it lies, and search it exactly.
    pub fn steps_per_straggler(self) -> usize {
        (self.centers.len() + 12) * (self.centers.columns() + 2) + 400
    }
}

impl<'a> Chunk<'a> {
    /// The `labels` of `points`, from `first_tile` on.
    pub fn new(
        first_tile: usize,
        labels: &'a mut [Labels],
        points: Points<'a>,
        sums: Option<&'a ClusterSums>,
    ) -> Self {
        let rows = (labels.len() * LANES).min(points.len() - first_tile * LANES);
        let most_moves = sums.map_or(0, |_| rows / ROWS_PER_MOVE);
        Self { first_tile, labels, points, sums, moved: 0, most_moves, moves: Vec::new() }
    }

    pub fn search_all(mut self, tiles: &Tiles, centers: Points) -> ChunkUpdate {
        vectorized!(simd => for index in self.first_tile..self.first_tile + self.labels.len() {
            self.relabel(simd, index, &tiles.tile(index).nearest(simd, Norm::Squared, centers), u32::MAX);
        });
        self.finish(0)
    }

    /// Searches the rows whose margins have expired, and renews their `expiry`.
    pub fn search_expired(mut self, filter: Filter, expiry: &mut [[f32; LANES]]) -> ChunkUpdate {
        let Filter { sketch, sketched, drift, uses_bounds, .. } = filter;
        let (mut stragglers, mut sketches) = (Vec::new(), 0);
        // From this many expired rows, searching their whole tile in the sketch is quicker than gathering them.
        let break_even = filter.steps_per_tile().div_ceil(filter.steps_per_straggler()) as u32;
        vectorized!(simd => for (index, expiry) in (self.first_tile..).zip(&mut *expiry) {
            let mut expired = self.real_lanes(index);
            if uses_bounds {
                read_ahead(simd, &*expiry);
                expired &= !bits_above(simd, expiry, drift);
            }
            if let Some(centers) = sketched && expired.count_ones() >= break_even {
                sketch.tile(index).read_ahead(simd);
                read_ahead(simd, &self.labels[index - self.first_tile]);
                let (labels, sure, margins) = centers.estimate(simd, sketch.tile(index));
                if uses_bounds {
                    *expiry = margins::expiry(margins, drift);
                }
                self.relabel(simd, index, &labels, sure);
                // Where the sketch cannot tell the two nearest centres apart, the row becomes a straggler.
                (expired, sketches) = (!sure & self.real_lanes(index), sketches + 1);
            }
            // Stragglers lie scattered, so their rows are requested now and read after the loop.
            for lane in set_bits(expired) {
                prefetch(simd, self.points.row(index * LANES + lane).as_ptr());
                stragglers.push(index * LANES + lane);
            }
        });
        self.search_stragglers(filter, &stragglers, expiry.as_flattened_mut());
        self.finish(sketches * filter.steps_per_tile() + stragglers.len() * filter.steps_per_straggler())
    }

    /// Gathers `rows` into tiles and searches them exactly.
    fn search_stragglers(&mut self, filter: Filter, rows: &[usize], expiry: &mut [f32]) {
        let (mut buffer, first_row) = (TileBuffer::new(self.points), self.first_tile * LANES);
        for rows in rows.chunks(LANES) {
            let (labels, expiries) = margins::measure(buffer.gather(rows), filter.centers, filter.drift);
            for ((&row, to), new_expiry) in rows.iter().zip(labels).zip(expiries) {
                let from = std::mem::replace(&mut self.labels.as_flattened_mut()[row - first_row], to);
                expiry[row - first_row] = new_expiry;
                self.moves.extend((from != to).then_some(Move { row, from, to }));
                self.moved += usize::from(from != to);
            }
        }
    }

    /// A bit for each lane of a tile that holds a real row.
    #[inline(always)]
    fn real_lanes(&self, tile: usize) -> u32 {
        first_lanes(self.points.len() - tile * LANES)
    }

    /// Stores the `new` labels of some `lanes` of a tile, and records the rows that move.
    #[inline(always)]
    fn relabel<S: Simd>(&mut self, simd: S, tile: usize, new: &Labels, lanes: u32) {
        let (lanes, mut differing) = (lanes & self.real_lanes(tile), 0);
        let old = &mut self.labels[tile - self.first_tile];
        let before = *old;
        // For each half of the tile: see which labels differ, and blend in those of `lanes`.
        for start in [0, 16] {
            let (was, now) = (
                i32x16::from_slice(simd, &old[start..][..16]),
                i32x16::from_slice(simd, &new[start..][..16]),
            );
            differing |= (was.simd_ne(now).to_bitmask() as u32) << start;
            mask32x16::from_bitmask(simd, u64::from(lanes >> start))
                .select(now, was)
                .store_slice(&mut old[start..][..16]);
        }
        self.moved += (differing & lanes).count_ones() as usize;
        if self.moved <= self.most_moves {
            for lane in set_bits(differing & lanes) {
                // `finish` reads the row, to move it between the sums.
                let row = tile * LANES + lane;
                prefetch(simd, self.points.values().as_ptr().wrapping_add(row * self.points.columns()));
                self.moves.push(Move { row, from: before[lane], to: new[lane] });
            }
        }
    }

    fn finish(mut self, spent: usize) -> ChunkUpdate {
        let sums = self.sums.filter(|_| (1..=self.most_moves).contains(&self.moved));
        let changes = sums.map(|sums| {
            // Which rows were stragglers varies with the SIMD level, and must not show in the sums.
            self.moves.sort_by_key(|moved| moved.row);
            sums.changes(self.points, &self.moves)
        });
        ChunkUpdate { moved: self.moved, changes, spent }
    }
}

/// A bit for each of `values` that is above `limit`.
#[inline(always)]
fn bits_above<S: Simd>(simd: S, values: &[f32; LANES], limit: f32) -> u32 {
    let (low, high) = (f32x16::from_slice(simd, &values[..16]), f32x16::from_slice(simd, &values[16..]));
    low.simd_gt(limit).to_bitmask() as u32 | (high.simd_gt(limit).to_bitmask() as u32) << 16
}
