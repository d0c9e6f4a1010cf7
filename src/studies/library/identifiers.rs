//! Readers' identifiers, matched across files that a spreadsheet may have saved.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::input::is_missing;

/// Numbers readers in order of first appearance. `0042`, `42` and `42.0` are one reader, written `0042`.
#[derive(Default)]
pub struct Identifiers(IndexMap<String, String, RandomState>);

impl Identifiers {
    /// The reader's number, unless `id` is blank.
    pub fn add(&mut self, id: &str) -> Option<u32> {
        if is_missing(id) {
            return None;
        }
        let whole = id.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        let digits = whole.map_or(id, |(whole, _)| whole);
        let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
        let (key, spelling) = if is_number { (digits.trim_start_matches('0'), digits) } else { (id, id) };
        let entry = self.0.entry(key.to_owned());
        let number = entry.index() as u32;
        let longest = entry.or_default();
        if spelling.len() > longest.len() {
            spelling.clone_into(longest);
        }
        Some(number)
    }

    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        self.0.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ways_of_writing_one_number_are_one_reader() {
        let mut ids = Identifiers::default();
        let numbers = ["42.0", "0042", "42", "0A", "A", "42.5", "0", ""].map(|id| ids.add(id));
        assert_eq!(numbers, [Some(0), Some(0), Some(0), Some(1), Some(2), Some(3), Some(4), None]);
        assert!(ids.spellings().eq(["0042", "0A", "A", "42.5", "0"]));
    }
}
