//! The E step of a Gaussian mixture (Dempster, Laird and Rubin, 1977): each component's responsibility for each
//! row, which is its share of the row's density.
//!
//! Responsibilities exist for one batch of tiles at a time, and go straight into the [`Moments`] that the M step
//! needs, so no table of rows by components is kept. Invariant: a row's responsibilities add up to 1, and those
//! of the padding are 0.

use std::f64::consts::TAU;
use std::ops::Range;

use fearless_simd::{Simd, SimdBase};
use nalgebra::DMatrix;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::moments::{Moments, Shape};
use crate::numeric::linalg::products::BATCH;
use crate::numeric::simd::{Column, LANES, Lanes, Tile, vectorized};
use crate::numeric::{Points, Tiles, parallel};

/// The whitened columns that are worked out together.
const GROUP: usize = 4;

/// One weighted component of a mixture.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gaussian {
    pub mean: Vec<f64>,
    pub precision: Precision,
    pub weight: f64,
}

/// An inverse covariance, as the whitening map that takes offsets from the mean to a standard normal.
/// This is the transpose of scikit-learn's `precisions_cholesky_`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Array2<f64>", into = "Array2<f64>")]
pub(crate) struct Precision {
    /// A saved model holds only this, so that the layout of the rest is free to change.
    covariance: Array2<f64>,
    whitening: Whitening,
    /// The logarithm of the density at the mean.
    log_peak: f64,
}

#[derive(Debug, Clone)]
enum Whitening {
    /// A factor for each column.
    Diagonal(Vec<f64>),
    /// The inverse of the Cholesky factor: for each group of its rows, their weights of the columns
    /// up to the diagonal.
    Triangular(Vec<Vec<[f64; GROUP]>>),
}

impl Precision {
    /// From a square covariance, or one row of variances. `None` unless it is positive definite.
    pub fn new(covariance: &Array2<f64>) -> Option<Self> {
        let size = covariance.ncols();
        let (whitening, factors) = if covariance.nrows() == 1 {
            let factors: Vec<f64> = covariance.iter().map(|variance| 1.0 / variance.sqrt()).collect();
            (Whitening::Diagonal(factors.clone()), factors)
        } else {
            let lower = DMatrix::from_fn(size, size, |a, b| covariance[(a, b)]).cholesky()?.unpack();
            let inverse = invert_lower(&lower);
            (Whitening::Triangular(group_rows(&inverse)), (0..size).map(|at| inverse[(at, at)]).collect())
        };
        // The determinant of a triangular map is the product of its diagonal.
        let log_peak = factors.into_iter().map(libm::log).sum::<f64>() - 0.5 * size as f64 * libm::log(TAU);
        log_peak.is_finite().then(|| Self { covariance: covariance.clone(), whitening, log_peak })
    }
}

impl TryFrom<Array2<f64>> for Precision {
    type Error = &'static str;

    fn try_from(covariance: Array2<f64>) -> Result<Self, Self::Error> {
        Self::new(&covariance).ok_or("a covariance is not positive definite")
    }
}

impl From<Precision> for Array2<f64> {
    fn from(precision: Precision) -> Self {
        precision.covariance
    }
}

/// The rows of a lower triangular matrix as [`Whitening::Triangular`] holds them. Zeros fill the last group.
fn group_rows(lower: &DMatrix<f64>) -> Vec<Vec<[f64; GROUP]>> {
    let mut groups = Vec::new();
    for first in (0..lower.nrows()).step_by(GROUP) {
        let weights = (0..lower.nrows().min(first + GROUP))
            .map(|column| std::array::from_fn(|at| *lower.get((first + at, column)).unwrap_or(&0.0)));
        groups.push(weights.collect());
    }
    groups
}

/// The inverse of a lower triangular matrix with no zero on its diagonal. Solving for the identity would
/// take three times the work, most of it on zeros.
fn invert_lower(lower: &DMatrix<f64>) -> DMatrix<f64> {
    let (size, mut inverse) = (lower.nrows(), DMatrix::identity(lower.nrows(), lower.nrows()));
    parallel::map_chunks(inverse.as_mut_slice(), 16 * size, size, |first, columns| {
        // Forward substitution, on 16 columns of the identity at a time. They are zero above the diagonal.
        vectorized!(_ => for (step, known) in lower.as_slice().chunks_exact(size).enumerate().skip(first / size) {
            for column in columns.chunks_exact_mut(size) {
                let value = column[step] / known[step];
                column[step] = value;
                column[step + 1..].iter_mut().zip(&known[step + 1..]).for_each(|(rest, known)| *rest -= value * known);
            }
        });
    });
    inverse
}

impl Gaussian {
    /// The squared Mahalanobis distance of each of a tile's rows from the mean.
    #[inline(always)]
    fn squared_distances<S: Simd>(&self, simd: S, tile: Tile) -> Lanes<S> {
        let mut total = Lanes::splat(simd, 0.0);
        match &self.precision.whitening {
            Whitening::Diagonal(factors) => {
                for ((column, &mean), &factor) in tile.0.iter().zip(&self.mean).zip(factors) {
                    let whitened =
                        (Lanes::load(simd, column) - Lanes::splat(simd, mean)) * Lanes::splat(simd, factor);
                    total = whitened.mul_add(whitened, total);
                }
            }
            Whitening::Triangular(groups) => {
                for weights in groups {
                    // Only AVX-512 has the registers for a whole group. The bits are the same.
                    if S::f64s::LEN >= 8 {
                        total = self.add_squares::<S, GROUP>(simd, tile, weights, 0, total);
                    } else {
                        for at in 0..GROUP {
                            total = self.add_squares::<S, 1>(simd, tile, weights, at, total);
                        }
                    }
                }
            }
        }
        total
    }

    /// Adds to `total` the squares of `N` whitened columns, from the `first` of a group.
    #[inline(always)]
    fn add_squares<S: Simd, const N: usize>(
        &self,
        simd: S,
        tile: Tile,
        weights: &[[f64; GROUP]],
        first: usize,
        mut total: Lanes<S>,
    ) -> Lanes<S> {
        let mut whitened = [Lanes::splat(simd, 0.0); N];
        for ((column, &mean), weights) in tile.0.iter().zip(&self.mean).zip(weights) {
            let offset = Lanes::load(simd, column) - Lanes::splat(simd, mean);
            for at in 0..N {
                whitened[at] = offset.mul_add(Lanes::splat(simd, weights[first + at]), whitened[at]);
            }
        }
        for value in whitened {
            total = value.mul_add(value, total);
        }
        total
    }
}

/// Components made ready for a pass over the rows.
pub struct Mixture<'a> {
    components: &'a [Gaussian],
    /// The logarithm of each one's weighted density at its mean.
    log_peaks: Vec<f64>,
}

impl<'a> Mixture<'a> {
    pub fn new(components: &'a [Gaussian]) -> Self {
        let log_peaks = components.iter().map(|one| libm::log(one.weight) + one.precision.log_peak).collect();
        Self { components, log_peaks }
    }

    /// The E step, with the sums that the M step needs: the rows' total log-likelihood, and their moments
    /// about each mean, weighted by that component's responsibilities.
    pub fn expect(&self, tiles: &Tiles, shape: Shape) -> (f64, Vec<Moments>) {
        let means: Vec<f64> = self.components.iter().flat_map(|one| one.mean.iter().copied()).collect();
        Moments::weighted(tiles, Points::new(&means, tiles.columns()), shape, |batch, shares| {
            self.responsibilities(tiles, batch, shares)
        })
    }

    /// The rows' total log-likelihood, and each one's likeliest component. The lowest wins a tie.
    pub fn classify(&self, tiles: &Tiles) -> (f64, Vec<i32>) {
        let (k, columns) = (self.components.len(), tiles.columns());
        let steps = LANES * k * (columns * columns / 2 + 16);
        let parts = parallel::map_ranges(tiles.tile_count(), BATCH, steps, |batch| {
            let mut shares = vec![[Column::ZERO; BATCH]; k];
            let log_likelihood = self.responsibilities(tiles, batch.clone(), &mut shares);
            let mut labels = Vec::with_capacity(batch.len());
            vectorized!(simd => for slot in 0..batch.len() {
                let (mut label, mut most) = (Lanes::splat_index(simd, 0), Lanes::splat(simd, 0.0));
                for (component, shares) in shares.iter().enumerate() {
                    let share = Lanes::load(simd, &shares[slot]);
                    let likelier = most.lt(share);
                    label = likelier.select(Lanes::splat_index(simd, component), label);
                    most = likelier.select(share, most);
                }
                labels.push(label.to_indices());
            });
            (log_likelihood, labels.into_flattened())
        });
        let (log_likelihoods, labels): (Vec<f64>, Vec<_>) = parts.into_iter().unzip();
        let mut labels = labels.concat();
        labels.truncate(tiles.len());
        (log_likelihoods.into_iter().sum(), labels)
    }

    /// Writes each component's responsibilities for a `batch` of tiles into `shares`, and returns the rows'
    /// log-likelihood.
    ///
    /// This is log-sum-exp: densities are taken relative to each row's highest, so that none overflows and
    /// not all vanish. A row's log-likelihood is then `highest + ln(total)`.
    fn responsibilities(&self, tiles: &Tiles, batch: Range<usize>, shares: &mut [[Column; BATCH]]) -> f64 {
        let (highs, products) = vectorized!(simd => {
            let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
            let (mut highs, mut products) = (zero, one);
            for (slot, index) in batch.enumerate() {
                let (mut highest, mut total) = (Lanes::splat(simd, f64::MIN), zero);
                // `shares` holds in turn the log-densities, the relative densities and the responsibilities.
                for ((component, &log_peak), shares) in self.components.iter().zip(&self.log_peaks).zip(&mut *shares) {
                    let squares = component.squared_distances(simd, tiles.tile(index));
                    // A distance that overflows, even to NaN, is merely very long.
                    let most = Lanes::splat(simd, f64::MAX);
                    let log_density = squares.lt(most).select(squares, most).mul_add(Lanes::splat(simd, -0.5), Lanes::splat(simd, log_peak));
                    (shares[slot], highest) = (log_density.to_column(), highest.max(log_density));
                }
                for shares in &mut *shares {
                    let density = (Lanes::load(simd, &shares[slot]) - highest).exp(simd);
                    (shares[slot], total) = (density.to_column(), total + density);
                }
                let (rows, scale) = (tiles.rows_in(index), one / total);
                for shares in &mut *shares {
                    shares[slot] = (Lanes::load(simd, &shares[slot]) * scale).first(simd, rows).to_column();
                }
                // The logarithm of a product replaces a sum of logarithms. A total lies from 1 to k, so the
                // product cannot overflow. The padding adds 0 and multiplies by 1.
                (highs, products) = (highs + highest.first(simd, rows), products * total.first(simd, rows).max(one));
            }
            (highs.to_column().0, products.to_column().0)
        });
        // Four lanes at a time are still far from overflow.
        let logs = products.chunks(4).map(|four| libm::log(four.iter().product()));
        highs.into_iter().chain(logs).sum()
    }
}
