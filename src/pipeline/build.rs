//! Which code does the runs.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::{Error, Result, checksum};

/// The identity of the code that does the runs: recluster, with any algorithms and metrics that were added.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Build {
    pub(crate) identity: String,
}

impl Build {
    /// The running executable, by its checksum. That suits any Rust program. The first call takes some milliseconds.
    ///
    /// # Errors
    /// If the executable cannot be read.
    pub fn of_executable() -> Result<Self> {
        static CHECKSUM: LazyLock<Result<String>> = LazyLock::new(|| {
            // This link still leads to the running code after a new build has taken its name.
            let path = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { Build::executable()? };
            checksum::of_file(&path)
        });
        CHECKSUM.clone().map(|identity| Self { identity })
    }

    /// Code that is not the executable's, as in a library that an interpreter loads. The `fingerprint` must
    /// change whenever that code does.
    pub fn of(fingerprint: impl AsRef<[u8]>) -> Self {
        Self { identity: checksum::of(fingerprint.as_ref()) }
    }

    /// The path of the running executable.
    pub(crate) fn executable() -> Result<PathBuf> {
        std::env::current_exe().map_err(|cause| Error::new(format!("cannot find the executable: {cause}")))
    }
}
