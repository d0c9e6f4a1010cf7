//! Growing a tree of 2-means splits, and sending new rows down it.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::views::{Views, weighted};
use crate::Result;
use crate::algorithms::kmeans::{Lloyd, Solution};
use crate::algorithms::{Context, Model, Predictor};
use crate::numeric::{ClusterSums, Norm, Points, Tiles, argmax, column_means, column_variances};

/// The most times that one split's view weights are worked out again.
const MOST_REWEIGHTINGS: usize = 30;

/// Chooses two centres from some rows, given their layout.
pub type Start<'a> = &'a dyn Fn(Points, &Tiles, &mut Context) -> Result<Array2<f64>>;

/// How each split is made.
pub struct Bisection<'a> {
    pub start: Start<'a>,
    pub restarts: usize,
    pub max_iter: usize,
    pub tol: f64,
}

/// The splits that were made, in order, and the views in which they were.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SplitTree {
    views: Views,
    splits: Vec<Split>,
}

/// One step of the tree. The rows of `cluster` that are nearer the second centre form the next cluster.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Split {
    cluster: usize,
    factors: Option<Vec<f64>>,
    centers: Array2<f64>,
}

struct Cluster {
    rows: Vec<usize>,
    /// Each view's scatter per dimension about the cluster's mean.
    scatter: Vec<f64>,
    can_split: bool,
}

/// The clusters so far.
struct Growth<'a> {
    points: Points<'a>,
    views: &'a Views,
    /// Each view's scatter before any split.
    total: Vec<f64>,
    clusters: Vec<Cluster>,
    iterations: usize,
}

impl Bisection<'_> {
    pub fn fit(&self, original: Points, views: Views, context: &mut Context) -> Result<Model> {
        let embedded = views.embed(original);
        let mut growth = Growth::new(Points::of(&embedded), &views);
        let mut splits = Vec::new();
        while growth.clusters.len() < context.k
            && let Some(cluster) = growth.widest()
        {
            match self.split(&mut growth, cluster, context)? {
                Some(split) => splits.push(split),
                None => growth.clusters[cluster].can_split = false,
            }
        }

        let labels = growth.labels();
        let centers = ClusterSums::new(original, &labels, growth.clusters.len()).means();
        let mut model = Model::with_centers(labels, centers).after_iterations(growth.iterations);
        if views.len() > 1 {
            let names = views.names().map(|name| format!("weight of {name}"));
            model.diagnostics.extend(names.zip(growth.weights()));
        }
        Ok(model.with_predictor(Predictor::SplitTree(SplitTree { views, splits })))
    }

    /// Splits `cluster` in two, unless one side comes out empty. With several views, 2-means and the
    /// views' weights take turns until the sides settle.
    fn split(&self, growth: &mut Growth, cluster: usize, context: &mut Context) -> Result<Option<Split>> {
        let rows = growth.clusters[cluster].rows.clone();
        let own = growth.points.subset(&rows);
        let mut last: Option<(Split, Vec<i32>)> = None;
        for _ in 0..if growth.views.len() > 1 { MOST_REWEIGHTINGS } else { 1 } {
            let factors = growth.views.factors(&growth.weights());
            let points = weighted(Points::of(&own), factors.as_deref());
            let points = Points::of(&points);
            let resumed = last.as_ref().map(|(_, sides)| ClusterSums::new(points, sides, 2).means());
            let labels_with = |sides: &[i32]| growth.labels_with(cluster, &rows, sides, last.is_some());
            let Solution { labels: sides, centers, iterations, .. } =
                self.two_means(points, resumed, labels_with, context)?.rounded(points);
            growth.iterations += iterations;
            if !(sides.contains(&0) && sides.contains(&1)) {
                break;
            }
            let settled = last.as_ref().is_some_and(|(_, before)| *before == sides);
            growth.divide(cluster, &rows, &sides, last.is_some());
            last = Some((Split { cluster, factors, centers }, sides));
            if settled {
                break;
            }
        }
        Ok(last.map(|(split, _)| split))
    }

    /// The best 2-means of several starts, or the one that is `resumed` from given centres.
    fn two_means(
        &self,
        points: Points,
        resumed: Option<Array2<f64>>,
        labels_with: impl Fn(&[i32]) -> Vec<i32>,
        context: &mut Context,
    ) -> Result<Solution> {
        let lloyd = Lloyd::new(points, self.tol);
        let run = |centers: Array2<f64>, context: &mut Context| {
            lloyd.run_watched(centers, self.max_iter, context, |context, sides| {
                context.observe(|| labels_with(sides))
            })
        };
        if let Some(centers) = resumed {
            return run(centers, context);
        }
        let mut start =
            || run(context.within(2, |context| (self.start)(points, lloyd.tiles(), context))?, context);
        let sse =
            |solution: &Solution| lloyd.tiles().nearest_sum(Points::of(&solution.centers), Norm::Squared);
        let mut best = start()?;
        for _ in 1..self.restarts {
            let next = start()?;
            if sse(&next) < sse(&best) {
                best = next;
            }
        }
        Ok(best)
    }
}

impl<'a> Growth<'a> {
    fn new(points: Points<'a>, views: &'a Views) -> Self {
        let all = Cluster::new(points, views, (0..points.len()).collect());
        Self { points, views, total: all.scatter.clone(), clusters: vec![all], iterations: 0 }
    }

    fn weights(&self) -> Vec<f64> {
        let within = |view: usize| self.clusters.iter().map(|cluster| cluster.scatter[view]).sum();
        Views::weights(&(0..self.views.len()).map(within).collect::<Vec<f64>>(), &self.total)
    }

    /// The cluster with the largest weighted SSE, of those that may yet split.
    fn widest(&self) -> Option<usize> {
        let weights = self.weights();
        let sse = |cluster: &Cluster| -> f64 {
            let sse: f64 =
                cluster.scatter.iter().zip(&weights).map(|(scatter, weight)| scatter * weight).sum();
            if cluster.can_split { sse } else { 0.0 }
        };
        argmax(self.clusters.iter().map(sse)).filter(|&cluster| sse(&self.clusters[cluster]) > 0.0)
    }

    /// Keeps side 0 of `rows` as `cluster`, and makes side 1 the last cluster: a new one, unless this
    /// split is being made `again`.
    fn divide(&mut self, cluster: usize, rows: &[usize], sides: &[i32], again: bool) {
        let [kept, new] =
            [0, 1].map(|side| Cluster::new(self.points, self.views, on_side(rows, sides, side)));
        self.clusters.truncate(self.clusters.len() - usize::from(again));
        self.clusters[cluster] = kept;
        self.clusters.push(new);
    }

    fn labels(&self) -> Vec<i32> {
        label_rows(self.points.len(), self.clusters.iter().map(|cluster| &cluster.rows))
    }

    /// The labels that [`Self::divide`] would lead to.
    fn labels_with(&self, cluster: usize, rows: &[usize], sides: &[i32], again: bool) -> Vec<i32> {
        let mut labels = self.labels();
        let by_side = [cluster, self.clusters.len() - usize::from(again)];
        rows.iter().zip(sides).for_each(|(&row, &side)| labels[row] = by_side[side as usize] as i32);
        labels
    }
}

impl Cluster {
    fn new(points: Points, views: &Views, rows: Vec<usize>) -> Self {
        let own = points.subset(&rows);
        let own = Points::of(&own);
        let variances = views.scatter(&column_variances(own, &column_means(own)));
        Self {
            scatter: variances.iter().map(|variance| variance * rows.len() as f64).collect(),
            rows,
            can_split: true,
        }
    }
}

fn on_side(rows: &[usize], sides: &[i32], side: i32) -> Vec<usize> {
    rows.iter().zip(sides).filter(|&(_, &own)| own == side).map(|(&row, _)| row).collect()
}

fn label_rows<'a>(rows: usize, clusters: impl Iterator<Item = &'a Vec<usize>>) -> Vec<i32> {
    let mut labels = vec![0; rows];
    for (label, members) in clusters.enumerate() {
        members.iter().for_each(|&row| labels[row] = label as i32);
    }
    labels
}

impl SplitTree {
    /// Replays the splits on `new` rows.
    pub fn descend(&self, new: Points) -> Vec<i32> {
        let embedded = self.views.embed(new);
        let points = Points::of(&embedded);
        let mut clusters: Vec<Vec<usize>> = vec![(0..points.len()).collect()];
        for split in &self.splits {
            let rows = std::mem::take(&mut clusters[split.cluster]);
            let own = points.subset(&rows);
            let own = weighted(Points::of(&own), split.factors.as_deref());
            let sides = Points::of(&own).nearest(Points::of(&split.centers), Norm::Squared);
            clusters[split.cluster] = on_side(&rows, &sides, 0);
            clusters.push(on_side(&rows, &sides, 1));
        }
        label_rows(points.len(), clusters.iter())
    }
}
