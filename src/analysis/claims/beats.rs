//! Claims that one algorithm beats others.

use super::{Ruling, metric_choice, wording};
use crate::Result;
use crate::analysis::cautions::tiny_cluster;
use crate::analysis::comparisons::Pairing;
use crate::analysis::listed;
use crate::analysis::sample::{as_gain, variation};
use crate::exhibit::{Verdict, format_number, format_p};
use crate::experiment::{Contest, Measure, Subject};
use crate::runner::Results;
use crate::stats::{Evidence, Paired, Test, Variation, mean};

/// How the claimed winner fares against one rival.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Showing {
    Won,
    /// It is ahead, by so much that the margin could be its lead, rounded up.
    WonAsRounded,
    Lost,
    /// Its lead is surely less than the margin.
    ShortOfMargin,
    /// It is ahead, but perhaps by less than the margin.
    AheadOnly,
    Undecided,
    Identical,
    /// So few pairs differ that they could all go one way by chance.
    TooFewPairs,
    /// Over a tenth of the repeats lack a value on one side.
    MissingRuns,
}

/// A lead over one rival, where more is better.
#[derive(Clone)]
pub struct Lead {
    pub rival: String,
    /// In the metric's units, as are the interval and the margin.
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub margin: f64,
    /// What a reader takes in best: points of a share, a percentage of the rival's score, or the bare index.
    pub unit: &'static str,
    /// How many of the metric's units make one of those.
    pub unit_size: f64,
    /// Whether it is a win that comes with a tiny cluster.
    pub rests_on_tiny_cluster: bool,
}

/// The claimed winner against one rival.
struct Meeting {
    showing: Showing,
    lead: Option<Lead>,
    /// The rival's name, with the p-value if there is one.
    label: String,
    variation: Variation,
    /// Whether it has more clusters than the rival, which is enough to lower an objective.
    has_more_clusters: bool,
}

pub fn judge(results: &Results, subject: &Subject, contest: &Contest) -> Result<Vec<Ruling>> {
    let (matchups, mut rulings) =
        (results.outline().matchups(subject.selection(), &contest.rivals), Vec::new());
    for name in &subject.metrics {
        let measure = &results.outline().measure(name)?;
        let level = 1.0 - contest.alpha / contest.rivals.len() as f64;
        // One run that another program held up would swamp a mean of times, and barely moves their ranks.
        let test = contest.test.unwrap_or(if measure.is_time() { Test::Wilcoxon } else { Test::PairedT });
        let pairing = Pairing { measure, part: subject.part, test, level };
        for matchup in &matchups {
            let choices = metric_choice(&subject.metrics, name).and(&matchup.point);
            let is_absent = |name: &&String| {
                matchup.rivals.iter().all(|(it, _)| results.outline().algorithm(*it).name != **name)
            };
            for (of_rivals, rivals) in matchup.readings() {
                let mut meetings: Vec<Meeting> = rivals
                    .iter()
                    .map(|&rival| meet(results, pairing, contest, matchup.case, rival))
                    .collect();
                meetings.extend(contest.rivals.iter().filter(is_absent).map(|name| Meeting::missing(name)));
                let is_alone = |case: &usize| results.manifest.timed_alone.contains(case);
                let is_crowded = measure.is_time() && !rivals.iter().chain([&matchup.case]).all(is_alone);
                let ruling = rule(results, matchup.case, measure, contest, &meetings, is_crowded);
                rulings.push(Ruling { reading: choices.and(&of_rivals), choices: choices.clone(), ..ruling });
            }
        }
    }
    Ok(rulings)
}

impl Meeting {
    fn missing(rival: &str) -> Self {
        Self {
            showing: Showing::MissingRuns,
            lead: None,
            label: rival.to_owned(),
            variation: Variation::Exact,
            has_more_clusters: false,
        }
    }
}

fn meet(results: &Results, pairing: Pairing, contest: &Contest, own: usize, rival: usize) -> Meeting {
    let (measure, name) = (pairing.measure, &results.outline().algorithm(rival).name);
    let all = pairing.pairs(results, own, rival);
    let gains: Vec<(f64, f64)> =
        all.iter().flatten().map(|&(a, b)| (as_gain(measure, a), as_gain(measure, b))).collect();
    let scale = |score: f64| contest.margin.as_ref().map_or(1.0, |margin| margin.scale(measure, score));
    let (least, margin) = contest.margin.as_ref().map_or((0.0, 0.0), |it| (it.least(measure), it.size.value));
    let test_past = |margin: f64| {
        let handicapped: Vec<(f64, f64)> = gains.iter().map(|&(a, b)| (a, b + margin * scale(b))).collect();
        pairing.run(results, own, &handicapped)
    };
    let [Some(paired), Some(past_least), Some(past_margin)] = [0.0, least, margin].map(test_past) else {
        return Meeting::missing(name);
    };

    let part = results.outline().dataset(own).judged_part(measure, pairing.part);
    let variation = variation(results, own, measure, part).max(variation(results, rival, measure, part));
    let has_one_order =
        [own, rival].iter().any(|&case| results.variation(case) == Variation::OneOrder) && !measure.is_time();
    let p = paired.p().map(|p| (p * contest.rivals.len() as f64).min(1.0));
    let showing = match 10 * paired.n >= 9 * all.len() {
        true => {
            showing(&paired, p, [&past_least, &past_margin], contest.alpha, variation != Variation::Random)
        }
        false => Showing::MissingRuns,
    };
    let score = gains.iter().map(|(_, rival)| rival.abs()).sum::<f64>() / gains.len() as f64;
    let (unit, unit_size) = match () {
        () if measure.is_share => (" points", 0.01),
        () if measure.range().1 == f64::INFINITY && score > 0.0 => ("%", score / 100.0),
        () => ("", 1.0),
    };
    let (value, interval, margin) = (paired.difference, paired.interval, margin * scale(score));
    let clusters = |case| mean(&results.values(case, "clusters", part)).map(f64::round);
    Meeting {
        showing,
        lead: Some(Lead {
            rival: name.clone(),
            value,
            interval,
            margin,
            unit,
            unit_size,
            rests_on_tiny_cluster: false,
        }),
        // The p-value is of the lead alone, and from too few pairs it would only mislead.
        label: match p.filter(|_| !matches!(showing, Showing::TooFewPairs | Showing::ShortOfMargin)) {
            Some(p) => format!("{name} (adjusted p {})", format_p(p)),
            None => name.clone(),
        },
        variation: if has_one_order { Variation::OneOrder } else { variation },
        has_more_clusters: clusters(own) > clusters(rival),
    }
}

/// What the test of the lead shows, with its adjusted `p`. The two other tests are of the lead past the least
/// that rounds to the margin, and past the margin itself.
fn showing(
    paired: &Paired,
    p: Option<f64>,
    [past_least, past_margin]: [&Paired; 2],
    alpha: f64,
    is_exact: bool,
) -> Showing {
    let is_enough = |paired: &Paired| is_exact || paired.has_enough_pairs(alpha);
    // A difference that never varies is judged by its sign.
    let is_significant = p.is_none_or(|p| p < alpha) && paired.direction != 0.0;
    let ends = |test: &Paired| test.interval.unwrap_or((test.difference, test.difference));
    let (low, high) = ends(past_least);
    let has_margin = past_margin != paired;
    match () {
        () if is_significant && is_enough(paired) && paired.direction < 0.0 => Showing::Lost,
        () if has_margin && high < 0.0 && is_enough(past_least) => Showing::ShortOfMargin,
        () if paired.evidence == Evidence::Identical || is_exact && paired.differing == 0 => {
            Showing::Identical
        }
        () if !is_enough(paired) => Showing::TooFewPairs,
        () if !is_significant => Showing::Undecided,
        () if has_margin && low < 0.0 => Showing::AheadOnly,
        () if has_margin && ends(past_margin).0 < 0.0 => Showing::WonAsRounded,
        () => Showing::Won,
    }
}

fn rule(
    results: &Results,
    case: usize,
    measure: &Measure,
    contest: &Contest,
    meetings: &[Meeting],
    is_crowded: bool,
) -> Ruling {
    let stand_in = results.outline().dataset(case).stand_in;
    let is_one_draw = |meeting: &Meeting| meeting.variation == Variation::OneOrder;
    let is_loss =
        |it: &Meeting| matches!(it.showing, Showing::Lost | Showing::ShortOfMargin) && !is_one_draw(it);
    let is_win = |it: &Meeting| matches!(it.showing, Showing::Won | Showing::WonAsRounded);
    let (verdict, obstacle) = match () {
        () if is_crowded => (Verdict::Inconclusive, Some(wording::CROWDED)),
        () if meetings.iter().any(is_loss) => (Verdict::Contradicted, None),
        () if meetings.iter().any(is_one_draw) => (Verdict::Inconclusive, Some(wording::ONE_ORDER)),
        () if meetings.iter().all(|meeting| meeting.showing == Showing::Won) => (Verdict::Reproduced, None),
        () if meetings.iter().all(is_win) => (Verdict::Consistent, None),
        () => (Verdict::Inconclusive, None),
    };
    let tiny = tiny_cluster(results, case)
        .filter(|_| verdict == Verdict::Reproduced && measure.rewards_tiny_clusters());
    let is_unfair =
        verdict.holds() && measure.is_objective() && meetings.iter().any(|it| it.has_more_clusters);
    let caveat = match &tiny {
        Some(runs) => format!(", but with a tiny cluster in {runs}"),
        None if is_unfair => format!(", but with more clusters, which alone lowers the {}", measure.name),
        None => String::new(),
    };
    let on = if stand_in { "On stand-in data, it" } else { "It" };
    let reason =
        obstacle.map_or_else(|| format!("{on} {}{caveat}.", reason(meetings, contest.alpha)), str::to_owned);
    let leads = meetings.iter().filter_map(|meeting| meeting.lead.as_ref());
    let closest = leads.min_by(|a, b| (a.value - a.margin).total_cmp(&(b.value - b.margin)));
    let is_at_risk =
        obstacle.is_none() && meetings.iter().any(|meeting| meeting.variation == Variation::Random);
    Ruling {
        measured: closest.map(|lead| lead.value),
        interval: closest.and_then(|lead| lead.interval),
        lead: closest.map(|lead| Lead { rests_on_tiny_cluster: tiny.is_some(), ..lead.clone() }),
        way_out: obstacle.unwrap_or_default().to_owned(),
        risk: f64::from(is_at_risk) * contest.alpha / 2.0,
        ..Ruling::new(verdict, reason, stand_in)
    }
}

/// What happened against each rival, the worst first.
fn reason(meetings: &[Meeting], alpha: f64) -> String {
    let few = format!(
        " in fewer than the {} pairs of runs that could rule out chance",
        Paired::pairs_needed(alpha)
    );
    let wordings = [
        (Showing::Lost, "is worse than", ""),
        (Showing::ShortOfMargin, "falls short of the margin over", ""),
        (Showing::MissingRuns, "has too few complete pairs of runs with", ""),
        (Showing::TooFewPairs, "differs from", &few),
        (Showing::Identical, "scores the same as", " in every repeat"),
        (Showing::Undecided, "does not differ significantly from", ""),
        (Showing::AheadOnly, "is better than", ", but perhaps by less than the margin"),
        (Showing::WonAsRounded, "is better than", ", by a lead that rounds to the margin"),
        (Showing::Won, "is better than", ""),
    ];
    let clause = |(showing, before, after): (Showing, &str, &str)| {
        let own = meetings.iter().filter(|meeting| meeting.showing == showing);
        let names = listed(own.map(|meeting| &meeting.label));
        (!names.is_empty()).then(|| format!("{before} {names}{after}"))
    };
    wordings.into_iter().filter_map(clause).collect::<Vec<_>>().join(", and ")
}

impl Lead {
    /// A lead of this size in its unit, to two digits or to a whole number. Beside a margin it has three.
    fn size(&self, value: f64) -> String {
        let size = value.abs() / self.unit_size;
        let (decimals, least_whole) = if self.margin > 0.0 { (2, 100.0) } else { (1, 10.0) };
        let rounded = if size >= least_whole {
            size.round()
        } else {
            format!("{size:.decimals$e}").parse().unwrap_or(size)
        };
        format_number(rounded)
    }

    /// Such as "1.2 points ahead of pam".
    pub fn words(&self) -> String {
        let (size, unit, rival) = (self.size(self.value), self.unit, &self.rival);
        match self.value {
            0.0 => format!("level with {rival}"),
            value if value > 0.0 => format!("{size}{unit} ahead of {rival}"),
            _ => format!("{size}{unit} behind {rival}"),
        }
    }

    /// The range from this lead to a `greater` one.
    pub fn up_to(&self, greater: &Self) -> String {
        let side = |value: f64| if value < 0.0 { "behind" } else { "ahead" };
        let [low, high] = [self, greater].map(|lead| (lead.size(lead.value), lead.unit, side(lead.value)));
        match () {
            () if low == high => format!("{}{} {}", low.0, low.1, low.2),
            () if (low.1, low.2) != (high.1, high.2) => {
                format!("{}{} {} to {}{} {}", low.0, low.1, low.2, high.0, high.1, high.2)
            }
            () if self.value < 0.0 => format!("{} to {}{} behind", high.0, low.0, low.1),
            () => format!("{} to {}{} ahead", low.0, high.0, low.1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(leads: &[f64], margin: f64, is_exact: bool) -> Showing {
        let test = |margin| {
            Test::PairedT.run(&leads.iter().map(|&it| (it, margin)).collect::<Vec<_>>(), 0.0, 0.95).unwrap()
        };
        showing(&test(0.0), test(0.0).p(), [&test((margin - 0.01).max(0.0)), &test(margin)], 0.05, is_exact)
    }

    #[test]
    fn a_showing_goes_by_significance_and_margin() {
        // The mean is 5, and its interval ± 1.96.
        let ahead = [3.0, 4.0, 5.0, 6.0, 7.0];
        let by_margin = [0.0, 3.0, 5.5, 8.0].map(|margin| shown(&ahead, margin, false));
        assert_eq!(by_margin, [Showing::Won, Showing::Won, Showing::AheadOnly, Showing::ShortOfMargin]);
        assert_eq!(shown(&ahead.map(|lead| -lead), 0.0, false), Showing::Lost);
        assert_eq!(shown(&ahead.map(|lead| lead - 5.5), 0.0, false), Showing::Undecided);
    }

    #[test]
    fn a_few_equal_differences_count_only_if_they_are_exact() {
        assert_eq!(
            [shown(&[0.1; 4], 0.0, false), shown(&[0.1; 5], 0.0, false)],
            [Showing::TooFewPairs, Showing::Won]
        );
        assert_eq!(shown(&[0.37, 0.371], 0.0, false), Showing::TooFewPairs);
        let exact = [(0.1, 0.0), (0.1, 0.105), (0.1, 0.2), (-0.1, 0.0), (0.0, 0.0)]
            .map(|(lead, margin)| shown(&[lead], margin, true));
        assert_eq!(
            exact,
            [Showing::Won, Showing::WonAsRounded, Showing::ShortOfMargin, Showing::Lost, Showing::Identical]
        );
    }
}
