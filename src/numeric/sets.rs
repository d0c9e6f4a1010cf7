//! Sets that only ever join, and sets of equal rows.

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;

use super::{Points, parallel};

/// Union-find that threads can share. A set's root is its lowest item, whatever the order of joining.
pub(crate) struct DisjointSets {
    /// A parent is never above its child, so a stale read still leads toward the root.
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
            if a == b || self.parents[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return a != b;
            }
        }
    }

    /// A cheaper [`Self::join`], for an `item` that is alone, not below `root`, and unseen by other threads.
    #[inline]
    pub(super) fn adopt(&self, root: usize, item: usize) {
        self.parents[item].store(root as u32, Relaxed);
    }

    /// A label for each of `items`. The sets are numbered in the order in which they are first met.
    pub fn labels(&self, items: impl Iterator<Item = usize>) -> Vec<i32> {
        let (mut labels, mut unused) = (vec![None; self.parents.len()], 0..);
        items.map(|item| *labels[self.root(item)].get_or_insert_with(|| unused.next().unwrap_or(0))).collect()
    }
}

/// For each row, the first that is equal to it.
pub(crate) fn first_copies(points: Points) -> Vec<usize> {
    let hasher = foldhash::fast::RandomState::default();
    let hashes = parallel::map_ranges(points.len(), 1024, 16 * points.columns(), |rows| {
        // Adding zero gives -0 the bits of 0.
        let hash = |row: &[f64]| {
            let mut state = hasher.build_hasher();
            row.iter().for_each(|value| state.write_u64((value + 0.0).to_bits()));
            state.finish()
        };
        points.slice(rows).rows().map(hash).collect::<Vec<u64>>()
    });
    let mut firsts = HashTable::with_capacity(points.len());
    let hashes = hashes.concat();
    let first = |row: usize| {
        let is_equal = |&first: &u32| points.row(first as usize) == points.row(row);
        *firsts.entry(hashes[row], is_equal, |&first| hashes[first as usize]).or_insert(row as u32).get()
            as usize
    };
    (0..points.len()).map(first).collect()
}
