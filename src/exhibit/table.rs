//! Tables as plain data.

use serde::{Deserialize, Serialize};

use super::Heading;

/// Rows of cells under named columns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Its name, title and caption.
    pub heading: Heading,
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The rows, each with one cell a column.
    pub rows: Vec<Vec<Cell>>,
    /// Footnotes, such as what a mark means.
    pub notes: Vec<String>,
}

impl Table {
    /// A table with no footnotes.
    pub fn new<S: Into<String>>(
        heading: Heading,
        columns: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { heading, columns, rows: rows.into_iter().collect(), notes: Vec::new() }
    }
}

/// One value of a table. Numbers are rounded for reading, but not in CSV.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cell {
    /// No value.
    Empty,
    /// Plain text.
    Text(String),
    /// A whole number.
    Count(i64),
    /// A finite number, shown to about four significant digits.
    Number(f64),
    /// A fraction, shown as a percentage.
    Share(f64),
    /// A summary of repeated runs, shown as mean ± sd.
    Mean {
        /// The mean.
        mean: f64,
        /// The standard deviation, where there are two runs or more.
        sd: Option<f64>,
        /// Whether these are fractions to show as percentages.
        percent: bool,
        /// Whether this is the best of its rivals, to be shown in bold.
        best: bool,
        /// Footnote marks, such as `*`.
        marks: String,
    },
}

impl Cell {
    /// The number in the cell, if it holds one.
    pub fn value(&self) -> Option<f64> {
        match *self {
            Self::Empty | Self::Text(_) => None,
            Self::Count(count) => Some(count as f64),
            Self::Number(value) | Self::Share(value) | Self::Mean { mean: value, .. } => Some(value),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as i64)
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        if value.is_finite() { Self::Number(value) } else { Self::Empty }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// The names of a row: its first cell, and the text that follows it.
pub fn row_names(row: &[Cell]) -> Vec<String> {
    let name = |(index, cell): (usize, &Cell)| match cell {
        Cell::Text(text) => Some(text.clone()),
        Cell::Count(count) if index == 0 => Some(count.to_string()),
        _ => None,
    };
    row.iter().enumerate().map_while(name).collect()
}
