//! Rows that lie close together far from the origin, as timestamps do.
//!
//! Floats near 1.7e12 are 0.0002 apart, so a centre there is rounded that coarsely however well its mean was
//! summed. That tips a row on a border, and later iterations spread the error. Offsets from a nearby origin have
//! digits to spare.

use ndarray::{Array1, Array2};

use crate::numeric::Points;

/// A column is far if no value differs from its first by more than this share. Floats so near each other
/// subtract exactly.
const FAR: f64 = 1.0 / (1 << 20) as f64;

/// Rows as offsets from an origin among them.
pub struct Shifted {
    /// 0 in the columns that are not far.
    pub origin: Array1<f64>,
    pub rows: Array2<f64>,
}

impl Shifted {
    /// Nothing, unless some column is far. An ordinary one shows that it is not within a few rows.
    pub fn new(points: Points) -> Option<Self> {
        let origin_of = |(column, &first): (usize, &f64)| {
            let offsets = || points.rows().map(|row| (row[column] - first).abs());
            let is_far = first != 0.0
                && offsets().all(|offset| offset <= FAR * first.abs())
                && offsets().any(|offset| offset > 0.0);
            if is_far { first } else { 0.0 }
        };
        let origin = Array1::from_iter(points.rows().next()?.iter().enumerate().map(origin_of));
        origin.iter().any(|&value| value != 0.0).then(|| Self { rows: &points.view() - &origin, origin })
    }
}
