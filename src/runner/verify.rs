//! Comparing stored results with a new run of their experiment.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::{Manifest, Results, Run, Status, runs_csv};
use crate::checksum;
use crate::experiment::DatasetInfo;

/// How a second run of an experiment compares with the first.
#[derive(Debug, Default)]
pub struct Verification {
    /// How many runs have the same bits.
    pub same: usize,
    /// How each run differs that should not, in the order of `runs.csv`.
    pub differences: Vec<String>,
    /// How many runs differ that were never promised to be bit-identical, such as timeouts.
    pub excused: usize,
    /// The CSV files of results that are not as recluster wrote them.
    pub edited: Vec<String>,
    /// What has changed since the first run, the likeliest cause of a difference first.
    pub changes: Vec<String>,
}

/// Each run's lines of `runs.csv` by column, under the run's name.
type Lines<'a> = IndexMap<String, (&'a Run, Vec<Vec<(String, String)>>)>;

impl Verification {
    /// Compares the `stored` results in `folder` with those that a `build` gave `again`.
    pub fn new(folder: &Path, stored: &Results, again: &Results, build: &str) -> Self {
        let is_edited = |name: &str| {
            let is_other = |now: String| !stored.manifest.wrote(name, &now);
            stored.manifest.files.contains_key(name)
                && checksum::of_file(&folder.join(name)).is_ok_and(is_other)
        };
        let is_result = |name: &&String| name.ends_with(".csv") && !name.contains('/');
        let edited: Vec<String> =
            stored.manifest.files.keys().filter(is_result).filter(|name| is_edited(name)).cloned().collect();
        let inputs = changed_inputs(&stored.manifest, &again.manifest);
        let sources =
            [runs_csv::RUNS_FILE, Results::EXPERIMENT_FILE].into_iter().filter(|name| is_edited(name));
        let changes: Vec<String> = sources.map(|name| format!("{name} was edited")).chain(inputs).collect();

        let mut found = Self { edited, ..Self::default() };
        // A difference in external code's results is excused only while no input has changed, which could
        // also explain it.
        found.compare(stored, again, changes.is_empty());
        found.changes =
            changes.into_iter().chain(changed_build(&stored.manifest, &again.manifest, build)).collect();
        found
    }

    /// Whether the stored results stand.
    pub fn holds(&self) -> bool {
        self.differences.is_empty() && self.edited.is_empty()
    }

    fn compare(&mut self, stored: &Results, again: &Results, excuses_foreign_code: bool) {
        let (before, after) = (lines(stored), lines(again));
        let met_limit = |run: &Run| matches!(run.status, Status::Timeout | Status::Skipped);
        for (name, (old, old_lines)) in &before {
            let Some((new, new_lines)) = after.get(name) else {
                self.differences.push(format!("{name} is no longer in the experiment"));
                continue;
            };
            let is_foreign = excuses_foreign_code && !again.outline().algorithm(new.case).same_bits;
            match first_difference(old_lines, new_lines) {
                None => self.same += 1,
                Some(_) if met_limit(old) || met_limit(new) || (is_foreign && old.status == new.status) => {
                    self.excused += 1;
                }
                Some(difference) => self.differences.push(format!("{name}: {difference}")),
            }
        }
        let absent = after.keys().filter(|name| !before.contains_key(*name));
        self.differences.extend(absent.map(|name| format!("{name} is not in {}", runs_csv::RUNS_FILE)));
    }
}

fn lines(results: &Results) -> Lines<'_> {
    let outline = results.outline();
    let named = |run| {
        let header = || runs_csv::outcome_columns(outline).map(str::to_owned);
        let lines = Run::outcomes(run).map(|cells| header().zip(cells).collect()).collect();
        (format!("{}, repeat {}", outline.case_name(run.case), run.repeat), (run, lines))
    };
    results.runs.iter().map(named).collect()
}

fn first_difference(old: &[Vec<(String, String)>], new: &[Vec<(String, String)>]) -> Option<String> {
    let mut cells = old.iter().flatten().zip(new.iter().flatten());
    match cells.find(|(old, new)| old != new) {
        Some(((column, old), (same, new))) if column == same => {
            Some(format!("`{column}` was `{old}`, and is now `{new}`"))
        }
        None if old.len() == new.len() => None,
        _ => Some("it has other metrics or parts".to_owned()),
    }
}

fn changed_inputs(old: &Manifest, new: &Manifest) -> Vec<String> {
    let has_changed = |was: &&DatasetInfo| {
        let is_other = |now: &DatasetInfo| {
            (&now.name, &now.point) == (&was.name, &was.point) && now.checksum != was.checksum
        };
        new.outline.datasets.iter().any(is_other)
    };
    let data = old.outline.datasets.iter().filter(has_changed).map(|it| format!("the data of {}", it.name));
    let files = old.algorithm_files.iter().filter(|file| !new.algorithm_files.contains(file));
    let changed: IndexSet<String> = data.chain(files.map(|(name, _)| format!("the file {name}"))).collect();
    changed.iter().map(|name| format!("{name} has changed")).collect()
}

fn changed_build(old: &Manifest, new: &Manifest, build: &str) -> Option<String> {
    if old.release != new.release {
        return Some(format!("the results are from release {}, and this is {}", old.release, new.release));
    }
    (old.executable != build)
        .then(|| format!("the results are from another build of release {}", old.release))
}
