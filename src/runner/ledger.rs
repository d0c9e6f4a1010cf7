//! Which of a plan's runs are done, wherever and whenever that was.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::schedule::{self, Task};
use super::store::Record;
use super::{Files, Log, Machine, Manifest, Results, Run, Shard, Status, Store, Workers};
use crate::Result;
use crate::experiment::{MOST_REPEATS, MOST_RUNS, Outline, Plan};

/// The runs of a plan, from the store or by doing them.
pub struct Ledger {
    plan: Arc<Plan>,
    /// The identity of the code that does the runs.
    build: String,
    /// The plan's outline, with the repeats that each case has by now.
    outline: Outline,
    /// The position of each case's first repeat among the runs as first planned. It does not move when the
    /// repeats grow, so that every process assigns a run to the same shard.
    offsets: Vec<usize>,
    /// Indexed by case and then by repeat. There may be more than the outline asks for so far, since the
    /// store can hold the runs of later rounds.
    records: Vec<Vec<Option<Box<Record>>>>,
    files: Files,
}

/// Which stored runs may be reused. By default those that succeeded within the plan's time limit.
#[derive(Default)]
pub struct Reuse<'a> {
    /// Where these workers would run a case one at a time, only runs that were timed so on the same kind of
    /// machine.
    pub timed_by: Option<Workers>,
    /// Only those that had a machine to themselves, of whatever kind.
    pub alone: bool,
    /// Also the failures of this Slurm job. Other failures are tried again, but these are the results just
    /// waited for.
    pub slurm_job: Option<&'a str>,
}

impl Ledger {
    /// A ledger in which nothing is done.
    pub fn new(plan: &Arc<Plan>, build: &str) -> Self {
        let outline = plan.outline.clone();
        let first = |next: &mut usize, repeats| Some(std::mem::replace(next, *next + repeats));
        let offsets = outline.repeats().into_iter().scan(0, first).collect();
        let records = vec![Vec::new(); outline.cases.len()];
        Self {
            plan: Arc::clone(plan),
            build: build.to_owned(),
            outline,
            offsets,
            records,
            files: Files::new(),
        }
    }

    /// What is to run, as it stands.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Gives the cases with `repeats: auto` these `repeats`, within the limits. Says whether any has changed.
    pub fn set_repeats(&mut self, repeats: impl IntoIterator<Item = (usize, usize)>) -> bool {
        let (mut runs, mut has_changed) = (self.outline.runs(), false);
        for (case, wanted) in repeats {
            if case < self.records.len() && self.outline.is_auto(case) {
                let own = &mut self.outline.cases[case].repeats;
                let allowed = wanted.clamp(1, MOST_REPEATS).min(MOST_RUNS - (runs - *own));
                has_changed |= allowed != *own;
                (runs, *own) = (runs - *own + allowed, allowed);
            }
        }
        has_changed
    }

    /// Loads the runs in `store` that `reuse` allows, and that have all that the claims need.
    pub fn recall(&mut self, store: &Store, reuse: &Reuse) -> Result<()> {
        let lone_machine = reuse.timed_by.map(|workers| Workers { jobs: Some(1), ..workers }.machine(1));
        store.read(|mut record| {
            let (plan, task) = (&*self.plan, Task { case: record.run.case, repeat: record.run.repeat });
            let most = plan.outline.dataset(task.case).repeats.given().unwrap_or(MOST_REPEATS);
            let is_this_job = reuse.slurm_job.is_some() && record.slurm_job.as_deref() == reuse.slurm_job;
            let is_timed = reuse.timed_by.is_some_and(|it| it.for_case(plan, task.case).jobs == Some(1));
            let is_reusable = record.run.status == Status::Ok
                && plan.time_limit.is_none_or(|limit| record.seconds <= limit.as_secs_f64())
                && plan.needs[task.case].are_met_by(&record.run)
                && (record.is_alone || !reuse.alone)
                && (!is_timed || record.is_alone && lone_machine.as_ref() == Some(&*record.machine));
            if (1..=most).contains(&task.repeat) && task.is_storable(plan) && (is_this_job || is_reusable) {
                plan.needs[task.case].trim(&mut record.run);
                self.insert(record);
            }
        })
    }

    /// The runs that are not done, of one `shard` or of all.
    pub fn missing(&self, shard: Option<Shard>) -> Vec<Task> {
        let repeats =
            |case: usize| (1..=self.outline.cases[case].repeats).map(move |repeat| Task { case, repeat });
        let is_wanted = |&task: &Task| {
            self.records[task.case].get(task.repeat - 1).is_none_or(Option::is_none)
                && shard.is_none_or(|shard| self.shard_of(task, shard.of) == Some(shard))
        };
        (0..self.records.len()).flat_map(repeats).filter(is_wanted).collect()
    }

    /// Which of so many `shards` does `task`. None does a run that cannot be stored: that is left to the
    /// process that writes the results.
    pub fn shard_of(&self, task: Task, shards: usize) -> Option<Shard> {
        task.is_storable(&self.plan)
            .then(|| Shard::holding(self.offsets[task.case] + task.repeat - 1, shards))
    }

    /// Does `tasks`, adds each to `log` as it ends, and tells `progress` how many have ended.
    pub fn perform(
        &mut self,
        tasks: Vec<Task>,
        workers: Workers,
        log: Option<&Arc<Log>>,
        progress: &dyn Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let mut done = schedule::perform_all(&self.plan, tasks, workers, log.cloned(), progress)?;
        done.sort_by_key(|(record, _)| (record.run.case, record.run.repeat));
        for (record, files) in done {
            self.insert(record);
            self.files.extend(files);
        }
        Ok(())
    }

    /// Records `task` as failed for `reason`.
    pub fn give_up(&mut self, task: Task, reason: &str) {
        let run = Run::unfinished(&self.plan.outline, task.case, task.repeat, Status::Failed, reason);
        self.insert(Record::new(run, Arc::new(Machine::here(1, 1)), 0.0));
    }

    /// The runs that are done.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.wanted_records().map(|record| &record.run)
    }

    /// The results so far, without what a study's records show.
    pub fn results(&self) -> Result<Results> {
        Ok(self.with_runs(self.manifest()?, self.runs().cloned().collect()))
    }

    /// The results of the runs that are done, and the files with a line for each row, such as `labels.csv`.
    pub fn close(mut self) -> Result<(Results, Files)> {
        let study = self.plan.describe_records()?;
        let manifest = Manifest { notes: study.notes, ..self.manifest()? };
        let by_case = std::mem::take(&mut self.records).into_iter().zip(self.outline.repeats());
        let runs = by_case.flat_map(|(records, repeats)| records.into_iter().take(repeats).flatten());
        let results = self.with_runs(manifest, runs.map(|record| record.run).collect());
        self.files.extend(study.files);
        Ok((Results { study: study.sections, ..results }, self.files))
    }

    fn manifest(&self) -> Result<Manifest> {
        let timed = || self.wanted_records().filter(|record| record.run.status == Status::Ok);
        let machines: BTreeSet<&Machine> = timed().map(|record| &*record.machine).collect();
        // Times are comparable only on one kind of machine. If runs were timed alone on several, that of the
        // runs whose times are claimed is preferred, and runs from the others do not count as timed alone.
        let is_claimed = |record: &&Record| self.plan.needs[record.run.case].timed_alone;
        let first_alone = timed().filter(|record| record.is_alone).min_by_key(|record| !is_claimed(record));
        let lone_machine = first_alone.map(|record| &record.machine);
        let is_crowded = |record: &&Record| !record.is_alone || Some(&record.machine) != lone_machine;
        let crowded: BTreeSet<usize> = timed().filter(is_crowded).map(|record| record.run.case).collect();
        let manifest = Manifest {
            outline: self.outline.clone(),
            timed_alone: (0..self.records.len()).filter(|case| !crowded.contains(case)).collect(),
            ..Manifest::new(&self.plan, &self.build)?
        };
        Ok(manifest.timed_on(machines.into_iter().cloned().collect()))
    }

    fn with_runs(&self, manifest: Manifest, runs: Vec<Run>) -> Results {
        let (experiment, claims) = (self.plan.experiment.clone(), self.plan.claims.clone());
        Results { manifest: manifest.with_exemptions(&runs), experiment, claims, runs, study: Vec::new() }
    }

    fn wanted_records(&self) -> impl Iterator<Item = &Record> {
        let by_case = self.records.iter().zip(&self.outline.cases);
        by_case.flat_map(|(records, case)| records.iter().take(case.repeats)).flatten().map(Box::as_ref)
    }

    /// Adds `record`, unless there is a later one of the same run.
    fn insert(&mut self, record: Record) {
        let (records, repeat) = (&mut self.records[record.run.case], record.run.repeat);
        if records.len() < repeat {
            records.resize(repeat, None);
        }
        if records[repeat - 1].as_ref().is_none_or(|earlier| earlier.ended <= record.ended) {
            records[repeat - 1] = Some(Box::new(record));
        }
    }
}
