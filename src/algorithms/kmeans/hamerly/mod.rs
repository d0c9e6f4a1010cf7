//! The assignment step of k-means, with Hamerly's bounds (Hamerly, 2010).
//!
//! Hamerly keeps an upper bound on a row's distance to its own centre, and a lower bound on that to any other.
//! Only their difference matters, and we call it the row's *margin*. When the centres move, no margin shrinks by
//! more than the two longest moves. The sum of that over all iterations is the *drift*. So a row stores one
//! number, its *expiry*: the drift at which its margin may have run out. No pass is needed to loosen the bounds.
//!
//! Invariant: while the drift is below a row's expiry, its label is that of its nearest centre.
//!
//! Expired rows are searched in a [`Sketch`], and exactly where that cannot tell. Small data is searched in full.
//! Either way the labels are those of a plain search.

mod chunk;
mod margins;

use std::cell::OnceCell;

use ndarray::Array2;

use self::chunk::{Chunk, ChunkUpdate, Filter};
use self::margins::{Labels, MOST_CENTERS, SketchedCenters};
use crate::numeric::distances::sketch::Sketch;
use crate::numeric::distances::steps_per_tile;
use crate::numeric::simd::LANES;
use crate::numeric::{ClusterSums, Points, Tiles, parallel};

/// A full search of fewer steps than this takes less time than the bounds would save.
const LEAST_FILTERED_WORK: usize = 1 << 19;

/// The steps to see that a tile can be skipped.
const STEPS_TO_SKIP: usize = 100;

/// About this many margins expire for each row that moves.
const EXPIRED_PER_MOVE: usize = 30;

/// The rows, with their tiles and their sketch. Each is built on first use, and shared by all starts.
pub struct Layouts<'a> {
    points: Points<'a>,
    tiles: OnceCell<Tiles>,
    sketch: OnceCell<Sketch>,
}

impl<'a> Layouts<'a> {
    pub fn new(points: Points<'a>) -> Self {
        Self { points, tiles: OnceCell::new(), sketch: OnceCell::new() }
    }

    pub fn tiles(&self) -> &Tiles {
        self.tiles.get_or_init(|| Tiles::new(self.points))
    }
}

/// Each row's nearest centre, kept up to date as the centres move.
pub struct Assignment<'a> {
    rows: &'a Layouts<'a>,
    labels: Vec<Labels>,
    /// `None` for small data, which is searched in full.
    bounds: Option<HamerlyBounds>,
}

struct HamerlyBounds {
    /// The centres at the last update.
    centers: Array2<f64>,
    /// The most that any margin can have shrunk, over all updates so far.
    drift: f64,
    /// The drift at which each row must be looked at again.
    expiry: Vec<[f32; LANES]>,
    /// The steps that the last update took.
    spent: usize,
    /// The rows that it moved.
    moved: usize,
}

impl<'a> Assignment<'a> {
    /// Gives each row the label of the nearest of `centers`, by Euclidean distance.
    pub fn new(rows: &'a Layouts<'a>, centers: Points) -> Self {
        let (tiles, work) = (rows.points.len().div_ceil(LANES), steps_per_tile(centers));
        let is_large = tiles * work >= LEAST_FILTERED_WORK && tiles >= 16 && centers.len() <= MOST_CENTERS;
        let bounds = is_large.then(|| HamerlyBounds {
            centers: centers.view().to_owned(),
            drift: 0.0,
            expiry: parallel::zeros(tiles),
            spent: tiles * work,
            moved: rows.points.len(),
        });
        let mut assignment = Self { rows, labels: parallel::zeros(tiles), bounds };
        assignment.search(centers, None);
        assignment
    }

    /// Relabels the rows for new `centers`, keeps the clusters' `sums` up to date, and says how many rows moved.
    pub fn update(&mut self, centers: Points, sums: &mut ClusterSums) -> usize {
        let updates = self.search(centers, Some(sums));
        let moved = updates.iter().map(|update| update.moved).sum();
        // A chunk in which many rows moved has not listed them, since summing afresh is then quicker.
        if updates.iter().any(|update| update.moved > 0 && update.changes.is_none()) {
            *sums = ClusterSums::new(self.rows.points, self.labels(), centers.len());
        } else {
            for changes in updates.into_iter().filter_map(|update| update.changes) {
                sums.apply(changes);
            }
        }
        moved
    }

    /// Brings the labels up to date. `sums` are those of the old labels, or `None` if there are none yet.
    fn search(&mut self, centers: Points, sums: Option<&ClusterSums>) -> Vec<ChunkUpdate> {
        let (points, tiles) = (self.rows.points, self.labels.len());
        let Some(bounds) = &mut self.bounds else {
            return vec![
                Chunk::new(0, &mut self.labels, points, sums).search_all(self.rows.tiles(), centers),
            ];
        };
        bounds.drift += margins::shrinkage(Points::of(&bounds.centers), centers);
        bounds.centers.assign(&centers.view());
        let sketch = self.rows.sketch.get_or_init(|| Sketch::new(points));
        let (sketched, drift) = (SketchedCenters::new(sketch, centers), (bounds.drift as f32).next_up());
        let mut filter = Filter { sketch, centers, sketched: sketched.as_ref(), drift, uses_bounds: true };
        // In early iterations so many rows expire that it is quicker to search the whole sketch.
        let expired = bounds.moved * EXPIRED_PER_MOVE;
        filter.uses_bounds = expired * filter.steps_per_straggler() < tiles * filter.steps_per_tile();

        // The chunks depend on the shape alone, since their sums are added in order.
        let size = tiles.div_ceil(16).clamp(8, 512);
        let mut chunks: Vec<_> = self.labels.chunks_mut(size).zip(bounds.expiry.chunks_mut(size)).collect();
        let steps = (bounds.spent + tiles * STEPS_TO_SKIP) / chunks.len();
        let updates = parallel::map_chunks(&mut chunks, 1, steps, |index, chunk| {
            let (labels, expiry) = &mut chunk[0];
            Chunk::new(index * size, labels, points, sums).search_expired(filter, expiry)
        });
        // This update's work is the forecast for the next. After the first, every row counts as moved.
        bounds.spent = updates.iter().map(|update| update.spent).sum();
        bounds.moved = sums.map_or(points.len(), |_| updates.iter().map(|update| update.moved).sum());
        updates
    }

    /// Each row's label.
    pub fn labels(&self) -> &[i32] {
        &self.labels.as_flattened()[..self.rows.points.len()]
    }

    /// Puts a row in another cluster, until the next update.
    pub fn overrule(&mut self, row: usize, label: i32) {
        self.labels.as_flattened_mut()[row] = label;
        if let Some(bounds) = &mut self.bounds {
            bounds.expiry.as_flattened_mut()[row] = 0.0;
        }
    }

    /// Each row's label.
    pub fn into_labels(self) -> Vec<i32> {
        let mut labels = self.labels.into_flattened();
        labels.truncate(self.rows.points.len());
        labels
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows, naive_nearest, normal_rows};
    use crate::numeric::{Norm, Seed, normal};

    /// Moves the centres by each of `steps`, and holds every update against a plain search.
    /// Returns whether the filters were in use.
    fn follow(rows: &Array2<f64>, k: usize, steps: &[f64]) -> bool {
        let (points, mut rng) = (Points::of(rows), Seed::new(1).rng());
        let (layouts, mut centers) = (Layouts::new(points), points.slice(0..k).view().to_owned());
        let mut assignment = Assignment::new(&layouts, Points::of(&centers));
        for (index, step) in steps.iter().enumerate() {
            centers.mapv_inplace(|value| value + step * normal(&mut rng));
            if index + 1 == steps.len() {
                assignment.overrule(7, k as i32 - 1);
            }
            let before = assignment.labels().to_vec();
            let after = naive_nearest(points, Points::of(&centers), Norm::Squared).labels;
            let mut sums = ClusterSums::new(points, &before, k);
            let moved = assignment.update(Points::of(&centers), &mut sums);
            assert_eq!(moved, before.iter().zip(&after).filter(|(before, after)| before != after).count());
            assert_eq!(sums.sizes(), ClusterSums::new(points, &after, k).sizes());
            assert_eq!(assignment.labels(), after);
        }
        assignment.bounds.is_some()
    }

    const SLOWING: [f64; 10] = [0.3, 0.3, 0.3, 0.3, 0.01, 1e-3, 1e-3, 1e-4, 0.0, 1e-3];

    #[test]
    fn every_way_gives_the_labels_of_a_plain_search() {
        let rows = normal_rows(8300, 5);
        assert!(follow(&rows, 21, &SLOWING));
        assert!(follow(&normal_rows(600, 131), 35, &SLOWING));
        assert!(follow(&(&rows + 1e9), 21, &SLOWING));
        // Beyond the range of single precision, the sketch passes every row on.
        for unit in [1e100, 1e30, 1e14, 1e-17, 1e-30, 1e-100] {
            follow(&(&rows * unit), 21, &SLOWING.map(|step| step * unit));
        }
    }

    #[test]
    fn calls_too_close_for_the_sketch_go_to_the_exact_search() {
        // Each row is nearer to one of two centres by a part in 1e10.
        let rows = Array2::from_shape_fn((8300, 2), |(row, column)| match (row, column) {
            (..24, 0) => (row / 2) as f64,
            (..24, _) => (row % 2) as f64 * 2.0 - 1.0,
            (_, 0) => (row % 12) as f64,
            _ => ((row % 7) as f64 - 3.0) * 1e-10,
        });
        follow(&rows, 24, &[0.0; 5]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, ..testing::config() })]

        #[test]
        fn updates_count_exactly_the_changes(rows in prop_oneof![any_rows(30..300), any_rows(8200..8300)], k in 1..30usize) {
            follow(&rows, k, &[0.0, 0.0, 0.3, 0.3, 0.05, 1e-3, 1e-4, 0.0, 1e-3]);
        }
    }
}
