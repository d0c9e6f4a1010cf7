//! Degenerate clusterings, with values by hand.

use std::time::Duration;

use ndarray::Array2;

use super::*;
use crate::numeric::{Deadline, Seed, normal};

fn on_a_line(name: &str, values: &[f64], labels: &[i32]) -> Result<f64, Undefined> {
    score(name, &Clustering::new(Points::new(values, 1), labels))
}

fn against(name: &str, labels: &[i32], truth: &[i32]) -> Result<f64, Undefined> {
    score(name, &Clustering::new(Points::new(&vec![0.0; labels.len()], 1), labels).with_truth(truth))
}

/// Overlapping clusters. The values are multiples of 2⁻¹⁰, which 1e9 can be added to exactly.
fn clouds(rows: usize, k: usize) -> (Array2<f64>, Vec<i32>) {
    let mut rng = Seed::new(3).rng();
    let value = |(row, _)| (row % k) as f64 + (normal(&mut rng) * 1024.0).round() / 1024.0;
    (Array2::from_shape_fn((rows, 9), value), (0..rows).map(|row| (row % k) as i32).collect())
}

fn without_truth() -> impl Iterator<Item = &'static Metric> {
    BUILT_IN.iter().filter(|metric| !metric.needs_truth)
}

#[test]
fn one_cluster_or_one_for_each_row_has_no_index() {
    let values = [0.0, 1.0, 5.0];
    for name in ["dbi", "ch", "silhouette", "dunn"] {
        assert_eq!(
            on_a_line(name, &values, &[4, 4, -1]),
            Err(Undefined("there are fewer than two clusters"))
        );
        assert_eq!(on_a_line(name, &values, &[0, 1, -1]), Err(Undefined("every cluster has only one row")));
    }
    assert_eq!(on_a_line("sse", &values, &[0, 0, 0]), Ok(14.0));
}

#[test]
fn nothing_scores_well_for_being_empty() {
    for metric in BUILT_IN {
        assert!(on_a_line(metric.name, &[1.0, 2.0], &[-1, -1]).is_err(), "{}", metric.name);
        assert!(against(metric.name, &[], &[]).is_err(), "{}", metric.name);
    }
    assert_eq!(against("ari", &[0, 1], &[-1, -1]), Err(Undefined("no row has a true class")));
    assert_eq!(against("accuracy", &[-1, -1], &[0, 0]), Ok(0.0));
    assert_eq!(against("purity", &[-1, -1], &[0, 0]), Ok(0.0));
}

#[test]
fn coincident_means_have_no_dbi() {
    let undefined = Err(Undefined("two clusters have the same mean"));
    assert_eq!(on_a_line("dbi", &[-1.0, 1.0, -2.0, 2.0, 9.0], &[0, 0, 1, 1, 2]), undefined);
    assert_eq!(on_a_line("dbi", &[0.1, 0.7, 0.3, 0.5], &[0, 0, 1, 1]), undefined);
    assert_eq!(on_a_line("dbi", &[0.1; 4], &[0, 0, 1, 1]), undefined);
}

#[test]
fn clusters_of_copies_are_perfect_but_have_no_ch() {
    let (values, labels) = ([0.1, 0.1, 0.1, 0.7, 0.7], [0, 0, 0, 1, 1]);
    assert_eq!(on_a_line("dbi", &values, &labels), Ok(0.0));
    assert_eq!(on_a_line("silhouette", &values, &labels), Ok(1.0));
    for name in ["ch", "dunn"] {
        assert_eq!(
            on_a_line(name, &values, &labels),
            Err(Undefined("every row lies on the mean of its cluster"))
        );
    }
}

#[test]
fn a_singleton_and_a_row_with_no_distances_have_silhouette_zero() {
    assert_eq!(on_a_line("silhouette", &[0.0, 2.0, 4.0], &[0, 0, 1]), Ok((0.5 + 0.0 + 0.0) / 3.0));
    assert_eq!(on_a_line("silhouette", &[3.0; 4], &[0, 0, 1, 1]), Ok(0.0));
}

#[test]
fn distance_sum_measures_from_the_centres_returned() {
    let with = |centers: &[f64]| {
        let clustering = Clustering::new(Points::new(&[0.0, 2.0, 10.0, 50.0], 1), &[0, 0, 2, -1]);
        score("distance-sum", &clustering.with_centers(Points::new(centers, 1)))
    };
    assert_eq!(with(&[-1.0, 99.0, 10.5]), Ok(4.5));
    assert!(with(&[-1.0, 10.5]).is_err());
}

#[test]
fn rows_far_from_the_origin_score_as_near_it() {
    let (near, labels) = clouds(300, 3);
    let far = &near + 1e9;
    for metric in without_truth() {
        let [near, far] =
            [&near, &far].map(|rows| (metric.score)(&Clustering::new(Points::of(rows), &labels)));
        // A mean near 1e9 is itself known only to 1e-7.
        assert!((far.unwrap() / near.unwrap() - 1.0).abs() < 1e-7, "{}", metric.name);
    }
}

#[test]
fn squares_that_overflow_give_a_reason() {
    for metric in without_truth() {
        let huge = on_a_line(metric.name, &[1e200, 2e200, 8e200, 9e200], &[0, 0, 1, 1]);
        assert!(huge.is_err_and(|reason| reason.0.contains("too large")), "{}: {huge:?}", metric.name);
    }
    let huge = Clustering::new(Points::new(&[1e200, 2e200, 8e200, 9e200], 1), &[0, 0, 0, 1]);
    assert!(
        score("centroid-index", &huge.with_truth(&[0, 1, 1, 1])).is_err_and(|it| it.0.contains("too large"))
    );
}

#[test]
fn the_thread_count_changes_no_bit() {
    for (count, k, metric) in
        [(2500, 3, "silhouette"), (1500, 100, "silhouette"), (40_000, 5, "dbi"), (2500, 7, "dunn")]
    {
        let (rows, labels) = clouds(count, k);
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| score(metric, &Clustering::new(Points::of(&rows), &labels)).unwrap().to_bits())
        });
        assert_eq!([one, one], [two, seven]);
    }
}

#[test]
fn the_slow_metrics_stop_at_the_deadline() {
    let slow = ["silhouette", "silhouette-with-noise", "dunn", "centroid-index"];
    for metric in slow.map(|name| Metric::named(name).unwrap()).into_iter().chain(AREAS) {
        for k in [2, 100] {
            let (rows, labels) = clouds(300, k);
            let clustering = Clustering::new(Points::of(&rows), &labels).with_truth(&labels);
            let late = clustering.with_deadline(&Deadline::after(Some(Duration::ZERO)));
            assert_eq!((metric.score)(&late), Err(Undefined::OUT_OF_TIME), "{}", metric.name);
            assert!((metric.score)(&late.with_deadline(&Deadline::default())).is_ok(), "{}", metric.name);
        }
    }
}

#[test]
fn without_noise_the_two_silhouettes_are_one_piece_of_work() {
    let (rows, labels) = clouds(100, 3);
    for [first, second] in [["silhouette", "silhouette-with-noise"], ["silhouette-with-noise", "silhouette"]]
    {
        let mut clustering = Clustering::new(Points::of(&rows), &labels);
        let value = score(first, &clustering).unwrap();
        // Any more measuring would now run out of time.
        clustering.deadline = Deadline::after(Some(Duration::ZERO));
        assert_eq!(score(second, &clustering), Ok(value));
    }
}

#[test]
fn other_classes_get_none_of_the_shared_work() {
    let (rows, labels) = clouds(100, 3);
    let (other, new) = (clouds(100, 4).1, || Clustering::new(Points::of(&rows), &labels));
    for metric in BUILT_IN.iter().chain(&AREAS) {
        let used = new().with_truth(&labels);
        (metric.score)(&used).unwrap();
        let [used, new] = [used, new()].map(|clustering| (metric.score)(&clustering.with_truth(&other)));
        assert_eq!(used, new, "{}", metric.name);
    }
}

#[test]
fn the_centroid_index_counts_missing_and_surplus_clusters() {
    let (points, truth) = (Points::new(&[0.0, 1.0, 10.0, 11.0, 20.0, 23.0], 1), [0, 0, 1, 1, 2, 2]);
    let index =
        |labels: [i32; 6]| score("centroid-index", &Clustering::new(points, &labels).with_truth(&truth));
    assert_eq!(index([2, 2, 0, 0, 1, 1]), Ok(0.0));
    assert_eq!(index([0, 1, 2, 2, 2, 2]), Ok(1.0));
    assert_eq!(index([0, 0, 0, 0, 0, 0]), Ok(2.0));
    assert_eq!(index([0, 1, 2, 3, 4, 5]), Ok(3.0));
}

#[test]
fn the_matching_is_best_overall_and_speaks_in_labels() {
    // Cluster 5 is mostly class 70, but cluster 9 has nothing else.
    let (labels, truth) = ([5, 5, 5, 5, 5, 9, 9, -1], [70, 70, 70, 30, 30, 70, 70, 30]);
    let clustering = Clustering::new(Points::new(&[0.0; 8], 1), &labels).with_truth(&truth);
    assert_eq!(clustering.matching(), Ok(vec![(5, 30), (9, 70)]));
    assert_eq!(score("accuracy", &clustering), Ok(0.5));
}

#[test]
fn very_many_clusters_need_no_square_table() {
    let singletons: Vec<i32> = (0..100_000).collect();
    let pairs: Vec<i32> = singletons.iter().map(|row| row / 2).collect();
    let shifted_pairs: Vec<i32> = singletons.iter().map(|row| (row + 1) / 2).collect();
    // The centroid index measures every class against every cluster, which is too slow here.
    for metric in BUILT_IN.iter().filter(|metric| metric.needs_truth && metric.name != "centroid-index") {
        assert_eq!(against(metric.name, &pairs, &pairs), Ok(1.0), "{}", metric.name);
    }
    assert_eq!(against("ami", &singletons, &singletons), Ok(1.0));
    assert_eq!(against("accuracy", &singletons, &pairs), Ok(0.5));
    assert_eq!(against("accuracy", &shifted_pairs, &pairs), Ok(0.5));
    assert_eq!(against("accuracy", &pairs, &shifted_pairs), Ok(0.5));
    assert!(against("ami", &singletons, &pairs).unwrap().abs() < 1e-9);
}
