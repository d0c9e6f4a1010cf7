//! The exponential function on lanes, by Cody and Waite's range reduction (1980) and a Taylor series.
//!
//! x = n·ln 2 + r with |r| ≤ ln(2)/2, so eˣ = 2ⁿ·eʳ. Only additions and multiplications are used, so the bits
//! are the same everywhere. From −400 to 0, the result is within two roundings of libm's.

use std::f64::consts::{LN_2, LOG2_E};

use fearless_simd::Simd;

use super::lanes::Lanes;

/// Below this, eˣ counts as 0, which keeps results and their products clear of subnormals.
const LEAST_ARGUMENT: f64 = -400.0;
/// What `LN_2` lacks of ln 2.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
/// At 1.5·2⁵² floats are 1 apart, so adding this rounds to a whole n. The sum's low bits are then n + 1023, which
/// is the exponent field of 2ⁿ.
const ROUNDER: f64 = (3_u64 << 51) as f64 + 1023.0;
/// 1/13! down to 1/2!: enough of the series for |x| ≤ ln(2)/2.
const SERIES: [f64; 12] = {
    let (mut terms, mut factorial, mut power) = ([0.0; 12], 1.0, 2);
    while power <= 13 {
        factorial *= power as f64;
        terms[13 - power] = 1.0 / factorial;
        power += 1;
    }
    terms
};

impl<S: Simd> Lanes<S> {
    /// eˣ for x ≤ 0.
    #[inline(always)]
    pub fn exp(self, simd: S) -> Self {
        let (power, excess) = self.exp_parts(simd);
        self.lt(Self::splat(simd, LEAST_ARGUMENT))
            .select(Self::splat(simd, 0.0), power.mul_add(excess, power))
    }

    /// eˣ − 1 for x ≤ 0, accurate near 0 too.
    #[inline(always)]
    pub fn exp_m1(self, simd: S) -> Self {
        let (power, excess) = self.exp_parts(simd);
        power.mul_add(excess, power - Self::splat(simd, 1.0))
    }

    /// The power of two and the small excess for which eˣ = power · (1 + excess).
    #[inline(always)]
    fn exp_parts(self, simd: S) -> (Self, Self) {
        let x = self.max(Self::splat(simd, LEAST_ARGUMENT));
        let rounded = x.mul_add(Self::splat(simd, LOG2_E), Self::splat(simd, ROUNDER));
        let whole = rounded - Self::splat(simd, ROUNDER);
        // ln 2 is subtracted in two parts, so that r keeps its digits when n is large.
        let rest = whole.mul_add(Self::splat(simd, -LN_2_REST), whole.mul_add(Self::splat(simd, -LN_2), x));
        // Horner's rule. The terms 1 and r are left out, and r is added last, which keeps eʳ − 1 accurate.
        let mut series = Self::splat(simd, SERIES[0]);
        for &term in &SERIES[1..] {
            series = series.mul_add(rest, Self::splat(simd, term));
        }
        (rounded.shift_into_exponent(), series.mul_add(rest * rest, rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::{Column, vectorized};

    #[test]
    fn it_is_within_two_roundings_of_libm() {
        let arguments = (0..3200).map(|step| -libm::pow(1.01, f64::from(step - 2600)));
        for column in Column::pack(arguments, 0.0) {
            let (exp, exp_m1) = vectorized!(simd => {
                let x = Lanes::load(simd, &column);
                (x.exp(simd).to_column().0, x.exp_m1(simd).to_column().0)
            });
            for ((x, exp), exp_m1) in column.0.into_iter().zip(exp).zip(exp_m1) {
                assert!((exp / libm::exp(x) - 1.0).abs() <= 2.0 * f64::EPSILON, "{x}");
                assert!((exp_m1 / libm::expm1(x) - 1.0).abs() <= 2.0 * f64::EPSILON, "{x}");
            }
        }
    }
}
