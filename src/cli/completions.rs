//! `recluster completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::output::say;
use super::{Cli, Outcome};
use crate::Result;

/// Print a script that completes recluster's verbs and flags in a shell
#[derive(clap::Args)]
pub struct Completions {
    /// The shell. By default the one in $SHELL, or else bash
    shell: Option<Shell>,
}

impl Completions {
    pub fn execute(self) -> Result<Outcome> {
        let mut script = Vec::new();
        let shell = self.shell.or_else(Shell::from_env).unwrap_or(Shell::Bash);
        clap_complete::generate(shell, &mut Cli::command(), "recluster", &mut script);
        say(String::from_utf8_lossy(&script)).map(|()| Outcome::Done)
    }
}
