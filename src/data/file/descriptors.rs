//! The columns that describe the groups and are not clustered on: the file's own, or those of a second file that
//! is joined to it by identifier.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::FileSource;
use super::categories::{Coded, likely_slip};
use super::join::{as_resaved, counts_lines, is_index};
use super::names::{IdName, id_name};
use crate::exhibit::from_spreadsheet_text;
use crate::input::{self, Cells, Format, Table, Wanted, column_named, counted, excerpt};
use crate::{Error, Result};

/// A column by which groups are described.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Descriptor {
    pub name: String,
    /// Its distinct values, as text.
    pub values: Vec<String>,
    /// The same as numbers, if they all are.
    pub numbers: Option<Vec<f64>>,
    /// What each record has.
    pub entries: Vec<Entry>,
}

/// What a record has in a [`Descriptor`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// The value at this index.
    Value(usize),
    Missing,
    /// The joined file has no row for it.
    Unmatched,
}

impl Descriptor {
    /// A `column` of `table`, which has each record in one of these `rows` or in none.
    fn read(table: &Table, column: usize, rows: impl Iterator<Item = Option<usize>>) -> Result<Self> {
        let Coded { names, codes } = Coded::read(table, column);
        let read = table.take_leniently(Wanted { numbers: &[column], ..Wanted::default() })?;
        let mut numbers = vec![f64::NAN; names.len()];
        for (code, &number) in codes.iter().zip(&read.numbers) {
            code.iter().for_each(|&code| numbers[code as usize] = number);
        }
        let tally = &read.tallies[0];
        let is_numeric = tally.values > 0 && tally.strays == 0 && tally.fault.is_none() && !tally.is_coded;
        // Among numbers, more spellings mean a missing value than among categories.
        let has_value = |&code: &usize| !is_numeric || !numbers[code].is_nan();
        let entry = |row: usize| {
            codes[row].map(|code| code as usize).filter(has_value).map_or(Entry::Missing, Entry::Value)
        };
        Ok(Self {
            name: table.names()[column].clone(),
            entries: rows.map(|row| row.map_or(Entry::Unmatched, entry)).collect(),
            values: names,
            numbers: is_numeric.then_some(numbers),
        })
    }
}

impl FileSource {
    /// The columns of `describe_by`. Each is taken from the data's own `table` if it is there. `ids` are the name of
    /// that table's identifiers, and its cells.
    pub(super) fn descriptors(
        &self,
        table: &Table,
        ids: Option<(&str, &Cells)>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Descriptor>> {
        let other = self.join.as_ref().map(|path| self.joined_table(path)).transpose();
        let other = other.map_err(|error| match error.brief().contains("--format") {
            true => error.help("for the joined file, those are `join_format` and `--join-format`"),
            false => error,
        })?;
        let by_index = ids.and_then(|(name, _)| table.find(&[name])).is_some_and(|id| is_index(table, id));
        let joined = other.as_ref().map(|other| join(other, ids, by_index, notes).map(|rows| (other, rows)));
        let joined = joined.transpose()?;
        let mut descriptors: Vec<Descriptor> = Vec::new();
        for name in &self.describe_by {
            let descriptor = match (table.column(name), &joined) {
                (Ok(column), _) => Descriptor::read(table, column, (0..table.rows()).map(Some))?,
                (Err(error), None) => {
                    return Err(error.help("if it is in another file, give that as `join` or `--join`"));
                }
                (Err(_), Some((other, rows))) => {
                    let known = table.names().iter().filter(|_| !self.distances).chain(other.names());
                    let column = other.find(&[name]).ok_or_else(|| Error::unknown("column", name, known))?;
                    Descriptor::read(other, column, rows.iter().copied())?
                }
            };
            if descriptors.iter().all(|earlier| earlier.name != descriptor.name) {
                notes.extend(likely_slip(&descriptor.name, &descriptor.values));
                descriptors.push(descriptor);
            }
        }
        Ok(descriptors)
    }

    /// The joined file. A table of text may show no sign of its header, but a first line that names a column of
    /// `describe_by` is one.
    fn joined_table(&self, path: &Path) -> Result<Table> {
        let table = input::read(path, &self.join_format)?;
        let is_in_first_row = |name: &String| column_named(&table.row(0), name).is_some();
        if self.join_format.header.is_none()
            && !table.has_header()
            && self.describe_by.iter().any(is_in_first_row)
        {
            return input::read(path, &Format { header: Some(true), ..self.join_format.clone() });
        }
        Ok(table)
    }
}

/// The row of `other` for each of the data's identifiers, if it has one. The data goes `by_index` if those are a data
/// frame's row names.
fn join(
    other: &Table,
    ids: Option<(&str, &Cells)>,
    by_index: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Option<usize>>> {
    let Some((name, ids)) = ids else {
        let error =
            Error::new("the data has no identifiers by which to join this file").in_file(other.path());
        return Err(error.help("name their column with `id` or `--id`"));
    };
    // pandas and R number the lines of whatever they write, and such numbers would match small identifiers.
    let is_numbered =
        other.has_header() && other.names().len() > 1 && is_index(other, 0) && counts_lines(&other.text(0));
    let first = usize::from(is_numbered && !by_index);
    // Of columns that may hold the identifiers, the first that matches the most does.
    let is_named_so = |column: usize| id_name(&other.names()[column]) != IdName::No;
    let may_identify = |&column: &usize| column == first || is_named_so(column);
    let namesake = other.find(&[name]).filter(|&column| other.is_named(column));
    let candidates = match namesake {
        Some(column) => vec![column],
        None => (first..other.names().len()).filter(may_identify).collect(),
    };
    let matchings = candidates.into_iter().rev().map(|column| Matching::new(other, column, ids));
    let Matching { column, rows, repeated } =
        matchings.max_by_key(Matching::found).expect("the first column is a candidate");
    let found = rows.iter().flatten().count();
    if first > 0 && namesake.is_none() && !is_named_so(column) && (found == 0 || repeated.is_some()) {
        let error = other.fault(0, 0, "may number the lines, or hold the data's identifiers");
        return Err(error.help(format!("head the column of identifiers `{name}`, as in the data")));
    }
    if found == 0 {
        let error = other.fault(0, column, &format!("has none of the identifiers in the data's `{name}`"));
        return Err(error.help("give the two columns of identifiers one name, and spell them alike"));
    }
    if let Some((row, id)) = repeated {
        let error = other.fault(row, column, &format!("has `{id}` for the second time, with other values"));
        return Err(error.help("keep one line for each identifier"));
    }
    let file = other.path().file_name().unwrap_or_default().display();
    notes.extend(other.notes().iter().map(|note| format!("{file}: {note}")));
    let (key, all) = (&other.names()[column], counted(ids.len(), "row"));
    notes.push(format!("Joined {file} by its column `{key}`, which has {found} of the {all}."));
    Ok(rows)
}

/// The data's identifiers, looked up in one column of another table.
struct Matching {
    column: usize,
    rows: Vec<Option<usize>>,
    /// The first row that has one of them again and differs from the earlier row, and that identifier.
    repeated: Option<(usize, String)>,
}

impl Matching {
    fn new(other: &Table, column: usize, ids: &Cells) -> Self {
        // `7` matches `007`, unless the data has both.
        let mut spellings = HashMap::new();
        let is_loose = ids.iter().all(|id| *spellings.entry(as_resaved(id)).or_insert(id) == id);
        let key: fn(&str) -> Cow<str> =
            if is_loose { as_resaved } else { |id| from_spreadsheet_text(id).into() };
        let mut row_of: HashMap<Cow<str>, Option<usize>> = ids.iter().map(|id| (key(id), None)).collect();
        let (keys, mut repeats) = (other.cells(column), Vec::new());
        for (row, id) in keys.iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            match row_of.get_mut(&key(id)) {
                Some(Some(first)) => repeats.push((*first, row)),
                Some(unset) => *unset = Some(row),
                None => {}
            }
        }
        // A line that is there twice says nothing new.
        let columns = (0..other.names().len()).filter(|&it| it != column && !repeats.is_empty());
        let cells = Vec::from_iter(columns.map(|column| other.cells(column)));
        let repeated = repeats.into_iter().find(|&(first, row)| cells.iter().any(|it| it[first] != it[row]));
        Self {
            column,
            rows: ids.iter().map(|id| row_of[&key(id)]).collect(),
            repeated: repeated.map(|(_, row)| (row, excerpt(&keys[row]))),
        }
    }

    fn found(&self) -> usize {
        self.rows.iter().flatten().count()
    }
}
