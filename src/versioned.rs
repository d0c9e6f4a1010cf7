//! JSON files that later releases must open, and earlier ones refuse by name.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The keys that every format of such a file has.
#[derive(Deserialize)]
struct Version {
    format: u32,
    release: String,
}

/// Reads the file at `path`, which holds a `what` in a format up to the `latest`.
pub fn read<T: DeserializeOwned>(path: &Path, what: &str, latest: u32) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
    let not_ours = |cause| Error::new(format!("this is not a {what} of recluster's: {cause}")).in_file(path);
    let Version { format, release } = serde_json::from_slice(&bytes).map_err(not_ours)?;
    if format > latest {
        let error =
            Error::new(format!("this {what} has format {format}, and this release reads up to {latest}"));
        return Err(error.in_file(path).help(format!("use recluster {release} or later")));
    }
    serde_json::from_slice(&bytes).map_err(not_ours)
}
