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
    /// Whether it was printed as a percentage.
    pub percent: bool,
}

impl FromStr for Published {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).ok_or_else(|| {
            Error::new(format!("cannot read `{text}` as a published number")).help(
                "write one number such as 0.60, 89%, 1e-3 or 244,188; a comma may only set off thousands",
            )
        })
    }
}

fn parse(text: &str) -> Option<Published> {
    let text = text.trim().replace(['−', '–'], "-");
    let percent = text.ends_with('%');
    let number = text.strip_suffix('%').unwrap_or(&text).trim_end();
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - if percent { 2 } else { 0 };

    // Both go through the float parser, so that each is the nearest float to its decimal.
    let value: f64 = format!("{}.{decimals}e{exponent}", without_commas(whole)?).parse().ok()?;
    let half_digit: f64 = format!("0.5e{}", exponent - decimals.len() as i64).parse().ok()?;
    (value.is_finite() && half_digit.is_finite()).then_some(Published { value, half_digit, percent })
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
            (".6", 0.6, 0.05),
            ("−0.903", -0.903, 0.0005),
            ("1e-3", 0.001, 0.0005),
            ("+1.50E2", 150.0, 0.5),
            ("244,188", 244_188.0, 0.5),
            ("-1,244,188.5", -1_244_188.5, 0.05),
        ] {
            let expected = Published { value, half_digit, percent: text.contains('%') };
            assert_eq!(text.parse::<Published>().unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_one_number() {
        for text in [
            "", "%", ".", "-", "nan", "inf", "1e999", "0e999", "1e", "0,60", "0,600", "1,5", "1234,567",
            "1.2.3", "1.234,5", "5%%", "3–4", "16 s",
        ] {
            let message = text.parse::<Published>().unwrap_err().to_string();
            assert!(message.contains(&format!("`{text}`")), "{message}");
        }
    }
}
