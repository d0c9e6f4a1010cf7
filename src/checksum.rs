//! The checksum of data, files and stored runs: the first half of a BLAKE3 hash, in hexadecimal.

use std::fs::File;
use std::path::Path;

use blake3::Hasher;

use crate::{Error, Result};

/// The length of every checksum.
pub const DIGITS: usize = 32;

/// The checksum of all that `hasher` has been given.
pub fn of_hashed(hasher: &Hasher) -> String {
    hasher.finalize().to_hex()[..DIGITS].to_owned()
}

pub fn of(bytes: &[u8]) -> String {
    of_hashed(Hasher::new().update(bytes))
}

pub fn of_file(path: &Path) -> Result<String> {
    let read = File::open(path).and_then(|file| Ok(of_hashed(Hasher::new().update_reader(file)?)));
    read.map_err(|cause| Error::io("read", path, cause))
}
