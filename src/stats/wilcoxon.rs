//! Wilcoxon's signed-rank test, with the choices that scipy makes by default.

use super::distribution::normal_tails;
use super::summary::rounding;

/// Up to this many pairs the p-value is exact, if there are no ties or zeros.
const EXACT_UP_TO: usize = 50;
/// Up to this many it is exact in any case.
const EXACT_WITH_TIES_UP_TO: usize = 13;

/// What the signed-rank test finds.
pub(super) struct SignedRank {
    /// The lesser of the two rank sums.
    pub statistic: f64,
    /// Its two-sided p-value, which is 1 if no pair differs.
    pub p: f64,
    /// The rank sum of the pairs whose first is higher, less that of the others.
    pub excess: f64,
}

/// Tests `pairs`, without those that do not differ. Differences that are equal up to rounding are tied.
pub(super) fn signed_rank(pairs: &[(f64, f64)]) -> SignedRank {
    let with_error = |&(a, b): &(f64, f64)| {
        let error = rounding(a.abs().max(b.abs()));
        (if a == b { 0.0 } else { a - b }, if error.is_finite() { error } else { 0.0 })
    };
    let mut sorted: Vec<(f64, f64)> =
        pairs.iter().map(with_error).filter(|(d, error)| d.abs() > *error).collect();
    sorted.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));

    // Ties share their mean rank, so ranks are doubled to keep them whole.
    let mut ranks: Vec<usize> = Vec::with_capacity(sorted.len());
    let mut distinct = 0;
    for tied in sorted.chunk_by(|a, b| b.0.abs() <= a.0.abs() + a.1.max(b.1)) {
        ranks.extend(std::iter::repeat_n(2 * ranks.len() + tied.len() + 1, tied.len()));
        distinct += 1;
    }
    let positive: usize = ranks.iter().zip(&sorted).filter(|(_, it)| it.0 > 0.0).map(|(rank, _)| rank).sum();
    let negative = ranks.iter().sum::<usize>() - positive;
    let (lesser, n) = (positive.min(negative), pairs.len());

    let exact = ranks.is_empty() || n <= if distinct == n { EXACT_UP_TO } else { EXACT_WITH_TIES_UP_TO };
    let p = if exact { exact_tails(&ranks, lesser) } else { approximate_tails(&ranks, lesser) };
    SignedRank { statistic: lesser as f64 / 2.0, p, excess: (positive as f64 - negative as f64) / 2.0 }
}

/// Twice the chance that the ranks which a fair coin picks sum to at most `lesser`.
fn exact_tails(ranks: &[usize], lesser: usize) -> f64 {
    let mut chance_of_sum = vec![0.0; lesser + 1];
    chance_of_sum[0] = 1.0;
    for &rank in ranks {
        for sum in (0..=lesser).rev() {
            let picked = sum.checked_sub(rank).map_or(0.0, |rest| chance_of_sum[rest]);
            chance_of_sum[sum] = (chance_of_sum[sum] + picked) / 2.0;
        }
    }
    (2.0 * chance_of_sum.iter().sum::<f64>()).min(1.0)
}

/// The same by the normal approximation. The variance of the ranks as they are allows for ties.
fn approximate_tails(ranks: &[usize], lesser: usize) -> f64 {
    let mean = ranks.iter().sum::<usize>() as f64 / 2.0;
    let variance = ranks.iter().map(|&rank| rank as f64 * rank as f64).sum::<f64>() / 4.0;
    normal_tails((lesser as f64 - mean) / variance.sqrt())
}
