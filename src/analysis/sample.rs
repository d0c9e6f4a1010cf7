//! One measure over the runs of one case, and how such things are named.

use crate::Result;
use crate::exhibit::{Heading, Interval, format_number, format_share};
use crate::experiment::{Measure, Outline, Part};
use crate::metrics::Better;
use crate::runner::{Results, Run};
use crate::stats::{Summary, Variation, mean, rounding};

/// The level of every interval that is shown.
pub const LEVEL: f64 = 0.95;

/// The values of a measure in the runs of a case.
pub struct Sample {
    pub values: Vec<f64>,
    /// The runs that have no value.
    pub missing: usize,
    pub case: usize,
    pub part: Part,
}

impl Sample {
    /// On the `named` part, or else the one on which the measure is judged.
    pub fn new(results: &Results, case: usize, measure: &Measure, named: Option<Part>) -> Self {
        let part = results.outline().dataset(case).judged_part(measure, named);
        let values = results.values(case, &measure.name, part);
        Self { missing: results.runs_of(case).len() - values.len(), values, case, part }
    }

    pub fn mean(&self) -> Option<f64> {
        mean(&self.values)
    }
}

/// The value of `measure` in one run, on the `named` part or else the one on which the measure is judged.
pub fn score(outline: &Outline, run: &Run, measure: &Measure, named: Option<Part>) -> Option<f64> {
    run.value(outline, &measure.name, outline.dataset(run.case).judged_part(measure, named))
}

/// Whether the values differ only by rounding, as when one sum is taken in another order.
pub fn is_constant(summary: Summary) -> bool {
    summary.max - summary.min <= 1e3 * rounding(summary.mean)
}

/// What makes a measure vary between the runs of a case. Runs that end in the same partition can still differ
/// in time, effort or centres, so the case's own variation is not enough.
pub fn variation(results: &Results, case: usize, measure: &Measure, part: Part) -> Variation {
    match results.variation(case) {
        _ if measure.is_time() => Variation::Random,
        Variation::Random => Variation::Random,
        _ if !Summary::of(&results.values(case, &measure.name, part)).is_none_or(is_constant) => {
            Variation::Random
        }
        _ if measure.is_effort() && !results.outline().dataset(case).shuffled => Variation::OneOrder,
        _ if measure.is_effort() && !results.outline().tries_row_orders(case) => Variation::Random,
        variation => variation,
    }
}

/// The mean of `values` with its interval.
pub fn estimate(values: &[f64]) -> Option<Interval> {
    Summary::of(values).map(|summary| Interval { value: summary.mean, range: summary.interval(LEVEL) })
}

/// `value` with the sign that makes more better.
pub fn as_gain(measure: &Measure, value: f64) -> f64 {
    if measure.better == Better::Higher { value } else { -value }
}

/// The best of some `means`, unless they are all alike.
pub fn best_of(measure: &Measure, means: impl Iterator<Item = Option<f64>> + Clone) -> Option<f64> {
    let best = means.clone().flatten().max_by(|&a, &b| as_gain(measure, a).total_cmp(&as_gain(measure, b)));
    best.filter(|_| means.into_iter().any(|mean| mean != best))
}

pub fn show(value: f64, percent: bool) -> String {
    if percent { format_share(value) } else { format_number(value) }
}

/// `value`, with its interval in brackets if that says more.
pub fn show_estimate(value: f64, interval: Option<(f64, f64)>, percent: bool) -> String {
    // Differences that cancel leave some rounding behind.
    let is_rounding = interval.is_some_and(|(low, high)| value.abs() < 1e-12 * (high - low));
    let value = if is_rounding { 0.0 } else { value };
    match interval.map(|(low, high)| (show(low, percent), show(high, percent))) {
        Some((low, high)) if low != high => format!("{} ({low} to {high})", show(value, percent)),
        _ => show(value, percent),
    }
}

/// The measures with these names, or all the metrics.
pub fn measures(outline: &Outline, names: &[String]) -> Result<Vec<Measure>> {
    if names.is_empty() {
        Ok(outline.metrics.clone())
    } else {
        names.iter().map(|name| outline.measure(name)).collect()
    }
}

pub fn all_cases(results: &Results) -> Vec<usize> {
    (0..results.outline().cases.len()).collect()
}

/// A case's dataset with its grid point.
pub fn dataset_label(outline: &Outline, case: usize) -> String {
    outline.dataset(case).point.qualify(&outline.dataset(case).name)
}

/// A case's algorithm with its grid point.
pub fn algorithm_label(outline: &Outline, case: usize) -> String {
    outline.algorithm(case).point.qualify(&outline.algorithm(case).name)
}

/// A case's algorithm, and its dataset if there are others.
pub fn case_label(outline: &Outline, case: usize) -> String {
    match outline.datasets.len() {
        1 => algorithm_label(outline, case),
        _ => format!("{} on {}", algorithm_label(outline, case), dataset_label(outline, case)),
    }
}

/// Runs of adjacent `cases` that share a dataset and its grid point.
pub fn by_dataset<'a>(outline: &'a Outline, cases: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
    cases.chunk_by(|&a, &b| outline.cases[a].dataset == outline.cases[b].dataset)
}

/// `heading`, marked if any of `cases` is not on a paper's own data.
pub fn badged(heading: Heading, results: &Results, cases: &[usize]) -> Heading {
    let datasets = || cases.iter().map(|&case| results.outline().dataset(case));
    marked(heading, results, datasets().any(|it| it.synthetic), datasets().any(|it| it.stand_in))
}

/// `heading`, marked if the study's records are not a paper's own.
pub fn badged_as_study(heading: Heading, results: &Results) -> Heading {
    marked(heading, results, results.outline().synthetic_study, results.experiment.study_stands_in())
}

fn marked(heading: Heading, results: &Results, synthetic: bool, stand_in: bool) -> Heading {
    // Without claims there is no paper whose data this could stand in for.
    let stands_in = stand_in && !results.experiment.claims.is_empty();
    let badge = if synthetic { Some("synthetic") } else { stands_in.then_some("stand-in data") };
    Heading { badge: badge.map(str::to_owned).or(heading.badge), ..heading }
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_is_shown_as_zero_and_a_small_number_is_not() {
        assert!(super::show_estimate(-5e-18, Some((-0.1, 0.1)), false).starts_with("0 ("));
        assert!(super::show_estimate(5e-18, Some((4e-18, 6e-18)), false).starts_with('5'));
    }
}
