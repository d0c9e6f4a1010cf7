//! The cost of k candidate centres.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sse::Sse;
use crate::metrics::davies_bouldin;
use crate::numeric::{ClusterSums, Norm, Points, Scatter, Tiles};

/// What a search for centres minimises. Each row belongs to its nearest centre.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fitness {
    /// The sum of squared distances to the centres, as in k-means.
    Sse,
    /// The Davies–Bouldin index, which is worst if a cluster is empty. It rewards clusters of one outlier.
    Dbi,
    /// The sum of distances to the centres.
    DistanceSum,
}

/// A fitness, made ready for some rows.
pub(super) struct Objective<'a> {
    fitness: Fitness,
    points: Points<'a>,
    tiles: &'a Tiles,
    sse: Sse<'a>,
}

impl<'a> Objective<'a> {
    /// `tiles` must be the layout of `points`.
    pub fn new(fitness: Fitness, points: Points<'a>, tiles: &'a Tiles) -> Self {
        Self { fitness, points, tiles, sse: Sse::new(points, tiles) }
    }

    pub fn cost(&self, centers: Points) -> f64 {
        match self.fitness {
            Fitness::Sse => self.sse.of(centers),
            Fitness::DistanceSum => self.tiles.nearest_sum(centers, Norm::Euclidean),
            Fitness::Dbi => dbi(self.points, &self.tiles.nearest(centers, Norm::Squared), centers.len()),
        }
    }
}

fn dbi(points: Points, labels: &[i32], k: usize) -> f64 {
    let sums = ClusterSums::new(points, labels, k);
    if sums.sizes().contains(&0) {
        return f64::INFINITY;
    }
    let means = sums.means();
    let totals = Scatter::about(Points::of(&means), points, labels).distances;
    let spreads: Vec<f64> =
        totals.iter().zip(sums.sizes()).map(|(total, &size)| total / size as f64).collect();
    davies_bouldin(Points::of(&means), &spreads).unwrap_or(f64::INFINITY)
}
