//! The minimum spanning tree by Borůvka's algorithm (1926), with its searches on a k-d tree as in March, Ram
//! and Gray (2010).
//!
//! In each round every component takes its shortest link to another, so their number at least halves. Links are
//! ordered by length and then by their rows. That order is total, so the tree is unique and no round closes a cycle.
//!
//! Invariant: each row holds either its nearest neighbour in another component, or a lower bound on the
//! distance to it. Components only grow, so a neighbour that is still outside is still the nearest, and a
//! bound stays a bound.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::slice::ParallelSliceMut;

use crate::Result;
use crate::numeric::neighbors::{Components, DONE, KdTree, Link, Neighbor, Walk};
use crate::numeric::simd::{Column, LANES, set_bits, vectorized};
use crate::numeric::{Deadline, parallel};

/// The links of the minimum spanning tree, in no order.
pub(super) fn minimum_spanning_tree(tree: &KdTree, deadline: Deadline) -> Result<Vec<Link>> {
    let (components, positions, len) = (Components::new(tree), tree.positions(), tree.rows.len());
    let mut known = vec![[Neighbor::no_nearer_than(0.0); LANES]; tree.tiles.tile_count()];
    let shortest: Vec<AtomicU64> = (0..len).map(|_| AtomicU64::default()).collect();
    let mut links = Vec::with_capacity(len);
    while links.len() + 1 < len {
        // One pass resets `shortest` and takes down the components, which stay fixed until the round's joins.
        let roots = tree.map_tiles(deadline, |tile| {
            for bits in shortest[tile * LANES..].iter().take(LANES) {
                bits.store(f64::INFINITY.to_bits(), Relaxed);
            }
            components.roots(tile)
        })?;
        let round = Round { components: &components, positions: &positions, roots, shortest: &shortest };
        round.reuse_neighbors(&mut known.as_flattened_mut()[..len]);
        tree.update_tiles(deadline, &mut known, |tile, known| *known = round.search(tile, known))?;
        // Two components may choose the same link, and then the second join finds them joined already.
        let chosen = round.shortest_links(&known.as_flattened()[..len]);
        links.extend(chosen.filter(|link| components.sets.join(positions[link.low], positions[link.high])));
    }
    links.iter_mut().for_each(|link| link.distance = tree.norm.finish(link.distance));
    Ok(links)
}

/// The state of one round. Rows go by their positions in the k-d tree, except in a [`Neighbor`] or a [`Link`].
struct Round<'a> {
    components: &'a Components<'a>,
    /// The position of each row.
    positions: &'a [usize],
    /// The root of each position's component.
    roots: Vec<Column>,
    /// At each root, the length of the shortest link out that any thread has found, as bits. The bits of
    /// non-negative floats sort as the floats do.
    shortest: &'a [AtomicU64],
}

impl Round<'_> {
    #[inline]
    fn root(&self, position: usize) -> usize {
        self.roots[position / LANES].0[position % LANES] as usize
    }

    /// Carries over the neighbours `known` from earlier rounds. Those that are still outside give their
    /// components a first bound. The others leave only their distance, as a lower bound.
    fn reuse_neighbors(&self, known: &mut [Neighbor]) {
        parallel::map_chunks(known, 4096, 64, |first, known| {
            for (position, nearest) in (first..).zip(known) {
                match nearest.found() {
                    Some(other) if self.root(self.positions[other.index]) != self.root(position) => {
                        lower(&self.shortest[self.root(position)], other.distance);
                    }
                    _ => *nearest = Neighbor::no_nearer_than(nearest.distance),
                }
            }
        });
    }

    /// Updates what is `known` for the rows of tile `home`, by a search for their nearest rows in other components.
    fn search(&self, home: usize, known: &[Neighbor]) -> [Neighbor; LANES] {
        let (components, roots) = (self.components, &self.roots[..]);
        let (tree, own) = (components.tree, &roots[home]);
        let (mut nearest, mut reach) = ([Neighbor::NONE; LANES], Column([DONE; LANES]));
        // A row searches only if it has no neighbour and could still match its component's shortest link.
        for lane in set_bits(tree.lanes_of(home)) {
            let limit = f64::from_bits(self.shortest[own.0[lane] as usize].load(Relaxed));
            if known[lane].found().is_none() && known[lane].distance <= limit {
                reach.0[lane] = limit;
            }
        }
        if reach.0.iter().any(|&reach| reach != DONE) {
            vectorized!(simd => {
                let mut walk = Walk::new(simd, tree, tree, home);
                while let Some((tile, lanes)) =
                    walk.next(&reach, #[inline(always)] |node| components.lanes_outside(simd, node, own))
                {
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
            // If nothing lay within reach, the reach is a lower bound that spares the row later searches.
            distance => {
                lower(&self.shortest[own.0[lane] as usize], distance);
                Neighbor { distance, ..nearest[lane] }
            }
        })
    }

    /// The shortest link out of each component.
    fn shortest_links(&self, known: &[Neighbor]) -> impl Iterator<Item = Link> {
        let parts = parallel::map_ranges(known.len(), 4096, 32, |range| {
            let mut links = Vec::new();
            for position in range {
                let (nearest, root) = (known[position], self.root(position));
                if nearest.found().is_some()
                    && nearest.distance.to_bits() == self.shortest[root].load(Relaxed)
                {
                    links.push((root, Link::new(self.components.tree.rows[position], nearest)));
                }
            }
            links
        });
        // Of a component's links of equal length, that with the lowest rows is kept.
        let mut links = parts.concat();
        links.par_sort_unstable_by_key(|&(root, link)| (root, link.low, link.high));
        links.dedup_by_key(|&mut (root, _)| root);
        links.into_iter().map(|(_, link)| link)
    }
}

/// An atomic minimum. Reading first avoids most writes, which would bounce the cache line between threads.
#[inline]
fn lower(shortest: &AtomicU64, distance: f64) {
    if distance.to_bits() < shortest.load(Relaxed) {
        shortest.fetch_min(distance.to_bits(), Relaxed);
    }
}
