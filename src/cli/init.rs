//! `recluster init`

use std::path::PathBuf;

use super::Exit;
use super::output::{create, say};
use crate::Result;

const STARTER: &str = include_str!("../../experiments/starter.yaml");

/// Write a commented experiment to start from
#[derive(clap::Args)]
pub struct Init {
    /// The file to write. It must not exist
    #[arg(default_value = "experiment.yaml")]
    file: PathBuf,
}

impl Init {
    pub fn execute(self) -> Result<Exit> {
        let file = if self.file.is_dir() { self.file.join("experiment.yaml") } else { self.file };
        create(&[(file.clone(), STARTER.into())])?;
        say(format_args!("Wrote {0}. Run it with: recluster run {0}", file.display())).map(|()| Exit::Done)
    }
}
