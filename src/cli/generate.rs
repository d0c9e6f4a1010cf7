//! `recluster generate`

use std::path::PathBuf;

use super::output::{create, say};
use super::{Outcome, settings};
use crate::catalog::Entry;
use crate::experiment::{Registry, build_checked};
use crate::numeric::Seed;
use crate::{Error, Result, studies};

/// Write a study's raw records, or a generated dataset, with the true groups
#[derive(clap::Args)]
pub struct Generate {
    /// campus, survey, library, or a dataset that `recluster list` shows
    name: String,
    /// The folder to write in. No file in it is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A parameter of the generator, such as its size
    #[arg(long, value_name = "PARAM=VALUE")]
    set: Vec<String>,
}

impl Generate {
    pub fn execute(self, registry: &Registry) -> Result<Outcome> {
        let (records, params, seed) =
            (studies::generators(), settings::params(&self.set)?, Seed::new(self.seed));
        let files =
            match (Entry::find(&records, "", &self.name), Entry::find(&registry.datasets, "", &self.name)) {
                // A study with no files draws its records from this seed too.
                (Ok(entry), _) => build_checked(entry, params)?.generate(seed.derive("study"))?,
                (_, Ok(entry)) => {
                    let dataset = build_checked(entry, params)?.generate(&mut seed.rng())?;
                    vec![(format!("{}.csv", entry.name), dataset.to_csv(dataset.truths.first()))]
                }
                _ => {
                    let known = records
                        .iter()
                        .map(|entry| entry.name)
                        .chain(registry.datasets.iter().map(|entry| entry.name));
                    return Err(Error::unknown("generator", &self.name, known));
                }
            };
        let files: Vec<(PathBuf, Vec<u8>)> =
            files.into_iter().map(|(name, bytes)| (self.out.join(name), bytes)).collect();
        create(&files)?;
        files.iter().try_for_each(|(path, _)| say(path.display())).map(|()| Outcome::Done)
    }
}
