//! Judged claims as a reader gets them: a line for each reading, and what they add up to.

use super::protocols::{self, Attempt, Choices};
use super::wording::Wording;
use super::{Judged, Ruling, deciding};
use crate::analysis::listed;
use crate::exhibit::{ClaimLine, Interval, Placing, Verdict, format_fixed};
use crate::experiment::{Assertion, Claim, GridPoint};
use crate::input::counted;

pub fn lines(judged: &[Judged]) -> Vec<ClaimLine> {
    judged.iter().flat_map(Judged::lines).collect()
}

impl Judged<'_> {
    fn lines(&self) -> impl Iterator<Item = ClaimLine> {
        let (claim, decided_by, span) = (self.claim, self.decided_by(), self.span());
        let (subject, wording) = (label(claim), claim.value().map(Wording::new));
        self.rulings.iter().map(move |ruling| ClaimLine {
            id: claim.id.clone(),
            source: claim.source.clone().unwrap_or_default(),
            says: claim.says.clone().unwrap_or_else(|| in_words(claim)),
            subject: subject.clone(),
            statistic: statistic(claim).filter(|_| claim.says.is_some()).unwrap_or_default(),
            is_quoted: claim.says.is_some(),
            reading: ruling.reading.to_string(),
            published: claim.value().map_or_else(|| printed(claim), |value| value.shown()),
            measured: match (&ruling.lead, wording.zip(ruling.measured)) {
                (Some(lead), _) => lead.words(),
                (None, Some((wording, ours))) => wording.estimate(ours, ruling.interval),
                (None, None) => String::new(),
            },
            span: span.clone(),
            placing: placing(claim, ruling),
            verdict: ruling.verdict,
            is_impossible: ruling.is_impossible,
            stand_in: ruling.stand_in,
            reason: ruling.reason.clone(),
            caveat: self.caveat.clone(),
            way_out: ruling.way_out.clone(),
            decided_by: decided_by.clone(),
        })
    }

    pub(super) fn decided_by(&self) -> String {
        let choices =
            deciding::explain(&self.rulings.iter().map(|it| (&it.reading, it.verdict)).collect::<Vec<_>>());
        let wins = self.rulings.iter().filter(|ruling| ruling.verdict == Verdict::Reproduced).count();
        let leads = self.rulings.iter().filter_map(|ruling| ruling.lead.as_ref());
        let caveat = match leads.filter(|lead| lead.rests_on_tiny_cluster).count() {
            tiny if tiny == 0 || self.rulings.len() == 1 => return choices,
            tiny if tiny == wins => "Every win comes with tiny clusters.".to_owned(),
            tiny => format!("Of the {wins} wins, {tiny} come with tiny clusters."),
        };
        format!("{choices} {caveat}").trim().to_owned()
    }

    /// The least and the greatest of our figures over the readings.
    fn span(&self) -> String {
        let mut leads: Vec<_> = self.rulings.iter().filter_map(|ruling| ruling.lead.as_ref()).collect();
        leads.sort_by(|a, b| (a.value / a.unit_size).total_cmp(&(b.value / b.unit_size)));
        let figures = || self.rulings.iter().filter_map(|ruling| ruling.measured);
        match (self.claim.value(), &leads[..], figures().reduce(f64::min).zip(figures().reduce(f64::max))) {
            (Some(value), _, Some(ends)) => Wording::new(value).span(ends),
            (None, [only], _) => only.words(),
            (None, [least, .., greatest], _) => least.up_to(greatest),
            _ => String::new(),
        }
    }
}

/// The published figure exactly as it was typed, or the margin.
pub(super) fn printed(claim: &Claim) -> String {
    match &claim.assertion {
        Assertion::Score(_, value) | Assertion::Cell(_, value) => value.text.clone(),
        Assertion::Beats(_, contest) => {
            contest.margin.as_ref().map(|it| format!("by {}", it.text)).unwrap_or_default()
        }
        Assertion::Untestable { value, .. } => value.clone().unwrap_or_default(),
    }
}

/// Where the claim lies beside our runs. A lead is counted from its margin.
fn placing(claim: &Claim, ruling: &Ruling) -> Option<Placing> {
    if let Some(lead) = &ruling.lead {
        let past = |value: f64| (value - lead.margin) / lead.unit_size;
        let ours = Interval {
            value: past(lead.value),
            range: lead.interval.map(|(low, high)| (past(low), past(high))),
        };
        return Some(Placing { published: 0.0, is_threshold: true, ours });
    }
    let ours = Interval { value: ruling.measured?, range: ruling.band };
    let placing = Placing { published: claim.value()?.number.value, is_threshold: false, ours };
    (ruling.verdict != Verdict::Untestable).then_some(placing)
}

/// Which statistic of which runs the claim gives. A cell without `runs` has none, as it may not sum up runs.
fn statistic(claim: &Claim) -> Option<String> {
    let value = claim.value().filter(|value| claim.subject().is_some() || value.runs.is_some())?;
    Some(Wording::new(value).statistic())
}

/// What a claim is about, such as "sse of kmeans on iris".
fn subject(claim: &Claim) -> String {
    match &claim.assertion {
        Assertion::Cell(cell, _) | Assertion::Untestable { cell: Some(cell), .. } => {
            cell.row.iter().chain([&cell.column]).cloned().collect::<Vec<_>>().join(", ")
        }
        Assertion::Score(subject, _) | Assertion::Beats(subject, _) => {
            let [algorithm, dataset] =
                [&subject.algorithm, &subject.dataset].map(|it| it.as_deref().unwrap_or_default());
            let part = subject.part.map(|part| format!(", {} part", part.name())).unwrap_or_default();
            GridPoint(subject.at.clone())
                .qualify(&format!("{} of {algorithm} on {dataset}{part}", subject.metrics.join(" or ")))
        }
        Assertion::Untestable { .. } => String::new(),
    }
}

/// What tells a claim from the others of a published table, such as "sse of kmeans on iris, best of 20".
fn label(claim: &Claim) -> String {
    let figure = claim.value().map(|value| Wording::new(value).short_statistic()).unwrap_or_default();
    if figure.is_empty() { subject(claim) } else { format!("{}, {figure}", subject(claim)) }
}

/// The words for a claim that gives none.
fn in_words(claim: &Claim) -> String {
    let of_runs = statistic(claim).map(|statistic| format!(", as {statistic}")).unwrap_or_default();
    match &claim.assertion {
        Assertion::Cell(cell, value) => {
            format!("In {}, {} is {}{of_runs}", cell.table, subject(claim), value.shown())
        }
        Assertion::Score(_, value) => format!("The {} is {}{of_runs}", subject(claim), value.shown()),
        Assertion::Beats(subject, contest) => {
            let [algorithm, dataset] =
                [&subject.algorithm, &subject.dataset].map(|it| it.as_deref().unwrap_or_default());
            let (metric, dataset) =
                (subject.metrics.join(" or "), GridPoint(subject.at.clone()).qualify(dataset));
            format!("{algorithm} beats {} in {metric} on {dataset}", listed(&contest.rivals))
        }
        Assertion::Untestable { .. } => claim.id.clone(),
    }
}

/// How many contradictions chance would give, and which one reading fits the whole paper best.
pub fn outlook(judged: &[Judged]) -> Vec<String> {
    let is_tested = |it: &&Judged| {
        it.rulings.iter().any(|ruling| {
            ruling.is_impossible || ruling.measured.is_some() && ruling.verdict != Verdict::Untestable
        })
    };
    let tested: Vec<&Judged> = judged.iter().filter(is_tested).collect();
    let expected: f64 =
        tested.iter().map(|it| it.rulings.iter().map(|ruling| ruling.risk).fold(0.0, f64::max)).sum();
    let most = match expected {
        0.0 => "none".to_owned(),
        _ => format!("at most about {}", format_fixed(expected, if expected < 0.1 { 2 } else { 1 })),
    };
    let chance =
        format!("Of {} tested, chance alone would contradict {most}.", counted(tested.len(), "claim"));
    (!tested.is_empty()).then_some(chance).into_iter().chain(best_reading(&tested)).collect()
}

fn best_reading(tested: &[&Judged]) -> Option<String> {
    let mut attempts = Vec::new();
    for (claim, Judged { rulings, .. }) in tested.iter().enumerate() {
        let each = protocols::of_readings(&rulings.iter().map(|ruling| &ruling.choices).collect::<Vec<_>>());
        attempts.extend(rulings.iter().zip(each).map(|(it, choices)| Attempt {
            claim,
            choices,
            holds: it.verdict.holds(),
        }));
    }
    let Some((ranked, count)) = protocols::rank(&attempts.iter().collect::<Vec<_>>(), &Choices::new()) else {
        return Some("The readings are too many to say which one fits the paper best.".to_owned());
    };
    let best = ranked.first().filter(|_| count > 1 && tested.len() > 1)?;
    let tied = ranked.iter().take_while(|other| other.holding == best.holding).count();
    let holding = format!("{} of them {}", best.holding, if best.holding == 1 { "holds" } else { "hold" });
    if tied == ranked.len() {
        return Some("No one reading fits the paper better than the others.".to_owned());
    }
    // Name only the choices that the best readings share, if those alone make a reading one of the best.
    let mut shared = best.choices.clone();
    shared
        .retain(|choice, value| ranked[..tied].iter().all(|other| other.choices.get(choice) == Some(value)));
    let is_enough = ranked[tied..].iter().all(|other| !protocols::agrees(&other.choices, &shared));
    let named = if is_enough { &shared } else { &best.choices };
    let reading: Vec<String> =
        named.iter().map(|(choice, value)| format!("{}={value}", choice.key)).collect();
    Some(format!("The reading that fits the paper best is {}: under it, {holding}.", reading.join(", ")))
}
