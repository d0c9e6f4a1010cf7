//! What our runs lead us to expect of a figure taken from the paper's number of runs.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Stat, ValueClaim};
use crate::stats::distribution::t_reach;
use crate::stats::summary::Summary;

const RESAMPLES: usize = 1000;

/// The expected figure of m runs, judged from our n.
#[derive(Debug, Clone, Copy)]
pub(super) struct Estimate {
    pub value: f64,
    /// The deviation of the figure from one set of m runs to the next: s/√m for a mean.
    spread: f64,
    m: usize,
    n: usize,
}

impl Estimate {
    pub fn new(claim: &ValueClaim, values: &[f64], summary: &Summary) -> Self {
        let n = summary.n;
        // A deviation cannot come from one run, so such a claim has left its number of runs out.
        let m = if claim.stat == Stat::Sd && claim.runs < 2 { n } else { claim.runs.max(1) };
        let (value, spread) = match claim.stat {
            Stat::Mean => (summary.mean, summary.sd.unwrap_or(0.0) / (m as f64).sqrt()),
            Stat::Best => extreme(values, m, claim.higher_is_better),
            Stat::Worst => extreme(values, m, !claim.higher_is_better),
            Stat::Sd => deviation(values, summary, m),
        };
        Self { value, spread, m, n }
    }

    /// Half the width of the interval of `value`.
    pub fn reach(&self, level: f64) -> f64 {
        self.spreads(level, self.m as f64 / self.n as f64)
    }

    /// How far from `value` luck can put the paper's figure: the luck of its seeds and of ours.
    pub fn luck(&self, level: f64) -> f64 {
        self.spreads(level, 1.0 + self.m as f64 / self.n as f64)
    }

    fn spreads(&self, level: f64, variances: f64) -> f64 {
        if self.n < 2 { 0.0 } else { t_reach(level, self.n - 1) * self.spread * variances.sqrt() }
    }
}

/// The expected highest, or lowest, of `m` runs, and its spread.
fn extreme(values: &[f64], m: usize, highest: bool) -> (f64, f64) {
    let mut ranked = values.to_vec();
    ranked.sort_by(|a, b| if highest { a.total_cmp(b) } else { b.total_cmp(a) });
    // Draws that are many beside our runs nearly always hold our own extreme, and so hide how much
    // another set of runs could differ. The spread therefore comes from few draws.
    let few = m.min(values.len().div_ceil(8));
    (last_of_draws(&ranked, m).0, last_of_draws(&ranked, few).1)
}

/// The mean and deviation of the last in rank among `draws` draws with replacement, over all such draws.
fn last_of_draws(ranked: &[f64], draws: usize) -> (f64, f64) {
    let all_among_first = |count: usize| libm::pow(count as f64 / ranked.len() as f64, draws as f64);
    let expect = |of: &dyn Fn(f64) -> f64| -> f64 {
        let chance = |rank| all_among_first(rank + 1) - all_among_first(rank);
        ranked.iter().enumerate().map(|(rank, &value)| chance(rank) * of(value)).sum()
    };
    let last = ranked[ranked.len() - 1];
    let mean = last + expect(&|value| value - last);
    (mean, expect(&|value| (value - mean) * (value - mean)).sqrt())
}

/// The expected standard deviation of `m` runs, and its spread.
fn deviation(values: &[f64], summary: &Summary, m: usize) -> (f64, f64) {
    // Beyond our own number of runs, the spread shrinks as a mean's does.
    let draws = m.min(values.len());
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let resample = |_| {
        let drawn: Vec<f64> = (0..draws).map(|_| values[rng.random_range(0..values.len())]).collect();
        Summary::of(&drawn)?.sd
    };
    let deviations: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
    let Some(Summary { mean, sd: Some(sd), .. }) = Summary::of(&deviations) else {
        return (0.0, 0.0);
    };
    // Resampled runs vary less than fresh ones, by the factor that Bessel's correction undoes.
    let bessel = (summary.n as f64 / (summary.n - 1) as f64).sqrt();
    // A few runs seldom show their tails, so resampling them is too sure. The floor is what normal theory
    // gives if our own deviation fell one standard error short.
    let floor = summary.sd.unwrap_or(0.0) / ((2.0 * (draws - 1) as f64).sqrt() - 1.0);
    (mean * bessel, (sd * bessel).max(floor) * (draws as f64 / m as f64).sqrt())
}
