//! The text of LIBSVM and SVMlight: on each line a label, and then `index:value` for each value that is not 0.

use crate::input::preamble::{Declared, Heading};
use crate::input::records::lines;
use crate::input::stored::{Column, Matrix, Order};
use crate::input::{Cells, Format, Table, excerpt, limits};
use crate::{Error, Result};

/// The words of a line, without any comment or the query that a ranking task adds.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('#')
        .next()
        .unwrap_or_default()
        .split_ascii_whitespace()
        .filter(|word| !word.starts_with("qid:"))
}

fn pair(word: &str) -> Option<(usize, f64)> {
    let (index, value) = word.split_once(':')?;
    Some((index.parse().ok()?, fast_float2::parse(value).ok()?))
}

/// Whether the first lines are all so. `3 8:30 17:45` is not, unless some pair could be no time of day.
pub fn is_libsvm(text: &str) -> bool {
    let is_time = |word: &str| {
        pair(word)
            .is_some_and(|(_, minute)| minute < 60.0 && word.as_bytes().iter().nth_back(2) == Some(&b':'))
    };
    let counts_up =
        |line: &str| words(line).skip(1).filter_map(pair).map(|(index, _)| index).take(3).eq(1..4);
    let head = || lines(text).filter(|line| words(line).next().is_some()).take(100);
    let pairs = || head().flat_map(|line| words(line).skip(1));
    pairs().all(|word| pair(word).is_some())
        && (!pairs().all(is_time) || head().all(counts_up) && pairs().next().is_some())
        && head().all(|line| {
            words(line).next().is_some_and(|label| label.split(',').all(|it| it.parse::<f64>().is_ok()))
        })
}

pub fn read(text: &str, format: &Format) -> Result<Table> {
    let (mut labels, mut row_lines, mut stored) = (Cells::default(), Vec::new(), Vec::new());
    // LIBSVM counts the columns from 1, and scikit-learn from 0.
    let (mut first, mut last) = (1, 0);
    for (line, number) in lines(text).zip(1..) {
        let mut words = words(line);
        let Some(label) = words.next() else { continue };
        let unreadable = |word: &str| {
            Error::new(format!("cannot read `{}` as LIBSVM", excerpt(word)))
                .at_line(number)
                .help("expected a label, and then pairs such as `3:1.5` whose indices rise")
        };
        if label.contains(':') {
            return Err(unreadable(label));
        }
        let mut previous = None;
        for word in words {
            let (index, value) =
                pair(word).filter(|&(index, _)| previous < Some(index)).ok_or_else(|| unreadable(word))?;
            (previous, first, last) = (Some(index), first.min(index), last.max(index));
            stored.push((row_lines.len(), index, value));
        }
        labels.push(label.strip_prefix('+').unwrap_or(label));
        row_lines.push(number);
        limits::check_shape(row_lines.len(), last.saturating_add(1) - first)?;
    }
    let shape = (row_lines.len(), last + 1 - first);
    let mut values = limits::zeros(shape.0 * shape.1)?;
    stored.into_iter().for_each(|(row, index, value)| values[row * shape.1 + index - first] = value);
    let headings = (1..).map(|column| Heading::new(&format!("column{column}"), Some(Declared::Measurement)));
    let columns = headings.zip(Matrix::new(values, shape, Order::ByRow).into_columns());
    let is_regression = labels.iter().any(|label| label.parse().is_ok_and(|label: f64| label.fract() != 0.0));
    let declared = if is_regression { Declared::Aside } else { Declared::Classes };
    let label = (Heading::new("label", Some(declared)), Column::Text(labels));
    Table::of_columns(columns.chain([label]).collect(), row_lines, format)
}
