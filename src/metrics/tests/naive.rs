//! The fast paths against their definitions.

use std::collections::BTreeSet;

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

fn dunn(clusters: &[Vec<&[f64]>]) -> f64 {
    let (mut separation, mut diameter) = (f64::INFINITY, 0.0_f64);
    for (own, other) in clusters.iter().flat_map(|own| clusters.iter().map(move |other| (own, other))) {
        for distance in own.iter().flat_map(|a| other.iter().map(|b| Norm::Euclidean.between(a, b))) {
            if std::ptr::eq(own, other) {
                diameter = diameter.max(distance);
            } else {
                separation = separation.min(distance);
            }
        }
    }
    separation / diameter
}

/// The rows right and the sum of F1 in the best matching of the classes from `class` to the clusters not `taken`.
fn best_of_all_matchings(labels: &[i32], truth: &[i32], class: i32, taken: u32) -> (usize, f64) {
    if truth.iter().all(|&own| own < class) {
        return (0, 0.0);
    }
    let count = |labels: &[i32], label: i32| labels.iter().filter(|&&own| own == label).count();
    let matched = |&cluster: &i32| {
        let right = labels.iter().zip(truth).filter(|&(&a, &b)| (a, b) == (cluster, class)).count();
        let f1 = 2.0 * right as f64 / (count(labels, cluster) + count(truth, class)) as f64;
        let rest = best_of_all_matchings(labels, truth, class + 1, taken | 1 << cluster);
        (right + rest.0, f1 + rest.1)
    };
    let free: BTreeSet<i32> = labels.iter().copied().filter(|&it| it >= 0 && taken >> it & 1 == 0).collect();
    let unmatched = best_of_all_matchings(labels, truth, class + 1, taken);
    free.iter().map(matched).fold(unmatched, |best, next| if next > best { next } else { best })
}

/// The areas under a class's precision and accuracy, from a count of the rows at every distinct score.
fn areas(scores: &[f64], truth: &[i32], class: i32) -> [f64; 2] {
    let own = || scores.iter().zip(truth).filter(|row| *row.1 == class).map(|row| *row.0);
    let (all, wanted) = (truth.len() as f64, own().count() as f64);
    own().fold([0.0; 2], |[precision, accuracy], limit| {
        let retrieved = scores.iter().filter(|&&score| score <= limit).count() as f64;
        let right = own().filter(|&score| score <= limit).count() as f64;
        let errors = retrieved + wanted - 2.0 * right;
        [precision + right / retrieved / wanted, accuracy + (1.0 - errors / all) / wanted]
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn retrieval_areas_match_a_count_at_every_score((rows, labels) in labelled_rows(), classes in 2..9) {
        let truth: Vec<i32> = (0..labels.len() as i32).map(|row| row % classes).collect();
        let clustering = Clustering::new(Points::of(&rows), &labels).with_truth(&truth);
        let (means, matching) = (clustering.means()?, clustering.matching()?);
        let of_class = |class: i32| {
            let label = matching.iter().find(|pair| pair.1 == class).map(|pair| pair.0);
            let cluster = clustering.groups.labels.iter().position(|&it| Some(it) == label);
            let score = |row: &[f64]| {
                let mut distances: Vec<f64> = means.rows().map(|mean| Norm::Euclidean.between(row, mean)).collect();
                let own = cluster.map_or(0.0, |cluster| distances.remove(cluster));
                if own == 0.0 { 0.0 } else { own / (own + distances.into_iter().fold(f64::INFINITY, f64::min)) }
            };
            areas(&Points::of(&rows).rows().map(score).collect::<Vec<_>>(), &truth, class)
        };
        for (height, area) in AREAS.iter().enumerate() {
            let total: f64 = (0..classes).map(|class| of_class(class)[height]).sum();
            prop_assert!(close((area.score)(&clustering)?, total / f64::from(classes)));
        }
    }

    #[test]
    fn indices_match_their_definitions((rows, labels) in labelled_rows()) {
        let clustering = Clustering::new(Points::of(&rows), &labels);
        let clusters = clusters(Points::of(&rows), &labels);
        prop_assume!(clusters.len() > 1);
        prop_assert!(close(score("silhouette", &clustering)?, silhouette(&clusters)));
        let shifted: Vec<i32> = labels.iter().map(|label| label + 1).collect();
        let with_noise = silhouette(&self::clusters(Points::of(&rows), &shifted));
        prop_assert!(close(score("silhouette-with-noise", &clustering)?, with_noise));
        prop_assert_eq!(score("dunn", &clustering).ok(), Some(dunn(&clusters)).filter(|it| it.is_finite()));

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
    fn f1_is_the_best_of_all_matchings_under_any_numbering(
        rows in prop::collection::vec((-1..4, 0..4, 0..3_u8), 1..14),
    ) {
        let (labels, truth): (Vec<i32>, Vec<i32>) = rows.iter().map(|row| (row.0, row.1)).unzip();
        let values: Vec<f64> = rows.iter().map(|row| f64::from(row.2)).collect();
        let clustering = Clustering::new(Points::new(&values, 1), &labels).with_truth(&truth);
        let classes = BTreeSet::from_iter(&truth).len() as f64;
        prop_assert!(close(score("f1", &clustering)?, best_of_all_matchings(&labels, &truth, 0, 0).1 / classes));

        let reverse = |labels: &[i32]| Vec::from_iter(labels.iter().map(|&it| if it < 0 { it } else { 9 - it }));
        let (labels, truth) = (reverse(&labels), reverse(&truth));
        let renumbered = Clustering::new(Points::new(&values, 1), &labels).with_truth(&truth);
        for name in ["f1", "centroid-index"] {
            prop_assert_eq!(score(name, &renumbered), score(name, &clustering));
        }
    }

    #[test]
    fn pair_indices_match_a_count_of_every_pair((labels, truth) in two_labellings()) {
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
        prop_assert!(close(score("rand", &clustering)?, (neither + both) / pairs.as_flattened().iter().sum::<f64>()));
        let over = |pairs: f64| if both == 0.0 { 0.0 } else { both / pairs };
        prop_assert!(close(score("fowlkes-mallows", &clustering)?, over(((both + class) * (both + cluster)).sqrt())));
        prop_assert!(close(score("pair-f1", &clustering)?, over(both + (class + cluster) / 2.0)));
    }
}
