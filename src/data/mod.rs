//! Datasets: where they come from, and how they are scaled and split.

mod centers;
mod dataset;
mod file;
pub mod generators;
mod input;
mod medians;
mod outliers;
mod preprocessing;
mod reduce;
mod scale;

pub use dataset::{Dataset, Truth};
pub use input::{Input, InputKind};
pub use preprocessing::Preprocessing;
pub use reduce::{Reduce, Reducer};
pub use scale::Scale;

pub(crate) use centers::{Centers, read_centers};
pub(crate) use dataset::Records;
pub(crate) use file::{
    Categories, Descriptor, Entry, FileSource, Labelled, Missing, ONLY_CATEGORIES, fitted_columns,
};
pub(crate) use medians::Medians;
pub(crate) use outliers::{Fences, Outliers, Outlying};
pub(crate) use preprocessing::check_width;
pub(crate) use scale::{Scaler, check_magnitude, column_ranges, means_and_deviations};
