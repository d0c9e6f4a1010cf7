//! A Gaussian mixture, fitted by expectation–maximisation.

mod expect;
mod maximize;
mod moments;
#[cfg(test)]
mod tests;

pub(crate) use expect::Gaussian;
pub use maximize::Covariance;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::expect::Mixture;
use self::maximize::Maximizer;
use self::moments::Moments;
use super::kmeans::Lloyd;
use super::model::drop_empty_clusters;
use super::{Algorithm, CentersFile, Context, Kmeans, KmeansInit, Model, Predictor, linear_memory};
use crate::Result;
use crate::catalog::Auto;
use crate::numeric::{ClusterSums, Points, Tiles, matrix};

/// A mixture of k Gaussians, fitted by expectation–maximisation (EM).
///
/// It starts from the weights, means and covariances of a k-means clustering. Each iteration shares every
/// row among the components by their densities, and estimates them again from those shares. From the same
/// start it gives scikit-learn's result. A row, held out or not, goes to its likeliest component, and a
/// component that is likeliest for no training row is dropped. `log_likelihood` is the mean over the rows.
///
/// The defaults are scikit-learn's, apart from `reg` for columns in small units.
///
/// Cost: O(n·k·d²) an iteration, or O(n·k·d) for `diag` and `spherical`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gmm {
    /// The form of the components' covariances.
    pub covariance: Covariance,
    /// A file of k rows, in the data's own units. They are scaled and reduced as the rows are, and the
    /// first clusters are then the rows nearest to each.
    pub centers: Option<CentersFile>,
    /// The number of starts. The one with the highest likelihood is kept.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// The most iterations of one start.
    #[schemars(range(min = 1))]
    pub max_iter: usize,
    /// Stops when the mean log-likelihood changes by less than this. At 0, all iterations are used.
    #[schemars(range(min = 0))]
    pub tol: f64,
    /// Added to every variance, so that no component collapses onto a point. `auto` is 1e-6, or a
    /// thousandth of the column's variance if that is less.
    #[schemars(extend("minimum" = 0))]
    pub reg: Auto<f64>,
}

impl Default for Gmm {
    fn default() -> Self {
        Self {
            covariance: Covariance::Full,
            centers: None,
            restarts: 1,
            max_iter: 100,
            tol: 1e-3,
            reg: Auto::Auto,
        }
    }
}

/// The result of one start.
struct Fitted {
    components: Vec<Gaussian>,
    labels: Vec<i32>,
    log_likelihood: f64,
    iterations: usize,
    converged: bool,
}

impl Gmm {
    /// The first components: one M step on the hard labels of k-means, or of the given centres.
    fn start(
        &self,
        points: Points,
        lloyd: &Lloyd,
        maximizer: &Maximizer,
        context: &mut Context,
    ) -> Result<Vec<Gaussian>> {
        let (centers, max_iter) = match &self.centers {
            Some(file) => (file.centers(points, context)?, 0),
            None => {
                (KmeansInit::PlusPlus.choose(points, lloyd.tiles(), context)?, Kmeans::default().max_iter)
            }
        };
        let mut labels = lloyd.run_watched(centers, max_iter, context, |_, _| ())?.labels;
        let k = drop_empty_clusters(&mut labels, context.k).len();
        let means = ClusterSums::new(points, &labels, k).means();
        let means = Points::of(&means);
        maximizer.components(
            means.rows(),
            Moments::of_clusters(lloyd.tiles(), &labels, means, self.covariance.shape()),
        )
    }

    /// Alternates E and M steps until the mean log-likelihood settles.
    fn run(
        &self,
        mut components: Vec<Gaussian>,
        tiles: &Tiles,
        maximizer: &Maximizer,
        context: &mut Context,
    ) -> Result<Fitted> {
        let rows = tiles.len() as f64;
        let (mut iterations, mut converged, mut before) = (0, false, f64::NEG_INFINITY);
        while iterations < self.max_iter && !converged {
            context.deadline.check()?;
            let (log_likelihood, moments) = Mixture::new(&components).expect(tiles, self.covariance.shape());
            components = maximizer.components(components.iter().map(|one| &one.mean[..]), moments)?;
            converged = (log_likelihood - before).abs() / rows < self.tol;
            (iterations, before) = (iterations + 1, log_likelihood);
            context.evaluations += 1;
            context.record_objective(-log_likelihood / rows);
            context.observe(|| Mixture::new(&components).classify(tiles).1);
        }
        // A last E step makes the labels agree with the components that are returned.
        let (log_likelihood, labels) = Mixture::new(&components).classify(tiles);
        context.evaluations += 1;
        context.record_objective(-log_likelihood / rows);
        Ok(Fitted { components, labels, log_likelihood: log_likelihood / rows, iterations, converged })
    }
}

/// The likeliest of the `components` for each row.
pub(super) fn classify(components: &[Gaussian], rows: Points) -> Vec<i32> {
    Mixture::new(components).classify(&Tiles::new(rows)).1
}

impl Fitted {
    fn into_model(mut self) -> Model {
        let kept = drop_empty_clusters(&mut self.labels, self.components.len());
        let components: Vec<Gaussian> =
            kept.into_iter().map(|index| self.components[index].clone()).collect();
        let means = components.iter().flat_map(|one| one.mean.iter().copied()).collect();
        let mut model = Model::with_centers(self.labels, matrix(means, components[0].mean.len()));
        model.diagnostics.insert("log_likelihood".to_owned(), self.log_likelihood);
        model.after_iterations(self.iterations).with_predictor(Predictor::Mixture(components))
    }
}

impl Algorithm for Gmm {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let (lloyd, maximizer) = (Lloyd::new(points, 0.0), Maximizer::new(self.covariance, self.reg, points));
        let mut attempt = || {
            let first = self.start(points, &lloyd, &maximizer, context)?;
            self.run(first, lloyd.tiles(), &maximizer, context)
        };
        let mut best = attempt()?;
        for _ in 1..if self.is_random() { self.restarts } else { 1 } {
            let next = attempt()?;
            if next.log_likelihood > best.log_likelihood {
                best = next;
            }
        }
        let cut_short = self.tol > 0.0 && !best.converged;
        let mut model = best.into_model();
        if cut_short {
            model.notes.push(format!(
                "the likelihood had not settled after {} iterations; raise `max_iter`",
                self.max_iter
            ));
        }
        Ok(model)
    }

    fn prepare(&mut self) -> Result<()> {
        self.centers.as_mut().map_or(Ok(()), CentersFile::read)
    }

    fn suits(&self, columns: &[String], k: Option<usize>) -> Result<()> {
        self.centers.as_ref().map_or(Ok(()), |file| file.suits(columns, k))
    }

    fn memory(&self, rows: usize, columns: usize, k: usize) -> usize {
        linear_memory(rows, columns).saturating_add(self.covariance.shape().memory(rows, columns, k))
    }

    fn files(&self) -> Vec<PathBuf> {
        self.centers.iter().filter_map(CentersFile::file).collect()
    }

    fn is_random(&self) -> bool {
        self.centers.is_none()
    }
}
