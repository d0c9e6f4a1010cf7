//! Partitioning around medoids (Kaufman and Rousseeuw, 1990): BUILD chooses k rows, and SWAP exchanges a
//! medoid for another row for as long as that lowers the cost.

mod faster_pam;
mod pairs;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::faster_pam::{Medoids, ProposedSwap};
use self::pairs::{Cost, Pairs, Rows};
use super::by_distance::Distances;
use super::model::drop_empty_clusters;
use super::{Algorithm, Context, Model, Predictor};
use crate::Result;
use crate::algorithms::conformance::Check;
use crate::data::{Input, InputKind};
use crate::numeric::{Distance, Points, Tiles, ascending, sample};

/// A swap must save this share of the cost, so that rounding cannot make the swaps cycle.
const LEAST_SAVING: f64 = 1e-12;

/// Evaluating one candidate exactly takes about as long as bounding this many without the sketch.
const BOUNDS_PER_EXACT_SWAP: usize = 8;

/// The most candidates whose lower bounds are computed at once.
const MOST_BATCH: usize = 512;

/// Partitioning around medoids (k-medoids), which minimises the sum of distances to k of the rows.
///
/// It swaps a medoid for another row for as long as that lowers the sum. The eager swap is FasterPAM
/// (Schubert and Rousseeuw, 2021), and the classic one is Kaufman and Rousseeuw's. Held-out rows go
/// to the nearest medoid. It also takes a matrix of distances.
///
/// Cost: O(n²·d) a pass over the candidates. Eager swaps need two or three passes, and classic ones a
/// pass each. No distance matrix is kept, so memory is O(n·d).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pam {
    /// How the first medoids are chosen.
    pub init: PamInit,
    /// Which swap is made next.
    pub swap: Swap,
    /// The distance between rows.
    pub distance: Distance,
    /// The most passes over the candidates.
    pub max_iter: usize,
    /// A swap must save more than this share of the cost.
    #[schemars(range(min = 0))]
    pub tol: f64,
}

/// How PAM chooses its first medoids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PamInit {
    /// One at a time, each the row that lowers the cost most.
    Build,
    /// k rows at random.
    Random,
}

/// Which swap PAM makes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Swap {
    /// That of the next row which lowers the cost.
    Eager,
    /// The best of all.
    Classic,
}

impl Default for Pam {
    fn default() -> Self {
        Self {
            init: PamInit::Build,
            swap: Swap::Eager,
            distance: Distance::Euclidean,
            max_iter: 300,
            tol: 0.0,
        }
    }
}

impl Algorithm for Pam {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        self.fit_input(points.into(), context)
    }

    fn takes(&self, kind: &InputKind) -> bool {
        Distances::suit(self.distance, kind)
    }

    fn fit_input(&self, input: Input, context: &mut Context) -> Result<Model> {
        match Distances::of(self.distance, input)? {
            Distances::Measured(original, space) => {
                let embedded = space.embed(original);
                let (points, norm) = (Points::of(&embedded), space.norm());
                let (model, medoids) =
                    self.search(Pairs::Measured(Rows { points, tiles: &Tiles::new(points), norm }), context)?;
                let centers = original.select(&medoids);
                let mut model = model.with_predictor(Predictor::NearestCenter {
                    centers: centers.clone(),
                    space: Some(space),
                });
                model.centers = Some(centers);
                Ok(model)
            }
            Distances::Given(matrix) => {
                let (model, medoids) = self.search(Pairs::Given(matrix), context)?;
                Ok(model.predicting_by_distances(medoids, f64::INFINITY))
            }
        }
    }

    fn is_random(&self) -> bool {
        self.init == PamInit::Random
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        check.exemption_of(self.distance)
    }
}

impl Pam {
    /// BUILD and SWAP. Returns the clusters, and the row that is the medoid of each.
    fn search(&self, pairs: Pairs, context: &mut Context) -> Result<(Model, Vec<usize>)> {
        let medoids = match self.init {
            PamInit::Build => build(pairs, context)?,
            PamInit::Random => sample(pairs.len(), context.k, &mut context.rng),
        };
        let medoids = Medoids::new(pairs, medoids);
        let mut search =
            SwapPhase { pairs, medoids, least_saving: self.tol.max(LEAST_SAVING), wasted_work: 0 };
        context.observe(|| search.labels());
        let passes = match self.swap {
            Swap::Eager => search.swap_eagerly(self.max_iter, context)?,
            Swap::Classic => search.swap_classically(self.max_iter, context)?,
        };

        // Of medoids that coincide, the first takes all the rows, and the others are dropped.
        let (mut model, medoids) = (Model::new(search.labels()), search.medoids.rows());
        let kept = drop_empty_clusters(&mut model.labels, medoids.len());
        model.diagnostics.insert("cost".to_owned(), search.medoids.cost());
        Ok((model.after_iterations(passes), kept.into_iter().map(|at| medoids[at]).collect()))
    }
}

/// BUILD: adds k medoids, each the row that lowers the cost most.
///
/// This is lazy greedy selection (Minoux, 1978). A row's gain only falls as medoids are added, so its gain in
/// an earlier round is an upper bound, and it is evaluated again only if that bound could still win.
fn build(pairs: Pairs, context: &Context) -> Result<Vec<usize>> {
    let mut potential = Cost::new(pairs);
    let mut gains = vec![f64::INFINITY; pairs.len()];
    let mut candidates: Vec<usize> = (0..pairs.len()).collect();
    let (mut medoids, mut cost) = (Vec::new(), f64::INFINITY);
    while medoids.len() < context.k {
        // Largest bound first. The bits of non-negative floats sort as the floats do.
        candidates.sort_by_key(|&row| (Reverse(gains[row].max(0.0).to_bits()), row));
        let (mut best_total, mut best_row) = (f64::INFINITY, candidates[0]);
        for batch in candidates.chunks(64) {
            context.deadline.check()?;
            if gains[batch[0]] < cost - best_total - LEAST_SAVING * cost {
                break;
            }
            for (&row, total) in batch.iter().zip(potential.totals_with(batch)) {
                gains[row] = cost - total;
                if (total, row) < (best_total, best_row) {
                    (best_total, best_row) = (total, row);
                }
            }
        }
        candidates.retain(|&row| row != best_row);
        potential.add(best_row);
        medoids.push(best_row);
        cost = best_total;
    }
    Ok(medoids)
}

/// SWAP. A cheap lower bound on the change in cost rules out most candidates, and the rest are evaluated exactly.
struct SwapPhase<'a> {
    pairs: Pairs<'a>,
    medoids: Medoids<'a>,
    least_saving: f64,
    /// The time lost on candidates that passed their bound and then failed the exact evaluation, less the time
    /// that the sketch saved, in units of one bound. When it grows large, the sketch is too loose for this data.
    wasted_work: usize,
}

impl SwapPhase<'_> {
    fn labels(&self) -> Vec<i32> {
        self.pairs.labels(self.medoids.rows())
    }

    /// A swap is made only if it changes the cost by less than this, which is never positive.
    fn change_limit(&self) -> f64 {
        -self.least_saving * self.medoids.cost()
    }

    /// Lower bounds on the change in cost, for about `count` candidates from row `first`.
    fn bounds(&mut self, first: usize, count: usize) -> Vec<f64> {
        let bounds = self.medoids.change_lower_bounds(first, count);
        self.wasted_work = self.wasted_work.saturating_sub(bounds.len());
        bounds
    }

    /// The best swap that brings in `candidate`, if its change is below `limit`. `bound` is its lower bound.
    fn swap_below(&mut self, limit: f64, candidate: usize, bound: f64) -> Option<ProposedSwap> {
        let proposed = (bound < limit).then(|| self.medoids.best_swap(candidate))?;
        self.wasted_work += if proposed.change < limit { 0 } else { BOUNDS_PER_EXACT_SWAP };
        if self.wasted_work > 32 * BOUNDS_PER_EXACT_SWAP {
            self.medoids.drop_sketch();
        }
        (proposed.change < limit).then_some(proposed)
    }

    fn swap(&mut self, proposed: ProposedSwap, context: &mut Context) {
        self.medoids.swap(proposed);
        context.observe(|| self.labels());
    }

    /// FasterPAM: cycles through the rows and makes each swap that helps, until a whole cycle finds none.
    /// Returns the number of passes.
    ///
    /// Bounds are computed a batch at a time. A swap makes the rest of its batch stale, so batches shrink after
    /// a swap and grow while there is none. Their size changes only the speed.
    fn swap_eagerly(&mut self, max_passes: usize, context: &mut Context) -> Result<usize> {
        let rows = self.pairs.len();
        // `tried` counts candidates over all passes, and `stop` lies one cycle after the last swap.
        let (mut tried, mut stop, mut batch) = (0, rows, 1);
        while tried < stop.min(max_passes.saturating_mul(rows)) {
            context.deadline.check()?;
            let (first, limit) = (tried % rows, self.change_limit());
            let mut bounds = self.bounds(first, batch);
            bounds.truncate(stop - tried);
            if let Some(proposed) =
                (first..).zip(&bounds).find_map(|(row, &bound)| self.swap_below(limit, row, bound))
            {
                tried += proposed.candidate - first + 1;
                self.swap(proposed, context);
                (stop, batch) = (tried + rows - 1, (batch / 4).max(1));
            } else {
                tried += bounds.len();
                batch = (2 * bounds.len()).min(MOST_BATCH);
            }
        }
        Ok(tried.div_ceil(rows))
    }

    /// The original SWAP: makes the best swap of each pass, until none helps. Returns the number of passes.
    fn swap_classically(&mut self, max_passes: usize, context: &mut Context) -> Result<usize> {
        for pass in 1..=max_passes {
            let mut bounds = Vec::with_capacity(self.pairs.len());
            while bounds.len() < self.pairs.len() {
                context.deadline.check()?;
                bounds.extend(self.bounds(bounds.len(), MOST_BATCH));
            }
            let mut best: Option<ProposedSwap> = None;
            // The most promising candidates come first, so that the limit soon rules out the others.
            for row in ascending(&bounds) {
                // The lowest row wins a tie, so an earlier row need only equal the best change.
                let limit = best.as_ref().map_or(self.change_limit(), |best| match row < best.candidate {
                    true => best.change.next_up(),
                    false => best.change,
                });
                best = self.swap_below(limit, row, bounds[row]).or(best);
            }
            let Some(best) = best else { return Ok(pass) };
            self.swap(best, context);
        }
        Ok(max_passes)
    }
}
