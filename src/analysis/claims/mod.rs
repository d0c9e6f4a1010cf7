//! A verdict for each claim under each of its readings.

mod beats;
mod cell;
mod conventions;
mod deciding;
mod explain;
mod lines;
mod protocols;
mod repeats;
mod rows;
mod trial;
mod value;
mod wording;

pub use explain::{Explanation, Protocol};
pub use lines::{lines, outlook};
pub use repeats::repeats_wanted;
pub use rows::{ClaimVerdict, csv, verdicts};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::comparisons::Comparison;
use super::findings::Findings;
use crate::Result;
use crate::exhibit::Verdict;
use crate::experiment::{Assertion, Claim, GridPoint};
use crate::runner::Results;
use trial::Trials;
use value::Paper;

/// A claim, and what the runs say of it under each reading.
pub struct Judged<'a> {
    claim: &'a Claim,
    rulings: Vec<Ruling>,
    /// What a reader must know of its data, in sentences. May be empty.
    caveat: String,
}

/// What the runs say of a claim under one reading.
struct Ruling {
    reading: GridPoint,
    /// Those of the reading's choices that other claims may share.
    choices: GridPoint,
    verdict: Verdict,
    /// Whether arithmetic alone rules the claim out.
    is_impossible: bool,
    /// Our figure in the claim's unit, or our lead over the closest rival.
    measured: Option<f64>,
    /// Its confidence interval.
    interval: Option<(f64, f64)>,
    /// The prediction interval of a published value.
    band: Option<(f64, f64)>,
    lead: Option<beats::Lead>,
    reason: String,
    /// What would settle it. The words name no claim, so that the summary can group claims by them.
    way_out: String,
    stand_in: bool,
    /// The cases whose runs it rests on.
    cases: Vec<usize>,
    /// How often a true claim like this is contradicted, at most.
    risk: f64,
}

impl Ruling {
    fn new(verdict: Verdict, reason: String, stand_in: bool) -> Self {
        Self {
            reading: GridPoint::default(),
            choices: GridPoint::default(),
            verdict,
            is_impossible: false,
            measured: None,
            interval: None,
            band: None,
            lead: None,
            reason,
            way_out: String::new(),
            stand_in,
            cases: Vec::new(),
            risk: 0.0,
        }
    }

    /// Inconclusive, for a `reason` that the user can mend.
    fn blocked(reason: &str, stand_in: bool) -> Self {
        let reason = wording::sentence(reason);
        Self { way_out: reason.clone(), ..Self::new(Verdict::Inconclusive, reason, stand_in) }
    }
}

/// Judges every claim. A `cell` may be of a table of the runs, or of one of `findings`.
pub fn judge_all<'a>(
    results: &'a Results,
    tests: &[Comparison],
    findings: &Findings,
) -> Result<Vec<Judged<'a>>> {
    let Trials { all: trials, not_found } = Trials::new(results, tests, findings)?;
    let paper = Paper::new(results, &trials);
    let mut rulings: Vec<Ruling> = trials.par_iter().map(|trial| paper.ruling(trial)).collect();
    conventions::try_all(&paper, &trials, &mut rulings);

    let mut judged: Vec<Judged> = results
        .claims
        .iter()
        .map(|claim| Judged { claim, rulings: Vec::new(), caveat: String::new() })
        .collect();
    for (trial, ruling) in trials.iter().zip(rulings) {
        judged[trial.position].rulings.push(Ruling { cases: trial.origin.cases(), ..ruling });
    }
    let stand_in = results.outline().datasets.iter().all(|dataset| dataset.stand_in);
    for (position, error) in not_found {
        let reason = format!("we have no such cell: {}", error.brief());
        judged[position].rulings.push(Ruling::blocked(&reason, stand_in));
    }
    for Judged { claim, rulings, caveat } in &mut judged {
        match &claim.assertion {
            Assertion::Beats(subject, contest) => *rulings = beats::judge(results, subject, contest)?,
            Assertion::Untestable { reason, .. } => {
                rulings.push(Ruling::new(Verdict::Untestable, wording::sentence(reason), stand_in));
            }
            Assertion::Score(..) | Assertion::Cell(..) => {}
        }
        // The experiment of a results folder may have been edited.
        if rulings.is_empty() {
            rulings.push(Ruling::blocked("none of these runs is of its dataset and algorithm", stand_in));
        }
        let caveats = |ruling: &Ruling| -> IndexSet<String> {
            ruling.cases.iter().filter_map(|&case| results.outline().dataset(case).caveat()).collect()
        };
        *caveat = Vec::from_iter(IndexSet::<String>::from_iter(rulings.iter().flat_map(caveats))).join(" ");
        for ruling in rulings {
            caveats(ruling).iter().for_each(|caveat| ruling.reason.extend([" ", caveat]));
        }
    }
    Ok(judged)
}

/// The reading `metric=name`. It is empty if the claim lists only one metric, since then there is no choice.
fn metric_choice(metrics: &[String], name: &str) -> GridPoint {
    GridPoint((metrics.len() > 1).then(|| ("metric".to_owned(), name.to_owned())).into_iter().collect())
}
