//! Depth-first branch and bound on a [`KdTree`] (Friedman, Bentley and Finkel, 1977), for 32 queries together.
//!
//! The queries are one tile of a tree, so they lie close together and want much the same nodes. A node is tested
//! first against the box round all of them, and then against each one.
//!
//! Invariant: the distance to a box is rounded just as that to a row is, so it never exceeds the distance to a
//! row inside, and no row within reach is missed. Distances and reaches are those of [`Norm::for_ranking`].

use fearless_simd::prelude::*;

use super::KdTree;
use super::kd_tree::Node;
use crate::numeric::distances::sketch::{Sketch, SketchTile};
use crate::numeric::simd::{Column, LANES, Lanes, Mask, first_lanes, set_bits, vectorized};
use crate::numeric::{Norm, Points};

/// The reach of a query that wants nothing more.
pub(crate) const DONE: f64 = -1.0;

/// Visits the tiles that may hold a row within reach of one of 32 queries.
pub(crate) struct Walk<'a, S: Simd> {
    simd: S,
    tree: &'a KdTree,
    queries: &'a KdTree,
    tile: usize,
    /// The queries, row by row.
    values: Vec<f64>,
    sketched: Option<SketchedQueries>,
    /// The stack of the search: the children of each node on the path from the root.
    open: Vec<Children>,
}

/// The children of a node that is being searched.
struct Children {
    first: Node,
    unvisited: u32,
    /// Their distances from the queries' box.
    gaps: Column,
    /// The order of visiting, lowest first: the distance between the boxes' centres.
    ranks: Column,
}

impl<'a, S: Simd> Walk<'a, S> {
    /// Starts a search of `tree` by one `tile` of `queries`, which may be the same tree.
    #[inline(always)]
    pub fn new(simd: S, tree: &'a KdTree, queries: &'a KdTree, tile: usize) -> Self {
        let columns = queries.tiles.tile(tile).0;
        let mut values = Vec::with_capacity(LANES * columns.len());
        (0..LANES).for_each(|lane| values.extend(columns.iter().map(|column| column.0[lane])));
        let open = Vec::with_capacity(tree.levels.len());
        let mut walk = Self { simd, tree, queries, tile, values, sketched: None, open };
        if !tree.rows.is_empty() {
            // The root is a node above the top level, and has no box.
            walk.enter(Node { level: tree.levels.len(), index: 0 });
        }
        walk
    }

    /// The next tile, and a bit for each query that has it within `reach`, which is inclusive and may
    /// shrink from call to call. `wanted` gives the queries that care for a node at all.
    #[inline(always)]
    pub fn next(&mut self, reach: &Column, mut wanted: impl FnMut(Node) -> u32) -> Option<(usize, u32)> {
        let (simd, real) = (self.simd, self.queries.lanes_of(self.tile));
        // The padding repeats a real query, and must not search.
        let reach = Mask::from_bits(simd, real).select(Lanes::load(simd, reach), Lanes::splat(simd, DONE));
        let farthest = Lanes::splat(simd, reach.greatest());
        loop {
            let children = self.open.last_mut()?;
            // Reaches shrink as the search goes on, so the children are pruned again on every return to them.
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
                // Sketch the queries on first use, and again without those that have finished.
                self.sketched.take_if(|queries| queries.are_mostly_done(searching));
                let values = Points::new(&self.values, self.tree.tiles.columns());
                let queries =
                    self.sketched.get_or_insert_with(|| SketchedQueries::new(sketch, values, searching));
                lanes &= queries.maybe_within(sketch.tile(node.index), &reach.to_column());
            }
            // After the sketch, the box is tried only if many queries are left. That happens where clusters lie
            // far apart for their size, since the sketch's error grows with the distance from its origin.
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

    /// Pushes the children of `node`, with their distances from the box round the queries.
    #[inline(always)]
    fn enter(&mut self, node: Node) {
        let (simd, columns) = (self.simd, self.tree.tiles.columns());
        let first = Node { level: node.level - 1, index: node.index * LANES };
        let (boxes, start) = (&self.tree.levels[first.level], node.index * columns);
        let (mut gaps, mut ranks) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0));
        for (slot, sides) in (start..).zip(self.queries.levels[0].sides(self.tile, columns)) {
            // In each column, two boxes are as far apart as one lies above the other, or 0 if they overlap.
            let below = Lanes::load(simd, &boxes.low[slot]) - Lanes::splat(simd, sides.1);
            let above = Lanes::splat(simd, sides.0) - Lanes::load(simd, &boxes.high[slot]);
            gaps = self.tree.norm.accumulate(gaps, below.max(above).max(Lanes::splat(simd, 0.0)));
            // This is twice the distance between the two boxes' centres.
            ranks = Norm::Squared.accumulate(ranks, below - above);
        }
        let mut ranks = ranks.to_column();
        // In a search of the queries' own tree, the child that holds them goes first: it shrinks reaches most.
        // If no child holds them, `home` wraps round or is past the last lane.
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
            // The nearest point of a box is the query, clamped to its sides.
            let inside = values.max(Lanes::splat(simd, low)).min(Lanes::splat(simd, high));
            gaps = self.tree.norm.accumulate(gaps, values - inside);
        }
        gaps
    }
}

/// The queries that are still searching, quantised about the origin of the tree's sketch.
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
