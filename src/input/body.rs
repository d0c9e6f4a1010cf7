//! A table's rows before any column is parsed, whatever kind of file they came from.

use std::borrow::Cow;
use std::ops::Range;

use jiff::civil::{DateTime, Time};

use super::Separator;
use super::rows::{Repairs, Rows, TextRow};
use super::stored::Column;

/// What a cell holds. Delimited text has only text, and an array only numbers.
#[derive(Debug, Clone)]
pub enum Value<'a> {
    /// Without the spaces around it. An empty cell is empty text.
    Text(Cow<'a, str>),
    Number(f64),
    Date(DateTime),
    Time(Time),
    Bool(bool),
}

impl<'a> Value<'a> {
    pub const EMPTY: Self = Self::Text(Cow::Borrowed(""));

    /// The cell as a name, a label or part of a message.
    #[inline(always)]
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Number(number) if number.abs() < 1e20 => number.to_string().into(),
            Self::Number(number) => format!("{number:e}").into(),
            Self::Date(date) if date.time() == Time::midnight() => date.date().to_string().into(),
            Self::Date(date) if date.millisecond() == 0 => format!("{} {}", date.date(), date.time()).into(),
            Self::Date(date) => format!("{} {:.3}", date.date(), date.time()).into(),
            Self::Time(time) => format!("{time:.0}").into(),
            Self::Bool(value) => if value { "TRUE" } else { "FALSE" }.into(),
        }
    }
}

pub enum Body {
    Text(Rows),
    Sheet(Vec<SheetRow>),
    /// One column or more, all as long. Each row's line is given too, if the file has lines.
    Columns(Vec<Column>, Vec<usize>),
}

/// A row of a worksheet or of a web page's table, or a record in JSON.
pub struct SheetRow {
    /// From 1.
    pub number: usize,
    /// The cells that are not empty, by rising column. A sheet may be far wider than its contents.
    pub cells: Vec<(usize, Value<'static>)>,
}

#[derive(Clone, Copy)]
pub enum Row<'a> {
    Text(TextRow<'a>),
    Sheet(&'a SheetRow),
    /// The columns, and the row's position in them.
    Columns(&'a [Column], usize),
}

impl Body {
    pub fn rows(&self) -> usize {
        match self {
            Self::Text(rows) => rows.count,
            Self::Sheet(rows) => rows.len(),
            Self::Columns(columns, _) => columns.first().map_or(0, Column::rows),
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> Row<'_> {
        match self {
            Self::Text(rows) => Row::Text(rows.row(row)),
            Self::Sheet(rows) => Row::Sheet(&rows[row]),
            Self::Columns(columns, _) => Row::Columns(columns, row),
        }
    }

    /// Appends some rows. That is quicker than finding each one by itself.
    pub fn add_rows<'a>(&'a self, some: Range<usize>, to: &mut Vec<Row<'a>>) {
        match self {
            Self::Text(rows) => rows.each(some, |row| to.push(Row::Text(row))),
            _ => to.extend(some.map(|row| self.row(row))),
        }
    }

    pub fn repairs(&self) -> Repairs {
        if let Self::Text(rows) = self { rows.repairs } else { Repairs::default() }
    }

    /// What separates the cells, in text that may be written by a locale's rules.
    pub fn separator(&self) -> Option<Separator> {
        match self {
            Self::Text(rows) => Some(rows.dialect.separator),
            _ => None,
        }
    }

    /// The line of the file, from 1, on which a row starts. In a sheet or an array, the row's number.
    pub fn line(&self, row: usize) -> usize {
        match self {
            Self::Text(rows) => rows.row(row).line,
            Self::Sheet(rows) => rows[row].number,
            Self::Columns(_, lines) => lines.get(row).copied().unwrap_or(row + 1),
        }
    }
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn cell(&self, column: usize) -> Value<'a> {
        match self {
            Self::Text(row) => Value::Text(row.cell(column)),
            Self::Sheet(row) => match row.cells.binary_search_by_key(&column, |(column, _)| *column) {
                Ok(at) => row.cells[at].1.clone(),
                Err(_) => Value::EMPTY,
            },
            &Self::Columns(columns, row) => match &columns[column] {
                Column::Numbers(numbers) if numbers.get(row, 0).is_nan() => Value::EMPTY,
                Column::Numbers(numbers) => Value::Number(numbers.get(row, 0)),
                Column::Text(cells) => Value::Text(cells[row].into()),
                Column::Dates(dates) => dates[row].map_or(Value::EMPTY, Value::Date),
            },
        }
    }
}
