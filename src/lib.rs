//! Runs clustering experiments declared in YAML and says whether published claims hold.

pub mod algorithms;
pub mod analysis;
pub mod catalog;
pub mod cli;
pub mod data;
pub mod runner;

mod error;

pub mod exhibit;
pub mod experiment;

pub mod report;

pub mod input;
pub mod metrics;

pub mod numeric;

pub mod stats;
pub mod studies;

pub use error::{Error, Result};
