//! `recluster verify`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Exit;
use super::output::say;
use super::running::Terminal;
use crate::experiment::{Plan, Registry, Source};
use crate::input::counted;
use crate::pipeline::{self, Build};
use crate::report::terminal;
use crate::runner::{Results, Verification};
use crate::{Error, Result};

/// Do the runs of a results folder again, and confirm the same bits
#[derive(clap::Args)]
pub struct Verify {
    /// A results folder, or a folder of them. Nothing in it is changed
    #[arg(required = true, value_name = "RESULTS")]
    folders: Vec<PathBuf>,
}

impl Verify {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let folders = Error::collect(self.folders.iter().map(|path| Results::folders(path)))?.concat();
        let opened = Error::collect(folders.iter().map(|folder| open(folder, registry)))?;
        let mut exit = Exit::Done;
        for (folder, (stored, plan)) in folders.iter().zip(opened) {
            let again = pipeline::run_again(&plan, stored.outline(), &Terminal::new(plan.name()))?;
            let found = Verification::new(folder, &stored, &again, &Build::of_executable()?.identity);
            sentences(folder, &found).iter().try_for_each(|text| say(terminal::paragraph(text)))?;
            exit = exit.max(Exit::of(!found.holds()));
        }
        Ok(exit)
    }
}

fn open(folder: &Path, registry: &Registry) -> Result<(Results, Arc<Plan>)> {
    let (stored, source) = (Results::open(folder)?, Source::read(&folder.join(Results::EXPERIMENT_FILE))?);
    let plan = Plan::new(stored.experiment.clone(), &source, registry)?;
    Ok((stored, Arc::new(plan)))
}

fn sentences(folder: &Path, found: &Verification) -> Vec<String> {
    let (folder, runs) = (folder.display(), counted(found.same + found.differences.len(), "run"));
    let changes = found.changes.join("; ");
    let mut lines = match found.differences.first() {
        None if found.holds() => vec![format!("{folder}: verified. The same bits in {runs}.")],
        None => vec![format!("{folder}: not verified, though the bits are the same in {runs}.")],
        Some(first) => vec![
            format!("{folder}: not verified. The bits differ in {} of {runs}.", found.differences.len()),
            format!("The first is {first}."),
            match changes.as_str() {
                "" => "The data, files and executable are the same, so the algorithm does not repeat itself."
                    .to_owned(),
                _ => format!("Likely cause: {changes}."),
            },
        ],
    };
    if !found.edited.is_empty() {
        lines.push(format!("Edited since recluster wrote them: {}.", found.edited.join(", ")));
    }
    if found.differences.is_empty() && !changes.is_empty() {
        lines.push(format!("That is so although {changes}."));
    }
    if found.excused > 0 {
        lines.push(format!(
            "Not confirmed: {} outside the promise of the same bits, which ran other people's code or met a limit.",
            counted(found.excused, "run")
        ));
    }
    lines
}
