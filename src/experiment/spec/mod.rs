//! The experiment file, key by key. The doc comments here become the JSON Schema.

mod claims;
mod entries;
mod exhibits;
mod ranking;

pub use claims::{ALPHA, CellSpec, ClaimSpec, ComparisonSpec, GateRule, Unit};
pub use entries::{AlgorithmSpec, DatasetSpec, Grid, GroupsSpec, StudySpec};
pub use exhibits::{ExhibitKind, ExhibitSpec};
pub use ranking::RankingSpec;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::Auto;

/// A clustering experiment, and the claims to check against it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    /// Names the results folder. By default the file's name.
    pub name: Option<String>,
    /// The report's title. By default the name.
    pub title: Option<String>,
    /// A paragraph for the top of the report.
    pub about: Option<String>,
    /// The paper whose claims are checked.
    pub paper: Option<Paper>,
    /// The seed from which every run's seed is derived.
    pub seed: u64,
    /// How many times each algorithm runs on each dataset. `auto` runs more where a verdict needs them.
    /// By default `auto` where there are `claims` or a `gate`, and otherwise 1.
    #[schemars(extend("minimum" = 1))]
    pub repeats: Option<Auto<usize>>,
    /// Whether each repeat shuffles the rows.
    pub shuffle: bool,
    /// The share of the rows to fit on. Both parts are scored.
    #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
    pub split: Option<f64>,
    /// The most time for one run with its scoring, such as `30s` or `10m`.
    pub time_limit: Option<String>,
    /// Raw records from which datasets are built.
    pub study: Option<StudySpec>,
    /// What to cluster. With a study, by default its tables.
    pub datasets: Vec<DatasetSpec>,
    /// What to cluster it with. With a study, by default the study's own.
    pub algorithms: Vec<AlgorithmSpec>,
    /// What to score. Any metric that is named elsewhere in the file is added.
    pub metrics: Vec<String>,
    /// Clusterings to describe, and to write labels and centres for.
    pub groups: Vec<GroupsSpec>,
    /// Paired tests between algorithms.
    pub comparisons: Vec<ComparisonSpec>,
    /// The algorithms ranked across the datasets.
    pub ranking: Option<RankingSpec>,
    /// Published results to judge.
    pub claims: Vec<ClaimSpec>,
    /// Tables and figures for the report, in one order.
    pub exhibits: Vec<ExhibitSpec>,
    /// Tables for the report.
    pub tables: Vec<ExhibitSpec>,
    /// Figures for the report.
    pub figures: Vec<ExhibitSpec>,
    /// What `recluster compare` watches.
    pub gate: Vec<GateRule>,
}

impl Experiment {
    /// Whether its study's records are not known to be the paper's own.
    pub fn study_stands_in(&self) -> bool {
        self.study.as_ref().is_some_and(|study| study.stand_in != Some(false))
    }

    /// Every table and figure that it asks for, in the report's order.
    pub fn declared(&self) -> impl Iterator<Item = &ExhibitSpec> {
        self.exhibits.iter().chain(&self.figures).chain(&self.tables)
    }
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            name: None,
            title: None,
            about: None,
            paper: None,
            seed: 1,
            repeats: None,
            shuffle: true,
            split: None,
            time_limit: None,
            study: None,
            datasets: Vec::new(),
            algorithms: Vec::new(),
            metrics: Vec::new(),
            groups: Vec::new(),
            comparisons: Vec::new(),
            ranking: None,
            claims: Vec::new(),
            exhibits: Vec::new(),
            tables: Vec::new(),
            figures: Vec::new(),
            gate: Vec::new(),
        }
    }
}

/// A published paper.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Paper {
    /// Its title.
    pub title: Option<String>,
    /// Its authors.
    pub authors: Option<String>,
    /// Where it appeared.
    pub journal: Option<String>,
    /// When it appeared.
    pub year: Option<u32>,
    /// Its DOI.
    pub doi: Option<String>,
}
