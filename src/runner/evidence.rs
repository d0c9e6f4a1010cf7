//! Extra work in a case's first run that verdicts need: whether the order of the rows matters, and a lower
//! bound on the SSE.

use super::job::Job;
use super::one_run::partition_hash;
use super::{Run, SseBound};
use crate::algorithms;
use crate::experiment::{Needs, ROW_ORDERS};
use crate::metrics::Metric;
use crate::numeric::{Points, Reduction, column_means, column_variances, permutation};

impl Needs {
    /// Whether a stored `run` has all that is needed of it, apart from how it was timed.
    pub(super) fn are_met_by(&self, run: &Run) -> bool {
        let details = &run.details;
        let first = (!self.sse_bound || details.sse_bound.is_some())
            && (!self.row_orders || details.order_matters.is_some());
        (run.repeat > 1 || first)
            && self.conventions.iter().all(|metric| details.conventions.contains_key(metric.name))
    }

    /// Drops from a stored `run` the extras that no present claim needs, so that the repeats and the verdicts
    /// are the same as with an empty store.
    pub(super) fn trim(&self, run: &mut Run) {
        let details = &mut run.details;
        details.sse_bound.take_if(|_| !self.sse_bound);
        details.order_matters.take_if(|_| !self.row_orders);
        let take = |metric: &Metric| details.conventions.swap_remove_entry(metric.name);
        details.conventions = self.conventions.iter().filter_map(take).collect();
    }
}

impl Job<'_> {
    /// Adds what the claims need of a case's first `run`, which asked for `k` clusters.
    pub fn add_evidence(self, run: &mut Run, k: usize) {
        let needs = &self.plan.needs[self.case];
        // The refits are skipped if, at twice the first fit's time each, they would pass the time limit. They
        // must not turn a finished run into a timeout.
        let refit_seconds = run.fit_seconds.unwrap_or(0.0) * (2 * ROW_ORDERS) as f64;
        if needs.row_orders && self.plan.time_limit.is_none_or(|limit| refit_seconds < limit.as_secs_f64()) {
            run.details.order_matters = self.order_matters(k, &run.parts[0].labels_hash);
        }
        if needs.sse_bound {
            run.details.sse_bound = Some(self.sse_bound(k).unwrap_or_default());
        }
    }

    /// Whether some other order of the rows gives another partition than that with this `hash`.
    fn order_matters(self, k: usize, hash: &str) -> Option<bool> {
        let (points, seed) = (self.prepared.working(0), self.plan.seed(self.case, 1));
        for attempt in 1..ROW_ORDERS {
            let order = permutation(points.len(), &mut seed.derive("order").nth(attempt).rng());
            let rows: Vec<usize> = order.iter().map(|&row| self.prepared.parts[0].rows[row]).collect();
            let (kind, mut context) = (&self.prepared.dataset.kind, self.context(k, seed));
            let shuffled = kind.select(points, &order);
            let model =
                algorithms::fit(self.algorithm(), kind.of(Points::of(&shuffled)), &mut context).ok()?;
            if partition_hash(&model.labels, &rows, rows.len()) != hash {
                return Some(true);
            }
        }
        Some(false)
    }

    /// A lower bound on the SSE of any partition into `k` clusters: the total sum of squares, less the k − 1
    /// largest eigenvalues of the scatter matrix (Ding and He, 2004).
    fn sse_bound(self, k: usize) -> Option<SseBound> {
        /// The eigenvalues are found by iteration, and the bound must not err upward.
        const ALLOWANCE: f64 = 1e-6;
        let points = self.prepared.scaled(0);
        let explained: f64 = match k.checked_sub(1).filter(|&axes| axes < points.columns())? {
            0 => 0.0,
            axes => Reduction::pca(points, axes, &self.deadline).ok()?.contributions().iter().sum(),
        };
        let scatter =
            points.len() as f64 * column_variances(points, &column_means(points)).iter().sum::<f64>();
        let share = (1.0 - explained - ALLOWANCE).max(0.0);
        Some(SseBound { k, sse: share * scatter, share }).filter(|bound| bound.sse.is_finite())
    }
}
