//! The machine that does the runs.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The machine and settings that timings depend on. No other result does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Machine {
    /// The operating system.
    pub os: String,
    /// The processor's architecture.
    pub arch: String,
    /// The processor's name.
    pub processor: String,
    /// The SIMD level in use.
    pub simd: String,
    /// The number of threads.
    pub threads: usize,
    /// How many runs went on at once.
    pub jobs: usize,
}

impl Machine {
    /// This machine, with so many `threads` and `jobs`.
    pub fn here(threads: usize, jobs: usize) -> Self {
        static PROCESSOR: LazyLock<String> = LazyLock::new(|| {
            let system =
                System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
            system.ok().and_then(|it| Some(it.cpus().first()?.brand().trim().to_owned())).unwrap_or_default()
        });
        Self {
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            processor: PROCESSOR.clone(),
            simd: crate::numeric::simd_level().unwrap_or("baseline").to_owned(),
            threads,
            jobs,
        }
    }
}

/// A probe of the machine's speed just after a run that took `spent`: the megabytes a second that the pool's
/// threads hash together. `compare` uses it to tell a busy machine from slower code. Very short runs get
/// none.
pub(super) fn pace_after(spent: Duration) -> Option<f64> {
    const SHORTEST_RUN: Duration = Duration::from_millis(2);
    const LONGEST_PROBE: Duration = Duration::from_millis(20);
    // BLAKE3's kernels are assembly, so no compiler setting changes their speed.
    static BLOCK: [u8; 1 << 14] = [0; 1 << 14];
    if spent < SHORTEST_RUN {
        return None;
    }
    let (start, probe) = (Instant::now(), (spent / 3).min(LONGEST_PROBE));
    let hashes = || std::iter::repeat_with(|| black_box(blake3::hash(black_box(&BLOCK))));
    let blocks = rayon::broadcast(|_| hashes().take_while(|_| start.elapsed() < probe).count() + 1);
    Some(((blocks.iter().sum::<usize>() * BLOCK.len()) as f64 / start.elapsed().as_secs_f64() / 1e6).round())
}
