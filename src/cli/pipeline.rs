//! The one way from a plan to a results folder, which `run`, `cluster` and `study` share.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use super::output::{say, summarise, tell};
use crate::analysis::{Findings, analyse};
use crate::experiment::Plan;
use crate::runner::{Files, Folder, Results, Workers, execute};
use crate::{Result, report};

/// Where results go unless `--out` says.
pub fn default_folder(plan: &Plan) -> PathBuf {
    Path::new("results").join(plan.name())
}

/// Runs `plan`, writes every results file and prints the summary.
pub fn run(plan: &Plan, mut folder: Folder, workers: Workers) -> Result<Outcome> {
    tell_notes(plan);
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} runs, {eta} left")
        .expect("the template is valid");
    let bar =
        ProgressBar::new(plan.outline.runs() as u64).with_style(style).with_prefix(plan.name().to_owned());
    let executed = execute(plan, workers, &|_| bar.inc(1));
    bar.finish_and_clear();
    let (results, mut files) = executed?;
    results.manifest.notes.iter().for_each(|note| tell(format_args!("note: {note}")));

    files.push((Results::EXPERIMENT_FILE.to_owned(), plan.to_yaml(folder.path())?.into_bytes()));
    files.extend(results.files());
    publish(&results, &mut folder, files, |_| true)?;
    Ok(if results.has_failures() { Outcome::FoundFault } else { Outcome::Done })
}

/// Analyses and renders `results`, writes that with `files`, and prints the summary.
pub fn publish(
    results: &Results,
    folder: &mut Folder,
    mut files: Files,
    is_stale: impl Fn(&str) -> bool,
) -> Result<()> {
    let mut findings: Findings = analyse(results)?;
    files.append(&mut findings.files);
    files.extend(report::files(&findings.page)?);
    folder.write(&results.manifest, &files, is_stale)?;
    summarise(&findings)?;
    say(format_args!("Report: {}", folder.path().join("report.html").display()))
}

fn tell_notes(plan: &Plan) {
    let is_alone = plan.outline.dataset_names().len() == 1;
    let notes = plan
        .outline
        .datasets
        .iter()
        .flat_map(|dataset| dataset.notes.iter().map(|note| (&dataset.name, note)));
    for (name, note) in notes.collect::<IndexSet<_>>() {
        tell(if is_alone { format!("note: {note}") } else { format!("note: {name}: {note}") });
    }
}
