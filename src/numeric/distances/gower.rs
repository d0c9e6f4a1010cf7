//! Gower's distance (1971), as a map of the rows after which it is the Manhattan distance.
//!
//! A measurement is divided by its range. Each category lies half a unit along an axis, on one side of the origin or
//! the other, so any two are one unit apart and take half as many columns as a one-hot code would. A category that
//! the training rows lack stays at the origin, and gets its other half unit in a last column that all share.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::numeric::{Points, matrix, parallel, real_range};
use crate::{Error, Result};

/// Beyond this many values (2 GB), the map may not make rows wider than [`MOST_WIDENING`] times.
const MOST_VALUES: usize = 1 << 28;
const MOST_WIDENING: usize = 8;

/// Gower's distance, fitted to training rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gower(Vec<Part>);

/// What the training rows have in one column.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Part {
    Measurement {
        low: f64,
        range: f64,
    },
    /// The codes, rising.
    Categories(Vec<f64>),
}

impl Gower {
    /// Fits to `points`. A column is a measurement unless it `is_categorical`.
    pub fn fit(points: Points, is_categorical: &[bool]) -> Self {
        let part = |column: usize| match is_categorical.get(column) {
            Some(true) => Part::Categories(points.distinct_in(column)),
            _ => {
                let values = || points.rows().map(|row| row[column]);
                let low = values().fold(f64::INFINITY, f64::min);
                Part::Measurement { low, range: real_range(low, values().fold(low, f64::max)) }
            }
        };
        Self((0..points.columns()).map(part).collect())
    }

    /// Refuses so many categories that the map of so many `rows` would fill the memory.
    pub fn check_size(&self, rows: usize) -> Result<()> {
        if self.width() <= MOST_WIDENING * self.0.len() || rows.saturating_mul(self.width()) <= MOST_VALUES {
            return Ok(());
        }
        let size = (rows * self.width() * size_of::<f64>()) as f64 / 1e9;
        Err(Error::new(format!("with so many categories, Gower's distance would take {size:.0} GB"))
            .help("leave out the column with the most, pool its rare ones, or use `kprototypes`"))
    }

    fn width(&self) -> usize {
        let has_categories = self.0.iter().any(|part| matches!(part, Part::Categories(_)));
        self.0.iter().map(Part::width).sum::<usize>() + usize::from(has_categories)
    }

    /// The rows, mapped.
    pub fn embed(&self, points: Points) -> Array2<f64> {
        // A column's weight is rounded down to 37 bits, so that its multiples add up exactly. Pairs that differ in as
        // many categories then tie, and two differences in five columns are within a radius of 0.4.
        let weight = f64::from_bits((1.0 / self.0.len() as f64).to_bits() & !0xFFFF);
        let width = self.width();
        let values =
            parallel::filled(points.len() * width, (8192 / width + 1) * width, 16, |first, values| {
                for (index, mapped) in (first / width..).zip(values.chunks_exact_mut(width)) {
                    let mut at = 0;
                    for (part, value) in self.0.iter().zip(points.row(index)) {
                        match part {
                            Part::Measurement { low, range } if *range > 0.0 => {
                                mapped[at] = (value - low) / range * weight
                            }
                            Part::Measurement { .. } => {}
                            Part::Categories(codes) => {
                                match codes.binary_search_by(|code| code.total_cmp(&(value + 0.0))) {
                                    Ok(place) => mapped[at + place / 2] = [0.5, -0.5][place % 2] * weight,
                                    Err(_) => mapped[width - 1] += 0.5 * weight,
                                }
                            }
                        }
                        at += part.width();
                    }
                }
            });
        matrix(values, width)
    }
}

impl Part {
    fn width(&self) -> usize {
        match self {
            Self::Measurement { .. } => 1,
            Self::Categories(codes) => codes.len().div_ceil(2),
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::numeric::Norm;

    #[test]
    fn distances_match_hand_arithmetic_and_a_new_category_differs_from_all() {
        let rows = array![[10.0, 0.0, 7.0, 0.0], [30.0, 1.0, 7.0, 0.0], [15.0, 2.0, 7.0, 1.0]];
        let gower = Gower::fit(Points::of(&rows), &[false, true, false, true]);
        let known = gower.embed(Points::of(&rows));
        let from = |row: [f64; 4]| {
            let mapped = gower.embed(Points::new(&row, 4));
            Vec::from_iter(
                Points::of(&known)
                    .rows()
                    .map(|it| 4.0 * Norm::Manhattan.between(it, Points::of(&mapped).row(0))),
            )
        };
        assert_eq!(from([10.0, 0.0, 7.0, 0.0]), [0.0, 2.0, 2.25]);
        assert_eq!(from([10.0, -1.0, 9.0, -1.0]), [2.0, 3.0, 2.25]);
    }

    #[test]
    fn as_many_differences_tie_and_are_within_their_share() {
        let rows = array![[0.0, 0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 1.0, 0.0, 0.0], [2.0, 2.0, 0.0, 1.0, 0.0]];
        let mapped = Gower::fit(Points::of(&rows), &[true; 5]).embed(Points::of(&rows));
        let [second, third] = [1, 2]
            .map(|row| Norm::Manhattan.between(Points::of(&mapped).row(0), Points::of(&mapped).row(row)));
        assert!(second == third && (0.6 - 1e-10..=0.6).contains(&second));
    }

    #[test]
    fn a_measurement_that_is_constant_up_to_rounding_parts_no_rows() {
        let rows = array![[0.3], [0.1 + 0.2]];
        assert_eq!(Gower::fit(Points::of(&rows), &[]).embed(Points::of(&rows)), array![[0.0], [0.0]]);
    }

    #[test]
    fn too_many_categories_are_refused() {
        let codes = Vec::from_iter((0..30_000).map(f64::from));
        assert!(
            Gower::fit(Points::new(&codes, 1), &[true])
                .check_size(30_000)
                .unwrap_err()
                .brief()
                .contains("4 GB")
        );
    }
}
