//! Bisection with whitening, density starts and weighted views.

use indexmap::IndexMap;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tree::Bisection;
use super::views::Views;
use crate::algorithms::{Algorithm, Context, KmeansInit, Model};
use crate::numeric::{Norm, Points, Tiles, argmax, argmin, parallel, sample};
use crate::{Error, Result};

/// Above this many rows, densities are worked out on a sample of this size.
const DENSITY_SAMPLE: usize = 1000;

/// Bisecting k-means over whitened, weighted views (Gao and Gao, 2025).
///
/// From that paper: bisection of the cluster with the largest SSE, the Mahalanobis distance, starts
/// chosen by density, and several views of each row.
///
/// Ours: each view is whitened once, by the covariance of all training rows, with a pseudo-inverse
/// where that is singular. If a view's rank is 90% or more of the row count, its whitened rows would be
/// equally far apart, so no view is whitened and the run's note says so. Density is the inverse mean distance to the ⌈√n⌉ nearest
/// rows, within a sample of 1,000 when there are more. The paper gives no joint objective, so we
/// descend Σ√D, where D is a view's within-cluster scatter per dimension: each split alternates
/// 2-means with weights 1/(2√D), where D counts as at least 1% of the view's total scatter. The
/// weights are reported. Held-out rows go down the tree of splits.
///
/// Cost: O(n·d²) to whiten, then O(n·d) an iteration at each level of the tree.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MultiviewKmeans {
    /// The distance within a view.
    pub distance: ViewDistance,
    /// How each 2-means starts.
    pub init: ViewInit,
    /// Named lists of columns. Without them, the dataset's views are used, or else one of all columns.
    pub views: Option<IndexMap<String, Vec<String>>>,
    /// The number of starts of each 2-means, with `init: random`. The best is kept.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// The most iterations of one 2-means.
    #[schemars(range(min = 1))]
    pub max_iter: usize,
    /// As for `kmeans`, within the cluster that is split.
    #[schemars(range(min = 0))]
    pub tol: f64,
}

/// The distance within a view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ViewDistance {
    /// Each view is whitened.
    Mahalanobis,
    /// The columns are taken as they are.
    Euclidean,
}

/// How each split of multi-view k-means starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ViewInit {
    /// The densest row, then the row with the largest density × distance from it.
    Density,
    /// Two rows at random.
    Random,
}

impl Default for MultiviewKmeans {
    fn default() -> Self {
        let (distance, init) = (ViewDistance::Mahalanobis, ViewInit::Density);
        Self { distance, init, views: None, restarts: 1, max_iter: 300, tol: 0.0 }
    }
}

impl Algorithm for MultiviewKmeans {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let groups = match self.views.as_ref().or(context.views).filter(|views| !views.is_empty()) {
            Some(views) => positions(views, context.columns)?,
            None => IndexMap::from([("all".to_owned(), (0..points.columns()).collect())]),
        };
        let as_asked = Views::fit(points, &groups, self.distance == ViewDistance::Mahalanobis);
        let note = as_asked.is_none().then(|| {
            "a view has too many columns for its rows to be whitened, so the distance is Euclidean".to_owned()
        });
        let views =
            as_asked.or_else(|| Views::fit(points, &groups, false)).expect("any view can be left as it is");
        let bisection = Bisection {
            start: &|points, tiles, context| match self.init {
                ViewInit::Density => Ok(densest_pair(points, tiles, context)),
                ViewInit::Random => KmeansInit::Random.choose(points, tiles, context),
            },
            restarts: if self.init == ViewInit::Random { self.restarts } else { 1 },
            max_iter: self.max_iter,
            tol: self.tol,
        };
        let mut model = bisection.fit(points, views, context)?;
        model.notes.extend(note);
        Ok(model)
    }

    fn suits(&self, columns: &[String], _: Option<usize>) -> Result<()> {
        self.views.as_ref().map_or(Ok(()), |views| positions(views, columns).map(drop))
    }

    fn suits_components(&self) -> Result<()> {
        if self.views.as_ref().is_none_or(IndexMap::is_empty) {
            return Ok(());
        }
        Err(Error::new("`views` names columns, which the dataset's `reduce` replaces by components")
            .help("remove `views` or `reduce`"))
    }
}

/// The views, with positions in place of the names of `columns`.
fn positions(
    views: &IndexMap<String, Vec<String>>,
    columns: &[String],
) -> Result<IndexMap<String, Vec<usize>>> {
    let position = |name: &String| crate::input::column_position(columns, name);
    let view = |(view, names): (&String, &Vec<String>)| {
        if names.is_empty() {
            return Err(Error::new(format!("view `{view}` has no columns")));
        }
        Ok((view.clone(), names.iter().map(position).collect::<Result<_>>()?))
    };
    views.iter().map(view).collect()
}

pub(super) fn densest_pair(points: Points, tiles: &Tiles, context: &mut Context) -> Array2<f64> {
    if points.len() > DENSITY_SAMPLE {
        let rows = points.select(&sample(points.len(), DENSITY_SAMPLE, &mut context.rng));
        return densest_pair(Points::of(&rows), &Tiles::new(Points::of(&rows)), context);
    }
    let neighbours = ((points.len() as f64).sqrt().ceil() as usize).min(points.len() - 1);
    // The sum ranks rows as the mean does. It takes in the row itself, at distance 0.
    let sparseness = |row: &[f64]| -> f64 {
        let mut squares: Vec<u64> =
            tiles.distances_to(row, Norm::Squared).into_iter().map(f64::to_bits).collect();
        squares.select_nth_unstable(neighbours);
        squares[..=neighbours].sort_unstable();
        squares[..=neighbours].iter().map(|&bits| f64::from_bits(bits).sqrt()).sum()
    };
    let of_rows = |rows| points.slice(rows).rows().map(sparseness).collect::<Vec<f64>>();
    let sparseness =
        parallel::map_ranges(points.len(), 64, points.len() * (points.columns() + 24), of_rows).concat();
    let first = argmin(sparseness.iter().copied()).unwrap_or(0);
    let distances = tiles.distances_to(points.row(first), Norm::Euclidean);
    let merit =
        |(&distance, sparseness): (&f64, &f64)| if distance > 0.0 { distance / sparseness } else { 0.0 };
    points.select(&[first, argmax(distances.iter().zip(&sparseness).map(merit)).unwrap_or(0)])
}
