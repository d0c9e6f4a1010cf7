//! What the claims and the gate need of each case's runs, beyond their scores.

use super::spec::ExhibitKind;
use super::{Assertion, Claim, Experiment, Outline, Selection};
use crate::catalog::Auto;
use crate::exhibit::file_stem;
use crate::metrics::{Metric, facts};
use crate::stats::RUNS_TO_RULE_OUT;

/// A deterministic algorithm may still depend on the order of the rows. Its result counts as exact if this
/// many orders give the same partition.
pub const ROW_ORDERS: usize = 10;
/// The most repeats that `repeats: auto` goes on to.
pub const MOST_REPEATS: usize = 10_000;

/// What the runs of one case must also do.
#[derive(Debug, Clone, Default)]
pub struct Needs {
    /// Score these too: other definitions that papers use under the name of a claimed metric, such as purity
    /// for accuracy. One of them may explain a value that we miss.
    pub conventions: Vec<Metric>,
    /// Compute a lower bound on the SSE in the first repeat. A claimed SSE below it is impossible.
    pub sse_bound: bool,
    /// Refit on other orders of the rows in the first repeat, since the repeats will not try enough of them.
    pub row_orders: bool,
    /// Run with no other run beside them, since a claim is about their times.
    pub timed_alone: bool,
}

/// The first round's repeats under `repeats: auto`, for a case that is random: about as many as the paper
/// had.
pub fn first_repeats(paper_runs: usize) -> usize {
    paper_runs.clamp(30, 100)
}

/// The needs of each case. This also sets each case's repeats in `outline`: under `auto`, those of the first
/// round.
pub(super) fn plan(experiment: &Experiment, claims: &[Claim], outline: &mut Outline) -> Vec<Needs> {
    let count = outline.cases.len();
    let (mut needs, mut paper_runs) = (vec![Needs::default(); count], vec![0; count]);
    let mut timed_runs = vec![0; count];
    let has_cells = claims.iter().any(|claim| matches!(claim.assertion, Assertion::Cell(..)));
    let mut is_judged = vec![has_cells || !experiment.gate.is_empty(); count];
    for claim in claims {
        let (cases, metrics) = scope_of(claim, experiment, outline);
        for case in cases {
            let (needs, value) =
                (&mut needs[case], claim.value().filter(|_| !outline.dataset(case).stand_in));
            is_judged[case] = true;
            paper_runs[case] = paper_runs[case].max(value.and_then(|value| value.runs).unwrap_or(0));
            for measure in metrics.iter().filter_map(|name| outline.measure(name).ok()) {
                needs.timed_alone |= measure.is_time();
                if let Some(value) = value {
                    // Later rounds must not depend on timings, or `runs.csv` would differ between machines.
                    // So a time that can be contradicted gets all its repeats in the first round.
                    if measure.is_time() && value.tolerance.is_some() {
                        let enough = value.runs.unwrap_or(2).saturating_mul(2 * RUNS_TO_RULE_OUT);
                        timed_runs[case] = timed_runs[case].max(enough.min(MOST_REPEATS));
                    }
                    needs.sse_bound |= measure.is_sse() && !outline.dataset(case).redrawn;
                    let others = measure.conventions().filter(|(name, _)| outline.measure(name).is_err());
                    needs.conventions.extend(others.filter_map(|(name, _)| facts::built_in(name)));
                }
            }
        }
    }
    for (case, needs) in needs.iter_mut().enumerate() {
        needs.conventions.sort_by_key(|metric| metric.name);
        needs.conventions.dedup_by_key(|metric| metric.name);
        outline.cases[case].repeats = match outline.dataset(case).repeats {
            Auto::Given(repeats) => repeats,
            Auto::Auto if outline.is_deterministic(case) => ROW_ORDERS.max(timed_runs[case]),
            Auto::Auto => first_repeats(paper_runs[case]).max(timed_runs[case]),
        };
        needs.row_orders =
            is_judged[case] && outline.is_deterministic(case) && !outline.tries_row_orders(case);
    }
    needs
}

/// The cases and the metrics that a claim may be about. A table is not laid out yet, so a claim on a cell
/// covers the whole of its table.
fn scope_of(claim: &Claim, experiment: &Experiment, outline: &Outline) -> (Vec<usize>, Vec<String>) {
    let all_metrics = || outline.metrics.iter().map(|metric| metric.name.clone()).collect();
    match &claim.assertion {
        Assertion::Score(subject, _) | Assertion::Beats(subject, _) => {
            let algorithms = [subject.algorithm.as_slice(), claim.rivals()].concat();
            (
                outline.select(Selection { algorithms: &algorithms, ..subject.selection() }),
                subject.metrics.clone(),
            )
        }
        Assertion::Cell(cell, _) => {
            let table = file_stem(&cell.table);
            match experiment.declared().find(|spec| file_stem(&spec.name) == table) {
                Some(spec) if matches!(spec.kind, ExhibitKind::Summary | ExhibitKind::Pivot) => {
                    let metrics = if spec.metric.is_empty() { all_metrics() } else { spec.metric.to_vec() };
                    (outline.select(spec.selection()), metrics)
                }
                None if table == "summary" => ((0..outline.cases.len()).collect(), all_metrics()),
                _ => Default::default(),
            }
        }
        Assertion::Untestable { .. } => Default::default(),
    }
}
