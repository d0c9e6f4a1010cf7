//! Reads card records, and files them by card.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::calendar::Moment;
use super::settings::{Campus, Surplus};
use crate::input::{self, Columns, Format, Table, Text, Wanted};
use crate::studies::Field;
use crate::{Error, Result};

pub const CARD_NAMES: &[&str] =
    &["CardNo", "校园卡号", "卡号", "card id", "card number", "student id", "学号"];

const CARD: Field = Field::new("card", CARD_NAMES);
const TIME: Field = Field::new("time", &["消费时间", "交易时间", "datetime", "timestamp", "Date", "时间"]);
const AMOUNT: Field = Field::new("amount", &["Money", "消费金额", "交易金额", "金额"]);
const BALANCE: Field = Field::new("balance", &["Surplus", "余额", "卡余额"]);
const TYPE: Field = Field::new("type", &["Type", "消费类型", "交易类型", "类型"]);
const PLACE: Field = Field::new("place", &["Dept", "消费地点", "交易地点", "地点", "location", "merchant"]);
const COUNTER: Field = Field::new("counter", &["CardCount", "消费次数"]);
const DEPOSIT: Field = Field::new("deposit", &["FundMoney", "存储金额", "存款金额", "充值金额"]);

pub const FIELDS: [Field; 8] = [CARD, TIME, AMOUNT, BALANCE, TYPE, PLACE, COUNTER, DEPOSIT];

/// No sum of money is this large, and totals of smaller ones cannot overflow.
const TOO_LARGE: f64 = 1e15;

/// The counter of a record that has none. It sorts before every other.
const NO_COUNTER: f64 = f64::NEG_INFINITY;

/// One line of a card's history. Only a purchase is sure to have an amount and a balance.
#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub time: Moment,
    pub counter: f64,
    pub amount: f64,
    pub balance: f64,
    pub deposit: f64,
    /// Its place in [`Ledger::canteens`].
    pub canteen: Option<u16>,
    pub is_purchase: bool,
}

/// The records of all the files.
#[derive(Default)]
pub struct Ledger {
    pub cards: IndexSet<String, RandomState>,
    /// Each card's records, in the order of the files.
    pub records: Vec<Vec<Record>>,
    pub canteens: IndexSet<String>,
    /// How many rows the files have, including those too incomplete to be records.
    pub rows: usize,
    /// The unused columns that are more than half empty.
    pub empty_columns: IndexSet<String>,
    pub notes: Vec<String>,
}

/// Opens one of the study's files, and passes on what the reader says of it.
pub fn open(path: &Path, settings: &Campus, notes: &mut Vec<String>) -> Result<Table> {
    let table = input::read(path, &Format { expect_chinese: true, ..settings.format.clone() })?;
    notes.extend(table.notes().iter().map(|note| about(path, note)));
    Ok(table)
}

pub fn about(path: &Path, note: &str) -> String {
    format!("{}: {note}", path.file_name().unwrap_or_default().display())
}

impl Ledger {
    pub fn read(settings: &Campus) -> Result<Self> {
        let mut ledger = Self::default();
        for file in settings.transactions.iter() {
            let table = open(&file.0, settings, &mut ledger.notes)?;
            let export = Export::parse(&table, settings)?;
            ledger.add(&table, export, settings)?;
        }
        Ok(ledger)
    }

    fn add(&mut self, table: &Table, export: Export, settings: &Campus) -> Result<()> {
        self.rows += table.rows();
        self.empty_columns.extend(export.empty_columns.iter().map(|&column| table.names()[column].clone()));
        if export.counter.is_none() {
            let note = "There is no running counter (`counter`), so the clock alone orders the purchases.";
            self.notes.push(about(table.path(), note));
        }
        let canteens = export.places().values.iter().map(|place| self.canteen(place, settings));
        let canteens = canteens.collect::<Result<Vec<_>>>().map_err(|error| error.in_file(table.path()))?;

        // An empty card number gets no card, and so its rows are never filed.
        let cards = export.cards();
        let number = |card: &String| match card.is_empty() {
            true => usize::MAX,
            false => self.cards.insert_full(card.clone()).0,
        };
        let numbers: Vec<usize> = cards.values.iter().map(number).collect();
        self.records.resize_with(self.cards.len(), Vec::new);
        let mut sizes = vec![0; numbers.len()];
        cards.codes.iter().for_each(|&code| sizes[code as usize] += 1);

        // Each thread files the rows of its own cards, so none waits for another.
        let share = self.records.len().div_ceil(rayon::current_num_threads()).max(1);
        self.records.par_chunks_mut(share).enumerate().for_each(|(index, records)| {
            let own = |code: usize| numbers[code].wrapping_sub(index * share);
            for (code, &size) in sizes.iter().enumerate() {
                records.get_mut(own(code)).into_iter().for_each(|records| records.reserve_exact(size));
            }
            for (row, &code) in cards.codes.iter().enumerate() {
                if let Some(records) = records.get_mut(own(code as usize)) {
                    records.extend(export.record(row, &canteens));
                }
            }
        });
        Ok(())
    }

    fn canteen(&mut self, place: &str, settings: &Campus) -> Result<Option<u16>> {
        let lowered = place.to_lowercase();
        if !settings.canteens.iter().any(|word| lowered.contains(&word.to_lowercase())) {
            return Ok(None);
        }
        let name = settings.canteen_names.get(place).map_or(place, String::as_str);
        let number = u16::try_from(self.canteens.insert_full(name.to_owned()).0);
        number.map(Some).map_err(|_| {
            Error::new("there are more than 65,536 canteens")
                .help("check that `place` under `columns` names the column of places")
        })
    }
}

/// The parsed columns of one file. Its numbers start with the amount and the balance.
struct Export {
    columns: Columns,
    counter: Option<usize>,
    deposit: Option<usize>,
    /// Whether each type is a purchase. `None` if every record is.
    purchases: Option<Vec<bool>>,
    empty_columns: Vec<usize>,
}

impl Export {
    fn parse(table: &Table, settings: &Campus) -> Result<Self> {
        let mapping = &settings.columns;
        let [card, time, amount, balance, place] =
            Field::require_all([CARD, TIME, AMOUNT, BALANCE, PLACE], table, mapping)?;
        let needed =
            |field: Field, is_needed: bool| is_needed.then(|| field.require(table, mapping)).transpose();
        let kind = needed(TYPE, !settings.purchase_types.is_empty())
            .map_err(|error| error.help("if every record is a purchase, set `purchase_types: []`"))?;
        let deposit = needed(DEPOSIT, settings.surplus == Surplus::Deposited)?;
        let counter = needed(COUNTER, settings.max_counter.is_some())?.or(COUNTER.find(table, mapping)?);

        let text = Vec::from_iter([card, place].into_iter().chain(kind));
        let mut numbers = Vec::from_iter([amount, balance].into_iter().chain(counter).chain(deposit));
        let used = numbers.len();
        let unused = Vec::from_iter(
            (0..table.names().len())
                .filter(|column| *column != time && !text.contains(column) && !numbers.contains(column)),
        );
        numbers.extend(&unused);
        let columns = table.take_leniently(Wanted { text: &text, numbers: &numbers, times: &[time] })?;
        let strict = columns.tallies[..used].iter().chain(columns.tallies.last());
        Error::gather(strict.filter_map(|tally| tally.stray.clone().or(tally.fault.clone())).take(1))?;
        let empty_columns = unused
            .iter()
            .zip(&columns.tallies[used..])
            .filter(|(_, tally)| 2 * (tally.values + tally.strays) < table.rows())
            .map(|(&column, _)| column)
            .collect();
        check_sizes(table, &columns, &numbers[..used])?;

        let is_purchase = |kind: &String| {
            settings.purchase_types.iter().any(|purchase| purchase.to_lowercase() == kind.to_lowercase())
        };
        let purchases = columns.text.get(2).map(|kinds| kinds.values.iter().map(is_purchase).collect());
        let at = |column: Option<usize>| numbers.iter().position(|&wanted| Some(wanted) == column);
        Ok(Self { counter: at(counter), deposit: at(deposit), columns, purchases, empty_columns })
    }

    fn cards(&self) -> &Text {
        &self.columns.text[0]
    }

    fn places(&self) -> &Text {
        &self.columns.text[1]
    }

    /// The record in a row, unless it has no time, or is a purchase with no amount or balance.
    #[inline]
    fn record(&self, row: usize, canteens: &[Option<u16>]) -> Option<Record> {
        let Columns { text, numbers, times, .. } = &self.columns;
        // Adding zero makes -0 and 0 the same bits.
        let number = |column: usize| numbers[[row, column]] + 0.0;
        let optional = |column: Option<usize>| column.map(number).filter(|value| !value.is_nan());
        let (amount, balance) = (number(0), number(1));
        let is_purchase = self.purchases.as_ref().is_none_or(|kinds| kinds[text[2].codes[row] as usize]);
        let record = Record {
            time: Moment::new(times[0][row]?),
            counter: optional(self.counter).unwrap_or(NO_COUNTER),
            amount,
            balance,
            deposit: optional(self.deposit).unwrap_or(0.0),
            canteen: canteens[self.places().codes[row] as usize],
            is_purchase,
        };
        (!is_purchase || !(amount.is_nan() || balance.is_nan())).then_some(record)
    }
}

fn check_sizes(table: &Table, columns: &Columns, numbers: &[usize]) -> Result<()> {
    for (values, &column) in columns.numbers.columns().into_iter().zip(numbers) {
        if let Some(row) = values.iter().position(|value| value.abs() >= TOO_LARGE) {
            let complaint = format!("has {:e}, which is too large for a card record", values[row]);
            return Err(table.fault(row, column, &complaint).help("correct it, or delete the line"));
        }
    }
    Ok(())
}
