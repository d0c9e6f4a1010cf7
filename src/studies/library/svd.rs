//! The leading singular vectors of a sparse matrix, by Lanczos iteration on AᵀA.
//!
//! Every sum runs in index order on one thread, from a fixed start, so the bits never vary.

use ndarray::Array2;
use rand::RngExt;

use crate::numeric::{Seed, argmax, symmetric_eigen};

/// Residuals and eigenvalues below this share of the largest eigenvalue count as 0.
const TOLERANCE: f64 = 1e-11;
const STEPS_BETWEEN_CHECKS: usize = 10;

/// The entries of a row that are not 0, as (column, value).
pub type SparseRow = Vec<(usize, f64)>;

/// Up to `count` right singular vectors, for the largest singular values that are not 0.
/// Each has unit length, and its largest entry is positive.
pub fn right_vectors(rows: &[SparseRow], columns: usize, count: usize) -> Vec<Vec<f64>> {
    let mut rng = Seed::new(0).rng();
    let mut fresh = |basis: &[Vec<f64>]| {
        let mut vector: Vec<f64> = (0..columns).map(|_| rng.random::<f64>() - 0.5).collect();
        orthonormalize(&mut vector, basis);
        vector
    };
    let (mut basis, mut diagonal, mut beside) = (Vec::new(), Vec::new(), Vec::new());
    let mut next = fresh(&basis);
    let most_steps = columns.min(20 * count + 100);
    while basis.len() < most_steps {
        let mut image = gram_times(rows, &next);
        diagonal.push(dot(&image, &next));
        basis.push(next);
        let length = orthonormalize(&mut image, &basis);
        // Once the basis maps into itself, only a new start finds a repeated singular value.
        let is_closed = length <= TOLERANCE * diagonal.iter().copied().fold(0.0, f64::max);
        next = if is_closed { fresh(&basis) } else { image };
        beside.push(if is_closed { 0.0 } else { length });

        let is_due = basis.len() > 3 * count && basis.len().is_multiple_of(STEPS_BETWEEN_CHECKS);
        if is_due || basis.len() == most_steps {
            let (values, mixes) = symmetric_eigen(&tridiagonal(&diagonal, &beside));
            let floor = TOLERANCE * values[0];
            let wanted = 0..values.iter().take(count).filter(|&&value| value > floor).count();
            let has_settled = |rank| (length * mixes[(basis.len() - 1, rank)]).abs() <= floor;
            if wanted.clone().all(has_settled) || basis.len() == most_steps {
                return wanted.map(|rank| combination(&basis, mixes.column(rank))).collect();
            }
        }
    }
    Vec::new()
}

pub fn project(row: &SparseRow, vector: &[f64]) -> f64 {
    row.iter().fold(0.0, |sum, &(column, value)| sum + value * vector[column])
}

fn gram_times(rows: &[SparseRow], vector: &[f64]) -> Vec<f64> {
    let mut image = vec![0.0; vector.len()];
    for row in rows {
        let along = project(row, vector);
        row.iter().for_each(|&(column, value)| image[column] += along * value);
    }
    image
}

fn tridiagonal(diagonal: &[f64], beside: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((diagonal.len(), diagonal.len()), |(a, b)| match a.abs_diff(b) {
        0 => diagonal[a],
        1 => beside[a.min(b)],
        _ => 0.0,
    })
}

fn combination(basis: &[Vec<f64>], weights: ndarray::ArrayView1<f64>) -> Vec<f64> {
    let mut sum = vec![0.0; basis[0].len()];
    basis.iter().zip(weights).for_each(|(vector, &weight)| add_multiple(&mut sum, weight, vector));
    let sign = argmax(sum.iter().map(|value| value.abs())).map_or(1.0, |largest| sum[largest].signum());
    sum.iter().map(|value| value * sign).collect()
}

/// Removes what lies along `basis`, twice for rounding's sake, and gives the length of the rest.
fn orthonormalize(vector: &mut [f64], basis: &[Vec<f64>]) -> f64 {
    for other in basis.iter().chain(basis) {
        add_multiple(vector, -dot(vector, other), other);
    }
    normalize(vector)
}

/// Scales `vector` to unit length, unless it is 0, and gives the length that it had.
pub fn normalize(vector: &mut [f64]) -> f64 {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
    length
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Case {
        columns: usize,
        rows: Vec<SparseRow>,
        components: Vec<Vec<f64>>,
    }

    #[test]
    fn the_vectors_are_those_of_scikit_learn() {
        let mut fixture: serde_json::Value =
            serde_json::from_str(include_str!("../../../tests/fixtures/studies.json")).unwrap();
        let cases: Vec<Case> = serde_json::from_value(fixture["svd"].take()).unwrap();
        assert_eq!(cases.len(), 2);
        for case in cases {
            let ours = right_vectors(&case.rows, case.columns, case.components.len());
            assert_eq!(ours.len(), case.components.len());
            for (ours, theirs) in ours.concat().iter().zip(case.components.concat()) {
                assert!((ours - theirs).abs() < 1e-8, "{ours} is not {theirs}");
            }
        }
    }

    #[test]
    fn repeated_singular_values_are_found_and_zeros_are_not() {
        let rows = [vec![(0, 2.0)], vec![(1, 2.0)], vec![(2, 1.0)], vec![]];
        let vectors = right_vectors(&rows, 5, 4);
        let squared = |vector: &Vec<f64>| dot(&gram_times(&rows, vector), vector).round();
        assert_eq!(vectors.iter().map(squared).collect::<Vec<_>>(), [4.0, 4.0, 1.0]);
        assert!(right_vectors(&[vec![]], 0, 3).is_empty());
    }
}
