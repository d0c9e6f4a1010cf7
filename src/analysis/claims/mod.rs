//! A verdict for each claim under each of its readings.

mod beats;
mod cell;
mod deciding;
mod value;

use super::sample::show;
use crate::Result;
use crate::exhibit::{ClaimLine, Section, Verdict, csv_bytes, csv_number, decimals_for, format_fixed};
use crate::experiment::spec::ClaimSpec;
use crate::experiment::{GridPoint, Measure, Reading};
use crate::runner::Results;
use cell::Tables;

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
    /// Whether that figure is shown as a percentage.
    percent: bool,
    reason: String,
    stand_in: bool,
    /// Whether it is a win that comes with a tiny cluster.
    rests_on_tiny_cluster: bool,
}

impl Ruling {
    fn without_figure(results: &Results, verdict: Verdict, reason: &str) -> Self {
        Self {
            verdict,
            measured: None,
            interval: None,
            shown: String::new(),
            percent: false,
            reason: sentence(reason),
            stand_in: results.outline().datasets.iter().all(|dataset| dataset.stand_in),
            rests_on_tiny_cluster: false,
        }
    }
}

/// Judges every claim. A `cell` may be of any table of `sections`, or of one that is declared.
pub fn judge_all(results: &Results, sections: &[Section]) -> Result<Vec<Judged>> {
    let (mut tables, mut judged) = (Tables::new(results, sections), Vec::new());
    for claim in &results.experiment.claims {
        let rulings = match (&claim.untestable, &claim.cell) {
            (Some(reason), _) => {
                vec![(GridPoint::default(), Ruling::without_figure(results, Verdict::Untestable, reason))]
            }
            (None, Some(cell)) => tables.judge(claim, cell)?,
            (None, None) => judge_by_runs(results, claim)?,
        };
        judged.extend(lines(claim, rulings));
    }
    Ok(judged)
}

fn judge_by_runs(results: &Results, claim: &ClaimSpec) -> Result<Vec<(GridPoint, Ruling)>> {
    let (readings, mut rulings) = (results.outline().readings(claim.selection(), &claim.beats), Vec::new());
    for name in claim.metric.iter() {
        let measure = &results.outline().measure(name)?;
        let metric = GridPoint(
            (claim.metric.len() > 1).then(|| ("metric".to_owned(), name.clone())).into_iter().collect(),
        );
        for reading in &readings {
            let trial = Trial { results, claim, measure, reading };
            let ruling = if claim.value.is_some() { value::judge(trial)? } else { beats::judge(trial)? };
            rulings.push((metric.and(&reading.point), ruling));
        }
    }
    Ok(rulings)
}

fn lines(claim: &ClaimSpec, rulings: Vec<(GridPoint, Ruling)>) -> impl Iterator<Item = Judged> {
    let (decided_by, span) = (decided_by(&rulings), span(claim, &rulings));
    let margin = claim.margin.as_ref().map(|margin| format!("by {margin}"));
    rulings.into_iter().map(move |(point, ruling)| Judged {
        measured: ruling.measured,
        interval: ruling.interval,
        line: ClaimLine {
            id: claim.id.clone().unwrap_or_default(),
            source: claim.source.clone().unwrap_or_default(),
            says: claim.says.clone().unwrap_or_else(|| in_words(claim)),
            subject: subject(claim),
            reading: point.to_string(),
            published: claim.value.clone().or(margin.clone()).unwrap_or_default(),
            measured: ruling.shown,
            span: span.clone(),
            verdict: ruling.verdict,
            stand_in: ruling.stand_in,
            reason: ruling.reason,
            decided_by: decided_by.clone(),
        },
    })
}

fn decided_by(rulings: &[(GridPoint, Ruling)]) -> String {
    let choices =
        deciding::explain(&rulings.iter().map(|(point, ruling)| (point, ruling.verdict)).collect::<Vec<_>>());
    let wins = rulings.iter().filter(|(_, ruling)| ruling.verdict == Verdict::Reproduced).count();
    match rulings.iter().filter(|(_, ruling)| ruling.rests_on_tiny_cluster).count() {
        tiny if tiny == 0 || rulings.len() == 1 => choices,
        tiny if tiny == wins => format!("{choices} Every win comes with tiny clusters.").trim().to_owned(),
        tiny => format!("{choices} Of the {wins} wins, {tiny} come with tiny clusters.").trim().to_owned(),
    }
}

/// The least and the greatest of our figures over the readings, unless shares are mixed with other numbers.
fn span(claim: &ClaimSpec, rulings: &[(GridPoint, Ruling)]) -> String {
    let mut figures: Vec<(f64, bool)> =
        rulings.iter().filter_map(|(_, it)| Some((it.measured?, it.percent))).collect();
    if figures.iter().any(|figure| figure.1 != figures[0].1) {
        return "by reading".to_owned();
    }
    figures.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Both ends get the decimals of the larger, so that one near zero adds no false precision.
    let decimals = decimals_for(figures.iter().map(|figure| figure.0.abs()).fold(0.0, f64::max));
    let end = |&(value, percent): &(f64, bool)| match decimals {
        Some(decimals) if !percent => format_fixed(value, decimals),
        _ => show(value, percent),
    };
    let mut ends: Vec<String> = figures.first().into_iter().chain(figures.last()).map(end).collect();
    ends.dedup();
    let lead = if claim.value.is_none() && !ends.is_empty() { "lead " } else { "" };
    format!("{lead}{}", ends.join(" to "))
}

/// What tells a claim from the others of a published table.
fn subject(claim: &ClaimSpec) -> String {
    let names: Vec<&str> = match &claim.cell {
        Some(cell) => cell.row.iter().chain([&cell.column]).map(String::as_str).collect(),
        None => {
            let metric = claim.metric.iter().filter(|_| claim.metric.len() == 1);
            claim.dataset.iter().chain(&claim.algorithm).chain(metric).map(String::as_str).collect()
        }
    };
    GridPoint(claim.at.clone()).qualify(&names.join(", "))
}

/// The words for a claim that gives none.
fn in_words(claim: &ClaimSpec) -> String {
    if let (Some(cell), Some(value)) = (&claim.cell, &claim.value) {
        return format!("In {}, {} is {value}", cell.table, subject(claim));
    }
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
    let stop = (!phrase.trim().ends_with('?')).then_some('.');
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop).collect()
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
