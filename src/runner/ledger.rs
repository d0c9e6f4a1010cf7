//! Which of a plan's runs are done, wherever and whenever that was.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::schedule::{self, Task};
use super::store::Record;
use super::{Files, Log, Machine, Manifest, Results, Run, Shard, Status, Store, Workers};
use crate::Result;
use crate::experiment::Plan;

/// A place for each run of a plan, filled from the store or by doing the run.
pub struct Ledger {
    plan: Arc<Plan>,
    /// The position of each case's first repeat.
    firsts: Vec<usize>,
    /// Boxed, so that millions of runs that are not done take little room.
    records: Vec<Option<Box<Record>>>,
    files: Files,
}

/// Which stored runs will do. By default those that finished within the plan's time limit.
#[derive(Default)]
pub struct Reuse<'a> {
    /// Only those that were timed like this.
    pub timed_on: Option<Machine>,
    /// Also whatever this Slurm job recorded, since its failures are news.
    pub slurm_job: Option<&'a str>,
}

/// Does every run of `plan` with no store, and tells `progress` how many have ended. Returns the
/// results, and the files about single rows, which the results do not hold.
pub fn execute(plan: &Arc<Plan>, workers: Workers, progress: &dyn Fn(usize)) -> Result<(Results, Files)> {
    let mut ledger = Ledger::new(plan);
    ledger.perform(ledger.missing(None), workers, None, progress)?;
    ledger.close()
}

impl Ledger {
    /// A ledger in which nothing is done.
    pub fn new(plan: &Arc<Plan>) -> Self {
        let outline = &plan.outline;
        let first =
            |next: &mut usize, case| Some(std::mem::replace(next, *next + outline.dataset(case).repeats));
        let firsts = (0..outline.cases.len()).scan(0, first).collect();
        Self { plan: Arc::clone(plan), firsts, records: vec![None; outline.runs()], files: Files::new() }
    }

    /// Takes the runs in `store` that will do.
    pub fn recall(&mut self, store: &Store, reuse: &Reuse) -> Result<()> {
        store.read(|record| {
            let task = Task { case: record.run.case, repeat: record.run.repeat };
            let is_planned = (1..=self.plan.outline.dataset(task.case).repeats).contains(&task.repeat);
            let is_news = reuse.slurm_job.is_some() && record.slurm_job.as_deref() == reuse.slurm_job;
            let stands = record.run.status == Status::Ok
                && self.plan.time_limit.is_none_or(|limit| record.seconds <= limit.as_secs_f64())
                && reuse.timed_on.as_ref().is_none_or(|machine| *machine == *record.machine);
            if is_planned && task.is_storable(&self.plan) && (is_news || stands) {
                self.enter(record);
            }
        })
    }

    /// The runs that are not done, of one `shard` or of all.
    pub fn missing(&self, shard: Option<Shard>) -> Vec<Task> {
        let outline = &self.plan.outline;
        let repeats = |case| (1..=outline.dataset(case).repeats).map(move |repeat| Task { case, repeat });
        let is_wanted = |&task: &Task| {
            self.records[self.position(task)].is_none()
                && shard.is_none_or(|shard| self.shard_of(task, shard.of) == Some(shard))
        };
        (0..outline.cases.len()).flat_map(repeats).filter(is_wanted).collect()
    }

    /// The one of so many shards that does `task`. A run that is not stored is left to whoever gathers.
    pub fn shard_of(&self, task: Task, shards: usize) -> Option<Shard> {
        task.is_storable(&self.plan).then(|| Shard::holding(self.position(task), shards))
    }

    /// Does `tasks`, adds each to `log` as it ends, and tells `progress` how many have ended.
    pub fn perform(
        &mut self,
        tasks: Vec<Task>,
        workers: Workers,
        log: Option<Log>,
        progress: &dyn Fn(usize),
    ) -> Result<()> {
        let mut done = schedule::perform_all(&self.plan, tasks, workers, log, progress)?;
        done.sort_by_key(|(record, _)| (record.run.case, record.run.repeat));
        for (record, files) in done {
            self.enter(record);
            self.files.extend(files);
        }
        Ok(())
    }

    /// Enters `task` as failed for `reason`.
    pub fn give_up(&mut self, task: Task, reason: &str) {
        let run = Run::unfinished(&self.plan.outline, task.case, task.repeat, Status::Failed, reason);
        self.enter(Record::new(run, Arc::new(Machine::here(1, 1)), 0.0));
    }

    /// The runs that are done.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.records.iter().flatten().map(|record| &record.run)
    }

    /// The results of the runs that are done, and the files about single rows.
    pub fn close(mut self) -> Result<(Results, Files)> {
        let plan = &*self.plan;
        let study = plan.cohort.as_ref().map(|cohort| cohort.describe()).transpose()?.unwrap_or_default();
        let timed = self.records.iter().flatten().filter(|record| record.run.status == Status::Ok);
        let machines: BTreeSet<&Machine> = timed.map(|record| &*record.machine).collect();
        let machines = machines.into_iter().cloned().collect();
        let runs: Vec<Run> = self.records.into_iter().flatten().map(|record| record.run).collect();
        let manifest = Manifest { notes: study.notes, ..Manifest::new(plan)?.with_runs(&runs, machines) };
        self.files.extend(study.files);
        Ok((
            Results { manifest, experiment: plan.experiment.clone(), runs, study: study.sections },
            self.files,
        ))
    }

    fn position(&self, task: Task) -> usize {
        self.firsts[task.case] + task.repeat - 1
    }

    fn enter(&mut self, record: Record) {
        let position = self.position(Task { case: record.run.case, repeat: record.run.repeat });
        if self.records[position].as_ref().is_none_or(|earlier| earlier.ended <= record.ended) {
            self.records[position] = Some(Box::new(record));
        }
    }
}
