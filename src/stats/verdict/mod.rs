//! The rules that judge a published value against our runs.

mod estimate;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::published::Published;
use super::summary::{Summary, around, rounding};
use crate::exhibit::Verdict;
use estimate::Estimate;

/// The tolerance of a claim that names none, as a share of its value.
const DEFAULT_TOLERANCE: f64 = 0.02;

/// Which figure of its runs a paper reports.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stat {
    /// Their mean.
    #[default]
    Mean,
    /// The best of them.
    Best,
    /// The worst of them.
    Worst,
    /// Their standard deviation.
    Sd,
}

/// A paper's claim that a metric has some value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValueClaim {
    /// The value.
    pub published: Published,
    /// How many runs the paper's figure rests on.
    pub runs: usize,
    /// How far off still counts as the same result, in the units of the value. By default it is 2% of the
    /// value, and at most half the gap to the nearest rival.
    pub tolerance: Option<f64>,
    /// The nearest value published for another algorithm on the same dataset and metric.
    pub nearest_rival: Option<f64>,
    /// Which figure of its runs the paper reports.
    pub stat: Stat,
    /// Which way the metric improves.
    pub higher_is_better: bool,
    /// Whether every run must give the same value, so that one run is enough.
    pub deterministic: bool,
}

/// The rules, in the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// Over a tenth of our runs have no value, or there are no runs.
    MissingRuns,
    /// There is one run of a random algorithm.
    OneRandomRun,
    /// The 90% interval of our figure lies within the tolerance of the published one.
    WithinTolerance,
    /// The two figures are no farther apart than luck would put them.
    WithinBand,
    /// The published figure is of one run, and lies in the range of ours.
    WithinRange,
    /// The two figures are farther apart than luck and the tolerance together.
    BeyondBand,
    /// They are farther apart than luck explains, but not by more than the tolerance.
    Undecided,
}

impl Rule {
    fn verdict(self) -> Verdict {
        match self {
            Self::MissingRuns | Self::OneRandomRun | Self::Undecided => Verdict::Inconclusive,
            Self::WithinTolerance => Verdict::Reproduced,
            Self::WithinBand | Self::WithinRange => Verdict::Consistent,
            Self::BeyondBand => Verdict::Contradicted,
        }
    }
}

/// What our runs say of a [`ValueClaim`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Our figure for the claim's [`Stat`], if any run has a value.
    pub measured: Option<f64>,
    /// Its 95% interval, if two runs have a value.
    pub interval: Option<(f64, f64)>,
    /// The rule that gave the verdict.
    pub rule: Rule,
    /// How many of our runs are at least as good as the published value, up to its rounding.
    /// No single run has a deviation, so this is 0 for [`Stat::Sd`].
    pub reaching: usize,
}

impl ValueClaim {
    /// Judges the claim by the `values` of our runs. Other runs failed, or their metric was undefined.
    pub fn judge(&self, values: &[f64], runs_without_value: usize) -> Judgement {
        let summary = Summary::of(values);
        let estimate = summary.map(|summary| Estimate::new(self, values, &summary));
        let complete_enough = 10 * runs_without_value <= values.len() + runs_without_value;
        let rule = match summary.zip(estimate) {
            Some((summary, estimate)) if complete_enough => self.rule(&summary, &estimate),
            _ => Rule::MissingRuns,
        };
        Judgement {
            verdict: rule.verdict(),
            measured: estimate.map(|estimate| estimate.value),
            interval: estimate.filter(|_| values.len() > 1).map(|it| around(it.value, it.reach(0.95))),
            rule,
            reaching: values.iter().filter(|&&value| self.is_reached_by(value)).count(),
        }
    }

    /// The tolerance in force: the claim's own, or the default.
    pub fn tolerance_used(&self) -> f64 {
        let value = self.published.value;
        let half_gap = self.nearest_rival.map_or(f64::INFINITY, |rival| (rival - value).abs() / 2.0);
        self.tolerance.unwrap_or((DEFAULT_TOLERANCE * value.abs()).min(half_gap))
    }

    fn rule(&self, summary: &Summary, estimate: &Estimate) -> Rule {
        let (value, slack, tolerance) = (self.published.value, self.slack(), self.tolerance_used());
        let gap = (value - estimate.value).abs();
        let band = slack + estimate.luck(0.95);
        let of_one_run = self.runs <= 1 && self.stat != Stat::Sd;
        if summary.n == 1 && !self.deterministic {
            Rule::OneRandomRun
        } else if gap + estimate.reach(0.90) <= tolerance + slack {
            Rule::WithinTolerance
        } else if gap <= band {
            Rule::WithinBand
        } else if of_one_run && (summary.min - slack..=summary.max + slack).contains(&value) {
            Rule::WithinRange
        } else if gap > band + tolerance {
            Rule::BeyondBand
        } else {
            Rule::Undecided
        }
    }

    fn is_reached_by(&self, value: f64) -> bool {
        let excess = value - self.published.value;
        let gain = if self.higher_is_better { excess } else { -excess };
        self.stat != Stat::Sd && gain >= -self.slack()
    }

    /// Half the last digit, and a hair more so that 0.885 counts as 0.89 in floating point too.
    fn slack(&self) -> f64 {
        self.published.half_digit + rounding(self.published.value)
    }
}
