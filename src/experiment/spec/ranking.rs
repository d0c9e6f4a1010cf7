//! The keys of a ranking.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::claims::alpha;
use crate::catalog::OneOrMany;
use crate::experiment::{Part, Selection};

/// The algorithms ranked across the datasets, with tests of which differences are more than chance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RankingSpec {
    /// The metric. Each of several gives a ranking of its own.
    pub metric: OneOrMany<String>,
    /// The datasets. By default all.
    #[serde(default)]
    pub dataset: OneOrMany<String>,
    /// The algorithms. By default all. Each grid point is ranked apart.
    #[serde(default)]
    pub algorithm: OneOrMany<String>,
    /// Keeps only the grid points with these values.
    #[serde(default, rename = "where")]
    pub at: IndexMap<String, String>,
    /// With a split: by default `test` for a metric with labels, and `train` for the others.
    pub part: Option<Part>,
    /// The significance level of all pairs together.
    #[serde(default = "alpha")]
    #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
    pub alpha: f64,
}

impl RankingSpec {
    /// The cases that are ranked.
    pub fn selection(&self) -> Selection<'_> {
        Selection { datasets: &self.dataset, algorithms: &self.algorithm, at: &self.at }
    }
}
