//! Results as papers print them: a column an algorithm, with the published values under ours.

use indexmap::{IndexMap, IndexSet};

use super::comparisons::Comparison;
use super::layout::{self, Row};
use super::origin::{Traced, TracedCell};
use super::sample::{Sample, badged, best_of, by_dataset, measures};
use crate::Result;
use crate::exhibit::{Axis, Cell, Chart, Figure, Panel};
use crate::experiment::Measure;
use crate::experiment::spec::{ExhibitSpec, Unit};
use crate::runner::Results;

/// What marks a score that differs significantly from the one that it was tested against.
const MARK: &str = "*";

/// A row's names by their columns, and a cell for each algorithm.
type Line = (IndexMap<String, String>, Vec<TracedCell>);

struct Pivot<'a> {
    results: &'a Results,
    spec: &'a ExhibitSpec,
    tests: &'a [Comparison],
    cases: Vec<usize>,
    algorithms: IndexSet<&'a String>,
}

pub fn table(results: &Results, spec: &ExhibitSpec, tests: &[Comparison]) -> Result<Traced> {
    let (pivot, measures) = (Pivot::new(results, spec, tests), measures(results.outline(), &spec.metric)?);
    let mut lines = Vec::new();
    for cases in
        pivot.cases.chunk_by(|&a, &b| results.outline().dataset(a).name == results.outline().dataset(b).name)
    {
        for measure in &measures {
            lines.extend(pivot.with_published(pivot.ours(cases, measure), measure));
        }
    }
    let keys = varying(&lines);
    let columns = keys.iter().chain(pivot.algorithms.iter().copied()).map(|name| spec.label(name));
    let row = |(names, cells): &Line| {
        keys.iter()
            .map(|key| TracedCell::plain(names.get(key).cloned()))
            .chain(cells.iter().cloned())
            .collect()
    };
    let mut traced = Traced::new(
        badged(spec.heading(), results, &pivot.cases),
        &pivot.cases,
        columns,
        lines.iter().map(row),
    );
    traced.table.notes.push(pivot.note(&measures));
    Ok(traced)
}

/// The same means as colours, with a panel for each measure.
pub fn heat_map(results: &Results, spec: &ExhibitSpec) -> Result<Figure> {
    let pivot = Pivot::new(results, spec, &[]);
    let panel = |measure: &Measure| {
        let lines: Vec<Line> = pivot.ours(&pivot.cases, measure).into_iter().map(|(line, _)| line).collect();
        let keys = varying(&lines);
        let name = |(names, _): &Line| {
            keys.iter().filter_map(|key| names.get(key).cloned()).collect::<Vec<_>>().join(", ")
        };
        let chart = Chart::HeatMap {
            rows: lines.iter().map(name).collect(),
            columns: pivot.algorithms.iter().map(|name| spec.label(name)).collect(),
            values: lines
                .iter()
                .map(|(_, cells)| cells.iter().map(|cell| cell.0.value()).collect())
                .collect(),
            measure: spec.label(&measure.name),
        };
        Panel::new(Axis::Plain("algorithm".to_owned()), Axis::Plain(keys.join(", ")), chart)
    };
    let panels = measures(results.outline(), &spec.metric)?.iter().map(panel).collect();
    Ok(Figure { heading: badged(spec.heading(), results, &pivot.cases), panels })
}

/// The names that tell some `lines` from others, or else the first.
fn varying(lines: &[Line]) -> Vec<String> {
    let keys: IndexSet<&String> = lines.iter().flat_map(|(names, _)| names.keys()).collect();
    let varies = |key: &&&String| lines.iter().any(|(names, _)| names.get(**key) != lines[0].0.get(**key));
    let varied: Vec<String> = keys.iter().filter(varies).map(|&key| key.clone()).collect();
    if varied.is_empty() { keys.into_iter().take(1).cloned().collect() } else { varied }
}

impl<'a> Pivot<'a> {
    fn new(results: &'a Results, spec: &'a ExhibitSpec, tests: &'a [Comparison]) -> Self {
        let cases = results.outline().select(spec.selection());
        Self { results, spec, tests, algorithms: layout::algorithms(results.outline(), &cases), cases }
    }

    fn names(&self, case: usize, measure: &Measure) -> IndexMap<String, String> {
        let names = [("dataset", &self.results.outline().dataset(case).name), ("metric", &measure.name)];
        names.into_iter().map(|(key, name)| (key.to_owned(), self.spec.label(name))).collect()
    }

    fn case_of(&self, algorithm: &String, cases: &[usize]) -> Option<usize> {
        cases.iter().copied().find(|&case| self.results.outline().algorithm(case).name == *algorithm)
    }

    /// A line for each reading, with its cases.
    fn ours(&self, cases: &[usize], measure: &Measure) -> Vec<(Line, Vec<usize>)> {
        let outline = self.results.outline();
        let line = |Row { point, cases }: Row| {
            let mut names = self.names(cases[0], measure);
            let choices = self.spec.unfixed(&outline.dataset(cases[0]).point).0;
            names.extend(choices.into_iter().map(|(key, value)| (key, self.spec.label(&value))));
            let reading =
                if point.0.is_empty() { "ours".to_owned() } else { self.spec.label(&point.to_string()) };
            names.insert("reading".to_owned(), reading);

            let sample = |case: usize| Sample::new(self.results, case, measure, self.spec.part);
            let best = best_of(measure, cases.iter().map(|&case| sample(case).mean()));
            let cell = |algorithm: &&String| {
                let case = self.case_of(algorithm, &cases)?;
                let differs =
                    self.tests.iter().any(|test| cases.contains(&test.a) && test.sets_apart(case, measure));
                let marks = if differs { MARK } else { "" }.to_owned();
                Some(sample(case).cell(measure, best.is_some() && sample(case).mean() == best, marks))
            };
            let cells = self.algorithms.iter().map(|it| cell(it).unwrap_or(TracedCell::plain(Cell::Empty)));
            ((names, cells.collect()), cases)
        };
        by_dataset(outline, cases)
            .flat_map(|cases| layout::rows(outline, self.spec, cases))
            .map(line)
            .collect()
    }

    /// Our lines with the paper's: one after them all if it gives them all the same values, or else one after each.
    fn with_published(&self, ours: Vec<(Line, Vec<usize>)>, measure: &Measure) -> Vec<Line> {
        let printed = |cases: &[usize], algorithm: &&String| {
            let (claim, value) =
                layout::mean_claimed(self.results, self.case_of(algorithm, cases)?, measure, self.spec.part)?;
            Some(Unit::after(self.results.experiment.claims[claim.entry].value.as_ref()?, value.unit))
        };
        let theirs: Vec<Vec<Option<String>>> = ours
            .iter()
            .map(|(_, cases)| self.algorithms.iter().map(|it| printed(cases, it)).collect())
            .collect();
        let (is_shared, count, mut lines) =
            (theirs.iter().all(|values| *values == theirs[0]), ours.len(), Vec::new());
        for (index, ((line, cases), values)) in ours.into_iter().zip(theirs).enumerate() {
            let mut names = if is_shared { self.names(cases[0], measure) } else { line.0.clone() };
            let reading = names.get("reading").filter(|reading| *reading != "ours");
            let reading = reading.map_or("published".to_owned(), |reading| format!("{reading}, published"));
            names.insert("reading".to_owned(), reading);
            lines.push(line);
            if values.iter().any(Option::is_some) && (!is_shared || index + 1 == count) {
                lines.push((names, values.into_iter().map(TracedCell::plain).collect()));
            }
        }
        lines
    }

    fn note(&self, measures: &[Measure]) -> String {
        let outline = self.results.outline();
        let is_marked = |test: &&Comparison| {
            self.cases.contains(&test.a)
                && self.cases.contains(&test.b)
                && measures.iter().any(|measure| test.sets_apart(test.b, measure))
        };
        let tested: Vec<usize> = self.tests.iter().filter(is_marked).map(|test| test.a).collect();
        let against: Vec<String> =
            layout::algorithms(outline, &tested).iter().map(|name| self.spec.label(name)).collect();
        let marks = match against.is_empty() {
            true => String::new(),
            false => {
                format!(
                    " {MARK} differs from {}: significantly in a paired test, or by the same amount in every repeat.",
                    against.join(" or ")
                )
            }
        };
        format!("Ours are mean ± standard deviation over the repeats, with each row's best in bold.{marks}")
    }
}
