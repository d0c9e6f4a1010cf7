//! The algorithm trait, the registry, and one file or folder for each algorithm.

mod ant_colony;
mod bisecting;
mod by_distance;
mod command;
pub(crate) mod conformance;
mod context;
mod dbscan;
mod gmm;
mod hierarchical;
mod kmeans;
mod kpag;
mod kprototypes;
mod linfa;
mod model;
mod pam;
mod predictor;
mod random;
mod swarm;

pub use ant_colony::AntColony;
pub use bisecting::{BisectingKmeans, MultiviewKmeans, ViewDistance, ViewInit};
pub use conformance::Check;
pub use context::Context;
pub use dbscan::Dbscan;
pub use gmm::{Covariance, Gmm};
pub use hierarchical::{Hierarchical, Linkage};
pub use kmeans::{CentersFile, Kmeans, KmeansInit};
pub use kpag::Kpag;
pub use kprototypes::Kprototypes;
pub use model::Model;
pub use pam::{Pam, PamInit, Swap};
pub use swarm::{
    Firefly, FireflyMemory, FireflyStep, Fitness, Genetic, ParticleSwarm, SwarmInit, SwarmKmeans,
};

pub use crate::catalog::Auto;

pub(crate) use hierarchical::Dendrogram;
pub(crate) use kmeans::Lloyd;
pub(crate) use model::Components;
pub(crate) use predictor::Predictor;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::catalog::Entry;
use crate::data::{Input, InputKind};
use crate::numeric::Points;
use crate::{Error, Result};

/// The algorithms that come with recluster.
pub(crate) fn built_in() -> Vec<Entry<dyn Algorithm>> {
    vec![
        entry::<Kmeans>("kmeans"),
        entry::<Kprototypes>("kprototypes"),
        entry::<Pam>("pam"),
        entry::<Dbscan>("dbscan"),
        entry::<Hierarchical>("hierarchical"),
        entry::<BisectingKmeans>("bisecting-kmeans"),
        entry::<MultiviewKmeans>("multiview-kmeans"),
        entry::<Gmm>("gmm"),
        entry::<SwarmKmeans<ParticleSwarm>>("pso-kmeans"),
        entry::<SwarmKmeans<Genetic>>("ga-kmeans"),
        entry::<SwarmKmeans<Firefly>>("ffa-kmeans"),
        entry::<AntColony>("ant-colony"),
        entry::<Kpag>("kpag"),
        entry::<random::Random>("random"),
        entry::<linfa::LinfaKmeans>("linfa-kmeans"),
        entry::<linfa::LinfaGmm>("linfa-gmm"),
        entry::<dbscan::LinfaDbscan>("linfa-dbscan"),
        entry::<command::Command>("command"),
        entry::<command::Sklearn>("sklearn"),
    ]
}

/// The registry entry of an algorithm whose fields are its parameters.
pub(crate) fn entry<A>(name: &'static str) -> Entry<dyn Algorithm>
where
    A: Algorithm + Serialize + DeserializeOwned + JsonSchema + 'static,
{
    Entry::new(name, |algorithm: A| -> Box<dyn Algorithm> { Box::new(algorithm) })
}

/// A way to cluster rows. It never sees their true classes, and never scores itself.
pub trait Algorithm: Send + Sync {
    /// Clusters `points`: finite values in at least `context.k` rows. Call it through [`fit`].
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model>;

    /// Whether it can cluster this `kind` of input. The planner refuses any other.
    fn takes(&self, kind: &InputKind) -> bool {
        *kind == InputKind::Rows
    }

    /// Clusters any input that it [takes](Self::takes). One that takes more than rows must write this.
    fn fit_input(&self, input: Input, context: &mut Context) -> Result<Model> {
        match input {
            Input::Rows(points) => self.fit(points, context),
            _ => Err(Error::new("this algorithm clusters only rows of measurements")),
        }
    }

    /// Checks how the parameters go together, and reads any file that they name.
    /// It is called once, before any run.
    fn prepare(&mut self) -> Result<()> {
        Ok(())
    }

    /// Checks that the parameters suit a dataset's `columns`, and `k`, before any run.
    fn suits(&self, _columns: &[String], _k: Option<usize>) -> Result<()> {
        Ok(())
    }

    /// Checks that the parameters still hold where a dataset's `reduce` puts components in place of its columns.
    fn suits_components(&self) -> Result<()> {
        Ok(())
    }

    /// Every file whose content decides the result. A stored run is reused only while they are unchanged.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The versions of any other software that decides the result. A stored run is reused only while
    /// this text is unchanged.
    fn installation(&self) -> Option<String> {
        None
    }

    /// What it would start, in words, if it runs a program that the experiment names.
    /// The planner refuses it unless commands are allowed.
    fn starts(&self) -> Option<String> {
        None
    }

    /// About how many bytes a fit needs at its peak.
    fn memory(&self, rows: usize, columns: usize, _k: usize) -> usize {
        linear_memory(rows, columns)
    }

    /// Whether it must be told the number of clusters.
    fn takes_k(&self) -> bool {
        true
    }

    /// Whether it cannot do without that number. If it can, and there is none, `context.k` is 0.
    fn needs_k(&self) -> bool {
        self.takes_k()
    }

    /// Whether its result depends on the seed.
    fn is_random(&self) -> bool {
        true
    }

    /// Whether it gives the same bits on any machine and at any thread count.
    fn keeps_bits(&self) -> bool {
        true
    }

    /// Why a conformance check does not apply to it, if it does not.
    fn exemption(&self, _check: Check) -> Option<&'static str> {
        None
    }
}

/// The bytes in a few copies of the rows, and a few numbers for each.
fn linear_memory(rows: usize, columns: usize) -> usize {
    rows.saturating_mul(3 * columns + 8).saturating_mul(size_of::<f64>())
}

/// Fits `algorithm`, and checks what goes in and what comes out.
pub fn fit<'a>(
    algorithm: &dyn Algorithm,
    input: impl Into<Input<'a>>,
    context: &mut Context,
) -> Result<Model> {
    let input = input.into();
    let (k, rows) = (context.k, input.values().len());
    if rows == 0 {
        return Err(Error::new("there are no rows to cluster"));
    }
    let columns = input.values().columns();
    match input {
        Input::Distances(_) if columns != rows => {
            return Err(Error::new(format!("a matrix of distances must be square, not {rows} by {columns}")));
        }
        Input::Mixed { is_categorical, .. } if is_categorical.len() != columns => {
            return Err(Error::new("mixed rows must say of each column whether it holds categories"));
        }
        _ => {}
    }
    if algorithm.takes_k() && !(usize::from(algorithm.needs_k())..=rows).contains(&k) {
        return Err(Error::new(format!("k is {k}, but must be from 1 to the number of rows, {rows}")));
    }
    let model = algorithm.fit_input(input, context)?;
    model.check(input.values())?;
    Ok(model)
}
