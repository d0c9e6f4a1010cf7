//! The identifiers in a column, as written.

use rayon::prelude::*;

use crate::Result;
use crate::input::{Columns, Table};

pub(super) struct Ids {
    pub cells: Vec<String>,
    /// Whether every row has one of its own.
    pub are_distinct: bool,
}

impl Ids {
    /// `at` is the column's position in `numbers`. Plain whole numbers spell themselves, with no further pass.
    pub fn read(table: &Table, column: usize, numbers: &Columns, at: usize) -> Result<Self> {
        const LARGEST_EXACT: f64 = 1e15;
        let values = numbers.numbers.column(at).to_vec();
        if numbers.tallies[at].is_plain_digits && values.iter().all(|&value| value < LARGEST_EXACT) {
            let mut whole: Vec<u64> = values.into_iter().map(|value| value as u64).collect();
            let cells = whole.par_iter().map(u64::to_string).collect();
            whole.par_sort_unstable();
            return Ok(Self { cells, are_distinct: whole.is_sorted_by(|a, b| a < b) });
        }
        let text = table.text(column)?;
        let are_distinct = text.values.len() == table.rows() && !text.values.contains(&String::new());
        Ok(Self { cells: text.into_cells(), are_distinct })
    }
}
