//! Columns of categories: which ones a file evidently has, and their codes.

use std::borrow::Cow;

use super::labels::{canonical, is_unlabelled, spelt_alike};
use crate::input::{Declared, Table, boolean, is_date, time_of_day};

/// A column with more values than this holds categories only if the file or the user says so.
const MOST_EVIDENT: usize = 100;
/// With fewer rows, even categories may seldom repeat.
const FEWEST_ROWS: usize = 10;
/// A value of more words than this, which no other row has, is a remark.
const MOST_WORDS: usize = 3;

/// Which columns of a file are clustered on as categories.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Categories {
    /// None of them.
    #[default]
    Unwanted,
    /// Those that evidently hold some.
    Evident,
    /// Just these.
    Named(Vec<String>),
}

/// A column of categories.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Coded {
    /// Its distinct values.
    pub names: Vec<String>,
    /// Each row's index into `names`, if it has a value.
    pub codes: Vec<Option<u32>>,
}

impl Coded {
    /// Reads a `column`. Its names are sorted, so that no code depends on the order of the rows.
    pub(super) fn read(table: &Table, column: usize) -> Self {
        let text = table.text(column).map(category_name);
        let mut order = Vec::from_iter(0..text.values.len());
        order.retain(|&value| !is_unlabelled(table, column, &text.values[value]));
        order.sort_unstable_by_key(|&value| &text.values[value]);
        let mut codes = vec![None; text.values.len()];
        order.iter().zip(0..).for_each(|(&value, code)| codes[value] = Some(code));
        Self {
            names: order.iter().map(|&value| text.values[value].clone()).collect(),
            codes: text.codes.iter().map(|&value| codes[value as usize]).collect(),
        }
    }

    /// Reads a `column`, unless it is mostly empty, or holds dates, free text or values that seldom repeat.
    pub(super) fn if_evident(table: &Table, column: usize) -> Option<Self> {
        let coded = Self::read(table, column);
        let mut counts = vec![0; coded.names.len()];
        coded.codes.iter().flatten().for_each(|&code| counts[code as usize] += 1);
        let (filled, distinct) = (counts.iter().sum::<usize>(), counts.len());
        let repeats = if filled < FEWEST_ROWS { distinct < filled } else { 2 * distinct <= filled };
        let is_declared = matches!(table.declared(column), Some(Declared::Nominal | Declared::Grades));
        let is_other = |(name, count): &(&String, usize)| {
            is_date(name)
                || name.contains(':') && time_of_day(name).is_some()
                || *count == 1 && name.split_whitespace().count() > MOST_WORDS
        };
        let look_like_categories = || {
            distinct <= MOST_EVIDENT
                && 2 * coded.names.iter().zip(counts).filter(is_other).count() <= distinct
        };
        (2 * filled >= table.rows() && repeats && (is_declared || look_like_categories())).then_some(coded)
    }
}

/// A note on a `column` whose categories have `names` that may be slips for each other. It quotes none, since notes
/// go into the report and a slip is often one row's own.
pub(super) fn likely_slip(column: &str, names: &[String]) -> Option<String> {
    spelt_alike(names).map(|_| {
        format!("`{column}` has values that differ only in letter case, width or a full stop. They are kept apart.")
    })
}

/// The one name of a category that programs spell in several ways, as `1` and `1.0`, or `TRUE` and `true`.
fn category_name(cell: &str) -> Cow<'_, str> {
    boolean(cell).map_or_else(|| canonical(cell), |value| if value { "True" } else { "False" }.into())
}
