use ndarray::{Array2, array, s};
use proptest::prelude::*;

use super::expect::Precision;
use super::*;
use crate::numeric::testing::{self, are_three_groups, on_threads, smooth_rows, three_groups};
use crate::numeric::{Seed, argmax};

const COVARIANCES: [Covariance; 4] =
    [Covariance::Full, Covariance::Tied, Covariance::Diag, Covariance::Spherical];

fn fit(gmm: &Gmm, rows: &Array2<f64>, k: usize) -> Result<Model> {
    crate::algorithms::fit(gmm, Points::of(rows), &mut Context::new(k, Seed::new(1)))
}

fn each_kind() -> [Gmm; 4] {
    COVARIANCES.map(|covariance| Gmm { covariance, ..Gmm::default() })
}

#[test]
fn it_matches_scikit_learn() {
    #[derive(Deserialize)]
    struct Case {
        params: Gmm,
        log_likelihood: f64,
        iterations: usize,
        labels: Vec<i32>,
    }
    let (rows, cases) = testing::oracle::<Case>(include_str!("../../../tests/fixtures/gmm.json"));
    let training = rows.slice(s![..100, ..]).to_owned();
    for case in cases {
        let gmm = Gmm { centers: Some(rows.slice(s![..3, ..]).to_owned().into()), ..case.params };
        let model = fit(&gmm, &training, 3).unwrap();
        assert!((model.diagnostics["log_likelihood"] - case.log_likelihood).abs() < 1e-10, "{gmm:?}");
        assert_eq!((&model.labels[..], model.iterations), (&case.labels[..100], Some(case.iterations)));
        assert_eq!(model.predict(Points::of(&training), Points::of(&rows)), case.labels);
    }
}

#[test]
fn a_component_on_one_point_keeps_the_floor_as_its_variance() {
    let rows = Array2::from_shape_fn((30, 2), |(row, _)| (row % 3) as f64);
    let expected = -libm::log(3.0 * std::f64::consts::TAU * 1e-6);
    for (gmm, k) in each_kind().iter().flat_map(|gmm| [(gmm, 3), (gmm, 7), (gmm, 30)]) {
        let model = fit(gmm, &rows, k).unwrap();
        assert!(
            are_three_groups(&model.labels) && (model.diagnostics["log_likelihood"] - expected).abs() < 1e-9
        );
    }
    let unfloored = Gmm { reg: Auto::Given(0.0), ..Gmm::default() };
    assert!(fit(&unfloored, &rows, 3).err().unwrap().brief().contains("raise `reg`"));
}

#[test]
fn it_finds_clear_groups_in_any_units_and_with_repeated_columns() {
    let rows = three_groups(90);
    // In 200 columns the densities are far outside the range of a float, on either side.
    let repeated = Points::of(&rows).select_columns(&[0, 1].repeat(100));
    for rows in [&rows + 1e9, &rows * 1e-9, &rows * 1e9, &repeated * 1e-6, &repeated * 1e9] {
        for gmm in each_kind() {
            let model = fit(&gmm, &rows, 3).unwrap();
            assert!(
                are_three_groups(&model.labels) && model.diagnostics["log_likelihood"].is_finite(),
                "{gmm:?}"
            );
        }
    }
}

#[test]
fn a_remote_row_goes_to_the_wider_component() {
    let rows = array![[-0.1], [0.1], [90.0], [110.0]];
    let model = fit(&Gmm::default(), &rows, 2).unwrap();
    assert_eq!(
        model.predict(Points::of(&rows), Points::of(&array![[-1e6], [0.0]])),
        [model.labels[3], model.labels[0]]
    );
}

#[test]
fn threads_change_no_bit() {
    let rows = three_groups(9000);
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || fit(&Gmm::default(), &rows, 5).unwrap()));
    assert_eq!((one.labels, one.centers, one.diagnostics), (three.labels, three.centers, three.diagnostics));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, ..testing::config() })]

    #[test]
    fn restarts_return_the_likeliest_start(rows in smooth_rows(40..90)) {
        let mut context = Context::new(4, Seed::new(1));
        let starts = [(); 4].map(|()| Gmm::default().fit(Points::of(&rows), &mut context).unwrap());
        let best = argmax(starts.iter().map(|model| model.diagnostics["log_likelihood"])).unwrap();
        prop_assert_eq!(&fit(&Gmm { restarts: 4, ..Gmm::default() }, &rows, 4).unwrap().labels, &starts[best].labels);
    }

    #[test]
    fn densities_match_the_textbook(rows in smooth_rows(3..600), full: bool) {
        let (points, columns) = (Points::of(&rows), rows.ncols() as f64);
        let variance = |component: usize| 0.5 + component as f64;
        let component = |index: usize| {
            let unit = if full { Array2::eye(rows.ncols()) } else { Array2::ones((1, rows.ncols())) };
            Gaussian { mean: points.row(index).to_vec(), precision: Precision::new(&(unit * variance(index))).unwrap(), weight: 1.0 / 3.0 }
        };
        let densities = |row: &[f64]| [0, 1, 2].map(|index| {
            let squares = crate::numeric::Norm::Squared.between(row, points.row(index));
            libm::exp(-0.5 * squares / variance(index)) / libm::pow(std::f64::consts::TAU * variance(index), columns / 2.0) / 3.0
        });
        let (ours, labels) = Mixture::new(&[0, 1, 2].map(component)).classify(&Tiles::new(points));
        let plain: f64 = points.rows().map(|row| libm::log(densities(row).iter().sum())).sum();
        prop_assert!((ours - plain).abs() < 1e-9);
        prop_assert_eq!(labels, points.rows().map(|row| argmax(densities(row)).unwrap() as i32).collect::<Vec<_>>());
    }
}

#[test]
fn linfa_finds_the_same_clear_groups() {
    let rows = three_groups(90);
    let linfa = crate::algorithms::linfa::LinfaGmm::default();
    let model = linfa.fit(Points::of(&rows), &mut Context::new(3, Seed::new(1))).unwrap();
    assert!(are_three_groups(&model.labels));
    assert_eq!(model.predict(Points::of(&rows), Points::of(&rows)), model.labels);
}
