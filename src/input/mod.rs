//! Files as people save them, read into typed tables.
//!
//! [`read`] decodes a file, works out its layout and checks every row's shape. [`Table::take`] then parses
//! the columns that the caller wants. Crates read the formats; what is here judges layouts and spellings.

mod body;
mod cells;
mod choice;
mod columns;
mod date;
mod delimited;
mod encoding;
mod format;
mod formats;
mod header;
mod limits;
mod number;
mod number_column;
mod preamble;
mod preface;
mod records;
mod rows;
mod sample;
mod separator;
mod sheet;
mod source;
mod stored;
mod table;
mod take;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod totals;

use std::path::Path;

pub use cells::Cells;
pub use columns::{Columns, Tally, Wanted};
pub use date::{is_date, time_of_day};
pub use format::how_to_set;
pub use format::{DateOrder, Decimal, Format, Separator};
pub use number::{boolean, is_missing, is_number, is_word, to_ascii};
pub use preamble::Declared;
pub use rows::Repairs;
pub use table::{Table, column_position};
pub use table::{column_named, has_no_rows};
pub use text::Text;

use crate::Result;
use source::Source;

/// Opens a file of any kind that docs/input.md lists.
pub fn read(path: &Path, format: &Format) -> Result<Table> {
    let table = Source::open(path).and_then(|source| formats::read(source, format, false));
    let mut table = table.map_err(|error| error.in_file(path))?;
    table.path = path.to_owned();
    Ok(table)
}

/// The start of a user's text, safe to show in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// `count` and `noun`, in the plural where it takes one.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first cell of some kind in a column, kept for a message to point at.
#[derive(Debug, Clone)]
struct Example {
    row: usize,
    text: String,
}

impl Example {
    /// Puts this cell in `first`, unless an earlier one is there.
    fn keep(first: &mut Option<Example>, row: usize, text: &str) {
        first.get_or_insert_with(|| Example { row, text: excerpt(text) });
    }

    /// Puts `later` in `first`, unless an earlier one is there.
    fn merge(first: &mut Option<Example>, later: Option<Example>) {
        *first = first.take().or(later);
    }
}
