//! The one way from a plan to a results folder, which `run`, `cluster` and `study` share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Outcome;
use super::advice::advised;
use super::output::{say, summarise, tell};
use super::rounds::Rounds;
use crate::analysis::analyse;
use crate::experiment::Plan;
use crate::input::counted;
use crate::report::terminal::{self, Room};
use crate::runner::{Files, Folder, Results, Run, Shard, Status, Store, Workers};
use crate::{Result, report};

/// Where results go unless `--out` says.
pub fn default_folder(plan: &Plan) -> PathBuf {
    Path::new("results").join(plan.name())
}

/// Prints each experiment's title and does `work` on it. The worst outcome counts.
pub fn each(
    experiments: &[(Arc<Plan>, PathBuf)],
    mut work: impl FnMut(&Arc<Plan>, &Path) -> Result<Outcome>,
) -> Result<Outcome> {
    let mut outcome = Outcome::Done;
    for (index, (plan, path)) in experiments.iter().enumerate() {
        let title = terminal::paragraph(plan.experiment.title.as_deref().unwrap_or(plan.name()));
        say(format_args!("{}{title}", if index > 0 { "\n" } else { "" }))?;
        outcome = outcome.max(work(plan, path)?);
    }
    Ok(outcome)
}

/// Does the runs of `plan` that are not stored, writes every results file and prints the summary.
pub fn run(plan: &Arc<Plan>, folder: Folder, workers: Workers, room: Room) -> Result<Outcome> {
    let mut rounds = Rounds::resume(plan, Store::new(folder.path(), plan)?, None, workers)?;
    rounds.catch_up()?;
    tell_notes(plan);
    match rounds.ledger.runs().count() {
        0 if rounds.store.has_other_builds() => {
            tell("note: the stored runs are another build's, so all are done again")
        }
        0 => {}
        stored => tell(format_args!(
            "note: {stored} of {} reused from the store",
            counted(rounds.ledger.outline().runs(), "run")
        )),
    }
    rounds.settle()?;
    complete(rounds, folder, room)
}

/// Does one shard's runs into its store, which is in the folder at `path`, and writes nothing else.
pub fn run_shard(mut rounds: Rounds, path: &Path, shard: Shard) -> Result<Outcome> {
    let done = counted(rounds.perform()?, "run");
    let failures: Vec<&Run> = rounds.ledger.runs().filter(|run| run.is_failure()).collect();
    for runs in failures.chunk_by(|a, b| a.case == b.case) {
        let (name, reason) = (rounds.plan.outline.case_name(runs[0].case), &runs[0].parts[0].note);
        tell(format_args!("caution: {} of {name} did not finish: {reason}", counted(runs.len(), "run")));
    }
    say(format_args!(
        "Shard {shard} did {done}. `recluster run` without `--shard` gathers {}.",
        path.display()
    ))?;
    Ok(Outcome::of(!failures.is_empty()))
}

/// Writes every results file of the runs that are done, and prints the summary.
pub fn complete(rounds: Rounds, mut folder: Folder, room: Room) -> Result<Outcome> {
    let Rounds { plan, ledger, store, .. } = rounds;
    let (results, mut files) = ledger.close()?;
    // How generated records were cleaned is no news, and would push the verdicts off the screen.
    if !plan.outline.synthetic_study || plan.claims.is_empty() {
        results.manifest.notes.iter().for_each(|note| tell(format_args!("note: {}", advised(note))));
    }

    if let Some(aside) = folder.rescue(Results::EXPERIMENT_FILE)? {
        tell(format_args!("note: the experiment.yaml that was edited is now {}", aside.display()));
    }
    files.push((Results::EXPERIMENT_FILE.to_owned(), plan.to_yaml(folder.path())?.into_bytes()));
    files.extend(results.files());
    publish(&results, &mut folder, files, |_| true, room)?;
    store.forget_other_builds()?;
    // A run that is skipped is no failure, unless its groups were what was asked for.
    let lacks_groups = |&case: &usize| results.runs_of(case)[0].details.groups.is_none();
    Ok(Outcome::of(results.has_failures() || plan.described.iter().any(lacks_groups)))
}

/// Analyses and renders `results`, writes that with `files`, and prints the summary.
pub fn publish(
    results: &Results,
    folder: &mut Folder,
    mut files: Files,
    is_stale: impl Fn(&str) -> bool,
    room: Room,
) -> Result<()> {
    let mut analysis = analyse(results)?;
    files.append(&mut analysis.files);
    files.extend(report::files(&analysis.page)?);
    folder.write(&results.manifest, &files, is_stale)?;
    summarise(&analysis, results.runs.iter().any(|run| run.status != Status::Ok), room)?;
    say(format_args!("Report: {}", folder.path().join("report.html").display()))
}

/// Tells what was said of the datasets when they were read, each thing once.
pub fn tell_notes(plan: &Plan) {
    let mut notes: IndexMap<&String, IndexSet<&String>> = IndexMap::new();
    for dataset in &plan.outline.datasets {
        dataset.notes.iter().for_each(|note| _ = notes.entry(note).or_default().insert(&dataset.name));
    }
    let is_alone = plan.outline.dataset_names().len() == 1;
    for (note, names) in notes {
        let of = match names.len() - 1 {
            _ if is_alone => String::new(),
            0 => format!("{}: ", names[0]),
            others => format!("{} and {}: ", names[0], counted(others, "other")),
        };
        tell(format_args!("note: {of}{}", advised(note)));
    }
}
