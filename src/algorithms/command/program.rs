//! A program, and its processes that are waiting for a run.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use rand::RngExt;

use super::launch::Launch;
use super::protocol::{self, Reply};
use super::worker::Worker;
use crate::algorithms::{Context, Model};
use crate::catalog::Params;
use crate::numeric::Points;
use crate::{Error, Result};

/// A program with one process for each run that goes on at once. They end when the last copy is dropped.
#[derive(Default)]
pub struct Program(Arc<Pool>);

#[derive(Default)]
struct Pool {
    launch: Launch,
    installation: OnceLock<Option<String>>,
    /// Each with the number of threads that it was told to use.
    idle: Mutex<Vec<(usize, Worker)>>,
}

impl Program {
    /// All who launch the same way share their processes, or a grid would start one for each point.
    pub fn shared(launch: Launch) -> Self {
        static POOLS: Mutex<Vec<Weak<Pool>>> = Mutex::new(Vec::new());
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        pools.retain(|pool| pool.strong_count() > 0);
        let found = pools.iter().filter_map(Weak::upgrade).find(|pool| pool.launch == launch);
        Self(found.unwrap_or_else(|| {
            let pool = Arc::new(Pool { launch, installation: OnceLock::new(), idle: Mutex::default() });
            pools.push(Arc::downgrade(&pool));
            pool
        }))
    }

    /// As [`Launch::installation`], asked once.
    pub fn installation(&self) -> Option<String> {
        self.0.installation.get_or_init(|| self.0.launch.installation()).clone()
    }

    /// Has a process cluster `points`. One that breaks the protocol is ended, so the next run starts afresh.
    pub fn fit(&self, points: Points, params: &Params, context: &mut Context) -> Result<Model> {
        let threads = rayon::current_num_threads();
        let mut worker = self.take(threads)?;
        let data = worker.scratch().join("rows.npy");
        protocol::write_rows(&data, points).map_err(|cause| Error::io("write", &data, cause))?;
        let request = protocol::request(&data, context.k, context.rng.random(), params);
        let exchanged = worker.exchange(request, protocol::longest_reply(points), context.deadline);
        let (reply, waited) = match exchanged.and_then(|(line, waited)| Ok((Reply::parse(&line)?, waited))) {
            Ok(answered) => answered,
            Err(error) => return Err(worker.abandon(error)),
        };
        let model = reply.into_model(points, waited, context).map_err(|error| worker.with_log(error));
        self.idle().push((threads, worker));
        model
    }

    fn take(&self, threads: usize) -> Result<Worker> {
        let mut idle = self.idle();
        let found = idle.iter().position(|&(own, _)| own == threads).map(|at| idle.swap_remove(at).1);
        drop(idle);
        found.map_or_else(|| Worker::start(&self.0.launch, threads), Ok)
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<(usize, Worker)>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // All are told first, so that they wind down side by side.
        let idle = self.idle.get_mut().unwrap_or_else(PoisonError::into_inner);
        idle.iter_mut().for_each(|(_, worker)| worker.hang_up());
    }
}
