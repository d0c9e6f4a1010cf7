//! A clustering as a way to retrieve each class: precision and accuracy against recall.
//!
//! Each class is set against the rest. A row scores d/(d + e), where d is its distance to the mean of the
//! cluster that is matched to the class, and e that to the nearest other mean. Rows are retrieved from the
//! lowest score up, and those that tie come together. Every class counts equally.

use std::collections::BTreeSet;

use super::{Better, Clustering, Metric, Undefined};
use crate::numeric::{Norm, Tiles};

/// The number of evenly spaced recalls, up to 1, at which a curve is given.
const RECALLS: usize = 20;

/// The areas under the two curves. They are of a ranking, not of the labels alone.
pub const AREAS: [Metric; 2] = [
    Metric {
        name: "pr-area",
        about: "Area under the precision–recall curve, with rows ranked by relative distance to a class's cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| Ok(Retrieval::of(clustering)?.area(0)),
    },
    Metric {
        name: "ar-area",
        about: "Area under the accuracy–recall curve of the same ranking",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| Ok(Retrieval::of(clustering)?.area(1)),
    },
];

/// What is on the vertical axis of each of [`AREAS`].
pub const HEIGHTS: [&str; 2] = ["precision", "accuracy"];

/// The steps of each class's curves.
pub struct Retrieval(Vec<Vec<Step>>);

/// The state once every row up to some score has been retrieved.
struct Step {
    recall: f64,
    /// The precision, and the accuracy.
    heights: [f64; 2],
}

impl Retrieval {
    /// Ranks the rows of `clustering` for each of its classes.
    ///
    /// # Errors
    /// If no row has a true class, or none is in a cluster.
    pub fn of(clustering: &Clustering) -> Result<Self, Undefined> {
        let (matching, means) = (clustering.matching()?, clustering.means()?);
        let (truth, tiles) = (clustering.truth.unwrap_or_default(), Tiles::new(clustering.points));
        // The two least distances give each row's nearest other mean, whichever is its own.
        let mut least = vec![(f64::INFINITY, f64::INFINITY); truth.len()];
        for mean in means.rows() {
            for (least, distance) in least.iter_mut().zip(tiles.distances_to(mean, Norm::Euclidean)) {
                *least = (least.0.min(distance), least.1.min(least.0.max(distance)));
            }
        }
        let relative = |(own, &(first, second)): (f64, &(f64, f64))| {
            if own == 0.0 { 0.0 } else { own / (own + if own == first { second } else { first }) }
        };
        let of_class = |class: i32| {
            let cluster = matching.iter().find(|pair| pair.1 == class);
            let scores = match cluster.and_then(|pair| clustering.groups.labels.binary_search(&pair.0).ok()) {
                Some(cluster) => {
                    let distances = tiles.distances_to(means.row(cluster), Norm::Euclidean);
                    distances.into_iter().zip(&least).map(relative).collect()
                }
                None => vec![0.0; truth.len()],
            };
            let known = scores.into_iter().zip(truth).filter(|&(_, &own)| own >= 0);
            steps(known.map(|(score, &own)| (score, own == class)).collect())
        };
        let classes: BTreeSet<i32> = truth.iter().copied().filter(|&class| class >= 0).collect();
        Ok(Self(classes.into_iter().map(of_class).collect()))
    }

    /// The curve of one of [`HEIGHTS`] at evenly spaced recalls, of which the last is 1.
    pub fn curve(&self, height: usize) -> Vec<f64> {
        let at = |level: usize| {
            let recall = level as f64 / RECALLS as f64;
            self.mean(|steps| steps[steps.partition_point(|step| step.recall < recall)].heights[height])
        };
        (1..=RECALLS).map(at).collect()
    }

    fn area(&self, height: usize) -> f64 {
        self.mean(|steps| {
            let before = [0.0].into_iter().chain(steps.iter().map(|step| step.recall));
            steps.iter().zip(before).map(|(step, before)| (step.recall - before) * step.heights[height]).sum()
        })
    }

    fn mean(&self, of_class: impl Fn(&[Step]) -> f64) -> f64 {
        self.0.iter().map(|steps| of_class(steps)).sum::<f64>() / self.0.len() as f64
    }
}

/// A step for each distinct score of `rows`, which are (score, whether it is of the class).
fn steps(mut rows: Vec<(f64, bool)>) -> Vec<Step> {
    // No score is negative, so their bits are in their order.
    rows.sort_unstable_by_key(|row| row.0.to_bits());
    let count = |rows: &[(f64, bool)]| rows.iter().filter(|row| row.1).count() as f64;
    let (all, wanted) = (rows.len() as f64, count(&rows));
    let (mut retrieved, mut right) = (0.0, 0.0);
    let step = |tied: &[(f64, bool)]| {
        (retrieved, right) = (retrieved + tied.len() as f64, right + count(tied));
        let errors = (retrieved - right) + (wanted - right);
        Step { recall: right / wanted, heights: [right / retrieved, 1.0 - errors / all] }
    };
    rows.chunk_by(|a, b| a.0 == b.0).map(step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::Points;

    #[test]
    fn the_areas_are_those_worked_by_hand() {
        // The means are 1 and 11. Class 0 is ranked 1, 0, 2, 10, 12, 11, and class 1 the other way round.
        let points = Points::new(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0], 1);
        let clustering = Clustering::new(points, &[0, 0, 0, 1, 1, 1]).with_truth(&[0, 0, 1, 1, 1, 1]);
        assert_eq!((AREAS[0].score)(&clustering), Ok(1.0));

        let clustering = clustering.with_truth(&[1, 0, 0, 1, 1, 1]);
        let (first, second) = ((1.0 + 2.0 / 3.0) / 2.0, (3.0 + 4.0 / 5.0) / 4.0);
        assert!(((AREAS[0].score)(&clustering).unwrap() - (first + second) / 2.0).abs() < 1e-15);
        let (first, second) = ((5.0 + 5.0) / 12.0, (3.0 + 4.0 + 5.0 + 5.0) / 24.0);
        assert!(((AREAS[1].score)(&clustering).unwrap() - (first + second) / 2.0).abs() < 1e-15);
        let curve = Retrieval::of(&clustering).unwrap().curve(0);
        assert_eq!((curve[0], curve[RECALLS - 1]), (1.0, (2.0 / 3.0 + 4.0 / 5.0) / 2.0));
    }

    #[test]
    fn a_class_with_no_cluster_is_retrieved_at_its_own_share() {
        let clustering =
            Clustering::new(Points::new(&[0.0, 1.0, 2.0, 3.0], 1), &[0; 4]).with_truth(&[0, 0, 0, 1]);
        assert_eq!((AREAS[0].score)(&clustering), Ok((0.75 + 0.25) / 2.0));
    }
}
