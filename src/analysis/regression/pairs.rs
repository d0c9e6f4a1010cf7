//! The same case in two sets of results, and its runs paired by repeat.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Change, Check};
use crate::analysis::sample::score;
use crate::experiment::{Measure, Outline};
use crate::input::counted;
use crate::runner::{Results, Run, Status};
use crate::stats::Variation;
use crate::{Error, Result};

/// The names of a case's dataset and algorithm, and its grid point in any order.
pub type Identity<'a> = (&'a str, &'a str, BTreeMap<String, String>);

/// What stays the same about a case when entries are added or reordered.
pub fn identity(outline: &Outline, case: usize) -> Identity<'_> {
    (&outline.dataset(case).name, &outline.algorithm(case).name, outline.point(case).0.into_iter().collect())
}

/// A case of the baseline, the candidate or both.
pub struct Pair<'a> {
    pub name: String,
    pub baseline: Side<'a>,
    pub candidate: Side<'a>,
}

/// A case's runs in one set of results. There are none if it lacks the case.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub outline: &'a Outline,
    pub runs: &'a [Run],
    results: &'a Results,
}

impl<'a> Side<'a> {
    fn run(&self, repeat: usize) -> Option<&'a Run> {
        Some(&self.runs[self.runs.binary_search_by_key(&repeat, |run| run.repeat).ok()?])
    }
}

impl<'a> Pair<'a> {
    pub fn all(baseline: &'a Results, candidate: &'a Results) -> Result<Vec<Self>> {
        let mut cases: IndexMap<Identity, (String, [&[Run]; 2])> = IndexMap::new();
        for (side, results) in [baseline, candidate].into_iter().enumerate() {
            let outline = results.outline();
            for case in 0..outline.cases.len() {
                let entry = cases.entry(identity(outline, case));
                entry.or_insert_with(|| (outline.case_name(case), [&[], &[]])).1[side] =
                    results.runs_of(case);
            }
        }
        let side = |results: &'a Results, runs| Side { outline: results.outline(), runs, results };
        let pair = |(name, [old, new]): (String, [&'a [Run]; 2])| Self {
            name,
            baseline: side(baseline, old),
            candidate: side(candidate, new),
        };
        let pairs: Vec<Self> = cases.into_values().map(pair).collect();
        pairs.iter().filter(|pair| pair.is_shared()).try_for_each(Self::check_data).map(|()| pairs)
    }

    pub fn is_shared(&self) -> bool {
        !(self.baseline.runs.is_empty() || self.candidate.runs.is_empty())
    }

    fn check_data(&self) -> Result<()> {
        let [old, new] = [self.baseline, self.candidate].map(|side| side.outline.dataset(side.runs[0].case));
        let difference = if old.checksum != new.checksum {
            format!("its checksum is {} in the baseline, and {} in the candidate", old.checksum, new.checksum)
        } else if old.test_rows != new.test_rows {
            format!("the baseline holds out {} rows, and the candidate {}", old.test_rows, new.test_rows)
        } else {
            return Ok(());
        };
        let error = Error::new(format!("the data of `{}` is not the same: {difference}", old.name));
        Err(error.help("run the baseline again, with the candidate's data, seed and split"))
    }

    /// The baseline's and the candidate's run of each repeat that both finished.
    fn finished(&self) -> impl Iterator<Item = (&'a Run, &'a Run)> {
        let paired = self.baseline.runs.iter().filter_map(|old| Some((old, self.candidate.run(old.repeat)?)));
        paired.filter(|(old, new)| old.status == Status::Ok && new.status == Status::Ok)
    }

    /// The baseline's and the candidate's value of `measure` in each of those repeats.
    pub fn values(&self, measure: &Measure) -> (Vec<Option<f64>>, Vec<Option<f64>>) {
        let value = |side: Side, run: &Run| score(side.outline, run, measure, None);
        self.finished().map(|(old, new)| (value(self.baseline, old), value(self.candidate, new))).unzip()
    }

    /// Whether further repeats could only give the same results again.
    pub fn cannot_vary(&self) -> bool {
        [self.baseline, self.candidate]
            .iter()
            .all(|side| side.results.variation(side.runs[0].case) != Variation::Random)
    }

    /// Looks for runs that are missing, or that no longer finish.
    pub fn check_runs(&self) -> Check {
        let is_newly_unfinished = |new: &&Run| match self.baseline.run(new.repeat) {
            Some(old) => old.status == Status::Ok && new.status != Status::Ok,
            None => new.is_failure() && !self.baseline.runs.iter().any(Run::is_failure),
        };
        let broken: Vec<&Run> = self.candidate.runs.iter().filter(is_newly_unfinished).collect();
        // Under `repeats: auto` the verdicts decide how many runs there are.
        let own = self.candidate.runs.first().filter(|run| self.candidate.outline.is_auto(run.case));
        let most = own.map_or(usize::MAX, |run| self.candidate.outline.cases[run.case].repeats);
        let expected = || self.baseline.runs.iter().filter(|old| old.repeat <= most);
        let missing = expected().filter(|old| self.candidate.run(old.repeat).is_none()).count();
        let mended = expected().count().saturating_sub(missing + self.finished().count());
        let check = Check::of_runs(&self.name);
        if let Some(first) = broken.first() {
            let (runs, status) = (counted(broken.len(), "run"), first.status.name());
            check.finding(Change::Worse, format!("{runs} newly {status}: {}", first.parts[0].note))
        } else if missing > 0 {
            check.finding(Change::Worse, format!("{} missing", counted(missing, "run")))
        } else if self.baseline.runs.is_empty() {
            check.finding(Change::NotJudged, "the baseline lacks the case")
        } else if mended > 0 && self.candidate.runs.iter().all(|run| run.status == Status::Ok) {
            check.finding(Change::Better, format!("{} newly finished", counted(mended, "run")))
        } else {
            check
        }
    }
}
