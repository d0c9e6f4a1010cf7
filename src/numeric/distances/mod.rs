//! The six distances, each as a map of the rows and a [`Norm`].

mod gower;
mod nearest;
mod norm;
mod potential;
pub(crate) mod sketch;

pub(crate) use nearest::steps_per_tile;
pub(crate) use norm::Norm;
pub(crate) use potential::Potential;

use ndarray::{Array2, CowArray, Ix2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::gower::Gower;
use crate::Result;
use crate::numeric::{LinearMap, Points, matrix};

/// How far apart two rows are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Distance {
    /// The straight line.
    #[default]
    Euclidean,
    /// The sum of the columns' differences.
    Manhattan,
    /// The largest of the columns' differences.
    Chebyshev,
    /// One minus the cosine of the angle. A row of zeros is at 1 from any other kind of row.
    Cosine,
    /// Euclidean, after whitening by the covariance of the training rows.
    Mahalanobis,
    /// The mean over the columns of their differences: a share of the range in the training rows, or for
    /// categories, 0 or 1.
    Gower,
}

/// A [`Distance`] fitted to training rows: a map of the rows, and the [`Norm`] to take after it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Space {
    distance: Distance,
    whitening: Option<LinearMap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gower: Option<Gower>,
}

impl Space {
    /// Fits `distance` to the training rows.
    pub fn fit(distance: Distance, points: Points) -> Self {
        Self {
            distance,
            whitening: (distance == Distance::Mahalanobis).then(|| LinearMap::whitening(points)),
            gower: (distance == Distance::Gower).then(|| Gower::fit(points, &[])),
        }
    }

    /// Fits Gower's distance to training rows, of which each column `is_categorical` or not.
    ///
    /// # Errors
    /// If the embedded rows would take too much memory.
    pub fn of_mixed(points: Points, is_categorical: &[bool]) -> Result<Self> {
        let gower = Gower::fit(points, is_categorical);
        gower.check_size(points.len())?;
        Ok(Self { distance: Distance::Gower, whitening: None, gower: Some(gower) })
    }

    /// The norm that gives the distance between embedded rows.
    pub fn norm(&self) -> Norm {
        match self.distance {
            Distance::Euclidean | Distance::Mahalanobis => Norm::Euclidean,
            Distance::Manhattan | Distance::Gower => Norm::Manhattan,
            Distance::Chebyshev => Norm::Chebyshev,
            Distance::Cosine => Norm::HalfSquared,
        }
    }

    /// The rows as the kernels must see them. Only cosine, Mahalanobis and Gower make a copy.
    pub fn embed<'a>(&self, points: Points<'a>) -> CowArray<'a, f64, Ix2> {
        match &self.whitening {
            Some(whitening) => whitening.apply(points).into(),
            None if let Some(gower) = &self.gower => gower.embed(points).into(),
            None if self.distance == Distance::Cosine => directions(points).into(),
            None => points.view().into(),
        }
    }
}

/// Unit vectors. A row of zeros has no direction, so it points along an extra column.
fn directions(points: Points) -> Array2<f64> {
    let mut values = Vec::with_capacity(points.len() * (points.columns() + 1));
    for row in points.rows() {
        let length = row.iter().map(|value| value * value).sum::<f64>().sqrt();
        values.extend(row.iter().map(|value| if length > 0.0 { value / length } else { 0.0 }));
        values.push(if length > 0.0 { 0.0 } else { 1.0 });
    }
    matrix(values, points.columns() + 1)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn distance(kind: Distance, rows: &Array2<f64>, a: usize, b: usize) -> f64 {
        let space = Space::fit(kind, Points::of(rows));
        let embedded = space.embed(Points::of(rows));
        space.norm().between(Points::of(&embedded).row(a), Points::of(&embedded).row(b))
    }

    #[test]
    fn each_distance_matches_hand_arithmetic() {
        let rows = array![[3.0, 0.0], [0.0, 4.0], [-3.0, 0.0], [0.0, -4.0], [0.0, 0.0]];
        assert_eq!(distance(Distance::Euclidean, &rows, 0, 1), 5.0);
        assert_eq!(distance(Distance::Manhattan, &rows, 0, 1), 7.0);
        assert_eq!(distance(Distance::Chebyshev, &rows, 0, 1), 4.0);
        assert_eq!([1, 2, 4].map(|other| distance(Distance::Cosine, &rows, 0, other)), [1.0, 2.0, 1.0]);
        // The variances are 18/4 and 32/4, so the squared distance is 9/4.5 + 16/8.
        assert!((distance(Distance::Mahalanobis, &rows, 0, 1) - 2.0).abs() < 1e-12);
    }

    #[test]
    fn mahalanobis_ignores_repeated_and_constant_columns() {
        let rows = array![[0.0, 0.0, 7.0], [1.0, 2e6, 7.0], [2.0, 4e6, 7.0]];
        assert!((distance(Distance::Mahalanobis, &rows, 0, 2) - 2.0).abs() < 1e-12);
    }
}
