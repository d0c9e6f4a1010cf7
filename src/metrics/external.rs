//! Indices that count the rows, or the pairs of rows, on which clusters and classes agree.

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
    let matched = table.best_matching(|overlap| (share(overlap) * WHOLE) as i64);
    Ok((matched.map(|overlap| share(&overlap)).sum::<f64>() - 1.0) / (classes - 1) as f64)
}

/// Hubert and Arabie's adjusted Rand index. Products of pair counts pass 64 bits near 100,000 rows.
pub(super) fn ari(clustering: &Clustering) -> Result<f64, Undefined> {
    let table = clustering.contingency()?;
    if table.is_perfect() {
        return Ok(1.0);
    }
    let pairs = |rows: usize| rows as i128 * (rows as i128 - 1) / 2;
    let in_both: i128 = table.overlaps.iter().map(|overlap| pairs(overlap.rows)).sum();
    let in_cluster: i128 = table.cluster_sizes.iter().copied().map(pairs).sum();
    let in_class: i128 = table.class_sizes.iter().copied().map(pairs).sum();
    let (all, by_chance) = (pairs(table.rows), in_cluster * in_class);
    Ok((2 * (all * in_both - by_chance)) as f64 / (all * (in_cluster + in_class) - 2 * by_chance) as f64)
}
