//! The search loop that every metaheuristic shares.

use super::Rng;
use crate::Result;

/// A metaheuristic: how a swarm gets from one generation to the next.
pub trait UpdateRule {
    /// What it remembers between generations, such as velocities. `()` if nothing.
    type State: Default;

    /// Moves or replaces `swarm.positions`, keeping their number and length.
    /// The loop then clips them to the bounds, and evaluates them.
    fn update(&self, swarm: &mut Swarm, state: &mut Self::State, rng: &mut Rng);
}

/// Candidate solutions in a box. Callers scale their problem so that each side of the box is 1 long,
/// or 0 for a coordinate that cannot vary, and the origin is a typical place inside it.
#[derive(Debug, Clone)]
pub struct Swarm {
    /// Where each candidate is.
    pub positions: Vec<Vec<f64>>,
    /// The cost of each candidate. Lower is better, and an invalid candidate costs infinity.
    pub costs: Vec<f64>,
    /// The best position ever evaluated.
    pub best: Vec<f64>,
    /// Its cost.
    pub best_cost: f64,
    /// The share of the budget that is spent, from 0 to 1.
    pub progress: f64,
    /// The lowest and highest value of each coordinate of a part. A position is one or more parts,
    /// such as k centres, whose order does not matter.
    pub bounds: Vec<(f64, f64)>,
}

impl Swarm {
    /// A swarm of one position or more, not yet evaluated.
    pub(crate) fn new(positions: Vec<Vec<f64>>, bounds: Vec<(f64, f64)>) -> Self {
        let (best, costs) = (positions[0].clone(), vec![f64::INFINITY; positions.len()]);
        Self { positions, costs, best, best_cost: f64::INFINITY, progress: 0.0, bounds }
    }

    /// The candidates' indices, best first.
    pub fn ranking(&self) -> Vec<usize> {
        super::ascending(&self.costs)
    }

    /// Evaluates exactly `budget` positions, cutting the last generation short if need be, and returns
    /// the best of them. `objective` is given a generation at a time, and returns each position's cost.
    ///
    /// # Errors
    /// The first that `objective` returns.
    pub(crate) fn minimize<R: UpdateRule>(
        mut self,
        rule: &R,
        budget: usize,
        rng: &mut Rng,
        mut objective: impl FnMut(&[Vec<f64>]) -> Result<Vec<f64>>,
    ) -> Result<Vec<f64>> {
        let (mut state, mut spent) = (R::State::default(), 0);
        loop {
            self.positions.truncate(budget - spent);
            self.costs = objective(&self.positions)?;
            self.remember_best();
            spent += self.positions.len();
            if spent == budget || self.positions.is_empty() {
                return Ok(self.best);
            }
            self.progress = spent as f64 / budget as f64;
            rule.update(&mut self, &mut state, rng);
            self.clip();
        }
    }

    fn remember_best(&mut self) {
        for (position, cost) in self.positions.iter().zip(&mut self.costs) {
            if cost.is_nan() {
                *cost = f64::INFINITY;
            } else if *cost < self.best_cost {
                self.best.clone_from(position);
                self.best_cost = *cost;
            }
        }
    }

    fn clip(&mut self) {
        for part in self.positions.iter_mut().flat_map(|position| position.chunks_mut(self.bounds.len())) {
            for (value, &(low, high)) in part.iter_mut().zip(&self.bounds) {
                // Unlike `clamp`, this also brings back a NaN.
                *value = value.max(low).min(high);
            }
        }
    }
}
