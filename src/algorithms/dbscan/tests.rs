use std::time::Duration;

use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::algorithms::fit;
use crate::numeric::testing::{self, any_distance, any_rows, normal_rows, on_threads};
use crate::numeric::{Seed, argmin, matrix};

fn run(algorithm: &dyn Algorithm, rows: &Array2<f64>) -> Model {
    fit(algorithm, Points::of(rows), &mut Context::new(0, Seed::new(0))).unwrap()
}

fn with(eps: f64, min_points: usize) -> Dbscan {
    Dbscan { eps: Auto::Given(eps), min_points, ..Dbscan::default() }
}

fn naive(points: Points, norm: Norm, eps: f64, min_points: usize) -> Vec<i32> {
    let near = |a: usize, b: usize| norm.between(points.row(a), points.row(b)) <= eps;
    let all = 0..points.len();
    let cores: Vec<usize> =
        all.clone().filter(|&a| all.clone().filter(|&b| near(a, b)).count() >= min_points).collect();
    let (mut labels, mut clusters) = (vec![NOISE; points.len()], 0);
    for &seed in &cores {
        if labels[seed] == NOISE {
            labels[seed] = clusters;
            let mut stack = vec![seed];
            while let Some(row) = stack.pop() {
                let reached: Vec<usize> =
                    cores.iter().copied().filter(|&b| labels[b] == NOISE && near(row, b)).collect();
                reached.iter().for_each(|&other| labels[other] = clusters);
                stack.extend(reached);
            }
            clusters += 1;
        }
    }
    let label = |row: usize| {
        let nearest =
            argmin(cores.iter().map(|&core| norm.for_ranking().between(points.row(row), points.row(core))));
        nearest.filter(|&index| near(row, cores[index])).map_or(NOISE, |index| labels[cores[index]])
    };
    all.map(label).collect()
}

#[test]
fn core_points_noise_and_core_partition_are_scikit_learns_and_linfas() {
    #[derive(Deserialize)]
    struct Case {
        with: serde_json::Value,
        labels: Vec<i32>,
        cores: Vec<usize>,
    }
    let (rows, cases) = testing::oracle::<Case>(include_str!("../../../tests/fixtures/dbscan.json"));
    for case in cases {
        let ours = Dbscan::deserialize(&case.with).unwrap();
        let space = Space::fit(ours.distance, Points::of(&rows));
        let embedded = space.embed(Points::of(&rows));
        assert_eq!(
            ours.density(Points::of(&embedded), space.norm(), Deadline::default()).unwrap().cores,
            case.cores
        );

        let mut linfa = LinfaDbscan::deserialize(&case.with).unwrap();
        assert_eq!(linfa.prepare().is_ok(), ours.min_points > 1);
        let is_settled = |row: &usize| case.labels[*row] == NOISE || case.cores.contains(row);
        let settled = |labels: &[i32]| -> Vec<i32> {
            (0..labels.len()).filter(is_settled).map(|row| labels[row]).collect()
        };
        let (labels, expected) = (run(&ours, &rows).labels, settled(&case.labels));
        assert_eq!(settled(&labels), expected, "{}", case.with);
        assert_eq!(noise(&labels), noise(&case.labels), "{}", case.with);
        if ours.min_points > 1 {
            let labels = run(&linfa, &rows).labels;
            assert_eq!(first_alike(&settled(&labels)), first_alike(&expected), "{}", case.with);
            assert_eq!(noise(&labels), noise(&case.labels), "{}", case.with);
        }
    }
}

fn noise(labels: &[i32]) -> Vec<bool> {
    labels.iter().map(|&label| label == NOISE).collect()
}

/// A partition without its numbering.
fn first_alike(labels: &[i32]) -> Vec<Option<usize>> {
    labels.iter().map(|label| labels.iter().position(|other| other == label)).collect()
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn labels_match_a_plain_search(
        rows in prop_oneof![4 => any_rows(1..200), 1 => any_rows(1100..1300)],
        distance in any_distance(),
        min_points in 1..9usize,
        stretch in prop::sample::select(vec![0.5, 1.0, 2.0]),
    ) {
        let space = Space::fit(distance, Points::of(&rows));
        let embedded = space.embed(Points::of(&rows));
        let auto = run(&Dbscan { eps: Auto::Auto, min_points, distance }, &rows);
        let eps = auto.diagnostics["eps"] * stretch;
        let model = run(&Dbscan { distance, ..with(eps, min_points) }, &rows);
        prop_assert_eq!(&model.labels, &naive(Points::of(&embedded), space.norm(), eps, min_points));
        prop_assert_eq!(&model.predict(Points::of(&rows), Points::of(&rows)), &model.labels);
        prop_assert!(stretch != 1.0 || auto.labels == model.labels);
        // A distance between two rows, so that the radius is met exactly.
        let points = Points::of(&embedded);
        let eps = space.norm().between(points.row(0), points.row(points.len() - 1));
        let model = run(&Dbscan { distance, ..with(eps, min_points) }, &rows);
        prop_assert_eq!(&model.labels, &naive(points, space.norm(), eps, min_points));
    }
}

#[test]
fn border_and_held_out_rows_go_to_the_nearest_core_point() {
    // The last row is within reach of the core points 3 and 12 only.
    let line = |border: f64| matrix(vec![-3.0, -2.0, -2.0, 3.0, -1.0, 12.0, 16.0, 17.0, 17.0, border], 1);
    let last = |border: f64| run(&with(5.0, 4), &line(border)).labels[9];
    assert_eq!([7.25, 7.5, 7.75].map(last), [0, 0, 1]);

    let (rows, held_out) = (line(7.5), array![[-8.0], [-8.1], [7.6], [22.0], [22.1]]);
    let labels = run(&with(5.0, 4), &rows).predict(Points::of(&rows), Points::of(&held_out));
    assert_eq!(labels, [0, NOISE, 1, 1, NOISE]);
}

#[test]
fn the_knee_matches_hand_arithmetic() {
    // The line is 1, 3, 5, 7, 9, and lies 0, 1.5, 3, 2, 0 above the curve.
    assert_eq!(knee(&[9.0, 1.0, 2.0, 5.0, 1.5]), 2.0);
    assert_eq!(knee(&[1.0, 8.0, 9.0]), 9.0);
    assert_eq!(knee(&[4.0]), 4.0);
}

#[test]
fn dense_rows_with_a_large_radius_need_no_neighbour_lists() {
    // The lists would hold 4e10 entries.
    assert!(run(&with(100.0, 5), &normal_rows(200_000, 2)).labels.iter().all(|&label| label == 0));
    let copies = Array2::from_shape_fn((200_000, 1), |(row, _)| (row % 2) as f64);
    assert!(run(&Dbscan::default(), &copies).labels.chunks(2).all(|pair| pair == [0, 1]));
}

#[test]
fn neither_threads_nor_a_far_origin_change_the_labels() {
    let rows = normal_rows(20_000, 3).mapv(|value| (value * 1024.0).round() / 1024.0);
    let labels = on_threads(1, || run(&Dbscan::default(), &rows).labels);
    assert!(labels.contains(&1) && labels.contains(&NOISE));
    assert_eq!(on_threads(3, || run(&Dbscan::default(), &(&rows + 1e9)).labels), labels);
}

#[test]
fn too_few_rows_are_noise_with_a_note() {
    let rows = array![[1.0], [1.0]];
    let model = run(&Dbscan { min_points: usize::MAX, ..Dbscan::default() }, &rows);
    assert_eq!((&model.labels[..], model.notes.len()), (&[NOISE; 2][..], 1));
    assert_eq!(model.predict(Points::of(&rows), Points::of(&rows)), [NOISE; 2]);
}

#[test]
fn a_negative_radius_huge_values_and_a_passed_deadline_are_errors() {
    assert!(with(-1.0, 5).prepare().unwrap_err().to_string().contains("`eps` is -1"));
    let mut context = Context::new(0, Seed::new(0));
    assert!(fit(&Dbscan::default(), Points::of(&array![[1e200], [-1e200]]), &mut context).is_err());
    context.deadline = Deadline::after(Some(Duration::ZERO));
    assert!(fit(&Dbscan::default(), Points::of(&normal_rows(50, 2)), &mut context).is_err());
}
