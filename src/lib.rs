//! Runs clustering experiments declared in YAML and says whether published claims hold.

pub mod algorithms;
pub mod catalog;
pub mod data;

mod error;

pub mod exhibit;

pub mod report;

pub mod input;
pub mod metrics;

pub mod numeric;

pub mod stats;
pub mod studies;

pub use error::{Error, Result};
