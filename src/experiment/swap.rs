//! `--data NAME=FILE`: other files in the place of an experiment's own.

use std::path::PathBuf;
use std::str::FromStr;

use indexmap::IndexSet;
use serde_json::Value;

use super::datasets::name_of;
use super::spec::{DatasetSpec, StudySpec};
use super::{Experiment, FileKey, Registry, file_keys};
use crate::catalog::{Entry, FilePath};
use crate::{Error, Result};

/// A file for the dataset, study input or study table of some name.
#[derive(Debug, Clone)]
pub struct Swap {
    name: String,
    file: PathBuf,
}

impl FromStr for Swap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
        let (name, file) = parts.ok_or("write it as NAME=FILE")?;
        let file = std::path::absolute(file).map_err(|cause| cause.to_string())?;
        Ok(Self { name: name.to_owned(), file })
    }
}

impl Swap {
    /// Checks that each of `swaps` fits something in one of `experiments`.
    pub fn check(swaps: &[Self], experiments: &[Experiment], registry: &Registry) -> Result<()> {
        let mut known = IndexSet::new();
        for experiment in experiments {
            known.extend(experiment.datasets.iter().flat_map(names_of));
            known.extend(
                experiment.study.iter().flat_map(|study| inputs(study, registry)).map(|input| input.key),
            );
        }
        let unknown = swaps.iter().filter(|swap| !known.contains(&swap.name));
        Error::gather(unknown.map(|swap| Error::unknown("name after `--data`", &swap.name, &known)))
    }

    /// Puts the files in their places. Unless they are the paper's `original` data, they are stand-ins.
    pub fn apply(
        swaps: &[Self],
        original: bool,
        experiment: &mut Experiment,
        registry: &Registry,
    ) -> Result<()> {
        let files_for = |names: &[String], takes_several: bool| -> Result<Vec<PathBuf>> {
            match &swaps.iter().filter(|swap| names.contains(&swap.name)).collect::<Vec<_>>()[..] {
                [first, _, ..] if !takes_several => {
                    Err(Error::new(format!("`{}` takes one file, and `--data` gives it more", first.name)))
                }
                own => Ok(own.iter().map(|swap| swap.file.clone()).collect()),
            }
        };
        for spec in &mut experiment.datasets {
            let names = names_of(spec);
            if let Some(file) = files_for(&names, false)?.pop() {
                (spec.name, spec.file) = (names.into_iter().next(), Some(FilePath(file)));
                (spec.uses, spec.stand_in) = (None, Some(!original));
                spec.with.clear();
            }
        }
        let Some(study) = &mut experiment.study else { return Ok(()) };
        for FileKey { key, takes_several, .. } in inputs(study, registry) {
            let files = files_for(std::slice::from_ref(&key), takes_several)?;
            let mut files: Vec<Value> = files.iter().map(|file| file.to_string_lossy().into()).collect();
            if !files.is_empty() {
                study.with.insert(key, if takes_several { files.into() } else { files.remove(0) });
                study.stand_in = Some(!original);
            }
        }
        Ok(())
    }
}

/// The names by which `--data` can refer to a dataset: its name in the results first, and then its `use`.
fn names_of(spec: &DatasetSpec) -> Vec<String> {
    name_of(spec).into_iter().chain(spec.uses.clone()).collect()
}

fn inputs(study: &StudySpec, registry: &Registry) -> Vec<FileKey> {
    Entry::find(&registry.studies, "study", &study.uses).map(file_keys).unwrap_or_default()
}
