//! Rows at the foot of a table that sum up the rows above them. The numbers decide, and not the word alone.

use std::ops::Range;

use super::sample::{Cell, Kind, Sampled};
use super::{Table, Wanted, excerpt};
use crate::{Error, Result};

const WORDS: &str = "total|totals|grand total|all|sum|mean|average|avg|median|min|minimum|max|maximum|sd|std|stdev|\
    std dev|standard deviation|count|n|summe|gesamt|mittelwert|somme|moyenne|totale|totaal|合计|总计|合計|總計|平均|平均值";
const MOST_ROWS: usize = 8;
/// With fewer rows above it, a row with no such word may be their sum by chance.
const FEWEST_ROWS: usize = 5;

/// A number in a row that may be a total.
struct Figure {
    value: f64,
    /// Half a unit of its last digit.
    rounding: f64,
    /// The sum of the column above it, and then the other statistics that people put there.
    statistics: [f64; 8],
    /// The sum of that column's sizes, and the greatest of them.
    size: f64,
    largest: f64,
}

/// `table` without its totals, and with a note if it had any.
pub fn leave_out(mut table: Table) -> Result<Table> {
    let candidates = candidates(&table);
    if candidates.is_empty() {
        return Ok(table);
    }
    let all = Vec::from_iter(0..table.names().len());
    let numbers = table.take_leniently(Wanted { numbers: &all, ..Wanted::default() })?.numbers;
    // An ordinary row may start with such a word too, so the totals may start at any of the candidates.
    for first in candidates.clone() {
        let figures = |row: usize| {
            let cells = sampled(&table, row).cells;
            let figure = |at: usize| {
                Figure::new(numbers[[row, at]], &cells[at], numbers.column(at).iter().take(first))
            };
            Vec::from_iter(all.iter().copied().filter_map(figure))
        };
        let is_total = |row: usize| sums_up(&figures(row), word(&sampled(&table, row)).is_some());
        if is_total(first) {
            table.note(format!("Left out the totals from line {}.", table.line(first)));
            table.rows = first;
            break;
        } else if let Some((_, word)) = word(&sampled(&table, first))
            && first >= FEWEST_ROWS
            && figures(first)
                .iter()
                .any(|figure| figure.is_near(figure.statistics[0], 0.3) && figure.is_beyond())
        {
            let error = Error::new(format!(
                "this row starts with `{}`, but is not the sum of the rows above",
                excerpt(&word)
            ));
            return Err(error
                .at_line(table.line(first))
                .help("delete it, or give it another name if it is an ordinary row"));
        }
    }
    Ok(table)
}

/// The last rows, as far as they start with a word such as `Total` that no other row has there. Or else the very
/// last, if it is larger than the first rows as a sum would be.
fn candidates(table: &Table) -> Range<usize> {
    let rows = table.rows();
    let has_own_word = |&row: &usize| {
        let Some((column, word)) = word(&sampled(table, row)) else { return false };
        (0..rows).all(|other| other == row || table.body.row(other).cell(column).into_text() != word)
    };
    let worded = (1..rows).rev().take(MOST_ROWS).take_while(has_own_word).count();
    if worded > 0 || rows <= FEWEST_ROWS {
        return rows - worded..rows;
    }
    let size = |cell: &Cell| {
        let digits = cell.text.split(['.', ',']).next().unwrap_or_default();
        (cell.kind == Kind::Number)
            .then(|| cell.text.parse().or(digits.parse()).map_or(f64::INFINITY, f64::abs))
    };
    let first_rows = Vec::from_iter((0..FEWEST_ROWS).map(|row| sampled(table, row)));
    let is_larger = |(at, cell): (usize, &Cell)| {
        let own = size(cell)?;
        Some(
            own.is_infinite()
                || own > first_rows.iter().filter_map(|row| size(&row.cells[at])).sum::<f64>() / 1.01,
        )
    };
    let larger = Vec::from_iter(sampled(table, rows - 1).cells.iter().enumerate().filter_map(is_larger));
    let count = larger.iter().filter(|&&is_larger| is_larger).count();
    rows - usize::from(count > 1 && 2 * count > larger.len())..rows
}

fn sampled(table: &Table, row: usize) -> Sampled {
    Sampled::of_row(table.body.row(row), table.names().len())
}

/// The column and text of a row's first cell, if that is a word such as `Total` and only numbers follow.
fn word(row: &Sampled) -> Option<(usize, String)> {
    let column = row.cells.iter().position(|cell| cell.kind != Kind::Empty)?;
    let (text, rest) = (&row.cells[column].text, &row.cells[column + 1..]);
    let bare = text.trim_end_matches([':', '：']).to_lowercase();
    let are_numbers = rest.iter().any(Cell::is_value) && rest.iter().all(|cell| cell.kind != Kind::Word);
    (are_numbers && WORDS.split('|').any(|known| known == bare)).then(|| (column, text.clone()))
}

/// Whether a row's `figures` are totals. Under a word, some may be shares or rates, which add up to nothing.
fn sums_up(figures: &[Figure], has_word: bool) -> bool {
    let count =
        |statistic: usize| figures.iter().filter(|it| it.is_near(it.statistics[statistic], 1e-3)).count();
    let sums = figures.iter().filter(|it| it.is_near(it.statistics[0], 1e-3) && it.is_beyond()).count();
    if has_word {
        sums > 0 || !figures.is_empty() && (0..8).any(|statistic| count(statistic) == figures.len())
    } else {
        sums > 1 && count(0) == figures.len()
    }
}

impl Figure {
    fn new<'a>(value: f64, cell: &Cell, above: impl Iterator<Item = &'a f64>) -> Option<Self> {
        let mut above =
            Vec::from_iter(above.copied().filter(|value| !value.is_nan()).take_while(|_| !value.is_nan()));
        above.sort_unstable_by(f64::total_cmp);
        let (&least, &most, count) = (above.first()?, above.last()?, above.len() as f64);
        let sum: f64 = above.iter().sum();
        let squares: f64 = above.iter().map(|value| (value - sum / count) * (value - sum / count)).sum();
        let median = (above[above.len() / 2] + above[(above.len() - 1) / 2]) / 2.0;
        let deviations = [count - 1.0, count].map(|count| (squares / count).sqrt());
        // The value's own shortest spelling is free of grouping marks and per cent signs. A cell may add zeros.
        let zeros = cell
            .text
            .rsplit_once(['.', ','])
            .map_or(0, |(_, end)| end.bytes().take_while(u8::is_ascii_digit).count());
        let decimals =
            value.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len()).max(zeros % 3);
        Some(Self {
            value,
            rounding: (0..decimals).fold(0.5, |unit, _| unit / 10.0),
            statistics: [sum, sum / count, median, least, most, deviations[0], deviations[1], count],
            size: above.iter().map(|value| value.abs()).sum(),
            largest: least.abs().max(most.abs()),
        })
    }

    /// The rows above may be rounded too, so a `share` of the statistic is allowed beside the figure's own rounding.
    fn is_near(&self, statistic: f64, share: f64) -> bool {
        (self.value - statistic).abs() <= self.rounding + share * statistic.abs() + 1e-12 * self.size
    }

    fn is_beyond(&self) -> bool {
        self.value.abs() > self.largest
    }
}
