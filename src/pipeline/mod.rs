//! The one way from a plan to its results, for the command line and for other programs.
//!
//! The caller brings an [`Observer`] and a [`Build`]. No signal is handled here, and all that is ever printed
//! is the place of a panic in a run, once.

mod build;
mod queries;
mod rounds;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use build::Build;
pub use queries::CaseScores;
pub(crate) use rounds::Rounds;

use crate::analysis::{Explanation, analyse};
use crate::experiment::{OpenedKey, Outline, Plan};
use crate::input::counted;
use crate::report::{self, Page};
use crate::runner::{Files, Folder, Results, Store, Workers};
use crate::{Error, Result, SavedModel};

/// Receives an experiment's notes and progress. Pass `&()` to ignore both.
pub trait Observer {
    /// Something that the user should know, such as which columns of a file were left out.
    fn note(&self, _text: &str) {}

    /// Work other than runs has begun, such as `writing the report`. It lasts until the next step or progress.
    fn step(&self, _doing: &str) {}

    /// So many of a round's runs have ended. `repeats: auto` may go on to more rounds.
    ///
    /// # Errors
    /// An error stops the experiment once the runs under way have ended, and is passed on to its caller.
    fn progress(&self, _ended: usize, _all: usize) -> Result<()> {
        Ok(())
    }
}

impl Observer for () {}

/// How [`run_into`] does its runs. None of this changes a score.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The code that does the runs. Those of any other build are never reused.
    pub build: Build,
    /// The threads, and how many runs share them.
    pub workers: Workers,
    /// Whether to forget the stored runs first.
    pub fresh: bool,
}

impl Options {
    /// The default options: one run at a time on each core, and stored runs of the same `build` are reused.
    pub fn new(build: Build) -> Self {
        Self { build, workers: Workers::default(), fresh: false }
    }

    pub(crate) fn store(&self, path: &Path, plan: &Plan) -> Result<Store> {
        Store::new(path, plan, &self.build.identity)
    }

    /// Takes each experiment's results folder, before any work is done. Nothing is forgotten unless all can be had.
    pub(crate) fn claim(&self, experiments: &[(Arc<Plan>, PathBuf)]) -> Result<Vec<Folder>> {
        let folders = Error::collect(experiments.iter().map(|(plan, path)| Folder::claim(path, plan)))?;
        if self.fresh {
            experiments.iter().try_for_each(|(plan, path)| self.store(path, plan)?.forget_all())?;
        }
        Ok(folders)
    }
}

/// Does the runs of `plan`, and writes no file. A run that fails is a result like any other.
///
/// ```
/// use recluster::{Plan, Registry, Verdict};
///
/// let yaml = "
/// datasets: [use: balance-scale]
/// algorithms: [use: kmeans, {name: chance, use: random}]
/// claims:
///   - {id: published, algorithm: kmeans, metric: accuracy, value: 89%}
///   - {id: useful, algorithm: kmeans, metric: accuracy, beats: chance}
/// ";
/// let plan = Plan::parse(yaml, &Registry::default())?;
/// let results = recluster::run(plan, &())?;
///
/// let claims = results.verdicts()?;
/// for claim in &claims {
///     println!("{} is {}. {}", claim.id, claim.verdict.name(), claim.reason);
/// }
/// assert_eq!(claims[0].verdict, Verdict::Contradicted);
/// assert_eq!(claims[1].verdict, Verdict::Reproduced);
/// # Ok::<(), recluster::Error>(())
/// ```
///
/// # Errors
/// If no thread can be started, or the `observer` stops the experiment.
pub fn run(plan: Plan, observer: &dyn Observer) -> Result<Results> {
    plan.notes().iter().for_each(|note| observer.note(note));
    let mut rounds = Rounds::unstored(&Arc::new(plan));
    rounds.settle(observer)?;
    Ok(close(rounds, observer)?.0)
}

/// As [`run`], into a results `folder`: it resumes from the runs that are stored there, and writes the report.
///
/// # Errors
/// Also if the folder holds other files, is in use, or cannot be written.
pub fn run_into(
    plan: Plan,
    folder: impl AsRef<Path>,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Results> {
    let plan = Arc::new(plan);
    let folder = options.claim(&[(Arc::clone(&plan), folder.as_ref().to_owned())])?.remove(0);
    Ok(run_in(&plan, folder, options, observer)?.0)
}

/// The same in a `folder` that is claimed already. It also gives the report's page.
pub(crate) fn run_in(
    plan: &Arc<Plan>,
    folder: Folder,
    options: &Options,
    observer: &dyn Observer,
) -> Result<(Results, Page)> {
    observer.step("looking for stored runs");
    let store = options.store(folder.path(), plan)?;
    let has_other_builds = store.has_other_builds();
    let mut rounds = Rounds::resume(plan, store, None, options.workers)?;
    rounds.catch_up()?;
    plan.notes().iter().for_each(|note| observer.note(note));
    let all = counted(rounds.ledger.outline().runs(), "run");
    match rounds.ledger.runs().count() {
        0 if has_other_builds => observer.note("the stored runs are another build's, so all are done again"),
        0 => {}
        stored => observer.note(&format!("{stored} of {all} reused from the store")),
    }
    rounds.settle(observer)?;
    complete(rounds, folder, observer)
}

/// Writes every results file of the runs that are done.
pub(crate) fn complete(
    mut rounds: Rounds,
    mut folder: Folder,
    observer: &dyn Observer,
) -> Result<(Results, Page)> {
    let (plan, store) = (Arc::clone(&rounds.plan), rounds.store.take());
    observer.step("gathering the results");
    let (results, mut files) = close(rounds, observer)?;
    files.push((Results::EXPERIMENT_FILE.to_owned(), plan.to_yaml(folder.path())?.into_bytes()));
    files.extend(results.files());
    let page = publish(&results, &mut folder, files, |_| true, observer)?;
    store.map_or(Ok(()), |store| store.forget_other_builds())?;
    Ok((results, page))
}

/// The results of the runs that are done, and the files with a line for each row, such as `labels.csv`.
fn close(rounds: Rounds, observer: &dyn Observer) -> Result<(Results, Files)> {
    let (results, files) = rounds.ledger.close()?;
    // Notes on cleaning generated records tell the user nothing, and would push the verdicts off the screen.
    if !results.outline().synthetic_study || results.claims.is_empty() {
        results.manifest.notes.iter().for_each(|note| observer.note(note));
    }
    for run in &results.runs {
        let model = run.details.groups.as_ref().map(|groups| groups.folder.clone() + SavedModel::FILE);
        if let Some(model) = model.filter(|model| files.iter().all(|(name, _)| name != model)) {
            observer.note(&format!("There is no {model} for `predict`: {}.", SavedModel::WHEN_UNSAVED));
        }
    }
    Ok((results, files))
}

/// Analyses and renders `results`, and writes that with `files`. Earlier files that are stale are deleted.
pub(crate) fn publish(
    results: &Results,
    folder: &mut Folder,
    mut files: Files,
    is_stale: impl Fn(&str) -> bool,
    observer: &dyn Observer,
) -> Result<Page> {
    observer.step("writing the report");
    let mut analysis = analyse(results)?;
    files.append(&mut analysis.files);
    let page = Page::new(results, analysis);
    files.extend(report::files(&page)?);
    folder.write(&results.manifest, &files, is_stale, &|text| observer.note(text))?;
    Ok(page)
}

/// Does every run of `plan` with no store. Under `repeats: auto`, a case gets as many as it had when `stored`.
pub(crate) fn run_again(plan: &Arc<Plan>, stored: &Outline, observer: &dyn Observer) -> Result<Results> {
    let names = (0..stored.cases.len()).map(|case| stored.case_name(case));
    let had: BTreeMap<String, usize> = names.zip(stored.repeats()).collect();
    let repeats_of = |case| Some((case, *had.get(&plan.outline.case_name(case))?));
    let mut rounds = Rounds::unstored(plan);
    rounds.ledger.set_repeats((0..plan.outline.cases.len()).filter_map(repeats_of));
    rounds.perform(observer)?;
    rounds.ledger.results()
}

/// Ranks the protocols of a `plan` that was widened by the `opened` keys.
pub(crate) fn explain(
    plan: Plan,
    opened: &[OpenedKey],
    store: Store,
    observer: &dyn Observer,
) -> Result<(Results, Explanation)> {
    let mut rounds = Rounds::resume(&Arc::new(plan), store, None, Workers::default())?;
    rounds.perform(observer)?;
    let mut results = rounds.ledger.results()?;
    let mut found = Explanation::new(&results, opened)?;
    // The first ranking shows which cases need more repeats. Those are run, and the protocols ranked again.
    if rounds.ledger.set_repeats(found.closer_look(&results)) {
        rounds.perform(observer)?;
        results = rounds.ledger.results()?;
        found = Explanation::new(&results, opened)?;
    }
    Ok((results, found))
}
