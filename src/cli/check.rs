//! `recluster check`

use std::path::Path;

use serde_json::json;

use super::output::say;
use super::{Exit, settings};
use crate::Result;
use crate::algorithms::Algorithm;
use crate::algorithms::conformance::{self, Finding};
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::{Registry, Source, algorithms_of};
use crate::input::counted;
use crate::report::terminal;

/// Put an algorithm, or each one in an experiment, through the conformance checks
#[derive(clap::Args)]
pub struct Check {
    /// An algorithm's name, a Python file that defines `fit`, or an experiment file
    #[arg(value_name = "ALGORITHM|EXPERIMENT")]
    subject: String,
    /// A parameter of the named algorithm
    #[arg(long, value_name = "PARAM=VALUE")]
    set: Vec<String>,
}

impl Check {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let source = self.source()?;
        let mut exit = Exit::Done;
        for (info, algorithm) in algorithms_of(&source, registry)? {
            let findings = findings(&*algorithm);
            let failed = findings.iter().filter(|(_, finding)| matches!(finding, Finding::Failed(_))).count();
            let summary = if failed == 0 {
                "conforms".to_owned()
            } else if findings.len() == 1 {
                "fails the first check, on which the others rest".to_owned()
            } else {
                format!("fails {}", counted(failed, "check"))
            };
            let heading = Heading::new("", format!("{} {summary}", info.point.qualify(&info.name)), "");
            say(terminal::table(&Table::new(
                heading,
                ["check", "result", ""],
                findings.into_iter().map(row),
            )) + "\n")?;
            exit = exit.max(Exit::of(failed > 0));
        }
        Ok(exit)
    }

    fn source(&self) -> Result<Source> {
        let (path, mut with) = (Path::new(&self.subject), settings::params(&self.set)?);
        let entry = if path.extension().is_some_and(|extension| extension == "py") {
            with.insert("script".to_owned(), self.subject.clone().into());
            json!({ "name": self.subject, "use": "command", "with": with })
        } else if path.is_file() || path.extension().is_some() {
            return Source::read(path);
        } else {
            json!({ "use": self.subject, "with": with })
        };
        Ok(Source::of(json!({ "algorithms": [entry] })))
    }
}

/// Every check needs valid labels, so a crash or a hang in the first is reported once, and alone.
fn findings(algorithm: &dyn Algorithm) -> Vec<(conformance::Check, Finding)> {
    let mut all = conformance::Check::ALL.into_iter().map(|check| (check, check.run(algorithm)));
    match all.next() {
        Some(first @ (_, Finding::Failed(_))) => vec![first],
        first => first.into_iter().chain(all).collect(),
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
