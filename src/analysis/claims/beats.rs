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
use crate::stats::{Evidence, Paired, Test, Variation, mean, rounding};

/// What the paired test against one rival shows of the claimed winner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Finding {
    Won,
    /// It is ahead, and its lead reaches the margin only when rounded as the paper prints it.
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
    /// The unit shown: points of a share, a percentage of the rival's score, or the bare index.
    pub unit: &'static str,
    /// How many of the metric's units make one of those.
    pub unit_size: f64,
    /// Whether it is a win that comes with a tiny cluster.
    pub rests_on_tiny_cluster: bool,
}

/// The paired test of the claimed winner against one rival. A claim's rivals are one family of tests.
struct RivalTest {
    finding: Finding,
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
        // Bonferroni's correction, so that the intervals against all the rivals hold together.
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
                let mut tests: Vec<RivalTest> = rivals
                    .iter()
                    .map(|&rival| compare(results, pairing, contest, matchup.case, rival))
                    .collect();
                tests.extend(contest.rivals.iter().filter(is_absent).map(|name| RivalTest::missing(name)));
                let is_contended = measure.is_time()
                    && !results.manifest.were_timed_alone(rivals.iter().chain([&matchup.case]));
                let ruling = rule(results, matchup.case, measure, contest, &tests, is_contended);
                rulings.push(Ruling { reading: choices.and(&of_rivals), choices: choices.clone(), ..ruling });
            }
        }
    }
    Ok(rulings)
}

impl RivalTest {
    fn missing(rival: &str) -> Self {
        Self {
            finding: Finding::MissingRuns,
            lead: None,
            label: rival.to_owned(),
            variation: Variation::Exact,
            has_more_clusters: false,
        }
    }
}

fn compare(results: &Results, pairing: Pairing, contest: &Contest, own: usize, rival: usize) -> RivalTest {
    let (measure, name) = (pairing.measure, &results.outline().algorithm(rival).name);
    let all = pairing.pairs(results, own, rival);
    let gains: Vec<(f64, f64)> =
        all.iter().flatten().map(|&(a, b)| (as_gain(measure, a), as_gain(measure, b))).collect();
    let scale = |score: f64| contest.margin.as_ref().map_or(1.0, |margin| margin.scale(measure, score));
    let (least, margin) = contest.margin.as_ref().map_or((0.0, 0.0), |it| (it.least(measure), it.size.value));
    let test_past = |margin: f64| {
        let shifted: Vec<(f64, f64)> = gains.iter().map(|&(a, b)| (a, b + margin * scale(b))).collect();
        pairing.run(results, own, &shifted)
    };
    let tests = if margin > 0.0 { [0.0, least, margin].map(test_past) } else { [test_past(0.0); 3] };
    let [Some(paired), Some(past_least), Some(past_margin)] = tests else {
        return RivalTest::missing(name);
    };

    let part = results.outline().dataset(own).judged_part(measure, pairing.part);
    let variation = variation(results, own, measure, part).max(variation(results, rival, measure, part));
    let has_one_order =
        [own, rival].iter().any(|&case| results.variation(case) == Variation::OneOrder) && !measure.is_time();
    let p = paired.p().map(|p| (p * contest.rivals.len() as f64).min(1.0));
    let finding = match 10 * paired.n >= 9 * all.len() {
        true => {
            classify(&paired, p, [&past_least, &past_margin], contest.alpha, variation != Variation::Random)
        }
        false => Finding::MissingRuns,
    };
    let score = gains.iter().map(|(_, rival)| rival.abs()).sum::<f64>() / gains.len() as f64;
    let (unit, unit_size) = match () {
        () if measure.is_share => (" points", 0.01),
        () if measure.range().1 == f64::INFINITY && score > 0.0 => ("%", score / 100.0),
        () => ("", 1.0),
    };
    // Means of the same scores, summed in another order, may differ in their last bits.
    let value = if paired.difference.abs() <= rounding(score) { 0.0 } else { paired.difference };
    let (interval, margin) = (paired.interval, margin * scale(score));
    let clusters = |case| mean(&results.values(case, "clusters", part)).map(f64::round);
    RivalTest {
        finding,
        lead: Some(Lead {
            rival: name.clone(),
            value,
            interval,
            margin,
            unit,
            unit_size,
            rests_on_tiny_cluster: false,
        }),
        // The p-value tests the lead against 0, so it says nothing of a margin. From too few pairs it misleads.
        label: match p.filter(|_| !matches!(finding, Finding::TooFewPairs | Finding::ShortOfMargin)) {
            Some(p) => format!("{name} (adjusted p {})", format_p(p)),
            None => name.clone(),
        },
        variation: if has_one_order { Variation::OneOrder } else { variation },
        has_more_clusters: clusters(own) > clusters(rival),
    }
}

/// Classifies the test of the lead, whose adjusted p-value is `p`. `past_least` tests the lead less the smallest
/// number that rounds to the margin, and `past_margin` the lead less the margin itself.
fn classify(
    paired: &Paired,
    p: Option<f64>,
    [past_least, past_margin]: [&Paired; 2],
    alpha: f64,
    is_exact: bool,
) -> Finding {
    let is_enough = |paired: &Paired| is_exact || paired.has_enough_pairs(alpha);
    // A difference that never varies is judged by its sign.
    let is_significant = p.is_none_or(|p| p < alpha) && paired.direction != 0.0;
    let ends = |test: &Paired| test.interval.unwrap_or((test.difference, test.difference));
    let (low, high) = ends(past_least);
    let has_margin = past_margin != paired;
    match () {
        () if is_significant && is_enough(paired) && paired.direction < 0.0 => Finding::Lost,
        () if has_margin && high < 0.0 && is_enough(past_least) => Finding::ShortOfMargin,
        () if paired.evidence == Evidence::Identical || is_exact && paired.differing == 0 => {
            Finding::Identical
        }
        () if !is_enough(paired) => Finding::TooFewPairs,
        () if !is_significant => Finding::Undecided,
        () if has_margin && low < 0.0 => Finding::AheadOnly,
        () if has_margin && ends(past_margin).0 < 0.0 => Finding::WonAsRounded,
        () => Finding::Won,
    }
}

fn rule(
    results: &Results,
    case: usize,
    measure: &Measure,
    contest: &Contest,
    tests: &[RivalTest],
    is_contended: bool,
) -> Ruling {
    let stand_in = results.outline().dataset(case).stand_in;
    let is_one_draw = |test: &RivalTest| test.variation == Variation::OneOrder;
    let is_loss =
        |it: &RivalTest| matches!(it.finding, Finding::Lost | Finding::ShortOfMargin) && !is_one_draw(it);
    let is_win = |it: &RivalTest| matches!(it.finding, Finding::Won | Finding::WonAsRounded);
    let (verdict, obstacle) = match () {
        () if is_contended => (Verdict::Inconclusive, Some(wording::NOT_TIMED_ALONE)),
        () if tests.iter().any(is_loss) => (Verdict::Contradicted, None),
        () if tests.iter().any(is_one_draw) => (Verdict::Inconclusive, Some(wording::ONE_ORDER)),
        () if tests.iter().all(|test| test.finding == Finding::Won) => (Verdict::Reproduced, None),
        () if tests.iter().all(is_win) => (Verdict::Consistent, None),
        () => (Verdict::Inconclusive, None),
    };
    let tiny = tiny_cluster(results, case)
        .filter(|_| verdict == Verdict::Reproduced && measure.rewards_tiny_clusters());
    let is_unfair = verdict.holds() && measure.is_objective() && tests.iter().any(|it| it.has_more_clusters);
    let caveat = match &tiny {
        Some(runs) => format!(", but with a tiny cluster in {runs}"),
        None if is_unfair => format!(", but with more clusters, which alone lowers the {}", measure.name),
        None => String::new(),
    };
    let on = if stand_in { "On stand-in data, it" } else { "It" };
    let reason =
        obstacle.map_or_else(|| format!("{on} {}{caveat}.", reason(tests, contest.alpha)), str::to_owned);
    let leads = tests.iter().filter_map(|test| test.lead.as_ref());
    let closest = leads.min_by(|a, b| (a.value - a.margin).total_cmp(&(b.value - b.margin)));
    let is_at_risk = obstacle.is_none() && tests.iter().any(|test| test.variation == Variation::Random);
    Ruling {
        measured: closest.map(|lead| lead.value),
        interval: closest.and_then(|lead| lead.interval),
        lead: closest.map(|lead| Lead { rests_on_tiny_cluster: tiny.is_some(), ..lead.clone() }),
        way_out: obstacle.unwrap_or_default().to_owned(),
        cases: vec![case],
        // The test is two-sided, and only one of its tails contradicts the claim.
        risk: f64::from(is_at_risk) * contest.alpha / 2.0,
        ..Ruling::new(verdict, reason, stand_in)
    }
}

/// What happened against each rival, the worst first.
fn reason(tests: &[RivalTest], alpha: f64) -> String {
    let few = format!(
        " in fewer than the {} pairs of runs that could rule out chance",
        Paired::pairs_needed(alpha)
    );
    let wordings = [
        (Finding::Lost, "is worse than", ""),
        (Finding::ShortOfMargin, "falls short of the margin over", ""),
        (Finding::MissingRuns, "has too few complete pairs of runs with", ""),
        (Finding::TooFewPairs, "differs from", &few),
        (Finding::Identical, "scores the same as", " in every repeat"),
        (Finding::Undecided, "does not differ significantly from", ""),
        (Finding::AheadOnly, "is better than", ", but perhaps by less than the margin"),
        (Finding::WonAsRounded, "is better than", ", by a lead that rounds to the margin"),
        (Finding::Won, "is better than", ""),
    ];
    let clause = |(finding, before, after): (Finding, &str, &str)| {
        let own = tests.iter().filter(|test| test.finding == finding);
        let names = listed(own.map(|test| &test.label));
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

    fn found(leads: &[f64], margin: f64, is_exact: bool) -> Finding {
        let test = |margin| {
            Test::PairedT.run(&leads.iter().map(|&it| (it, margin)).collect::<Vec<_>>(), 0.0, 0.95).unwrap()
        };
        classify(&test(0.0), test(0.0).p(), [&test((margin - 0.01).max(0.0)), &test(margin)], 0.05, is_exact)
    }

    #[test]
    fn a_finding_goes_by_significance_and_margin() {
        // The mean is 5, and its interval ± 1.96.
        let ahead = [3.0, 4.0, 5.0, 6.0, 7.0];
        let by_margin = [0.0, 3.0, 5.5, 8.0].map(|margin| found(&ahead, margin, false));
        assert_eq!(by_margin, [Finding::Won, Finding::Won, Finding::AheadOnly, Finding::ShortOfMargin]);
        assert_eq!(found(&ahead.map(|lead| -lead), 0.0, false), Finding::Lost);
        assert_eq!(found(&ahead.map(|lead| lead - 5.5), 0.0, false), Finding::Undecided);
    }

    #[test]
    fn a_few_equal_differences_count_only_if_they_are_exact() {
        assert_eq!(
            [found(&[0.1; 4], 0.0, false), found(&[0.1; 5], 0.0, false)],
            [Finding::TooFewPairs, Finding::Won]
        );
        assert_eq!(found(&[0.37, 0.371], 0.0, false), Finding::TooFewPairs);
        let exact = [(0.1, 0.0), (0.1, 0.105), (0.1, 0.2), (-0.1, 0.0), (0.0, 0.0)]
            .map(|(lead, margin)| found(&[lead], margin, true));
        assert_eq!(
            exact,
            [Finding::Won, Finding::WonAsRounded, Finding::ShortOfMargin, Finding::Lost, Finding::Identical]
        );
    }
}
