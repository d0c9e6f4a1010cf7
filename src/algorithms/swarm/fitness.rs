//! The cost of k candidate centres.

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::metrics::davies_bouldin;
use crate::numeric::{Assignment, ClusterSums, Deadline, Norm, Points, Scatter, Tiles, parallel};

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

impl Fitness {
    /// The cost of each of `candidates`. `tiles` must be the layout of `points`.
    pub(super) fn of_each(
        self,
        candidates: &[Array2<f64>],
        points: Points,
        tiles: &Tiles,
        deadline: &Deadline,
    ) -> Result<Vec<f64>> {
        let steps = points.len() * (candidates[0].nrows() + 2) * (points.columns() + 2);
        let costs = parallel::map_ranges(candidates.len(), 1, steps, |index| {
            deadline.check()?;
            let centers = Points::of(&candidates[index.start]);
            Ok(match self {
                Self::Sse => tiles.nearest_sum(centers, Norm::Squared),
                Self::DistanceSum => tiles.nearest_sum(centers, Norm::Euclidean),
                Self::Dbi => dbi(points, Assignment::new(tiles, centers).labels(), centers.len()),
            })
        });
        costs.into_iter().collect()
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
