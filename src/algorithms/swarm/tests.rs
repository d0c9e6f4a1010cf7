use ndarray::Array2;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::algorithms::built_in;
use crate::numeric::testing::{self, any_rows, are_three_groups, naive_nearest, three_groups};
use crate::numeric::{Norm, Seed};

const NAMES: [&str; 3] = ["pso-kmeans", "ga-kmeans", "ffa-kmeans"];

fn fit(name: &str, params: Value, rows: &Array2<f64>, k: usize) -> (Model, Context<'static>) {
    let entry = built_in().into_iter().find(|entry| entry.name == name).unwrap();
    let (algorithm, _) = entry.build(serde_json::from_value(params).unwrap()).unwrap();
    let mut context = Context::new(k, Seed::new(1));
    (crate::algorithms::fit(&*algorithm, Points::of(rows), &mut context).unwrap(), context)
}

/// The positions of fireflies on a line after each update, with the first always the brightest.
fn flights(rule: &Firefly, start: &[f64], updates: usize) -> Vec<Vec<f64>> {
    let mut swarm = Swarm::new(start.iter().map(|&value| vec![value]).collect(), vec![(-9.0, 9.0)]);
    swarm.costs = (0..start.len()).map(|rank| rank as f64).collect();
    let (mut history, mut rng) = (Vec::new(), Seed::new(1).rng());
    let update = |_| {
        rule.update(&mut swarm, &mut history, &mut rng);
        swarm.positions.concat()
    };
    (0..updates).map(update).collect()
}

fn assert_close(ours: &[f64], expected: &[f64]) {
    assert!(ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-14), "{ours:?} is not {expected:?}");
}

#[test]
fn memory_weights_match_hand_arithmetic() {
    assert_close(&FireflyMemory::Grunwald.weights(0.6), &[0.6, 0.12, 0.056, 0.0336]);
    assert_close(&FireflyMemory::Printed.weights(0.6), &[0.6, 0.12, -0.056, 0.0336]);
    assert_close(&FireflyMemory::Normalized.weights(0.5), &[64.0, 16.0, 8.0, 5.0].map(|part| part / 93.0));
}

#[test]
fn a_lone_firefly_goes_to_the_weighted_sum_of_its_past() {
    let second = 0.6 * 0.8096 + 0.2096;
    let third = 0.6 * second + 0.12 * 0.8096 + 0.0896;
    assert_close(
        &flights(&Firefly { alpha: 0.0, ..Firefly::default() }, &[1.0], 3).concat(),
        &[0.8096, second, third],
    );
}

#[test]
fn at_order_one_it_is_the_plain_firefly_algorithm() {
    let toward =
        |own: f64, other: f64| own + 0.5 * libm::exp(-2.0 * (other - own) * (other - own)) * (other - own);
    for memory in [FireflyMemory::Grunwald, FireflyMemory::Printed, FireflyMemory::Normalized] {
        let rule =
            Firefly { order: 1.0, memory, step: FireflyStep::Uniform, alpha: 0.2, beta: 0.5, gamma: 2.0 };
        let (mut plain, mut rng) = ([0.1, 0.9, -0.5], Seed::new(1).rng());
        for ours in flights(&rule, &plain, 6) {
            let [a, b, c] = plain;
            plain = [a, toward(b, a), toward(toward(c, a), b)]
                .map(|value| value + 0.2 * (rng.random::<f64>() - 0.5));
            assert_close(&ours, &plain);
        }
    }
}

#[test]
fn crossover_keeps_one_centre_from_each_place() {
    let mut rng = Seed::new(1).rng();
    let mut children = [[0.0, 10.0, 20.0]; 20];
    children.iter_mut().for_each(|child| genetic::cross(child, &[21.0, 1.0, 11.0], 1, &mut rng));
    assert!(children.iter().all(|child| child.map(|value| (value / 10.0).floor()) == [0.0, 1.0, 2.0]));
    assert!(children.iter().any(|child| child[0] == 1.0) && children.iter().any(|child| child[0] == 0.0));
}

#[test]
fn each_search_finds_clear_groups_by_itself_anywhere() {
    for (name, fitness) in NAMES.into_iter().flat_map(|name| [(name, "sse"), (name, "distance-sum")]) {
        for offset in [0.0, 1e9] {
            let params = json!({"init": "box", "refine": false, "fitness": fitness});
            assert!(are_three_groups(&fit(name, params, &(three_groups(60) + offset), 3).0.labels), "{name}");
        }
    }
}

#[test]
fn k_above_the_distinct_rows_finds_each_of_them() {
    let rows = Array2::from_shape_fn((30, 2), |(row, column)| (row % 3 * column) as f64);
    for (name, fitness) in NAMES.into_iter().flat_map(|name| [(name, "sse"), (name, "dbi")]) {
        let (model, _) = fit(name, json!({"evaluations": 100, "fitness": fitness}), &rows, 5);
        assert!(are_three_groups(&model.labels), "{name}");
    }
}

#[test]
fn the_dbi_fitness_matches_hand_arithmetic() {
    let rows = ndarray::array![[0.0], [2.0], [10.0], [14.0]];
    let tiles = Tiles::new(Points::of(&rows));
    let dbi = Objective::new(Fitness::Dbi, Points::of(&rows), &tiles);
    assert_eq!(
        [9.0, 99.0].map(|second| dbi.cost(Points::new(&[0.0, second], 1))),
        [3.0 / 11.0, f64::INFINITY]
    );
}

#[test]
fn a_rule_shares_one_set_of_parameters_with_the_search() {
    let entry = crate::algorithms::entry::<SwarmKmeans<Firefly>>("ffa");
    let schema = entry.schema().to_value();
    assert!(schema["description"].as_str().unwrap().starts_with("k-means seeded by the fractional"));
    assert_eq!(
        (&schema["properties"]["order"]["default"], &schema["properties"]["population"]["default"]),
        (&json!(0.6), &json!(30))
    );
    assert!(entry.build(serde_json::from_value(json!({"inertia": 0.5})).unwrap()).is_err());
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn the_budget_is_exact_and_the_best_ever_seen_is_returned(
        rows in any_rows(5..80), name in prop::sample::select(&NAMES), budget in 1..200usize, population in 2..40usize,
    ) {
        let (model, context) = fit(name, json!({"evaluations": budget, "population": population, "refine": false}), &rows, 3);
        prop_assert_eq!(context.evaluations, budget);
        let nearest = naive_nearest(Points::of(&rows), Points::of(model.centers.as_ref().unwrap()), Norm::Squared);
        prop_assert!((nearest.distances.iter().sum::<f64>() - context.best_so_far().last().unwrap().1).abs() < 1e-9);
        prop_assert_eq!(nearest.labels, model.labels);
    }
}
