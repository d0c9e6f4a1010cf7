//! `recluster init`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use super::Outcome;
use super::output::say;
use crate::{Error, Result};

const STARTER: &str = include_str!("../../experiments/starter.yaml");

/// Write a commented experiment to start from
#[derive(clap::Args)]
pub struct Init {
    /// The file to write. It must not exist
    #[arg(default_value = "experiment.yaml")]
    file: PathBuf,
}

impl Init {
    pub fn execute(self) -> Result<Outcome> {
        let file = if self.file.is_dir() { self.file.join("experiment.yaml") } else { self.file };
        create(&[(file.clone(), STARTER.into())])?;
        say(format_args!("Wrote {0}. Run it with: recluster run {0}", file.display())).map(|()| Outcome::Done)
    }
}

/// Writes new files. If one is there already with other content, none is written.
pub fn create(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let (present, absent): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
    if let Some((path, _)) =
        present.into_iter().find(|(path, bytes)| !fs::read(path).is_ok_and(|own| own == *bytes))
    {
        return Err(
            Error::new(format!("{} exists already", path.display())).help("move it, or write somewhere else")
        );
    }
    absent.into_iter().try_for_each(|(path, bytes)| {
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::File::create_new(path)?.write_all(bytes));
        written.map_err(|cause| Error::io("write", path, cause))
    })
}
