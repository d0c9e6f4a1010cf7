//! Other things that a paper may mean by a metric's name, which need no new fits.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Ruling;
use super::trial::Trial;
use super::value::Paper;
use super::wording::Wording;
use crate::analysis::origin::Origin;
use crate::exhibit::Verdict;
use crate::experiment::GridPoint;
use crate::experiment::spec::Unit;
use crate::stats::{Ground, Stat};

/// Another way to read a published value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convention {
    /// It is of this other metric, which these words describe.
    Metric(&'static str, &'static str),
    /// A sum is given per row.
    PerRow,
    /// It is the sum itself, though the claim has it per row.
    Total,
    /// A mean is really the best of the runs. That is another claim, so only a search for a protocol tries it.
    BestRun,
}

impl Convention {
    /// Those under which the metric of `trial` may be meant. At most one of them holds.
    pub fn all(trial: &Trial) -> Vec<Self> {
        let Some((_, measure, _)) = trial.scores() else { return Vec::new() };
        let listed = trial.claim.subject().map_or(&[][..], |subject| &subject.metrics);
        let unlisted = measure.conventions().filter(|(name, _)| listed.iter().all(|own| own != name));
        let unit = match trial.value.unit {
            None if measure.is_sum() && !trial.value.number.percent => Some(Self::PerRow),
            Some(Unit::PerRow) => Some(Self::Total),
            _ => None,
        };
        unlisted.map(|(name, words)| Self::Metric(name, words)).chain(unit).collect()
    }

    pub fn apply<'a>(self, trial: &Trial<'a>) -> Trial<'a> {
        let mut trial = trial.clone();
        match (self, &mut trial.origin) {
            (Self::Metric(name, _), Origin::Scores { measure, .. }) => {
                if trial.value.by.as_ref() == Some(&measure.name) {
                    trial.value.to_mut().by = None;
                }
                name.clone_into(&mut measure.name);
            }
            (Self::Metric(..), _) => {}
            (Self::PerRow, _) => trial.value.to_mut().unit = Some(Unit::PerRow),
            (Self::Total, _) => trial.value.to_mut().unit = None,
            (Self::BestRun, _) => trial.value.to_mut().stat = Stat::Best,
        }
        trial
    }

    /// What it is, for values of `metric`.
    pub fn words(self, metric: &str) -> String {
        match self {
            Self::Metric(_, words) => words.to_owned(),
            Self::PerRow => format!("{metric} per row"),
            Self::Total => format!("{metric} as a total"),
            Self::BestRun => "the best of the runs in place of their mean".to_owned(),
        }
    }

    /// The line of a claim that says so.
    pub fn line(self) -> String {
        match self {
            Self::Metric(name, _) => format!("metric: {name}"),
            Self::PerRow => "unit: per-row".to_owned(),
            Self::Total => "unit: null".to_owned(),
            Self::BestRun => "stat: best".to_owned(),
        }
    }
}

/// Makes a close or contradicted value inconclusive if another convention explains it. The verdict is never
/// raised further, because the paper did not state that convention.
pub fn try_all(paper: &Paper, trials: &[Trial], rulings: &mut [Ruling]) {
    let results = paper.results;
    let mut by_convention: BTreeMap<(&String, Convention), Vec<usize>> = BTreeMap::new();
    for (index, trial) in trials.iter().enumerate().filter(|(index, _)| !rulings[*index].stand_in) {
        let Some((_, measure, _)) = trial.scores() else { continue };
        Convention::all(trial)
            .into_iter()
            .for_each(|it| by_convention.entry((&measure.name, it)).or_default().push(index));
    }
    // Figures that clash with each other, or with their range, do so under every convention.
    let is_miss = |index: usize| {
        matches!(rulings[index].verdict, Verdict::Close | Verdict::Contradicted)
            && paper.clash(&trials[index]).is_none()
    };
    // For each miss, how many more values the best convention fits, and the reason to give.
    let mut reasons: BTreeMap<usize, (isize, String, String)> = BTreeMap::new();
    for ((metric, convention), members) in by_convention {
        if !members.iter().any(|&index| is_miss(index)) {
            continue;
        }
        let fits: Vec<bool> =
            members.par_iter().map(|&index| convention.apply(&trials[index]).holds(results)).collect();
        let gain = |index: usize, fits: bool| isize::from(fits) - isize::from(rulings[index].verdict.holds());
        let mut gains: IndexMap<String, (&GridPoint, isize)> = IndexMap::new();
        for (&index, &fits) in members.iter().zip(&fits) {
            let reading = &trials[index].reading;
            gains.entry(reading.to_string()).or_insert((reading, 0)).1 += gain(index, fits);
        }
        for (&index, &fits) in members.iter().zip(&fits).filter(|(index, _)| is_miss(**index)) {
            let alike = gains.values().filter(|(reading, _)| reading.agrees_with(&trials[index].reading.0));
            let all: isize = alike.map(|(_, gain)| gain).sum();
            if all <= 0 || reasons.get(&index).is_some_and(|(best, ..)| *best >= all) {
                continue;
            }
            // Where the paper's other values show its convention, a near miss under it is no refutation.
            let other = convention.apply(&trials[index]);
            let judgement = other.rule(results).judge(&other.draws(results));
            let is_near = matches!(judgement.ground, Ground::Near | Ground::TooFewRuns);
            if let Some(ours) =
                judgement.measured.filter(|_| fits || is_near && rulings[index].verdict != Verdict::Close)
            {
                let (words, line) = (convention.words(metric), convention.line());
                let ours = Wording::new(&other.value).number(ours);
                let finding = if fits { "it fits" } else { "more of the paper's values fit" };
                let is_cell = other.claim.subject().is_none();
                let owner =
                    if is_cell && matches!(convention, Convention::Metric(..)) { "table" } else { "claim" };
                let reason = format!(
                    "As written it misses, but {finding} with {words}, where ours is {ours}. If the paper means that, the {owner} needs `{line}`."
                );
                reasons.insert(index, (all, reason, format!("The paper may mean {words}: write `{line}`.")));
            }
        }
    }
    for (index, (_, reason, way_out)) in reasons {
        let ruling = &mut rulings[index];
        (ruling.verdict, ruling.is_impossible) = (Verdict::Inconclusive, false);
        (ruling.reason, ruling.way_out) = (reason, way_out);
    }
}
