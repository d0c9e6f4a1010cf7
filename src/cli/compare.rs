//! `recluster compare`

use std::path::{Path, PathBuf};

use super::Exit;
use super::output::{say, tell};
use crate::analysis::Gate;
use crate::metrics::Better;
use crate::report::gate;
use crate::runner::Results;
use crate::{Error, Result};

/// Fail if a candidate's quality or speed is worse than a baseline's
#[derive(clap::Args)]
pub struct Compare {
    /// The results to hold it against: a results folder, or a folder of them
    baseline: PathBuf,
    /// The new results. In a folder of them, each is held against the baseline's of the same name
    candidate: PathBuf,
    /// What to print. The exit status is the same for all
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// What got better and worse
    Table,
    /// The same, for a job summary
    Markdown,
    /// JUnit XML, with a test for each check
    Junit,
    /// JSON for github-action-benchmark's customSmallerIsBetter: times, dbi, sse
    Benchmark,
    /// JSON for its customBiggerIsBetter: accuracy, ari, silhouette
    BenchmarkBigger,
}

impl Compare {
    pub fn execute(self) -> Result<Exit> {
        let gates = self.gates()?;
        say(match self.format {
            Format::Table => gate::text(&gates),
            Format::Markdown => gate::summary(&gates),
            Format::Junit => gate::junit(&gates),
            Format::Benchmark => gate::benchmark(&gates, Better::Lower),
            Format::BenchmarkBigger => gate::benchmark(&gates, Better::Higher),
        })?;
        Ok(Exit::of(gates.iter().any(Gate::fails)))
    }

    fn gates(&self) -> Result<Vec<Gate>> {
        let (baselines, candidates) =
            Error::both(Results::folders(&self.baseline), Results::folders(&self.candidate))?;
        // With one results folder on either side, there is one experiment to compare.
        match (baselines[0] == self.baseline, candidates[0] == self.candidate) {
            (true, true) => Ok(vec![compare(&self.baseline, &self.candidate)?]),
            (true, false) => Ok(vec![compare(&self.baseline, &namesake(&self.baseline, &self.candidate)?)?]),
            (false, true) => Ok(vec![compare(&namesake(&self.candidate, &self.baseline)?, &self.candidate)?]),
            (false, false) => {
                let beside =
                    |folder: &Path, parent: &Path| parent.join(folder.file_name().unwrap_or_default());
                for new in candidates.iter().filter(|it| !baselines.contains(&beside(it, &self.baseline))) {
                    tell(format_args!("note: {} has no baseline, and is not judged", new.display()));
                }
                Error::collect(baselines.iter().map(|baseline| match beside(baseline, &self.candidate) {
                    candidate if candidates.contains(&candidate) => compare(baseline, &candidate),
                    _ => Ok(Gate::missing(&baseline.file_name().unwrap_or_default().to_string_lossy())),
                }))
            }
        }
    }
}

fn compare(baseline: &Path, candidate: &Path) -> Result<Gate> {
    let (old, new) = Error::both(Results::open(baseline), Results::open(candidate))?;
    Gate::new(&old, &new).map_err(|error| error.in_file(candidate))
}

/// The folder in `parent` that is named after the experiment in `results`.
fn namesake(results: &Path, parent: &Path) -> Result<PathBuf> {
    Ok(parent.join(Results::open(results)?.experiment.name.unwrap_or_default()))
}
