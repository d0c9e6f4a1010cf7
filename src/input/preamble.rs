//! What stands above a table's rows: any title, and the columns' names.

use super::sample::Sampled;
use super::{Format, Separator, header, limits};
use crate::{Error, Result};

/// What a file says that a column is. No guess overrules it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    /// Numbers, which may be identifiers or classes too.
    Numeric,
    /// Numbers to cluster on, as in a matrix that has its labels beside it.
    Measurement,
    /// One of a list of categories, even where they are written as numbers.
    Nominal,
    /// One of a list of numbers in order: a grade on a scale, unless it is the class.
    Grades,
    /// The true classes.
    Classes,
    /// A data frame's index.
    RowNames,
    /// Strings or dates.
    Text,
    /// Something kept beside the measurements.
    Aside,
}

/// What a file says of a column.
#[derive(Debug, Clone)]
pub struct Heading {
    pub name: String,
    pub declared: Option<Declared>,
}

impl Heading {
    pub fn new(name: &str, declared: Option<Declared>) -> Self {
        let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        Self { name: words.collect::<Vec<_>>().join(" "), declared }
    }
}

#[derive(Default)]
pub struct Preamble {
    pub headings: Vec<Heading>,
    pub has_header: bool,
    /// The lines that it takes in all, and those of them that are a title.
    pub lines: usize,
    pub title_lines: usize,
    /// The rows between the names and the values, such as one of units.
    pub header_rows: usize,
    /// Whether the first row has a word that might be a name.
    pub is_doubtful: bool,
}

impl Preamble {
    /// The preamble in a `sample` that starts below the `skipped` lines.
    pub fn find(sample: &[Sampled], skipped: usize, separator: Separator, format: &Format) -> Result<Self> {
        if sample.is_empty() {
            let message =
                if skipped > 0 { "nothing is left below the lines skipped" } else { "the file is empty" };
            return Err(Error::new(message));
        }
        let layout = header::find(sample, separator, format)?;
        limits::check_shape(0, layout.width)?;
        let (top, has_header) = (&sample[layout.top], layout.names.is_some());
        let last = &sample[layout.top + layout.header_rows];
        let names = layout.names.unwrap_or_else(|| vec![None; layout.width]);
        let headings = names.iter().enumerate().map(|(column, cell)| {
            let name = cell.as_ref().map_or("", |cell| &cell.text);
            // NumPy writes `# ` before the names.
            let is_marked = column == 0 && name.starts_with("# ") && !name.starts_with("# of ");
            Heading::new(if is_marked { &name[2..] } else { name }, None)
        });
        Ok(Self {
            headings: headings.collect(),
            has_header,
            // A header with a bad quote is passed on as a row, to be reported like any other.
            lines: last.line + if has_header && !last.has_quote_error { 1 + last.line_breaks } else { 0 },
            header_rows: layout.header_rows,
            is_doubtful: layout.is_doubtful,
            title_lines: if layout.top > 0 { top.line } else { 0 },
        })
    }
}
