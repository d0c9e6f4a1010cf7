//! Lloyd's algorithm (1982): move each centre to the mean of its rows, and each row to its nearest centre,
//! until no label changes. Neither step raises the SSE.

use ndarray::{Array1, Array2};

use super::hamerly::{Assignment, Layouts};
use super::origin::Shifted;
use crate::Result;
use crate::algorithms::model::drop_empty_clusters;
use crate::algorithms::{Context, Model, Predictor};
use crate::numeric::{ClusterSums, Move, Norm, Points, Tiles, argmax, column_means, column_variances};

/// Rows made ready for any number of starts.
pub struct Lloyd<'a> {
    points: Points<'a>,
    layouts: Layouts<'a>,
    /// What is iterated on in place of rows that are far from the origin.
    shifted: Option<Shifted>,
    /// The total squared move of the centres at which to stop.
    tolerance: Option<f64>,
}

/// Centres, and the nearest of them to each row.
pub struct Solution {
    pub labels: Vec<i32>,
    pub centers: Array2<f64>,
    pub iterations: usize,
    /// For rows that were shifted: their origin, and the centres' offsets from it, which `centers` only round.
    exact: Option<(Array1<f64>, Array2<f64>)>,
}

impl<'a> Lloyd<'a> {
    /// `tol` is a share of the columns' mean variance. At 0, only unchanged labels end a run.
    pub fn new(points: Points<'a>, tol: f64) -> Self {
        let variance =
            || column_variances(points, &column_means(points)).iter().sum::<f64>() / points.columns() as f64;
        let tolerance = (tol > 0.0).then(|| tol * variance());
        Self { points, layouts: Layouts::new(points), shifted: Shifted::new(points), tolerance }
    }

    pub fn tiles(&self) -> &Tiles {
        self.layouts.tiles()
    }

    /// Iterates from `centers`, at most `max_iter` times.
    pub fn run(&self, centers: Array2<f64>, max_iter: usize, context: &mut Context) -> Result<Solution> {
        self.run_watched(centers, max_iter, context, |context, labels| context.observe(|| labels))
    }

    /// The same, and shows `watch` the labels after every pass.
    pub fn run_watched(
        &self,
        centers: Array2<f64>,
        max_iter: usize,
        context: &mut Context,
        watch: impl FnMut(&mut Context, &[i32]),
    ) -> Result<Solution> {
        let Some(Shifted { origin, rows }) = &self.shifted else {
            return self.iterate(centers, max_iter, context, watch);
        };
        let points = Points::of(rows);
        let near = Lloyd { points, layouts: Layouts::new(points), shifted: None, tolerance: self.tolerance };
        let found = near.iterate(centers - origin, max_iter, context, watch)?;
        Ok(Solution {
            centers: &found.centers + origin,
            exact: Some((origin.clone(), found.centers)),
            ..found
        })
    }

    fn iterate(
        &self,
        mut centers: Array2<f64>,
        max_iter: usize,
        context: &mut Context,
        mut watch: impl FnMut(&mut Context, &[i32]),
    ) -> Result<Solution> {
        let mut assignment = Assignment::new(&self.layouts, Points::of(&centers));
        let mut sums = ClusterSums::new(self.points, assignment.labels(), centers.nrows());
        context.evaluations += 1;
        watch(context, assignment.labels());

        let mut iterations = 0;
        while iterations < max_iter {
            context.deadline.check()?;
            let before = centers.clone();
            let refills = self.refill_empty_clusters(&mut assignment, &sums, Points::of(&centers));
            if !refills.is_empty() {
                sums.apply(sums.changes(self.points, &refills));
            }
            sums.write_means(&mut centers);
            let mut moved = assignment.update(Points::of(&centers), &mut sums);
            if moved == 0 && iterations > 0 {
                // Running sums gather rounding errors, so convergence is confirmed on means summed afresh.
                let drifted = centers.clone();
                sums = ClusterSums::new(self.points, assignment.labels(), centers.nrows());
                sums.write_means(&mut centers);
                if centers != drifted {
                    moved = assignment.update(Points::of(&centers), &mut sums);
                }
            }
            iterations += 1;
            context.evaluations += 1;
            watch(context, assignment.labels());
            if moved == 0 || self.barely_moved(&before, &centers) {
                break;
            }
        }
        Ok(Solution { labels: assignment.into_labels(), centers, iterations, exact: None })
    }

    /// The SSE of `solution`, which is also reported to `context`.
    pub fn score(&self, solution: &Solution, context: &mut Context) -> f64 {
        let sse = self.tiles().nearest_sum(Points::of(&solution.centers), Norm::Squared);
        context.record_objective(sse);
        sse
    }

    fn barely_moved(&self, before: &Array2<f64>, after: &Array2<f64>) -> bool {
        let moved = || Norm::Squared.between(Points::of(before).values(), Points::of(after).values());
        self.tolerance.is_some_and(|tolerance| moved() <= tolerance)
    }

    /// Gives each empty cluster the row that is farthest from its centre and can be spared.
    /// A cluster stays empty only if every such row sits on its centre.
    fn refill_empty_clusters(
        &self,
        assignment: &mut Assignment,
        sums: &ClusterSums,
        centers: Points,
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        if !sums.sizes().contains(&0) {
            return moves;
        }
        let (mut sizes, labels) = (sums.sizes().to_vec(), assignment.labels());
        let mut distances = self.points.squared_distances(centers, labels);
        for empty in (0..centers.len()).filter(|&cluster| sums.sizes()[cluster] == 0) {
            let spare =
                |(&distance, &label): (&f64, &i32)| if sizes[label as usize] > 1 { distance } else { 0.0 };
            let farthest = argmax(distances.iter().zip(labels.iter()).map(spare));
            let Some(row) = farthest.filter(|&row| spare((&distances[row], &labels[row])) > 0.0) else {
                break;
            };
            moves.push(Move { row, from: labels[row], to: empty as i32 });
            sizes[labels[row] as usize] -= 1;
            distances[row] = 0.0;
        }
        moves.iter().for_each(|moved| assignment.overrule(moved.row, moved.to));
        moves
    }
}

impl Solution {
    pub fn into_model(self) -> Model {
        let predictor = self.exact.map(|(origin, offsets)| {
            let kept = drop_empty_clusters(&mut self.labels.clone(), offsets.nrows());
            Predictor::NearestOffset { origin, offsets: Points::of(&offsets).select(&kept) }
        });
        let model = Model::with_centers(self.labels, self.centers).after_iterations(self.iterations);
        predictor.into_iter().fold(model, Model::with_predictor)
    }

    /// For a caller that keeps only `centers`: gives each of the `points` the label that those would.
    pub fn rounded(self, points: Points) -> Self {
        match self.exact {
            Some(_) => {
                Self { labels: points.nearest(Points::of(&self.centers), Norm::Squared), exact: None, ..self }
            }
            None => self,
        }
    }
}
