//! `recluster explain`

use std::path::PathBuf;

use super::Exit;
use super::output::{say, tell};
use super::running::{self, Terminal};
use crate::analysis::failures;
use crate::experiment::{Plan, Registry, Source, Swap};
use crate::pipeline::{self, Build, Options};
use crate::report::{self, terminal};
use crate::runner::Folder;
use crate::{Error, Result};

const FILE: &str = "explanations.csv";

/// Find the scaling, starts and conventions under which a paper's values come out
#[derive(clap::Args)]
pub struct Explain {
    /// An experiment file with claims, or a shipped one
    experiment: PathBuf,
    /// Where explanations.csv goes. By default results/NAME
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Swap in a file for a dataset, a study's input or a study's table
    #[arg(long, value_name = "NAME=FILE")]
    data: Vec<Swap>,
    /// Say that the files of --data are the paper's own
    #[arg(long, requires = "data")]
    original: bool,
}

impl Explain {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let [source] = &Source::all_of(&self.experiment)?[..] else {
            let error = Error::new(format!("{} stands for several experiments", self.experiment.display()));
            return Err(error.help("a protocol is one paper's, so name one"));
        };
        let mut experiment = source.experiment()?;
        Swap::check(&self.data, std::slice::from_ref(&experiment), registry)?;
        Swap::apply(&self.data, self.original, &mut experiment, registry)?;
        let written = Plan::new(experiment, source, registry)?;
        let (plan, opened) = written.widened(registry).map_err(|error| error.in_file(&self.experiment))?;
        let options = Options::new(Build::of_executable()?);
        let mut folder = Folder::claim(&running::folder_or_default(self.out, &plan), &plan)?;
        running::tell_notes(&written);
        drop(written);

        let (store, name) = (options.store(folder.path(), &plan)?, plan.name().to_owned());
        let (results, found) = pipeline::explain(plan, &opened, store, &Terminal::of_stored_runs(&name))?;
        folder.add(&vec![(FILE.to_owned(), found.csv())], &running::tell_note)?;
        failures(&results)
            .iter()
            .for_each(|caution| tell(terminal::paragraph(&format!("caution: {caution}"))));
        say(format_args!(
            "{}\n\nRanking: {}",
            report::explanation(&found),
            folder.path().join(FILE).display()
        ))?;
        Ok(Exit::of(results.has_failures()))
    }
}
