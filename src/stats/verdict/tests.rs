use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

fn claim(text: &str, runs: usize) -> ValueClaim {
    ValueClaim {
        published: text.parse().unwrap(),
        runs,
        tolerance: None,
        nearest_rival: None,
        stat: Stat::Mean,
        higher_is_better: true,
        deterministic: false,
    }
}

/// Mean 0.5, s = 0.0158. With m = 5, luck is 2.776 · s · √0.4 = 0.0278, and the 90% interval is ± 0.0151.
const RUNS: [f64; 5] = [0.48, 0.49, 0.50, 0.51, 0.52];

#[test]
fn each_rule_fires_where_hand_arithmetic_says() {
    let rule = |claim: ValueClaim| claim.judge(&RUNS, 0).rule;
    assert_eq!(rule(claim("0.5", 5)), Rule::WithinTolerance);
    assert_eq!(rule(ValueClaim { tolerance: Some(0.0147), ..claim("0.500", 5) }), Rule::WithinTolerance);
    assert_eq!(rule(ValueClaim { tolerance: Some(0.0145), ..claim("0.500", 5) }), Rule::WithinBand);
    assert_eq!(rule(claim("0.528", 5)), Rule::WithinBand);
    assert_eq!(rule(claim("0.529", 5)), Rule::Undecided);
    assert_eq!(rule(claim("0.539", 5)), Rule::Undecided);
    assert_eq!(rule(claim("0.540", 5)), Rule::BeyondBand);
    assert_eq!(rule(ValueClaim { nearest_rival: Some(0.537), ..claim("0.535", 5) }), Rule::BeyondBand);
}

#[test]
fn one_published_run_may_be_our_luckiest() {
    let mut values = vec![0.5; 99];
    values.push(0.885);
    let judgement = claim("89%", 1).judge(&values, 0);
    assert_eq!((judgement.rule, judgement.verdict), (Rule::WithinRange, Verdict::Consistent));
    assert_eq!(judgement.reaching, 1);
    assert_eq!(claim("89%", 30).judge(&values, 0).verdict, Verdict::Contradicted);
    assert_eq!(ValueClaim { higher_is_better: false, ..claim("0.6", 1) }.judge(&values, 0).reaching, 99);
}

#[test]
fn too_few_runs_settle_nothing() {
    assert_eq!(claim("0.50", 1).judge(&[0.5; 9], 1).verdict, Verdict::Reproduced);
    let gappy = claim("0.50", 1).judge(&[0.5; 8], 1);
    assert_eq!((gappy.rule, gappy.measured), (Rule::MissingRuns, Some(0.5)));
    let empty = claim("0.50", 1).judge(&[], 0);
    assert_eq!((empty.verdict, empty.measured), (Verdict::Inconclusive, None));
    assert_eq!(claim("0.50", 1).judge(&[0.5], 0).rule, Rule::OneRandomRun);
}

#[test]
fn one_run_of_a_deterministic_algorithm_is_enough() {
    let exact = ValueClaim { deterministic: true, ..claim("0.50", 1) };
    let near = exact.judge(&[0.514], 0);
    assert_eq!((near.verdict, near.interval), (Verdict::Reproduced, None));
    assert_eq!(exact.judge(&[0.516], 0).verdict, Verdict::Contradicted);
}

#[test]
fn best_and_worst_follow_the_metric() {
    // The higher of two draws from {0, 1} is 1 three times in four.
    let measured = |stat, higher_is_better| {
        ValueClaim { stat, higher_is_better, ..claim("1", 2) }.judge(&[0.0, 1.0], 0).measured
    };
    assert_eq!(measured(Stat::Best, true), Some(0.75));
    assert_eq!(measured(Stat::Best, false), Some(0.25));
    assert_eq!(measured(Stat::Worst, true), Some(0.25));
}

fn normal(rng: &mut ChaCha8Rng, count: usize) -> Vec<f64> {
    let mut draw = || {
        let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
        0.6 + 0.05 * radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
    };
    (0..count).map(|_| draw()).collect()
}

/// The share of simulated papers that are contradicted, when each reports the `stat` of `m` runs of the
/// very algorithm that we run `n` times, plus `error`, to three decimals. Runs have mean 0.6 and sd 0.05.
fn contradicted(stat: Stat, m: usize, n: usize, error: f64, papers: usize) -> f64 {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let is_contradicted = |_: &usize| {
        let theirs = Summary::of(&normal(&mut rng, m)).unwrap();
        let figure = match stat {
            Stat::Mean => theirs.mean,
            Stat::Best => theirs.max,
            Stat::Worst => theirs.min,
            Stat::Sd => theirs.sd.unwrap(),
        };
        let claim = ValueClaim { stat, ..claim(&format!("{:.3}", figure + error), m) };
        claim.judge(&normal(&mut rng, n), 0).verdict == Verdict::Contradicted
    };
    (0..papers).filter(is_contradicted).count() as f64 / papers as f64
}

#[test]
fn a_true_mean_is_rarely_contradicted_and_a_false_one_nearly_always() {
    for (m, n) in [(1, 5), (1, 30), (5, 5), (30, 10), (30, 30), (30, 300)] {
        let wrongly = contradicted(Stat::Mean, m, n, 0.0, 2000);
        assert!(wrongly <= 0.05, "m = {m}, n = {n}: {wrongly}");
        let standard_error = 0.05 * (1.0 / m as f64 + 1.0 / n as f64).sqrt();
        let rightly = contradicted(Stat::Mean, m, n, 8.0 * standard_error, 500);
        assert!(rightly >= 0.98, "m = {m}, n = {n}: {rightly}");
    }
}

#[test]
fn the_same_holds_for_extremes() {
    for stat in [Stat::Best, Stat::Worst] {
        for (m, n) in [(10, 10), (10, 100), (30, 30), (30, 300), (100, 30), (1000, 30)] {
            let wrongly = contradicted(stat, m, n, 0.0, 500);
            assert!(wrongly <= 0.05, "{stat:?}, m = {m}, n = {n}: {wrongly}");
        }
        assert!(contradicted(stat, 30, 100, 0.2, 200) >= 0.98);
    }
}

#[test]
fn the_same_holds_for_deviations() {
    for (m, n) in [(5, 30), (30, 30), (100, 10)] {
        let wrongly = contradicted(Stat::Sd, m, n, 0.0, 1000);
        assert!(wrongly <= 0.05, "m = {m}, n = {n}: {wrongly}");
    }
    assert!(contradicted(Stat::Sd, 30, 30, 0.06, 100) >= 0.98);
}
