//! Rows that sum up other rows. A word such as `Total` only raises the question, and the numbers decide.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, s};

use super::number::value_by_either_mark;
use super::sample::{self, Cell, Kind, Sampled};
use super::{Table, Wanted, counted, excerpt, how_to_set};
use crate::{Error, Result};

const SUMS: &str = "total|totals|subtotal|sum|summe|gesamt|somme|totale|totaal|合计|总计|小计|合計|總計|小計";
const OTHER_STATISTICS: &str = "all|overall|mean|average|avg|median|min|minimum|max|maximum|sd|std|stdev|std dev|\
    standard deviation|count|n|mittelwert|moyenne|平均|平均值";
/// How far above the last row the totals may start.
const MOST_ROWS: usize = 12;
/// With fewer rows above it, a row with no such word may be their sum by chance.
const FEWEST_ROWS: usize = 5;

/// `table` without the totals at its foot. Subtotals, and totals anywhere else, are errors.
pub fn leave_out(mut table: Table) -> Result<Table> {
    let rows = table.rows();
    let foot = rows.saturating_sub(MOST_ROWS).max(1)..rows;
    let head = 0..foot.start.min(sample::size(table.names().len()));
    let sums =
        Vec::from_iter(head.chain(foot.clone()).filter(|&row| word(&table, row).is_some_and(|it| it.is_sum)));
    let worded =
        Vec::from_iter(foot.filter(|&row| word(&table, row).is_some_and(|it| it.is_only_in(&table, row))));
    let may_be_bare_sum = stands_out(&table);
    if sums.is_empty() && worded.is_empty() && !may_be_bare_sum {
        return Ok(table);
    }

    let all = Vec::from_iter(0..table.names().len());
    let numbers = table.take_leniently(Wanted { numbers: &all, ..Wanted::default() })?.numbers;
    let rows_of = Rows { table: &table, numbers };
    rows_of.refuse_inner_totals(&sums)?;
    let bare_sum = || (may_be_bare_sum && rows_of.is_bare_sum(rows - 1)).then_some(rows - 1);
    if let Some(first) =
        worded.iter().copied().find(|&first| rows_of.starts_totals(first, &worded)).or_else(bare_sum)
    {
        table.note(left_out(rows - first, table.line(first)));
        table.rows = first;
    } else if let Some(&row) = worded.last().filter(|&&row| row + 1 == rows) {
        let word = word(&table, row).map(|word| excerpt(&word.text)).unwrap_or_default();
        if row >= FEWEST_ROWS && most(&rows_of.figures(row, 0..row), Figure::is_beyond) {
            return Err(Error::new(format!(
                "this row starts with `{word}`, but is not the sum of the rows above"
            ))
            .at_line(table.line(row))
            .help("delete it, or give it another name if it is an ordinary row"));
        }
        table.note(format!(
            "Read `{word}` on line {} as a row, since it does not sum up the others.",
            table.line(row)
        ));
    }
    Ok(table)
}

/// The note on so many `rows` of totals.
pub fn left_out(rows: usize, first_line: usize) -> String {
    format!("Left out {} of totals, from line {first_line}.", counted(rows, "row"))
}

/// A row's first cell, where that names a statistic and only numbers follow.
struct Word {
    column: usize,
    text: String,
    /// Whether it names a sum, as `Total` and `North total` do.
    is_sum: bool,
}

fn word(table: &Table, row: usize) -> Option<Word> {
    let cells = sampled(table, row).cells;
    let column = cells.iter().position(|cell| cell.kind != Kind::Empty)?;
    let (text, rest) = (cells[column].text.clone(), &cells[column + 1..]);
    let bare = text.trim_end_matches([':', '：']).to_lowercase();
    let is_sum = bare.split([' ', '-']).any(|part| SUMS.split('|').any(|known| known == part));
    let are_numbers = rest.iter().any(Cell::is_value) && rest.iter().all(|cell| cell.kind != Kind::Word);
    (are_numbers && (is_sum || OTHER_STATISTICS.split('|').any(|known| known == bare))).then_some(Word {
        column,
        text,
        is_sum,
    })
}

impl Word {
    /// Whether no other row has it, as others would if it were a class such as `average`.
    fn is_only_in(&self, table: &Table, row: usize) -> bool {
        (0..table.rows())
            .all(|other| other == row || table.body.row(other).cell(self.column).into_text() != self.text)
    }
}

fn sampled(table: &Table, row: usize) -> Sampled {
    Sampled::of_row(table.body.row(row), table.names().len())
}

/// Whether most of the last row's numbers are as large as those of several rows above it together. It is a quick
/// test, so that few tables pay for adding up their columns.
fn stands_out(table: &Table) -> bool {
    let Some(first) = table.rows().checked_sub(FEWEST_ROWS + 1) else { return false };
    let sizes = |row| {
        Vec::from_iter(
            sampled(table, row).cells.iter().map(|cell| value_by_either_mark(&cell.text).map(f64::abs)),
        )
    };
    let above = Vec::from_iter((first..first + FEWEST_ROWS).map(sizes));
    let is_large = |(at, size): (usize, Option<f64>)| {
        Some(1.01 * size? > above.iter().filter_map(|row| row[at]).sum::<f64>())
    };
    let large = Vec::from_iter(sizes(table.rows() - 1).into_iter().enumerate().filter_map(is_large));
    large.len() > 1 && most(&large, |&is_large| is_large)
}

fn most<T>(items: &[T], holds: impl Fn(&T) -> bool) -> bool {
    2 * items.iter().filter(|item| holds(item)).count() > items.len()
}

struct Rows<'a> {
    table: &'a Table,
    numbers: Array2<f64>,
}

impl Rows<'_> {
    /// The numbers of a `row`, each beside its column in some `others`.
    fn figures(&self, row: usize, others: Range<usize>) -> Vec<Figure<'_>> {
        let figure = |at| Figure::new(self.numbers[[row, at]], self.numbers.slice(s![others.clone(), at]));
        (0..self.numbers.ncols()).filter_map(figure).collect()
    }

    /// Refuses a subtotal, and a total above the rows. The `sums` are the rows that are called so.
    fn refuse_inner_totals(&self, sums: &[usize]) -> Result<()> {
        let rows = self.table.rows();
        let adds_up = |row: usize, others: Range<usize>| {
            others.len() > 1 && most(&self.figures(row, others), Figure::is_sum)
        };
        if sums.first() == Some(&0) && adds_up(0, 1..rows) {
            let skipping = match self.table.has_header() {
                true => format!("skip_after_header: {}", self.table.header_rows + 1),
                false => format!("skip: {}", self.table.line(0)),
            };
            return Err(Error::new("this row is the sum of the rows below")
                .at_line(self.table.line(0))
                .help(how_to_set(&[&skipping])));
        }
        // A total has few rows below it, and a subtotal has its like there.
        let starts = std::iter::once(0).chain(sums.iter().map(|row| row + 1));
        let is_inner = |row: usize| row + MOST_ROWS < rows || sums.iter().any(|&later| later > row + 2);
        match sums
            .iter()
            .zip(starts)
            .find(|&(&row, start)| (start > 0 || is_inner(row)) && adds_up(row, start..row))
        {
            Some((&row, _)) => Err(Error::new("this row is a subtotal of the rows above it")
                .at_line(self.table.line(row))
                .help("delete the subtotals, or export the records that they sum up")),
            None => Ok(()),
        }
    }

    /// Whether the totals start at `first`. A sum, a mean or a deviation shows that they do, whatever else follows.
    /// An ordinary row may equal the greatest or the median, so those count only if all the rest are `worded`.
    fn starts_totals(&self, first: usize, worded: &[usize]) -> bool {
        let is_sure = |row: usize| {
            let figures = self.figures(row, 0..first);
            figures.iter().any(Figure::is_sum)
                || most(&figures, Figure::is_deviation)
                || are_all(&figures, Figure::is_mean)
        };
        let are_all_worded = (first..self.table.rows()).all(|row| worded.contains(&row));
        is_sure(first)
            || are_all(&self.figures(first, 0..first), Figure::is_count_or_quantile)
                && (are_all_worded || worded.contains(&(first + 1)) && is_sure(first + 1))
    }

    /// Whether a row with no word is a total. Some of its numbers may be shares or rates, which add up to nothing.
    fn is_bare_sum(&self, row: usize) -> bool {
        let figures = self.figures(row, 0..row);
        figures.iter().filter(|figure| figure.is_sum()).count() > 1 && most(&figures, Figure::is_sum)
    }
}

fn are_all<T>(items: &[T], holds: impl Fn(&T) -> bool) -> bool {
    !items.is_empty() && items.iter().all(holds)
}

/// A number that may be a statistic of some others.
struct Figure<'a> {
    value: f64,
    others: ArrayView1<'a, f64>,
    /// How many of those are not missing, and their sum.
    count: f64,
    sum: f64,
}

impl<'a> Figure<'a> {
    fn new(value: f64, others: ArrayView1<'a, f64>) -> Option<Self> {
        let figure = Self { value, others, count: 0.0, sum: 0.0 };
        let (count, sum) = figure.others().fold((0.0, 0.0), |(count, sum), other| (count + 1.0, sum + other));
        (!value.is_nan() && count > 0.0).then_some(Self { count, sum, ..figure })
    }

    fn others(&self) -> impl Iterator<Item = f64> {
        self.others.iter().copied().filter(|other| !other.is_nan())
    }

    /// Allows half a unit of the value's last digit, and a little more since the others may be rounded too.
    fn equals(&self, statistic: f64) -> bool {
        let decimals = self.value.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len());
        (self.value - statistic).abs()
            <= (0..decimals).fold(0.5, |unit, _| unit / 10.0) + 1e-3 * statistic.abs()
    }

    fn squares(&self) -> f64 {
        self.others().map(|other| other - self.sum / self.count).map(|deviation| deviation * deviation).sum()
    }

    fn is_beyond(&self) -> bool {
        self.others().all(|other| other.abs() < self.value.abs())
    }

    fn is_sum(&self) -> bool {
        self.equals(self.sum) && self.is_beyond()
    }

    /// A pivot table's mean is of the records behind its rows, so it is only near theirs.
    fn is_mean(&self) -> bool {
        let mean = self.sum / self.count;
        self.equals(mean) || (self.value - mean).abs() <= 0.25 * (self.squares() / self.count).sqrt()
    }

    /// A whole number is too rough to tell by.
    fn is_deviation(&self) -> bool {
        self.value.fract() != 0.0
            && [self.count - 1.0, self.count].iter().any(|count| self.equals((self.squares() / count).sqrt()))
    }

    fn is_count_or_quantile(&self) -> bool {
        let mut sorted = Vec::from_iter(self.others());
        sorted.sort_unstable_by(f64::total_cmp);
        let (last, middle) = (sorted.len() - 1, sorted.len() / 2);
        let median = (sorted[middle] + sorted[last - middle]) / 2.0;
        [self.count, sorted[0], median, sorted[last]].into_iter().any(|statistic| self.equals(statistic))
    }
}
