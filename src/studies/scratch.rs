//! Generated records on disk, so that they pass through the same reader as a user's files.

use tempfile::TempDir;

use crate::catalog::FilePath;
use crate::{Error, Result};

/// Files in a temporary folder, which goes when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    /// Writes `files`, given as (name, content).
    pub fn new(files: &[(String, Vec<u8>)]) -> Result<Self> {
        let folder = tempfile::tempdir();
        let scratch = Self(folder.map_err(|cause| Error::io("write in", &std::env::temp_dir(), cause))?);
        for (name, content) in files {
            let FilePath(path) = scratch.file(name);
            std::fs::write(&path, content).map_err(|cause| Error::io("write", &path, cause))?;
        }
        Ok(scratch)
    }

    /// Where the file of this name is.
    pub fn file(&self, name: &str) -> FilePath {
        FilePath(self.0.path().join(name))
    }
}
