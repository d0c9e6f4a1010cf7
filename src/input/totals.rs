//! Rows that sum up other rows. A word such as `Total` only raises the question, and the numbers decide.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, s};

use super::number::value_by_either_mark;
use super::sample::{self, Cell, Kind, Sampled};
use super::{Table, Wanted, counted, excerpt, how_to_set};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Sum,
    Mean,
    Deviation,
    Count,
    Least,
    Median,
    Greatest,
    /// One that is not checked, and is left out only below one that is.
    Other,
}

/// What each statistic is called. A sum's word may be part of a name, as in `North total`.
const WORDS: [(Statistic, &str); 8] = [
    (
        Statistic::Sum,
        "total|totals|subtotal|sum|summe|gesamt|somme|totale|totaal|合计|总计|小计|合計|總計|小計",
    ),
    (Statistic::Mean, "all|overall|mean|average|avg|mittelwert|moyenne|平均|平均值"),
    (Statistic::Deviation, "sd|std|stdev|std dev|standard deviation"),
    (Statistic::Count, "count|n"),
    (Statistic::Least, "min|minimum"),
    (Statistic::Median, "median"),
    (Statistic::Greatest, "max|maximum"),
    (Statistic::Other, "se|sem|cv|cv%|var|variance|range|iqr|q1|q3|25%|50%|75%"),
];
/// How far above the last row the totals may start.
const MOST_ROWS: usize = 12;
/// How many rows with no known word may stand below a sum or a mean, and be left out with it.
const MOST_UNLISTED: usize = 2;
/// With fewer rows above it, a row with no such word may be their sum by chance.
const FEWEST_ROWS: usize = 5;

/// `table` without the totals at its foot. Subtotals, and totals anywhere else, are errors.
pub fn leave_out(mut table: Table) -> Result<Table> {
    let rows = table.rows();
    let last_rows = rows.saturating_sub(MOST_ROWS).max(1)..rows;
    let is_sum = |&row: &usize| word(&table, row).is_some_and(|word| word.statistic == Statistic::Sum);
    let has_sums =
        (0..rows.min(sample::size(table.names().len()))).chain(last_rows.clone()).any(|row| is_sum(&row));
    // The foot is the last rows that have such a word of their own, or no number at all as a source's note has.
    // It may have a few others, whose statistics have names that are not listed.
    let is_other = |&row: &usize| match word(&table, row) {
        Some(word) => !word.is_only_in(&table, row),
        None => sampled(&table, row).cells.iter().any(Cell::is_value),
    };
    let others = Vec::from_iter(last_rows.clone().rev().filter(is_other).take(MOST_UNLISTED + 1));
    let foot = others.get(MOST_UNLISTED).map_or(last_rows.start, |row| row + 1)..rows;
    let is_above_others = |row: usize| others.first().is_some_and(|&last| last > row);
    let worded = Vec::from_iter(
        foot.filter(|row| !others.contains(row)).filter_map(|row| Some((row, word(&table, row)?))),
    );
    let may_be_bare_sum = stands_out(&table);
    if !has_sums && worded.is_empty() && !may_be_bare_sum {
        return Ok(table);
    }

    let all = Vec::from_iter(0..table.names().len());
    let numbers = table.take_leniently(Wanted { numbers: &all, ..Wanted::default() })?.numbers;
    let rows_of = Rows { table: &table, numbers };
    if has_sums {
        rows_of.refuse_inner_totals(&Vec::from_iter((0..rows).filter(is_sum)), &worded)?;
    }
    let starts_totals = |&&(row, Word { statistic, .. }): &&(usize, Word)| {
        let is_sure = row >= FEWEST_ROWS && matches!(statistic, Statistic::Sum | Statistic::Mean);
        (is_sure || !is_above_others(row)) && rows_of.is_statistic(row, statistic)
    };
    let first = worded.iter().find(starts_totals).map(|(row, _)| *row);
    let first =
        first.or((may_be_bare_sum && rows_of.is_bare_sum(rows - 1)).then_some(rows - 1)).unwrap_or(rows);
    let mut notes = Vec::new();
    for (row, Word { text, .. }) in worded.iter().take_while(|(row, _)| *row < first) {
        let (text, line) = (excerpt(text), table.line(*row));
        if *row >= FEWEST_ROWS && is_sum(row) && most(&rows_of.figures(*row, 0..*row), Figure::is_beyond) {
            let error =
                Error::new(format!("this row starts with `{text}`, but is not the sum of the rows above"));
            return Err(error.at_line(line).help(OR_RENAME));
        }
        notes.push(format!("Read `{text}` on line {line} as a row, since it does not sum up the others."));
    }
    notes.extend((first < rows).then(|| left_out(rows - first, table.line(first))));
    notes.into_iter().for_each(|note| table.note(note));
    table.rows = first;
    Ok(table)
}

const OR_RENAME: &str = "delete every such row, or give it another name if it is an ordinary one";

/// The note on so many `rows` of totals.
pub fn left_out(rows: usize, first_line: usize) -> String {
    format!("Left out {} of totals, from line {first_line}.", counted(rows, "row"))
}

/// A row's first cell, where that names a statistic and only numbers follow.
struct Word {
    column: usize,
    text: String,
    statistic: Statistic,
}

fn word(table: &Table, row: usize) -> Option<Word> {
    let (cells, width) = (table.body.row(row), table.names().len());
    let (column, text) =
        (0..width).map(|at| (at, cells.cell(at).into_text())).find(|(_, text)| !text.is_empty())?;
    let bare = text.trim_end_matches([':', '：']).to_lowercase();
    let is_called = |&(statistic, words): &(Statistic, &str)| {
        words.split('|').any(|word| {
            word == bare || statistic == Statistic::Sum && bare.split([' ', '-']).any(|part| part == word)
        })
    };
    let (statistic, _) = WORDS.into_iter().find(is_called)?;
    let rest = &sampled(table, row).cells[column + 1..];
    let are_numbers = rest.iter().any(Cell::is_value) && rest.iter().all(|cell| cell.kind != Kind::Word);
    are_numbers.then(|| Word { column, text: text.into_owned(), statistic })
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
    fn refuse_inner_totals(&self, sums: &[usize], foot: &[(usize, Word)]) -> Result<()> {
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
        // The first sum in the foot is the table's own.
        let starts = std::iter::once(0).chain(sums.iter().map(|row| row + 1));
        let blocks = sums.iter().zip(starts).filter(|&(&row, start)| {
            (start > 0 || foot.iter().all(|(own, _)| *own != row)) && adds_up(row, start..row)
        });
        let blocks = Vec::from_iter(blocks.take(2));
        // One sum of two rows may be a row like the others, as a food's total fat is.
        match blocks
            .first()
            .copied()
            .filter(|&(&row, start)| blocks.len() > 1 || row - start > 2 || start > 0)
        {
            Some((&row, _)) => Err(Error::new("this row is a subtotal of the rows above it")
                .at_line(self.table.line(row))
                .help(OR_RENAME)),
            None => Ok(()),
        }
    }

    /// Whether a row is that `statistic` of the rows above it. Beside sums there may be shares or rates, and a pivot
    /// table calls its means a total too.
    fn is_statistic(&self, row: usize, statistic: Statistic) -> bool {
        let figures = self.figures(row, 0..row);
        let are_all = |holds: &dyn Fn(&Figure) -> bool| !figures.is_empty() && figures.iter().all(holds);
        match statistic {
            Statistic::Sum | Statistic::Mean => {
                figures.iter().any(Figure::is_sum) || are_all(&|it| it.is_mean())
            }
            // Whole numbers are too rough to tell by.
            Statistic::Deviation => {
                are_all(&|it| it.is_deviation()) && !are_all(&|it| it.value.fract() == 0.0)
            }
            Statistic::Count => are_all(&|it| it.value == it.count),
            Statistic::Least => are_all(&|it| it.is_quantile(0.0)),
            Statistic::Median => are_all(&|it| it.is_quantile(0.5)),
            Statistic::Greatest => are_all(&|it| it.is_quantile(1.0)),
            Statistic::Other => false,
        }
    }

    /// Whether a row with no word is a total. Some of its numbers may be shares or rates, which add up to nothing.
    fn is_bare_sum(&self, row: usize) -> bool {
        let figures = self.figures(row, 0..row);
        figures.iter().filter(|figure| figure.is_sum()).count() > 1 && most(&figures, Figure::is_sum)
    }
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

    fn is_deviation(&self) -> bool {
        [self.count - 1.0, self.count].iter().any(|count| self.equals((self.squares() / count).sqrt()))
    }

    fn is_quantile(&self, share: f64) -> bool {
        let mut sorted = Vec::from_iter(self.others());
        sorted.sort_unstable_by(f64::total_cmp);
        let place = share * (self.count - 1.0);
        self.equals((sorted[place.floor() as usize] + sorted[place.ceil() as usize]) / 2.0)
    }
}
