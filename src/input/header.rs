//! Finds the table in a file's first records: any title, the column names, and the first row.

use super::number::value_by_either_mark;
use super::sample::{Cell, Kind, Sampled, usual_width};
use super::{Format, Separator, how_to_set};
use crate::{Error, Result};

/// How far down the column names may stand.
const LONGEST_TITLE: usize = 50;

/// Positions in the sample.
pub struct Layout {
    /// Where the table starts: everything above is a title.
    pub top: usize,
    /// The column names, if the table starts with them. Some may be `None`: unnamed.
    pub names: Option<Vec<Option<Cell>>>,
    /// How many records below the names belong to the header.
    pub header_rows: usize,
    /// Whether the first row has a word that might be a name.
    pub is_doubtful: bool,
    pub width: usize,
}

/// What the sample's rows are like.
struct Profile<'a> {
    sample: &'a [Sampled],
    separator: Separator,
    width: usize,
    /// The columns that mostly hold numbers or dates.
    typed: Vec<usize>,
}

pub fn find(sample: &[Sampled], separator: Separator, format: &Format) -> Result<Layout> {
    let profile = Profile::new(sample, separator, format);
    let top = match (format.skip, format.header) {
        (Some(_), _) => 0,
        (None, Some(false)) => profile.below_titles(),
        (None, _) => profile.worded_header().unwrap_or_else(|| profile.below_titles()),
    };
    let has_header = match format.header {
        Some(given) => given,
        None if format.skip_after_header.is_some() => true,
        None => profile.is_header(top)?,
    };
    if !has_header {
        profile.check_not_one_column(top, format)?;
        let is_doubtful = profile.has_word(top) && !profile.repeats_a_word(top);
        return Ok(Layout { top, names: None, header_rows: 0, is_doubtful, width: profile.width });
    }
    let header_rows = format.skip_after_header.unwrap_or_else(|| profile.header_rows(top, format));
    let Some(rows) = sample[top + 1..].get(header_rows..) else {
        return Err(Error::new(format!(
            "`skip_after_header: {header_rows}` is more rows than a header can have here"
        )));
    };
    let mut names = profile.names(top);
    let used = rows.iter().map(Sampled::extent).max().unwrap_or(0).min(profile.width);
    if names.len() + 1 == profile.width && profile.lacks_first_name(rows) {
        names.insert(0, None);
    }
    let named = names.iter().rposition(Option::is_some).map_or(1, |last| last + 1);
    let width = named.max(used.min(names.len()));
    names.resize(width, None);
    Ok(Layout { top, names: Some(names), header_rows, is_doubtful: false, width })
}

impl<'a> Profile<'a> {
    fn new(sample: &'a [Sampled], separator: Separator, format: &Format) -> Self {
        let width = match format.one_per_line {
            Some(true) => sample.iter().map(Sampled::extent).max().unwrap_or(1),
            _ => usual_width(sample),
        };
        let rows = &sample[sample.len() / 2..];
        let is_typed = |&column: &usize| {
            let cells = || rows.iter().filter_map(|row| row.cells.get(column));
            let values = cells().filter(|cell| cell.is_value()).count();
            values > 0 && values >= cells().filter(|cell| cell.kind == Kind::Word).count()
        };
        Self { sample, separator, width: width.max(1), typed: (0..width).filter(is_typed).collect() }
    }

    fn typed_cells<'r>(&self, record: &'r Sampled) -> impl Iterator<Item = &'r Cell> {
        self.typed.iter().filter_map(|&column| record.cells.get(column))
    }

    /// How many words, and how many values, `record` has where the rows have values.
    fn words_and_values(&self, record: &Sampled) -> (usize, usize) {
        let words = self.typed_cells(record).filter(|cell| cell.kind == Kind::Word).count();
        (words, self.typed_cells(record).filter(|cell| cell.is_value()).count())
    }

    /// The column names at `top`. A blank one takes the name above it, where a header has two lines.
    fn names(&self, top: usize) -> Vec<Option<Cell>> {
        let record = &self.sample[top];
        let above = self.sample[..top].last().filter(|above| {
            above.line + above.line_breaks + 1 == record.line
                && above.filled().count() > 2
                && self.words_and_values(above).1 == 0
        });
        let name = |column: usize| {
            let mut cells = [Some(record), above].into_iter().filter_map(|record| record?.cells.get(column));
            cells.find(|cell| cell.kind != Kind::Empty).cloned()
        };
        (0..record.cells.len()).map(name).collect()
    }

    /// How many records under the names at `top` say more of the columns, as units or a survey's questions do.
    /// Those have words and no values where the rows have values, and no row repeats their words.
    fn header_rows(&self, top: usize, format: &Format) -> usize {
        let describes = |&at: &usize| {
            let record = &self.sample[at];
            let is_missing = |cell: &Cell| format.missing_values().contains(&cell.text);
            // A dash is how a row of units says that a column has none.
            let dashes = self.typed_cells(record).filter(|cell| cell.text == "-").count();
            let (words, values) = self.words_and_values(record);
            let is_only_dashes = record.filled().all(|cell| cell.text == "-");
            values == 0
                && (words > 1 || dashes > 0 && (words > 0 || is_only_dashes))
                && !record.has_quote_error
                && !self.typed_cells(record).any(is_missing)
                && !self.repeats_a_word(at)
                && !self.may_be_absent(record)
        };
        (top + 1..self.sample.len()).take_while(describes).count()
    }

    /// Whether `record` has a name and then one word in place of its numbers, as in `Ann,absent,absent`.
    fn may_be_absent(&self, record: &Sampled) -> bool {
        let words = Vec::from_iter(
            self.typed_cells(record).filter(|cell| cell.kind == Kind::Word).map(|cell| &cell.text),
        );
        let is_named = record.cells[0].kind == Kind::Word && self.typed.first() != Some(&0);
        let are_units = record.cells[0].text.to_lowercase().contains("unit")
            || words.iter().any(|word| word.contains(['/', '%', '(', '[']));
        is_named && !are_units && words.len() > 1 && words.iter().all(|word| *word == words[0])
    }

    fn has_word(&self, at: usize) -> bool {
        self.sample[at].cells.iter().any(|cell| cell.kind == Kind::Word)
    }

    /// Whether a word of the record at `at` comes again in a row below, in the same column.
    fn repeats_a_word(&self, at: usize) -> bool {
        let is_row = |row: &&Sampled| self.typed.is_empty() || self.words_and_values(row).1 > 0;
        let repeats = |row: &Sampled| {
            row.cells
                .iter()
                .zip(&self.sample[at].cells)
                .any(|(own, word)| word.kind == Kind::Word && own.text == word.text)
        };
        self.sample[at + 1..].iter().filter(is_row).any(repeats)
    }

    /// Whether a header that is one name short lacks the first, as R writes it above row names. With commas, the
    /// extra cell may come from a decimal comma, unless the rows show points or quote their first cells.
    fn lacks_first_name(&self, rows: &[Sampled]) -> bool {
        let are_quoted = rows.iter().all(|row| row.is_quoted[0]);
        let has_points = rows
            .iter()
            .flat_map(|row| &row.cells)
            .any(|cell| cell.kind == Kind::Number && cell.text.contains('.'));
        rows.iter().any(|row| row.filled().count() == self.width)
            && (self.separator != Separator::Comma || are_quoted || has_points)
            && (are_quoted || self.typed.first() != Some(&0) || self.has_row_names(rows))
    }

    /// Whether `record` can be neither a row nor the column names.
    fn is_title(&self, record: &Sampled) -> bool {
        let first = &record.cells[0];
        let starts_with_word = first.kind == Kind::Word;
        if self.separator == Separator::Spaces {
            let names = record.cells.len();
            let fits = names == self.width || (names + 1 == self.width && names > 1);
            return starts_with_word && !fits && self.words_and_values(record).0 > 0;
        }
        let is_alone = self.width > 1 && record.extent() == 1;
        starts_with_word && is_alone
    }

    fn below_titles(&self) -> usize {
        // A first row may hold nothing but its name, and then it has all its separators.
        let may_be_row = |record: &Sampled| {
            record.cells.len() == self.width && !self.typed.is_empty() && self.typed[0] != 0
        };
        self.sample.iter().position(|record| !self.is_title(record) || may_be_row(record)).unwrap_or(0)
    }

    /// The fullest record near the top with words above the columns of values, and no row above it.
    fn worded_header(&self) -> Option<usize> {
        let mut best: Option<(usize, (bool, bool, usize))> = None;
        let mut needs_gap = false;
        for (at, record) in self.sample.iter().enumerate().take(LONGEST_TITLE) {
            let (words, values) = self.words_and_values(record);
            let filled = record.filled().count();
            needs_gap &= at == 0 || self.sample[at - 1].line + 1 == record.line;
            if self.is_title(record) {
                continue;
            }
            if words > values || self.is_numbered(at) {
                // A comment that happens to have a row's cells gives way to plain names.
                let is_plain = !record.cells[0].text.starts_with(if self.separator == Separator::Spaces {
                    "#"
                } else {
                    "# "
                });
                let rank = (record.extent() <= self.width, 2 * filled > self.width && is_plain, filled);
                if !needs_gap && best.is_none_or(|(_, best)| rank > best) {
                    best = Some((at, rank));
                }
            } else if values > 0 {
                // A line such as `Rows,3` may be part of a title. If it may also be a row, a gap must follow.
                let may_be_row = words == 0 && record.cells.len() >= self.width;
                let is_under_names = best.is_some_and(|(_, (.., names))| 2 * names > self.width);
                if record.cells[0].kind != Kind::Word || filled > 2 || (may_be_row && is_under_names) {
                    break;
                }
                needs_gap |= may_be_row;
            }
        }
        best.map(|(at, _)| at)
    }

    fn is_header(&self, top: usize) -> Result<bool> {
        let (record, rows) = (&self.sample[top], &self.sample[top + 1..]);
        let (words, values) = self.words_and_values(record);
        if words > values && !(values > 0 && self.may_be_absent(record)) || self.is_numbered(top) {
            return Ok(true);
        }
        // A few small numbers are often a row that starts 1, 2, 3.
        let counts_columns = self.first_number(record).is_some_and(|first| values > 2 + 2 * first as usize);
        if words > 0 || counts_columns || self.may_be_scale(record, rows) {
            return Err(Error::new("this line may be column names or the first row")
                .at_line(record.line + 1)
                .help(how_to_set(&["header: true", "header: false"]))
                .help("if it is part of a title, set `skip` instead"));
        }
        // With no numbers to go by, a name is a word that its column does not repeat.
        let recurs = |(column, cell): (usize, &Cell)| {
            let below = rows.iter().filter_map(|row| row.cells.get(column));
            cell.kind != Kind::Empty && below.into_iter().any(|other| other.text == cell.text)
        };
        let has_gaps = self.typed_cells(record).next().is_some();
        Ok(values == 0 && !has_gaps && !record.cells.iter().enumerate().any(recurs))
    }

    /// Whether `record` is points on a scale, such as wavelengths or months, and unlike the `rows`.
    fn may_be_scale(&self, record: &Sampled, rows: &[Sampled]) -> bool {
        let columns =
            Vec::from_iter(self.typed.iter().filter(|&&at| record.cells.get(at).is_some_and(Cell::is_value)));
        let numbers = |record: &Sampled| {
            Vec::from_iter(
                columns.iter().filter_map(|&&at| value_by_either_mark(&record.cells.get(at)?.text)),
            )
        };
        let steps =
            |record: &Sampled| Vec::from_iter(numbers(record).windows(2).map(|pair| pair[1] - pair[0]));
        let is_even = |record: &Sampled| {
            let steps = steps(record);
            steps.len() > 1 && steps.iter().all(|step| (step - steps[0]).abs() < 0.01 * steps[0].abs())
        };
        let (own, name) = (numbers(record), &record.cells[0]);
        let (rises, falls) = (own.is_sorted_by(|a, b| a < b), own.is_sorted_by(|a, b| a > b));
        if rows.len() < 2
            || own.len() < 2
            || !(rises || falls)
            || name.kind == Kind::Word && rows.iter().any(|row| row.cells[0].text == name.text)
        {
            return false;
        }
        let (least, most) = rows
            .iter()
            .flat_map(numbers)
            .fold((f64::MAX, f64::MIN), |(least, most), it| (it.min(least), it.max(most)));
        let lie_beyond = |margin: f64| {
            rows.len() >= 10 && own.iter().all(|it| !(least - margin..=most + margin).contains(it))
        };
        let is_numbered = |record: &Sampled| record.cells[0].text.contains(|c: char| c.is_ascii_digit());
        let is_named = name.kind == Kind::Word;
        let is_evenly_spaced =
            is_even(record) && !rows.iter().any(is_even) && (is_named || own.len() > 4 || lie_beyond(0.0));
        let is_far_from_rows = own.len() > 2 && lie_beyond(most - least);
        let is_pandas_pair = own == [0.0, 1.0] && lie_beyond(0.0);
        let heads_numbered_names = is_named && rises && !is_numbered(record) && rows.iter().all(is_numbered);
        is_evenly_spaced || is_far_from_rows || is_pandas_pair || heads_numbered_names
    }

    /// Whether the record at `at` names its columns by year, by date, or by number as pandas and R do.
    fn is_numbered(&self, at: usize) -> bool {
        let (record, rows) = (&self.sample[at], &self.sample[at + 1..]);
        let below = || rows.iter().flat_map(|row| self.typed_cells(row));
        let numbers = self.whole_numbers(record);
        let values = self.words_and_values(record).1;
        let is_year = |number: &i64| (1800..=2200).contains(number);
        let is_fraction = |cell: &Cell| cell.kind == Kind::Number && cell.text.contains(['.', ',']);
        let first_number = self.first_number(record);
        let are_whole = |rows: &[Sampled]| rows.iter().all(|row| row.cells[0].text.parse::<u64>().is_ok());
        // R puts names in quotes, and numbers in none.
        let is_quoted_alone =
            record.is_quoted == [true; 2] && !rows.is_empty() && rows.iter().all(|row| !row.is_quoted[1]);
        if is_quoted_alone && record.cells.last().is_some_and(|cell| cell.text.parse::<i64>().is_ok()) {
            true
        } else if first_number.is_some() && record.cells[0].kind == Kind::Empty {
            self.has_row_names(rows) || first_number == Some(0) && (values > 2 || are_whole(rows))
        } else if record.cells[0].kind == Kind::Empty && self.may_be_scale(record, rows) {
            self.has_row_names(rows)
        } else if values < 2 {
            false
        } else if numbers.len() != values {
            let dates = self.typed_cells(record).filter(|cell| cell.kind == Kind::Date).count();
            dates == values && !rows.is_empty() && below().all(|cell| cell.kind != Kind::Date)
        } else if first_number.is_some_and(|first| values > 1 + first as usize) {
            2 * below().filter(|cell| is_fraction(cell)).count() > below().count()
        } else {
            let years_below =
                below().filter(|cell| cell.text.parse().is_ok_and(|number| is_year(&number))).count();
            numbers.iter().all(is_year)
                && numbers.is_sorted_by(|a, b| a < b)
                && 4 * years_below < below().count()
        }
    }

    /// The 0 or the 1 from which all of a record's values count up, if they do.
    fn first_number(&self, record: &Sampled) -> Option<i64> {
        let (numbers, values) = (self.whole_numbers(record), self.words_and_values(record).1 as i64);
        (0..2).find(|&first| values > 0 && numbers.iter().copied().eq(first..first + values))
    }

    fn whole_numbers(&self, record: &Sampled) -> Vec<i64> {
        self.typed_cells(record).filter_map(|cell| cell.text.parse().ok()).collect()
    }

    fn has_row_names(&self, rows: &[Sampled]) -> bool {
        let mut names: Vec<&str> = rows.iter().map(|row| row.cells[0].text.as_str()).collect();
        names.sort_unstable();
        let are_distinct = names.windows(2).all(|pair| pair[0] != pair[1]);
        let rise = rows
            .iter()
            .map(|row| row.cells[0].text.parse::<u64>().ok())
            .is_sorted_by(|a, b| a.is_some() && a < b);
        are_distinct && (rise || self.typed.first() != Some(&0))
    }

    /// A name above lines such as `1,5` or `1 234` is a title, or else names a column that has been split.
    fn check_not_one_column(&self, top: usize, format: &Format) -> Result<()> {
        let is_halved = |row: &Sampled| {
            let are_digits = row.cells.iter().all(|cell| cell.text.parse::<i64>().is_ok());
            match self.separator {
                Separator::Comma => are_digits && format.decimal.is_none(),
                Separator::Spaces => are_digits && row.cells[1..].iter().all(|cell| cell.text.len() == 3),
                _ => false,
            }
        };
        let is_under_name = top > 0 && self.sample[top - 1].cells.len() == 1;
        if format.separator.is_none()
            && is_under_name
            && self.width == 2
            && self.sample[top..].iter().all(is_halved)
        {
            let [two, one] = match self.separator {
                Separator::Comma => ["separator: comma", "decimal: comma"],
                _ => ["separator: spaces", "separator: tab"],
            };
            return Err(Error::new("this may be two columns of whole numbers, or one column")
                .at_line(self.sample[top].line + 1)
                .help(format!("for two, {}", how_to_set(&[two])))
                .help(format!("for one, {}", how_to_set(&[one]))));
        }
        Ok(())
    }
}
