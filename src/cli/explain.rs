//! `recluster explain`

use std::path::PathBuf;
use std::sync::Arc;

use super::output::{say, tell};
use super::rounds::Rounds;
use super::{Outcome, pipeline};
use crate::analysis::{Explanation, failures};
use crate::experiment::{Plan, Registry, Source, Swap};
use crate::report::{self, terminal};
use crate::runner::{Folder, Store, Workers};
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
    pub fn execute(self, registry: &Registry) -> Result<Outcome> {
        let [source] = &Source::all_of(&self.experiment)?[..] else {
            let error = Error::new(format!("{} stands for several experiments", self.experiment.display()));
            return Err(error.help("a protocol is one paper's, so name one"));
        };
        let mut experiment = source.experiment()?;
        Swap::check(&self.data, std::slice::from_ref(&experiment), registry)?;
        Swap::apply(&self.data, self.original, &mut experiment, registry)?;
        let written = Plan::new(experiment, source, registry)?;
        let (plan, opened) = written.widened(registry).map_err(|error| error.in_file(&self.experiment))?;
        let mut folder = Folder::claim(&self.out.unwrap_or_else(|| pipeline::default_folder(&plan)), &plan)?;
        pipeline::tell_notes(&written);
        drop(written);

        let (plan, workers) = (Arc::new(plan), Workers::default());
        let mut rounds = Rounds::resume(&plan, Store::new(folder.path(), &plan)?, None, workers)?;
        rounds.perform()?;
        let results = rounds.ledger.results()?;
        let mut found = Explanation::new(&results, &opened)?;
        if rounds.ledger.set_repeats(found.closer_look(&results)) {
            rounds.perform()?;
            found = Explanation::new(&rounds.ledger.results()?, &opened)?;
        }
        folder.add(&vec![(FILE.to_owned(), found.csv())])?;

        let results = rounds.ledger.results()?;
        failures(&results)
            .iter()
            .for_each(|caution| tell(terminal::paragraph(&format!("caution: {caution}"))));
        say(format_args!(
            "{}\n\nRanking: {}",
            report::explanation(&found),
            folder.path().join(FILE).display()
        ))?;
        Ok(Outcome::of(results.has_failures()))
    }
}
