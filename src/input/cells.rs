//! A column of text in which most rows differ, such as identifiers.

use std::fmt::{Display, Write};
use std::ops::Index;

/// Each row's text, end to end in one buffer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    pub fn push(&mut self, cell: impl Display) {
        write!(self.text, "{cell}").expect("writing to memory cannot fail");
        self.ends.push(self.text.len());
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

    fn index(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }
}

impl<T: Display> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut cells = Self::default();
        items.into_iter().for_each(|item| cells.push(item));
        cells
    }
}
