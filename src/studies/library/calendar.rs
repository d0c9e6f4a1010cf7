//! The academic calendar.

use jiff::civil::Date;

use super::{Library, mentions};
use crate::Result;
use crate::catalog::FilePath;
use crate::input::{self, Wanted};
use crate::studies::Field;

const PERIOD: Field =
    Field::new("period", &["period", "kind", "type", "name", "阶段", "类型", "名称"]).or_at(0);
const FROM: Field = Field::new("from", &["from", "start", "start_date", "开始日期", "开始"]).or_at(1);
const TO: Field = Field::new("to", &["to", "end", "end_date", "结束日期", "结束"]).or_at(2);

pub const FIELDS: [Field; 3] = [PERIOD, FROM, TO];

/// A kind of period. Where several overlap, the last variant wins, since exams and holidays fall within
/// terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Term,
    Exams,
    Vacation,
}

impl Period {
    pub const ALL: [Self; 3] = [Self::Term, Self::Exams, Self::Vacation];

    fn of(text: &str) -> Option<Self> {
        let words: [(Self, &[&str]); 3] = [
            (Self::Exams, &["exam", "考"]),
            (Self::Vacation, &["vacation", "holiday", "break", "假"]),
            (Self::Term, &["term", "semester", "学期", "教学"]),
        ];
        words.iter().find(|(_, words)| mentions(text, words)).map(|&(period, _)| period)
    }

    pub fn name(self) -> &'static str {
        ["Term", "Exams", "Vacation"][self as usize]
    }
}

/// Periods with their first and last days.
pub struct Calendar(pub Vec<(Period, Date, Date)>);

impl Calendar {
    pub fn read(FilePath(path): &FilePath, study: &Library) -> Result<Self> {
        let table = input::read(path, &study.format())?;
        let [period, from, to] = Field::require_all(FIELDS, &table, &study.columns_of("calendar"))?;
        let columns = table.take(Wanted { text: &[period], times: &[from, to], ..Wanted::default() })?;
        let span = |row: usize| {
            let kind = Period::of(columns.text[0].get(row))
                .ok_or_else(|| table.fault(row, period, "is not `term`, `exams` or `vacation`"))?;
            let first = columns.times[0][row].ok_or_else(|| table.fault(row, from, "has no date"))?;
            let last = columns.times[1][row].filter(|&last| last >= first);
            let last =
                last.ok_or_else(|| table.fault(row, to, "needs a date on or after the period's first"))?;
            Ok((kind, first.date(), last.date()))
        };
        (0..table.rows()).map(span).collect::<Result<_>>().map(Self)
    }

    /// A day in no period is in the vacation.
    pub fn period(&self, day: Date) -> Period {
        let around = self.0.iter().filter(|(_, first, last)| (first..=last).contains(&&day));
        around.map(|&(period, ..)| period).max().unwrap_or(Period::Vacation)
    }
}
