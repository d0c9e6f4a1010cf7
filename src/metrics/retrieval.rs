//! A clustering as a way to retrieve each class: precision and accuracy against recall.
//!
//! Each class is set against the rest. A row scores d/(d + e), where d is its distance to the mean of the
//! cluster that is matched to the class, and e that to the nearest other mean. Rows are retrieved from the
//! lowest score up, and those that tie come together. Every class counts equally.

use super::built_in::external;
use super::groups::Groups;
use super::{Clustering, Metric, Undefined};
use crate::numeric::{Norm, Tiles, parallel};

/// The number of evenly spaced recalls, up to 1, at which a curve is given.
const RECALLS: usize = 20;

/// The areas under the two curves. They are of a ranking, not of the labels alone.
pub const AREAS: [Metric; 2] = [
    external(
        "pr-area",
        |clustering| Ok(clustering.retrieval()?.area(0)),
        "Mean over the classes of the area under the stepped precision–recall curve, with rows ranked \
                by relative distance to the class's matched cluster",
    ),
    external(
        "ar-area",
        |clustering| Ok(clustering.retrieval()?.area(1)),
        "Mean over the classes of the area under the stepped accuracy–recall curve, with rows ranked \
                by relative distance to the class's matched cluster",
    ),
];

/// What is on the vertical axis of each of [`AREAS`].
pub const HEIGHTS: [&str; 2] = ["precision", "accuracy"];

/// The steps of each class's curves. Only those that raise the recall are kept, so there is at most one a row.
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
    /// If no row has a true class, none is in a cluster, or the deadline passes.
    pub fn of(clustering: &Clustering) -> Result<Self, Undefined> {
        let (table, means) = (clustering.contingency()?, clustering.means()?);
        let (truth, tiles) = (clustering.truth()?, Tiles::new(clustering.points));
        let distances_to = |cluster: usize| match clustering.deadline.has_passed() {
            true => Err(Undefined::OUT_OF_TIME),
            false => Ok(tiles.distances_to(means.row(cluster), Norm::Euclidean)),
        };
        // The two least distances give each row's nearest other mean, whichever is its own.
        let mut least = vec![(f64::INFINITY, f64::INFINITY); truth.len()];
        for cluster in 0..means.len() {
            for (least, distance) in least.iter_mut().zip(distances_to(cluster)?) {
                *least = (least.0.min(distance), least.1.min(least.0.max(distance)));
            }
        }
        let members = Groups::new(truth).rows();
        let mut matched = vec![None; members.len()];
        table.most_rows_matched().for_each(|overlap| matched[overlap.class] = Some(overlap.cluster));
        let of_class = |class: usize| {
            let Some(cluster) = matched[class] else {
                // A class with no cluster has no ranking, so all rows are retrieved at once.
                let wanted = members[class].len();
                return Ok(vec![Step::new(wanted, table.rows, wanted, table.rows)]);
            };
            let scores: Vec<f64> = distances_to(cluster)?.into_iter().zip(&least).map(row_score).collect();
            let known = scores.iter().zip(truth).filter(|&(_, &own)| own >= 0).map(|(&score, _)| score);
            Ok(steps(members[class].iter().map(|&row| scores[row]).collect(), known, table.rows))
        };
        let work = truth.len() * (means.columns() + 64);
        let classes = parallel::map_ranges(members.len(), 1, work, |class| of_class(class.start));
        classes.into_iter().collect::<Result<_, _>>().map(Self)
    }

    /// The curve of one of [`HEIGHTS`] at evenly spaced recalls, of which the last is 1.
    pub fn curve(&self, height: usize) -> Vec<f64> {
        let heights = (1..=RECALLS).map(|level| level as f64 / RECALLS as f64).map(|recall| {
            self.mean(|steps| steps[steps.partition_point(|step| step.recall < recall)].heights[height])
        });
        heights.collect()
    }

    /// Each gain in recall times the height after it, with no interpolation. For precision that is average precision.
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

/// d/(d + e), from a row's distance to the matched mean and its two least distances to any mean.
fn row_score((own, &(first, second)): (f64, &(f64, f64))) -> f64 {
    if own == 0.0 { 0.0 } else { own / (own + if own == first { second } else { first }) }
}

impl Step {
    /// `right` of the `retrieved` rows are of a class that has `wanted` of `all` the rows.
    fn new(right: usize, retrieved: usize, wanted: usize, all: usize) -> Self {
        let share = |part: usize, whole: usize| part as f64 / whole as f64;
        let errors = (retrieved - right) + (wanted - right);
        Self { recall: share(right, wanted), heights: [share(right, retrieved), 1.0 - share(errors, all)] }
    }
}

/// A step for each distinct score of a class's `own` rows. `scores` are those of `all` the rows, which need
/// only be counted into the steps, and not sorted.
fn steps(own: Vec<f64>, scores: impl Iterator<Item = f64>, all: usize) -> Vec<Step> {
    // No score is negative, so their bits are in their order.
    let mut own: Vec<u64> = own.into_iter().map(f64::to_bits).collect();
    own.sort_unstable();
    // How many rows come in at each step: those whose score is above the last step's and at most its own.
    let mut arrivals = vec![0; own.len()];
    for score in scores.map(f64::to_bits).filter(|score| Some(score) <= own.last()) {
        arrivals[own.partition_point(|&own| own < score)] += 1;
    }
    let (mut retrieved, mut right) = (0, 0);
    let mut steps = Vec::new();
    for tied in own.chunk_by(|a, b| a == b) {
        // Tied rows were all counted at the first of them, whose index is the number of rows before.
        retrieved += arrivals[right];
        right += tied.len();
        steps.push(Step::new(right, retrieved, own.len(), all));
    }
    steps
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
