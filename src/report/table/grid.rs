//! A table rounded for reading, with one number of decimals down each column.

use crate::exhibit::{Cell, Table, decimals_for, format_fixed, format_number, format_share};
use crate::report::text::{columns, printable};

/// A table's text, column by column. Every column has one entry a row.
pub struct Grid {
    pub columns: Vec<Column>,
    pub height: usize,
}

/// A column's text.
pub struct Column {
    pub name: String,
    /// Whether it holds numbers, and so is set flush right and never wrapped.
    pub numeric: bool,
    pub entries: Vec<Entry>,
}

/// A cell's text.
#[derive(Default)]
pub struct Entry {
    pub value: String,
    /// ` ± sd`, or nothing.
    pub spread: String,
    pub marks: String,
    pub best: bool,
}

impl Grid {
    pub fn new(table: &Table) -> Self {
        let columns = cells_by_column(table).map(|(name, cells)| Column::new(name, &cells)).collect();
        Self { columns, height: table.rows.len() }
    }
}

/// Each column's name and cells. A ragged table is filled out, so that no cell is lost.
pub fn cells_by_column(table: &Table) -> impl Iterator<Item = (&str, Vec<&Cell>)> {
    let width = table.rows.iter().map(Vec::len).fold(table.columns.len().max(1), usize::max);
    (0..width).map(|index| {
        let cells = table.rows.iter().map(|row| row.get(index).unwrap_or(&Cell::Empty)).collect();
        (table.columns.get(index).map_or("", String::as_str), cells)
    })
}

impl Column {
    fn new(name: &str, cells: &[&Cell]) -> Self {
        const LONGEST_AMONG_NUMBERS: usize = 24;
        let decimals = shared_decimals(cells);
        let entries = cells.iter().map(|cell| Entry::new(cell, decimals)).collect();
        let texts = || {
            cells.iter().filter_map(|cell| match cell {
                Cell::Text(text) if !text.is_empty() => Some(text),
                _ => None,
            })
        };
        let is_figure = |text: &String| text.trim_end_matches('%').parse::<f64>().is_ok();
        let has_numbers = cells.iter().any(|cell| cell.value().is_some());
        let numeric = (has_numbers || texts().all(is_figure))
            && texts().all(|text| columns(text) <= LONGEST_AMONG_NUMBERS);
        Self { name: printable(name), numeric, entries }
    }

    /// The most fixed-width columns that a `part` of any entry takes.
    pub fn widest(&self, part: impl Fn(&Entry) -> usize) -> usize {
        self.entries.iter().map(part).max().unwrap_or(0)
    }

    /// Its entries for a fixed-width font, from `parts` that give a value and what trails it.
    /// Set flush right, the values end one above another.
    pub fn padded(&self, parts: impl Fn(&Entry) -> (String, String)) -> Vec<String> {
        let parts: Vec<_> = self.entries.iter().map(parts).collect();
        let widest = parts.iter().filter(|_| self.numeric).map(|(_, tail)| columns(tail)).max().unwrap_or(0);
        let pad = |tail: &str| " ".repeat(widest.saturating_sub(columns(tail)));
        parts.iter().map(|(value, tail)| format!("{value}{tail}{}", pad(tail))).collect()
    }
}

impl Entry {
    fn new(cell: &Cell, decimals: usize) -> Self {
        let plain = |value| Self { value, ..Self::default() };
        match cell {
            Cell::Empty => Self::default(),
            Cell::Text(text) => plain(printable(text)),
            Cell::Count(count) => plain(count.to_string()),
            Cell::Number(value) => plain(rounded(*value, decimals)),
            Cell::Share(fraction) => plain(format_share(*fraction)),
            Cell::Mean { mean, sd, percent, best, marks } => {
                let value = if *percent { format_share(*mean) } else { rounded(*mean, decimals) };
                let spread = sd.map(|sd| match percent {
                    true => format!(" ± {}", format_share(sd).trim_end_matches('%')),
                    false => format!(" ± {}", rounded_spread(sd, decimals)),
                });
                Self { value, spread: spread.unwrap_or_default(), marks: printable(marks), best: *best }
            }
        }
    }

    /// The fixed-width columns that it takes.
    pub fn width(&self) -> usize {
        columns(&self.value) + columns(&self.spread) + columns(&self.marks)
    }
}

/// The decimals that give the column's middle number four digits, less any that are zero throughout.
fn shared_decimals(cells: &[&Cell]) -> usize {
    let (mut sizes, mut spreads) = (Vec::new(), Vec::new());
    for cell in cells {
        match **cell {
            Cell::Number(value) => sizes.push(value.abs()),
            Cell::Mean { mean, sd, percent: false, .. } => {
                sizes.push(mean.abs());
                spreads.extend(sd);
            }
            _ => {}
        }
    }
    sizes.retain(|&size| size > 0.0 && decimals_for(size).is_some());
    sizes.sort_by(f64::total_cmp);
    let needed = |index: usize| sizes.get(index).and_then(|&size| decimals_for(size)).unwrap_or(0);
    let most = needed(sizes.len().saturating_sub(1) / 2).min(needed(sizes.len().saturating_sub(1)) + 1);
    let used = |&size: &f64| most.saturating_sub(trailing_zeros(&format_fixed(size, most)));
    sizes.iter().chain(&spreads).map(used).max().unwrap_or(0)
}

fn trailing_zeros(text: &str) -> usize {
    text.bytes().rev().take_while(|&digit| digit == b'0').count()
}

/// A number with its column's decimals, unless they would leave too few of its digits.
fn rounded(value: f64, decimals: usize) -> String {
    let text = format_fixed(value, decimals);
    let tolerance = if decimals >= 4 { 0.05 } else { 0.005 };
    let faithful = text.parse().is_ok_and(|shown: f64| (shown - value).abs() <= tolerance * value.abs());
    if faithful && decimals_for(value).is_some() { text } else { format_number(value) }
}

/// A deviation with its mean's decimals, where the number is of a size to have decimals.
fn rounded_spread(sd: f64, decimals: usize) -> String {
    let text = format_fixed(sd, decimals);
    let vanishes = decimals < 3 && sd >= 1e-4 && text.parse() == Ok(0.0);
    let is_extreme = decimals_for(sd).is_none() && (sd > 1.0 || decimals == 0);
    if vanishes || is_extreme { format_number(sd) } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown<const N: usize>(values: [f64; N]) -> Vec<String> {
        let cells = values.map(Cell::Number);
        Column::new("", &cells.each_ref()).entries.into_iter().map(|entry| entry.value).collect()
    }

    #[test]
    fn a_column_shares_its_decimals() {
        assert_eq!(shown([0.89859, 0.5, 1.25]), ["0.8986", "0.5000", "1.2500"]);
        assert_eq!(shown([2.0, 10.0, 0.0]), ["2", "10", "0"]);
        assert_eq!(shown([0.5, 0.25]), ["0.50", "0.25"]);
    }

    #[test]
    fn a_small_number_among_large_ones_keeps_its_digits() {
        assert_eq!(shown([3500.26, 4100.0, 0.012344, 1e-12, 1e300])[2..], ["0.01234", "1e-12", "1e300"]);
    }
}
