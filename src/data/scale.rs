//! Putting columns on a common scale.

use std::ops::Range;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::numeric::{Extent, Points, ROUNDING, column_means, column_variances, quantile, real_range};
use crate::{Error, Result};

/// The sizes whose squares can be added up with room to spare.
const SQUARABLE: Range<f64> = 1e-140..1e140;

/// How columns are scaled. A constant column scales to 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// As they are.
    #[default]
    None,
    /// To mean 0 and standard deviation 1, with n as the divisor, as scikit-learn's `StandardScaler`.
    Standard,
    /// The same with n − 1 as the divisor, as R's `scale`.
    StandardSample,
    /// To the range from 0 to 1.
    Minmax,
    /// To median 0 and interquartile range 1.
    Robust,
}

/// A [`Scale`] fitted to training rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    centers: Vec<f64>,
    /// 0 for a constant column.
    spreads: Vec<f64>,
}

impl Scale {
    /// Fits the scale to one row or more. [`Scale::None`] needs no scaler.
    pub(crate) fn fit(self, points: Points) -> Option<Scaler> {
        let by_column = |measure: &dyn Fn(&mut [f64]) -> (f64, f64)| -> (Vec<f64>, Vec<f64>) {
            points.view().columns().into_iter().map(|column| measure(&mut column.to_vec())).unzip()
        };
        let (centers, spreads) = match self {
            Self::None => return None,
            Self::Standard => means_and_deviations(points),
            Self::StandardSample => {
                let (means, deviations) = means_and_deviations(points);
                // One row has no deviation to correct.
                let correction = (points.len() as f64 / (points.len().max(2) - 1) as f64).sqrt();
                (means, deviations.into_iter().map(|deviation| deviation * correction).collect())
            }
            Self::Minmax => {
                column_ranges(points).into_iter().map(|(low, high)| (low, real_range(low, high))).unzip()
            }
            Self::Robust => by_column(&|column| {
                let between = real_range(quantile(column, 0.25), quantile(column, 0.75));
                // A column that is mostly one value keeps its units, unless it is nothing else.
                let fallback = |column: &[f64]| if is_constant(column.iter()) { 0.0 } else { 1.0 };
                (quantile(column, 0.5), if between > 0.0 { between } else { fallback(column) })
            }),
        };
        Some(Scaler { centers, spreads })
    }
}

impl Scaler {
    /// The same, but leaving each column that `is_spared` as it is.
    #[must_use]
    pub(super) fn sparing(mut self, is_spared: &[bool]) -> Self {
        for column in (0..is_spared.len()).filter(|&column| is_spared[column]) {
            (self.centers[column], self.spreads[column]) = (0.0, 1.0);
        }
        self
    }

    /// Scales `rows` in place.
    pub fn apply(&self, rows: &mut Array2<f64>) {
        let values = rows.as_slice_mut().expect("rows are in standard layout");
        for row in values.chunks_exact_mut(self.centers.len()) {
            for ((value, &center), &spread) in row.iter_mut().zip(&self.centers).zip(&self.spreads) {
                // No unit can be learnt from a constant column, so it counts for nothing in new rows either.
                *value = if spread == 0.0 && value.is_finite() { 0.0 } else { (*value - center) / spread };
            }
        }
    }

    /// Refuses `scaled` rows that are still too large to square, as an outlier may be.
    pub fn check(&self, scaled: Points) -> Result<()> {
        let is_usable = |value: &f64| value.abs() < SQUARABLE.end;
        if self.spreads.iter().all(|spread| spread.is_finite()) && scaled.values().iter().all(is_usable) {
            return Ok(());
        }
        Err(Error::new("even when scaled, the values are too large to square").help(
            "correct the largest in the file, or write them in other units; `scale: standard` takes the most",
        ))
    }
}

/// Refuses values whose squared differences would overflow, or all round to zero. `name` says whose they are.
pub(crate) fn check_magnitude(points: Points, name: &str) -> Result<Extent> {
    let extent @ Extent { largest, .. } = points.extent();
    if largest == 0.0 || SQUARABLE.contains(&largest) {
        return Ok(extent);
    }
    let size = if largest > 1.0 { "large" } else { "small" };
    Err(Error::new(format!("the values of {name}, up to {largest:e}, are too {size} to square")))
}

/// The least and greatest value of each column.
pub fn column_ranges(points: Points) -> Vec<(f64, f64)> {
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); points.columns()];
    for row in points.rows() {
        ranges
            .iter_mut()
            .zip(row)
            .for_each(|((low, high), &value)| (*low, *high) = (low.min(value), high.max(value)));
    }
    ranges
}

/// Whether one value or more are all the same, up to rounding.
fn is_constant<'a>(values: impl Iterator<Item = &'a f64>) -> bool {
    let widen = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
    let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), widen);
    real_range(low, high) == 0.0
}

/// Each column's mean and standard deviation, also where squares would overflow or vanish. A column that is
/// constant up to rounding has no deviation.
pub fn means_and_deviations(points: Points) -> (Vec<f64>, Vec<f64>) {
    let direct = |points: Points| {
        let means = column_means(points);
        let deviations: Vec<f64> = column_variances(points, &means).into_iter().map(f64::sqrt).collect();
        (means, deviations)
    };
    let (mut means, mut deviations) = direct(points);
    for column in 0..points.columns() {
        if !SQUARABLE.contains(&deviations[column]) {
            let values = points.select_columns(&[column]);
            let unit = values.fold(f64::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
            let (mean, deviation) = direct(Points::of(&(values / unit)));
            (means[column], deviations[column]) = (mean[0] * unit, deviation[0] * unit);
        }
        // The first test spares ordinary columns a pass.
        if deviations[column] <= ROUNDING * means[column].abs()
            && is_constant(points.view().column(column).iter())
        {
            deviations[column] = 0.0;
        }
    }
    (means, deviations)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn scaled(scale: Scale, mut rows: Array2<f64>) -> Array2<f64> {
        scale.fit(Points::of(&rows)).unwrap().apply(&mut rows);
        rows
    }

    #[test]
    fn each_scale_matches_hand_arithmetic_and_sends_a_constant_to_zero() {
        let rows = array![[1.0, 0.1], [1.0, 0.1], [5.0, 0.1], [5.0, 0.1]];
        assert_eq!(
            scaled(Scale::Standard, rows.clone()),
            array![[-1.0, 0.0], [-1.0, 0.0], [1.0, 0.0], [1.0, 0.0]]
        );
        assert_eq!(scaled(Scale::Minmax, rows), array![[0.0, 0.0], [0.0, 0.0], [1.0, 0.0], [1.0, 0.0]]);
        // The quartiles are 3, 6 and 11.
        let rows = array![[0.0], [4.0], [8.0], [20.0]];
        assert_eq!(scaled(Scale::Robust, rows), array![[-0.75], [-0.25], [0.25], [1.75]]);
    }

    #[test]
    fn the_sample_deviation_divides_by_one_row_fewer() {
        // The squared offsets add up to 8, so the deviation is √(8 / 2).
        let rows = scaled(Scale::StandardSample, array![[1.0, 0.1], [3.0, 0.1], [5.0, 0.1]]);
        assert!((rows - array![[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]).iter().all(|gap| gap.abs() < 1e-15));
        assert_eq!(scaled(Scale::StandardSample, array![[7.0]]), array![[0.0]]);
    }

    const SCALES: [Scale; 4] = [Scale::Standard, Scale::StandardSample, Scale::Minmax, Scale::Robust];

    #[test]
    fn a_column_that_is_constant_up_to_rounding_scales_to_zero_in_new_rows_too() {
        // Each is a whole that was cut into so many shares and added up again.
        let total = |whole: f64, shares: usize| (0..shares).map(|_| whole / shares as f64).sum::<f64>();
        for whole in [1.0, 100.0, -0.3, 1.7e12, 1e200, 1e-200] {
            let rows = Array2::from_shape_fn((40, 1), |(row, _)| total(whole, row + 1));
            assert!(rows.iter().any(|&value| value != whole));
            for scale in SCALES {
                let mut new = array![[total(whole, 49)], [2.0 * whole]];
                scale.fit(Points::of(&rows)).unwrap().apply(&mut new);
                assert!(
                    scaled(scale, rows.clone()).iter().chain(&new).all(|&it| it == 0.0),
                    "{whole} {scale:?}"
                );
            }
        }
    }

    #[test]
    fn a_small_spread_far_from_the_origin_is_real() {
        for (start, step) in [(1.7e12, 1.0), (1.7e12, 0.125), (1.7e15, 1.0), (1.0, 1.0 / 1_099_511_627_776.0)]
        {
            let rows = array![[start], [start], [start + 2.0 * step], [start + 2.0 * step]];
            assert_eq!(scaled(Scale::Standard, rows.clone()), array![[-1.0], [-1.0], [1.0], [1.0]]);
            assert_eq!(scaled(Scale::Minmax, rows.clone()), array![[0.0], [0.0], [1.0], [1.0]]);
            assert_eq!(scaled(Scale::Robust, rows), array![[-0.5], [-0.5], [0.5], [0.5]]);
        }
    }

    #[test]
    fn quartiles_that_only_rounding_parts_are_no_unit() {
        let rows = scaled(Scale::Robust, array![[0.3], [0.3], [0.3], [0.1 + 0.2], [5.3]]);
        assert!((rows - array![[0.0], [0.0], [0.0], [0.0], [5.0]]).iter().all(|gap| gap.abs() < 1e-15));
    }

    #[test]
    fn huge_and_tiny_columns_standardise() {
        let rows = scaled(Scale::Standard, array![[1e300, 1e-300], [3e300, 3e-300]]);
        assert!(
            rows.iter().zip([-1.0, -1.0, 1.0, 1.0]).all(|(value, expected)| (value - expected).abs() < 1e-12)
        );
    }
}
