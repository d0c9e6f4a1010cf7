//! `recluster report`

use std::path::PathBuf;

use super::{Outcome, pipeline};
use crate::runner::{Files, Folder, Results};
use crate::{Error, Result};

/// Render reports again from stored runs
#[derive(clap::Args)]
pub struct Report {
    /// A results folder
    #[arg(required = true, value_name = "RESULTS")]
    folders: Vec<PathBuf>,
}

impl Report {
    pub fn execute(self) -> Result<Outcome> {
        let all = Error::collect(self.folders.iter().map(|path| Results::open(path)))?;
        for (results, path) in all.iter().zip(&self.folders) {
            let is_exhibit = |name: &str| name.starts_with("tables/") || name.starts_with("figures/");
            pipeline::publish(results, &mut Folder::open(path)?, Files::new(), is_exhibit)?;
        }
        Ok(Outcome::Done)
    }
}
