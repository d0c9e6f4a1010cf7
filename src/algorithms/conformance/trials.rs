//! The data of each check, and what must come of it.

use std::collections::BTreeSet;
use std::time::Duration;

use ndarray::{Array2, s};

use super::Check;
use crate::algorithms::{self, Algorithm, Context, Model};
use crate::metrics::{Clustering, Metric};
use crate::numeric::{Deadline, Points, Seed, normal};

/// A fit of these few rows that takes longer will never end.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A random start may miss the groups, so one good fit in this many is enough.
const TRIES: u64 = 5;

/// The adjusted Rand index at which groups count as found. A method may call their fringes noise.
const FOUND: f64 = 0.8;

const ROWS: usize = 240;

/// Enough work for the kernels to share it among threads.
const ROWS_FOR_THREADS: usize = 1200;

/// Why a trial did not pass.
pub enum Fault {
    /// The algorithm's parameters, such as a file of centres, do not fit the trial's data.
    Unsuited,
    Wrong(String),
}

type TrialResult<T = ()> = Result<T, Fault>;

/// An algorithm on trial.
#[derive(Clone, Copy)]
pub struct Subject<'a>(pub &'a dyn Algorithm);

/// Three groups of deviation 1 whose centres are over 25 apart, in different directions from the
/// origin. Row `i` is of group `i % 3`. The values are multiples of 1/1024, so a shift by 1e9 is exact.
fn blobs(rows: usize, seed: u64) -> Array2<f64> {
    const CENTERS: [[f64; 2]; 3] = [[-20.0, 2.0], [0.0, 24.0], [22.0, -6.0]];
    let mut rng = Seed::new(seed).rng();
    Array2::from_shape_fn((rows, 2), |(row, column)| {
        CENTERS[row % 3][column] + (1024.0 * normal(&mut rng)).round() / 1024.0
    })
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> TrialResult {
    if holds { Ok(()) } else { Err(Fault::Wrong(otherwise())) }
}

/// How well `labels` match the groups of [`blobs`].
fn recovery(labels: &[i32]) -> f64 {
    let (values, truth): (Vec<f64>, Vec<i32>) = (0..labels.len() as i32).map(|row| (0.0, row % 3)).unzip();
    let clustering = Clustering::new(Points::new(&values, 1), labels).with_truth(&truth);
    Metric::named("ari").ok().and_then(|ari| (ari.score)(&clustering).ok()).unwrap_or(0.0)
}

impl Subject<'_> {
    pub fn undergo(self, check: Check) -> TrialResult {
        let rows = blobs(ROWS, 0);
        match check {
            Check::ValidLabels => self.fit(&rows, 5, 1).map(drop),
            Check::SameSeed => {
                // With too many clusters for the groups, the seed decides where they are cut.
                let (first, second) = (self.fit(&rows, 7, 1)?, self.fit(&rows, 7, 1)?);
                require(self.are_same(&first, &second), || "two fits with one seed differ".to_owned())
            }
            Check::SameAtAnyThreads => self.keeps_bits_on_threads(),
            Check::ClearBlobs => self.finds_blobs(&rows).map(drop),
            Check::HeldOutRows => self.places_new_rows(&rows),
            Check::FarFromOrigin => self.finds_blobs(&(rows + 1e9)).map(drop),
            Check::OneColumn => self.finds_blobs(&rows.slice(s![.., ..1]).to_owned()).map(drop),
            Check::ConstantColumn => {
                let widened = Array2::from_shape_fn((ROWS, 3), |at| rows.get(at).copied().unwrap_or(7.0));
                self.finds_blobs(&widened).map(drop)
            }
            Check::OneCluster => self.fit(&rows, 1, 1).map(drop),
            Check::AsManyClustersAsRows => self.fit(&blobs(9, 0), 9, 1).map(drop),
            Check::FewDistinctRows => self
                .fit(&Array2::from_shape_fn((30, 2), |(row, column)| rows[(row % 3, column)]), 5, 1)
                .map(drop),
            Check::IdenticalRows => self.fit(&Array2::from_elem((20, 3), 0.1), 2, 1).map(drop),
        }
    }

    /// A model whose labels are valid.
    fn fit(self, rows: &Array2<f64>, k: usize, seed: u64) -> TrialResult<Model> {
        let columns: Vec<String> = (1..=rows.ncols()).map(|column| format!("column{column}")).collect();
        let k = self.0.takes_k().then_some(k);
        self.0.suits(&columns, k).map_err(|_| Fault::Unsuited)?;
        let mut context = Context::new(k.unwrap_or(0), Seed::new(seed));
        (context.columns, context.deadline) = (&columns, Deadline::after(Some(TIME_LIMIT)));
        let model = algorithms::fit(self.0, Points::of(rows), &mut context)
            .map_err(|error| Fault::Wrong(error.brief()))?;
        let clusters: BTreeSet<i32> = model.labels.iter().copied().filter(|&label| label >= 0).collect();
        let (found, last) = (clusters.len(), clusters.last().copied().unwrap_or(-1));
        require(k.is_none_or(|k| found <= k), || {
            let way_out = "if it finds their number itself, make its `takes_k` false";
            format!("it gave {found} clusters for k = {} ({way_out})", k.unwrap_or(0))
        })?;
        require(last < k.unwrap_or(found) as i32, || {
            format!("its {found} clusters have labels up to {last}")
        })?;
        Ok(model)
    }

    fn are_same(self, first: &Model, second: &Model) -> bool {
        let bits_agree = first.centers == second.centers && first.diagnostics == second.diagnostics;
        first.labels == second.labels && (bits_agree || !self.0.keeps_bits())
    }

    fn keeps_bits_on_threads(self) -> TrialResult {
        let rows = blobs(ROWS_FOR_THREADS, 0);
        let fit_on = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.map_err(|cause| Fault::Wrong(cause.to_string()))?.install(|| self.fit(&rows, 7, 1))
        };
        require(self.are_same(&fit_on(1)?, &fit_on(3)?), || {
            "one thread and three give different results".to_owned()
        })
    }

    fn finds_blobs(self, rows: &Array2<f64>) -> TrialResult<Model> {
        let mut best = f64::NEG_INFINITY;
        for seed in 1..=TRIES {
            let model = self.fit(rows, 3, seed)?;
            best = best.max(recovery(&model.labels));
            if best >= FOUND {
                return Ok(model);
            }
        }
        Err(Fault::Wrong(format!(
            "in {TRIES} tries, its best adjusted Rand index on three clear groups was {best:.2}"
        )))
    }

    fn places_new_rows(self, rows: &Array2<f64>) -> TrialResult {
        let (model, new) = (self.finds_blobs(rows)?, blobs(ROWS, 1));
        let placed = model.predict(Points::of(rows), Points::of(&new));
        require(placed.len() == ROWS, || format!("it placed {} of {ROWS} new rows", placed.len()))?;
        let together = recovery(&[model.labels, placed].concat());
        require(together >= FOUND, || {
            format!("with the new rows, the adjusted Rand index falls to {together:.2}")
        })
    }
}
