//! Columns of text, held as codes into their distinct values.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// A column of text as written, without the spaces around each cell.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text {
    /// The distinct values, in order of first appearance. An empty cell is the value `""`.
    pub values: Vec<String>,
    /// Each row's index into `values`.
    pub codes: Vec<u32>,
}

impl Text {
    /// The text of a row.
    pub fn get(&self, row: usize) -> &str {
        &self.values[self.codes[row] as usize]
    }

    /// The text of each row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.codes.iter().map(|&code| self.values[code as usize].as_str())
    }

    /// The same column with each value rewritten. Values that become equal share a code.
    #[must_use]
    pub fn map(&self, rewrite: impl Fn(&str) -> Cow<'_, str>) -> Self {
        let mut distinct = Distinct::default();
        let renumbered: Vec<u32> = self.values.iter().map(|value| distinct.add(rewrite(value))).collect();
        distinct.into_text(self.codes.iter().map(|&code| renumbered[code as usize]).collect())
    }
}

impl<S: AsRef<str>> FromIterator<S> for Text {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut distinct = Distinct::default();
        let codes = cells.into_iter().map(|cell| distinct.add(cell.as_ref().into())).collect();
        distinct.into_text(codes)
    }
}

/// Numbers distinct texts in order of first appearance.
#[derive(Default)]
struct Distinct(IndexSet<String, RandomState>);

impl Distinct {
    fn add(&mut self, text: Cow<str>) -> u32 {
        self.0.get_index_of(text.as_ref()).unwrap_or_else(|| self.0.insert_full(text.into_owned()).0) as u32
    }

    fn into_text(self, codes: Vec<u32>) -> Text {
        Text { values: self.0.into_iter().collect(), codes }
    }
}
