//! What the fits say of themselves: diagnostics, convergence, and their own exhibits.

use indexmap::IndexMap;

use super::origin::{Origin, Traced, TracedCell};
use super::sample::{algorithm_label, all_cases, badged, by_dataset, case_label, dataset_label, estimate};
use crate::exhibit::{Axis, Cell, Chart, Exhibit, Figure, Heading, Line, Panel};
use crate::runner::{Results, Run};
use crate::stats::Summary;

/// The most cases whose own exhibits are shown, and the most panels of convergence.
const MOST_SHOWN: usize = 6;

/// The points on a convergence curve.
const STEPS: usize = 60;

pub fn exhibits(results: &Results) -> Vec<Exhibit> {
    let mut exhibits: Vec<Exhibit> =
        diagnostics(results).map(|traced| traced.table.into()).into_iter().collect();
    exhibits.extend(convergence(results, &all_cases(results)).map(Into::into));
    exhibits.extend(own_exhibits(results).into_iter().map(|(_, exhibit)| exhibit));
    exhibits
}

/// What the first fits show of themselves, each with its case.
pub fn own_exhibits(results: &Results) -> Vec<(usize, Exhibit)> {
    let mut exhibits = Vec::new();
    let first_runs = all_cases(results).into_iter().filter_map(|case| results.runs_of(case).first());
    for run in first_runs.filter(|run| !run.details.exhibits.is_empty()).take(MOST_SHOWN) {
        for mut exhibit in run.details.exhibits.iter().cloned() {
            let mut heading = badged(exhibit.heading().clone(), results, &[run.case]);
            if results.outline().cases.len() > 1 {
                let label = case_label(results.outline(), run.case);
                (heading.name, heading.title) =
                    (format!("{}-{label}", heading.name), format!("{}: {label}", heading.title));
            }
            *exhibit.heading_mut() = heading;
            exhibits.push((run.case, exhibit));
        }
    }
    exhibits
}

pub fn diagnostics(results: &Results) -> Option<Traced> {
    let (cases, mut rows) = (all_cases(results), Vec::new());
    for &case in &cases {
        let mut samples: IndexMap<&str, Vec<f64>> = IndexMap::new();
        for (name, value) in results.runs_of(case).iter().flat_map(Run::diagnostics) {
            samples.entry(name).or_default().push(value);
        }
        rows.extend(samples.into_iter().filter_map(|(name, values)| {
            let Summary { mean, sd, .. } = Summary::of(&values)?;
            let value = Cell::Mean { mean, sd, percent: false, best: false, marks: String::new() };
            let value = TracedCell(value, Some(Origin::Diagnostic { case, name: name.to_owned() }));
            Some(vec![TracedCell::plain(case_label(results.outline(), case)), TracedCell::plain(name), value])
        }));
    }
    let heading =
        Heading::new("diagnostics", "Diagnostics", "What each fit chose or found, over the repeats.");
    (!rows.is_empty()).then(|| {
        Traced::new(badged(heading, results, &cases), &cases, ["algorithm", "quantity", "value"], rows)
    })
}

/// A panel a dataset, with a curve for each search. Searches for different objectives share a panel
/// only as shares of their own final values, so that is what is drawn.
fn convergence(results: &Results, cases: &[usize]) -> Option<Figure> {
    let outline = results.outline();
    let panel = |cases: &[usize]| {
        let lines: Vec<Line> = cases.iter().filter_map(|&case| curve(results, case)).collect();
        let y = Axis::Percent("objective above its final value".to_owned());
        let title = if outline.datasets.len() > 1 { dataset_label(outline, cases[0]) } else { String::new() };
        (!lines.is_empty()).then(|| Panel {
            title,
            ..Panel::new(Axis::Whole("evaluations".to_owned()), y, Chart::Lines(lines))
        })
    };
    let panels: Vec<Panel> = by_dataset(outline, cases).filter_map(panel).take(MOST_SHOWN).collect();
    let caption = "How far the best candidate so far is from where its own search ends: mean and 95% band.";
    (!panels.is_empty()).then(|| Figure {
        heading: badged(Heading::new("convergence", "Convergence", caption), results, cases),
        panels,
    })
}

fn curve(results: &Results, case: usize) -> Option<Line> {
    // Up to four improvements, as a few restarts give, are too few to draw as a curve.
    let runs = results.runs_of(case).iter().filter(|run| !run.details.best_so_far.is_empty());
    runs.clone().find(|run| run.details.best_so_far.len() > 4)?;
    let first = runs.clone().map(|run| run.details.best_so_far[0].0).max()?;
    let last = runs.clone().filter_map(|run| run.evaluations).max()?.max(first);
    let point = |step: usize| {
        let spent = first + (last - first) * (step + 1) / STEPS;
        let excess = |trace: &[(usize, f64)]| {
            let (so_far, end) =
                (trace[trace.partition_point(|&(at, _)| at <= spent) - 1].1, trace[trace.len() - 1].1);
            (end > 0.0).then(|| so_far / end - 1.0)
        };
        let values: Vec<f64> = runs.clone().filter_map(|run| excess(&run.details.best_so_far)).collect();
        Some((spent as f64, estimate(&values)?))
    };
    Some(Line {
        name: algorithm_label(results.outline(), case),
        points: (0..STEPS).filter_map(point).collect(),
    })
}
