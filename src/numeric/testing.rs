//! Generators and naive twins for the property tests.

use std::ops::Range;

use ndarray::Array2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use super::{Distance, Norm, Points, Seed, argmin, normal};

/// The same quick cases on every run.
pub fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The rows in a fixture that an oracle's script wrote, and what the oracle made of them.
pub fn oracle<Case: serde::de::DeserializeOwned>(json: &str) -> (Array2<f64>, Vec<Case>) {
    let mut fixture: serde_json::Value = serde_json::from_str(json).unwrap();
    let rows: Vec<Vec<f64>> = serde_json::from_value(fixture["rows"].take()).unwrap();
    (super::matrix(rows.concat(), rows[0].len()), serde_json::from_value(fixture["cases"].take()).unwrap())
}

/// Normal draws, among which no two distances tie.
pub fn smooth_rows(rows: Range<usize>) -> impl Strategy<Value = Array2<f64>> {
    (rows, 1..10usize, any::<u64>()).prop_map(|(rows, columns, seed)| {
        let mut rng = Seed::new(seed).rng();
        Array2::from_shape_simple_fn((rows, columns), || normal(&mut rng))
    })
}

/// Half the time smooth rows, and half the time small whole numbers, which tie and repeat.
pub fn any_rows(rows: Range<usize>) -> impl Strategy<Value = Array2<f64>> {
    let tied = (rows.clone(), 1..6usize, any::<u64>()).prop_map(|(rows, columns, seed)| {
        let mut rng = Seed::new(seed).rng();
        Array2::from_shape_simple_fn((rows, columns), || f64::from(rng.random_range(0..3)))
    });
    prop_oneof![smooth_rows(rows), tied]
}

/// Rows that are long enough for the kernels' ways with many columns. Half the time they tie.
pub fn wide_rows(rows: Range<usize>) -> impl Strategy<Value = Array2<f64>> {
    (rows, 16..140usize, any::<u64>()).prop_map(|(rows, columns, seed)| {
        let mut rng = Seed::new(seed).rng();
        let draw = || if seed % 2 == 0 { normal(&mut rng) } else { f64::from(rng.random_range(0..2)) };
        Array2::from_shape_simple_fn((rows, columns), draw)
    })
}

/// The same normal draws on every call.
pub fn normal_rows(rows: usize, columns: usize) -> Array2<f64> {
    let mut rng = Seed::new(1).rng();
    Array2::from_shape_simple_fn((rows, columns), || normal(&mut rng))
}

pub fn any_distance() -> impl Strategy<Value = Distance> {
    use Distance::{Chebyshev, Cosine, Euclidean, Mahalanobis, Manhattan};
    prop::sample::select(vec![Euclidean, Manhattan, Chebyshev, Cosine, Mahalanobis])
}

pub fn any_norm() -> impl Strategy<Value = Norm> {
    prop::sample::select(vec![
        Norm::Squared,
        Norm::HalfSquared,
        Norm::Euclidean,
        Norm::Manhattan,
        Norm::Chebyshev,
    ])
}

/// Each row's nearest centre, and the distance to it.
pub struct Nearest {
    pub labels: Vec<i32>,
    pub distances: Vec<f64>,
}

pub fn naive_nearest(points: Points, centers: Points, norm: Norm) -> Nearest {
    let nearest = |row: &[f64]| {
        let label = argmin(centers.rows().map(|center| norm.for_ranking().between(row, center))).unwrap();
        (label as i32, norm.between(row, centers.row(label)))
    };
    let (labels, distances) = points.rows().map(nearest).unzip();
    Nearest { labels, distances }
}

pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// `rows` of two columns in three clear groups. Row i is in group i mod 3.
pub fn three_groups(rows: usize) -> Array2<f64> {
    let mut rng = Seed::new(1).rng();
    Array2::from_shape_fn((rows, 2), |(row, column)| 12.0 * f64::from(row % 3 == column) + normal(&mut rng))
}

/// Whether `labels` are the groups of [`three_groups`], under any names.
pub fn are_three_groups(labels: &[i32]) -> bool {
    let [a, b, c] = [labels[0], labels[1], labels[2]];
    a != b && b != c && a != c && labels.iter().enumerate().all(|(row, &label)| label == labels[row % 3])
}
