//! A valley of density between two places on a line.
//!
//! If a density has one peak, then of any three windows in a row the middle one is not the thinnest. So a window
//! between the two places is compared with a window around each. Unlike Hartigan's dip, this keeps its power when
//! one group is far smaller than the other.

use std::ops::RangeInclusive;

/// The half-widths of the windows around the two places, which are 1 apart.
const HALF_WIDTHS: [f64; 8] = [1.0 / 64.0, 1.0 / 32.0, 0.0625, 0.09375, 0.140625, 0.1875, 0.28125, 0.375];

/// A window between the places ends at a multiple of one in so many.
const STEPS: usize = 16;

/// The share of a peak's density that a valley must be shown to fall below. In a long table, the slightest dent
/// would otherwise be significant.
const SHALLOWEST: f64 = 0.9;

/// The evidence for a valley.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Valley {
    /// By how many standard errors the floor is thinner than both peaks. It is the best of many windows, so 2 or
    /// even 3 can come by chance.
    pub z: f64,
    /// The density at the floor, as a share of that at the lower peak.
    pub floor: f64,
}

#[derive(Clone, Copy)]
struct Window {
    rows: f64,
    width: f64,
}

impl Valley {
    pub const NONE: Self = Self { z: 0.0, floor: 1.0 };

    /// The surest valley between 0 and 1 among these `positions`. Its floor must lie `within` a stretch.
    pub fn between_0_and_1(mut positions: Vec<f64>, within: RangeInclusive<f64>) -> Self {
        positions.retain(|position| (-0.5..1.5).contains(position));
        positions.sort_unstable_by(f64::total_cmp);
        let below = |edge: f64| positions.partition_point(|&position| position < edge);
        let window = |from: f64, to: f64| Window { rows: (below(to) - below(from)) as f64, width: to - from };
        let [left, right] = [0.0, 1.0].map(|peak| HALF_WIDTHS.map(|half| window(peak - half, peak + half)));

        let mut surest = Self::NONE;
        for (from, to) in (1..STEPS).flat_map(|from| (from + 2..STEPS).map(move |to| (from, to))) {
            let [from, to] = [from, to].map(|step| step as f64 / STEPS as f64);
            if !within.contains(&from) || !within.contains(&to) {
                continue;
            }
            let middle = window(from, to);
            let against = |peaks: &[Window], room: f64| {
                let clear_of_middle = peaks.iter().filter(|peak| peak.width / 2.0 <= room);
                clear_of_middle.map(|&peak| Self::of(middle, peak)).fold(Self::NONE, Self::surer)
            };
            let (left, right) = (against(&left, from), against(&right, 1.0 - to));
            surest = surest.surer(Self { z: left.z.min(right.z), floor: left.floor.max(right.floor) });
        }
        surest
    }

    /// The likelihood-ratio test that the rows of two windows fall in the `middle` one less often than its width allows.
    fn of(middle: Window, peak: Window) -> Self {
        let rows = middle.rows + peak.rows;
        let expected = rows * SHALLOWEST * middle.width / (SHALLOWEST * middle.width + peak.width);
        if middle.rows >= expected {
            return Self::NONE;
        }
        let term =
            |seen: f64, expected: f64| if seen > 0.0 { seen * libm::log(seen / expected) } else { 0.0 };
        let deviance = 2.0 * (term(middle.rows, expected) + term(peak.rows, rows - expected));
        Self { z: deviance.max(0.0).sqrt(), floor: middle.rows / middle.width / (peak.rows / peak.width) }
    }

    /// What is left of the evidence if so many `parameters` were fitted to find it, by Akaike's penalty.
    #[must_use]
    pub fn discounted(self, parameters: usize) -> Self {
        Self { z: (self.z * self.z - 2.0 * parameters as f64).max(0.0).sqrt(), ..self }
    }

    /// The one with more evidence.
    #[must_use]
    pub fn surer(self, other: Self) -> Self {
        if other.z > self.z { other } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_spikes_have_the_valley_that_hand_arithmetic_gives() {
        // The best windows are 1/32 wide around each spike and 14/16 between them. Each of the lower spike's six
        // rows would fall in its own window with a chance of 1 in 1 + 0.9 × 28.
        let valley = Valley::between_0_and_1([vec![0.0; 6], vec![1.0; 500]].concat(), 0.0..=1.0);
        assert!((valley.z - (2.0 * 6.0 * libm::log(26.2)).sqrt()).abs() < 1e-12);
        assert_eq!(valley.floor, 0.0);
    }

    #[test]
    fn a_flat_or_falling_density_has_none() {
        for power in [1.0, 2.0, 5.0] {
            let positions = (0..10_000).map(|row| 2.0 * libm::pow(f64::from(row) / 1e4, power) - 0.5);
            assert_eq!(Valley::between_0_and_1(positions.collect(), 0.0..=1.0), Valley::NONE);
        }
    }
}
