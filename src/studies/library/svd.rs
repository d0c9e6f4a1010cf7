//! The leading singular vectors of a sparse matrix A, as eigenvectors of AᵀA.

use crate::Result;
use crate::numeric::{Block, Deadline, leading_eigen};

/// An eigenvalue below this share of the largest is rounding error.
const RANK_TOLERANCE: f64 = 1e-11;

/// The entries of a row that are not 0, as (column, value).
pub type SparseRow = Vec<(usize, f64)>;

/// Up to `count` right singular vectors, for the largest singular values that are not 0.
/// Each has unit length, and its largest entry is positive.
pub fn right_vectors(rows: &[SparseRow], columns: usize, count: usize) -> Result<Vec<Vec<f64>>> {
    if rows.iter().all(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let multiply = |vectors: &Block| gram_times(rows, vectors);
    let (values, vectors) = leading_eigen(columns, count.clamp(1, columns), &multiply, &Deadline::default())?;
    let rank = values.iter().filter(|&&value| value > RANK_TOLERANCE * values[0]).count();
    Ok(vectors.columns().into_iter().take(rank.min(count)).map(|vector| vector.to_vec()).collect())
}

/// Multiplies `vectors` by AᵀA without forming it. Every sum runs in index order, so the bits are
/// reproducible.
fn gram_times(rows: &[SparseRow], vectors: &Block) -> Block {
    let mut image: Block = vec![Default::default(); vectors.len()];
    for row in rows {
        let mut along = Default::default();
        row.iter().for_each(|&(column, value)| add_multiple(&mut along, value, &vectors[column]));
        row.iter().for_each(|&(column, value)| add_multiple(&mut image[column], value, &along));
    }
    image
}

fn add_multiple<const N: usize>(sums: &mut [f64; N], factor: f64, values: &[f64; N]) {
    *sums = std::array::from_fn(|lane| sums[lane] + factor * values[lane]);
}

pub fn project(row: &SparseRow, vector: &[f64]) -> f64 {
    row.iter().fold(0.0, |sum, &(column, value)| sum + value * vector[column])
}

/// Scales `vector` to unit length, unless it is 0, and gives the length that it had.
pub fn normalize(vector: &mut [f64]) -> f64 {
    let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
    length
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
            let ours = right_vectors(&case.rows, case.columns, case.components.len()).unwrap();
            assert_eq!(ours.len(), case.components.len());
            for (ours, theirs) in ours.concat().iter().zip(case.components.concat()) {
                assert!((ours - theirs).abs() < 1e-8, "{ours} is not {theirs}");
            }
        }
    }

    #[test]
    fn repeated_singular_values_are_found_and_zeros_are_not() {
        let rows = [vec![(0, 2.0)], vec![(1, 2.0)], vec![(2, 1.0)], vec![]];
        let vectors = right_vectors(&rows, 5000, 4).unwrap();
        let squared = |vector: &Vec<f64>| {
            rows.iter().map(|row| project(row, vector) * project(row, vector)).sum::<f64>().round()
        };
        assert_eq!(vectors.iter().map(squared).collect::<Vec<_>>(), [4.0, 4.0, 1.0]);
        assert!(right_vectors(&[vec![]], 0, 3).unwrap().is_empty());
    }
}
