//! `recluster run`

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Exit, dry_run, running, slurm};
use crate::catalog::Auto;
use crate::experiment::{Plan, Registry, Source, Swap};
use crate::pipeline::{Build, Options, Rounds};
use crate::report::terminal::Room;
use crate::runner::slurm::Submission;
use crate::runner::{Folder, Shard, Workers};
use crate::{Error, Result};

/// Run experiments, judge their claims and write their reports
#[derive(clap::Args)]
pub struct Run {
    /// An experiment file, a folder of them, or a shipped one, such as campus. `papers` is all of those
    #[arg(required = true, value_name = "EXPERIMENT")]
    experiments: Vec<PathBuf>,
    /// The results folder, with a subfolder each for several experiments. By default results/NAME
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many runs go on at once. 1 gives each all the threads, for clean timings
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Overrule the number of repeats. `auto` runs more where a verdict needs them
    #[arg(long, value_name = "N|auto", value_parser = repeats)]
    repeats: Option<Auto<usize>>,
    /// Swap in a file for a dataset, a study's input or a study's table
    #[arg(long, value_name = "NAME=FILE")]
    data: Vec<Swap>,
    /// Say that the files of --data are the paper's own, so that its values are judged
    #[arg(long, requires = "data")]
    original: bool,
    /// Forget the stored runs, and do every run again
    #[arg(long)]
    fresh: bool,
    /// Show the runs, what is stored and the memory needed, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do only the Ith of N shares of the runs. A plain run afterwards gathers them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How `--slurm` tells its tasks a case of a later round, and its repeats
    #[arg(long, hide = true, num_args = 2, requires = "shard")]
    case_repeats: Vec<usize>,
    /// Share the runs among the tasks of a Slurm job array, wait, and write the report
    #[arg(long, value_name = "TASKS", conflicts_with = "shard")]
    slurm: Option<NonZeroUsize>,
    /// Passed on to sbatch
    #[arg(last = true, requires = "slurm", value_name = "SBATCH-OPTIONS")]
    sbatch_options: Vec<OsString>,
    #[arg(from_global)]
    threads: Option<u16>,
}

fn repeats(text: &str) -> Result<Auto<usize>, &'static str> {
    let given = || text.parse().ok().map(|count: NonZeroUsize| Auto::Given(count.get()));
    (text == "auto").then_some(Auto::Auto).or_else(given).ok_or("write a number from 1, or `auto`")
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let sources = Error::collect(self.experiments.iter().map(|path| Source::all_of(path)))?;
        let sources: Vec<Source> = sources.into_iter().flatten().collect();
        if !self.data.is_empty() {
            let written = Error::collect(sources.iter().map(Source::experiment))?;
            Swap::check(&self.data, &written, registry)?;
        }
        let plans = Error::collect(sources.iter().map(|source| self.plan(source, registry)))?;
        let paths: Vec<PathBuf> = plans.iter().map(|plan| self.folder_of(plan, plans.len() > 1)).collect();
        if let Some(later) = (0..paths.len()).find(|&index| paths[..index].contains(&paths[index])) {
            let error = Error::new(format!("two experiments are called `{}`", plans[later].name()));
            return Err(error.help("give each a `name` of its own"));
        }
        let experiments: Vec<_> = plans.into_iter().map(Arc::new).zip(paths).collect();
        Error::collect(experiments.iter().map(|(_, path)| Folder::check(path)))?;
        self.start(&experiments, registry)
    }

    fn start(&self, experiments: &[(Arc<Plan>, PathBuf)], registry: &Registry) -> Result<Exit> {
        let workers = Workers { jobs: self.jobs.map(NonZeroUsize::get), ..Workers::default() };
        let options = Options { build: Build::of_executable()?, workers, fresh: self.fresh };
        if self.dry_run {
            return running::each(experiments, |plan, path| {
                dry_run::show(self.rounds(plan, path, &options)?, path, self.shard, workers)
            });
        }
        if let Some(shard) = self.shard {
            return running::each(experiments, |plan, path| {
                let _sharing = Folder::share(path)?;
                running::run_shard(self.rounds(plan, path, &options)?, path, shard)
            });
        }
        if let Some(tasks) = self.slurm {
            // Tasks of an earlier submission may still be at work, so the folders are not claimed for long.
            self.fresh.then(|| options.claim(experiments)).transpose()?;
            return slurm::run(experiments, self.submission(tasks.get(), registry)?, &options);
        }
        let mut folders = options.claim(experiments)?.into_iter();
        running::each(experiments, |plan, _| {
            running::run(
                plan,
                folders.next().expect("each has a folder"),
                &options,
                Room::among(experiments.len()),
            )
        })
    }

    /// The work on a folder that is not claimed, from which `--fresh` may therefore delete nothing.
    fn rounds(&self, plan: &Arc<Plan>, path: &Path, options: &Options) -> Result<Rounds> {
        let (store, workers) = (options.store(path, plan)?, options.workers);
        let mut rounds = match self.fresh {
            true => Rounds::new(plan, store, self.shard, workers),
            false => Rounds::resume(plan, store, self.shard, workers)?,
        };
        rounds.catch_up()?;
        rounds.confine(&self.case_repeats.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect::<Vec<_>>());
        Ok(rounds)
    }

    fn submission(&self, shards: usize, registry: &Registry) -> Result<Submission<'_>> {
        let commands = registry.allow_commands.then(|| "--allow-commands".to_owned());
        Ok(Submission {
            launcher: vec![Build::executable()?],
            shards,
            threads: self.threads.map(usize::from),
            run_options: self.jobs.map(|jobs| format!("--jobs {jobs}")).into_iter().chain(commands).collect(),
            sbatch_options: &self.sbatch_options,
        })
    }

    fn plan(&self, source: &Source, registry: &Registry) -> Result<Plan> {
        let mut experiment = source.experiment()?;
        if let Some(repeats) = self.repeats {
            experiment.repeats = Some(repeats);
            experiment.datasets.iter_mut().for_each(|dataset| dataset.repeats = None);
        }
        Swap::apply(&self.data, self.original, &mut experiment, registry)?;
        Plan::new(experiment, source, registry)
    }

    fn folder_of(&self, plan: &Plan, is_one_of_several: bool) -> PathBuf {
        match &self.out {
            Some(out) if is_one_of_several => out.join(plan.name()),
            out => running::folder_or_default(out.clone(), plan),
        }
    }
}
