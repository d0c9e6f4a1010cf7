//! A file's first records, with the kind of each cell. The separator and the header are judged from them.

use super::body::{Row, Value};
use super::records::{Dialect, Records, line_breaks};
use super::{date, limits, number};

const MOST_RECORDS: usize = 200;
const MOST_CELLS: usize = 4000;
/// However wide the table, this many records leave room for a title and a header.
const FEWEST_RECORDS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Empty,
    /// `NA` and the like.
    Missing,
    Number,
    Date,
    Word,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub text: String,
    pub kind: Kind,
}

/// A record that is not empty.
#[derive(Debug, Clone, Default)]
pub struct Sampled {
    /// The line on which it starts, from 0.
    pub line: usize,
    /// How many line breaks its quoted cells hold.
    pub line_breaks: usize,
    pub cells: Vec<Cell>,
    pub has_quote_error: bool,
    /// Whether its first cell is in quotes, as R writes names, and whether its last is.
    pub is_quoted: [bool; 2],
}

impl Cell {
    fn new(value: Value) -> Self {
        let kind = match &value {
            Value::Text(text) if text.is_empty() => Kind::Empty,
            Value::Text(text) if number::is_missing(text) => Kind::Missing,
            Value::Text(text) if number::is_number(text) => Kind::Number,
            Value::Text(text) if date::is_date(text) => Kind::Date,
            Value::Number(_) => Kind::Number,
            Value::Date(_) => Kind::Date,
            _ => Kind::Word,
        };
        Self { text: value.into_text().into_owned(), kind }
    }

    pub fn is_value(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Date)
    }
}

impl Sampled {
    pub fn of_row(row: Row, width: usize) -> Self {
        Self { cells: (0..width).map(|column| Cell::new(row.cell(column))).collect(), ..Self::default() }
    }

    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.kind != Kind::Empty)
    }

    /// The number of cells, up to the last that is not empty.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| cell.kind != Kind::Empty).map_or(0, |last| last + 1)
    }
}

/// How many records of this `width` make a sample.
pub fn size(width: usize) -> usize {
    MOST_CELLS.div_ceil(width.max(1)).clamp(FEWEST_RECORDS, MOST_RECORDS)
}

/// As many of the first `records` as make a sample.
pub fn first(records: impl Iterator<Item = Sampled>) -> Vec<Sampled> {
    let (mut sample, mut cells) = (Vec::new(), 0);
    for record in records.take(MOST_RECORDS) {
        cells += record.cells.len();
        sample.push(record);
        if cells >= MOST_CELLS && sample.len() >= FEWEST_RECORDS {
            break;
        }
    }
    sample
}

/// The first records of `text`, which starts on `first_line` from 0.
pub fn of_text(text: &str, first_line: usize, dialect: Dialect) -> Vec<Sampled> {
    let mut records = Records::new(text, dialect);
    let all = std::iter::from_fn(|| {
        let mut ends = Vec::new();
        let record = records.next(&mut ends)?;
        let columns = 0..ends.len().min(limits::COLUMNS + 1);
        Some(Sampled {
            line: first_line + record.line,
            is_quoted: [record.text.starts_with('"'), record.text.ends_with('"')],
            line_breaks: line_breaks(record.text.as_bytes()),
            cells: columns.map(|at| Cell::new(Value::Text(dialect.cell(record.text, &ends, at)))).collect(),
            has_quote_error: record.quote_error.is_some() && dialect.one_per_line != Some(true),
        })
    });
    first(all.filter(|record| record.extent() > 0))
}

/// The commonest number of cells in a record. In a tie the later records win, since titles come first.
pub fn usual_width(sample: &[Sampled]) -> usize {
    let count = |width: usize| sample.iter().filter(|record| record.cells.len() == width).count();
    sample.iter().map(|record| record.cells.len()).max_by_key(|&width| count(width)).unwrap_or(1)
}
