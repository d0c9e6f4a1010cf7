//! Nearest neighbours, links between rows, and what the sets of clusters that merge have in common.

use super::Deadline;
use crate::Result;

/// The nearest of the rows or clusters offered so far. The lowest index wins a tie.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Neighbor {
    pub distance: f64,
    pub index: usize,
}

impl Neighbor {
    /// What any offer beats.
    pub const NONE: Self = Self { distance: f64::INFINITY, index: usize::MAX };

    /// No neighbour, but a lower bound on the distance to one.
    pub fn no_nearer_than(distance: f64) -> Self {
        Self { distance, ..Self::NONE }
    }

    /// Itself, if anything was offered.
    pub fn found(self) -> Option<Self> {
        (self.index != Self::NONE.index).then_some(self)
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, distance: f64, index: usize) {
        if (Self { distance, index }) < *self {
            *self = Self { distance, index };
        }
    }
}

impl Default for Neighbor {
    fn default() -> Self {
        Self::NONE
    }
}

/// Two rows, or the clusters that hold them, and how far apart they are.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Link {
    pub distance: f64,
    pub low: usize,
    pub high: usize,
}

impl Link {
    /// The link from `index` to its `neighbor`.
    pub fn new(index: usize, neighbor: Neighbor) -> Self {
        Self { distance: neighbor.distance, low: index.min(neighbor.index), high: index.max(neighbor.index) }
    }
}

/// Clusters that can merge.
pub(crate) trait Clusters {
    /// Merges `link.high` into `link.low`.
    fn merge(&mut self, link: Link);
}

/// Clusters that find one nearest neighbour at a time.
pub(crate) trait Scan: Clusters {
    /// The nearest other cluster.
    fn nearest(&self, cluster: usize) -> Neighbor;
}

/// Clusters that find many nearest neighbours at once, on a tree.
pub(crate) trait Search: Clusters {
    /// For each of the clusters `asked` about, the nearest other of the `live` ones. Both lists ascend.
    fn nearest_of_each(&self, live: &[usize], asked: &[usize], deadline: Deadline) -> Result<Vec<Neighbor>>;
}
