//! Scalar quantisation: rows as 16-bit integers, which bound squared distances at four times the speed.
//!
//! A row is taken as its offset from an origin, and rounded to whole multiples of a scale of its own. In
//! ‖x − y‖² = ‖x‖² + ‖y‖² − 2·x·y, the dot product is then one of integers, and its greatest error is known.
//!
//! Invariant: a bound never exceeds the exact squared distance. Bounds differ between SIMD levels, so they only
//! filter: whatever they cannot rule out is measured exactly.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u32x16, u64x8};

use crate::numeric::simd::{Column, LANES, Lanes, Tile, TileBuffer, read_ahead, vectorized};
use crate::numeric::{Norm, Points, Tiles, parallel, robust_origin};

/// The columns whose products are summed in 32 bits.
const BLOCK: usize = 64;
/// The length, in multiples of its scale, of a row's longest block. Two such multiply to under 2³⁰.
const LENGTH: f64 = 32_700.0;
/// Within these, products of scales and of lengths neither vanish nor overflow in single precision.
const LEAST_SCALE: f64 = 1e-18;
const MOST_SQUARE: f64 = 1e30;
/// Far more than the relative error of a sum of a few single-precision numbers.
pub(crate) const ROUNDING: f32 = 2e-6;
/// The rows from which the origin is found. It need only be near the middle: errors grow with a row's length.
const SAMPLE: usize = 63;

/// Single-precision values for the two halves of a tile.
pub(crate) type Halves<S> = [f32x16<S>; 2];

/// 32 bits for each row of a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Words([u32; LANES]);

/// Quantised rows, in tiles. A tile is `width` [`Words`]: the scales at 0, the squared lengths at 1, and then the
/// columns, two to a word. The last tile is filled up with rows at infinity.
pub(crate) struct Sketch {
    origin: Vec<f64>,
    words: Vec<Words>,
    width: usize,
    /// The most that rounding can change one block's integer dot product.
    block_error: i32,
    /// The most that rounding can change the product of two rows, in multiples of both their scales.
    pub error: f32,
}

/// One tile of a [`Sketch`].
#[derive(Clone, Copy)]
pub(crate) struct SketchTile<'a> {
    words: &'a [Words],
    block_error: i32,
}

impl Sketch {
    /// Sketches `points`, of which there is at least one.
    pub fn new(points: Points) -> Self {
        Self::about(robust_origin(points, SAMPLE), points)
    }

    /// Sketches other `points` so that they can be compared with these.
    pub fn alike(&self, points: Points) -> Self {
        Self::about(self.origin.clone(), points)
    }

    /// Sketches `tiles`, which hold `points` in any order.
    pub fn of_tiles(points: Points, tiles: &Tiles) -> Self {
        Self::build(robust_origin(points, SAMPLE), tiles.len(), |origin, first, sketched| {
            (first..).zip(sketched).for_each(|(index, words)| quantize(tiles.tile(index), origin, words));
        })
    }

    fn about(origin: Vec<f64>, points: Points) -> Self {
        Self::build(origin, points.len(), |origin, first, sketched| {
            let mut buffer = TileBuffer::new(points);
            (first..).zip(sketched).for_each(|(index, words)| quantize(buffer.tile(index), origin, words));
        })
    }

    fn build(
        origin: Vec<f64>,
        rows: usize,
        fill: impl Fn(&[f64], usize, std::slice::ChunksExactMut<Words>) + Sync,
    ) -> Self {
        let (width, blocks) = (2 + origin.len().div_ceil(2), origin.len().div_ceil(BLOCK));
        let (len, chunk) = (rows.div_ceil(LANES) * width, (1024 / width).max(8) * width);
        let mut words = parallel::filled(len, chunk, 16 * LANES, |first, words| {
            fill(&origin, first / width, words.chunks_exact_mut(width));
        });
        // An infinite squared length keeps the padding from ever being nearest.
        words[len - width + 1].0[(rows - 1) % LANES + 1..].fill(f32::INFINITY.to_bits());
        // Each value is off by at most a half, so the dot product of a and b is off by about ½‖a‖₁ + ½‖b‖₁, and
        // ‖a‖₁ ≤ √d·‖a‖₂ by Cauchy–Schwarz. The rest covers the rounding of the blocks' sums to single precision.
        let block_error = (32_767.0 * (origin.len().min(BLOCK) as f64).sqrt()) as i32
            + 128 * (blocks.min(1 << 20) as i32 + 6);
        Self { error: blocks as f32 * block_error as f32, origin, words, width, block_error }
    }

    #[inline(always)]
    pub fn tile(&self, index: usize) -> SketchTile<'_> {
        SketchTile { words: &self.words[index * self.width..][..self.width], block_error: self.block_error }
    }

    /// The most that a row's squared length can be, over its scale squared.
    pub fn most_square(&self) -> f32 {
        self.origin.len().div_ceil(BLOCK) as f32 * (1u32 << 30) as f32
    }

    /// Whether no row is too far from the origin to have bounds.
    pub fn is_in_range(&self) -> bool {
        self.words.chunks_exact(self.width).all(|words| !words[1].0.contains(&f32::NEG_INFINITY.to_bits()))
    }
}

/// Writes one tile of a sketch. A row that is out of range gets zeros, and a square of −∞, which makes every
/// lower bound −∞.
fn quantize(tile: Tile, origin: &[f64], words: &mut [Words]) {
    vectorized!(simd => {
        let zero = Lanes::splat(simd, 0.0);
        // Each row's squared length, and that of its longest block.
        let (mut total, mut longest) = (zero, zero);
        for (columns, origin) in tile.0.chunks(BLOCK).zip(origin.chunks(BLOCK)) {
            let [squares] = Tile(columns).distances(simd, Norm::Squared, [origin]);
            (total, longest) = (total + squares, longest.max(squares));
        }
        let in_range = total.lt(Lanes::splat(simd, MOST_SQUARE));
        let squares = total * Lanes::splat(simd, 1.0 - f64::from(ROUNDING));
        words[1] = to_words(in_range.select(squares, Lanes::splat(simd, f64::NEG_INFINITY)).narrow());

        // The scale gives the longest block a length of `LENGTH`, so that no value overflows 16 bits.
        let (mut scales, mut factors) = (in_range.select(longest, zero).narrow(), [f32x16::splat(simd, 0.0); 2]);
        for (scale, factor) in scales.iter_mut().zip(&mut factors) {
            *scale = (scale.sqrt() * (1.0 / LENGTH) as f32).max(LEAST_SCALE as f32);
            *factor = f32x16::splat(simd, 1.0) / *scale;
        }
        words[0] = to_words(scales);
        let factors = in_range.select(Lanes::widen(factors), zero);
        // Two columns share a word, which is how the multiply-add of 16-bit pairs wants them.
        for ((columns, origin), words) in tile.0.chunks(2).zip(origin.chunks(2)).zip(&mut words[2..]) {
            let low = round_offsets(simd, &columns[0], origin[0], factors);
            let high = if columns.len() > 1 { round_offsets(simd, &columns[1], origin[1], factors) } else { [u32x16::splat(simd, 0); 2] };
            for half in 0..2 {
                ((low[half] & 0xffff) | (high[half] << 16)).store_slice(&mut words.0[16 * half..][..16]);
            }
        }
    });
}

/// The nearest integers to (`column` − `origin`) × `factors`.
#[inline(always)]
fn round_offsets<S: Simd>(simd: S, column: &Column, origin: f64, factors: Lanes<S>) -> [u32x16<S>; 2] {
    // Adding this leaves the nearest integer in the low bits.
    const SHIFT: f64 = 1.5 * (1u64 << 52) as f64;
    let offsets = Lanes::load(simd, column) - Lanes::splat(simd, origin);
    let [a, b, c, d] = (offsets * factors + Lanes::splat(simd, SHIFT)).vectors();
    [a.bitcast::<u64x8<S>>().narrow(b.bitcast()), c.bitcast::<u64x8<S>>().narrow(d.bitcast())]
}

#[inline(always)]
fn to_words<S: Simd>([low, high]: Halves<S>) -> Words {
    bytemuck::cast([low.to_array(), high.to_array()])
}

impl Words {
    #[inline(always)]
    fn halves<S: Simd, T: SimdBase<S, ByteVector = <u32x16<S> as SimdBase<S>>::ByteVector>>(
        &self,
        simd: S,
    ) -> [T; 2] {
        [u32x16::from_slice(simd, &self.0[..16]).bitcast(), u32x16::from_slice(simd, &self.0[16..]).bitcast()]
    }
}

impl SketchTile<'_> {
    /// Prefetches for a loop over the tiles in order. Only the start is needed: the hardware follows a long row.
    #[inline(always)]
    pub fn read_ahead<S: Simd>(self, simd: S) {
        self.words.iter().take(12).for_each(|words| read_ahead(simd, words));
    }

    #[inline(always)]
    pub fn scales<S: Simd>(self, simd: S) -> Halves<S> {
        self.words[0].halves(simd)
    }

    #[inline(always)]
    pub fn scale(self, lane: usize) -> f32 {
        f32::from_bits(self.words[0].0[lane])
    }

    /// The rows' squared lengths, less [`ROUNDING`] of them.
    #[inline(always)]
    pub fn squares<S: Simd>(self, simd: S) -> Halves<S> {
        self.words[1].halves(simd)
    }

    /// Calls `visit`, in order, with each of the first `count` lanes of `others` and its scores against this
    /// tile's rows. It works in groups, and so may visit a few lanes more.
    ///
    /// The score of a row x against another y is a lower bound on ‖y‖² − 2·x·y. It ranks the others for one row,
    /// and added to [`Self::squares`] it is at most the squared distance. It falls short of that by at most
    /// 4 × [`Sketch::error`] × both scales, and twice [`ROUNDING`] of both squared lengths. The 4 is the 2 of
    /// 2·x·y times twice the error, which is allowed for in advance and may also fall the other way.
    #[inline(always)]
    pub fn each_score<S: Simd>(
        self,
        simd: S,
        others: Self,
        count: usize,
        visit: impl FnMut(usize, Halves<S>),
    ) {
        // Long rows are worth sharing a load among eight, where there are the registers for it.
        if S::f32s::LEN < 16 {
            self.each_score_by::<S, 2, true>(simd, others, count, visit);
        } else if self.words.len() > 2 + BLOCK / 2 {
            self.each_score_by::<S, 8, true>(simd, others, count, visit);
        } else {
            self.each_score_by::<S, 4, false>(simd, others, count, visit);
        }
    }

    /// Scores `N` of the others at a time. Without `MAY_BE_LONG` rows have one block, and the loop over more is dropped.
    #[inline(always)]
    #[expect(clippy::disallowed_methods, reason = "the error allows for either rounding")]
    fn each_score_by<S: Simd, const N: usize, const MAY_BE_LONG: bool>(
        self,
        simd: S,
        others: Self,
        count: usize,
        mut visit: impl FnMut(usize, Halves<S>),
    ) {
        let [low, high] = self.scales(simd);
        let (factors, width) = ([low * -2.0, high * -2.0], self.words.len());
        let others = &others.words[..width];
        for group in 0..count.min(LANES).div_ceil(N) {
            let first = group * N;
            let mut products = self.products::<S, N>(simd, others, first, 2..width.min(2 + BLOCK / 2));
            for start in (2 + BLOCK / 2..if MAY_BE_LONG { width } else { 0 }).step_by(BLOCK / 2) {
                let more = self.products::<S, N>(simd, others, first, start..width.min(start + BLOCK / 2));
                for (sums, more) in products.iter_mut().zip(more) {
                    *sums = [sums[0] + more[0], sums[1] + more[1]];
                }
            }
            for (lane, [low, high]) in (first..).zip(products) {
                let (scale, square) =
                    (f32::from_bits(others[0].0[lane % LANES]), f32::from_bits(others[1].0[lane % LANES]));
                visit(
                    lane % LANES,
                    [(low * factors[0]).mul_add(scale, square), (high * factors[1]).mul_add(scale, square)],
                );
            }
        }
    }

    /// Upper bounds on the integer dot products, over one block's `pairs`, with the `N` of `others` from lane `first`.
    #[inline(always)]
    fn products<S: Simd, const N: usize>(
        self,
        simd: S,
        others: &[Words],
        first: usize,
        pairs: std::ops::Range<usize>,
    ) -> [Halves<S>; N] {
        // Starting from the greatest error makes each product an upper bound, and so each score a lower one.
        let mut sums = [[i32x16::splat(simd, self.block_error); 2]; N];
        for (own, others) in self.words[pairs.clone()].iter().zip(&others[pairs]) {
            let [low, high]: [i16x32<S>; 2] = own.halves(simd);
            // The `%` and the `/` change nothing, but remove a bounds check.
            for (sums, &pair) in sums.iter_mut().zip(&others.0[first % LANES / N * N..][..N]) {
                let pair: i16x32<S> = u32x16::splat(simd, pair).bitcast();
                *sums = [sums[0] + low.pairwise_dot_product(pair), sums[1] + high.pairwise_dot_product(pair)];
            }
        }
        let mut products = [[f32x16::splat(simd, 0.0); 2]; N];
        for (products, [low, high]) in products.iter_mut().zip(sums) {
            *products = [low.to_float(), high.to_float()];
        }
        products
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows, wide_rows};

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn bounds_hold_the_exact_distance(
            rows in prop_oneof![any_rows(32..33), wide_rows(32..33)],
            unit in prop::sample::select(vec![1.0, 1e-140, 1e-22, 1e-17, 1e13, 1e15, 1e139]),
            outlier in prop::sample::select(vec![1.0, 1e6]),
        ) {
            let mut rows = rows * unit;
            rows.row_mut(5).mapv_inplace(|value| value * outlier);
            let points = Points::of(&rows);
            let (sketch, mut bounds) = (Sketch::new(points), Vec::new());
            let tile = sketch.tile(0);
            vectorized!(simd => tile.each_score(simd, tile, LANES, |_, scores| {
                bounds.push((Lanes::widen(scores) + Lanes::widen(tile.squares(simd))).to_column().0);
            }));
            let square = |row: usize| Norm::Squared.between(points.row(row), &sketch.origin);
            for (a, b) in (0..LANES).flat_map(|a| (0..LANES).map(move |b| (a, b))) {
                let exact = Norm::Squared.between(points.row(a), points.row(b));
                let slack = f64::from(4.0 * sketch.error * tile.scale(a) * tile.scale(b))
                    + 2.0 * f64::from(ROUNDING) * (square(a) + square(b));
                prop_assert!(bounds[a][b] <= exact);
                prop_assert!(square(a).max(square(b)) >= MOST_SQUARE || exact <= bounds[a][b] + slack);
            }
        }
    }
}
