//! A table of numbers to cluster, with what is known of its rows.

use indexmap::IndexMap;
use ndarray::Array2;
use rayon::slice::ParallelSliceMut;

use super::{Descriptor, Fences, InputKind};
use crate::exhibit::{csv_bytes, csv_number};
use crate::input::{Cells, column_position};
use crate::numeric::Points;
use crate::{Error, Result, checksum};

/// Rows to cluster. Start from [`Self::numbered`], and then set any names or views.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dataset {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The values: finite, in the data's own units, in standard (row-major) layout.
    /// Only a file read with `missing: median` has NaN, in its gaps, for the runner to fill.
    pub values: Array2<f64>,
    /// What the values are. By default, rows of measurements.
    pub kind: InputKind,
    /// For each column, the names of its categories, sorted, so that a code is an index here whatever the order of
    /// the rows. A measurement has none. The whole list is empty if no column has any.
    pub(crate) categories: Vec<Vec<String>>,
    /// The true classes: none, one labeling, or several.
    pub truths: Vec<Truth>,
    /// Named groups of columns, for multi-view algorithms.
    pub views: IndexMap<String, Vec<String>>,
    /// The columns by which groups are described. They have an entry for each record, even one that was dropped.
    pub(crate) descriptors: Vec<Descriptor>,
    /// How the rows relate to the records of their source.
    pub(crate) records: Records,
    /// Those of the dropped records that were set aside as outliers. The others lack a value.
    pub(crate) outliers: Vec<usize>,
    /// What told them from the other rows, if there are any.
    pub(crate) fences: Option<Fences>,
    /// The file's column that gave `records.ids`, whether it was named or evident.
    pub(crate) id_column: Option<String>,
    /// The file's column that gave the first of `truths`, whether it was named or evident.
    pub(crate) label_column: Option<String>,
    /// How many of the file's columns are neither measurements nor those two.
    pub(crate) columns_left_out: usize,
    /// Notes to show to the user: the encoding read, columns left out, rows dropped.
    /// Reports show them, so they state facts and name no flags.
    pub notes: Vec<String>,
}

impl Dataset {
    /// A dataset whose columns and classes go by their numbers. A label counts from 0, and noise is -1.
    pub fn numbered(values: Array2<f64>, labels: Vec<i32>) -> Self {
        let classes =
            (0..=labels.iter().copied().max().unwrap_or(-1)).map(|class| class.to_string()).collect();
        let columns = (1..=values.ncols()).map(|column| format!("column{column}")).collect();
        Self { columns, values, truths: vec![Truth { labels, classes }], ..Self::default() }
    }

    /// Checks that the parts of a dataset which was built in code fit together.
    pub(crate) fn check(&self) -> Result<()> {
        let (rows, columns) = self.values.dim();
        let fault = if rows == 0 || columns == 0 {
            "has no values"
        } else if self.columns.len() != columns {
            "must name each of its columns"
        } else if !self.values.is_standard_layout() {
            "must have its values in standard layout"
        } else if !self.values.iter().all(|value| value.is_finite()) {
            "has a value that is not finite: one of its parameters may be too large"
        } else if self.kind == InputKind::Distances && rows != columns {
            "must have a distance for each pair of rows"
        } else if matches!(&self.kind, InputKind::Mixed(is_categorical) if is_categorical.len() != columns) {
            "must say of each column whether it holds categories"
        } else if self.truths.iter().any(|truth| truth.labels.len() != rows) {
            "must have one class a row"
        } else {
            return Ok(());
        };
        Err(Error::new(format!("the dataset {fault}")))
    }

    /// A hash of the values and classes. It does not depend on how a file spells them.
    pub(crate) fn checksum(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&(self.values.ncols() as u64).to_le_bytes());
        hasher.update_rayon(bytemuck::cast_slice(Points::of(&self.values).values()));
        for truth in &self.truths {
            hasher.update(bytemuck::cast_slice(&truth.labels));
        }
        checksum::of_hashed(&hasher)
    }

    /// The positions of the rows in an order that depends on their values and their columns' names, and not on
    /// where a file has either. A matrix of distances stays as it is.
    pub(crate) fn rows_by_value(&self) -> Vec<usize> {
        let points = Points::of(&self.values);
        if self.kind == InputKind::Distances {
            return (0..points.len()).collect();
        }
        let mut columns = Vec::from_iter(0..points.columns());
        columns.sort_by_key(|&column| self.columns[column].to_lowercase());
        // Adding zero gives -0 the place of 0. The first value goes with each row, and settles most comparisons.
        let value = |row: usize, column: usize| points.row(row)[column] + 0.0;
        let mut rows = Vec::from_iter((0..points.len()).map(|row| (value(row, columns[0]), row)));
        rows.par_sort_unstable_by(|&(first, a), &(other, b)| {
            let mut rest = columns[1..].iter().map(|&column| value(a, column).total_cmp(&value(b, column)));
            first.total_cmp(&other).then_with(|| rest.find(|order| order.is_ne()).unwrap_or(a.cmp(&b)))
        });
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// The rows as CSV: `id`, the columns, and `class` if a `truth` is given.
    pub(crate) fn to_csv(&self, truth: Option<&Truth>) -> Vec<u8> {
        let header =
            ["id"].into_iter().chain(self.columns.iter().map(String::as_str)).chain(truth.map(|_| "class"));
        let kept = (0..).filter(|record| self.records.dropped.binary_search(record).is_err());
        let rows = kept.zip(Points::of(&self.values).rows().enumerate()).map(|(record, (row, values))| {
            let class = truth.map(|truth| {
                truth.classes.get(truth.labels[row] as usize).map_or("-1", String::as_str).to_owned()
            });
            [self.records.id(record)]
                .into_iter()
                .chain(values.iter().map(|&value| csv_number(value)))
                .chain(class)
        });
        csv_bytes(header, rows)
    }

    /// Keeps only the named columns, in the order given.
    pub(crate) fn keep_columns(&mut self, names: &[String]) -> Result<()> {
        let kept = self.positions(names)?;
        self.values = Points::of(&self.values).select_columns(&kept);
        self.columns = kept.iter().map(|&column| self.columns[column].clone()).collect();
        if let InputKind::Mixed(is_categorical) = &self.kind {
            self.kind = InputKind::of_columns(kept.iter().map(|&column| is_categorical[column]).collect());
            let names = kept.iter().filter_map(|&column| self.categories.get(column).cloned());
            self.categories = names.filter(|_| self.kind != InputKind::Rows).collect();
        }
        self.views.retain(|_, columns| {
            columns.retain(|column| self.columns.contains(column));
            !columns.is_empty()
        });
        Ok(())
    }

    /// Sets the views, whose columns must exist.
    pub(crate) fn set_views(&mut self, views: &IndexMap<String, Vec<String>>) -> Result<()> {
        views.values().try_for_each(|columns| self.positions(columns).map(drop))?;
        self.views.clone_from(views);
        Ok(())
    }

    fn positions(&self, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| column_position(&self.columns, name)).collect()
    }
}

/// One labeling of a dataset's rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Truth {
    /// Each row's class, as an index into `classes`, or -1 for noise.
    pub labels: Vec<i32>,
    /// The names of the classes.
    pub classes: Vec<String>,
}

impl Truth {
    /// The labeling of some `rows`, in that order. Every class stays, even one with no row left.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self { labels: rows.iter().map(|&row| self.labels[row]).collect(), classes: self.classes.clone() }
    }
}

/// The records of a source, including those that were dropped.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Records {
    /// Each record's identifier, as written. `None` if they go by their number, from 1.
    pub ids: Option<Cells>,
    /// The positions, from 0 and rising, of the records that have no row.
    pub dropped: Vec<usize>,
}

impl Records {
    /// The identifier of the record at a position from 0.
    pub fn id(&self, record: usize) -> String {
        self.ids.as_ref().map_or_else(|| (record + 1).to_string(), |ids| ids[record].to_owned())
    }
}
