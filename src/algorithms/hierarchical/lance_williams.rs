//! A condensed matrix of the distances between clusters.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::merging::{Clusters, NearestOfMany, NearestOfOne};
use crate::numeric::neighbors::{Link, Neighbor};
use crate::numeric::simd::vectorized;
use crate::numeric::{Deadline, pages};
use crate::{Error, Result};

/// The rows that are stored side by side, so that one cache line serves them all in a walk down a column.
pub(super) const STRIP: usize = 8;

/// One column of one strip.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Cells(pub [f64; STRIP]);

/// The cells below the diagonal of a square matrix, in strips of rows. A strip lies column by column.
pub(super) struct Condensed(Vec<Cells>);

impl Condensed {
    /// Zeros for each pair of `count` clusters.
    pub fn new(count: usize) -> Result<Self> {
        let len = start(count.div_ceil(STRIP));
        pages::try_filled(Cells([0.0; STRIP]), len).map(Self).ok_or_else(|| {
            let size = format!("{:.0} GB", len as f64 * size_of::<Cells>() as f64 / 1e9);
            Error::new(format!("there is no memory for the distances between {count} clusters ({size})"))
                .help("use fewer rows; below 100 columns, `linkage: ward` and `single` keep no matrix")
        })
    }

    /// The strips in order. Each runs to the column of its last row.
    pub fn strips(&mut self) -> Vec<&mut [Cells]> {
        let mut rest = self.0.as_mut_slice();
        (1..).map_while(|strips| rest.split_off_mut(..strips * STRIP)).collect()
    }

    /// The cell of two different clusters.
    #[inline(always)]
    fn get(&self, a: usize, b: usize) -> f64 {
        let (row, column) = (a.max(b), a.min(b));
        self.0[start(row / STRIP) + column].0[row % STRIP]
    }

    #[inline(always)]
    fn get_mut(&mut self, a: usize, b: usize) -> &mut f64 {
        let (row, column) = (a.max(b), a.min(b));
        &mut self.0[start(row / STRIP) + column].0[row % STRIP]
    }
}

#[inline(always)]
fn start(strip: usize) -> usize {
    strip * (strip + 1) * (STRIP / 2)
}

/// How a merged cluster's distance to a third follows from those of its parts (Lance and Williams, 1967).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LanceWilliams {
    Single,
    Complete,
    /// Their weighted mean.
    Average,
    /// The squared distance between centres.
    Centroid,
    /// Twice the growth of the sum of squares.
    Ward,
}

/// Clusters whose distances are all stored.
pub(super) struct DistanceMatrix {
    distances: Condensed,
    formula: LanceWilliams,
    /// Whether the parts of a merge weigh by their sizes, or equally.
    by_size: bool,
    /// The cluster in each slot of the triangle, ascending.
    clusters: Vec<usize>,
    /// The rows in each slot's cluster. A slot that has been merged away has none.
    sizes: Vec<[f64; STRIP]>,
    /// The slots that have not been merged away, and the strips that hold any. Both ascend.
    live: Vec<usize>,
    live_strips: Vec<usize>,
}

impl DistanceMatrix {
    /// For [`LanceWilliams::Ward`], `distances` are the squared ones between the clusters' centres.
    pub(super) fn new(
        mut distances: Condensed,
        formula: LanceWilliams,
        by_size: bool,
        clusters: Vec<usize>,
        sizes: &[f64],
    ) -> Self {
        let count = clusters.len();
        let mut padded = vec![[0.0; STRIP]; count.div_ceil(STRIP)];
        padded
            .as_flattened_mut()
            .iter_mut()
            .zip(&clusters)
            .for_each(|(size, &cluster)| *size = sizes[cluster]);
        let sizes = padded.as_flattened();
        if formula == LanceWilliams::Ward && sizes.iter().any(|&size| size > 1.0) {
            for (a, b) in (0..count).filter(|&a| sizes[a] > 1.0).flat_map(|a| (0..count).map(move |b| (a, b)))
            {
                if sizes[b] == 1.0 || b < a {
                    *distances.get_mut(a, b) /= 0.5 / sizes[a] + 0.5 / sizes[b];
                }
            }
        }
        let (live, live_strips) = ((0..count).collect(), (0..padded.len()).collect());
        Self { distances, formula, by_size, clusters, sizes: padded, live, live_strips }
    }

    fn slot(&self, cluster: usize) -> usize {
        self.clusters.partition_point(|&other| other < cluster)
    }

    /// The positions in `live` of the slots up to the end of a slot's strip, and those in `live_strips` of
    /// the later strips, in which its cells lie side by side.
    fn parted_at(&self, slot: usize) -> (Range<usize>, Range<usize>) {
        let near = self.live.partition_point(|&other| other / STRIP <= slot / STRIP);
        (0..near, self.live_strips.partition_point(|&strip| strip <= slot / STRIP)..self.live_strips.len())
    }

    /// Sets the distance from `kept` to each other slot to `merged` of it, that from `gone`, and the slot's size.
    #[inline(always)]
    fn update(&mut self, kept: usize, gone: usize, merged: impl Fn(f64, f64, f64) -> f64) {
        let (slots, strips) = self.parted_at(gone);
        for &slot in self.live[slots].iter().filter(|&&slot| slot != kept) {
            let (other, own) = (self.distances.get(gone, slot), self.distances.get_mut(kept, slot));
            *own = merged(*own, other, self.sizes.as_flattened()[slot]);
        }
        for &strip in &self.live_strips[strips] {
            let cells = &mut self.distances.0[start(strip)..];
            let (Cells(mut own), Cells(other), sizes) = (cells[kept], cells[gone], self.sizes[strip]);
            for row in 0..STRIP {
                own[row] = merged(own[row], other[row], sizes[row]);
            }
            cells[kept] = Cells(own);
        }
    }
}

impl NearestOfOne for DistanceMatrix {
    fn nearest(&self, cluster: usize) -> Neighbor {
        let (own, mut nearest) = (self.slot(cluster), Neighbor::NONE);
        let (slots, strips) = self.parted_at(own);
        for &slot in self.live[slots].iter().filter(|&&slot| slot != own) {
            let distance = self.distances.get(own, slot);
            if distance < nearest.distance {
                nearest = Neighbor { distance, index: slot };
            }
        }
        vectorized!(simd => {
            let infinity = f64x8::splat(simd, f64::INFINITY);
            let (mut least, mut least_strips) = (infinity, infinity);
            for &strip in &self.live_strips[strips] {
                let distances = f64x8::load_array_ref(simd, &self.distances.0[start(strip) + own].0);
                let nearer = distances.simd_lt(least) & f64x8::load_array_ref(simd, &self.sizes[strip]).simd_gt(0.0);
                least = nearer.select(distances, least);
                least_strips = nearer.select(f64x8::splat(simd, strip as f64), least_strips);
            }
            for (row, (distance, strip)) in least.to_array().into_iter().zip(least_strips.to_array()).enumerate() {
                if strip.is_finite() {
                    nearest.offer(distance, strip as usize * STRIP + row);
                }
            }
        });
        Neighbor { index: self.clusters.get(nearest.index).copied().unwrap_or(nearest.index), ..nearest }
    }
}

impl NearestOfMany for DistanceMatrix {
    fn nearest_of_each(&self, _: &[usize], asked: &[usize], deadline: Deadline) -> Result<Vec<Neighbor>> {
        asked.iter().map(|&cluster| deadline.check().map(|()| self.nearest(cluster))).collect()
    }
}

impl Clusters for DistanceMatrix {
    fn merge(&mut self, Link { low, high, distance }: Link) {
        let (kept, gone, sizes) = (self.slot(low), self.slot(high), self.sizes.as_flattened_mut());
        let (a, b) = (sizes[kept], std::mem::take(&mut sizes[gone]));
        sizes[kept] += b;
        self.live.remove(self.live.partition_point(|&slot| slot < gone));
        if self.sizes[gone / STRIP] == [0.0; STRIP] {
            self.live_strips.retain(|&strip| strip != gone / STRIP);
        }
        let share = if self.by_size { b / (a + b) } else { 0.5 };
        let (larger, inward) = (|a: f64, b: f64| if a > b { a } else { b }, share * (1.0 - share) * distance);
        vectorized!(_ => match self.formula {
            LanceWilliams::Single => self.update(kept, gone, |own, other, _| -larger(-own, -other)),
            LanceWilliams::Complete => self.update(kept, gone, |own, other, _| larger(own, other)),
            LanceWilliams::Average => self.update(kept, gone, |own, other, _| own + share * (other - own)),
            LanceWilliams::Centroid => self.update(kept, gone, |own, other, _| larger(own + share * (other - own) - inward, 0.0)),
            LanceWilliams::Ward => self.update(kept, gone, |own, other, c| ((a + c) * own + (b + c) * other - c * distance) / (a + b + c)),
        });
    }
}
