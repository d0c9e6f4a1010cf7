//! The identifiers in a column, as written.

use std::hash::BuildHasher;

use rayon::prelude::*;

use crate::Result;
use crate::input::{Cells, Columns, Table};

/// The whole numbers that a thread spells at a time.
const CHUNK: usize = 1 << 14;

pub(super) struct Ids {
    pub cells: Cells,
    /// Whether most rows have one, and no two the same.
    pub are_distinct: bool,
}

impl Ids {
    /// `at` is the column's position in `numbers`. Plain whole numbers spell themselves, with no further pass.
    pub fn read(table: &Table, column: usize, numbers: &Columns, at: usize) -> Result<Self> {
        const LARGEST_EXACT: u64 = 1 << 53;
        if numbers.tallies[at].is_plain_digits {
            let values = numbers.numbers.column(at);
            let mut whole: Vec<u64> =
                (0..values.len()).into_par_iter().map(|row| values[row] as u64).collect();
            if whole.iter().all(|&value| value < LARGEST_EXACT) {
                let parts: Vec<Cells> = whole.par_chunks(CHUNK).map(Cells::from_iter).collect();
                return Ok(Self { cells: Cells::concat(&parts), are_distinct: all_differ(&mut whole) });
            }
        }
        let cells = table.cells(column)?;
        let are_distinct = 2 * filled(&cells).count() > cells.len() && cells_differ(&cells);
        Ok(Self { cells, are_distinct })
    }
}

fn filled(cells: &Cells) -> impl Iterator<Item = &str> {
    cells.iter().filter(|cell| !cell.is_empty())
}

/// Hashes sort faster than text, which is looked at only if two of them are equal.
fn cells_differ(cells: &Cells) -> bool {
    let hasher = foldhash::quality::RandomState::default();
    let mut hashes: Vec<u64> = filled(cells).map(|cell| hasher.hash_one(cell)).collect();
    all_differ(&mut hashes) || {
        let mut seen = foldhash::HashSet::default();
        filled(cells).all(|cell| seen.insert(cell))
    }
}

fn all_differ(numbers: &mut [u64]) -> bool {
    numbers.par_sort_unstable();
    numbers.is_sorted_by(|a, b| a < b)
}
