//! Small pieces for reading and describing people's records.

use crate::data::Truth;
use crate::exhibit::{Cell, csv_bytes};
use crate::input::Table;
use crate::stats::wilson;

/// The smallest group that a report describes. Figures for fewer people could identify one of them.
pub const FEWEST_SHOWN: usize = 5;

/// Whether `text` has one of `words`, which are in lower case.
pub fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// A `note` on one of a study's files, led by the file's name.
pub fn note_on(table: &Table, note: &str) -> String {
    format!("{}: {note}", table.path().file_name().unwrap_or_default().display())
}

/// A generator's `groups.csv`: each person's identifier and true group.
pub fn groups_csv(ids: impl Iterator<Item = String>, truth: &Truth) -> Vec<u8> {
    let rows = ids.zip(&truth.labels).map(|(id, &label)| [id, truth.classes[label as usize].clone()]);
    csv_bytes(["id", "group"], rows)
}

/// A table's row: `name`, and then the `cells`.
pub fn named_row(name: &str, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Vec<Cell> {
    std::iter::once(name.into()).chain(cells.into_iter().map(Into::into)).collect()
}

/// A table's row: `name`, the `trials`, how many were `right`, and that share with its 95% interval.
pub fn hit_rate(name: &str, right: usize, trials: usize) -> Vec<Cell> {
    let (low, high) = wilson(right, trials, 0.95);
    let shares = [right as f64 / trials as f64, low, high].map(Cell::Share);
    [name.into(), trials.into(), right.into()].into_iter().chain(shares).collect()
}

/// The `count` items with the highest scores above 0, best first. The lowest item wins a tie.
pub fn best<T: Ord + Copy>(scored: impl IntoIterator<Item = (T, f64)>, count: usize) -> Vec<(T, f64)> {
    let mut scored: Vec<(T, f64)> = scored.into_iter().filter(|&(_, score)| score > 0.0).collect();
    let order = |a: &(T, f64), b: &(T, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if scored.len() > count {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
    scored
}

/// The names of the [`best`] items, separated by semicolons.
pub fn list_best<'a>(
    scored: impl Iterator<Item = (usize, f64)>,
    count: usize,
    name: impl Fn(usize) -> &'a str,
) -> String {
    best(scored, count).into_iter().map(|(item, _)| name(item)).collect::<Vec<_>>().join("; ")
}
