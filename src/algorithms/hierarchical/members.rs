//! Complete, average and weighted linkage from their definitions: the greatest, or a weighted mean, of the
//! distances between two clusters' rows.
//!
//! While clusters are small this is cheap, and every merge made here shrinks the matrix that the rest needs.
//!
//! Invariant: a cluster's centre is the weighted mean of its rows. Norms are convex, so the distance between two
//! centres is a lower bound on the linkage, and a k-d tree of centres can rule out most pairs.

use super::centroids::Centers;
use super::lance_williams::{Cells, Condensed, DistanceMatrix, LanceWilliams, STRIP};
use super::merging::{Clusters, NearestOfMany};
use crate::Result;
use crate::numeric::neighbors::{DONE, Link, Neighbor, Walk};
use crate::numeric::simd::{Column, LANES, Lanes, vectorized};
use crate::numeric::{Deadline, Norm, Points, Tiles, parallel};

/// One cluster's search may compare this many coordinates for each live cluster. Beyond that the matrix is cheaper.
const EFFORT: usize = 8;

/// Rounding may lift the distance between centres above the linkage that it bounds, by at most this factor.
const SLACK: f64 = 1.0 + 1e-9;

/// The rows of the matrix that share one pass over the points.
const BLOCK: usize = 8 * STRIP;

/// Clusters as lists of rows, with no matrix. This suits them while they are small and many.
pub(super) struct MemberLists<'a> {
    points: Points<'a>,
    norm: Norm,
    formula: LanceWilliams,
    centers: Centers,
    /// Each cluster's rows, with weights that add up to 1. Empty once it has been merged away.
    rows: Vec<Vec<(usize, f64)>>,
}

impl<'a> MemberLists<'a> {
    /// A cluster for each row. For a mean, rows weigh as they do in the `centers`. Only under
    /// [`LanceWilliams::Complete`] and [`LanceWilliams::Average`] can clusters merge before they become a matrix.
    pub fn new(points: Points<'a>, norm: Norm, centers: Centers, formula: LanceWilliams) -> Self {
        Self { points, norm, formula, centers, rows: (0..points.len()).map(|row| vec![(row, 1.0)]).collect() }
    }

    /// Takes one more pair of rows into the `total` of two clusters.
    #[inline(always)]
    fn accumulate(&self, total: f64, distance: f64, weight: f64) -> f64 {
        if self.formula != LanceWilliams::Complete {
            total + weight * distance
        } else if distance > total {
            distance
        } else {
            total
        }
    }

    /// The linkage distance of two clusters. It stops early, with a partial value, once that exceeds `limit`.
    /// Adds the number of pairs measured to `spent`.
    #[inline(always)]
    fn between(&self, a: usize, b: usize, limit: f64, spent: &mut usize) -> f64 {
        // The order of the sum depends on the pair alone, so that d(a, b) and d(b, a) have the same bits.
        let (mut total, others) = (0.0, &self.rows[a.max(b)]);
        for &(row, weight) in &self.rows[a.min(b)] {
            for &(other, other_weight) in others {
                let distance = self.norm.between(self.points.row(row), self.points.row(other));
                total = self.accumulate(total, distance, weight * other_weight);
            }
            *spent += others.len();
            if total > limit {
                break;
            }
        }
        total
    }

    /// The distances between all the clusters that are left.
    ///
    /// # Errors
    /// If there is not the memory for them, or the deadline passes.
    pub fn into_matrix(self, deadline: Deadline) -> Result<DistanceMatrix> {
        let clusters: Vec<usize> =
            (0..self.rows.len()).filter(|&cluster| !self.rows[cluster].is_empty()).collect();
        let mut distances = Condensed::new(clusters.len())?;
        let (sorted, steps) = (Sorted::new(&self, &clusters), STRIP * self.points.values().len());
        parallel::map_chunks(&mut distances.strips(), BLOCK / STRIP, steps, |first, strips| {
            sorted.fill(&self, first * STRIP, strips, deadline);
        });
        deadline.check()?;
        Ok(DistanceMatrix::new(distances, self.formula, self.centers.by_size, clusters, &self.centers.sizes))
    }
}

impl Clusters for MemberLists<'_> {
    fn merge(&mut self, Link { low, high, .. }: Link) {
        let (share, gone) = (self.centers.merge(low, high), std::mem::take(&mut self.rows[high]));
        // The weights follow the centre's, which keeps it the weighted mean of the rows.
        self.rows[low].iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
        self.rows[low].extend(gone.into_iter().map(|(row, weight)| (row, weight * share)));
    }
}

impl NearestOfMany for MemberLists<'_> {
    /// A cluster whose search runs over its budget is left with no neighbour, and waits for the matrix.
    fn nearest_of_each(&self, live: &[usize], asked: &[usize], deadline: Deadline) -> Result<Vec<Neighbor>> {
        let lookup = self.centers.lookup(live, asked, self.norm);
        // In pairs of rows, each of which costs its columns and a little more.
        let budget = (EFFORT * live.len() / (self.points.columns() + 4)).max(LANES);
        lookup.queries().map_rows(deadline, |home| {
            let (mut nearest, mut spent) = ([Neighbor::NONE; LANES], [0; LANES]);
            let (query_clusters, mut reach) = (lookup.query_clusters(home), Column([f64::INFINITY; LANES]));
            vectorized!(simd => {
                let mut walk = Walk::new(simd, &lookup.tree, lookup.queries(), home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, bounds| {
                        let (own, nearest, reach) = (query_clusters[lane], &mut nearest[lane], &mut reach.0[lane]);
                        // Candidates are measured in the order of their bounds, until those exceed the best so far.
                        let mut untried = lookup.others(simd, tile, own);
                        while let Some((other, _)) = bounds.take_least(simd, &mut untried, *reach) {
                            let other = lookup.cluster(tile, other);
                            nearest.offer(self.between(own, other, nearest.distance, &mut spent[lane]), other);
                            *reach = self.norm.unfinish(nearest.distance) * SLACK;
                            if spent[lane] > budget {
                                (*nearest, *reach) = (Neighbor::NONE, DONE);
                            }
                        }
                    });
                }
            });
            nearest
        })
    }
}

/// The rows, cluster after cluster. A slot is a cluster's place in that order.
struct Sorted {
    rows: Vec<usize>,
    tiles: Tiles,
    slots: Vec<usize>,
    weights: Vec<f64>,
}

impl Sorted {
    fn new(members: &MemberLists, clusters: &[usize]) -> Self {
        let lists = clusters.iter().map(|&cluster| &members.rows[cluster]);
        let (rows, weights): (Vec<usize>, Vec<f64>) = lists.clone().flatten().copied().unzip();
        let slots =
            lists.enumerate().flat_map(|(slot, list)| std::iter::repeat_n(slot, list.len())).collect();
        Self { tiles: Tiles::select(members.points, &rows), rows, slots, weights }
    }

    /// Fills in the distances from a [`BLOCK`] of slots, starting at `first`, to each earlier slot.
    fn fill(&self, members: &MemberLists, first: usize, strips: &mut [&mut [Cells]], deadline: Deadline) {
        let [start, end] =
            [first, first + BLOCK].map(|bound| self.slots.partition_point(|&slot| slot < bound));
        let own = members.points.select(&self.rows[start..end]);
        let (own, own_slots, own_weights) =
            (Points::of(&own), &self.slots[start..end], &self.weights[start..end]);
        let tiles = self.slots[..end].chunks(LANES).zip(self.weights.chunks(LANES)).enumerate();
        vectorized!(simd => for (index, (slots, weights)) in tiles.take_while(|_| !deadline.has_passed()) {
            // First reduce over the block's rows: the total from each of its clusters to each row of this tile.
            let mut totals = [Column::ZERO; BLOCK];
            self.tiles.tile(index).each_distance(simd, members.norm, own, #[inline(always)] |row, distances| {
                let total = &mut totals[own_slots[row] - first];
                let (before, weight) = (Lanes::load(simd, total), Lanes::splat(simd, own_weights[row]));
                *total = if members.formula == LanceWilliams::Complete { before.max(distances) } else { before + weight * distances }.to_column();
            });
            // Then reduce over the tile's rows, into the cells of their clusters.
            for (lane, (&slot, &weight)) in slots.iter().zip(weights).enumerate() {
                for (strip, totals) in strips.iter_mut().zip(totals.as_chunks::<STRIP>().0) {
                    // A strip ends at the diagonal, and has no cells for later slots.
                    if let Some(cells) = strip.get_mut(slot) {
                        for (cell, totals) in cells.0.iter_mut().zip(totals) {
                            *cell = members.accumulate(*cell, totals.0[lane], weight);
                        }
                    }
                }
            }
        });
    }
}
