//! Pearson's correlation.

use super::distribution::{normal_critical, t_tails};
use super::summary::{Summary, around, rounding};

/// How closely two columns follow one line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Correlation {
    /// Pearson's r.
    pub r: f64,
    /// How many pairs it rests on.
    pub n: usize,
    /// Its 95% interval, by Fisher's transform. It needs four pairs.
    pub interval: Option<(f64, f64)>,
    /// The two-sided p-value against no correlation. It needs three pairs.
    pub p: Option<f64>,
}

/// The correlation of `x` and `y`. There is none if their lengths differ, or if either does not vary.
pub fn pearson(x: &[f64], y: &[f64]) -> Option<Correlation> {
    if x.len() != y.len() {
        return None;
    }
    let n = x.len();
    let products: f64 = standardised(x)?.zip(standardised(y)?).map(|(x, y)| x * y).sum();
    let r = (products / (n - 1) as f64).clamp(-1.0, 1.0);
    let interval = (n > 3).then(|| {
        let (low, high) = around(libm::atanh(r), normal_critical(0.95) / ((n - 3) as f64).sqrt());
        (libm::tanh(low), libm::tanh(high))
    });
    let df = (n - 2) as f64;
    let p = (n > 2).then(|| t_tails(r * (df / ((1.0 - r) * (1.0 + r))).sqrt(), df));
    Some(Correlation { r, n, interval, p })
}

fn standardised(values: &[f64]) -> Option<impl Iterator<Item = f64>> {
    let Summary { mean, sd, .. } = Summary::of(values)?;
    let sd = sd.filter(|&sd| sd > rounding(mean))?;
    Some(values.iter().map(move |value| (value - mean) / sd))
}
