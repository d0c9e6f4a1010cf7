//! The one search of a [`KdTree`]: a tile of queries goes down it together, nearest boxes first.

use fearless_simd::prelude::*;

use super::KdTree;
use super::kd_tree::Node;
use crate::numeric::distances::sketch::{Sketch, SketchTile};
use crate::numeric::simd::{Column, LANES, Lanes, Mask, first_lanes, set_bits, vectorized};
use crate::numeric::{Norm, Points};

/// The reach of a query that wants nothing more.
pub(crate) const DONE: f64 = -1.0;

/// Visits the tiles that may hold a row within reach of one of 32 queries.
///
/// The distance to a box is rounded just as that to a row is, so it never exceeds the distance to a
/// row inside, and no row is missed.
pub(crate) struct Walk<'a, S: Simd> {
    simd: S,
    tree: &'a KdTree,
    queries: &'a KdTree,
    tile: usize,
    /// The queries, row by row.
    values: Vec<f64>,
    sketched: Option<SketchedQueries>,
    open: Vec<Children>,
}

/// The children of a node that is being searched.
struct Children {
    first: Node,
    unvisited: u32,
    /// Their distances from the queries' box.
    gaps: Column,
    /// The lowest is visited first.
    ranks: Column,
}

impl<'a, S: Simd> Walk<'a, S> {
    /// Starts a search of `tree` by one `tile` of `queries`, which may be the same tree.
    #[inline(always)]
    pub fn new(simd: S, tree: &'a KdTree, queries: &'a KdTree, tile: usize) -> Self {
        let columns = queries.tiles.tile(tile).0;
        let mut values = Vec::with_capacity(LANES * columns.len());
        (0..LANES).for_each(|lane| values.extend(columns.iter().map(|column| column.0[lane])));
        let mut walk = Self {
            simd,
            tree,
            queries,
            tile,
            values,
            sketched: None,
            open: Vec::with_capacity(tree.levels.len()),
        };
        if !tree.rows.is_empty() {
            walk.enter(Node { level: tree.levels.len(), index: 0 });
        }
        walk
    }

    /// The next tile, and a bit for each query that has it within `reach`, which is inclusive and may
    /// shrink from call to call. `wanted` gives the queries that care for a node at all.
    #[inline(always)]
    pub fn next(&mut self, reach: &Column, mut wanted: impl FnMut(Node) -> u32) -> Option<(usize, u32)> {
        let (simd, real) = (self.simd, self.queries.lanes_of(self.tile));
        let reach = Mask::from_bits(simd, real).select(Lanes::load(simd, reach), Lanes::splat(simd, DONE));
        let farthest = Lanes::splat(simd, reach.greatest());
        loop {
            let children = self.open.last_mut()?;
            children.unvisited &= Lanes::load(simd, &children.gaps).le(farthest).to_bits();
            if children.unvisited == 0 {
                self.open.pop();
                continue;
            }
            let (lane, _) = Lanes::load(simd, &children.ranks).least_among(simd, children.unvisited);
            children.unvisited &= !(1 << lane);
            let node = Node { index: children.first.index + lane, ..children.first };
            let mut lanes = wanted(node);
            let sketch = self.tree.sketch.as_ref().filter(|_| node.level == 0 && lanes != 0);
            if let Some(sketch) = sketch {
                let searching = Lanes::splat(simd, 0.0).le(reach).to_bits();
                self.sketched.take_if(|queries| queries.are_mostly_done(searching));
                let values = Points::new(&self.values, self.tree.tiles.columns());
                let queries =
                    self.sketched.get_or_insert_with(|| SketchedQueries::new(sketch, values, searching));
                lanes &= queries.maybe_within(sketch.tile(node.index), &reach.to_column());
            }
            // Where clusters lie far apart for their size, the sketch is blunt and the box may do better.
            if lanes.count_ones() > if sketch.is_some() { 8 } else { 0 } {
                lanes &= self.gaps_to(node).le(reach).to_bits();
            }
            match (lanes, node.level) {
                (0, _) => {}
                (_, 0) => return Some((node.index, lanes)),
                _ => self.enter(node),
            }
        }
    }

    /// Calls `visit` with each of the queries in `lanes`, and its distances to the rows of `tile`.
    #[inline(always)]
    pub fn measure(&self, tile: usize, mut lanes: u32, mut visit: impl FnMut(usize, Lanes<S>)) {
        let (tile, norm) = (self.tree.tiles.tile(tile), self.tree.norm.for_ranking());
        let columns = tile.0.len();
        // Long rows are worth sharing a load among four, where there are the registers for it.
        while S::f64s::LEN >= 8 && columns >= 12 && lanes.count_ones() >= 4 {
            let (mut four, mut rows) = ([0; 4], [&self.values[..0]; 4]);
            for (lane, row) in four.iter_mut().zip(&mut rows) {
                *lane = lanes.trailing_zeros() as usize;
                *row = &self.values[*lane * columns..];
                lanes &= lanes - 1;
            }
            let [a, b, c, d] = tile.distances(self.simd, norm, rows);
            visit(four[0], a);
            visit(four[1], b);
            visit(four[2], c);
            visit(four[3], d);
        }
        for lane in set_bits(lanes) {
            visit(lane, tile.distances(self.simd, norm, [&self.values[lane * columns..]])[0]);
        }
    }

    #[inline(always)]
    fn enter(&mut self, node: Node) {
        let (simd, columns) = (self.simd, self.tree.tiles.columns());
        let first = Node { level: node.level - 1, index: node.index * LANES };
        let (boxes, start) = (&self.tree.levels[first.level], node.index * columns);
        let (mut gaps, mut ranks) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0));
        for (slot, sides) in (start..).zip(self.queries.levels[0].sides(self.tile, columns)) {
            let below = Lanes::load(simd, &boxes.low[slot]) - Lanes::splat(simd, sides.1);
            let above = Lanes::splat(simd, sides.0) - Lanes::load(simd, &boxes.high[slot]);
            gaps = self.tree.norm.accumulate(gaps, below.max(above).max(Lanes::splat(simd, 0.0)));
            // This is twice the distance between the two boxes' centres.
            ranks = Norm::Squared.accumulate(ranks, below - above);
        }
        let mut ranks = ranks.to_column();
        let home = (self.tile * LANES / first.positions().len()).wrapping_sub(first.index);
        if std::ptr::eq(self.tree, self.queries) && home < LANES {
            ranks.0[home] = -1.0;
        }
        let unvisited = first_lanes(boxes.count - first.index);
        self.open.push(Children { first, unvisited, gaps: gaps.to_column(), ranks });
    }

    /// The distance from each query to the box of `node`.
    #[inline(always)]
    fn gaps_to(&self, node: Node) -> Lanes<S> {
        let (simd, queries) = (self.simd, self.queries.tiles.tile(self.tile).0);
        let mut gaps = Lanes::splat(simd, 0.0);
        for (column, (low, high)) in
            queries.iter().zip(self.tree.levels[node.level].sides(node.index, queries.len()))
        {
            let values = Lanes::load(simd, column);
            let inside = values.max(Lanes::splat(simd, low)).min(Lanes::splat(simd, high));
            gaps = self.tree.norm.accumulate(gaps, values - inside);
        }
        gaps
    }
}

/// The queries that are still searching, as the tree's sketch sees rows.
struct SketchedQueries {
    sketch: Sketch,
    lanes: Vec<usize>,
}

impl SketchedQueries {
    fn new(rows: &Sketch, queries: Points, searching: u32) -> Self {
        let lanes: Vec<usize> = set_bits(searching).collect();
        Self { sketch: rows.alike(Points::of(&queries.select(&lanes))), lanes }
    }

    /// Whether so few are `searching` that they would be scored in fewer groups.
    #[inline(always)]
    fn are_mostly_done(&self, searching: u32) -> bool {
        (searching.count_ones() as usize).div_ceil(8) < self.lanes.len().div_ceil(8)
    }

    /// A bit for each query that may have one of `rows` within its `reach`.
    fn maybe_within(&self, rows: SketchTile, reach: &Column) -> u32 {
        vectorized!(simd => {
            let (squares, mut near) = (rows.squares(simd), 0);
            rows.each_score(simd, self.sketch.tile(0), self.lanes.len(), #[inline(always)] |slot, scores| {
                if let Some(&lane) = self.lanes.get(slot) {
                    // Rounding the reach keeps its order among single-precision numbers.
                    let reach = reach.0[lane] as f32;
                    let within = (scores[0] + squares[0]).simd_le(reach) | (scores[1] + squares[1]).simd_le(reach);
                    near |= u32::from(reach >= 0.0 && within.any_true()) << lane;
                }
            });
            near
        })
    }
}
