//! Results as papers print them: a column an algorithm, with the published values under ours.

use indexmap::{IndexMap, IndexSet};

use super::comparisons::Comparison;
use super::layout::{self, Row};
use super::sample::{Sample, badged, best_of, by_dataset, measures};
use crate::Result;
use crate::exhibit::{Axis, Cell, Chart, Figure, Heading, Panel, Table};
use crate::experiment::Measure;
use crate::experiment::spec::ExhibitSpec;
use crate::runner::Results;

/// What marks a score that differs significantly from the one that it was tested against.
const MARK: &str = "*";

/// A row's names by their columns, and a cell for each algorithm.
type Line = (IndexMap<String, String>, Vec<Cell>);

struct Pivot<'a> {
    results: &'a Results,
    spec: &'a ExhibitSpec,
    tests: &'a [Comparison],
    cases: Vec<usize>,
    algorithms: IndexSet<&'a String>,
}

pub fn table(results: &Results, spec: &ExhibitSpec, heading: Heading, tests: &[Comparison]) -> Result<Table> {
    let (pivot, measures) = (Pivot::new(results, spec, tests), measures(results.outline(), &spec.metric)?);
    let mut lines = Vec::new();
    for cases in
        pivot.cases.chunk_by(|&a, &b| results.outline().dataset(a).name == results.outline().dataset(b).name)
    {
        for measure in &measures {
            lines.extend(pivot.ours(cases, measure));
            lines.extend(pivot.published(cases, measure));
        }
    }
    let keys = varying(&lines);
    let columns = keys.iter().chain(pivot.algorithms.iter().copied()).map(|name| spec.label(name));
    let row = |(names, cells): &Line| {
        keys.iter().map(|key| names.get(key).cloned().into()).chain(cells.iter().cloned()).collect()
    };
    let mut table = Table::new(badged(heading, results, &pivot.cases), columns, lines.iter().map(row));
    table.notes.push(pivot.note(&measures));
    Ok(table)
}

/// The same means as colours, with a panel for each measure.
pub fn heat_map(results: &Results, spec: &ExhibitSpec, heading: Heading) -> Result<Figure> {
    let pivot = Pivot::new(results, spec, &[]);
    let panel = |measure: &Measure| {
        let lines = pivot.ours(&pivot.cases, measure);
        let keys = varying(&lines);
        let name = |(names, _): &Line| {
            keys.iter().filter_map(|key| names.get(key).cloned()).collect::<Vec<_>>().join(", ")
        };
        let chart = Chart::HeatMap {
            rows: lines.iter().map(name).collect(),
            columns: pivot.algorithms.iter().map(|name| spec.label(name)).collect(),
            values: lines.iter().map(|(_, cells)| cells.iter().map(Cell::value).collect()).collect(),
            measure: spec.label(&measure.name),
        };
        Panel::new(Axis::Plain("algorithm".to_owned()), Axis::Plain(keys.join(", ")), chart)
    };
    let panels = measures(results.outline(), &spec.metric)?.iter().map(panel).collect();
    Ok(Figure { heading: badged(heading, results, &pivot.cases), panels })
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

    fn ours(&self, cases: &[usize], measure: &Measure) -> Vec<Line> {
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
            (names, self.algorithms.iter().map(|algorithm| cell(algorithm).into()).collect())
        };
        by_dataset(outline, cases)
            .flat_map(|cases| layout::rows(outline, self.spec, cases))
            .map(line)
            .collect()
    }

    fn published(&self, cases: &[usize], measure: &Measure) -> Option<Line> {
        let value = |algorithm: &&String| {
            let own =
                cases.iter().filter(|&&case| self.results.outline().algorithm(case).name == **algorithm);
            own.flat_map(|&case| layout::claims_on(self.results, case, measure)).next()?.value.clone()
        };
        let cells: Vec<Cell> = self.algorithms.iter().map(|algorithm| value(algorithm).into()).collect();
        let mut names = self.names(cases[0], measure);
        names.insert("reading".to_owned(), "published".to_owned());
        cells.iter().any(|cell| *cell != Cell::Empty).then_some((names, cells))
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
