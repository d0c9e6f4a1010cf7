//! The keys of comparisons, claims and the gate.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::{FilePath, OneOrMany};
use crate::exhibit::{Cell, row_names};
use crate::experiment::Part;
use crate::stats::{Correction, Stat, Test};

/// The level of a test that names none.
pub const ALPHA: f64 = 0.05;

/// Paired tests of one algorithm against others. Under one reading they are one family.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ComparisonSpec {
    /// The metric. Each of several is a reading.
    pub metric: OneOrMany<String>,
    /// The algorithm.
    pub of: String,
    /// Its rivals. By default all the others.
    #[serde(default)]
    pub against: OneOrMany<String>,
    /// The datasets. By default all that it runs on.
    #[serde(default)]
    pub dataset: OneOrMany<String>,
    /// Keeps only the grid points with these values.
    #[serde(default, rename = "where")]
    pub at: IndexMap<String, String>,
    /// With a split: by default `test` for a metric with labels, and `train` for the others.
    pub part: Option<Part>,
    /// Uses only this many repeats, from the first.
    #[schemars(range(min = 1))]
    pub repeats: Option<usize>,
    /// The test.
    #[serde(default = "paired_t")]
    pub test: Test,
    /// How the family's p-values are adjusted.
    #[serde(default = "holm")]
    pub correction: Correction,
    /// The family's significance level.
    #[serde(default = "alpha")]
    #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
    pub alpha: f64,
}

fn paired_t() -> Test {
    Test::PairedT
}

fn holm() -> Correction {
    Correction::Holm
}

pub(super) fn alpha() -> f64 {
    ALPHA
}

/// A published result. It has one of `value`, `beats` and `untestable`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClaimSpec {
    /// Its name in the results. By default its number.
    pub id: Option<String>,
    /// Where the paper makes it.
    pub source: Option<String>,
    /// The claim in words.
    pub says: Option<String>,
    /// The dataset, if the algorithm runs on several.
    pub dataset: Option<String>,
    /// The algorithm, if there are several.
    pub algorithm: Option<String>,
    /// The metric. Each of several is a reading.
    pub metric: OneOrMany<String>,
    /// Keeps only the grid points with these values. Each that is left is a reading.
    #[serde(rename = "where")]
    pub at: IndexMap<String, String>,
    /// With a split: by default `test` for a metric with labels, and `train` for the others.
    pub part: Option<Part>,
    /// A cell of a table, in the place of `dataset`, `algorithm` and `metric`.
    pub cell: Option<CellSpec>,
    /// The published value, with the digits as printed: `0.60`, `89%`. `0.60±0.02` is two claims.
    pub value: Option<String>,
    /// The unit of the value, its tolerance or the margin, where the paper gives that in a heading.
    pub unit: Option<Unit>,
    /// How many runs the value rests on. By default 1.
    #[schemars(range(min = 1))]
    pub runs: Option<usize>,
    /// Which figure of those runs it is. By default the mean.
    pub stat: Option<Stat>,
    /// The metric that picks the best or worst run, such as `sse`. By default the claim's own.
    pub by: Option<String>,
    /// How far off is still the same result. By default 2% of the value, and at most half the gap to
    /// the nearest rival value. A percentage is in points if the value is one, and otherwise of the value.
    pub tolerance: Option<String>,
    /// The algorithms that it is said to beat.
    pub beats: OneOrMany<String>,
    /// By how much. A percentage is of the rival's score, or in points if the metric is a share.
    pub margin: Option<String>,
    /// The test that judges `beats`. By default `paired-t`, or `wilcoxon` for a time.
    pub test: Option<Test>,
    /// The level of those tests together. By default 0.05.
    #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
    pub alpha: Option<f64>,
    /// Why it cannot be tested.
    pub untestable: Option<String>,
    /// A table with a claim a row and these keys as its columns. The keys beside it hold for every row.
    pub file: Option<FilePath>,
    /// A table's values as printed, row by row: a claim each. The keys beside it hold for all of them.
    pub values: Vec<OneOrMany<Option<String>>>,
    /// What each row of `values` is about, such as `{dataset: [iris, wine]}`.
    pub down: IndexMap<String, Vec<String>>,
    /// What each column of `values` is about, such as `{algorithm: [kmeans, pam]}`.
    pub across: IndexMap<String, Vec<String>>,
}

/// The unit of a published number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// Hundredths: 89.33 is 0.8933.
    Percent,
    /// A number of rows, for a metric that is a share of them.
    Count,
    /// A sum, divided by the number of rows in it.
    PerRow,
}

impl Unit {
    /// A `number` as it is shown in a `unit`.
    pub fn after(number: &str, unit: Option<Self>) -> String {
        match unit {
            Some(Self::Percent) if !number.contains('%') => format!("{number}%"),
            Some(Self::PerRow) => format!("{number} per row"),
            _ => number.to_owned(),
        }
    }
}

/// A cell of one of the report's tables.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CellSpec {
    /// The table's name, as in `tables/NAME.csv`.
    pub table: String,
    /// The text that opens the row, or several such texts. Each row that has them all is a reading.
    pub row: OneOrMany<String>,
    /// The column's name, or its number from 1.
    pub column: String,
}

impl CellSpec {
    /// Whether `row` has all the names that it asks for.
    pub fn names(&self, row: &[Cell]) -> bool {
        let names = row_names(row);
        self.row.iter().all(|wanted| names.iter().any(|name| name.to_lowercase() == wanted.to_lowercase()))
    }
}

impl ClaimSpec {
    /// Whether it is judged by the scores of some runs.
    pub fn is_about_runs(&self) -> bool {
        self.untestable.is_none() && self.cell.is_none()
    }

    /// Its name, if it is the entry at `position`.
    pub fn id_at(&self, position: usize) -> String {
        self.id.clone().unwrap_or_else(|| format!("claim-{}", position + 1))
    }
}

/// How much worse a metric may get before `recluster compare` fails.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GateRule {
    /// A metric, or `fit_seconds`.
    pub metric: String,
    /// The loss allowed: in the metric's units, or as a percentage of the baseline.
    pub worse_by: Option<String>,
}
