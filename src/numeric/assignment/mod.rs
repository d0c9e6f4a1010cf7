//! Each row's nearest centre, kept up to date as the centres move.
//!
//! There are three ways to update, and they give exactly the same labels: a full search, a search of
//! a single-precision [`Sketch`] that passes close calls on, and one that skips rows by their
//! [`Margins`]. Each update takes the way that looks cheapest.

mod chunk;
mod margins;
mod sketch;

use ndarray::Array2;

use self::chunk::{Chunk, Labels, Search};
use self::margins::Margins;
use self::sketch::Sketch;
use super::lanes::LANES;
use super::nearest::CHUNK;
use super::{NOISE, Points, Tiles, parallel};

/// Fewer tiles than this are searched in less time than it takes to choose a way.
const FEWEST_TILES_TO_CHOOSE: usize = 256;

/// The steps to make a sketch, for each value.
const STEPS_TO_SKETCH: usize = 100;

/// The labels of an iterative algorithm, which wants to hear only of the changes.
pub struct Assignment {
    labels: Vec<Labels>,
    rows: usize,
    centers: Array2<f64>,
    margins: Option<Margins>,
    sketch: Option<Sketch>,
    /// The steps a row that full searches have cost, until a sketch is made. It is made once they
    /// have cost as much as it will, so that a short fit never pays for one.
    spent: Option<usize>,
}

/// A row that changed cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    /// The row.
    pub row: usize,
    /// Its label before.
    pub from: i32,
    /// Its label now.
    pub to: i32,
}

impl Assignment {
    /// Gives each row the label of the nearest of `centers`, by Euclidean distance.
    pub fn new(tiles: &Tiles, centers: Points) -> Self {
        let mut labels = vec![[NOISE; LANES]; tiles.tile_count()];
        parallel::map_chunks(&mut labels, CHUNK, tiles.steps_a_tile(centers), |first, labels| {
            (first..)
                .zip(labels)
                .for_each(|(index, labels)| *labels = chunk::nearest(tiles.tile(index), centers));
        });
        Self {
            labels,
            rows: tiles.len(),
            centers: centers.view().to_owned(),
            margins: None,
            sketch: None,
            spent: Some(0),
        }
    }

    /// Does so again for new `centers`, and returns the changes in row order. `tiles` are the layout of `points`.
    pub fn update(&mut self, points: Points, tiles: &Tiles, centers: Points) -> Vec<Move> {
        let search = Search { points, tiles, centers };
        if tiles.tile_count() >= FEWEST_TILES_TO_CHOOSE {
            self.choose_way(search);
        }
        let chunks = self.labels.chunks_mut(CHUNK).enumerate();
        let mut chunks: Vec<Chunk> =
            chunks.map(|(index, labels)| Chunk::new(search, index * CHUNK, labels)).collect();
        if let Some(margins) = &mut self.margins {
            margins.update(search, &mut chunks);
        } else if let Some(sketch) = &self.sketch {
            let close_calls = sketch.update(search, &mut chunks);
            // Ties, or a centre far from the rest, can leave a sketch unable to tell.
            self.sketch.take_if(|_| {
                4 * close_calls * search.steps_a_straggler() > points.len() * search.steps_a_row()
            });
        } else {
            parallel::map_chunks(&mut chunks, 1, CHUNK * LANES * search.steps_a_row(), |_, chunk| {
                chunk[0].search_all()
            });
        }
        chunks.into_iter().map(Chunk::into_moves).collect::<Vec<_>>().concat()
    }

    fn choose_way(&mut self, search: Search) {
        let step = margins::shrinkage(Points::of(&self.centers), search.centers);
        self.centers.assign(&search.centers.view());
        // Starting costs a slow pass, so margins must promise more to be started than to be kept.
        let allowance =
            if self.margins.is_some() { 0.9 } else { 0.6 } * if self.sketch.is_some() { 0.5 } else { 1.0 };
        if margins::steps_a_row(search, step) < allowance * search.steps_a_row() as f64 {
            self.margins.get_or_insert_with(|| Margins::expired(search.tiles)).shrink(step);
            return;
        }
        self.margins = None;
        self.spent = self.spent.map(|spent| spent + search.steps_a_row());
        if search.centers.len() > 4
            && self.spent.take_if(|spent| *spent >= STEPS_TO_SKETCH * search.tiles.columns()).is_some()
        {
            self.sketch = Some(Sketch::new(search));
        }
    }

    /// Each row's label.
    pub fn labels(&self) -> &[i32] {
        &self.labels.as_flattened()[..self.rows]
    }

    /// Puts a row in another cluster, until the next update.
    pub fn overrule(&mut self, row: usize, label: i32) {
        self.labels.as_flattened_mut()[row] = label;
        self.margins = None;
    }

    /// Each row's label.
    pub fn into_labels(self) -> Vec<i32> {
        let mut labels = self.labels.into_flattened();
        labels.truncate(self.rows);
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
    /// Returns whether a sketch, and whether margins, were ever in use.
    fn follow(rows: &Array2<f64>, k: usize, steps: &[f64]) -> (bool, bool) {
        let (points, mut rng, mut used) = (Points::of(rows), Seed::new(1).rng(), (false, false));
        let (tiles, mut centers) = (Tiles::new(points), points.slice(0..k).view().to_owned());
        let mut assignment = Assignment::new(&tiles, Points::of(&centers));
        for (index, step) in steps.iter().enumerate() {
            centers.mapv_inplace(|value| value + step * normal(&mut rng));
            if index + 1 == steps.len() {
                assignment.overrule(7, k as i32 - 1);
            }
            let before = assignment.labels().to_vec();
            let after = naive_nearest(points, Points::of(&centers), Norm::Squared).labels;
            let all = (0..points.len()).map(|row| Move { row, from: before[row], to: after[row] });
            let moves = assignment.update(points, &tiles, Points::of(&centers));
            assert_eq!(moves, all.filter(|moved| moved.from != moved.to).collect::<Vec<_>>());
            assert_eq!(assignment.labels(), after);
            used = (used.0 || assignment.sketch.is_some(), used.1 || assignment.margins.is_some());
        }
        used
    }

    const SLOWING: [f64; 10] = [0.3, 0.3, 0.3, 0.3, 0.01, 1e-3, 1e-3, 1e-4, 0.0, 1e-3];

    #[test]
    fn every_way_gives_the_labels_of_a_plain_search() {
        let rows = normal_rows(8300, 5);
        assert_eq!(follow(&rows, 21, &SLOWING), (true, true));
        assert_eq!(follow(&(&rows + 1e9), 21, &SLOWING), (true, true));
        // Beyond the range of single precision, the sketch passes every row on.
        for unit in [1e30, 1e-30] {
            follow(&(&rows * unit), 21, &SLOWING.map(|step| step * unit));
        }
    }

    #[test]
    fn calls_too_close_for_single_precision_go_to_the_exact_search() {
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
        fn updates_list_exactly_the_changes(rows in prop_oneof![any_rows(30..300), any_rows(8200..8300)], k in 1..30usize) {
            follow(&rows, k, &[0.0, 0.0, 0.3, 0.3, 0.05, 1e-3, 1e-4, 0.0, 1e-3]);
        }
    }
}
