//! `recluster cluster`

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::output::{say, tell};
use super::running::Terminal;
use super::table_args::TableArgs;
use super::{Exit, running, settings};
use crate::Result;
use crate::catalog::{Entry, Params};
use crate::data::ONLY_CATEGORIES;
use crate::exhibit::file_stem;
use crate::experiment::{Plan, Registry, Source, stem};
use crate::input::Format;
use crate::pipeline::{self, Build, Options};
use crate::runner::Details;
use crate::stats::mean;
use crate::structure::Rule;

/// The starts of an algorithm that has `restarts`, since one good answer is wanted.
const RESTARTS: usize = 10;

/// Find the groups in a table, and say whether they mean anything
#[derive(clap::Args)]
pub struct Cluster {
    /// A table: text, Excel, ARFF, Parquet, JSON, HTML, LIBSVM, .npy, .npz or .mat. It may be in a .gz or a .zip
    data: PathBuf,
    /// The algorithm. `recluster list` shows them all [default: kmeans; kprototypes for categories, pam for distances]
    #[arg(long, value_name = "NAME")]
    algorithm: Option<String>,
    /// The number of groups, or the rule that chooses it: auto, elbow, silhouette, ch, gap or bic [default: auto]
    #[arg(long, short, value_name = "K|RULE")]
    k: Option<String>,
    /// The largest number of groups that a rule tries. By default it goes on while the best is near the edge
    #[arg(long, value_name = "K")]
    k_max: Option<usize>,
    /// A parameter of the algorithm
    #[arg(long, value_name = "PARAM=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    table: TableArgs,
    /// How the columns are scaled: none, standard, standard-sample (with n − 1), minmax or robust
    /// [default: standard]
    #[arg(long, value_name = "HOW")]
    scale: Option<String>,
    /// Columns to cross-tabulate with the groups, such as sex and major. They are not clustered on
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    describe_by: Vec<String>,
    /// Another file with some of those columns, and with the rows' identifiers
    #[arg(long, value_name = "FILE", requires = "describe_by")]
    join: Option<PathBuf>,
    /// As --format, for the file of --join
    #[arg(long, value_name = "KEY=VALUE", requires = "join")]
    join_format: Vec<String>,
    /// What becomes of a row with a missing value: drop, median or error
    #[arg(long, value_name = "HOW", default_value = "drop")]
    missing: String,
    /// What becomes of a few rows far beyond all others: keep or set-aside [default: set-aside if a rule chooses k]
    #[arg(long, value_name = "HOW")]
    outliers: Option<String>,
    /// Print one JSON object, with k, the structure (clear, weak or none) and the groups' sizes
    #[arg(long)]
    json: bool,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The results folder. By default results/NAME, after the file
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Cluster {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let usual = match &self.table {
            TableArgs { distances: true, .. } => "pam",
            _ if settings::params(&self.set)?.get("distance").is_some_and(|it| it == "gower") => "pam",
            TableArgs { categories: Some(_), .. } => "kprototypes",
            _ => "kmeans",
        };
        let plan = match self.plan(self.algorithm.as_deref().unwrap_or(usual), registry) {
            Err(error) if self.algorithm.is_none() && error.brief().starts_with(ONLY_CATEGORIES) => {
                running::tell_note("The table has only categories, so the algorithm is `kprototypes`.");
                self.plan("kprototypes", registry)?
            }
            plan => plan?,
        };
        if self.json { run_for_json(plan, self.out) } else { running::run_alone(plan, self.out) }
    }

    fn plan(&self, algorithm: &str, registry: &Registry) -> Result<Plan> {
        let name = stem(self.data.file_name().unwrap_or_default().as_ref());
        let TableArgs { id, label, columns, categories, distances, format } = &self.table;
        let scale = self.scale.as_deref().unwrap_or(if *distances { "none" } else { "standard" });
        let with = for_one_answer(registry, algorithm, settings::params(&self.set)?);
        // With a k of the user's, or an algorithm that has its own noise, every row is clustered as was asked.
        let k = self.k.clone().map(Value::from).or(with.get("k").cloned());
        let is_by_rule = k.is_none_or(|k| serde_json::from_value::<Rule>(k).is_ok())
            && takes_k(registry, algorithm, &with);
        let outliers = self.outliers.as_deref().unwrap_or(if is_by_rule { "set-aside" } else { "keep" });
        let source = Source::of(json!({
            "name": file_stem(&name),
            "title": format!("Groups in {name}"),
            "seed": self.seed,
            "shuffle": false,
            "datasets": [{
                "name": name, "file": self.data.to_string_lossy(), "id": id, "label": label, "columns": columns,
                "format": Format::from_pairs(format)?, "scale": scale, "missing": self.missing, "k": "auto",
                "k_max": self.k_max, "outliers": outliers, "canonical": true,
                "categories": categories, "distances": distances, "describe_by": self.describe_by,
                "join": self.join.as_ref().map(|path| path.to_string_lossy()),
                "join_format": Format::from_pairs(&self.join_format)?,
            }],
            "algorithms": [{
                "use": algorithm,
                "k": self.k,
                "with": with,
            }],
            "groups": [{ "dataset": name }],
        }));
        Plan::of(&source, registry)
    }
}

/// Writes the same results, and prints one object in place of the summary.
fn run_for_json(plan: Plan, out: Option<PathBuf>) -> Result<Exit> {
    let (options, folder) = (Options::new(Build::of_executable()?), running::claim_for_data(out, &plan)?);
    let (plan, path) = (Arc::new(plan), folder.path().to_owned());
    let (results, page) = pipeline::run_in(&plan, folder, &options, &Terminal::of_stored_runs(plan.name()))?;
    page.cautions.iter().for_each(|caution| tell(format_args!("caution: {caution}")));
    let Details { groups: Some(found), k_choice, .. } = &results.runs[0].details else {
        return Ok(Exit::FoundFault);
    };
    let structure = &found.structure;
    let object = json!({
        "k": found.sizes.len(),
        "structure": structure.separation.as_ref().map(|separation| separation.clarity),
        "rule": k_choice.as_ref().map(|choice| choice.rule),
        "algorithm": plan.uses(0),
        "sizes": found.sizes,
        "noise": found.noise,
        "outliers": found.outliers.as_ref().map_or(0, |outliers| outliers.rows),
        "silhouette": structure.silhouette,
        "stability": mean(&structure.stability),
        "better_algorithm": structure.better.as_ref().map(|(name, _)| name),
        "results": path.to_string_lossy(),
    });
    say(object).map(|()| Exit::Done)
}

fn takes_k(registry: &Registry, algorithm: &str, params: &Params) -> bool {
    let entry = Entry::find(&registry.algorithms, "algorithm", algorithm);
    // The planner reports any mistake in the parameters, at its place.
    entry.and_then(|entry| entry.build(params.clone())).map_or(true, |(algorithm, _)| algorithm.takes_k())
}

/// `params` with several restarts, if the algorithm has them and they are not set.
fn for_one_answer(registry: &Registry, algorithm: &str, mut params: Params) -> Params {
    let entry = Entry::find(&registry.algorithms, "algorithm", algorithm);
    if entry.is_ok_and(|entry| entry.schema().as_value()["properties"].get("restarts").is_some()) {
        params.entry("restarts").or_insert(RESTARTS.into());
    }
    params
}
