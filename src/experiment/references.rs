//! Checks what comparisons, claims and exhibits refer to, and works out what they need from the runs.

use indexmap::IndexSet;

use super::forms::exhibits;
use super::place::At;
use super::spec::{ExhibitKind, ExhibitSpec};
use super::{Assertion, Claim, Experiment, Outline, Part, Selection};
use crate::{Error, Result};

/// The checks that need the cases. Fills in the defaults that depend on them, and returns the cases
/// whose groups are to be described.
pub(super) fn check_cases(
    experiment: &mut Experiment,
    claims: &mut [Claim],
    outline: &Outline,
    at: At,
) -> Result<Vec<usize>> {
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
        faults.extend(check_rivals(outline, own, &spec.against, &spec.metric, spec.part, at).err());
    }
    for claim in claims {
        faults.extend(resolve_claim(claim, outline, at.key("claims").item(claim.entry)).err());
        let spec = &mut experiment.claims[claim.entry];
        spec.id = Some(spec.id_at(claim.entry));
        if let Some(subject) = claim.subject() {
            (spec.dataset, spec.algorithm) = (subject.dataset.clone(), subject.algorithm.clone());
        }
    }
    for (list, index, spec) in exhibits(experiment) {
        faults.extend(check_exhibit(spec, experiment, outline, at.key(list).item(index)).err());
    }
    if let Some(spec) = &experiment.ranking {
        let at = at.key("ranking");
        let cases = select(outline, spec.selection(), spec.part, at);
        faults.extend(cases.and_then(|cases| super::ranking::check(spec, outline, &cases, at)).err());
    }
    Error::gather(faults).map(|()| described)
}

/// Checks a claim against the cases, and fills in its dataset and algorithm. Each must have only one
/// candidate.
fn resolve_claim(claim: &mut Claim, outline: &Outline, at: At) -> Result<()> {
    let (subject, rivals, by) = match &mut claim.assertion {
        Assertion::Score(subject, value) => (subject, &[][..], value.by.as_slice()),
        Assertion::Beats(subject, contest) => (subject, &contest.rivals[..], &[][..]),
        Assertion::Cell(..) | Assertion::Untestable { .. } => return Ok(()),
    };
    let cases = check_rivals(outline, subject.selection(), rivals, &subject.metrics, subject.part, at)?;
    check_truth(outline, &cases, by, at.key("by"))?;
    if by.iter().any(|name| outline.measure(name).is_ok_and(|measure| measure.is_time())) {
        return Err(at
            .key("by")
            .blame(Error::new("a time would pick another run each day, so `by` cannot be one")));
    }
    let only = |key: &str, names: IndexSet<&String>| match names.len() {
        1 => Ok(Some(names[0].clone())),
        count => Err(
            at.blame(Error::new(format!("`{key}` is missing here, and there are {count} that it could be")))
        ),
    };
    let algorithm = only("algorithm", cases.iter().map(|&case| &outline.algorithm(case).name).collect())?;
    subject.dataset = only("dataset", cases.iter().map(|&case| &outline.dataset(case).name).collect())?;
    subject.algorithm = algorithm;
    Ok(())
}

/// Checks that each rival shares a dataset and grid point with some selected case, and that the `metrics` can
/// be scored. Returns the selected cases.
fn check_rivals(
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
        return Err(no_run_fits(at));
    }
    let matchups = outline.matchups(own, rivals);
    for rival in rivals {
        if own.algorithms.contains(rival) {
            return Err(at.blame(Error::new(format!("`{rival}` is compared with itself"))));
        }
        if !matchups
            .iter()
            .flat_map(|matchup| &matchup.rivals)
            .any(|(case, _)| outline.algorithm(*case).name == *rival)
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

/// The selected cases. It is an error if there are none, if `where` names an unknown key or value, or if the
/// runs have no such `part`.
fn select(outline: &Outline, selection: Selection, part: Option<Part>, at: At) -> Result<Vec<usize>> {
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
        return Err(no_run_fits(at));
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

fn no_run_fits(at: At) -> Error {
    at.blame(Error::new("no run fits this entry").help("check its `dataset`, `algorithm` and `where`"))
}

/// Refuses a metric that needs true classes, if none of the `cases` has any.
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
