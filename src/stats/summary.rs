//! What one sample says: its mean, its spread and their intervals.

use super::distribution::{normal_critical, t_critical};

/// The usual figures of a sample that is not empty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Summary {
    /// How many values there are.
    pub n: usize,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation, with divisor n − 1. One value has none.
    pub sd: Option<f64>,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Summary {
    /// Summarises `values`, unless there are none.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (&first, n) = (values.first()?, values.len());
        // Summing offsets gives equal values their own value as a mean, and a deviation of exactly 0.
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / n as f64;
        let (min, max) = values.iter().fold((first, first), |(min, max), &it| (min.min(it), max.max(it)));
        // Scaling by about the range keeps the squares from overflow and underflow. A power of two scales exactly.
        let unit = libm::ldexp(1.0, libm::frexp(max - min).1.clamp(-1000, 1000));
        let squares: f64 = values.iter().map(|value| (value - mean) / unit).map(|it| it * it).sum();
        Some(Self { n, mean, sd: (n > 1).then(|| unit * (squares / (n - 1) as f64).sqrt()), min, max })
    }

    /// The t interval of the mean at a `level` such as 0.95. One value has none.
    pub fn interval(&self, level: f64) -> Option<(f64, f64)> {
        let error = self.sd? / (self.n as f64).sqrt();
        Some(around(self.mean, error * t_critical(level, self.n - 1)))
    }
}

/// The mean of `values`, unless there are none.
pub fn mean(values: &[f64]) -> Option<f64> {
    Summary::of(values).map(|summary| summary.mean)
}

/// Wilson's interval for a share of `successes` in `n` trials. With no trials it is all of [0, 1].
pub fn wilson(successes: usize, n: usize, level: f64) -> (f64, f64) {
    let z = normal_critical(level);
    let lower = |hits: usize| {
        if hits == 0 {
            return 0.0;
        }
        let (hits, n) = (hits as f64, n as f64);
        (hits + z * z / 2.0 - z * (hits * (n - hits) / n + z * z / 4.0).sqrt()) / (n + z * z)
    };
    (lower(successes), 1.0 - lower(n.saturating_sub(successes)))
}

pub(super) fn around(middle: f64, half_width: f64) -> (f64, f64) {
    (middle - half_width, middle + half_width)
}

/// How far apart rounding alone can put two results that are about as large as `magnitude`.
pub fn rounding(magnitude: f64) -> f64 {
    256.0 * f64::EPSILON * magnitude.abs()
}
