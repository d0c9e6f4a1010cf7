//! The keys of tables and figures.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::OneOrMany;
use crate::exhibit::Heading;
use crate::experiment::{GridPoint, Part, Selection};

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
    /// For `curves`: `iteration` (the default), or a key of a grid. For `scatter`: a metric.
    pub x: Option<String>,
    /// An algorithm whose mean is drawn as a reference line, such as the chance level.
    pub baseline: Option<String>,
    /// For `copy`: the names of exhibits. For `claims`: the claims' ids.
    #[serde(default)]
    pub from: OneOrMany<String>,
    /// What to call a metric, dataset, algorithm or grid point here, such as `{fit_seconds: time (s)}`.
    #[serde(default)]
    pub labels: IndexMap<String, String>,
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
    /// A table with a column an algorithm, a row a dataset, metric and reading, and the published values.
    Pivot,
    /// A table of the algorithms' parameters.
    Settings,
    /// A table of the claims in `from`, with their verdicts.
    Claims,
    /// Means, with their 95% intervals.
    Bars,
    /// The spread of the runs.
    Boxes,
    /// Means along `x`, with their 95% bands.
    Curves,
    /// A point for each run: the metric against `x`.
    Scatter,
    /// The means of a `pivot`, as colours.
    HeatMap,
    /// The curves whose areas are the metrics `pr-area` and `ar-area`, with their 95% bands.
    PrecisionRecall,
    /// The exhibit in `from`, of a study, a fit or a choice of k, under this name. Figures pool their panels.
    Copy,
}

impl ExhibitKind {
    /// Whether it may go in the experiment's list of this name.
    pub fn goes_under(self, list: &str) -> bool {
        let is_table =
            matches!(self, Self::Summary | Self::Tests | Self::Pivot | Self::Settings | Self::Claims);
        self == Self::Copy || list != if is_table { "figures" } else { "tables" }
    }
}

impl ExhibitSpec {
    /// Its name, its title and its caption.
    pub fn heading(&self) -> Heading {
        Heading::new(
            &self.name,
            self.title.as_ref().unwrap_or(&self.name),
            self.caption.clone().unwrap_or_default(),
        )
    }

    /// The cases that it shows.
    pub fn selection(&self) -> Selection<'_> {
        Selection { datasets: &self.dataset, algorithms: &self.algorithm, at: &self.at }
    }

    /// What it calls `name`.
    pub fn label(&self, name: &str) -> String {
        self.labels.get(name).map_or(name, String::as_str).to_owned()
    }

    /// Those choices of `point` that it neither fixes nor runs along.
    pub fn unfixed(&self, point: &GridPoint) -> GridPoint {
        let mut point = point.clone();
        point.0.retain(|key, _| !self.at.contains_key(key) && self.x.as_ref() != Some(key));
        point
    }

    /// Whether it needs each iteration of the fits to be scored.
    pub fn follows_iterations(&self) -> bool {
        self.kind == ExhibitKind::Curves && self.x.as_deref().is_none_or(|x| x == "iteration")
    }
}
