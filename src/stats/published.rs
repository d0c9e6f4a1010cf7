//! A number as a paper prints it.

use std::str::FromStr;

use crate::{Error, Result};

/// A published number, with the precision that its digits show: `89%` is 0.89 ± 0.005.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Published {
    /// The number. A percentage is a fraction here: 89% is 0.89.
    pub value: f64,
    /// Half of its last digit, in the units of `value`: the most that rounding can have moved it.
    pub half_digit: f64,
    /// Whether it is a percentage.
    pub percent: bool,
    /// How many digits follow its point.
    pub decimals: usize,
    /// The power of ten that it was printed with, if any.
    pub exponent: Option<i32>,
}

impl FromStr for Published {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).ok_or_else(|| unreadable(text))
    }
}

impl Published {
    /// The least and the greatest number that could be printed so. They also allow for the rounding error
    /// of another program's sums.
    pub fn bounds(&self) -> (f64, f64) {
        let slack = self.half_digit + 1e-11 * self.value.abs();
        (self.value - slack, self.value + slack)
    }

    /// The same digits as a percentage, for a table that has the sign only in its heading.
    #[must_use]
    pub fn as_percent(self) -> Self {
        let by = if self.percent { 1.0 } else { 100.0 };
        Self { value: self.value / by, half_digit: self.half_digit / by, percent: true, ..self }
    }

    /// The parts of a cell such as `89.33±0.04%`, `89.33 (0.04)` or `(1.2±0.3)e3`: the figure, and its
    /// deviation if it has one. A percent sign or a power of ten that they share goes to both.
    pub fn split(cell: &str) -> Result<(String, Option<String>)> {
        let text = ["+/-", "+/−", "+-", "\\pm"]
            .iter()
            .fold(unmarked(cell).to_owned(), |it, sign| it.replace(sign, "±"));
        let (pair, shared) = text.strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or((&text, ""));
        let (figure, deviation) = match (pair.split_once('('), pair.split_once('±')) {
            (Some((figure, rest)), _) => {
                let (deviation, after) = rest.split_once(')').ok_or_else(|| unreadable(cell))?;
                // In 89.33(4) the 4 is of the last digit, which a reader could as well take for 4 points.
                if figure.contains('.') && !figure.ends_with(' ') && deviation.parse::<u64>().is_ok() {
                    return Err(Error::new(format!("the deviation in `{cell}` can be read two ways"))
                        .help("write it in full after `±`"));
                }
                (figure, format!("{}{after}", deviation.trim().trim_start_matches('±')))
            }
            (None, Some((figure, deviation))) => (figure, deviation.to_owned()),
            (None, None) => return cell.parse::<Self>().map(|_| (cell.trim().to_owned(), None)),
        };
        if deviation.contains("10^") && !figure.contains("10^") {
            return Err(Error::new(format!("the power of ten in `{cell}` may or may not be the mean's too"))
                .help("write it like (1.2±0.3)e3 or 1.2±3e-2"));
        }
        let is_percent = text.contains('%');
        let whole = |part: &str| {
            let part = format!("{}{}", part.trim(), shared.trim());
            let part = if is_percent && !part.ends_with('%') { part + "%" } else { part };
            parse(&part).map(|_| part).ok_or_else(|| unreadable(cell))
        };
        Ok((whole(figure)?, Some(whole(&deviation)?)))
    }
}

fn unreadable(text: &str) -> Error {
    Error::new(format!("cannot read `{text}` as a published number"))
        .help("write it like 0.60, 89%, 1e-3, 244,188 or 0.60±0.02; a comma may only set off thousands")
}

/// `text` without the marks that refer to footnotes.
fn unmarked(text: &str) -> &str {
    text.trim().trim_end_matches(['*', '†', '‡', ' '])
}

fn parse(text: &str) -> Option<Published> {
    let text = unmarked(text).replace(['−', '–'], "-");
    let percent = text.ends_with('%');
    let number = text.strip_suffix('%').unwrap_or(&text).trim_end();
    let times_ten = || {
        let (mantissa, power) = number.split_once(['×', 'x', '·'])?;
        Some((mantissa.trim_end(), power.trim_start().strip_prefix("10^")?))
    };
    let (mantissa, exponent) = match number.split_once(['e', 'E']).or_else(times_ten) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i32>().ok()?)),
        None => (number, None),
    };
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let power = i64::from(exponent.unwrap_or(0)) - if percent { 2 } else { 0 };

    // Both go through the float parser, so that each is the nearest float to its decimal.
    let value: f64 = format!("{}.{decimals}e{power}", without_commas(whole)?).parse().ok()?;
    let half_digit: f64 = format!("0.5e{}", power - decimals.len() as i64).parse().ok()?;
    let published = Published { value, half_digit, percent, decimals: decimals.len(), exponent };
    (value.is_finite() && half_digit.is_finite()).then_some(published)
}

/// Refuses what could only be a decimal comma, as in 0,600 or 1,5.
fn without_commas(whole: &str) -> Option<String> {
    if let Some((first, rest)) = whole.split_once(',') {
        let first = first.trim_start_matches(['-', '+']);
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !leads || rest.split(',').any(|group| group.len() != 3) {
            return None;
        }
    }
    Some(whole.replace(',', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_digits_that_were_printed() {
        for (text, value, half_digit) in [
            ("89%", 0.89, 0.005),
            (" 4.3 % ", 0.043, 0.0005),
            ("0.60", 0.6, 0.005),
            ("0.60**", 0.6, 0.005),
            (".6", 0.6, 0.05),
            ("−0.903", -0.903, 0.0005),
            ("1e-3", 0.001, 0.0005),
            ("+1.50E2", 150.0, 0.5),
            ("1.50 × 10^2", 150.0, 0.5),
            ("244,188", 244_188.0, 0.5),
            ("-1,244,188.5", -1_244_188.5, 0.05),
        ] {
            let read: Published = text.parse().unwrap();
            assert_eq!((read.value, read.half_digit, read.percent), (value, half_digit, text.contains('%')));
        }
    }

    #[test]
    fn refuses_what_is_not_one_number() {
        for text in [
            "",
            "%",
            ".",
            "-",
            "nan",
            "inf",
            "1e999",
            "0e999",
            "1e",
            "0,60",
            "0,600",
            "1,5",
            "1234,567",
            "1.2.3",
            "1.234,5",
            "5%%",
            "3–4",
            "16 s",
            "1±",
            "1±2±3",
            "1 (2",
            "(1)",
            "89.33(4)",
            "2x3",
            "9.26 ± 2.64 × 10^1",
        ] {
            let message = Published::split(text).unwrap_err().to_string();
            assert!(message.contains(&format!("`{text}`")), "{message}");
        }
    }

    #[test]
    fn a_cell_splits_into_its_figure_and_its_deviation() {
        for (cell, figure, deviation) in [
            ("89.33±0.04", "89.33", "0.04"),
            ("89.33 +/- 0.04 %", "89.33%", "0.04 %"),
            ("89.33% ± 0.04", "89.33%", "0.04%"),
            ("89.33 (0.04)*", "89.33", "0.04"),
            ("89.33(±0.04)%", "89.33%", "0.04%"),
            ("(1.2 \\pm 0.3)e3", "1.2e3", "0.3e3"),
            ("1.2e3±4e1", "1.2e3", "4e1"),
        ] {
            assert_eq!(Published::split(cell).unwrap(), (figure.to_owned(), Some(deviation.to_owned())));
        }
    }
}
