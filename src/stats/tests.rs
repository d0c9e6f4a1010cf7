//! The expected values are scipy's, written by `scripts/oracle/stats.py`.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde::Deserialize;

use super::distribution::t_quantile;
use super::*;

#[derive(Deserialize)]
struct Fixture {
    paired: Vec<BTreeMap<String, Vec<f64>>>,
    quantiles: Vec<(f64, f64, f64)>,
    wilson: Vec<(usize, usize, f64, f64, f64)>,
}

fn fixture() -> Fixture {
    serde_json::from_str(include_str!("../../tests/fixtures/stats.json")).unwrap()
}

/// The error allowed is relative, so that tiny p-values are checked too.
#[track_caller]
pub(super) fn assert_close(ours: &[f64], expected: &[f64]) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= if *b == 0.0 { 1e-15 } else { 1e-9 * b.abs() };
    assert!(ours.len() == expected.len() && ours.iter().zip(expected).all(close), "{ours:?} ≠ {expected:?}");
}

#[test]
fn summaries_equal_scipys() {
    for case in fixture().paired {
        let summary = Summary::of(&case["a"]).unwrap();
        let (low, high) = summary.interval(0.9).unwrap();
        let ours = [summary.mean, summary.sd.unwrap(), summary.min, summary.max, low, high];
        assert_close(&ours, &case["summary"]);
    }
}

#[test]
fn paired_tests_equal_scipys() {
    for case in fixture().paired {
        let pairs: Vec<(f64, f64)> = case["a"].iter().copied().zip(case["b"].iter().copied()).collect();
        for test in [Test::PairedT, Test::CorrectedT, Test::Wilcoxon] {
            let paired = test.run(&pairs, 3.0 / 7.0, 0.95).unwrap();
            let Evidence::Tested { statistic, p } = paired.evidence else { panic!("{paired:?}") };
            let (low, high) = paired.interval.unwrap();
            assert_close(&[statistic, p, low, high], &case[test.name()]);
            assert_close(&[paired.difference, paired.effect.unwrap()], &case["effect"]);
        }
    }
}

#[test]
fn correlations_equal_scipys() {
    for case in fixture().paired {
        let Correlation { r, interval, p, .. } = pearson(&case["a"], &case["b"]).unwrap();
        let ours = [Some(r), p, interval.map(|it| it.0), interval.map(|it| it.1)];
        assert_close(&ours.into_iter().flatten().collect::<Vec<_>>(), &case["pearson"]);
    }
}

#[test]
fn quantiles_and_shares_equal_scipys() {
    for (p, df, expected) in fixture().quantiles {
        assert_close(&[t_quantile(p, df)], &[expected]);
    }
    assert_eq!(t_quantile(1.0, 5.0), f64::INFINITY);
    for (successes, n, level, low, high) in fixture().wilson {
        assert_close(&<[f64; 2]>::from(wilson(successes, n, level)), &[low, high]);
    }
    assert_eq!(wilson(0, 0, 0.95), (0.0, 1.0));
}

#[test]
fn differences_that_do_not_vary_get_no_p_value() {
    let values = [0.1, 0.7, 0.35, 123.456];
    for test in [Test::PairedT, Test::CorrectedT, Test::Wilcoxon] {
        let run = |other: fn(f64) -> f64| test.run(&values.map(|x| (x, other(x))), 0.5, 0.95).unwrap();
        assert_eq!(run(|x| x).evidence, Evidence::Identical);
        let rounded = run(f64::next_up);
        assert_eq!((rounded.evidence, rounded.difference), (Evidence::Identical, 0.0));
        let shifted = run(|x| x + 0.1);
        assert_eq!((shifted.evidence, shifted.effect), (Evidence::Constant, None));
        assert_close(&[shifted.difference], &[-0.1]);
        assert_eq!(test.run(&[(2.0, 1.0)], 0.5, 0.95).unwrap().evidence, Evidence::OnePair);
        assert_eq!(test.run(&[], 0.5, 0.95), None);
    }
}

#[test]
fn a_test_is_the_same_at_any_scale() {
    // The differences are 1, 2 and 3, so t is 2/(1/√3).
    for scale in [1e-240, 1.0, 1e240] {
        let pairs = [(2.0, 1.0), (4.0, 2.0), (7.0, 4.0)].map(|(a, b)| (a * scale, b * scale));
        let Evidence::Tested { statistic, .. } = Test::PairedT.run(&pairs, 0.0, 0.95).unwrap().evidence
        else {
            panic!("untested at {scale}")
        };
        assert_close(&[statistic], &[12_f64.sqrt()]);
    }
}

#[test]
fn wilcoxon_ties_what_only_rounding_parts_and_goes_by_the_ranks() {
    let run = |pairs: &[(f64, f64)]| Test::Wilcoxon.run(pairs, 0.0, 0.95).unwrap();
    let counts: Vec<(f64, f64)> =
        (0..20).map(|row| (f64::from(9 + row), f64::from(6 + row + row % 5))).collect();
    let shares: Vec<(f64, f64)> = counts.iter().map(|(a, b)| (a / 40.0, b / 40.0)).collect();
    assert_eq!(run(&shares).evidence, run(&counts).evidence);

    let mut pairs = vec![(1.0, 2.0); 19];
    pairs.push((100.0, 2.0));
    assert!(run(&pairs).difference > 0.0 && run(&pairs).direction < 0.0);
}

#[test]
fn samples_that_do_not_vary_have_no_spread_and_no_correlation() {
    let flat = Summary::of(&[0.1; 7]).unwrap();
    assert_eq!((flat.mean, flat.sd, flat.interval(0.95)), (0.1, Some(0.0), Some((0.1, 0.1))));
    assert_eq!(Summary::of(&[0.1]).unwrap().interval(0.95), None);
    assert_eq!(pearson(&[0.3, 0.1 + 0.2, 0.3], &[1.0, 2.0, 3.0]), None);
    assert_eq!(pearson(&[1.0], &[1.0]), None);
    let line = pearson(&[-1.0, -1.0, 0.0, 1.0, 1.0], &[2.0, 2.0, 0.0, -2.0, -2.0]).unwrap();
    assert_eq!((line.r, line.p, line.interval), (-1.0, Some(0.0), Some((-1.0, -1.0))));
}

#[test]
fn corrections_match_hand_arithmetic() {
    let p = [0.04, 0.01, 0.03, 0.6, 0.011];
    assert_close(&Correction::Bonferroni.adjust(&p), &[0.2, 0.05, 0.15, 1.0, 0.055]);
    assert_close(&Correction::Holm.adjust(&p), &[0.09, 0.05, 0.09, 0.6, 0.05]);
    assert_eq!(Correction::None.adjust(&p), p);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, ..crate::numeric::testing::config() })]

    #[test]
    fn swapping_the_sides_keeps_the_p_value(pairs in prop::collection::vec((0..6, 0..6), 1..70)) {
        let forward: Vec<(f64, f64)> = pairs.iter().map(|&(a, b)| (f64::from(a), f64::from(b))).collect();
        let backward: Vec<(f64, f64)> = forward.iter().map(|&(a, b)| (b, a)).collect();
        for test in [Test::PairedT, Test::CorrectedT, Test::Wilcoxon] {
            let evidence = |pairs| test.run(pairs, 0.5, 0.95).unwrap().evidence;
            match (evidence(&forward), evidence(&backward)) {
                (Evidence::Tested { p, .. }, Evidence::Tested { p: mirrored, .. }) => {
                    prop_assert!(p == mirrored && (0.0..=1.0).contains(&p));
                }
                (untested, mirrored) => prop_assert_eq!(untested, mirrored),
            }
        }
    }
}
