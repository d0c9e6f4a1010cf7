//! The groups in two dimensions, without any one row's values.

use ndarray::aview1;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::numeric::{Deadline, Kernel, NOISE, Points, Reduction, column_means};

const MOST_DOTS: usize = 3000;

/// A place in two dimensions, as (x, y, group).
pub type Dot = (f64, f64, i32);

/// A picture of some groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Its dots.
    pub dots: Vec<Dot>,
    /// The fewest rows that a dot is the mean of.
    pub rows_per_dot: usize,
    /// The share of the variance on each axis, if they are principal components. If not, they are the data's
    /// columns, or its only column and the group.
    pub shares: Option<[f64; 2]>,
}

impl Picture {
    /// The most rows that are drawn.
    pub(super) fn most_rows(rows_per_dot: usize) -> usize {
        MOST_DOTS * rows_per_dot
    }

    /// `points` of one or two columns, as they are.
    pub(super) fn of_columns(points: Points, labels: &[i32], rows_per_dot: usize) -> Self {
        let dot =
            |(row, &label): (&[f64], &i32)| (row[0], row.get(1).copied().unwrap_or(label.into()), label);
        Self {
            dots: averaged(points.rows().zip(labels).map(dot).collect(), rows_per_dot),
            rows_per_dot,
            shares: None,
        }
    }

    /// `points` on their first two principal components.
    pub(super) fn of_components(
        points: Points,
        labels: &[i32],
        rows_per_dot: usize,
        deadline: &Deadline,
    ) -> Result<Self> {
        let components = points.columns().min(points.len()).min(2);
        let reduction = if points.columns() <= points.len() {
            Reduction::pca(points, components, deadline)?
        } else {
            // The same components, from the rows' products: the columns' covariance may not fit in memory.
            let centered = &points.view() - &aview1(&column_means(points));
            Reduction::kernel_pca(Points::of(&centered), Kernel::Polynomial(1), components, deadline)?
        };
        let (shares, flat) = (reduction.contributions(), Points::of(&reduction.rows).rows().zip(labels));
        let rows = flat.map(|(row, &label)| (row[0], row.get(1).copied().unwrap_or(0.0), label));
        let shares = [0, 1].map(|axis| shares.get(axis).copied().filter(|it| it.is_finite()).unwrap_or(0.0));
        Ok(Self { dots: averaged(rows.collect(), rows_per_dot), rows_per_dot, shares: Some(shares) })
    }
}

/// Microaggregation: the means of sets of at least `fewest` nearby `rows` of one group. A smaller group has none.
/// They come group by group, with noise last.
pub(super) fn averaged(mut rows: Vec<Dot>, fewest: usize) -> Vec<Dot> {
    let units = extents(&rows);
    rows.sort_by_key(|row| (row.2 == NOISE, row.2));
    let mut dots = Vec::new();
    for group in rows.chunk_by_mut(|a, b| a.2 == b.2).filter(|group| group.len() >= fewest) {
        halve(group, units, fewest, &mut dots);
    }
    dots
}

/// Cuts `rows` across their longer side, measured in `units`, until they are too few to cut, and adds each mean.
fn halve(rows: &mut [Dot], units: [f64; 2], fewest: usize, dots: &mut Vec<Dot>) {
    if rows.len() < 2 * fewest {
        let mean = |value: fn(&Dot) -> f64| rows.iter().map(|row| value(row) / rows.len() as f64).sum();
        dots.push((mean(|row| row.0), mean(|row| row.1), rows[0].2));
        return;
    }
    let [width, height] = extents(rows);
    let is_wide = height == 0.0 || width / units[0] >= height / units[1];
    rows.sort_by(|a, b| if is_wide { a.0.total_cmp(&b.0) } else { a.1.total_cmp(&b.1) });
    let (low, high) = rows.split_at_mut(rows.len() / fewest / 2 * fewest);
    [low, high].into_iter().for_each(|half| halve(half, units, fewest, dots));
}

fn extents(rows: &[Dot]) -> [f64; 2] {
    let extent = |value: fn(&Dot) -> f64| {
        let values = || rows.iter().map(value);
        values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min)
    };
    [extent(|row| row.0), extent(|row| row.1)]
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn very_wide_rows_get_their_picture() {
        // Three rows on a line, 500 apart: the square root of 250,000 columns.
        let rows = Array2::from_shape_fn((3, 250_000), |(row, _)| 1e9 + row as f64);
        let picture = Picture::of_components(Points::of(&rows), &[0, 1, 2], 1, &Deadline::default()).unwrap();
        assert!(picture.dots.iter().zip([500.0, 0.0, 500.0]).all(|(dot, x)| (dot.0.abs() - x).abs() < 1e-9));
        assert!(picture.shares.is_some_and(|[first, second]| first > 1.0 - 1e-12 && second == 0.0));
    }

    #[test]
    fn a_dot_is_the_mean_of_nearby_rows_of_one_group() {
        let rows =
            [(0.0, 0), (30.0, 0), (3.0, 0), (33.0, 0), (6.0, 0), (36.0, 0), (39.0, 0), (7.0, 1), (8.0, 1)];
        let dots = averaged(rows.map(|(x, group)| (x, 0.0, group)).into(), 3);
        assert_eq!(dots, [(3.0, 0.0, 0), (34.5, 0.0, 0)]);
    }
}
