//! Connects core points.

use crate::Result;
use crate::numeric::Deadline;
use crate::numeric::neighbors::{Components, KdTree, Walk};
use crate::numeric::simd::{Column, LANES, Lanes, set_bits, vectorized};

/// Labels the groups that steps of at most `radius` connect, in the order of their first rows.
pub(super) fn connected_components(tree: &KdTree, radius: f64, deadline: Deadline) -> Result<Vec<i32>> {
    let (components, limit) = (Components::new(tree), tree.norm.reach(radius));
    let groups = tree.map_tiles(deadline, |tile| join_inside(&components, tile, limit))?;
    tree.map_tiles(deadline, |tile| join_earlier(&components, tile, limit, &groups))?;
    Ok(components.sets.labels(tree.positions().into_iter()))
}

/// Joins the rows of one tile that are linked within it, and gives each lane the lanes of its group.
fn join_inside(components: &Components, home: usize, limit: f64) -> [u32; LANES] {
    let (mut groups, mut unseen) = ([0; LANES], components.tree.lanes_of(home));
    vectorized!(simd => {
        let walk = Walk::new(simd, components.tree, components.tree, home);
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
                components.sets.adopt(home * LANES + first, home * LANES + lane);
            }
            unseen &= !group;
        }
    });
    groups
}

/// Joins the rows of one tile to those of earlier tiles.
fn join_earlier(components: &Components, home: usize, limit: f64, groups: &[[u32; LANES]]) {
    let (mut roots, reach) = (components.roots(home), Column([limit; LANES]));
    vectorized!(simd => {
        let mut walk = Walk::new(simd, components.tree, components.tree, home);
        while let Some((tile, lanes)) = walk.next(&reach, #[inline(always)] |node| {
            if node.positions().start < home * LANES { components.strangers_to(simd, node, &roots) } else { 0 }
        }) {
            let mut stale = false;
            walk.measure(tile, lanes, #[inline(always)] |lane, distances| {
                let mut near = distances.le(Lanes::splat(simd, limit)).to_bits();
                while let Some(other) = set_bits(near).next() {
                    near &= !groups[tile][other];
                    components.sets.join(home * LANES + lane, tile * LANES + other);
                    stale |= components.sets.root(home * LANES + lane) as f64 != roots.0[lane];
                }
            });
            if stale {
                roots = components.roots(home);
            }
        }
    });
}
