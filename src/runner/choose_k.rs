//! `k: auto`: the elbow of the k-means SSE. The Calinski–Harabasz index and the silhouette are scored too,
//! for the report, and do not affect the choice.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::algorithms::{self, Context, Kmeans};
use crate::metrics::{Clustering, Metric};
use crate::numeric::{Deadline, Points, Seed, argmax, parallel, sample};

/// More rows than these barely move the curve, so a sample stands in.
const MOST_ROWS: usize = 20_000;
const MOST_ROWS_FOR_SILHOUETTE: usize = 5000;
const RESTARTS: usize = 10;

/// How k-means fares at each k from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KChoice {
    /// The scores at k = 1, 2, ….
    pub scores: Vec<KScore>,
    /// How many rows they rest on.
    pub rows: usize,
}

/// The scores of k-means at one k.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct KScore {
    /// The sum of squared distances to the centres.
    pub sse: f64,
    /// The Calinski–Harabasz index.
    pub ch: Option<f64>,
    /// The mean silhouette.
    pub silhouette: Option<f64>,
}

impl KChoice {
    pub(super) fn new(all: Points, k_max: usize, seed: Seed, deadline: Deadline) -> Result<Self> {
        let rows = all.select(&sample(all.len(), MOST_ROWS, &mut seed.derive("sample").rng()));
        let (points, few) = (Points::of(&rows), rows.nrows().min(MOST_ROWS_FOR_SILHOUETTE));
        let score = |k: usize| -> Result<KScore> {
            let mut context = Context::new(k, seed.nth(k));
            context.deadline = deadline;
            let labels =
                algorithms::fit(&Kmeans { restarts: RESTARTS, ..Kmeans::default() }, points, &mut context)?
                    .labels;
            let score = |name: &str, clustering: &Clustering| {
                Metric::named(name).map(|metric| (metric.score)(clustering).ok())
            };
            let clustering = Clustering::new(points, &labels);
            Ok(KScore {
                sse: score("sse", &clustering)?.unwrap_or(0.0),
                ch: score("ch", &clustering)?,
                silhouette: score("silhouette", &Clustering::new(points.slice(0..few), &labels[..few]))?,
            })
        };
        // A rough cost of one k, from which `map_ranges` decides whether threads pay.
        let steps = 100 * RESTARTS * points.values().len();
        let scores = parallel::map_ranges(k_max.min(points.len()), 1, steps, |index| score(index.start + 1));
        Ok(Self { scores: scores.into_iter().collect::<Result<_>>()?, rows: points.len() })
    }

    /// The k whose SSE lies farthest below the chord from the first point of the curve to the last.
    pub fn elbow(&self) -> usize {
        let (first, last) = (self.scores[0].sse, self.scores[self.scores.len() - 1].sse);
        let chord =
            |index: usize| first + (last - first) * index as f64 / (self.scores.len() - 1).max(1) as f64;
        argmax(self.scores.iter().enumerate().map(|(index, score)| chord(index) - score.sse)).unwrap_or(0) + 1
    }

    /// The k at which an index is highest, if it is defined at any.
    pub fn peak(&self, index: impl Fn(&KScore) -> Option<f64>) -> Option<usize> {
        let best = argmax(self.scores.iter().map(|score| index(score).unwrap_or(f64::NEG_INFINITY)))?;
        index(&self.scores[best]).map(|_| best + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(sse: &[f64]) -> KChoice {
        KChoice {
            scores: sse.iter().map(|&sse| KScore { sse, ch: None, silhouette: None }).collect(),
            rows: 100,
        }
    }

    #[test]
    fn the_elbow_is_farthest_from_the_chord() {
        // The chord runs 100, 80, 60, 40, 20, 0, so the gaps are 0, 30, 45, 30, 15, 0.
        assert_eq!(curve(&[100.0, 50.0, 15.0, 10.0, 5.0, 0.0]).elbow(), 3);
        assert_eq!(curve(&[0.0, 0.0, 0.0]).elbow(), 1);
        assert_eq!(curve(&[7.0]).elbow(), 1);
    }
}
