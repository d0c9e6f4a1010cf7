//! Partitioning around medoids: choose k rows, then swap one at a time while that lowers the cost.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Context, Model};
use crate::Result;
use crate::algorithms::conformance::Check;
use crate::numeric::{Coverage, Distance, Norm, Points, Space, SwapTable, Tiles, argmin, sample};

/// A swap must save this share of the cost, so that rounding cannot make swaps go round in a circle.
const LEAST_SAVING: f64 = 1e-12;

/// The fewest and the most candidates that are costed at once.
const BATCH: (usize, usize) = (16, 512);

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
        let mut search = Search::new(points, &tiles, norm, medoids, self.tol.max(LEAST_SAVING));
        context.observe(|| search.labels());
        let passes = match self.swap {
            Swap::Eager => search.swap_eagerly(self.max_iter, context)?,
            Swap::Classic => search.swap_best(self.max_iter, context)?,
        };

        // Of medoids that coincide, the first takes all the rows, and the model drops the others.
        let mut model = Model::with_centers(search.labels(), original.select(&search.medoids));
        model.diagnostics.insert("cost".to_owned(), search.cost);
        Ok(model.after_iterations(passes).predicting(move |model, _, rows| {
            let medoids = space.embed(Points::of(model.centers.as_ref().expect("PAM gives its medoids")));
            Tiles::new(Points::of(&space.embed(rows))).nearest(Points::of(&medoids), norm).labels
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

/// The medoids so far, and what each swap would save.
struct Search<'a> {
    points: Points<'a>,
    tiles: &'a Tiles,
    norm: Norm,
    least_saving: f64,
    medoids: Vec<usize>,
    table: SwapTable,
    cost: f64,
}

impl<'a> Search<'a> {
    fn new(points: Points<'a>, tiles: &'a Tiles, norm: Norm, medoids: Vec<usize>, least_saving: f64) -> Self {
        let table = SwapTable::new(points, tiles, Points::of(&points.select(&medoids)), norm);
        Self { points, tiles, norm, least_saving, medoids, cost: table.cost(), table }
    }

    fn labels(&self) -> Vec<i32> {
        self.tiles.nearest(Points::of(&self.points.select(&self.medoids)), self.norm).labels
    }

    fn is_worthwhile(&self, change: f64) -> bool {
        change < -self.least_saving * self.cost
    }

    fn swap(&mut self, medoid: usize, row: usize, context: &mut Context) {
        let mut medoids = std::mem::take(&mut self.medoids);
        medoids[medoid] = row;
        *self = Self::new(self.points, self.tiles, self.norm, medoids, self.least_saving);
        context.observe(|| self.labels());
    }

    /// Goes round the rows and makes each swap that helps, until a whole round finds none.
    ///
    /// Candidates are costed a batch at a time, and those after a swap are costed again, so the batch
    /// size changes only the speed. It grows as swaps become rare.
    fn swap_eagerly(&mut self, max_passes: usize, context: &mut Context) -> Result<usize> {
        let rows = self.points.len();
        let (mut tried, mut stop, mut batch) = (0, rows, BATCH.0);
        while tried < stop.min(max_passes.saturating_mul(rows)) {
            context.deadline.check()?;
            let first = tried % rows;
            let count = batch.min(rows - first).min(stop - tried);
            let swaps = self.table.best_swaps(self.points.slice(first..first + count));
            if let Some(offset) = swaps.iter().position(|&(_, change)| self.is_worthwhile(change)) {
                self.swap(swaps[offset].0, first + offset, context);
                tried += offset + 1;
                (stop, batch) = (tried + rows - 1, (batch / 4).max(BATCH.0));
            } else {
                tried += count;
                batch = (2 * batch).min(BATCH.1);
            }
        }
        Ok(tried.div_ceil(rows))
    }

    /// Makes the best swap of each pass, until it does not help.
    fn swap_best(&mut self, max_passes: usize, context: &mut Context) -> Result<usize> {
        let rows = self.points.len();
        for pass in 1..=max_passes {
            let mut swaps = Vec::with_capacity(rows);
            for first in (0..rows).step_by(BATCH.1) {
                context.deadline.check()?;
                swaps.extend(self.table.best_swaps(self.points.slice(first..rows.min(first + BATCH.1))));
            }
            match argmin(swaps.iter().map(|&(_, change)| change)) {
                Some(row) if self.is_worthwhile(swaps[row].1) => self.swap(swaps[row].0, row, context),
                _ => return Ok(pass),
            }
        }
        Ok(max_passes)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::Seed;
    use crate::numeric::testing::{self, any_rows, naive_nearest, smooth_rows};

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
