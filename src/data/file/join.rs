//! Gives each record of a table its label from another file: by identifier, or else by position.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use foldhash::fast::RandomState;

use super::labels::{LabelFile, UNLABELLED, canonical};
use super::names::{IdName, id_name};
use crate::data::Truth;
use crate::exhibit::from_spreadsheet_text;
use crate::input::{Cells, Format, Table, Text, counted, excerpt};
use crate::{Error, Result};

/// The records that labels are for.
pub(super) struct LabelTargets<'a> {
    pub count: usize,
    /// The name of their column of identifiers, and its cells.
    pub ids: Option<(&'a str, &'a Cells)>,
    /// The records that a file may leave out, rising.
    pub dropped: &'a [usize],
}

impl LabelTargets<'_> {
    /// One label for each record, read as by [`LabelFile::read`].
    pub fn read_labels(
        &self,
        path: &Path,
        noise_label: Option<&str>,
        format: &Format,
        notes: &mut Vec<String>,
    ) -> Result<Truth> {
        let mut file = LabelFile::read(path, noise_label, format)?;
        let (rows, has_header) = (file.table.rows(), file.table.has_header());
        let other_count = if has_header { rows + 1 } else { rows - 1 };
        if format.header.is_none()
            && !self.fits(rows)
            && self.fits(other_count)
            && file.is_header_ambiguous()?
        {
            file =
                LabelFile::read(path, noise_label, &Format { header: Some(!has_header), ..format.clone() })?;
            let (name, role) =
                (path.file_name().unwrap_or_default(), if has_header { "label" } else { "header" });
            notes.push(format!("Read the first line of {} as a {role}, to fit the rows.", name.display()));
        }
        let ids = self.id_column(&file)?;
        let is_other = |&column: &usize| {
            column != file.column
                && !is_index(&file.table, column)
                && ids.as_ref().is_none_or(|(at, _)| *at != column)
        };
        if (0..file.table.names().len()).any(|column| is_other(&column)) {
            let (name, column) = (path.file_name().unwrap_or_default(), &file.table.names()[file.column]);
            notes.push(format!("Took the labels of {} from its column `{column}`.", name.display()));
        }
        let records = match ids {
            Some((column, ids)) => self.by_id(&file.table, column, &ids)?,
            None => self.by_position(&file.table)?,
        };
        let mut labels = vec![UNLABELLED; self.count];
        records.into_iter().zip(file.truth.labels).for_each(|(record, label)| labels[record] = label);
        Ok(Truth { labels, classes: file.truth.classes })
    }

    fn fits(&self, labels: usize) -> bool {
        labels == self.count || labels == self.count - self.dropped.len()
    }

    fn is_kept(&self, record: usize) -> bool {
        self.dropped.binary_search(&record).is_err()
    }

    fn by_position(&self, table: &Table) -> Result<Vec<usize>> {
        let rows = table.rows();
        if !self.fits(rows) {
            let counts = format!("{} for {}", counted(rows, "label"), counted(self.count, "row"));
            let help = "give one label for each row, and `?` where it is unknown; any header must be a word";
            return Err(Error::new(format!("there are {counts}")).in_file(table.path()).help(help));
        }
        Ok((0..self.count).filter(|&record| rows == self.count || self.is_kept(record)).collect())
    }

    /// The column that says whom each label is for, if there is one.
    fn id_column(
        &self,
        LabelFile { table, column: labels, .. }: &LabelFile,
    ) -> Result<Option<(usize, Text)>> {
        let others = || (0..table.names().len()).filter(|column| column != labels);
        let named = |column: &usize| table.is_named(*column) && !is_index(table, *column);
        let strength = |column: &usize| id_name(&table.names()[*column]);
        let same = self.ids.and_then(|(name, _)| table.find(&[name])).filter(|it| it != labels && named(it));
        let likeliest =
            || others().rev().filter(named).filter(|it| strength(it) != IdName::No).max_by_key(strength);
        if let Some(column) = same.or_else(likeliest) {
            return Ok(Some((column, table.text(column))));
        }
        let Some(column) = others().next().filter(|&column| column == 0 || table.is_named(column)) else {
            return Ok(None);
        };
        let cells = table.text(column);
        let own = || self.ids.into_iter().flat_map(|(_, ids)| ids.iter());
        let is_id = if is_index(table, column) {
            // pandas and R number the lines of whatever they write, which says nothing of the records.
            let counts_lines = counts_lines(&cells);
            if counts_lines
                && !cells.iter().eq(own())
                && self.find_all(table, column, &cells).is_ok()
                && self.ids.is_some()
            {
                let error = table.fault(0, column, "may number the lines, or hold the data's identifiers");
                return Err(
                    error.help("name it `id` to match by identifier, or delete it to match by position")
                );
            }
            !counts_lines && (table.has_header() || table.names().len() == 2)
        } else {
            cells.values.len() == table.rows() && own().any(|id| id == cells.get(0))
        };
        Ok(is_id.then_some((column, cells)))
    }

    fn by_id(&self, table: &Table, column: usize, ids: &Text) -> Result<Vec<usize>> {
        // If both files list the same identifiers in the same order, match by position, which allows repeats.
        if self.ids.is_some_and(|(_, own)| ids.iter().map(from_spreadsheet_text).eq(own.iter())) {
            return self.by_position(table);
        }
        let numbered = Self { ids: None, ..*self };
        let found = self.find_all(table, column, ids).or_else(|error| match is_index(table, column) {
            true => numbered.find_all(table, column, ids).map_err(|_| error),
            false => Err(error),
        });
        found.map_err(|error| {
            error.help(
                "name the data's identifiers with `id` or `--id`, or delete this column to match by position",
            )
        })
    }

    /// The record of each of `ids`, which must name every kept record once.
    fn find_all(&self, table: &Table, column: usize, ids: &Text) -> Result<Vec<usize>> {
        // Data with no identifiers goes by row numbers, which start from 0 only if the label file has a 0.
        let first = usize::from(ids.values.iter().all(|id| id != "0"));
        let own = self
            .ids
            .map_or_else(|| Cow::Owned((first..first + self.count).collect()), |(_, own)| Cow::Borrowed(own));
        let index = |key: fn(&str) -> Cow<str>| {
            let records: HashMap<_, usize, RandomState> = own.iter().map(key).zip(0..).collect();
            (records.len() == self.count).then_some((records, key))
        };
        let Some((records, key)) = index(as_resaved).or_else(|| index(|id| from_spreadsheet_text(id).into()))
        else {
            return Err(table.fault(0, column, "cannot be matched, since the data's identifiers repeat"));
        };
        let mut is_found = vec![false; self.count];
        let find = |(row, id): (usize, &str)| {
            let complaint = match records.get(&key(id)) {
                Some(&record) if !std::mem::replace(&mut is_found[record], true) => return Ok(record),
                Some(_) => "for the second time".to_owned(),
                None => self.ids.map_or("which is no row number of the data".to_owned(), |(name, _)| {
                    format!("which the data's `{name}` lacks")
                }),
            };
            Err(table.fault(row, column, &format!("has `{}`, {complaint}", excerpt(id))))
        };
        let found = ids.iter().enumerate().map(find).collect::<Result<_>>()?;
        match (0..self.count).find(|&record| !is_found[record] && self.is_kept(record)) {
            Some(record) => {
                Err(Error::new(format!("there is no label for the row `{}`", excerpt(&own[record])))
                    .in_file(table.path())
                    .help("add a line for it, with `?` if the label is unknown"))
            }
            None => Ok(found),
        }
    }
}

/// Whether a column is headed as a data frame's row numbers are.
pub(super) fn is_index(table: &Table, column: usize) -> bool {
    !table.is_named(column) || table.find(&["Unnamed: 0", "index", "row"]) == Some(column)
}

/// Whether some `cells` count up from 0 or from 1.
pub(super) fn counts_lines(cells: &Text) -> bool {
    (0..2).any(|first| cells.iter().zip(first..).all(|(it, n)| it.parse() == Ok(n)))
}

/// An identifier as a spreadsheet would save it again: `007` and `7.0` both become `7`.
pub(super) fn as_resaved(id: &str) -> Cow<'_, str> {
    match from_spreadsheet_text(id) {
        id if id.len() > 1 && id.bytes().all(|byte| byte.is_ascii_digit()) => {
            id[id.find(|digit| digit != '0').unwrap_or(id.len() - 1)..].into()
        }
        id => canonical(id),
    }
}
