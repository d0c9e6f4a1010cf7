//! A table's rows, before any column is parsed.

use ndarray::Array2;

use super::index::Index;
use super::records::{Decoder, Dialect};
use super::source::Source;
use super::{Decimal, Format, encoding};
use crate::Error;

pub enum Body {
    Text(Box<Delimited>),
    Array(Array2<f64>),
}

/// Rows that are still text.
pub struct Delimited {
    pub source: Source,
    pub index: Index,
    pub dialect: Dialect,
    pub decoder: Decoder,
    pub format: Format,
    /// The decimal mark that the first rows show, in any column.
    pub decimal: Option<Decimal>,
}

impl Delimited {
    /// The error for a row that is not in the file's encoding.
    pub fn malformed(&self, row: usize) -> Error {
        encoding::malformed(self.decoder.encoding).at_line(self.index.line(row))
    }
}
