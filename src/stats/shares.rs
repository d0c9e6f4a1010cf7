//! Whether something is as common in one sample as in another.

use serde::{Deserialize, Serialize};

/// So many of a sample's rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl Share {
    /// The fraction, which is 0 for an empty sample.
    pub fn fraction(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }

    /// Cohen's h, without its sign. Unlike a difference, it makes 1% to 4% as large a step as 50% to 60%.
    pub fn effect(self, other: Self) -> f64 {
        let angle = |share: Self| 2.0 * libm::asin(share.fraction().sqrt());
        (angle(self) - angle(other)).abs()
    }

    /// The p-value of Fisher's exact test, as twice the tail on the side where the difference lies.
    pub fn p_value(self, other: Self) -> f64 {
        let (high, low) = if self.fraction() > other.fraction() { (self, other) } else { (other, self) };
        let [first, second, both] = [high.of, low.of, high.count + low.count].map(|count| count as f64);
        let mut count = high.count as f64;
        let mut term = libm::exp(
            ln_choose(first, count) + ln_choose(second, both - count) - ln_choose(first + second, both),
        );
        // The terms only fall from here on, and the one after the last possible count is 0.
        let mut tail = 0.0;
        while tail + term > tail {
            tail += term;
            term *= (both - count) * (first - count) / ((count + 1.0) * (second - both + count + 1.0));
            count += 1.0;
        }
        (2.0 * tail).min(1.0)
    }
}

fn ln_choose(all: f64, some: f64) -> f64 {
    libm::lgamma(all + 1.0) - libm::lgamma(some + 1.0) - libm::lgamma(all - some + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(count: usize, of: usize) -> Share {
        Share { count, of }
    }

    #[test]
    fn p_values_match_counting() {
        for (first, second, tail) in [
            // Of the 70 ways to pick four of eight cups, one has all four right, and 16 have three.
            (share(4, 4), share(0, 4), 1.0 / 70.0),
            (share(1, 4), share(3, 4), 17.0 / 70.0),
            // One marked row among a million may be any of them.
            (share(1, 1), share(0, 999_999), 1e-6),
            (share(5, 10), share(50, 100), 0.5),
            (share(0, 0), share(3, 4), 0.5),
        ] {
            assert!((first.p_value(second) / (2.0 * tail) - 1.0).abs() < 1e-7, "{first:?}");
        }
    }

    #[test]
    fn the_effect_is_the_difference_of_two_angles() {
        assert!((share(1, 4).effect(share(3, 4)) - std::f64::consts::FRAC_PI_3).abs() < 1e-15);
    }
}
