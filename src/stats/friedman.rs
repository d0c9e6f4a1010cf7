//! Algorithms ranked across datasets: Friedman's test of them all, and Wilcoxon–Holm of each pair.

use super::Correction;
use super::distribution::chi_squared_tail;
use super::summary::rounding;
use super::wilcoxon::{SignedRank, signed_rank};
use crate::numeric::ascending;

/// How several algorithms compare over several datasets.
#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    /// Each algorithm's mean rank. The best on a dataset has rank 1, and ties share theirs.
    pub mean_ranks: Vec<f64>,
    /// Friedman's χ², corrected for ties, and its p-value. It needs three algorithms, and some difference.
    pub friedman: Option<(f64, f64)>,
    /// Each pair once.
    pub pair_tests: Vec<PairTest>,
}

/// Two algorithms, dataset by dataset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairTest {
    /// Their positions, the lower first.
    pub pair: (usize, usize),
    /// The datasets on which the first wins, ties and loses.
    pub record: [usize; 3],
    /// Wilcoxon's lesser rank sum.
    pub statistic: f64,
    /// Its two-sided p-value, which is 1 if they always tie.
    pub p: f64,
    /// That p-value after Holm's correction over all pairs.
    pub p_adjusted: f64,
}

impl Ranking {
    /// Ranks `scores`, which has a row a dataset and a column an algorithm. Higher is better.
    ///
    /// A missing score is a failure. It ranks last, and loses by more than any score does.
    pub fn of(scores: &[Vec<Option<f64>>]) -> Self {
        let rows: Vec<Vec<f64>> = scores.iter().map(|row| with_near_ties_merged(row)).collect();
        let ranks: Vec<Vec<f64>> = rows.iter().map(|row| ranks(row)).collect();
        let algorithms = rows.first().map_or(0, Vec::len);
        let mean_rank = |column| ranks.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64;
        let mean_ranks: Vec<f64> = (0..algorithms).map(mean_rank).collect();

        let pairs = (0..algorithms).flat_map(|a| (a + 1..algorithms).map(move |b| (a, b)));
        let mut pair_tests: Vec<PairTest> = pairs.map(|pair| pair_test(&rows, pair)).collect();
        let adjusted =
            Correction::Holm.adjust(&pair_tests.iter().map(|pair_test| pair_test.p).collect::<Vec<_>>());
        pair_tests.iter_mut().zip(adjusted).for_each(|(pair_test, p)| pair_test.p_adjusted = p);
        Self { friedman: friedman(&ranks, &mean_ranks), mean_ranks, pair_tests }
    }

    /// The algorithms' positions, best first.
    pub fn order(&self) -> Vec<usize> {
        ascending(&self.mean_ranks)
    }

    /// Groups of algorithms, best first, such that two share one exactly if no test at `alpha` tells them apart.
    pub fn groups(&self, alpha: f64) -> Vec<Vec<usize>> {
        let order = self.order();
        let mut is_alike = vec![vec![false; order.len()]; order.len()];
        for &PairTest { pair: (a, b), p_adjusted, .. } in &self.pair_tests {
            (is_alike[a][b], is_alike[b][a]) = (p_adjusted >= alpha, p_adjusted >= alpha);
        }
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (position, &a) in order.iter().enumerate() {
            for &b in order[position..].iter().filter(|&&b| is_alike[a][b]) {
                if groups.iter().any(|group| group.contains(&a) && group.contains(&b)) {
                    continue;
                }
                let mut group = vec![a, b];
                for &other in &order {
                    group.extend(group.iter().all(|&member| is_alike[member][other]).then_some(other));
                }
                groups.push(order.iter().copied().filter(|member| group.contains(member)).collect());
            }
        }
        groups
    }

    /// The fewest datasets on which any pair could differ at `alpha`, by one winning on them all.
    pub fn datasets_needed(&self, alpha: f64) -> usize {
        let least_p = std::iter::successors(Some(self.pair_tests.len() as f64), |p| Some(p / 2.0));
        1 + least_p.take_while(|&p| p >= alpha && p > 0.0).count()
    }
}

/// `scores` with failures as minus infinity, and with scores that differ only by rounding made equal.
fn with_near_ties_merged(scores: &[Option<f64>]) -> Vec<f64> {
    let mut scores: Vec<f64> = scores.iter().map(|score| score.unwrap_or(f64::NEG_INFINITY)).collect();
    for pair in ascending(&scores).windows(2) {
        if scores[pair[1]] - scores[pair[0]] <= rounding(scores[pair[1]]) {
            scores[pair[1]] = scores[pair[0]];
        }
    }
    scores
}

fn ranks(scores: &[f64]) -> Vec<f64> {
    let rank = |own: &f64| {
        let ahead = scores.iter().filter(|&other| other > own).count();
        ahead as f64 + (scores.iter().filter(|&other| other == own).count() + 1) as f64 / 2.0
    };
    scores.iter().map(rank).collect()
}

/// Dividing by the ranks' own scatter is the same as the usual correction for ties.
fn friedman(ranks: &[Vec<f64>], mean_ranks: &[f64]) -> Option<(f64, f64)> {
    let (datasets, algorithms) = (ranks.len() as f64, mean_ranks.len() as f64);
    let scatter = |ranks: &[f64]| {
        ranks.iter().map(|rank| rank - (algorithms + 1.0) / 2.0).map(|offset| offset * offset).sum::<f64>()
    };
    let total: f64 = ranks.iter().map(|row| scatter(row)).sum();
    (mean_ranks.len() >= 3 && total > 0.0).then(|| {
        let statistic = (algorithms - 1.0) * datasets * datasets * scatter(mean_ranks) / total;
        (statistic, chi_squared_tail(statistic, algorithms - 1.0))
    })
}

fn pair_test(rows: &[Vec<f64>], pair @ (a, b): (usize, usize)) -> PairTest {
    let scores: Vec<(f64, f64)> = rows.iter().map(|row| (row[a], row[b])).collect();
    let record = [f64::gt, f64::eq, f64::lt].map(|is| scores.iter().filter(|(a, b)| is(a, b)).count());
    let SignedRank { statistic, p, .. } = signed_rank(&scores);
    PairTest { pair, record, statistic, p, p_adjusted: p }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::Deserialize;

    use super::*;
    use crate::stats::tests::assert_close;

    /// From scipy, by `scripts/oracle/ranking.py`.
    #[derive(Deserialize)]
    struct Case {
        scores: Vec<Vec<Option<f64>>>,
        ranks: Vec<f64>,
        friedman: [f64; 2],
        wilcoxon: Vec<[f64; 2]>,
    }

    #[test]
    fn the_tests_equal_scipys_with_ties_and_failures() {
        let fixture: serde_json::Value = include_str!("../../tests/fixtures/ranking.json").parse().unwrap();
        for case in Vec::<Case>::deserialize(&fixture["cases"]).unwrap() {
            let ranking = Ranking::of(&case.scores);
            assert_close(&ranking.mean_ranks, &case.ranks);
            assert_close(&<[f64; 2]>::from(ranking.friedman.unwrap()), &case.friedman);
            let ours: Vec<f64> =
                ranking.pair_tests.iter().flat_map(|pair_test| [pair_test.statistic, pair_test.p]).collect();
            assert_close(&ours, case.wilcoxon.as_flattened());
        }
    }

    #[test]
    fn rounding_breaks_no_tie() {
        let ranking = Ranking::of(&[vec![Some(0.1 + 0.2), Some(0.3), Some(0.3)], vec![None; 3]]);
        assert_eq!((ranking.mean_ranks, ranking.friedman), (vec![2.0; 3], None));
        assert_eq!((ranking.pair_tests[0].record, ranking.pair_tests[0].p), ([0, 2, 0], 1.0));
    }

    #[test]
    fn a_clean_sweep_is_significant_from_the_datasets_needed() {
        for (algorithms, needed) in [(2, 6), (3, 7), (6, 10)] {
            let sweep =
                |datasets| Ranking::of(&vec![(0..algorithms).map(|it| Some(it.into())).collect(); datasets]);
            assert_eq!(sweep(1).datasets_needed(0.05), needed);
            assert_eq!((sweep(needed - 1).groups(0.05).len(), sweep(needed).groups(0.05).len()), (1, 0));
        }
    }

    proptest! {
        #[test]
        fn two_share_a_group_exactly_if_their_test_does_not_part_them(ps in prop::array::uniform15(0.0..0.15)) {
            let mut ranking = Ranking::of(&[[3, 1, 4, 1, 5, 9].map(|it| Some(it.into())).into()]);
            ranking.pair_tests.iter_mut().zip(ps).for_each(|(pair_test, p)| pair_test.p_adjusted = p);
            let groups = ranking.groups(0.05);
            for PairTest { pair: (a, b), p_adjusted, .. } in ranking.pair_tests {
                let share = groups.iter().any(|group| group.contains(&a) && group.contains(&b));
                prop_assert_eq!(share, p_adjusted >= 0.05);
            }
        }
    }
}
