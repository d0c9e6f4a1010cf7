//! The separator that makes the best table of a file's first records.

use super::sample::{Cell, Kind, Sampled, usual_width};
use super::{Decimal, Format, Separator};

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
            let passing = sample.iter().filter(|record| !record.has_quote_error && test(record.cells.len()));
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
