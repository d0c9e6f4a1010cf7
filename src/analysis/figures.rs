//! Bars, boxes and curves over the runs, with the published values beside them.

use indexmap::IndexMap;

use super::sample::{Sample, badged, estimate, measures};
use crate::Result;
use crate::exhibit::{Axis, BarGroup, Chart, Distribution, Figure, Guide, Heading, Interval, Line, Panel};
use crate::experiment::spec::{ClaimSpec, ExhibitKind, ExhibitSpec};
use crate::experiment::{GridPoint, Measure, Part, Selection};
use crate::runner::Results;
use crate::stats::Stat;

/// A panel for each dataset and measure of `spec`.
pub fn figure(results: &Results, spec: &ExhibitSpec, heading: Heading) -> Result<Figure> {
    let outline = results.outline();
    let cases = outline.select(spec.selection());
    let mut datasets: IndexMap<String, Vec<usize>> = IndexMap::new();
    for &case in &cases {
        let dataset = outline.dataset(case);
        datasets.entry(label(spec, &dataset.name, &dataset.point)).or_default().push(case);
    }
    let mut panels = Vec::new();
    for (title, cases) in &datasets {
        for measure in &measures(outline, &spec.metric)? {
            let panel = Drawing { results, spec, measure, cases }.panel();
            panels.push(Panel {
                title: if datasets.len() > 1 { title.clone() } else { String::new() },
                ..panel
            });
        }
    }
    Ok(Figure { heading: badged(heading, results, &cases), panels })
}

/// A name with those of its choices that the figure does not fix or run along.
fn label(spec: &ExhibitSpec, name: &str, point: &GridPoint) -> String {
    let mut point = point.clone();
    point.0.retain(|key, _| !spec.at.contains_key(key) && spec.x.as_ref() != Some(key));
    point.qualify(name)
}

/// One measure of some cases on one dataset.
#[derive(Clone, Copy)]
struct Drawing<'a> {
    results: &'a Results,
    spec: &'a ExhibitSpec,
    measure: &'a Measure,
    cases: &'a [usize],
}

impl Drawing<'_> {
    fn panel(self) -> Panel {
        let outline = self.results.outline();
        let is_baseline = |case: usize| self.spec.baseline.as_ref() == Some(&outline.algorithm(case).name);
        let mut series: IndexMap<String, Vec<usize>> = IndexMap::new();
        for &case in self.cases.iter().filter(|&&case| !is_baseline(case)) {
            series
                .entry(label(self.spec, &outline.algorithm(case).name, &outline.algorithm(case).point))
                .or_default()
                .push(case);
        }
        let samples = || series.iter().map(|(name, cases)| (name.clone(), self.sample(cases[0]).values));
        let lines = |points: &dyn Fn(&[usize]) -> Vec<(f64, Interval)>| {
            Chart::Lines(
                series
                    .iter()
                    .map(|(name, cases)| Line { name: name.clone(), points: points(cases) })
                    .collect(),
            )
        };
        let (x, chart) = match (self.spec.kind, &self.spec.x) {
            _ if self.spec.follows_iterations() => {
                (Axis::Whole("iteration".to_owned()), lines(&|cases| self.by_iteration(cases[0])))
            }
            (ExhibitKind::Curves, Some(key)) => {
                (Axis::Plain(key.clone()), lines(&|cases| self.along(key, cases)))
            }
            (ExhibitKind::Boxes, _) => (
                Axis::Plain(String::new()),
                Chart::Boxes(samples().map(|(name, values)| Distribution { name, values }).collect()),
            ),
            _ => {
                let bars = samples().filter_map(|(name, values)| Some((name, estimate(&values)?))).collect();
                (Axis::Plain(String::new()), Chart::Bars(vec![BarGroup { name: String::new(), bars }]))
            }
        };
        let published = series.iter().filter_map(|(name, cases)| self.published(name, cases[0]));
        Panel { guides: published.chain(self.baseline()).collect(), ..Panel::new(x, self.y_axis(), chart) }
    }

    fn part(self) -> Option<Part> {
        // Only the training rows have labels at every iteration.
        if self.spec.follows_iterations() { Some(Part::Train) } else { self.spec.part }
    }

    fn sample(self, case: usize) -> Sample {
        Sample::new(self.results, case, self.measure, self.part())
    }

    fn y_axis(self) -> Axis {
        let label = match self.results.outline().dataset(self.cases[0]).judged_part(self.measure, self.part())
        {
            Part::All => self.measure.name.clone(),
            part => format!("{} ({} rows)", self.measure.name, part.name()),
        };
        if self.measure.is_share { Axis::Percent(label) } else { Axis::Plain(label) }
    }

    /// The mean at each iteration. A run that has stopped keeps its last value.
    fn by_iteration(self, case: usize) -> Vec<(f64, Interval)> {
        let traces =
            self.results.runs_of(case).iter().filter_map(|run| run.details.traces.get(&self.measure.name));
        let longest = |case: &usize| {
            self.results.runs_of(*case).iter().flat_map(|run| run.details.traces.values()).map(Vec::len).max()
        };
        let point = |iteration: usize| {
            let values: Vec<f64> =
                traces.clone().filter_map(|trace| *trace.get(iteration).or(trace.last())?).collect();
            Some((iteration as f64, estimate(&values)?))
        };
        (0..self.cases.iter().filter_map(longest).max().unwrap_or(0)).filter_map(point).collect()
    }

    fn along(self, key: &str, cases: &[usize]) -> Vec<(f64, Interval)> {
        let point = |&case: &usize| {
            Some((
                self.results.outline().point(case).0.get(key)?.parse().ok()?,
                estimate(&self.sample(case).values)?,
            ))
        };
        let mut points: Vec<(f64, Interval)> = cases.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    /// The value that a claim gives for the mean of `case`.
    fn published(self, series: &str, case: usize) -> Option<Guide> {
        let outline = self.results.outline();
        let is_about = |claim: &&ClaimSpec| {
            claim.metric.contains(&self.measure.name)
                && claim.stat.unwrap_or_default() == Stat::Mean
                && claim.at.keys().all(|key| self.spec.x.as_ref() != Some(key))
                && outline.picks(claim.selection(), case)
        };
        let value =
            self.results.experiment.claims.iter().filter(is_about).find_map(ClaimSpec::published)?.value;
        Some(Guide { label: "published".to_owned(), value, on_x: false, series: Some(series.to_owned()) })
    }

    fn baseline(self) -> Option<Guide> {
        let (outline, name) = (self.results.outline(), self.spec.baseline.as_ref()?);
        let cases =
            outline.select(Selection { algorithms: std::slice::from_ref(name), ..self.spec.selection() });
        let case = cases
            .into_iter()
            .find(|&case| outline.cases[case].dataset == outline.cases[self.cases[0]].dataset)?;
        Some(Guide { label: name.clone(), value: self.sample(case).mean()?, on_x: false, series: None })
    }
}
