//! Rows of numbers, as the kernels want them.

use std::ops::Range;

use ndarray::{Array2, ArrayBase, ArrayView2, CowArray, Data, Ix2};

use super::parallel;
use super::simd::vectorized;

/// A borrowed matrix whose rows lie one after another in memory. It has at least one column.
#[derive(Debug, Clone, Copy)]
pub struct Points<'a> {
    values: &'a [f64],
    columns: usize,
    rows: usize,
}

/// What [`Points::extent`] found.
pub(crate) struct Extent {
    pub largest: f64,
    pub has_gaps: bool,
}

impl<'a> Points<'a> {
    /// `values` cut into rows of `columns`.
    ///
    /// # Panics
    /// If there are no columns, or the last row is incomplete.
    #[inline]
    pub fn new(values: &'a [f64], columns: usize) -> Self {
        assert!(
            columns > 0 && values.len().is_multiple_of(columns),
            "points need whole rows of a column or more"
        );
        Self { values, columns, rows: values.len() / columns }
    }

    /// The rows of `array`.
    ///
    /// # Panics
    /// If it has no columns, or is not in standard layout (see `as_standard_layout`).
    pub fn of<S: Data<Elem = f64>>(array: &'a ArrayBase<S, Ix2>) -> Self {
        Self::new(array.as_slice().expect("points need an array in standard layout"), array.ncols())
    }

    /// The number of rows.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(self) -> bool {
        self.rows == 0
    }

    /// The number of columns.
    #[inline(always)]
    pub fn columns(self) -> usize {
        self.columns
    }

    /// One row.
    #[inline(always)]
    pub fn row(self, index: usize) -> &'a [f64] {
        &self.values[index * self.columns..][..self.columns]
    }

    /// The rows in order.
    #[inline(always)]
    pub fn rows(self) -> std::slice::ChunksExact<'a, f64> {
        self.values.chunks_exact(self.columns)
    }

    /// A run of rows.
    #[inline(always)]
    pub fn slice(self, rows: Range<usize>) -> Self {
        let values = &self.values[rows.start * self.columns..rows.end * self.columns];
        Self { values, columns: self.columns, rows: rows.len() }
    }

    /// Every value, row by row.
    #[inline(always)]
    pub fn values(self) -> &'a [f64] {
        self.values
    }

    /// The size of the largest value, and whether any is NaN.
    pub(crate) fn extent(self) -> Extent {
        let parts = parallel::map_ranges(self.values.len(), 1 << 16, 4, |range| {
            let values = &self.values[range];
            // Lanes of their own let the compiler use vectors.
            let (mut lanes, mut has_gaps) = ([0.0; 32], false);
            vectorized!(_ => for values in values.chunks(256) {
                let (whole, rest) = values.as_chunks::<32>();
                for values in whole {
                    for lane in 0..32 {
                        lanes[lane] = larger_size(lanes[lane], values[lane]);
                    }
                }
                lanes[0] = rest.iter().copied().fold(lanes[0], larger_size);
                has_gaps |= values.iter().fold(false, |any, value| any | value.is_nan());
            });
            (lanes.into_iter().fold(0.0, larger_size), has_gaps)
        });
        let largest = parts.iter().map(|part| part.0).fold(0.0, f64::max);
        Extent { largest, has_gaps: parts.iter().any(|part| part.1) }
    }

    /// The same rows as an `ndarray` view.
    pub fn view(self) -> ArrayView2<'a, f64> {
        ArrayView2::from_shape((self.rows, self.columns), self.values).expect("the rows are whole")
    }

    /// A copy of the given rows, in the given order.
    pub fn select(self, rows: &[usize]) -> Array2<f64> {
        let columns = self.columns;
        let values =
            parallel::filled(rows.len() * columns, (8192 / columns + 1) * columns, 16, |first, values| {
                for (copy, &row) in values.chunks_exact_mut(columns).zip(&rows[first / columns..]) {
                    copy.copy_from_slice(self.row(row));
                }
            });
        matrix(values, self.columns)
    }

    /// The given `rows`, which ascend. All of them need no copy.
    pub(crate) fn subset(self, rows: &[usize]) -> CowArray<'a, f64, Ix2> {
        if rows.len() == self.rows { self.view().into() } else { self.select(rows).into() }
    }

    /// The different values in a column, rising. Adding zero makes -0 the same as 0.
    pub(crate) fn distinct_in(self, column: usize) -> Vec<f64> {
        let bits: foldhash::HashSet<u64> = self.rows().map(|row| (row[column] + 0.0).to_bits()).collect();
        let mut values = Vec::from_iter(bits.into_iter().map(f64::from_bits));
        values.sort_unstable_by(f64::total_cmp);
        values
    }

    /// A copy of the given columns, in the given order.
    pub fn select_columns(self, columns: &[usize]) -> Array2<f64> {
        Array2::from_shape_fn((self.rows, columns.len()), |(row, column)| self.row(row)[columns[column]])
    }
}

/// The larger of `size` and the size of `value`. A NaN fails the comparison, and so is passed over.
#[inline(always)]
fn larger_size(size: f64, value: f64) -> f64 {
    if value.abs() > size { value.abs() } else { size }
}

/// `values` as a matrix of whole rows of `columns`.
pub(crate) fn matrix(values: Vec<f64>, columns: usize) -> Array2<f64> {
    Array2::from_shape_vec((values.len() / columns, columns), values).expect("the rows are whole")
}
