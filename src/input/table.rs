//! An opened file: its columns, its rows, and how to point at one in a message.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ndarray::Array2;

use super::body::Body;
use super::number::decimal_in_sample;
use super::preamble::{Declared, Heading, Preamble};
use super::sample::{self, Sampled};
use super::{Decimal, Format, Repairs, Separator, counted, excerpt, how_to_set, totals};
use crate::{Error, Result};

/// A table whose rows have been counted and checked, and whose columns are parsed on request.
pub struct Table {
    pub(super) path: PathBuf,
    pub(super) body: Body,
    pub(super) format: Format,
    /// The decimal mark that the first rows show, in any column.
    pub(super) decimal: Option<Decimal>,
    /// The body may have more, which are totals.
    rows: usize,
    notes: Vec<String>,
    names: Vec<String>,
    headings: Vec<Heading>,
    has_header: bool,
}

impl Table {
    /// The table whose `body` stands below `preamble`, and has `empty_lines` among its rows.
    pub(super) fn below(
        preamble: Preamble,
        body: Body,
        empty_lines: usize,
        format: &Format,
        first_note: Option<String>,
    ) -> Result<Self> {
        let width = preamble.headings.len();
        let sample = sample::first((0..body.rows()).map(|row| Sampled::of_row(body.row(row), width)));
        let rows = totals::rows_above(&body, &sample, width);
        let mut notes = Vec::from_iter(first_note);
        if !preamble.has_header && format.header.is_none() {
            notes.push(format!("Read line {} as a row, not as a header.", preamble.lines + 1));
        }
        notes.extend(line_notes(preamble.title_lines, empty_lines, body.repairs()));
        if rows < body.rows() {
            notes.push(format!("Left out the totals from line {}.", body.line(rows)));
        }
        let decimal = decimal_in_sample((0..sample.len()).map(|row| body.row(row)), width);
        Ok(Self { rows, decimal, format: format.clone(), ..Self::new(preamble, body, notes)? })
    }

    pub(super) fn of_array(values: Array2<f64>) -> Result<Self> {
        let preamble =
            Preamble { headings: vec![Heading::new("", None); values.ncols()], ..Preamble::default() };
        Self::new(preamble, Body::Array(values), Vec::new())
    }

    fn new(
        Preamble { headings, has_header, .. }: Preamble,
        body: Body,
        mut notes: Vec<String>,
    ) -> Result<Self> {
        let rows = body.rows();
        if rows == 0 {
            let error = Error::new("the table has no rows");
            return Err(if has_header {
                error.help(format!("if its one line is data, {}", how_to_set(&["header: false"])))
            } else {
                error
            });
        }
        let names = distinct_names(&headings, &mut notes);
        let (path, format) = Default::default();
        Ok(Self { path, body, format, decimal: None, rows, notes, names, headings, has_header })
    }

    /// The file that was read.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The columns' names, all different. One that the file leaves unnamed is `column1`, `column2`, ….
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the file has a line of column names.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// Whether semicolons separate its cells, as they do where commas mark decimals.
    pub fn has_semicolons(&self) -> bool {
        self.body.separator() == Some(Separator::Semicolon)
    }

    /// Whether the file names this column.
    pub fn is_named(&self, column: usize) -> bool {
        !self.headings[column].name.is_empty()
    }

    /// The column's type, where the file declares one.
    pub fn declared(&self, column: usize) -> Option<Declared> {
        self.headings[column].declared
    }

    /// Whether the file is an array of numbers rather than text.
    pub fn is_array(&self) -> bool {
        matches!(self.body, Body::Array(_))
    }

    /// The number of rows: at least one. Empty lines are not rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The line of the file, from 1, on which a row starts. In a sheet or an array, the row's number.
    pub fn line(&self, row: usize) -> usize {
        self.body.line(row)
    }

    /// Sentences that the user must hear: the encoding guessed, a title skipped, lines repaired.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many lines were mended.
    pub fn repairs(&self) -> Repairs {
        self.body.repairs()
    }

    /// The column with the earliest of `names` that any has, ignoring case, spaces, `_` and `-`.
    pub fn find<S: AsRef<str>>(&self, names: &[S]) -> Option<usize> {
        names.iter().find_map(|name| column_named(&self.names, name.as_ref()))
    }

    /// The column that a user means by `name`: as in [`Self::find`], or by its number from 1.
    pub fn column(&self, name: &str) -> Result<usize> {
        column_position(&self.names, name).map_err(|error| error.in_file(&self.path))
    }

    /// An error at a cell. `complaint` goes on from "column `name` ", as in "has no value".
    pub fn fault(&self, row: usize, column: usize, complaint: &str) -> Error {
        Error::new(format!("column `{}` {complaint}", excerpt(&self.names[column])))
            .in_file(&self.path)
            .at_line(self.line(row))
    }
}

/// Which of `columns` a user means by `name`, ignoring case, spaces, `_` and `-`, or by its number from 1.
pub fn column_position(columns: &[String], name: &str) -> Result<usize> {
    let numbered = || {
        let name = name.trim().to_lowercase();
        let number: usize = name.strip_prefix("column").unwrap_or(&name).trim().parse().ok()?;
        (1..=columns.len()).contains(&number).then(|| number - 1)
    };
    column_named(columns, name).or_else(numbered).ok_or_else(|| Error::unknown("column", name, columns))
}

/// As [`column_position`], but never by number.
pub fn column_named(columns: &[String], name: &str) -> Option<usize> {
    columns.iter().position(|own| own == name).or_else(|| {
        let name = loose(name);
        columns.iter().position(|own| !name.is_empty() && loose(own) == name)
    })
}

fn loose(name: &str) -> String {
    name.chars()
        .filter(|&c| !c.is_whitespace() && c != '_' && c != '-')
        .flat_map(char::to_lowercase)
        .collect()
}

fn line_notes(title_lines: usize, empty_lines: usize, repairs: Repairs) -> impl Iterator<Item = String> {
    let notes = [
        ("Skipped", title_lines, "above the table"),
        ("Skipped", empty_lines, "with no values inside the table, which row numbers do not count"),
        ("Repaired", repairs.quotes, "with an unclosed quote"),
        ("Padded", repairs.padded, "with too few cells"),
        ("Read a doubled tab as one on", repairs.tabs, "with too many cells"),
    ];
    let due = notes.into_iter().filter(|&(_, lines, _)| lines > 0);
    due.map(|(before, lines, after)| format!("{before} {} {after}.", counted(lines, "line")))
}

fn distinct_names(headings: &[Heading], notes: &mut Vec<String>) -> Vec<String> {
    let given: BTreeSet<&str> = headings.iter().map(|heading| heading.name.as_str()).collect();
    let (mut taken, mut first_repeat) = (BTreeSet::new(), None);
    let mut names = Vec::new();
    for (heading, number) in headings.iter().zip(1..) {
        let mut name = heading.name.clone();
        if name.is_empty() || taken.contains(&name) {
            name = if name.is_empty() { format!("column{number}") } else { format!("{name}_{number}") };
            while given.contains(name.as_str()) || taken.contains(&name) {
                name.push('_');
            }
            if !heading.name.is_empty() {
                first_repeat.get_or_insert_with(|| name.clone());
            }
        }
        taken.insert(name.clone());
        names.push(name);
    }
    notes.extend(
        first_repeat.map(|name| format!("A repeated column name gets its column's number, as in `{name}`.")),
    );
    names
}
