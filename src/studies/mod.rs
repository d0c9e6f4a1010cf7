//! Whole systems: raw records → feature tables, and clusters → profiles.
//!
//! A study never clusters. It hands its tables to the one pipeline, and gets the groups back.

pub mod campus;
mod crosstab;
mod describing;
mod fields;
pub mod library;
mod scratch;
pub mod survey;
#[cfg(test)]
mod testing;

pub(crate) use crosstab::cross_tabulate;
pub(crate) use describing::FEWEST_SHOWN;
use describing::{best, groups_csv, hit_rate, list_best, mentions, named_row, note_on};
pub use fields::{ColumnMap, Field};
pub use scratch::Scratch;

use ndarray::ArrayView2;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::catalog::{Entry, Params};
use crate::data::{Dataset, Scale};
use crate::exhibit::Section;
use crate::numeric::Seed;
use crate::structure::K;
use crate::{Error, Result};

/// Files, as (name, content).
type Files = Vec<(String, Vec<u8>)>;

/// The studies that come with recluster.
pub fn built_in() -> Vec<Entry<dyn Study>> {
    vec![
        study::<campus::Campus>("campus"),
        study::<library::Library>("library"),
        study::<survey::Survey>("survey"),
    ]
}

/// The registry entry of a study whose fields are its settings.
fn study<S>(name: &'static str) -> Entry<dyn Study>
where
    S: Study + Serialize + DeserializeOwned + JsonSchema + 'static,
{
    Entry::new(name, |study: S| -> Box<dyn Study> { Box::new(study) })
}

/// A study's own type for what it has [`fitted`](Cohort::fitted).
fn read_fitted<T: DeserializeOwned>(fitted: &Value) -> Result<T> {
    T::deserialize(fitted).map_err(|cause| Error::new(format!("the model does not suit its study: {cause}")))
}

/// A study's settings, which name its files.
pub trait Study: Send + Sync {
    /// Reads and cleans the records, and builds the feature tables.
    /// With no files, the records come from the study's generator and `seed`.
    fn load(&self, seed: Seed) -> Result<Box<dyn Cohort>>;

    /// Raw records in a real system's layout and their true groups, as (file name, content). The
    /// generator's parameters are the setting `generate`.
    fn generate(&self, seed: Seed) -> Result<Vec<(String, Vec<u8>)>>;

    /// One `table` of the records, with their notes. Whatever [`Self::load`] would learn from the cohort as a
    /// whole is taken from what an earlier cohort has [`fitted`](Cohort::fitted), so one person is enough.
    fn table_as_fitted(&self, table: &str, fitted: &Value) -> Result<Dataset>;

    /// The settings that say how to read the records, and so may change without changing what a feature means.
    fn settings_of_records(&self) -> &'static [&'static str] {
        &["columns"]
    }
}

/// The people of a study, with everything that their records say of them.
pub trait Cohort: Send + Sync {
    /// Whether the records were generated.
    fn is_synthetic(&self) -> bool;

    /// The tables to cluster.
    fn tables(&self) -> &[FeatureTable];

    /// What was learnt from the cohort as a whole in making the tables. It is part of the format of saved models.
    fn fitted(&self) -> Value;

    /// What the records show before any clustering, and the feature tables as files.
    fn describe(&self) -> Result<Output>;

    /// What the groups found in the table of this name mean.
    fn profile(&self, table: &str, groups: &Groups) -> Result<Output>;
}

/// A table with a row for each person, and how the study would cluster it.
#[derive(Debug, Clone)]
pub struct FeatureTable {
    /// Its name within the study, such as `dfm`.
    pub name: &'static str,
    /// The features, with the people's identifiers. Generated records also give the true groups.
    pub dataset: std::sync::Arc<Dataset>,
    /// The algorithm that `recluster study` uses on it.
    pub algorithm: &'static str,
    /// That algorithm's parameters.
    pub params: Params,
    /// The number of groups.
    pub k: K,
    /// How its columns are scaled.
    pub scale: Scale,
    /// Whether `recluster study` clusters it. If not, it is there for experiments to name.
    pub is_main: bool,
}

impl FeatureTable {
    /// A main table, which is standardised and then clustered with the algorithm's default parameters.
    fn new(name: &'static str, dataset: Dataset, algorithm: &'static str, k: K) -> Self {
        let (dataset, params) = (dataset.into(), Params::new());
        Self { name, dataset, algorithm, params, k, scale: Scale::Standard, is_main: true }
    }

    /// The position among `tables` of the one with this `name`.
    fn position(tables: &[Self], name: &str) -> Result<usize> {
        let names = || tables.iter().map(|table| table.name);
        names().position(|own| own == name).ok_or_else(|| Error::unknown("table", name, names()))
    }

    /// The table as `features/NAME.csv`: `id`, and then its columns.
    pub fn file(&self) -> (String, Vec<u8>) {
        (format!("features/{}.csv", self.name), self.dataset.to_csv(None))
    }
}

/// A clustering of all the rows of a [`FeatureTable`].
pub struct Groups<'a> {
    /// Each row's group, in the table's order. Groups count from 0, the largest first; noise is -1.
    pub labels: &'a [i32],
    /// The mean of each group, in the table's own units.
    pub centers: ArrayView2<'a, f64>,
    /// The labels by which those means were taken. An outlier is in none, and has a negative one here.
    pub averaged: &'a [i32],
    /// The fit's diagnostics, such as the weights of the views.
    pub diagnostics: &'a indexmap::IndexMap<String, f64>,
}

/// What a study adds to the results.
#[derive(Debug, Clone, Default)]
pub struct Output {
    /// Parts of the report. They never hold a person's identifier or record.
    pub sections: Vec<Section>,
    /// Files about persons, as (path within the results folder, content).
    pub files: Vec<(String, Vec<u8>)>,
    /// Notes to show to the user, such as what was left out and why.
    pub notes: Vec<String>,
}
