//! A distance matrix between clusters, updated by the recurrence of Lance and Williams (1967).
//!
//! When clusters a and b merge, the distance from the result to any c follows from d(a, c), d(b, c), d(a, b) and
//! the sizes, so the rows are never read again.
//!
//! Invariant: the cell of two live slots holds the linkage distance of their clusters, squared for Ward and
//! centroid. The merged cluster takes the lower slot. Cells of a dead slot hold rubbish, and its size is 0.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::merging::{Clusters, NearestOfMany, NearestOfOne};
use crate::numeric::neighbors::{Link, Neighbor};
use crate::numeric::simd::vectorized;
use crate::numeric::{Deadline, pages};
use crate::{Error, Result};

/// The rows of the matrix that are interleaved. Half of a cluster's distances lie down a column, and this way
/// a cache line holds eight of them in place of one.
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
        let len = strip_start(count.div_ceil(STRIP));
        pages::try_filled(Cells([0.0; STRIP]), len).map(Self).ok_or_else(|| {
            let size = format!("{:.0} GB", len as f64 * size_of::<Cells>() as f64 / 1e9);
            Error::new(format!("there is no memory for the distances between {count} clusters ({size})"))
                .help("use fewer rows; below 100 columns, `linkage: ward` and `single` keep no matrix")
        })
    }

    /// The `distance` of each pair of `count` clusters. The first of a pair is the later.
    pub fn from_fn(count: usize, distance: impl Fn(usize, usize) -> f64) -> Result<Self> {
        let mut cells = Self::new(count)?;
        for row in 0..count {
            (0..row).for_each(|column| *cells.get_mut(row, column) = distance(row, column));
        }
        Ok(cells)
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
        self.0[strip_start(row / STRIP) + column].0[row % STRIP]
    }

    #[inline(always)]
    fn get_mut(&mut self, a: usize, b: usize) -> &mut f64 {
        let (row, column) = (a.max(b), a.min(b));
        &mut self.0[strip_start(row / STRIP) + column].0[row % STRIP]
    }
}

/// The index of a strip's first column. Strip s has 8·(s + 1) columns.
#[inline(always)]
fn strip_start(strip: usize) -> usize {
    strip * (strip + 1) * (STRIP / 2)
}

/// The forms of the recurrence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LanceWilliams {
    /// The smaller of the two distances.
    Single,
    /// The larger.
    Complete,
    /// Their weighted mean: average (UPGMA) and weighted (WPGMA) linkage.
    Average,
    /// The squared distance between centres: centroid (UPGMC) and median (WPGMC) linkage.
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
        for (size, &cluster) in padded.as_flattened_mut().iter_mut().zip(&clusters) {
            *size = sizes[cluster];
        }
        let sizes = padded.as_flattened();
        if formula == LanceWilliams::Ward {
            // Ward's distance is 2·|a|·|b| / (|a| + |b|) times the square, which changes nothing for two single
            // rows. Each remaining pair is scaled once: `b < a` keeps a pair of larger clusters from a second time.
            for a in (0..count).filter(|&a| sizes[a] > 1.0) {
                for b in (0..count).filter(|&b| sizes[b] == 1.0 || b < a) {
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

    /// Splits the other clusters by how their distances to `slot` are stored. Up to the end of its own strip they
    /// are read one by one: a range of `live`. Beyond it they come eight at a time: a range of `live_strips`.
    fn split_live(&self, slot: usize) -> (Range<usize>, Range<usize>) {
        let near = self.live.partition_point(|&other| other / STRIP <= slot / STRIP);
        (0..near, self.live_strips.partition_point(|&strip| strip <= slot / STRIP)..self.live_strips.len())
    }

    /// For each other live slot c, sets d(kept, c) to `merged(d(kept, c), d(gone, c), size of c)`.
    #[inline(always)]
    fn update(&mut self, kept: usize, gone: usize, merged: impl Fn(f64, f64, f64) -> f64) {
        let (slots, strips) = self.split_live(gone);
        for &slot in self.live[slots].iter().filter(|&&slot| slot != kept) {
            let (other, own) = (self.distances.get(gone, slot), self.distances.get_mut(kept, slot));
            *own = merged(*own, other, self.sizes.as_flattened()[slot]);
        }
        for &strip in &self.live_strips[strips] {
            let cells = &mut self.distances.0[strip_start(strip)..];
            let (Cells(mut own), Cells(other), sizes) = (cells[kept], cells[gone], self.sizes[strip]);
            // Dead rows are updated too, so that the loop has no branch and becomes vector code.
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
        let (slots, strips) = self.split_live(own);
        for &slot in self.live[slots].iter().filter(|&&slot| slot != own) {
            let distance = self.distances.get(own, slot);
            if distance < nearest.distance {
                nearest = Neighbor { distance, index: slot };
            }
        }
        vectorized!(simd => {
            // Each lane keeps the least distance to a live slot in its row of the strips, and which strip had it.
            let infinity = f64x8::splat(simd, f64::INFINITY);
            let (mut least, mut least_strips) = (infinity, infinity);
            for &strip in &self.live_strips[strips] {
                let distances = f64x8::load_array_ref(simd, &self.distances.0[strip_start(strip) + own].0);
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
        // From the slot back to its cluster. The last cluster left has no neighbour, and keeps `NONE`.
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
        // A strip with no live row is left out of all later passes.
        if self.sizes[gone / STRIP] == [0.0; STRIP] {
            self.live_strips.retain(|&strip| strip != gone / STRIP);
        }
        // The weight of `gone` in the merged cluster.
        let share = if self.by_size { b / (a + b) } else { 0.5 };
        // By Stewart's theorem, the squared distance to the merged centre is this much less than the
        // weighted mean of the two squares.
        let inward = share * (1.0 - share) * distance;
        vectorized!(_ => match self.formula {
            LanceWilliams::Single => self.update(kept, gone, |ac, bc, _| -larger(-ac, -bc)),
            LanceWilliams::Complete => self.update(kept, gone, |ac, bc, _| larger(ac, bc)),
            LanceWilliams::Average => self.update(kept, gone, |ac, bc, _| ac + share * (bc - ac)),
            LanceWilliams::Centroid => self.update(kept, gone, |ac, bc, _| larger(ac + share * (bc - ac) - inward, 0.0)),
            LanceWilliams::Ward => self.update(kept, gone, |ac, bc, c| ((a + c) * ac + (b + c) * bc - c * distance) / (a + b + c)),
        });
    }
}

/// `f64::max` without its care for NaN, so that it compiles to one instruction.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
