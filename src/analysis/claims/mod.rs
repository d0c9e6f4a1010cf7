//! A verdict for each claim under each of its readings.

mod beats;
mod deciding;
mod value;

use crate::Result;
use crate::exhibit::{ClaimLine, Verdict, csv_bytes, csv_number};
use crate::experiment::spec::ClaimSpec;
use crate::experiment::{GridPoint, Measure, Reading};
use crate::runner::Results;

/// A claim under one reading, with our figure as a number.
pub struct Judged {
    pub line: ClaimLine,
    measured: Option<f64>,
    interval: Option<(f64, f64)>,
}

/// A claim under one reading, to be judged.
#[derive(Clone, Copy)]
struct Trial<'a> {
    results: &'a Results,
    claim: &'a ClaimSpec,
    measure: &'a Measure,
    reading: &'a Reading,
}

/// What the runs say under one reading.
struct Ruling {
    verdict: Verdict,
    measured: Option<f64>,
    interval: Option<(f64, f64)>,
    /// Our figure in words.
    shown: String,
    reason: String,
}

pub fn judge_all(results: &Results) -> Result<Vec<Judged>> {
    let judged: Result<Vec<Vec<Judged>>> =
        results.experiment.claims.iter().map(|claim| judge(results, claim)).collect();
    Ok(judged?.into_iter().flatten().collect())
}

fn judge(results: &Results, claim: &ClaimSpec) -> Result<Vec<Judged>> {
    let mut rulings: Vec<(GridPoint, bool, Ruling)> = Vec::new();
    if let Some(reason) = &claim.untestable {
        let ruling = Ruling {
            verdict: Verdict::Untestable,
            measured: None,
            interval: None,
            shown: String::new(),
            reason: sentence(reason),
        };
        rulings.push((GridPoint::default(), false, ruling));
    } else {
        let readings = results.outline().readings(claim.selection(), &claim.beats);
        for name in claim.metric.iter() {
            let measure = &results.outline().measure(name)?;
            for reading in &readings {
                let trial = Trial { results, claim, measure, reading };
                let ruling = if claim.value.is_some() { value::judge(trial)? } else { beats::judge(trial)? };
                let metric = GridPoint(
                    (claim.metric.len() > 1)
                        .then(|| ("metric".to_owned(), name.clone()))
                        .into_iter()
                        .collect(),
                );
                rulings.push((
                    metric.and(&reading.point),
                    results.outline().dataset(reading.case).stand_in,
                    ruling,
                ));
            }
        }
    }
    let decided_by = deciding::explain(
        &rulings.iter().map(|(point, _, ruling)| (point, ruling.verdict)).collect::<Vec<_>>(),
    );
    let judged = |(point, stand_in, ruling): (GridPoint, bool, Ruling)| Judged {
        measured: ruling.measured,
        interval: ruling.interval,
        line: ClaimLine {
            id: claim.id.clone().unwrap_or_default(),
            source: claim.source.clone().unwrap_or_default(),
            says: claim.says.clone().unwrap_or_else(|| in_words(claim)),
            reading: point.to_string(),
            published: claim
                .value
                .clone()
                .or(claim.margin.as_ref().map(|margin| format!("by {margin}")))
                .unwrap_or_default(),
            measured: ruling.shown,
            verdict: ruling.verdict,
            stand_in,
            reason: ruling.reason,
            decided_by: decided_by.clone(),
        },
    };
    Ok(rulings.into_iter().map(judged).collect())
}

/// The words for a claim that gives none.
fn in_words(claim: &ClaimSpec) -> String {
    let (Some(algorithm), Some(dataset), Some(metric)) =
        (&claim.algorithm, &claim.dataset, claim.metric.first())
    else {
        return claim.id.clone().unwrap_or_default();
    };
    let dataset = GridPoint(claim.at.clone()).qualify(dataset);
    match &claim.value {
        Some(value) => format!("{algorithm} has {metric} {value} on {dataset}"),
        None => format!("{algorithm} beats {} in {metric} on {dataset}", super::listed(claim.beats.iter())),
    }
}

/// A user's phrase with a capital and a full stop.
fn sentence(phrase: &str) -> String {
    let mut letters = phrase.trim().trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

pub fn csv(judged: &[Judged]) -> Vec<u8> {
    let row = |Judged { line, measured, interval }: &Judged| {
        let (low, high) = interval.unzip();
        let evidence = if line.stand_in { "stand-in" } else { "original" };
        let before = [&line.id, &line.reading, &line.published].map(String::clone);
        let after = [line.verdict.name(), evidence, &line.reason, &line.decided_by].map(str::to_owned);
        before.into_iter().chain([*measured, low, high].map(csv_number)).chain(after)
    };
    csv_bytes(
        "id reading published measured low high verdict evidence reason decided_by".split(' '),
        judged.iter().map(row),
    )
}
