//! Groups of columns, each with its own whitening and weight.

use std::ops::Range;

use indexmap::IndexMap;
use ndarray::{Array2, CowArray, Ix2, s};
use serde::{Deserialize, Serialize};

use crate::numeric::{LinearMap, Points};

/// A view's scatter counts as at least this share of what it was before any split. Otherwise a view
/// that one split explains fully, such as a yes-or-no column, would take all the weight.
const SCATTER_FLOOR: f64 = 0.01;

/// The views of a dataset. Embedded rows hold them side by side.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Views(Vec<View>);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct View {
    name: String,
    /// The dataset's columns that are in it.
    columns: Vec<usize>,
    whitening: Option<LinearMap>,
    /// Its place in an embedded row.
    span: Range<usize>,
}

impl Views {
    /// One view of all the columns, as they are.
    pub fn whole(points: Points) -> Self {
        let all = 0..points.columns();
        Self(vec![View {
            name: "all".to_owned(),
            columns: all.clone().collect(),
            whitening: None,
            span: all,
        }])
    }

    /// Fits the named groups of columns to the training rows. `None` if one is too wide to whiten.
    pub fn fit(points: Points, groups: &IndexMap<String, Vec<usize>>, whiten: bool) -> Option<Self> {
        let mut views: Vec<View> = Vec::new();
        for (name, columns) in groups.clone() {
            let whitening =
                whiten.then(|| LinearMap::whitening(Points::of(&points.select_columns(&columns))));
            let width = whitening.as_ref().map_or(columns.len(), LinearMap::outputs);
            // At a rank of n − 1, whitened rows are the corners of a regular simplex.
            if whiten && width > 1 && 10 * width >= 9 * (points.len() - 1) {
                return None;
            }
            let start = views.last().map_or(0, |view| view.span.end);
            views.push(View { name, columns, whitening, span: start..start + width });
        }
        Some(Self(views))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|view| view.name.as_str())
    }

    pub fn embed<'a>(&self, points: Points<'a>) -> CowArray<'a, f64, Ix2> {
        if let [View { whitening: None, columns, .. }] = &self.0[..]
            && columns.iter().copied().eq(0..points.columns())
        {
            return points.view().into();
        }
        let mut embedded = Array2::zeros((points.len(), self.0.last().map_or(0, |view| view.span.end)));
        for view in &self.0 {
            let own = points.select_columns(&view.columns);
            let own =
                view.whitening.as_ref().map(|whitening| whitening.apply(Points::of(&own))).unwrap_or(own);
            embedded.slice_mut(s![.., view.span.clone()]).assign(&own);
        }
        embedded.into()
    }

    /// Each view's scatter per dimension, from that of each embedded column.
    pub fn scatter(&self, by_column: &[f64]) -> Vec<f64> {
        self.0
            .iter()
            .map(|view| by_column[view.span.clone()].iter().sum::<f64>() / view.span.len() as f64)
            .collect()
    }

    /// The weights 1/(2√D) that descend Σ√D, scaled to add up to 1. `within` is each view's scatter
    /// now, and `total` that before any split. A constant view gets no weight.
    pub fn weights(within: &[f64], total: &[f64]) -> Vec<f64> {
        let weight = |(&within, &total): (&f64, &f64)| {
            if total > 0.0 { 1.0 / within.max(SCATTER_FLOOR * total).sqrt() } else { 0.0 }
        };
        let weights: Vec<f64> = within.iter().zip(total).map(weight).collect();
        let sum: f64 = weights.iter().sum();
        weights.iter().map(|weight| if sum > 0.0 { weight / sum } else { 1.0 / total.len() as f64 }).collect()
    }

    /// What to multiply each embedded column by, so that squared distances carry the `weights`.
    /// One view needs no weighting.
    pub fn factors(&self, weights: &[f64]) -> Option<Vec<f64>> {
        let factor = |(view, weight): (&View, &f64)| {
            std::iter::repeat_n((weight / view.span.len() as f64).sqrt(), view.span.len())
        };
        (self.len() > 1).then(|| self.0.iter().zip(weights).flat_map(factor).collect())
    }
}

/// `points` with each column multiplied by its factor.
pub fn weighted<'a>(points: Points<'a>, factors: Option<&[f64]>) -> CowArray<'a, f64, Ix2> {
    match factors {
        Some(factors) => (&points.view() * &ndarray::aview1(factors)).into(),
        None => points.view().into(),
    }
}
