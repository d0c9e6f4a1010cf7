//! Doing a plan's runs, in as many rounds as `repeats: auto` asks for.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Observer;
use crate::Result;
use crate::analysis::repeats_wanted;
use crate::experiment::Plan;
use crate::runner::{Ledger, Log, Reuse, Shard, Store, Task, Workers};

/// One process's work on one plan.
pub struct Rounds {
    pub plan: Arc<Plan>,
    pub ledger: Ledger,
    pub store: Option<Store>,
    shard: Option<Shard>,
    pub workers: Workers,
    /// The cases to work on, if not all.
    only: BTreeSet<usize>,
    /// Opened for the first run that is done.
    log: Option<Arc<Log>>,
}

impl Rounds {
    /// With no run done, and none to be stored.
    pub fn unstored(plan: &Arc<Plan>) -> Self {
        let (ledger, workers) = (Ledger::new(plan, ""), Workers::default());
        Self {
            plan: Arc::clone(plan),
            ledger,
            store: None,
            shard: None,
            workers,
            only: BTreeSet::new(),
            log: None,
        }
    }

    /// With no run done, of one `shard` or of all.
    pub fn new(plan: &Arc<Plan>, store: Store, shard: Option<Shard>, workers: Workers) -> Self {
        let ledger = Ledger::new(plan, store.build());
        Self { ledger, store: Some(store), shard, workers, ..Self::unstored(plan) }
    }

    /// With the reusable runs loaded from `store`. A case that is to be timed alone reuses only runs that
    /// were timed the same way. That does not hold for a shard with no `--jobs`, which times nothing alone.
    pub fn resume(plan: &Arc<Plan>, store: Store, shard: Option<Shard>, workers: Workers) -> Result<Self> {
        let mut rounds = Self::new(plan, store, shard, workers);
        let timed_by = (shard.is_none() || workers.jobs.is_some()).then_some(workers);
        rounds.recall(&Reuse { timed_by, ..Reuse::default() })?;
        Ok(rounds)
    }

    /// Loads the stored runs that `reuse` allows.
    pub fn recall(&mut self, reuse: &Reuse) -> Result<()> {
        self.store.as_ref().map_or(Ok(()), |store| self.ledger.recall(store, reuse))
    }

    /// Under `repeats: auto`, raises the repeats to what the verdicts ask for. It goes on while the store has
    /// those runs too, so a resumed experiment passes through the same rounds as a fresh one.
    pub fn catch_up(&mut self) -> Result<()> {
        let has_auto = (0..self.plan.outline.cases.len()).any(|case| self.plan.outline.is_auto(case));
        while has_auto
            && self.ledger.missing(None).is_empty()
            && self.ledger.set_repeats(repeats_wanted(&self.ledger.results()?)?)
        {}
        Ok(())
    }

    /// Limits the work to the cases in `repeats`, as (case, repeats), unless it is empty. Slurm's later
    /// rounds use this.
    pub fn confine(&mut self, repeats: &[(usize, usize)]) {
        self.only = repeats.iter().map(|&(case, _)| case).collect();
        self.ledger.set_repeats(repeats.iter().copied());
    }

    /// Does rounds of runs until no verdict needs more repeats.
    pub fn settle(&mut self, observer: &dyn Observer) -> Result<()> {
        while self.perform(observer)? > 0 {
            self.catch_up()?;
        }
        Ok(())
    }

    /// Does the runs that are missing, and says how many that was.
    pub fn perform(&mut self, observer: &dyn Observer) -> Result<usize> {
        let mut tasks = self.ledger.missing(self.shard);
        tasks.retain(|task| self.only.is_empty() || self.only.contains(&task.case));
        let (count, mut before) = (tasks.len(), 0);
        // Runs whose times are claimed go first, one at a time. A shard cannot know what else is on its node,
        // so it times no run alone unless `--jobs 1` says so.
        let is_timed = |task: &Task| {
            self.shard.is_none() && self.workers.for_case(&self.plan, task.case).jobs == Some(1)
        };
        let (timed, others): (Vec<Task>, Vec<Task>) = tasks.into_iter().partition(is_timed);
        let serial = Workers { jobs: Some(1), ..self.workers };
        for (tasks, workers) in
            [(timed, serial), (others, self.workers)].into_iter().filter(|it| !it.0.is_empty())
        {
            if let (Some(store), None) = (&self.store, &self.log) {
                self.log = Some(Arc::new(store.log(self.shard)?));
            }
            let after = before + tasks.len();
            // The end is told below, and so only once.
            let progress = |ended: usize| observer.progress((before + ended).min(after - 1), count);
            self.ledger.perform(tasks, workers, self.log.as_ref(), &progress)?;
            observer.progress(after, count)?;
            before = after;
        }
        observer.step("analysing the runs");
        Ok(count)
    }
}
