//! What the benchmarks share.

use recluster::numeric::Points;

/// kodama's input: the distance between each two rows.
pub fn condensed(points: Points) -> Vec<f64> {
    let distance = |a: &[f64], b: &[f64]| f64::sqrt(a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum());
    let mut distances = Vec::with_capacity(points.len() * points.len() / 2);
    for (index, a) in points.rows().enumerate() {
        distances.extend(points.rows().skip(index + 1).map(|b| distance(a, b)));
    }
    distances
}
