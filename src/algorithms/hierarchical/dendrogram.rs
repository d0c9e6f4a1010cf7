//! The finished tree of merges, and its cuts.

use crate::numeric::neighbors::{DisjointSets, Link};

/// Every merge, in order. A merge names a row of each of its two clusters.
pub(crate) struct Dendrogram {
    pub links: Vec<Link>,
    pub distinct_rows: usize,
}

impl Dendrogram {
    pub fn rows(&self) -> usize {
        self.links.len() + 1
    }

    /// The labels before the last `k - 1` merges, numbered in the order of their first rows.
    pub fn cut(&self, k: usize) -> Vec<i32> {
        let sets = DisjointSets::new(self.rows());
        for link in &self.links[..self.rows() - k] {
            sets.join(link.low, link.high);
        }
        sets.labels(0..self.rows())
    }

    /// The height at which `k` clusters become one fewer.
    pub fn height_of_next_merge(&self, k: usize) -> Option<f64> {
        self.links.get(self.rows() - k).map(|link| link.distance)
    }

    /// A height that parts the merges made from those not made. Ties and inversions may leave none.
    pub fn cut_height(&self, k: usize) -> Option<f64> {
        let (made, unmade) = self.links.split_at(self.rows() - k);
        let below = made.iter().map(|link| link.distance).fold(0.0, f64::max);
        let above = unmade.iter().map(|link| link.distance).reduce(f64::min)?;
        (below < above).then(|| below.midpoint(above))
    }
}
