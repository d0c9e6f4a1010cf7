//! The wider experiment that `recluster explain` runs.
//!
//! A *protocol* is a set of choices that a paper may have made without saying so. Those that need fits of
//! their own (scaling, initialisation, restarts) are added to the grids here, which *opens* their keys.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::conform::collect_forms;
use super::spec::{AlgorithmSpec, ClaimSpec, Grid};
use super::{Experiment, Plan, Registry, Source, grid};
use crate::catalog::{Auto, Entry, OneOrMany};
use crate::{Error, Result};

const SCALES: [&str; 4] = ["none", "minmax", "standard", "standard-sample"];
/// One start, and scikit-learn's long-standing default.
const RESTARTS: [usize; 2] = [1, 10];

/// A key that was added to an entry's grid.
#[derive(Debug, Clone, PartialEq)]
pub struct OpenedKey {
    /// The name of the dataset or algorithm.
    pub entry: String,
    /// `scale` for a dataset, and `init` or `restarts` for an algorithm.
    pub key: &'static str,
    /// Its value in the experiment as written.
    pub written: String,
}

impl Plan {
    /// The plan that runs the claimed values under every protocol, and the keys that it opens. Its entries
    /// keep their names, and so their seeds.
    pub(crate) fn widened(&self, registry: &Registry) -> Result<(Self, Vec<OpenedKey>)> {
        let mut experiment = self.value_claims_only()?;
        let mut opened = Vec::new();
        for spec in experiment.datasets.iter_mut().filter(|spec| !spec.distances) {
            let (name, written) = (spec.name.clone().unwrap_or_default(), json!(spec.scale));
            opened.extend(add_axis(&mut spec.grid, name, "scale", written, SCALES.map(Value::from).into()));
        }
        for spec in &mut experiment.algorithms {
            for (key, values) in start_axes(spec, &self.experiment, registry)? {
                let Some(written) = spec.with.get(key).cloned() else { continue };
                if let Some(new) =
                    add_axis(&mut spec.grid, spec.name.clone().unwrap_or_default(), key, written, values)
                {
                    spec.with.shift_remove(key);
                    opened.push(new);
                }
            }
        }
        Ok((Self::new(experiment, &Source::of(Value::Null), registry)?, opened))
    }

    /// The experiment cut down to the claims that give a metric's value on the paper's own data, and to the
    /// datasets and algorithms that they name. Claims on time are dropped.
    fn value_claims_only(&self) -> Result<Experiment> {
        let (outline, written) = (&self.outline, &self.experiment);
        let is_testable = |subject: &super::Subject| {
            let is_time = |name: &String| outline.measure(name).is_ok_and(|measure| measure.is_time());
            let cases = outline.select(subject.selection());
            cases.iter().any(|&case| !outline.dataset(case).stand_in) && !subject.metrics.iter().any(is_time)
        };
        let kept =
            self.claims.iter().filter(|claim| claim.score().is_some_and(|(subject, _)| is_testable(subject)));
        let entries: IndexSet<usize> = kept.map(|claim| claim.entry).collect();
        if entries.is_empty() {
            let error = Error::new("no claim gives a metric's `value` on the paper's own data");
            return Err(error.help("add some, or swap that data in with `--data NAME=FILE --original`"));
        }
        let claims: Vec<ClaimSpec> = entries.iter().map(|&entry| written.claims[entry].clone()).collect();
        let (mut datasets, mut algorithms) = (written.datasets.clone(), written.algorithms.clone());
        datasets.retain(|spec| claims.iter().any(|claim| claim.dataset == spec.name));
        datasets.iter_mut().for_each(|spec| spec.repeats = None);
        for spec in &mut algorithms {
            let own = claims.iter().filter(|claim| claim.algorithm == spec.name);
            spec.datasets =
                own.filter_map(|claim| claim.dataset.clone()).collect::<IndexSet<_>>().into_iter().collect();
        }
        algorithms.retain(|spec| !spec.datasets.is_empty());
        // With several labelings, a run keeps the best by the first external metric. That metric must stay
        // first, or the runs would keep other labelings than in the experiment as written.
        let has_labelings = outline.datasets.iter().any(|dataset| dataset.classes.len() > 1);
        let selector = outline.metrics.iter().find(|metric| metric.needs_truth && has_labelings);
        Ok(Experiment {
            name: written.name.clone(),
            seed: written.seed,
            repeats: Some(Auto::Auto),
            shuffle: written.shuffle,
            split: written.split,
            time_limit: written.time_limit.clone(),
            study: written.study.clone(),
            metrics: selector.map(|metric| metric.name.clone()).into_iter().collect(),
            datasets,
            algorithms,
            claims,
            ..Experiment::default()
        })
    }
}

/// The values to try for the `init` and `restarts` of `spec`, where its algorithm has them.
fn start_axes(
    spec: &AlgorithmSpec,
    all: &Experiment,
    registry: &Registry,
) -> Result<Vec<(&'static str, Vec<Value>)>> {
    let schema = Entry::find(&registry.algorithms, "algorithm", &spec.uses)?.schema().to_value();
    let mut forms = Vec::new();
    collect_forms(&schema["properties"]["init"], &mut forms);
    let inits: Vec<Value> = forms.iter().filter_map(|form| form.get("const").cloned()).collect();
    let takes_restarts = schema["properties"]["restarts"]["type"] == "integer";
    let restarts = RESTARTS.into_iter().filter(|_| takes_restarts).map(Value::from).collect();
    // If two entries of one algorithm differ in this key, the paper is comparing its values, so it stays
    // fixed.
    let names_a_method = |key: &str| {
        all.algorithms
            .iter()
            .any(|other| other.uses == spec.uses && other.with.get(key) != spec.with.get(key))
    };
    let is_open = |(key, values): &(&str, Vec<Value>)| {
        !(values.is_empty() || spec.with.contains_key("centers") || names_a_method(key))
    };
    Ok([("init", inits), ("restarts", restarts)].into_iter().filter(is_open).collect())
}

/// Adds `key` as an axis of the grid, with the `written` value first, unless the grid varies it already.
fn add_axis(
    grid: &mut Grid,
    entry: String,
    key: &'static str,
    written: Value,
    mut values: Vec<Value>,
) -> Option<OpenedKey> {
    if grid::keys(grid).any(|own| own == key) {
        return None;
    }
    values.retain(|value| *value != written);
    values.insert(0, written.clone());
    if grid.is_empty() {
        *grid = OneOrMany::One(Default::default());
    }
    grid.iter_mut().for_each(|axes| _ = axes.insert(key.to_owned(), values.clone()));
    Some(OpenedKey { entry, key, written: grid::label(&written) })
}
