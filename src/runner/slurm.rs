//! One Slurm job array whose tasks are shards. Slurm does all the scheduling.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::store_files::{SLURM_EXPERIMENT, SLURM_JOB, STORE, lock_file, put_atomic};
use super::{Folder, Ledger, Sharing};
use crate::experiment::Plan;
use crate::{Error, Result};

/// The states in which a task has ended for good.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

/// How long `squeue` may keep failing, as it does while a controller restarts.
const LONGEST_OUTAGE: Duration = Duration::from_secs(300);

/// An exclusive lock on submitting Slurm jobs for a results folder, so that two commands never submit the
/// same runs.
pub struct Desk {
    folder: PathBuf,
    /// The locked file. It holds the number of the job that is under way, so that a later command can wait
    /// for it.
    job_file: File,
    _sharing: Sharing,
}

/// What to submit.
pub struct Submission<'a> {
    /// The program that starts recluster on a node, and any arguments that come before the verb.
    pub launcher: Vec<PathBuf>,
    /// The number of shards.
    pub shards: usize,
    /// The cores to ask for each task. By default Slurm chooses.
    pub threads: Option<usize>,
    /// Options for each task's `recluster run`.
    pub run_options: Vec<String>,
    /// The user's options for `sbatch`.
    pub sbatch_options: &'a [OsString],
}

/// A job array that has been submitted.
pub struct JobArray {
    /// As `sbatch --parsable` prints it: a number, and perhaps `;` and a cluster.
    handle: String,
    /// The state in which each task was last seen.
    states: BTreeMap<usize, String>,
}

impl Desk {
    /// Takes the lock for the results folder at `path`.
    pub fn take(path: &Path) -> Result<Self> {
        let _sharing = Folder::share(path)?;
        let folder = std::path::absolute(path).map_err(|cause| Error::io("find", path, cause))?;
        let job_file = lock_file(&folder.join(STORE).join(SLURM_JOB), File::try_lock)?;
        Ok(Self { folder, job_file, _sharing })
    }

    /// The job that an earlier command submitted and did not see end.
    pub fn earlier_job(&mut self) -> Result<Option<JobArray>> {
        let mut handle = String::new();
        self.job_file.read_to_string(&mut handle).map_err(|cause| Error::io("read", &self.folder, cause))?;
        Ok(JobArray::new(&handle))
    }

    /// Notes which job is under way, if any.
    pub fn note(&mut self, job: Option<&JobArray>) -> Result<()> {
        let handle = job.map_or("", |job| &job.handle);
        let written = self.job_file.set_len(0).and_then(|()| self.job_file.write_all(handle.as_bytes()));
        written.map_err(|cause| Error::io("write", &self.folder.join(STORE).join(SLURM_JOB), cause))
    }

    /// Where a task's messages go. A job for several experiments writes them all in the first one's folder.
    pub fn output_of(&self, task: usize) -> PathBuf {
        self.folder.join(STORE).join(format!("slurm-{task}.log"))
    }

    /// The same for `sbatch`, to which `%` and `\` are special.
    fn output_pattern(&self) -> String {
        match self.folder.join(STORE).to_string_lossy() {
            // Slurm fills in nothing once there is a backslash, so the tasks share a file.
            store if store.contains('\\') => format!("{}/slurm-all.log", store.replace('\\', r"\\")),
            store => format!("{}/slurm-%a.log", store.replace('%', "%%")),
        }
    }
}

impl Submission<'_> {
    /// Submits one array with a task for each `wanted` shard, which does that shard of each experiment.
    pub fn submit(
        &self,
        experiments: &[(&Plan, &Ledger, &Desk)],
        wanted: &BTreeSet<usize>,
    ) -> Result<JobArray> {
        let (script, (first_plan, _, first_desk)) = (self.script(experiments)?, experiments[0]);
        let tasks: Vec<String> = wanted.iter().map(usize::to_string).collect();
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--parsable", "--ntasks=1", "--output", &first_desk.output_pattern()]);
        sbatch.arg(format!("--job-name=recluster-{}", first_plan.name()));
        sbatch.arg(format!("--array={}", tasks.join(",")));
        sbatch.args(self.threads.map(|threads| format!("--cpus-per-task={threads}")));
        sbatch.args(self.sbatch_options);
        let answer = stdout_of(&mut sbatch, &script)?;
        JobArray::new(answer.lines().last().unwrap_or_default())
            .ok_or_else(|| Error::new(format!("sbatch named no job, but said `{}`", answer.trim())))
    }

    /// The batch script. The tasks read a copy of each experiment, so the original may be edited while they
    /// wait.
    fn script(&self, experiments: &[(&Plan, &Ledger, &Desk)]) -> Result<String> {
        let threads = self.threads.map_or("\"${SLURM_CPUS_ON_NODE:-1}\"".to_owned(), |it| it.to_string());
        let program = Error::collect(self.launcher.iter().map(|word| quote(word)))?.join(" ");
        let options = self.run_options.join(" ");
        let mut script = "#!/bin/sh\nstatus=0\n".to_owned();
        for (plan, ledger, Desk { folder, .. }) in experiments {
            let unfinished: BTreeSet<usize> = ledger.missing(None).iter().map(|task| task.case).collect();
            if unfinished.is_empty() {
                continue;
            }
            let (store, copy) = (folder.join(STORE), folder.join(STORE).join(SLURM_EXPERIMENT));
            put_atomic(folder, &copy, plan.to_yaml(&store)?.as_bytes())?;
            let (copy, out, shards) = (quote(&copy)?, quote(folder)?, self.shards);
            // A later round names its cases, so that no task tries again what failed in an earlier one.
            let cases = &ledger.outline().cases;
            let named = unfinished.iter().filter(|_| *cases != plan.outline.cases);
            let raised: String =
                named.map(|&case| format!(" --case-repeats {case} {}", cases[case].repeats)).collect();
            script += &format!(
                "{program} run {copy} --out {out} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" \
                 --threads {threads} {options}{raised} || status=$?\n"
            );
        }
        Ok(script + "exit $status\n")
    }
}

impl JobArray {
    fn new(handle: &str) -> Option<Self> {
        let job = Self { handle: handle.trim().to_owned(), states: BTreeMap::new() };
        job.number().parse::<u64>().is_ok().then_some(job)
    }

    /// The job's number.
    pub fn number(&self) -> &str {
        self.handle.split(';').next().unwrap_or_default()
    }

    /// Waits until every task has ended, and calls `tick` after each poll.
    pub fn wait(&mut self, mut tick: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let (start, mut answered) = (Instant::now(), Instant::now());
        loop {
            match self.poll() {
                Ok(false) => return tick(self),
                Ok(true) => answered = Instant::now(),
                Err(error) if answered.elapsed() > LONGEST_OUTAGE => return Err(error),
                Err(_) => {}
            }
            tick(self)?;
            // A long job is asked about less and less often, to spare a shared controller.
            std::thread::sleep(
                (start.elapsed() / 10).clamp(Duration::from_millis(500), Duration::from_secs(30)),
            );
        }
    }

    /// How a task ended, in Slurm's word, if that was seen.
    pub fn ending_of(&self, task: usize) -> Option<&str> {
        self.states.get(&task).map(String::as_str).filter(|state| ENDED.contains(state))
    }

    /// How many tasks were last seen in `state`.
    pub fn count(&self, state: &str) -> usize {
        self.states.values().filter(|own| *own == state).count()
    }

    /// Asks for the tasks' states, and says whether any has yet to end.
    fn poll(&mut self) -> Result<bool> {
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--array", "--states=all", "--format=%K %T", "--jobs", self.number()]);
        squeue.args(self.handle.split_once(';').map(|(_, cluster)| format!("--clusters={cluster}")));
        // A user's standing filters, such as SQUEUE_PARTITION, would hide tasks.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_"))
        {
            squeue.env_remove(name);
        }
        let listing = match stdout_of(&mut squeue, "") {
            // Slurm forgets a job some minutes after its end.
            Err(error) if error.brief().contains("Invalid job id") => String::new(),
            answer => answer?,
        };
        let seen = listing.lines().filter_map(|line| {
            let (task, state) = line.trim().split_once(' ')?;
            Some((task.parse().ok()?, state.to_owned()))
        });
        self.states.retain(|_, state| ENDED.contains(&state.as_str()));
        self.states.extend(seen);
        Ok(self.states.values().any(|state| !ENDED.contains(&state.as_str())))
    }
}

/// A path as one word of a shell script.
fn quote(path: &Path) -> Result<String> {
    let quoted = path.to_str().and_then(|text| shlex::try_quote(text).ok());
    let fault = || Error::new(format!("{} cannot be written in a job script", path.display()));
    quoted.map(String::from).ok_or_else(fault)
}

/// Runs one of Slurm's commands with `input` on its stdin, and returns its stdout.
fn stdout_of(command: &mut Command, input: &str) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let unusable = |cause| {
        Error::new(format!("cannot run {name}: {cause}"))
            .help("`--slurm` works where Slurm's commands are on the PATH")
    };
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(unusable)?;
    // A command that refuses its options reads nothing, and its own message says why.
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().map_err(unusable)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => {
            Err(Error::new(format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim())))
        }
    }
}
