//! What swapping a medoid for another row would do to the total distance.
//!
//! Distances are computed on the fly, so memory stays linear. Most candidates are ruled out 32 at a time, a
//! lane each, by a lower bound on their change. Only the rest are costed exactly.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::numeric::distances::sketch::Sketch;
use crate::numeric::simd::{Column, LANES, Lanes, TileBuffer, vectorized};
use crate::numeric::{Norm, Points, Tiles, argmin, parallel};

/// Covers the rounding of a bound's sums, which are not added in the order of the exact ones.
const SLACK: f64 = 1e-10;

/// Fewer rows than these do not repay a sketch.
const LEAST_SKETCHED: usize = 256;

/// Medoids, and how near each row is to them.
pub(super) struct Medoids<'a> {
    points: Points<'a>,
    tiles: &'a Tiles,
    sketch: Option<Sketch>,
    norm: Norm,
    rows: Vec<usize>,
    two_nearest: Vec<TwoNearest>,
    cost: f64,
}

/// A row's two nearest medoids, and its distances to them.
#[derive(Clone, Copy, Default)]
struct TwoNearest {
    medoid: usize,
    fallback: usize,
    nearest: f64,
    second: f64,
}

/// The best swap that brings in one candidate.
pub(super) struct ProposedSwap {
    pub change: f64,
    pub candidate: usize,
    /// The position, among the medoids, of the one that goes.
    pub medoid: usize,
    distances: Vec<f64>,
}

impl<'a> Medoids<'a> {
    /// Starts from the given `rows`. `tiles` must be the layout of `points`.
    pub fn new(points: Points<'a>, tiles: &'a Tiles, norm: Norm, rows: Vec<usize>) -> Self {
        let sketch = (norm.for_ranking() == Norm::Squared && points.len() >= LEAST_SKETCHED)
            .then(|| Sketch::of_tiles(points, tiles));
        let two_nearest = vec![TwoNearest::default(); points.len()];
        let mut medoids = Self { points, tiles, sketch, norm, rows, two_nearest, cost: 0.0 };
        medoids.reassign(&(0..points.len()).collect::<Vec<_>>());
        medoids
    }

    /// The rows that are medoids.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The sum of the distances to the nearest medoids.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Makes later bounds tight, and slower, for data in which the sketch rules out too little.
    pub fn drop_sketch(&mut self) {
        self.sketch = None;
    }

    /// Finds the two nearest medoids of some `rows` afresh, and adds up the cost.
    fn reassign(&mut self, rows: &[usize]) {
        let medoids = self.points.select(&self.rows);
        let (medoids, steps) = (Points::of(&medoids), (self.rows.len() + 12) * (self.points.columns() + 2));
        let found = parallel::map_ranges(rows.len(), 4 * LANES, steps, |range| {
            let (mut buffer, mut found) = (TileBuffer::new(self.points), Vec::with_capacity(range.len()));
            vectorized!(simd => for rows in rows[range].chunks(LANES) {
                let ([first, fallback], [nearest, second]) = buffer.gather(rows).two_nearest(simd, self.norm, medoids);
                let (nearest, second) = (nearest.to_column().0, second.to_column().0);
                let of_lane = |lane: usize| TwoNearest {
                    medoid: first[lane] as usize,
                    fallback: fallback[lane] as usize,
                    nearest: nearest[lane],
                    second: second[lane],
                };
                found.extend((0..rows.len()).map(of_lane));
            });
            found
        });
        rows.iter()
            .zip(found.into_iter().flatten())
            .for_each(|(&row, two_nearest)| self.two_nearest[row] = two_nearest);
        self.cost = self.two_nearest.iter().map(|row| row.nearest).sum();
    }

    /// The best swap for a `candidate`. A row nearer to it than to its medoid gains whichever medoid goes.
    /// Any other loses only if its own goes, and then no more than the way to its second.
    pub fn best_swap(&self, candidate: usize) -> ProposedSwap {
        let distances = self.tiles.distances_to(self.points.row(candidate), self.norm);
        let (mut gain, mut losses) = (0.0, vec![0.0; self.rows.len()]);
        for (&distance, row) in distances.iter().zip(&self.two_nearest) {
            let change = if distance < row.second { distance } else { row.second } - row.nearest;
            gain += if change < 0.0 { change } else { 0.0 };
            losses[row.medoid] += if change > 0.0 { change } else { 0.0 };
        }
        let medoid = argmin(losses.iter().copied()).unwrap_or(0);
        ProposedSwap { change: gain + losses[medoid], candidate, medoid, distances }
    }

    /// Makes a swap. Only the rows that relied on the medoid that goes look at all the others again.
    pub fn swap(&mut self, ProposedSwap { candidate, medoid, distances, .. }: ProposedSwap) {
        self.rows[medoid] = candidate;
        let mut orphans = Vec::new();
        for (row, (two_nearest, distance)) in self.two_nearest.iter_mut().zip(distances).enumerate() {
            if two_nearest.medoid == medoid || two_nearest.fallback == medoid {
                orphans.push(row);
            } else if distance < two_nearest.nearest {
                *two_nearest = TwoNearest {
                    medoid,
                    fallback: two_nearest.medoid,
                    nearest: distance,
                    second: two_nearest.nearest,
                };
            } else if distance < two_nearest.second {
                (two_nearest.fallback, two_nearest.second) = (medoid, distance);
            }
        }
        self.reassign(&orphans);
    }

    /// For each row from `first`, a bound that the change of its [`Self::best_swap`] is not below. It gives at
    /// least `count` of them if there are so many.
    pub fn change_lower_bounds(&self, first: usize, count: usize) -> Vec<f64> {
        let (start, end) = (first / LANES, (first + count).div_ceil(LANES).min(self.tiles.tile_count()));
        let columns = self.points.columns() / if self.sketch.is_some() { 4 } else { 1 };
        // Where there are fewer tiles of candidates than threads, those share out the rows.
        let (tiles, parts) = (self.tiles.tile_count(), rayon::current_num_threads().div_ceil(end - start));
        let steps = LANES * self.points.len() * (columns + 8);
        let parts = if parallel::worth_sharing(steps / parts) { parts.min(tiles) } else { 1 };
        let sums = parallel::map_ranges((end - start) * parts, 1, steps / parts, |task| {
            let part = task.start % parts;
            self.sums_of_tile(start + task.start / parts, part * tiles / parts..(part + 1) * tiles / parts)
        });
        let bounds: Vec<[f64; LANES]> = sums.chunks(parts).map(ChangeSums::change_lower_bounds).collect();
        // A copy of a medoid changes nothing, though the sketch cannot tell.
        let candidates = bounds.as_flattened()[first % LANES..].iter().zip(&self.two_nearest[first..]);
        candidates.map(|(&bound, row)| if row.nearest == 0.0 { 0.0 } else { bound }).collect()
    }

    /// The sums for a tile of candidates, over some `tiles` of rows.
    fn sums_of_tile(&self, index: usize, tiles: Range<usize>) -> ChangeSums {
        let rows = tiles.start * LANES..self.two_nearest.len().min(tiles.end * LANES);
        let (two_nearest, mut losses) =
            (&self.two_nearest[rows.clone()], vec![Column::ZERO; self.rows.len()]);
        let gains = vectorized!(simd => {
            let mut gains = Lanes::splat(simd, 0.0);
            if let Some(sketch) = &self.sketch {
                let (candidates, root) = (sketch.tile(index), self.norm == Norm::Euclidean);
                let (squares, factor) = (candidates.squares(simd), self.norm.finish(1.0) as f32);
                for (tile, rows) in tiles.zip(two_nearest.chunks(LANES)) {
                    candidates.each_score(simd, sketch.tile(tile), rows.len(), #[inline(always)] |lane, scores| {
                        let [low, high] = [(scores[0] + squares[0]).max(0.0), (scores[1] + squares[1]).max(0.0)];
                        let distances = if root { [low.sqrt(), high.sqrt()] } else { [low * factor, high * factor] };
                        if let Some(row) = rows.get(lane) {
                            gains = gains + row.weigh(simd, Lanes::widen(distances), &mut losses);
                        }
                    });
                }
            } else {
                self.tiles.tile(index).each_distance(simd, self.norm, self.points.slice(rows), #[inline(always)] |row, distances| {
                    gains = gains + two_nearest[row].weigh(simd, distances, &mut losses);
                });
            }
            gains.to_column()
        });
        ChangeSums { gains, losses }
    }
}

impl TwoNearest {
    /// Adds the row's loss from candidates at these `distances` to its medoid's, and gives its gain.
    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, distances: Lanes<S>, losses: &mut [Column]) -> Lanes<S> {
        let (zero, loss) = (Lanes::splat(simd, 0.0), &mut losses[self.medoid]);
        let change = distances.min(Lanes::splat(simd, self.second)) - Lanes::splat(simd, self.nearest);
        *loss = (Lanes::load(simd, loss) + change.max(zero)).to_column();
        change.min(zero)
    }
}

/// The sums of [`Medoids::best_swap`] over some rows, for a candidate in each lane.
struct ChangeSums {
    gains: Column,
    losses: Vec<Column>,
}

impl ChangeSums {
    fn change_lower_bounds(parts: &[Self]) -> [f64; LANES] {
        vectorized!(simd => {
            let zero = Lanes::splat(simd, 0.0);
            let (mut gains, mut least) = (zero, Lanes::splat(simd, f64::INFINITY));
            for medoid in 0..parts[0].losses.len() {
                let mut loss = zero;
                for part in parts {
                    loss = loss + Lanes::load(simd, &part.losses[medoid]);
                }
                least = least.min(loss);
            }
            for part in parts {
                gains = gains + Lanes::load(simd, &part.gains);
            }
            (gains * Lanes::splat(simd, 1.0 + SLACK) + least * Lanes::splat(simd, 1.0 - SLACK)).to_column().0
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_norm, any_rows, naive_nearest, wide_rows};

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn swaps_match_trying_every_swap_and_keep_to_their_bounds(
            rows in prop_oneof![any_rows(5..70), any_rows(256..300), wide_rows(256..270)],
            k in 1..5usize,
            norm in any_norm(),
        ) {
            let (points, tiles) = (Points::of(&rows), Tiles::new(Points::of(&rows)));
            let mut medoids = Medoids::new(points, &tiles, norm, (0..k).collect());
            for candidate in (k..points.len()).step_by(points.len() / 9 + 1) {
                let cost_without = |gone: usize| -> f64 {
                    let mut rows = medoids.rows().to_vec();
                    rows[gone] = candidate;
                    naive_nearest(points, Points::of(&points.select(&rows)), norm).distances.iter().sum()
                };
                let (proposed, least) = (medoids.best_swap(candidate), (0..k).map(cost_without).fold(f64::INFINITY, f64::min));
                prop_assert!((medoids.cost() + proposed.change - least).abs() < 1e-9);
                prop_assert!(medoids.change_lower_bounds(candidate, 1)[0] <= proposed.change);
                medoids.swap(proposed);
                prop_assert!((medoids.cost() - least).abs() < 1e-9);
            }
        }
    }
}
