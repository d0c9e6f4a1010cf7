//! Three orders in which to find the merges.
//!
//! Single, Ward, complete, average and weighted linkage are *reducible*: a merged cluster is never nearer to a
//! third than the nearer of its parts was. So reciprocal nearest neighbours can merge at any time, and sorting by
//! height restores the order (Murtagh, 1983). Centroid and median linkage are not, and need the generic algorithm.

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

/// Merges all reciprocal nearest neighbours, round after round, for as long as there are many.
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
            let reciprocal =
                nearest[other.index] != Neighbor::NONE && other.distance <= nearest[other.index].distance;
            if reciprocal && !merged[cluster] && !merged[other.index] {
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
        asked = next_queries(live, &merged, &mut nearest);
    }
    Ok(links)
}

/// The clusters that search in the next round: those that have just `merged`, and some whose neighbour has.
///
/// By reducibility the old distance of the latter is a lower bound on the new one. They search again only
/// once that bound is among the shortest third, since until then they seldom have a reciprocal neighbour.
fn next_queries(live: &[usize], merged: &[bool], nearest: &mut [Neighbor]) -> Vec<usize> {
    let mut distances: Vec<f64> = live.iter().map(|&cluster| nearest[cluster].distance).collect();
    let short = distances.select_nth_unstable_by(live.len() / 3, f64::total_cmp).1.min(f64::MAX);
    let mut queries = Vec::new();
    for &cluster in live {
        let own = &mut nearest[cluster];
        if own.found().is_some_and(|other| merged[other.index]) {
            *own = Neighbor::no_nearer_than(own.distance);
        }
        if merged[cluster] || own.found().is_none() && own.distance <= short {
            queries.push(cluster);
        }
    }
    queries
}

/// The nearest-neighbour chain: follows nearest neighbours until the chain meets itself, merges that pair, and
/// goes on from what is left of the chain. This takes about three scans a merge.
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
        // Only with ties can the chain meet itself farther back than the cluster before its tip.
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

/// An entry of the queue, for a search made when there had been `seen` merges. The shortest distance comes
/// first, then the latest search, then the lowest cluster.
fn entry(cluster: usize, nearest: Neighbor, seen: usize) -> (Reverse<u64>, usize, Reverse<usize>, usize) {
    (Reverse(nearest.distance.to_bits()), seen, Reverse(cluster), nearest.index)
}

/// The generic algorithm (after Müllner, 2011): always merges the closest pair, which is right for any linkage.
///
/// A priority queue holds each cluster's nearest neighbour as of its last search. Of any two clusters, the
/// one that searched later saw the other, so no pair is closer than the head of the queue. If the head's
/// neighbour has changed since, the entry is only a lower bound, and the cluster searches again.
pub(super) fn generic_linkage(
    clusters: &mut (impl NearestOfOne + NearestOfMany),
    live: &[usize],
    deadline: Deadline,
) -> Result<Vec<Link>> {
    let first = clusters.nearest_of_each(live, live, deadline)?;
    let mut queue: BinaryHeap<_> =
        live.iter().zip(first).map(|(&cluster, nearest)| entry(cluster, nearest, 0)).collect();
    // How many merges there had been when each cluster last changed.
    let (mut changed, mut links) = (vec![0; live.len()], Vec::with_capacity(live.len()));
    while links.len() + 1 < live.len()
        && let Some((Reverse(bits), seen, Reverse(mut cluster), index)) = queue.pop()
    {
        deadline.check()?;
        // The cluster itself has merged since: it is gone, or has a newer entry.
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
