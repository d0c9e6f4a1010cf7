//! Joining the rows of a [`Tree`]: all that lie within a radius, or along a minimum spanning tree.
//!
//! Both skip any node whose rows already belong with the query, which keeps dense data from taking
//! quadratic time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use fearless_simd::Simd;
use rayon::slice::ParallelSliceMut;

use super::lanes::{Column, LANES, Lanes, set_bits};
use super::links::{Link, Neighbor};
use super::sets::DisjointSets;
use super::simd::vectorized;
use super::tree::{Node, Tree};
use super::walk::{DONE, Walk};
use super::{Deadline, parallel};
use crate::Result;

/// Sets of a tree's positions.
struct Components<'a> {
    tree: &'a Tree,
    sets: DisjointSets,
    /// For each node of each level, how many of its first positions are known to share a set.
    checked: Vec<Vec<AtomicUsize>>,
}

impl<'a> Components<'a> {
    fn new(tree: &'a Tree) -> Self {
        let unchecked = |count| (0..count).map(|_| AtomicUsize::new(1)).collect();
        let checked = tree.levels.iter().map(|boxes| unchecked(boxes.count)).collect();
        Self { tree, sets: DisjointSets::new(tree.rows.len()), checked }
    }

    /// The set that holds all of a node, if one does. Sets never split, so no position is passed twice.
    #[inline]
    fn sole_root(&self, node: Node) -> Option<usize> {
        let (positions, checked) = (node.positions(), &self.checked[node.level][node.index]);
        let (root, end) = (self.sets.root(positions.start), positions.end.min(self.tree.rows.len()));
        let resume = positions.start + checked.load(Relaxed);
        let stranger = (resume..end).find(|&position| self.sets.root(position) != root);
        if stranger.unwrap_or(end) > resume {
            checked.store(stranger.unwrap_or(end) - positions.start, Relaxed);
        }
        stranger.is_none().then_some(root)
    }

    /// The root of each lane of a tile.
    #[inline]
    fn roots(&self, tile: usize) -> Column {
        let last = self.tree.rows.len() - 1;
        Column(std::array::from_fn(|lane| self.sets.root(last.min(tile * LANES + lane)) as f64))
    }

    /// The lanes of `roots` that may find a row of another set under `node`.
    #[inline(always)]
    fn strangers_to<S: Simd>(&self, simd: S, node: Node, roots: &Column) -> u32 {
        match self.sole_root(node) {
            Some(root) => roots.differing(simd, root as f64),
            None => u32::MAX,
        }
    }

    /// Joins the rows of one tile that are linked within it, and gives each lane the lanes of its group.
    fn join_inside(&self, home: usize, limit: f64) -> [u32; LANES] {
        let (mut groups, mut unseen) = ([0; LANES], self.tree.lanes_of(home));
        vectorized!(simd => {
            let walk = Walk::new(simd, self.tree, self.tree, home);
            while let Some(first) = set_bits(unseen).next() {
                let (mut group, mut searched) = (1 << first, 0);
                while let Some(next) = set_bits(group & !searched).last().filter(|_| group != unseen) {
                    searched |= 1 << next;
                    walk.measure(home, 1 << next, #[inline(always)] |_, distances| {
                        group |= distances.le(Lanes::splat(simd, limit)).to_bits() & unseen;
                    });
                }
                for lane in set_bits(group) {
                    groups[lane] = group;
                    self.sets.adopt(home * LANES + first, home * LANES + lane);
                }
                unseen &= !group;
            }
        });
        groups
    }

    /// Joins the rows of one tile to those of earlier tiles.
    fn join_earlier(&self, home: usize, limit: f64, groups: &[[u32; LANES]]) {
        let (mut roots, reach) = (self.roots(home), Column([limit; LANES]));
        vectorized!(simd => {
            let mut walk = Walk::new(simd, self.tree, self.tree, home);
            while let Some((tile, lanes)) = walk.next(&reach, #[inline(always)] |node| {
                if node.positions().start < home * LANES { self.strangers_to(simd, node, &roots) } else { 0 }
            }) {
                let mut stale = false;
                walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                    let mut near = distances.le(Lanes::splat(simd, limit)).to_bits();
                    while let Some(other) = set_bits(near).next() {
                        near &= !groups[tile][other];
                        self.sets.join(home * LANES + lane, tile * LANES + other);
                        stale |= self.sets.root(home * LANES + lane) as f64 != roots.0[lane];
                    }
                });
                if stale {
                    roots = self.roots(home);
                }
            }
        });
    }

    /// Brings up to date, for each row of a tile, the nearest row of another set. `shortest` holds the
    /// bits of the shortest distance yet found out of each set, and nothing longer is looked for. A row
    /// that finds none is left with a lower bound, which spares it later searches.
    fn search_outward(
        &self,
        home: usize,
        known: &[Neighbor],
        roots: &[Column],
        shortest: &[AtomicU64],
    ) -> [Neighbor; LANES] {
        let (tree, own) = (self.tree, &roots[home]);
        let bound = |lane: usize| &shortest[own.0[lane] as usize];
        let (mut nearest, mut reach) = ([Neighbor::NONE; LANES], Column([DONE; LANES]));
        for lane in set_bits(tree.lanes_of(home)) {
            let limit = f64::from_bits(bound(lane).load(Relaxed));
            if known[lane].found().is_none() && known[lane].distance <= limit {
                reach.0[lane] = limit;
            }
        }
        if reach.0.iter().any(|&reach| reach != DONE) {
            vectorized!(simd => {
                let mut walk = Walk::new(simd, tree, tree, home);
                while let Some((tile, lanes)) = walk.next(&reach, #[inline(always)] |node| self.strangers_to(simd, node, own)) {
                    walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                        let mut others = roots[tile].differing(simd, own.0[lane]);
                        if let Some((other, distance)) = distances.take_least(simd, &mut others, reach.0[lane]) {
                            nearest[lane].offer(distance, tree.row(tile, other));
                            reach.0[lane] = distance;
                        }
                    });
                }
            });
        }
        std::array::from_fn(|lane| match reach.0[lane] {
            DONE => known[lane],
            distance => {
                lower(bound(lane), distance);
                Neighbor { distance, ..nearest[lane] }
            }
        })
    }
}

/// Lowers the bits of a shortest distance. Looking first spares most of the costly writes.
#[inline]
fn lower(shortest: &AtomicU64, distance: f64) {
    if distance.to_bits() < shortest.load(Relaxed) {
        shortest.fetch_min(distance.to_bits(), Relaxed);
    }
}

impl Tree {
    /// Labels the groups that steps of at most `radius` connect, in the order of their first rows.
    pub fn components_within(&self, radius: f64, deadline: Deadline) -> Result<Vec<i32>> {
        let (components, limit) = (Components::new(self), self.norm.reach(radius));
        let groups = self.map_tiles(deadline, |tile| components.join_inside(tile, limit))?;
        self.map_tiles(deadline, |tile| components.join_earlier(tile, limit, &groups))?;
        Ok(components.sets.labels(self.positions().into_iter()))
    }

    /// The links of the minimum spanning tree, in no order, by Borůvka's method: every set takes its
    /// shortest link out, until one set is left. Ties go to the lowest rows, which makes the tree unique.
    pub fn spanning_tree(&self, deadline: Deadline) -> Result<Vec<Link>> {
        let (components, positions, len) = (Components::new(self), self.positions(), self.rows.len());
        let sets = &components.sets;
        let mut known = vec![[Neighbor::no_nearer_than(0.0); LANES]; self.tiles.tile_count()];
        let shortest: Vec<AtomicU64> = (0..len).map(|_| AtomicU64::default()).collect();
        let mut links = Vec::with_capacity(len);
        while links.len() + 1 < len {
            let roots = self.map_tiles(deadline, |tile| {
                shortest[tile * LANES..]
                    .iter()
                    .take(LANES)
                    .for_each(|it| it.store(f64::INFINITY.to_bits(), Relaxed));
                components.roots(tile)
            })?;
            let root = |position: usize| roots[position / LANES].0[position % LANES] as usize;
            parallel::map_chunks(&mut known.as_flattened_mut()[..len], 4096, 64, |first, known| {
                for (position, nearest) in (first..).zip(known) {
                    match nearest.found() {
                        Some(other) if root(positions[other.index]) != root(position) => {
                            lower(&shortest[root(position)], other.distance);
                        }
                        _ => *nearest = Neighbor::no_nearer_than(nearest.distance),
                    }
                }
            });
            self.update_tiles(deadline, &mut known, |tile, known| {
                *known = components.search_outward(tile, known, &roots, &shortest);
            })?;

            let exits = parallel::map_ranges(len, 4096, 32, |range| {
                let exit = |position: usize| {
                    let (nearest, root) = (known.as_flattened()[position].found()?, root(position));
                    let is_shortest = nearest.distance.to_bits() == shortest[root].load(Relaxed);
                    is_shortest.then(|| (root, Link::new(self.rows[position], nearest)))
                };
                range.filter_map(exit).collect::<Vec<_>>()
            });
            let mut exits = exits.concat();
            exits.par_sort_unstable_by_key(|&(root, link)| (root, link.low, link.high));
            exits.dedup_by_key(|&mut (root, _)| root);
            let exits = exits.into_iter().map(|(_, link)| link);
            links.extend(exits.filter(|link| sets.join(positions[link.low], positions[link.high])));
        }
        links.iter_mut().for_each(|link| link.distance = self.norm.finish(link.distance));
        Ok(links)
    }

    /// The position of each row.
    fn positions(&self) -> Vec<usize> {
        let mut positions = vec![0; self.rows.len()];
        self.rows.iter().enumerate().for_each(|(position, &row)| positions[row] = position);
        positions
    }
}
