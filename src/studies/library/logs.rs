//! Reads and cleans the four logs. Identical records count once, so exports may overlap in any way.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::identifiers::Identifiers;
use super::{Library, mentions};
use crate::catalog::FilePath;
use crate::input::{self, Format, Table, Wanted};
use crate::studies::{ColumnMap, Field, note_on};
use crate::{Error, Result};

#[rustfmt::skip]
pub const READER: Field = Field::new("reader", &[
    "reader_id", "reader", "patron_id", "patron", "student_id", "user_id", "borrower", "card_no", "读者证号",
    "读者编号", "读者号", "读者条码", "借书证号", "证件号", "学号", "学工号", "校园卡号", "卡号", "读者", "student", "user", "id",
]).or_at(0);
#[rustfmt::skip]
const TIME: Field = Field::new("time", &[
    "datetime", "timestamp", "loan_date", "borrow_date", "checkout_date", "visit_time", "entry_time", "借阅日期",
    "借阅时间", "借书日期", "借书时间", "借出日期", "借出时间", "入馆时间", "进馆时间", "刷卡时间", "预约时间", "访问时间", "操作时间",
    "date", "日期", "time", "时间",
]);
/// The time of day, where it has a column apart from the date. It only tells records apart.
const CLOCK: Field = Field::new("clock", &["time", "时间"]);
const TITLE: Field =
    Field::new("title", &["title", "book_title", "book_name", "book", "题名", "书名", "图书名称", "正题名"])
        .or_at(2);
const CALL_NUMBER: Field = Field::new(
    "call_number",
    &["call_number", "call_no", "索书号", "索取号", "分类号", "中图分类号", "图书编号"],
)
.or_at(3);
const ACTION: Field = Field::new("action", &["action", "operation", "操作", "操作类型", "行为"]);
const GATE: Field = Field::new("gate", &["gate", "door", "门禁", "闸机", "通道", "门禁编号"]).or_at(1);
const DIRECTION: Field =
    Field::new("direction", &["direction", "in_out", "进出", "方向", "进出方向", "进出标志"]);
const FACILITY: Field =
    Field::new("facility", &["facility", "room", "seat", "kind", "type", "设施", "预约类型", "类型"])
        .or_at(2);
const RESOURCE: Field =
    Field::new("resource", &["resource", "database", "title", "资源", "资源名称", "数据库", "题名"]).or_at(2);
const DOWNLOADS: Field = Field::new("downloads", &["downloads", "下载次数", "下载量"]);
const VIEWS: Field = Field::new("views", &["views", "浏览次数", "浏览量"]);

pub const FIELDS: [Field; 12] =
    [READER, TIME, CLOCK, TITLE, CALL_NUMBER, ACTION, GATE, DIRECTION, FACILITY, RESOURCE, DOWNLOADS, VIEWS];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Log {
    Loans,
    Visits,
    Bookings,
    Eresources,
}

impl Log {
    pub fn name(self) -> &'static str {
        ["loans", "visits", "bookings", "eresources"][self as usize]
    }

    /// What a record says besides who and when.
    fn details(self) -> &'static [Field] {
        match self {
            Self::Loans => &[TITLE, CALL_NUMBER, ACTION],
            Self::Visits => &[GATE, DIRECTION],
            Self::Bookings => &[FACILITY],
            Self::Eresources => &[RESOURCE, ACTION],
        }
    }

    /// Whether the detail at this position says that the record undoes another: an exit, or a return.
    fn is_reversal(self, detail: usize, text: &str) -> bool {
        match (self, detail) {
            (Self::Loans, 2) => mentions(text, &["还", "return", "checkin", "check in", "check-in"]),
            (Self::Visits, 0 | 1) => is_exit(text),
            _ => false,
        }
    }
}

/// "South gate" and 出入口 (way in and out) are not exits.
fn is_exit(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
    (mentions(text, &["出", "离"]) && !mentions(text, &["入", "进"]))
        || words.any(|word| ["out", "exit", "leave"].iter().any(|exit| word.eq_ignore_ascii_case(exit)))
}

/// One record. Its texts are positions in the [`Loader`]'s sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub reader: u32,
    pub time: DateTime,
    /// The log's details in order, and last the time of day.
    pub details: [u32; 4],
    /// How many uses it stands for.
    pub uses: u32,
    is_reversal: bool,
}

/// What became of a log's lines. `read` is the sum of all the rest but `repaired`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub read: usize,
    pub repaired: usize,
    pub incomplete: usize,
    pub duplicates: usize,
    pub unenrolled: usize,
    pub reversals: usize,
    pub rooms: usize,
    pub kept: usize,
}

#[derive(Default)]
pub struct Loader {
    pub ids: Identifiers,
    pub texts: IndexSet<String, RandomState>,
    pub notes: Vec<String>,
    /// One for each log, in the order in which they were read.
    pub cleaning: Vec<(Log, Counts)>,
    /// With a table of readers: how many of the first `ids` are in it.
    pub enrolled: Option<usize>,
    /// Whether a log may have nothing but its header.
    pub takes_empty_logs: bool,
}

impl Loader {
    /// The clean records of all of a log's `files`, by reader and time.
    pub fn read(&mut self, log: Log, files: &[FilePath], study: &Library) -> Result<Vec<Event>> {
        let (mut events, mut counts) = (Vec::new(), Counts::default());
        for FilePath(path) in files {
            let table = match open(log, path, &study.format()) {
                Err(error) if self.takes_empty_logs && input::has_no_rows(&error) => continue,
                table => table?,
            };
            let repairs = table.repairs();
            counts.read += table.rows();
            counts.repaired += repairs.quotes + repairs.padded + repairs.tabs;
            self.notes.extend(table.notes().iter().map(|note| note_on(&table, note)));
            self.append(log, &table, &study.columns_of(log.name()), &mut events)?;
        }
        counts.incomplete = counts.read - events.len();
        events.sort_unstable();
        counts.duplicates = removed(&mut events, Vec::dedup);
        let enrolled = self.enrolled.unwrap_or(usize::MAX);
        counts.unenrolled =
            removed(&mut events, |all| all.retain(|event| (event.reader as usize) < enrolled));
        counts.reversals = removed(&mut events, |all| all.retain(|event| !event.is_reversal));
        counts.kept = events.len();
        self.cleaning.push((log, counts));
        match files.first() {
            Some(FilePath(path)) if events.is_empty() && counts.read > 0 => {
                Err(nothing_left(&counts).in_file(path))
            }
            _ => Ok(events),
        }
    }

    /// Adds the rows that have a reader, a time and, for a loan, a title.
    fn append(
        &mut self,
        log: Log,
        table: &Table,
        mapping: &ColumnMap,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let layout = Layout::find(log, table, mapping)?;
        let text: Vec<usize> =
            layout.details.iter().map(|&(_, column)| column).chain([layout.reader]).collect();
        let columns =
            table.take(Wanted { text: &text, numbers: &layout.uses, times: &[layout.time], counted: &[] })?;
        let (details, readers) = (&columns.text[..text.len() - 1], &columns.text[text.len() - 1]);
        let blank = intern(&mut self.texts, "");

        // Each distinct text is interned and tested once, not once for each row.
        let mut known: Vec<Vec<(u32, bool)>> = Vec::new();
        for (&(slot, _), column) in layout.details.iter().zip(details) {
            let look_up = |text: &String| (intern(&mut self.texts, text), log.is_reversal(slot, text));
            known.push(column.values.iter().map(look_up).collect());
        }

        // A reader is registered at their first complete row, so that incomplete rows add no readers.
        let mut ids = vec![None; readers.values.len()];
        for (row, &time) in columns.times[0].iter().enumerate() {
            let Some(time) = time else { continue };
            let mut event = Event { reader: 0, time, details: [blank; 4], uses: 1, is_reversal: false };
            for ((&(slot, _), column), known) in layout.details.iter().zip(details).zip(&known) {
                let (text, is_reversal) = known[column.codes[row] as usize];
                event.details[slot] = text;
                event.is_reversal |= is_reversal;
            }
            if !layout.uses.is_empty() {
                event.uses = columns.numbers.row(row).iter().map(|count| count.max(0.0)).sum::<f64>() as u32;
            }
            if log != Log::Loans || event.details[0] != blank {
                let id = &mut ids[readers.codes[row] as usize];
                *id = id.or_else(|| self.ids.add(readers.get(row)));
                events.extend(id.map(|reader| Event { reader, ..event }));
            }
        }
        Ok(())
    }
}

/// Where a file has its fields.
struct Layout {
    reader: usize,
    time: usize,
    /// The place in [`Event::details`], and the column.
    details: Vec<(usize, usize)>,
    /// The columns that count uses.
    uses: Vec<usize>,
}

impl Layout {
    fn find(log: Log, table: &Table, mapping: &ColumnMap) -> Result<Self> {
        let time = TIME.or_at(if log == Log::Visits && table.names().len() > 2 { 2 } else { 1 });
        let [reader, time] = Field::require_all([READER, time], table, mapping)?;
        if log == Log::Loans {
            TITLE.require(table, mapping)?;
        }
        let mut layout = Self { reader, time, details: Vec::new(), uses: Vec::new() };
        for (slot, field) in log.details().iter().enumerate().chain([(3, &CLOCK)]) {
            let column = field.find(table, mapping)?.filter(|&column| column != time);
            layout.details.extend(column.map(|column| (slot, column)));
        }
        if log == Log::Eresources {
            layout
                .uses
                .extend(DOWNLOADS.find(table, mapping)?.into_iter().chain(VIEWS.find(table, mapping)?));
        }
        Ok(layout)
    }
}

/// Reads a log, and retries for two common faults. A loan log may have titles cut off inside their quotes, so
/// it is read again with one record a line. In a gate log with no header, a named gate above numbered ones
/// looks like a header, so it is read again without one. That is safe, because a real header would then fail
/// to parse as a time.
fn open(log: Log, path: &Path, format: &Format) -> Result<Table> {
    input::read(path, format).or_else(|error| match log {
        Log::Loans if format.one_per_line.is_none() => {
            input::read(path, &Format { one_per_line: Some(true), ..format.clone() })
        }
        Log::Visits if format.header.is_none() => {
            let table = input::read(path, &Format { header: Some(false), ..format.clone() });
            table.ok().filter(|table| table.rows() > 1).ok_or(error)
        }
        _ => Err(error),
    })
}

/// Texts that differ only in their spacing are one.
fn intern(set: &mut IndexSet<String, RandomState>, text: &str) -> u32 {
    set.insert_full(text.split_whitespace().collect::<Vec<_>>().join(" ")).0 as u32
}

fn removed(events: &mut Vec<Event>, step: impl FnOnce(&mut Vec<Event>)) -> usize {
    let before = events.len();
    step(events);
    before - events.len()
}

fn nothing_left(counts: &Counts) -> Error {
    let Counts { read, incomplete, unenrolled, reversals, .. } = counts;
    Error::new(format!(
        "none of the {read} records can be used: {incomplete} are incomplete, {unenrolled} are of readers who \
         are not in `readers`, and {reversals} are exits or returns"
    ))
    .help("check that the files write readers' numbers alike, or name the right columns under `columns`")
}
