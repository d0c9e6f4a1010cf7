//! What an algorithm is given to cluster.

use ndarray::Array2;
use serde::Serialize;

use crate::numeric::Points;

/// What the values of a dataset are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub enum InputKind {
    /// Rows of measurements.
    #[default]
    Rows,
    /// Rows in which the columns that are `true` here hold the codes of categories.
    Mixed(Vec<bool>),
    /// The square matrix of the distances between rows.
    Distances,
}

/// The values of a dataset, with what they are.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    /// Rows of measurements.
    Rows(Points<'a>),
    /// Rows of measurements and categories.
    Mixed {
        /// The rows. A category is a code, of which only equality means anything.
        values: Points<'a>,
        /// Whether each column holds categories.
        is_categorical: &'a [bool],
    },
    /// The square matrix of the distances between rows.
    Distances(Points<'a>),
}

impl InputKind {
    /// The kind of rows with these columns. With no category among them, they are plain rows.
    pub(crate) fn of_columns(is_categorical: Vec<bool>) -> Self {
        if is_categorical.contains(&true) { Self::Mixed(is_categorical) } else { Self::Rows }
    }

    /// Whether each column holds categories. It is empty unless the rows are mixed.
    pub(crate) fn is_categorical(&self) -> &[bool] {
        if let Self::Mixed(is_categorical) = self { is_categorical } else { &[] }
    }

    /// `values` as an input of this kind.
    pub(crate) fn of<'a>(&'a self, values: Points<'a>) -> Input<'a> {
        match self {
            Self::Rows => Input::Rows(values),
            Self::Mixed(is_categorical) => Input::Mixed { values, is_categorical },
            Self::Distances => Input::Distances(values),
        }
    }

    /// The `values` of some `rows`, in that order. A matrix of distances has a column for each row too.
    pub(crate) fn select(&self, values: Points, rows: &[usize]) -> Array2<f64> {
        let selected = values.select(rows);
        if *self == Self::Distances { Points::of(&selected).select_columns(rows) } else { selected }
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Rows => "rows of measurements",
            Self::Mixed(_) => "rows with categories",
            Self::Distances => "a matrix of distances",
        }
    }
}

impl<'a> Input<'a> {
    /// Its values, with a row for each thing that is to be clustered.
    pub fn values(self) -> Points<'a> {
        match self {
            Self::Rows(values) | Self::Mixed { values, .. } | Self::Distances(values) => values,
        }
    }
}

impl<'a> From<Points<'a>> for Input<'a> {
    fn from(rows: Points<'a>) -> Self {
        Self::Rows(rows)
    }
}
