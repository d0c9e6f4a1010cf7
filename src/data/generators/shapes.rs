//! The classic shapes in the plane, each of which defeats some family of algorithms.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Generator, check_size};
use crate::Result;
use crate::data::Dataset;
use crate::numeric::{Rng, matrix, normal};

/// Two interlocking half circles, which no straight line parts.
///
/// Each has radius 1. The second is turned over, and its centre is at (1, 0.5).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Moons {
    /// The number of rows.
    #[schemars(range(min = 2))]
    pub rows: usize,
    /// The standard deviation of the noise.
    #[schemars(range(min = 0))]
    pub spread: f64,
}

impl Default for Moons {
    fn default() -> Self {
        Self { rows: 300, spread: 0.05 }
    }
}

impl Generator for Moons {
    fn generate(&self, rng: &mut Rng) -> Result<Dataset> {
        in_plane(self.rows, 2, |row| {
            let (sin, cos) = libm::sincos(PI * rng.random::<f64>());
            let on_arc = if row % 2 == 0 { [cos, sin] } else { [1.0 - cos, 0.5 - sin] };
            (row % 2, blurred(on_arc, self.spread, rng))
        })
    }
}

/// Circles around one centre, so that every class has the same mean.
///
/// Their radii are 1, 2, 3 and so on, and each has as many rows as the others.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rings {
    /// The number of rows.
    #[schemars(range(min = 1))]
    pub rows: usize,
    /// The number of rings.
    #[schemars(range(min = 1))]
    pub clusters: usize,
    /// The standard deviation of the noise.
    #[schemars(range(min = 0))]
    pub spread: f64,
}

impl Default for Rings {
    fn default() -> Self {
        Self { rows: 300, clusters: 2, spread: 0.05 }
    }
}

impl Generator for Rings {
    fn generate(&self, rng: &mut Rng) -> Result<Dataset> {
        in_plane(self.rows, self.clusters, |row| {
            let (sin, cos) = libm::sincos(TAU * rng.random::<f64>());
            let (ring, radius) = (row % self.clusters, (row % self.clusters + 1) as f64);
            (ring, blurred([radius * cos, radius * sin], self.spread, rng))
        })
    }
}

/// One large, wide group beside two small, tight ones. k-means tends to cut the large one.
///
/// The large one is at the origin with a standard deviation of 2, and has 80% of the rows. The others
/// are at (7, ±1.5) with 0.5.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UnequalBlobs {
    /// The number of rows.
    #[schemars(range(min = 3))]
    pub rows: usize,
    /// A factor on each group's standard deviation.
    #[schemars(range(min = 0))]
    pub spread: f64,
}

impl Default for UnequalBlobs {
    fn default() -> Self {
        Self { rows: 300, spread: 1.0 }
    }
}

impl Generator for UnequalBlobs {
    fn generate(&self, rng: &mut Rng) -> Result<Dataset> {
        const GROUPS: [([f64; 2], f64); 3] = [([7.0, 1.5], 0.5), ([7.0, -1.5], 0.5), ([0.0, 0.0], 2.0)];
        in_plane(self.rows, GROUPS.len(), |row| {
            let group = (row % 10).min(2);
            (group, blurred(GROUPS[group].0, GROUPS[group].1 * self.spread, rng))
        })
    }
}

/// Long Gaussian groups side by side, on a slant that no scaling of the columns undoes.
///
/// They lie along the diagonal, 6 apart, with a standard deviation of 1 across.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StretchedBlobs {
    /// The number of rows.
    #[schemars(range(min = 1))]
    pub rows: usize,
    /// The number of groups.
    #[schemars(range(min = 1))]
    pub clusters: usize,
    /// The standard deviation along a group.
    #[schemars(range(min = 0))]
    pub stretch: f64,
}

impl Default for StretchedBlobs {
    fn default() -> Self {
        Self { rows: 300, clusters: 3, stretch: 6.0 }
    }
}

impl Generator for StretchedBlobs {
    fn generate(&self, rng: &mut Rng) -> Result<Dataset> {
        in_plane(self.rows, self.clusters, |row| {
            let group = row % self.clusters;
            let (along, across) = (self.stretch * normal(rng), 6.0 * group as f64 + normal(rng));
            (group, [along + across, along - across].map(|value| value / 2.0_f64.sqrt()))
        })
    }
}

fn blurred(point: [f64; 2], spread: f64, rng: &mut Rng) -> [f64; 2] {
    point.map(|value| value + spread * normal(rng))
}

/// The dataset in which each row has the class and the place that `draw` gives it.
fn in_plane(rows: usize, classes: usize, draw: impl FnMut(usize) -> (usize, [f64; 2])) -> Result<Dataset> {
    check_size(rows, 2, classes)?;
    let (labels, points): (Vec<i32>, Vec<[f64; 2]>) =
        (0..rows).map(draw).map(|(class, point)| (class as i32, point)).unzip();
    Ok(Dataset::numbered(matrix(points.into_flattened(), 2), labels))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::Seed;

    fn rows_of(generator: impl Generator, class: i32) -> Vec<(f64, f64)> {
        let dataset = generator.generate(&mut Seed::new(0).rng()).unwrap();
        let rows = dataset.values.outer_iter().zip(&dataset.truths[0].labels);
        rows.filter(|&(_, &label)| label == class).map(|(row, _)| (row[0], row[1])).collect()
    }

    fn mean(rows: &[(f64, f64)], of: fn(f64, f64) -> f64) -> f64 {
        rows.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / rows.len() as f64
    }

    #[test]
    fn with_no_noise_the_rows_lie_on_their_arcs() {
        for (x, y) in rows_of(Moons { rows: 100, spread: 0.0 }, 1) {
            assert!((libm::hypot(x - 1.0, y - 0.5) - 1.0).abs() < 1e-12 && y <= 0.5);
        }
        let outer = rows_of(Rings { rows: 90, clusters: 3, spread: 0.0 }, 2);
        assert_eq!(outer.iter().filter(|(x, y)| (libm::hypot(*x, *y) - 3.0).abs() < 1e-12).count(), 30);
    }

    #[test]
    fn the_blobs_have_the_sizes_and_shapes_described() {
        let large = rows_of(UnequalBlobs { rows: 10_000, spread: 1.0 }, 2);
        assert_eq!(large.len(), 8000);
        assert!((mean(&large, |x, _| x * x) - 4.0).abs() < 0.2);
        let long = rows_of(StretchedBlobs { rows: 30_000, clusters: 3, stretch: 6.0 }, 0);
        assert!((mean(&long, |x, y| (x + y) * (x + y) / 2.0) - 36.0).abs() < 2.0);
        assert!((mean(&long, |x, y| (x - y) * (x - y) / 2.0) - 1.0).abs() < 0.06);
    }
}
