//! Tables, figures and verdicts as plain data. [`crate::report`] renders them.
//!
//! Every string here is plain text, never markup: any of it may come from a user's file.

mod claim;
mod figure;
mod names;
mod number;
mod spreadsheet;
mod table;

pub use claim::{ClaimLine, Placing, Verdict};
pub use figure::{
    Axis, BarGroup, Chart, Distribution, Figure, Guide, Interval, Line, Merge, Panel, PointSet, Strip,
};
pub use names::{distinct_stems, file_stem, group_name};
pub use number::{decimals_for, format_exponent, format_fixed};
pub use number::{format_number, format_p, format_share};
pub use spreadsheet::{csv_bytes, csv_number, from_spreadsheet_text};
pub use table::{Cell, Table, row_names};

use serde::{Deserialize, Serialize};

/// Some text and the exhibits that go with it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// The title.
    pub title: String,
    /// Paragraphs before the exhibits.
    pub text: Vec<String>,
    /// The tables and figures.
    pub exhibits: Vec<Exhibit>,
}

impl Section {
    /// A section with this `title`.
    pub fn new(title: &str, text: Vec<String>, exhibits: Vec<Exhibit>) -> Self {
        Self { title: title.to_owned(), text, exhibits }
    }
}

/// A table or a figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exhibit {
    /// Written as Markdown, LaTeX and CSV.
    Table(Table),
    /// Written as SVG and PNG.
    Figure(Figure),
}

/// What an exhibit is called, and what to see in it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// The stem of its files, such as `figure-7`.
    pub name: String,
    /// A short title.
    pub title: String,
    /// A sentence or two on what is shown.
    pub caption: String,
    /// A label that must travel with the exhibit into every format, such as "synthetic".
    pub badge: Option<String>,
}

impl Heading {
    /// A heading with no badge.
    pub fn new(name: impl Into<String>, title: impl Into<String>, caption: impl Into<String>) -> Self {
        Self { name: name.into(), title: title.into(), caption: caption.into(), badge: None }
    }
}

impl Exhibit {
    /// The exhibit's heading.
    pub fn heading(&self) -> &Heading {
        match self {
            Self::Table(table) => &table.heading,
            Self::Figure(figure) => &figure.heading,
        }
    }

    /// The exhibit's heading, to change.
    pub fn heading_mut(&mut self) -> &mut Heading {
        match self {
            Self::Table(table) => &mut table.heading,
            Self::Figure(figure) => &mut figure.heading,
        }
    }
}

impl From<Table> for Exhibit {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl From<Figure> for Exhibit {
    fn from(figure: Figure) -> Self {
        Self::Figure(figure)
    }
}
