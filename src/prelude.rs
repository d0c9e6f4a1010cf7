//! What an algorithm, a metric or a dataset of your own needs, so that recluster is your only dependency.
//!
//! Tell serde's derives where to find it, with `#[serde(crate = "recluster::serde")]`.

pub use std::process::ExitCode;

pub use ndarray::Array2;
pub use rand::RngExt;
pub use schemars::{self, JsonSchema};
pub use serde::{Deserialize, Serialize};

pub use crate::algorithms::{Algorithm, Context, Model, SwarmKmeans};
pub use crate::data::generators::Generator;
pub use crate::data::{Dataset, Input, InputKind, Truth};
pub use crate::metrics::{Better, Clustering, Metric, Undefined};
pub use crate::numeric::{NOISE, Points, Rng, Swarm, UpdateRule, argmax, argmin, normal, sample};
pub use crate::{Error, Registry, Result};
