//! `recluster report`

use std::path::PathBuf;

use super::output::{say, summarise};
use super::running::{Terminal, tell_note};
use super::{Exit, progress};
use crate::analysis::history;
use crate::report::Page;
use crate::report::terminal::Room;
use crate::runner::{Files, Folder, Manifest, Results};
use crate::{Error, Result, pipeline, report};

/// Render reports again from stored runs, and draw several results over time
#[derive(clap::Args)]
pub struct Report {
    /// A results folder, or a folder of them. Give several of one experiment the oldest first
    #[arg(required = true, value_name = "RESULTS")]
    folders: Vec<PathBuf>,
    /// Where the history of several results goes
    #[arg(long, value_name = "DIR", default_value = "results/history")]
    out: PathBuf,
}

impl Report {
    pub fn execute(self) -> Result<Exit> {
        let paths = Error::collect(self.folders.iter().map(|path| Results::folders(path)))?.concat();
        let named = |path: &PathBuf| Ok((path.display().to_string(), Results::open(path)?));
        let all = Error::collect(paths.iter().map(named))?;
        let history = history(&all)
            .map(|sections| Folder::claim_without_runs(&self.out).map(|it| (Page::of_history(sections), it)))
            .transpose()?;
        for ((name, results), path) in all.iter().zip(&paths) {
            let is_exhibit = |name: &str| name.starts_with("tables/") || name.starts_with("figures/");
            let (mut folder, terminal) = (Folder::open(path)?, Terminal::new(name));
            let page = pipeline::publish(results, &mut folder, Files::new(), is_exhibit, &terminal)?;
            summarise(results, &page, path, Room::among(all.len()))?;
        }
        if let Some((page, mut folder)) = history {
            progress::begin("writing the history");
            folder.write(&Manifest::blank(), &report::files(&page)?, |_| true, &tell_note)?;
            say(format_args!("History: {}", self.out.join("report.html").display()))?;
        }
        Ok(Exit::Done)
    }
}
