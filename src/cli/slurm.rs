//! `recluster run --slurm`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output::tell;
use super::{Outcome, interrupt, pipeline};
use crate::experiment::Plan;
use crate::input::counted;
use crate::runner::slurm::{Desk, JobArray, Submission};
use crate::runner::{Folder, Ledger, Reuse, Store, Task, Workers};
use crate::{Error, Result};

/// One experiment, whose runs are shared among so many tasks.
struct Shared<'a> {
    plan: &'a Arc<Plan>,
    store: Store,
    shards: usize,
}

/// Submits what is missing of `experiments`, waits for it, and writes their results.
pub fn run(
    experiments: &[(Arc<Plan>, PathBuf)],
    submission: Submission,
    workers: Workers,
) -> Result<Outcome> {
    let mut desks = Error::collect(experiments.iter().map(|(_, path)| Desk::take(path)))?;
    let shards = submission.shards;
    let share = |(plan, path): &'_ (Arc<Plan>, PathBuf)| Store::new(path, plan);
    let stores = Error::collect(experiments.iter().map(share))?;
    let all: Vec<Shared> =
        experiments.iter().zip(stores).map(|((plan, _), store)| Shared { plan, store, shards }).collect();
    all.iter().for_each(|shared| pipeline::tell_notes(shared.plan));
    for desk in &mut desks {
        if let Some(mut job) = desk.earlier_job()? {
            tell(format_args!("Waiting for job {}, which was submitted earlier.", job.number()));
            wait(&mut job, &all)?;
            desk.note(None)?;
        }
    }

    let missing = count_missing(&all, None)?;
    let mut job = None;
    if !missing.is_empty() {
        let plans: Vec<(&Plan, &Desk)> = all.iter().map(|shared| &**shared.plan).zip(&desks).collect();
        let job = job.insert(submission.submit(&plans, &missing.keys().copied().collect::<BTreeSet<_>>())?);
        desks.iter_mut().try_for_each(|desk| desk.note(Some(job)))?;
        let (runs, tasks) = (counted(missing.values().sum(), "run"), counted(missing.len(), "task"));
        tell(format_args!("Submitted job {}: {runs} in {tasks}.", job.number()));
        wait(job, &all)?;
        desks.iter_mut().try_for_each(|desk| desk.note(None))?;
        for (task, runs) in count_missing(&all, Some(job))? {
            let (runs, log) = (counted(runs, "run"), desks[0].output_of(task));
            tell(format_args!("error: {}, and left {runs} undone", death(job, task)));
            let log = if log.exists() { format!("see {}; ", log.display()) } else { String::new() };
            tell(format_args!("  help: {log}the same command submits only what is missing"));
        }
    }
    drop(desks);
    let mut all = all.iter();
    pipeline::each(experiments, |_, path| {
        all.next().expect("each is shared").gather(path, job.as_ref(), workers)
    })
}

impl Shared<'_> {
    fn ledger(&self, job: Option<&JobArray>) -> Result<Ledger> {
        let mut ledger = Ledger::new(self.plan);
        ledger.recall(&self.store, &Reuse { slurm_job: job.map(JobArray::number), ..Reuse::default() })?;
        Ok(ledger)
    }

    /// The runs that tasks have yet to do, each with the number of its task.
    fn missing(&self, ledger: &Ledger) -> Vec<(Task, usize)> {
        let numbered = |run: Task| Some((run, ledger.shard_of(run, self.shards)?.number));
        ledger.missing(None).into_iter().filter_map(numbered).collect()
    }

    /// Writes the results. What a task left undone is a failed run, and is not done on a login node.
    fn gather(&self, path: &Path, job: Option<&JobArray>, workers: Workers) -> Result<Outcome> {
        let (folder, mut ledger) = (Folder::claim(path, self.plan)?, self.ledger(job)?);
        if let Some(job) = job {
            self.missing(&ledger).into_iter().for_each(|(run, task)| ledger.give_up(run, &death(job, task)));
        }
        pipeline::complete(self.plan, ledger, &self.store, folder, workers)
    }
}

/// How many runs each task has yet to do, if it has any.
fn count_missing(all: &[Shared], job: Option<&JobArray>) -> Result<BTreeMap<usize, usize>> {
    let mut counts = BTreeMap::new();
    for shared in all {
        shared
            .missing(&shared.ledger(job)?)
            .into_iter()
            .for_each(|(_, task)| *counts.entry(task).or_default() += 1);
    }
    Ok(counts)
}

fn wait(job: &mut JobArray, all: &[Shared]) -> Result<()> {
    let number = job.number();
    interrupt::advise(format!(
        "Job {number} goes on. To wait for it again, run the same command, without any `--fresh`. \
         `scancel {number}` stops it."
    ));
    let left = |job: &JobArray| count_missing(all, Some(job)).map(|counts| counts.values().sum::<usize>());
    let runs: usize = all.iter().map(|shared| shared.plan.outline.runs()).sum();
    let (bar, mut told) = (pipeline::progress_bar(&format!("job {number}"), runs), String::new());
    job.wait(|job| {
        let done = runs - left(job)?;
        let tasks = format!("; tasks: {} running, {} pending", job.count("RUNNING"), job.count("PENDING"));
        // A log file shows no bar, so it gets a line whenever the tasks change.
        if bar.is_hidden() && tasks != told {
            tell(format_args!("{done}/{runs} runs{tasks}"));
            told.clone_from(&tasks);
        }
        bar.set_position(done as u64);
        bar.set_message(tasks);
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
