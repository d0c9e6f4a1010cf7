//! Tells a program that is stuck from one that is slow, where no time limit settles it.

use std::time::Duration;

use indexmap::IndexSet;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// A program is stuck if it does no work in a whole period of this length.
pub const PERIOD: Duration = Duration::from_secs(120);
/// An idle virtual machine, such as Java's, still uses some of a core, but less than this share.
const IDLE_SHARE: f64 = 0.005;

/// Watches the processor time of a process and its descendants during one run.
pub struct Watch {
    process: Pid,
    period: Duration,
    waited: Duration,
    /// The processes and their milliseconds of work, when the last period ended.
    seen: Option<(IndexSet<Pid>, u64)>,
}

impl Watch {
    pub fn new(process: u32, period: Duration) -> Self {
        Self { process: Pid::from_u32(process), period, waited: Duration::ZERO, seen: None }
    }

    /// Counts a `wait`. The clock would also count the time in which the machine slept.
    pub fn check(&mut self, wait: Duration) -> Result<()> {
        self.waited += wait;
        if self.waited < self.period {
            return Ok(());
        }
        self.waited = Duration::ZERO;
        let now = self.work();
        let before = std::mem::replace(&mut self.seen, now);
        let idle = self.period.mul_f64(IDLE_SHARE).as_millis() as u64;
        match before.as_ref().zip(self.seen.as_ref()) {
            Some((before, now)) if before.0 == now.0 && before.1.abs_diff(now.1) <= idle => {
                let seconds = self.period.as_secs();
                Err(Error::new(format!(
                    "the program has not replied, and has done no work for {seconds} seconds"
                ))
                .help("it must flush each reply; if it waits for another machine, set `time_limit`"))
            }
            _ => Ok(()),
        }
    }

    fn work(&self) -> Option<(IndexSet<Pid>, u64)> {
        let (mut system, wanted) =
            (System::new().ok()?, ProcessRefreshKind::nothing().without_tasks().with_cpu());
        system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
        let (mut family, mut spent, mut next) = (IndexSet::from([self.process]), 0, 0);
        while let Some(&member) = family.get_index(next) {
            spent += system.process(member)?.accumulated_cpu_time();
            #[expect(clippy::disallowed_methods, reason = "neither a set nor a whole sum has an order")]
            let children = system.processes().values().filter(|it| it.parent() == Some(member));
            family.extend(children.map(|child| child.pid()));
            next += 1;
        }
        Some((family, spent))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    /// Whether a shell seems stuck in each of some short periods, while its child runs `script`.
    fn stalls(script: &str) -> Vec<bool> {
        let (period, script) = (Duration::from_millis(200), format!("({script}); exit"));
        let folder = tempfile::tempdir().unwrap();
        let mut shell = Command::new("sh");
        let mut shell = shell.args(["-c", &script]).arg(folder.path()).stdin(Stdio::piped()).spawn().unwrap();
        let mut watch = Watch::new(shell.id(), period);
        let look = |_| {
            std::thread::sleep(period);
            watch.check(period).is_err()
        };
        let stalls = (0..5).map(look).collect();
        drop(folder);
        shell.wait().unwrap();
        stalls
    }

    #[test]
    fn a_program_that_waits_is_stuck_and_one_whose_child_works_is_not() {
        assert!(stalls("read -r line")[4]);
        // A machine that is busy enough may starve the child for a period.
        assert!(stalls(r#"while [ -d "$0" ]; do :; done"#)[2..].contains(&false));
    }
}
