//! The heaviest one-to-one matching in a sparse bipartite graph.
//!
//! This is the Hungarian method in its shortest-path form. It visits only the edges that exist, so
//! 100,000 clusters need no table of 100,000² cells.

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
    /// Invariant: each left node holds its edge of the greatest weight less price, or none if none is positive.
    price: i128,
    /// The edge that holds this node.
    holder: Option<usize>,
    /// In one search, the least loss of any chain of moves that takes this node, and that chain's last edge.
    loss: i128,
    via: usize,
}

/// How a chain of moves ends.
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
        let mut best = (0, End::Drops(left));
        self.offer_moves(left, 0, &mut best);
        while let Some(Reverse((loss, node))) = self.queue.pop().filter(|Reverse((loss, _))| *loss < best.0) {
            let right = &self.rights[node];
            if let Some(held) = right.holder.filter(|_| loss == right.loss) {
                let displaced = &self.edges[held];
                self.offer_moves(displaced.left, loss + displaced.weight - right.price, &mut best);
            }
        }
        self.queue.clear();
        self.apply(best.1);
        for node in self.reached.drain(..) {
            let right = &mut self.rights[node];
            right.price += (best.0 - right.loss).max(0);
            right.loss = i128::MAX;
        }
    }

    /// Tries each move of a `left` node that has given up its match, at a total `loss` so far.
    fn offer_moves(&mut self, left: usize, loss: i128, best: &mut (i128, End)) {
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

    /// Makes the moves of a chain, from its end back to the new left node.
    fn apply(&mut self, end: End) {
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
