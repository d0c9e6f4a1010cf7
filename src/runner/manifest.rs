//! `manifest.json`: what a results folder holds, and how it came to be.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::experiment::{Outline, Plan};
use crate::{Error, Result};

/// The version of the results format that this release writes.
const FORMAT: u32 = 1;

/// The record of a results folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the results format.
    pub format: u32,
    /// The release of recluster that made the results.
    pub release: String,
    /// Where they were made.
    pub machine: Machine,
    /// The datasets with their checksums, the algorithms and the metrics.
    #[serde(flatten)]
    pub outline: Outline,
    /// What the study said of its records.
    pub notes: Vec<String>,
    /// Every file that recluster wrote here, with its checksum. No other is ever changed.
    pub files: BTreeMap<String, String>,
}

/// The machine and settings that timings depend on. No other result does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The operating system.
    pub os: String,
    /// The processor's architecture.
    pub arch: String,
    /// The SIMD level in use.
    pub simd: String,
    /// The number of threads.
    pub threads: usize,
    /// How many runs went on at once.
    pub jobs: usize,
}

impl Manifest {
    pub(super) const FILE: &str = "manifest.json";

    /// The manifest of `plan`, run here with so many `threads` and `jobs`.
    pub fn new(plan: &Plan, threads: usize, jobs: usize) -> Self {
        let simd = crate::numeric::simd_level().unwrap_or("baseline").to_owned();
        let (os, arch) = (std::env::consts::OS.to_owned(), std::env::consts::ARCH.to_owned());
        Self {
            format: FORMAT,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            machine: Machine { os, arch, simd, threads, jobs },
            outline: plan.outline.clone(),
            notes: Vec::new(),
            files: BTreeMap::new(),
        }
    }

    /// Reads the manifest of the results in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
            release: String,
        }
        let path = folder.join(Self::FILE);
        let bytes = std::fs::read(&path)
            .map_err(|cause| Error::io("read", &path, cause).help("this is not a results folder"))?;
        let not_ours =
            |cause| Error::new(format!("this is not a manifest of recluster's: {cause}")).in_file(&path);
        let Version { format, release } = serde_json::from_slice(&bytes).map_err(not_ours)?;
        if format > FORMAT {
            let error = Error::new(format!(
                "these results have format {format}, and this release reads up to {FORMAT}"
            ));
            return Err(error.in_file(&path).help(format!("use recluster {release} or later")));
        }
        let manifest: Self = serde_json::from_slice(&bytes).map_err(not_ours)?;
        let Outline { datasets, algorithms, cases, .. } = &manifest.outline;
        if cases.iter().any(|case| case.dataset >= datasets.len() || case.algorithm >= algorithms.len()) {
            return Err(Error::new("a case names a dataset or algorithm that is not listed").in_file(&path));
        }
        Ok(manifest)
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec_pretty(self).expect("a manifest is plain data");
        json.push(b'\n');
        json
    }
}
