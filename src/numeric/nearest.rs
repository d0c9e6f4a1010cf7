//! Distance and argmin, fused: which centre is nearest to each row.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, set_bits};
use super::simd::vectorized;
use super::tiles::Tile;
use super::{NOISE, Norm, Points, Tiles, parallel};

/// The tiles that a thread takes at a time.
const CHUNK: usize = 128;

/// Each row's nearest centre.
#[derive(Debug, Clone, PartialEq)]
pub struct Nearest {
    /// The centre's index. The lowest wins a tie.
    pub labels: Vec<i32>,
    /// The distance to it.
    pub distances: Vec<f64>,
}

/// The labels of an iterative algorithm, which wants to hear only of the changes.
#[derive(Debug, Clone)]
pub struct Assignment {
    labels: Vec<[i32; LANES]>,
    rows: usize,
}

/// A row that changed cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    /// The row.
    pub row: usize,
    /// Its label before.
    pub from: i32,
    /// Its label now.
    pub to: i32,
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

    fn steps_a_tile(&self, centers: Points) -> usize {
        LANES * (centers.len() + 2) * (self.columns() + 2)
    }
}

impl Assignment {
    /// Gives each row the label of the nearest of `centers`, by Euclidean distance.
    pub fn new(tiles: &Tiles, centers: Points) -> Self {
        let mut labels = vec![[NOISE; LANES]; tiles.tile_count()];
        parallel::map_chunks(&mut labels, CHUNK, tiles.steps_a_tile(centers), |first, labels| {
            vectorized!(simd => for (index, label) in (first..).zip(labels) {
                *label = tiles.tile(index).nearest(simd, Norm::Squared, centers).0;
            });
        });
        Self { labels, rows: tiles.len() }
    }

    /// Does so again for new `centers`, and returns the changes in row order.
    pub fn update(&mut self, tiles: &Tiles, centers: Points) -> Vec<Move> {
        let parts = parallel::map_chunks(
            &mut self.labels,
            CHUNK,
            tiles.steps_a_tile(centers),
            |first, labels| {
                let mut moves = Vec::new();
                vectorized!(simd => for (index, old) in (first..).zip(labels) {
                    let (new, _) = tiles.tile(index).nearest(simd, Norm::Squared, centers);
                    for lane in set_bits(differing(simd, old, &new) & (u32::MAX >> (LANES - tiles.rows_in(index)))) {
                        moves.push(Move { row: index * LANES + lane, from: old[lane], to: new[lane] });
                    }
                    *old = new;
                });
                moves
            },
        );
        parts.concat()
    }

    /// Each row's label.
    pub fn labels(&self) -> &[i32] {
        &self.labels.as_flattened()[..self.rows]
    }

    /// Each row's label, to overrule.
    pub fn labels_mut(&mut self) -> &mut [i32] {
        &mut self.labels.as_flattened_mut()[..self.rows]
    }

    /// Each row's label.
    pub fn into_labels(self) -> Vec<i32> {
        let mut labels = self.labels.into_flattened();
        labels.truncate(self.rows);
        labels
    }
}

/// A bit for each lane in which the labels differ.
#[inline(always)]
fn differing<S: Simd>(simd: S, old: &[i32; LANES], new: &[i32; LANES]) -> u32 {
    let mut bits = 0;
    for start in [0, 16] {
        let old = fearless_simd::i32x16::from_slice(simd, &old[start..][..16]);
        let new = fearless_simd::i32x16::from_slice(simd, &new[start..][..16]);
        bits |= (old.simd_ne(new).to_bitmask() as u32) << start;
    }
    bits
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

        #[test]
        fn an_update_lists_exactly_the_changes(rows in any_rows(12..150), k in 1..7usize) {
            let points = Points::of(&rows);
            let (tiles, first, second) = (Tiles::new(points), points.slice(0..k), points.slice(k..2 * k));
            let [before, after] = [first, second].map(|centers| naive_nearest(points, centers, Norm::Squared).labels);
            let all = (0..points.len()).map(|row| Move { row, from: before[row], to: after[row] });
            let mut assignment = Assignment::new(&tiles, first);
            prop_assert_eq!(assignment.update(&tiles, second), all.filter(|m| m.from != m.to).collect::<Vec<_>>());
            prop_assert_eq!(assignment.labels(), after);
        }
    }
}
