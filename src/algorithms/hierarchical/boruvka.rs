//! Borůvka's algorithm.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::slice::ParallelSliceMut;

use crate::Result;
use crate::numeric::neighbors::{Components, DONE, KdTree, Link, Neighbor, Walk};
use crate::numeric::simd::{Column, LANES, set_bits, vectorized};
use crate::numeric::{Deadline, parallel};

/// The links of the minimum spanning tree, in no order, by Borůvka's method: every set takes its
/// shortest link out, until one set is left. Ties go to the lowest rows, which makes the tree unique.
pub(super) fn minimum_spanning_tree(tree: &KdTree, deadline: Deadline) -> Result<Vec<Link>> {
    let (components, positions, len) = (Components::new(tree), tree.positions(), tree.rows.len());
    let sets = &components.sets;
    let mut known = vec![[Neighbor::no_nearer_than(0.0); LANES]; tree.tiles.tile_count()];
    let shortest: Vec<AtomicU64> = (0..len).map(|_| AtomicU64::default()).collect();
    let mut links = Vec::with_capacity(len);
    while links.len() + 1 < len {
        let roots = tree.map_tiles(deadline, |tile| {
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
        tree.update_tiles(deadline, &mut known, |tile, known| {
            *known = search_outward(&components, tile, known, &roots, &shortest);
        })?;

        let exits = parallel::map_ranges(len, 4096, 32, |range| {
            let exit = |position: usize| {
                let (nearest, root) = (known.as_flattened()[position].found()?, root(position));
                let is_shortest = nearest.distance.to_bits() == shortest[root].load(Relaxed);
                is_shortest.then(|| (root, Link::new(tree.rows[position], nearest)))
            };
            range.filter_map(exit).collect::<Vec<_>>()
        });
        let mut exits = exits.concat();
        exits.par_sort_unstable_by_key(|&(root, link)| (root, link.low, link.high));
        exits.dedup_by_key(|&mut (root, _)| root);
        let exits = exits.into_iter().map(|(_, link)| link);
        links.extend(exits.filter(|link| sets.join(positions[link.low], positions[link.high])));
    }
    links.iter_mut().for_each(|link| link.distance = tree.norm.finish(link.distance));
    Ok(links)
}

/// Brings up to date, for each row of a tile, the nearest row of another set. `shortest` holds the
/// bits of the shortest distance yet found out of each set, and nothing longer is looked for. A row
/// that finds none is left with a lower bound, which spares it later searches.
fn search_outward(
    components: &Components,
    home: usize,
    known: &[Neighbor],
    roots: &[Column],
    shortest: &[AtomicU64],
) -> [Neighbor; LANES] {
    let (tree, own) = (components.tree, &roots[home]);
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
            while let Some((tile, lanes)) = walk.next(&reach, #[inline(always)] |node| components.strangers_to(simd, node, own)) {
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

/// Lowers the bits of a shortest distance. Looking first spares most of the costly writes.
#[inline]
fn lower(shortest: &AtomicU64, distance: f64) {
    if distance.to_bits() < shortest.load(Relaxed) {
        shortest.fetch_min(distance.to_bits(), Relaxed);
    }
}
