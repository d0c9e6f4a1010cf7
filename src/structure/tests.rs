use ndarray::Array2;
use rand::RngExt;

use super::*;
use crate::data::{Input, Scale};
use crate::numeric::{Deadline, Norm, Points, Rng, Seed, normal};

/// Standardised rows whose cells come from `draw`, which is given the row and the column.
fn table(
    rows: usize,
    columns: usize,
    seed: u64,
    draw: impl Fn(usize, usize, &mut Rng) -> f64,
) -> Array2<f64> {
    let mut rng = Seed::new(seed).rng();
    let mut values = Array2::from_shape_fn((rows, columns), |(row, column)| draw(row, column, &mut rng));
    Scale::Standard.fit(Points::of(&values)).unwrap().apply(&mut values);
    values
}

/// Groups of 20 rows on a grid that is four wide, ten deviations apart.
fn grid(groups: usize) -> Array2<f64> {
    table(20 * groups, 2, 1, |row, column, rng| {
        10.0 * [row % groups % 4, row % groups / 4][column] as f64 + normal(rng)
    })
}

fn coordinates<'a>(input: impl Into<Input<'a>>) -> Coordinates {
    Coordinates::new(input.into(), usize::MAX, Seed::new(1), &Deadline::default()).unwrap()
}

fn choose(rule: Rule, rows: &Array2<f64>) -> KChoice {
    KChoice::new(rule, &coordinates(Points::of(rows)), None, Seed::new(1), Deadline::default()).unwrap()
}

fn judge<'a>(input: impl Into<Input<'a>>, label: impl Fn(usize) -> usize, k: usize) -> Separation {
    let placed = coordinates(input);
    let labels = Vec::from_iter(placed.rows.iter().map(|&row| label(row) as i32));
    Separation::of(Points::of(&placed.spread), &labels, k)
}

#[test]
fn every_rule_finds_three_far_groups() {
    let rows = table(150, 3, 1, |row, column, rng| 12.0 * f64::from(row % 3 == column) + normal(rng));
    assert_eq!(Rule::ALL.map(|rule| choose(rule, &rows).k), [3; 6]);
}

#[test]
fn the_search_goes_on_past_its_first_edge() {
    // The root of 480 rows is below 22.
    assert_eq!([Rule::Auto, Rule::Silhouette].map(|rule| choose(rule, &grid(24)).k), [24; 2]);
    let placed = coordinates(Points::of(&grid(24)));
    let capped = KChoice::new(Rule::Auto, &placed, Some(12), Seed::new(1), Deadline::default()).unwrap();
    assert_eq!(capped.scores.len(), 12);
}

#[test]
fn near_groups_are_found_beside_a_far_one() {
    let rows = table(200, 1, 1, |row, _, rng| [0.0, 10.0, 20.0, 400.0][row % 4] + normal(rng));
    let choice = choose(Rule::Auto, &rows);
    assert_eq!(
        (Rule::Silhouette.best(&choice.scores), choice.k, choice.ground),
        (2, 4, Some(Ground::Valleys))
    );
}

#[test]
fn columns_of_noise_hide_no_groups_in_another() {
    for (rows, columns) in [(80, 2), (400, 2), (100, 4), (300, 6)] {
        let rows = table(rows, columns, 1, |row, column, rng| {
            12.0 * f64::from(column == 0 && row % 2 == 0) + normal(rng)
        });
        assert_eq!(choose(Rule::Auto, &rows).k, 2, "{:?}", rows.dim());
        assert_eq!(judge(Points::of(&rows), |row| row % 2, 2).clarity, Clarity::Clear);
    }
}

#[test]
fn the_elbow_and_the_gap_match_hand_arithmetic() {
    let curve = |sse: &[f64]| Vec::from_iter(sse.iter().map(|&sse| KScore { sse, ..KScore::default() }));
    // The chord runs 100, 80, 60, 40, 20, 0, so the curve lies 0, 30, 45, 30, 15 and 0 below it.
    assert_eq!(Rule::Elbow.best(&curve(&[100.0, 50.0, 15.0, 10.0, 5.0, 0.0])), 3);
    assert_eq!([&[0.0; 3][..], &[7.0]].map(|sse| Rule::Elbow.best(&curve(sse))), [1, 1]);
    let gaps = [0.1, 0.5, 0.55, 0.9].map(|gap| KScore { gap: Some((gap, 0.1)), ..KScore::default() });
    assert_eq!(Rule::Gap.best(&gaps), 2);
}

#[test]
fn the_bic_matches_hand_arithmetic() {
    // The variance is 4 / 2, each row has the weight 1/2, and there are four parameters.
    let score = KScore::of(Points::new(&[0.0, 2.0, 10.0, 12.0], 1), &[0, 0, 1, 1], 0).unwrap();
    let expected =
        4.0 * libm::log(4.0 * std::f64::consts::PI) + 2.0 + 8.0 * libm::log(2.0) + 4.0 * libm::log(4.0);
    assert!((score.bic.unwrap() - expected).abs() < 1e-12);
}

#[test]
fn no_cut_of_one_cloud_is_clear() {
    type Draw = fn(usize, usize, &mut Rng) -> f64;
    let clouds: [(usize, Draw); 7] = [
        (3, |_, _, rng| normal(rng)),
        (4, |_, _, rng| libm::exp(normal(rng))),
        (2, |_, _, rng| rng.random()),
        (2, |_, _, rng| (3.0 + normal(rng)).round().clamp(1.0, 5.0)),
        (2, |_, _, rng| f64::from(rng.random_bool(0.5))),
        (3, |_, _, rng| f64::from(rng.random_bool(0.1))),
        (200, |_, _, rng| normal(rng)),
    ];
    for (columns, draw) in clouds {
        let rows = table(200, columns, 2, draw);
        assert_eq!(choose(Rule::Auto, &rows).ground, Some(Ground::OneCloud), "{columns} columns");
        for k in 2..6 {
            let fit = crate::cluster(crate::algorithms::Kmeans::default(), &rows, k, 1).unwrap();
            assert_ne!(judge(Points::of(&rows), |row| fit.labels()[row] as usize, k).clarity, Clarity::Clear);
        }
    }
}

#[test]
fn counts_on_a_line_are_one_cloud() {
    // A count, the same from the other end, and its cost.
    let count = |row: usize| (6.0 + 2.5 * normal(&mut Seed::new(row as u64).rng())).round();
    let rows = table(1500, 3, 1, |row, column, rng| {
        [count(row), 2020.0 - count(row), 4.0 * count(row) + 0.3 * normal(rng)][column]
    });
    assert!(choose(Rule::Auto, &rows).k <= 2);
    assert_eq!(
        judge(Points::of(&rows), |row| count(row).clamp(2.0, 10.0) as usize - 2, 9).clarity,
        Clarity::None
    );
}

#[test]
fn a_column_of_tiers_hides_no_groups() {
    let rows = table(400, 3, 1, |row, column, rng| {
        (row % 4) as f64 + if column > 0 { 0.05 * normal(rng) } else { 0.0 }
    });
    assert_eq!(choose(Rule::Auto, &rows).k, 4);
    assert_eq!(judge(Points::of(&rows), |row| row % 4, 4).clarity, Clarity::Clear);
}

#[test]
fn a_valley_inside_a_group_does_not_part_it_from_another() {
    let rows = table(1000, 1, 1, |row, _, rng| if row < 400 { 0.0 } else { 10.0 + normal(rng) });
    let middle = rows.iter().skip(400).sum::<f64>() / 600.0;
    assert_eq!(
        judge(Points::of(&rows), |row| usize::from(rows[[row, 0]] > middle), 2).clarity,
        Clarity::None
    );
    assert_eq!(judge(Points::of(&rows), |row| usize::from(row < 400), 2).clarity, Clarity::Clear);
}

#[test]
fn groups_that_touch_are_named() {
    let rows = grid(4);
    assert_eq!(judge(Points::of(&rows), |row| row % 4, 4).clarity, Clarity::Clear);
    let rows = table(600, 1, 1, |row, _, rng| 20.0 * (row % 2) as f64 + normal(rng));
    let mean = rows.iter().step_by(2).sum::<f64>() / 300.0;
    let halved = judge(
        Points::of(&rows),
        |row| if row % 2 == 1 { 0 } else { 1 + usize::from(rows[[row, 0]] > mean) },
        3,
    );
    assert_eq!((halved.clarity, halved.touching), (Clarity::Weak, vec![vec![1, 2]]));
}

#[test]
fn rings_are_clear_though_no_line_parts_them() {
    let rows = table(600, 2, 1, |row, column, rng| {
        let (angle, radius) = (row as f64 * std::f64::consts::TAU / 600.0, 1.0 + (row % 2) as f64);
        radius * [libm::cos(angle), libm::sin(angle)][column] + 0.05 * normal(rng)
    });
    assert_eq!(judge(Points::of(&rows), |row| row % 2, 2).clarity, Clarity::Clear);
    assert_eq!(judge(Points::of(&rows), |row| row / 2 % 2, 2).clarity, Clarity::None);
}

#[test]
fn categories_are_groups_only_where_columns_agree() {
    let mut rng = Seed::new(1).rng();
    let mut answers = |agreement: f64| {
        Array2::from_shape_fn((300, 8), |(row, column)| match column == 0 || rng.random_bool(agreement) {
            true => (row % 3) as f64,
            false => f64::from(rng.random_range(0..3)),
        })
    };
    for (rows, clarity) in [(answers(0.9), Clarity::Clear), (answers(0.0), Clarity::None)] {
        let input = Input::Mixed { values: Points::of(&rows), is_categorical: &[true; 8] };
        assert_eq!(judge(input, |row| row % 3, 3).clarity, clarity);
    }
}

#[test]
fn euclidean_distances_are_placed_exactly() {
    let rows = grid(3);
    let apart = |rows: Points, a: usize, b: usize| Norm::Euclidean.between(rows.row(a), rows.row(b));
    let distances = Array2::from_shape_fn((60, 60), |(a, b)| apart(Points::of(&rows), a, b));
    let placed = coordinates(Input::Distances(Points::of(&distances)));
    for (a, b) in (0..60).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(
            (apart(Points::of(&placed.exact), a, b) - distances[[placed.rows[a], placed.rows[b]]]).abs()
                < 1e-6
        );
    }
}
