//! A metaheuristic on the shared swarm loop, with the whole command line around it.
//!
//! ```text
//! cargo run --release --example grey_wolf -- check gwo-kmeans
//! cargo run --release --example grey_wolf -- cluster data.csv --algorithm gwo-kmeans
//! ```

use recluster::prelude::*;

/// k-means seeded by the grey wolf optimiser.
///
/// Each wolf moves to the mean of three places, each drawn around one of the three best positions so
/// far. How far those draws reach falls to zero as the budget is spent.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "recluster::serde", default)]
struct GreyWolf {
    /// The reach at the start.
    #[schemars(range(min = 0, max = 4))]
    reach: f64,
}

impl Default for GreyWolf {
    fn default() -> Self {
        Self { reach: 2.0 }
    }
}

impl UpdateRule for GreyWolf {
    /// The leaders, each with its cost.
    type State = Vec<(f64, Vec<f64>)>;

    fn update(&self, swarm: &mut Swarm, leaders: &mut Self::State, rng: &mut Rng) {
        leaders.extend(swarm.costs.iter().copied().zip(swarm.positions.iter().cloned()));
        leaders.sort_by(|a, b| a.0.total_cmp(&b.0));
        leaders.truncate(3);

        let reach = self.reach * (1.0 - swarm.progress);
        for wolf in &mut swarm.positions {
            for (axis, value) in wolf.iter_mut().enumerate() {
                let toward = |(_, leader): &(f64, Vec<f64>)| {
                    let distance = (rng.random_range(0.0..2.0) * leader[axis] - *value).abs();
                    leader[axis] - reach * rng.random_range(-1.0..1.0) * distance
                };
                *value = leaders.iter().map(toward).sum::<f64>() / leaders.len() as f64;
            }
        }
    }
}

fn main() -> ExitCode {
    recluster::cli::main(Registry::default().algorithm::<SwarmKmeans<GreyWolf>>("gwo-kmeans"))
}
