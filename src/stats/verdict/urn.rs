//! Predicts a paper's figure from our runs with a Pólya urn (Blackwell and MacQueen, 1973).
//!
//! The urn starts with a ball for each of our runs. A draw takes one and puts it back with a copy, so the
//! paper's m draws vary both by their own seeds and by how little our runs tell. Nothing is assumed of the
//! runs' distribution. `repeats: auto` rests on these figures, so they use only portable arithmetic.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Stat;
use crate::numeric::quantile;
use crate::stats::summary::{Summary, rounding};

/// How many papers are simulated where there is no formula.
const SIMULATIONS: usize = 2000;
/// A simulated paper has no more runs than this. Fewer runs only widen the prediction.
const MOST_DRAWS: usize = 1000;

/// One of our runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Draw {
    /// Its score.
    pub value: f64,
    /// How good it is, where the paper reports one run out of several. More is better.
    pub merit: f64,
}

/// Our runs, and the figure that a paper takes from its own.
pub(super) struct Urn {
    /// For [`Stat::Best`] and [`Stat::Worst`], the run that would be reported comes last.
    balls: Vec<Draw>,
    stat: Stat,
    draws: usize,
}

/// A hypothetical run, as favourable to the paper as can be, that allows for what our runs have missed.
#[derive(Clone, Copy)]
pub(super) struct Unseen {
    pub value: f64,
    /// Whether a paper that reports one run of several would report this one, if it had it.
    pub is_reported: bool,
}

/// The predictive distribution: the figures that a paper could get, in ascending order, each with its chance.
pub(super) struct Prediction(Vec<(f64, f64)>);

impl Urn {
    /// The urn of one ball or more, for the `stat` of so many `draws`.
    pub fn new(balls: &[Draw], stat: Stat, draws: usize) -> Self {
        let rank = |ball: &Draw| match stat {
            Stat::Best => *ball,
            Stat::Worst => Draw { merit: -ball.merit, ..*ball },
            _ => Draw { merit: 0.0, ..*ball },
        };
        let mut balls: Vec<Draw> = balls.iter().map(rank).collect();
        balls.sort_by(|a, b| a.merit.total_cmp(&b.merit).then(a.value.total_cmp(&b.value)));
        Self { balls, stat, draws }
    }

    /// The figure's distribution, had we `runs` runs like ours, and perhaps an `unseen` one.
    pub fn predict(&self, runs: usize, unseen: Option<Unseen>) -> Prediction {
        let mut figures = match self.stat {
            Stat::Best | Stat::Worst => self.reported_run(runs, unseen),
            _ if self.draws == 1 => self.reported_run(runs, unseen),
            _ => self.simulate(runs, unseen),
        };
        figures.sort_by(|a, b| a.0.total_cmp(&b.0));
        Prediction(figures)
    }

    /// The exact chance of each ball to be the last in rank of those drawn.
    fn reported_run(&self, runs: usize, unseen: Option<Unseen>) -> Vec<(f64, f64)> {
        let all = (runs + usize::from(unseen.is_some())) as f64;
        let ln_rising_factorial = |balls: f64| libm::lgamma(balls + self.draws as f64) - libm::lgamma(balls);
        let all_among_first = |balls: f64| {
            if balls > 0.0 { libm::exp(ln_rising_factorial(balls) - ln_rising_factorial(all)) } else { 0.0 }
        };
        let ahead = f64::from(unseen.is_some_and(|unseen| !unseen.is_reported));
        let mut figures = by_rank(&self.balls, |share| all_among_first(ahead + share * runs as f64));
        figures.extend(unseen.map(|unseen| match unseen.is_reported {
            true => (unseen.value, 1.0 - all_among_first(all - 1.0)),
            false => (unseen.value, all_among_first(1.0)),
        }));
        figures
    }

    fn simulate(&self, runs: usize, unseen: Option<Unseen>) -> Vec<(f64, f64)> {
        let (mut rng, mut drawn) = (ChaCha8Rng::seed_from_u64(0), Vec::new());
        let all = runs + usize::from(unseen.is_some());
        let mut paper = || {
            drawn.clear();
            for _ in 0..self.draws.min(MOST_DRAWS) {
                let place = rng.random::<f64>() * (all + drawn.len()) as f64;
                drawn.push(match ((place as usize).checked_sub(all), unseen) {
                    (Some(copy), _) => drawn[copy],
                    (None, Some(unseen)) if place as usize == runs => unseen.value,
                    _ => {
                        let ball = (place / runs as f64 * self.balls.len() as f64) as usize;
                        self.balls[ball.min(self.balls.len() - 1)].value
                    }
                });
            }
            (statistic_of(self.stat, &mut drawn), 1.0 / SIMULATIONS as f64)
        };
        (0..SIMULATIONS).map(|_| paper()).collect()
    }

    /// Our own figure. For the best or worst of some draws, that is what they give on average.
    pub fn figure(&self) -> f64 {
        self.figure_of(&self.balls)
    }

    /// Our figure on resamples of our runs.
    pub fn bootstrap(&self) -> Vec<f64> {
        const RESAMPLES: usize = 400;
        let (mut rng, count) = (ChaCha8Rng::seed_from_u64(0), self.balls.len());
        let mut resample = || {
            let mut copies = vec![0; count];
            (0..count).for_each(|_| copies[rng.random_range(0..count as u64) as usize] += 1);
            let balls = self.balls.iter().zip(copies).flat_map(|(&ball, n)| std::iter::repeat_n(ball, n));
            self.figure_of(&balls.collect::<Vec<_>>())
        };
        (0..RESAMPLES).map(|_| resample()).collect()
    }

    fn figure_of(&self, balls: &[Draw]) -> f64 {
        if !matches!(self.stat, Stat::Best | Stat::Worst) {
            return statistic_of(self.stat, &mut balls.iter().map(|ball| ball.value).collect::<Vec<_>>());
        }
        // Offsets from one of the values give equal runs their own value.
        let origin = balls[balls.len() - 1].value;
        let chances = by_rank(balls, |share| libm::pow(share, self.draws as f64));
        origin + chances.iter().map(|(value, chance)| chance * (value - origin)).sum::<f64>()
    }
}

/// Each ball's value, with its chance to be the last in rank of those drawn. `all_among_first` is the chance
/// that every draw falls in a leading share of the `balls`. Those of equal merit share their chances.
fn by_rank(balls: &[Draw], all_among_first: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let (mut figures, mut before) = (Vec::with_capacity(balls.len() + 1), all_among_first(0.0));
    for tied in balls.chunk_by(|a, b| b.merit - a.merit <= rounding(b.merit)) {
        let through = all_among_first((figures.len() + tied.len()) as f64 / balls.len() as f64);
        figures.extend(tied.iter().map(|ball| (ball.value, (through - before) / tied.len() as f64)));
        before = through;
    }
    figures
}

/// The mean, median or deviation of one value or more.
fn statistic_of(stat: Stat, values: &mut [f64]) -> f64 {
    match stat {
        Stat::Median => quantile(values, 0.5),
        Stat::Sd => Summary::of(values).and_then(|summary| summary.sd).unwrap_or(0.0),
        _ => values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / values.len() as f64,
    }
}

impl Prediction {
    /// The range that leaves out no more than `tail` at either end.
    pub fn central(&self, tail: f64) -> (f64, f64) {
        let past_tail = |passed: &mut f64, &(value, chance): &(f64, f64)| {
            *passed += chance;
            Some((*passed > tail).then_some(value))
        };
        let low = self.0.iter().scan(0.0, past_tail).flatten().next();
        let high = self.0.iter().rev().scan(0.0, past_tail).flatten().next();
        low.zip(high).unwrap_or((self.0[0].0, self.0[self.0.len() - 1].0))
    }

    /// The chance of a figure for which something `holds`.
    pub fn chance(&self, holds: impl Fn(f64) -> bool) -> f64 {
        self.0.iter().filter(|(value, _)| holds(*value)).map(|(_, chance)| chance).sum()
    }
}
