//! Distance and argmin, fused: which centre is nearest to each row.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::numeric::simd::{LANES, Lanes, Tile, TileBuffer, vectorized};
use crate::numeric::{Norm, Points, Tiles, parallel};

/// The tiles that a thread takes at a time.
const CHUNK: usize = 128;

impl Tile<'_> {
    /// The index of the nearest centre to each row.
    #[inline(always)]
    pub fn nearest<S: Simd>(self, simd: S, norm: Norm, centers: Points) -> [i32; LANES] {
        let (mut label, mut least) = (Lanes::splat_index(simd, 0), Lanes::splat(simd, f64::INFINITY));
        self.each_distance(
            simd,
            norm.for_ranking(),
            centers,
            #[inline(always)]
            |center, distance| {
                label = distance.lt(least).select(Lanes::splat_index(simd, center), label);
                least = least.min(distance);
            },
        );
        label.to_indices()
    }

    /// The indices of the nearest and the second nearest, and the distances to them.
    #[inline(always)]
    pub fn two_nearest<S: Simd>(
        self,
        simd: S,
        norm: Norm,
        centers: Points,
    ) -> ([[i32; LANES]; 2], [Lanes<S>; 2]) {
        let [mut label, mut other] = [Lanes::splat_index(simd, 0); 2];
        let (mut least, mut next) = (Lanes::splat(simd, f64::INFINITY), Lanes::splat(simd, f64::INFINITY));
        self.each_distance(
            simd,
            norm.for_ranking(),
            centers,
            #[inline(always)]
            |center, distance| {
                let (index, is_least) = (Lanes::splat_index(simd, center), distance.lt(least));
                // A new nearest pushes the old one down to second. Comparisons are strict, so the first wins a tie.
                other = is_least.select(label, distance.lt(next).select(index, other));
                label = is_least.select(index, label);
                next = next.min(distance.max(least));
                least = least.min(distance);
            },
        );
        (
            [label.to_indices(), other.to_indices()],
            [norm.finish_lanes(simd, least), norm.finish_lanes(simd, next)],
        )
    }
}

impl Points<'_> {
    /// The index of the nearest of `centers` to each row. The lowest wins a tie.
    pub(crate) fn nearest(self, centers: Points, norm: Norm) -> Vec<i32> {
        label_tiles(self.len(), steps_per_tile(centers) + 8 * LANES * self.columns(), |first, labels| {
            let mut buffer = TileBuffer::new(self);
            vectorized!(simd => for (index, labels) in (first..).zip(labels) {
                *labels = buffer.tile(index).nearest(simd, norm, centers);
            });
        })
    }

    /// The squared distance from each row to the one of `centers` that its label names.
    pub(crate) fn squared_distances(self, centers: Points, labels: &[i32]) -> Vec<f64> {
        parallel::filled(self.len(), 1024, 20 * self.columns(), |first, distances| {
            vectorized!(_ => for (row, distance) in (first..).zip(distances) {
                *distance = Norm::Squared.between(self.row(row), centers.row(labels[row] as usize));
            });
        })
    }
}

impl Tiles {
    /// As [`Points::nearest`], for rows that are searched often enough to be worth keeping in tiles.
    pub fn nearest(&self, centers: Points, norm: Norm) -> Vec<i32> {
        label_tiles(self.len(), steps_per_tile(centers), |first, labels| {
            vectorized!(simd => for (index, labels) in (first..).zip(labels) {
                *labels = self.tile(index).nearest(simd, norm, centers);
            });
        })
    }

    /// The sum, over the rows, of the distance to the nearest of `centers`.
    /// With [`Norm::Squared`] this is the k-means objective.
    pub fn nearest_sum(&self, centers: Points, norm: Norm) -> f64 {
        let parts = parallel::map_ranges(self.tile_count(), CHUNK, steps_per_tile(centers), |tiles| {
            vectorized!(simd => {
                let mut total = f64x8::splat(simd, 0.0);
                for index in tiles {
                    let mut least = Lanes::splat(simd, f64::INFINITY);
                    self.tile(index).each_distance(simd, norm.for_ranking(), centers, #[inline(always)] |_, distance| {
                        least = least.min(distance);
                    });
                    total += norm.finish_lanes(simd, least).first(simd, self.rows_in(index)).fold();
                }
                total.reduce_sum()
            })
        });
        parts.into_iter().sum()
    }
}

/// The labels of so many `rows`, which `fill` writes for each run of tiles. A tile costs about `steps`.
fn label_tiles(rows: usize, steps: usize, fill: impl Fn(usize, &mut [[i32; LANES]]) + Sync) -> Vec<i32> {
    let tiles = rows.div_ceil(LANES);
    let mut labels =
        parallel::filled(tiles, tiles.div_ceil(16).clamp(1, CHUNK), steps, fill).into_flattened();
    labels.truncate(rows);
    labels
}

/// The work of searching `centers` for the rows of one tile.
pub(crate) fn steps_per_tile(centers: Points) -> usize {
    LANES * (centers.len() + 2) * (centers.columns() + 2)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_norm, any_rows, naive_nearest, wide_rows};

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn nearest_matches_a_plain_search(rows in prop_oneof![any_rows(11..150), wide_rows(11..150)], k in 1..11usize, norm in any_norm()) {
            let points = Points::of(&rows);
            let (tiles, centers) = (Tiles::new(points), points.slice(0..k));
            let naive = naive_nearest(points, centers, norm);
            let sum: f64 = naive.distances.iter().sum();
            prop_assert!((tiles.nearest_sum(centers, norm) - sum).abs() <= 1e-12 * sum);
            prop_assert_eq!(&tiles.nearest(centers, norm), &naive.labels);
            prop_assert_eq!(points.nearest(centers, norm), naive.labels);
        }
    }
}
