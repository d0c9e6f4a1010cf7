//! Kernel functions, and the Gram matrix of their values between all pairs of rows.
//!
//! Invariant: k(x, y) − 1 is what is stored. Kernel PCA centres the matrix, which removes any constant. For a
//! large σ the values are just below 1, and only their difference from it keeps its digits.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lanczos::{Block, WIDTH};
use crate::numeric::simd::{Column, LANES, Lanes, Tile, fused, read_ahead, vectorized};
use crate::numeric::{Deadline, Norm, Points, Tiles, column_means, column_variances, parallel};
use crate::{Error, Result};

/// The rows of the matrix that are stored and multiplied together.
const STRIP: usize = 8;
/// A product is the sum of this many parts, each from every eighth strip, so that they cost alike.
const PARTS: usize = 8;

type Strip = Vec<[f64; STRIP]>;

/// A family of kernels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum KernelKind {
    /// exp(−‖x − y‖² / σ²), where σ is `sigma`.
    #[default]
    Gaussian,
    /// (x·y + 1)^q, where q is `degree`.
    Polynomial,
}

impl KernelKind {
    /// Refuses a parameter of the other family, which would silently do nothing.
    pub(crate) fn check(self, has_sigma: bool, has_degree: bool) -> Result<()> {
        let (stray, owner) = match self {
            Self::Gaussian if has_degree => ("degree", "polynomial"),
            Self::Polynomial if has_sigma => ("sigma", "gaussian"),
            _ => return Ok(()),
        };
        Err(Error::new(format!("`{stray}` belongs to another kernel"))
            .help(format!("remove it, or write `kernel: {owner}`")))
    }
}

/// An inner product of two rows in a space of features.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// exp(−‖x − y‖² / σ²), with this σ.
    Gaussian(f64),
    /// (x·y + 1)^q, with this q of 1 or more.
    Polynomial(u32),
}

impl Kernel {
    /// A σ that suits `points` whatever their units: the root mean square distance between two of them.
    pub fn typical_sigma(points: Points) -> f64 {
        let squared = 2.0 * column_variances(points, &column_means(points)).iter().sum::<f64>();
        if squared == 0.0 { 1.0 } else { squared.sqrt() }
    }

    /// Calls `visit`, in order, with the index of each of `others` and its kernel values with a tile's rows,
    /// less 1.
    #[inline(always)]
    fn each_value<S: Simd>(
        self,
        simd: S,
        tile: Tile,
        others: Points,
        mut visit: impl FnMut(usize, Lanes<S>),
    ) {
        match self {
            Self::Gaussian(sigma) => {
                // A tiny σ would make this −∞, and a distance of 0 then NaN.
                let factor = Lanes::splat(simd, (-1.0 / (sigma * sigma)).max(f64::MIN));
                // Distances go through memory four at a time, so that the long exponential is inlined only once.
                let mut squares = [Column::ZERO; 4];
                for first in (0..others.len()).step_by(squares.len()) {
                    let some = others.slice(first..others.len().min(first + squares.len()));
                    tile.each_distance(
                        simd,
                        Norm::Squared,
                        some,
                        #[inline(always)]
                        |slot, square| squares[slot] = square.to_column(),
                    );
                    for (index, square) in (first..others.len()).zip(&squares) {
                        visit(index, (Lanes::load(simd, square) * factor).exp_m1(simd));
                    }
                }
            }
            Self::Polynomial(degree) => {
                for (index, other) in others.rows().enumerate() {
                    let mut product = Lanes::splat(simd, 0.0);
                    for (column, &value) in tile.0.iter().zip(other) {
                        product = Lanes::load(simd, column).mul_add(Lanes::splat(simd, value), product);
                    }
                    // With p = x·y, (p + 1)ⁿ⁺¹ − 1 = ((p + 1)ⁿ − 1)·(p + 1) + p, so the 1 is never added and taken away.
                    let (base, mut power) = (product + Lanes::splat(simd, 1.0), product);
                    for _ in 1..degree {
                        power = power.mul_add(base, product);
                    }
                    visit(index, power);
                }
            }
        }
    }

    /// For each of `rows`, its kernel values with the `training` rows, less their `means`, times `weights`.
    pub(super) fn combine(
        self,
        rows: Points,
        training: Points,
        means: &[f64],
        weights: Points,
    ) -> Array2<f64> {
        let (tiles, outputs) = (Tiles::new(rows), weights.columns());
        let steps = LANES * training.len() * (rows.columns() + outputs + 16);
        let parts = parallel::map_ranges(tiles.tile_count(), 1, steps, |index| {
            let mut sums = vec![Column::ZERO; outputs];
            vectorized!(simd => self.each_value(simd, tiles.tile(index.start), training, #[inline(always)] |row, value| {
                let value = value - Lanes::splat(simd, means[row]);
                for (sum, &weight) in sums.iter_mut().zip(weights.row(row)) {
                    *sum = value.mul_add(Lanes::splat(simd, weight), Lanes::load(simd, sum)).to_column();
                }
            }));
            sums
        });
        Array2::from_shape_fn((rows.len(), outputs), |(row, output)| {
            parts[row / LANES][output].0[row % LANES]
        })
    }
}

/// The lower half of a kernel matrix, with its diagonal halved: the whole is this plus its transpose.
pub(super) struct KernelMatrix {
    /// For each strip of rows, their values in each column up to the end of their tile.
    strips: Vec<Strip>,
    rows: usize,
}

impl KernelMatrix {
    pub fn new(kernel: Kernel, points: Points, deadline: &Deadline) -> Result<Self> {
        let (tiles, rows) = (Tiles::new(points), points.len());
        let steps = LANES * rows * (points.columns() + 16) / 2;
        let parts = parallel::map_ranges(tiles.tile_count(), 1, steps, |index| {
            deadline.check()?;
            let (tile, first) = (tiles.tile(index.start), index.start * LANES);
            let mut strips: [Strip; LANES / STRIP] =
                std::array::from_fn(|_| Vec::with_capacity(first + LANES));
            let others = points.slice(0..rows.min(first + LANES));
            vectorized!(simd => kernel.each_value(simd, tile, others, #[inline(always)] |column, values| {
                let mut values = values.first(simd, rows - first).to_column().0;
                // Where the tile crosses the diagonal, halve that and clear what lies above it.
                if let Some(diagonal) = column.checked_sub(first) {
                    values[diagonal] *= 0.5;
                    values[..diagonal].fill(0.0);
                }
                for (strip, &values) in strips.iter_mut().zip(values.as_chunks().0) {
                    strip.push(values);
                }
            }));
            Ok(strips)
        });
        Ok(Self { strips: parts.into_iter().collect::<Result<Vec<_>>>()?.into_flattened(), rows })
    }

    pub fn trace(&self) -> f64 {
        (0..self.rows).map(|row| 2.0 * self.strips[row / STRIP][row][row % STRIP]).sum()
    }

    pub fn multiply(&self, mut vectors: Block) -> Block {
        vectors.resize(self.rows.next_multiple_of(LANES), [0.0; WIDTH]);
        let parts = parallel::map_ranges(PARTS, 1, self.rows * self.rows, |part| {
            let mut sums = vec![[0.0; WIDTH]; vectors.len()];
            vectorized!(simd => for strip in (part.start..self.strips.len()).step_by(PARTS) {
                multiply_strip(simd, &self.strips[strip], strip * STRIP, &vectors, &mut sums);
            });
            sums
        });
        let mut product = vec![[0.0; WIDTH]; self.rows];
        for part in &parts {
            for (sum, part) in product.as_flattened_mut().iter_mut().zip(part.as_flattened()) {
                *sum += part;
            }
        }
        product
    }
}

/// Adds the products of the strip that starts at row `first`, and of its transpose, to `sums`. Memory sets the
/// pace, so each value is read once for both.
#[inline(always)]
fn multiply_strip<S: Simd>(simd: S, strip: &Strip, first: usize, vectors: &Block, sums: &mut Block) {
    let (mut own, mut own_sums) = ([f64x8::splat(simd, 0.0); STRIP], [f64x8::splat(simd, 0.0); STRIP]);
    for row in 0..STRIP {
        own[row] = f64x8::load_array(simd, vectors[first + row]);
    }
    for ((values, vector), sums) in strip.iter().zip(vectors).zip(&mut *sums) {
        read_ahead(simd, values);
        let (vector, mut sum) = (f64x8::load_array_ref(simd, vector), f64x8::load_array_ref(simd, sums));
        for row in 0..STRIP {
            let value = f64x8::splat(simd, values[row]);
            own_sums[row] = fused(value, vector, own_sums[row]);
            sum = fused(value, own[row], sum);
        }
        *sums = sum.to_array();
    }
    for row in 0..STRIP {
        sums[first + row] = (f64x8::load_array(simd, sums[first + row]) + own_sums[row]).to_array();
    }
}
