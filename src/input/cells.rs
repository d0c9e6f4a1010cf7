//! A column of text in which most rows differ, such as identifiers.

use std::fmt::Display;
use std::ops::Index;

use crate::numeric::pages;

/// Each row's text, end to end in one buffer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    /// No cells, with room for so many short ones. Room that is never touched costs nothing.
    pub fn with_capacity(rows: usize) -> Self {
        let text = String::from_utf8(pages::with_capacity(24 * rows)).unwrap_or_default();
        Self { text, ends: pages::with_capacity(rows) }
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text += cell;
        self.ends.push(self.text.len());
    }

    /// These cells, and then the `later` ones.
    #[must_use]
    pub fn append(mut self, later: Self) -> Self {
        self.ends.extend(later.ends.iter().map(|end| self.text.len() + end));
        self.text += &later.text;
        self
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|row| &self[row])
    }
}

impl Index<usize> for Cells {
    type Output = str;

    #[inline]
    fn index(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }
}

impl<T: Display> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut cells = Self::default();
        items.into_iter().for_each(|item| cells.push(&item.to_string()));
        cells
    }
}
