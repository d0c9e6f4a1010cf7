//! The largest input that is read. docs/limits.md states the same figures.

use crate::numeric::pages;
use crate::{Error, Result};

/// Bytes in one line, or in one record whose quoted cells span lines.
pub const LINE: usize = 16 << 20;
/// Bytes that a packed file unpacks to, or that a pipe delivers.
pub const UNPACKED: u64 = 1 << 30;
/// Columns in a table.
pub const COLUMNS: usize = 100_000;
/// Rows × columns.
pub const CELLS: usize = 500_000_000;

pub fn check_shape(rows: usize, columns: usize) -> Result<()> {
    if columns > COLUMNS {
        return Err(Error::new(format!("the table has more than {COLUMNS} columns, which is the limit"))
            .help("each row should be one record, on a line of its own"));
    }
    if rows.saturating_mul(columns) > CELLS {
        let millions = CELLS / 1_000_000;
        return Err(Error::new(format!(
            "the table has more than {millions} million cells, which is the limit"
        ))
        .help("take a sample of its rows, or fewer columns"));
    }
    Ok(())
}

/// JSON's values are held one by one, at five times the size of a number.
pub fn check_json_values(values: usize) -> Result<()> {
    if values <= CELLS / 10 {
        return Ok(());
    }
    Err(Error::new(format!(
        "the JSON has more than {} million values, which is the limit",
        CELLS / 10_000_000
    ))
    .help("save it as Parquet or CSV"))
}

pub fn check_line(bytes: usize) -> Result<()> {
    if bytes <= LINE {
        return Ok(());
    }
    Err(Error::new(format!("a line is longer than {} MiB, which is the limit", LINE >> 20))
        .help("a table has one record a line; is this file one?"))
}

pub fn check_unpacked(bytes: u64) -> Result<()> {
    if bytes <= UNPACKED {
        return Ok(());
    }
    Err(Error::new(format!(
        "what is unpacked or piped comes to more than {} GiB, which is the limit",
        UNPACKED >> 30
    ))
    .help("save it as a plain CSV file, which may be larger"))
}

/// Makes room for `count` more items, or gives an error where the memory cannot be had.
pub fn reserve<T>(items: &mut Vec<T>, count: usize) -> Result<()> {
    pages::try_reserve(items, count).ok_or_else(|| no_memory::<T>(count))
}

/// As [`reserve`], for a new vector of zeros.
pub fn zeros<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    pages::try_zeroed(count).ok_or_else(|| no_memory::<T>(count))
}

fn no_memory<T>(count: usize) -> Error {
    let size = count.saturating_mul(size_of::<T>()) >> 20;
    Error::new(format!("there is not enough memory for the table's {size} MiB"))
        .help("take a sample of its rows, or fewer columns")
}
