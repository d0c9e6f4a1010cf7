//! The potential of k-means++ (Arthur and Vassilvitskii, 2007): the sum of the rows' distances to the nearest of
//! the centres chosen so far. With squared distances it serves D² sampling, and with plain ones PAM's BUILD.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use rand::RngExt;

use crate::numeric::simd::{Column, LANES, Lanes, vectorized};
use crate::numeric::{Norm, Points, Rng, Tiles, parallel};

/// The candidates that share one pass over the rows.
const BATCH: usize = 16;

/// The distance from each row to the nearest of the centres chosen so far.
pub(crate) struct Potential<'a> {
    tiles: &'a Tiles,
    norm: Norm,
    /// Zero in the padding, which then adds nothing to any sum.
    nearest: Vec<Column>,
}

impl<'a> Potential<'a> {
    /// With no centre yet, every row is infinitely far.
    pub fn new(tiles: &'a Tiles, norm: Norm) -> Self {
        Self { tiles, norm, nearest: Column::pack(std::iter::repeat_n(f64::INFINITY, tiles.len()), 0.0) }
    }

    /// Draws `count` rows, each in proportion to its distance. All are row 0 if no distance is left.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> Vec<usize> {
        let mut total = 0.0;
        let mut ends = Vec::with_capacity(self.nearest.len());
        vectorized!(simd => for column in &self.nearest {
            total += Lanes::load(simd, column).fold().reduce_sum();
            ends.push(total);
        });
        (0..count).map(|_| self.row_at(rng.random::<f64>() * total, &ends).unwrap_or(0)).collect()
    }

    /// The row at which the cumulative distance passes `target`. `ends` holds its value after each tile.
    fn row_at(&self, target: f64, ends: &[f64]) -> Option<usize> {
        let tile = ends.partition_point(|&end| end <= target);
        let mut remaining = target - tile.checked_sub(1).map_or(0.0, |before| ends[before]);
        let distances = &self.nearest.get(tile)?.0;
        let reached = distances.iter().position(|distance| {
            remaining -= distance;
            remaining < 0.0
        });
        // Rounding can leave the target just past the tile's last row.
        Some(tile * LANES + reached.or_else(|| distances.iter().rposition(|&distance| distance > 0.0))?)
    }

    /// Adds a centre.
    pub fn add(&mut self, center: &[f64]) {
        let (tiles, norm) = (self.tiles, self.norm);
        let (chunk, steps) = (1024 / tiles.columns() + 1, 4 * LANES * (tiles.columns() + 2));
        parallel::map_chunks(&mut self.nearest, chunk, steps, |first, nearest| {
            vectorized!(simd => for (index, nearest) in (first..).zip(nearest) {
                let [distance] = tiles.tile(index).distances(simd, norm, [center]);
                *nearest = distance.min(Lanes::load(simd, nearest)).to_column();
            });
        });
    }

    /// For each candidate, the potential if it were added.
    pub fn totals_with(&self, candidates: Points) -> Vec<f64> {
        let steps = self.tiles.len() * (self.tiles.columns() + 8);
        parallel::map_ranges(candidates.len(), BATCH, steps, |batch| self.totals_of(candidates.slice(batch)))
            .concat()
    }

    /// The same for one [`BATCH`] of candidates, in one pass over the rows.
    fn totals_of(&self, batch: Points) -> Vec<f64> {
        let steps = batch.len() * (batch.columns() + 8);
        parallel::sum_ranges(self.tiles.len(), batch.len(), steps, |rows, totals| {
            vectorized!(simd => {
                let mut sums = [f64x8::splat(simd, 0.0); BATCH];
                for index in rows.start / LANES..rows.end.div_ceil(LANES) {
                    let nearest = &self.nearest[index];
                    self.tiles.tile(index).each_distance(simd, self.norm, batch, #[inline(always)] |slot, distance| {
                        sums[slot] += distance.min(Lanes::load(simd, nearest)).fold();
                    });
                }
                for (total, sum) in totals.iter_mut().zip(sums) {
                    *total = sum.reduce_sum();
                }
            });
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_norm, any_rows, naive_nearest};

    fn naive_cost(points: Points, medoids: &[usize], norm: Norm) -> f64 {
        naive_nearest(points, Points::of(&points.select(medoids)), norm).distances.iter().sum()
    }

    #[test]
    fn rows_are_drawn_in_proportion_to_their_distance() {
        let mut values = [0.0; 70];
        (values[3], values[69]) = (1.0, 3.0);
        let tiles = Tiles::new(Points::new(&values, 1));
        let mut potential = Potential::new(&tiles, Norm::Manhattan);
        potential.add(&[0.0]);
        let drawn = potential.draw(4000, &mut crate::numeric::Seed::new(1).rng());
        let times = |row: usize| drawn.iter().filter(|&&drawn| drawn == row).count();
        assert_eq!(times(3) + times(69), 4000);
        assert!((900..1100).contains(&times(3)));
    }

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn totals_match_adding_the_candidate(rows in any_rows(2..70), norm in any_norm()) {
            let points = Points::of(&rows);
            let tiles = Tiles::new(points);
            let mut potential = Potential::new(&tiles, norm);
            potential.add(points.row(1));
            for (candidate, total) in potential.totals_with(points).into_iter().enumerate() {
                prop_assert!((total - naive_cost(points, &[1, candidate], norm)).abs() < 1e-9);
            }
        }
    }
}
