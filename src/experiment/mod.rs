//! YAML → a checked, fully expanded [`Plan`]. Every mistake is found here, before any work.

mod algorithms;
mod conform;
mod datasets;
mod describe;
mod forms;
mod grid;
mod identity;
mod outline;
mod plan;
mod printed;
mod ranking;
mod readings;
mod references;
mod registry;
mod shipped;
mod source;
pub mod spec;
mod study;
mod suites;
mod swap;

pub(crate) use conform::{build_checked, checked};
pub use datasets::DatasetPlan;
pub(crate) use datasets::check_magnitude;
pub use describe::Reference;
pub use grid::GridPoint;
pub(crate) use identity::file_checksum;
pub use outline::{AlgorithmInfo, Case, DatasetInfo, Measure, Outline, Part, Selection};
pub use plan::{Plan, algorithms_of};
pub use readings::Reading;
pub use registry::Registry;
pub use source::Source;
pub use spec::Experiment;
pub(crate) use suites::stem;
pub use swap::Swap;
