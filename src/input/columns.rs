//! What is asked of a table, and what comes back.

use jiff::civil::DateTime;
use ndarray::Array2;

use super::Text;
use crate::Error;

/// The columns to parse, by position. One column may be wanted in several ways.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// As text.
    pub text: &'a [usize],
    /// As numbers.
    pub numbers: &'a [usize],
    /// As dates, with or without a time of day.
    pub times: &'a [usize],
    /// Only as a count of the cells that have a value.
    pub counted: &'a [usize],
}

/// Parsed columns, in the order in which they were wanted.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    /// The text columns.
    pub text: Vec<Text>,
    /// Rows × numeric columns, in standard layout. A missing value is NaN, and none is infinite.
    pub numbers: Array2<f64>,
    /// The date columns. A date alone is at midnight, and a missing one is `None`.
    pub times: Vec<Vec<Option<DateTime>>>,
    /// How many cells of each counted column have a value.
    pub filled: Vec<usize>,
    /// What each numeric column held, and then each date column.
    pub tallies: Vec<Tally>,
}

/// What a column of numbers or dates held.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// How many cells are of the type wanted.
    pub values: usize,
    /// How many are strays: neither of that type nor missing.
    pub strays: usize,
    /// The error for the first stray.
    pub stray: Option<Error>,
    /// Why the values cannot be trusted, such as an unsettled decimal mark or an infinite number.
    pub fault: Option<Error>,
    /// Whether the numbers are written as only identifiers are: with leading zeros, or over 16 digits.
    pub is_coded: bool,
    /// Whether every stray is a number with the same unit beside it, as in `1.5 kg`.
    pub has_units: bool,
    /// Whether a dash was read as 0, as Excel's accounting format means it.
    pub has_zero_dash: bool,
    /// Whether the numbers were read with a decimal comma.
    pub has_decimal_comma: bool,
    /// Whether the numbers are all written as `true` and `false`.
    pub is_boolean: bool,
}
