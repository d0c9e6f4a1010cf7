//! What the terminal shows while an experiment runs, and when it has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::advice::advised;
use super::output::{say, summarise, tell};
use super::{Exit, interrupt, progress};
use crate::Result;
use crate::experiment::Plan;
use crate::input::counted;
use crate::pipeline::{self, Build, Observer, Options, Rounds};
use crate::report::Page;
use crate::report::terminal::{self, Room};
use crate::runner::{Folder, Results, Run, Shard, folder_for_data};

/// Prints an experiment's notes, and shows its progress.
pub struct Terminal<'a> {
    name: &'a str,
}

impl<'a> Terminal<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name }
    }

    /// For runs that are stored as they end, so that Ctrl-C can say how to go on.
    pub fn of_stored_runs(name: &'a str) -> Self {
        interrupt::advise(
            "The finished runs are stored. To resume, run the same command again, without any `--fresh`.",
        );
        Self::new(name)
    }
}

impl Observer for Terminal<'_> {
    fn note(&self, text: &str) {
        tell_note(text);
    }

    fn step(&self, doing: &str) {
        progress::begin(format!("{}: {doing}", self.name));
    }

    fn progress(&self, ended: usize, all: usize) -> Result<()> {
        progress::count(format!("{}: clustering", self.name), ended, all, "runs");
        Ok(())
    }
}

pub fn tell_note(note: &str) {
    tell(format_args!("note: {}", advised(note)));
}

/// Tells what was said of the datasets when they were read.
pub fn tell_notes(plan: &Plan) {
    plan.notes().iter().for_each(|note| tell_note(note));
}

/// The folder that `--out` gives, or else the one named after the experiment.
pub fn folder_or_default(out: Option<PathBuf>, plan: &Plan) -> PathBuf {
    out.unwrap_or_else(|| Path::new("results").join(plan.name()))
}

/// Takes the folder that `--out` gives, or else one for this data. That is for verbs that name the experiment
/// themselves, and so may give one name to different data.
pub fn claim_for_data(out: Option<PathBuf>, plan: &Plan) -> Result<Folder> {
    if let Some(out) = out {
        return Folder::claim(&out, plan);
    }
    let usual = folder_or_default(None, plan);
    let path = folder_for_data(&usual, plan)?;
    if path != usual {
        tell_note(&format!(
            "{} was taken by other data, so these results go to {}",
            usual.display(),
            path.display()
        ));
    }
    Folder::claim(&path, plan)
}

/// Prints each experiment's title and does `work` on it. The worst exit counts.
pub fn each(
    experiments: &[(Arc<Plan>, PathBuf)],
    mut work: impl FnMut(&Arc<Plan>, &Path) -> Result<Exit>,
) -> Result<Exit> {
    let mut exit = Exit::Done;
    for (index, (plan, path)) in experiments.iter().enumerate() {
        let title = terminal::paragraph(plan.experiment.title.as_deref().unwrap_or(plan.name()));
        say(format_args!("{}{title}", if index > 0 { "\n" } else { "" }))?;
        exit = exit.max(work(plan, path)?);
    }
    Ok(exit)
}

/// Runs an experiment that has the screen to itself, with the default options.
pub fn run_alone(plan: Plan, out: Option<PathBuf>) -> Result<Exit> {
    let options = Options::new(Build::of_executable()?);
    let folder = claim_for_data(out, &plan)?;
    run(&Arc::new(plan), folder, &options, Room::Whole)
}

/// Does the runs of `plan` that are not stored, writes every results file and prints the summary.
pub fn run(plan: &Arc<Plan>, folder: Folder, options: &Options, room: Room) -> Result<Exit> {
    let path = folder.path().to_owned();
    let (results, page) = pipeline::run_in(plan, folder, options, &Terminal::of_stored_runs(plan.name()))?;
    conclude(plan, &results, &page, &path, room)
}

/// Prints the summary of the `results` that have been written to the folder at `path`.
pub fn conclude(plan: &Plan, results: &Results, page: &Page, path: &Path, room: Room) -> Result<Exit> {
    summarise(results, page, path, room)?;
    // A run that is skipped is no failure, unless its groups were what was asked for.
    let lacks_groups = |&case: &usize| results.runs_of(case)[0].details.groups.is_none();
    Ok(Exit::of(results.has_failures() || plan.described.iter().any(lacks_groups)))
}

/// Does one shard's runs into its store, which is in the folder at `path`, and writes nothing else.
pub fn run_shard(mut rounds: Rounds, path: &Path, shard: Shard) -> Result<Exit> {
    let plan = Arc::clone(&rounds.plan);
    let done = counted(rounds.perform(&Terminal::of_stored_runs(plan.name()))?, "run");
    let failures: Vec<&Run> = rounds.ledger.runs().filter(|run| run.is_failure()).collect();
    for runs in failures.chunk_by(|a, b| a.case == b.case) {
        let (name, reason) = (plan.outline.case_name(runs[0].case), &runs[0].parts[0].note);
        tell(format_args!("caution: {} of {name} did not finish: {reason}", counted(runs.len(), "run")));
    }
    say(format_args!(
        "Shard {shard} did {done}. `recluster run` without `--shard` gathers {}.",
        path.display()
    ))?;
    Ok(Exit::of(!failures.is_empty()))
}
