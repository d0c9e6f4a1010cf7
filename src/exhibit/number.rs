//! Numbers as a reader sees them, in tables and in sentences.

/// Sizes that read well without an exponent.
const PLAIN: std::ops::Range<f64> = 1e-4..1e9;

/// A number to about four significant digits, with no trailing zeros: `0.5335`, `12346`, `1.2e-7`.
pub fn format_number(value: f64) -> String {
    match decimals_for(value) {
        _ if value.is_nan() => "undefined".to_owned(),
        _ if value.is_infinite() => if value > 0.0 { "∞" } else { "-∞" }.to_owned(),
        Some(decimals) => without_trailing_zeros(&format_fixed(value, decimals)).to_owned(),
        None => format_exponent(value, 3),
    }
}

/// A fraction as a percentage: `51.7%`. It reads 0% or 100% only when it is, rounding error aside.
pub fn format_share(fraction: f64) -> String {
    if !PLAIN.contains(&fraction.abs()) && fraction != 0.0 {
        return format!("{}%", format_number(fraction * 100.0));
    }
    format!("{}%", format_fixed(fraction * 100.0, share_decimals(fraction)))
}

/// A p-value to two significant digits, or as many more as keep it off a usual level such as 0.05.
pub fn format_p(p: f64) -> String {
    if !p.is_finite() {
        return format_number(p);
    }
    if p < 1e-300 {
        return "< 1e-300".to_owned();
    }
    if p < 1e-4 {
        return format_exponent(p, 1);
    }
    let fewest = decimals_for(p).unwrap_or(2).saturating_sub(2).max(2);
    let misleads = |text: &str| {
        text.parse().is_ok_and(|shown: f64| shown != p && [0.001, 0.01, 0.05, 0.1].contains(&shown))
    };
    let mut texts = (fewest..fewest + 5).map(|decimals| format_fixed(p, decimals));
    texts.find(|text| !misleads(text)).unwrap_or_else(|| p.to_string())
}

/// The decimals that give `value` four significant digits, unless it needs an exponent.
pub fn decimals_for(value: f64) -> Option<usize> {
    if value == 0.0 {
        return Some(0);
    }
    let size = value.abs();
    PLAIN.contains(&size).then(|| (3.0 - libm::log10(size).floor()).max(0.0) as usize)
}

/// The decimals of a percentage: one, or as many as tell it from none and from all.
pub fn share_decimals(fraction: f64) -> usize {
    let gap = 100.0 * fraction.abs().min((1.0 - fraction).abs());
    (1..=6).find(|&decimals| gap >= 0.5001 * libm::exp10(-(decimals as f64))).unwrap_or(1)
}

/// A number with exactly these decimals, and never `-0`.
pub fn format_fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(size) if size.bytes().all(|digit| matches!(digit, b'0' | b'.')) => size.to_owned(),
        _ => text,
    }
}

/// A number with an exponent and at most these decimals.
pub fn format_exponent(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$e}");
    match text.split_once('e') {
        Some((digits, power)) => format!("{}e{power}", without_trailing_zeros(digits)),
        None => text,
    }
}

fn without_trailing_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits() {
        let values = [0.53351, 12345.6, 100.0, 0.5, -0.0, -1.23456, 9.99996, 1.2e-7, 1e300, f64::NAN];
        let texts = ["0.5335", "12346", "100", "0.5", "0", "-1.235", "10", "1.2e-7", "1e300", "undefined"];
        assert_eq!(values.map(format_number), texts);
    }

    #[test]
    fn a_share_never_rounds_to_none_or_all() {
        let fractions = [0.517, 0.0, 1.0, 0.9999, 0.0002, 1e-9, 1.0 - 1e-16];
        let texts = ["51.7%", "0.0%", "100.0%", "99.99%", "0.02%", "1e-7%", "100.0%"];
        assert_eq!(fractions.map(format_share), texts);
    }

    #[test]
    fn a_p_value_never_rounds_onto_a_level() {
        let values = [0.314, 0.0123, 0.04996, 0.05, 1.0, 3.21e-12, 0.0];
        assert_eq!(
            values.map(format_p),
            ["0.31", "0.012", "0.04996", "0.050", "1.00", "3.2e-12", "< 1e-300"]
        );
    }
}
