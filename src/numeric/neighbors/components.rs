//! Connected components of the rows of a [`KdTree`], as DBSCAN and Borůvka's algorithm grow them.
//!
//! A search for rows of other components can skip any node that lies wholly in the query's own, which keeps
//! dense data from taking quadratic time. Invariant: components only merge, so such a node stays that way.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;

use super::kd_tree::Node;
use super::{DisjointSets, KdTree};
use crate::numeric::simd::{Column, LANES};

/// Union-find over a tree's positions.
pub(crate) struct Components<'a> {
    pub tree: &'a KdTree,
    pub sets: DisjointSets,
    /// For each node of each level, how many of its first positions are known to share a set.
    checked: Vec<Vec<AtomicUsize>>,
}

impl<'a> Components<'a> {
    pub fn new(tree: &'a KdTree) -> Self {
        let checked = tree.levels.iter().map(|boxes| (0..boxes.count).map(|_| AtomicUsize::new(1)).collect());
        Self { tree, sets: DisjointSets::new(tree.rows.len()), checked: checked.collect() }
    }

    /// The component that holds all of a node, if one does. Each call resumes where the last one stopped.
    #[inline]
    fn sole_root(&self, node: Node) -> Option<usize> {
        let (positions, checked) = (node.positions(), &self.checked[node.level][node.index]);
        let (root, end) = (self.sets.root(positions.start), positions.end.min(self.tree.rows.len()));
        let resume = positions.start + checked.load(Relaxed);
        let outsider = (resume..end).find(|&position| self.sets.root(position) != root);
        // Threads may overwrite one another here, but every value stored is true.
        if outsider.unwrap_or(end) > resume {
            checked.store(outsider.unwrap_or(end) - positions.start, Relaxed);
        }
        outsider.is_none().then_some(root)
    }

    /// The root of each lane of a tile.
    #[inline]
    pub fn roots(&self, tile: usize) -> Column {
        let last = self.tree.rows.len() - 1;
        Column(std::array::from_fn(|lane| self.sets.root(last.min(tile * LANES + lane)) as f64))
    }

    /// The queries, given by their `roots`, for which `node` may hold a row of another component.
    #[inline(always)]
    pub fn lanes_outside<S: Simd>(&self, simd: S, node: Node, roots: &Column) -> u32 {
        match self.sole_root(node) {
            Some(root) => roots.differing(simd, root as f64),
            None => u32::MAX,
        }
    }
}
