//! How far the rows of each cluster lie from its centre.

use super::simd::vectorized;
use super::{Points, parallel};

/// Rows whose square roots are taken together.
const BATCH: usize = 64;

/// Sums, for each cluster, of its rows' Euclidean distances to its centre.
#[derive(Debug, Clone)]
pub struct Scatter {
    /// The sums of the squared distances.
    pub squares: Vec<f64>,
    /// The sums of the distances.
    pub distances: Vec<f64>,
}

impl Scatter {
    /// Measures each row from the one of `centers` that its label names, in one pass and with no copy of the
    /// rows. Rows with a negative label are left out. There is at least one centre.
    pub fn about(centers: Points, points: Points, labels: &[i32]) -> Self {
        let columns = points.columns();
        let sums = parallel::sum_ranges(points.len(), 2 * centers.len(), 24 + 4 * columns, |rows, sums| {
            let (values, labels) = (points.slice(rows.clone()).values(), &labels[rows]);
            let (centers, sums) = (centers.values(), sums.as_chunks_mut().0);
            vectorized!(_ => match columns {
                // A known width unrolls the inner loop, which matters when it is this short.
                2 => add_rows(2, values, labels, centers, sums),
                3 => add_rows(3, values, labels, centers, sums),
                4 => add_rows(4, values, labels, centers, sums),
                _ => add_rows(columns, values, labels, centers, sums),
            });
        });
        let (squares, distances) = sums.chunks_exact(2).map(|pair| (pair[0], pair[1])).unzip();
        Self { squares, distances }
    }
}

#[inline(always)]
fn add_rows(columns: usize, values: &[f64], labels: &[i32], centers: &[f64], sums: &mut [[f64; 2]]) {
    let (mut squares, mut distances) = ([0.0; BATCH], [0.0; BATCH]);
    for (values, labels) in values.chunks(BATCH * columns).zip(labels.chunks(BATCH)) {
        for ((square, row), &label) in squares.iter_mut().zip(values.chunks_exact(columns)).zip(labels) {
            *square = squared_gap(row, &centers[label.max(0) as usize * columns..][..columns]);
        }
        // In a loop of their own, the square roots become vector code.
        for (distance, square) in distances.iter_mut().zip(&squares) {
            *distance = square.sqrt();
        }
        for ((&label, square), distance) in labels.iter().zip(&squares).zip(&distances) {
            // A negative label wraps to an index far past the end.
            if let Some(sums) = sums.get_mut(label as usize) {
                *sums = [sums[0] + square, sums[1] + distance];
            }
        }
    }
}

/// Wide rows are summed in eight fixed lanes, so that the compiler may use vectors without changing a bit.
#[inline(always)]
fn squared_gap(a: &[f64], b: &[f64]) -> f64 {
    let ((wide_a, rest_a), (wide_b, rest_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut total = 0.0;
    if !wide_a.is_empty() {
        let mut lanes = [0.0; 8];
        for (a, b) in wide_a.iter().zip(wide_b) {
            for lane in 0..8 {
                lanes[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]);
            }
        }
        total = sum_of_eight(lanes);
    }
    for (a, b) in rest_a.iter().zip(rest_b) {
        total += (a - b) * (a - b);
    }
    total
}

/// The sum of a vector's lanes, in a fixed order.
#[inline(always)]
pub(crate) fn sum_of_eight([a, b, c, d, e, f, g, h]: [f64; 8]) -> f64 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
