//! `recluster run --slurm`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::output::tell;
use super::running::{self, Terminal};
use super::{Exit, interrupt, progress};
use crate::experiment::Plan;
use crate::input::counted;
use crate::pipeline::{self, Options, Rounds};
use crate::report::terminal::Room;
use crate::runner::slurm::{Desk, JobArray, Submission};
use crate::runner::{Folder, Reuse, Task};
use crate::{Error, Result};

/// One experiment, whose runs are shared among so many tasks.
struct Shared {
    rounds: Rounds,
    shards: usize,
}

/// Submits what is missing of `experiments`, waits for it, and writes their results. Each round of
/// `repeats: auto` is a job of its own.
pub fn run(experiments: &[(Arc<Plan>, PathBuf)], submission: Submission, options: &Options) -> Result<Exit> {
    let mut desks = Error::collect(experiments.iter().map(|(_, path)| Desk::take(path)))?;
    let share = |(plan, path): &'_ (Arc<Plan>, PathBuf)| {
        Ok(Shared {
            rounds: Rounds::new(plan, options.store(path, plan)?, None, options.workers),
            shards: submission.shards,
        })
    };
    let mut all = Error::collect(experiments.iter().map(share))?;
    experiments.iter().for_each(|(plan, _)| running::tell_notes(plan));
    for desk in &mut desks {
        if let Some(mut job) = desk.earlier_job()? {
            tell(format_args!("Waiting for job {}, which was submitted earlier.", job.number()));
            // Its failures are not this command's, and are to be tried again.
            wait(&mut job, &mut Error::collect(experiments.iter().map(share))?)?;
            desk.note(None)?;
        }
    }
    recall(&mut all, None)?;
    while advance(&mut all)? && submit(&mut all, &mut desks, &submission)? {}
    drop(desks);
    let (room, mut all) = (Room::among(all.len()), all.into_iter());
    running::each(experiments, |plan, path| {
        let (mut rounds, folder) = (all.next().expect("each is shared").rounds, Folder::claim(path, plan)?);
        let terminal = Terminal::of_stored_runs(plan.name());
        rounds.perform(&terminal)?;
        let (results, page) = pipeline::complete(rounds, folder, &terminal)?;
        running::conclude(plan, &results, &page, path, room)
    })
}

/// Goes on to the next round of each experiment whose tasks have nothing left. Says whether any has work for them.
fn advance(all: &mut [Shared]) -> Result<bool> {
    for shared in all.iter_mut().filter(|shared| shared.missing().is_empty()) {
        // The runs that are never stored are done here.
        let plan = Arc::clone(&shared.rounds.plan);
        shared.rounds.perform(&Terminal::of_stored_runs(plan.name()))?;
        shared.rounds.catch_up()?;
    }
    Ok(!count_missing(all).is_empty())
}

/// Has one job do what is missing, and says whether it did. What a task leaves undone is a failed run, and
/// is not done on a login node.
fn submit(all: &mut [Shared], desks: &mut [Desk], submission: &Submission) -> Result<bool> {
    let missing = count_missing(all);
    let plans: Vec<_> =
        all.iter().zip(&*desks).map(|(it, desk)| (&*it.rounds.plan, &it.rounds.ledger, desk)).collect();
    let mut job = submission.submit(&plans, &missing.keys().copied().collect::<BTreeSet<_>>())?;
    desks.iter_mut().try_for_each(|desk| desk.note(Some(&job)))?;
    let (runs, tasks) = (counted(missing.values().sum(), "run"), counted(missing.len(), "task"));
    tell(format_args!("Submitted job {}: {runs} in {tasks}.", job.number()));
    wait(&mut job, all)?;
    desks.iter_mut().try_for_each(|desk| desk.note(None))?;
    recall(all, Some(&job))?;

    let undone = count_missing(all);
    for (&task, &runs) in &undone {
        let (runs, log) = (counted(runs, "run"), desks[0].output_of(task));
        tell(format_args!("error: {}, and left {runs} undone", death(&job, task)));
        let log = if log.exists() { format!("see {}; ", log.display()) } else { String::new() };
        tell(format_args!("  help: {log}the same command submits only what is missing"));
    }
    for shared in all {
        shared
            .missing()
            .into_iter()
            .for_each(|(run, task)| shared.rounds.ledger.give_up(run, &death(&job, task)));
    }
    Ok(undone.is_empty())
}

impl Shared {
    /// The runs that tasks have yet to do, each with the number of its task.
    fn missing(&self) -> Vec<(Task, usize)> {
        let ledger = &self.rounds.ledger;
        let numbered = |run: Task| Some((run, ledger.shard_of(run, self.shards)?.number));
        ledger.missing(None).into_iter().filter_map(numbered).collect()
    }
}

/// Takes the stored runs that will do, and the failures of `job`.
fn recall(all: &mut [Shared], job: Option<&JobArray>) -> Result<()> {
    all.iter_mut().try_for_each(|Shared { rounds, .. }| {
        let alone = rounds.workers.jobs == Some(1);
        rounds.recall(&Reuse { alone, slurm_job: job.map(JobArray::number), timed_by: None })
    })
}

/// How many runs each task has yet to do, if it has any.
fn count_missing(all: &[Shared]) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    all.iter().flat_map(Shared::missing).for_each(|(_, task)| *counts.entry(task).or_default() += 1);
    counts
}

fn wait(job: &mut JobArray, all: &mut [Shared]) -> Result<()> {
    let number = job.number();
    interrupt::advise(format!(
        "Job {number} goes on. To wait for it again, run the same command, without any `--fresh`. \
         `scancel {number}` stops it."
    ));
    let runs: usize = all.iter().map(|shared| shared.rounds.ledger.outline().runs()).sum();
    let (name, mut told) = (format!("job {number}"), String::new());
    job.wait(|job| {
        recall(all, Some(job))?;
        let done = runs - count_missing(all).values().sum::<usize>();
        let tasks = format!("; tasks: {} running, {} pending", job.count("RUNNING"), job.count("PENDING"));
        // A log file shows no bar, so it gets a line whenever the tasks change.
        if !progress::is_shown() && tasks != told {
            tell(format_args!("{done}/{runs} runs{tasks}"));
            told.clone_from(&tasks);
        }
        progress::count(name.clone(), done, runs, &format!("runs{tasks}"));
        Ok(())
    })
}

fn death(job: &JobArray, task: usize) -> String {
    let name = format!("Slurm task {}_{task}", job.number());
    match job.ending_of(task) {
        Some("COMPLETED") => {
            format!("{name} had another executable or other data, or could not share the folder")
        }
        Some(state) => format!("{name} ended as {state}"),
        None => format!("{name} ended early"),
    }
}
