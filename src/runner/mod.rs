//! Plan → stored runs: prepare the rows, fit, score and store.
//!
//! The [`Ledger`] knows which runs are done, in memory or in the [`Store`]. `schedule` shares the missing
//! ones among threads. For each, `prepare` makes the repeat's rows and `one_run` fits and scores them. The
//! [`Results`] are then written to a [`Folder`].

mod earlier;
mod evidence;
mod folder;
mod groups;
mod illustrations;
mod job;
mod ledger;
mod machine;
mod manifest;
mod memory;
mod migrate;
mod model_file;
mod one_run;
mod panics;
mod picture;
mod portraits;
mod prepare;
mod recall;
mod results;
mod run;
mod runs_csv;
mod schedule;
mod shard;
pub mod slurm;
mod store;
mod store_files;
mod structure;
#[cfg(test)]
mod tests;
mod verify;

pub use earlier::folder_for_data;
pub use folder::{Folder, Sharing};
pub use groups::{GroupsFound, OutliersFound, labels_csv};
pub use ledger::{Ledger, Reuse};
pub use machine::Machine;
pub use manifest::Manifest;
pub use memory::{Memory, show_bytes};
pub use picture::Picture;
pub use portraits::Mode;
pub use results::Results;
pub use run::{Details, Run, Scores, SseBound, Status};
pub use schedule::{Task, Workers};
pub use shard::Shard;
pub use store::{Log, Store};
pub use structure::Structure;
pub use verify::Verification;

/// Files to write, as (path within the results folder, content).
pub type Files = Vec<(String, Vec<u8>)>;
