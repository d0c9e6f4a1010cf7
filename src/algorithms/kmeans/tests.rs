use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::numeric::testing::{self, any_rows, naive_nearest, smooth_rows};
use crate::numeric::{Norm, Seed};

fn fit(kmeans: &Kmeans, rows: &Array2<f64>, k: usize) -> (Model, usize) {
    let mut context = Context::new(k, Seed::new(1));
    (kmeans.fit(Points::of(rows), &mut context).unwrap(), context.evaluations)
}

fn from(centers: Array2<f64>) -> Kmeans {
    Kmeans { centers: Some(centers.into()), ..Kmeans::default() }
}

fn sse(rows: &Array2<f64>, model: &Model) -> f64 {
    naive_nearest(Points::of(rows), Points::of(model.centers.as_ref().unwrap()), Norm::Squared)
        .distances
        .iter()
        .sum()
}

/// The textbook algorithm, or `None` if a cluster empties.
fn naive_lloyd(points: Points, mut centers: Array2<f64>) -> Option<Vec<i32>> {
    let mut before = Vec::new();
    loop {
        let labels = naive_nearest(points, Points::of(&centers), Norm::Squared).labels;
        if labels == before {
            return Some(labels);
        }
        for (cluster, mut center) in centers.rows_mut().into_iter().enumerate() {
            let members: Vec<usize> =
                (0..points.len()).filter(|&row| labels[row] == cluster as i32).collect();
            center.assign(&points.select(&members).mean_axis(ndarray::Axis(0))?);
        }
        before = labels;
    }
}

#[test]
fn from_the_same_centres_it_gives_the_labels_of_scikit_learn() {
    #[derive(serde::Deserialize)]
    struct Case {
        points: Vec<Vec<f64>>,
        centers: Vec<Vec<f64>>,
        max_iter: usize,
        tol: f64,
        labels: Vec<i32>,
        sse: f64,
    }
    let fixture = include_str!("../../../tests/fixtures/kmeans.json");
    let fixture: std::collections::BTreeMap<String, Vec<Case>> = serde_json::from_str(fixture).unwrap();
    for Case { points, centers, max_iter, tol, labels, sse: expected } in &fixture["cases"] {
        let [rows, start] =
            [points, centers].map(|rows| crate::numeric::matrix(rows.concat(), rows[0].len()));
        let (model, _) = fit(&Kmeans { max_iter: *max_iter, tol: *tol, ..from(start) }, &rows, centers.len());
        assert_eq!(&model.labels, labels);
        assert!((sse(&rows, &model) / expected - 1.0).abs() < 1e-9);
    }
}

#[test]
fn an_empty_cluster_takes_the_farthest_row() {
    let rows = array![[0.0], [1.0], [2.0], [10.0]];
    let (model, _) = fit(&from(array![[1.0], [500.0]]), &rows, 2);
    assert_eq!(model.labels, [0, 0, 0, 1]);
    assert_eq!(model.centers.unwrap(), array![[1.0], [10.0]]);
}

#[test]
fn a_cluster_that_empties_in_the_last_iteration_is_dropped() {
    // After one iteration the centres are 2, 5 and 8, and the middle one has lost both its rows.
    let rows = array![[2.0], [3.0], [7.0], [8.0]];
    let (model, _) = fit(&Kmeans { max_iter: 1, ..from(array![[0.0], [5.0], [10.0]]) }, &rows, 3);
    assert_eq!(model.labels, [0, 0, 1, 1]);
    assert_eq!(model.centers.unwrap(), array![[2.0], [8.0]]);
}

#[test]
fn k_above_the_distinct_rows_finds_each_of_them() {
    let rows = Array2::from_shape_fn((60, 2), |(row, _)| (row % 3) as f64 * 0.1);
    for init in [KmeansInit::PlusPlus, KmeansInit::PlainPlusPlus, KmeansInit::Random] {
        let (model, _) = fit(&Kmeans { init, ..Kmeans::default() }, &rows, 7);
        assert_eq!((model.centers.as_ref().unwrap().nrows(), sse(&rows, &model)), (3, 0.0));
        assert!(model.iterations < Some(10));
    }
}

#[test]
fn far_from_the_origin_it_gives_the_labels_of_the_textbook_near_it() {
    for origin in [array![1.7e12, 0.0, 0.0], array![0.0, -4e13, 1e14]] {
        // Floats this near each other subtract exactly, so both tables have the same distances.
        let far = testing::normal_rows(3000, 3) + &origin;
        let near = &far - &origin;
        let start = |rows: &Array2<f64>| Points::of(rows).slice(0..30).view().to_owned();
        let expected = naive_lloyd(Points::of(&near), start(&near)).unwrap();
        let (model, _) = fit(&from(start(&far)), &far, 30);
        assert!(model.labels == expected);
        assert!(model.predict(Points::of(&far), Points::of(&far)) == expected);
        assert!((model.centers.unwrap() - &origin).iter().all(|offset| offset.abs() < 4.0));
    }
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn it_matches_the_textbook(rows in smooth_rows(20..300), k in 1..9usize) {
        let centers = Points::of(&rows).slice(0..k).view().to_owned();
        if let Some(labels) = naive_lloyd(Points::of(&rows), centers.clone()) {
            prop_assert_eq!(fit(&from(centers), &rows, k).0.labels, labels);
        }
    }

    #[test]
    fn labels_are_those_of_the_centres_returned(rows in any_rows(9..100), k in 1..9usize, max_iter in 1..5usize) {
        let (model, _) = fit(&Kmeans { init: KmeansInit::Random, max_iter, ..Kmeans::default() }, &rows, k);
        let centers = Points::of(model.centers.as_ref().unwrap());
        prop_assert_eq!(&naive_nearest(Points::of(&rows), centers, Norm::Squared).labels, &model.labels);
    }

    #[test]
    fn a_budget_is_spent_exactly_and_never_does_worse(rows in smooth_rows(30..100), budget in 60..200usize) {
        let (model, spent) = fit(&Kmeans { evaluations: Some(budget), ..Kmeans::default() }, &rows, 4);
        prop_assert_eq!(spent, budget);
        prop_assert!(sse(&rows, &model) <= sse(&rows, &fit(&Kmeans::default(), &rows, 4).0) + 1e-9);
    }
}
