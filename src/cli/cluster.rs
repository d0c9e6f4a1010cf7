//! `recluster cluster`

use std::path::PathBuf;

use serde_json::json;

use super::table_args::TableArgs;
use super::{Exit, running, settings};
use crate::Result;
use crate::catalog::{Entry, Params};
use crate::exhibit::file_stem;
use crate::experiment::{Plan, Registry, Source, stem};
use crate::input::Format;

/// The starts of an algorithm that has `restarts`, since one good answer is wanted.
const RESTARTS: usize = 10;

/// Find the groups in a table, and say whether they mean anything
#[derive(clap::Args)]
pub struct Cluster {
    /// A table: text, Excel, ARFF, Parquet, JSON, HTML, LIBSVM, .npy, .npz or .mat. It may be in a .gz or a .zip
    data: PathBuf,
    /// The algorithm. `recluster list` shows them all
    #[arg(long, value_name = "NAME", default_value = "kmeans")]
    algorithm: String,
    /// The number of groups, or auto for the elbow [default: auto]
    #[arg(long, short, value_name = "K|auto")]
    k: Option<String>,
    /// The largest number of groups that auto tries [default: 10]
    #[arg(long, value_name = "K")]
    k_max: Option<usize>,
    /// A parameter of the algorithm
    #[arg(long, value_name = "PARAM=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    table: TableArgs,
    /// How the columns are scaled: none, standard, standard-sample (with n − 1), minmax or robust
    #[arg(long, value_name = "HOW", default_value = "standard")]
    scale: String,
    /// What becomes of a row with a missing value: drop, median or error
    #[arg(long, value_name = "HOW", default_value = "drop")]
    missing: String,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The results folder. By default results/NAME, after the file
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Cluster {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let name = stem(self.data.file_name().unwrap_or_default().as_ref());
        let TableArgs { id, label, columns, format } = &self.table;
        let source = Source::of(json!({
            "name": file_stem(&name),
            "title": format!("Groups in {name}"),
            "seed": self.seed,
            "shuffle": false,
            "datasets": [{
                "name": name, "file": self.data.to_string_lossy(), "id": id, "label": label, "columns": columns,
                "format": Format::from_pairs(format)?, "scale": self.scale, "missing": self.missing, "k": "auto",
                "k_max": self.k_max,
            }],
            "algorithms": [{
                "use": self.algorithm,
                "k": self.k,
                "with": for_one_answer(registry, &self.algorithm, settings::params(&self.set)?),
            }],
            "groups": [{ "dataset": name }],
        }));
        running::run_alone(Plan::of(&source, registry)?, self.out)
    }
}

/// `params` with several restarts, if the algorithm has them and they are not set.
fn for_one_answer(registry: &Registry, algorithm: &str, mut params: Params) -> Params {
    let entry = Entry::find(&registry.algorithms, "algorithm", algorithm);
    if entry.is_ok_and(|entry| entry.schema().as_value()["properties"].get("restarts").is_some()) {
        params.entry("restarts").or_insert(RESTARTS.into());
    }
    params
}
