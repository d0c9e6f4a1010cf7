mod edges;
mod naive;

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::numeric::Points;

type Scores = BTreeMap<String, Option<f64>>;

/// Written by `scripts/oracle/metrics.py`.
#[derive(Deserialize)]
struct Fixture {
    small: Vec<Case>,
    large: [Scores; 1],
}

#[derive(Deserialize)]
struct Case {
    name: String,
    points: Vec<Vec<f64>>,
    labels: Vec<i32>,
    truth: Vec<i32>,
    scores: Scores,
}

fn fixture() -> Fixture {
    serde_json::from_str(include_str!("../../../tests/fixtures/metrics.json")).unwrap()
}

fn score(name: &str, clustering: &Clustering) -> Result<f64, Undefined> {
    (Metric::named(name).unwrap().score)(clustering)
}

fn close(ours: f64, expected: f64) -> bool {
    (ours - expected).abs() <= 1e-9 * expected.abs().max(1e-3)
}

fn assert_scores(case: &str, clustering: &Clustering, expected: &Scores) {
    for (name, &expected) in expected {
        let ours = score(name, clustering).ok();
        let agree = ours.zip(expected).map_or(ours == expected, |(ours, expected)| close(ours, expected));
        assert!(agree, "{name} of {case}: {ours:?}, not {expected:?}");
    }
}

#[test]
fn every_metric_equals_its_oracle() {
    for case in fixture().small {
        let values = case.points.concat();
        let points = Points::new(&values, case.points[0].len());
        assert_eq!(case.scores.len(), BUILT_IN.len());
        assert_scores(
            &case.name,
            &Clustering::new(points, &case.labels).with_truth(&case.truth),
            &case.scores,
        );
    }
}

#[test]
fn counts_of_pairs_do_not_overflow_on_many_rows() {
    let truth: Vec<i32> = (0..200_000).map(|row| row % 3).collect();
    let labels: Vec<i32> = (0..200_000).map(|row| if row % 7 < 2 { row / 11 % 5 } else { row % 3 }).collect();
    let values = vec![0.0; truth.len()];
    let clustering = Clustering::new(Points::new(&values, 1), &labels).with_truth(&truth);
    assert_scores("200,000 rows", &clustering, &fixture().large[0]);
}
