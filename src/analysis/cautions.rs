//! What a reader should know before trusting a score.

use indexmap::IndexMap;

use super::listed;
use super::sample::{Sample, algorithm_label, as_gain, case_label, dataset_label};
use crate::exhibit::{format_number, format_share};
use crate::experiment::Measure;
use crate::input::counted;
use crate::runner::{Results, Run, Status};
use crate::structure::K;

/// The most cases that one caution names.
const MOST_NAMED: usize = 3;

/// The most datasets on which a larger budget is pointed out.
const MOST_BUDGETS: usize = 2;

/// Spending this many times a rival's evaluations makes a win unfair.
const LARGER_BUDGET: f64 = 2.0;

/// One start of k-means or EM may need this many evaluations just to converge, so fewer are never unfair.
const ONE_START: f64 = 300.0;

pub fn all(results: &Results) -> Vec<String> {
    let outline = results.outline();
    let is_flattered = outline.metrics.iter().any(Measure::rewards_tiny_clusters);
    let is_short = |run: &Run| {
        let asked = outline.cases[run.case].k.iter().filter_map(|k| k.given().or(run.details.chosen_k)).min();
        run.parts[0].clusters.zip(asked).is_some_and(|(found, asked)| found < asked)
    };
    let noise = |case: usize| {
        let share = Sample::new(results, case, &Measure::of_every_run("noise")?, None).mean()?;
        (share > 0.0 && outline.metrics.iter().any(|metric| !metric.needs_truth))
            .then(|| format!("{} of the rows", format_share(share)))
    };
    let tiny = |case| tiny_cluster(results, case).filter(|_| is_flattered);
    let short = |case| how_often(results, case, is_short);
    let kinds = [
        caution_for(results, "Some indices are flattered by a tiny cluster", tiny),
        caution_for(results, "Fewer clusters were found than were asked for", short),
        caution_for(results, "Indices without labels leave noise out, which flatters them", noise),
    ];
    // Budgets are compared only at the same dataset and k, because scores at another k are not comparable.
    let mut rivals_by_task: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (case, own) in outline.cases.iter().enumerate() {
        rivals_by_task
            .entry((own.dataset, own.k.iter().map(K::given).collect::<Vec<_>>()))
            .or_default()
            .push(case);
    }
    let budgets =
        rivals_by_task.values().filter_map(|rivals| larger_budget(results, rivals)).take(MOST_BUDGETS);
    failures(results).into_iter().chain(kinds.into_iter().flatten()).chain(budgets).collect()
}

/// Words for how many runs of `case` have a tiny cluster, if that is a tenth or more. A cluster is tiny with
/// under a twentieth of an even share of the rows, or with under five rows and a fifth of that share.
pub fn tiny_cluster(results: &Results, case: usize) -> Option<String> {
    let rows = results.outline().dataset(case).train_rows();
    let is_tiny = |run: &Run| {
        let sizes = run.parts[0].smallest.zip(run.parts[0].clusters);
        sizes.is_some_and(|(smallest, k)| smallest * k * if smallest < 5 { 5 } else { 20 } < rows)
    };
    how_often(results, case, is_tiny)
}

/// A sentence for each reason for which runs did not finish.
pub fn failures(results: &Results) -> Vec<String> {
    let mut reasons: IndexMap<(usize, &str), Vec<&Run>> = IndexMap::new();
    for run in results.runs.iter().filter(|run| run.status != Status::Ok) {
        reasons.entry((run.case, run.status.name())).or_default().push(run);
    }
    let sentence = |((case, _), runs): ((usize, &str), Vec<&Run>)| {
        let what = match runs[0].status {
            Status::Skipped => "did not start",
            Status::Timeout => "ran out of time",
            _ => "failed",
        };
        format!(
            "{} of {} {what}: {}.",
            counted(runs.len(), "run"),
            case_label(results.outline(), case),
            runs[0].parts[0].note
        )
    };
    reasons.into_iter().map(sentence).collect()
}

/// Words for how many of a case's runs something `holds` in, if that is a tenth or more.
fn how_often(results: &Results, case: usize, holds: impl Fn(&Run) -> bool) -> Option<String> {
    let runs = results.runs_of(case);
    let count = runs.iter().filter(|run| holds(run)).count();
    (count > 0 && 10 * count >= runs.len()).then(|| format!("{count} of {}", counted(runs.len(), "run")))
}

/// `caution`, with the cases of which `detail` has something to say.
fn caution_for(results: &Results, caution: &str, detail: impl Fn(usize) -> Option<String>) -> Option<String> {
    let name = |case: usize| Some(format!("{} in {}", case_label(results.outline(), case), detail(case)?));
    let mut names: Vec<String> = (0..results.outline().cases.len()).filter_map(name).collect();
    if names.len() > MOST_NAMED {
        let more = names.drain(MOST_NAMED..).count();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| format!("{caution}: {}.", names.join("; ")))
}

/// Says so if the best of some `rivals`, by the first metric, spent far more evaluations than others.
fn larger_budget(results: &Results, rivals: &[usize]) -> Option<String> {
    let (outline, evaluations) = (results.outline(), Measure::of_every_run("evaluations")?);
    let metric = outline.metrics.first()?;
    let mean = |case: usize, measure: &Measure| Sample::new(results, case, measure, None).mean();
    let scored = rivals.iter().filter_map(|&case| Some((case, as_gain(metric, mean(case, metric)?))));
    let (best, top) = scored.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let spent = mean(best, &evaluations).filter(|&spent| spent > ONE_START)?;
    // A rival is another algorithm, with the same value for each grid key that both have.
    let is_comparable = |case: usize| {
        let (own, other) = (outline.algorithm(best), outline.algorithm(case));
        own.name != other.name && own.point.agrees_with(&other.point.0)
    };
    let frugal = scored
        .filter(|&(case, gain)| gain < top && is_comparable(case))
        .filter_map(|(case, _)| Some((case, mean(case, &evaluations)?)));
    let frugal = frugal.filter(|(_, own)| LARGER_BUDGET * own < spent).take(MOST_NAMED);
    let frugal =
        listed(frugal.map(|(case, own)| {
            format!("{} for {}", format_number(own.round()), algorithm_label(outline, case))
        }));
    (!frugal.is_empty()).then(|| {
        let (name, dataset, spent) = (algorithm_label(outline, best), dataset_label(outline, best), format_number(spent.round()));
        format!("On {dataset}, {name} has the best {} with a larger budget: {spent} evaluations a run, against {frugal}.", metric.name)
    })
}
