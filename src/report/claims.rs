//! Claims gathered from their lines, and counted.

use std::collections::BTreeMap;

use super::text::join_present;
use crate::exhibit::{Axis, Cell, Chart, ClaimLine, Figure, Heading, Panel, Strip, Table, Verdict};
use crate::input::counted;

/// What marks a verdict reached on data that is not the paper's.
pub const STAND_IN: &str = "stand-in data";

/// The most claims in the figure.
const MOST_STRIPS: usize = 150;
/// The most readings of one of them that are drawn.
const MOST_BANDS: usize = 40;

/// A claim with all its readings, of which there is at least one.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub readings: &'a [ClaimLine],
}

/// What a claim's readings add up to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overall {
    Agreed(Verdict),
    Mixed,
}

/// How many claims or readings came out one way.
#[derive(Default)]
pub struct Count {
    pub all: usize,
    pub stand_in: usize,
}

impl Overall {
    /// How much it should concern a reader. It is 0 for what holds, or cannot be tested.
    pub fn severity(self) -> u8 {
        match self {
            Self::Agreed(Verdict::Contradicted) => 4,
            Self::Agreed(Verdict::Close) => 3,
            Self::Mixed => 2,
            Self::Agreed(Verdict::Inconclusive) => 1,
            Self::Agreed(_) => 0,
        }
    }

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
            a.id == b.id
                || (a.is_quoted && !a.subject.is_empty() && (&a.says, &a.source) == (&b.says, &b.source))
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

    /// What it is called where there is little room, among `all` the claims.
    pub fn name(self, all: &[Self]) -> &'a str {
        let first = self.first();
        let shares_words =
            all.iter().any(|other| other.first().says == first.says && other.first().id != first.id);
        let is_value = first.placing.is_none_or(|placing| !placing.is_threshold);
        let takes_subject = if first.is_quoted { shares_words } else { is_value };
        if takes_subject && !first.subject.is_empty() { &first.subject } else { &first.says }
    }

    /// Our figure over its readings, or in how many it holds if that is what differs.
    pub fn ours(self) -> String {
        let all = self.readings.len();
        let holding = self.readings.iter().filter(|line| line.verdict.holds()).count();
        let failing = self.readings.iter().filter(|line| line.verdict == Verdict::Contradicted).count();
        match (self.overall(), holding, failing) {
            (Overall::Mixed, 1.., 0) => format!("holds in {holding} of {all}"),
            (Overall::Mixed, 0, 1..) => format!("fails in {failing} of {all}"),
            (Overall::Mixed, 1.., 1..) => format!("holds in {holding} of {all}, fails in {failing}"),
            _ => self.first().span.clone(),
        }
    }

    /// Whether arithmetic alone rules it out.
    pub fn is_impossible(self) -> bool {
        self.readings.iter().all(|line| line.is_impossible)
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

    pub fn overall(self) -> Overall {
        let verdict = self.first().verdict;
        let agreed = self.readings.iter().all(|line| line.verdict == verdict);
        if agreed { Overall::Agreed(verdict) } else { Overall::Mixed }
    }

    pub fn stand_in(self) -> bool {
        self.readings.iter().any(|line| line.stand_in)
    }

    /// Its readings, counted by verdict.
    pub fn tally(self) -> BTreeMap<Overall, Count> {
        count(self.readings.iter().map(|line| (Overall::Agreed(line.verdict), line.stand_in)))
    }
}

/// Claims, counted by their overall verdict.
pub fn tally(claims: &[Claim]) -> BTreeMap<Overall, Count> {
    count(claims.iter().map(|claim| (claim.overall(), claim.stand_in())))
}

fn count(overalls: impl Iterator<Item = (Overall, bool)>) -> BTreeMap<Overall, Count> {
    let mut counts = BTreeMap::<Overall, Count>::new();
    for (overall, stand_in) in overalls {
        let count = counts.entry(overall).or_default();
        count.all += 1;
        count.stand_in += usize::from(stand_in);
    }
    counts
}

/// The tally as a sentence.
pub fn summary(claims: &[Claim]) -> String {
    let is_all_stand_in = claims.iter().all(|claim| claim.stand_in());
    let phrase = |(overall, count): (Overall, Count)| match count.stand_in {
        some if some > 0 && !is_all_stand_in => {
            format!("{} {} ({some} on {STAND_IN})", count.all, overall.name())
        }
        _ => format!("{} {}", count.all, overall.name()),
    };
    let phrases: Vec<String> = tally(claims).into_iter().map(phrase).collect();
    let on = if is_all_stand_in { format!(" on {STAND_IN}") } else { String::new() };
    format!("{}{on}: {}.", counted(claims.len(), "claim"), phrases.join(", "))
}

/// The claims that our runs test, each with the published value against our band, if there are any.
pub fn figure(lines: &[ClaimLine]) -> Option<Figure> {
    let all = Claim::all(lines);
    let mut drawn: Vec<Claim> =
        all.iter().copied().filter(|it| it.readings.iter().any(|line| line.placing.is_some())).collect();
    let (tested, untested) = (drawn.len(), all.len() - drawn.len());
    if tested > MOST_STRIPS {
        drawn.sort_by_key(|claim| std::cmp::Reverse(claim.overall().severity()));
        drawn.truncate(MOST_STRIPS);
    }
    let strip = |claim: &Claim| {
        let placings = || claim.readings.iter().filter_map(|line| line.placing);
        let (first, line) = (placings().next()?, claim.first());
        Some(Strip {
            name: claim.name(&all).to_owned(),
            verdict: (claim.overall() != Overall::Mixed).then_some(line.verdict),
            published: first.published,
            is_threshold: first.is_threshold,
            ours: placings().step_by(claim.readings.len().div_ceil(MOST_BANDS)).map(|it| it.ours).collect(),
            published_text: if line.published.is_empty() {
                "ahead".to_owned()
            } else {
                line.published.clone()
            },
            ours_text: line.span.clone(),
        })
    };
    let strips: Vec<Strip> = drawn.iter().filter_map(strip).collect();
    let sentences = [
        (true, "Each row has a scale of its own.".to_owned()),
        (strips.iter().any(|it| !it.is_threshold), "A value's band is what runs like ours would give the paper, 19 times in 20; for a single run, it is the range of ours.".to_owned()),
        (strips.iter().any(|it| it.is_threshold), "A lead's band is its confidence interval.".to_owned()),
        (strips.iter().any(|it| it.ours.len() > 1), "Each reading has a band.".to_owned()),
        (tested > MOST_STRIPS, format!("These are the gravest {MOST_STRIPS} of {tested}.")),
        (untested > 0, format!("Not drawn: {} that our runs do not test.", counted(untested, "claim"))),
    ];
    let caption: Vec<String> =
        sentences.into_iter().filter_map(|(is_due, text)| is_due.then_some(text)).collect();
    let badge = drawn.iter().any(|claim| claim.stand_in()).then(|| STAND_IN.to_owned());
    let heading = Heading {
        badge,
        ..Heading::new("verdicts-figure", "The claims against our runs", caption.join(" "))
    };
    let unnamed = || Axis::Plain(String::new());
    (tested > 0)
        .then(|| Figure { heading, panels: vec![Panel::new(unnamed(), unnamed(), Chart::Strips(strips))] })
}

/// The verdicts as a table, a row for each claim and reading.
pub fn table(lines: &[ClaimLine]) -> Table {
    let claims = Claim::all(lines);
    let has_readings = lines.iter().any(|line| !line.reading.is_empty());
    let reading = has_readings.then_some("Reading");
    let columns = ["Claim"].into_iter().chain(reading).chain(["Published", "Ours", "Verdict", "Reason"]);
    let row = |line: &ClaimLine| {
        let source = join_present(&[&line.source, &line.statistic], "; ");
        let source = if source.is_empty() { source } else { format!("({source})") };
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
