//! A user's file as a dataset.

mod again;
mod categories;
mod descriptors;
mod distances;
mod evidence;
mod ids;
mod join;
mod labelled;
mod labels;
#[cfg(test)]
mod mixed_tests;
mod names;
mod questions;
mod roles;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod written;

pub use again::fitted_columns;
pub use categories::Categories;
pub use descriptors::{Descriptor, Entry};
pub use labelled::Labelled;
pub use roles::ONLY_CATEGORIES;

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
use super::{Dataset, InputKind, Records, Truth};
use crate::input::{self, Cells, Columns, Format, Table, Text, Wanted, counted};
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
    /// The columns to cluster on as categories.
    pub categories: Categories,
    /// Whether the file is a square matrix of the distances between the rows.
    pub distances: bool,
    /// The columns by which to describe the groups. They are not clustered on.
    pub describe_by: Vec<String>,
    /// Another file with some of those columns, and with the rows' identifiers.
    pub join: Option<PathBuf>,
    /// How that file is written, where that cannot be told.
    pub join_format: Format,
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
    /// The column's median in the training part takes the value's place, or its commonest category does.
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
        if self.distances {
            return self.load_distances();
        }
        let table = input::read(&self.path, &self.format)?;
        let asked = self.asked(&table)?;
        let candidates = asked.candidates(&table);
        let mut numbers = table.take_leniently(Wanted { numbers: &candidates, ..Wanted::default() })?;
        let Roles { used, categories, id, label, notes: role_notes } =
            Roles::assign(&table, &asked, &candidates, &numbers)?;
        let measured = Vec::from_iter(used.iter().copied().filter(|at| !categories.contains_key(at)));
        let questions = Questions::new(&table, &candidates, &numbers, &measured);
        if self.columns.is_none() {
            questions.of_roles(id.is_some(), asked.has_truth || label.is_some())?;
        }
        if self.format.missing_values.is_none() {
            questions.of_sentinels()?;
        }
        let columns: Vec<usize> = used.iter().map(|&at| candidates[at]).collect();
        let name = |column: usize| table.names()[column].clone();

        for (&at, coded) in &categories {
            for (value, code) in numbers.numbers.column_mut(at).iter_mut().zip(&coded.codes) {
                *value = code.map_or(f64::NAN, f64::from);
            }
            numbers.tallies[at].values = coded.codes.iter().flatten().count();
        }
        let kind = InputKind::of_columns(used.iter().map(|at| categories.contains_key(at)).collect());
        let names = used.iter().map(|at| categories.get(at).map(|it| it.names.clone()).unwrap_or_default());

        let mut notes = [table.notes(), &role_notes].concat();
        let ids = id.as_ref().map(|(column, ids)| (table.names()[*column].as_str(), ids));
        let truths = self.truths(&table, label.as_ref(), ids, &mut notes)?;
        let descriptors = self.descriptors(&table, ids, &mut notes)?;

        let gaps = Gaps { has_categories: !categories.is_empty(), ..Gaps::find(&numbers, &used, &truths) };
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
            categories: if categories.is_empty() { Vec::new() } else { names.collect() },
            kind,
            descriptors,
            notes,
            ..Dataset::default()
        })
    }

    /// The true classes of every record: those in the `label` column, and then those of each file.
    fn truths(
        &self,
        table: &Table,
        label: Option<&(usize, Text)>,
        ids: Option<(&str, &Cells)>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Truth>> {
        let (mut truths, noise) = (Vec::new(), self.noise_label.as_deref());
        if let Some((column, text)) = label {
            truths.push(truth_from_column(table, *column, text, noise)?);
        }
        let targets = LabelTargets { count: table.rows(), ids, dropped: &[] };
        for path in &self.labels {
            truths.push(targets.read_labels(path, noise, &self.labels_format, notes)?);
        }
        notes.extend(truths.iter().filter_map(likely_slip));
        Ok(truths)
    }

    fn asked(&self, table: &Table) -> Result<Asked> {
        let id = self.id.as_deref().map(|name| table.column(name)).transpose()?;
        let label = self.label.as_deref().map(|name| table.column(name)).transpose()?;
        let mut taken: BTreeSet<usize> = id.into_iter().chain(label).collect();
        let mut take = |column: usize| match column {
            column if taken.insert(column) => Ok(column),
            _ => Err(Error::new(format!(
                "column `{}` is named twice among `columns`, `categories`, `id` and `label`",
                table.names()[column]
            ))
            .help("give each column one role")),
        };
        let describing = Vec::from_iter(self.describe_by.iter().filter_map(|name| table.column(name).ok()));
        let clustered = |names: &[String]| -> Result<Vec<usize>> {
            Ok(table.columns(names)?.into_iter().filter(|column| !describing.contains(column)).collect())
        };
        let categories = match &self.categories {
            Categories::Named(names) => clustered(names)?,
            _ => Vec::new(),
        };
        let listed = self.columns.as_deref().map(clustered).transpose()?;
        let further =
            categories.iter().filter(|column| listed.as_ref().is_none_or(|it| !it.contains(column)));
        let named = listed.iter().flatten().chain(further).map(|&column| take(column));
        let columns = Some(named.collect::<Result<_>>()?).filter(|_| listed.is_some());
        Ok(Asked {
            id,
            label,
            columns,
            categories,
            finds_categories: self.categories == Categories::Evident,
            describing,
            has_truth: label.is_some() || !self.labels.is_empty(),
        })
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
                let typical = if gaps.has_categories { "median, or commonest category," } else { "median" };
                let values = counted(gaps.cells, "missing value");
                notes.push(format!("Each column's {typical} stands in for {values}."));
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
    /// Whether some of the columns hold categories.
    has_categories: bool,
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
