//! The M step: components from the weighted moments of the rows.

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::expect::{Gaussian, Precision};
use super::moments::{Moments, Shape};
use crate::catalog::Auto;
use crate::numeric::{Points, column_means, column_variances, parallel};
use crate::{Error, Result};

/// scikit-learn's `reg_covar`.
const USUAL_REG: f64 = 1e-6;
/// In small units that would swamp the data, so `auto` adds no more than this share of a column's variance.
const MOST_REG_SHARE: f64 = 1e-3;
/// In large units it would vanish in rounding, so at least this share of a mean square is added.
const LEAST_REG_SHARE: f64 = 1e-13;
/// The weight of a component that has lost all its rows, as in scikit-learn.
const LEAST_WEIGHT: f64 = 10.0 * f64::EPSILON;

/// The form of a mixture's covariances.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Covariance {
    /// A matrix for each component.
    Full,
    /// One matrix for all.
    Tied,
    /// A variance for each component and column.
    Diag,
    /// One variance for each component.
    Spherical,
}

impl Covariance {
    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Full | Self::Tied => Shape::Full,
            Self::Diag | Self::Spherical => Shape::Diagonal,
        }
    }
}

pub(super) struct Maximizer {
    covariance: Covariance,
    /// What is added to each column's variance.
    regs: Vec<f64>,
}

impl Maximizer {
    pub fn new(covariance: Covariance, reg: Auto<f64>, points: Points) -> Self {
        let regs = match reg {
            Auto::Given(reg) => vec![reg; points.columns()],
            Auto::Auto => {
                let variances = column_variances(points, &column_means(points));
                // A constant column has no units of its own, and borrows the widest.
                let widest = variances
                    .iter()
                    .copied()
                    .filter(|&variance| variance > 0.0)
                    .reduce(f64::max)
                    .unwrap_or(1.0);
                let reg = |variance: f64| {
                    USUAL_REG.min(MOST_REG_SHARE * if variance > 0.0 { variance } else { widest })
                };
                variances.into_iter().map(reg).collect()
            }
        };
        Self { covariance, regs }
    }

    /// The likeliest components, given the rows' `moments` about each of `origins`.
    pub fn components<'a>(
        &self,
        origins: impl Iterator<Item = &'a [f64]>,
        mut moments: Vec<Moments>,
    ) -> Result<Vec<Gaussian>> {
        moments.iter_mut().for_each(|one| one.weight += LEAST_WEIGHT);
        let total: f64 = moments.iter().map(|one| one.weight).sum();
        let precisions = match self.covariance {
            Covariance::Tied => vec![self.precision(&moments)?; moments.len()],
            _ => {
                let steps = moments[0].products.len() * (self.regs.len() + 64);
                let precisions =
                    parallel::map_ranges(moments.len(), 1, steps, |one| self.precision(&moments[one]));
                precisions.into_iter().collect::<Result<_>>()?
            }
        };
        let component = |((origin, moments), precision): ((&[f64], &Moments), Precision)| Gaussian {
            mean: origin
                .iter()
                .zip(&moments.sums)
                .map(|(origin, sum)| origin + sum / moments.weight)
                .collect(),
            precision,
            weight: moments.weight / total,
        };
        Ok(origins.zip(&moments).zip(precisions).map(component).collect())
    }

    /// The pooled covariance of some components, each about its own mean.
    fn precision(&self, pooled: &[Moments]) -> Result<Precision> {
        let (weight, shape) = (pooled.iter().map(|one| one.weight).sum::<f64>(), self.covariance.shape());
        let mut covariance = Array2::from_shape_fn(pooled[0].products.dim(), |(row, column)| {
            let other = if shape == Shape::Full { row } else { column };
            let (mut products, mut shift) = (0.0, 0.0);
            for one in pooled {
                products += one.products[(row, column)] / weight;
                shift += one.sums[other] / one.weight * (one.sums[column] / weight);
            }
            products - shift
                + if other == column { self.regs[column].max(LEAST_REG_SHARE * products) } else { 0.0 }
        });
        if !covariance.iter().all(|value| value.is_finite()) {
            return Err(Error::too_large_to_square());
        }
        if self.covariance == Covariance::Spherical {
            covariance.fill(covariance.iter().sum::<f64>() / covariance.len() as f64);
        }
        Precision::new(&covariance).ok_or_else(|| {
            Error::new("a component collapsed onto rows with no spread").help("raise `reg`, or lower k")
        })
    }
}
