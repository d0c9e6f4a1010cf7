//! `recluster schema`

use super::Exit;
use super::output::say;
use crate::Result;
use crate::experiment::Registry;

/// Print the JSON Schema of experiment files, for editors
#[derive(clap::Args)]
pub struct Schema {}

impl Schema {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        say(format_args!("{:#}", registry.schema())).map(|()| Exit::Done)
    }
}
