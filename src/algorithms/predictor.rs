//! How a fitted model places new rows, as plain data. This is part of the format of saved models.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::bisecting::SplitTree;
use super::gmm::{Gaussian, classify};
use super::kprototypes::MixedCost;
use super::random::uniform_labels;
use crate::numeric::neighbors::KdTree;
use crate::numeric::{Deadline, NOISE, Norm, Points, Reduction, Seed, Space, Tiles, first_copies};

/// All that it takes to give new rows their clusters.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Predictor {
    /// The nearest of a centre for each cluster, in a straight line unless there is a `space`.
    NearestCenter { centers: Array2<f64>, space: Option<Space> },
    /// The same in a straight line, for centres that are so far out that only their `offsets` from an `origin`
    /// keep their digits.
    NearestOffset { origin: Array1<f64>, offsets: Array2<f64> },
    /// The cluster of the nearest of some training `rows`, or noise if none is within the `radius`.
    NearestRow { rows: Array2<f64>, labels: Vec<i32>, space: Space, radius: Option<f64> },
    /// The cheapest of a prototype of means and modes for each cluster.
    CheapestPrototype { centers: Array2<f64>, cost: MixedCost },
    /// The likeliest component.
    Mixture(Vec<Gaussian>),
    /// The leaf that a tree of splits leads to.
    SplitTree(SplitTree),
    /// The nearest centre on the leading principal components, of which the centres have some or all.
    Projected { reduction: Reduction, centers: Array2<f64> },
    /// Any of so many clusters, at random.
    Uniform { clusters: usize, seed: Seed },
}

impl Predictor {
    /// The predictor of the `anchors` among the `training` rows, which have these `labels`.
    pub fn nearest_row(
        training: Points,
        labels: &[i32],
        anchors: &[usize],
        space: Space,
        radius: Option<f64>,
    ) -> Self {
        // Copies of a row would all tie, and a search would visit each.
        let firsts = first_copies(Points::of(&training.subset(anchors))).into_iter().enumerate();
        let distinct: Vec<usize> =
            firsts.filter(|(index, first)| index == first).map(|(index, _)| anchors[index]).collect();
        let labels = distinct.iter().map(|&row| labels[row]).collect();
        Self::NearestRow { rows: training.select(&distinct), labels, space, radius }
    }

    pub fn predict(&self, new: Points) -> Vec<i32> {
        match self {
            Self::NearestCenter { centers, space: None } => new.nearest(Points::of(centers), Norm::Squared),
            Self::NearestCenter { centers, space: Some(space) } => Points::of(&space.embed(new))
                .nearest(Points::of(&space.embed(Points::of(centers))), space.norm()),
            Self::NearestOffset { origin, offsets } => {
                Points::of(&(&new.view() - origin)).nearest(Points::of(offsets), Norm::Squared)
            }
            Self::NearestRow { rows, labels, space, radius } => {
                let [known, new] =
                    [Points::of(rows), new].map(|it| KdTree::new(Points::of(&space.embed(it)), space.norm()));
                let nearest = known
                    .nearest_within(&new, radius.unwrap_or(f64::INFINITY), Deadline::default())
                    .expect("only a deadline stops a search");
                nearest.into_iter().map(|found| found.map_or(NOISE, |row| labels[row])).collect()
            }
            Self::CheapestPrototype { centers, cost } => {
                cost.cheapest(&Tiles::new(new), Points::of(centers)).0
            }
            Self::Mixture(components) => classify(components, new),
            Self::SplitTree(tree) => tree.descend(new),
            Self::Projected { reduction, centers } => {
                let leading: Vec<usize> = (0..centers.ncols()).collect();
                let projected = Points::of(&reduction.project(new)).select_columns(&leading);
                Points::of(&projected).nearest(Points::of(centers), Norm::Squared)
            }
            Self::Uniform { clusters, seed } => uniform_labels(*seed, *clusters, new.len()),
        }
    }
}
