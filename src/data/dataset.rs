//! A table of numbers to cluster, with what is known of its rows.

use indexmap::IndexMap;
use ndarray::Array2;

/// Rows to cluster.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dataset {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The values: finite, in the data's own units, in standard (row-major) layout.
    /// Only a file read with `missing: median` has NaN, in its gaps, for [`super::Medians`] to fill.
    pub values: Array2<f64>,
    /// The true classes: none, one labeling, or several.
    pub truths: Vec<Truth>,
    /// Named groups of columns, for multi-view algorithms.
    pub views: IndexMap<String, Vec<String>>,
    /// How the rows relate to the records of their source.
    pub records: Records,
    /// The file's column that gave `records.ids`, whether it was named or evident.
    pub id_column: Option<String>,
    /// The file's column that gave the first of `truths`, whether it was named or evident.
    pub label_column: Option<String>,
    /// Sentences that the user must hear: the encoding read, columns left out, rows dropped.
    pub notes: Vec<String>,
}

/// One labeling of a dataset's rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Truth {
    /// Each row's class, as an index into `classes`, or -1 for noise.
    pub labels: Vec<i32>,
    /// The names of the classes.
    pub classes: Vec<String>,
}

/// The records of a source, including those that were dropped.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Records {
    /// Each record's identifier, as written. `None` if they go by their number, from 1.
    pub ids: Option<Vec<String>>,
    /// The positions, from 0 and rising, of the records dropped for missing values.
    pub dropped: Vec<usize>,
}
