//! What an experiment runs, as plain data. It is stored with the results, so that they can be
//! analysed with neither the data nor the algorithms at hand.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GridPoint, Measure, ROW_ORDERS};
use crate::catalog::Auto;
use crate::structure::K;
use crate::{Error, Result};

/// The datasets, algorithms and metrics of an experiment, with their grids expanded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// One for each grid point of each dataset.
    pub datasets: Vec<DatasetInfo>,
    /// One for each grid point of each algorithm.
    pub algorithms: Vec<AlgorithmInfo>,
    /// The pairs of them that run.
    pub cases: Vec<Case>,
    /// The metrics, in the order of their columns.
    pub metrics: Vec<Measure>,
    /// Whether there is a study whose records are generated.
    #[serde(default)]
    pub synthetic_study: bool,
}

/// A dataset at one grid point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DatasetInfo {
    /// The entry's name.
    pub name: String,
    /// The grid point.
    pub point: GridPoint,
    /// The number of rows.
    pub rows: usize,
    /// How many of them are held out.
    pub test_rows: usize,
    /// The columns that are clustered on.
    pub columns: Vec<String>,
    /// How many more its file has, beside any identifiers and classes.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub columns_left_out: usize,
    /// The number of classes in each labeling.
    pub classes: Vec<usize>,
    /// A hash of the values and the classes. For a generator, of its first draw.
    pub checksum: String,
    /// Whether the rows are generated.
    pub synthetic: bool,
    /// Whether it is a substitute for the paper's data, so that verdicts on it are marked as such.
    pub stand_in: bool,
    /// Whether each repeat fits other rows, not just the same ones in another order.
    pub redrawn: bool,
    /// Whether each repeat has the rows in an order of its own.
    #[serde(default)]
    pub shuffled: bool,
    /// The repeats that were asked for.
    pub repeats: Auto<usize>,
    /// The reader's notes on it, such as which columns were left out.
    pub notes: Vec<String>,
}

/// An algorithm at one grid point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmInfo {
    /// The entry's name.
    pub name: String,
    /// The grid point.
    pub point: GridPoint,
    /// Whether its result depends on the seed.
    pub random: bool,
    /// Whether its results are promised to be bit-identical on every machine. Those of external code are not.
    pub same_bits: bool,
}

/// One algorithm on one dataset. It runs once in each repeat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Its position in [`Outline::datasets`].
    pub dataset: usize,
    /// Its position in [`Outline::algorithms`].
    pub algorithm: usize,
    /// The k of each fit of a run. There are several only if the labelings differ in theirs, and none
    /// if the algorithm takes no k.
    pub k: Vec<K>,
    /// The number of its repeats. Under `repeats: auto` a plan has the first number, and results the last.
    #[serde(default)]
    pub repeats: usize,
}

/// Some of a dataset's rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// All of them, where there is no split.
    All,
    /// Those that were fitted.
    Train,
    /// Those that were held out.
    Test,
}

/// Which cases something is about. An empty list stands for all.
#[derive(Debug, Clone, Copy)]
pub struct Selection<'a> {
    /// The names of the datasets.
    pub datasets: &'a [String],
    /// The names of the algorithms.
    pub algorithms: &'a [String],
    /// Values that the grid points must have, where they have the key.
    pub at: &'a IndexMap<String, String>,
}

impl Part {
    /// Its name in the results.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Train => "train",
            Self::Test => "test",
        }
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl DatasetInfo {
    /// A sentence to stand beside any verdict on it, if most of its file's columns are left out.
    pub fn caveat(&self) -> Option<String> {
        let (used, all) = (self.columns.len(), self.columns.len() + self.columns_left_out);
        (2 * used < all)
            .then(|| format!("The clusters of {} rest on only {used} of its {all} columns.", self.name))
    }

    /// The parts that each run scores.
    pub fn parts(&self) -> &'static [Part] {
        if self.test_rows > 0 { &[Part::Train, Part::Test] } else { &[Part::All] }
    }

    /// The part on which `measure` is judged, unless another is `named`.
    pub fn judged_part(&self, measure: &Measure, named: Option<Part>) -> Part {
        match named {
            _ if self.test_rows == 0 => Part::All,
            Some(part) => part,
            None if measure.needs_truth => Part::Test,
            None => Part::Train,
        }
    }

    /// The number of rows in a `part`.
    pub fn rows_in(&self, part: Part) -> usize {
        if part == Part::Test { self.test_rows } else { self.train_rows() }
    }

    /// The number of rows that are fitted.
    pub fn train_rows(&self) -> usize {
        self.rows - self.test_rows
    }
}

impl Outline {
    /// The dataset of a case.
    pub fn dataset(&self, case: usize) -> &DatasetInfo {
        &self.datasets[self.cases[case].dataset]
    }

    /// The algorithm of a case.
    pub fn algorithm(&self, case: usize) -> &AlgorithmInfo {
        &self.algorithms[self.cases[case].algorithm]
    }

    /// The grid point of a case: its dataset's choices, then its algorithm's.
    pub fn point(&self, case: usize) -> GridPoint {
        self.dataset(case).point.and(&self.algorithm(case).point)
    }

    /// A case's algorithm and dataset with their grid points, which no other case has.
    pub fn case_name(&self, case: usize) -> String {
        let (algorithm, dataset) = (self.algorithm(case), self.dataset(case));
        format!("{} on {}", algorithm.point.qualify(&algorithm.name), dataset.point.qualify(&dataset.name))
    }

    /// Whether a case draws no random numbers. The order of its rows may still decide its result.
    pub fn is_deterministic(&self, case: usize) -> bool {
        !(self.algorithm(case).random || self.dataset(case).redrawn)
    }

    /// Whether the repeats of a case try enough orders of the rows to show that the order does not matter.
    pub fn tries_row_orders(&self, case: usize) -> bool {
        self.dataset(case).shuffled && self.cases[case].repeats >= ROW_ORDERS
    }

    /// Whether a case gets more repeats where a verdict needs them.
    pub fn is_auto(&self, case: usize) -> bool {
        self.dataset(case).repeats == Auto::Auto
    }

    /// The repeats of each case.
    pub fn repeats(&self) -> Vec<usize> {
        self.cases.iter().map(|case| case.repeats).collect()
    }

    /// The number of runs.
    pub fn runs(&self) -> usize {
        self.cases.iter().map(|case| case.repeats).fold(0, usize::saturating_add)
    }

    /// The datasets' names, each once.
    pub fn dataset_names(&self) -> IndexSet<&String> {
        self.datasets.iter().map(|dataset| &dataset.name).collect()
    }

    /// The metric, or other number of a run, that has this name.
    pub fn measure(&self, name: &str) -> Result<Measure> {
        let found = self.metrics.iter().find(|metric| metric.name == name).cloned();
        let known = self.metrics.iter().map(|metric| metric.name.as_str());
        found.or_else(|| Measure::of_every_run(name)).ok_or_else(|| Error::unknown("metric", name, known))
    }

    /// Whether `selection` picks a case.
    pub fn picks(&self, selection: Selection, case: usize) -> bool {
        let fits = |names: &[String], name: &String, point: &GridPoint| {
            (names.is_empty() || names.contains(name)) && point.agrees_with(selection.at)
        };
        let (dataset, algorithm) = (self.dataset(case), self.algorithm(case));
        fits(selection.datasets, &dataset.name, &dataset.point)
            && fits(selection.algorithms, &algorithm.name, &algorithm.point)
    }

    /// The cases that `selection` picks, by dataset, and in the order of its names.
    pub fn select(&self, selection: Selection) -> Vec<usize> {
        let rank = |names: &[String], name: &String| names.iter().position(|own| own == name);
        let mut picked: Vec<usize> =
            (0..self.cases.len()).filter(|&case| self.picks(selection, case)).collect();
        picked.sort_by_key(|&case| {
            let dataset = (rank(selection.datasets, &self.dataset(case).name), self.cases[case].dataset);
            (dataset, rank(selection.algorithms, &self.algorithm(case).name))
        });
        picked
    }
}
