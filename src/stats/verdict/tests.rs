//! Expected values are hand arithmetic. tests/suite/calibration.rs holds the rule to real runs.

use proptest::prelude::*;

use super::*;

fn claim(text: &str, runs: usize) -> ValueClaim {
    ValueClaim {
        published: text.parse().unwrap(),
        runs: Some(runs),
        stat: Stat::Mean,
        tolerance: None,
        nearest_rival: None,
        range: (0.0, 1.0),
        higher_is_better: true,
        is_picked_by_another: false,
        is_objective: false,
    }
}

fn best_sse(text: &str, runs: usize) -> ValueClaim {
    let range = (0.0, f64::INFINITY);
    ValueClaim { stat: Stat::Best, range, higher_is_better: false, is_objective: true, ..claim(text, runs) }
}

/// Random runs: so many of each value, where more is better by `sign`.
fn runs(counts: &[(f64, usize)], sign: f64) -> Draws {
    let balls = counts.iter().flat_map(|&(value, n)| vec![Draw { value, merit: sign * value }; n]);
    Draws { present: balls.collect(), missing: 0, variation: Variation::Random }
}

fn ground(claim: ValueClaim, counts: &[(f64, usize)]) -> Ground {
    claim.judge(&runs(counts, if claim.higher_is_better { 1.0 } else { -1.0 })).ground
}

#[test]
fn the_urn_has_the_chances_that_counting_gives() {
    // Two draws from {0, 1} are 00, 11 or one of each, a third of the time each.
    let balls = runs(&[(0.0, 1), (1.0, 1)], 1.0).present;
    let chance = |stat, figure| Urn::new(&balls, stat, 2).predict(2, None).chance(|own| own == figure);
    assert!((chance(Stat::Best, 1.0) - 2.0 / 3.0).abs() < 1e-12);
    assert!((chance(Stat::Worst, 1.0) - 1.0 / 3.0).abs() < 1e-12);
    for (stat, figure) in [(Stat::Mean, 0.5), (Stat::Median, 1.0), (Stat::Sd, 0.5_f64.sqrt())] {
        assert!((chance(stat, figure) - 1.0 / 3.0).abs() < 0.03, "{stat:?}");
    }
    assert_eq!(Urn::new(&balls, Stat::Best, 2).figure(), 0.75);
}

#[test]
fn one_published_run_fits_the_range_of_ours_and_needs_39_to_be_ruled_out() {
    assert_eq!(ground(claim("89%", 1), &[(0.5, 999), (0.885, 1)]), Ground::Fits);
    assert_eq!(ground(claim("89%", 30), &[(0.5, 999), (0.885, 1)]), Ground::Far);
    let few = claim("89%", 1).judge(&runs(&[(0.5, 38)], 1.0));
    assert_eq!((few.ground, few.runs_needed), (Ground::TooFewRuns, Some(40)));
    assert_eq!(ground(claim("89%", 1), &[(0.5, 39)]), Ground::Far);
}

#[test]
fn a_best_beyond_all_our_runs_has_the_chance_of_m_in_n_plus_m() {
    assert_eq!(ground(best_sse("77.4000", 30), &[(78.85, 1169)]), Ground::TooFewRuns);
    assert_eq!(ground(best_sse("77.4000", 30), &[(78.85, 1170)]), Ground::Far);
    // A best that is worse than ours keeps its 2%, and needs few runs.
    assert_eq!(ground(best_sse("80.0000", 30), &[(78.85, 30)]), Ground::Near);
}

#[test]
fn only_a_stated_tolerance_turns_a_miss_into_the_same_result() {
    let ours = [(0.8933, 40)];
    assert_eq!(ground(claim("89.33%", 1), &ours), Ground::Matches);
    assert_eq!(ground(claim("91.00%", 1), &ours), Ground::Near);
    assert_eq!(ground(claim("92.00%", 1), &ours), Ground::Far);
    assert_eq!(ground(ValueClaim { nearest_rival: Some(0.92), ..claim("91.00%", 1) }, &ours), Ground::Far);
    assert_eq!(ground(ValueClaim { tolerance: Some(0.02), ..claim("91.00%", 1) }, &ours), Ground::Tolerated);
}

#[test]
fn equal_runs_prove_nothing_unless_they_are_exact() {
    assert_eq!(ground(claim("0.82", 30), &[(0.8933, 5)]), Ground::TooFewRuns);
    assert_eq!(ground(claim("0.89", 30), &[(0.8933, 5)]), Ground::Fits);
    let with =
        |text, variation| claim(text, 30).judge(&Draws { variation, ..runs(&[(0.8933, 1)], 1.0) }).ground;
    assert_eq!(
        [with("0.89", Variation::Exact), with("0.82", Variation::Exact)],
        [Ground::Matches, Ground::Far]
    );
    assert_eq!(with("0.82", Variation::OneOrder), Ground::OneOrder);
}

#[test]
fn runs_without_a_value_settle_nothing() {
    let gappy = |runs_with| claim("0.50", 1).judge(&Draws { missing: 2, ..runs(&[(0.5, runs_with)], 1.0) });
    assert_eq!(
        [18, 17, 0].map(|n| gappy(n).ground),
        [Ground::Matches, Ground::MissingRuns, Ground::MissingRuns]
    );
    assert_eq!((gappy(17).measured, gappy(0).measured), (Some(0.5), None));
}

#[test]
fn the_run_with_the_best_objective_need_not_have_the_best_score() {
    let balls = [vec![Draw { value: 0.6, merit: -1.0 }; 2000], vec![Draw { value: 0.9, merit: -2.0 }; 2000]];
    let draws = Draws { present: balls.concat(), missing: 0, variation: Variation::Random };
    let picked = |text| ValueClaim { stat: Stat::Best, is_picked_by_another: true, ..claim(text, 100) };
    assert_eq!(
        ["0.60", "0.90"].map(|text| picked(text).judge(&draws).ground),
        [Ground::Matches, Ground::Far]
    );
}

#[test]
fn figures_of_one_set_of_runs_must_agree() {
    use Impossibility::{Above, Below, OutOfOrder, TooNarrow, TooWide};
    let last = |figures: &[(Stat, &str)]| {
        let figures: Vec<(Stat, Published)> =
            figures.iter().map(|(stat, it)| (*stat, it.parse().unwrap())).collect();
        let (stat, published) = figures[figures.len() - 1];
        RunSet { figures, runs: Some(26), range: (0.0, 1.0), higher_is_better: true }
            .rules_out(stat, published)
    };
    assert_eq!([last(&[(Stat::Mean, "105%")]), last(&[(Stat::Mean, "100.0%")])], [Some(Above(1.0)), None]);
    assert_eq!(last(&[(Stat::Sd, "-0.1")]), Some(Below(0.0)));
    assert_eq!(last(&[(Stat::Mean, "0.90"), (Stat::Best, "0.88")]), Some(OutOfOrder(Stat::Mean)));
    assert_eq!(last(&[(Stat::Mean, "0.904"), (Stat::Best, "0.90")]), None);
    // The most is √(0.1 × 0.4 × 26/25) = 0.2040, and the least 0.4/√25 = 0.08.
    let sd =
        |sd| last(&[(Stat::Best, "0.9000"), (Stat::Mean, "0.8000"), (Stat::Worst, "0.4000"), (Stat::Sd, sd)]);
    assert!(matches!([sd("0.205"), sd("0.079")], [Some(TooWide(_)), Some(TooNarrow(_))]));
    assert_eq!([sd("0.204"), sd("0.080")], [None, None]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, ..crate::numeric::testing::config() })]

    #[test]
    fn figures_that_real_runs_gave_are_never_impossible(
        scores in prop::collection::vec(prop_oneof![Just(0.0), Just(0.893), Just(1.0), 0.0..1.0], 2..12),
        decimals in 1..5_usize,
    ) {
        let (mut scores, ours): (Vec<f64>, _) = (scores.clone(), Summary::of(&scores).unwrap());
        let values = [ours.mean, quantile(&mut scores, 0.5), ours.max, ours.min, ours.sd.unwrap()];
        let printed = values.map(|value| format!("{value:.decimals$}").parse().unwrap());
        let figures = [Stat::Mean, Stat::Median, Stat::Best, Stat::Worst, Stat::Sd].into_iter().zip(printed).collect();
        let set = RunSet { figures, runs: Some(ours.n), range: (0.0, 1.0), higher_is_better: true };
        for &(stat, published) in &set.figures {
            prop_assert_eq!(set.rules_out(stat, published), None);
        }
    }
}
