//! Any data can be cut into groups. These checks ask whether the cut means anything, and whether another
//! algorithm would find a better one.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::Result;
use crate::algorithms::{self, Algorithm, Context, Dbscan, Gmm};
use crate::data::InputKind;
use crate::metrics::{Clustering, Metric};
use crate::numeric::{Points, Seed, parallel, sample};
use crate::structure::{Clarity, Coordinates, Separation};

/// The most rows among which valleys are sought.
pub(super) const MOST_JUDGED: usize = 20_000;

const RESAMPLES: usize = 6;
/// The share of the rows in a resample.
const RESAMPLED: f64 = 0.8;
/// The most rows that are refitted. An algorithm that takes no k gets no such cap, since it goes by density,
/// which a small sample would change.
const MOST_REFITTED: usize = 10_000;
/// The most rows for the silhouette, and for trying other algorithms.
const MOST_SCORED: usize = 5000;

/// The purity below which groups mix those of another algorithm.
const PURE: f64 = 0.9;

/// The evidence that a clustering's groups are real.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Structure {
    /// The valleys between the groups. Results before format 3 have none.
    pub separation: Option<Separation>,
    /// An algorithm that finds clear groups where these are not, and the number of them.
    pub better: Option<(String, usize)>,
    /// The adjusted Rand index between the groups and those of each refit on a resample.
    pub stability: Vec<f64>,
    /// The rows in a resample.
    pub resampled_rows: usize,
    /// The groups' silhouette.
    pub silhouette: Option<f64>,
    /// Before format 3, the silhouette of each refit on the same columns, shuffled one by one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shuffled: Vec<f64>,
}

impl Structure {
    /// `labels` are the groups of the training rows of `job`, which asked for `k`, and `placed` some of those rows.
    pub(super) fn examine(
        job: Job,
        k: usize,
        labels: &[i32],
        placed: &Coordinates,
        seed: Seed,
    ) -> Result<Self> {
        let of_placed = Vec::from_iter(placed.rows.iter().map(|&row| labels[row]));
        let mut separation = Separation::of(Points::of(&placed.spread), &of_placed, groups_in(labels));
        let few = placed.rows.len().min(MOST_SCORED);
        let (kind, rows) = (&job.prepared.dataset.kind, select(job, &placed.rows[..few]));
        let clustering = Clustering::new(kind.of(Points::of(&rows)), &of_placed[..few]);
        let silhouette = (Metric::named("silhouette")?.score)(&clustering).ok();

        let most = if job.algorithm().takes_k() { MOST_REFITTED } else { usize::MAX };
        let resampled_rows = ((RESAMPLED * labels.len() as f64) as usize).clamp(1, most);
        let ari = Metric::named("ari")?;
        let agreement = |seed: Seed| {
            let drawn = sample(labels.len(), resampled_rows, &mut seed.derive("rows").rng());
            // Shifted, so that noise is a class like any other.
            let (rows, groups) =
                (select(job, &drawn), Vec::from_iter(drawn.iter().map(|&row| labels[row] + 1)));
            let input = kind.of(Points::of(&rows));
            let refit = algorithms::fit(job.algorithm(), input, &mut job.context(k, seed)).ok()?;
            (ari.score)(&Clustering::new(input, &refit.labels).with_truth(&groups)).ok()
        };
        let resamples = if silhouette.is_some() { RESAMPLES } else { 0 };
        let stability = parallel::map_ranges(resamples, 1, usize::MAX, |at| agreement(seed.nth(at.start)));
        let may_improve = !separation.is_beyond_doubt() && *kind == InputKind::Rows;
        let mut better = may_improve.then(|| better_algorithm(job, placed, k, seed)).flatten();
        if separation.clarity == Clarity::Clear {
            // A line through the hole of a ring crosses a valley too. Groups that mix other, clear ones are not clear.
            let purity = Metric::named("purity")?;
            let are_mixed = |(_, theirs): &(_, Vec<i32>)| {
                (purity.score)(&Clustering::new(Points::of(&rows), &of_placed[..few]).with_truth(theirs))
                    .is_ok_and(|it| it < PURE)
            };
            better = better.filter(are_mixed);
            separation.clarity = if better.is_some() { Clarity::Weak } else { Clarity::Clear };
        }
        let better = better.map(|(name, theirs)| (name.to_owned(), groups_in(&theirs)));
        job.deadline.check()?;
        let stability = stability.into_iter().flatten().collect();
        Ok(Self {
            separation: Some(separation),
            better,
            stability,
            resampled_rows,
            silhouette,
            ..Self::default()
        })
    }
}

/// Some training `rows`, as the algorithm sees them.
fn select(job: Job, rows: &[usize]) -> Array2<f64> {
    job.prepared.dataset.kind.select(job.prepared.working(0), rows)
}

fn groups_in(labels: &[i32]) -> usize {
    labels.iter().max().map_or(0, |&last| (last + 1) as usize)
}

/// The first of DBSCAN, for groups of any shape, and a mixture, for oblong ones, that finds clear groups, with its
/// labels for the first rows that were `placed`.
fn better_algorithm(
    job: Job,
    placed: &Coordinates,
    k: usize,
    seed: Seed,
) -> Option<(&'static str, Vec<i32>)> {
    /// In more columns neither does well, and both are slow.
    const MOST_COLUMNS: usize = 12;
    let few = 0..placed.rows.len().min(MOST_SCORED);
    let [exact, spread] = [&placed.exact, &placed.spread].map(|rows| Points::of(rows).slice(few.clone()));
    let clear_groups = |(name, algorithm): (&'static str, &dyn Algorithm)| {
        let mut context = Context::new(k.max(2), seed.derive(name));
        context.deadline = job.deadline;
        let labels = algorithms::fit(algorithm, exact, &mut context).ok()?.labels;
        (Separation::of(spread, &labels, groups_in(&labels)).clarity == Clarity::Clear)
            .then_some((name, labels))
    };
    let (dbscan, mixture) = (Dbscan::default(), Gmm::default());
    let others: [(&str, &dyn Algorithm); 2] = [("dbscan", &dbscan), ("gmm", &mixture)];
    let is_worth_trying = |&(name, _): &(&str, _)| {
        exact.columns() <= MOST_COLUMNS && job.plan.uses(job.case) != name && (name != "gmm" || k <= 10)
    };
    others.into_iter().filter(is_worth_trying).find_map(clear_groups)
}
