//! A metric, or another number that every run has, as plain data.

use serde::{Deserialize, Serialize};

use crate::metrics::{Better, Metric, facts};

/// A metric, or another number that every run has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measure {
    /// Its name.
    pub name: String,
    /// Its definition, in one line.
    #[serde(default)]
    pub about: String,
    /// Whether a user added it, so that its name says nothing of its range or its conventions.
    #[serde(default)]
    pub custom: bool,
    /// Which way it improves.
    pub better: Better,
    /// Whether it needs true classes.
    pub needs_truth: bool,
    /// Whether it is a fraction, to be shown as a percentage.
    pub is_share: bool,
}

impl Measure {
    /// The numbers that every run has, whatever the metrics, and which way each is taken to improve.
    pub const OF_EVERY_RUN: [(&str, Better, &str); 7] = [
        ("clusters", Better::Higher, "The number of clusters that have rows, noise aside"),
        ("smallest", Better::Higher, "The number of rows in the smallest cluster"),
        ("noise", Better::Lower, "The share of the rows that are in no cluster"),
        ("iterations", Better::Lower, "The iterations of the fit, as its algorithm counts them"),
        ("evaluations", Better::Lower, "How often the fit evaluated its objective"),
        ("fit_seconds", Better::Lower, "The time to fit, with any layout, tree or matrix that the fit needs"),
        ("score_seconds", Better::Lower, "The time to place any held-out rows and to score"),
    ];

    /// The one of [`Self::OF_EVERY_RUN`] with this name.
    pub fn of_every_run(name: &str) -> Option<Self> {
        let &(_, better, about) = Self::OF_EVERY_RUN.iter().find(|(own, ..)| *own == name)?;
        let (is_share, name, about) = (name == "noise", name.to_owned(), about.to_owned());
        Some(Self { name, about, custom: false, better, needs_truth: false, is_share })
    }

    /// Whether it is a time, and so never the same twice.
    pub fn is_time(&self) -> bool {
        self.name.ends_with("_seconds")
    }

    /// Whether it says what a fit spent, and so may differ between runs that give one partition.
    pub fn is_effort(&self) -> bool {
        self.is_time() || self.is_one_of(&["iterations", "evaluations"])
    }

    /// Whether it is a whole number in every run.
    pub fn is_count(&self) -> bool {
        self.is_one_of(&["clusters", "smallest", "iterations", "evaluations", "centroid-index"])
    }

    /// Whether it is a fraction of the rows, and so can also be given as a count of them.
    pub fn is_share_of_rows(&self) -> bool {
        self.is_one_of(&["noise", "accuracy", "purity"])
    }

    /// Whether it is the SSE, as it is or as a share.
    pub fn is_sse(&self) -> bool {
        self.is_one_of(&["sse", "relative-sse"])
    }

    /// Whether it is a sum over the rows that are in clusters.
    pub fn is_sum(&self) -> bool {
        !self.custom && facts::is_sum(&self.name)
    }

    /// Whether it is what some algorithms minimise.
    pub fn is_objective(&self) -> bool {
        !self.custom && facts::is_objective(&self.name)
    }

    /// Whether a cluster of a few outliers can improve it, as with most indices that have no labels to go by.
    pub fn rewards_tiny_clusters(&self) -> bool {
        !(self.needs_truth || self.is_objective() || Self::of_every_run(&self.name).is_some())
    }

    /// The least and the greatest value that it can have.
    pub fn range(&self) -> (f64, f64) {
        match () {
            () if self.custom => facts::UNBOUNDED,
            () if self.name == "noise" => (0.0, 1.0),
            () if self.is_count() || self.is_time() => (0.0, f64::INFINITY),
            () => facts::range(&self.name),
        }
    }

    /// The other metrics that papers call by its name, each with the words that tell it apart.
    pub fn conventions(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        facts::conventions(&self.name).filter(|_| !self.custom)
    }

    fn is_one_of(&self, names: &[&str]) -> bool {
        !self.custom && names.contains(&self.name.as_str())
    }
}

impl From<&Metric> for Measure {
    fn from(metric: &Metric) -> Self {
        let &Metric { name, about, better, needs_truth, is_share, .. } = metric;
        let custom = facts::built_in(name).is_none_or(|own| own.about != about);
        Self { name: name.to_owned(), about: about.to_owned(), custom, better, needs_truth, is_share }
    }
}
