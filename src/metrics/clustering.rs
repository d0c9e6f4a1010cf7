//! What a metric is given, and the work that several metrics share.

use std::sync::OnceLock;

use ndarray::Array2;

use super::Undefined;
use super::contingency::Contingency;
use super::groups::Groups;
use crate::numeric::{ClusterSums, Deadline, Points, Scatter};

/// Rows and their labels, ready to be scored. Score one of these by several metrics, and they share their work.
///
/// Labels need not be contiguous. A negative label is noise.
pub struct Clustering<'a> {
    pub(super) points: Points<'a>,
    pub(super) groups: Groups<'a>,
    pub(super) centers: Option<Points<'a>>,
    pub(super) deadline: Deadline,
    pub(super) truth: Option<&'a [i32]>,
    means: OnceLock<Array2<f64>>,
    scatter: OnceLock<Scatter>,
    contingency: OnceLock<Contingency>,
}

impl<'a> Clustering<'a> {
    /// The clustering that gives each row of `points` its label.
    ///
    /// # Panics
    /// If there is not one label a row.
    pub fn new(points: Points<'a>, labels: &'a [i32]) -> Self {
        assert_eq!(labels.len(), points.len(), "a clustering needs one label a row");
        Self {
            points,
            groups: Groups::new(labels),
            centers: None,
            deadline: Deadline::default(),
            truth: None,
            means: OnceLock::new(),
            scatter: OnceLock::new(),
            contingency: OnceLock::new(),
        }
    }

    /// Adds the true class of each row. Rows whose class is negative are left out of the metrics that use it.
    ///
    /// # Panics
    /// If there is not one class a row.
    #[must_use]
    pub fn with_truth(self, truth: &'a [i32]) -> Self {
        assert_eq!(truth.len(), self.points.len(), "the truth needs one class a row");
        Self { truth: Some(truth), contingency: OnceLock::new(), ..self }
    }

    /// Adds the centres that the algorithm returned, for `distance-sum`. Row `i` is the centre of label `i`.
    #[must_use]
    pub fn with_centers(self, centers: Points<'a>) -> Self {
        Self { centers: Some(centers), ..self }
    }

    /// Makes the silhouette, whose time grows with the square of the rows, give up when `deadline` passes.
    #[must_use]
    pub fn with_deadline(self, deadline: &Deadline) -> Self {
        Self { deadline: *deadline, ..self }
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

    pub(super) fn means(&self) -> Result<Points<'_>, Undefined> {
        if self.groups.len() == 0 {
            return Err(Undefined("no row is in a cluster"));
        }
        let compute = || ClusterSums::new(self.points, &self.groups.of_row, self.groups.len()).means();
        Ok(Points::of(self.means.get_or_init(compute)))
    }

    /// How the clusters' rows lie about their means.
    pub(super) fn scatter(&self) -> Result<&Scatter, Undefined> {
        let means = self.means()?;
        Ok(self.scatter.get_or_init(|| Scatter::about(means, self.points, &self.groups.of_row)))
    }

    pub(super) fn contingency(&self) -> Result<&Contingency, Undefined> {
        let truth = self.truth.ok_or(Undefined("the data has no true labels"))?;
        let table = self.contingency.get_or_init(|| Contingency::new(&self.groups, Groups::new(truth)));
        if table.rows == 0 { Err(Undefined("no row has a true class")) } else { Ok(table) }
    }
}
