//! A study's entry → its records, and the datasets and algorithms that it adds to the experiment.

use std::sync::Arc;

use super::conform::Checker;
use super::place::At;
use super::spec::{AlgorithmSpec, DatasetSpec, GroupsSpec, StudySpec};
use super::{Experiment, Registry};
use crate::Result;
use crate::catalog::{Entry, OneOrMany, Params};
use crate::numeric::Seed;
use crate::studies::Cohort;

/// Loads the study. An experiment that names no datasets gets the study's own tables, algorithms and groups.
pub(super) fn load(
    experiment: &mut Experiment,
    registry: &Registry,
    checker: &mut Checker,
    at: At,
) -> Result<Option<Arc<dyn Cohort>>> {
    experiment.study = experiment.study.take().or_else(|| implied_study(experiment, registry));
    let Some(spec) = &mut experiment.study else { return Ok(None) };
    let entry =
        Entry::find(&registry.studies, "study", &spec.uses).map_err(|error| at.key("use").blame(error))?;
    checker.check_entries(&mut spec.with, entry.schema().as_value(), at.key("with"))?;
    let study;
    (study, spec.with) = entry.build(spec.with.clone()).map_err(|error| at.key("with").blame(error))?;
    let cohort = study.load(Seed::new(experiment.seed).derive("study")).map_err(|error| at.blame(error))?;
    if experiment.datasets.is_empty() {
        let brings_algorithms = experiment.algorithms.is_empty();
        for table in cohort.tables().iter().filter(|table| table.is_main) {
            let (name, uses) = (table.name.to_owned(), Some(format!("{}/{}", entry.name, table.name)));
            let (scale, k) = (table.scale, spec.k.or(Some(table.k)));
            experiment.datasets.push(DatasetSpec {
                name: Some(name.clone()),
                uses,
                scale,
                k,
                ..DatasetSpec::default()
            });
            if brings_algorithms {
                add_algorithm(&mut experiment.algorithms, table.algorithm, &table.params, &name);
                experiment.groups.push(GroupsSpec { dataset: Some(name), ..GroupsSpec::default() });
            }
        }
    }
    Ok(Some(cohort.into()))
}

/// Makes the algorithm `uses` run on `dataset`. An entry with the same parameters is reused if there is one.
fn add_algorithm(specs: &mut Vec<AlgorithmSpec>, uses: &str, with: &Params, dataset: &str) {
    if let Some(same) = specs.iter_mut().find(|spec| spec.uses == uses && spec.with == *with) {
        same.datasets = OneOrMany::Many([&same.datasets[..], &[dataset.to_owned()]].concat());
        return;
    }
    let name = specs.iter().any(|spec| spec.uses == uses).then(|| format!("{uses} on {dataset}"));
    let datasets = OneOrMany::One(dataset.to_owned());
    specs.push(AlgorithmSpec {
        name,
        uses: uses.to_owned(),
        with: with.clone(),
        datasets,
        ..AlgorithmSpec::default()
    });
}

/// The study that a dataset such as `use: campus/dfm` implies. It has no files, so its records are generated.
fn implied_study(experiment: &Experiment, registry: &Registry) -> Option<StudySpec> {
    let mut named =
        experiment.datasets.iter().filter_map(|spec| Some(spec.uses.as_ref()?.split_once('/')?.0));
    let study = named.find(|&name| registry.studies.iter().any(|entry| entry.name == name))?;
    Some(StudySpec { uses: study.to_owned(), ..StudySpec::default() })
}
