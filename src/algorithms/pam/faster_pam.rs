//! The evaluation of swaps in FasterPAM (Schubert and Rousseeuw, 2021).
//!
//! With each row's two nearest medoids at hand, one pass over the rows gives the change in cost of swapping a
//! candidate for every one of the k medoids. The change is a gain that all k swaps share, plus a loss for the
//! medoid that goes. Invariant: `cache` holds those two medoids for every row, and `cost` the sum of the nearest.
//!
//! Distances are computed on the fly, so memory stays linear. The same sums, for 32 candidates at once and on a
//! [`Sketch`] where there is one, give lower bounds that rule out most candidates.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::pairs::{Pairs, Rows};
use crate::numeric::distances::sketch::Sketch;
use crate::numeric::simd::{Column, LANES, Lanes, TileBuffer, vectorized};
use crate::numeric::{Norm, Points, argmin, parallel};

/// Covers the rounding of a bound's sums, which are not added in the order of the exact ones.
const SLACK: f64 = 1e-10;

/// With fewer rows, building a sketch takes longer than it saves.
const LEAST_SKETCHED: usize = 256;

/// Medoids, and how near each row is to them.
pub(super) struct Medoids<'a> {
    pairs: Pairs<'a>,
    sketch: Option<Sketch>,
    rows: Vec<usize>,
    cache: Vec<TwoNearest>,
    cost: f64,
}

/// A row's two nearest medoids, and its distances to them.
#[derive(Clone, Copy, Default)]
struct TwoNearest {
    medoid: usize,
    second_medoid: usize,
    nearest: f64,
    second: f64,
}

/// The best swap that brings in one candidate.
pub(super) struct ProposedSwap {
    /// What it adds to the cost: negative if it helps.
    pub change: f64,
    pub candidate: usize,
    /// The position, among the medoids, of the one that goes.
    pub medoid: usize,
    /// From each row to the candidate, kept for [`Medoids::swap`].
    distances: Vec<f64>,
}

impl<'a> Medoids<'a> {
    /// Starts from the given `rows`.
    pub fn new(pairs: Pairs<'a>, rows: Vec<usize>) -> Self {
        let sketch = match pairs {
            Pairs::Measured(Rows { points, tiles, norm }) if norm.for_ranking() == Norm::Squared => {
                (points.len() >= LEAST_SKETCHED).then(|| Sketch::of_tiles(points, tiles))
            }
            _ => None,
        };
        let cache = vec![TwoNearest::default(); pairs.len()];
        let mut medoids = Self { pairs, sketch, rows, cache, cost: 0.0 };
        medoids.reassign(&(0..pairs.len()).collect::<Vec<_>>());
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
        let found = match self.pairs {
            Pairs::Measured(measured) => self.measure_two_nearest(measured, rows),
            Pairs::Given(matrix) => {
                vec![rows.iter().map(|&row| self.look_up_two_nearest(matrix.row(row))).collect()]
            }
        };
        for (&row, found) in rows.iter().zip(found.into_iter().flatten()) {
            self.cache[row] = found;
        }
        self.cost = self.cache.iter().map(|row| row.nearest).sum();
    }

    /// The two nearest medoids of a row with these `distances` to all rows.
    fn look_up_two_nearest(&self, distances: &[f64]) -> TwoNearest {
        let mut found = TwoNearest { nearest: f64::INFINITY, second: f64::INFINITY, ..TwoNearest::default() };
        self.rows.iter().enumerate().for_each(|(medoid, &row)| found.offer(medoid, distances[row]));
        found
    }

    /// The two nearest medoids of each of some `rows`, in runs.
    fn measure_two_nearest(&self, Rows { points, norm, .. }: Rows, rows: &[usize]) -> Vec<Vec<TwoNearest>> {
        let medoids = points.select(&self.rows);
        let (medoids, steps) = (Points::of(&medoids), (self.rows.len() + 12) * (points.columns() + 2));
        parallel::map_ranges(rows.len(), 4 * LANES, steps, |range| {
            let (mut buffer, mut found) = (TileBuffer::new(points), Vec::with_capacity(range.len()));
            vectorized!(simd => for rows in rows[range].chunks(LANES) {
                let ([first, other], [nearest, second]) = buffer.gather(rows).two_nearest(simd, norm, medoids);
                let (nearest, second) = (nearest.to_column().0, second.to_column().0);
                found.extend((0..rows.len()).map(|lane| TwoNearest {
                    medoid: first[lane] as usize,
                    second_medoid: other[lane] as usize,
                    nearest: nearest[lane],
                    second: second[lane],
                }));
            });
            found
        })
    }

    /// The best of the k swaps that bring in `candidate`.
    pub fn best_swap(&self, candidate: usize) -> ProposedSwap {
        let distances = self.pairs.distances_to(candidate);
        let (mut gain, mut losses) = (0.0, vec![0.0; self.rows.len()]);
        for (&distance, row) in distances.iter().zip(&self.cache) {
            // If its own medoid goes, the row moves to the nearer of the candidate and its second.
            let change = if distance < row.second { distance } else { row.second } - row.nearest;
            // A row that is nearer to the candidate moves whichever medoid goes. Any other moves only if its own does.
            gain += if change < 0.0 { change } else { 0.0 };
            losses[row.medoid] += if change > 0.0 { change } else { 0.0 };
        }
        let medoid = argmin(losses.iter().copied()).unwrap_or(0);
        ProposedSwap { change: gain + losses[medoid], candidate, medoid, distances }
    }

    /// Makes a swap. Only the rows that had the old medoid among their two nearest need a full search.
    pub fn swap(&mut self, ProposedSwap { candidate, medoid, distances, .. }: ProposedSwap) {
        self.rows[medoid] = candidate;
        let mut stale = Vec::new();
        for (row, (own, distance)) in self.cache.iter_mut().zip(distances).enumerate() {
            if own.medoid == medoid || own.second_medoid == medoid {
                stale.push(row);
            } else {
                own.offer(medoid, distance);
            }
        }
        self.reassign(&stale);
    }

    /// Lower bounds on the change of [`Self::best_swap`], for `count` candidates from row `first` and for the
    /// rest of their last tile.
    pub fn change_lower_bounds(&self, first: usize, count: usize) -> Vec<f64> {
        let Pairs::Measured(measured @ Rows { points, tiles, .. }) = self.pairs else {
            // With the distances at hand, no bound is cheaper than the change itself.
            let count = count.min(self.cache.len() - first);
            return parallel::map_ranges(count, 1, 64 * self.cache.len(), |at| {
                self.best_swap(first + at.start).change
            });
        };
        let (start, end) = (first / LANES, (first + count).div_ceil(LANES).min(tiles.tile_count()));
        // On the sketch, a column costs a quarter as much.
        let columns = points.columns() / if self.sketch.is_some() { 4 } else { 1 };
        // With fewer tiles of candidates than threads, each tile's pass over the rows is cut into parts. The
        // bounds then vary with the thread count, which is harmless since they only filter.
        let (tiles, parts) = (tiles.tile_count(), rayon::current_num_threads().div_ceil(end - start));
        let steps = LANES * points.len() * (columns + 8);
        let parts = if parallel::worth_sharing(steps / parts) { parts.min(tiles) } else { 1 };
        let sums = parallel::map_ranges((end - start) * parts, 1, steps / parts, |task| {
            let part = task.start % parts;
            self.sums_of_tile(
                measured,
                start + task.start / parts,
                part * tiles / parts..(part + 1) * tiles / parts,
            )
        });
        let bounds: Vec<[f64; LANES]> = sums.chunks(parts).map(ChangeSums::change_lower_bounds).collect();
        // A copy of a medoid changes nothing, though the sketch cannot tell.
        let candidates = bounds.as_flattened()[first % LANES..].iter().zip(&self.cache[first..]);
        candidates.map(|(&bound, row)| if row.nearest == 0.0 { 0.0 } else { bound }).collect()
    }

    /// The sums for a tile of candidates, over some `tiles` of rows.
    fn sums_of_tile(&self, measured: Rows, index: usize, tiles: Range<usize>) -> ChangeSums {
        let rows = tiles.start * LANES..self.cache.len().min(tiles.end * LANES);
        let (cache, mut losses) = (&self.cache[rows.clone()], vec![Column::ZERO; self.rows.len()]);
        let gains = vectorized!(simd => {
            let mut gains = Lanes::splat(simd, 0.0);
            if let Some(sketch) = &self.sketch {
                let (candidates, root) = (sketch.tile(index), measured.norm == Norm::Euclidean);
                // Without a root the norm is the square, or half of it for the cosine distance.
                let (squares, factor) = (candidates.squares(simd), measured.norm.finish(1.0) as f32);
                for (tile, rows) in tiles.zip(cache.chunks(LANES)) {
                    candidates.each_score(simd, sketch.tile(tile), rows.len(), #[inline(always)] |lane, scores| {
                        // Lower bounds on the squares, and from them on the distances. The change in
                        // cost rises with each distance, so it is bounded from below too.
                        let [low, high] = [(scores[0] + squares[0]).max(0.0), (scores[1] + squares[1]).max(0.0)];
                        let distances = if root { [low.sqrt(), high.sqrt()] } else { [low * factor, high * factor] };
                        if let Some(row) = rows.get(lane) {
                            gains = gains + row.add_change(simd, Lanes::widen(distances), &mut losses);
                        }
                    });
                }
            } else {
                measured.tiles.tile(index).each_distance(simd, measured.norm, measured.points.slice(rows), #[inline(always)] |row, distances| {
                    gains = gains + cache[row].add_change(simd, distances, &mut losses);
                });
            }
            gains.to_column()
        });
        ChangeSums { gains, losses }
    }
}

impl TwoNearest {
    /// Takes in a `medoid` at this `distance`, if it is nearer than one of the two.
    fn offer(&mut self, medoid: usize, distance: f64) {
        if distance < self.nearest {
            *self = Self { medoid, second_medoid: self.medoid, nearest: distance, second: self.nearest };
        } else if distance < self.second {
            (self.second_medoid, self.second) = (medoid, distance);
        }
    }

    /// One row's step of [`Medoids::best_swap`], for candidates at these `distances`: adds its loss to that of its
    /// medoid, and returns its gain.
    #[inline(always)]
    fn add_change<S: Simd>(&self, simd: S, distances: Lanes<S>, losses: &mut [Column]) -> Lanes<S> {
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
            // Gains are negative and losses positive, so both factors lower the bound.
            (gains * Lanes::splat(simd, 1.0 + SLACK) + least * Lanes::splat(simd, 1.0 - SLACK)).to_column().0
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::Tiles;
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
            let mut medoids = Medoids::new(Pairs::Measured(Rows { points, tiles: &tiles, norm }), (0..k).collect());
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
