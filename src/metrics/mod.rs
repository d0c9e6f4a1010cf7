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

mod built_in;
mod centroid_index;
mod clustering;
mod contingency;
mod dunn;
mod external;
pub(crate) mod facts;
mod groups;
mod information;
mod internal;
mod matching;
mod pairs;
mod retrieval;
mod silhouette;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use built_in::BUILT_IN;
pub use clustering::Clustering;
pub(crate) use internal::davies_bouldin;
pub(crate) use retrieval::{AREAS, HEIGHTS, Retrieval};

use crate::Error;

/// A way to score a [`Clustering`].
#[derive(Debug, Clone, Copy)]
pub struct Metric {
    /// Its name in an experiment file.
    pub name: &'static str,
    /// Its definition in one line, with the convention that it follows. Reports show it.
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
    const NO_CLASS: Self = Self("no row has a true class");
    const NO_CLUSTER: Self = Self("no row is in a cluster");
}

fn finite(value: f64) -> Result<f64, Undefined> {
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Undefined("the values are too large to square; scale the data"))
    }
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
