//! Datasets: where they come from, and how they are scaled and split.

mod dataset;

pub use dataset::{Dataset, Records, Truth};
