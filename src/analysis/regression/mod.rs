//! The gate: whether a candidate's runs are worse than a baseline's.

mod pairs;
mod quality;
mod speed;

use indexmap::IndexMap;

use super::sample::show;
use crate::Result;
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::Measure;
use crate::input::counted;
use crate::runner::Results;
use crate::stats::Published;
use pairs::Pair;
pub(super) use pairs::identity;

/// The most rows of the table. A change that breaks everything needs no longer list.
const MOST_ROWS: usize = 40;

/// What became of everything that is watched in one experiment.
pub struct Gate {
    /// The experiment's name.
    pub name: String,
    /// For each case, one for its runs and one for each watched measure.
    pub checks: Vec<Check>,
}

/// What became of one thing in one case.
pub struct Check {
    /// The algorithm and dataset.
    pub case: String,
    /// What is measured. Nothing, for the check that the runs are there and finished.
    pub measure: Option<Measure>,
    /// The baseline's mean, or its median for a time.
    pub baseline: Option<f64>,
    /// The candidate's.
    pub candidate: Option<f64>,
    /// The finding.
    pub change: Change,
    /// Why.
    pub reason: String,
}

/// A finding, the gravest first. Only the first fails the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Worse by more than the margin, and by more than chance explains.
    Worse,
    /// Worse by more than the margin, but chance could explain it.
    Unsure,
    /// Better by more than the margin, and by more than chance explains.
    Better,
    /// It cannot be told from these results.
    NotJudged,
    /// The same, or near enough.
    Same,
}

/// A watched measure, and the loss that is allowed.
struct Watched {
    measure: Measure,
    worse_by: Published,
}

impl Change {
    /// Its word in the table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Worse => "worse",
            Self::Unsure => "unsure",
            Self::Better => "better",
            Self::NotJudged => "not judged",
            Self::Same => "same",
        }
    }
}

impl Watched {
    /// The candidate's `gate`, or else the baseline's, or else every metric and the time to fit.
    fn all(baseline: &Results, candidate: &Results) -> Result<Vec<Self>> {
        let Some(owner) = [candidate, baseline].into_iter().find(|it| !it.experiment.gate.is_empty()) else {
            let measures =
                baseline.outline().metrics.iter().cloned().chain(Measure::of_every_run("fit_seconds"));
            return measures.map(|measure| Self::new(measure, None)).collect();
        };
        let rules = owner.experiment.gate.iter();
        rules
            .map(|rule| Self::new(owner.outline().measure(&rule.metric)?, rule.worse_by.as_deref()))
            .collect()
    }

    fn new(measure: Measure, worse_by: Option<&str>) -> Result<Self> {
        let is_bounded = measure.needs_truth || measure.is_share || measure.name == "silhouette";
        let default = match () {
            () if measure.is_time() => "25%",
            () if is_bounded => "0.01",
            () => "1%",
        };
        Ok(Self { worse_by: worse_by.unwrap_or(default).parse()?, measure })
    }

    /// The allowed loss from `baseline`, in the measure's units.
    fn margin(&self, baseline: f64) -> f64 {
        self.worse_by.value * if self.worse_by.percent { baseline.abs() } else { 1.0 }
    }

    /// A check of this rule on `pair` that has found nothing yet.
    fn check(&self, pair: &Pair, baseline: Option<f64>, candidate: Option<f64>) -> Check {
        Check { measure: Some(self.measure.clone()), baseline, candidate, ..Check::of_runs(&pair.name) }
    }
}

impl Check {
    fn of_runs(case: &str) -> Self {
        let (case, reason) = (case.to_owned(), String::new());
        Self { case, measure: None, baseline: None, candidate: None, change: Change::Same, reason }
    }

    fn finding(self, change: Change, reason: impl Into<String>) -> Self {
        Self { change, reason: reason.into(), ..self }
    }

    /// The name of what it watches.
    pub fn watched(&self) -> &str {
        self.measure.as_ref().map_or("runs", |measure| &measure.name)
    }
}

impl Gate {
    /// Holds `candidate` against `baseline`. It is an error if their data differ.
    pub fn new(baseline: &Results, candidate: &Results) -> Result<Self> {
        let (pairs, rules) = (Pair::all(baseline, candidate)?, Watched::all(baseline, candidate)?);
        let (times, scores): (Vec<&Watched>, Vec<&Watched>) =
            rules.iter().partition(|rule| rule.measure.is_time());
        let mut checks: Vec<Check> = pairs.iter().map(Pair::check_runs).collect();
        let shared: Vec<&Pair> = pairs.iter().filter(|pair| pair.is_shared()).collect();
        checks.extend(quality::judge(&shared, &scores));
        checks.extend(speed::judge(&shared, &times, baseline, candidate));
        Ok(Self { name: candidate.experiment.name.clone().unwrap_or_default(), checks })
    }

    /// The gate of an experiment that only the baseline has.
    pub fn missing(name: &str) -> Self {
        let check =
            Check::of_runs("every case").finding(Change::Worse, "the candidate lacks this experiment");
        Self { name: name.to_owned(), checks: vec![check] }
    }

    /// How many checks found `change`.
    pub fn count(&self, change: Change) -> usize {
        self.checks.iter().filter(|check| check.change == change).count()
    }

    /// Whether anything got worse.
    pub fn fails(&self) -> bool {
        self.count(Change::Worse) > 0
    }

    /// What got worse or better, if anything did.
    pub fn table(&self) -> Option<Table> {
        let mut changed: Vec<&Check> =
            self.checks.iter().filter(|check| check.change <= Change::Better).collect();
        changed.sort_by_key(|check| check.change);
        let row = |check: &&Check| -> Vec<Cell> {
            let is_share = check.measure.as_ref().is_some_and(|measure| measure.is_share);
            let [before, after] =
                [check.baseline, check.candidate].map(|it| it.map(|it| show(it, is_share)).into());
            let words = [check.change.name(), &check.case, check.watched()].map(Cell::from);
            words.into_iter().chain([before, after, check.reason.as_str().into()]).collect()
        };
        let columns = ["finding", "case", "measure", "baseline", "candidate", "why"];
        let mut table = Table::new(
            Heading::new("gate", &self.name, ""),
            columns,
            changed.iter().take(MOST_ROWS).map(row),
        );
        table
            .notes
            .extend((changed.len() > MOST_ROWS).then(|| format!("And {} more.", changed.len() - MOST_ROWS)));
        (!changed.is_empty()).then_some(table)
    }

    /// What was not judged and why, and then the outcome.
    pub fn sentences(&self) -> Vec<String> {
        let mut unjudged: IndexMap<(&str, &str), usize> = IndexMap::new();
        for check in self.checks.iter().filter(|check| check.change == Change::NotJudged) {
            *unjudged.entry((check.watched(), &check.reason)).or_default() += 1;
        }
        let sentence = |((watched, reason), cases)| {
            format!("{watched} not judged in {}: {reason}.", counted(cases, "case"))
        };
        let changes = [Change::Worse, Change::Unsure, Change::Better, Change::Same, Change::NotJudged];
        let found = changes.into_iter().filter(|&change| self.count(change) > 0);
        let counts: Vec<String> =
            found.map(|change| format!("{} {}", self.count(change), change.name())).collect();
        let (outcome, checks) =
            (if self.fails() { "fails" } else { "passes" }, counted(self.checks.len(), "check"));
        let outcome = format!("{} {outcome} the gate. Of {checks}: {}.", self.name, counts.join(", "));
        unjudged.into_iter().map(sentence).chain([outcome]).collect()
    }
}
