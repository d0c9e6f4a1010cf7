//! `recluster check`

use std::path::Path;

use serde_json::json;

use super::output::say;
use super::{Outcome, settings};
use crate::Result;
use crate::algorithms::conformance::{self, Finding};
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::{Registry, Source, algorithms_of};
use crate::input::counted;
use crate::report::terminal;

/// Put an algorithm, or each one in an experiment, through the conformance checks
#[derive(clap::Args)]
pub struct Check {
    /// An algorithm's name, or an experiment file
    #[arg(value_name = "ALGORITHM|EXPERIMENT")]
    subject: String,
    /// A parameter of the named algorithm
    #[arg(long, value_name = "PARAM=VALUE")]
    set: Vec<String>,
}

impl Check {
    pub fn execute(self, registry: &Registry) -> Result<Outcome> {
        let path = Path::new(&self.subject);
        let source = match path.is_file() || path.extension().is_some() {
            true => Source::read(path)?,
            false => Source::of(
                json!({ "algorithms": [{ "use": self.subject, "with": settings::params(&self.set)? }] }),
            ),
        };
        let mut outcome = Outcome::Done;
        for (info, algorithm) in algorithms_of(&source, registry)? {
            let findings = conformance::Check::ALL.map(|check| (check, check.run(&*algorithm)));
            let failed = findings.iter().filter(|(_, finding)| matches!(finding, Finding::Failed(_))).count();
            let summary = if failed == 0 {
                "conforms".to_owned()
            } else {
                format!("fails {}", counted(failed, "check"))
            };
            let heading = Heading::new("", format!("{} {summary}", info.point.qualify(&info.name)), "");
            say(terminal::table(&Table::new(heading, ["check", "result", ""], findings.map(row))) + "\n")?;
            outcome = outcome.max(if failed == 0 { Outcome::Done } else { Outcome::FoundFault });
        }
        Ok(outcome)
    }
}

fn row((check, finding): (conformance::Check, Finding)) -> Vec<Cell> {
    let (result, remark) = match finding {
        Finding::Passed => ("passed", String::new()),
        Finding::Exempt(reason) => ("does not apply", reason),
        Finding::Failed(how) => ("FAILED", format!("{how}. {}", check.remedy())),
    };
    vec![check.name().into(), result.into(), remark.into()]
}
