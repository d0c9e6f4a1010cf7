//! Indices of how good a clustering is, with and without true labels.
//!
//! ```
//! use recluster::metrics::{Clustering, Metric};
//! use recluster::numeric::Points;
//!
//! let points = Points::new(&[0.0, 2.0, 10.0, 12.0], 1);
//! let clustering = Clustering::new(points, &[0, 0, 1, 1]).with_truth(&[7, 7, 7, 3]);
//! assert_eq!((Metric::named("sse")?.score)(&clustering), Ok(4.0));
//! assert_eq!((Metric::named("accuracy")?.score)(&clustering), Ok(0.75));
//! # Ok::<(), recluster::Error>(())
//! ```

mod clustering;
mod contingency;
mod external;
pub(crate) mod facts;
mod groups;
mod information;
mod internal;
mod matching;
mod retrieval;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use clustering::Clustering;
pub(crate) use internal::davies_bouldin;
pub(crate) use retrieval::{AREAS, HEIGHTS, Retrieval};

use crate::Error;

/// A way to score a [`Clustering`].
#[derive(Debug, Clone, Copy)]
pub struct Metric {
    /// Its name in an experiment file.
    pub name: &'static str,
    /// What it measures, in one line.
    pub about: &'static str,
    /// Which way it improves.
    pub better: Better,
    /// Whether it compares the clusters with true labels.
    pub needs_truth: bool,
    /// Whether it is a fraction, to be shown as a percentage.
    pub is_share: bool,
    /// Gives a finite number, or the reason why there is none.
    pub score: fn(&Clustering) -> Result<f64, Undefined>,
}

/// Which way a metric improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    /// More is better.
    Higher,
    /// Less is better.
    Lower,
}

/// Why a metric has no value for a clustering.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Undefined(pub &'static str);

impl Undefined {
    /// The deadline given to [`Clustering::with_deadline`] passed.
    pub const OUT_OF_TIME: Self = Self("the time limit was reached");
}

impl Metric {
    /// The built-in metric of this name.
    ///
    /// # Errors
    /// If there is none. The error suggests the nearest name.
    pub fn named(name: &str) -> crate::Result<Self> {
        Self::find(BUILT_IN, name)
    }

    /// The same among `metrics`.
    pub(crate) fn find(metrics: &[Self], name: &str) -> crate::Result<Self> {
        let found = metrics.iter().find(|metric| metric.name == name).copied();
        found.ok_or_else(|| Error::unknown("metric", name, metrics.iter().map(|metric| metric.name)))
    }
}

impl Better {
    /// "higher" or "lower".
    pub fn name(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
        }
    }
}

/// Every metric that recluster has.
pub(crate) const BUILT_IN: &[Metric] = &[
    Metric {
        name: "dbi",
        about: "Davies–Bouldin index: the spread of clusters over the distance between them",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::dbi,
    },
    Metric {
        name: "ch",
        about: "Calinski–Harabasz index: the variance between clusters over that within them",
        better: Better::Higher,
        needs_truth: false,
        is_share: false,
        score: internal::ch,
    },
    Metric {
        name: "silhouette",
        about: "Mean silhouette: how much nearer a row is to its own cluster than to the next",
        better: Better::Higher,
        needs_truth: false,
        is_share: false,
        score: internal::silhouette,
    },
    Metric {
        name: "sse",
        about: "Sum of squared distances to the cluster means",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::sse,
    },
    Metric {
        name: "relative-sse",
        about: "The SSE over the total scatter: the share of the variance that the clusters leave",
        better: Better::Lower,
        needs_truth: false,
        is_share: true,
        score: internal::relative_sse,
    },
    Metric {
        name: "mahalanobis",
        about: "Sum of Mahalanobis distances to the cluster means",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::mahalanobis,
    },
    Metric {
        name: "distance-sum",
        about: "Sum of Euclidean distances to the centres returned, or else to the cluster means",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::distance_sum,
    },
    Metric {
        name: "accuracy",
        about: "Share of rows right under the best one-to-one matching of clusters to classes",
        better: Better::Higher,
        needs_truth: true,
        is_share: true,
        score: external::accuracy,
    },
    Metric {
        name: "purity",
        about: "Share of rows in the commonest class of their cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: true,
        score: external::purity,
    },
    Metric {
        name: "ari",
        about: "Adjusted Rand index: agreement on pairs of rows, 0 by chance",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: external::ari,
    },
    Metric {
        name: "nmi",
        about: "Normalised mutual information between clusters and classes",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: information::nmi,
    },
    Metric {
        name: "ami",
        about: "Adjusted mutual information between clusters and classes, 0 by chance",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: information::ami,
    },
    Metric {
        name: "nca",
        about: "Normalised clustering accuracy: every class counts equally, and one cluster scores 0",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: external::nca,
    },
];
