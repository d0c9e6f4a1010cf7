//! A genetic algorithm on real numbers.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::numeric::{Norm, Rng, Swarm, UpdateRule, argmin, normal};

/// k-means seeded by a genetic algorithm (GA).
///
/// Each child has two parents, chosen by tournament. Each centre of one is matched with the nearest
/// free centre of the other, and the child takes either. Gaussian noise then mutates some coordinates.
/// The best candidate so far always survives.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Genetic {
    /// How many candidates compete to be a parent.
    #[schemars(range(min = 1, max = 1000))]
    pub tournament: usize,
    /// The chance that a child has a second parent.
    #[schemars(range(min = 0, max = 1))]
    pub crossover: f64,
    /// The chance that a coordinate mutates.
    #[schemars(range(min = 0, max = 1))]
    pub mutation: f64,
    /// A mutation's standard deviation at first, as a share of the column's range. It shrinks to 0.
    #[schemars(range(min = 0, max = 1))]
    pub spread: f64,
}

impl Default for Genetic {
    fn default() -> Self {
        Self { tournament: 3, crossover: 0.9, mutation: 0.1, spread: 0.1 }
    }
}

impl Genetic {
    fn select<'a>(&self, swarm: &'a Swarm, rng: &mut Rng) -> &'a [f64] {
        let rivals = (0..self.tournament).map(|_| rng.random_range(0..swarm.positions.len()));
        &swarm.positions[rivals.min_by(|&a, &b| swarm.costs[a].total_cmp(&swarm.costs[b])).unwrap_or(0)]
    }

    fn child(&self, swarm: &Swarm, rng: &mut Rng) -> Vec<f64> {
        let mut child = self.select(swarm, rng).to_vec();
        if rng.random::<f64>() < self.crossover {
            cross(&mut child, self.select(swarm, rng), swarm.bounds.len(), rng);
        }
        for value in &mut child {
            if rng.random::<f64>() < self.mutation {
                *value += self.spread * (1.0 - swarm.progress) * normal(rng);
            }
        }
        child
    }
}

/// Parents list their centres in any order, so crossing them by place would double some and lose others.
pub(super) fn cross(child: &mut [f64], mate: &[f64], columns: usize, rng: &mut Rng) {
    let mut free: Vec<&[f64]> = mate.chunks_exact(columns).collect();
    for center in child.chunks_exact_mut(columns) {
        let nearest = argmin(free.iter().map(|other| Norm::Manhattan.between(center, other)));
        let matched = free.swap_remove(nearest.unwrap_or(0));
        if rng.random() {
            center.copy_from_slice(matched);
        }
    }
}

impl UpdateRule for Genetic {
    type State = ();

    fn update(&self, swarm: &mut Swarm, (): &mut (), rng: &mut Rng) {
        let children = (1..swarm.positions.len()).map(|_| self.child(swarm, rng));
        swarm.positions = children.chain([swarm.best.clone()]).collect();
    }
}
