//! One number for each row of a tile, with arithmetic that reads like scalar code.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8, mask64x8, u64x8};

/// The rows in a tile.
pub(crate) const LANES: usize = 32;

/// A value for each row of a tile, in memory.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Column(pub [f64; LANES]);

impl Column {
    pub const ZERO: Self = Self([0.0; LANES]);

    /// `values` in columns. The last is filled up with `padding`.
    pub fn pack(values: impl ExactSizeIterator<Item = f64>, padding: f64) -> Vec<Self> {
        let mut columns = vec![Self([padding; LANES]); values.len().div_ceil(LANES)];
        bytemuck::cast_slice_mut(&mut columns).iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        columns
    }

    /// A bit for each lane that does not hold `value`.
    #[inline(always)]
    pub fn differing<S: Simd>(&self, simd: S, value: f64) -> u32 {
        !Lanes::load(simd, self).eq(Lanes::splat(simd, value)).to_bits()
    }
}

/// A value for each row of a tile, in registers.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>([f64x8<S>; 4]);

/// A yes or no for each row of a tile.
#[derive(Clone, Copy)]
pub(crate) struct Mask<S: Simd>([mask64x8<S>; 4]);

/// Spells out the four vectors, since a closure might not be inlined.
macro_rules! each {
    ($part:ident => $value:expr) => {
        [
            each!($part = 0, $value),
            each!($part = 1, $value),
            each!($part = 2, $value),
            each!($part = 3, $value),
        ]
    };
    ($part:ident = $index:literal, $value:expr) => {{
        let $part: usize = $index;
        $value
    }};
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([f64x8::splat(simd, value); 4])
    }

    /// Carries an index in each lane's bits, for [`Mask::select`] and [`Self::to_indices`] only.
    #[inline(always)]
    pub fn splat_index(simd: S, index: usize) -> Self {
        Self::splat(simd, f64::from_bits(index as u64))
    }

    #[inline(always)]
    pub fn load(simd: S, column: &Column) -> Self {
        Self(each!(part => f64x8::from_slice(simd, &column.0[part * 8..][..8])))
    }

    #[inline(always)]
    pub fn to_column(self) -> Column {
        Column(bytemuck::cast(each!(part => self.0[part].to_array())))
    }

    #[inline(always)]
    pub fn to_indices(self) -> [i32; LANES] {
        let mut indices = [0; LANES];
        for (index, value) in indices.iter_mut().zip(self.to_column().0) {
            *index = value.to_bits() as i32;
        }
        indices
    }

    #[inline(always)]
    pub fn vectors(self) -> [f64x8<S>; 4] {
        self.0
    }

    /// The two halves, in single precision.
    #[inline(always)]
    pub fn narrow(self) -> [f32x16<S>; 2] {
        [self.0[0].narrow(self.0[1]), self.0[2].narrow(self.0[3])]
    }

    #[inline(always)]
    pub fn widen([low, high]: [f32x16<S>; 2]) -> Self {
        let ((a, b), (c, d)) = (low.widen(), high.widen());
        Self([a, b, c, d])
    }

    /// `self * factor + addend`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(each!(part => fused(self.0[part], factor.0[part], addend.0[part])))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(each!(part => self.0[part].min(other.0[part])))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(each!(part => self.0[part].max(other.0[part])))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(each!(part => self.0[part].abs()))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(each!(part => self.0[part].sqrt()))
    }

    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<S> {
        Mask(each!(part => self.0[part].simd_lt(other.0[part])))
    }

    #[inline(always)]
    pub fn le(self, other: Self) -> Mask<S> {
        Mask(each!(part => self.0[part].simd_le(other.0[part])))
    }

    #[inline(always)]
    pub fn eq(self, other: Self) -> Mask<S> {
        Mask(each!(part => self.0[part].simd_eq(other.0[part])))
    }

    #[inline(always)]
    pub fn greatest(self) -> f64 {
        self.0[0].max(self.0[1]).max(self.0[2].max(self.0[3])).reduce_max()
    }

    /// The first lane with the least value of those in `lanes`, which has a bit set, and that value.
    #[inline(always)]
    pub fn least_among(self, simd: S, lanes: u32) -> (usize, f64) {
        let Self([a, b, c, d]) = Mask::from_bits(simd, lanes).select(self, Self::splat(simd, f64::INFINITY));
        // Find the least value, and then the first of `lanes` that is not above it.
        let least = a.min(b).min(c.min(d)).reduce_min();
        ((lanes & !Self::splat(simd, least).lt(self).to_bits()).trailing_zeros() as usize, least)
    }

    /// Each lane's bits, moved up into the place of the exponent.
    #[inline(always)]
    pub fn shift_into_exponent(self) -> Self {
        Self(each!(part => (self.0[part].bitcast::<u64x8<S>>() << 52).bitcast()))
    }

    /// Removes from `lanes` the first with the least value, if that is at most `limit`, and gives both.
    #[inline(always)]
    pub fn take_least(self, simd: S, lanes: &mut u32, limit: f64) -> Option<(usize, f64)> {
        *lanes &= self.le(Self::splat(simd, limit)).to_bits();
        if *lanes == 0 {
            return None;
        }
        let (lane, least) = self.least_among(simd, *lanes);
        *lanes &= !(1 << lane);
        Some((lane, least))
    }

    /// The lanes added down to eight, in a fixed order: the cheap part of a running sum.
    #[inline(always)]
    pub fn fold(self) -> f64x8<S> {
        (self.0[0] + self.0[1]) + (self.0[2] + self.0[3])
    }

    /// Zero in all but the first `rows` lanes.
    #[inline(always)]
    pub fn first(self, simd: S, rows: usize) -> Self {
        if rows >= LANES {
            return self;
        }
        Mask::from_bits(simd, (1 << rows) - 1).select(self, Self::splat(simd, 0.0))
    }
}

/// `a * b + c`, rounded once.
#[inline(always)]
pub(crate) fn fused<S: Simd>(a: f64x8<S>, b: f64x8<S>, c: f64x8<S>) -> f64x8<S> {
    // Without the instruction, an inlined copy of its emulation would bloat every kernel.
    #[inline(never)]
    fn emulated<S: Simd>(a: f64x8<S>, b: f64x8<S>, c: f64x8<S>) -> f64x8<S> {
        a.mul_add_precise(b, c)
    }
    if cfg!(target_arch = "x86_64") && S::f64s::LEN == 2 {
        emulated(a, b, c)
    } else {
        a.mul_add_precise(b, c)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd> $name for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(part => self.0[part].$method(other.0[part])))
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn from_bits(simd: S, bits: u32) -> Self {
        Self(each!(part => mask64x8::from_bitmask(simd, u64::from(bits >> (8 * part) & 0xff))))
    }

    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        let [a, b, c, d] = each!(part => (self.0[part].to_bitmask() as u32) << (8 * part));
        a | b | c | d
    }

    #[inline(always)]
    pub fn select(self, yes: Lanes<S>, no: Lanes<S>) -> Lanes<S> {
        Lanes(each!(part => self.0[part].select(yes.0[part], no.0[part])))
    }
}

/// A bit for each of the first `count` lanes, or for all if `count` is more. `count` is at least 1.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u32 {
    u32::MAX >> LANES.saturating_sub(count)
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
