//! Neighbour searches on a k-d tree, and the components that they connect.
//!
//! [`KdTree`] lays the rows out, and [`Walk`] is its one traversal. A query, here or beside an algorithm, is a
//! loop that takes tiles from a walk, measures them, and shrinks its *reach*: the radius that still matters.

mod components;
mod kd_tree;
mod queries;
mod union_find;
mod walk;

pub(crate) use components::Components;
pub(crate) use kd_tree::KdTree;
pub(crate) use union_find::DisjointSets;
pub(crate) use walk::{DONE, Walk};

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
    pub(crate) fn offer(&mut self, distance: f64, index: usize) {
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
