//! The value that has some share of the others below it.

/// The `share` quantile of one value or more, interpolated as numpy does. Reorders `values`.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let (below, position) = (lower_quantile(values, share), position(values, share));
    let above = values[position as usize + 1..].iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * position.fract()
}

/// The one of `values` at or just below that quantile, which no higher value can pull up.
/// It is left at its place in their order, with none higher before it.
pub fn lower_quantile(values: &mut [f64], share: f64) -> f64 {
    *values.select_nth_unstable_by(position(values, share) as usize, f64::total_cmp).1
}

fn position(values: &[f64], share: f64) -> f64 {
    share * (values.len() - 1) as f64
}
