//! The fast paths against their definitions.

use ndarray::Array2;
use pathfinding::prelude::{Matrix, kuhn_munkres};
use proptest::prelude::*;

use super::*;
use crate::numeric::Norm;
use crate::numeric::testing::{any_rows, config};

/// Rows with labels and noise: a few large clusters, many small ones, or one large among small ones.
fn labelled_rows() -> impl Strategy<Value = (Array2<f64>, Vec<i32>)> {
    (any_rows(30..500), prop_oneof![2..5, 5..60], 1..30_u32).prop_flat_map(|(rows, k, bias)| {
        let label = prop_oneof![10 => -1..k, bias => Just(0)];
        let labels = prop::collection::vec(label, rows.nrows());
        (Just(rows), labels)
    })
}

fn two_labellings() -> impl Strategy<Value = (Vec<i32>, Vec<i32>)> {
    (1..25, 1..25).prop_flat_map(|(k, classes)| {
        prop::collection::vec((-1..k, 0..classes), 2..150).prop_map(|rows| rows.into_iter().unzip())
    })
}

fn clusters<'a>(points: Points<'a>, labels: &[i32]) -> Vec<Vec<&'a [f64]>> {
    let mut by_label: BTreeMap<i32, Vec<&[f64]>> = BTreeMap::new();
    for (row, &label) in points.rows().zip(labels).filter(|&(_, &label)| label >= 0) {
        by_label.entry(label).or_default().push(row);
    }
    by_label.into_values().collect()
}

fn total(norm: Norm, rows: &[&[f64]], to: &[f64]) -> f64 {
    rows.iter().map(|row| norm.between(row, to)).sum()
}

fn mean(rows: &[&[f64]]) -> Vec<f64> {
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64)
        .collect()
}

fn silhouette(clusters: &[Vec<&[f64]>]) -> f64 {
    let mut sum = 0.0;
    for own in clusters.iter().filter(|own| own.len() > 1) {
        for row in own {
            let a = total(Norm::Euclidean, own, row) / (own.len() - 1) as f64;
            let others = clusters.iter().filter(|&other| !std::ptr::eq(other, own));
            let means = others.map(|other| total(Norm::Euclidean, other, row) / other.len() as f64);
            let b = means.fold(f64::INFINITY, f64::min);
            sum += if a == b { 0.0 } else { (b - a) / a.max(b) };
        }
    }
    sum / clusters.concat().len() as f64
}

fn dbi(clusters: &[Vec<&[f64]>]) -> f64 {
    let spread = |rows: &[&[f64]]| total(Norm::Euclidean, rows, &mean(rows)) / rows.len() as f64;
    let worst = |a: &Vec<&[f64]>| {
        let others = clusters.iter().filter(|&b| !std::ptr::eq(a, b));
        others.map(|b| (spread(a) + spread(b)) / Norm::Euclidean.between(&mean(a), &mean(b))).fold(
            0.0,
            |x, y| {
                if y.is_nan() { f64::INFINITY } else { y.max(x) }
            },
        )
    };
    clusters.iter().map(worst).sum::<f64>() / clusters.len() as f64
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn indices_match_their_definitions((rows, labels) in labelled_rows()) {
        let clustering = Clustering::new(Points::of(&rows), &labels);
        let clusters = clusters(Points::of(&rows), &labels);
        prop_assume!(clusters.len() > 1);
        prop_assert!(close(score("silhouette", &clustering)?, silhouette(&clusters)));

        let within: f64 = clusters.iter().map(|rows| total(Norm::Squared, rows, &mean(rows))).sum();
        prop_assert!(close(score("sse", &clustering)?, within));
        let all = clusters.concat();
        let between = total(Norm::Squared, &all, &mean(&all)) - within;
        let ch = between / (clusters.len() - 1) as f64 / (within / (all.len() - clusters.len()) as f64);
        prop_assert!(close(score("ch", &clustering)?, ch));
        match score("dbi", &clustering) {
            Ok(ours) => prop_assert!(close(ours, dbi(&clusters))),
            Err(_) => prop_assert!(dbi(&clusters) > 1e10),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..config() })]

    #[test]
    fn sparse_matchings_weigh_as_much_as_dense_ones((labels, truth) in two_labellings()) {
        let values = vec![0.0; labels.len()];
        let clustering = Clustering::new(Points::new(&values, 1), &labels).with_truth(&truth);
        let best = |weight: &dyn Fn(i32) -> i64| {
            let mut table = Matrix::new(25, 25, 0);
            for (&label, &class) in labels.iter().zip(&truth).filter(|&(&label, _)| label >= 0) {
                table[(label as usize, class as usize)] += weight(class);
            }
            kuhn_munkres(&table).0 as f64
        };
        prop_assert_eq!(score("accuracy", &clustering)?, best(&|_| 1) / labels.len() as f64);

        let size = |class| truth.iter().filter(|&&other| other == class).count() as i64;
        let classes = (0..25).filter(|&class| size(class) > 0).count() as f64;
        let nca = (best(&|class| 10_i64.pow(16) / size(class)) / 1e16 - 1.0) / (classes - 1.0);
        prop_assert!(score("nca", &clustering).map_or(classes == 1.0, |ours| close(ours, nca)));
    }

    #[test]
    fn ari_matches_a_count_of_every_pair((labels, truth) in two_labellings()) {
        let mut pairs = [[0.0; 2]; 2];
        for (a, b) in (0..labels.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            pairs[usize::from(labels[a] == labels[b])][usize::from(truth[a] == truth[b])] += 1.0;
        }
        let [[neither, class], [cluster, both]] = pairs;
        let scale = (neither + class) * (class + both) + (neither + cluster) * (cluster + both);
        let ari = if scale == 0.0 { 1.0 } else { 2.0 * (neither * both - class * cluster) / scale };
        let values = vec![0.0; labels.len()];
        let clustering = Clustering::new(Points::new(&values, 1), &labels).with_truth(&truth);
        prop_assert!(close(score("ari", &clustering)?, ari));
    }
}
