//! DBSCAN's clusters (Ester, Kriegel, Sander and Xu, 1996), as the connected components of the graph that links
//! core points within `eps`. Union-find takes the place of the original's cluster expansion.
//!
//! Rows are joined within each tile first, and then across tiles. A component's root is its lowest position
//! whatever the order of the joins, so threads cannot change the result.

use crate::Result;
use crate::numeric::Deadline;
use crate::numeric::neighbors::{Components, KdTree, Walk};
use crate::numeric::simd::{Column, LANES, Lanes, set_bits, vectorized};

/// A label for each row of `tree`. Components are numbered in the order of their first rows.
pub(super) fn connected_components(tree: &KdTree, radius: f64, deadline: Deadline) -> Result<Vec<i32>> {
    let (components, limit) = (Components::new(tree), tree.norm.reach(radius));
    let groups = tree.map_tiles(deadline, |tile| join_inside(&components, tile, limit))?;
    tree.map_tiles(deadline, |tile| join_earlier(&components, tile, limit, &groups))?;
    Ok(components.sets.labels(tree.positions().into_iter()))
}

/// Joins the rows that are connected within tile `home`. Returns, for each lane, the lanes of its group.
fn join_inside(components: &Components, home: usize, limit: f64) -> [u32; LANES] {
    let (mut groups, mut unseen) = ([0; LANES], components.tree.lanes_of(home));
    vectorized!(simd => {
        let walk = Walk::new(simd, components.tree, components.tree, home);
        while let Some(first) = set_bits(unseen).next() {
            // A flood fill on bit sets. It stops early once the group has taken in every lane that is left.
            let (mut group, mut searched) = (1 << first, 0);
            while let Some(next) = set_bits(group & !searched).last().filter(|_| group != unseen) {
                searched |= 1 << next;
                walk.measure(home, 1 << next, #[inline(always)] |_, distances| {
                    group |= distances.le(Lanes::splat(simd, limit)).to_bits() & unseen;
                });
            }
            for lane in set_bits(group) {
                groups[lane] = group;
                // No other thread has seen this tile yet, and `first` is the lowest of its group.
                components.sets.adopt(home * LANES + first, home * LANES + lane);
            }
            unseen &= !group;
        }
    });
    groups
}

/// Joins the rows of tile `home` to those of earlier tiles, so that each pair of tiles is looked at once.
fn join_earlier(components: &Components, home: usize, limit: f64, groups: &[[u32; LANES]]) {
    let (mut roots, reach) = (components.roots(home), Column([limit; LANES]));
    vectorized!(simd => {
        let mut walk = Walk::new(simd, components.tree, components.tree, home);
        while let Some((tile, lanes)) = walk.next(&reach, #[inline(always)] |node| {
            if node.positions().start < home * LANES { components.lanes_outside(simd, node, &roots) } else { 0 }
        }) {
            let mut stale = false;
            walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                let mut near = distances.le(Lanes::splat(simd, limit)).to_bits();
                while let Some(other) = set_bits(near).next() {
                    // One join covers the whole group of `other`, which is connected already.
                    near &= !groups[tile][other];
                    components.sets.join(home * LANES + lane, tile * LANES + other);
                    stale |= components.sets.root(home * LANES + lane) as f64 != roots.0[lane];
                }
            });
            // Fresh roots let the walk skip the nodes that have just become part of the same component.
            if stale {
                roots = components.roots(home);
            }
        }
    });
}
