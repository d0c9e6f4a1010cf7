//! linfa's DBSCAN, as a second opinion.

use linfa::traits::Transformer;
use linfa_nn::CommonNearestNeighbour::KdTree;
use linfa_nn::distance::{Distance as LinfaDistance, L1Dist, L2Dist, LInfDist};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Dbscan, Density};
use crate::algorithms::conformance::Check;
use crate::algorithms::{Algorithm, Context, Model};
use crate::numeric::{NOISE, Norm, Points, Seed, Space, permutation};
use crate::{Error, Result};

/// linfa's DBSCAN, as a second opinion.
///
/// The labels are linfa's. It gets the rows in a fixed scrambled order, and gives a border point to the
/// first cluster that reaches it. It has no `eps: auto` and no rule for held-out rows, so those come from
/// `dbscan`, whose search for the core points is part of the time. `min_points` must be 2 or more. Its
/// results are outside the promise of the same bits, and a time limit cannot interrupt it.
///
/// Cost: a search of a k-d tree for each row, up to O(n²·d) in all.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct LinfaDbscan(Dbscan);

impl Algorithm for LinfaDbscan {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let space = Space::fit(self.0.distance, points);
        self.0.fit_with(points, space, context.deadline, |density| match density.norm {
            Norm::Manhattan => self.labels(density, L1Dist, density.eps),
            Norm::Chebyshev => self.labels(density, LInfDist, density.eps),
            Norm::HalfSquared => self.labels(density, L2Dist, (2.0 * density.eps).sqrt()),
            Norm::Squared | Norm::Euclidean => self.labels(density, L2Dist, density.eps),
        })
    }

    fn prepare(&mut self) -> Result<()> {
        if self.0.min_points < 2 {
            return Err(Error::new(format!(
                "`min_points` is {}, but linfa needs 2 or more",
                self.0.min_points
            ))
            .help("raise it, or use `dbscan`"));
        }
        self.0.prepare()
    }

    fn takes_k(&self) -> bool {
        false
    }

    fn is_random(&self) -> bool {
        false
    }

    fn keeps_bits(&self) -> bool {
        false
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        self.0.exemption(check)
    }
}

impl LinfaDbscan {
    fn labels(&self, density: &Density, distance: impl LinfaDistance<f64>, radius: f64) -> Result<Vec<i32>> {
        // linfa's tree grows as deep as sorted rows are many.
        let order = permutation(density.points.len(), &mut Seed::new(0).rng());
        let found = linfa_clustering::Dbscan::params_with(self.0.min_points, distance, KdTree)
            // linfa refuses 0, and may round away a row that lies exactly at the radius.
            .tolerance(radius.next_up())
            .transform(&density.points.select(&order))
            .map_err(|error| Error::new(format!("linfa: {error}")))?;
        let mut labels = vec![NOISE; order.len()];
        for (&row, label) in order.iter().zip(found) {
            labels[row] = label.map_or(NOISE, |label| label as i32);
        }
        Ok(labels)
    }
}
