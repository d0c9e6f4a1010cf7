//! DBSCAN on a matrix of distances, in which a row's neighbours are found by reading along it.

use super::{Dbscan, knee};
use crate::Result;
use crate::algorithms::Model;
use crate::algorithms::by_distance::nearest_within;
use crate::catalog::Auto;
use crate::numeric::neighbors::DisjointSets;
use crate::numeric::{Deadline, NOISE, Points, quantile};

impl Dbscan {
    pub(super) fn fit_matrix(&self, matrix: Points, deadline: Deadline) -> Result<Model> {
        let eps = match self.eps {
            Auto::Given(eps) => eps,
            Auto::Auto => radius(matrix, self.min_points, deadline)?,
        };
        let is_core =
            |&row: &usize| matrix.row(row).iter().filter(|&&it| it <= eps).count() >= self.min_points;
        let cores = Vec::from_iter((0..matrix.len()).filter(is_core));

        let sets = DisjointSets::new(cores.len());
        for (at, &core) in cores.iter().enumerate() {
            deadline.check()?;
            let near = (0..at).filter(|&earlier| matrix.row(core)[cores[earlier]] <= eps);
            near.for_each(|earlier| _ = sets.join(earlier, at));
        }
        // The nearest core point to a core point is itself or a neighbour, so one rule labels every row.
        let clusters = sets.labels(0..cores.len());
        let labels =
            matrix.rows().map(|row| nearest_within(row, &cores, eps).map_or(NOISE, |at| clusters[at]));
        Ok(self.model(labels.collect(), eps, &cores).predicting_by_distances(cores, eps))
    }
}

/// The knee of the distances to each row's `min_points`th nearest, widened to hold about twice as many rows.
fn radius(matrix: Points, min_points: usize, deadline: Deadline) -> Result<f64> {
    let (mut radii, mut growths) = (Vec::new(), Vec::new());
    for row in matrix.rows() {
        deadline.check()?;
        let mut distances = row.to_vec();
        let [near, far] = [min_points, min_points.saturating_mul(2)]
            .map(|count| *distances.select_nth_unstable_by(count.clamp(1, row.len()) - 1, f64::total_cmp).1);
        radii.push(near);
        // Even in one dimension the radius only doubles. More is a leap to another cluster.
        growths.extend((near > 0.0).then(|| (far / near).min(2.0)));
    }
    Ok(knee(&radii) * if growths.is_empty() { 1.0 } else { quantile(&mut growths, 0.5) })
}
