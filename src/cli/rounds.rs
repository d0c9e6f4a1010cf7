//! Doing a plan's runs into its store, in as many rounds as `repeats: auto` asks for.

use std::collections::BTreeSet;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt;
use crate::Result;
use crate::analysis::repeats_wanted;
use crate::experiment::Plan;
use crate::runner::{Ledger, Log, Reuse, Shard, Store, Task, Workers};

/// One process's work on one plan.
pub struct Rounds {
    pub plan: Arc<Plan>,
    pub ledger: Ledger,
    pub store: Store,
    shard: Option<Shard>,
    pub workers: Workers,
    /// The cases to work on, if not all.
    only: BTreeSet<usize>,
    /// Opened for the first run that is done.
    log: Option<Arc<Log>>,
}

impl Rounds {
    /// With no run done, of one `shard` or of all.
    pub fn new(plan: &Arc<Plan>, store: Store, shard: Option<Shard>, workers: Workers) -> Self {
        Self {
            plan: Arc::clone(plan),
            ledger: Ledger::new(plan),
            store,
            shard,
            workers,
            only: BTreeSet::new(),
            log: None,
        }
    }

    /// With the stored runs that will do. Clean timings can come only from runs that were timed the same way.
    pub fn resume(plan: &Arc<Plan>, store: Store, shard: Option<Shard>, workers: Workers) -> Result<Self> {
        let mut rounds = Self::new(plan, store, shard, workers);
        let timed_by = (shard.is_none() || workers.jobs.is_some()).then_some(workers);
        rounds.ledger.recall(&rounds.store, &Reuse { timed_by, ..Reuse::default() })?;
        Ok(rounds)
    }

    /// Raises the repeats as far as the runs that are done call for.
    pub fn catch_up(&mut self) -> Result<()> {
        let has_auto = (0..self.plan.outline.cases.len()).any(|case| self.plan.outline.is_auto(case));
        while has_auto
            && self.ledger.missing(None).is_empty()
            && self.ledger.set_repeats(repeats_wanted(&self.ledger.results()?)?)
        {}
        Ok(())
    }

    /// Confines the work to some cases, if any are named, and gives each these repeats.
    pub fn confine(&mut self, repeats: &[(usize, usize)]) {
        self.only = repeats.iter().map(|&(case, _)| case).collect();
        self.ledger.set_repeats(repeats.iter().copied());
    }

    /// Does runs until no verdict wants more.
    pub fn settle(&mut self) -> Result<()> {
        while self.perform()? > 0 {
            self.catch_up()?;
        }
        Ok(())
    }

    /// Does the runs that are missing, and says how many that was.
    pub fn perform(&mut self) -> Result<usize> {
        let mut tasks = self.ledger.missing(self.shard);
        tasks.retain(|task| self.only.is_empty() || self.only.contains(&task.case));
        let (count, bar) = (tasks.len(), progress_bar(self.plan.name(), tasks.len()));
        interrupt::advise(
            "The finished runs are stored. To resume, run the same command again, without any `--fresh`.",
        );
        // A shard cannot know what else goes on beside it, so it times no run alone unless it is told to.
        let is_timed = |task: &Task| {
            self.shard.is_none() && self.workers.for_case(&self.plan, task.case).jobs == Some(1)
        };
        let (timed, others): (Vec<Task>, Vec<Task>) = tasks.into_iter().partition(is_timed);
        let lone = Workers { jobs: Some(1), ..self.workers };
        for (tasks, workers) in
            [(timed, lone), (others, self.workers)].into_iter().filter(|it| !it.0.is_empty())
        {
            if self.log.is_none() {
                self.log = Some(Arc::new(self.store.log(self.shard)?));
            }
            let before = bar.position();
            self.ledger.perform(tasks, workers, self.log.as_ref(), &|ended| {
                bar.set_position(before + ended as u64)
            })?;
        }
        Ok(count)
    }
}

/// A bar on standard error, if that is a terminal. It goes away when it is dropped.
pub fn progress_bar(name: &str, runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} runs, {eta} left{msg}")
        .expect("the template is valid");
    ProgressBar::new(runs as u64).with_style(style).with_prefix(name.to_owned())
}
