//! Plan → stored runs: prepare the rows, fit, score and store.

mod choose_k;
mod folder;
mod groups;
mod manifest;
mod one_run;
mod prepare;
mod results;
mod run;
mod runs_csv;
mod schedule;
mod structure;

pub use choose_k::{KChoice, KScore};
pub use folder::Folder;
pub use groups::GroupsFound;
pub use manifest::{Machine, Manifest};
pub use results::Results;
pub use run::{Details, Run, Scores, Status};
pub use schedule::{Workers, execute};
pub use structure::Structure;

/// Files to write, as (path within the results folder, content).
pub type Files = Vec<(String, Vec<u8>)>;
