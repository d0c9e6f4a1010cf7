use std::time::Duration;

use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::algorithms::fit;
use crate::numeric::neighbors::DisjointSets;
use crate::numeric::testing::{self, any_distance, any_rows, normal_rows, on_threads};
use crate::numeric::{Seed, Space};
use Linkage::{Average, Centroid, Complete, Median, Single, Ward, Weighted};

const LINKAGES: [Linkage; 7] = [Ward, Single, Complete, Average, Weighted, Centroid, Median];

fn run(algorithm: &Hierarchical, rows: &Array2<f64>, k: usize) -> Result<Model> {
    fit(algorithm, Points::of(rows), &mut Context::new(k, Seed::new(0)))
}

fn by(linkage: Linkage) -> Hierarchical {
    Hierarchical { linkage, ..Hierarchical::default() }
}

fn links(algorithm: &Hierarchical, rows: &Array2<f64>) -> Vec<Link> {
    let space = Space::fit(algorithm.distance, Points::of(rows));
    let embedded = space.embed(Points::of(rows));
    algorithm.linkage.dendrogram(Points::of(&embedded), space.norm(), Deadline::default()).unwrap().links
}

/// Replays `links` on a full matrix. Each must join a closest pair at its height, whichever of a tie it is.
fn assert_greedy(linkage: Linkage, points: Points, norm: Norm, links: &[Link]) {
    let n = points.len();
    let norm = if matches!(linkage, Ward | Centroid | Median) { Norm::Squared } else { norm };
    let mut d = Array2::from_shape_fn((n, n), |(a, b)| norm.between(points.row(a), points.row(b)));
    let (sets, mut sizes, mut live) = (DisjointSets::new(n), vec![1.0; n], Vec::from_iter(0..n));
    assert_eq!(links.len(), n - 1);
    for link in links {
        let (a, b) = (sets.root(link.low), sets.root(link.high));
        assert!(sets.join(a, b));
        let height = if norm == Norm::Squared { link.distance * link.distance } else { link.distance };
        let pairs = live.iter().enumerate().flat_map(|(i, &x)| live[..i].iter().map(move |&y| (x, y)));
        let (least, ab) = (pairs.map(|pair| d[pair]).fold(f64::INFINITY, f64::min), d[(a, b)]);
        assert!(
            (ab - height).abs().max(ab - least) <= 1e-10 * (1.0 + ab),
            "{linkage:?}: {height}, {ab}, {least}"
        );
        let (na, nb) = (sizes[a], sizes[b]);
        for &x in &live {
            let (ax, bx, nx) = (d[(a, x)], d[(b, x)], sizes[x]);
            d[(a.min(b), x)] = match linkage {
                Single => ax.min(bx),
                Complete => ax.max(bx),
                Average => (na * ax + nb * bx) / (na + nb),
                Weighted => ax.midpoint(bx),
                Ward => ((na + nx) * ax + (nb + nx) * bx - nx * ab) / (na + nb + nx),
                Centroid => (na * ax + nb * bx - na * nb * ab / (na + nb)) / (na + nb),
                Median => ax.midpoint(bx) - ab / 4.0,
            };
            d[(x, a.min(b))] = d[(a.min(b), x)];
        }
        sizes[a.min(b)] = na + nb;
        live.retain(|&x| x != a.max(b));
    }
}

#[test]
fn heights_and_cuts_are_scipys() {
    #[derive(Deserialize)]
    struct Case {
        with: Hierarchical,
        heights: Vec<f64>,
        cuts: [Vec<i32>; 2],
    }
    let (rows, cases) = testing::oracle::<Case>(include_str!("../../../tests/fixtures/hierarchical.json"));
    for case in cases {
        for (link, height) in links(&case.with, &rows).iter().zip(case.heights) {
            assert!((link.distance - height).abs() <= 1e-9 * height, "{:?}: {link:?}, {height}", case.with);
        }
        assert_eq!([3, 11].map(|k| run(&case.with, &rows, k).unwrap().labels), case.cuts, "{:?}", case.with);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 160, ..testing::config() })]

    #[test]
    fn every_merge_joins_a_closest_pair(
        rows in any_rows(1..330),
        linkage in prop::sample::select(&LINKAGES[..]),
        distance in any_distance(),
        coarse: bool,
    ) {
        // A lattice of many distinct rows ties all through the rounds.
        let rows = if coarse { rows.mapv(|value| (2.0 * value).round()) } else { rows };
        let mut algorithm = Hierarchical { linkage, distance };
        if algorithm.prepare().is_err() {
            algorithm = by(linkage);
        }
        let space = Space::fit(algorithm.distance, Points::of(&rows));
        assert_greedy(linkage, Points::of(&space.embed(Points::of(&rows))), space.norm(), &links(&algorithm, &rows));
    }
}

#[test]
fn heights_are_kodamas_on_deep_trees_and_long_rows() {
    use kodama::Method;
    let methods = [
        Method::Ward,
        Method::Single,
        Method::Complete,
        Method::Average,
        Method::Weighted,
        Method::Centroid,
        Method::Median,
    ];
    for rows in [normal_rows(2100, 2), normal_rows(1100, 13), normal_rows(300, 300)] {
        let (points, n) = (Points::of(&rows), rows.nrows());
        let pairs = (0..n)
            .flat_map(|a| (a + 1..n).map(move |b| Norm::Euclidean.between(points.row(a), points.row(b))));
        let pairs: Vec<f64> = pairs.collect();
        for (linkage, method) in LINKAGES.into_iter().zip(methods) {
            let theirs = kodama::linkage(&mut pairs.clone(), n, method);
            for (link, step) in links(&by(linkage), &rows).iter().zip(theirs.steps()) {
                assert!(
                    (link.distance - step.dissimilarity).abs() <= 1e-9 * link.distance,
                    "{linkage:?} of {n}"
                );
            }
        }
    }
}

#[test]
fn a_matrix_of_long_rows_merges_closest_pairs_among_copies_and_ties() {
    let distinct = normal_rows(50, 101).mapv(|value| f64::from(value > 0.0));
    let rows = Points::of(&distinct).select(&Vec::from_iter((0..90).map(|row| row * row % 50)));
    for linkage in LINKAGES {
        assert_greedy(linkage, Points::of(&rows), Norm::Euclidean, &links(&by(linkage), &rows));
    }
}

#[test]
fn ties_and_inversions_still_give_exactly_k_clusters() {
    let lattice = Array2::from_shape_fn((25, 2), |(row, column)| [row / 5, row % 5][column] as f64);
    let triangle = array![[0.0, 0.0], [2.0, 0.0], [1.0, 1.8]];
    assert!(links(&by(Centroid), &triangle).iter().map(|link| link.distance).eq([2.0, 1.8]));
    for (linkage, rows) in
        LINKAGES.into_iter().flat_map(|linkage| [(linkage, &lattice), (linkage, &triangle)])
    {
        for k in 1..=rows.nrows() {
            assert_eq!(run(&by(linkage), rows, k).unwrap().labels.into_iter().max(), Some(k as i32 - 1));
        }
    }
}

#[test]
fn equal_rows_are_never_parted() {
    for linkage in LINKAGES {
        assert_eq!(run(&by(linkage), &array![[0.0], [7.0], [-0.0], [7.0]], 4).unwrap().labels, [0, 1, 0, 1]);
        assert_eq!(run(&by(linkage), &array![[7.0], [7.0]], 2).unwrap().labels, [0, 0]);
    }
}

#[test]
fn neither_threads_nor_a_far_origin_change_the_merges() {
    let rows = normal_rows(3000, 4).mapv(|value| (value * 8.0).round() / 8.0);
    for linkage in LINKAGES {
        let near = on_threads(1, || links(&by(linkage), &rows));
        assert!(on_threads(3, || links(&by(linkage), &(&rows + 1e9))) == near, "{linkage:?}");
    }
}

#[test]
fn held_out_rows_follow_the_nearest_training_row_by_the_chosen_distance() {
    let (rows, held_out) = (array![[3.0, 3.0], [5.0, 0.0]], array![[0.0, 0.0]]);
    let predicted = [Distance::Euclidean, Distance::Manhattan].map(|distance| {
        let model = run(&Hierarchical { linkage: Average, distance }, &rows, 2).unwrap();
        model.predict(Points::of(&rows), Points::of(&held_out))[0]
    });
    assert_eq!(predicted, [0, 1]);
}

#[test]
fn what_cannot_be_done_is_an_error() {
    let error = Hierarchical { linkage: Ward, distance: Distance::Cosine }.prepare().unwrap_err().to_string();
    assert!(error.contains("`linkage: ward` does not work with `distance: cosine`"), "{error}");
    for linkage in LINKAGES {
        assert!(run(&by(linkage), &array![[1e200], [-1e200]], 1).is_err());
        let mut context = Context::new(2, Seed::new(0));
        context.deadline = Deadline::after(Some(Duration::ZERO));
        assert!(fit(&by(linkage), Points::of(&normal_rows(50, 2)), &mut context).is_err());
    }
}
