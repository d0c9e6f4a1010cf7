//! A dataset's keys → where its rows come from.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Registry;
use super::place::At;
use super::spec::DatasetSpec;
use crate::catalog::{Entry, Params};
use crate::data::generators::Generator;
use crate::data::{Categories, Dataset, FileSource};
use crate::numeric::Seed;
use crate::studies::Cohort;
use crate::{Error, Result};

/// Where a dataset's rows come from.
pub(super) enum DataSource {
    File(Box<FileSource>),
    /// A generator or a built-in dataset, with every default of its parameters filled in.
    Generator {
        name: &'static str,
        params: Params,
        generator: Box<dyn Generator>,
    },
    /// A study's records, and the index of one of their feature tables.
    StudyTable(Arc<dyn Cohort>, usize),
}

/// Where a dataset's `use` is looked up: among the registry's generators, and the study's tables.
#[derive(Clone, Copy)]
pub(super) struct Usable<'a> {
    pub registry: &'a Registry,
    /// The experiment's study, by its name.
    pub study: Option<(&'a str, &'a Arc<dyn Cohort>)>,
}

impl DataSource {
    /// Checks that `spec` names one source, and has only the keys that go with it. `takes_categories` says
    /// whether every algorithm that will run on it does.
    pub fn new(spec: &DatasetSpec, usable: Usable, takes_categories: bool, at: At) -> Result<Self> {
        let uses = match (&spec.uses, &spec.file) {
            (Some(uses), None) => uses,
            (None, Some(file)) => {
                let is_aimless = spec.join.is_some() && spec.describe_by.is_empty();
                at.refuse_keys(&[("join", is_aimless)], "needs `describe_by`, to say which columns to take")?;
                at.refuse_keys(
                    &[("categories", spec.distances && spec.categories.is_some())],
                    "does not go with `distances`",
                )?;
                let unnamed = if takes_categories { Categories::Evident } else { Categories::Unwanted };
                return Ok(Self::File(Box::new(FileSource {
                    path: file.0.clone(),
                    id: spec.id.clone(),
                    label: spec.label.clone(),
                    labels: spec.labels.iter().map(|file| file.0.clone()).collect(),
                    noise_label: spec.noise_label.clone(),
                    missing: spec.missing.unwrap_or_default(),
                    columns: spec.columns.clone(),
                    categories: spec.categories.clone().map_or(unnamed, Categories::Named),
                    distances: spec.distances,
                    describe_by: spec.describe_by.to_vec(),
                    join: spec.join.as_ref().map(|file| file.0.clone()),
                    join_format: spec.join_format.clone(),
                    format: spec.format.clone(),
                    labels_format: spec.labels_format.clone(),
                })));
            }
            _ => return Err(at.blame(Error::new("a dataset needs one of `use` and `file`"))),
        };
        refuse_file_keys(spec, at)?;
        if let Some(((_, cohort), table)) = usable.study.zip(usable.table(uses)) {
            return Ok(Self::StudyTable(Arc::clone(cohort), table));
        }
        let entry = usable.generator(uses).map_err(|error| at.key("use").blame(error))?;
        let (generator, params) =
            entry.build(spec.with.clone()).map_err(|error| at.key("with").blame(error))?;
        Ok(Self::Generator { name: entry.name, params, generator })
    }

    /// The rows of a `repeat`. Only a generator's depend on that and on the `seed`.
    pub fn rows(&self, seed: Seed, repeat: usize) -> Result<Arc<Dataset>> {
        match self {
            Self::File(file) => file.load().map(Arc::new),
            Self::Generator { generator, .. } => {
                let dataset = generator.generate(&mut seed.derive("draw").nth(repeat).rng())?;
                dataset.check().map(|()| Arc::new(dataset))
            }
            Self::StudyTable(cohort, table) => Ok(Arc::clone(&cohort.tables()[*table].dataset)),
        }
    }

    pub fn is_synthetic(&self) -> bool {
        match self {
            Self::File(_) => false,
            Self::Generator { generator, .. } => generator.is_synthetic(),
            Self::StudyTable(cohort, _) => cohort.is_synthetic(),
        }
    }

    /// The generator's name and parameters, if it draws new rows for each repeat. A file, a built-in dataset
    /// and a study's table have the same rows every time.
    pub fn redraws(&self) -> Option<(&str, &Params)> {
        match self {
            Self::Generator { name, params, generator } if generator.is_synthetic() => Some((name, params)),
            _ => None,
        }
    }
}

impl<'a> Usable<'a> {
    /// The schema of the `with` of a dataset that `uses` something. Only a generator takes parameters.
    pub fn params_schema(self, uses: Option<&String>) -> Result<Value> {
        match uses.filter(|uses| self.table(uses).is_none()) {
            Some(uses) => Ok(self.generator(uses)?.schema().to_value()),
            None => Ok(json!({ "type": "object", "additionalProperties": false })),
        }
    }

    fn table_names(self) -> Vec<String> {
        let Some((study, cohort)) = self.study else { return Vec::new() };
        cohort.tables().iter().map(|table| format!("{study}/{}", table.name)).collect()
    }

    fn table(self, uses: &str) -> Option<usize> {
        self.table_names().iter().position(|name| name == uses)
    }

    fn generator(self, uses: &str) -> Result<&'a Entry<dyn Generator>> {
        let Registry { datasets, studies, .. } = self.registry;
        let is_other_study = |name: &str| {
            self.study.is_some_and(|(own, _)| own != name) && studies.iter().any(|entry| entry.name == name)
        };
        datasets.iter().find(|entry| entry.name == uses).ok_or_else(|| match uses.split_once('/') {
            Some((study, _)) if is_other_study(study) => {
                Error::new(format!("`{uses}` is of another study")).help("an experiment has one study")
            }
            _ if uses.contains('.') => {
                Error::new(format!("unknown dataset `{uses}`")).help("a file goes under `file`")
            }
            _ => {
                let names = datasets.iter().map(|entry| entry.name.to_owned());
                Error::unknown("dataset", uses, names.chain(self.table_names()))
            }
        })
    }
}

fn refuse_file_keys(spec: &DatasetSpec, at: At) -> Result<()> {
    let given = [
        ("id", spec.id.is_some()),
        ("label", spec.label.is_some()),
        ("labels", !spec.labels.is_empty()),
        ("labels_format", !spec.labels_format.is_empty()),
        ("noise_label", spec.noise_label.is_some()),
        ("missing", spec.missing.is_some()),
        ("categories", spec.categories.is_some()),
        ("distances", spec.distances),
        ("describe_by", !spec.describe_by.is_empty()),
        ("join", spec.join.is_some()),
        ("join_format", !spec.join_format.is_empty()),
        ("format", !spec.format.is_empty()),
    ];
    at.refuse_keys(&given, "goes only with `file`")
}
