//! The tiled layout, and the one distance kernel that every other is built on.

use fearless_simd::prelude::*;

use super::lanes::{Column, LANES, Lanes};
use super::transpose::{lay_out, rows_of_tile};
use super::vectorized;
use crate::numeric::{Norm, Points, parallel};

/// Rows laid out for SIMD: tiles of 32 rows, each stored column by column, so that a row has a lane
/// to itself. The last tile is filled up with copies of the last row.
#[derive(Debug, Clone)]
pub struct Tiles {
    values: Vec<Column>,
    rows: usize,
    columns: usize,
}

/// The columns of 32 rows.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a>(pub &'a [Column]);

impl Tiles {
    /// Lays out `points`.
    pub fn new(points: Points) -> Self {
        Self::build(points, points.len(), |position| position)
    }

    /// Lays out the given `rows` of `points`, in the given order.
    pub fn select(points: Points, rows: &[usize]) -> Self {
        Self::build(points, rows.len(), |position| rows[position])
    }

    fn build(points: Points, rows: usize, row_at: impl Fn(usize) -> usize + Sync) -> Self {
        let columns = points.columns();
        let (len, chunk) = (rows.div_ceil(LANES) * columns, (256 / columns + 1) * columns);
        let values = parallel::filled(len, chunk, 8 * LANES, |first, values| {
            for (index, tile) in (first / columns..).zip(values.chunks_exact_mut(columns)) {
                lay_out(points, &rows_of_tile(index, rows).map(&row_at), tile);
            }
        });
        Self { values, rows, columns }
    }

    /// The number of rows.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The distance from each row to `other`.
    pub fn distances_to(&self, other: &[f64], norm: Norm) -> Vec<f64> {
        let mut distances = vec![0.0; self.tile_count() * LANES];
        let chunk = (1024 / self.columns + 1) * LANES;
        parallel::map_chunks(&mut distances, chunk, 4 * (self.columns + 2), |first, distances| {
            vectorized!(simd => for (offset, out) in distances.as_chunks_mut().0.iter_mut().enumerate() {
                *out = self.tile(first / LANES + offset).distances(simd, norm, [other])[0].to_column().0;
            });
        });
        distances.truncate(self.rows);
        distances
    }

    #[inline(always)]
    pub(crate) fn tile_count(&self) -> usize {
        self.rows.div_ceil(LANES)
    }

    #[inline(always)]
    pub(crate) fn tile(&self, index: usize) -> Tile<'_> {
        Tile(&self.values[index * self.columns..][..self.columns])
    }

    /// How many lanes of a tile hold real rows.
    #[inline(always)]
    pub(crate) fn rows_in(&self, index: usize) -> usize {
        (self.rows - index * LANES).min(LANES)
    }
}

/// Room for one tile, for rows that are not worth keeping in that layout.
pub(crate) struct TileBuffer<'a> {
    points: Points<'a>,
    columns: Vec<Column>,
}

impl<'a> TileBuffer<'a> {
    pub fn new(points: Points<'a>) -> Self {
        Self { points, columns: Vec::new() }
    }

    /// The tile that [`Tiles::new`] would have at `index`.
    pub fn tile(&mut self, index: usize) -> Tile<'_> {
        self.gather(&rows_of_tile(index, self.points.len()))
    }

    /// A tile of 1 to 32 `rows`.
    pub fn gather(&mut self, rows: &[usize]) -> Tile<'_> {
        self.columns.resize(self.points.columns(), Column::ZERO);
        lay_out(self.points, rows, &mut self.columns);
        Tile(&self.columns)
    }
}

impl Tile<'_> {
    /// The distances from the tile's rows to each of `N` others. The differences are taken first,
    /// so rows far from the origin lose nothing.
    #[inline(always)]
    pub fn distances<S: Simd, const N: usize>(
        self,
        simd: S,
        norm: Norm,
        others: [&[f64]; N],
    ) -> [Lanes<S>; N] {
        // Each arm gets a loop of its own, with no branch inside.
        let mut totals = match norm {
            Norm::Manhattan => self.accumulate(simd, Norm::Manhattan, others),
            Norm::Chebyshev => self.accumulate(simd, Norm::Chebyshev, others),
            _ => self.accumulate(simd, Norm::Squared, others),
        };
        for total in &mut totals {
            *total = norm.finish_lanes(simd, *total);
        }
        totals
    }

    #[inline(always)]
    fn accumulate<S: Simd, const N: usize>(
        self,
        simd: S,
        norm: Norm,
        mut others: [&[f64]; N],
    ) -> [Lanes<S>; N] {
        // With the lengths known to be equal, the loop below needs no bounds checks.
        for other in &mut others {
            *other = &other[..self.0.len()];
        }
        let mut totals = [Lanes::splat(simd, 0.0); N];
        for (index, column) in self.0.iter().enumerate() {
            let column = Lanes::load(simd, column);
            for (total, other) in totals.iter_mut().zip(others) {
                *total = norm.accumulate(*total, column - Lanes::splat(simd, other[index]));
            }
        }
        totals
    }

    /// Calls `visit`, in order, with the index of each of `others` and its distances to the tile's rows.
    #[inline(always)]
    pub fn each_distance<S: Simd>(
        self,
        simd: S,
        norm: Norm,
        others: Points,
        mut visit: impl FnMut(usize, Lanes<S>),
    ) {
        let mut next = 0;
        // Only AVX-512 has the registers to share a load among four rows.
        while S::f64s::LEN >= 8 && next + 4 <= others.len() {
            let four = [others.row(next), others.row(next + 1), others.row(next + 2), others.row(next + 3)];
            let [a, b, c, d] = self.distances(simd, norm, four);
            visit(next, a);
            visit(next + 1, b);
            visit(next + 2, c);
            visit(next + 3, d);
            next += 4;
        }
        for index in next..others.len() {
            visit(index, self.distances(simd, norm, [others.row(index)])[0]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_norm, any_rows};

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn tiled_distances_have_the_bits_of_scalar_ones(rows in any_rows(1..100), norm in any_norm()) {
            let points = Points::of(&rows);
            let naive: Vec<f64> = points.rows().map(|row| norm.between(row, points.row(0))).collect();
            prop_assert_eq!(Tiles::new(points).distances_to(points.row(0), norm), naive);
        }
    }
}
