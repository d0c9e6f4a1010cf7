//! Everything that an experiment file can name.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::algorithms::{self, Algorithm};
use crate::catalog::{Entry, Params};
use crate::data::generators::{self, Generator};
use crate::metrics::{self, Metric};
use crate::studies::{self, Study};

/// The algorithms, metrics, datasets and studies that experiments can name.
/// The default holds the built-in ones. One that is added under a name in use takes its place.
pub struct Registry {
    pub(crate) algorithms: Vec<Entry<dyn Algorithm>>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) datasets: Vec<Entry<dyn Generator>>,
    pub(crate) studies: Vec<Entry<dyn Study>>,
    /// Whether an experiment may start the programs that it names. It may be a stranger's file.
    pub(crate) allow_commands: bool,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            algorithms: algorithms::built_in(),
            metrics: [metrics::BUILT_IN, &metrics::AREAS].concat(),
            datasets: generators::built_in(),
            studies: studies::built_in(),
            allow_commands: false,
        }
    }
}

impl Registry {
    /// The names of the metrics, and of the other numbers that every run has.
    pub(super) fn metric_names(&self) -> impl Iterator<Item = &'static str> {
        self.metrics
            .iter()
            .map(|metric| metric.name)
            .chain(super::Measure::OF_EVERY_RUN.map(|(name, ..)| name))
    }

    /// The names of the algorithms.
    pub fn algorithm_names(&self) -> impl Iterator<Item = &'static str> {
        self.algorithms.iter().map(|entry| entry.name)
    }

    /// The algorithm of this name with its default parameters, ready for [`algorithms::fit`].
    ///
    /// # Errors
    /// If there is none, or one of its parameters has no default.
    pub fn default_algorithm(&self, name: &str) -> Result<Box<dyn Algorithm>> {
        let (mut algorithm, _) = Entry::find(&self.algorithms, "algorithm", name)?.build(Params::new())?;
        algorithm.prepare().map(|()| algorithm)
    }

    /// The metrics.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// Adds an algorithm whose fields are its parameters.
    #[must_use]
    pub fn algorithm<A>(mut self, name: &'static str) -> Self
    where
        A: Algorithm + Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.algorithms.retain(|entry| entry.name != name);
        self.algorithms.push(algorithms::entry::<A>(name));
        self
    }

    /// Lets `command` and `sklearn` entries start the programs that they name. Do so only for experiments
    /// that you trust.
    #[must_use]
    pub fn allowing_commands(self) -> Self {
        Self { allow_commands: true, ..self }
    }

    /// Adds a metric.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metrics.retain(|other| other.name != metric.name);
        self.metrics.push(metric);
        self
    }

    /// Adds a dataset whose fields are its parameters.
    #[must_use]
    pub fn dataset<G>(mut self, name: &'static str) -> Self
    where
        G: Generator + Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.datasets.retain(|entry| entry.name != name);
        self.datasets.push(generators::entry::<G>(name));
        self
    }
}
