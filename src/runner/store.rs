//! `store/`: each run is added to a log as it ends, so that none is done twice.
//!
//! A line is `CHECKSUM KEY RECORD`. One that a kill or a full disk has cut short fails its checksum,
//! and costs only its own run. Each build and shard has a log of its own, so no two processes share one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::store_files::{STORE, is_log, lock_file, log_name, names_in};
use super::{Machine, Run, Shard};
use crate::experiment::Plan;
use crate::{Error, Result, checksum};

/// Windows' number for the error of reading a file that is locked.
const LOCK_VIOLATION: i32 = 33;

/// A run as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// Where it was timed.
    pub machine: Arc<Machine>,
    /// The Slurm job that did it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slurm_job: Option<String>,
    /// Whether no other run was allowed to go on beside it.
    pub is_alone: bool,
    /// The time that counts toward the limit.
    pub seconds: f64,
    /// When it ended, in milliseconds since 1970. Of two records of one run, the later counts.
    pub ended: i64,
    pub run: Run,
}

impl Record {
    /// The record of a `run` that has just ended.
    pub fn new(run: Run, machine: Arc<Machine>, seconds: f64) -> Self {
        Self {
            machine,
            slurm_job: None,
            is_alone: false,
            seconds,
            ended: jiff::Timestamp::now().as_millisecond(),
            run,
        }
    }
}

/// The stored runs of one plan and one build.
pub struct Store {
    path: PathBuf,
    build: String,
    /// The key of each case: a checksum of the build and of all that its runs depend on.
    keys: Vec<String>,
}

/// Where one process adds its runs.
pub struct Log {
    path: PathBuf,
    file: Mutex<File>,
    keys: Vec<String>,
}

impl Store {
    /// The store of `plan` in the results `folder`. Neither need exist yet.
    pub fn new(folder: &Path, plan: &Plan, build: &str) -> Result<Self> {
        let keys = plan.identities()?.map(|identity| checksum::of(format!("{build}{identity}").as_bytes()));
        Ok(Self { path: folder.join(STORE), build: build.to_owned(), keys: keys.collect() })
    }

    /// The identity of the code whose runs it holds.
    pub fn build(&self) -> &str {
        &self.build
    }

    /// Calls `visit` with each intact record of the plan's cases.
    pub(super) fn read(&self, mut visit: impl FnMut(Record)) -> Result<()> {
        let cases: BTreeMap<&[u8], usize> = self.keys.iter().map(String::as_bytes).zip(0..).collect();
        for path in self.logs(|name| name.starts_with(&self.build)) {
            let unreadable = |cause| Error::io("read", &path, cause);
            for line in BufReader::new(File::open(&path).map_err(unreadable)?).split(b'\n') {
                match line {
                    // On Windows, the lock of a shard that is at work keeps readers out too.
                    Err(cause) if cfg!(windows) && cause.raw_os_error() == Some(LOCK_VIOLATION) => break,
                    line => parse(&line.map_err(unreadable)?, &cases).into_iter().for_each(&mut visit),
                }
            }
        }
        Ok(())
    }

    /// Opens the log of a `shard`, or of the whole experiment.
    pub fn log(&self, shard: Option<Shard>) -> Result<Log> {
        let path = self.path.join(log_name(&self.build, shard));
        let mut file = lock_file(&path, File::try_lock)?;
        // The empty line ends any record that was cut short.
        file.write_all(b"\n").map_err(|cause| Error::io("write", &path, cause))?;
        Ok(Log { path, file: Mutex::new(file), keys: self.keys.clone() })
    }

    /// Whether there are runs of another build, which this one never uses.
    pub fn has_other_builds(&self) -> bool {
        !self.logs(|name| !name.starts_with(&self.build)).is_empty()
    }

    /// Deletes the runs of other builds.
    pub fn forget_other_builds(&self) -> Result<()> {
        self.logs(|name| !name.starts_with(&self.build)).iter().try_for_each(|log| delete(log))
    }

    /// Deletes every stored run.
    pub fn forget_all(&self) -> Result<()> {
        self.logs(|_| true).iter().try_for_each(|log| delete(log))
    }

    /// The logs whose names `keep` picks.
    fn logs(&self, keep: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let mut names: Vec<String> = names_in(&self.path).filter(|name| is_log(name) && keep(name)).collect();
        names.sort();
        names.iter().map(|name| self.path.join(name)).collect()
    }
}

impl Log {
    pub(super) fn add(&self, record: &Record) -> Result<()> {
        let json = serde_json::to_string(record).expect("a record is plain data");
        let entry = format!("{} {json}", self.keys[record.run.case]);
        let line = format!("{} {entry}\n", checksum::of(entry.as_bytes()));
        let written = self.file.lock().expect("writing does not panic").write_all(line.as_bytes());
        written.map_err(|cause| {
            Error::io("write", &self.path, cause).help("the runs so far are kept: make room, and run again")
        })
    }
}

/// The record on a line, if it is whole and belongs to one of `cases`.
fn parse(line: &[u8], cases: &BTreeMap<&[u8], usize>) -> Option<Record> {
    let (expected, entry) = first_word(line)?;
    let (key, json) = first_word(entry)?;
    let &case = cases.get(key).filter(|_| checksum::of(entry).as_bytes() == expected)?;
    let mut record: Record = serde_json::from_slice(json).ok()?;
    // The case's position may have changed since the run was stored, if entries were added or reordered.
    record.run.case = case;
    Some(record)
}

/// Splits off the checksum or key at the start of `line`. Both have a fixed width.
fn first_word(line: &[u8]) -> Option<(&[u8], &[u8])> {
    Some((line.get(..checksum::DIGITS)?, line.get(checksum::DIGITS + 1..)?))
}

fn delete(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::io("delete", path, cause))
}
