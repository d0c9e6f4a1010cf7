//! The datasets, algorithms and metrics that an experiment refers to by name.

use indexmap::IndexSet;

use super::forms::{self, exhibits};
use super::place::At;
use super::spec::ExhibitKind;
use super::{Claim, DatasetInfo, DatasetPlan, Experiment, Measure, Registry};
use crate::data::InputKind;
use crate::metrics::{Metric, facts};
use crate::{Error, Result};

/// Above this many rows, the silhouette is scored only if it is asked for, since it is quadratic.
const MOST_ROWS_FOR_SILHOUETTE: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Dataset,
    Algorithm,
    Metric,
}

/// Calls `visit` with every name that the experiment refers to, and its place.
fn each_name(experiment: &Experiment, at: At, mut visit: impl FnMut(Kind, &str, At)) {
    let mut names = |entry: At, keys: &[(&str, &[String])]| {
        for &(key, names) in keys {
            let kind = match key {
                "dataset" | "datasets" => Kind::Dataset,
                "metric" | "metrics" | "by" | "x" => Kind::Metric,
                _ => Kind::Algorithm,
            };
            names.iter().enumerate().for_each(|(index, name)| visit(kind, name, entry.key(key).item(index)));
        }
    };
    names(at, &[("metrics", &experiment.metrics)]);
    for (index, spec) in experiment.algorithms.iter().enumerate() {
        names(at.key("algorithms").item(index), &[("datasets", &spec.datasets)]);
    }
    for (index, spec) in experiment.groups.iter().enumerate() {
        let keys = [("dataset", spec.dataset.as_slice()), ("algorithm", spec.algorithm.as_slice())];
        names(at.key("groups").item(index), &keys);
    }
    for (index, spec) in experiment.comparisons.iter().enumerate() {
        let at = at.key("comparisons").item(index);
        names(at, &[("metric", &spec.metric), ("dataset", &spec.dataset)]);
        names(at, &[("of", std::slice::from_ref(&spec.of)), ("against", &spec.against)]);
    }
    for (index, spec) in experiment.claims.iter().enumerate().filter(|(_, spec)| spec.is_about_runs()) {
        let at = at.key("claims").item(index);
        names(
            at,
            &[("metric", &spec.metric), ("dataset", spec.dataset.as_slice()), ("by", spec.by.as_slice())],
        );
        names(at, &[("algorithm", spec.algorithm.as_slice()), ("beats", &spec.beats)]);
    }
    for (list, index, spec) in exhibits(experiment) {
        let (at, x) =
            (at.key(list).item(index), spec.x.clone().filter(|_| spec.kind == ExhibitKind::Scatter));
        names(at, &[("metric", &spec.metric), ("dataset", &spec.dataset), ("x", x.as_slice())]);
        names(at, &[("algorithm", &spec.algorithm), ("baseline", spec.baseline.as_slice())]);
    }
    if let Some(spec) = &experiment.ranking {
        let keys = [("metric", &*spec.metric), ("dataset", &spec.dataset), ("algorithm", &spec.algorithm)];
        names(at.key("ranking"), &keys);
    }
    for (index, rule) in experiment.gate.iter().enumerate() {
        names(at.key("gate").item(index), &[("metric", std::slice::from_ref(&rule.metric))]);
    }
}

/// The checks that need no data: every name is known, and each claim and exhibit is well formed.
/// Returns the claims.
pub(super) fn check_names(experiment: &Experiment, registry: &Registry, at: At) -> Result<Vec<Claim>> {
    let mut datasets: Vec<&str> =
        experiment.datasets.iter().filter_map(|spec| spec.name.as_deref().or(spec.uses.as_deref())).collect();
    // A glob or folder that matched nothing gave no dataset names. That is reported elsewhere, so names are
    // then left unchecked: otherwise every claim about it would add an error.
    if experiment.datasets.iter().filter_map(|spec| spec.file.as_ref()).any(|file| !file.0.is_file()) {
        datasets.clear();
    }
    let algorithms: Vec<&str> =
        experiment.algorithms.iter().filter_map(|spec| spec.name.as_deref()).collect();
    let metrics: Vec<&str> = registry.metric_names().collect();
    let mut faults = Vec::new();
    each_name(experiment, at, |kind, name, at| {
        let (kind, known) = match kind {
            Kind::Dataset => ("dataset", &datasets),
            Kind::Algorithm => ("algorithm", &algorithms),
            Kind::Metric => ("metric", &metrics),
        };
        if !known.contains(&name) && !known.is_empty() {
            faults.push(at.blame(Error::unknown(kind, name, known)));
        }
    });
    Ok(Error::both(Error::gather(faults), forms::check(experiment, at))?.1)
}

/// Whether `metric` can score a clustering of this `kind` of input. A user's own metric is assumed to need
/// rows.
pub(super) fn takes(metric: &Metric, kind: &InputKind) -> bool {
    *kind == InputKind::Rows || !Measure::from(metric).custom && !facts::needs_measurements(metric)
}

/// The metrics to score: those that are named anywhere, or else some that suit the data.
pub(super) fn choose_metrics(
    experiment: &mut Experiment,
    registry: &Registry,
    datasets: &[DatasetInfo],
    plans: &[DatasetPlan],
) -> Vec<Metric> {
    let mut names = IndexSet::new();
    each_name(experiment, At::nowhere(), |kind, name, _| {
        names.extend((kind == Kind::Metric).then(|| name.to_owned()));
    });
    let find = |name: &String| registry.metrics.iter().find(|metric| metric.name == name).copied();
    if experiment.metrics.is_empty() && names.iter().filter_map(find).next().is_none() {
        let labelled = datasets.iter().any(|dataset| !dataset.classes.is_empty());
        let small = datasets.iter().all(|dataset| dataset.rows <= MOST_ROWS_FOR_SILHOUETTE);
        let defaults = [
            ("accuracy", labelled),
            ("ari", labelled),
            ("dbi", true),
            ("ch", true),
            ("silhouette", small),
            ("sse", true),
        ];
        let suited = defaults.into_iter().filter(|&(_, suits)| suits).map(|(name, _)| name.to_owned());
        names
            .extend(suited.filter(|name| {
                find(name).is_some_and(|it| plans.iter().all(|plan| takes(&it, plan.kind())))
            }));
    }
    let metrics: Vec<Metric> = names.iter().filter_map(find).collect();
    if !metrics.is_empty() {
        experiment.metrics = metrics.iter().map(|metric| metric.name.to_owned()).collect();
    }
    metrics
}
