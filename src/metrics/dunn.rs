//! The two distances of the Dunn index (Dunn, 1974): the least between clusters, and the greatest within one.
//!
//! Rows are sorted by cluster, and each tile is measured against the rows up to its own end. So a pair is measured
//! once, and memory stays linear. A least or greatest value does not depend on the order of the search.

use crate::numeric::simd::{Column, LANES, Lanes, TileBuffer, vectorized};
use crate::numeric::{Deadline, Norm, Points, parallel};

/// Two distances between rows.
#[derive(Debug, Clone, Copy)]
pub struct Extremes {
    /// The least between rows of different clusters.
    pub separation: f64,
    /// The greatest between rows of one cluster.
    pub diameter: f64,
}

impl Extremes {
    /// Those of `clusters`, each a list of rows, unless the `deadline` passes first.
    pub fn of(points: Points, norm: Norm, clusters: &[Vec<usize>], deadline: &Deadline) -> Option<Self> {
        let sorted = points.select(&clusters.concat());
        let sorted = Points::of(&sorted);
        // For each row, the position of its cluster's first row, which also serves as a label.
        let mut starts = Vec::with_capacity(sorted.len());
        for rows in clusters {
            starts.resize(starts.len() + rows.len(), starts.len());
        }
        let steps = sorted.len() / 2 * (sorted.columns() + 2);
        let tiles = parallel::map_ranges(sorted.len(), LANES, steps, |rows| {
            (!deadline.has_passed())
                .then(|| extremes_of_tile(sorted, norm.for_ranking(), &starts[..rows.end], rows.start))
        });
        let (least, greatest) = tiles.into_iter().try_fold((f64::INFINITY, 0.0_f64), |so_far, tile| {
            tile.map(|(least, greatest)| (so_far.0.min(least), so_far.1.max(greatest)))
        })?;
        Some(Self { separation: norm.finish(least), diameter: norm.finish(greatest) })
    }

    /// Those of the rows with these `labels`, from a `matrix` of distances. Noise is left out.
    pub fn looked_up(matrix: Points, labels: &[i32]) -> Self {
        let mut found = Self { separation: f64::INFINITY, diameter: 0.0 };
        for (row, (distances, &own)) in
            matrix.rows().zip(labels).enumerate().filter(|(_, (_, own))| **own >= 0)
        {
            for (&distance, &other) in distances[..row].iter().zip(labels) {
                if other == own {
                    found.diameter = found.diameter.max(distance);
                } else if other >= 0 {
                    found.separation = found.separation.min(distance);
                }
            }
        }
        found
    }
}

/// The separation and diameter by `norm` over the pairs of a row in the tile that begins at `first`, and a row up
/// to the end of that tile. `starts` covers just those rows.
fn extremes_of_tile(sorted: Points, norm: Norm, starts: &[usize], first: usize) -> (f64, f64) {
    let mut buffer = TileBuffer::new(sorted);
    let tile = buffer.tile(first / LANES);
    // The last tile is filled up with copies of its last row.
    let clusters = Column(std::array::from_fn(|lane| starts[(first + lane).min(starts.len() - 1)] as f64));
    // Rows before the tile's first cluster are in other clusters for every lane, and need no comparison of labels.
    let (earlier, rest) = (0..starts[first], starts[first]..starts.len());
    vectorized!(simd => {
        let (mut least, mut greatest) = (Lanes::splat(simd, f64::INFINITY), Lanes::splat(simd, 0.0));
        tile.each_distance(simd, norm, sorted.slice(earlier), #[inline(always)] |_, distances| {
            least = least.min(distances);
        });
        tile.each_distance(simd, norm, sorted.slice(rest.clone()), #[inline(always)] |row, distances| {
            let is_own = Lanes::load(simd, &clusters).eq(Lanes::splat(simd, starts[rest.start + row] as f64));
            least = least.min(is_own.select(least, distances));
            greatest = greatest.max(is_own.select(distances, greatest));
        });
        (least.least_among(simd, u32::MAX).1, greatest.greatest())
    })
}
