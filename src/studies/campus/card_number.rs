//! Undoes what a spreadsheet does to card numbers when it takes them for quantities.

use std::borrow::Cow;

use crate::Result;
use crate::input::{Table, Text};

/// From twelve digits on, Excel shows a number as 2.01901E+11, and saves only those digits to CSV.
const SHORTENED_FROM: f64 = 1e11;

/// The `cards` of a `column`, with `700070.0`, `700,070` and `7.0007E+05` all as `700070`.
pub fn restored(cards: Text, table: &Table, column: usize) -> Result<Text> {
    let is_shortened = |card: &str| with_exponent(card).is_some_and(|number| number >= SHORTENED_FROM);
    if cards.values.iter().any(|card| is_shortened(card)) {
        let row = cards.iter().take_while(|card| !is_shortened(card)).count();
        let complaint = format!("has `{}`, a card number that has lost its last digits", cards.get(row));
        return Err(table.fault(row, column, &complaint).help("export the column again, as text"));
    }
    Ok(if cards.values.iter().all(|card| is_digits(card)) { cards } else { cards.map(plain) })
}

/// Drops thousands separators or a zero fraction, and writes out an exponent. Any other number stays as it is.
fn plain(card: &str) -> Cow<'_, str> {
    let Some((first, rest)) = card.split_once(is_mark).filter(|(first, _)| is_digits(first)) else {
        return whole_number(card);
    };
    if (1..=3).contains(&first.len()) && rest.split(is_mark).all(|group| group.len() == 3 && is_digits(group))
    {
        card.replace(is_mark, "").into()
    } else if !first.is_empty() && matches!(rest, "0" | "00") {
        first.into()
    } else {
        whole_number(card)
    }
}

fn whole_number(card: &str) -> Cow<'_, str> {
    with_exponent(card).filter(|number| number.fract() == 0.0).map_or(card.into(), |it| it.to_string().into())
}

/// The exponent must have its sign: `12E45` is a hexadecimal card number.
fn with_exponent(card: &str) -> Option<f64> {
    (card.contains("E+") || card.contains("e+")).then(|| card.replace(',', ".").parse().ok())?
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_mark(letter: char) -> bool {
    matches!(letter, ',' | '.' | ' ' | '\u{A0}' | '\u{202F}')
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn only_a_dressed_up_number_is_changed() {
        for card in ["700070", "700070.0", "700070,00", "700,070", "700.070", "700 070", "7.0007E+05"] {
            assert_eq!(plain(card), "700070");
        }
        for card in ["007", "12E45", "2018.001", "18.01", "A 001", "1.5E+00", ""] {
            assert_eq!(plain(card), card);
        }
    }
}
