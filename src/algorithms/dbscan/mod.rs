//! DBSCAN: find the core points, connect those that are neighbours, and attach the border points.

mod connect;
mod linfa;
mod matrix;
#[cfg(test)]
mod tests;

pub(super) use self::linfa::LinfaDbscan;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::connect::connected_components;
use super::by_distance::Distances;
use super::{Algorithm, Context, Model};
use crate::algorithms::conformance::Check;
use crate::catalog::Auto;
use crate::data::{Input, InputKind, check_magnitude};
use crate::numeric::neighbors::KdTree;
use crate::numeric::{Deadline, Distance, NOISE, Norm, Points, Space, argmax};
use crate::{Error, Result};

/// DBSCAN, which finds dense regions of any shape and calls the other rows noise.
///
/// A core point has `min_points` rows within `eps`, and core points within `eps` of each other share a
/// cluster (Ester, Kriegel, Sander and Xu, 1996). The original gives a border point to whichever cluster
/// reaches it first. Here it goes to its nearest core point, and to the earliest row of several. Held-out
/// rows follow the same rule, and are noise if no core point is within `eps`.
///
/// `eps: auto` sorts each
/// row's distance to its `min_points`th nearest row, and takes the knee: the point farthest below the
/// straight line between the curve's ends. At the knee itself even clear groups fray and break up, so the
/// radius is widened to twice the volume, by 2^(1/d) for d columns that vary. The radius used is the
/// diagnostic `eps`. It also takes a matrix of distances. That has no columns to count, so the factor is then
/// the median growth of a row's radius from `min_points` rows to twice as many, or 2 if that is less.
///
/// Cost: about O(n·log n) in a few columns, rising to O(n²·d) in many. No neighbour lists are kept, so
/// memory is O(n·d) at any radius.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Dbscan {
    /// The radius of a neighbourhood, inclusive, or `auto`.
    #[schemars(extend("minimum" = 0))]
    pub eps: Auto<f64>,
    /// The rows that make a neighbourhood dense, the point itself included.
    #[schemars(range(min = 1))]
    pub min_points: usize,
    /// The distance between rows.
    pub distance: Distance,
}

impl Default for Dbscan {
    fn default() -> Self {
        Self { eps: Auto::Auto, min_points: 5, distance: Distance::Euclidean }
    }
}

impl Algorithm for Dbscan {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        self.fit_input(points.into(), context)
    }

    fn takes(&self, kind: &InputKind) -> bool {
        Distances::suit(self.distance, kind)
    }

    fn fit_input(&self, input: Input, context: &mut Context) -> Result<Model> {
        let deadline = context.deadline;
        match Distances::of(self.distance, input)? {
            Distances::Measured(points, space) => {
                self.fit_with(points, space, deadline, |density| density.labels(deadline))
            }
            Distances::Given(matrix) => self.fit_matrix(matrix, deadline),
        }
    }

    fn prepare(&mut self) -> Result<()> {
        match self.eps {
            Auto::Given(eps) if !(eps >= 0.0 && eps.is_finite()) => {
                Err(Error::new(format!("`eps` is {eps}, but must be `auto` or a distance of 0 or more")))
            }
            _ => Ok(()),
        }
    }

    fn takes_k(&self) -> bool {
        false
    }

    fn is_random(&self) -> bool {
        false
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        check.exemption_of(self.distance)
    }
}

impl Dbscan {
    /// Finds the radius and the core points, and makes a model of the labels that `cluster` gives them.
    fn fit_with(
        &self,
        original: Points,
        space: Space,
        deadline: Deadline,
        cluster: impl FnOnce(&Density) -> Result<Vec<i32>>,
    ) -> Result<Model> {
        check_magnitude(original, "the rows")?;
        let embedded = space.embed(original);
        let density = self.density(Points::of(&embedded), space.norm(), deadline)?;
        let model = self.model(cluster(&density)?, density.eps, &density.cores);
        Ok(model.predicting_by_nearest(space, density.cores, Some(density.eps).filter(|eps| eps.is_finite())))
    }

    fn model(&self, labels: Vec<i32>, eps: f64, cores: &[usize]) -> Model {
        let mut model = Model::new(labels);
        model.diagnostics.insert("eps".to_owned(), eps);
        model.diagnostics.insert("core_points".to_owned(), cores.len() as f64);
        if cores.is_empty() {
            model.notes.push(format!("no row has {} rows within eps, so all are noise", self.min_points));
        }
        model
    }

    fn density<'a>(&self, points: Points<'a>, norm: Norm, deadline: Deadline) -> Result<Density<'a>> {
        let (tree, rows) = (KdTree::new(points, norm), 0..points.len());
        let (eps, (cores, non_cores)) = match self.eps {
            Auto::Given(eps) => {
                let counts = tree.count_within(eps, self.min_points, deadline)?;
                // A row whose only neighbour is itself is noise, and needs no search for a core point.
                let candidates = rows.filter(|&row| counts[row] >= self.min_points.min(2));
                (eps, candidates.partition(|&row| counts[row] >= self.min_points))
            }
            Auto::Auto => {
                let distances = tree.kth_distances(self.min_points.clamp(1, points.len()), deadline)?;
                let varies = |&column: &usize| points.rows().any(|row| row[column] != points.row(0)[column]);
                let dimensions = (0..points.columns()).filter(varies).count().max(1);
                let eps = knee(&distances) * libm::pow(2.0, 1.0 / dimensions as f64);
                (eps, rows.partition(|&row| distances[row] <= eps && self.min_points <= points.len()))
            }
        };
        Ok(Density { points, norm, eps, cores, non_cores })
    }
}

/// The core points at radius `eps`, and the rows that may be border points.
struct Density<'a> {
    points: Points<'a>,
    norm: Norm,
    eps: f64,
    cores: Vec<usize>,
    /// The other rows, less any that are known to have no neighbour.
    non_cores: Vec<usize>,
}

impl Density<'_> {
    fn labels(&self, deadline: Deadline) -> Result<Vec<i32>> {
        let cores = KdTree::of_rows(self.points, &self.cores, self.norm);
        let clusters = connected_components(&cores, self.eps, deadline)?;
        // A border point joins its nearest core point. A row with none within `eps` is noise.
        let others = KdTree::of_rows(self.points, &self.non_cores, self.norm);
        let nearest_cores = cores.nearest_within(&others, self.eps, deadline)?;

        let mut labels = vec![NOISE; self.points.len()];
        for (&row, &cluster) in self.cores.iter().zip(&clusters) {
            labels[row] = cluster;
        }
        for (&row, core) in self.non_cores.iter().zip(nearest_cores) {
            labels[row] = core.map_or(NOISE, |core| clusters[core]);
        }
        Ok(labels)
    }
}

/// The knee of the k-distance graph: where the sorted `distances` lie farthest below the chord between their
/// ends. A tie goes to the largest, so a curve that never dips below its chord leaves no row as noise.
fn knee(distances: &[f64]) -> f64 {
    let mut falling = distances.to_vec();
    falling.sort_unstable_by_key(|distance| std::cmp::Reverse(distance.to_bits()));
    let (top, last) = (falling[0], falling.len() - 1);
    let line = |rank: usize| top - (top - falling[last]) * (rank as f64 / last.max(1) as f64);
    let sags = falling[..last].iter().enumerate().map(|(rank, distance)| line(rank) - distance);
    falling[argmax(sags).unwrap_or(0)]
}
