//! A sample of a file's first records, and the separator that makes the best table of it.

use super::records::{Decoder, Dialect, Records, Span};
use super::{Decimal, Format, Separator, date, limits, number};

const SAMPLE_RECORDS: usize = 200;
const SAMPLE_CELLS: usize = 4000;
/// However wide the table, this many records leave room for a title and a header.
const FEWEST_RECORDS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Empty,
    /// `NA` and the like.
    Missing,
    Number,
    Date,
    Word,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub span: Span,
    pub text: String,
    pub kind: Kind,
}

/// A record that is not empty.
#[derive(Debug, Clone)]
pub struct Sampled {
    pub start: usize,
    pub line: usize,
    pub cells: Vec<Cell>,
    pub is_flawed: bool,
}

impl Cell {
    fn new(span: Span, bytes: &[u8], decoder: Decoder) -> Self {
        let text = decoder.lossy(span.of(bytes)).into_owned();
        let kind = match text.as_str() {
            "" => Kind::Empty,
            text if number::is_missing(text) => Kind::Missing,
            text if number::is_number(text) => Kind::Number,
            text if date::is_date(text) => Kind::Date,
            _ => Kind::Word,
        };
        Self { span, text, kind }
    }

    pub fn is_value(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Date)
    }
}

impl Sampled {
    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.kind != Kind::Empty)
    }

    /// The number of cells, up to the last that is not empty.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| cell.kind != Kind::Empty).map_or(0, |last| last + 1)
    }
}

/// The first records of `head` that start on line `skip` (from 0) or later.
pub fn sample(head: &[u8], skip: usize, dialect: Dialect, decoder: Decoder) -> Vec<Sampled> {
    let mut records = Records::new(head, dialect);
    let (mut spans, mut sample, mut cells) = (Vec::new(), Vec::new(), 0);
    while let Some(record) = records.next(&mut spans) {
        if record.line >= skip && spans.iter().any(|span| !span.of(head).is_empty()) {
            spans.truncate(limits::COLUMNS + 1);
            cells += spans.len();
            sample.push(Sampled {
                start: record.start,
                line: record.line,
                cells: spans.iter().map(|&span| Cell::new(span, head, decoder)).collect(),
                is_flawed: record.flaw.is_some() && dialect.one_per_line != Some(true),
            });
        }
        if sample.len() >= SAMPLE_RECORDS || (cells >= SAMPLE_CELLS && sample.len() >= FEWEST_RECORDS) {
            break;
        }
        spans.clear();
    }
    sample
}

/// The commonest number of cells in a record. In a tie the later records win, since titles come first.
pub fn usual_width(sample: &[Sampled]) -> usize {
    let count = |width: usize| sample.iter().filter(|record| record.cells.len() == width).count();
    sample.iter().map(|record| record.cells.len()).max_by_key(|&width| count(width)).unwrap_or(1)
}

/// How well a separator splits the sample. Each figure is a share.
struct Fit {
    /// Records with more than one cell.
    split: f64,
    /// Records with the usual number of cells.
    even: f64,
    /// Cells that are numbers or dates, in the later half of the sample: below any title.
    values: f64,
    dates: f64,
}

impl Fit {
    fn of(sample: &[Sampled]) -> Self {
        let width = usual_width(sample);
        let records = |test: &dyn Fn(usize) -> bool| {
            let passing = sample.iter().filter(|record| !record.is_flawed && test(record.cells.len()));
            passing.count() as f64 / sample.len().max(1) as f64
        };
        let body = sample[sample.len() / 2..].iter().flat_map(Sampled::filled);
        let body: Vec<&Cell> = body.filter(|cell| cell.kind != Kind::Missing).collect();
        let cells =
            |kind| body.iter().filter(|cell| cell.kind == kind).count() as f64 / body.len().max(1) as f64;
        Self {
            split: if width > 1 { records(&|cells| cells > 1) } else { 0.0 },
            even: records(&|cells| cells == width),
            values: cells(Kind::Number) + cells(Kind::Date),
            dates: cells(Kind::Date),
        }
    }
}

/// The separator whose `sample` is most like a table. A file of one column gets one that splits nothing.
pub fn choose(format: &Format, sample: impl Fn(Separator) -> Vec<Sampled>) -> Separator {
    const ALL: f64 = 0.999;
    let mut marks = vec![Separator::Pipe, Separator::Comma, Separator::Semicolon, Separator::Tab];
    let fits: Vec<Fit> = marks.iter().map(|&mark| Fit::of(&sample(mark))).collect();
    let is_decimal = |mark| mark == Separator::Comma && format.decimal == Some(Decimal::Comma);
    // With decimal commas, a comma separates only if what it leaves is not one column of numbers.
    let splits =
        |(mark, fit): &(Separator, &Fit)| fit.split > 0.3 && !(is_decimal(*mark) && fits[3].values > ALL);
    let score = |fit: &Fit| fit.even + fit.values;
    let best = marks.drain(..).zip(&fits).filter(splits).max_by(|a, b| score(a.1).total_cmp(&score(b.1)));
    if let Some((mark, Fit { values: ALL.., .. })) = best {
        return mark;
    }
    // Words hold spaces too, so spaces need numbers to speak for them.
    let spaces = Fit::of(&sample(Separator::Spaces));
    match best {
        Some(_) if spaces.split > 0.3 && spaces.values > ALL => Separator::Spaces,
        Some((mark, _)) => mark,
        None if spaces.split > 0.3 && spaces.values > 0.2 && fits[1].dates < 0.5 => Separator::Spaces,
        None if is_decimal(Separator::Comma) => Separator::Semicolon,
        None => Separator::Comma,
    }
}
