//! The maximum-weight matching of a sparse bipartite graph, by the Hungarian method (Kuhn, 1955) in its
//! shortest-path form.
//!
//! Left nodes are added one at a time, each by the shortest augmenting path, which Dijkstra's algorithm finds on
//! reduced weights. Only the edges that exist are visited, so 100,000 clusters need no table of 100,000² cells.
//!
//! Invariant: each left node holds its edge of the greatest weight less price, or none if none is positive.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// What it is worth to match a left node with a right node.
pub(super) struct Edge {
    pub left: usize,
    pub right: usize,
    pub weight: i128,
}

/// The indices of the matched `edges`, in order. Edges must be sorted by their left node.
pub(super) fn heaviest_matching(edges: &[Edge], right_nodes: usize) -> Vec<usize> {
    let mut spans = vec![0..0; edges.last().map_or(0, |edge| edge.left + 1)];
    let mut start = 0;
    for run in edges.chunk_by(|a, b| a.left == b.left) {
        spans[run[0].left] = start..start + run.len();
        start += run.len();
    }
    let mut matcher = Matcher {
        edges,
        matched: vec![None; spans.len()],
        spans,
        rights: vec![Right { price: 0, holder: None, loss: i128::MAX, via: 0 }; right_nodes],
        reached: Vec::new(),
        queue: BinaryHeap::new(),
    };
    (0..matcher.matched.len()).for_each(|left| matcher.add(left));
    matcher.matched.into_iter().flatten().collect()
}

#[derive(Clone)]
struct Right {
    /// Its dual variable.
    price: i128,
    /// The edge that holds this node.
    holder: Option<usize>,
    /// In one search, the length of the shortest alternating path to this node, and that path's last edge.
    loss: i128,
    via: usize,
}

/// How an augmenting path ends.
#[derive(Clone, Copy)]
enum End {
    /// This left node goes without a match.
    Drops(usize),
    /// This right node, which was free, is taken.
    Takes(usize),
}

struct Matcher<'a> {
    edges: &'a [Edge],
    /// The edges of each left node.
    spans: Vec<Range<usize>>,
    /// The edge that each left node holds.
    matched: Vec<Option<usize>>,
    rights: Vec<Right>,
    reached: Vec<usize>,
    queue: BinaryHeap<Reverse<(i128, usize)>>,
}

impl Matcher<'_> {
    /// Extends the best matching of the earlier left nodes to the best that includes `left`.
    fn add(&mut self, left: usize) {
        // Leaving the new node unmatched loses nothing, so only a path of negative length is better.
        let mut best = (0, End::Drops(left));
        self.relax_edges(left, 0, &mut best);
        while let Some(Reverse((loss, node))) = self.queue.pop().filter(|Reverse((loss, _))| *loss < best.0) {
            let right = &self.rights[node];
            // An entry whose loss has since been lowered is stale.
            if let Some(held) = right.holder.filter(|_| loss == right.loss) {
                let displaced = &self.edges[held];
                self.relax_edges(displaced.left, loss + displaced.weight - right.price, &mut best);
            }
        }
        self.queue.clear();
        self.augment(best.1);
        // Raising the prices of the nodes reached restores the invariant.
        for node in self.reached.drain(..) {
            let right = &mut self.rights[node];
            right.price += (best.0 - right.loss).max(0);
            right.loss = i128::MAX;
        }
    }

    /// Extends a path of length `loss`, which has displaced `left`, by each edge of that node.
    fn relax_edges(&mut self, left: usize, loss: i128, best: &mut (i128, End)) {
        if loss < best.0 {
            *best = (loss, End::Drops(left));
        }
        for via in self.spans[left].clone() {
            let Edge { right: node, weight, .. } = self.edges[via];
            let right = &mut self.rights[node];
            let loss = loss - weight + right.price;
            if loss >= right.loss.min(best.0) {
                continue;
            }
            if right.loss == i128::MAX {
                self.reached.push(node);
            }
            (right.loss, right.via) = (loss, via);
            match right.holder {
                Some(_) => self.queue.push(Reverse((loss, node))),
                None => *best = (loss, End::Takes(node)),
            }
        }
    }

    /// Flips the edges of the path, from its end back to the new left node.
    fn augment(&mut self, end: End) {
        let right_of = |edge: usize| self.edges[edge].right;
        let mut vacant = match end {
            End::Drops(left) => self.matched[left].take().map(right_of),
            End::Takes(node) => Some(node),
        };
        while let Some(node) = vacant {
            let via = self.rights[node].via;
            self.rights[node].holder = Some(via);
            vacant = self.matched[self.edges[via].left].replace(via).map(right_of);
        }
    }
}
