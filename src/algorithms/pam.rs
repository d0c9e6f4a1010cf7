//! Partitioning around medoids: choose k rows, then swap one at a time while that lowers the cost.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Context, Model};
use crate::Result;
use crate::algorithms::conformance::Check;
use crate::numeric::{Coverage, Distance, Medoids, Norm, Points, Space, Tiles, Trade, ascending, sample};

/// A swap must save this share of the cost, so that rounding cannot make swaps go round in a circle.
const LEAST_SAVING: f64 = 1e-12;

/// Costing a candidate exactly takes about as long as this many tighter bounds.
const COST_OF_TRADE: usize = 8;

/// The fewest and the most candidates that are bounded at once.
const BATCH: (usize, usize) = (1, 512);

/// Partitioning around medoids (k-medoids), which minimises the sum of distances to k of the rows.
///
/// It swaps a medoid for another row for as long as that lowers the sum. The eager swap is FasterPAM
/// (Schubert and Rousseeuw, 2021), and the classic one is Kaufman and Rousseeuw's. Held-out rows go
/// to the nearest medoid.
///
/// The library paper names PAM and gives no settings, except that its starts are random.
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
    fn fit(&self, original: Points, context: &mut Context) -> Result<Model> {
        let space = Space::fit(self.distance, original);
        let embedded = space.embed(original);
        let (points, norm) = (Points::of(&embedded), space.norm());
        let tiles = Tiles::new(points);
        let medoids = match self.init {
            PamInit::Build => build(points, &tiles, norm, context)?,
            PamInit::Random => sample(points.len(), context.k, &mut context.rng),
        };
        let medoids = Medoids::new(points, &tiles, norm, medoids);
        let mut search = Search { points, norm, medoids, least_saving: self.tol.max(LEAST_SAVING), doubt: 0 };
        context.observe(|| search.labels());
        let passes = match self.swap {
            Swap::Eager => search.swap_eagerly(self.max_iter, context)?,
            Swap::Classic => search.swap_best(self.max_iter, context)?,
        };

        // Of medoids that coincide, the first takes all the rows, and the model drops the others.
        let mut model = Model::with_centers(search.labels(), original.select(search.medoids.rows()));
        model.diagnostics.insert("cost".to_owned(), search.medoids.cost());
        Ok(model.after_iterations(passes).predicting(move |model, _, rows| {
            let medoids = space.embed(Points::of(model.centers.as_ref().expect("PAM gives its medoids")));
            Points::of(&space.embed(rows)).nearest(Points::of(&medoids), norm)
        }))
    }

    fn is_random(&self) -> bool {
        self.init == PamInit::Random
    }

    fn exemption(&self, check: Check) -> Option<&'static str> {
        check.exemption_of(self.distance)
    }
}

/// Adds k medoids greedily. A row's gain only falls as medoids are added, so one that was costed in
/// an earlier round is costed again only while its old gain could still win.
fn build(points: Points, tiles: &Tiles, norm: Norm, context: &Context) -> Result<Vec<usize>> {
    let mut coverage = Coverage::new(tiles, norm);
    let mut gains = vec![f64::INFINITY; points.len()];
    let mut candidates: Vec<usize> = (0..points.len()).collect();
    let (mut medoids, mut cost) = (Vec::new(), f64::INFINITY);
    while medoids.len() < context.k {
        candidates.sort_by_key(|&row| (Reverse(gains[row].max(0.0).to_bits()), row));
        let (mut best_total, mut best_row) = (f64::INFINITY, candidates[0]);
        for batch in candidates.chunks(64) {
            context.deadline.check()?;
            if gains[batch[0]] < cost - best_total - LEAST_SAVING * cost {
                break;
            }
            for (&row, total) in batch.iter().zip(coverage.totals_with(Points::of(&points.select(batch)))) {
                gains[row] = cost - total;
                if (total, row) < (best_total, best_row) {
                    (best_total, best_row) = (total, row);
                }
            }
        }
        candidates.retain(|&row| row != best_row);
        coverage.add(points.row(best_row));
        medoids.push(best_row);
        cost = best_total;
    }
    Ok(medoids)
}

/// The medoids so far.
struct Search<'a> {
    points: Points<'a>,
    norm: Norm,
    medoids: Medoids<'a>,
    least_saving: f64,
    /// Rises with each candidate that its bound let through in vain, and falls with each that was bounded.
    doubt: usize,
}

impl Search<'_> {
    fn labels(&self) -> Vec<i32> {
        self.points.nearest(Points::of(&self.points.select(self.medoids.rows())), self.norm)
    }

    /// The change that a swap must be below.
    fn worthwhile(&self) -> f64 {
        -self.least_saving * self.medoids.cost()
    }

    fn bounds(&mut self, first: usize, count: usize) -> Vec<f64> {
        let bounds = self.medoids.least_changes(first, count);
        self.doubt = self.doubt.saturating_sub(bounds.len());
        bounds
    }

    /// The best swap for a `candidate` whose change is at least `bound`, if it is below `limit`.
    fn trade_below(&mut self, limit: f64, candidate: usize, bound: f64) -> Option<Trade> {
        let trade = (bound < limit).then(|| self.medoids.trade(candidate))?;
        self.doubt += if trade.change < limit { 0 } else { COST_OF_TRADE };
        if self.doubt > 32 * COST_OF_TRADE {
            self.medoids.sharpen_bounds();
        }
        (trade.change < limit).then_some(trade)
    }

    fn swap(&mut self, trade: Trade, context: &mut Context) {
        self.medoids.swap(trade);
        context.observe(|| self.labels());
    }

    /// Goes round the rows and makes each swap that helps, until a whole round finds none.
    ///
    /// Candidates are bounded a batch at a time, and those after a swap are bounded again, so the batch
    /// size changes only the speed. It grows as swaps become rare.
    fn swap_eagerly(&mut self, max_passes: usize, context: &mut Context) -> Result<usize> {
        let rows = self.points.len();
        let (mut tried, mut stop, mut batch) = (0, rows, BATCH.0);
        while tried < stop.min(max_passes.saturating_mul(rows)) {
            context.deadline.check()?;
            let (first, limit) = (tried % rows, self.worthwhile());
            let mut bounds = self.bounds(first, batch);
            bounds.truncate(stop - tried);
            if let Some(trade) =
                (first..).zip(&bounds).find_map(|(row, &bound)| self.trade_below(limit, row, bound))
            {
                tried += trade.candidate - first + 1;
                self.swap(trade, context);
                (stop, batch) = (tried + rows - 1, (batch / 4).max(BATCH.0));
            } else {
                tried += bounds.len();
                batch = (2 * bounds.len()).min(BATCH.1);
            }
        }
        Ok(tried.div_ceil(rows))
    }

    /// Makes the best swap of each pass, until it does not help. The lowest row wins a tie.
    fn swap_best(&mut self, max_passes: usize, context: &mut Context) -> Result<usize> {
        for pass in 1..=max_passes {
            let mut bounds = Vec::with_capacity(self.points.len());
            while bounds.len() < self.points.len() {
                context.deadline.check()?;
                bounds.extend(self.bounds(bounds.len(), BATCH.1));
            }
            let mut best: Option<Trade> = None;
            for row in ascending(&bounds) {
                let limit = best.as_ref().map_or(self.worthwhile(), |best| match row < best.candidate {
                    true => best.change.next_up(),
                    false => best.change,
                });
                best = self.trade_below(limit, row, bounds[row]).or(best);
            }
            let Some(best) = best else { return Ok(pass) };
            self.swap(best, context);
        }
        Ok(max_passes)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows, naive_nearest, smooth_rows};
    use crate::numeric::{Seed, argmin};

    fn cost(points: Points, medoids: &[usize]) -> f64 {
        naive_nearest(points, Points::of(&points.select(medoids)), Norm::Euclidean).distances.iter().sum()
    }

    fn swapped(medoids: &[usize], position: usize, row: usize) -> Vec<usize> {
        [&medoids[..position], &[row], &medoids[position + 1..]].concat()
    }

    fn fit(pam: &Pam, points: Points, k: usize) -> Model {
        pam.fit(points, &mut Context::new(k, Seed::new(1))).unwrap()
    }

    #[test]
    fn one_medoid_is_the_median() {
        let rows = array![[0.0], [1.0], [2.0], [10.0], [50.0]];
        let model = fit(&Pam { init: PamInit::Random, ..Pam::default() }, Points::of(&rows), 1);
        assert_eq!(model.centers.unwrap(), array![[2.0]]);
        assert_eq!(model.diagnostics["cost"], 2.0 + 1.0 + 8.0 + 48.0);
    }

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn lazy_build_costs_what_the_greedy_one_does(rows in smooth_rows(100..200), k in 1..6usize) {
            // In one column the cost is flat between neighbouring rows, and rounding breaks the tie.
            prop_assume!(rows.ncols() > 1);
            let points = Points::of(&rows);
            let mut greedy = Vec::new();
            for _ in 0..k {
                let totals = (0..points.len()).map(|row| cost(points, &[&greedy[..], &[row]].concat()));
                greedy.push(argmin(totals).unwrap());
            }
            let lazy = build(points, &Tiles::new(points), Norm::Euclidean, &Context::new(k, Seed::new(1))).unwrap();
            prop_assert_eq!(lazy, greedy);
        }

        #[test]
        fn eager_swaps_match_trying_one_row_at_a_time(rows in smooth_rows(40..90), k in 1..5usize) {
            prop_assume!(rows.ncols() > 1);
            let points = Points::of(&rows);
            let mut medoids = sample(points.len(), k, &mut Seed::new(1).rng());
            let mut before = Vec::new();
            while before != medoids {
                before.clone_from(&medoids);
                for row in 0..points.len() {
                    let position = argmin((0..k).map(|at| cost(points, &swapped(&medoids, at, row)))).unwrap();
                    if cost(points, &swapped(&medoids, position, row)) < cost(points, &medoids) - 1e-9 {
                        medoids[position] = row;
                    }
                }
            }
            let model = fit(&Pam { init: PamInit::Random, ..Pam::default() }, points, k);
            prop_assert_eq!(model.centers.unwrap(), points.select(&medoids));
        }

        #[test]
        fn no_swap_helps_at_the_end_and_each_medoid_is_in_its_own_cluster(
            rows in any_rows(6..50), k in 1..6usize, swap in prop::sample::select(vec![Swap::Eager, Swap::Classic]),
        ) {
            let points = Points::of(&rows);
            let model = fit(&Pam { init: PamInit::Random, swap, ..Pam::default() }, points, k);
            let position = |center: &[f64]| points.rows().position(|row| row == center).unwrap();
            let medoids: Vec<usize> = Points::of(model.centers.as_ref().unwrap()).rows().map(position).collect();
            for (cluster, &medoid) in medoids.iter().enumerate() {
                prop_assert_eq!(model.labels[medoid], cluster as i32);
                for row in 0..points.len() {
                    prop_assert!(cost(points, &swapped(&medoids, cluster, row)) > model.diagnostics["cost"] - 1e-9);
                }
            }
        }
    }
}
