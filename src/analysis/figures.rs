//! Bars, boxes, curves and points over the runs, with the published values beside them.

use indexmap::IndexMap;

use super::layout;
use super::sample::{Sample, badged, estimate, measures, score};
use crate::Result;
use crate::exhibit::{
    Axis, BarGroup, Chart, Distribution, Figure, Guide, Heading, Interval, Line, Panel, PointSet,
};
use crate::experiment::spec::{ExhibitKind, ExhibitSpec};
use crate::experiment::{GridPoint, Measure, Part, Selection};
use crate::metrics::{AREAS, HEIGHTS};
use crate::runner::Results;

/// A panel for each dataset and measure of `spec`.
pub fn figure(results: &Results, spec: &ExhibitSpec, heading: Heading) -> Result<Figure> {
    let outline = results.outline();
    let cases = outline.select(spec.selection());
    let mut datasets: IndexMap<String, Vec<usize>> = IndexMap::new();
    for &case in &cases {
        let dataset = outline.dataset(case);
        datasets.entry(label(spec, &dataset.name, &dataset.point)).or_default().push(case);
    }
    let measures = measures(outline, &spec.metric)?;
    let mut pairs: Vec<_> =
        datasets.iter().flat_map(|dataset| (0..measures.len()).map(move |at| (dataset, at))).collect();
    // Three panels fill a row, so three datasets go side by side, with a row for each measure.
    if datasets.len() == 3 {
        pairs.sort_by_key(|&(_, measure)| measure);
    }
    let mut panels = Vec::new();
    for ((title, cases), measure) in pairs {
        let panel = Drawing { results, spec, measure: &measures[measure], cases }.panel()?;
        panels.push(Panel { title: if datasets.len() > 1 { title.clone() } else { String::new() }, ..panel });
    }
    Ok(Figure { heading: badged(heading, results, &cases), panels })
}

/// A name with those of its choices that the figure does not fix or run along.
fn label(spec: &ExhibitSpec, name: &str, point: &GridPoint) -> String {
    let whole = spec.unfixed(point).qualify(name);
    spec.labels.get(&whole).cloned().unwrap_or_else(|| spec.unfixed(point).qualify(&spec.label(name)))
}

/// An axis for `values`, which is logarithmic if they span two orders of magnitude.
fn axis_for(label: String, values: impl Iterator<Item = f64>) -> Axis {
    let (least, most) = values.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
    if least > 0.0 && most >= 100.0 * least { Axis::Log(label) } else { Axis::Plain(label) }
}

type Curve = Vec<(f64, Interval)>;

/// One measure of some cases on one dataset.
#[derive(Clone, Copy)]
struct Drawing<'a> {
    results: &'a Results,
    spec: &'a ExhibitSpec,
    measure: &'a Measure,
    cases: &'a [usize],
}

impl Drawing<'_> {
    fn panel(self) -> Result<Panel> {
        let outline = self.results.outline();
        let is_baseline = |case: usize| self.spec.baseline.as_ref() == Some(&outline.algorithm(case).name);
        let cases: Vec<usize> = self.cases.iter().copied().filter(|&case| !is_baseline(case)).collect();
        let mut series: IndexMap<String, Vec<usize>> = IndexMap::new();
        for &case in &cases {
            let algorithm = outline.algorithm(case);
            // Bars and points show an algorithm's readings in its one colour.
            let name = match self.spec.kind {
                ExhibitKind::Bars | ExhibitKind::Scatter => self.spec.label(&algorithm.name),
                _ => label(self.spec, &algorithm.name, &algorithm.point),
            };
            series.entry(name).or_default().push(case);
        }
        let (x, chart) = self.chart(&cases, &series)?;
        if self.spec.kind == ExhibitKind::PrecisionRecall {
            let height = AREAS.iter().position(|area| area.name == self.measure.name).unwrap_or(0);
            return Ok(Panel::new(x, Axis::Percent(HEIGHTS[height].to_owned()), chart));
        }
        let published = series.iter().flat_map(|(name, own)| self.guides(name, own, &cases));
        Ok(Panel {
            guides: published.chain(self.baseline()).collect(),
            ..Panel::new(x, self.y_axis(), chart)
        })
    }

    fn chart(self, cases: &[usize], series: &IndexMap<String, Vec<usize>>) -> Result<(Axis, Chart)> {
        let lines = |points: &dyn Fn(&[usize]) -> Curve| -> Vec<Line> {
            series.iter().map(|(name, cases)| Line { name: name.clone(), points: points(cases) }).collect()
        };
        let unnamed = Axis::Plain(String::new());
        Ok(match (self.spec.kind, &self.spec.x) {
            _ if self.spec.follows_iterations() => (
                Axis::Whole("iteration".to_owned()),
                Chart::Lines(lines(&|cases| self.by_iteration(cases[0]))),
            ),
            (ExhibitKind::Curves, Some(key)) => {
                let mut lines =
                    lines(&|cases| self.along(key, cases, |case| estimate(&self.sample(case).values)));
                lines
                    .extend(series.iter().filter_map(|(name, cases)| self.published_along(key, name, cases)));
                let xs = lines.iter().flat_map(|line| &line.points).map(|point| point.0);
                (axis_for(self.spec.label(key), xs), Chart::Lines(lines))
            }
            (ExhibitKind::PrecisionRecall, _) => {
                (Axis::Percent("recall".to_owned()), Chart::Lines(lines(&|cases| self.by_recall(cases[0]))))
            }
            (ExhibitKind::Scatter, Some(name)) => {
                let x = self.results.outline().measure(name)?;
                let set = |(name, cases): (&String, &Vec<usize>)| PointSet {
                    name: name.clone(),
                    points: self.against(&x, cases),
                };
                let sets: Vec<PointSet> = series.iter().map(set).collect();
                let xs = sets.iter().flat_map(|set| &set.points).map(|point| point.0);
                let label = self.spec.label(name);
                (if x.is_share { Axis::Percent(label) } else { axis_for(label, xs) }, Chart::Scatter(sets))
            }
            (ExhibitKind::Boxes, _) => {
                let sample = |(name, cases): (&String, &Vec<usize>)| Distribution {
                    name: name.clone(),
                    values: self.sample(cases[0]).values,
                };
                (unnamed, Chart::Boxes(series.iter().map(sample).collect()))
            }
            _ => (unnamed, Chart::Bars(self.bars(cases))),
        })
    }

    /// A group of bars for each reading.
    fn bars(self, cases: &[usize]) -> Vec<BarGroup> {
        let outline = self.results.outline();
        let bar = |&case: &usize| {
            Some((self.spec.label(&outline.algorithm(case).name), estimate(&self.sample(case).values)?))
        };
        let group = |row: layout::Row| BarGroup {
            name: self.spec.label(&row.point.to_string()),
            bars: row.cases.iter().filter_map(bar).collect(),
        };
        layout::rows(outline, self.spec, cases).into_iter().map(group).collect()
    }

    /// Each run's value against its value of `x`.
    fn against(self, x: &Measure, cases: &[usize]) -> Vec<(f64, f64)> {
        let value = |run, measure| score(self.results.outline(), run, measure, self.spec.part);
        let runs = cases.iter().flat_map(|&case| self.results.runs_of(case));
        runs.filter_map(|run| value(run, x).zip(value(run, self.measure))).collect()
    }

    fn by_recall(self, case: usize) -> Vec<(f64, Interval)> {
        let runs = self.results.runs_of(case).iter();
        let curves: Vec<&Vec<f64>> =
            runs.filter_map(|run| run.details.recall_curves.get(&self.measure.name)).collect();
        let levels = curves.first().map_or(0, |curve| curve.len());
        let point = |level: usize| {
            let values: Vec<f64> = curves.iter().filter_map(|curve| curve.get(level).copied()).collect();
            Some(((level + 1) as f64 / levels as f64, estimate(&values)?))
        };
        (0..levels).filter_map(point).collect()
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
            Part::All => self.spec.label(&self.measure.name),
            part => format!("{} ({} rows)", self.spec.label(&self.measure.name), part.name()),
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

    /// The `height` of each case against its value of the grid's `key`.
    fn along(self, key: &str, cases: &[usize], height: impl Fn(usize) -> Option<Interval>) -> Curve {
        let x = |case: usize| self.results.outline().point(case).0.get(key)?.parse::<f64>().ok();
        let point = |&case: &usize| Some((x(case)?, height(case)?));
        let mut points: Curve = cases.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    /// The value that a claim gives for the mean of `case`, in the measure's own units.
    fn published(self, case: usize) -> Option<f64> {
        let (_, value) = layout::mean_claimed(self.results, case, self.measure, self.spec.part)?;
        let dataset = self.results.outline().dataset(case);
        let rows = dataset.rows_in(dataset.judged_part(self.measure, self.spec.part));
        Some(value.number.value / value.factor(self.measure, rows))
    }

    /// Marks at the published values of a `series`, which has its `own` of `all` the cases.
    fn guides(self, series: &str, own: &[usize], all: &[usize]) -> Vec<Guide> {
        let guide = |value, group| Guide {
            series: Some(series.to_owned()),
            group,
            ..Guide::horizontal("published", value)
        };
        let mut values: Vec<Option<f64>> = own.iter().map(|&case| self.published(case)).collect();
        values.dedup();
        match (self.spec.kind, &values[..]) {
            (_, [shared]) => shared.map(|value| guide(value, None)).into_iter().collect(),
            (ExhibitKind::Bars, _) => {
                let rows = layout::rows(self.results.outline(), self.spec, all).into_iter().enumerate();
                let of_row =
                    |row: layout::Row| self.published(*row.cases.iter().find(|case| own.contains(case))?);
                rows.filter_map(|(group, row)| Some(guide(of_row(row)?, Some(group)))).collect()
            }
            (ExhibitKind::Scatter, _) => {
                values.into_iter().flatten().map(|value| guide(value, None)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The published values of a `series` as a curve, if they differ along `key`.
    fn published_along(self, key: &str, series: &str, cases: &[usize]) -> Option<Line> {
        let points = self.along(key, cases, |case| self.published(case).map(Interval::from));
        let differ = cases.iter().any(|&case| self.published(case) != self.published(cases[0]));
        differ.then(|| Line { name: format!("{series}, published"), points })
    }

    fn baseline(self) -> Option<Guide> {
        let (outline, name) = (self.results.outline(), self.spec.baseline.as_ref()?);
        let cases =
            outline.select(Selection { algorithms: std::slice::from_ref(name), ..self.spec.selection() });
        let case = cases
            .into_iter()
            .find(|&case| outline.cases[case].dataset == outline.cases[self.cases[0]].dataset)?;
        Some(Guide::horizontal(name, self.sample(case).mean()?))
    }
}

/// A picture of the scores, for an experiment that declares none and has something to compare.
pub fn of_scores(results: &Results) -> Result<Option<Figure>> {
    /// The most datasets and metrics that are drawn.
    const MOST_DRAWN: usize = 4;
    let outline = results.outline();
    let has_repeats = outline.cases.iter().any(|case| case.repeats > 1);
    if results.experiment.declared().any(|spec| spec.kind.goes_under("figures"))
        || outline.metrics.is_empty()
        || !(has_repeats || outline.cases.len() > outline.datasets.len())
    {
        return Ok(None);
    }
    let spec = ExhibitSpec {
        kind: if has_repeats { ExhibitKind::Boxes } else { ExhibitKind::Bars },
        metric: outline.metrics.iter().take(MOST_DRAWN).map(|metric| metric.name.clone()).collect(),
        dataset: outline.dataset_names().into_iter().take(MOST_DRAWN).cloned().collect(),
        ..ExhibitSpec::default()
    };
    let caption = if has_repeats {
        "Each box spans the middle half of the repeats, around their median."
    } else {
        "One run each."
    };
    let mut figure = figure(results, &spec, Heading::new("scores", "Scores by algorithm", caption))?;
    figure.panels.truncate(MOST_DRAWN * spec.metric.len());
    Ok(Some(figure))
}
