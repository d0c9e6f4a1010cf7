//! k-means whose first centres come from a metaheuristic.

mod firefly;
mod fitness;
mod genetic;
mod particle;
mod sse;
#[cfg(test)]
mod tests;

pub use firefly::{Firefly, FireflyMemory, FireflyStep};
pub use fitness::Fitness;
pub use genetic::Genetic;
pub use particle::ParticleSwarm;

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use self::fitness::Objective;
use super::kmeans::Lloyd;
use super::{Algorithm, Context, Kmeans, Model, linear_memory};
use crate::catalog::schema_of;
use crate::data::column_ranges;
use crate::numeric::{Norm, Points, Rng, Swarm, Tiles, UpdateRule, column_means, matrix, parallel, sample};
use crate::{Error, Result};

/// The end of every metaheuristic's reference entry.
const SHARED_DESCRIPTION: &str = "A candidate is k centres. The search evaluates exactly `evaluations` \
    candidates, and the best ever seen starts Lloyd's iterations, whose passes over the rows are counted \
    on top. Held-out rows go to the nearest centre.\n\nCost: O(n·k·d) an evaluation.";

/// k-means seeded by the metaheuristic `R`.
///
/// `R` is a struct of the rule's own parameters, and its doc comment is the algorithm's reference entry.
/// A position that it sees is k centres, one after another, measured from the columns' means in units
/// of the columns' ranges.
///
/// ```
/// use rand::RngExt;
/// use recluster::algorithms::SwarmKmeans;
/// use recluster::numeric::{Rng, Swarm, UpdateRule};
///
/// /// Tries random steps from the best centres so far.
/// #[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct HillClimb {}
///
/// impl UpdateRule for HillClimb {
///     type State = ();
///
///     fn update(&self, swarm: &mut Swarm, _: &mut (), rng: &mut Rng) {
///         for position in &mut swarm.positions {
///             *position = swarm.best.iter().map(|value| value + rng.random_range(-0.1..0.1)).collect();
///         }
///     }
/// }
///
/// let rows = recluster::ndarray::array![[0.0], [2.0], [10.0], [12.0]];
/// let fit = recluster::cluster(SwarmKmeans::<HillClimb>::default(), &rows, 2, 1)?;
/// assert_eq!(fit.score("sse", None)?, 4.0);
/// # Ok::<(), recluster::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, bound(deserialize = "R: Deserialize<'de> + Default"))]
#[schemars(bound = "R: JsonSchema + Serialize + Default", transform = describe::<R>)]
pub struct SwarmKmeans<R> {
    /// The number of candidates.
    #[schemars(range(min = 2, max = 10_000))]
    pub population: usize,
    /// How many candidates the search evaluates in all.
    #[schemars(range(min = 1))]
    pub evaluations: usize,
    /// What the search minimises.
    pub fitness: Fitness,
    /// Where the first candidates' centres lie.
    pub init: SwarmInit,
    /// Whether Lloyd's iterations finish the best candidate.
    pub refine: bool,
    /// The metaheuristic.
    #[serde(flatten)]
    pub rule: R,
}

/// Where a search starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SwarmInit {
    /// On rows drawn at random.
    Rows,
    /// Anywhere within the columns' ranges. With heavy tails, most of that box is empty.
    Box,
}

/// Describes the algorithm by the doc comment of `R`, in place of that of [`SwarmKmeans`].
fn describe<R: JsonSchema>(schema: &mut Schema) {
    let rule = schema_of::<R>();
    let own = rule.get("description").and_then(|text| text.as_str()).unwrap_or("k-means seeded by a swarm.");
    schema.insert("description".to_owned(), format!("{own}\n\n{SHARED_DESCRIPTION}").into());
}

impl<R: Default> Default for SwarmKmeans<R> {
    fn default() -> Self {
        Self {
            population: 30,
            evaluations: 3000,
            fitness: Fitness::Sse,
            init: SwarmInit::Rows,
            refine: true,
            rule: R::default(),
        }
    }
}

impl<R: UpdateRule> SwarmKmeans<R> {
    /// The best centres that the budget finds.
    fn search(&self, points: Points, tiles: &Tiles, context: &mut Context) -> Result<Array2<f64>> {
        let (frame, objective) = (Frame::around(points)?, Objective::new(self.fitness, points, tiles));
        let mut rng = Rng::from_rng(&mut context.rng);
        let first = (0..self.population).map(|_| frame.draw(self.init, points, context.k, &mut rng));
        let swarm = Swarm::new(first.collect(), frame.bounds.clone());

        let (steps, deadline) = (points.len() * (context.k + 2) * (points.columns() + 2), context.deadline);
        let best = swarm.minimize(&self.rule, self.evaluations, &mut rng, |positions| {
            let costs = parallel::map_ranges(positions.len(), 1, steps, |index| {
                deadline.check()?;
                Ok(objective.cost(Points::of(&frame.centers(&positions[index.start]))))
            });
            let count = |&cost: &f64| {
                context.evaluations += 1;
                context.record_objective(cost);
            };
            costs.into_iter().collect::<Result<Vec<f64>>>().inspect(|costs| costs.iter().for_each(count))
        })?;
        Ok(frame.centers(&best))
    }
}

impl<R: UpdateRule + Send + Sync> Algorithm for SwarmKmeans<R> {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let lloyd = Lloyd::new(points, 0.0);
        let centers = self.search(points, lloyd.tiles(), context)?;
        if !self.refine {
            let labels = points.nearest(Points::of(&centers), Norm::Squared);
            return Ok(Model::with_centers(labels, centers));
        }
        let refined = lloyd.run(centers, Kmeans::default().max_iter, context)?;
        if self.fitness == Fitness::Sse {
            lloyd.score(&refined, context);
        }
        Ok(refined.into_model())
    }

    fn memory(&self, rows: usize, columns: usize, k: usize) -> usize {
        // A rule may remember several positions for each candidate.
        linear_memory(rows.saturating_add(self.population.saturating_mul(3 * k)), columns)
    }
}

/// The coordinates of a search: offsets from the columns' means, in units of their ranges.
struct Frame {
    means: Vec<f64>,
    ranges: Vec<f64>,
    bounds: Vec<(f64, f64)>,
}

impl Frame {
    fn around(points: Points) -> Result<Self> {
        let (means, extremes) = (column_means(points), column_ranges(points));
        let ranges: Vec<f64> =
            extremes.iter().map(|(low, high)| if high > low { high - low } else { 1.0 }).collect();
        if !ranges.iter().map(|range| range * range * points.len() as f64).sum::<f64>().is_finite() {
            return Err(Error::too_large_to_square());
        }
        let bound = |((&(low, high), mean), range): ((&(f64, f64), &f64), &f64)| {
            ((low - mean) / range, (high - mean) / range)
        };
        let bounds = extremes.iter().zip(&means).zip(&ranges).map(bound).collect();
        Ok(Self { means, ranges, bounds })
    }

    fn draw(&self, init: SwarmInit, points: Points, k: usize, rng: &mut Rng) -> Vec<f64> {
        match init {
            SwarmInit::Rows => {
                let rows = points.select(&sample(points.len(), k, rng));
                rows.iter().zip(self.columns()).map(|(value, (mean, range))| (value - mean) / range).collect()
            }
            SwarmInit::Box => {
                let bounds = self.bounds.iter().cycle().take(k * points.columns());
                bounds.map(|(low, high)| low + (high - low) * rng.random::<f64>()).collect()
            }
        }
    }

    fn centers(&self, position: &[f64]) -> Array2<f64> {
        let values = position.iter().zip(self.columns()).map(|(value, (mean, range))| mean + value * range);
        matrix(values.collect(), self.means.len())
    }

    /// The mean and range of each coordinate of a position.
    fn columns(&self) -> impl Iterator<Item = (&f64, &f64)> {
        self.means.iter().zip(&self.ranges).cycle()
    }
}
