//! Three orders in which to find the merges.
//!
//! Under Ward, complete, average and weighted linkage, a merged cluster is never nearer to a third than
//! the nearer of its parts was. So two clusters that are each other's nearest can merge at once, and
//! sorting by height restores the order (Murtagh, 1983). Centroid and median linkage lack that property.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Result;
use crate::numeric::Deadline;
use crate::numeric::neighbors::{Link, Neighbor};

/// A round that merges fewer pairs does not pay for its tree.
const LEAST_MERGES: usize = 24;

/// Clusters that can merge.
pub(super) trait Clusters {
    /// Merges `link.high` into `link.low`.
    fn merge(&mut self, link: Link);
}

/// Clusters that find one nearest neighbour at a time.
pub(super) trait NearestOfOne: Clusters {
    /// The nearest other cluster.
    fn nearest(&self, cluster: usize) -> Neighbor;
}

/// Clusters that find many nearest neighbours at once, on a tree.
pub(super) trait NearestOfMany: Clusters {
    /// For each of the clusters `asked` about, the nearest other of the `live` ones. Both lists ascend.
    fn nearest_of_each(&self, live: &[usize], asked: &[usize], deadline: Deadline) -> Result<Vec<Neighbor>>;
}

/// Merges all mutual nearest neighbours, round after round, for as long as there are many.
/// Leaves the clusters that remain in `live`.
pub(super) fn merge_reciprocal_neighbors(
    clusters: &mut impl NearestOfMany,
    live: &mut Vec<usize>,
    deadline: Deadline,
) -> Result<Vec<Link>> {
    let (mut links, mut nearest) = (Vec::new(), vec![Neighbor::NONE; live.len()]);
    let (mut asked, mut gone) = (live.clone(), vec![false; live.len()]);
    while live.len() > 4 * LEAST_MERGES {
        for (&cluster, found) in asked.iter().zip(clusters.nearest_of_each(live, &asked, deadline)?) {
            nearest[cluster] = found;
        }
        let (before, mut merged) = (links.len(), vec![false; nearest.len()]);
        for &cluster in live.iter() {
            let Some(other) = nearest[cluster].found() else { continue };
            // With ties, the other may have named a different cluster that is just as near.
            let mutual =
                nearest[other.index] != Neighbor::NONE && other.distance <= nearest[other.index].distance;
            if mutual && !merged[cluster] && !merged[other.index] {
                let link = Link::new(cluster, other);
                (merged[link.low], merged[link.high], gone[link.high]) = (true, true, true);
                clusters.merge(link);
                links.push(link);
            }
        }
        live.retain(|&cluster| !gone[cluster]);
        if links.len() - before < LEAST_MERGES {
            break;
        }
        asked = worth_asking(live, &merged, &mut nearest);
    }
    Ok(links)
}

/// The clusters that should look for their nearest again. One whose neighbour has `merged` keeps only the
/// distance, as a lower bound, and waits until that is among the shortest third: before, it seldom merges.
fn worth_asking(live: &[usize], merged: &[bool], nearest: &mut [Neighbor]) -> Vec<usize> {
    let mut distances: Vec<f64> = live.iter().map(|&cluster| nearest[cluster].distance).collect();
    let short = distances.select_nth_unstable_by(live.len() / 3, f64::total_cmp).1.min(f64::MAX);
    let is_due = |&cluster: &usize| {
        let own = &mut nearest[cluster];
        if own.found().is_some_and(|other| merged[other.index]) {
            *own = Neighbor::no_nearer_than(own.distance);
        }
        merged[cluster] || own.found().is_none() && own.distance <= short
    };
    live.iter().copied().filter(is_due).collect()
}

/// Follows nearest neighbours from the first of the `live` clusters until the chain meets itself, merges
/// that pair, and goes on from what is left of the chain. This takes about three scans a merge.
pub(super) fn nearest_neighbor_chain(
    clusters: &mut impl NearestOfOne,
    live: &[usize],
    deadline: Deadline,
) -> Result<Vec<Link>> {
    let (mut links, mut chain) = (Vec::with_capacity(live.len()), Vec::new());
    while links.len() + 1 < live.len() {
        deadline.check()?;
        if chain.is_empty() {
            chain.push(live[0]);
        }
        let tip = chain[chain.len() - 1];
        let nearest = clusters.nearest(tip);
        if let Some(met) = chain.iter().rposition(|&cluster| cluster == nearest.index) {
            chain.truncate(met);
            let link = Link::new(tip, nearest);
            clusters.merge(link);
            links.push(link);
        } else {
            chain.push(nearest.index);
        }
    }
    Ok(links)
}

/// Always merges the closest pair, which is right for any linkage.
///
/// Each cluster queues the nearest that it saw when it last looked, and of any two the one that looked
/// later saw the other. So the head of the queue is the closest pair, unless its neighbour has changed
/// since, and then it looks again (after Müllner, 2011).
pub(super) fn generic_linkage(
    clusters: &mut (impl NearestOfOne + NearestOfMany),
    live: &[usize],
    deadline: Deadline,
) -> Result<Vec<Link>> {
    let entry = |cluster: usize, nearest: Neighbor, seen: usize| {
        (Reverse(nearest.distance.to_bits()), seen, Reverse(cluster), nearest.index)
    };
    let first = clusters.nearest_of_each(live, live, deadline)?;
    let mut queue: BinaryHeap<_> =
        live.iter().zip(first).map(|(&cluster, nearest)| entry(cluster, nearest, 0)).collect();
    // How many merges there had been when each cluster last changed.
    let (mut changed, mut links) = (vec![0; live.len()], Vec::with_capacity(live.len()));
    while links.len() + 1 < live.len()
        && let Some((Reverse(bits), seen, Reverse(mut cluster), index)) = queue.pop()
    {
        deadline.check()?;
        if changed[cluster] > seen {
            continue;
        }
        if changed[index] <= seen {
            let link = Link::new(cluster, Neighbor { distance: f64::from_bits(bits), index });
            clusters.merge(link);
            links.push(link);
            (changed[link.low], changed[link.high], cluster) = (links.len(), links.len(), link.low);
        }
        queue.push(entry(cluster, clusters.nearest(cluster), links.len()));
    }
    Ok(links)
}
