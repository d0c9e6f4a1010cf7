//! What a reader should know before trusting a score.

use indexmap::IndexMap;

use super::listed;
use super::sample::{Sample, algorithm_label, as_gain, by_dataset, case_label, dataset_label};
use crate::exhibit::{format_number, format_share};
use crate::experiment::Measure;
use crate::input::counted;
use crate::runner::{Results, Run, Status};

/// The most cases that one caution names.
const MOST_NAMED: usize = 6;

/// The most datasets on which a larger budget is pointed out.
const MOST_BUDGETS: usize = 2;

/// Spending this many times a rival's evaluations makes a win unfair.
const LARGER_BUDGET: f64 = 2.0;

/// One start of k-means or EM may take this many evaluations to converge, which is no budget.
const ONE_START: f64 = 300.0;

pub fn all(results: &Results, cases: &[usize]) -> Vec<String> {
    let outline = results.outline();
    let is_short = |run: &Run| {
        let asked = outline.cases[run.case].k.iter().filter_map(|k| k.given().or(run.details.chosen_k)).min();
        run.parts[0].clusters.zip(asked).is_some_and(|(found, asked)| found < asked)
    };
    let noise = |case: usize| {
        let share = Sample::new(results, case, &Measure::of_every_run("noise")?, None).mean()?;
        (share > 0.0 && outline.metrics.iter().any(|metric| !metric.needs_truth))
            .then(|| format!("{} of the rows", format_share(share)))
    };
    let kinds = [
        naming(
            results,
            cases,
            "Some scores rest on a tiny cluster, of under 1% of the rows or under five",
            &|case| tiny_cluster(results, case),
        ),
        naming(
            results,
            cases,
            "Fewer clusters were found than were asked for",
            &how_often(results, &is_short),
        ),
        naming(results, cases, "Indices without labels leave noise out, which flatters them", &noise),
    ];
    let budgets =
        by_dataset(outline, cases).filter_map(|rivals| larger_budget(results, rivals)).take(MOST_BUDGETS);
    unfinished(results).chain(kinds.into_iter().flatten()).chain(budgets).collect()
}

/// Words for how many runs of `case` have a tiny cluster, if that is a tenth or more.
pub fn tiny_cluster(results: &Results, case: usize) -> Option<String> {
    let rows = results.outline().dataset(case).train_rows();
    let is_tiny =
        |run: &Run| run.parts[0].smallest.is_some_and(|smallest| smallest < 5 || 100 * smallest < rows);
    how_often(results, &is_tiny)(case)
}

/// A sentence for each reason for which runs did not finish.
fn unfinished(results: &Results) -> impl Iterator<Item = String> {
    let mut reasons: IndexMap<(usize, &str), Vec<&Run>> = IndexMap::new();
    for run in results.runs.iter().filter(|run| run.status != Status::Ok) {
        reasons.entry((run.case, run.status.name())).or_default().push(run);
    }
    reasons.into_iter().map(|((case, _), runs)| {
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
    })
}

/// Words for how many of a case's runs something `holds` in, if that is a tenth or more.
fn how_often<'a>(
    results: &'a Results,
    holds: &'a dyn Fn(&Run) -> bool,
) -> impl Fn(usize) -> Option<String> + 'a {
    move |case| {
        let (runs, count) =
            (results.runs_of(case).len(), results.runs_of(case).iter().filter(|run| holds(run)).count());
        (count > 0 && 10 * count >= runs).then(|| format!("{count} of {}", counted(runs, "run")))
    }
}

/// `caution`, with the cases of which `detail` has something to say.
fn naming(
    results: &Results,
    cases: &[usize],
    caution: &str,
    detail: &dyn Fn(usize) -> Option<String>,
) -> Option<String> {
    let name = |&case: &usize| Some(format!("{} in {}", case_label(results.outline(), case), detail(case)?));
    let mut names: Vec<String> = cases.iter().filter_map(name).collect();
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
    let frugal = scored
        .filter(|&(_, gain)| gain < top)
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
