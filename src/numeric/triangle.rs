//! A condensed matrix of the distances between clusters.

use rayon::prelude::*;

use super::centroids::Centers;
use super::links::{Clusters, Link, Neighbor, Scan};
use crate::{Error, Result};

/// The rows that are stored side by side, so that one cache line serves them all in a walk down a column.
pub(super) const STRIP: usize = 8;

/// The cells below the diagonal of a square matrix, in strips of rows. A strip lies column by column.
pub(super) struct Triangle(Vec<[f64; STRIP]>);

impl Triangle {
    /// Zeros for each pair of `count` clusters.
    pub fn new(count: usize) -> Result<Self> {
        let (len, mut cells) = (Self::start(count.div_ceil(STRIP)), Vec::new());
        if cells.try_reserve_exact(len).is_err() {
            let size = format!("{:.0} GB", len as f64 * size_of::<[f64; STRIP]>() as f64 / 1e9);
            return Err(Error::new(format!(
                "there is no memory for the distances between {count} clusters ({size})"
            ))
            .help("use fewer rows, or `linkage: ward` or `single`, which keep no matrix"));
        }
        cells.par_extend(rayon::iter::repeat_n([0.0; STRIP], len).with_min_len(1 << 15));
        Ok(Self(cells))
    }

    #[inline(always)]
    fn start(strip: usize) -> usize {
        strip * (strip + 1) * (STRIP / 2)
    }

    /// The strips in order. Each runs to the column of its last row.
    pub fn strips(&mut self) -> Vec<&mut [[f64; STRIP]]> {
        let mut rest = self.0.as_mut_slice();
        (1..).map_while(|strips| rest.split_off_mut(..strips * STRIP)).collect()
    }

    /// Where the cell of two different clusters is among all the values.
    #[inline(always)]
    fn cell(a: usize, b: usize) -> usize {
        let (row, column) = (a.max(b), a.min(b));
        (Self::start(row / STRIP) + column) * STRIP + row % STRIP
    }
}

/// Clusters whose distances are all stored, and kept up by the Lance-Williams formulas.
pub(crate) struct Matrix {
    pub(super) distances: Triangle,
    /// The cluster in each slot of the triangle, ascending.
    pub(super) clusters: Vec<usize>,
    /// The slots that have not been merged away, ascending.
    pub(super) live: Vec<usize>,
    pub(super) centers: Centers,
    pub(super) farthest: bool,
}

impl Matrix {
    fn slot(&self, cluster: usize) -> usize {
        self.clusters.partition_point(|&other| other < cluster)
    }
}

impl Scan for Matrix {
    fn nearest(&self, cluster: usize) -> Neighbor {
        let (own, mut nearest) = (self.slot(cluster), Neighbor::NONE);
        let values = self.distances.0.as_flattened();
        for &slot in self.live.iter().filter(|&&slot| slot != own) {
            nearest.offer(values[Triangle::cell(own, slot)], slot);
        }
        Neighbor { index: self.clusters[nearest.index], ..nearest }
    }
}

impl Clusters for Matrix {
    fn merge(&mut self, Link { low, high, .. }: Link) {
        let (share, kept, gone) = (self.centers.merge(low, high), self.slot(low), self.slot(high));
        self.live.remove(self.live.partition_point(|&slot| slot < gone));
        let values = self.distances.0.as_flattened_mut();
        for &slot in self.live.iter().filter(|&&slot| slot != kept) {
            let (other, own) = (values[Triangle::cell(gone, slot)], &mut values[Triangle::cell(kept, slot)]);
            *own = if self.farthest { own.max(other) } else { *own + share * (other - *own) };
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_matrix_too_large_for_memory_is_an_error() {
        let error = super::Triangle::new(1_000_000_000).err().unwrap().to_string();
        assert!(error.contains("1000000000 clusters") && error.contains("linkage: ward"), "{error}");
    }
}
