//! Tests of whether two algorithms differ, on runs that are paired by repeat.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::distribution::{t_critical, t_tails};
use super::summary::{Summary, around, rounding};
use super::wilcoxon::{SignedRank, signed_rank};

/// A two-sided test of paired runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// Student's paired t. With a split, it speaks of this dataset only.
    PairedT,
    /// Nadeau and Bengio's t, whose variance allows for training parts that overlap.
    CorrectedT,
    /// Wilcoxon's signed-rank test.
    Wilcoxon,
}

/// How the first of each pair differs from the second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paired {
    /// How many pairs there are.
    pub n: usize,
    /// How many of them differ by more than rounding.
    pub differing: usize,
    /// Above 0 if the test takes the first to be higher. Wilcoxon's goes by the ranks, and not by the mean.
    pub direction: f64,
    /// The mean of first minus second.
    pub difference: f64,
    /// The t interval of that mean, widened under [`Test::CorrectedT`]. One pair has none.
    pub interval: Option<(f64, f64)>,
    /// Cohen's d for pairs: the mean difference over the deviation of the differences, where they vary.
    pub effect: Option<f64>,
    /// What the test found, or why it does not apply.
    pub evidence: Evidence,
}

/// The outcome of a test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The differences vary, so the test applies.
    Tested {
        /// t, or for Wilcoxon the lesser of the two rank sums.
        statistic: f64,
        /// The two-sided p-value.
        p: f64,
    },
    /// Both of every pair are the same, up to rounding.
    Identical,
    /// Every pair differs by the same amount, up to rounding.
    Constant,
    /// One pair says nothing of the spread.
    OnePair,
}

impl Paired {
    /// The p-value, if a test applies.
    pub fn p(&self) -> Option<f64> {
        if let Evidence::Tested { p, .. } = self.evidence { Some(p) } else { None }
    }

    /// The test statistic, if a test applies.
    pub fn statistic(&self) -> Option<f64> {
        if let Evidence::Tested { statistic, .. } = self.evidence { Some(statistic) } else { None }
    }

    /// Whether so many pairs differ that all going one way by chance is no likelier than `alpha`. With fewer,
    /// a small p-value rests on the assumption of normal runs alone.
    pub fn has_enough_pairs(&self, alpha: f64) -> bool {
        self.differing >= Self::pairs_needed(alpha)
    }

    /// The fewest such pairs.
    pub fn pairs_needed(alpha: f64) -> usize {
        (-libm::log2(alpha)).ceil() as usize
    }
}

impl Test {
    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::PairedT => "paired-t",
            Self::CorrectedT => "corrected-t",
            Self::Wilcoxon => "wilcoxon",
        }
    }

    /// Tests `pairs`, unless there are none, with an interval at a `level` such as 0.95.
    ///
    /// `test_over_train` is the number of held-out rows over the number of training rows, or 0 with no
    /// split. Only [`Test::CorrectedT`] uses it.
    pub fn run(self, pairs: &[(f64, f64)], test_over_train: f64, level: f64) -> Option<Paired> {
        let differences: Vec<f64> = pairs.iter().map(|(a, b)| a - b).collect();
        let Summary { n, mean, sd, min, max } = Summary::of(&differences)?;
        let error = |(a, b): &(f64, f64)| rounding(a.abs().max(b.abs()));
        let differing = pairs.iter().filter(|pair| (pair.0 - pair.1).abs() > error(pair)).count();
        let paired = |difference, interval, evidence| Paired {
            n,
            differing,
            direction: difference,
            difference,
            interval,
            effect: None,
            evidence,
        };
        let Some(sd) = sd else {
            return Some(paired(if differing > 0 { mean } else { 0.0 }, None, Evidence::OnePair));
        };
        let noise = pairs.iter().map(error).fold(0.0, f64::max);
        if max.max(-min) <= noise {
            return Some(paired(0.0, Some((0.0, 0.0)), Evidence::Identical));
        }
        if max - min <= noise || sd == 0.0 {
            return Some(paired(mean, Some((mean, mean)), Evidence::Constant));
        }

        let overlap = if self == Self::CorrectedT { test_over_train } else { 0.0 };
        let error = sd * (1.0 / n as f64 + overlap).sqrt();
        let (statistic, p, direction) = match self {
            Self::PairedT | Self::CorrectedT => (mean / error, t_tails(mean / error, (n - 1) as f64), mean),
            Self::Wilcoxon => {
                let SignedRank { statistic, p, excess } = signed_rank(pairs);
                (statistic, p, excess)
            }
        };
        let interval = Some(around(mean, error * t_critical(level, n - 1)));
        let evidence = Evidence::Tested { statistic, p };
        Some(Paired { direction, effect: Some(mean / sd), ..paired(mean, interval, evidence) })
    }
}
