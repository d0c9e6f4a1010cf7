//! What is kept of one run.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::GroupsFound;
use crate::exhibit::Exhibit;
use crate::experiment::{Outline, Part};
use crate::structure::KChoice;

/// One algorithm on one dataset in one repeat. A run that failed is kept too, with its reason.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Its position in the outline's cases.
    pub case: usize,
    /// The repeat, counted from 1.
    pub repeat: usize,
    /// How it ended.
    pub status: Status,
    /// The iterations of the fit.
    pub iterations: Option<usize>,
    /// The fit's evaluations of its objective.
    pub evaluations: Option<usize>,
    /// The time to fit, with any layout, tree or matrix that the fit needs.
    pub fit_seconds: Option<f64>,
    /// The time to place the held-out rows and to score.
    pub score_seconds: Option<f64>,
    /// For a run that was timed alone, the machine's speed just after it, in megabytes hashed a second.
    pub pace: Option<f64>,
    /// The scores of each part of the rows.
    pub parts: Vec<Scores>,
    /// What the report needs beyond scores.
    pub details: Details,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It finished.
    #[default]
    Ok,
    /// It gave an error, or panicked.
    Failed,
    /// It reached the time limit.
    Timeout,
    /// It was not started.
    Skipped,
}

/// A run's result on one part of the rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The part.
    pub part: Part,
    /// The number of clusters that have rows.
    pub clusters: Option<usize>,
    /// The rows in the smallest of them.
    pub smallest: Option<usize>,
    /// The share of the rows that are noise.
    pub noise: Option<f64>,
    /// A hash of the partition. It does not depend on the order of the rows or the clusters' numbers.
    pub labels_hash: String,
    /// A value for each of the outline's metrics, where it is defined.
    pub metrics: Vec<Option<f64>>,
    /// Why a value is missing, and whatever else a reader should know.
    pub note: String,
}

/// What the report needs of a run beyond its scores.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Each followed metric's value on the training rows, from the start to the last iteration.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub traces: IndexMap<String, Vec<Option<f64>>>,
    /// The curve under each scored area, such as `pr-area`, on the held-out rows if there are any.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub recall_curves: IndexMap<String, Vec<f64>>,
    /// Each improvement of the objective, with the evaluations spent by then.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub best_so_far: Vec<(usize, f64)>,
    /// The model's named numbers.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub diagnostics: IndexMap<String, f64>,
    /// Figures of the model, in the first repeat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exhibits: Vec<Exhibit>,
    /// The k that was asked of the algorithm, if it was chosen from the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen_k: Option<usize>,
    /// How that k was chosen, in the first repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k_choice: Option<Box<KChoice>>,
    /// The scores of each part under the other conventions of the metrics whose values are claimed.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub conventions: IndexMap<String, Vec<Option<f64>>>,
    /// In the first repeat, the least SSE that the data allows, if an SSE is claimed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sse_bound: Option<SseBound>,
    /// In the first repeat, whether other orders of the rows gave another partition, if they were tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order_matters: Option<bool>,
    /// The groups, if the experiment asks for them to be described.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Box<GroupsFound>>,
}

/// A lower bound on the SSE of any partition of the rows into `k` clusters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SseBound {
    /// The number of clusters.
    pub k: usize,
    /// The SSE.
    pub sse: f64,
    /// The same as a share of the total scatter.
    pub share: f64,
}

impl Status {
    /// Its name in the results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Timeout => "timeout",
            Self::Skipped => "skipped",
        }
    }
}

impl Run {
    /// A run that gave no clustering, and the `reason`.
    pub fn unfinished(outline: &Outline, case: usize, repeat: usize, status: Status, reason: &str) -> Self {
        let empty = |&part: &Part| Scores {
            part,
            clusters: None,
            smallest: None,
            noise: None,
            labels_hash: String::new(),
            metrics: vec![None; outline.metrics.len()],
            note: reason.to_owned(),
        };
        Self {
            case,
            repeat,
            status,
            parts: outline.dataset(case).parts().iter().map(empty).collect(),
            ..Self::default()
        }
    }

    /// Whether it failed or reached the time limit.
    pub fn is_failure(&self) -> bool {
        matches!(self.status, Status::Failed | Status::Timeout)
    }

    /// The fit's diagnostics by name, with the chosen k first if there is one.
    pub fn diagnostics(&self) -> impl Iterator<Item = (&str, f64)> {
        let own = self.details.diagnostics.iter().map(|(name, &value)| (name.as_str(), value));
        self.details.chosen_k.map(|k| ("k chosen", k as f64)).into_iter().chain(own)
    }

    /// The diagnostic with this name.
    pub fn diagnostic(&self, name: &str) -> Option<f64> {
        self.diagnostics().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The value of a metric, or of another of the run's numbers, on a `part`.
    pub fn value(&self, outline: &Outline, measure: &str, part: Part) -> Option<f64> {
        let part = self.parts.iter().position(|it| it.part == part).filter(|_| self.status == Status::Ok)?;
        let scores = &self.parts[part];
        let count = |count: Option<usize>| count.map(|count| count as f64);
        match measure {
            "clusters" => count(scores.clusters),
            "smallest" => count(scores.smallest),
            "noise" => scores.noise,
            "iterations" => count(self.iterations),
            "evaluations" => count(self.evaluations),
            "fit_seconds" => self.fit_seconds,
            "score_seconds" => self.score_seconds,
            metric => match outline.metrics.iter().position(|own| own.name == metric) {
                Some(column) => scores.metrics[column],
                None => *self.details.conventions.get(metric)?.get(part)?,
            },
        }
    }
}
