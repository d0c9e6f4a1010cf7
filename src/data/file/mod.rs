//! A user's file as a dataset.

mod again;
mod evidence;
mod ids;
mod join;
mod labelled;
mod labels;
mod names;
mod questions;
mod roles;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod written;

pub use again::fitted_columns;
pub use labelled::Labelled;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::join::LabelTargets;
use self::labels::{UNLABELLED, keep_rows, likely_slip, truth_from_column};
use self::questions::Questions;
use self::roles::{Asked, Roles};
use super::{Dataset, Records, Truth};
use crate::input::{self, Columns, Format, Table, Wanted, counted};
use crate::{Error, Result};

/// A file of rows to cluster. A column goes by its name or by its number from 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileSource {
    /// The file.
    pub path: PathBuf,
    /// The column of identifiers. By default an evident one, if there is any.
    pub id: Option<String>,
    /// The column of true classes. By default an evident one, unless there are `labels`.
    pub label: Option<String>,
    /// Files of true classes, with one label a row.
    pub labels: Vec<PathBuf>,
    /// How those files are written, where that cannot be told.
    pub labels_format: Format,
    /// The label that means noise.
    pub noise_label: Option<String>,
    /// What becomes of a row with a missing value.
    pub missing: Missing,
    /// The columns to cluster on. By default those that hold measurements.
    pub columns: Option<Vec<String>>,
    /// How the file is written, where that cannot be told.
    pub format: Format,
}

/// What becomes of a row with a missing value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Missing {
    /// The row is left out, and counted.
    #[default]
    Drop,
    /// The column's median in the training part takes the value's place.
    Median,
    /// The file is refused.
    Error,
}

impl Dataset {
    /// Reads a file of any kind, as `recluster cluster` does with no options.
    ///
    /// # Errors
    /// If the file cannot be read, or can be read in two ways.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        FileSource { path: path.as_ref().to_owned(), ..FileSource::default() }.load()
    }
}

impl FileSource {
    /// Reads the file. With [`Missing::Median`], missing values stay NaN for the runner to fill.
    pub fn load(&self) -> Result<Dataset> {
        let table = input::read(&self.path, &self.format)?;
        let asked = self.asked(&table)?;
        let candidates = asked.candidates(&table);
        let numbers = table.take_leniently(Wanted { numbers: &candidates, ..Wanted::default() })?;
        let Roles { used, id, label, notes: role_notes } =
            Roles::assign(&table, &asked, &candidates, &numbers)?;
        let questions = Questions::new(&table, &candidates, &numbers, &used);
        if self.columns.is_none() {
            questions.of_roles(id.is_some(), asked.has_truth || label.is_some())?;
        }
        if self.format.missing_values.is_none() {
            questions.of_sentinels()?;
        }
        let columns: Vec<usize> = used.iter().map(|&at| candidates[at]).collect();
        let name = |column: usize| table.names()[column].clone();

        let mut truths = Vec::new();
        if let Some((column, text)) = &label {
            truths.push(truth_from_column(&table, *column, text, self.noise_label.as_deref())?);
        }
        let mut notes = [table.notes(), &role_notes].concat();
        let ids = id.as_ref().map(|(column, ids)| (table.names()[*column].as_str(), ids));
        let targets = LabelTargets { count: table.rows(), ids, dropped: &[] };
        for path in &self.labels {
            truths.push(targets.read_labels(
                path,
                self.noise_label.as_deref(),
                &self.labels_format,
                &mut notes,
            )?);
        }

        notes.extend(truths.iter().filter_map(likely_slip));

        let gaps = Gaps::find(&numbers, &used, &truths);
        let dropped = self.rows_to_drop(&table, &columns, &gaps, &mut notes)?;
        let is_used: HashSet<usize> = columns.iter().copied().collect();
        let view = |(view, span): &(String, Range<usize>)| {
            let names = Vec::from_iter(span.clone().filter(|column| is_used.contains(column)).map(name));
            (!names.is_empty()).then(|| (view.clone(), names))
        };
        Ok(Dataset {
            views: table.views().iter().filter_map(view).collect(),
            columns_left_out: table
                .names()
                .len()
                .saturating_sub(columns.len() + id.iter().count() + label.iter().count()),
            columns: columns.iter().copied().map(name).collect(),
            values: compact(numbers.numbers, &used, &dropped),
            truths: truths.iter().map(|truth| keep_rows(truth, &dropped)).collect(),
            id_column: id.as_ref().map(|(column, _)| name(*column)),
            label_column: label.map(|(column, _)| name(column)),
            records: Records { ids: id.map(|(_, ids)| ids), dropped },
            notes,
            ..Dataset::default()
        })
    }

    fn asked(&self, table: &Table) -> Result<Asked> {
        let id = self.id.as_deref().map(|name| table.column(name)).transpose()?;
        let label = self.label.as_deref().map(|name| table.column(name)).transpose()?;
        let mut taken: BTreeSet<usize> = id.into_iter().chain(label).collect();
        let mut take = |column: usize| match column {
            column if taken.insert(column) => Ok(column),
            _ => Err(Error::new(format!(
                "column `{}` is named twice among `columns`, `id` and `label`",
                table.names()[column]
            ))
            .help("give each column one role")),
        };
        let listed = self.columns.as_ref().map(|names| table.columns(names)).transpose()?;
        let columns = listed.map(|columns| columns.into_iter().map(&mut take).collect()).transpose()?;
        Ok(Asked { id, label, columns, has_truth: label.is_some() || !self.labels.is_empty() })
    }

    fn rows_to_drop(
        &self,
        table: &Table,
        columns: &[usize],
        gaps: &Gaps,
        notes: &mut Vec<String>,
    ) -> Result<Vec<usize>> {
        let mut dropped = gaps.unlabelled.clone();
        let at_fault = |error: Error| error.in_file(table.path());
        match (self.missing, gaps.first, gaps.unlabelled.first()) {
            (Missing::Error, Some((row, at)), _) => {
                let error = table.fault(row, columns[at], "has no value");
                return Err(error.help("fill it in, or set `missing` (`--missing`) to `drop` or `median`"));
            }
            (Missing::Error, _, Some(&row)) => {
                let error = Error::new("this row has no label").at_line(table.line(row));
                return Err(at_fault(error.help("give it one, or set `missing` (`--missing`) to `drop`")));
            }
            (Missing::Median, Some(_), _) => {
                notes.push(format!(
                    "Each column's median stands in for {}.",
                    counted(gaps.cells, "missing value")
                ));
            }
            (Missing::Drop, ..) => {
                dropped.extend(&gaps.incomplete);
                dropped.sort_unstable();
                dropped.dedup();
            }
            _ => {}
        }
        if dropped.len() == table.rows() {
            let error = Error::new("every row lacks a value or a label");
            return Err(at_fault(error.help(
                "set `missing` (`--missing`) to `median`, or name fuller columns in `columns` or `--columns`",
            )));
        }
        if let Some(&first) = dropped.first() {
            let (count, rows, line) = (dropped.len(), table.rows(), table.line(first));
            let lack = if gaps.unlabelled.is_empty() { "values" } else { "values or labels" };
            notes.push(format!(
                "Dropped {count} of {rows} rows for missing {lack}, the first on line {line}."
            ));
        }
        Ok(dropped)
    }
}

/// Where values and labels are missing.
#[derive(Default)]
struct Gaps {
    cells: usize,
    /// The first gap's row, and its position among the columns used.
    first: Option<(usize, usize)>,
    incomplete: Vec<usize>,
    unlabelled: Vec<usize>,
}

impl Gaps {
    fn find(columns: &Columns, used: &[usize], truths: &[Truth]) -> Self {
        let rows = columns.numbers.nrows();
        let with_gaps: Vec<usize> =
            (0..used.len()).filter(|&at| columns.tallies[used[at]].values < rows).collect();
        let mut gaps = Self::default();
        for row in (0..rows).take_while(|_| !with_gaps.is_empty() || !truths.is_empty()) {
            let mut missing = with_gaps.iter().filter(|&&at| columns.numbers[[row, used[at]]].is_nan());
            if let Some(&first) = missing.next() {
                gaps.first.get_or_insert((row, first));
                gaps.cells += 1 + missing.count();
                gaps.incomplete.push(row);
            }
            if truths.iter().any(|truth| truth.labels[row] == UNLABELLED) {
                gaps.unlabelled.push(row);
            }
        }
        gaps
    }
}

/// The `used` columns, which are distinct, without the `dropped` rows. In place, since the matrix may be large.
fn compact(numbers: Array2<f64>, used: &[usize], dropped: &[usize]) -> Array2<f64> {
    let (rows, width) = numbers.dim();
    if dropped.is_empty() && used.iter().copied().eq(0..width) {
        return numbers;
    }
    let (mut values, _) = numbers.into_raw_vec_and_offset();
    let mut row = Vec::new();
    let is_run = used.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    for (to, from) in (0..rows).filter(|row| dropped.binary_search(row).is_err()).enumerate() {
        if is_run && let Some(first) = used.first().map(|at| from * width + at) {
            values.copy_within(first..first + used.len(), to * used.len());
            continue;
        }
        row.clear();
        row.extend(used.iter().map(|at| values[from * width + at]));
        values[to * used.len()..][..used.len()].copy_from_slice(&row);
    }
    let shape = (rows - dropped.len(), used.len());
    values.truncate(shape.0 * shape.1);
    values.shrink_to_fit();
    Array2::from_shape_vec(shape, values).expect("the values were cut to this shape")
}
