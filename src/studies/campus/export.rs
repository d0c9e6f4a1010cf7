//! One file of card records: which column is which, and the record in each row.

use jiff::civil::{DateTime, Time};

use super::calendar::Moment;
use super::card_number;
use super::settings::{Campus, Surplus};
use crate::Result;
use crate::input::{Columns, Table, Text, Wanted, excerpt, is_missing, time_of_day};
use crate::studies::Field;

pub const CARD_NAMES: &[&str] =
    &["CardNo", "校园卡号", "卡号", "card id", "card number", "student id", "学号"];

const CARD: Field = Field::new("card", CARD_NAMES);
const TIME: Field = Field::new("time", &["消费时间", "交易时间", "datetime", "timestamp", "Date", "时间"]);
/// The two halves of [`TIME`], where they have a column each.
const DATE: Field = Field::new("date", &["消费日期", "交易日期", "日期"]);
const CLOCK: Field = Field::new("time", &["消费时间", "交易时间", "时间"]);
const AMOUNT: Field = Field::new("amount", &["Money", "消费金额", "交易金额", "金额"]);
const BALANCE: Field = Field::new("balance", &["Surplus", "余额", "卡余额"]);
const TYPE: Field = Field::new("type", &["Type", "消费类型", "交易类型", "类型"]);
const PLACE: Field = Field::new("place", &["Dept", "消费地点", "交易地点", "地点", "location", "merchant"]);
const COUNTER: Field = Field::new("counter", &["CardCount", "消费次数"]);
const DEPOSIT: Field = Field::new("deposit", &["FundMoney", "存储金额", "存款金额", "充值金额"]);

pub const FIELDS: [Field; 9] = [CARD, TIME, DATE, AMOUNT, BALANCE, TYPE, PLACE, COUNTER, DEPOSIT];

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
    /// Its place among the ledger's canteens.
    pub canteen: Option<u16>,
    pub is_purchase: bool,
}

/// The columns of a file that the study reads.
struct Layout {
    /// The card, the place and any type.
    text: Vec<usize>,
    /// The amount, the balance, and any counter and deposit.
    numbers: Vec<usize>,
    time: usize,
    /// The column with the time of day and its cells, if `time` has only the date.
    clock: Option<(usize, Text)>,
    /// Where in `numbers` the counter is.
    counter: Option<usize>,
    /// Where in `numbers` the deposit is.
    deposit: Option<usize>,
}

impl Layout {
    fn find(table: &Table, settings: &Campus) -> Result<Self> {
        let mapping = &settings.columns;
        let [card, time, amount, balance, place] =
            Field::require_all([CARD, TIME, AMOUNT, BALANCE, PLACE], table, mapping)?;
        let needed =
            |field: Field, is_needed: bool| is_needed.then(|| field.require(table, mapping)).transpose();
        let kind = needed(TYPE, !settings.purchase_types.is_empty())
            .map_err(|error| error.help("if every record is a purchase, set `purchase_types: []`"))?;
        let deposit = needed(DEPOSIT, settings.surplus == Surplus::Deposited)?;
        let counter = needed(COUNTER, settings.max_counter.is_some())?.or(COUNTER.find(table, mapping)?);

        let numbers = Vec::from_iter([amount, balance].into_iter().chain(counter).chain(deposit));
        let at = |column: Option<usize>| numbers.iter().position(|&wanted| Some(wanted) == column);
        let text = [card, place].into_iter().chain(kind).collect();
        let (time, clock) = match (DATE.find(table, mapping)?, CLOCK.find(table, mapping)?) {
            (Some(date), Some(clock)) if date != clock => {
                let cells = table.text(clock);
                let is_clock = cells.values.iter().any(|cell| time_of_day(cell).is_some());
                if is_clock { (date, Some((clock, cells))) } else { (time, None) }
            }
            _ => (time, None),
        };
        Ok(Self { text, time, clock, counter: at(counter), deposit: at(deposit), numbers })
    }

    fn has(&self, column: usize) -> bool {
        column == self.time
            || self.clock.as_ref().is_some_and(|(clock, _)| *clock == column)
            || self.text.contains(&column)
            || self.numbers.contains(&column)
    }
}

/// The parsed columns of one file.
pub struct Export {
    layout: Layout,
    columns: Columns,
    /// Whether each type is a purchase. `None` if every record is.
    purchases: Option<Vec<bool>>,
    /// The unused columns that are more than half empty.
    pub empty_columns: Vec<String>,
}

impl Export {
    pub fn parse(table: &Table, settings: &Campus) -> Result<Self> {
        let layout = Layout::find(table, settings)?;
        let unused = Vec::from_iter((0..table.names().len()).filter(|&column| !layout.has(column)));
        let Layout { text, numbers, time, .. } = &layout;
        let mut columns = table.take(Wanted { text, numbers, times: &[*time], counted: &unused })?;
        check_sizes(table, &columns, numbers)?;
        if let Some((column, cells)) = &layout.clock {
            add_clock(&mut columns.times[0], table, *column, cells)?;
        }
        columns.text[0] = card_number::restored(std::mem::take(&mut columns.text[0]), table, text[0])?;

        let is_purchase = |kind: &String| {
            settings.purchase_types.iter().any(|purchase| purchase.to_lowercase() == kind.to_lowercase())
        };
        let mostly_empty =
            unused.iter().zip(&columns.filled).filter(|&(_, filled)| 2 * filled < table.rows());
        Ok(Self {
            purchases: columns.text.get(2).map(|kinds| kinds.values.iter().map(is_purchase).collect()),
            empty_columns: mostly_empty.map(|(&column, _)| table.names()[column].clone()).collect(),
            layout,
            columns,
        })
    }

    pub fn has_counter(&self) -> bool {
        self.layout.counter.is_some()
    }

    pub fn cards(&self) -> &Text {
        &self.columns.text[0]
    }

    pub fn places(&self) -> &Text {
        &self.columns.text[1]
    }

    /// The record in a row, unless it has no time, or is a purchase with no amount or balance.
    #[inline]
    pub fn record(&self, row: usize, canteens: &[Option<u16>]) -> Option<Record> {
        let Columns { text, numbers, times, .. } = &self.columns;
        // Adding zero makes -0 and 0 the same bits.
        let number = |column: usize| numbers[[row, column]] + 0.0;
        let optional = |column: Option<usize>| column.map(number).filter(|value| !value.is_nan());
        let (amount, balance) = (number(0), number(1));
        let is_purchase = self.purchases.as_ref().is_none_or(|kinds| kinds[text[2].codes[row] as usize]);
        let record = Record {
            time: Moment::new(times[0][row]?),
            counter: optional(self.layout.counter).unwrap_or(NO_COUNTER),
            amount,
            balance,
            deposit: optional(self.layout.deposit).unwrap_or(0.0),
            canteen: canteens[self.places().codes[row] as usize],
            is_purchase,
        };
        (!is_purchase || !(amount.is_nan() || balance.is_nan())).then_some(record)
    }
}

/// Gives each date that has no time of day the one in `cells`.
fn add_clock(dates: &mut [Option<DateTime>], table: &Table, column: usize, cells: &Text) -> Result<()> {
    let times: Vec<Option<Time>> = cells.values.iter().map(|cell| time_of_day(cell)).collect();
    for (row, (moment, &code)) in dates.iter_mut().zip(&cells.codes).enumerate() {
        let Some(date) = moment.filter(|date| date.time() == Time::midnight()) else { continue };
        *moment = times[code as usize].map(|time| date.date().to_datetime(time));
        if moment.is_none() && !is_missing(cells.get(row)) {
            let complaint = format!("has `{}`, which is not a time such as 08:47", excerpt(cells.get(row)));
            return Err(table.fault(row, column, &complaint).help("correct it, or leave the cell empty"));
        }
    }
    Ok(())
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
