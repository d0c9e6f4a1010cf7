//! `recluster generate`

use std::path::PathBuf;

use super::output::{create, say};
use super::{Exit, settings};
use crate::catalog::{Entry, Params};
use crate::experiment::{Registry, build_checked};
use crate::numeric::Seed;
use crate::{Error, Result};

/// Write a study's raw records, or a generated dataset, with the true groups
#[derive(clap::Args)]
pub struct Generate {
    /// A study or a dataset that `recluster list` shows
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
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let (params, seed) = (settings::params(&self.set)?, Seed::new(self.seed));
        let files = if let Ok(study) = Entry::find(&registry.studies, "", &self.name) {
            // A study with no files draws its records from this seed too.
            let settings = Params::from_iter([("generate".to_owned(), params.into())]);
            build_checked(study, settings)?.generate(seed.derive("study"))?
        } else if let Ok(entry) = Entry::find(&registry.datasets, "", &self.name) {
            let dataset = build_checked(entry, params)?.generate(&mut seed.rng())?;
            vec![(format!("{}.csv", entry.name), dataset.to_csv(dataset.truths.first()))]
        } else {
            let studies = registry.studies.iter().map(|entry| entry.name);
            let known = studies.chain(registry.datasets.iter().map(|entry| entry.name));
            return Err(Error::unknown("generator", &self.name, known));
        };
        let files: Vec<(PathBuf, Vec<u8>)> =
            files.into_iter().map(|(name, bytes)| (self.out.join(name), bytes)).collect();
        create(&files)?;
        files.iter().try_for_each(|(path, _)| say(path.display())).map(|()| Exit::Done)
    }
}
