//! Columns whose type the file declares, as ARFF, Parquet and arrays do.

use bytes::Bytes;
use jiff::civil::DateTime;

use super::Cells;

/// The cells of one column. A missing one is NaN, empty text or `None`.
pub enum Column {
    /// A matrix of one column.
    Numbers(Matrix),
    Text(Cells),
    Dates(Vec<Option<DateTime>>),
}

impl Column {
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.rows,
            Self::Text(cells) => cells.len(),
            Self::Dates(dates) => dates.len(),
        }
    }
}

/// Which of a matrix's values lie next to each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    ByRow,
    ByColumn,
}

/// A view of floats in shared bytes. Those may be the file's own, so that a large matrix is never copied.
#[derive(Clone)]
pub struct Matrix {
    bytes: Bytes,
    pub rows: usize,
    pub columns: usize,
    /// The bytes from one row to the next, and from one column to the next.
    steps: [usize; 2],
}

struct Floats(Vec<f64>);

impl AsRef<[u8]> for Floats {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Matrix {
    /// The matrix in `bytes`, which hold just its floats in this processor's byte order.
    pub fn in_bytes(bytes: Bytes, (rows, columns): (usize, usize), order: Order) -> Self {
        let steps = if order == Order::ByRow { [8 * columns, 8] } else { [8, 8 * rows] };
        Self { bytes, rows, columns, steps }
    }

    pub fn new(values: Vec<f64>, shape: (usize, usize), order: Order) -> Self {
        Self::in_bytes(Bytes::from_owner(Floats(values)), shape, order)
    }

    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        bytemuck::pod_read_unaligned(&self.bytes[row * self.steps[0] + column * self.steps[1]..][..8])
    }

    /// Fills `values` from the first column, from `first_row` on.
    pub fn copy_down(&self, first_row: usize, values: &mut [f64]) {
        match self.steps[0] {
            8 => {
                let stored = &self.bytes[8 * first_row..][..size_of_val(values)];
                bytemuck::cast_slice_mut(values).copy_from_slice(stored);
            }
            _ => values.iter_mut().zip(first_row..).for_each(|(value, row)| *value = self.get(row, 0)),
        }
    }

    #[must_use]
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, steps: [self.steps[1], self.steps[0]], ..self }
    }

    pub fn into_columns(self) -> impl Iterator<Item = Column> {
        (0..self.columns).map(move |column| {
            let bytes = self.bytes.slice(self.bytes.len().min(column * self.steps[1])..);
            Column::Numbers(Self { bytes, columns: 1, ..self })
        })
    }
}
