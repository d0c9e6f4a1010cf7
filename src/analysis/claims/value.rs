//! Verdicts on published values: arithmetic first, and then the rule in [`crate::stats`].

use std::collections::BTreeMap;

use super::Ruling;
use super::trial::Trial;
use super::wording::{self, Wording};
use crate::exhibit::Verdict;
use crate::experiment::spec::Unit;
use crate::experiment::{GridPoint, MOST_RUNS};
use crate::runner::{Results, Run};
use crate::stats::{Draws, Ground, Impossibility, Judgement, Published, RunSet, Stat, ValueClaim, Variation};

/// The type I error rate that is allowed: how often a true value may be contradicted. docs/verdicts.md measures less.
const RISK: f64 = 0.02;
const RISK_OF_SD: f64 = 0.05;

/// The paper's values, grouped so that each can be checked against those of the same runs and of rival methods.
pub struct Paper<'a> {
    pub results: &'a Results,
    /// The figures of each set of runs.
    sets: BTreeMap<String, Vec<(Stat, Published)>>,
    /// Each method's figure in each column of results.
    rivals: BTreeMap<String, Vec<(&'a String, f64)>>,
}

impl<'a> Paper<'a> {
    pub fn new(results: &'a Results, trials: &[Trial]) -> Self {
        let mut paper = Self { results, sets: BTreeMap::new(), rivals: BTreeMap::new() };
        for trial in trials {
            if let Some(set) = paper.set_key(trial) {
                paper.sets.entry(set).or_default().push((trial.value.stat, trial.value.number));
            }
            if let Some((column, method)) = paper.column_of(trial) {
                paper.rivals.entry(column).or_default().push((method, trial.value.number.value));
            }
        }
        paper
    }

    /// The key shared by figures of the same runs. A run picked by another metric has none, because it need not
    /// be the best or worst in this one.
    fn set_key(&self, trial: &Trial) -> Option<String> {
        let (case, measure, part) =
            trial.scores().filter(|_| !trial.rule(self.results).is_picked_by_another)?;
        Some(format!(
            "{:?}",
            (case, &measure.name, part, scale_of(trial), trial.value.runs, &trial.claim.source)
        ))
    }

    /// The key shared by rival methods' figures in one column of the paper, and this figure's method.
    fn column_of(&self, trial: &Trial) -> Option<(String, &'a String)> {
        let (case, measure, part) = trial.scores().filter(|_| trial.value.stat != Stat::Sd)?;
        let (outline, value) = (self.results.outline(), &trial.value);
        let task = (outline.cases[case].dataset, &outline.cases[case].k, &measure.name, part);
        Some((format!("{:?}", (task, scale_of(trial), value.stat, &value.by)), &outline.algorithm(case).name))
    }

    /// Whether no other figure of the paper's is of the same runs.
    pub fn stands_alone(&self, trial: &Trial) -> bool {
        self.set_key(trial).and_then(|set| self.sets.get(&set)).is_some_and(|figures| figures.len() == 1)
    }

    /// The claim with its nearest rival, which caps the default tolerance so that it cannot swap two methods.
    /// A rival with the same figure is skipped, since a tie has no order to keep.
    fn rule(&self, trial: &Trial) -> ValueClaim {
        let value = trial.value.number.value;
        let nearest_rival = self.column_of(trial).and_then(|(column, own)| {
            let others =
                self.rivals.get(&column)?.iter().filter(|(method, other)| *method != own && *other != value);
            others.map(|(_, other)| *other).min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()))
        });
        ValueClaim { nearest_rival, ..trial.rule(self.results) }
    }

    /// Why the value cannot be in its metric's range, or beside the other figures of its runs, if it cannot.
    pub fn clash(&self, trial: &Trial) -> Option<Impossibility> {
        let rule = trial.rule(self.results);
        let figures = self.set_key(trial).and_then(|set| self.sets.get(&set)).cloned().unwrap_or_default();
        let set = RunSet {
            figures,
            runs: trial.value.runs,
            range: rule.range,
            higher_is_better: rule.higher_is_better,
        };
        set.rules_out(rule.stat, rule.published)
    }

    /// Why no runs could give the value, if none could.
    fn impossibility(&self, trial: &Trial) -> Option<String> {
        let wording = Wording::new(&trial.value);
        if let Some(why) = self.clash(trial) {
            // Of figures that cannot all be right, the wrong one may be another.
            let is_ours = !trial.is_stand_in(self.results) && trial.holds(self.results);
            return Some(wording.impossibility(why, is_ours));
        }
        let (k, least) = self.least_sse(trial).filter(|&(_, least)| trial.value.number.bounds().1 < least)?;
        Some(wording.below_bound(k, least))
    }

    /// The number of clusters and the least SSE that they can have, if that bounds the value.
    fn least_sse(&self, trial: &Trial) -> Option<(usize, f64)> {
        let (case, measure, _) = trial.scores().filter(|(_, measure, _)| measure.is_sse())?;
        let runs = self.results.runs_of(case);
        let bound = runs.first()?.details.sse_bound?;
        // Noise is left out of the SSE, and a k that is chosen may be chosen otherwise.
        let is_partition = |run: &Run| {
            run.parts[0].noise.is_none_or(|noise| noise == 0.0) && run.parts[0].clusters <= Some(bound.k)
        };
        let is_k_given = matches!(self.results.outline().cases[case].k[..], [k] if k.given().is_some());
        let applies = is_k_given && trial.value.stat != Stat::Sd && !trial.is_stand_in(self.results);
        let least = if measure.is_share { bound.share } else { bound.sse };
        (applies && bound.k > 0 && runs.iter().all(is_partition))
            .then_some((bound.k, least * trial.to_unit(self.results)))
    }

    pub fn judge(&self, trial: &Trial) -> (Draws, Judgement) {
        let draws = trial.draws(self.results);
        let judgement = self.rule(trial).judge(&draws);
        (draws, judgement)
    }

    /// The verdict, if it is one that no scores of ours could change.
    pub fn ruling_without_runs(&self, trial: &Trial) -> Option<Ruling> {
        let stand_in = trial.is_stand_in(self.results);
        // Planning refuses this, but cannot know which metric a cell is of.
        if let Some(error) = trial.scores().and_then(|(_, measure, _)| trial.value.check_unit(measure).err())
        {
            return Some(Ruling::blocked(&error.brief(), stand_in));
        }
        if let Some(reason) = self.impossibility(trial) {
            return Some(Ruling {
                is_impossible: true,
                ..Ruling::new(Verdict::Contradicted, reason, stand_in)
            });
        }
        let is_contended = trial.is_timed() && !self.results.manifest.were_timed_alone(&trial.origin.cases());
        match stand_in {
            true => Some(Ruling::new(Verdict::Untestable, wording::STAND_IN.to_owned(), stand_in)),
            false => is_contended.then(|| Ruling::blocked(wording::NOT_TIMED_ALONE, stand_in)),
        }
    }

    pub fn ruling(&self, trial: &Trial) -> Ruling {
        let (draws, judgement) = self.judge(trial);
        let ruling = self.ruling_without_runs(trial).unwrap_or_else(|| by_runs(trial, &draws, &judgement));
        let Judgement { measured, interval, band, .. } = judgement;
        // The rows of a table that a cell fits stand for the grid points of their cases.
        let choices = match (trial.claim.subject(), trial.origin.cases().first()) {
            (None, Some(&case)) => self.results.outline().point(case),
            (None, None) => GridPoint::default(),
            (Some(_), _) => trial.reading.clone(),
        };
        Ruling { reading: trial.reading.clone(), choices, measured, interval, band, ..ruling }
    }
}

/// The verdict that the rule gives on the paper's own data.
fn by_runs(trial: &Trial, draws: &Draws, judgement: &Judgement) -> Ruling {
    let verdict = judgement.ground.verdict();
    if trial.is_timed() && !verdict.holds() && trial.value.tolerance.is_none() {
        return Ruling::new(Verdict::Inconclusive, wording::OTHER_MACHINE.to_owned(), false);
    }
    let repeats =
        judgement.runs_needed.zip(trial.repeats_a_draw()).map(|(runs, each)| runs.saturating_mul(each));
    let repeats = repeats.filter(|&repeats| repeats <= MOST_RUNS);
    let wording = Wording::new(&trial.value).counting_draws(trial.repeats_a_draw() != Some(1));
    let is_at_risk = draws.variation == Variation::Random && judgement.ground != Ground::MissingRuns;
    Ruling {
        risk: f64::from(is_at_risk) * if trial.value.stat == Stat::Sd { RISK_OF_SD } else { RISK },
        way_out: wording::way_out(judgement.ground, repeats),
        ..Ruling::new(verdict, wording.reason(judgement, draws, repeats), false)
    }
}

/// The claim's unit, if it changes the scale. Percent does not, because percentages are stored as fractions.
fn scale_of(trial: &Trial) -> Option<Unit> {
    trial.value.unit.filter(|&unit| unit != Unit::Percent)
}
