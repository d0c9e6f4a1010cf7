use ndarray::array;
use proptest::prelude::*;

use super::*;
use crate::numeric::Norm;
use crate::numeric::testing::{self, any_rows, naive_nearest, smooth_rows};
use crate::numeric::{Seed, argmin};

fn cost(points: Points, medoids: &[usize]) -> f64 {
    naive_nearest(points, Points::of(&points.select(medoids)), Norm::Euclidean).distances.iter().sum()
}

fn swapped(medoids: &[usize], position: usize, row: usize) -> Vec<usize> {
    [&medoids[..position], &[row], &medoids[position + 1..]].concat()
}

fn fit(pam: &Pam, points: Points, k: usize) -> Model {
    pam.fit(points, &mut Context::new(k, Seed::new(1))).unwrap()
}

#[test]
fn one_medoid_is_the_median() {
    let rows = array![[0.0], [1.0], [2.0], [10.0], [50.0]];
    let model = fit(&Pam { init: PamInit::Random, ..Pam::default() }, Points::of(&rows), 1);
    assert_eq!(model.centers.unwrap(), array![[2.0]]);
    assert_eq!(model.diagnostics["cost"], 2.0 + 1.0 + 8.0 + 48.0);
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn lazy_build_costs_what_the_greedy_one_does(rows in smooth_rows(100..200), k in 1..6usize) {
        // In one column the cost is flat between neighbouring rows, and rounding breaks the tie.
        prop_assume!(rows.ncols() > 1);
        let points = Points::of(&rows);
        let mut greedy = Vec::new();
        for _ in 0..k {
            let totals = (0..points.len()).map(|row| cost(points, &[&greedy[..], &[row]].concat()));
            greedy.push(argmin(totals).unwrap());
        }
        let lazy = build(Pairs::Measured(Rows { points, tiles: &Tiles::new(points), norm: Norm::Euclidean }), &Context::new(k, Seed::new(1))).unwrap();
        prop_assert_eq!(lazy, greedy);
    }

    #[test]
    fn eager_swaps_match_trying_one_row_at_a_time(rows in smooth_rows(40..90), k in 1..5usize) {
        prop_assume!(rows.ncols() > 1);
        let points = Points::of(&rows);
        let mut medoids = sample(points.len(), k, &mut Seed::new(1).rng());
        let mut before = Vec::new();
        while before != medoids {
            before.clone_from(&medoids);
            for row in 0..points.len() {
                let position = argmin((0..k).map(|at| cost(points, &swapped(&medoids, at, row)))).unwrap();
                if cost(points, &swapped(&medoids, position, row)) < cost(points, &medoids) - 1e-9 {
                    medoids[position] = row;
                }
            }
        }
        let model = fit(&Pam { init: PamInit::Random, ..Pam::default() }, points, k);
        prop_assert_eq!(model.centers.unwrap(), points.select(&medoids));
    }

    #[test]
    fn no_swap_helps_at_the_end_and_each_medoid_is_in_its_own_cluster(
        rows in any_rows(6..50), k in 1..6usize, swap in prop::sample::select(vec![Swap::Eager, Swap::Classic]),
    ) {
        let points = Points::of(&rows);
        let model = fit(&Pam { init: PamInit::Random, swap, ..Pam::default() }, points, k);
        let position = |center: &[f64]| points.rows().position(|row| row == center).unwrap();
        let medoids: Vec<usize> = Points::of(model.centers.as_ref().unwrap()).rows().map(position).collect();
        for (cluster, &medoid) in medoids.iter().enumerate() {
            prop_assert_eq!(model.labels[medoid], cluster as i32);
            for row in 0..points.len() {
                prop_assert!(cost(points, &swapped(&medoids, cluster, row)) > model.diagnostics["cost"] - 1e-9);
            }
        }
    }
}
