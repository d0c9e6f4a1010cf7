//! Tails and quantiles of the t, normal and chi-squared distributions.

use std::f64::consts::SQRT_2;

use statrs::function::beta::{beta_reg, inv_beta_reg, ln_beta};
use statrs::function::erf::erf_inv;
use statrs::function::gamma::gamma_ur;

/// The `p` quantile of Student's t with `df` degrees of freedom. `p` is in [0, 1], and `df` is positive.
pub(super) fn t_quantile(p: f64, df: f64) -> f64 {
    const NEWTON_STEPS: usize = 3;
    let tails = 2.0 * p.min(1.0 - p).max(0.0);
    let x = inv_beta_reg(df / 2.0, 0.5, tails);
    let mut t = (df * (1.0 - x) / x).sqrt();
    // The inverse above loses digits as x nears 1, which it does when `df` is large.
    for _ in 0..NEWTON_STEPS {
        let step = (t_tails(t, df) - tails) / (2.0 * t_density(t, df));
        if step.is_finite() {
            t += step;
        }
    }
    t.copysign(p - 0.5)
}

/// The chance that Student's t lies farther from 0 than `t`.
pub(super) fn t_tails(t: f64, df: f64) -> f64 {
    let square = t * t;
    if square < 1.0 {
        // Here df + t² would round most of t away.
        1.0 - beta_reg(0.5, df / 2.0, square / (df + square))
    } else if square.is_finite() {
        beta_reg(df / 2.0, 0.5, df / (df + square))
    } else {
        0.0
    }
}

fn t_density(t: f64, df: f64) -> f64 {
    libm::exp(-(df + 1.0) / 2.0 * libm::log1p(t * t / df) - ln_beta(df / 2.0, 0.5)) / df.sqrt()
}

/// The critical value of a two-sided t interval at `level`: its half-width in standard errors.
pub(super) fn t_critical(level: f64, df: usize) -> f64 {
    t_quantile(0.5 + level / 2.0, df as f64)
}

/// The chance that chi-squared with `df` degrees of freedom exceeds `statistic`.
pub(super) fn chi_squared_tail(statistic: f64, df: f64) -> f64 {
    if statistic > 0.0 { gamma_ur(df / 2.0, statistic / 2.0) } else { 1.0 }
}

/// The chance that a standard normal lies farther from 0 than `z`.
pub(super) fn normal_tails(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}

/// The critical value of a two-sided normal interval at `level`: its half-width in standard errors.
pub(super) fn normal_critical(level: f64) -> f64 {
    SQRT_2 * erf_inv(level)
}
