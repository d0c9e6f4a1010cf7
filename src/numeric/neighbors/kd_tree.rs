//! A k-d tree (Bentley, 1975) whose leaves are tiles, and whose nodes have 32 children, one to a lane.
//!
//! Rows are split in two along the column that varies most, again and again. Every five levels of splits make one level of
//! nodes, so that a search tests 32 bounding boxes at once.
//!
//! Invariant: each node covers one run of positions, and all but the last of a level are full. So the tree needs
//! no pointers: the children of node i are nodes 32·i to 32·i + 31 of the level below.

use std::ops::Range;

use crate::Result;
use crate::numeric::distances::sketch::Sketch;
use crate::numeric::simd::{Column, LANES, first_lanes};
use crate::numeric::{Deadline, Norm, Points, Tiles, argmax, parallel};

/// The rows that are looked at to choose the column of a split.
const SAMPLE: usize = 48;

/// From this many columns, boxes rule out so few tiles that a sketch pays.
const LEAST_SKETCHED_COLUMNS: usize = 12;

/// Rows laid out so that near ones share a tile. A row's place in that order is its position.
///
/// Searches compare distances in the norm's cheaper form for ranking, and their results never depend
/// on the tree's shape.
pub(crate) struct KdTree {
    pub(crate) tiles: Tiles,
    /// The row at each position. They ascend within a tile, so the first lane to tie has the lowest row.
    pub(crate) rows: Vec<usize>,
    /// The boxes round the tiles, then round each 32 of those, and so on until there are at most 32.
    pub(crate) levels: Vec<Boxes>,
    pub(crate) norm: Norm,
    pub(crate) sketch: Option<Sketch>,
}

/// Bounding boxes. Their corners are laid out as rows are in tiles: column c of box i is
/// `low[i / 32 * columns + c].0[i % 32]`.
pub(crate) struct Boxes {
    pub low: Vec<Column>,
    pub high: Vec<Column>,
    pub count: usize,
}

/// One box of one level. Those of level 0 are tiles.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub level: usize,
    pub index: usize,
}

impl Node {
    /// The positions under it. The last node's run past the end of the rows.
    #[inline(always)]
    pub fn positions(self) -> Range<usize> {
        let span = LANES << (LANES.ilog2() as usize * self.level);
        self.index * span..(self.index + 1) * span
    }
}

impl KdTree {
    /// Lays out `points` for searches by `norm`.
    pub fn new(points: Points, norm: Norm) -> Self {
        let mut keyed: Vec<u64> = (0..points.len() as u64).collect();
        split(points, &mut keyed);
        let rows: Vec<usize> = keyed.into_iter().map(|row| row as usize).collect();
        let (tiles, columns) = (Tiles::select(points, &rows), points.columns());
        let mut levels = vec![Boxes::enclosing(tiles.tile_count(), columns, |tile, column| {
            [&tiles.tile(tile).0[column]; 2]
        })];
        while let Some(below) = levels.last().filter(|below| below.count > LANES) {
            levels.push(Boxes::enclosing(below.count.div_ceil(LANES), columns, |group, column| {
                [&below.low[group * columns + column], &below.high[group * columns + column]]
            }));
        }
        // A sketch bounds only squared distances, and a few tiles are as quickly measured exactly.
        let is_sketched = norm.for_ranking() == Norm::Squared
            && columns >= LEAST_SKETCHED_COLUMNS
            && tiles.tile_count() > 8;
        let sketch = is_sketched.then(|| Sketch::of_tiles(points, &tiles));
        Self { tiles, rows, levels, norm, sketch }
    }

    /// A tree of some `rows` of `points`, which ascend. The tree numbers them from 0.
    pub fn of_rows(points: Points, rows: &[usize], norm: Norm) -> Self {
        Self::new(Points::of(&points.subset(rows)), norm)
    }

    /// A bit for each lane of `tile` that holds a row.
    #[inline(always)]
    pub(crate) fn lanes_of(&self, tile: usize) -> u32 {
        first_lanes(self.tiles.rows_in(tile))
    }

    /// The row in a lane of a tile.
    #[inline(always)]
    pub(crate) fn row(&self, tile: usize, lane: usize) -> usize {
        self.rows[tile * LANES + lane]
    }

    /// The position of each row.
    pub fn positions(&self) -> Vec<usize> {
        let mut positions = vec![0; self.rows.len()];
        self.rows.iter().enumerate().for_each(|(position, &row)| positions[row] = position);
        positions
    }

    /// What `search` gives for each tile, in order.
    pub(crate) fn map_tiles<T: Send>(
        &self,
        deadline: Deadline,
        search: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (count, chunk) = (self.tiles.tile_count(), self.tiles_per_task());
        let parts = parallel::map_ranges(count, chunk, self.steps_per_search(), |tiles| {
            tiles.take_while(|_| !deadline.has_passed()).map(&search).collect::<Vec<T>>()
        });
        deadline.check()?;
        Ok(parts.into_iter().flatten().collect())
    }

    /// Calls `search` with each tile and its one of `items`.
    pub(crate) fn update_tiles<T: Send>(
        &self,
        deadline: Deadline,
        items: &mut [T],
        search: impl Fn(usize, &mut T) + Sync,
    ) -> Result<()> {
        parallel::map_chunks(items, self.tiles_per_task(), self.steps_per_search(), |first, items| {
            for (tile, item) in (first..).zip(items).take_while(|_| !deadline.has_passed()) {
                search(tile, item);
            }
        });
        deadline.check()
    }

    fn tiles_per_task(&self) -> usize {
        self.tiles.tile_count() / 256 + 1
    }

    fn steps_per_search(&self) -> usize {
        8 * LANES * LANES * (self.tiles.columns() + 4)
    }

    /// What `search` gives for each lane of each tile, in the order of the rows.
    pub(crate) fn map_rows<T: Send + Copy + Default>(
        &self,
        deadline: Deadline,
        search: impl Fn(usize) -> [T; LANES] + Sync,
    ) -> Result<Vec<T>> {
        let mut by_row = vec![T::default(); self.rows.len()];
        for (&row, &value) in self.rows.iter().zip(self.map_tiles(deadline, search)?.as_flattened()) {
            by_row[row] = value;
        }
        Ok(by_row)
    }
}

impl Boxes {
    /// `count` boxes. `inside` gives a box's contents in one column: their low ends and their high ends.
    fn enclosing<'a>(count: usize, columns: usize, inside: impl Fn(usize, usize) -> [&'a Column; 2]) -> Self {
        let mut low = vec![Column::ZERO; count.div_ceil(LANES) * columns];
        let mut high = low.clone();
        for index in 0..count.next_multiple_of(LANES) {
            for column in 0..columns {
                // The padding repeats the last box, which leaves the box above unchanged.
                let [lows, highs] = inside(index.min(count - 1), column);
                let (slot, lane) = (index / LANES * columns + column, index % LANES);
                low[slot].0[lane] = extreme(lows, |a, b| a < b);
                high[slot].0[lane] = extreme(highs, |a, b| a > b);
            }
        }
        Self { low, high, count }
    }

    /// The low and high end of one box in each of its `columns`.
    #[inline(always)]
    pub fn sides(&self, index: usize, columns: usize) -> impl Iterator<Item = (f64, f64)> {
        let group = index / LANES * columns..(index / LANES + 1) * columns;
        let corners = self.low[group.clone()].iter().zip(&self.high[group]);
        corners.map(move |(low, high)| (low.0[index % LANES], high.0[index % LANES]))
    }
}

/// The value that `beats` all others, found by halving so that it compiles to vector code.
#[inline(always)]
fn extreme(&Column(mut values): &Column, beats: impl Fn(f64, f64) -> bool) -> f64 {
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            let (a, b) = (values[lane], values[lane + half]);
            values[lane] = if beats(a, b) { a } else { b };
        }
    }
    values[0]
}

/// Puts rows in the order of the tree. An item has its row in the low 32 bits, and while it is being split its
/// coordinate in the high 32, so that partitioning compares plain integers and never reads the rows.
fn split(points: Points, keyed: &mut [u64]) {
    let tiles = keyed.len().div_ceil(LANES);
    if tiles <= 1 {
        // A leaf: drop the keys, and let the rows ascend.
        keyed.iter_mut().for_each(|item| *item &= u64::from(u32::MAX));
        return keyed.sort_unstable();
    }
    let (column, origin) = widest_column(points, keyed);
    for item in keyed.iter_mut() {
        let row = *item as u32;
        // Single precision is enough for an offset from the mean, since the split affects only the speed.
        let bits = ((points.values()[row as usize * points.columns() + column] - origin) as f32).to_bits();
        // Flipping the sign bit, and every bit of a negative number, makes floats sort as integers.
        let key = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        *item = u64::from(key) << 32 | u64::from(row);
    }
    // Cut near the median, but between two children, so that every node on the left is full.
    let tiles_per_child = LANES.pow((tiles - 1).ilog(LANES));
    let middle = tiles.div_ceil(tiles_per_child) / 2 * tiles_per_child * LANES;
    keyed.select_nth_unstable(middle);
    let shared = parallel::worth_sharing(keyed.len() * 512);
    let (left, right) = keyed.split_at_mut(middle);
    if shared {
        rayon::join(|| split(points, left), || split(points, right));
    } else {
        split(points, left);
        split(points, right);
    }
}

/// The column that varies most in a sample of the rows, and its mean there.
fn widest_column(points: Points, keyed: &[u64]) -> (usize, f64) {
    let sample = keyed.iter().step_by(keyed.len().div_ceil(SAMPLE).max(3));
    let (first, count) = (points.row(keyed[0] as u32 as usize), sample.len() as f64);
    // Sums and sums of squares, of offsets from one row so that they keep their digits.
    let mut moments = vec![(0.0, 0.0); points.columns()];
    for row in sample.map(|&item| points.row(item as u32 as usize)) {
        for ((sum, squares), (value, first)) in moments.iter_mut().zip(row.iter().zip(first)) {
            *sum += value - first;
            *squares += (value - first) * (value - first);
        }
    }
    let column = argmax(moments.iter().map(|(sum, squares)| squares - sum * sum / count)).unwrap_or(0);
    (column, first[column] + moments[column].0 / count)
}
