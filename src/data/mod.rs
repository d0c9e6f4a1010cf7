//! Datasets: where they come from, and how they are scaled and split.

mod centers;
mod dataset;
mod file;
mod file_evidence;
mod file_ids;
mod file_join;
mod file_labels;
mod file_medians;
mod file_names;
mod file_roles;
#[cfg(test)]
mod file_tests;

pub mod generators;
mod labelled;
mod reduce;
mod scale;

pub(crate) use centers::{Centers, read_centers};
pub(crate) use dataset::Records;
pub use dataset::{Dataset, Truth};
pub(crate) use file::{FileSource, Missing};
pub(crate) use file_labels::{UNLABELLED, read_labels};
pub(crate) use file_medians::Medians;
pub(crate) use labelled::Labelled;
pub use reduce::{Reduce, Reducer};
pub(crate) use scale::{Scale, Scaler, column_ranges, means_and_deviations, quantile};
