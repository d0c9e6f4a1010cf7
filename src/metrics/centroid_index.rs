//! The centroid index (Fränti, Rezaei and Zhao, 2014): how many clusters are in the wrong place, whatever their
//! borders. Each mean of one partition is mapped to the nearest of the other, and a mean that gets none is an orphan.

use std::cmp::Ordering;

use ndarray::Array2;

use super::groups::Groups;
use super::{Clustering, Undefined, finite};
use crate::numeric::{ClusterSums, Deadline, NOISE, Norm, Points};

/// The means that are mapped between two looks at the deadline.
const BATCH: usize = 2048;

/// The symmetric form, so that surplus clusters count as missing ones do.
pub(super) fn centroid_index(clustering: &Clustering) -> Result<f64, Undefined> {
    let truth = clustering.truth()?;
    let rows = clustering.groups.of_row.iter().zip(truth);
    let labels: Vec<i32> = rows.map(|(&cluster, &class)| if class < 0 { NOISE } else { cluster }).collect();
    let classes = sorted_means(clustering.points, truth).ok_or(Undefined::NO_CLASS)?;
    let clusters = sorted_means(clustering.points, &labels).ok_or(Undefined::NO_CLUSTER)?;
    let (classes, clusters, deadline) = (Points::of(&classes), Points::of(&clusters), &clustering.deadline);
    Ok(orphans(clusters, classes, deadline)?.max(orphans(classes, clusters, deadline)?) as f64)
}

/// The means of the groups, if there are any, in the order of their coordinates. Labels then settle no tie.
fn sorted_means(points: Points, labels: &[i32]) -> Option<Array2<f64>> {
    let groups = Some(Groups::new(labels)).filter(|groups| groups.len() > 0)?;
    let means = ClusterSums::new(points, &groups.of_row, groups.len()).means();
    let (means, mut order) = (Points::of(&means), Vec::from_iter(0..groups.len()));
    order.sort_unstable_by(|&a, &b| {
        let mut columns = means.row(a).iter().zip(means.row(b)).map(|(a, b)| a.total_cmp(b));
        columns.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    Some(means.select(&order))
}

/// How many of `targets` are the nearest to none of `means`.
fn orphans(means: Points, targets: Points, deadline: &Deadline) -> Result<usize, Undefined> {
    let mut is_orphan = vec![true; targets.len()];
    for first in (0..means.len()).step_by(BATCH) {
        if deadline.has_passed() {
            return Err(Undefined::OUT_OF_TIME);
        }
        let batch = means.slice(first..means.len().min(first + BATCH));
        let nearest = batch.nearest(targets, Norm::Squared);
        // Where every distance overflows, the first target would pass for the nearest.
        finite(batch.squared_distances(targets, &nearest).iter().sum())?;
        nearest.into_iter().for_each(|target| is_orphan[target as usize] = false);
    }
    Ok(is_orphan.into_iter().filter(|&is_orphan| is_orphan).count())
}
