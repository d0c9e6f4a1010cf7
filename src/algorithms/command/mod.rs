//! Algorithms in other programs, which are asked for each fit over a pipe.

mod guard;
mod launch;
mod program;
mod protocol;
mod sources;
mod stall;
mod worker;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Context, Model};
use crate::catalog::{FilePath, OneOrMany, Params};
use crate::numeric::Points;
use crate::{Error, Result};
use launch::Launch;
use program::Program;

/// scikit-learn's clusterers that find the number of clusters themselves.
const FIND_THEIR_OWN_K: [&str; 5] = ["AffinityPropagation", "DBSCAN", "HDBSCAN", "MeanShift", "OPTICS"];

/// Your own Python function, or a program in any language.
///
/// A `script` defines `fit(X, k, seed, **params)` and returns one label a row. A program under `run`
/// reads one JSON line for each run, `{"data": "rows.npy", "k": 3, "seed": 123, "params": {}}`, and
/// writes one, `{"labels": [0, 2, 1]}`. Either stays alive across runs, and its start-up is not timed.
///
/// Parameters other than those below are passed on. It runs only with `--allow-commands`.
/// Held-out rows go to the nearest centre, if centres are returned, or else to the nearest training row.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Command {
    /// A Python file that defines `fit`.
    script: Option<FilePath>,
    /// A program and its arguments, in place of `script`.
    run: Vec<String>,
    #[serde(flatten)]
    shared: Shared,
}

/// Any scikit-learn clusterer, by its class.
///
/// k is passed as `n_clusters` or `n_components` and the seed as `random_state`, where the class takes
/// them and they are not given. Parameters other than those below go to its constructor.
///
/// It runs only with `--allow-commands`. Held-out rows go to the nearest of its `cluster_centers_` or
/// `means_`, or else to the nearest training row.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Sklearn {
    /// The class with its module, such as `sklearn.cluster.Birch`. It must have `fit_predict`.
    class: String,
    #[serde(flatten)]
    shared: Shared,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Shared {
    /// The Python interpreter.
    python: String,
    /// Whether it is told the number of clusters. Set it to false if it finds that number itself.
    takes_k: bool,
    /// Other files that decide the result. A stored run is reused only while they are unchanged.
    depends: OneOrMany<FilePath>,
    /// Where the program starts, from the experiment's folder.
    folder: FilePath,
    #[serde(flatten)]
    params: Params,
    #[serde(skip)]
    program: Program,
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            python: if cfg!(windows) { "python" } else { "python3" }.to_owned(),
            takes_k: true,
            depends: OneOrMany::default(),
            folder: FilePath(".".into()),
            params: Params::new(),
            program: Program::default(),
        }
    }
}

impl Shared {
    fn python(&self, script: Option<&FilePath>) -> Launch {
        Launch {
            program: self.python.clone(),
            args: script.iter().map(|script| script.0.clone().into()).collect(),
            folder: self.folder.0.clone(),
            is_python_worker: true,
        }
    }

    fn prepare(&mut self, launch: Launch, script: Option<&FilePath>) -> Result<()> {
        let missing = |file: &&FilePath| !file.0.is_file();
        if let Some(file) = self.depends.iter().chain(script).find(missing) {
            return Err(Error::new(format!("there is no file {}", file.0.display())));
        }
        if !self.folder.0.is_dir() {
            return Err(Error::new(format!("there is no folder {}", self.folder.0.display())));
        }
        self.program = Program::shared(launch);
        Ok(())
    }

    fn files(&self, own: Vec<PathBuf>) -> Vec<PathBuf> {
        sources::with_imports(own.into_iter().chain(self.depends.iter().map(|file| file.0.clone())))
    }
}

impl Command {
    fn launch(&self) -> Result<Launch> {
        match (&self.script, self.run.split_first()) {
            (Some(script), None) => Ok(self.shared.python(Some(script))),
            (None, Some((program, args))) => Ok(Launch {
                program: program.clone(),
                args: args.iter().map(Into::into).collect(),
                folder: self.shared.folder.0.clone(),
                is_python_worker: false,
            }),
            _ => Err(Error::new("`command` needs one of `script` and `run`")
                .help("write `with: {script: mine.py}`, or `with: {run: [./mine, --fast]}`")),
        }
    }
}

impl Algorithm for Command {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        self.shared.program.fit(points, &self.shared.params, context)
    }

    fn prepare(&mut self) -> Result<()> {
        self.shared.prepare(self.launch()?, self.script.as_ref())
    }

    fn files(&self) -> Vec<PathBuf> {
        let named = self.run.iter().flat_map(|word| sources::named_by(word, &self.shared.folder.0));
        self.shared.files(self.script.iter().map(|script| script.0.clone()).chain(named).collect())
    }

    fn installation(&self) -> Option<String> {
        self.shared.program.installation()
    }

    fn starts(&self) -> Option<String> {
        self.launch().ok().map(|launch| launch.to_string())
    }

    fn takes_k(&self) -> bool {
        self.shared.takes_k
    }

    fn needs_k(&self) -> bool {
        false
    }

    fn keeps_bits(&self) -> bool {
        false
    }
}

impl Algorithm for Sklearn {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        // The class goes with each request, so that one interpreter serves them all.
        let mut params = self.shared.params.clone();
        params.insert("class".to_owned(), self.class.clone().into());
        self.shared.program.fit(points, &params, context)
    }

    fn prepare(&mut self) -> Result<()> {
        if !self.class.contains('.') {
            return Err(Error::new(format!("the class `{}` lacks its module", self.class))
                .help("write it like `sklearn.cluster.Birch` or `sklearn.mixture.GaussianMixture`"));
        }
        self.shared.prepare(self.shared.python(None), None)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.shared.files(sources::module(&self.class, &self.shared.folder.0))
    }

    fn installation(&self) -> Option<String> {
        self.shared.program.installation()
    }

    fn starts(&self) -> Option<String> {
        let params = serde_json::Value::from(self.shared.params.clone());
        Some(format!("the class {:?} with {params} under {}", self.class, self.shared.python(None)))
    }

    fn takes_k(&self) -> bool {
        let own = self.class.strip_prefix("sklearn.cluster.").unwrap_or_default();
        let is_settled = self.shared.params.contains_key("n_clusters");
        self.shared.takes_k && !is_settled && !FIND_THEIR_OWN_K.contains(&own)
    }

    fn needs_k(&self) -> bool {
        false
    }

    fn keeps_bits(&self) -> bool {
        false
    }
}
