//! YAML → a checked, fully expanded [`Plan`]. Every mistake is found here, before any work.
//!
//! `source` parses the file, `conform` checks it against the schema of the types in `spec`, and `Plan::new`
//! does the rest. The words that are used throughout:
//!
//! - An *entry* is one item of a list in the file, such as `datasets`.
//! - A *grid point* is one combination of the values in an entry's `grid`.
//! - A *case* is one algorithm on one dataset, each at one grid point. A *run* is one repeat of a case.
//! - A *labeling* is one set of true classes. A benchmark dataset may have several.
//! - A *reading* is one way to fill in what a paper leaves open: a grid point, or one of several metrics.
//! - An *exhibit* is a table or a figure.

mod algorithms;
mod cases;
mod claim;
mod conform;
mod data_source;
mod datasets;
mod describe;
mod forms;
mod grid;
mod identity;
mod measure;
mod names;
mod needs;
mod node;
mod origin;
mod outline;
mod place;
mod plan;
mod point;
mod printed;
mod protocols;
mod ranking;
mod readings;
mod references;
mod registry;
mod saved;
mod shipped;
mod source;
pub mod spec;
mod study;
mod suites;
mod swap;
mod units;

pub use cases::MOST_RUNS;
pub use claim::{Assertion, Claim, Contest, Margin, Subject, Value};
pub use conform::{build_checked, checked};
pub use datasets::DatasetPlan;
pub use describe::{FileKey, Reference, file_keys};
pub use measure::Measure;
pub use needs::{MOST_REPEATS, Needs, ROW_ORDERS, first_repeats};
pub use origin::{NewRecords, Origin};
pub use outline::{AlgorithmInfo, Case, DatasetInfo, Outline, Part, Selection};
pub use plan::{Plan, algorithms_of};
pub use point::GridPoint;
pub use protocols::OpenedKey;
pub use registry::Registry;
pub use source::Source;
pub use spec::Experiment;
pub use suites::stem;
pub use swap::Swap;
