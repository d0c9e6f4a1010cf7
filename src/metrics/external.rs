//! Indices that count the rows on which clusters and classes agree.

use super::contingency::Overlap;
use super::{Clustering, Undefined};

pub(super) fn accuracy(clustering: &Clustering) -> Result<f64, Undefined> {
    let table = clustering.contingency()?;
    Ok(table.most_rows_matched().map(|overlap| overlap.rows).sum::<usize>() as f64 / table.rows as f64)
}

pub(super) fn purity(clustering: &Clustering) -> Result<f64, Undefined> {
    let table = clustering.contingency()?;
    let clusters = table.without_noise().chunk_by(|a, b| a.cluster == b.cluster);
    let majorities = clusters.filter_map(|cluster| cluster.iter().map(|overlap| overlap.rows).max());
    Ok(majorities.sum::<usize>() as f64 / table.rows as f64)
}

/// Gagolewski's normalised clustering accuracy: the mean share of a class that its matched cluster holds,
/// rescaled so that one cluster for all scores 0.
pub(super) fn nca(clustering: &Clustering) -> Result<f64, Undefined> {
    /// The matching is exact in whole numbers, and these keep about all the digits of a share.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let table = clustering.contingency()?;
    let classes = table.class_sizes.len();
    if classes < 2 {
        return Err(Undefined("there is only one class"));
    }
    let share = |overlap: &Overlap| overlap.rows as f64 / table.class_sizes[overlap.class] as f64;
    let matched = table.best_matching(|overlap| (share(overlap) * WHOLE) as i128);
    Ok((matched.map(|overlap| share(&overlap)).sum::<f64>() - 1.0) / (classes - 1) as f64)
}

/// The mean F1 of the classes, under the matching with the most rows right. Of several such, the one with the
/// greatest F1 counts, and the sum is in whole numbers, so the clusters' numbering changes no bit.
pub(super) fn f1(clustering: &Clustering) -> Result<f64, Undefined> {
    const WHOLE: i128 = 1 << 56;
    /// One more row outweighs the F1 of all the classes that labels can name.
    const ROW: i128 = WHOLE << 32;
    let table = clustering.contingency()?;
    let f1 = |overlap: &Overlap| {
        let sizes = table.cluster_sizes[overlap.cluster] + table.class_sizes[overlap.class];
        2 * overlap.rows as i128 * WHOLE / sizes as i128
    };
    let matched = table.best_matching(|overlap| overlap.rows as i128 * ROW + f1(overlap));
    let total: i128 = matched.map(|overlap| f1(&overlap)).sum();
    Ok(total as f64 / WHOLE as f64 / table.class_sizes.len() as f64)
}
