//! The length of time that the records cover, which turns totals into monthly figures.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::calendar::Day;
use crate::catalog::Auto;
use crate::exhibit::format_number;
use crate::input::counted;

/// A day is quiet if a usual one has over this many times its purchases.
const QUIET: usize = 10;
/// A length this close to a whole number of months is that number: a long weekend may have no records.
const SLACK: f64 = 0.15;
/// Fewer students may all have stayed away for part of a period, so their purchases do not show its length.
const FEWEST_TO_SHOW: usize = 30;

#[derive(Serialize, Deserialize)]
pub struct Period {
    /// The days on which a student bought something, in order. There is at least one.
    dates: Vec<Date>,
    pub months: f64,
}

impl Period {
    /// `purchases` counts them by day. A day may come several times.
    pub fn new<'a>(purchases: impl Iterator<Item = (&'a Day, &'a usize)>, months: Auto<f64>) -> Self {
        let mut days = BTreeMap::<Day, usize>::new();
        purchases.for_each(|(&day, count)| *days.entry(day).or_default() += count);
        let days: Vec<(Date, usize)> = days.into_iter().map(|(day, count)| (day.date(), count)).collect();
        let months = match months {
            Auto::Given(months) => months,
            Auto::Auto => months_covered(&days),
        };
        Self { dates: days.into_iter().map(|(date, _)| date).collect(), months }
    }

    /// Takes the length of a `fitted` period, if these purchases by so many `students` seem to be some of its
    /// own. Each student then has the same monthly figures alone as among all.
    pub fn adopt(&mut self, fitted: &Self, students: usize) {
        let is_within = self.dates.iter().all(|date| fitted.dates.binary_search(date).is_ok());
        let is_shorter = students >= FEWEST_TO_SHOW && self.months < (1.0 - SLACK) * fitted.months;
        if is_within && !is_shorter {
            self.months = fitted.months;
        }
    }

    pub fn in_words(&self, buyers: usize, students: usize) -> String {
        format!(
            "The tables hold the {buyers} of {} who bought something. The purchases fall on {} from {} to {}, \
             and count as {} month{} (`months`).",
            counted(students, "student"),
            counted(self.dates.len(), "day"),
            self.dates[0],
            self.dates[self.dates.len() - 1],
            format_number(self.months),
            if self.months == 1.0 { "" } else { "s" },
        )
    }
}

/// Adds up each calendar month's share from its first day with purchases to its last.
///
/// Quiet days hold stray records and do not count, unless most days of their month have some, as in a vacation.
fn months_covered(days: &[(Date, usize)]) -> f64 {
    let usual = usual_count(days);
    let share = |month: &[(Date, usize)]| {
        let length = month[0].0.days_in_month();
        let is_open = 2 * month.len() > length as usize;
        let covered = || {
            month.iter().filter(|(_, count)| is_open || QUIET * count >= usual).map(|(date, _)| date.day())
        };
        Some(f64::from(covered().max()? - covered().min()? + 1) / f64::from(length))
    };
    let months: f64 =
        days.chunk_by(|a, b| a.0.first_of_month() == b.0.first_of_month()).filter_map(share).sum();
    let whole = months.round().max(1.0);
    if (months - whole).abs() <= SLACK { whole } else { months }
}

/// The median of the daily counts, weighted by purchases, so that days with a few stray records hardly move
/// it.
fn usual_count(days: &[(Date, usize)]) -> usize {
    let mut counts: Vec<usize> = days.iter().map(|&(_, count)| count).collect();
    counts.sort_unstable();
    let (total, mut so_far) = (counts.iter().sum::<usize>(), 0);
    let is_past_half = |count: &usize| {
        so_far += count;
        2 * so_far >= total
    };
    counts.into_iter().find(is_past_half).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;
    use jiff::civil::{Date, date};

    /// The months in runs of days, each given by its start, its length and its purchases a day.
    fn months(runs: &[(Date, usize, usize)]) -> f64 {
        let days = runs
            .iter()
            .flat_map(|&(start, days, count)| start.series(1.day()).take(days).map(move |day| (day, count)));
        super::months_covered(&Vec::from_iter(days))
    }

    #[test]
    fn months_are_those_that_the_records_cover() {
        let april = (date(2019, 4, 1), 30, 500);
        assert_eq!(
            months(&[(date(1970, 1, 1), 1, 9), april, (date(2019, 5, 1), 1, 1), (date(2019, 5, 30), 1, 2)]),
            1.0
        );
        assert_eq!(months(&[(date(2019, 4, 15), 31, 500)]), 1.0);
        assert_eq!(months(&[(date(2019, 2, 1), 28, 5), april]), 2.0);
        assert_eq!(months(&[(date(2019, 1, 1), 365, 500)]), 12.0);
        assert_eq!(months(&[(date(2019, 3, 1), 46, 500)]), 1.5);
        assert_eq!(months(&[(date(2019, 4, 1), 15, 500)]), 0.5);
    }
}
