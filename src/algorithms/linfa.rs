//! linfa's own code, as a second opinion.

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::{GaussianMixtureModel, KMeans, KMeansInit};
use linfa_rand::ChaCha8Rng;
use linfa_rand::rand_core::SeedableRng;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Context, Model};
use crate::algorithms::conformance::Check;
use crate::numeric::Points;
use crate::{Error, Result};

/// linfa's k-means, as a second opinion.
///
/// It counts a cluster's old centre as one of its rows, so it takes other steps than `kmeans` toward
/// the same optima. Its results are outside the promise of the same bits.
///
/// Cost: O(n·k·d) an iteration.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LinfaKmeans {
    /// How the first centres are chosen.
    pub init: LinfaInit,
    /// The number of starts. The best is kept.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// The most iterations of one start.
    #[schemars(range(min = 1))]
    pub max_iter: u64,
    /// Stops when the centres move less than this.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub tol: f64,
}

/// linfa's ways to start.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LinfaInit {
    /// linfa's k-means++.
    #[serde(rename = "kmeans++")]
    PlusPlus,
    /// k rows at random.
    Random,
}

impl Default for LinfaKmeans {
    fn default() -> Self {
        Self { init: LinfaInit::PlusPlus, restarts: 1, max_iter: 300, tol: 1e-4 }
    }
}

impl Algorithm for LinfaKmeans {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let init = match self.init {
            LinfaInit::PlusPlus => KMeansInit::KMeansPlusPlus,
            LinfaInit::Random => KMeansInit::Random,
        };
        let fitted = KMeans::params_with_rng(context.k, ChaCha8Rng::seed_from_u64(context.rng.random()))
            .init_method(init)
            .n_runs(self.restarts)
            .max_n_iterations(self.max_iter)
            .tolerance(self.tol)
            .fit(&DatasetBase::from(points.view()))
            .map_err(from_linfa)?;
        let labels = fitted.predict(&points.view()).iter().map(|&label| label as i32).collect();
        Ok(Model::with_centers(labels, fitted.centroids().clone()))
    }

    fn keeps_bits(&self) -> bool {
        false
    }
}

/// linfa's Gaussian mixture, as a second opinion.
///
/// It has full covariances only, starts from linfa's k-means, and fails unless it converges within
/// `max_iter`. Held-out rows go to the likeliest component. Its results are outside the promise of the
/// same bits, and a time limit cannot interrupt it.
///
/// Cost: O(n·k·d²) an iteration.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LinfaGmm {
    /// The most iterations.
    #[schemars(range(min = 1))]
    pub max_iter: u64,
    /// Stops when the mean log-likelihood changes by less than this.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub tol: f64,
    /// Added to every variance.
    #[schemars(range(min = 0))]
    pub reg: f64,
}

impl Default for LinfaGmm {
    fn default() -> Self {
        Self { max_iter: 100, tol: 1e-3, reg: 1e-6 }
    }
}

impl Algorithm for LinfaGmm {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let fitted =
            GaussianMixtureModel::params_with_rng(context.k, ChaCha8Rng::seed_from_u64(context.rng.random()))
                .max_n_iterations(self.max_iter)
                .tolerance(self.tol)
                .reg_covariance(self.reg)
                .fit(&DatasetBase::from(points.view()))
                .map_err(from_linfa)?;
        let means = fitted.means().clone();
        let likeliest =
            move |rows: Points| fitted.predict(&rows.view()).iter().map(|&label| label as i32).collect();
        // Components with no row stay, since linfa may yet choose one for a new row.
        let mut model = Model::new(likeliest(points));
        model.centers = Some(means.as_standard_layout().into_owned());
        Ok(model.predicting(move |_, _, rows| likeliest(rows)))
    }

    fn memory(&self, rows: usize, columns: usize, k: usize) -> usize {
        // It keeps several tables of rows by components, and several matrices for each component.
        let matrices = super::linear_memory(k.saturating_mul(2 * columns), columns);
        super::linear_memory(rows, columns + 2 * k).saturating_add(matrices)
    }

    fn keeps_bits(&self) -> bool {
        false
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        matches!(check, Check::FewDistinctRows | Check::IdenticalRows)
            .then_some("linfa refuses a component with no rows")
    }
}

fn from_linfa(error: impl std::fmt::Display) -> Error {
    Error::new(format!("linfa: {error}"))
}
