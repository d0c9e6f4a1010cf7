//! The keys of datasets, algorithms and studies.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::catalog::{Auto, FilePath, OneOrMany, Params};
use crate::data::{Missing, Outliers, Reduce, Scale};
use crate::input::Format;
use crate::structure::K;
use crate::{Error, Result};

/// Values to try for some keys, in every combination. A list of such maps is their union.
pub type Grid = OneOrMany<IndexMap<String, Vec<Value>>>;

/// Rows to cluster.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DatasetSpec {
    /// What the results call it. By default `use`, or the file's name.
    pub name: Option<String>,
    /// A built-in dataset, a generator, or a study's table such as `campus/dfm`.
    #[serde(rename = "use")]
    pub uses: Option<String>,
    /// The generator's parameters.
    pub with: Params,
    /// A table, relative to the experiment file. A glob gives one dataset a match, and a folder one for
    /// each `.data.gz` or ARFF file under it. `X.data.gz` finds `X.labels0.gz` and the rest, where 0 is noise.
    pub file: Option<FilePath>,
    /// How the file is written, where that cannot be told.
    pub format: Format,
    /// The column of identifiers.
    pub id: Option<String>,
    /// The column of true classes.
    pub label: Option<String>,
    /// Files of true classes. With several, a run keeps its best.
    pub labels: OneOrMany<FilePath>,
    /// How those files are written, where that cannot be told.
    pub labels_format: Format,
    /// The class that means noise.
    pub noise_label: Option<String>,
    /// What becomes of a row with a missing value.
    pub missing: Option<Missing>,
    /// The columns to cluster on. By default those that hold measurements.
    #[schemars(length(min = 1))]
    pub columns: Option<Vec<String>>,
    /// The columns to cluster on as categories, which may be numeric codes. By default those that evidently hold
    /// some, if every algorithm on this dataset takes categories.
    pub categories: Option<Vec<String>>,
    /// Whether the file is a square matrix of the distances between its rows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub distances: bool,
    /// Columns to cross-tabulate with the `groups`. They are not clustered on.
    pub describe_by: OneOrMany<String>,
    /// Another file with some of those columns, and with the rows' identifiers.
    pub join: Option<FilePath>,
    /// How that file is written, where that cannot be told.
    pub join_format: Format,
    /// Named lists of columns, for multi-view algorithms.
    pub views: IndexMap<String, Vec<String>>,
    /// What becomes of a few rows that lie far beyond all others. By default they are kept.
    pub outliers: Option<Outliers>,
    /// How the columns are scaled. It is fitted on the training part.
    pub scale: Scale,
    /// Replaces the scaled columns by their principal components. Scores still use the columns.
    pub reduce: Option<Reduce>,
    /// The number of clusters, or the rule that chooses it: `auto`, `elbow`, `silhouette`, `ch`, `gap` or `bic`.
    /// By default the number of classes.
    #[schemars(extend("minimum" = 1))]
    pub k: Option<K>,
    /// The largest k that a rule tries. By default the search goes on while the best k is near its edge.
    #[schemars(range(min = 3))]
    pub k_max: Option<usize>,
    /// Whether this stands in for the paper's data. By default true for generated rows and studies.
    pub stand_in: Option<bool>,
    /// Overrules the experiment's `shuffle`.
    pub shuffle: Option<bool>,
    /// Sorts the rows by their values, and seeds without the dataset's name, so that the result is the same for any
    /// file that holds this table.
    pub canonical: Option<bool>,
    /// Overrules the experiment's `repeats`.
    #[schemars(extend("minimum" = 1))]
    pub repeats: Option<Auto<usize>>,
    /// Values to try for the keys above, or for the generator's parameters.
    pub grid: Grid,
}

impl DatasetSpec {
    /// Gives `key` the `value` that it has at a grid point. `null` is its default.
    pub fn set(&mut self, key: &str, value: Value) -> Result<()> {
        macro_rules! set_one_of {
            ($($field:ident)*; but not $($fixed:ident)*) => {{
                // Every key is named, so that whoever adds one must say whether a grid can vary it.
                let Self { $($field,)* $($fixed: _,)* } = self;
                match key {
                    $(stringify!($field) => serde_json::from_value(value).map(|it: Option<_>| *$field = it.unwrap_or_default()),)*
                    _ => return Err(Error::new(format!("a grid cannot vary `{key}`"))),
                }
            }};
        }
        set_one_of!(
            file format id label labels labels_format noise_label missing columns views outliers scale reduce k k_max
            categories distances describe_by join join_format stand_in shuffle canonical repeats;
            but not name uses with grid
        )
        .map_err(|cause| Error::new(cause.to_string()))
    }
}

/// An algorithm with its parameters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AlgorithmSpec {
    /// What the results call it. By default `use`.
    pub name: Option<String>,
    /// The algorithm. `recluster list` shows them all.
    #[serde(rename = "use")]
    pub uses: String,
    /// The number of clusters, or a rule such as `auto`. It overrules the dataset's.
    #[schemars(extend("minimum" = 1))]
    pub k: Option<K>,
    /// Its parameters.
    #[serde(default)]
    pub with: Params,
    /// Values to try for its parameters, or for `k`.
    #[serde(default)]
    pub grid: Grid,
    /// The datasets that it runs on. By default all.
    #[serde(default)]
    pub datasets: OneOrMany<String>,
}

impl AlgorithmSpec {
    /// Whether it runs on the dataset of this name.
    pub fn runs_on(&self, dataset: &String) -> bool {
        self.datasets.is_empty() || self.datasets.contains(dataset)
    }
}

/// A whole system, from raw records to profiles.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StudySpec {
    /// The study. `recluster list` shows them all.
    #[serde(rename = "use")]
    pub uses: String,
    /// Its files and settings. With no files, its records are generated.
    #[serde(default)]
    pub with: Params,
    /// The number of groups in each of its tables, where the experiment names no `datasets`.
    #[schemars(extend("minimum" = 1))]
    pub k: Option<K>,
    /// Whether its records stand in for the paper's. By default true, and always if they are generated.
    pub stand_in: Option<bool>,
}

/// A clustering to describe: the first repeat of one algorithm on one dataset.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GroupsSpec {
    /// The dataset, if there are several.
    pub dataset: Option<String>,
    /// The algorithm, if there are several.
    pub algorithm: Option<String>,
    /// The grid point, if there are several.
    #[serde(rename = "where")]
    pub at: IndexMap<String, String>,
}
