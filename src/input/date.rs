//! Dates and times in their usual spellings, and which of day and month a column puts first.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::body::Value;
use super::number::is_missing;
use super::{DateOrder, Example};

const ORDERS: [DateOrder; 3] = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
const MONTHS: &str = "january february march april may june july august september october november december";

/// Whether `text` is a date in any order.
pub fn is_date(text: &str) -> bool {
    Written::parse(text.as_bytes()).is_some_and(|date| ORDERS.iter().any(|&order| date.read(order).is_some()))
}

/// The time in a cell that holds no date, such as `8:47`.
pub fn time_of_day(text: &str) -> Option<Time> {
    Rest(text.as_bytes()).time(false).filter(|_| !text.is_empty())
}

/// A run of digits, or a month's name, which has no digits.
#[derive(Clone, Copy)]
struct Part {
    value: u32,
    digits: usize,
}

/// A date's three parts in the order written.
struct Written {
    parts: [Part; 3],
    time: Time,
}

impl Written {
    #[inline]
    fn parse(text: &[u8]) -> Option<Self> {
        let mut rest = Rest(text);
        let first = rest.part()?;
        let parts = if first.digits == 8 {
            let part = |value, digits| Part { value, digits };
            [part(first.value / 10_000, 4), part(first.value / 100 % 100, 2), part(first.value % 100, 2)]
        } else {
            let is_marked = rest.between("年");
            let second = rest.part()?;
            let is_marked = rest.between("月") && is_marked;
            let parts = [first, second, rest.part()?];
            // Three numbers with only spaces between them are three numbers.
            (is_marked || first.digits == 0 || second.digits == 0).then_some(parts)?
        };
        let time = if rest.0.is_empty() { Time::midnight() } else { rest.time(first.digits == 8)? };
        Some(Self { parts, time })
    }

    /// The order, if the spelling leaves no choice.
    #[inline]
    fn order(&self) -> Option<DateOrder> {
        match self.parts.map(|part| part.digits) {
            [4, ..] => Some(DateOrder::YearFirst),
            [0, ..] => Some(DateOrder::MonthFirst),
            [_, 0, _] => Some(DateOrder::DayFirst),
            _ => None,
        }
    }

    #[inline]
    fn read(&self, order: DateOrder) -> Option<DateTime> {
        let [a, b, c] = self.parts;
        let (year, month, day) = match self.order().unwrap_or(order) {
            DateOrder::YearFirst => (a, b, c),
            DateOrder::DayFirst => (c, b, a),
            DateOrder::MonthFirst => (c, a, b),
        };
        let year = match (year.digits, year.value) {
            (4, year) => year,
            // As in POSIX.
            (2, year @ ..69) => 2000 + year,
            (2, year) => 1900 + year,
            _ => return None,
        };
        if month.digits > 2 || !(1..=2).contains(&day.digits) {
            return None;
        }
        Some(Date::new(year as i16, month.value as i8, day.value as i8).ok()?.to_datetime(self.time))
    }
}

/// The text not yet read.
struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    #[inline]
    fn eat(&mut self, word: &str) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
        if found {
            self.0 = &self.0[word.len()..];
        }
        found
    }

    #[inline]
    fn spaces(&mut self) {
        while let [b' ' | b',', rest @ ..] = self.0 {
            self.0 = rest;
        }
    }

    #[inline]
    fn digits(&mut self, most: usize) -> Option<Part> {
        let mut part = Part { value: 0, digits: 0 };
        while let ([digit @ b'0'..=b'9', rest @ ..], true) = (self.0, part.digits < most) {
            part = Part { value: part.value * 10 + u32::from(digit - b'0'), digits: part.digits + 1 };
            self.0 = rest;
        }
        (part.digits > 0).then_some(part)
    }

    #[inline]
    fn part(&mut self) -> Option<Part> {
        self.digits(8).or_else(|| self.month())
    }

    fn month(&mut self) -> Option<Part> {
        let (word, rest) =
            self.0.split_at(self.0.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let begins = |month: &str| {
            month.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let month = MONTHS.split(' ').position(begins).filter(|_| word.len() >= 3)?;
        self.0 = rest;
        Some(Part { value: month as u32 + 1, digits: 0 })
    }

    /// Passes what stands between two parts, and says whether that was more than spaces.
    #[inline]
    fn between(&mut self, chinese: &str) -> bool {
        let is_marked = self.eat("/") || self.eat("-") || self.eat(".") || self.eat(chinese);
        self.spaces();
        is_marked
    }

    /// The time of day as written. A zone is passed over: a meal at 8:47 is breakfast wherever it is.
    #[inline]
    fn time(&mut self, is_compact: bool) -> Option<Time> {
        let _ = self.eat("T") || self.eat("日");
        self.spaces();
        if self.0.is_empty() {
            return Some(Time::midnight());
        }
        let mut afternoon = self.half_of_day("上午", "下午");
        let hour = self.digits(2)?.value;
        (self.eat(":") || self.eat("时") || is_compact).then_some(())?;
        let minute = self.digits(2)?.value;
        let (mut second, mut nanos) = (0, 0);
        if !self.0.is_empty() {
            if self.eat(":") || self.eat("分") || is_compact {
                second = self.digits(2).map_or(0, |part| part.value);
            }
            if self.eat(".") || self.eat(",") {
                nanos = self.digits(9).map(|part| part.value * 10u32.pow(9 - part.digits as u32))?;
            }
            let _ = self.eat("秒") || self.eat("\u{202F}");
            self.spaces();
            afternoon = afternoon.or_else(|| self.half_of_day("am", "pm"));
            self.zone()?;
        }
        let hour = match afternoon {
            Some(afternoon) if hour <= 12 => hour % 12 + 12 * u32::from(afternoon),
            Some(false) => return None,
            _ => hour,
        };
        Time::new(hour as i8, minute as i8, second as i8, nanos as i32).ok()
    }

    #[inline]
    fn half_of_day(&mut self, morning: &str, afternoon: &str) -> Option<bool> {
        let is_afternoon = if self.eat(morning) { false } else { self.eat(afternoon).then_some(true)? };
        self.spaces();
        Some(is_afternoon)
    }

    /// Passes any zone, which must end the text.
    fn zone(&mut self) -> Option<()> {
        let _ = self.eat("Z") || self.eat("UTC") || self.eat("GMT");
        if self.eat("+") || self.eat("-") {
            self.digits(2)?;
            self.eat(":");
            self.digits(2);
        }
        self.0.is_empty().then_some(())
    }
}

/// A spreadsheet's count of days, for the years 1927 to 2173, to the nearest second.
fn serial(text: &str) -> Option<DateTime> {
    let days =
        text.replace(',', ".").parse::<f64>().ok().filter(|days| (10_000.0..100_000.0).contains(days))?;
    let since = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    DateTime::constant(1899, 12, 30, 0, 0, 0, 0).checked_add(since).ok()
}

/// Parses one column's cells, and gathers the evidence for its order of day and month.
#[derive(Debug, Clone, Default)]
pub struct DateColumn {
    /// The order by which cells are read.
    pub order: DateOrder,
    /// For each order, how many cells it cannot read, and the first of them.
    misses: [(usize, Option<Example>); 3],
    /// The first date, such as 01/02/2024, that depends on the order.
    pub ambiguous: Option<Example>,
    filled: usize,
}

impl DateColumn {
    pub fn new(order: DateOrder) -> Self {
        Self { order, ..Self::default() }
    }

    #[inline]
    pub fn read(&mut self, cell: Value, row: usize) -> Option<DateTime> {
        let certain = match &cell {
            Value::Date(date) => Some(*date),
            Value::Text(text) => Written::parse(text.as_bytes()).and_then(|date| date.read(date.order()?)),
            _ => None,
        };
        self.filled += usize::from(certain.is_some());
        certain.or_else(|| self.read_in_every_order(&cell.into_text(), row))
    }

    fn read_in_every_order(&mut self, text: &str, row: usize) -> Option<DateTime> {
        if is_missing(text) || text == "NaT" {
            return None;
        }
        self.filled += 1;
        let readings = match Written::parse(text.as_bytes()) {
            Some(date) => ORDERS.map(|order| date.read(order)),
            None => [serial(text); 3],
        };
        for ((count, first), _) in self.misses.iter_mut().zip(readings).filter(|(_, date)| date.is_none()) {
            *count += 1;
            Example::keep(first, row, text);
        }
        if readings.iter().flatten().min() != readings.iter().flatten().max() {
            Example::keep(&mut self.ambiguous, row, text);
        }
        readings[self.order as usize]
    }

    /// The order that reads the most cells, or `None` if only the user can say.
    pub fn settle(&self) -> Option<DateOrder> {
        let fewest = self.misses.iter().map(|(count, _)| *count).min()?;
        let mut best = ORDERS.into_iter().filter(|&order| self.misses[order as usize].0 == fewest);
        best.next().filter(|_| self.ambiguous.is_none() || best.next().is_none())
    }

    /// How many cells are dates and how many are strays, and the first stray.
    pub fn counts(&self) -> (usize, usize, Option<&Example>) {
        let (strays, first) = &self.misses[self.order as usize];
        (self.filled - strays, *strays, first.as_ref())
    }
}
