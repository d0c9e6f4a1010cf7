use indexmap::IndexMap;
use ndarray::{Array2, array};
use proptest::prelude::*;

use super::multiview::densest_pair;
use super::*;
use crate::numeric::testing::{self, any_rows};
use crate::numeric::{Seed, Tiles, normal};

fn fit(algorithm: &dyn Algorithm, rows: &Array2<f64>, k: usize) -> Result<Model> {
    let columns: Vec<String> = (0..rows.ncols()).map(|column| format!("c{column}")).collect();
    let mut context = Context::new(k, Seed::new(1));
    context.columns = &columns;
    algorithm.fit(Points::of(rows), &mut context)
}

fn with_views(views: &[(&str, &[&str])]) -> MultiviewKmeans {
    let owned = |&(name, columns): &(&str, &[&str])| {
        (name.to_owned(), columns.iter().map(|&c| c.to_owned()).collect())
    };
    MultiviewKmeans { views: Some(views.iter().map(owned).collect::<IndexMap<_, _>>()), ..Default::default() }
}

fn sorted_centers(model: Model) -> Vec<f64> {
    let mut centers = model.centers.unwrap().column(0).to_vec();
    centers.sort_by(f64::total_cmp);
    centers
}

#[test]
fn the_cluster_with_the_largest_sse_is_split_next() {
    let rows = array![[0.0], [1.0], [1.0], [2.0], [100.0], [110.0]];
    assert_eq!(sorted_centers(fit(&BisectingKmeans::default(), &rows, 3).unwrap()), [1.0, 100.0, 110.0]);
}

#[test]
fn identical_rows_are_passed_over() {
    let rows = array![[5.0], [5.0], [5.0], [5.0], [0.0], [0.5]];
    let random = BisectingKmeans { init: KmeansInit::Random, ..Default::default() };
    assert_eq!(sorted_centers(fit(&random, &rows, 5).unwrap()), [0.0, 0.5, 5.0]);
}

#[test]
fn density_starts_skip_the_outlier() {
    // With three neighbours, the distances add up to 4 for 1 and for 2, 8 for 32, and 2,901 for 1,000.
    let rows = array![[0.0], [1.0], [2.0], [3.0], [30.0], [32.0], [34.0], [36.0], [1000.0]];
    let points = Points::of(&rows);
    let pair = densest_pair(points, &Tiles::new(points), &mut Context::new(2, Seed::new(1)));
    assert_eq!(pair, array![[1.0], [34.0]]);
}

#[test]
fn the_view_with_the_groups_gets_the_weight_up_to_the_floor() {
    let mut rng = Seed::new(2).rng();
    let rows = Array2::from_shape_fn(
        (200, 4),
        |(row, column)| if column == 0 { (row % 2) as f64 } else { normal(&mut rng) },
    );
    let model = fit(&with_views(&[("groups", &["c0"]), ("noise", &["c1", "c2", "c3"])]), &rows, 2).unwrap();
    assert!(model.labels.iter().enumerate().all(|(row, &label)| label == model.labels[row % 2]));
    // The floor holds the weights at about 1/√0.01 to 1.
    assert!((model.diagnostics["weight of groups"] - 10.0 / 11.0).abs() < 0.002);
}

#[test]
fn a_view_as_wide_as_it_is_long_is_not_whitened() {
    let mut rng = Seed::new(3).rng();
    let rows = Array2::from_shape_simple_fn((10, 20), || normal(&mut rng));
    let model = fit(&MultiviewKmeans::default(), &rows, 2).unwrap();
    let euclidean = MultiviewKmeans { distance: ViewDistance::Euclidean, ..MultiviewKmeans::default() };
    assert_eq!(model.labels, fit(&euclidean, &rows, 2).unwrap().labels);
    assert!(model.notes.concat().contains("the distance is Euclidean"));
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn training_rows_go_down_the_tree_to_their_own_clusters(rows in any_rows(30..120), k in 1..9usize) {
        let last = format!("c{}", rows.ncols() - 1);
        let two_views = with_views(&[("first", &["c0"]), ("last", &[&last])]);
        for algorithm in [&BisectingKmeans::default() as &dyn Algorithm, &MultiviewKmeans::default(), &two_views] {
            let model = fit(algorithm, &rows, k).unwrap();
            prop_assert_eq!(&model.predict(Points::of(&rows), Points::of(&rows)), &model.labels);
        }
    }
}
