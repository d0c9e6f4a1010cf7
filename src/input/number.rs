//! Numbers and missing values as people write them.

use std::borrow::Cow;

use super::Decimal;

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '￥', '₹', '₩', '元'];

/// Whether `text` stands for a missing number or date.
pub fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 16] = [
        "", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "#n/a", "#null!", "<na>", "\\n", "-",
        "--", "—",
    ];
    // SAS and Stata write a point, and a letter after it for the reason.
    matches!(text.as_bytes(), [b'.'] | [b'.', b'_' | b'a'..=b'z' | b'A'..=b'Z'])
        || text.len() <= 6 && WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// What `text` means, if it is `true` or `false` in any case.
pub fn boolean(text: &str) -> Option<bool> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

/// Whether `text` may be the answers to one question, such as `1,3`: small whole numbers that rise.
pub fn may_be_choices(text: &str) -> bool {
    let choice =
        |part: &str| part.parse::<u8>().ok().filter(|&choice| choice <= 30 && !part.starts_with('0'));
    text.split(',')
        .map(choice)
        .collect::<Option<Vec<u8>>>()
        .is_some_and(|choices| choices.is_sorted_by(|a, b| a < b))
}

/// Whether `text` is a number with either decimal mark.
pub fn is_number(text: &str) -> bool {
    value_by_either_mark(text).is_some()
}

/// The value of `text` with a decimal point, or else with a decimal comma.
pub fn value_by_either_mark(text: &str) -> Option<f64> {
    let formatted = || {
        Formatted::new(text).and_then(|number| number.value(Decimal::Point).or(number.value(Decimal::Comma)))
    };
    plain(text.as_bytes(), Decimal::Point).or_else(formatted)
}

/// Whether `text` starts with a letter, other than those of `inf`.
#[inline]
pub fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && !["inf", "infinity"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether the number in `text` has a per cent sign. `None` for a zero, which is the same either way.
pub fn is_percent(text: &str) -> Option<bool> {
    (is_number(text) && text.parse() != Ok(0.0)).then(|| text.ends_with(['%', '％']))
}

/// A number with nothing but digits, a sign, the decimal `mark` and an exponent.
#[inline]
pub fn plain(cell: &[u8], mark: Decimal) -> Option<f64> {
    if mark == Decimal::Point {
        return fast_float2::parse(cell).ok();
    }
    let mut buffer = [0; 64];
    let swapped = buffer.get_mut(..cell.len())?;
    for (to, &from) in swapped.iter_mut().zip(cell) {
        *to = match from {
            b',' => b'.',
            b'.' => return None,
            other => other,
        };
    }
    fast_float2::parse(swapped).ok()
}

/// The value of one to eight digits with no leading zero. They are taken as one word, and joined in pairs, since a
/// loop over digits would mispredict its end.
#[inline(always)]
pub fn short_whole(bytes: &[u8], length: usize) -> Option<f64> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(*bytes.first_chunk().filter(|_| (1..=8).contains(&length))?);
    let digits = (word ^ (EACH_BYTE * u64::from(b'0'))) << (64 - 8 * length);
    // A byte above 9 gets its top bit set by this sum, unless it had it.
    let is_other = (digits | digits.wrapping_add(EACH_BYTE * (128 - 10))) & (EACH_BYTE * 128) != 0;
    let twos = (digits.wrapping_mul(10).wrapping_add(digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100).wrapping_add(twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    let whole = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32;
    (!(is_other | (bytes[0] == b'0') & (length > 1))).then_some(whole.into())
}

/// A number in ASCII, with its currency or per cent sign set aside.
pub struct Formatted<'a> {
    digits: Cow<'a, str>,
    pub currency: Option<char>,
    pub is_percent: bool,
    /// Whether it has brackets for its minus sign, as in accounts.
    pub is_bracketed: bool,
}

impl<'a> Formatted<'a> {
    /// `None` for most text that is no number.
    pub fn new(text: &'a str) -> Option<Self> {
        if is_word(text) {
            return None;
        }
        let currency = text.chars().find(|c| CURRENCIES.contains(c));
        let inside = text
            .trim_matches(|c| c == ' ' || Some(c) == currency)
            .strip_prefix('(')
            .and_then(|it| it.strip_suffix(')'));
        let (text, is_bracketed) = (inside.unwrap_or(text), inside.is_some());
        let bare = text.strip_suffix(['%', '％']);
        let is_percent = bare.is_some();
        let mut digits = Cow::Borrowed(bare.unwrap_or(text).trim_end());
        if let Some((before, after)) = currency.and_then(|currency| digits.split_once(currency)) {
            if !matches!(before, "" | "-" | "−") && !after.is_empty() {
                return None;
            }
            digits = [before.trim(), after.trim()].concat().into();
        }
        if is_bracketed {
            digits = format!("-{digits}").into();
        } else if currency.is_some() && digits == "-" {
            digits = "0".into();
        }
        if !digits.is_ascii() {
            digits = digits.chars().map(to_ascii).collect::<Option<String>>()?.into();
        }
        Some(Self { digits, currency, is_percent, is_bracketed })
    }

    pub fn value(&self, mark: Decimal) -> Option<f64> {
        let unsigned = self.digits.strip_prefix(['-', '+']).unwrap_or(&self.digits);
        let (whole, fraction) = unsigned.split_once(char::from(mark.byte())).unwrap_or((unsigned, ""));
        let whole =
            match whole.chars().find(|&c| c == ' ' || c == '\'' || c == char::from(mark.other().byte())) {
                Some(between) if is_grouped(whole, between) => Cow::Owned(whole.replace(between, "")),
                Some(_) => return None,
                None => whole.into(),
            };
        let sign = &self.digits[..self.digits.len() - unsigned.len()];
        let point = if fraction.is_empty() { "" } else { "." };
        let is_whole_text = !unsigned.ends_with(char::from(mark.byte())) && !unsigned.starts_with(['-', '+']);
        // Moving the point in the text rounds once, as a spreadsheet does; dividing by 100 would round twice.
        let shift = if self.is_percent { "e-2" } else { "" };
        let value: f64 = fast_float2::parse([sign, &whole, point, fraction, shift].concat()).ok()?;
        (is_whole_text && !value.is_nan()).then_some(value)
    }
}

/// Full-width forms, typographic minus signs and the spaces that group thousands.
pub fn to_ascii(c: char) -> Option<char> {
    match c {
        '−' | '–' => Some('-'),
        '’' => Some('\''),
        '\u{A0}' | '\u{2009}' | '\u{202F}' => Some(' '),
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0),
        _ => c.is_ascii().then_some(c),
    }
}

/// The unit in `1.5 kg` or `170cm`. Codes such as `12B`, `3rd` and `2班` have none.
pub fn unit(text: &str) -> Option<&str> {
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic() || matches!(c, '°' | '℃' | '㎡'))?);
    let is_joined = [
        "kg", "g", "mg", "km", "m", "cm", "mm", "ml", "ms", "min", "°", "°C", "℃", "㎡", "岁", "次", "分",
        "米",
    ]
    .contains(&unit);
    let is_apart = number.ends_with([' ', '\u{A0}']) && unit.chars().count() <= 7 && !unit.contains(' ');
    ((is_joined || is_apart) && is_number(number.trim_end())).then_some(unit)
}

fn is_grouped(whole: &str, between: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(between);
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}
