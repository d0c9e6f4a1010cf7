//! Labels with margins, from the sketch or from the exact rows.
//!
//! A row's margin is the way from its nearest centre to its second. It keeps its cluster until the
//! centres have moved by that much (Hamerly, 2010). HamerlyBounds are rounded down, and moves up.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use crate::numeric::distances::sketch::{Halves, ROUNDING, Sketch, SketchTile};
use crate::numeric::simd::{LANES, Lanes, Tile, vectorized};
use crate::numeric::{Norm, Points};

/// A label chunks 32 bits with the upper half of its centre's scale.
pub const MOST_CENTERS: usize = 1 << 16;

/// Single precision cannot hold every margin, so they are cut to this range.
const MOST_MARGIN: f32 = 1e30;
const UNDERFLOW: f32 = 1e-37;

/// The labels of a tile's rows.
pub type Labels = [i32; LANES];

/// The most that a margin shrinks when the centres go from `old` to `new`. At worst a row's own
/// centre moves away from it, and another toward it.
pub fn shrinkage(old: Points, new: Points) -> f64 {
    let (mut longest, mut second) = (0.0_f64, 0.0_f64);
    vectorized!(_ => for (old, new) in old.rows().zip(new.rows()) {
        let moved = Norm::Euclidean.between(old, new);
        (longest, second) = (longest.max(moved), second.max(longest.min(moved)));
    });
    (longest + second) * (1.0 + f64::from(ROUNDING))
}

/// The total shrinkage at which rows with these `margins` now, at `drift`, must be looked at again.
#[inline(always)]
pub fn expiry<S: Simd>([low, high]: Halves<S>, drift: f32) -> [f32; LANES] {
    let [low, high] =
        [low.min(MOST_MARGIN) + drift.min(MOST_MARGIN), high.min(MOST_MARGIN) + drift.min(MOST_MARGIN)];
    bytemuck::cast([
        (low * (1.0 - ROUNDING) - UNDERFLOW).to_array(),
        (high * (1.0 - ROUNDING) - UNDERFLOW).to_array(),
    ])
}

/// The exact labels of a tile's rows, and their expiry.
pub fn measure(tile: Tile, centers: Points, drift: f32) -> (Labels, [f32; LANES]) {
    vectorized!(simd => {
        let ([labels, _], [nearest, second]) = tile.two_nearest(simd, Norm::Euclidean, centers);
        (labels, expiry((second * Lanes::splat(simd, 1.0 - 1e-9) - nearest).narrow(), drift))
    })
}

/// The centres, sketched as the rows are.
pub struct SketchedCenters {
    sketch: Sketch,
    /// Each centre's label, under its scale rounded up. One choice among lanes then carries both.
    tags: Vec<[u32; LANES]>,
    count: usize,
    /// The most that a centre's squared length can be, over its scale squared.
    length: f32,
}

impl SketchedCenters {
    /// `None` if one is too far from the rows.
    pub fn new(rows: &Sketch, centers: Points) -> Option<Self> {
        let sketch = rows.alike(centers);
        let tag = |center: usize| {
            (sketch.tile(center / LANES).scale(center % LANES).to_bits() | 0xffff) + 1 + center as u32
        };
        let tags = (0..centers.len())
            .step_by(LANES)
            .map(|first| std::array::from_fn(|lane| tag(first + lane)))
            .collect();
        let (count, length) = (centers.len(), sketch.most_square());
        sketch.is_in_range().then_some(Self { sketch, tags, count, length })
    }

    /// The likely labels of some rows, a bit for each that is sure, and the margins of those.
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, rows: SketchTile) -> (Labels, u32, Halves<S>) {
        let infinity = [f32x16::splat(simd, f32::INFINITY); 2];
        let (mut best, mut least, mut next) = ([u32x16::splat(simd, 0); 2], infinity, infinity);
        for (index, tags) in self.tags.iter().enumerate() {
            rows.each_score(
                simd,
                self.sketch.tile(index),
                self.count - index * LANES,
                #[inline(always)]
                |lane, scores| {
                    let tag = u32x16::splat(simd, tags[lane]);
                    for half in 0..2 {
                        best[half] = scores[half].simd_lt(least[half]).select(tag, best[half]);
                        next[half] = next[half].min(scores[half].max(least[half]));
                        least[half] = least[half].min(scores[half]);
                    }
                },
            );
        }
        let (mut labels, mut sure, mut margins) = ([0; LANES], 0, infinity);
        let (scales, squares) = (rows.scales(simd), rows.squares(simd));
        for half in 0..2 {
            let (scale, next): (f32x16<S>, _) = (best[half].bitcast(), next[half].min(MOST_MARGIN));
            let slack = scale
                * (scales[half] * (4.0 * self.sketch.error) + scale * (2.0 * ROUNDING * self.length))
                + squares[half].abs() * (2.0 * ROUNDING);
            // This is at most a² − b² for the two nearest distances, and a − b is at least that over 2a.
            let gap = next - least[half] - slack;
            sure |= (gap.simd_gt(0.0).to_bitmask() as u32) << (16 * half);
            margins[half] = gap * half_inverse_root(squares[half] + next);
            (best[half] & 0xffff).bitcast::<i32x16<S>>().store_slice(&mut labels[16 * half..][..16]);
        }
        (labels, sure, margins)
    }
}

/// At most 1 / (2·√`value`), and within a tenth of it. Halving a number's bits halves its exponent.
#[inline(always)]
fn half_inverse_root<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    (u32x16::splat(value.simd, 0x5eaf_0000) - (value.bitcast::<u32x16<S>>() >> 1)).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_inverse_root_is_a_close_lower_bound() {
        for value in
            (0..4000).map(|step| 1.0 + step as f32 / 1000.0).flat_map(|it| [it, it * 1e-30, it * 1e29])
        {
            let chunk =
                vectorized!(simd => half_inverse_root(f32x16::splat(simd, value))[0]) * 2.0 * value.sqrt();
            assert!((0.9..0.9999).contains(&chunk), "{value} {chunk}");
        }
    }
}
