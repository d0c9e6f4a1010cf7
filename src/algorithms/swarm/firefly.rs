//! The fractional-order firefly algorithm.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::numeric::{Rng, Swarm, UpdateRule, normal};

/// The share of the random step that is left when the budget is spent.
const LAST_STEP: f64 = 0.01;
/// The deviation of the numerator in Mantegna's method, for Lévy steps of index 3/2.
const MANTEGNA_DEVIATION: f64 = 0.696_574_502_557_696_7;

/// k-means seeded by the fractional-order firefly algorithm (FFA).
///
/// Each firefly moves toward every brighter one by β₀·exp(−γr²) of the way, and takes a random step.
/// That move is added to a weighted sum of its last four positions, in place of its position alone.
/// With `order: 1` it is the plain firefly algorithm.
///
/// The paper that `experiments/papers/campus.yaml` reruns gives the update (its Equation 12) and no settings. Those are our choice, as are measuring
/// r in column ranges, shrinking the step to a hundredth, and centring the data: the four weights add up
/// to less than 1, which pulls every firefly toward the origin. Attraction costs O(population²·k·d) a
/// generation.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Firefly {
    /// The fractional order v.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub order: f64,
    /// The weights of the last four positions.
    pub memory: FireflyMemory,
    /// The kind of random step.
    pub step: FireflyStep,
    /// The size α of the random step at first, as a share of the column's range.
    #[schemars(range(min = 0, max = 10))]
    pub alpha: f64,
    /// The attraction β₀ at no distance.
    #[schemars(range(min = 0, max = 2))]
    pub beta: f64,
    /// The absorption γ: how fast attraction fades with distance.
    #[schemars(range(min = 0))]
    pub gamma: f64,
}

/// The readings of the paper's Equation 12.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FireflyMemory {
    /// The Grünwald–Letnikov series: v, v(1−v)/2, v(1−v)(2−v)/6 and v(1−v)(2−v)(3−v)/24.
    Grunwald,
    /// As the paper prints it, with a minus on the third weight.
    Printed,
    /// The series, scaled to add up to 1, so that nothing pulls toward the origin.
    Normalized,
}

/// A firefly's random step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FireflyStep {
    /// Mostly short and sometimes very long, as in the paper's Algorithm 2.
    Levy,
    /// From −α/2 to α/2, as in its Equation 12.
    Uniform,
}

impl Default for Firefly {
    fn default() -> Self {
        Self {
            order: 0.6,
            memory: FireflyMemory::Grunwald,
            step: FireflyStep::Levy,
            alpha: 0.2,
            beta: 1.0,
            gamma: 1.0,
        }
    }
}

impl FireflyMemory {
    /// The weights at order `v`, for the newest position first.
    pub(super) fn weights(self, v: f64) -> [f64; 4] {
        let second = v * (1.0 - v) / 2.0;
        let third = second * (2.0 - v) / 3.0;
        let series = [v, second, third, third * (3.0 - v) / 4.0];
        match self {
            Self::Grunwald => series,
            Self::Printed => [v, second, -third, series[3]],
            Self::Normalized => series.map(|weight| weight / series.iter().sum::<f64>()),
        }
    }
}

impl FireflyStep {
    fn draw(self, rng: &mut Rng) -> f64 {
        match self {
            Self::Uniform => rng.random::<f64>() - 0.5,
            Self::Levy => {
                let (above, below) = (normal(rng), normal(rng));
                MANTEGNA_DEVIATION * above / libm::cbrt(below * below)
            }
        }
    }
}

impl Firefly {
    fn attract(&self, position: &mut [f64], brighter: &[f64]) {
        let squared: f64 =
            position.iter().zip(brighter).map(|(own, other)| (other - own) * (other - own)).sum();
        let attraction = self.beta * libm::exp(-self.gamma * squared);
        position.iter_mut().zip(brighter).for_each(|(own, other)| *own += attraction * (other - *own));
    }
}

impl UpdateRule for Firefly {
    /// The last four generations, newest first.
    type State = Vec<Vec<Vec<f64>>>;

    fn update(&self, swarm: &mut Swarm, history: &mut Self::State, rng: &mut Rng) {
        let weights = self.memory.weights(self.order);
        history.insert(0, swarm.positions.clone());
        // Before the first generation, each firefly is taken to have been at rest.
        history.resize_with(weights.len(), || swarm.positions.clone());
        let (ranking, costs) = (swarm.ranking(), &swarm.costs);
        let alpha = self.alpha * libm::pow(LAST_STEP, swarm.progress);

        for (rank, &brighter) in ranking.iter().enumerate() {
            for &dimmer in ranking[rank..].iter().skip_while(|&&other| costs[other] == costs[brighter]) {
                self.attract(&mut swarm.positions[dimmer], &history[0][brighter]);
            }
        }
        for (firefly, position) in swarm.positions.iter_mut().enumerate() {
            for (axis, value) in position.iter_mut().enumerate() {
                let remembered: f64 =
                    history.iter().zip(weights).map(|(past, weight)| weight * past[firefly][axis]).sum();
                *value += (remembered - history[0][firefly][axis]) + alpha * self.step.draw(rng);
            }
        }
    }
}
