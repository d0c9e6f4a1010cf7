//! Whether a column's cells can identify the rows.

use std::hash::BuildHasher;

use rayon::prelude::*;

use crate::input::Cells;

/// Whether most rows have a cell, and no two the same.
pub(super) fn are_distinct(cells: &Cells) -> bool {
    2 * filled(cells).count() > cells.len() && all_differ(cells)
}

fn filled(cells: &Cells) -> impl Iterator<Item = &str> {
    cells.iter().filter(|cell| !cell.is_empty())
}

/// Sorts hashes, which is faster than sorting text. The text is compared only if two hashes are equal.
fn all_differ(cells: &Cells) -> bool {
    let hasher = foldhash::quality::RandomState::default();
    let mut hashes: Vec<u64> = filled(cells).map(|cell| hasher.hash_one(cell)).collect();
    hashes.par_sort_unstable();
    hashes.is_sorted_by(|a, b| a < b) || {
        let mut seen = foldhash::HashSet::default();
        filled(cells).all(|cell| seen.insert(cell))
    }
}
