//! The rules that choose the number of groups, from k-means at each k.

use std::f64::consts::TAU;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::separation::are_all_apart;
use super::sweep::{MOST_RESTARTED, sweep};
use super::{Clarity, Coordinates, Separation, cloud, gap};
use crate::Result;
use crate::algorithms::Kmeans;
use crate::metrics::{Clustering, Metric};
use crate::numeric::{ClusterSums, Deadline, Points, Seed, argmax, parallel};

/// The largest k that is tried at first, and the largest to which the search is extended.
pub const MOST_K_AT_FIRST: usize = 100;
const MOST_EVER: usize = 400;

/// A cut that leaves one group more than this share of the rows has only cut off a tail.
const WHOLE: f64 = 0.9;

/// A silhouette with this share of the peak is nearly as good.
const NEARLY: f64 = 0.7;

/// A number of clusters, or the rule that chooses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number of clusters, or a rule such as `auto`")]
#[schemars(description = "")]
pub enum K {
    /// As given.
    Given(usize),
    /// Chosen from the data.
    By(Rule),
}

impl K {
    /// The number, if it is given.
    pub fn given(&self) -> Option<usize> {
        if let Self::Given(k) = *self { Some(k) } else { None }
    }
}

/// A way to choose the number of clusters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// The silhouette's peak, or another k at which valleys part all the groups, or 1 if the rows are one cloud.
    Auto,
    /// Where the curve of the SSE is farthest from the line between its ends.
    Elbow,
    /// The peak of the mean silhouette.
    Silhouette,
    /// The peak of the Calinski–Harabasz index.
    Ch,
    /// The first k at which the gap statistic levels off.
    Gap,
    /// The least Bayesian information criterion, for round clusters of one variance.
    Bic,
}

/// How a rule chose k.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KChoice {
    /// The rule.
    pub rule: Rule,
    /// Its choice.
    pub k: usize,
    /// Why that is not simply the best k of the rule's index, if it is not.
    pub ground: Option<Ground>,
    /// The scores at k = 1, 2, ….
    pub scores: Vec<KScore>,
    /// How many rows they rest on.
    pub rows: usize,
    /// The centres that `auto` found at its k.
    #[serde(skip)]
    pub centers: Option<Array2<f64>>,
}

/// Why `auto` left the silhouette's peak.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    /// Valleys part all the groups at another k.
    Valleys,
    /// Most of the many groups at the peak run into each other, so the best of the first few k is taken.
    Fewer,
    /// There is no valley, but the rows look like a mixture, so they are cut into a few segments.
    Segments,
    /// There is no sign of more than one group.
    OneCloud,
}

/// The scores of k-means at one k.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KScore {
    /// The sum of squared distances to the centres.
    pub sse: f64,
    /// The Calinski–Harabasz index.
    pub ch: Option<f64>,
    /// The mean silhouette.
    pub silhouette: Option<f64>,
    /// The Bayesian information criterion.
    pub bic: Option<f64>,
    /// The gap statistic, and its standard error.
    pub gap: Option<(f64, f64)>,
}

impl KScore {
    /// The silhouette is of the first `few` rows, if any.
    pub(super) fn of(points: Points, labels: &[i32], few: usize) -> Result<Self> {
        let score = |name: &str, of: &Clustering| Metric::named(name).map(|metric| (metric.score)(of).ok());
        let (all, few) = (Clustering::new(points, labels), few.min(points.len()));
        let first = (few > 0).then(|| Clustering::new(points.slice(0..few), &labels[..few]));
        let mut found = Self {
            sse: score("sse", &all)?.unwrap_or(0.0),
            ch: score("ch", &all)?,
            silhouette: first.map(|first| score("silhouette", &first)).transpose()?.flatten(),
            ..Self::default()
        };
        found.bic = found.bic_of(all.sizes(), points.columns() as f64);
        Ok(found)
    }

    /// An SSE of 0 counts as the least that there can be.
    pub(super) fn log_sse(&self) -> f64 {
        libm::log(self.sse.max(f64::MIN_POSITIVE))
    }

    /// The BIC of x-means (Pelleg and Moore, 2000), as −2 × log-likelihood plus its penalty.
    fn bic_of(&self, sizes: &[usize], columns: f64) -> Option<f64> {
        let (rows, k) = (sizes.iter().sum::<usize>() as f64, sizes.len() as f64);
        let freedom = Some(columns * (rows - k)).filter(|&freedom| freedom > 0.0)?;
        let of_sizes: f64 = sizes.iter().map(|&size| size as f64 * libm::log(size as f64 / rows)).sum();
        let misfit = rows * columns * (self.log_sse() + libm::log(TAU / freedom)) + freedom - 2.0 * of_sizes;
        Some(misfit + k * (columns + 1.0) * libm::log(rows))
    }
}

impl Rule {
    /// Every rule.
    pub const ALL: [Self; 6] = [Self::Auto, Self::Elbow, Self::Silhouette, Self::Ch, Self::Gap, Self::Bic];

    /// The most rows that it looks at. More barely move its curve.
    pub fn most_rows(self) -> usize {
        if self == Self::Gap { 5000 } else { 20_000 }
    }

    /// The largest k that it tries at first on so many `rows`.
    pub fn first_k_max(self, rows: usize) -> usize {
        match self {
            Self::Elbow => MOST_RESTARTED.min(rows),
            Self::Gap => MOST_RESTARTED.min(rows / 2),
            _ => rows.isqrt().clamp(MOST_RESTARTED, MOST_K_AT_FIRST).min(rows / 2),
        }
    }

    /// Its fit at each of the first few k.
    fn kmeans(self) -> Kmeans {
        // Groups with valleys between them are found in a few iterations. Only a cloud takes hundreds.
        let max_iter = if self == Self::Auto { 15 } else { Kmeans::default().max_iter };
        Kmeans { restarts: 10, max_iter, ..Kmeans::default() }
    }

    /// The rows in its silhouettes, whose cost grows with their square.
    fn silhouette_rows(self, columns: usize) -> usize {
        match self {
            Self::Auto if columns <= 8 => 2000,
            Self::Auto => 1000,
            Self::Elbow | Self::Silhouette => 5000,
            Self::Ch | Self::Gap | Self::Bic => 0,
        }
    }

    /// The best k by its index, given the `scores` from k = 1.
    pub fn best(self, scores: &[KScore]) -> usize {
        let peak = |index: &dyn Fn(usize, &KScore) -> Option<f64>| {
            let values = scores.iter().enumerate().map(|(at, score)| index(at, score));
            argmax(values.map(|value| value.unwrap_or(f64::NEG_INFINITY))).unwrap_or(0) + 1
        };
        match self {
            Self::Auto | Self::Silhouette => peak(&|_, score| score.silhouette),
            // The index is infinite where every row lies on its centre.
            Self::Ch => peak(&|_, score| score.ch.or((score.sse == 0.0).then_some(f64::INFINITY))),
            Self::Bic => peak(&|_, score| score.bic.map(|bic| -bic)),
            Self::Gap => gap::first_level(scores),
            Self::Elbow => peak(&|at, score| {
                let (first, last) = (scores[0].sse, scores[scores.len() - 1].sse);
                Some(first + (last - first) * at as f64 / (scores.len() - 1).max(1) as f64 - score.sse)
            }),
        }
    }
}

impl KChoice {
    /// Chooses by a `rule`, up to `k_max`. With none, the search goes on while the best k is near its edge.
    pub fn new(
        rule: Rule,
        rows: &Coordinates,
        k_max: Option<usize>,
        seed: Seed,
        deadline: Deadline,
    ) -> Result<Self> {
        // The fits are of the rows as they are, as the one that follows will be. `auto` judges them with ties spread.
        let exact = Points::of(&rows.exact);
        let points = if rule == Rule::Auto { Points::of(&rows.spread) } else { exact };
        let mut last = k_max.unwrap_or(rule.first_k_max(points.len())).clamp(1, points.len());
        let (mut fits, mut scores) = (Vec::new(), Vec::new());
        loop {
            let ks = fits.len() + 1..=last;
            let found = sweep(exact, ks.clone(), &rule.kmeans(), seed, deadline)?;
            let scored = parallel::map_ranges(found.len(), 1, 1000 * points.values().len(), |at| {
                deadline.check().and_then(|()| {
                    KScore::of(points, &found[at.start], rule.silhouette_rows(points.columns()))
                })
            });
            let mut scored: Vec<KScore> = scored.into_iter().collect::<Result<_>>()?;
            if rule == Rule::Gap {
                for (score, (expected, error)) in
                    scored.iter_mut().zip(gap::expected(points, ks, seed, deadline)?)
                {
                    score.gap = Some((expected - score.log_sse(), error));
                }
            }
            fits.extend(found);
            scores.extend(scored);
            // The elbow moves with the end of its curve, so it is never extended.
            let further = (last + last / 2).min(points.len() / 3).min(MOST_EVER);
            if k_max.is_some() || rule == Rule::Elbow || 5 * rule.best(&scores) < 4 * last || further <= last
            {
                break;
            }
            last = further;
        }
        let mut choice =
            Self { rule, k: rule.best(&scores), ground: None, scores, rows: points.len(), centers: None };
        if rule == Rule::Auto {
            (choice.k, choice.ground) = choice.by_valleys(rows, &fits, &deadline)?;
            choice.centers = Some(ClusterSums::new(exact, &fits[choice.k - 1], choice.k).means());
        }
        Ok(choice)
    }

    /// What becomes of the silhouette's peak, once the valleys between the groups of `fits` are known.
    fn by_valleys(
        &self,
        rows: &Coordinates,
        fits: &[Vec<i32>],
        deadline: &Deadline,
    ) -> Result<(usize, Option<Ground>)> {
        let points = Points::of(&rows.spread);
        let are_apart = parallel::map_ranges(fits.len(), 1, 64 * points.values().len(), |at| {
            deadline.check().map(|()| at.start > 0 && are_all_apart(points, &fits[at.start], at.end))
        });
        let most_apart =
            are_apart.into_iter().collect::<Result<Vec<bool>>>()?.iter().rposition(|&apart| apart);
        let Separation { clarity, parts, .. } = Separation::of(points, &fits[self.k - 1], self.k);
        let silhouette = |k: usize| self.scores[k - 1].silhouette.unwrap_or(0.0);
        if let Some(k) = most_apart.map(|at| at + 1) {
            // The silhouette favours a coarse cut wherever some groups are much further apart than others. It
            // favours a fine one where groups are oblong, as a column of noise makes them.
            let are_sliced = 2 * k <= self.k && parts <= k && silhouette(k) >= NEARLY * silhouette(self.k);
            if k > self.k || are_sliced && Separation::of(points, &fits[k - 1], k).is_beyond_doubt() {
                return Ok((k, Some(Ground::Valleys)));
            }
        }
        let few = Rule::Silhouette.best(&self.scores[..fits.len().min(MOST_RESTARTED)]);
        // Small groups cannot show a sure valley, so likely ones around most of them will do.
        if parts > (self.k / 2).max(1) {
            return Ok((self.k, None));
        } else if clarity != Clarity::None {
            return Ok((few, (few != self.k).then_some(Ground::Fewer)));
        }
        let largest = Clustering::new(points, &fits[few - 1]).sizes().iter().copied().max().unwrap_or(0);
        let is_cut = largest as f64 <= WHOLE * points.len() as f64;
        // A handful of rows can show no valley, and a strong silhouette is then all the evidence that there can be.
        let is_evident = points.len() < 50 && silhouette(few) >= 0.7;
        Ok(match is_cut {
            true if is_evident && few == self.k => (few, None),
            true if is_evident || cloud::looks_mixed(rows, deadline)? => (few, Some(Ground::Segments)),
            _ => (1, Some(Ground::OneCloud)),
        })
    }
}
