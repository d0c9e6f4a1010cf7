//! The rule that judges a published value against our runs. docs/verdicts.md states it in full.

mod arithmetic;
mod urn;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::published::Published;
use super::summary::Summary;
use crate::exhibit::Verdict;
use crate::numeric::quantile;
pub use arithmetic::{Impossibility, RunSet};
pub use urn::Draw;
use urn::{Unseen, Urn};

/// The tolerance of a claim that names none, as a share of its value.
const DEFAULT_TOLERANCE: f64 = 0.02;
/// The chance that the prediction interval leaves out at each end.
const TAIL: f64 = 0.025;
/// The runs of ours, for each of the paper's, that can rule a value out. With this many, the chance that the
/// paper drew a run unlike all of ours is below `TAIL`.
pub const RUNS_TO_RULE_OUT: usize = (1.0 / TAIL) as usize;
/// Fewer runs of a random algorithm than this may all have met one optimum, so they reproduce nothing.
const FEWEST_TO_REPRODUCE: usize = 10;
/// A paper that gives its best run, and not out of how many, is taken to have made this many.
const UNSTATED_RUNS: usize = 100;
/// Past so many runs the urn's exact chances are lost to rounding.
const MOST_RUNS: usize = 1_000_000_000;

/// Which figure of its runs a paper reports.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stat {
    /// Their mean.
    #[default]
    Mean,
    /// Their median.
    Median,
    /// The best of them.
    Best,
    /// The worst of them.
    Worst,
    /// Their standard deviation.
    Sd,
}

/// What our runs can differ by, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variation {
    /// Nothing: no random number is drawn, and the order of the rows makes no difference.
    Exact,
    /// The order of the rows, of which every run had the same. They are all one draw.
    OneOrder,
    /// The seed or the order of the rows, of which each run had its own.
    Random,
}

/// Our runs, as evidence on a value.
#[derive(Debug, Clone)]
pub struct Draws {
    /// Those that have a value.
    pub present: Vec<Draw>,
    /// How many have none.
    pub missing: usize,
    /// What they can differ by.
    pub variation: Variation,
}

/// A paper's claim that a metric has some value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValueClaim {
    /// The value.
    pub published: Published,
    /// How many runs the paper's figure rests on, if it says.
    pub runs: Option<usize>,
    /// Which figure of them it is.
    pub stat: Stat,
    /// How far off the claim itself allows the same result to be, in the units of the value.
    pub tolerance: Option<f64>,
    /// The nearest value published for another method, by the same statistic of the same metric and dataset.
    pub nearest_rival: Option<f64>,
    /// The least and the greatest value that a run can have.
    pub range: (f64, f64),
    /// Which way the metric improves.
    pub higher_is_better: bool,
    /// Whether the best or worst run is picked by another metric than this.
    pub is_picked_by_another: bool,
    /// Whether the metric is what algorithms minimise, so that their best results agree.
    pub is_objective: bool,
}

/// Why a value gets its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    /// Over a tenth of our runs have no value, or there are no runs.
    MissingRuns,
    /// It fits, and our own figure is surely within the tolerance of it.
    Matches,
    /// It does not fit, but our figure is surely within the tolerance that the claim states.
    Tolerated,
    /// It fits.
    Fits,
    /// It does not fit, but runs that we have not seen could give it.
    TooFewRuns,
    /// It does not fit the one order of rows that was run, and the order matters.
    OneOrder,
    /// Our runs do not give it, but it is within the tolerance of what they give.
    Near,
    /// Our runs give nothing like it.
    Far,
}

/// What our runs say of a [`ValueClaim`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Judgement {
    /// Why.
    pub ground: Ground,
    /// Our figure for the claim's [`Stat`], if our runs give one.
    pub measured: Option<f64>,
    /// Its 95% confidence interval, if two runs have a value.
    pub interval: Option<(f64, f64)>,
    /// The 95% prediction interval of the paper's figure. For one run, the range of ours.
    pub band: Option<(f64, f64)>,
    /// The tolerance in force.
    pub tolerance: f64,
    /// With [`Ground::TooFewRuns`], about how many runs like ours would settle it, if any number would.
    pub runs_needed: Option<usize>,
}

impl Ground {
    /// The verdict that follows.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Matches | Self::Tolerated => Verdict::Reproduced,
            Self::Fits => Verdict::Consistent,
            Self::MissingRuns | Self::TooFewRuns | Self::OneOrder => Verdict::Inconclusive,
            Self::Near => Verdict::Close,
            Self::Far => Verdict::Contradicted,
        }
    }
}

impl Draws {
    fn summary(&self) -> Option<Summary> {
        Summary::of(&self.present.iter().map(|draw| draw.value).collect::<Vec<_>>())
    }

    fn is_complete_enough(&self) -> bool {
        !self.present.is_empty() && 10 * self.missing <= self.present.len() + self.missing
    }
}

impl ValueClaim {
    /// Judges the claim by our runs.
    pub fn judge(&self, draws: &Draws) -> Judgement {
        let mut judgement = Judgement {
            ground: Ground::MissingRuns,
            measured: None,
            interval: None,
            band: None,
            tolerance: 0.0,
            runs_needed: None,
        };
        let Some(summary) = draws.summary() else { return judgement };
        let (urn, is_random) = (self.urn(draws), draws.variation == Variation::Random);
        let (figure, band) = (urn.figure(), self.prediction_interval(&urn, &summary));
        let [wide, narrow] = self.confidence_intervals(&urn, &summary);
        judgement.measured = (summary.n > 1 || self.stat != Stat::Sd || !is_random).then_some(figure);
        (judgement.interval, judgement.band, judgement.tolerance) =
            (wide, Some(band), self.tolerance(&summary));

        let is_tolerable =
            |(low, high)| self.gap((low, low)).max(self.gap((high, high))) <= judgement.tolerance;
        // An equivalence test (TOST) at 5%: the 90% interval of our figure must lie within the tolerance.
        let is_equivalent = match is_random {
            true => summary.n >= FEWEST_TO_REPRODUCE && narrow.is_some_and(is_tolerable),
            false => is_tolerable((figure, figure)),
        };
        let fits = self.gap(band) == 0.0;
        // A poor best of an unstated number of runs is likeliest if that number is 1.
        let is_poor = matches!(self.stat, Stat::Best | Stat::Worst)
            && !self.would_report(self.published.value > band.1);
        let favoured = Self { runs: self.runs.or(is_poor.then_some(1)), ..*self };
        judgement.ground = match () {
            () if !draws.is_complete_enough() => Ground::MissingRuns,
            () if fits && is_equivalent => Ground::Matches,
            () if is_equivalent && self.tolerance.is_some() => Ground::Tolerated,
            () if fits => Ground::Fits,
            () if draws.variation == Variation::OneOrder => Ground::OneOrder,
            () if is_random && !favoured.is_ruled_out(&favoured.urn(draws), &summary, band, summary.n) => {
                judgement.runs_needed = favoured.runs_needed(&favoured.urn(draws), &summary, band);
                Ground::TooFewRuns
            }
            () if self.gap(band) <= judgement.tolerance => Ground::Near,
            () => Ground::Far,
        };
        judgement
    }

    /// Whether the value fits our runs, or is within a stated tolerance. This is far less work than a verdict.
    pub fn holds(&self, draws: &Draws) -> bool {
        if self.tolerance.is_some() {
            return self.judge(draws).ground.verdict().holds();
        }
        draws.summary().filter(|_| draws.is_complete_enough()).is_some_and(|summary| {
            let is_in_reach = self.stat == Stat::Sd || self.gap((summary.min, summary.max)) == 0.0;
            is_in_reach && self.gap(self.prediction_interval(&self.urn(draws), &summary)) == 0.0
        })
    }

    /// The paper's number of runs. A deviation takes two, which give the widest prediction.
    fn draws(&self) -> usize {
        let runs = match (self.stat, self.runs) {
            (Stat::Sd, runs) => runs.unwrap_or(2).max(2),
            (Stat::Best | Stat::Worst, None) => UNSTATED_RUNS,
            (_, runs) => runs.unwrap_or(1),
        };
        runs.min(MOST_RUNS)
    }

    fn urn(&self, draws: &Draws) -> Urn {
        Urn::new(&draws.present, self.stat, self.draws())
    }

    /// Whether the paper would report a run that lies above all the others, or else below them.
    fn would_report(&self, is_above: bool) -> bool {
        self.is_picked_by_another || (is_above == self.higher_is_better) == (self.stat == Stat::Best)
    }

    /// Where the paper's figure would fall if its runs were like ours. For one run, that is the range of ours.
    fn prediction_interval(&self, urn: &Urn, summary: &Summary) -> (f64, f64) {
        match () {
            () if self.stat != Stat::Sd && self.runs.unwrap_or(1) == 1 => (summary.min, summary.max),
            () if summary.min == summary.max => (urn.figure(), urn.figure()),
            () => urn.predict(summary.n, None).central(TAIL),
        }
    }

    /// The 95% and the 90% confidence interval of our own figure.
    fn confidence_intervals(&self, urn: &Urn, summary: &Summary) -> [Option<(f64, f64)>; 2] {
        let levels = [0.95, 0.90];
        if self.stat == Stat::Mean || summary.n < 2 {
            return levels.map(|level| summary.interval(level));
        }
        let mut figures = urn.bootstrap();
        levels.map(|level| {
            Some([0.5 - level / 2.0, 0.5 + level / 2.0].map(|it| quantile(&mut figures, it)).into())
        })
    }

    /// How far the value lies outside a range, beyond its rounding.
    fn gap(&self, (low, high): (f64, f64)) -> f64 {
        let (least, most) = self.published.bounds();
        (low - most).max(least - high).max(0.0)
    }

    fn tolerance(&self, summary: &Summary) -> f64 {
        let value = self.published.value;
        let beats_every_run = if self.higher_is_better { value > summary.max } else { value < summary.min };
        // Implementations differ in their paths, but not in the best objective that can be had.
        let is_record = self.is_objective && self.stat == Stat::Best && !self.is_picked_by_another;
        let half_gap = self.nearest_rival.map_or(f64::INFINITY, |rival| (rival - value).abs() / 2.0);
        self.tolerance.unwrap_or(match is_record && beats_every_run {
            true => 0.0,
            false => (DEFAULT_TOLERANCE * value.abs()).min(half_gap),
        })
    }

    /// Whether a value outside the `band` is unlikely, even beside `runs` runs like ours and one more that
    /// favours it as much as a run can.
    fn is_ruled_out(&self, urn: &Urn, summary: &Summary, band: (f64, f64), runs: usize) -> bool {
        let (is_above, (least, most)) = (self.published.value > band.1, self.published.bounds());
        // Where the metric has no limit, one such run must outweigh all the others.
        let size = [summary.min, summary.max, most].map(f64::abs).into_iter().fold(0.0, f64::max);
        let far = (1e9 * size).min(1e300);
        let (low, high) = (self.range.0.max(-far), self.range.1.min(far));
        let value = match self.stat {
            Stat::Sd if !is_above => summary.mean,
            Stat::Sd if high - summary.mean > summary.mean - low => high,
            Stat::Sd => low,
            _ if is_above => high,
            _ => low,
        };
        let is_reported = self.would_report(is_above);
        let prediction = urn.predict(runs, Some(Unseen { value, is_reported }));
        let p = prediction.chance(|figure| if is_above { figure >= least } else { figure <= most });
        // The slack keeps a chance of exactly 1 in 40 from being rounded to just above `TAIL`.
        p <= TAIL + 1e-9
    }

    /// About how many runs would rule the value out. Each try may be a simulation, so the count doubles.
    fn runs_needed(&self, urn: &Urn, summary: &Summary, band: (f64, f64)) -> Option<usize> {
        let ample = self.draws().saturating_mul(RUNS_TO_RULE_OUT);
        let doubling = std::iter::successors(Some(summary.n), |runs| runs.checked_mul(2));
        let most = ample.max(summary.n).saturating_mul(16);
        let mut steps: Vec<usize> = doubling.take_while(|&runs| runs <= most).chain([ample]).collect();
        steps.sort_unstable();
        steps.into_iter().find(|&runs| runs > summary.n && self.is_ruled_out(urn, summary, band, runs))
    }
}
