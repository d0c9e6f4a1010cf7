//! Any data can be cut into groups. Two checks ask whether the cut means anything:
//!
//! - Stability: refit on subsamples, and compare each result with the groups by the adjusted Rand index.
//! - A permutation baseline: shuffle each column on its own, refit, and compare the silhouettes.

use ndarray::{Array2, aview1};
use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::Result;
use crate::algorithms;
use crate::metrics::{Clustering, Metric};
use crate::numeric::{
    Deadline, Kernel, Points, Reduction, Seed, column_means, parallel, permutation, sample,
};

const RESAMPLES: usize = 10;
const SHUFFLES: usize = 4;
/// The share of the rows in a resample.
const RESAMPLED: f64 = 0.8;
/// The most rows that are refitted. An algorithm that takes no k gets no such cap, since it goes by density,
/// which a small sample would change.
const MOST_REFITTED: usize = 10_000;
const MOST_FOR_SILHOUETTE: usize = 5000;
const MOST_DRAWN: usize = 3000;

/// A row in two dimensions, as (x, y, group).
type Dot = (f64, f64, i32);

/// The evidence that a clustering's groups are real.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Structure {
    /// The adjusted Rand index between the groups and those of each refit on a resample.
    pub stability: Vec<f64>,
    /// The rows in a resample.
    pub resampled_rows: usize,
    /// The groups' silhouette.
    pub silhouette: Option<f64>,
    /// The silhouette of each refit on the same columns, shuffled one by one.
    pub shuffled: Vec<f64>,
    /// A sample of the rows on the first two principal components, as (x, y, group).
    pub view: Vec<Dot>,
    /// The share of the variance on each of the two.
    pub view_shares: [f64; 2],
}

impl Structure {
    /// `labels` are the groups of the training rows of `job`.
    pub(super) fn examine(job: Job, k: usize, labels: &[i32]) -> Result<Self> {
        let (points, seed) =
            (job.prepared.working(0), job.plan.seed(job.case, job.repeat).derive("structure"));
        let most = if job.algorithm().takes_k() { MOST_REFITTED } else { usize::MAX };
        let resampled_rows = ((RESAMPLED * points.len() as f64) as usize).clamp(1, most);
        let (ari, silhouette) = (Metric::named("ari")?, Metric::named("silhouette")?);
        let refit = |rows: &Array2<f64>, seed: Seed| {
            algorithms::fit(job.algorithm(), Points::of(rows), &mut job.context(k, seed)).ok()
        };
        let silhouette_of = |rows: &Array2<f64>, labels: &[i32]| {
            let few = labels.len().min(MOST_FOR_SILHOUETTE);
            (silhouette.score)(&Clustering::new(Points::of(rows).slice(0..few), &labels[..few])).ok()
        };
        let draw = |count: usize, seed: Seed| {
            let rows = sample(points.len(), count, &mut seed.rng());
            (points.select(&rows), rows.iter().map(|&row| labels[row]).collect::<Vec<i32>>())
        };

        let (rows, groups) = draw(most, seed.derive("sample"));
        let stability = replicate(RESAMPLES, seed.derive("resample"), |seed| {
            let (rows, groups) = draw(resampled_rows, seed.derive("rows"));
            // Shifted, so that noise is a class like any other.
            let groups: Vec<i32> = groups.iter().map(|label| label + 1).collect();
            (ari.score)(&Clustering::new(Points::of(&rows), &refit(&rows, seed)?.labels).with_truth(&groups))
                .ok()
        });
        let shuffled = replicate(SHUFFLES, seed.derive("shuffle"), |seed| {
            let rows = shuffle_columns(Points::of(&rows), seed.derive("rows"));
            silhouette_of(&rows, &refit(&rows, seed)?.labels)
        });
        job.deadline.check()?;
        let (view, view_shares) =
            project_2d(Points::of(&rows).slice(0..groups.len().min(MOST_DRAWN)), &groups, &job.deadline)?;
        Ok(Self {
            stability,
            resampled_rows,
            silhouette: silhouette_of(&rows, &groups),
            shuffled,
            view,
            view_shares,
        })
    }
}

/// The values of `count` trials, each with its own seed. Those that fail are left out.
fn replicate(count: usize, seed: Seed, trial: impl Fn(Seed) -> Option<f64> + Sync) -> Vec<f64> {
    parallel::map_ranges(count, 1, usize::MAX, |index| trial(seed.nth(index.start)))
        .into_iter()
        .flatten()
        .collect()
}

/// Permutes each column on its own, which keeps its distribution and removes its dependence on the others.
fn shuffle_columns(points: Points, seed: Seed) -> Array2<f64> {
    let mut rng = seed.rng();
    let orders: Vec<Vec<usize>> =
        (0..points.columns()).map(|_| permutation(points.len(), &mut rng)).collect();
    Array2::from_shape_fn((points.len(), points.columns()), |(row, column)| {
        points.row(orders[column][row])[column]
    })
}

/// The rows on their first two principal components, and the share of the variance on each.
fn project_2d(points: Points, labels: &[i32], deadline: &Deadline) -> Result<(Vec<Dot>, [f64; 2])> {
    let components = points.columns().min(points.len()).min(2);
    let reduction = if points.columns() <= points.len() {
        Reduction::pca(points, components, deadline)?
    } else {
        // The same components, from the rows' products: the columns' covariance may not fit in memory.
        let centered = &points.view() - &aview1(&column_means(points));
        Reduction::kernel_pca(Points::of(&centered), Kernel::Polynomial(1), components, deadline)?
    };
    let shares = reduction.contributions();
    let flat = Points::of(&reduction.rows).rows().zip(labels);
    let view = flat.map(|(row, &label)| (row[0], row.get(1).copied().unwrap_or(0.0), label)).collect();
    Ok((view, [0, 1].map(|axis| shares.get(axis).copied().filter(|share| share.is_finite()).unwrap_or(0.0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn very_wide_rows_get_their_view() {
        // Three rows on a line, 500 apart: the square root of 250,000 columns.
        let rows = Array2::from_shape_fn((3, 250_000), |(row, _)| 1e9 + row as f64);
        let (view, shares) = project_2d(Points::of(&rows), &[0, 0, 1], &Deadline::default()).unwrap();
        assert!(view.iter().zip([500.0, 0.0, 500.0]).all(|(dot, x)| (dot.0.abs() - x).abs() < 1e-9));
        assert!(shares[0] > 1.0 - 1e-12 && shares[1] == 0.0);
    }
}
