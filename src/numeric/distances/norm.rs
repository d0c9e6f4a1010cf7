//! The three reductions over columns that every distance comes down to: L2, L1 and L∞.
//!
//! Searches compare *ranking* values, which for L2 leave out the root (scikit-learn's reduced distance), and
//! `finish` only their results.

use fearless_simd::Simd;

use crate::numeric::simd::Lanes;

/// What a kernel computes from the differences between two rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Norm {
    /// The sum of their squares.
    Squared,
    /// Half of that, which between unit vectors is the cosine distance.
    HalfSquared,
    /// Its square root.
    Euclidean,
    /// The sum of their sizes.
    Manhattan,
    /// The largest of their sizes.
    Chebyshev,
}

impl Norm {
    /// A norm that ranks pairs as this one does, at less cost.
    #[must_use]
    #[inline(always)]
    pub fn for_ranking(self) -> Self {
        match self {
            Self::Squared | Self::HalfSquared | Self::Euclidean => Self::Squared,
            other => other,
        }
    }

    /// This norm's value, from that of [`Self::for_ranking`].
    #[inline(always)]
    pub fn finish(self, ranked: f64) -> f64 {
        match self {
            Self::HalfSquared => 0.5 * ranked,
            Self::Euclidean => ranked.sqrt(),
            _ => ranked,
        }
    }

    /// The inverse of [`Self::finish`], up to rounding.
    #[inline(always)]
    pub(crate) fn unfinish(self, distance: f64) -> f64 {
        match self {
            Self::Euclidean => distance * distance,
            Self::HalfSquared => 2.0 * distance,
            _ => distance,
        }
    }

    /// The greatest value of [`Self::for_ranking`] that stands for a distance of at most `radius`.
    pub(crate) fn reach(self, radius: f64) -> f64 {
        // Squaring rounds, so step to the exact edge. A row at just `radius` is then always inside.
        let mut reach = self.unfinish(radius);
        while self.finish(reach) > radius && reach > 0.0 {
            reach = reach.next_down();
        }
        while self.finish(reach.next_up()) <= radius && reach.is_finite() {
            reach = reach.next_up();
        }
        reach
    }

    /// The distance between two rows, with the same bits as the tiled kernels give.
    #[inline(always)]
    pub fn between(self, a: &[f64], b: &[f64]) -> f64 {
        let mut total: f64 = 0.0;
        for (a, b) in a.iter().zip(b) {
            let gap = a - b;
            total = match self {
                Self::Manhattan => total + gap.abs(),
                Self::Chebyshev => total.max(gap.abs()),
                _ => gap.mul_add(gap, total),
            };
        }
        self.finish(total)
    }

    #[inline(always)]
    pub(crate) fn accumulate<S: Simd>(self, total: Lanes<S>, gap: Lanes<S>) -> Lanes<S> {
        match self {
            Self::Manhattan => total + gap.abs(),
            Self::Chebyshev => total.max(gap.abs()),
            _ => gap.mul_add(gap, total),
        }
    }

    #[inline(always)]
    pub(crate) fn finish_lanes<S: Simd>(self, simd: S, ranked: Lanes<S>) -> Lanes<S> {
        match self {
            Self::HalfSquared => ranked * Lanes::splat(simd, 0.5),
            Self::Euclidean => ranked.sqrt(),
            _ => ranked,
        }
    }
}
