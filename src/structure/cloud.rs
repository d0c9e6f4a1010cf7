//! Whether rows with no valley among them still look like a mixture.
//!
//! Each column is replaced by the normal scores of its ranks, which removes any skew or tail of its own. One cloud
//! is then close to a multivariate normal, and overlapping groups are not. Mardia's (1970) skewness and kurtosis on
//! the first principal components tell the two apart.

use std::ops::RangeInclusive;

use ndarray::Array2;

use super::Coordinates;
use crate::Result;
use crate::numeric::{Deadline, Points, Reduction, ascending};

/// More rows would only make a trivial departure significant.
const MOST_ROWS: usize = 2000;
const COMPONENTS: usize = 3;

/// What one cloud gives, in standard errors. Ranks vary less than a normal sample, so a low kurtosis is rare.
const MOST_SKEWNESS: f64 = 3.0;
const USUAL_KURTOSIS: RangeInclusive<f64> = -2.0..=4.0;

/// Whether some `rows` depart from one cloud.
pub fn looks_mixed(rows: &Coordinates, deadline: &Deadline) -> Result<bool> {
    let points = Points::of(&rows.spread);
    let scores = normal_scores(points.slice(0..points.len().min(MOST_ROWS)));
    // Categories lie on no scale along which one cloud could stretch, so any association among them is a mixture.
    if rows.categorical.len() > 1 {
        let categories = Points::of(&scores).select_columns(&rows.categorical);
        if are_associated(Points::of(&categories), deadline)? {
            return Ok(true);
        }
    }
    let reduction = Reduction::pca(Points::of(&scores), COMPONENTS.min(scores.ncols()), deadline)?;
    let rows = scores.nrows() as f64;
    let standardised = |(column, _): (ndarray::ArrayView1<f64>, f64)| {
        let deviation = (column.iter().map(|value| value * value).sum::<f64>() / rows).sqrt();
        Vec::from_iter(column.iter().map(|value| value / deviation))
    };
    let components = reduction.rows.columns().into_iter().zip(reduction.contributions());
    let components = Vec::from_iter(components.filter(|&(_, share)| share > 1e-6).map(standardised));
    let is_unusual =
        |[skewness, kurtosis]: [f64; 2]| skewness > MOST_SKEWNESS || !USUAL_KURTOSIS.contains(&kurtosis);
    Ok(!components.is_empty() && is_unusual(mardia(&components)))
}

/// Whether the first principal component holds clearly more than independent columns would give it (Marchenko and
/// Pastur, 1967).
fn are_associated(scores: Points, deadline: &Deadline) -> Result<bool> {
    let columns = scores.columns() as f64;
    let edge = 1.0 + (columns / scores.len() as f64).sqrt();
    Ok(Reduction::pca(scores, 1, deadline)?.contributions()[0] > 1.1 * edge * edge / columns)
}

fn normal_scores(points: Points) -> Array2<f64> {
    // Tukey's lambda distribution at 0.14 is nearly normal, and needs only functions that keep their bits.
    let score = |rank: usize| {
        let share = (rank as f64 + 0.5) / points.len() as f64;
        libm::pow(share, 0.14) - libm::pow(1.0 - share, 0.14)
    };
    let (by_rank, mut scores) = (Vec::from_iter((0..points.len()).map(score)), points.view().to_owned());
    for mut column in scores.columns_mut() {
        let values = column.to_vec();
        if values.iter().any(|&value| value != values[0]) {
            ascending(&values).into_iter().zip(&by_rank).for_each(|(row, &score)| column[row] = score);
        } else {
            column.fill(0.0);
        }
    }
    scores
}

/// The skewness and kurtosis of uncorrelated `columns` of mean 0 and variance 1, in standard errors above a normal's.
fn mardia(columns: &[Vec<f64>]) -> [f64; 2] {
    let (count, rows) = (columns.len() as f64, columns[0].len());
    let mean = |value: &dyn Fn(usize) -> f64| (0..rows).map(value).sum::<f64>() / rows as f64;
    let mut skewness = 0.0;
    for (a, b) in columns.iter().flat_map(|a| columns.iter().map(move |b| (a, b))) {
        let moments = columns.iter().map(|c| mean(&|row| a[row] * b[row] * c[row]));
        skewness += moments.map(|moment| moment * moment).sum::<f64>();
    }
    let square = |row: usize| columns.iter().map(|column| column[row] * column[row]).sum::<f64>();
    let (kurtosis, normal) = (mean(&|row| square(row) * square(row)), count * (count + 2.0));

    // A sixth of rows × skewness is chi-squared, and its cube root nearly normal (Wilson and Hilferty, 1931).
    let freedom = count * (count + 1.0) * (count + 2.0) / 6.0;
    let (root, variance) = (libm::cbrt(rows as f64 * skewness / 6.0 / freedom), 2.0 / (9.0 * freedom));
    [(root - 1.0 + variance) / variance.sqrt(), (kurtosis - normal) / (8.0 * normal / rows as f64).sqrt()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moments_match_hand_arithmetic() {
        // One row at 2 and four at -1/2 have third moment 3/2 and fourth moment 13/4.
        let [skewness, kurtosis] = mardia(&[vec![2.0, -0.5, -0.5, -0.5, -0.5]]);
        assert!(
            (skewness - (libm::cbrt(5.0 * 2.25 / 6.0) - 7.0 / 9.0) / (2.0_f64 / 9.0).sqrt()).abs() < 1e-12
        );
        assert!((kurtosis - 0.25 / 4.8_f64.sqrt()).abs() < 1e-12);
    }
}
