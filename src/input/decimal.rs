//! Reads a plain decimal such as `-12.345` eight digits at a time, correctly rounded.
//!
//! A general parser spends most of its time on mispredicted branches, since the sign and the number of
//! digits change from cell to cell. Here the cell's end is known, so its digits are masked, not counted.
//! Anything else, such as an exponent or over 19 digits, is left to the general parser.

use std::ops::Range;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
/// `LAST[n]` keeps the last `n` bytes of a word.
const LAST: [u64; 9] = [0, !0 << 56, !0 << 48, !0 << 40, !0 << 32, !0 << 24, !0 << 16, !0 << 8, !0];
const POWERS: [u64; 20] = {
    let (mut powers, mut at) = ([1; 20], 1);
    while at < powers.len() {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

/// The number at `cell` in `bytes`, and whether it has the decimal `mark`. Reads a little around the cell.
#[inline(always)]
pub fn parse(bytes: &[u8], cell: Range<usize>, mark: u8) -> Option<(f64, bool)> {
    let is_negative = *bytes.get(cell.start)? == b'-';
    let start = cell.start + usize::from(is_negative);
    let length = cell.end.checked_sub(start)?;
    let head = u64::from_le_bytes(*bytes.get(start..)?.first_chunk()?) ^ ZEROS;
    let whole_digits = (non_digits(head).trailing_zeros() as usize / 8).min(length);
    let is_marked = head.checked_shr(8 * whole_digits as u32)? as u8 == mark ^ b'0';
    if (whole_digits == 0) | !(is_marked | (whole_digits == length)) {
        return None;
    }
    let whole = value(head << (64 - 8 * whole_digits));
    let signed = |size: f64| f64::from_bits(size.to_bits() | u64::from(is_negative) << 63);
    if whole_digits == length {
        return Some((signed(whole as i64 as f64), false));
    }
    let places = length - whole_digits - 1;
    let tail = bytes.get(..cell.end)?.last_chunk::<24>()?.as_chunks::<8>().0;
    let eight = |at: usize, digits: usize| (u64::from_le_bytes(tail[at]) ^ ZEROS) & LAST[digits.min(8)];
    let low = eight(2, places);
    let size = if places <= 8 {
        if non_digits(low) != 0 {
            return None;
        }
        // Both sides are exact, so the quotient is rounded once.
        (whole * POWERS[places] + value(low)) as i64 as f64 / POWERS[places] as i64 as f64
    } else {
        let (middle, high) = (eight(1, places - 8), eight(0, places.saturating_sub(16)));
        if non_digits(low) | non_digits(middle) | non_digits(high) != 0 || whole_digits + places > 19 {
            return None;
        }
        let fraction = value(high) * POWERS[16] + value(middle) * POWERS[8] + value(low);
        quotient(whole * POWERS[places] + fraction, POWERS[places])
    };
    Some((signed(size), true))
}

/// The top bit of each byte above 9. A carry can only spoil bytes after one that is marked already.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080
}

/// Eight digits, a byte each, as a number: neighbours join into pairs, fours and the whole.
#[inline(always)]
fn value(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// `a / b`, rounded once: the integer quotient has over 60 bits, and its last records any remainder.
#[inline(always)]
fn quotient(a: u64, b: u64) -> f64 {
    let (a_shift, b_shift) = (a.leading_zeros() % 64, b.leading_zeros());
    let (a, b) = (u128::from(a << a_shift) << 62, u128::from(b << b_shift));
    let whole = (a / b) as u64;
    let bits = whole | u64::from(u128::from(whole) * b != a);
    let scale = f64::from_bits(u64::from(1023 - 62 + b_shift - a_shift) << 52);
    bits as i64 as f64 * scale
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn parse(cell: &str, around: char) -> Option<f64> {
        let padding = around.to_string().repeat(24);
        let text = format!("{padding}{cell}{padding}");
        super::parse(text.as_bytes(), padding.len()..padding.len() + cell.len(), b'.').map(|(value, _)| value)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn equals_the_standard_parser(cell in r"-?[0-9]{1,7}(\.[0-9]{1,12})?|-?[0-9]\.[0-9]{13,18}") {
            for around in [',', '7', '.', 'é'] {
                prop_assert_eq!(parse(&cell, around).map(f64::to_bits), cell.parse().ok().map(f64::to_bits));
            }
        }

        #[test]
        fn accepts_nothing_else(cell in r"-?[0-9]{0,9}[-.e :/é]?[0-9]{0,12}[-.e :/é]?[0-9]{0,9}") {
            if let Some(value) = parse(&cell, '1') {
                prop_assert_eq!(Ok(value), cell.parse());
            }
        }
    }

    #[test]
    fn rounds_next_to_a_tie_and_keeps_the_sign_of_zero() {
        // 1 + 2⁻⁵³ = 1.000000000000000111022… is halfway to the next float.
        assert_eq!(parse("1.000000000000000111", ','), Some(1.0));
        assert_eq!(parse("1.000000000000000112", ','), Some(1.0 + f64::EPSILON));
        assert_eq!(parse("-0.0000000000", ',').map(f64::to_bits), Some((-0.0f64).to_bits()));
    }
}
