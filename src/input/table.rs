//! An opened file: its columns, its rows, and how to point at one in a message.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::body::Body;
use super::number_column::decimal_in_sample;
use super::preamble::{Declared, Heading, Preamble};
use super::stored::Column;
use super::{Decimal, Format, Repairs, Separator, counted, excerpt, how_to_set, sample};
use crate::{Error, Result};

const NO_ROWS: &str = "the table has no rows";

/// Whether a file was refused because it has nothing but its header.
pub fn has_no_rows(error: &Error) -> bool {
    error.brief().starts_with(NO_ROWS)
}

/// A table whose rows have been counted and checked, and whose columns are parsed on request.
pub struct Table {
    pub(super) path: PathBuf,
    pub(super) body: Body,
    pub(super) format: Format,
    /// The decimal mark that the first rows show, in any column.
    pub(super) decimal: Option<Decimal>,
    /// The body may have more, which are totals.
    pub(super) rows: usize,
    /// The rows that were passed over under the names.
    pub(super) header_rows: usize,
    pub(super) views: Vec<(String, Range<usize>)>,
    notes: Vec<String>,
    names: Vec<String>,
    headings: Vec<Heading>,
    has_header: bool,
}

impl Table {
    /// The table whose `body` was found below `preamble`, and has `empty_lines` among its rows.
    pub(super) fn below(preamble: Preamble, body: Body, empty_lines: usize, format: &Format) -> Result<Self> {
        let doubt = (preamble.is_doubtful && format.header.is_none())
            .then(|| format!("Read line {} as a row, not as a header.", preamble.lines + 1));
        let notes = doubt.into_iter().chain(line_notes(&preamble, empty_lines, body.repairs())).collect();
        let width = preamble.headings.len();
        let decimal =
            decimal_in_sample((0..body.rows().min(sample::size(width))).map(|row| body.row(row)), width);
        let has_header = preamble.has_header;
        let mut table = Self::new(preamble, body, format).map_err(|error| match has_header {
            true => error.help(format!("if its one line is data, {}", how_to_set(&["header: false"]))),
            false => error,
        })?;
        table.notes = [notes, table.notes].concat();
        Ok(Self { decimal, ..table })
    }

    /// The table of a file that names its `columns`. It gives each row's line too, if it has lines.
    pub(super) fn of_columns(
        columns: Vec<(Heading, Column)>,
        lines: Vec<usize>,
        format: &Format,
    ) -> Result<Self> {
        let (headings, columns) = columns.into_iter().unzip();
        let preamble = Preamble { headings, has_header: true, ..Preamble::default() };
        Self::new(preamble, Body::Columns(columns, lines), format)
    }

    pub(super) fn of_array(columns: Vec<Column>, format: &Format) -> Result<Self> {
        let preamble =
            Preamble { headings: vec![Heading::new("", None); columns.len()], ..Preamble::default() };
        Self::new(preamble, Body::Columns(columns, Vec::new()), format)
    }

    pub(super) fn new(
        Preamble { headings, has_header, header_rows, .. }: Preamble,
        body: Body,
        format: &Format,
    ) -> Result<Self> {
        let rows = body.rows();
        if rows == 0 || headings.is_empty() {
            return Err(Error::new(NO_ROWS));
        }
        let mut notes = Vec::new();
        let names = distinct_names(&headings, &mut notes);
        let (path, format, views) = (PathBuf::new(), format.clone(), Vec::new());
        Ok(Self {
            path,
            body,
            format,
            decimal: None,
            rows,
            header_rows,
            views,
            notes,
            names,
            headings,
            has_header,
        })
    }

    /// Puts any `note` on the file before those on its table.
    #[must_use]
    pub(super) fn with_first_note(mut self, note: Option<String>) -> Self {
        self.notes.splice(..0, note);
        self
    }

    pub(super) fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// The named groups of columns that the file keeps apart, as a cell array does.
    pub fn views(&self) -> &[(String, Range<usize>)] {
        &self.views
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

    /// Whether the file is a bare array, with no names.
    pub fn is_array(&self) -> bool {
        matches!(self.body, Body::Columns(..)) && !self.has_header
    }

    /// Whether `missing_values` lists this text.
    pub fn is_listed_as_missing(&self, text: &str) -> bool {
        self.format
            .missing_values()
            .iter()
            .any(|listed| listed == text || listed.parse::<f64>().is_ok_and(|it| Ok(it) == text.parse()))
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

    /// As [`Self::column`] for each of `names`, which may also be stretches of numbers such as `2-10`.
    pub fn columns(&self, names: &[String]) -> Result<Vec<usize>> {
        let exact: HashMap<&String, usize> = self.names.iter().zip(0..).collect();
        let stretch = |name: &str| {
            let (first, last) = name.split_once('-')?;
            let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            (1 <= first && first <= last && last <= self.names.len()).then(|| first - 1..last)
        };
        let mut columns = Vec::new();
        for name in names {
            match exact.get(name) {
                Some(&column) => columns.push(column),
                None if let Some(stretch) = stretch(name) => columns.extend(stretch),
                None => columns.push(self.column(name)?),
            }
        }
        Ok(columns)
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
    name.chars().filter(|&c| !c.is_whitespace() && !"_-#".contains(c)).flat_map(char::to_lowercase).collect()
}

fn line_notes(
    preamble: &Preamble,
    empty_lines: usize,
    repairs: Repairs,
) -> impl Iterator<Item = String> + use<> {
    let notes = [
        ("Skipped", preamble.title_lines, "above the table"),
        ("Skipped", preamble.header_rows, "under the column names"),
        ("Skipped", repairs.comments, "of comments among or below the rows"),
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
