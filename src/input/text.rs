//! Columns of text, held as codes into their distinct values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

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
pub struct Distinct(IndexSet<String, RandomState>);

impl Distinct {
    pub fn with_capacity(count: usize) -> Self {
        Self(IndexSet::with_capacity_and_hasher(count, RandomState::default()))
    }

    pub fn add(&mut self, text: Cow<str>) -> u32 {
        self.0.get_index_of(text.as_ref()).unwrap_or_else(|| self.0.insert_full(text.into_owned()).0) as u32
    }

    pub fn into_text(self, codes: Vec<u32>) -> Text {
        Text { values: self.0.into_iter().collect(), codes }
    }
}

/// Numbers distinct cells as bytes, so that each is decoded once.
#[derive(Default)]
pub struct RawCells {
    /// Most cells fit in the table itself, where finding one follows no pointer.
    short: HashMap<(u64, u64), u32, RandomState>,
    long: HashMap<Box<[u8]>, u32, RandomState>,
    /// The cells end to end, and where each lies.
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl RawCells {
    #[inline]
    pub fn add(&mut self, cell: &[u8]) -> u32 {
        let Self { short, long, bytes, places } = self;
        let append = || {
            places.push(bytes.len()..bytes.len() + cell.len());
            bytes.extend(cell);
            places.len() as u32 - 1
        };
        match packed(cell) {
            Some(key) => *short.entry(key).or_insert_with(append),
            None => {
                long.get(cell).copied().unwrap_or_else(|| *long.entry(cell.into()).or_insert_with(append))
            }
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.places.iter().map(|place| &self.bytes[place.clone()])
    }
}

/// A cell of under 16 bytes as two words that no other has: its two ends, which may overlap, and its length.
#[inline]
fn packed(cell: &[u8]) -> Option<(u64, u64)> {
    let length = cell.len() as u64;
    if let (Some(&head), Some(&tail)) = (cell.first_chunk(), cell.last_chunk()) {
        // The tail's first byte is in the head too, so it can make way for the length.
        (length < 16).then(|| (u64::from_le_bytes(head), u64::from_le_bytes(tail) & !0xFF | length))
    } else if let (Some(&head), Some(&tail)) = (cell.first_chunk(), cell.last_chunk()) {
        Some((u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail)), length))
    } else {
        Some((cell.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), length))
    }
}

#[cfg(test)]
mod tests {
    use super::RawCells;

    #[test]
    fn cells_that_differ_in_one_byte_or_in_length_stay_apart() {
        let marked =
            |length: usize, at: usize| Vec::from_iter((0..length).map(|place| u8::from(place == at)));
        let cells = Vec::from_iter((0..20).flat_map(|length| (0..=length).map(move |at| marked(length, at))));
        let mut distinct = RawCells::default();
        for _ in 0..2 {
            assert!(cells.iter().map(|cell| distinct.add(cell)).eq(0..cells.len() as u32));
        }
        assert!(distinct.iter().eq(&cells));
    }
}
