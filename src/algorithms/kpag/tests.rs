use ndarray::Array2;

use super::*;
use crate::numeric::testing::{are_three_groups, three_groups};
use crate::numeric::{Seed, normal};

fn quick() -> Kpag {
    Kpag { evaluations: 30, colony: AntColony { max_iter: 200, ..AntColony::default() }, ..Kpag::default() }
}

fn fit(kpag: &Kpag, rows: &Array2<f64>, k: usize) -> Model {
    crate::algorithms::fit(kpag, Points::of(rows), &mut Context::new(k, Seed::new(1))).unwrap()
}

#[test]
fn it_finds_clear_groups_within_the_limits_and_places_new_rows() {
    for offset in [0.0, 1e9] {
        let (rows, more) = (three_groups(45) + offset, three_groups(90) + offset);
        let model = fit(&quick(), &rows, 3);
        assert!(are_three_groups(&model.labels));
        assert!(model.diagnostics["share_3"] >= 0.85 && model.diagnostics["share_10"] >= 0.95);
        assert!(model.notes.iter().all(|note| !note.contains("limits")));
        assert_eq!(model.predict(Points::of(&rows), Points::of(&more)), model.labels.repeat(2));
        assert_eq!(model.components.unwrap().rows.dim(), (45, EXAMINED));
    }
}

#[test]
fn it_says_when_no_value_meets_the_limits() {
    let mut rng = Seed::new(1).rng();
    let noise = Array2::from_shape_simple_fn((50, 17), || normal(&mut rng));
    let model = fit(&quick(), &noise, 3);
    assert!(model.notes.iter().any(|note| note.starts_with("no sigma that was tried meets")));
    // The widest Gaussian comes nearest, and is all but plain PCA.
    let plain = Reduction::pca(Points::of(&noise), 3, &Default::default()).unwrap();
    assert!((model.diagnostics["share_3"] - plain.contributions().iter().sum::<f64>()).abs() < 1e-3);
}

#[test]
fn a_fixed_parameter_is_used_as_given() {
    let polynomial = Kpag { kernel: KernelKind::Polynomial, degree: Some(10), ..quick() };
    assert_eq!(fit(&polynomial, &three_groups(30), 3).diagnostics["degree"], 10.0);
    assert_eq!(
        fit(&Kpag { sigma: Some(287.0), ..quick() }, &three_groups(30), 3).diagnostics["sigma"],
        287.0
    );
    assert!(Kpag { degree: Some(10), ..quick() }.prepare().is_err());
}

#[test]
fn it_ends_on_few_rows_and_on_copies() {
    for kernel in [KernelKind::Gaussian, KernelKind::Polynomial] {
        for (rows, distinct, k) in [(1, 1, 1), (2, 2, 2), (20, 1, 3), (20, 2, 4)] {
            let rows = Array2::from_shape_fn((rows, 1), |(row, _)| (row % distinct) as f64);
            assert_eq!(fit(&Kpag { kernel, ..quick() }, &rows, k).centers.unwrap().nrows(), distinct);
        }
    }
}
