//! Finds rows that are equal, by hashing.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

use super::{Points, parallel};

/// For each row, the first that is equal to it.
pub(crate) fn first_copies(points: Points) -> Vec<usize> {
    let hasher = foldhash::fast::RandomState::default();
    let hashes = parallel::map_ranges(points.len(), 1024, 16 * points.columns(), |rows| {
        points.slice(rows).rows().map(|row| hash(row, hasher.build_hasher())).collect::<Vec<u64>>()
    });
    // The table holds only row numbers, and compares the rows where they lie.
    let (hashes, mut firsts) = (hashes.concat(), HashTable::<u32>::with_capacity(points.len()));
    let copies = (0..points.len()).map(|row| {
        let entry = firsts.entry(
            hashes[row],
            |&first| points.row(first as usize) == points.row(row),
            |&first| hashes[first as usize],
        );
        *entry.or_insert(row as u32).get() as usize
    });
    copies.collect()
}

#[inline]
fn hash(row: &[f64], mut state: impl Hasher) -> u64 {
    // Adding zero gives -0 the bits of 0, which it equals.
    row.iter().for_each(|value| state.write_u64((value + 0.0).to_bits()));
    state.finish()
}
