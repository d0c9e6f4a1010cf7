//! `recluster schema`

use super::Outcome;
use super::output::say;
use crate::Result;
use crate::experiment::Registry;

/// Print the JSON Schema of experiment files, for editors
#[derive(clap::Args)]
pub struct Schema {}

impl Schema {
    pub fn execute(self, registry: &Registry) -> Result<Outcome> {
        say(format_args!("{:#}", registry.schema())).map(|()| Outcome::Done)
    }
}
