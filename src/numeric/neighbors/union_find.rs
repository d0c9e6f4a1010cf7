//! Lock-free union-find (Anderson and Woll, 1991), with path halving and linking by index.
//!
//! Invariant: a parent's index never exceeds its child's. So there are no cycles, a stale read still leads toward the root,
//! and a set's root is its lowest item whatever the order of joining.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Disjoint sets that threads can share.
pub(crate) struct DisjointSets {
    parents: Vec<AtomicU32>,
}

impl DisjointSets {
    /// The items below `len`, each alone.
    pub fn new(len: usize) -> Self {
        Self { parents: (0..len as u32).map(AtomicU32::new).collect() }
    }

    /// The root of an item's set.
    #[inline]
    pub fn root(&self, mut item: usize) -> usize {
        loop {
            let parent = self.parents[item].load(Relaxed);
            let grandparent = self.parents[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent as usize;
            }
            // Path halving. A race can only store another ancestor, which is as good.
            self.parents[item].store(grandparent, Relaxed);
            item = grandparent as usize;
        }
    }

    /// Joins the sets of two items, and says whether they were apart.
    #[inline]
    pub fn join(&self, a: usize, b: usize) -> bool {
        loop {
            let (a, b) = (self.root(a) as u32, self.root(b) as u32);
            let (low, high) = (a.min(b), a.max(b));
            // The exchange fails if another thread has just given `high` a parent. Then the roots are found again.
            if a == b || self.parents[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return a != b;
            }
        }
    }

    /// A cheaper [`Self::join`], for an `item` that is alone, has an index from `root` up, and is unseen by other threads.
    #[inline]
    pub(crate) fn adopt(&self, root: usize, item: usize) {
        self.parents[item].store(root as u32, Relaxed);
    }

    /// A label for each of `items`. The sets are numbered in the order in which they are first met.
    pub fn labels(&self, items: impl Iterator<Item = usize>) -> Vec<i32> {
        let (mut labels, mut unused) = (vec![None; self.parents.len()], 0..);
        items.map(|item| *labels[self.root(item)].get_or_insert_with(|| unused.next().unwrap_or(0))).collect()
    }
}
