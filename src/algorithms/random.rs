//! The chance baseline.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::conformance::Check;
use super::model::drop_empty_clusters;
use super::{Algorithm, Context, Model, Predictor};
use crate::Result;
use crate::data::{Input, InputKind};
use crate::numeric::{Points, Seed};

/// Uniform labels: the chance baseline.
///
/// Each row, held out or not, gets one of the k labels at random. Put it beside the others to see
/// what a score is worth.
///
/// Cost: O(n).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Random {}

impl Algorithm for Random {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let seed = Seed::new(context.rng.random());
        let mut labels = uniform_labels(seed, context.k, points.len());
        let clusters = drop_empty_clusters(&mut labels, context.k).len();
        Ok(Model::new(labels).with_predictor(Predictor::Uniform { clusters, seed: seed.derive("held out") }))
    }

    fn takes(&self, _: &InputKind) -> bool {
        true
    }

    fn fit_input(&self, input: Input, context: &mut Context) -> Result<Model> {
        self.fit(input.values(), context)
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        check.asks_for_recovery().then_some("it never looks at the rows")
    }
}

pub(super) fn uniform_labels(seed: Seed, k: usize, rows: usize) -> Vec<i32> {
    let mut rng = seed.rng();
    (0..rows).map(|_| rng.random_range(0..k as i32)).collect()
}
