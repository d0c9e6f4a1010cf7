//! The keys of tables and figures.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::OneOrMany;
use crate::experiment::{Part, Selection};

/// A table or figure of one general kind, over some of the runs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExhibitSpec {
    /// The stem of its files, such as `figure-7`.
    pub name: String,
    /// What it shows, and how.
    pub kind: ExhibitKind,
    /// Its title. By default its name.
    pub title: Option<String>,
    /// A sentence or two under it.
    pub caption: Option<String>,
    /// The metrics: a panel or column each. By default all.
    #[serde(default)]
    pub metric: OneOrMany<String>,
    /// The datasets. By default all.
    #[serde(default)]
    pub dataset: OneOrMany<String>,
    /// The algorithms. By default all.
    #[serde(default)]
    pub algorithm: OneOrMany<String>,
    /// Keeps only the grid points with these values.
    #[serde(default, rename = "where")]
    pub at: IndexMap<String, String>,
    /// With a split: by default `test` for a metric with labels, and `train` for the others.
    pub part: Option<Part>,
    /// For `curves`: `iteration` (the default), or a key of a grid.
    pub x: Option<String>,
    /// An algorithm whose mean is drawn as a reference line, such as the chance level.
    pub baseline: Option<String>,
}

/// The general kinds of table and figure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ExhibitKind {
    /// A table of mean ± sd, with a row an algorithm and a column a metric.
    #[default]
    Summary,
    /// A table of the paired tests under `comparisons`.
    Tests,
    /// Means, with their 95% intervals.
    Bars,
    /// The spread of the runs.
    Boxes,
    /// Means along `x`, with their 95% bands.
    Curves,
}

impl ExhibitKind {
    /// Whether it belongs under `tables`, not `figures`.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Summary | Self::Tests)
    }
}

impl ExhibitSpec {
    /// The cases that it shows.
    pub fn selection(&self) -> Selection<'_> {
        Selection { datasets: &self.dataset, algorithms: &self.algorithm, at: &self.at }
    }

    /// Whether it needs each iteration of the fits to be scored.
    pub fn follows_iterations(&self) -> bool {
        self.kind == ExhibitKind::Curves && self.x.as_deref().is_none_or(|x| x == "iteration")
    }
}
