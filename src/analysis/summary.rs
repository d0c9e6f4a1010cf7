//! Each metric's mean and spread over the repeats.

use super::origin::{Traced, TracedCell};
use super::sample::{LEVEL, Sample, algorithm_label, badged, best_of, by_dataset, dataset_label};
use crate::exhibit::{Heading, csv_bytes, csv_number};
use crate::experiment::{Measure, Part};
use crate::runner::{Results, Status};
use crate::stats::Summary;

pub fn csv(results: &Results) -> Vec<u8> {
    let outline = results.outline();
    let mut rows = Vec::new();
    for case in 0..outline.cases.len() {
        let (dataset, algorithm) = (outline.dataset(case), outline.algorithm(case));
        for &part in dataset.parts() {
            for metric in outline.metrics.iter().map(|metric| metric.name.as_str()).chain(["noise"]) {
                let values = results.values(case, metric, part);
                let figures = Summary::of(&values).map_or([None; 6], |summary| {
                    let (low, high) = summary.interval(LEVEL).unzip();
                    [Some(summary.mean), summary.sd, low, high, Some(summary.min), Some(summary.max)]
                });
                let names =
                    [&dataset.name, &algorithm.name, &outline.point(case).to_string(), part.name(), metric];
                let names = names.map(str::to_owned).into_iter().chain([values.len().to_string()]);
                rows.push(names.chain(figures.map(csv_number)));
            }
        }
    }
    csv_bytes(
        ["dataset", "algorithm", "params", "part", "metric", "n", "mean", "sd", "low", "high", "min", "max"],
        rows,
    )
}

/// A row for each of `cases` and a column for each measure, with each dataset's best in bold.
pub fn table(
    results: &Results,
    heading: Heading,
    cases: &[usize],
    measures: &[Measure],
    part: Option<Part>,
) -> Traced {
    let outline = results.outline();
    let several_datasets = by_dataset(outline, cases).count() > 1;
    let mut shown = measures.to_vec();
    // Indices without labels leave noise out, so they mean little without its share.
    let has_noise = |noise: &Measure| {
        cases.iter().any(|&case| Sample::new(results, case, noise, part).mean() > Some(0.0))
    };
    let noise = Measure::of_every_run("noise")
        .filter(has_noise)
        .filter(|noise| !measures.contains(noise) && measures.iter().any(|m| !m.needs_truth));
    shown.extend(noise);

    let (mut rows, mut is_partial) = (Vec::new(), false);
    for rivals in by_dataset(outline, cases) {
        let column = |measure: &Measure| -> Vec<TracedCell> {
            let samples: Vec<Sample> =
                rivals.iter().map(|&case| Sample::new(results, case, measure, part)).collect();
            let best = best_of(measure, samples.iter().map(Sample::mean)).filter(|_| measure.name != "noise");
            let cell = |sample: &Sample| {
                let marks =
                    if sample.missing > 0 { format!("({})", sample.values.len()) } else { String::new() };
                is_partial |= sample.missing > 0 && !sample.values.is_empty();
                sample.cell(measure, best.is_some() && sample.mean() == best, marks)
            };
            samples.iter().map(cell).collect()
        };
        let columns: Vec<Vec<TracedCell>> = shown.iter().map(column).collect();
        for (position, &case) in rivals.iter().enumerate() {
            let mut row =
                Vec::from_iter(several_datasets.then(|| TracedCell::plain(dataset_label(outline, case))));
            let finished = results.runs_of(case).iter().filter(|run| run.status == Status::Ok).count();
            row.extend([TracedCell::plain(algorithm_label(outline, case)), TracedCell::plain(finished)]);
            row.extend(columns.iter().map(|column| column[position].clone()));
            rows.push(row);
        }
    }

    let title =
        |measure: &Measure| match cases.first().map(|&case| outline.dataset(case).judged_part(measure, part))
        {
            Some(Part::All) | None => measure.name.clone(),
            Some(part) => format!("{} ({})", measure.name, part.name()),
        };
    let names =
        several_datasets.then_some("dataset").into_iter().chain(["algorithm", "runs"]).map(str::to_owned);
    let mut traced =
        Traced::new(badged(heading, results, cases), cases, names.chain(shown.iter().map(title)), rows);
    if is_partial {
        traced.table.notes.push(
            "A count in brackets is that of the runs which have a value, where some have none.".to_owned(),
        );
    }
    traced
}
