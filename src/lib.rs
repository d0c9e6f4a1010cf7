//! Runs clustering experiments declared in YAML and says whether published claims hold.
//!
//! # An array in, labels and scores out
//!
//! [`cluster`] takes any of the [`algorithms`], whose fields are its parameters, and an [`ndarray`] of
//! rows. [`score`] judges labels from anywhere. Bad input is an [`Error`], never a panic.
//!
//! ```
//! use recluster::algorithms::Hierarchical;
//! use recluster::ndarray::array;
//!
//! let rows = array![[0.0, 0.0], [0.0, 1.0], [9.0, 9.0], [9.0, 8.0]];
//! let (k, seed) = (2, 1);
//! let fit = recluster::cluster(Hierarchical::default(), &rows, k, seed)?;
//! assert_eq!(fit.labels(), [0, 0, 1, 1]);
//! assert!(fit.score("silhouette", None)? > 0.9);
//! assert_eq!(fit.score("ari", Some(&[5, 5, 2, 2]))?, 1.0);
//! # Ok::<(), recluster::Error>(())
//! ```
//!
//! A [`SavedModel`] keeps a fit in a file, with its scaling, to place later rows.
//!
//! # An experiment in, verdicts out
//!
//! A [`Plan`] is an experiment that has been checked. [`run`] does its runs and gives the [`Results`], and
//! [`run_into`] also resumes from a results folder and writes the report, as the command line does.
//!
//! # An algorithm of your own
//!
//! An algorithm is a struct of parameters with one method. Add it to the
//! [`Registry`], and [`cli::main`] is the whole command line with it inside:
//! experiments can name it, `list` describes it from its doc comments, and `check` tests it.
//! Metrics and datasets are added in the same way. The [`prelude`] has all that they need.
//!
//! ```
//! use recluster::prelude::*;
//!
//! /// Cuts the rows into k equal slices along one column.
//! #[derive(Default, Serialize, Deserialize, JsonSchema)]
//! #[serde(crate = "recluster::serde", default, deny_unknown_fields)]
//! struct Slices {
//!     /// The column, counted from 0.
//!     column: usize,
//! }
//!
//! impl Algorithm for Slices {
//!     fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
//!         let values: Option<Vec<f64>> = points.rows().map(|row| row.get(self.column).copied()).collect();
//!         let values = values.ok_or_else(|| Error::new("there is no such column"))?;
//!         let mut labels = vec![0; values.len()];
//!         for (rank, row) in recluster::numeric::ascending(&values).into_iter().enumerate() {
//!             labels[row] = (rank * context.k / values.len()) as i32;
//!         }
//!         Ok(Model::new(labels))
//!     }
//! }
//!
//! # let rows = recluster::ndarray::array![[7.0], [1.0], [9.0], [2.0]];
//! # assert_eq!(recluster::cluster(Slices::default(), &rows, 2, 1).unwrap().labels(), [1, 0, 1, 0]);
//! # {
//! fn main() -> ExitCode {
//!     recluster::cli::main(Registry::default().algorithm::<Slices>("slices"))
//! }
//! # }
//! ```
//!
//! A metaheuristic needs only its [`UpdateRule`](numeric::UpdateRule): see [`algorithms::SwarmKmeans`].

pub mod algorithms;
pub mod cli;
pub mod data;
pub mod metrics;
pub mod numeric;
pub mod prelude;

mod analysis;
mod arrays;
mod catalog;
mod checksum;
mod error;
mod exhibit;
mod experiment;
mod input;
mod pipeline;
mod report;
mod runner;
mod stats;
mod structure;
mod studies;
mod versioned;

pub use analysis::ClaimVerdict;
pub use arrays::{Fit, SavedModel, cluster, score};
pub use error::{Error, Result};
pub use exhibit::Verdict;
pub use experiment::{Plan, Registry};
pub use pipeline::{Build, CaseScores, Observer, Options, run, run_into};
pub use runner::{Results, Workers};
pub use {ndarray, serde};
