//! Checks what comparisons, claims and exhibits refer to, and works out what they need from the runs.

use indexmap::IndexSet;

use super::forms::{self, claim_id, exhibits};
use super::source::At;
use super::spec::{ClaimSpec, ExhibitKind, ExhibitSpec};
use super::{DatasetInfo, Experiment, Outline, Part, Registry, Selection};
use crate::metrics::Metric;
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
pub(super) fn check_names(experiment: &Experiment, registry: &Registry, at: At) -> Result<()> {
    let mut datasets: Vec<&str> =
        experiment.datasets.iter().filter_map(|spec| spec.name.as_deref().or(spec.uses.as_deref())).collect();
    // A suite that is not found has no names, and is one mistake however many claims are about it.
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
    faults.extend(forms::check(experiment, at).err());
    Error::gather(faults)
}

/// The metrics to score: those that are named anywhere, or else some that suit the data.
pub(super) fn choose_metrics(
    experiment: &mut Experiment,
    registry: &Registry,
    datasets: &[DatasetInfo],
) -> Vec<Metric> {
    let mut names = IndexSet::new();
    each_name(experiment, super::Source::of(Default::default()).at(), |kind, name, _| {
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
        names.extend(defaults.into_iter().filter(|&(_, suits)| suits).map(|(name, _)| name.to_owned()));
    }
    let metrics: Vec<Metric> = names.iter().filter_map(find).collect();
    if !metrics.is_empty() {
        experiment.metrics = metrics.iter().map(|metric| metric.name.to_owned()).collect();
    }
    metrics
}

/// The checks that need the cases. Fills in the defaults that depend on them, and returns the cases
/// whose groups are to be described.
pub(super) fn check_cases(experiment: &mut Experiment, outline: &Outline, at: At) -> Result<Vec<usize>> {
    let (mut faults, mut described) = (Vec::new(), Vec::new());
    for (index, metric) in outline.metrics.iter().enumerate() {
        let all: Vec<usize> = (0..outline.cases.len()).collect();
        let named_here = at.key("metrics").item(index);
        if named_here.is_written() {
            faults.extend(check_truth(outline, &all, std::slice::from_ref(&metric.name), named_here).err());
        }
    }
    for (index, spec) in experiment.groups.iter().enumerate() {
        let at = at.key("groups").item(index);
        let selection = Selection {
            datasets: spec.dataset.as_slice(),
            algorithms: spec.algorithm.as_slice(),
            at: &spec.at,
        };
        match select(outline, selection, None, at).as_deref() {
            Ok(&[only]) => described.push(only),
            Ok(several) => {
                let error = Error::new(format!("{} clusterings fit this entry", several.len()));
                faults.push(at.blame(error.help("pick one with `dataset`, `algorithm` and `where`")));
            }
            Err(fault) => faults.push(fault.clone()),
        }
    }
    for (index, spec) in experiment.comparisons.iter_mut().enumerate() {
        let at = at.key("comparisons").item(index);
        let own =
            Selection { datasets: &spec.dataset, algorithms: std::slice::from_ref(&spec.of), at: &spec.at };
        if spec.against.is_empty() {
            let shared: Vec<String> =
                outline.select(own).into_iter().map(|case| outline.dataset(case).name.clone()).collect();
            let cases = outline.select(Selection { datasets: &shared, algorithms: &[], ..own });
            let names: IndexSet<&String> =
                cases.into_iter().map(|case| &outline.algorithm(case).name).collect();
            spec.against = names.into_iter().filter(|name| **name != spec.of).cloned().collect();
        }
        if spec.against.is_empty() {
            faults.push(at.blame(Error::new(format!("`{}` has no rival to be compared with", spec.of))));
        }
        faults.extend(check_contest(outline, own, &spec.against, &spec.metric, spec.part, at).err());
    }
    for (index, claim) in experiment.claims.iter_mut().enumerate() {
        claim.id = Some(claim_id(claim, index));
        if claim.is_about_runs() {
            faults.extend(settle_claim(claim, outline, at.key("claims").item(index)).err());
        }
    }
    for (list, index, spec) in exhibits(experiment) {
        faults.extend(check_exhibit(spec, experiment, outline, at.key(list).item(index)).err());
    }
    if let Some(spec) = &experiment.ranking {
        faults.extend(super::ranking::check(spec, outline, at.key("ranking")).err());
    }
    Error::gather(faults).map(|()| described)
}

/// Names the claim's dataset and algorithm where there is only one that it can mean.
fn settle_claim(claim: &mut ClaimSpec, outline: &Outline, at: At) -> Result<()> {
    let cases = check_contest(outline, claim.selection(), &claim.beats, &claim.metric, claim.part, at)?;
    let only = |key: &str, names: IndexSet<&String>| match names.len() {
        1 => Ok(Some(names[0].clone())),
        count => Err(
            at.blame(Error::new(format!("`{key}` is missing here, and there are {count} that it could be")))
        ),
    };
    let algorithm = only("algorithm", cases.iter().map(|&case| &outline.algorithm(case).name).collect())?;
    claim.dataset = only("dataset", cases.iter().map(|&case| &outline.dataset(case).name).collect())?;
    claim.algorithm = algorithm;
    Ok(())
}

/// Checks that the selected cases meet each of their rivals, and can be scored. Returns those cases.
fn check_contest(
    outline: &Outline,
    own: Selection,
    rivals: &[String],
    metrics: &[String],
    part: Option<Part>,
    at: At,
) -> Result<Vec<usize>> {
    let everyone = if own.algorithms.is_empty() { Vec::new() } else { [own.algorithms, rivals].concat() };
    select(outline, Selection { algorithms: &everyone, ..own }, part, at)?;
    let cases = outline.select(own);
    if cases.is_empty() {
        return Err(at.blame(
            Error::new("no run fits this entry").help("check its `dataset`, `algorithm` and `where`"),
        ));
    }
    let readings = outline.readings(own, rivals);
    for rival in rivals {
        if own.algorithms.contains(rival) {
            return Err(at.blame(Error::new(format!("`{rival}` is compared with itself"))));
        }
        if !readings
            .iter()
            .flat_map(|reading| &reading.rivals)
            .any(|&case| outline.algorithm(case).name == *rival)
        {
            return Err(
                at.blame(Error::new(format!("`{rival}` does not run on the same dataset and grid point")))
            );
        }
    }
    check_truth(outline, &cases, metrics, at.key("metric")).map(|()| cases)
}

fn check_exhibit(spec: &ExhibitSpec, experiment: &Experiment, outline: &Outline, at: At) -> Result<()> {
    let cases = select(outline, spec.selection(), spec.part, at)?;
    check_truth(outline, &cases, &spec.metric, at.key("metric"))?;
    match &spec.x {
        _ if spec.kind == ExhibitKind::Tests && experiment.comparisons.is_empty() => {
            Err(at.key("kind").blame(Error::new("there are no `comparisons` to show")))
        }
        Some(key) if spec.kind == ExhibitKind::Curves && !spec.follows_iterations() => {
            let values: Vec<String> =
                cases.iter().filter_map(|&case| outline.point(case).0.shift_remove(key)).collect();
            if values.is_empty() || values.iter().any(|value| value.parse::<f64>().is_err()) {
                return Err(at.key("x").blame(Error::new(format!(
                    "`{key}` is neither `iteration` nor a grid's key with numbers"
                ))));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The selected cases. There must be some, with each of the keys asked for, and with the `part`.
pub(super) fn select(
    outline: &Outline,
    selection: Selection,
    part: Option<Part>,
    at: At,
) -> Result<Vec<usize>> {
    let unfiltered = outline.select(Selection { at: &Default::default(), ..selection });
    let points: Vec<_> = unfiltered.iter().map(|&case| outline.point(case)).collect();
    for (key, wanted) in selection.at {
        let at = at.key("where").key(key);
        let values: IndexSet<&String> = points.iter().filter_map(|point| point.0.get(key)).collect();
        let only = [(key.clone(), wanted.clone())].into();
        if values.is_empty() {
            let keys: IndexSet<&String> = points.iter().flat_map(|point| point.0.keys()).collect();
            return Err(at.blame_key(Error::unknown("grid key", key, keys)));
        } else if !points.iter().any(|point| point.0.contains_key(key) && point.agrees_with(&only)) {
            return Err(at.blame(Error::unknown(key, wanted, values)));
        }
    }
    let cases = outline.select(selection);
    let Some(&first) = cases.first() else {
        return Err(at.blame(
            Error::new("no run fits this entry").help("check its `dataset`, `algorithm` and `where`"),
        ));
    };
    let parts = outline.dataset(first).parts();
    match part.filter(|part| !parts.contains(part)) {
        Some(part) => Err(at.key("part").blame(Error::unknown(
            "part",
            part.name(),
            parts.iter().map(|part| part.name()),
        ))),
        None => Ok(cases),
    }
}

fn check_truth(outline: &Outline, cases: &[usize], metrics: &[String], at: At) -> Result<()> {
    let unlabelled = cases.iter().all(|&case| outline.dataset(case).classes.is_empty());
    let needs_truth = |name: &&String| outline.measure(name).is_ok_and(|measure| measure.needs_truth);
    match metrics.iter().find(needs_truth).filter(|_| unlabelled) {
        Some(name) => Err(at.blame(
            Error::new(format!("`{name}` needs true classes")).help("give the dataset a `label` or `labels`"),
        )),
        None => Ok(()),
    }
}

/// For each case, the positions of the metrics that some figure follows through its iterations.
pub(super) fn traced(experiment: &Experiment, outline: &Outline) -> Vec<Vec<usize>> {
    let mut traced = vec![IndexSet::new(); outline.cases.len()];
    for spec in experiment.declared().filter(|spec| spec.follows_iterations()) {
        let shown =
            |&metric: &usize| spec.metric.is_empty() || spec.metric.contains(&outline.metrics[metric].name);
        for case in outline.select(spec.selection()) {
            traced[case].extend((0..outline.metrics.len()).filter(shown));
        }
    }
    traced.into_iter().map(|metrics| metrics.into_iter().collect()).collect()
}
