//! `manifest.json`: what a results folder holds, and how it came to be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::store_files::{LOCK, STORE};
use super::{Machine, Run, Status, runs_csv};
use crate::experiment::{MOST_RUNS, Outline, Plan};
use crate::{Error, Result, versioned};

/// The version of the results format that this release writes.
const FORMAT: u32 = 3;

/// The record of a results folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the results format.
    pub format: u32,
    /// The release of recluster that made the results.
    pub release: String,
    /// The identity of its build: for the command line, the checksum of the executable. Empty if no run is listed.
    pub executable: String,
    /// When the results were complete, in UTC. Nothing while they are being written.
    pub finished: Option<String>,
    /// The machine on which the runs were timed. Of several, the one with the most jobs at once.
    pub machine: Machine,
    /// Where the rest were timed, if the store or several shards gave runs from other settings.
    pub other_machines: Vec<Machine>,
    /// The cases whose runs were all timed one at a time, on one kind of machine.
    #[serde(default)]
    pub timed_alone: Vec<usize>,
    /// The runs that another machine, or another day, may not repeat bit for bit.
    pub outside_same_bits: Vec<Exemption>,
    /// The checksum of each file that an algorithm names, such as a script.
    pub algorithm_files: Vec<(String, String)>,
    /// A checksum for each file of data or records that was read, whatever was then made of it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub sources: BTreeSet<String>,
    /// The datasets with their checksums, the algorithms and the metrics.
    #[serde(flatten)]
    pub outline: Outline,
    /// What the study said of its records.
    pub notes: Vec<String>,
    /// Every file that recluster wrote here, with its checksum. No other is ever changed.
    pub files: BTreeMap<String, String>,
    /// While files are being replaced, the checksums that they had before.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub superseded: BTreeMap<String, String>,
}

/// Runs of one case that are not promised to be bit-identical elsewhere, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exemption {
    /// The dataset's name.
    pub dataset: String,
    /// The algorithm's name.
    pub algorithm: String,
    /// The grid point.
    pub params: String,
    /// Which repeats. All of them, if this is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Vec<usize>>,
    /// Why.
    pub reason: String,
}

impl Manifest {
    /// Whether every one of `cases` had its runs timed one at a time.
    pub(crate) fn were_timed_alone<'a>(&self, cases: impl IntoIterator<Item = &'a usize>) -> bool {
        cases.into_iter().all(|case| self.timed_alone.contains(case))
    }

    pub(super) const FILE: &str = "manifest.json";

    /// The manifest of a folder with no experiment.
    pub fn blank() -> Self {
        Self {
            format: FORMAT,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            executable: String::new(),
            finished: Some(jiff::Timestamp::now().strftime("%FT%TZ").to_string()),
            machine: Machine::here(1, 1),
            other_machines: Vec::new(),
            timed_alone: Vec::new(),
            outside_same_bits: Vec::new(),
            algorithm_files: Vec::new(),
            sources: BTreeSet::new(),
            outline: Outline::default(),
            notes: Vec::new(),
            files: BTreeMap::new(),
            superseded: BTreeMap::new(),
        }
    }

    /// The manifest of `plan` and a `build`, with no runs.
    pub fn new(plan: &Plan, build: &str) -> Result<Self> {
        let algorithm_files = plan.algorithm_files()?.into_iter().collect();
        Ok(Self {
            outline: plan.outline.clone(),
            algorithm_files,
            sources: plan.sources.clone(),
            executable: build.to_owned(),
            ..Self::blank()
        })
    }

    /// Adds the `machines` on which the runs were timed.
    pub(super) fn timed_on(mut self, mut machines: Vec<Machine>) -> Self {
        machines.sort_by_key(|machine| machine.jobs);
        self.machine = machines.pop().unwrap_or(self.machine);
        Self { other_machines: machines, ..self }
    }

    /// Lists those of `runs` that are not promised to be bit-identical elsewhere.
    pub(super) fn with_exemptions(mut self, runs: &[Run]) -> Self {
        let cases = runs.chunk_by(|a, b| a.case == b.case);
        self.outside_same_bits = cases.flat_map(|runs| exemptions(&self.outline, runs)).collect();
        self
    }

    /// Whether every run had the same kind of machine to itself.
    pub fn has_clean_timings(&self) -> bool {
        self.machine.jobs == 1 && self.other_machines.is_empty()
    }

    /// Whether the file `name` is as recluster wrote it, if it has this `checksum` now.
    pub(super) fn wrote(&self, name: &str, checksum: &str) -> bool {
        [&self.files, &self.superseded].iter().any(|files| files.get(name).is_some_and(|own| own == checksum))
    }

    pub(super) fn has_runs(&self) -> bool {
        self.files.contains_key(runs_csv::RUNS_FILE)
    }

    /// Whether only shards have worked in `folder`, so that it has a store and no manifest yet.
    pub(super) fn is_awaited(folder: &Path) -> bool {
        folder.join(STORE).join(LOCK).exists() && !folder.join(Self::FILE).exists()
    }

    pub(super) fn unfinished(folder: &Path) -> Error {
        let error = Error::new("this experiment did not finish").in_file(folder);
        error.help("`recluster run` on the same folder does what is missing")
    }

    /// Reads the manifest of the results in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        if Self::is_awaited(folder) {
            return Err(Self::unfinished(folder));
        }
        let path = folder.join(Self::FILE);
        let hint =
            |error: Error| if path.exists() { error } else { error.help("this is not a results folder") };
        let manifest: Self = versioned::read(&path, "manifest", FORMAT).map_err(hint)?;
        let Outline { datasets, algorithms, cases, .. } = &manifest.outline;
        if cases.iter().any(|case| case.dataset >= datasets.len() || case.algorithm >= algorithms.len()) {
            return Err(Error::new("a case names a dataset or algorithm that is not listed").in_file(&path));
        }
        if manifest.outline.runs() > MOST_RUNS {
            return Err(Error::new(format!("this lists more than {MOST_RUNS} runs")).in_file(&path));
        }
        Ok(manifest)
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec_pretty(self).expect("a manifest is plain data");
        json.push(b'\n');
        json
    }
}

/// Those of one case's `runs` that depend on external code, on the clock or on the machine's memory.
fn exemptions(outline: &Outline, runs: &[Run]) -> Vec<Exemption> {
    let case = runs[0].case;
    let exemption = |repeats: Option<Vec<usize>>, reason: &str| Exemption {
        dataset: outline.dataset(case).name.clone(),
        algorithm: outline.algorithm(case).name.clone(),
        params: outline.point(case).to_string(),
        repeats,
        reason: reason.to_owned(),
    };
    let limited = |(status, reason): (Status, &str)| {
        let repeats: Vec<usize> =
            runs.iter().filter(|run| run.status == status).map(|run| run.repeat).collect();
        (!repeats.is_empty()).then(|| exemption(Some(repeats), reason))
    };
    let foreign = (!outline.algorithm(case).same_bits).then(|| exemption(None, "not recluster's own code"));
    let limits = [(Status::Timeout, "reached the time limit"), (Status::Skipped, "skipped on this machine")];
    foreign.into_iter().chain(limits.into_iter().filter_map(limited)).collect()
}
