//! What a fit gives back.

use std::borrow::Cow;

use indexmap::IndexMap;
use ndarray::Array2;

use super::{Dendrogram, Predictor};
use crate::numeric::{Distance, Kernel, NOISE, Points, Space};
use crate::{Error, Result};

/// A clustering of the training rows, and a way to place others.
#[derive(Default)]
pub struct Model {
    /// Each training row's cluster, counted from 0, or [`NOISE`].
    pub labels: Vec<i32>,
    /// A centre for each cluster, in the space of the rows that were given.
    pub centers: Option<Array2<f64>>,
    /// How strongly each training row belongs to each cluster, for a soft clustering: a column a cluster.
    pub memberships: Option<Array2<f64>>,
    /// How many iterations it took.
    pub iterations: Option<usize>,
    /// The time of the fit, where that is not the time of the call, as with another program's.
    pub(crate) seconds: Option<f64>,
    /// Named numbers of interest, such as a view's weight or a chosen radius.
    pub diagnostics: IndexMap<String, f64>,
    /// What a reader should know of this fit.
    pub notes: Vec<String>,
    /// The tree of merges, if the algorithm builds one.
    pub(crate) dendrogram: Option<Dendrogram>,
    /// The kernel's principal components, if the algorithm clusters those.
    pub(crate) components: Option<Components>,
    placement: Placement,
}

/// The training rows on the principal components of a kernel.
pub(crate) struct Components {
    pub kernel: Kernel,
    pub rows: Array2<f64>,
    /// Each component's share of the variance.
    pub shares: Vec<f64>,
    /// The share that the first so many were meant to hold.
    pub targets: &'static [(usize, f64)],
}

/// How a model places new rows.
#[derive(Default)]
enum Placement {
    /// With the nearest centre, or if there is none, with the nearest training row.
    #[default]
    Nearest,
    By(Predictor),
    /// With the nearest of some training rows. They are copied only once there is something to predict,
    /// since most fits never have.
    ByRows {
        anchors: Vec<usize>,
        space: Space,
        radius: Option<f64>,
    },
    /// By a function of the model, its training rows and the new rows.
    Custom(Box<PredictFn>),
}

type PredictFn = dyn Fn(&Model, Points, Points) -> Vec<i32> + Send + Sync;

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

    /// Places new rows by a `function` of the model, the training rows and the new rows. Such a model
    /// cannot be saved.
    #[must_use]
    pub fn predicting(
        self,
        function: impl Fn(&Model, Points, Points) -> Vec<i32> + Send + Sync + 'static,
    ) -> Self {
        Self { placement: Placement::Custom(Box::new(function)), ..self }
    }

    pub(super) fn with_predictor(self, predictor: Predictor) -> Self {
        Self { placement: Placement::By(predictor), ..self }
    }

    /// Puts a new row with the nearest in `space` of the training rows `anchors`, which ascend, or in the noise if none
    /// is within `radius`.
    pub(super) fn predicting_by_nearest(
        self,
        space: Space,
        anchors: Vec<usize>,
        radius: Option<f64>,
    ) -> Self {
        Self { placement: Placement::ByRows { anchors, space, radius }, ..self }
    }

    /// The clusters of new `rows`. A model keeps no copy of its `training` rows, so pass them again.
    pub fn predict(&self, training: Points, rows: Points) -> Vec<i32> {
        match &self.placement {
            Placement::Custom(function) => function(self, training, rows),
            _ => self.predictor(training).expect("only a function is no data").predict(rows),
        }
    }

    /// How it places new rows, with all that this needs of the `training` rows. Nothing, if that is a function.
    pub(crate) fn predictor(&self, training: Points) -> Option<Cow<'_, Predictor>> {
        let of_rows = |anchors: &[usize], space, radius| {
            Predictor::nearest_row(training, &self.labels, anchors, space, radius)
        };
        Some(Cow::Owned(match (&self.placement, &self.centers) {
            (Placement::Custom(_), _) => return None,
            (Placement::By(predictor), _) => return Some(Cow::Borrowed(predictor)),
            (Placement::ByRows { anchors, space, radius }, _) => of_rows(anchors, space.clone(), *radius),
            (Placement::Nearest, Some(centers)) if centers.nrows() > 0 => {
                Predictor::NearestCenter { centers: centers.as_standard_layout().into_owned(), space: None }
            }
            (Placement::Nearest, _) => {
                of_rows(&Vec::from_iter(0..training.len()), Space::fit(Distance::Euclidean, training), None)
            }
        }))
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
        if let Some((rows, columns)) = self.memberships.as_ref().map(Array2::dim)
            && (rows != points.len() || i64::from(most) >= columns as i64)
        {
            return fault(format!(
                "memberships of {rows} rows in {columns} clusters, which do not fit its labels"
            ));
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
