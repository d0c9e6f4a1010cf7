//! Datasets: where they come from, and how they are scaled and split.

mod dataset;
mod file;
mod file_evidence;
mod file_labels;
mod file_medians;
mod file_names;
mod file_roles;

pub use dataset::{Dataset, Records, Truth};
pub use file::{FileSource, Missing};
pub use file_labels::{UNLABELLED, read_labels, read_labels_for};
pub use file_medians::Medians;
