//! k-prototypes (Huang, 1998): k-means for the measurements and k-modes for the categories, under one cost.

mod cost;
mod modes;

use ndarray::{Array2, aview1};
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use self::cost::MixedCost;
use self::modes::{Categories, Modes};
use super::{Algorithm, Context, Model, Predictor};
use crate::data::{Input, InputKind, check_magnitude, means_and_deviations};
use crate::numeric::{ClusterSums, Points, Tiles, argmax};
use crate::{Error, Result};

/// Huang's k-prototypes, for rows of measurements and categories. With only categories it is k-modes.
///
/// A row's cost is its squared distance to a prototype over the measurements, plus `gamma` for each
/// category that differs. Each row goes to its cheapest prototype, and each prototype to the means and
/// the modes of its rows, until no label changes. Huang moves a prototype after every row; here it moves
/// after every pass. The starts are those of k-means++ under this cost. A cluster that empties takes the
/// costliest row. Held-out rows go to the cheapest prototype, and a new category differs from all.
///
/// Cost: O(n·k·d) an iteration. It keeps one more copy of the rows, and a count of each category in
/// each cluster.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kprototypes {
    /// What a differing category costs. By default half the mean standard deviation of the measurements,
    /// as in the Python package kmodes, or 1 if none varies.
    #[schemars(range(min = 0))]
    pub gamma: Option<f64>,
    /// The number of starts. The one with the least cost is kept. Modes get stuck far sooner than means.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// The most iterations of one start.
    #[schemars(range(min = 1))]
    pub max_iter: usize,
}

impl Default for Kprototypes {
    fn default() -> Self {
        Self { gamma: None, restarts: 10, max_iter: 300 }
    }
}

impl Algorithm for Kprototypes {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        self.fit_input(points.into(), context)
    }

    fn takes(&self, kind: &InputKind) -> bool {
        *kind != InputKind::Distances
    }

    fn fit_input(&self, input: Input, context: &mut Context) -> Result<Model> {
        let points = input.values();
        check_magnitude(points, "the rows")?;
        let is_categorical = match input {
            Input::Rows(_) => vec![false; points.columns()],
            Input::Mixed { is_categorical, .. } => is_categorical.to_vec(),
            Input::Distances(_) => return Err(Error::new("a matrix of distances has no means or modes")),
        };
        let gamma = self.gamma.unwrap_or_else(|| default_gamma(points, &is_categorical));
        let search = Search {
            points,
            tiles: Tiles::new(points),
            categories: Categories::new(points, &is_categorical),
            cost: MixedCost { is_categorical, gamma },
        };
        let mut best = search.run(self.max_iter, context)?;
        for _ in 1..self.restarts {
            let next = search.run(self.max_iter, context)?;
            best = if next.cost < best.cost { next } else { best };
        }

        let mut model = Model::with_centers(best.labels, best.prototypes).after_iterations(best.iterations);
        model.diagnostics.extend([("cost".to_owned(), best.cost), ("gamma".to_owned(), gamma)]);
        let centers = model.centers.clone().expect("the model has its prototypes");
        Ok(model.with_predictor(Predictor::CheapestPrototype { centers, cost: search.cost }))
    }
}

fn default_gamma(points: Points, is_categorical: &[bool]) -> f64 {
    let deviations = means_and_deviations(points).1.into_iter().zip(is_categorical);
    let measured = Vec::from_iter(deviations.filter(|(_, is_categorical)| !**is_categorical).map(|it| it.0));
    let total: f64 = measured.iter().sum();
    if total > 0.0 { 0.5 * total / measured.len() as f64 } else { 1.0 }
}

/// What all the starts share.
struct Search<'a> {
    points: Points<'a>,
    tiles: Tiles,
    categories: Categories,
    cost: MixedCost,
}

/// Where one start ended. Each label is that of the cheapest prototype.
struct Solution {
    labels: Vec<i32>,
    prototypes: Array2<f64>,
    cost: f64,
    iterations: usize,
}

impl Search<'_> {
    fn run(&self, max_iter: usize, context: &mut Context) -> Result<Solution> {
        let mut prototypes = self.seed(context)?;
        let mut modes = Modes::new(&self.categories, context.k);
        let (mut before, mut iterations) = (Vec::new(), 0);
        loop {
            context.deadline.check()?;
            let (labels, mut costs) = self.cost.cheapest(&self.tiles, Points::of(&prototypes));
            let cost = costs.iter().sum();
            context.evaluations += 1;
            context.record_objective(cost);
            context.observe(|| &labels);
            if labels == before || iterations == max_iter {
                return Ok(Solution { labels, prototypes, cost, iterations });
            }
            let sums = ClusterSums::new(self.points, &labels, context.k);
            sums.write_means(&mut prototypes);
            modes.update(&before, &labels);
            modes.write(&mut prototypes);
            for cluster in (0..context.k).filter(|&cluster| sums.sizes()[cluster] == 0) {
                let costliest = argmax(costs.iter().copied()).unwrap_or(0);
                prototypes.row_mut(cluster).assign(&aview1(self.points.row(costliest)));
                costs[costliest] = 0.0;
            }
            (before, iterations) = (labels, iterations + 1);
        }
    }

    /// Greedy k-means++: each prototype is the best of 2 + ln k rows, drawn in proportion to their present cost.
    fn seed(&self, context: &mut Context) -> Result<Array2<f64>> {
        let costs_to = |row: usize| self.cost.cheapest(&self.tiles, self.points.slice(row..row + 1)).1;
        let mut chosen = vec![context.rng.random_range(0..self.points.len())];
        let mut costs = costs_to(chosen[0]);
        while chosen.len() < context.k {
            context.deadline.check()?;
            let mut total = 0.0;
            let ends = Vec::from_iter(costs.iter().map(|cost| {
                total += cost;
                total
            }));
            let draw = |_| {
                let target = context.rng.random::<f64>() * total;
                let row = ends.partition_point(|&end| end <= target).min(ends.len() - 1);
                let mut lowered = costs_to(row);
                lowered.iter_mut().zip(&costs).for_each(|(new, &old)| *new = old.min(*new));
                (lowered.iter().sum::<f64>(), row, lowered)
            };
            let draws = (0..2 + libm::log(context.k as f64) as usize).map(draw);
            let (_, row, lowered) =
                draws.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are two draws or more");
            chosen.push(row);
            costs = lowered;
        }
        Ok(self.points.select(&chosen))
    }
}
