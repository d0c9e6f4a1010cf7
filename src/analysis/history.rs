//! Quality and speed over several results of one experiment.

use indexmap::IndexMap;

use super::regression::identity;
use super::sample::{Sample, algorithm_label, dataset_label, estimate};
use crate::exhibit::{Axis, Cell, Chart, Exhibit, Figure, Heading, Line, Panel, Section, Table};
use crate::experiment::Measure;
use crate::runner::Results;

/// The most datasets that a figure has panels for. The table has all.
const MOST_PANELS: usize = 12;

/// One case wherever it ran on the same data, as (position among the results, case).
type Series = Vec<(usize, usize)>;

/// Sections on the cases that are in more than one of `all`, if there are any. Each has a name.
pub fn history(all: &[(String, Results)]) -> Option<Vec<Section>> {
    let mut series: IndexMap<_, Series> = IndexMap::new();
    for (position, (_, results)) in all.iter().enumerate() {
        let outline = results.outline();
        for case in 0..outline.cases.len() {
            let data = (&outline.dataset(case).checksum, outline.dataset(case).test_rows);
            series.entry((identity(outline, case), data)).or_default().push((position, case));
        }
    }
    let series: Vec<Series> = series.into_values().filter(|series| series.len() > 1).collect();
    let metrics = series.iter().flatten().flat_map(|&(position, _)| &all[position].1.outline().metrics);
    let metrics: IndexMap<&String, &Measure> = metrics.map(|metric| (&metric.name, metric)).collect();
    let time = Measure::of_every_run("fit_seconds")?;

    let section = |title: &str, text: Vec<String>, measures: Vec<&Measure>| {
        let figures = measures.iter().filter_map(|measure| figure(all, &series, measure));
        Section::new(title, text, figures.map(Exhibit::from).collect())
    };
    let measures: Vec<&Measure> = metrics.values().copied().chain([&time]).collect();
    let sections = vec![
        Section::new("Results", Vec::new(), vec![folders(all).into()]),
        section("Quality", Vec::new(), metrics.into_values().collect()),
        section("Speed", timing_caution(all).into_iter().collect(), vec![&time]),
        Section::new("Means", Vec::new(), vec![means(all, &series, &measures).into()]),
    ];
    (!series.is_empty()).then_some(sections)
}

fn folders(all: &[(String, Results)]) -> Table {
    let row = |(position, (name, Results { manifest, .. })): (usize, &(String, Results))| {
        let (machine, finished) = (&manifest.machine, manifest.finished.clone());
        let words = [name, &manifest.release, &machine.processor].map(|text| Cell::from(text.as_str()));
        let rest = [finished.into(), machine.threads.into(), machine.jobs.into()];
        std::iter::once((position + 1).into()).chain(words).chain(rest).collect()
    };
    let columns = ["number", "folder", "release", "processor", "finished", "threads", "jobs"];
    Table::new(Heading::new("results", "The results", ""), columns, all.iter().enumerate().map(row))
}

fn timing_caution(all: &[(String, Results)]) -> Option<String> {
    let is_clean = |(_, it): &(String, Results)| {
        it.manifest.has_clean_timings() && it.manifest.machine == all[0].1.manifest.machine
    };
    let caution = "These were not all timed one run at a time on one kind of machine, so a change may not be the code's.";
    (!all.iter().all(is_clean)).then(|| caution.to_owned())
}

fn figure(all: &[(String, Results)], series: &[Series], measure: &Measure) -> Option<Figure> {
    let mut datasets: IndexMap<String, Vec<Line>> = IndexMap::new();
    for series in series {
        let point = |&(position, case): &(usize, usize)| {
            let mut mean = estimate(&Sample::new(&all[position].1, case, measure, None).values)?;
            // Times go on a logarithmic axis, which cannot show an interval that reaches 0.
            mean.range.take_if(|(low, _)| measure.is_time() && *low <= 0.0);
            Some(((position + 1) as f64, mean))
        };
        let (outline, case) = (all[series[0].0].1.outline(), series[0].1);
        let line =
            Line { name: algorithm_label(outline, case), points: series.iter().filter_map(point).collect() };
        if !line.points.is_empty() {
            datasets.entry(dataset_label(outline, case)).or_default().push(line);
        }
    }
    let axis = match () {
        () if measure.is_time() => Axis::Log,
        () if measure.is_share => Axis::Percent,
        () => Axis::Plain,
    };
    let panel = |(title, lines)| Panel {
        title,
        ..Panel::new(Axis::Whole("results".to_owned()), axis(measure.name.clone()), Chart::Lines(lines))
    };
    let more = if datasets.len() > MOST_PANELS { " The table has the other datasets." } else { "" };
    let caption = format!("The mean over the repeats, with its 95% interval.{more}");
    let heading = Heading::new(&measure.name, format!("{} over time", measure.name), caption);
    let panels: Vec<Panel> = datasets.into_iter().take(MOST_PANELS).map(panel).collect();
    (!panels.is_empty()).then_some(Figure { heading, panels })
}

fn means(all: &[(String, Results)], series: &[Series], measures: &[&Measure]) -> Table {
    let row = |&(position, case): &(usize, usize)| {
        let results = &all[position].1;
        let mean = |measure: &&Measure| {
            Sample::new(results, case, measure, None).cell(measure, false, String::new()).0
        };
        [results.outline().case_name(case).into(), (position + 1).into()]
            .into_iter()
            .chain(measures.iter().map(mean))
            .collect()
    };
    let columns = ["case", "results"].into_iter().chain(measures.iter().map(|measure| measure.name.as_str()));
    let heading = Heading::new("history", "Every case", "Mean ± standard deviation over the repeats.");
    Table::new(heading, columns, series.iter().flatten().map(row))
}
