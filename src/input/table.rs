//! An opened file: its columns, its rows, and how to point at one in a message.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::body::Body;
use super::{Repairs, excerpt, how_to_set};
use crate::{Error, Result};

/// A table whose rows have been counted and checked, and whose columns are parsed on request.
pub struct Table {
    pub(super) path: PathBuf,
    pub(super) notes: Vec<String>,
    pub(super) body: Body,
    names: Vec<String>,
    headings: Vec<Heading>,
    has_header: bool,
}

/// The type that an ARFF file gives a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    /// Numbers.
    Numeric,
    /// One of a list of categories, even where they are written as numbers.
    Nominal,
    /// Strings or dates.
    Text,
}

/// What a file says of a column.
#[derive(Debug, Clone)]
pub(super) struct Heading {
    name: String,
    declared: Option<Declared>,
}

impl Heading {
    pub fn new(name: &str, declared: Option<Declared>) -> Self {
        let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        Self { name: words.collect::<Vec<_>>().join(" "), declared }
    }
}

impl Table {
    pub(super) fn new(
        headings: Vec<Heading>,
        has_header: bool,
        body: Body,
        mut notes: Vec<String>,
    ) -> Result<Self> {
        let names = distinct_names(&headings, &mut notes);
        let table = Self { path: PathBuf::new(), notes, body, names, headings, has_header };
        if table.rows() == 0 {
            let error = Error::new("the table has no rows");
            return Err(if has_header {
                error.help(format!("if its one line is data, {}", how_to_set(&["header: false"])))
            } else {
                error
            });
        }
        Ok(table)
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
        match &self.body {
            Body::Text(text) => text.index.rows,
            Body::Array(values) => values.nrows(),
        }
    }

    /// The line of the file, from 1, on which a row starts. In a sheet or an array, the row's number.
    pub fn line(&self, row: usize) -> usize {
        match &self.body {
            Body::Text(text) => text.index.line(row),
            Body::Array(_) => row + 1,
        }
    }

    /// Sentences that the user must hear: the encoding guessed, a title skipped, lines repaired.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many lines were mended.
    pub fn repairs(&self) -> Repairs {
        match &self.body {
            Body::Text(text) => text.index.repairs,
            Body::Array(_) => Repairs::default(),
        }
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

impl fmt::Debug for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut table = out.debug_struct("Table");
        table
            .field("path", &self.path)
            .field("names", &self.names)
            .field("rows", &self.rows())
            .finish_non_exhaustive()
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
