//! Finds rows that are equal, by hashing.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

use super::{Points, parallel};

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
