//! Each test writes its own small file. Blocks are tiny in tests, so these cross many block ends.

mod binary;
mod cells;
mod layout;
mod writers;

use std::io::Write;

use tempfile::NamedTempFile;

use super::{Format, Table, Wanted};
use crate::Result;

pub fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes.as_ref()).unwrap();
    packed.finish().unwrap()
}

fn open(bytes: impl AsRef<[u8]>, keys: &[&str]) -> Result<Table> {
    super::read(file(bytes).path(), &Format::from_pairs(keys)?)
}

/// The names and then each row, with `|` between cells.
fn cells(table: &Table) -> Vec<String> {
    let all: Vec<usize> = (0..table.names().len()).collect();
    let text = table.take(Wanted { text: &all, ..Wanted::default() }).unwrap().text;
    let row = |row| text.iter().map(|column| column.get(row)).collect::<Vec<_>>().join("|");
    std::iter::once(table.names().join("|")).chain((0..table.rows()).map(row)).collect()
}

/// Asserts that `result` is an error whose text holds all of `parts`.
#[track_caller]
pub fn refused<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} not all in:\n{message}");
}
