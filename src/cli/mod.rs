//! The command line. Each verb's file parses, calls the library and prints.

mod advice;
mod check;
mod cluster;
mod compare;
mod completions;
mod dry_run;
mod explain;
mod generate;
mod init;
mod interrupt;
mod list;
mod output;
mod predict;
mod progress;
mod report;
mod run;
mod running;
mod schema;
mod score;
mod settings;
mod slurm;
mod study;
mod table_args;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::experiment::Registry;
use crate::pipeline::Build;
use crate::{Error, Result};

/// Runs clustering experiments declared in YAML and says whether published claims hold.
#[derive(Parser)]
#[command(name = "recluster", version)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    /// The number of threads. By default one a core
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Let `command` and `sklearn` entries start the programs that they name
    #[arg(long, global = true)]
    allow_commands: bool,
}

#[derive(Subcommand)]
enum Verb {
    Run(run::Run),
    Explain(explain::Explain),
    Cluster(cluster::Cluster),
    Predict(predict::Predict),
    Score(score::Score),
    Study(study::Study),
    Generate(generate::Generate),
    Verify(verify::Verify),
    Compare(compare::Compare),
    Report(report::Report),
    Check(check::Check),
    List(list::List),
    Init(init::Init),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

impl Verb {
    /// What the line of progress says until the verb gives it other words.
    fn first_step(&self) -> &'static str {
        match self {
            Self::Generate(_) => "generating",
            Self::Check(_) => "checking",
            Self::Compare(_) | Self::Report(_) => "reading the results",
            _ => "reading the data",
        }
    }
}

/// How a verb ended, if its input was good.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    /// Exit status 0, whatever the verdicts.
    Done,
    /// Exit status 1: a run failed, or a check found something.
    FoundFault,
}

impl Exit {
    fn of(has_fault: bool) -> Self {
        if has_fault { Self::FoundFault } else { Self::Done }
    }
}

/// The whole command line, over the algorithms, metrics and datasets of `registry`.
pub fn main(mut registry: Registry) -> ExitCode {
    let matches = command(&registry).get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Verb::Study(study::Study { files, .. }) | Verb::Predict(predict::Predict { files, .. }) =
        &mut cli.verb
        && let Some((_, matches)) = matches.subcommand()
    {
        *files = study::given_files(matches, &registry);
    }
    registry.allow_commands |= cli.allow_commands;
    let doing = cli.verb.first_step();
    match progress::during(doing, || dispatch(cli, &registry)) {
        Ok(Exit::Done) => ExitCode::SUCCESS,
        Ok(Exit::FoundFault) => ExitCode::from(1),
        Err(error) => {
            output::tell(error);
            ExitCode::from(2)
        }
    }
}

/// The verbs and their flags, with one for each file that a study of `registry` reads.
fn command(registry: &Registry) -> clap::Command {
    let with_files = |verb: clap::Command| verb.args(study::file_flags(registry));
    Cli::command().mut_subcommand("study", with_files).mut_subcommand("predict", with_files)
}

fn dispatch(cli: Cli, registry: &Registry) -> Result<Exit> {
    crate::numeric::simd_level()?;
    if let Some(threads) = cli.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?;
    }
    if matches!(cli.verb, Verb::Run(_) | Verb::Explain(_) | Verb::Cluster(_) | Verb::Study(_)) {
        // The checksum is then ready by the time that the data has been read.
        _ = std::thread::Builder::new().spawn(Build::of_executable);
    }
    match cli.verb {
        Verb::Run(verb) => verb.execute(registry),
        Verb::Explain(verb) => verb.execute(registry),
        Verb::Cluster(verb) => verb.execute(registry),
        Verb::Predict(verb) => verb.execute(registry),
        Verb::Score(verb) => verb.execute(registry),
        Verb::Study(verb) => verb.execute(registry),
        Verb::Generate(verb) => verb.execute(registry),
        Verb::Verify(verb) => verb.execute(registry),
        Verb::Compare(verb) => verb.execute(),
        Verb::Report(verb) => verb.execute(),
        Verb::Check(verb) => verb.execute(registry),
        Verb::List(verb) => verb.execute(registry),
        Verb::Init(verb) => verb.execute(),
        Verb::Schema(verb) => verb.execute(registry),
        Verb::Completions(verb) => verb.execute(registry),
    }
}
