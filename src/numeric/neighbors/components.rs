//! Joining the rows of a [`KdTree`]: all that lie within a radius, or along a minimum spanning tree.
//!
//! Both skip any node whose rows already belong with the query, which keeps dense data from taking
//! quadratic time.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;

use super::kd_tree::Node;
use super::{DisjointSets, KdTree};
use crate::numeric::simd::{Column, LANES};

/// Sets of a tree's positions.
pub(crate) struct Components<'a> {
    pub tree: &'a KdTree,
    pub sets: DisjointSets,
    /// For each node of each level, how many of its first positions are known to share a set.
    checked: Vec<Vec<AtomicUsize>>,
}

impl<'a> Components<'a> {
    pub fn new(tree: &'a KdTree) -> Self {
        let unchecked = |count| (0..count).map(|_| AtomicUsize::new(1)).collect();
        let checked = tree.levels.iter().map(|boxes| unchecked(boxes.count)).collect();
        Self { tree, sets: DisjointSets::new(tree.rows.len()), checked }
    }

    /// The set that holds all of a node, if one does. Sets never split, so no position is passed twice.
    #[inline]
    fn sole_root(&self, node: Node) -> Option<usize> {
        let (positions, checked) = (node.positions(), &self.checked[node.level][node.index]);
        let (root, end) = (self.sets.root(positions.start), positions.end.min(self.tree.rows.len()));
        let resume = positions.start + checked.load(Relaxed);
        let stranger = (resume..end).find(|&position| self.sets.root(position) != root);
        if stranger.unwrap_or(end) > resume {
            checked.store(stranger.unwrap_or(end) - positions.start, Relaxed);
        }
        stranger.is_none().then_some(root)
    }

    /// The root of each lane of a tile.
    #[inline]
    pub fn roots(&self, tile: usize) -> Column {
        let last = self.tree.rows.len() - 1;
        Column(std::array::from_fn(|lane| self.sets.root(last.min(tile * LANES + lane)) as f64))
    }

    /// The lanes of `roots` that may find a row of another set under `node`.
    #[inline(always)]
    pub fn strangers_to<S: Simd>(&self, simd: S, node: Node, roots: &Column) -> u32 {
        match self.sole_root(node) {
            Some(root) => roots.differing(simd, root as f64),
            None => u32::MAX,
        }
    }
}
