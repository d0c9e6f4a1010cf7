//! Indices that count the pairs of rows on which clusters and classes agree.

use super::contingency::Contingency;
use super::{Clustering, Undefined};

/// How many pairs of rows there are, and how many lie together. Products of these pass 64 bits near 100,000 rows.
#[derive(Clone, Copy)]
pub(super) struct Pairs {
    all: i128,
    in_cluster: i128,
    in_class: i128,
    in_both: i128,
}

impl Pairs {
    pub fn new(table: &Contingency) -> Self {
        Self {
            all: pairs_among(table.rows),
            in_cluster: table.cluster_sizes.iter().copied().map(pairs_among).sum(),
            in_class: table.class_sizes.iter().copied().map(pairs_among).sum(),
            in_both: table.overlaps.iter().map(|overlap| pairs_among(overlap.rows)).sum(),
        }
    }

    /// The pairs that lie together on one side only.
    fn disputed(self) -> i128 {
        self.in_cluster + self.in_class - 2 * self.in_both
    }
}

fn pairs_among(rows: usize) -> i128 {
    rows as i128 * (rows as i128 - 1) / 2
}

/// The adjusted Rand index (Hubert and Arabie, 1985).
pub(super) fn ari(clustering: &Clustering) -> Result<f64, Undefined> {
    let pairs @ Pairs { all, in_cluster, in_class, in_both } = clustering.pairs()?;
    if pairs.disputed() == 0 {
        return Ok(1.0);
    }
    // (index − expected) / (maximum − expected), with both sides times 2·all so that they stay whole numbers.
    let by_chance = in_cluster * in_class;
    Ok((2 * (all * in_both - by_chance)) as f64 / (all * (in_cluster + in_class) - 2 * by_chance) as f64)
}

pub(super) fn rand(clustering: &Clustering) -> Result<f64, Undefined> {
    let pairs = clustering.pairs()?;
    Ok(if pairs.all == 0 { 1.0 } else { (pairs.all - pairs.disputed()) as f64 / pairs.all as f64 })
}

pub(super) fn fowlkes_mallows(clustering: &Clustering) -> Result<f64, Undefined> {
    of_precision_and_recall(clustering, |precision, recall| (precision * recall).sqrt())
}

pub(super) fn f1(clustering: &Clustering) -> Result<f64, Undefined> {
    of_precision_and_recall(clustering, |precision, recall| 2.0 * precision * recall / (precision + recall))
}

/// With no pair found the score is 0, as in scikit-learn, even if there was none to find.
fn of_precision_and_recall(clustering: &Clustering, mean: fn(f64, f64) -> f64) -> Result<f64, Undefined> {
    let Pairs { in_cluster, in_class, in_both, .. } = clustering.pairs()?;
    let share_of = |pairs: i128| in_both as f64 / pairs as f64;
    Ok(if in_both == 0 { 0.0 } else { mean(share_of(in_cluster), share_of(in_class)) })
}
