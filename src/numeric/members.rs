//! Clusters whose distance is the greatest, or a weighted mean, of the distances between their rows:
//! complete, average and weighted linkage.

use rayon::prelude::*;

use super::centroids::Centers;
use super::lanes::{Column, LANES, Lanes};
use super::links::{Clusters, Link, Neighbor, Scan, Search};
use super::simd::vectorized;
use super::walk::{DONE, Walk};
use super::{Deadline, Norm, Points, Tiles, parallel};
use crate::{Error, Result};

/// A search may subtract this many values for each live cluster. Beyond that the matrix is cheaper.
const EFFORT: usize = 8;

/// A centre's distance may exceed the distance that it bounds by this factor, through rounding.
const SLACK: f64 = 1.0 + 1e-9;

/// The rows of the matrix that share one pass over the points.
const BLOCK: usize = 16;

/// Clusters as lists of rows, with no matrix. This suits them while they are small and many.
pub(crate) struct Members<'a> {
    points: Points<'a>,
    norm: Norm,
    farthest: bool,
    centers: Centers,
    /// Each cluster's rows, with weights that add up to 1. Empty once it has been merged away.
    rows: Vec<Vec<(usize, f64)>>,
}

impl<'a> Members<'a> {
    /// A cluster for each row. The distance is that of the `farthest` pair, or else the mean in which
    /// rows weigh as they do in the `centers`.
    pub fn new(points: Points<'a>, norm: Norm, centers: Centers, farthest: bool) -> Self {
        Self {
            points,
            norm,
            farthest,
            centers,
            rows: (0..points.len()).map(|row| vec![(row, 1.0)]).collect(),
        }
    }

    #[inline(always)]
    fn add(&self, total: f64, distance: f64, weight: f64) -> f64 {
        if !self.farthest {
            total + weight * distance
        } else if distance > total {
            distance
        } else {
            total
        }
    }

    /// The distance between two clusters, or some value above `limit` if it is. Adds the pairs
    /// measured to `spent`.
    #[inline(always)]
    fn between(&self, a: usize, b: usize, limit: f64, spent: &mut usize) -> f64 {
        let (mut total, others) = (0.0, &self.rows[a.max(b)]);
        for &(row, weight) in &self.rows[a.min(b)] {
            for &(other, other_weight) in others {
                let distance = self.norm.between(self.points.row(row), self.points.row(other));
                total = self.add(total, distance, weight * other_weight);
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
    pub fn into_matrix(self, deadline: Deadline) -> Result<Matrix> {
        let clusters: Vec<usize> =
            (0..self.rows.len()).filter(|&cluster| !self.rows[cluster].is_empty()).collect();
        let mut values = triangle(clusters.len())?;
        let sorted = Sorted::new(&self, &clusters);
        let mut rest = values.as_mut_slice();
        let mut rows: Vec<&mut [f64]> =
            (0..clusters.len()).filter_map(|slot| rest.split_off_mut(..slot)).collect();
        parallel::map_chunks(&mut rows, BLOCK, self.points.values().len(), |first, rows| {
            sorted.fill(&self, first, rows, deadline);
        });
        deadline.check()?;
        let live = (0..clusters.len()).collect();
        Ok(Matrix { values, clusters, live, centers: self.centers, farthest: self.farthest })
    }
}

impl Clusters for Members<'_> {
    fn merge(&mut self, Link { low, high, .. }: Link) {
        let (share, gone) = (self.centers.merge(low, high), std::mem::take(&mut self.rows[high]));
        self.rows[low].iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
        self.rows[low].extend(gone.into_iter().map(|(row, weight)| (row, weight * share)));
    }
}

impl Search for Members<'_> {
    /// Norms are convex, so two clusters are no nearer than their centres are, and few need be measured.
    /// A cluster for which that would still cost too much is left with no neighbour.
    fn nearest_of_each(&self, live: &[usize], asked: &[bool], deadline: Deadline) -> Result<Vec<Neighbor>> {
        let tree = self.centers.tree(live, self.norm);
        let budget = (EFFORT * live.len() / (self.points.columns() + 4)).max(LANES);
        tree.map_rows(deadline, |home| {
            let (mut nearest, mut spent) = ([Neighbor::NONE; LANES], [0; LANES]);
            let Some(mut reach) = tree.reach_of(home, asked) else { return nearest };
            vectorized!(simd => {
                let mut walk = Walk::new(simd, &tree, &tree, home);
                while let Some((tile, lanes)) = walk.next(&reach, |_| u32::MAX) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, bounds| {
                        let (nearest, reach) = (&mut nearest[lane], &mut reach.0[lane]);
                        let mut near = tree.lanes_of(tile) & !(u32::from(tile == home) << lane);
                        loop {
                            near &= bounds.le(Lanes::splat(simd, *reach)).to_bits();
                            if near == 0 {
                                break;
                            }
                            let (other, _) = bounds.least_among(simd, near);
                            near &= !(1 << other);
                            let (own, other) = (live[tree.row(home, lane)], live[tree.row(tile, other)]);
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
    fn new(members: &Members, clusters: &[usize]) -> Self {
        let lists = || clusters.iter().map(|&cluster| &members.rows[cluster]);
        let (rows, weights): (Vec<usize>, Vec<f64>) = lists().flatten().copied().unzip();
        let slots =
            lists().enumerate().flat_map(|(slot, list)| std::iter::repeat_n(slot, list.len())).collect();
        Self { tiles: Tiles::select(members.points, &rows), rows, slots, weights }
    }

    /// Fills in the distances from the slots that start at `first` to each earlier slot.
    fn fill(&self, members: &Members, first: usize, out: &mut [&mut [f64]], deadline: Deadline) {
        let [start, end] =
            [first, first + out.len()].map(|bound| self.slots.partition_point(|&slot| slot < bound));
        let own = members.points.select(&self.rows[start..end]);
        let (own, own_slots, own_weights) =
            (Points::of(&own), &self.slots[start..end], &self.weights[start..end]);
        let tiles = self.slots[..end].chunks(LANES).zip(self.weights.chunks(LANES)).enumerate();
        vectorized!(simd => for (index, (slots, weights)) in tiles.take_while(|_| !deadline.has_passed()) {
            let mut totals = [Column([0.0; LANES]); BLOCK];
            self.tiles.tile(index).each_distance(simd, members.norm, own, #[inline(always)] |row, distances| {
                let total = &mut totals[own_slots[row] - first];
                let (before, weight) = (Lanes::load(simd, total), Lanes::splat(simd, own_weights[row]));
                *total = if members.farthest { before.max(distances) } else { before + weight * distances }.to_column();
            });
            for (lane, (&slot, &weight)) in slots.iter().zip(weights).enumerate() {
                for (out, totals) in out.iter_mut().zip(&totals) {
                    if let Some(total) = out.get_mut(slot) {
                        *total = members.add(*total, totals.0[lane], weight);
                    }
                }
            }
        });
    }
}

/// Zeros for each pair of `count` clusters.
fn triangle(count: usize) -> Result<Vec<f64>> {
    let (len, mut values) = (count.saturating_mul(count.saturating_sub(1)) / 2, Vec::new());
    if values.try_reserve_exact(len).is_err() {
        let gigabytes = len as f64 * 8e-9;
        return Err(Error::new(format!(
            "there is no memory for the distances between {count} clusters ({gigabytes:.0} GB)"
        ))
        .help("use fewer rows, or `linkage: ward` or `single`, which keep no matrix"));
    }
    values.par_extend(rayon::iter::repeat_n(0.0, len).with_min_len(1 << 18));
    Ok(values)
}

/// The distances between clusters as a condensed matrix, kept up by the Lance-Williams formulas.
pub(crate) struct Matrix {
    /// The lower triangle, row by row.
    values: Vec<f64>,
    /// The cluster in each slot, ascending.
    clusters: Vec<usize>,
    /// The slots that have not been merged away, ascending.
    live: Vec<usize>,
    centers: Centers,
    farthest: bool,
}

#[inline(always)]
fn cell(a: usize, b: usize) -> usize {
    let high = a.max(b);
    high * (high - 1) / 2 + a.min(b)
}

impl Matrix {
    fn slot(&self, cluster: usize) -> usize {
        self.clusters.partition_point(|&other| other < cluster)
    }
}

impl Scan for Matrix {
    fn nearest(&self, cluster: usize) -> Neighbor {
        let (own, mut nearest) = (self.slot(cluster), Neighbor::NONE);
        for &slot in self.live.iter().filter(|&&slot| slot != own) {
            nearest.offer(self.values[cell(own, slot)], slot);
        }
        Neighbor { index: self.clusters[nearest.index], ..nearest }
    }
}

impl Clusters for Matrix {
    fn merge(&mut self, Link { low, high, .. }: Link) {
        let (share, kept, gone) = (self.centers.merge(low, high), self.slot(low), self.slot(high));
        self.live.remove(self.live.partition_point(|&slot| slot < gone));
        for &slot in self.live.iter().filter(|&&slot| slot != kept) {
            let (other, own) = (self.values[cell(gone, slot)], &mut self.values[cell(kept, slot)]);
            *own = if self.farthest { own.max(other) } else { *own + share * (other - *own) };
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_matrix_too_large_for_memory_is_an_error() {
        let error = super::triangle(1_000_000_000).unwrap_err().to_string();
        assert!(error.contains("1000000000 clusters") && error.contains("linkage: ward"), "{error}");
    }
}
