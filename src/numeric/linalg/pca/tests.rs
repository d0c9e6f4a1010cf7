use ndarray::{Array2, Axis, s};
use proptest::prelude::*;
use serde::Deserialize;

use super::*;
use crate::numeric::testing::{self, any_rows, smooth_rows};
use crate::numeric::{Norm, symmetric_eigen};

fn reduce(rows: &Array2<f64>, kernel: Option<Kernel>, components: usize) -> Result<Reduction> {
    match kernel {
        Some(kernel) => Reduction::kernel_pca(Points::of(rows), kernel, components, &Deadline::default()),
        None => Reduction::pca(Points::of(rows), components, &Deadline::default()),
    }
}

fn assert_close<'a>(ours: impl IntoIterator<Item = &'a f64>, theirs: &[f64], tolerance: f64) {
    let largest = theirs.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let ours: Vec<f64> = ours.into_iter().copied().collect();
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert!((ours - theirs).abs() <= tolerance * largest, "{ours} is not {theirs}");
    }
}

/// The eigenvalues of the whole centred matrix, from the textbook formulas.
fn naive_eigenvalues(points: Points, kernel: Kernel) -> Vec<f64> {
    let mut values = Array2::from_shape_fn((points.len(), points.len()), |(a, b)| {
        let (a, b) = (points.row(a), points.row(b));
        match kernel {
            Kernel::Gaussian(sigma) => libm::exp(-Norm::Squared.between(a, b) / (sigma * sigma)),
            Kernel::Polynomial(q) => {
                libm::pow(a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() + 1.0, q.into())
            }
        }
    });
    for axis in [Axis(0), Axis(1)] {
        values -= &values.mean_axis(axis).unwrap().insert_axis(axis);
    }
    symmetric_eigen(&values).0
}

#[test]
fn it_matches_scikit_learn() {
    #[derive(Deserialize)]
    struct Case {
        size: usize,
        sigma: Option<f64>,
        degree: Option<u32>,
        eigenvalues: Vec<f64>,
        contributions: Vec<f64>,
        training: Vec<Vec<f64>>,
        held_out: Vec<Vec<f64>>,
    }
    let (rows, cases) = testing::oracle::<Case>(include_str!("../../../../tests/fixtures/pca.json"));
    for case in cases {
        let kernel = case.sigma.map(Kernel::Gaussian).or(case.degree.map(Kernel::Polynomial));
        let held_out = case.held_out.len();
        let reduction =
            reduce(&rows.slice(s![held_out..held_out + case.size, ..]).to_owned(), kernel, 3).unwrap();
        assert_close(reduction.eigenvalues(), &case.eigenvalues, 1e-10);
        assert_close(&reduction.contributions(), &case.contributions, 1e-7);
        // scikit-learn fixes its signs by the same rule.
        assert_close(reduction.rows.slice(s![..case.training.len(), ..]), &case.training.concat(), 1e-8);
        assert_close(&reduction.project(Points::of(&rows).slice(0..held_out)), &case.held_out.concat(), 1e-8);
    }
}

#[test]
fn components_beyond_the_rank_are_zeros() {
    for (size, distinct) in [(12, 3), (300, 3), (300, 1)] {
        let rows = Array2::from_shape_fn((size, 6), |(row, column)| {
            0.1 * ((row % distinct * (column + 1)) % 5) as f64
        });
        for kernel in [None, Some(Kernel::Gaussian(1.0)), Some(Kernel::Polynomial(3))] {
            let reduction = reduce(&rows, kernel, 5).unwrap();
            for projected in [&reduction.rows, &reduction.project(Points::of(&rows))] {
                assert!(
                    projected.slice(s![.., distinct - 1..]).iter().all(|&value| value == 0.0),
                    "{kernel:?}"
                );
                assert!(projected.iter().all(|value| value.is_finite()));
            }
            assert!((reduction.contributions().iter().sum::<f64>() - f64::from(distinct > 1)).abs() < 1e-12);
        }
    }
}

#[test]
fn an_eigenvalue_with_many_copies_is_found_as_often() {
    // 15 equal groups, each √2 from every other: 14 eigenvalues of 20·(1 − e⁻²).
    let rows = Array2::from_shape_fn((300, 15), |(row, column)| f64::from(row % 15 == column));
    let reduction = reduce(&rows, Some(Kernel::Gaussian(1.0)), 12).unwrap();
    assert_close(reduction.eigenvalues(), &[-20.0 * libm::expm1(-2.0); 12], 1e-12);
}

#[test]
fn an_overflowing_kernel_is_an_error() {
    let rows = Array2::from_shape_fn((9, 2), |(row, _)| 1e9 + row as f64);
    assert!(reduce(&rows, Some(Kernel::Polynomial(20)), 2).unwrap_err().brief().contains("too large"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, ..testing::config() })]

    #[test]
    fn it_matches_the_whole_matrix(
        rows in any_rows(10..200),
        kernel in prop_oneof![(0.1..9.0).prop_map(Kernel::Gaussian), (1..9u32).prop_map(Kernel::Polynomial)],
        components in 1..11usize,
    ) {
        let reduction = reduce(&rows, Some(kernel), components).unwrap();
        assert_close(reduction.eigenvalues(), &naive_eigenvalues(Points::of(&rows), kernel)[..components], 1e-10);
        assert_close(&reduction.project(Points::of(&rows)), Points::of(&reduction.rows).values(), 1e-7);
    }

    #[test]
    fn rows_far_from_the_origin_have_the_same_components(rows in smooth_rows(10..150)) {
        let far = rows + 1e9;
        for kernel in [None, Some(Kernel::Gaussian(2.0))] {
            let [near, far] = [&(&far - 1e9), &far].map(|rows| reduce(rows, kernel, 1).unwrap().rows);
            assert_close(&far, Points::of(&near).values(), 1e-6);
        }
    }
}

#[test]
fn threads_change_no_bit() {
    let rows = testing::three_groups(900);
    let fit = || reduce(&rows, Some(Kernel::Gaussian(3.0)), 4).unwrap().project(Points::of(&rows));
    assert_eq!(testing::on_threads(1, fit), testing::on_threads(3, fit));
}
