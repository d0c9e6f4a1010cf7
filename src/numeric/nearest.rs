//! Distance and argmin, fused: which centre is nearest to each row.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes};
use super::simd::vectorized;
use super::tiles::Tile;
use super::{Norm, Points, Tiles, parallel};

/// The tiles that a thread takes at a time.
pub(super) const CHUNK: usize = 128;

/// Each row's nearest centre.
#[derive(Debug, Clone, PartialEq)]
pub struct Nearest {
    /// The centre's index. The lowest wins a tie.
    pub labels: Vec<i32>,
    /// The distance to it.
    pub distances: Vec<f64>,
}

impl Tile<'_> {
    /// The index of the nearest centre to each row, and the distance to it.
    #[inline(always)]
    pub fn nearest<S: Simd>(self, simd: S, norm: Norm, centers: Points) -> ([i32; LANES], Lanes<S>) {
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
        (label.to_indices(), norm.finish_lanes(simd, least))
    }

    /// The same, and the distance to the second nearest.
    #[inline(always)]
    pub fn two_nearest<S: Simd>(
        self,
        simd: S,
        norm: Norm,
        centers: Points,
    ) -> ([i32; LANES], Lanes<S>, Lanes<S>) {
        let mut label = Lanes::splat_index(simd, 0);
        let (mut least, mut next) = (Lanes::splat(simd, f64::INFINITY), Lanes::splat(simd, f64::INFINITY));
        self.each_distance(
            simd,
            norm.for_ranking(),
            centers,
            #[inline(always)]
            |center, distance| {
                label = distance.lt(least).select(Lanes::splat_index(simd, center), label);
                next = next.min(distance.max(least));
                least = least.min(distance);
            },
        );
        (label.to_indices(), norm.finish_lanes(simd, least), norm.finish_lanes(simd, next))
    }
}

impl Tiles {
    /// Finds the nearest of `centers` to each row.
    pub fn nearest(&self, centers: Points, norm: Norm) -> Nearest {
        let parts = parallel::map_ranges(self.tile_count(), CHUNK, self.steps_a_tile(centers), |tiles| {
            let (mut labels, mut distances) =
                (Vec::with_capacity(tiles.len()), Vec::with_capacity(tiles.len()));
            vectorized!(simd => for index in tiles {
                let (label, distance) = self.tile(index).nearest(simd, norm, centers);
                labels.push(label);
                distances.push(distance.to_column().0);
            });
            (labels.into_flattened(), distances.into_flattened())
        });
        let (labels, distances): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let (mut labels, mut distances) = (labels.concat(), distances.concat());
        labels.truncate(self.len());
        distances.truncate(self.len());
        Nearest { labels, distances }
    }

    /// The sum, over the rows, of the distance to the nearest of `centers`.
    /// With [`Norm::Squared`] this is the k-means objective.
    pub fn nearest_sum(&self, centers: Points, norm: Norm) -> f64 {
        let parts = parallel::map_ranges(self.tile_count(), CHUNK, self.steps_a_tile(centers), |tiles| {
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

    pub(super) fn steps_a_tile(&self, centers: Points) -> usize {
        LANES * (centers.len() + 2) * (self.columns() + 2)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_norm, any_rows, naive_nearest};

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn nearest_matches_a_plain_search(rows in any_rows(11..150), k in 1..11usize, norm in any_norm()) {
            let points = Points::of(&rows);
            let (tiles, centers) = (Tiles::new(points), points.slice(0..k));
            let naive = naive_nearest(points, centers, norm);
            let sum: f64 = naive.distances.iter().sum();
            prop_assert!((tiles.nearest_sum(centers, norm) - sum).abs() <= 1e-12 * sum);
            prop_assert_eq!(tiles.nearest(centers, norm), naive);
        }
    }
}
