//! Centres from a file.

use std::path::Path;

use ndarray::Array2;

use crate::Result;
use crate::input::{self, Format, Wanted};

/// Reads one centre a row. A `cluster` column, as in a `centers.csv`, is left out.
pub fn read_centers(path: &Path) -> Result<Array2<f64>> {
    let table = input::read(path, &Format::default())?;
    let columns: Vec<usize> =
        (0..table.names().len()).filter(|&column| Some(column) != table.find(&["cluster"])).collect();
    let centers = table.take(Wanted { numbers: &columns, ..Wanted::default() })?.numbers;
    match centers.indexed_iter().find(|(_, value)| value.is_nan()) {
        Some(((row, column), _)) => Err(table.fault(row, columns[column], "has no value")),
        None => Ok(centers),
    }
}
