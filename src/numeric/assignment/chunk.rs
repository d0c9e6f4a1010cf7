//! One thread's share of an update: some tiles' labels, and the changes to them.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::Move;
use crate::numeric::lanes::{Column, LANES, set_bits};
use crate::numeric::simd::vectorized;
use crate::numeric::tiles::Tile;
use crate::numeric::{Norm, Points, Tiles};

/// The labels of a tile's rows.
pub type Labels = [i32; LANES];

/// The rows, in both layouts, and the centres to search.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub points: Points<'a>,
    pub tiles: &'a Tiles,
    pub centers: Points<'a>,
}

pub struct Chunk<'a> {
    pub search: Search<'a>,
    pub first_tile: usize,
    labels: &'a mut [Labels],
    moves: Vec<Move>,
}

impl Search<'_> {
    pub fn steps_a_row(self) -> usize {
        self.tiles.steps_a_tile(self.centers) / LANES
    }

    /// The steps to fetch a row from wherever it lies, and search it.
    pub fn steps_a_straggler(self) -> usize {
        self.steps_a_row() + 80 * (self.tiles.columns() + 2)
    }

    /// A bit for each lane of a tile that holds a real row.
    #[inline(always)]
    pub fn real_lanes(self, tile: usize) -> u32 {
        u32::MAX >> (LANES - self.tiles.rows_in(tile))
    }
}

/// The exact labels of a tile's rows.
pub fn nearest(tile: Tile, centers: Points) -> Labels {
    vectorized!(simd => tile.nearest(simd, Norm::Squared, centers).0)
}

impl<'a> Chunk<'a> {
    pub fn new(search: Search<'a>, first_tile: usize, labels: &'a mut [Labels]) -> Self {
        Self { search, first_tile, labels, moves: Vec::new() }
    }

    /// The indices of its tiles.
    #[inline(always)]
    pub fn tiles(&self) -> std::ops::Range<usize> {
        self.first_tile..self.first_tile + self.labels.len()
    }

    pub fn search_all(&mut self) {
        let Search { tiles, centers, .. } = self.search;
        vectorized!(simd => for index in self.tiles() {
            self.relabel(simd, index, &tiles.tile(index).nearest(simd, Norm::Squared, centers).0, u32::MAX);
        });
    }

    /// Takes the `new` labels of some `lanes` of a tile.
    #[inline(always)]
    pub fn relabel<S: Simd>(&mut self, simd: S, tile: usize, new: &Labels, lanes: u32) {
        let (old, mut differing) = (&mut self.labels[tile - self.first_tile], 0);
        for start in [0, 16] {
            let (old, new) = (
                i32x16::from_slice(simd, &old[start..][..16]),
                i32x16::from_slice(simd, &new[start..][..16]),
            );
            differing |= (old.simd_ne(new).to_bitmask() as u32) << start;
        }
        for lane in set_bits(differing & lanes & self.search.real_lanes(tile)) {
            self.moves.push(Move { row: tile * LANES + lane, from: old[lane], to: new[lane] });
            old[lane] = new[lane];
        }
    }

    /// Gathers scattered `rows` into tiles of their own, and takes the labels that `search` gives
    /// each such tile. It is also told the tile's rows.
    pub fn search_stragglers(&mut self, rows: &[usize], mut search: impl FnMut(Tile, &[usize]) -> Labels) {
        let points = self.search.points;
        let mut gathered = vec![Column([0.0; LANES]); if rows.is_empty() { 0 } else { points.columns() }];
        for rows in rows.chunks(LANES) {
            for (lane, &row) in rows.iter().enumerate() {
                gathered.iter_mut().zip(points.row(row)).for_each(|(column, &value)| column.0[lane] = value);
            }
            for (&row, to) in rows.iter().zip(search(Tile(&gathered), rows)) {
                let from =
                    std::mem::replace(&mut self.labels[row / LANES - self.first_tile][row % LANES], to);
                self.moves.extend((from != to).then_some(Move { row, from, to }));
            }
        }
    }

    /// The changes in row order, whichever way they were found.
    pub fn into_moves(mut self) -> Vec<Move> {
        self.moves.sort_by_key(|moved| moved.row);
        self.moves
    }
}
