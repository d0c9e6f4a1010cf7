//! The distances between pairs of rows, as PAM asks for them: measured on the fly, or read from a matrix.

use crate::algorithms::by_distance::nearest_within;
use crate::numeric::{NOISE, Norm, Points, Potential, Tiles, parallel};

#[derive(Clone, Copy)]
pub(super) enum Pairs<'a> {
    Measured(Rows<'a>),
    Given(Points<'a>),
}

/// Rows to measure. `tiles` is the layout of `points`.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub points: Points<'a>,
    pub tiles: &'a Tiles,
    pub norm: Norm,
}

impl Pairs<'_> {
    /// The number of rows.
    pub fn len(self) -> usize {
        match self {
            Self::Measured(Rows { points, .. }) | Self::Given(points) => points.len(),
        }
    }

    /// The distance from each row to this one.
    pub fn distances_to(self, row: usize) -> Vec<f64> {
        match self {
            Self::Measured(Rows { points, tiles, norm }) => tiles.distances_to(points.row(row), norm),
            Self::Given(matrix) => matrix.row(row).to_vec(),
        }
    }

    /// For each row, the position of the nearest among `medoids`.
    pub fn labels(self, medoids: &[usize]) -> Vec<i32> {
        match self {
            Self::Measured(Rows { points, norm, .. }) => {
                points.nearest(Points::of(&points.select(medoids)), norm)
            }
            Self::Given(matrix) => {
                let label = |row| nearest_within(row, medoids, f64::INFINITY).map_or(NOISE, |at| at as i32);
                matrix.rows().map(label).collect()
            }
        }
    }
}

/// The sum of the rows' distances to the nearest of the medoids that BUILD has chosen so far.
pub(super) enum Cost<'a> {
    Measured(Points<'a>, Potential<'a>),
    /// The matrix, and each row's distance.
    Given(Points<'a>, Vec<f64>),
}

impl<'a> Cost<'a> {
    /// With no medoid yet.
    pub fn new(pairs: Pairs<'a>) -> Self {
        match pairs {
            Pairs::Measured(Rows { points, tiles, norm }) => {
                Self::Measured(points, Potential::new(tiles, norm))
            }
            Pairs::Given(matrix) => Self::Given(matrix, vec![f64::INFINITY; matrix.len()]),
        }
    }

    pub fn add(&mut self, medoid: usize) {
        match self {
            Self::Measured(points, potential) => potential.add(points.row(medoid)),
            Self::Given(matrix, nearest) => {
                nearest
                    .iter_mut()
                    .zip(matrix.row(medoid))
                    .for_each(|(nearest, &new)| *nearest = new.min(*nearest));
            }
        }
    }

    /// For each of the `candidates`, the cost if it were added.
    pub fn totals_with(&self, candidates: &[usize]) -> Vec<f64> {
        match self {
            Self::Measured(points, potential) => {
                potential.totals_with(Points::of(&points.select(candidates)))
            }
            Self::Given(matrix, nearest) => {
                parallel::map_ranges(candidates.len(), 1, 16 * matrix.len(), |at| {
                    matrix
                        .row(candidates[at.start])
                        .iter()
                        .zip(nearest)
                        .map(|(new, &nearest)| new.min(nearest))
                        .sum()
                })
            }
        }
    }
}
