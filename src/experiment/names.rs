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
    let mut names = |list: &str, index: usize, keys: &[(&str, Kind, &[String])]| {
        for &(key, kind, names) in keys {
            let at = at.key(list).item(index);
            let at = if key.is_empty() { at } else { at.key(key) };
            names.iter().enumerate().for_each(|(index, name)| visit(kind, name, at.item(index)));
        }
    };
    let (dataset, algorithm, metric) = (Kind::Dataset, Kind::Algorithm, Kind::Metric);
    for (index, name) in experiment.metrics.iter().enumerate() {
        names("metrics", index, &[("", metric, std::slice::from_ref(name))]);
    }
    for (index, spec) in experiment.algorithms.iter().enumerate() {
        names("algorithms", index, &[("datasets", dataset, &spec.datasets)]);
    }
    for (index, spec) in experiment.groups.iter().enumerate() {
        names(
            "groups",
            index,
            &[
                ("dataset", dataset, spec.dataset.as_slice()),
                ("algorithm", algorithm, spec.algorithm.as_slice()),
            ],
        );
    }
    for (index, spec) in experiment.comparisons.iter().enumerate() {
        names("comparisons", index, &[("metric", metric, &spec.metric), ("dataset", dataset, &spec.dataset)]);
        names(
            "comparisons",
            index,
            &[("of", algorithm, std::slice::from_ref(&spec.of)), ("against", algorithm, &spec.against)],
        );
    }
    for (index, spec) in experiment.claims.iter().enumerate().filter(|(_, spec)| spec.is_about_runs()) {
        names(
            "claims",
            index,
            &[("metric", metric, &spec.metric), ("dataset", dataset, spec.dataset.as_slice())],
        );
        names(
            "claims",
            index,
            &[("algorithm", algorithm, spec.algorithm.as_slice()), ("beats", algorithm, &spec.beats)],
        );
        names("claims", index, &[("by", metric, spec.by.as_slice())]);
    }
    for (list, index, spec) in exhibits(experiment) {
        names(list, index, &[("metric", metric, &spec.metric), ("dataset", dataset, &spec.dataset)]);
        if spec.kind == ExhibitKind::Scatter {
            names(list, index, &[("x", metric, spec.x.as_slice())]);
        }
        names(
            list,
            index,
            &[("algorithm", algorithm, &spec.algorithm), ("baseline", algorithm, spec.baseline.as_slice())],
        );
    }
    if let Some(spec) = &experiment.ranking {
        names("ranking", 0, &[("metric", metric, &spec.metric), ("dataset", dataset, &spec.dataset)]);
        names("ranking", 0, &[("algorithm", algorithm, &spec.algorithm)]);
    }
    for (index, rule) in experiment.gate.iter().enumerate() {
        names("gate", index, &[("metric", metric, std::slice::from_ref(&rule.metric))]);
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
    *kind == InputKind::Rows || !Measure::from(metric).custom && !facts::needs_rows(metric)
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
