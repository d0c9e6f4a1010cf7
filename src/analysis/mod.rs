//! Stored runs → summaries, comparisons and verdicts. Nothing here clusters.

mod beside;
mod cautions;
mod claims;
mod comparisons;
mod declared;
mod figures;
mod findings;
mod fits;
mod groups;
mod history;
mod k_choice;
mod layout;
mod origin;
mod page;
mod pivot;
mod ranking;
mod regression;
mod sample;
mod summary;

pub use cautions::failures;
pub use claims::{Explanation, Protocol, repeats_wanted};
pub use history::history;
pub use regression::{Change, Check, Gate};

use crate::Result;
use crate::exhibit::{Page, Section};
use crate::runner::{Files, Results};

/// What an experiment's runs show.
pub struct Analysis {
    /// The whole report.
    pub page: Page,
    /// The part of it for the terminal, apart from the verdicts and cautions.
    pub brief: Vec<Section>,
    /// `summary.csv`, `comparisons.csv` and `claims.csv`.
    pub files: Files,
}

/// Summarises, tests and judges `results`.
pub fn analyse(results: &Results) -> Result<Analysis> {
    let tests = comparisons::run_all(results)?;
    let findings = findings::Findings::new(results)?;
    let verdicts = claims::judge_all(results, &tests, &findings)?;
    let (page, brief) = page::compose(results, &tests, findings, &verdicts)?;
    let files = vec![
        ("summary.csv".to_owned(), summary::csv(results)),
        ("comparisons.csv".to_owned(), comparisons::csv(results, &tests)),
        ("claims.csv".to_owned(), claims::csv(&verdicts)),
    ];
    Ok(Analysis { page, brief, files })
}

/// `a`, `a and b`, or `a, b and c`.
fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
