//! Stored runs → summaries, comparisons and verdicts. Nothing here clusters.

mod cautions;
mod claims;
mod comparison_table;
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
mod pivot;
mod ranking;
mod regression;
mod sample;
mod separation;
mod summary;

pub use cautions::failures;
pub use claims::{ClaimVerdict, Explanation, Protocol, repeats_wanted};
pub use findings::{Finding, Findings};
pub use history::history;
pub use regression::{Change, Check, Gate};
pub use sample::score;

use crate::exhibit::{ClaimLine, Exhibit};
use crate::runner::{Files, Results};
use crate::{Error, Result};

/// What an experiment's runs show, as plain data.
pub struct Analysis {
    pub findings: Findings,
    /// The table of scores, and that of the paired tests.
    pub scores: Vec<Exhibit>,
    /// A picture of the scores, if the experiment declares none.
    pub figure: Option<Exhibit>,
    /// What the fits say of themselves.
    pub fits: Vec<Exhibit>,
    /// Each exhibit that the experiment declares, unless it is made from the verdicts or from other exhibits.
    pub declared: Vec<Option<Exhibit>>,
    /// One line for each claim and reading.
    pub claims: Vec<ClaimLine>,
    /// What the verdicts add up to, beyond their counts.
    pub outlook: Vec<String>,
    /// What a reader should know before trusting a score.
    pub cautions: Vec<String>,
    /// `summary.csv`, `comparisons.csv` and `claims.csv`.
    pub files: Files,
}

/// Summarises, tests and judges `results`.
pub fn analyse(results: &Results) -> Result<Analysis> {
    let (tests, findings) = (comparisons::run_all(results)?, Findings::new(results)?);
    let judged = claims::judge_all(results, &tests, &findings)?;
    let declared = results.experiment.declared().map(|spec| declared::exhibit(results, spec, &tests));
    Ok(Analysis {
        findings,
        scores: findings::score_tables(results, &tests).into_iter().map(|it| it.table.into()).collect(),
        figure: figures::of_scores(results)?.map(Exhibit::from),
        fits: fits::exhibits(results),
        declared: Error::collect(declared)?,
        claims: claims::lines(&judged),
        outlook: claims::outlook(&judged),
        cautions: cautions::all(results),
        files: vec![
            ("summary.csv".to_owned(), summary::csv(results)),
            ("comparisons.csv".to_owned(), comparisons::csv(results, &tests)),
            ("claims.csv".to_owned(), claims::csv(&claims::verdicts(&judged))),
        ],
    })
}

/// The verdicts alone.
pub fn verdicts(results: &Results) -> Result<Vec<ClaimVerdict>> {
    let judged = claims::judge_all(results, &comparisons::run_all(results)?, &Findings::new(results)?)?;
    Ok(claims::verdicts(&judged))
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The first `most` of `items`, and how many more there are.
pub fn some_of(items: &[String], most: usize) -> String {
    listed(
        items
            .iter()
            .take(most)
            .cloned()
            .chain((items.len() > most).then(|| format!("{} more", items.len() - most))),
    )
}
