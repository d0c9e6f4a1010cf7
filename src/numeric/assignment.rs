//! Each row's nearest centre, kept up to date as the centres move.
//!
//! A row cannot change cluster until the centres have moved by its margin: the way from its nearest
//! centre to its second (Hamerly, 2010). Most rows are therefore skipped in most iterations. Margins
//! are rounded down and moves up, so the labels are exactly those of a full search.

use fearless_simd::prelude::*;
use ndarray::Array2;

use super::lanes::{Column, LANES, Lanes, set_bits};
use super::nearest::CHUNK;
use super::simd::vectorized;
use super::tiles::Tile;
use super::{NOISE, Norm, Points, Tiles, parallel};

/// Far more than the relative error of a distance, and far less than any margin that matters.
const ROUNDING: f64 = 1e-9;

/// Moves smaller than this vanish when squared.
const UNDERFLOW: f64 = 1e-150;

/// Below this many steps a row, a full search is quicker than keeping margins.
const FEWEST_STEPS_FOR_MARGINS: usize = 56;

type Labels = [i32; LANES];

/// The labels of an iterative algorithm, which wants to hear only of the changes.
#[derive(Debug, Clone)]
pub struct Assignment {
    labels: Vec<Labels>,
    rows: usize,
    margins: Option<Margins>,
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

#[derive(Debug, Clone)]
struct Margins {
    /// The most that any margin can have shrunk, over all updates so far.
    drift: f64,
    /// The drift at which each row must be looked at again.
    expiry: Vec<Column>,
    centers: Array2<f64>,
    /// How many tiles' worth of rows the last update searched.
    searched: usize,
}

impl Assignment {
    /// Gives each row the label of the nearest of `centers`, by Euclidean distance.
    pub fn new(tiles: &Tiles, centers: Points) -> Self {
        let mut assignment =
            Self { labels: vec![[NOISE; LANES]; tiles.tile_count()], rows: tiles.len(), margins: None };
        assignment.search_all(tiles, centers, false);
        assignment
    }

    /// Does so again for new `centers`, and returns the changes in row order. `tiles` are the layout of `points`.
    pub fn update(&mut self, points: Points, tiles: &Tiles, centers: Points) -> Vec<Move> {
        if tiles.steps_a_tile(centers) < LANES * FEWEST_STEPS_FOR_MARGINS || centers.len() < 2 {
            return self.search_all(tiles, centers, true);
        }
        let margins = self.margins.get_or_insert_with(|| Margins::expired(tiles, centers));
        margins.follow(centers);
        let drift = margins.drift;
        let mut chunks: Vec<_> =
            self.labels.chunks_mut(CHUNK).zip(margins.expiry.chunks_mut(CHUNK)).collect();
        let steps =
            2 * margins.searched * tiles.steps_a_tile(centers) / chunks.len().max(1) + 4 * CHUNK * LANES;
        let parts = parallel::map_chunks(&mut chunks, 1, steps, |index, chunk| {
            let (labels, expiry) = &mut chunk[0];
            Recheck { points, tiles, centers, drift, first_tile: index * CHUNK, labels, expiry }.run()
        });
        margins.searched = parts.iter().map(|(_, searched)| searched).sum();
        parts.into_iter().flat_map(|(moves, _)| moves).collect()
    }

    fn search_all(&mut self, tiles: &Tiles, centers: Points, lists_moves: bool) -> Vec<Move> {
        let search = |first: usize, labels: &mut [Labels]| {
            let mut moves = Vec::new();
            vectorized!(simd => for (index, old) in (first..).zip(labels) {
                let (new, _) = tiles.tile(index).nearest(simd, Norm::Squared, centers);
                if lists_moves {
                    let changed = set_bits(differing(simd, old, &new) & real_lanes(tiles, index));
                    moves.extend(changed.map(|lane| Move { row: index * LANES + lane, from: old[lane], to: new[lane] }));
                }
                *old = new;
            });
            moves
        };
        parallel::map_chunks(&mut self.labels, CHUNK, tiles.steps_a_tile(centers), search).concat()
    }

    /// Each row's label.
    pub fn labels(&self) -> &[i32] {
        &self.labels.as_flattened()[..self.rows]
    }

    /// Puts a row in another cluster, until the next update.
    pub fn overrule(&mut self, row: usize, label: i32) {
        self.labels.as_flattened_mut()[row] = label;
        if let Some(margins) = &mut self.margins {
            margins.expiry[row / LANES].0[row % LANES] = 0.0;
        }
    }

    /// Each row's label.
    pub fn into_labels(self) -> Vec<i32> {
        let mut labels = self.labels.into_flattened();
        labels.truncate(self.rows);
        labels
    }
}

impl Margins {
    fn expired(tiles: &Tiles, centers: Points) -> Self {
        let expiry = vec![Column([0.0; LANES]); tiles.tile_count()];
        Self { drift: 0.0, searched: expiry.len(), expiry, centers: centers.view().to_owned() }
    }

    /// At worst a row's own centre has moved away from it, and another toward it.
    fn follow(&mut self, centers: Points) {
        let (mut longest, mut second) = (0.0_f64, 0.0_f64);
        vectorized!(_ => for (old, new) in Points::of(&self.centers).rows().zip(centers.rows()) {
            let moved = Norm::Euclidean.between(old, new);
            (longest, second) = (longest.max(moved), second.max(longest.min(moved)));
        });
        self.drift = (self.drift + longest + second) * (1.0 + ROUNDING) + UNDERFLOW;
        self.centers.assign(&centers.view());
    }
}

/// The update of one chunk of tiles.
struct Recheck<'a> {
    points: Points<'a>,
    tiles: &'a Tiles,
    centers: Points<'a>,
    drift: f64,
    first_tile: usize,
    labels: &'a mut [Labels],
    expiry: &'a mut [Column],
}

impl Recheck<'_> {
    /// The moves, and the number of tiles searched. A tile with many expired rows is searched where
    /// it lies. The stragglers of the others are gathered into tiles of their own.
    fn run(self) -> (Vec<Move>, usize) {
        let steps = self.tiles.steps_a_tile(self.centers);
        let steps_a_straggler = steps / LANES + 24 * (self.points.columns() + 12);
        let (mut crowded, mut stragglers) = (Vec::new(), Vec::new());
        vectorized!(simd => for (index, expiry) in (self.first_tile..).zip(&*self.expiry) {
            let expired = Lanes::load(simd, expiry).le(Lanes::splat(simd, self.drift)).to_bits() & real_lanes(self.tiles, index);
            if expired.count_ones() as usize * steps_a_straggler >= steps {
                crowded.push(index);
            } else {
                stragglers.extend(set_bits(expired).map(|lane| index * LANES + lane));
            }
        });

        let mut moves = Vec::new();
        for &index in &crowded {
            let ((new, expiry), own) = (self.search(self.tiles.tile(index)), index - self.first_tile);
            let old = std::mem::replace(&mut self.labels[own], new);
            self.expiry[own] = expiry;
            let changed =
                set_bits(vectorized!(simd => differing(simd, &old, &new)) & real_lanes(self.tiles, index));
            moves.extend(changed.map(|lane| Move {
                row: index * LANES + lane,
                from: old[lane],
                to: new[lane],
            }));
        }
        let mut gathered =
            vec![Column([0.0; LANES]); if stragglers.is_empty() { 0 } else { self.points.columns() }];
        for rows in stragglers.chunks(LANES) {
            for (lane, &row) in rows.iter().enumerate() {
                gathered
                    .iter_mut()
                    .zip(self.points.row(row))
                    .for_each(|(column, &value)| column.0[lane] = value);
            }
            let (new, expiry) = self.search(Tile(&gathered));
            for ((&row, to), expiry) in rows.iter().zip(new).zip(expiry.0) {
                let (own, lane) = (row / LANES - self.first_tile, row % LANES);
                self.expiry[own].0[lane] = expiry;
                let from = std::mem::replace(&mut self.labels[own][lane], to);
                moves.extend((from != to).then_some(Move { row, from, to }));
            }
        }
        moves.sort_by_key(|moved| moved.row);
        (moves, crowded.len() + stragglers.len().div_ceil(LANES))
    }

    /// The labels of a tile's rows, and the drift at which each expires.
    fn search(&self, tile: Tile) -> (Labels, Column) {
        vectorized!(simd => {
            let (labels, nearest, second) = tile.two_nearest(simd, Norm::Euclidean, self.centers);
            let margin = second * Lanes::splat(simd, 1.0 - ROUNDING) - nearest;
            (labels, (margin + Lanes::splat(simd, self.drift)).to_column())
        })
    }
}

/// A bit for each lane of a tile that holds a real row.
#[inline(always)]
fn real_lanes(tiles: &Tiles, index: usize) -> u32 {
    u32::MAX >> (LANES - tiles.rows_in(index))
}

/// A bit for each lane in which the labels differ.
#[inline(always)]
fn differing<S: Simd>(simd: S, old: &Labels, new: &Labels) -> u32 {
    let mut bits = 0;
    for start in [0, 16] {
        let old = fearless_simd::i32x16::from_slice(simd, &old[start..][..16]);
        let new = fearless_simd::i32x16::from_slice(simd, &new[start..][..16]);
        bits |= (old.simd_ne(new).to_bitmask() as u32) << start;
    }
    bits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows, naive_nearest};
    use crate::numeric::{Seed, normal};

    proptest! {
        #![proptest_config(testing::config())]

        #[test]
        fn updates_list_exactly_the_changes_of_a_full_search(rows in any_rows(40..400), k in 1..40usize, seed in any::<u64>()) {
            let (points, mut rng) = (Points::of(&rows), Seed::new(seed).rng());
            let (tiles, mut centers) = (Tiles::new(points), points.slice(0..k).view().to_owned());
            let mut assignment = Assignment::new(&tiles, Points::of(&centers));
            // Steps of no length keep the ties, and ever shorter ones leave ever fewer stragglers.
            for step in [0.0, 0.0, 0.3, 0.05, 0.01, 0.003, 0.001, 0.0, 0.02] {
                centers.mapv_inplace(|value| value + step * normal(&mut rng));
                assignment.overrule(7, k as i32 - 1);
                let before = assignment.labels().to_vec();
                let after = naive_nearest(points, Points::of(&centers), Norm::Squared).labels;
                let all = (0..points.len()).map(|row| Move { row, from: before[row], to: after[row] });
                let moves = assignment.update(points, &tiles, Points::of(&centers));
                prop_assert_eq!(moves, all.filter(|moved| moved.from != moved.to).collect::<Vec<_>>());
                prop_assert_eq!(assignment.labels(), after);
            }
        }
    }
}
