//! Claims that a cell of some table has some value.
//!
//! What a study's records show is exact. Any other cell may be a matter of luck, so its table is made
//! again from each further set of repeats, and the published value is judged against all of those.

use indexmap::{IndexMap, IndexSet};

use super::Ruling;
use super::value::{self, Setting};
use crate::analysis::sample::Sample;
use crate::analysis::{beside, comparisons, declared, fits, page};
use crate::exhibit::{Exhibit, Section, Table, Verdict, file_stem};
use crate::experiment::GridPoint;
use crate::experiment::spec::{CellSpec, ClaimSpec, ExhibitKind, ExhibitSpec};
use crate::runner::{Results, Run};
use crate::{Error, Result};

/// Makes the tables that claims name, each once.
pub struct Tables<'a> {
    results: &'a Results,
    sections: &'a [Section],
    made: IndexMap<String, Result<Draws>>,
}

/// A table from each set of repeats. There is at least one.
struct Draws {
    tables: Vec<Table>,
    is_exact: bool,
}

impl<'a> Tables<'a> {
    pub fn new(results: &'a Results, sections: &'a [Section]) -> Self {
        Self { results, sections, made: IndexMap::new() }
    }

    /// A ruling for each row that the claim's `cell` fits.
    pub fn judge(&mut self, claim: &ClaimSpec, cell: &CellSpec) -> Result<Vec<(GridPoint, Ruling)>> {
        if !self.made.contains_key(&cell.table) {
            self.made.insert(cell.table.clone(), self.draw(&cell.table));
        }
        let draws = self.made[&cell.table].as_ref().map_err(Error::clone);
        match draws.and_then(|draws| Ok((draws, samples(draws, cell)?))) {
            Ok((draws, samples)) => {
                let stand_in = draws.tables[0].heading.badge.is_some();
                let setting = Setting { deterministic: draws.is_exact, stand_in, ..Setting::default() };
                let rule = |(point, sample)| Ok((point, value::rule(claim, &sample, setting)?));
                samples.into_iter().map(rule).collect()
            }
            Err(error) => {
                let reason = format!("we have no such cell: {}", error.brief());
                Ok(vec![(
                    GridPoint::default(),
                    Ruling::without_figure(self.results, Verdict::Inconclusive, &reason),
                )])
            }
        }
    }

    fn draw(&self, name: &str) -> Result<Draws> {
        let (results, outline) = (self.results, self.results.outline());
        let is_exact = (0..outline.cases.len()).all(|case| outline.is_deterministic(case));
        if of_runs(results, name)?.is_none() {
            let Exhibit::Table(table) = declared::find(self.sections, name)? else {
                return Err(Error::new(format!("`{name}` is a figure, not a table")));
            };
            let is_exact = is_exact || declared::find(&results.study, name).is_ok();
            return Ok(Draws { tables: vec![table.clone()], is_exact });
        }
        let repeats = outline.datasets.iter().map(|dataset| dataset.repeats).max().unwrap_or(1);
        let size = set_size(results, name).min(repeats);
        let (mut part, mut tables) = (results.clone(), Vec::new());
        for first in (0..repeats / size).map(|set| set * size) {
            let runs = results.runs.iter().filter(|run| (first + 1..=first + size).contains(&run.repeat));
            part.runs = runs.map(|run| Run { repeat: run.repeat - first, ..run.clone() }).collect();
            tables.extend(of_runs(&part, name)?);
        }
        if tables.is_empty() {
            return Err(Error::new(format!("no run gives the table `{name}`")));
        }
        Ok(Draws { tables, is_exact })
    }
}

/// The table of this name, if it is one that sums up the repeats.
fn of_runs(results: &Results, name: &str) -> Result<Option<Table>> {
    let (tests, cases) = (comparisons::run_all(results)?, Vec::from_iter(0..results.outline().cases.len()));
    let exhibits = match results.experiment.declared().find(|spec| file_stem(&spec.name) == file_stem(name)) {
        Some(spec) => declared::of_runs(results, spec, &tests)?.into_iter().collect(),
        None if name == "diagnostics" => fits::exhibits(results, &cases),
        None => page::default_tables(results, &tests, &cases),
    };
    Ok(exhibits.into_iter().find_map(|exhibit| match exhibit {
        Exhibit::Table(table) if file_stem(&table.heading.name) == file_stem(name) => Some(table),
        _ => None,
    }))
}

/// How many repeats make one draw of a table: as many as its tests use, or one for a table of means.
fn set_size(results: &Results, name: &str) -> usize {
    let experiment = &results.experiment;
    let is_own = |spec: &&ExhibitSpec| file_stem(&spec.name) == file_stem(name);
    let has_tests =
        experiment.declared().find(is_own).map_or(name == "comparisons", |it| it.kind == ExhibitKind::Tests);
    let used = experiment.comparisons.iter().map(|spec| spec.repeats.unwrap_or(usize::MAX)).max();
    used.filter(|_| has_tests).unwrap_or(1)
}

/// The values of `cell` over the draws, for each row that it fits.
fn samples(draws: &Draws, cell: &CellSpec) -> Result<Vec<(GridPoint, Sample)>> {
    let each = beside::values(&draws.tables[0], cell)?;
    if each.is_empty() {
        let rows = draws.tables[0].rows.iter().flat_map(|row| beside::names(row));
        return Err(Error::unknown("row of numbers", &cell.row.join(", "), rows.collect::<IndexSet<_>>()));
    }
    let all: Vec<_> =
        draws.tables.iter().flat_map(|table| beside::values(table, cell).unwrap_or_default()).collect();
    let sample = |(point, _): (GridPoint, Option<f64>)| {
        let own = || all.iter().filter(|(other, _)| *other == point).map(|&(_, value)| value);
        let values: Vec<f64> = own().flatten().collect();
        let sample = Sample { missing: own().count() - values.len(), values };
        (point, sample)
    };
    Ok(each.into_iter().map(sample).collect())
}
