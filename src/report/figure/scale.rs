//! The range of an axis, and its ticks.

use crate::exhibit::{Axis, format_exponent, format_fixed, format_number};

/// Beyond this size, the arithmetic on a range would overflow.
const LARGEST: f64 = 1e305;
/// The share of the data's range that is left clear at each end.
const PADDING: f64 = 0.04;

/// A range that holds some values. For a logarithmic axis, its ends are logarithms.
#[derive(Clone, Copy)]
pub struct Scale<'a> {
    axis: &'a Axis,
    low: f64,
    high: f64,
    /// How many of the values it has no place for.
    pub left_out: usize,
    pub is_empty: bool,
}

/// A labelled place on an axis, from 0 to 1.
pub struct Tick {
    pub at: f64,
    pub label: String,
}

impl<'a> Scale<'a> {
    /// The tightest range around `values`.
    pub fn around(axis: &'a Axis, values: impl Iterator<Item = f64>) -> Self {
        let mut scale =
            Self { axis, low: f64::INFINITY, high: f64::NEG_INFINITY, left_out: 0, is_empty: true };
        for value in values {
            match scale.project(value) {
                Some(value) => (scale.low, scale.high) = (scale.low.min(value), scale.high.max(value)),
                None => scale.left_out += 1,
            }
        }
        scale.is_empty = scale.low > scale.high;
        if scale.is_empty {
            (scale.low, scale.high) = (0.0, 1.0);
        }
        scale
    }

    /// The range with a margin at each end.
    pub fn padded(self) -> Self {
        let (size, span) = (self.low.abs().max(self.high.abs()), self.high - self.low);
        let margin = match self.axis {
            _ if span > (size * 1e-12).max(1.0 / LARGEST) => span * PADDING,
            Axis::Log(_) => 0.5,
            Axis::Whole(_) | Axis::Clock(_) => (size * 1e-3).max(1.0),
            _ if size < 1e3 / LARGEST => 1.0,
            _ => size * 0.1,
        };
        // Percentages that come near 100% get an axis that shows it.
        let near_100 = matches!(self.axis, Axis::Percent(_)) && self.high + 3.0 * margin >= 1.0;
        let high = (self.high + margin).max(if near_100 { 1.0 } else { f64::MIN });
        Self { low: self.low - margin, high, ..self }
    }

    /// The range for bars: it includes zero, and has no margin on that side.
    pub fn with_zero(self) -> Self {
        if self.is_log() {
            return Self { low: (self.low - 0.2).floor(), ..self.padded() };
        }
        let padded = Self { low: self.low.min(0.0), high: self.high.max(0.0), ..self }.padded();
        match (self.low >= 0.0, self.high <= 0.0) {
            (true, _) => Self { low: 0.0, ..padded },
            (false, true) => Self { high: 0.0, ..padded },
            (false, false) => padded,
        }
    }

    pub fn label(&self) -> &'a str {
        label(self.axis)
    }

    /// Where `value` lies, from 0 to 1, if the axis can show it.
    pub fn place(&self, value: f64) -> Option<f64> {
        self.project(value).map(|value| self.fraction(value).clamp(0.0, 1.0))
    }

    /// Where the end of a band or bar lies. One that the axis cannot show runs to its edge.
    pub fn place_or_edge(&self, value: f64) -> f64 {
        self.place(value).unwrap_or(if value > 0.0 { 1.0 } else { 0.0 })
    }

    /// Ticks at round values, no more than `most` steps across the range.
    pub fn ticks(&self, most: usize) -> Vec<Tick> {
        let most = most.max(1) as f64;
        let (low, high) = (self.low, self.high);
        let ticks = match self.axis {
            Axis::Log(_) => log_ticks(low, high, most),
            Axis::Clock(_) if low.abs().max(high.abs()) < 1e5 => clock_ticks(low, high, most),
            Axis::Whole(_) => round_ticks(low, high, round_step(((high - low) / most).max(1.0))),
            Axis::Percent(_) => {
                let ticks = round_ticks(low * 100.0, high * 100.0, round_step((high - low) * 100.0 / most));
                ticks.into_iter().map(|(value, label)| (value / 100.0, label + "%")).collect()
            }
            _ => round_ticks(low, high, round_step((high - low) / most)),
        };
        let tick = |(value, label): (f64, String)| {
            let label = label.strip_prefix('-').map_or(label.clone(), |size| format!("−{size}"));
            Some(Tick { at: self.place(value)?, label })
        };
        ticks.into_iter().filter(|_| !self.is_empty).filter_map(tick).collect()
    }

    fn is_log(&self) -> bool {
        matches!(self.axis, Axis::Log(_))
    }

    /// `value` in the axis's own terms: its logarithm on a logarithmic axis.
    fn project(&self, value: f64) -> Option<f64> {
        let projected = if self.is_log() { libm::log10(value) } else { value };
        (projected.abs() <= LARGEST).then_some(projected)
    }

    fn fraction(&self, projected: f64) -> f64 {
        if self.high > self.low { (projected - self.low) / (self.high - self.low) } else { 0.5 }
    }
}

pub fn label(axis: &Axis) -> &str {
    let (Axis::Plain(label)
    | Axis::Whole(label)
    | Axis::Percent(label)
    | Axis::Log(label)
    | Axis::Clock(label)) = axis;
    label
}

/// The exponent of the largest power of ten that is at most `value`, allowing for rounding.
fn magnitude(value: f64) -> f64 {
    (libm::log10(value) + 1e-9).floor()
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(magnitude(least));
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least * 0.999)
        .unwrap_or(10.0 * power)
}

/// The multiples of `step` from `low` to `high`.
fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    const MOST: u32 = 64;
    let first = (low / step - 1e-9).ceil();
    (0..MOST)
        .map(move |index| (first + f64::from(index)) * step)
        .take_while(move |&value| value <= high + step * 1e-9)
}

fn round_ticks(low: f64, high: f64, step: f64) -> Vec<(f64, String)> {
    let size = low.abs().max(high.abs());
    let label = |value: f64| match value {
        _ if (1e-4..1e7).contains(&size) => format_fixed(value, (-magnitude(step)).max(0.0) as usize),
        0.0 => "0".to_owned(),
        _ => format_exponent(value, (magnitude(size) - magnitude(step)).clamp(0.0, 16.0) as usize),
    };
    multiples(low, high, step).map(|value| (value, label(value))).collect()
}

/// Ticks for minutes since midnight, labelled as times of day.
fn clock_ticks(low: f64, high: f64, most: f64) -> Vec<(f64, String)> {
    const DAY: f64 = 1440.0;
    let least = (high - low) / most;
    let steps = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 180.0, 240.0, 360.0, 720.0];
    let step = steps.into_iter().find(|&step| step >= least).unwrap_or((least / DAY).ceil() * DAY);
    let label = |minutes: f64| {
        let minutes = if minutes == DAY { DAY } else { minutes.rem_euclid(DAY) } as u32;
        format!("{}:{:02}", minutes / 60, minutes % 60)
    };
    multiples(low, high, step).map(|minutes| (minutes, label(minutes))).collect()
}

fn log_ticks(low: f64, high: f64, most: f64) -> Vec<(f64, String)> {
    let decades = high - low;
    let (least, greatest) = (libm::exp10(low), libm::exp10(high));
    if decades < 0.8 {
        return round_ticks(least, greatest, round_step((greatest - least) / most));
    }
    let digits: &[f64] = if decades * 3.0 <= most.max(5.0) { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let powers = multiples(low.floor(), high, round_step((decades / most).max(1.0))).map(libm::exp10);
    let values = powers.flat_map(|power| digits.iter().map(move |digit| digit * power));
    let shown = values.filter(|value| (least * 0.999..=greatest).contains(value));
    let label = |value: f64| {
        if (-4.0..=5.5).contains(&low) && high < 6.0 {
            format_number(value)
        } else {
            format_exponent(value, 0)
        }
    };
    shown.map(|value| (value, label(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: fn(String) -> Axis, values: [f64; 2]) -> String {
        let axis = axis(String::new());
        let ticks = Scale::around(&axis, values.into_iter()).padded().ticks(6);
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_in_the_units_of_the_axis() {
        assert_eq!(labels(Axis::Plain, [-0.2, 0.3]), "−0.2 −0.1 0.0 0.1 0.2 0.3");
        assert_eq!(labels(Axis::Whole, [2.0, 4.0]), "2 3 4");
        assert_eq!(labels(Axis::Percent, [0.5, 0.97]), "50% 60% 70% 80% 90% 100%");
        assert_eq!(labels(Axis::Log, [0.01, 100.0]), "0.01 0.1 1 10 100");
        assert_eq!(labels(Axis::Clock, [360.0, 1200.0]), "6:00 9:00 12:00 15:00 18:00");
    }

    #[test]
    fn extreme_ranges_have_distinct_ticks() {
        assert_eq!(labels(Axis::Plain, [-1e300, 1e300]), "−1e300 −5e299 0 5e299 1e300");
        assert_eq!(labels(Axis::Plain, [1e-300, 3e-300]), "1e-300 1.5e-300 2e-300 2.5e-300 3e-300");
        assert_eq!(labels(Axis::Plain, [5.0, 5.0]), "4.6 4.8 5.0 5.2 5.4");
    }
}
