//! Huang's cost of a row against a prototype. This is part of the format of saved models.

use serde::{Deserialize, Serialize};

use crate::numeric::simd::{LANES, Lanes, vectorized};
use crate::numeric::{Points, Tiles, parallel};

/// The squared distance over the measurements, and `gamma` for each category that differs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct MixedCost {
    pub is_categorical: Vec<bool>,
    pub gamma: f64,
}

impl MixedCost {
    /// For each row of `tiles`, the cheapest of the `prototypes`, and its cost. The first wins a tie.
    pub fn cheapest(&self, tiles: &Tiles, prototypes: Points) -> (Vec<i32>, Vec<f64>) {
        let mut found = vec![([0; LANES], [0.0; LANES]); tiles.tile_count()];
        let steps = 2 * LANES * prototypes.values().len();
        parallel::map_chunks(&mut found, 64, steps, |first, found| {
            vectorized!(simd => for (index, found) in (first..).zip(found) {
                let (zero, gamma) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, self.gamma));
                let (mut labels, mut least) = (Lanes::splat_index(simd, 0), Lanes::splat(simd, f64::INFINITY));
                for (label, prototype) in prototypes.rows().enumerate() {
                    let mut cost = zero;
                    for ((column, &own), &is_categorical) in tiles.tile(index).0.iter().zip(prototype).zip(&self.is_categorical) {
                        let (values, own) = (Lanes::load(simd, column), Lanes::splat(simd, own));
                        cost = match is_categorical {
                            true => cost + values.eq(own).select(zero, gamma),
                            false => (values - own).mul_add(values - own, cost),
                        };
                    }
                    labels = cost.lt(least).select(Lanes::splat_index(simd, label), labels);
                    least = least.min(cost);
                }
                *found = (labels.to_indices(), least.to_column().0);
            });
        });
        let (labels, costs): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let (mut labels, mut costs) = (labels.into_flattened(), costs.into_flattened());
        labels.truncate(tiles.len());
        costs.truncate(tiles.len());
        (labels, costs)
    }
}
