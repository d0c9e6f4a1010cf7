//! Labels and margins for Hamerly's bounds, from the exact rows or from the sketch.
//!
//! A row's margin is its distance to the second nearest centre, less that to the nearest. Invariant: margins and
//! expiries are rounded down and moves are rounded up, so rounding can only cause a needless search.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use crate::numeric::distances::sketch::{Halves, ROUNDING, Sketch, SketchTile};
use crate::numeric::simd::{LANES, Lanes, Tile, vectorized};
use crate::numeric::{Norm, Points};

/// A label must fit the lower 16 bits of a tag: see [`SketchedCenters`].
pub const MOST_CENTERS: usize = 1 << 16;

/// Single precision cannot hold every margin, so they are cut to this range.
const MOST_MARGIN: f32 = 1e30;
/// Subtracted for margins so small that a relative allowance for rounding would vanish.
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

/// The drift at which rows must be searched again, given their margins at the present `drift`.
#[inline(always)]
pub fn expiry<S: Simd>([low, high]: Halves<S>, drift: f32) -> [f32; LANES] {
    // Both terms are capped, so that their sum cannot overflow to an expiry that never comes.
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
        // The factor covers the rounding of the two distances, which may nearly cancel.
        (labels, expiry((second * Lanes::splat(simd, 1.0 - 1e-9) - nearest).narrow(), drift))
    })
}

/// The centres, sketched as the rows are.
pub struct SketchedCenters {
    sketch: Sketch,
    /// For each centre, its scale rounded up to the upper 16 bits of an `f32`, and its label in the lower 16.
    /// One `select` then keeps track of both.
    tags: Vec<[u32; LANES]>,
    count: usize,
    /// The most that a centre's squared length can be, over its scale squared.
    length: f32,
}

impl SketchedCenters {
    /// `None` if one is too far from the rows.
    pub fn new(rows: &Sketch, centers: Points) -> Option<Self> {
        let sketch = rows.alike(centers);
        let mut tags = vec![[0; LANES]; centers.len().div_ceil(LANES)];
        for (center, tag) in tags.as_flattened_mut().iter_mut().enumerate() {
            let scale = sketch.tile(center / LANES).scale(center % LANES);
            *tag = (scale.to_bits() | 0xffff) + 1 + center as u32;
        }
        let (count, length) = (centers.len(), sketch.most_square());
        sketch.is_in_range().then_some(Self { sketch, tags, count, length })
    }

    /// Searches a tile of the sketch. Returns the likely labels, a bit for each that is certain, and lower
    /// bounds on the margins of those.
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, rows: SketchTile) -> (Labels, u32, Halves<S>) {
        let infinity = [f32x16::splat(simd, f32::INFINITY); 2];
        // For each row: the tag of the centre with the least score, that score, and the second least.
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
            // How far the least score can lie below the truth, as `SketchTile::each_score` states it.
            let slack = scale
                * (scales[half] * (4.0 * self.sketch.error) + scale * (2.0 * ROUNDING * self.length))
                + squares[half].abs() * (2.0 * ROUNDING);
            // With b the distance to the chosen centre and a the bound on that to any other, `gap` is at most
            // a² − b². If it is positive the choice is right, and the margin a − b is at least gap / 2a.
            let gap = next - least[half] - slack;
            sure |= (gap.simd_gt(0.0).to_bitmask() as u32) << (16 * half);
            margins[half] = gap * half_inverse_root(squares[half] + next);
            (best[half] & 0xffff).bitcast::<i32x16<S>>().store_slice(&mut labels[16 * half..][..16]);
        }
        (labels, sure, margins)
    }
}

/// At most 1 / (2·√`value`), and within a tenth of it. This is the first guess of the fast inverse square root:
/// halving a float's bits halves its exponent. The constant is chosen so that it never overshoots.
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
            let share =
                vectorized!(simd => half_inverse_root(f32x16::splat(simd, value))[0]) * 2.0 * value.sqrt();
            assert!((0.9..0.9999).contains(&share), "{value} {share}");
        }
    }
}
