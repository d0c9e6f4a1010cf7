//! Sharing runs among threads, within the memory that is free and the time that each may take.
//!
//! Worker threads, called jobs here, take runs from one queue. The calling thread supervises: it reports
//! progress, and if a fit ignores its time limit, it abandons that job and starts another in its place.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::machine::pace_after;
use super::one_run::perform;
use super::prepare::Prepared;
use super::store::Record;
use super::{Files, Log, Machine, Memory, Run, Status, panics};
use crate::experiment::Plan;
use crate::{Error, Result};

/// How often progress is reported and the time limit is checked.
const TICK: Duration = Duration::from_millis(50);
/// How long a fit has to notice that its time is up. After that it is abandoned.
const GRACE: Duration = Duration::from_secs(1);
/// A thread cannot be stopped from outside, so an abandoned fit keeps its core and memory. With this many of
/// them, their cases get no further runs.
const MOST_ABANDONED: usize = 8;

/// How many threads there are, and how they are used. Neither changes any result.
#[derive(Debug, Clone, Copy, Default)]
pub struct Workers {
    /// The number of threads. By default that of rayon's pool.
    pub threads: Option<usize>,
    /// How many runs go on at once, each with its share of the threads. By default one a thread.
    pub jobs: Option<usize>,
}

/// A run to do.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    /// Its position in the outline's cases.
    pub case: usize,
    /// The repeat, counted from 1.
    pub repeat: usize,
}

/// What the jobs share. A job is a thread that does one run after another in a pool of its own: in a
/// shared pool, a thread that waits would take up another run's work in the middle of a timed fit.
struct Schedule {
    plan: Arc<Plan>,
    memory: Memory,
    machine: Arc<Machine>,
    slurm_job: Option<String>,
    /// Whether runs were asked to go on one at a time, for the sake of their timings.
    is_one_at_a_time: bool,
    log: Option<Arc<Log>>,
    state: Mutex<State>,
    /// Wakes the jobs that wait for memory.
    has_room: Condvar,
    /// Wakes the supervisor.
    is_over: Condvar,
}

/// The prepared rows of a dataset in one repeat, shared by its runs. The reference is weak, so they are freed
/// as soon as no job holds them.
type RowCache = Mutex<Weak<Result<Prepared>>>;

#[derive(Default)]
struct State {
    waiting: VecDeque<(Task, Arc<RowCache>)>,
    /// Each job's task, and when its fit started. There is no start while it prepares rows or stores its run,
    /// since the limit does not count that time.
    running: BTreeMap<usize, (Task, Option<Instant>)>,
    /// The case of each job that was abandoned and has not ended.
    abandoned: BTreeMap<usize, usize>,
    done: Vec<(Record, Files)>,
    failure: Option<Error>,
}

impl Workers {
    /// The workers for a `case`: one job if its times are claimed, unless the number of jobs is given.
    #[must_use]
    pub(crate) fn for_case(self, plan: &Plan, case: usize) -> Self {
        Self { jobs: self.jobs.or(plan.needs[case].timed_alone.then_some(1)), ..self }
    }

    /// This machine, with the threads and jobs that it would use for so many `runs`.
    pub(crate) fn machine(self, runs: usize) -> Machine {
        let threads = self.threads.unwrap_or_else(rayon::current_num_threads).max(1);
        Machine::here(threads, self.jobs.unwrap_or(runs).clamp(1, threads))
    }
}

impl Task {
    /// A run whose groups are described also makes files such as `labels.csv`, which the store does not hold.
    /// So it is always done anew.
    pub(super) fn is_storable(self, plan: &Plan) -> bool {
        self.repeat > 1 || !plan.described.contains(&self.case)
    }
}

/// Does `tasks` in any order. Only a log that cannot be written, or an error from `progress`, stops them.
pub(super) fn perform_all(
    plan: &Arc<Plan>,
    tasks: Vec<Task>,
    workers: Workers,
    log: Option<Arc<Log>>,
    progress: &dyn Fn(usize) -> Result<()>,
) -> Result<Vec<(Record, Files)>> {
    panics::quieten();
    let schedule = Arc::new(Schedule {
        plan: Arc::clone(plan),
        memory: Memory::new(plan),
        machine: Arc::new(workers.machine(tasks.len())),
        slurm_job: std::env::var("SLURM_ARRAY_JOB_ID").ok(),
        is_one_at_a_time: workers.jobs == Some(1),
        log,
        state: Mutex::new(State { waiting: in_order(plan, tasks), ..State::default() }),
        has_room: Condvar::new(),
        is_over: Condvar::new(),
    });
    let supervised = schedule.supervise(progress);
    // After an error the jobs are still alive. With an empty queue, each ends after its present run.
    schedule.state().waiting.clear();
    supervised
}

/// The order in which runs start. Those that share rows are adjacent, so that the rows are prepared once.
fn in_order(plan: &Plan, mut tasks: Vec<Task>) -> VecDeque<(Task, Arc<RowCache>)> {
    let rows_of = |task: &Task| (plan.outline.cases[task.case].dataset, task.repeat);
    tasks.sort_by_key(rows_of);
    let sharing = tasks.chunk_by(|a, b| rows_of(a) == rows_of(b));
    sharing.flat_map(|tasks| tasks.iter().copied().zip(std::iter::repeat(Arc::default()))).collect()
}

impl Schedule {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no run goes on under the lock")
    }

    /// Starts the jobs, replaces any whose fit ignores the time limit, and waits for the last run.
    fn supervise(self: &Arc<Self>, progress: &dyn Fn(usize) -> Result<()>) -> Result<Vec<(Record, Files)>> {
        let mut jobs = (0..self.machine.jobs).map(|job| self.start(job)).collect::<Result<Vec<_>>>()?;
        let (mut state, mut stopped) = (self.state(), Ok(()));
        while state.failure.is_none() && !(state.waiting.is_empty() && state.running.is_empty()) {
            state = self.is_over.wait_timeout(state, TICK).expect("no run goes on under the lock").0;
            while let Some((job, task)) = self.overdue(&state) {
                self.abandon(&mut state, job, task);
                jobs.push(self.start(jobs.len())?);
            }
            let ended = state.done.len();
            drop(state);
            stopped = stopped.and_then(|()| Error::catching(|| progress(ended)));
            state = self.state();
            if stopped.is_err() {
                state.waiting.clear();
            }
        }
        state.failure.take().map_or(Ok(()), Err)?;
        let (done, abandoned) = (std::mem::take(&mut state.done), state.abandoned.clone());
        drop(state);
        // The jobs hold references to the plan. They are joined so that the caller's is the last, and
        // dropping it ends any external program that an algorithm started.
        let ending = jobs.into_iter().enumerate().filter(|(job, _)| !abandoned.contains_key(job));
        ending.for_each(|(_, thread)| _ = thread.join());
        stopped.map(|()| done)
    }

    fn start(self: &Arc<Self>, job: usize) -> Result<JoinHandle<()>> {
        let (schedule, &Machine { threads, jobs, .. }) = (Arc::clone(self), &*self.machine);
        let fault =
            |cause: &dyn std::error::Error| Error::new(format!("cannot start {threads} threads: {cause}"));
        // The threads are divided among the jobs as evenly as possible.
        let pool = rayon::ThreadPoolBuilder::new().num_threads((threads + job % jobs) / jobs);
        let pool = pool.thread_name(|_| panics::THREAD_NAME.to_owned()).build().map_err(|it| fault(&it))?;
        let work = move || {
            if let Err(error) = Error::catching(|| pool.install(|| schedule.work(job))) {
                schedule.state().failure.get_or_insert(error);
            }
            schedule.is_over.notify_one();
        };
        std::thread::Builder::new().spawn(work).map_err(|it| fault(&it))
    }

    fn overdue(&self, state: &State) -> Option<(usize, Task)> {
        let cutoff = self.plan.time_limit?.saturating_add(GRACE);
        let is_overdue = |start: &Option<Instant>| start.is_some_and(|start| start.elapsed() > cutoff);
        state.running.iter().find(|(_, (_, start))| is_overdue(start)).map(|(&job, &(task, _))| (job, task))
    }

    fn abandon(&self, state: &mut State, job: usize, task: Task) {
        state.running.remove(&job);
        state.abandoned.insert(job, task.case);
        self.end_early(state, task, Status::Timeout, "the time limit was reached");
        // Its other repeats go last, where they take no core from a run that could finish.
        state.waiting.make_contiguous().sort_by_key(|(other, _)| other.case == task.case);
        self.has_room.notify_all();
    }

    /// Does runs until none is left, or this job has been abandoned.
    fn work(&self, job: usize) -> Result<()> {
        // Holding the last run's rows keeps them alive for the next.
        let mut held = None;
        while let Some((task, rows)) = self.take(job) {
            let prepared = self.prepare(task, &rows, &mut held);
            let (start, mut state) = (Instant::now(), self.state());
            state.running.insert(job, (task, Some(start)));
            let stragglers = state.abandoned.len();
            drop(state);

            let (mut run, files) = perform(&self.plan, prepared, task.case, task.repeat);
            let (spent, mut state) = (start.elapsed(), self.state());
            // The supervisor has recorded this run as a timeout, and has replaced this job.
            if state.abandoned.remove(&job).is_some() {
                break;
            }
            state.running.insert(job, (task, None));
            drop(state);

            run.pace = self.is_one_at_a_time.then(|| pace_after(spent)).flatten();
            let record = self.record(run, spent, stragglers)?;
            let mut state = self.state();
            state.running.remove(&job);
            state.done.push((record, files));
            self.has_room.notify_all();
        }
        Ok(())
    }

    /// The next run, as soon as it fits in memory beside those that are going on.
    fn take(&self, job: usize) -> Option<(Task, Arc<RowCache>)> {
        let mut state = self.state();
        loop {
            let task = state.waiting.front()?.0;
            let cases = state.running.values().map(|(other, _)| other.case).chain([task.case]);
            let together = cases.fold(0, |sum: usize, case| sum.saturating_add(self.memory.needs[case]));
            if let Some(reason) = self.skip_reason(&state, task.case) {
                state.waiting.pop_front();
                self.end_early(&mut state, task, Status::Skipped, &reason);
            } else if state.running.is_empty() || together <= self.memory.free {
                state.running.insert(job, (task, None));
                return state.waiting.pop_front();
            } else {
                state = self.has_room.wait(state).expect("no run goes on under the lock");
            }
        }
    }

    /// Why a run of `case` must be skipped: it cannot fit in memory, or its abandoned fits hold too much.
    fn skip_reason(&self, state: &State, case: usize) -> Option<String> {
        let cases = || state.abandoned.values();
        let held =
            cases().chain([&case]).fold(0, |sum: usize, &it| sum.saturating_add(self.memory.needs[it]));
        let is_clogged = cases().any(|&other| other == case)
            && (cases().len() >= MOST_ABANDONED || held > self.memory.free);
        let reason = || "earlier repeats passed the time limit, and cannot be stopped".to_owned();
        self.memory.refusal(case).or_else(|| is_clogged.then(reason))
    }

    /// The rows of `task`. The first job to need them prepares them, while any others wait on the lock.
    fn prepare<'a>(
        &self,
        task: Task,
        rows: &RowCache,
        held: &'a mut Option<Arc<Result<Prepared>>>,
    ) -> Result<&'a Prepared> {
        let mut shared = rows.lock().expect("preparing catches its panics");
        *held = shared.upgrade();
        let dataset = self.plan.outline.cases[task.case].dataset;
        let prepared = held.get_or_insert_with(|| {
            Arc::new(Error::catching(|| Prepared::new(&self.plan, dataset, task.repeat)))
        });
        *shared = Arc::downgrade(prepared);
        (**prepared).as_ref().map_err(Error::clone)
    }

    fn end_early(&self, state: &mut State, task: Task, status: Status, reason: &str) {
        let run = Run::unfinished(&self.plan.outline, task.case, task.repeat, status, reason);
        match self.record(run, Duration::ZERO, 0) {
            Ok(record) => state.done.push((record, Files::new())),
            Err(error) => state.failure = Some(error),
        }
    }

    /// Stores a run that shared the machine with so many `stragglers`: abandoned fits, which spoil its
    /// timing.
    fn record(&self, run: Run, spent: Duration, stragglers: usize) -> Result<Record> {
        let machine = match stragglers {
            0 => Arc::clone(&self.machine),
            _ => Arc::new(Machine { jobs: self.machine.jobs + stragglers, ..Machine::clone(&self.machine) }),
        };
        let is_storable = Task { case: run.case, repeat: run.repeat }.is_storable(&self.plan);
        let (slurm_job, is_alone) = (self.slurm_job.clone(), self.is_one_at_a_time && stragglers == 0);
        let record = Record { slurm_job, is_alone, ..Record::new(run, machine, spent.as_secs_f64()) };
        self.log.iter().filter(|_| is_storable).try_for_each(|log| log.add(&record))?;
        Ok(record)
    }
}
