//! What a metric is given, and the work that several metrics share.

use std::sync::OnceLock;

use ndarray::Array2;

use super::Undefined;
use super::contingency::Contingency;
use super::groups::Groups;
use super::information::{Entropies, expected_information};
use super::pairs::Pairs;
use super::retrieval::Retrieval;
use crate::data::Input;
use crate::numeric::{ClusterSums, Deadline, Norm, Points, Scatter, Space};

/// Rows and their labels, ready to be scored. Score one of these by several metrics, and they share their work.
///
/// Labels need not be contiguous. A negative label is noise.
pub struct Clustering<'a> {
    input: Input<'a>,
    pub(super) points: Points<'a>,
    pub(super) groups: Groups<'a>,
    pub(super) centers: Option<Points<'a>>,
    pub(super) deadline: Deadline,
    truth: Option<&'a [i32]>,
    means: OnceLock<Array2<f64>>,
    /// Mixed rows, mapped so that the Manhattan distance between them is Gower's.
    embedded: OnceLock<Option<Array2<f64>>>,
    scatter: OnceLock<Scatter>,
    pub(super) silhouette: OnceLock<Result<f64, Undefined>>,
    against_truth: AgainstTruth,
}

/// Where an index gets the distance between two rows.
pub(super) enum Distances<'a> {
    Measured(Points<'a>, Norm),
    /// From this square matrix.
    Given(Points<'a>),
}

/// The shared work that holds only for one list of true classes.
#[derive(Default)]
struct AgainstTruth {
    contingency: OnceLock<Contingency>,
    pairs: OnceLock<Pairs>,
    entropies: OnceLock<Entropies>,
    expected_information: OnceLock<f64>,
    retrieval: OnceLock<Result<Retrieval, Undefined>>,
}

impl<'a> Clustering<'a> {
    /// The clustering that gives each row of `input` its label. The silhouettes and the Dunn index take Gower's
    /// distance between mixed rows. A metric that needs measurements has no value for other input.
    ///
    /// # Panics
    /// If there is not one label a row.
    pub fn new(input: impl Into<Input<'a>>, labels: &'a [i32]) -> Self {
        let input = input.into();
        let points = input.values();
        assert_eq!(labels.len(), points.len(), "a clustering needs one label a row");
        Self {
            input,
            points,
            embedded: OnceLock::new(),
            groups: Groups::new(labels),
            centers: None,
            deadline: Deadline::default(),
            truth: None,
            means: OnceLock::new(),
            scatter: OnceLock::new(),
            silhouette: OnceLock::new(),
            against_truth: AgainstTruth::default(),
        }
    }

    /// Adds the true class of each row. Rows whose class is negative are left out of the metrics that use it.
    ///
    /// # Panics
    /// If there is not one class a row.
    #[must_use]
    pub fn with_truth(self, truth: &'a [i32]) -> Self {
        assert_eq!(truth.len(), self.points.len(), "the truth needs one class a row");
        Self { truth: Some(truth), against_truth: AgainstTruth::default(), ..self }
    }

    /// Adds the centres that the algorithm returned, for `distance-sum`. Row `i` is the centre of label `i`.
    #[must_use]
    pub fn with_centers(self, centers: Points<'a>) -> Self {
        Self { centers: Some(centers), ..self }
    }

    /// Makes the silhouettes, the Dunn and centroid indices and the retrieval areas give up when `deadline` passes.
    #[must_use]
    pub fn with_deadline(self, deadline: &Deadline) -> Self {
        // Work that ran out of time under an earlier deadline must not be kept.
        Self {
            deadline: *deadline,
            silhouette: OnceLock::new(),
            against_truth: AgainstTruth::default(),
            ..self
        }
    }

    /// The size of each cluster that has rows, in the order of their labels. Noise is not a cluster.
    pub fn sizes(&self) -> &[usize] {
        &self.groups.sizes
    }

    /// The one-to-one matching behind `accuracy`, as (cluster label, class label) in the order of the clusters.
    /// A cluster is left out if it shares no row with a class that is still free.
    ///
    /// # Errors
    /// If no row has a true class.
    pub fn matching(&self) -> Result<Vec<(i32, i32)>, Undefined> {
        let table = self.contingency()?;
        let matched = table.most_rows_matched();
        Ok(matched.map(|it| (self.groups.labels[it.cluster], table.class_labels[it.class])).collect())
    }

    pub(super) fn distances(&self) -> Result<Distances<'_>, Undefined> {
        match self.input {
            Input::Rows(points) => Ok(Distances::Measured(points, Norm::Euclidean)),
            Input::Mixed { values, is_categorical } => {
                let embed = || Some(Space::of_mixed(values, is_categorical).ok()?.embed(values).into_owned());
                let embedded = self.embedded.get_or_init(embed).as_ref();
                let embedded = embedded.ok_or(Undefined("there are too many categories for the memory"))?;
                Ok(Distances::Measured(Points::of(embedded), Norm::Manhattan))
            }
            Input::Distances(matrix) if matrix.columns() == matrix.len() => Ok(Distances::Given(matrix)),
            Input::Distances(_) => Err(Undefined("the matrix of distances is not square")),
        }
    }

    /// The rows, if they are all measurements.
    pub(super) fn measurements(&self) -> Result<Points<'a>, Undefined> {
        match self.input {
            Input::Rows(points) => Ok(points),
            _ => Err(Undefined("it needs rows of measurements")),
        }
    }

    pub(super) fn means(&self) -> Result<Points<'_>, Undefined> {
        self.measurements()?;
        if self.groups.len() == 0 {
            return Err(Undefined::NO_CLUSTER);
        }
        let compute = || ClusterSums::new(self.points, &self.groups.of_row, self.groups.len()).means();
        Ok(Points::of(self.means.get_or_init(compute)))
    }

    /// How the clusters' rows lie about their means.
    pub(super) fn scatter(&self) -> Result<&Scatter, Undefined> {
        let means = self.means()?;
        Ok(self.scatter.get_or_init(|| Scatter::about(means, self.points, &self.groups.of_row)))
    }

    pub(super) fn truth(&self) -> Result<&[i32], Undefined> {
        self.truth.ok_or(Undefined("the data has no true labels"))
    }

    pub(super) fn contingency(&self) -> Result<&Contingency, Undefined> {
        let truth = self.truth()?;
        let table =
            self.against_truth.contingency.get_or_init(|| Contingency::new(&self.groups, Groups::new(truth)));
        if table.rows == 0 { Err(Undefined::NO_CLASS) } else { Ok(table) }
    }

    pub(super) fn pairs(&self) -> Result<Pairs, Undefined> {
        self.once_from_table(&self.against_truth.pairs, Pairs::new)
    }

    pub(super) fn entropies(&self) -> Result<Entropies, Undefined> {
        self.once_from_table(&self.against_truth.entropies, Entropies::new)
    }

    pub(super) fn expected_information(&self) -> Result<f64, Undefined> {
        self.once_from_table(&self.against_truth.expected_information, expected_information)
    }

    pub(super) fn retrieval(&self) -> Result<&Retrieval, Undefined> {
        self.against_truth
            .retrieval
            .get_or_init(|| self.measurements().and_then(|_| Retrieval::of(self)))
            .as_ref()
            .map_err(|&reason| reason)
    }

    fn once_from_table<T: Copy>(
        &self,
        kept: &OnceLock<T>,
        work: fn(&Contingency) -> T,
    ) -> Result<T, Undefined> {
        let table = self.contingency()?;
        Ok(*kept.get_or_init(|| work(table)))
    }
}
