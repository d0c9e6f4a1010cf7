//! k-means at every k of a range.

use std::ops::RangeInclusive;

use ndarray::{Array2, Axis};

use crate::Result;
use crate::algorithms::{self, Context, Kmeans, KmeansInit, Lloyd};
use crate::numeric::{ClusterSums, Deadline, Norm, Points, Seed, parallel};

/// Up to this k, each fit is the best of several starts. Above it, starts rarely find every cluster.
pub const MOST_RESTARTED: usize = 10;

/// The iterations after a merge. Only the centres near it have far to go.
const ITERATIONS: usize = 5;

/// The labels of a fit at each of `ks`, in order. The first few are by `kmeans`.
pub fn sweep(
    points: Points,
    ks: RangeInclusive<usize>,
    kmeans: &Kmeans,
    seed: Seed,
    deadline: Deadline,
) -> Result<Vec<Vec<i32>>> {
    let context = |k: usize| {
        let mut context = Context::new(k, seed.nth(k));
        context.deadline = deadline;
        context
    };
    let (first, last) = ks.into_inner();
    let few = Vec::from_iter(first..=last.min(MOST_RESTARTED));
    // A rough cost of one k, from which `map_ranges` decides whether threads pay.
    let steps = 100 * kmeans.restarts * points.values().len();
    let restarted = || {
        parallel::map_ranges(few.len(), 1, steps, |at| {
            algorithms::fit(kmeans, points, &mut context(few[at.start])).map(|model| model.labels)
        })
    };
    let many = first.max(MOST_RESTARTED + 1)..=last;
    let merged = || merge_down(points, many, &mut context((last + last / 2).min(points.len())));
    let (restarted, merged) = rayon::join(restarted, merged);
    restarted.into_iter().chain(merged?.into_iter().map(Ok)).collect()
}

/// Starts with the `context`'s k, which is more centres than are wanted, so that every cluster has one. It then
/// merges two at a time. That finds better optima than restarts do, and costs a few passes for each k.
fn merge_down(points: Points, ks: RangeInclusive<usize>, context: &mut Context) -> Result<Vec<Vec<i32>>> {
    let mut found = Vec::new();
    if ks.is_empty() {
        return Ok(found);
    }
    let lloyd = Lloyd::new(points, 0.0);
    let start = KmeansInit::PlusPlus.choose(points, lloyd.tiles(), context)?;
    let mut solution = lloyd.run(start, 2 * ITERATIONS, context)?;
    let mut merged = Merging::new(points, &solution.labels, solution.centers);
    for k in (*ks.start()..=context.k).rev() {
        if ks.contains(&k) {
            solution = lloyd.run(merged.centers, ITERATIONS, context)?;
            merged = Merging::new(points, &solution.labels, solution.centers);
            found.push(solution.labels);
        }
        merged.merge_cheapest();
    }
    found.reverse();
    Ok(found)
}

/// Centres, and the number of rows of each.
struct Merging {
    centers: Array2<f64>,
    sizes: Vec<f64>,
}

impl Merging {
    fn new(points: Points, labels: &[i32], centers: Array2<f64>) -> Self {
        let sizes =
            ClusterSums::new(points, labels, centers.nrows()).sizes().iter().map(|&it| it as f64).collect();
        Self { centers, sizes }
    }

    /// Merges the two clusters that add least to the SSE, as Ward's linkage does.
    fn merge_cheapest(&mut self) {
        let (centers, sizes) = (Points::of(&self.centers), &self.sizes);
        let (tiles, mut cheapest) = (crate::numeric::Tiles::new(centers), (f64::INFINITY, 0, 1));
        for b in 1..centers.len() {
            for (a, apart) in
                tiles.distances_to(centers.row(b), Norm::Squared).into_iter().take(b).enumerate()
            {
                let cost = apart * sizes[a] * sizes[b] / (sizes[a] + sizes[b]).max(1.0);
                if cost < cheapest.0 {
                    cheapest = (cost, a, b);
                }
            }
        }
        let (_, kept, gone) = cheapest;
        let share = sizes[gone] / (sizes[kept] + sizes[gone]).max(1.0);
        let step = (&self.centers.row(gone) - &self.centers.row(kept)) * share;
        self.centers.row_mut(kept).scaled_add(1.0, &step);
        self.sizes[kept] += self.sizes.remove(gone);
        self.centers.remove_index(Axis(0), gone);
        self.centers = self.centers.as_standard_layout().into_owned();
    }
}
