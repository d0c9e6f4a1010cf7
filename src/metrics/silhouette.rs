//! The two mean distances of the silhouette (Rousseeuw, 1987): a(i), from a row to its own cluster, and b(i), to
//! the nearest other.
//!
//! Rows are sorted by cluster, and their distances stream into sums, so memory stays linear. Large clusters are cut
//! into blocks, and each pair of blocks is measured once for both sides. Invariant: the order of every sum depends
//! on the partition alone, and not on its labels or on the threads.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::numeric::simd::{LANES, Lanes, vectorized};
use crate::numeric::{Deadline, Norm, Points, Tiles, parallel, sum_of_eight};

/// With fewer rows a cluster than this, tiles of one cluster each would be mostly padding.
const LEAST_MEAN_SIZE: usize = 64;

/// A row's mean distances to the rows of two clusters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClusterDistances {
    /// a(i): to the others in its own cluster, if there are any.
    pub own: Option<f64>,
    /// b(i): to the rows of the other cluster for which this is least.
    pub next: f64,
}

impl ClusterDistances {
    /// Takes in the `sum` of the row's distances to a cluster of `size` rows.
    #[inline(always)]
    fn record(&mut self, sum: f64, size: usize, is_own: bool) {
        if is_own {
            self.own = (size > 1).then(|| sum / (size - 1) as f64);
        } else {
            self.next = self.next.min(sum / size as f64);
        }
    }
}

/// The distances of every row in `clusters`, none of which is empty, unless the `deadline` passes first.
/// The rows come cluster by cluster, the smallest cluster first.
pub fn cluster_distances(
    points: Points,
    norm: Norm,
    mut clusters: Vec<Vec<usize>>,
    deadline: &Deadline,
) -> Option<Vec<ClusterDistances>> {
    // Later clusters fill the lanes, so the large ones go last. Labels play no part in the order, or in the bits.
    clusters.sort_unstable_by_key(|rows| (rows.len(), rows[0]));
    let sorted = points.select(&clusters.concat());
    let sorted = Points::of(&sorted);
    let (mut spans, mut end) = (Vec::with_capacity(clusters.len()), 0);
    for rows in &clusters {
        spans.push(end..end + rows.len());
        end += rows.len();
    }
    let mut found = vec![ClusterDistances { own: None, next: f64::INFINITY }; sorted.len()];
    if sorted.len() < LEAST_MEAN_SIZE * spans.len() {
        measure_each_side(sorted, norm, &spans, deadline, &mut found)?;
    } else {
        measure_both_sides(sorted, norm, &spans, deadline, &mut found)?;
    }
    Some(found)
}

/// The same from a `matrix` of distances, in the order of the rows.
pub fn looked_up(matrix: Points, clusters: &[Vec<usize>]) -> Vec<ClusterDistances> {
    let own = clusters.iter().enumerate().flat_map(|(own, rows)| rows.iter().map(move |&row| (row, own)));
    let mut members = Vec::from_iter(own);
    members.sort_unstable();
    parallel::map_ranges(members.len(), 1, 16 * members.len(), |at| {
        let ((row, own), mut found) =
            (members[at.start], ClusterDistances { own: None, next: f64::INFINITY });
        for (cluster, others) in clusters.iter().enumerate() {
            found.record(
                others.iter().map(|&other| matrix.row(row)[other]).sum(),
                others.len(),
                cluster == own,
            );
        }
        found
    })
}

/// For small clusters: measures each tile of rows against every cluster, and so each pair of rows twice.
fn measure_each_side(
    sorted: Points,
    norm: Norm,
    spans: &[Range<usize>],
    deadline: &Deadline,
    found: &mut [ClusterDistances],
) -> Option<()> {
    let tiles = Tiles::new(sorted);
    let finished = parallel::map_chunks(found, LANES, steps(sorted), |first, found| {
        if deadline.has_passed() {
            return None;
        }
        let tile = tiles.tile(first / LANES);
        vectorized!(simd => {
            let mut next = Lanes::splat(simd, f64::INFINITY);
            for span in spans {
                let mut sums = Lanes::splat(simd, 0.0);
                tile.each_distance(simd, norm, sorted.slice(span.clone()), #[inline(always)] |_, distances| {
                    sums = sums + distances;
                });
                // If no row of the tile is in this cluster, all its lanes can be updated at once.
                if span.end <= first || first + LANES <= span.start {
                    next = next.min(sums * Lanes::splat(simd, 1.0 / span.len() as f64));
                } else {
                    for (row, (found, sum)) in (first..).zip(found.iter_mut().zip(sums.to_column().0)) {
                        found.record(sum, span.len(), span.contains(&row));
                    }
                }
            }
            for (found, next) in found.iter_mut().zip(next.to_column().0) {
                found.next = found.next.min(next);
            }
        });
        Some(())
    });
    finished.into_iter().collect()
}

/// Some rows of one cluster.
struct Block {
    rows: Range<usize>,
    cluster: Range<usize>,
    tiles: Tiles,
}

impl Block {
    /// Adds the `sums` of this block's distances to the rows of `other`. Blocks arrive in order, so the last one
    /// of a cluster completes the sums for that cluster.
    fn add_sums(&self, other: &Self, sums: &[f64], open_sums: &mut [f64], found: &mut [ClusterDistances]) {
        let open_sums = &mut open_sums[self.rows.clone()];
        open_sums.iter_mut().zip(sums).for_each(|(open, sum)| *open += sum);
        if other.rows.end == other.cluster.end {
            for (found, open) in found[self.rows.clone()].iter_mut().zip(open_sums) {
                found.record(std::mem::take(open), other.cluster.len(), self.cluster == other.cluster);
            }
        }
    }
}

/// For large clusters: measures each block against itself and all later ones, and uses each distance twice.
fn measure_both_sides(
    sorted: Points,
    norm: Norm,
    spans: &[Range<usize>],
    deadline: &Deadline,
    found: &mut [ClusterDistances],
) -> Option<()> {
    let blocks = cut_into_blocks(sorted, spans);
    // Each row's sum so far over the one cluster that it is part of the way through.
    let mut open_sums = vec![0.0; sorted.len()];
    for (index, block) in blocks.iter().enumerate() {
        let (rows, later) = (sorted.slice(block.rows.clone()), &blocks[index..]);
        let steps = steps(rows) * (sorted.len() - block.rows.start) / later.len();
        let sums = parallel::map_ranges(later.len(), 1, steps, |other| {
            (!deadline.has_passed()).then(|| sums_both_ways(rows, &later[other.start].tiles, norm))
        });
        for (other, sums) in later.iter().zip(sums) {
            let (of_block, of_other) = sums?;
            block.add_sums(other, &of_block, &mut open_sums, found);
            if other.rows != block.rows {
                other.add_sums(block, &of_other, &mut open_sums, found);
            }
        }
    }
    Some(())
}

fn cut_into_blocks(sorted: Points, spans: &[Range<usize>]) -> Vec<Block> {
    // A block is measured twice against itself, so it is small beside the whole. It also fits the cache.
    let most = (sorted.len() / 8).clamp(128, 384);
    let mut blocks = Vec::new();
    for cluster in spans {
        // Blocks of about equal size, in whole tiles.
        let size = cluster.len().div_ceil(cluster.len().div_ceil(most)).next_multiple_of(LANES);
        for start in cluster.clone().step_by(size) {
            let rows = start..cluster.end.min(start + size);
            let tiles = Tiles::new(sorted.slice(rows.clone()));
            blocks.push(Block { rows, cluster: cluster.clone(), tiles });
        }
    }
    blocks
}

/// The sum of the distances from each of `rows` to all of `tiles`, and from each row of `tiles` to all of `rows`.
fn sums_both_ways(rows: Points, tiles: &Tiles, norm: Norm) -> (Vec<f64>, Vec<f64>) {
    vectorized!(simd => {
        // Each of `rows` keeps eight partial sums, since adding across lanes for every tile would be slow.
        let mut partial = vec![f64x8::splat(simd, 0.0); rows.len()];
        let mut of_tiles = Vec::with_capacity(tiles.tile_count() * LANES);
        for index in 0..tiles.tile_count() {
            let (mut sums, real_rows) = (Lanes::splat(simd, 0.0), tiles.rows_in(index));
            tiles.tile(index).each_distance(simd, norm, rows, #[inline(always)] |row, distances| {
                sums = sums + distances;
                partial[row] += distances.first(simd, real_rows).fold();
            });
            of_tiles.extend_from_slice(&sums.to_column().0);
        }
        let mut of_rows = vec![0.0; rows.len()];
        for (sum, partial) in of_rows.iter_mut().zip(&partial) {
            *sum = sum_of_eight(partial.to_array());
        }
        (of_rows, of_tiles)
    })
}

/// The work of measuring one row against `rows`.
fn steps(rows: Points) -> usize {
    rows.len() * (rows.columns() + 2)
}
