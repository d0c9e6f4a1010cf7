//! Particle swarm optimisation.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::numeric::{Rng, Swarm, UpdateRule};

/// k-means seeded by particle swarm optimisation (PSO).
///
/// Each particle keeps part of its velocity, and is pulled by random amounts toward the best place
/// that it has seen and the best that any has seen.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ParticleSwarm {
    /// The share of its velocity that a particle keeps.
    #[schemars(range(min = 0, max = 1))]
    pub inertia: f64,
    /// The strongest pull toward a particle's own best place.
    #[schemars(range(min = 0, max = 4))]
    pub cognitive: f64,
    /// The strongest pull toward the swarm's best place.
    #[schemars(range(min = 0, max = 4))]
    pub social: f64,
}

impl Default for ParticleSwarm {
    fn default() -> Self {
        Self { inertia: 0.72, cognitive: 1.49, social: 1.49 }
    }
}

/// What a particle remembers.
#[expect(unnameable_types, reason = "only this rule looks at its state")]
pub struct Particle {
    velocity: Vec<f64>,
    best: Vec<f64>,
    best_cost: f64,
}

impl UpdateRule for ParticleSwarm {
    type State = Vec<Particle>;

    fn update(&self, swarm: &mut Swarm, particles: &mut Vec<Particle>, rng: &mut Rng) {
        if particles.is_empty() {
            let at_rest = |position: &Vec<f64>| Particle {
                velocity: vec![0.0; position.len()],
                best: position.clone(),
                best_cost: f64::INFINITY,
            };
            particles.extend(swarm.positions.iter().map(at_rest));
        }
        for ((position, &cost), particle) in swarm.positions.iter_mut().zip(&swarm.costs).zip(particles) {
            if cost < particle.best_cost {
                particle.best.clone_from(position);
                particle.best_cost = cost;
            }
            for (axis, (value, velocity)) in position.iter_mut().zip(&mut particle.velocity).enumerate() {
                *velocity = self.inertia * *velocity
                    + self.cognitive * rng.random::<f64>() * (particle.best[axis] - *value)
                    + self.social * rng.random::<f64>() * (swarm.best[axis] - *value);
                *value += *velocity;
            }
        }
    }
}
