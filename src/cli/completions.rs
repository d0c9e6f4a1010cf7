//! `recluster completions`

use clap_complete::Shell;

use super::output::say;
use super::{Exit, command};
use crate::{Registry, Result};

/// Print a script that completes recluster's verbs and flags in a shell
#[derive(clap::Args)]
pub struct Completions {
    /// The shell. By default the one in $SHELL, or else bash
    shell: Option<Shell>,
}

impl Completions {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let mut script = Vec::new();
        let shell = self.shell.or_else(Shell::from_env).unwrap_or(Shell::Bash);
        clap_complete::generate(shell, &mut command(registry), "recluster", &mut script);
        say(String::from_utf8_lossy(&script)).map(|()| Exit::Done)
    }
}
