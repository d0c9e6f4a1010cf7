//! The k-means objective (SSE) of given centres, for a search that asks for it thousands of times.
//!
//! The SSE about the first centre alone follows from the rows' mean, by Huygens' decomposition. What another
//! centre c saves on that for a row x is ‖x − first‖² − ‖x − c‖², which is linear in x, and so takes half the
//! operations of a distance. Invariant: about 12 digits are right. Where more would cancel, as they do far from
//! the origin, the distances are measured after all.

use fearless_simd::prelude::*;

use crate::numeric::simd::{Lanes, vectorized};
use crate::numeric::{Norm, Points, Tiles, column_means, column_variances};

/// A result below this share of the terms that cancel in it has lost over four digits.
const LEAST_SHARE: f64 = 1e-4;

/// The sum of squared distances from some rows to the nearest of any centres.
pub struct Sse<'a> {
    tiles: &'a Tiles,
    means: Vec<f64>,
    total_scatter: f64,
}

impl<'a> Sse<'a> {
    /// `tiles` must be the layout of `points`.
    pub fn new(points: Points, tiles: &'a Tiles) -> Self {
        let means = column_means(points);
        let total_scatter = points.len() as f64 * column_variances(points, &means).iter().sum::<f64>();
        Self { tiles, means, total_scatter }
    }

    pub fn of(&self, centers: Points) -> f64 {
        // Wider rows do not fit in registers, and then loads set the pace, not arithmetic.
        let quick = match centers.columns() {
            1 => self.by_savings::<1>(centers),
            2 => self.by_savings::<2>(centers),
            3 => self.by_savings::<3>(centers),
            4 => self.by_savings::<4>(centers),
            _ => None,
        };
        quick.unwrap_or_else(|| self.tiles.nearest_sum(centers, Norm::Squared))
    }

    /// The SSE, or `None` if too many of its digits would cancel.
    fn by_savings<const COLUMNS: usize>(&self, centers: Points) -> Option<f64> {
        let (rows, first) = (self.tiles.len() as f64, centers.row(0));
        let farthest = centers.rows().map(squared_length).fold(squared_length(&self.means), f64::max);
        let least = LEAST_SHARE * (self.total_scatter + rows * farthest);
        // Good centres have an SSE below the total scatter, so the quick way would only be thrown away.
        if self.total_scatter <= least {
            return None;
        }
        let mut savings = Vec::with_capacity(centers.len() - 1);
        for center in centers.rows().skip(1) {
            let slopes: [f64; COLUMNS] = std::array::from_fn(|column| 2.0 * (center[column] - first[column]));
            savings.push((slopes, squared_length(first) - squared_length(center)));
        }
        let to_first: f64 =
            self.means.iter().zip(first).map(|(mean, value)| (mean - value) * (mean - value)).sum();
        let sse =
            self.total_scatter + rows * to_first - vectorized!(simd => self.greatest_savings(simd, &savings));
        (sse > least).then_some(sse)
    }

    /// The sum over the rows of the greatest of `savings`, each a linear function. The first centre saves 0.
    #[inline(always)]
    fn greatest_savings<S: Simd, const COLUMNS: usize>(
        &self,
        simd: S,
        savings: &[([f64; COLUMNS], f64)],
    ) -> f64 {
        let zero = Lanes::splat(simd, 0.0);
        let mut total = zero.fold();
        for index in 0..self.tiles.tile_count() {
            let (tile, mut greatest) = (&self.tiles.tile(index).0[..COLUMNS], zero);
            for (slopes, constant) in savings {
                let mut saving = Lanes::splat(simd, *constant);
                for column in 0..COLUMNS {
                    saving =
                        Lanes::load(simd, &tile[column]).mul_add(Lanes::splat(simd, slopes[column]), saving);
                }
                greatest = greatest.max(saving);
            }
            total += greatest.first(simd, self.tiles.rows_in(index)).fold();
        }
        total.reduce_sum()
    }
}

#[inline]
fn squared_length(row: &[f64]) -> f64 {
    row.iter().map(|value| value * value).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows, naive_nearest};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, ..testing::config() })]

        #[test]
        fn it_matches_plain_distances_anywhere(
            rows in any_rows(8..100), k in 1..9usize, offset in prop::sample::select(&[0.0, 10.0, 1e3, 1e9]),
        ) {
            let rows = rows + offset;
            let (points, centers) = (Points::of(&rows), Points::of(&rows).slice(0..k));
            let plain: f64 = naive_nearest(points, centers, Norm::Squared).distances.iter().sum();
            prop_assert!((Sse::new(points, &Tiles::new(points)).of(centers) - plain).abs() <= 1e-11 * plain);
        }
    }
}
