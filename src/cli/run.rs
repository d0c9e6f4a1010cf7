//! `recluster run`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::output::say;
use super::{Outcome, pipeline};
use crate::experiment::{Plan, Registry, Source};
use crate::report::terminal;
use crate::runner::{Folder, Workers};
use crate::{Error, Result};

/// Run experiments, judge their claims and write their reports
#[derive(clap::Args)]
pub struct Run {
    /// An experiment file, or a folder of them
    #[arg(required = true, value_name = "EXPERIMENT")]
    experiments: Vec<PathBuf>,
    /// The results folder, with a subfolder each for several experiments. By default results/NAME
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many runs go on at once. 1 gives each all the threads, for clean timings
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Overrule the number of repeats
    #[arg(long, value_name = "N")]
    repeats: Option<NonZeroUsize>,
    /// Do every run again
    #[arg(long)]
    fresh: bool,
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Result<Outcome> {
        let files = Error::collect(self.experiments.iter().map(|path| experiment_files(path)))?.concat();
        let plans = Error::collect(files.iter().map(|file| self.plan(file, registry)))?;
        let paths: Vec<PathBuf> = plans.iter().map(|plan| self.folder_of(plan, plans.len() > 1)).collect();
        if let Some(later) = (0..paths.len()).find(|&index| paths[..index].contains(&paths[index])) {
            let error = Error::new(format!("two experiments are called `{}`", plans[later].name()));
            return Err(error.in_file(&files[later]).help("give each a `name` of its own"));
        }
        let folders = Error::collect(plans.iter().zip(&paths).map(|(plan, path)| Folder::claim(path, plan)))?;

        let workers = Workers { jobs: self.jobs.map(NonZeroUsize::get), ..Workers::default() };
        let mut outcome = Outcome::Done;
        for (index, (plan, folder)) in plans.iter().zip(folders).enumerate() {
            let title = terminal::paragraph(plan.experiment.title.as_deref().unwrap_or(plan.name()));
            say(format_args!("{}{title}\n", if index > 0 { "\n" } else { "" }))?;
            outcome = outcome.max(pipeline::run(plan, folder, workers)?);
        }
        Ok(outcome)
    }

    fn plan(&self, file: &Path, registry: &Registry) -> Result<Plan> {
        let source = Source::read(file)?;
        let mut experiment = source.experiment()?;
        if let Some(repeats) = self.repeats {
            experiment.repeats = repeats.get();
            experiment.datasets.iter_mut().for_each(|dataset| dataset.repeats = None);
        }
        Plan::new(experiment, &source, registry)
    }

    fn folder_of(&self, plan: &Plan, is_one_of_several: bool) -> PathBuf {
        match &self.out {
            Some(out) if is_one_of_several => out.join(plan.name()),
            Some(out) => out.clone(),
            None => pipeline::default_folder(plan),
        }
    }
}

/// `path` itself, or the YAML files in it by name.
fn experiment_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_yaml = |file: &PathBuf| {
        file.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
    };
    let entries = path.read_dir().map_err(|cause| Error::io("read", path, cause))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_yaml).collect();
    files.sort();
    if files.is_empty() {
        Err(Error::new(format!("{} holds no .yaml file", path.display())))
    } else {
        Ok(files)
    }
}
