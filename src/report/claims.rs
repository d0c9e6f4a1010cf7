//! Claims gathered from their lines, and counted.

use std::collections::BTreeMap;

use super::text::join_present;
use crate::exhibit::{Cell, ClaimLine, Heading, Table, Verdict};
use crate::input::counted;

/// What marks a verdict reached on data that is not the paper's.
pub const STAND_IN: &str = "stand-in data";

/// A claim with all its readings, of which there is at least one.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub readings: &'a [ClaimLine],
}

/// What a claim's readings add up to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Agreed(Verdict),
    Mixed,
}

/// How many claims or readings came out one way.
#[derive(Default)]
pub struct Count {
    pub all: usize,
    pub stand_in: usize,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agreed(verdict) => verdict.name(),
            Self::Mixed => "decided by the reading",
        }
    }
}

impl<'a> Claim<'a> {
    pub fn all(lines: &'a [ClaimLine]) -> Vec<Self> {
        lines.chunk_by(|a, b| a.id == b.id).map(|readings| Self { readings }).collect()
    }

    /// The claims as they are shown: the values of one published table go together.
    pub fn shown(lines: &'a [ClaimLine]) -> Vec<Self> {
        let together = |a: &ClaimLine, b: &ClaimLine| {
            a.id == b.id || (!a.subject.is_empty() && (&a.says, &a.source) == (&b.says, &b.source))
        };
        lines.chunk_by(together).map(|readings| Self { readings }).collect()
    }

    /// How many values it has, if it is a published table.
    pub fn values(self) -> Option<usize> {
        Some(Self::all(self.readings).len()).filter(|&values| values > 1)
    }

    /// The published figure and ours, over all its lines.
    pub fn figures(self) -> [String; 2] {
        match (self.values(), self.readings) {
            (Some(values), _) => [counted(values, "value"), String::new()],
            (None, [only]) => [only.published.clone(), only.measured.clone()],
            (None, _) => [self.first().published.clone(), self.first().span.clone()],
        }
    }

    /// Which choices decide, for each of its values for which some do.
    pub fn decided_by(self) -> String {
        let decided =
            Self::all(self.readings).into_iter().map(Self::first).filter(|it| !it.decided_by.is_empty());
        let of = |line: &ClaimLine| {
            join_present(&[self.values().map_or("", |_| &line.subject), &line.decided_by], ": ")
        };
        decided.map(of).collect::<Vec<_>>().join(" ")
    }

    pub fn first(self) -> &'a ClaimLine {
        &self.readings[0]
    }

    pub fn outcome(self) -> Outcome {
        let verdict = self.first().verdict;
        let agreed = self.readings.iter().all(|line| line.verdict == verdict);
        if agreed { Outcome::Agreed(verdict) } else { Outcome::Mixed }
    }

    pub fn stand_in(self) -> bool {
        self.readings.iter().any(|line| line.stand_in)
    }

    /// Its readings, counted by verdict.
    pub fn tally(self) -> BTreeMap<Outcome, Count> {
        count(self.readings.iter().map(|line| (Outcome::Agreed(line.verdict), line.stand_in)))
    }
}

/// Claims, counted by outcome.
pub fn tally(claims: &[Claim]) -> BTreeMap<Outcome, Count> {
    count(claims.iter().map(|claim| (claim.outcome(), claim.stand_in())))
}

fn count(outcomes: impl Iterator<Item = (Outcome, bool)>) -> BTreeMap<Outcome, Count> {
    let mut counts = BTreeMap::<Outcome, Count>::new();
    for (outcome, stand_in) in outcomes {
        let count = counts.entry(outcome).or_default();
        count.all += 1;
        count.stand_in += usize::from(stand_in);
    }
    counts
}

/// The tally as a sentence.
pub fn summary(claims: &[Claim]) -> String {
    let phrase = |(outcome, count): (Outcome, Count)| match count.stand_in {
        0 => format!("{} {}", count.all, outcome.name()),
        some => format!("{} {} ({some} on {STAND_IN})", count.all, outcome.name()),
    };
    let phrases: Vec<String> = tally(claims).into_iter().map(phrase).collect();
    format!("{}: {}.", counted(claims.len(), "claim"), phrases.join(", "))
}

/// The verdicts as a table, a row for each claim and reading.
pub fn table(lines: &[ClaimLine]) -> Table {
    let claims = Claim::all(lines);
    let has_readings = lines.iter().any(|line| !line.reading.is_empty());
    let reading = has_readings.then_some("Reading");
    let columns = ["Claim"].into_iter().chain(reading).chain(["Published", "Ours", "Verdict", "Reason"]);
    let row = |line: &ClaimLine| {
        let source = if line.source.is_empty() { String::new() } else { format!("({})", line.source) };
        let claim = join_present(&[&join_present(&[&line.id, &line.says], ": "), &source], " ");
        let verdict = join_present(&[line.verdict.name(), if line.stand_in { STAND_IN } else { "" }], " on ");
        let rest = [line.published.clone(), line.measured.clone(), verdict, line.reason.clone()];
        let reading = has_readings.then(|| line.reading.clone());
        [claim].into_iter().chain(reading).chain(rest).map(Cell::Text).collect()
    };
    let heading = Heading::new("verdicts", "Verdicts", summary(&claims));
    let mut table = Table::new(heading, columns, lines.iter().map(row));
    let decided = claims.iter().map(|claim| claim.first()).filter(|line| !line.decided_by.is_empty());
    table.notes = decided.map(|line| format!("{}: {}", line.id, line.decided_by)).collect();
    table
}
