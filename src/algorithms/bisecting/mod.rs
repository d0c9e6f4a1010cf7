//! Bisecting k-means, plain and multi-view. Both grow the same tree.

mod multiview;
#[cfg(test)]
mod tests;
mod tree;
mod views;

pub use multiview::{MultiviewKmeans, ViewDistance, ViewInit};
pub(crate) use tree::SplitTree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::tree::Bisection;
use self::views::Views;
use super::{Algorithm, Context, KmeansInit, Model};
use crate::Result;
use crate::numeric::Points;

/// Splits the cluster with the largest SSE by 2-means, until there are k.
///
/// A cluster that cannot be split is passed over. Held-out rows go down the tree of splits.
///
/// Each 2-means starts by k-means++.
///
/// Cost: O(n·d) an iteration at each level of the tree.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BisectingKmeans {
    /// How each 2-means starts.
    pub init: KmeansInit,
    /// The number of starts of each 2-means. The best is kept.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// The most iterations of one 2-means.
    #[schemars(range(min = 1))]
    pub max_iter: usize,
    /// As for `kmeans`, within the cluster that is split.
    #[schemars(range(min = 0))]
    pub tol: f64,
}

impl Default for BisectingKmeans {
    fn default() -> Self {
        Self { init: KmeansInit::PlusPlus, restarts: 1, max_iter: 300, tol: 0.0 }
    }
}

impl Algorithm for BisectingKmeans {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let bisection = Bisection {
            start: &|points, tiles, context| self.init.choose(points, tiles, context),
            restarts: self.restarts,
            max_iter: self.max_iter,
            tol: self.tol,
        };
        bisection.fit(points, Views::whole(points), context)
    }
}
