//! The one way from a plan to a results folder, which `run`, `cluster` and `study` share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressStyle};

use super::output::{say, summarise, tell};
use super::{Outcome, interrupt};
use crate::analysis::{Findings, analyse};
use crate::experiment::Plan;
use crate::input::counted;
use crate::report::terminal;
use crate::runner::{Files, Folder, Ledger, Results, Reuse, Run, Shard, Store, Workers};
use crate::{Result, report};

/// Where results go unless `--out` says.
pub fn default_folder(plan: &Plan) -> PathBuf {
    Path::new("results").join(plan.name())
}

/// Prints each experiment's title and does `work` on it. The worst outcome counts.
pub fn each(
    experiments: &[(Arc<Plan>, PathBuf)],
    mut work: impl FnMut(&Arc<Plan>, &Path) -> Result<Outcome>,
) -> Result<Outcome> {
    let mut outcome = Outcome::Done;
    for (index, (plan, path)) in experiments.iter().enumerate() {
        let title = terminal::paragraph(plan.experiment.title.as_deref().unwrap_or(plan.name()));
        say(format_args!("{}{title}\n", if index > 0 { "\n" } else { "" }))?;
        outcome = outcome.max(work(plan, path)?);
    }
    Ok(outcome)
}

/// Does the runs of `plan` that are not stored, writes every results file and prints the summary.
pub fn run(plan: &Arc<Plan>, folder: Folder, workers: Workers) -> Result<Outcome> {
    let store = Store::new(folder.path(), plan)?;
    let ledger = recall(plan, &store, workers)?;
    tell_notes(plan);
    match ledger.runs().count() {
        0 if store.has_other_builds() => {
            tell("note: the stored runs are another build's, so all are done again")
        }
        0 => {}
        stored => tell(format_args!(
            "note: {stored} of {} reused from the store",
            counted(plan.outline.runs(), "run")
        )),
    }
    complete(plan, ledger, &store, folder, workers)
}

/// The stored runs that will do. Clean timings can come only from runs that were timed the same way.
pub fn recall(plan: &Arc<Plan>, store: &Store, workers: Workers) -> Result<Ledger> {
    let (mut ledger, timed_on) = (Ledger::new(plan), (workers.jobs == Some(1)).then(|| workers.machine(1)));
    ledger.recall(store, &Reuse { timed_on, ..Reuse::default() }).map(|()| ledger)
}

/// Does one shard's runs into the store at `path`, and writes nothing else.
pub fn run_shard(
    plan: &Arc<Plan>,
    path: &Path,
    shard: Shard,
    workers: Workers,
    is_fresh: bool,
) -> Result<Outcome> {
    let (_sharing, store) = (Folder::share(path)?, Store::new(path, plan)?);
    let mut ledger = if is_fresh { Ledger::new(plan) } else { recall(plan, &store, workers)? };
    let done = counted(perform(plan, &mut ledger, &store, Some(shard), workers)?, "run");
    let failures: Vec<&Run> = ledger.runs().filter(|run| run.is_failure()).collect();
    for runs in failures.chunk_by(|a, b| a.case == b.case) {
        let (name, reason) = (plan.outline.case_name(runs[0].case), &runs[0].parts[0].note);
        tell(format_args!("caution: {} of {name} did not finish: {reason}", counted(runs.len(), "run")));
    }
    say(format_args!(
        "Shard {shard} did {done}. `recluster run` without `--shard` gathers {}.",
        path.display()
    ))?;
    Ok(Outcome::of(!failures.is_empty()))
}

/// Does what `ledger` lacks, and says how many runs that was.
fn perform(
    plan: &Plan,
    ledger: &mut Ledger,
    store: &Store,
    shard: Option<Shard>,
    workers: Workers,
) -> Result<usize> {
    let tasks = ledger.missing(shard);
    let (count, bar) = (tasks.len(), progress_bar(plan.name(), tasks.len()));
    interrupt::advise(
        "The finished runs are stored. To resume, run the same command again, without any `--fresh`.",
    );
    if count > 0 {
        ledger.perform(tasks, workers, Some(store.log(shard)?), &|ended| bar.set_position(ended as u64))?;
    }
    Ok(count)
}

/// A bar on standard error, if that is a terminal. It goes away when it is dropped.
pub fn progress_bar(name: &str, runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} runs, {eta} left{msg}")
        .expect("the template is valid");
    ProgressBar::new(runs as u64).with_style(style).with_prefix(name.to_owned())
}

/// Does what `ledger` lacks, writes every results file and prints the summary.
pub fn complete(
    plan: &Plan,
    mut ledger: Ledger,
    store: &Store,
    mut folder: Folder,
    workers: Workers,
) -> Result<Outcome> {
    perform(plan, &mut ledger, store, None, workers)?;
    let (results, mut files) = ledger.close()?;
    results.manifest.notes.iter().for_each(|note| tell(format_args!("note: {note}")));

    if let Some(aside) = folder.rescue(Results::EXPERIMENT_FILE)? {
        tell(format_args!("note: the experiment.yaml that was edited is now {}", aside.display()));
    }
    files.push((Results::EXPERIMENT_FILE.to_owned(), plan.to_yaml(folder.path())?.into_bytes()));
    files.extend(results.files());
    publish(&results, &mut folder, files, |_| true)?;
    store.forget_other_builds()?;
    // A run that is skipped is no failure, unless its groups were what was asked for.
    let lacks_groups = |&case: &usize| results.runs_of(case)[0].details.groups.is_none();
    Ok(Outcome::of(results.has_failures() || plan.described.iter().any(lacks_groups)))
}

/// Analyses and renders `results`, writes that with `files`, and prints the summary.
pub fn publish(
    results: &Results,
    folder: &mut Folder,
    mut files: Files,
    is_stale: impl Fn(&str) -> bool,
) -> Result<()> {
    let mut findings: Findings = analyse(results)?;
    files.append(&mut findings.files);
    files.extend(report::files(&findings.page)?);
    folder.write(&results.manifest, &files, is_stale)?;
    summarise(&findings)?;
    say(format_args!("Report: {}", folder.path().join("report.html").display()))
}

/// Tells what was said of the datasets when they were read.
pub fn tell_notes(plan: &Plan) {
    let is_alone = plan.outline.dataset_names().len() == 1;
    let notes = plan
        .outline
        .datasets
        .iter()
        .flat_map(|dataset| dataset.notes.iter().map(|note| (&dataset.name, note)));
    for (name, note) in notes.collect::<IndexSet<_>>() {
        let note = super::advice::advised(note);
        tell(if is_alone { format!("note: {note}") } else { format!("note: {name}: {note}") });
    }
}
