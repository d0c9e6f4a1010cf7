//! Sharing a plan's runs among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::one_run::perform;
use super::prepare::Prepared;
use super::{Files, Manifest, Results, Run};
use crate::experiment::Plan;
use crate::{Error, Result};

/// How many threads there are, and how they are used. Neither changes any result.
#[derive(Debug, Clone, Copy, Default)]
pub struct Workers {
    /// The number of threads. By default that of rayon's pool.
    pub threads: Option<usize>,
    /// How many runs go on at once, each with its share of the threads. By default one a thread.
    pub jobs: Option<usize>,
}

/// A run to do.
struct Task {
    case: usize,
    repeat: usize,
    /// Which of the schedule's prepared rows it uses.
    rows: usize,
}

/// The runs in the order in which they start: those that share rows are adjacent.
struct Schedule {
    tasks: Vec<Task>,
    next: AtomicUsize,
    /// Rows are prepared once, and freed when no job holds them.
    rows: Vec<Mutex<Weak<Result<Prepared>>>>,
}

/// Does every run of `plan`, and calls `finished` after each. Returns the results, and the files
/// about single rows, which the results do not hold.
pub fn execute(plan: &Plan, workers: Workers, finished: &(dyn Fn(&Run) + Sync)) -> Result<(Results, Files)> {
    let schedule = Schedule::new(plan);
    let threads = workers.threads.unwrap_or_else(rayon::current_num_threads).max(1);
    let jobs = workers.jobs.unwrap_or(threads.min(schedule.tasks.len())).clamp(1, threads);
    // A pool for each job, since a thread that waits in a shared one would take up another run's work
    // in the middle of a timed fit.
    let pool = |job: usize| rayon::ThreadPoolBuilder::new().num_threads((threads + job) / jobs).build();
    let pools = (0..jobs).map(pool).collect::<Result<Vec<_>, _>>();
    let pools = pools.map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?;
    let mut done: Vec<(Run, Files)> = std::thread::scope(|scope| {
        let started: Vec<_> =
            pools.iter().map(|pool| scope.spawn(|| pool.install(|| schedule.work(plan, finished)))).collect();
        started
            .into_iter()
            .flat_map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    done.sort_by_key(|(run, _)| (run.case, run.repeat));

    let (runs, files): (Vec<Run>, Vec<Files>) = done.into_iter().unzip();
    let study = plan.cohort.as_ref().map(|cohort| cohort.describe()).transpose()?.unwrap_or_default();
    let mut manifest = Manifest::new(plan, threads, jobs);
    manifest.notes = study.notes;
    let results = Results { manifest, experiment: plan.experiment.clone(), runs, study: study.sections };
    Ok((results, files.into_iter().flatten().chain(study.files).collect()))
}

impl Schedule {
    fn new(plan: &Plan) -> Self {
        let cases: Vec<usize> = (0..plan.outline.cases.len()).collect();
        let (mut tasks, mut rows) = (Vec::new(), Vec::new());
        for cases in cases.chunk_by(|&a, &b| plan.outline.cases[a].dataset == plan.outline.cases[b].dataset) {
            for repeat in 1..=plan.outline.dataset(cases[0]).repeats {
                tasks.extend(cases.iter().map(|&case| Task { case, repeat, rows: rows.len() }));
                rows.push(Mutex::default());
            }
        }
        Self { tasks, next: AtomicUsize::new(0), rows }
    }

    /// Does runs until none is left.
    fn work(&self, plan: &Plan, finished: &dyn Fn(&Run)) -> Vec<(Run, Files)> {
        let mut done = Vec::new();
        // Holding the last run's rows keeps them alive for the next.
        let mut held;
        while let Some(task) = self.tasks.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let mut shared = self.rows[task.rows].lock().expect("preparing catches its panics");
            held = shared.upgrade();
            let prepared = held.get_or_insert_with(|| {
                Arc::new(Error::catching(|| {
                    Prepared::new(plan, plan.outline.cases[task.case].dataset, task.repeat)
                }))
            });
            *shared = Arc::downgrade(prepared);
            drop(shared);
            let outcome = perform(plan, (**prepared).as_ref().map_err(Error::clone), task.case, task.repeat);
            finished(&outcome.0);
            done.push(outcome);
        }
        done
    }
}
