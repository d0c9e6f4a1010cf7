//! Range counts, k-distances and nearest neighbours on a [`KdTree`], in linear memory.

use std::collections::BinaryHeap;

use super::{DONE, KdTree, Neighbor, Walk};
use crate::Result;
use crate::numeric::Deadline;
use crate::numeric::simd::{Column, LANES, Lanes, vectorized};

impl KdTree {
    /// How many rows lie within `radius` of each row, itself included. Counting stops at `enough`.
    pub fn count_within(&self, radius: f64, enough: usize, deadline: Deadline) -> Result<Vec<usize>> {
        let limit = self.norm.reach(radius);
        self.map_rows(deadline, |home| {
            vectorized!(simd => {
                let (mut counts, mut reach) = ([0; LANES], Column([limit; LANES]));
                let mut walk = Walk::new(simd, self, self, home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    let real = self.lanes_of(tile);
                    walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                        let near = distances.le(Lanes::splat(simd, limit)).to_bits() & real;
                        counts[lane] = enough.min(counts[lane] + near.count_ones() as usize);
                        reach.0[lane] = if counts[lane] == enough { DONE } else { limit };
                    });
                }
                counts
            })
        })
    }

    /// The distance from each row to its `k`th nearest, where the first is the row itself.
    /// `k` is from 1 to the number of rows.
    pub fn kth_distances(&self, k: usize, deadline: Deadline) -> Result<Vec<f64>> {
        self.map_rows(deadline, |home| {
            // A max-heap of the k least distances for each query. They are held as bits, which sort as they do.
            let mut nearest = [(); LANES].map(|()| BinaryHeap::from(vec![f64::INFINITY.to_bits(); k]));
            let mut reach = Column([f64::MAX; LANES]);
            vectorized!(simd => {
                let mut walk = Walk::new(simd, self, self, home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                        let mut untried = self.lanes_of(tile);
                        while let Some((_, distance)) = distances.take_least(simd, &mut untried, reach.0[lane]) {
                            // Only a strictly nearer row matters. Duplicates would otherwise all be visited.
                            reach.0[lane] = replace_farthest(&mut nearest[lane], distance).next_down();
                        }
                    });
                }
            });
            nearest.map(|nearest| self.norm.finish(farthest(&nearest)))
        })
    }

    /// For each row of `queries`, the nearest row within `radius`. The lowest wins a tie.
    pub fn nearest_within(
        &self,
        queries: &Self,
        radius: f64,
        deadline: Deadline,
    ) -> Result<Vec<Option<usize>>> {
        let limit = self.norm.reach(radius);
        queries.map_rows(deadline, |home| {
            let (mut nearest, mut reach) = ([Neighbor::NONE; LANES], Column([limit; LANES]));
            vectorized!(simd => {
                let mut walk = Walk::new(simd, self, queries, home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                        let least = distances.take_least(simd, &mut self.lanes_of(tile), reach.0[lane]);
                        if let Some((other, distance)) = least {
                            nearest[lane].offer(distance, self.row(tile, other));
                            reach.0[lane] = distance;
                        }
                    });
                }
            });
            nearest.map(|nearest| Some(nearest.found()?.index))
        })
    }
}

fn farthest(distances: &BinaryHeap<u64>) -> f64 {
    distances.peek().map_or(f64::INFINITY, |&bits| f64::from_bits(bits))
}

/// Puts `distance` in the place of the farthest, and returns the new farthest.
#[inline]
fn replace_farthest(distances: &mut BinaryHeap<u64>, distance: f64) -> f64 {
    if let Some(mut farthest) = distances.peek_mut() {
        *farthest = distance.to_bits();
    }
    farthest(distances)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::Points;
    use crate::numeric::testing::{self, any_norm, any_rows, naive_nearest, wide_rows};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, ..testing::config() })]

        #[test]
        fn searches_match_plain_ones(
            rows in prop_oneof![any_rows(8..1300), wide_rows(257..330)],
            unit in prop::sample::select(vec![1.0, 1e16, 1e-30]),
            norm in any_norm(),
            k in 1..8usize,
        ) {
            let rows = rows * unit;
            let (points, never) = (Points::of(&rows), Deadline::default());
            let (tree, radius) = (KdTree::new(points, norm), norm.between(points.row(0), points.row(1)));
            let (counts, kth) = (tree.count_within(radius, 40 * k, never)?, tree.kth_distances(k, never)?);
            for row in (0..points.len()).step_by(13) {
                let mut all: Vec<f64> = points.rows().map(|other| norm.between(points.row(row), other)).collect();
                all.sort_by(f64::total_cmp);
                prop_assert_eq!(counts[row], all.partition_point(|&distance| distance <= radius).min(40 * k));
                prop_assert_eq!(kth[row], all[k - 1]);
            }

            let (queries, others) = (points.slice(0..points.len() / 8), points.slice(points.len() / 8..points.len()));
            let naive = naive_nearest(queries, others, norm);
            let within = naive.labels.iter().zip(naive.distances).map(|(&row, far)| (far <= radius).then_some(row as usize));
            let found = KdTree::new(others, norm).nearest_within(&KdTree::new(queries, norm), radius, never)?;
            prop_assert_eq!(found, within.collect::<Vec<_>>());
        }
    }
}
