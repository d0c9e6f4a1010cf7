//! What a fit gives back.

use indexmap::IndexMap;
use ndarray::Array2;

use crate::exhibit::Exhibit;
use crate::numeric::neighbors::KdTree;
use crate::numeric::{Deadline, NOISE, Norm, Points, Space, first_copies};
use crate::{Error, Result};

/// A clustering of the training rows, and a rule for placing others.
#[derive(Default)]
pub struct Model {
    /// Each training row's cluster, counted from 0, or [`NOISE`].
    pub labels: Vec<i32>,
    /// A centre for each cluster, in the space of the rows that were given.
    pub centers: Option<Array2<f64>>,
    /// How many iterations it took.
    pub iterations: Option<usize>,
    /// The time of the fit, where that is not the time of the call, as with another program's.
    pub(crate) seconds: Option<f64>,
    /// Named numbers of interest, such as a view's weight or a chosen radius.
    pub diagnostics: IndexMap<String, f64>,
    /// What a reader should know of this fit.
    pub notes: Vec<String>,
    /// Tables and figures of this fit, if [`Context::wants_exhibits`](super::Context::wants_exhibits).
    pub(crate) exhibits: Vec<Exhibit>,
    rule: Option<Box<Rule>>,
}

/// Labels for new rows, from the model, its training rows and the new rows.
type Rule = dyn Fn(&Model, Points, Points) -> Vec<i32> + Send + Sync;

impl Model {
    /// A model that puts a new row in the cluster of the nearest training row.
    pub fn new(labels: Vec<i32>) -> Self {
        Self { labels, ..Self::default() }
    }

    /// A model that puts a new row with the nearest of `centers`. Centres with no row are dropped,
    /// and the clusters renumbered.
    pub fn with_centers(mut labels: Vec<i32>, mut centers: Array2<f64>) -> Self {
        let kept = drop_empty_clusters(&mut labels, centers.nrows());
        if kept.len() < centers.nrows() || !centers.is_standard_layout() {
            centers = Points::of(&centers.as_standard_layout()).select(&kept);
        }
        Self { labels, centers: Some(centers), ..Self::default() }
    }

    /// Sets the number of iterations.
    #[must_use]
    pub fn after_iterations(self, iterations: usize) -> Self {
        Self { iterations: Some(iterations), ..self }
    }

    /// Replaces the rule for new rows. It is given the model, the training rows and the new rows.
    #[must_use]
    pub fn predicting(
        self,
        rule: impl Fn(&Model, Points, Points) -> Vec<i32> + Send + Sync + 'static,
    ) -> Self {
        Self { rule: Some(Box::new(rule)), ..self }
    }

    /// Puts a new row with the nearest in `space` of the training rows `anchors`, which ascend, or in the noise if none
    /// is within `radius`.
    pub(super) fn predicting_by_nearest(self, space: Space, anchors: Vec<usize>, radius: f64) -> Self {
        self.predicting(move |model, training, rows| {
            let tree_of = |rows: Points| KdTree::new(Points::of(&space.embed(rows)), space.norm());
            // Copies of a row would all tie, and a search would visit each.
            let firsts = first_copies(Points::of(&training.subset(&anchors))).into_iter().enumerate();
            let distinct: Vec<usize> =
                firsts.filter(|(index, first)| index == first).map(|(index, _)| anchors[index]).collect();
            let nearest = tree_of(Points::of(&training.subset(&distinct)))
                .nearest_within(&tree_of(rows), radius, Deadline::default())
                .expect("only a deadline stops a search");
            nearest
                .into_iter()
                .map(|found| found.map_or(NOISE, |index| model.labels[distinct[index]]))
                .collect()
        })
    }

    /// The clusters of new `rows`. A model keeps no copy of its `training` rows, so pass them again.
    pub fn predict(&self, training: Points, rows: Points) -> Vec<i32> {
        let nearest = |others: Points| rows.nearest(others, Norm::Squared);
        match (&self.rule, &self.centers) {
            (Some(rule), _) => rule(self, training, rows),
            (None, Some(centers)) if centers.nrows() > 0 => nearest(Points::of(centers)),
            _ => nearest(training).into_iter().map(|row| self.labels[row as usize]).collect(),
        }
    }

    pub(super) fn check(&self, points: Points) -> Result<()> {
        let fault = |what: String| Err(Error::new(format!("the algorithm returned {what}")));
        if self.labels.len() != points.len() {
            return fault(format!("{} labels for {} rows", self.labels.len(), points.len()));
        }
        let (least, most) =
            self.labels.iter().fold((0, NOISE), |(least, most), &l| (least.min(l), most.max(l)));
        if least < NOISE {
            return fault(format!("the label {least}, but clusters count from 0 and noise is -1"));
        }
        match &self.centers {
            Some(centers) if centers.ncols() != points.columns() => {
                fault(format!("centres of {} columns for rows of {}", centers.ncols(), points.columns()))
            }
            Some(centers) if i64::from(most) >= centers.nrows() as i64 => {
                fault(format!("the label {most}, but only {} centres", centers.nrows()))
            }
            Some(centers) if !centers.iter().all(|value| value.is_finite()) => {
                fault("a centre that is not finite".to_owned())
            }
            None if i64::from(most) >= points.len() as i64 => {
                fault(format!("the label {most} for {} rows, but clusters count from 0", points.len()))
            }
            _ => Ok(()),
        }
    }
}

/// Renumbers those of the clusters `0..k` that have rows, and returns their old numbers.
/// A label out of range is left for [`Model::check`] to report.
pub(super) fn drop_empty_clusters(labels: &mut [i32], k: usize) -> Vec<usize> {
    let (mut used, mut unseen) = (vec![false; k], k);
    for &label in labels.iter() {
        if let Some(used @ false) = used.get_mut(label as usize) {
            (*used, unseen) = (true, unseen - 1);
            if unseen == 0 {
                return (0..k).collect();
            }
        }
    }
    let kept: Vec<usize> = (0..k).filter(|&cluster| used[cluster]).collect();
    for label in labels {
        if let Ok(position) = kept.binary_search(&(*label as usize)) {
            *label = position as i32;
        }
    }
    kept
}
