//! Telling a real spread from the last bits of a constant.

/// Values that differ by no more than this share of their size differ only by rounding. It allows for a long
/// sum, and for a spreadsheet's fifteen digits.
pub const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// How far `high` is above `low`, or 0 if only rounding parts them.
pub fn real_range(low: f64, high: f64) -> f64 {
    let size = low.abs().max(high.abs());
    // Whole numbers, such as times in microseconds, are exact as long as each has a float of its own.
    let are_exact = low.fract() == 0.0 && high.fract() == 0.0 && size <= 2.0 / f64::EPSILON;
    if are_exact || high - low > ROUNDING * size { high - low } else { 0.0 }
}
