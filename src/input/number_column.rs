//! Parses a column of numbers, and settles which decimal mark it has.

use super::body::{Row, Value};
use super::number::{Formatted, boolean, is_missing, is_word, plain, short_whole, unit};
use super::stored::Column;
use super::{Decimal, Example, Format, Separator};

/// Parses one column's cells, and gathers the evidence for its decimal mark and for any error.
#[derive(Debug, Clone, Default)]
pub struct NumberColumn<'a> {
    /// The user's own words for a missing value.
    missing: &'a [String],
    /// The mark by which cells are read.
    pub mark: Decimal,
    pub numbers: usize,
    /// Cells that are neither numbers nor missing, and the first of them.
    pub strays: usize,
    pub stray: Option<Example>,
    /// How many of the strays are a number and then the same unit as the first.
    with_unit: usize,
    pub infinite: Option<Example>,
    /// The first number that needs a decimal point, and the first that needs a decimal comma.
    pub needs: [Option<Example>; 2],
    /// The first number, such as 1,234, whose value depends on the mark.
    pub ambiguous: Option<Example>,
    /// The first two currencies, and where each first stands.
    pub currencies: Vec<(char, Example)>,
    /// How many of the numbers have a per cent sign.
    pub percents: usize,
    /// The first dash that may be a zero, and whether the column is written as accounts are, so that it may well be.
    pub dash: Option<Example>,
    pub is_accounting: bool,
    /// Whether a dash was read as 0, since it is spaced just as Excel spaces a zero.
    pub has_zero_dash: bool,
    /// See [`Format::zero_dash`].
    zero_dash: Option<bool>,
    /// How many of the numbers are written as `true` or `false`, and the first of them.
    pub booleans: usize,
    first_boolean: Option<Example>,
    /// How many of the numbers stand in brackets with no currency, and the first of them.
    bracketed: usize,
    first_bracketed: Option<Example>,
    /// Whether a cell is digits that no measurement has: a leading zero, or more than a float can hold.
    pub has_code: bool,
    /// Whether a cell is stored as a number, and whether one such is far below zero, huge or not whole.
    has_stored: bool,
    has_non_code: bool,
    /// Whether a cell is digits alone, before any shows the decimal mark.
    has_bare: bool,
}

impl<'a> NumberColumn<'a> {
    pub fn new(mark: Decimal, format: &'a Format) -> Self {
        Self { mark, missing: format.missing_values(), zero_dash: format.zero_dash, ..Self::default() }
    }

    /// The value of a cell, or NaN if it has none.
    #[inline(never)]
    fn read(&mut self, cells: &Row, column: usize, row: usize) -> f64 {
        match cells.cell(column) {
            Value::Text(text) if self.missing.iter().any(|missing| *missing == text) => f64::NAN,
            Value::Text(text) if text == "-" => self.read_dash(
                if let Row::Text(cells) = cells
                    && let (bytes, length) = cells.as_written(column)
                {
                    &bytes[..length]
                } else {
                    b"-"
                },
                row,
            ),
            Value::Text(text) => self.read_text(&text, row),
            Value::Date(_) if self.stray.is_some() => {
                self.strays += 1;
                f64::NAN
            }
            Value::Number(value) if value.is_finite() => {
                self.numbers += 1;
                self.has_stored = true;
                // A card number has 13 significant digits or more, and a large measurement such as 1.25e17 has not.
                self.has_code =
                    self.has_code || (1e16..1e24).contains(&value) && format!("{value:e}").len() > 16;
                // A small negative number may stand for a missing code, as -1 and -9999 do.
                self.has_non_code |=
                    !(-1e6..1e24).contains(&value) || value < 1e16 && value != value as i64 as f64;
                value
            }
            other => self.read_formatted(&other.into_text(), row),
        }
    }

    /// Fills `values` from one `column` of some `rows`, which start at `first_row`.
    ///
    /// A first pass reads the plain numbers, which show nothing new and are most cells. It leaves NaN for the rest.
    #[inline(never)]
    pub fn read_down(&mut self, rows: &[Row], first_row: usize, column: usize, values: &mut [f64]) {
        // The first cell usually shows the column's decimal mark, and so chooses the pass for the rest.
        let skipped = usize::from(!self.shows_mark());
        values[..skipped].iter_mut().for_each(|value| *value = self.read(&rows[0], column, first_row));
        let (rows, first_row, values) = (&rows[skipped..], first_row + skipped, &mut values[skipped..]);
        let cells = rows
            .iter()
            .map(|row| if let Row::Text(row) = row { row.as_written(column) } else { (&[][..], 0) });
        match rows.first() {
            Some(Row::Columns(columns, _)) if let Column::Numbers(stored) = &columns[column] => {
                stored.copy_down(first_row, values)
            }
            _ if self.shows_mark() => fill(values, cells, |bytes, length| plain(&bytes[..length], self.mark)),
            // Until a column shows its mark, its plain numbers are whole.
            _ => {
                fill(values, cells, short_whole);
                self.has_bare |= values.iter().any(|value| value.is_finite() && value.is_sign_positive());
            }
        }
        let plain = values.iter().filter(|value| value.is_finite()).count();
        self.numbers += plain;
        if plain < values.len() {
            let rest =
                values.iter_mut().zip(rows).zip(first_row..).filter(|((value, _), _)| !value.is_finite());
            rest.for_each(|((value, cells), row)| *value = self.read(cells, column, row));
        }
    }

    /// A dash is a missing value, but Excel's accounting format writes a zero so, and pads it with spaces.
    fn read_dash(&mut self, written: &[u8], row: usize) -> f64 {
        let written = written.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(written);
        if self.zero_dash.unwrap_or(written == b" -   ") {
            (self.numbers, self.has_zero_dash) = (self.numbers + 1, true);
            return 0.0;
        }
        if self.zero_dash.is_none() {
            self.is_accounting |= matches!(written, [b' ', .., b' ']);
            Example::keep(&mut self.dash, row, "-");
        }
        f64::NAN
    }

    fn shows_mark(&self) -> bool {
        self.needs[self.mark as usize].is_some()
    }

    fn read_text(&mut self, text: &str, row: usize) -> f64 {
        match (!is_word(text)).then(|| plain(text.as_bytes(), self.mark)).flatten() {
            Some(value) if value.is_finite() => {
                self.numbers += 1;
                if !self.shows_mark() {
                    self.note_plain(text.as_bytes(), row);
                }
                value
            }
            _ => self.read_formatted(text, row),
        }
    }

    /// Notes what a plain number shows of the decimal mark, or of being a code.
    #[inline]
    fn note_plain(&mut self, cell: &[u8], row: usize) {
        let unsigned = if let [b'-' | b'+', rest @ ..] = cell { rest } else { cell };
        let Some(at) = unsigned.iter().position(|byte| !byte.is_ascii_digit()) else {
            self.has_bare |= cell.first().is_some_and(u8::is_ascii_digit);
            self.has_code |= matches!(cell, [b'0', _, ..]) || (17..=24).contains(&unsigned.len());
            return;
        };
        if unsigned[at] == self.mark.byte() {
            let may_group = (1..=3).contains(&at) && unsigned[0] != b'0' && unsigned.len() == at + 4;
            let may_group = may_group && unsigned[at + 1..].iter().all(u8::is_ascii_digit);
            let first = if may_group { &mut self.ambiguous } else { &mut self.needs[self.mark as usize] };
            if first.is_none() {
                Example::keep(first, row, &String::from_utf8_lossy(cell));
            }
        }
    }

    /// The value of a cell that is not a plain number by this column's mark.
    fn read_formatted(&mut self, text: &str, row: usize) -> f64 {
        if is_missing(text) {
            return f64::NAN;
        }
        if let Some(value) = boolean(text) {
            (self.numbers, self.booleans) = (self.numbers + 1, self.booleans + 1);
            Example::keep(&mut self.first_boolean, row, text);
            return value.into();
        }
        let number = Formatted::new(text);
        let value = |mark| number.as_ref()?.value(mark);
        let (ours, other) = (value(self.mark), value(self.mark.other()));
        match (ours, other) {
            (None, None) => {
                self.strays += 1;
                Example::keep(&mut self.stray, row, text);
                // One stray without the unit settles the matter, so a column of words is spared the search.
                if self.with_unit + 1 == self.strays
                    && unit(text).is_some_and(|unit| Some(unit) == self.unit())
                {
                    self.with_unit += 1;
                }
                return f64::NAN;
            }
            (Some(value), _) | (_, Some(value)) if value.is_infinite() => {
                Example::keep(&mut self.infinite, row, text)
            }
            (Some(_), None) => Example::keep(&mut self.needs[self.mark as usize], row, text),
            (None, Some(_)) => Example::keep(&mut self.needs[self.mark.other() as usize], row, text),
            _ if ours != other => Example::keep(&mut self.ambiguous, row, text),
            _ => {}
        }
        self.percents += usize::from(number.as_ref().is_some_and(|number| number.is_percent));
        self.is_accounting |=
            number.as_ref().is_some_and(|number| number.is_bracketed || number.currency.is_some());
        if number.as_ref().is_some_and(|number| number.is_bracketed && number.currency.is_none()) {
            self.bracketed += 1;
            Example::keep(&mut self.first_bracketed, row, text);
        }
        if let Some(currency) = number.and_then(|number| number.currency) {
            self.add_currency(currency, || Example { row, text: super::excerpt(text) });
        }
        self.numbers += 1;
        ours.filter(|value| value.is_finite()).unwrap_or(f64::NAN)
    }

    fn add_currency(&mut self, currency: char, example: impl FnOnce() -> Example) {
        let currency = if matches!(currency, '￥' | '元') { '¥' } else { currency };
        if self.currencies.len() < 2 && self.currencies.iter().all(|(known, _)| *known != currency) {
            self.currencies.push((currency, example()));
        }
    }

    /// Adds what the rows below showed.
    pub fn merge(&mut self, later: Self) {
        self.numbers += later.numbers;
        self.with_unit += if self.strays == 0 || self.unit() == later.unit() { later.with_unit } else { 0 };
        self.strays += later.strays;
        self.has_code |= later.has_code;
        self.has_stored |= later.has_stored;
        self.has_non_code |= later.has_non_code;
        self.is_accounting |= later.is_accounting;
        self.has_zero_dash |= later.has_zero_dash;
        Example::merge(&mut self.dash, later.dash);
        self.booleans += later.booleans;
        Example::merge(&mut self.first_boolean, later.first_boolean);
        self.bracketed += later.bracketed;
        Example::merge(&mut self.first_bracketed, later.first_bracketed);
        self.has_bare |= later.has_bare;
        self.percents += later.percents;
        Example::merge(&mut self.stray, later.stray);
        Example::merge(&mut self.infinite, later.infinite);
        Example::merge(&mut self.ambiguous, later.ambiguous);
        self.needs.iter_mut().zip(later.needs).for_each(|(first, later)| Example::merge(first, later));
        later.currencies.into_iter().for_each(|(currency, example)| self.add_currency(currency, || example));
    }

    /// Brackets on every number set off remarks such as standard errors, and are no minus signs.
    pub fn take_brackets_for_text(&mut self) {
        if self.numbers > 0 && self.bracketed == self.numbers {
            self.strays += std::mem::take(&mut self.numbers);
            Example::merge(&mut self.stray, self.first_bracketed.take());
        }
    }

    /// Beside other words, `true` and `false` are two answers among several. Among numbers they are slips.
    pub fn take_booleans_for_text(&mut self) {
        if self.strays > 0 || self.booleans < self.numbers {
            let booleans = std::mem::take(&mut self.booleans);
            (self.numbers, self.strays) = (self.numbers - booleans, self.strays + booleans);
            Example::merge(&mut self.stray, self.first_boolean.take());
        }
    }

    fn unit(&self) -> Option<&str> {
        unit(&self.stray.as_ref()?.text)
    }

    pub fn has_units(&self) -> bool {
        self.strays > 0 && self.with_unit == self.strays
    }

    /// Whether the column looks like identifiers. One that has fractions never does.
    pub fn is_coded(&self) -> bool {
        self.has_code && !self.has_non_code && self.needs.iter().all(Option::is_none)
    }

    /// The column's decimal mark, or `None` if only the user can say. `elsewhere` is the other columns' mark.
    pub fn settle(&self, separator: Option<Separator>, elsewhere: Option<Decimal>) -> Option<Decimal> {
        let Some(ambiguous) = self.ambiguous.as_ref().filter(|_| self.needed().is_none()) else {
            return self.needed().or(Some(self.mark));
        };
        if ambiguous.text.contains(',') {
            // Among a sheet's stored numbers, another column's text says nothing of this cell's mark.
            return elsewhere.filter(|_| !self.has_stored);
        }
        // 1.234 is a thousand only where decimal commas are at home.
        match (separator, elsewhere) {
            (Some(Separator::Semicolon), _) | (Some(Separator::Tab), Some(_)) => elsewhere,
            (Some(Separator::Tab), None) if self.has_bare => None,
            (Some(_), Some(Decimal::Comma)) => None,
            _ => Some(Decimal::Point),
        }
    }

    /// The mark that the column's first unambiguous cell needs.
    fn needed(&self) -> Option<Decimal> {
        let first = |mark: Decimal| Some((self.needs[mark as usize].as_ref()?.row, mark));
        [Decimal::Point, Decimal::Comma]
            .into_iter()
            .filter_map(first)
            .min_by_key(|(row, _)| *row)
            .map(|(_, mark)| mark)
    }
}

/// The one mark that the numeric ones among `columns` need, if they agree.
pub fn shared_decimal(columns: &[NumberColumn]) -> Option<Decimal> {
    let mut marks =
        columns.iter().filter(|column| column.numbers > column.strays).filter_map(NumberColumn::needed);
    marks.next().filter(|&first| marks.all(|mark| mark == first))
}

/// As [`shared_decimal`], for a few `rows` that have not been parsed.
pub fn decimal_in_sample<'a>(rows: impl Iterator<Item = Row<'a>>, width: usize) -> Option<Decimal> {
    let mut columns = vec![NumberColumn::default(); width];
    for row in rows {
        for (at, column) in columns.iter_mut().enumerate() {
            column.read(&row, at, 0);
        }
    }
    shared_decimal(&columns)
}

/// Gives each of `values` what `parse` makes of its cell, or NaN. A cell is the first so many of some bytes.
#[inline(always)]
fn fill<'a>(
    values: &mut [f64],
    cells: impl Iterator<Item = (&'a [u8], usize)>,
    parse: impl Fn(&[u8], usize) -> Option<f64>,
) {
    for (value, (bytes, length)) in values.iter_mut().zip(cells) {
        // The parsers branch on the sign, which in real data is a coin toss, so it is taken off first.
        let sign = usize::from(length > 0 && bytes[0] == b'-');
        let size = bytes
            .get(sign)
            .filter(|first| first.is_ascii_digit())
            .and_then(|_| parse(&bytes[sign..], length - sign));
        *value = size.map_or(f64::NAN, |size| f64::from_bits(size.to_bits() | (sign as u64) << 63));
    }
}
