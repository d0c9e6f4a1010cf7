//! Every algorithm and metric of the registry on overlapping blobs, with linfa and kodama beside ours.
//!
//! `cargo bench -- kmeans` runs those whose names match.

mod support;

use criterion::{BenchmarkId, Criterion};
use recluster::Registry;
use recluster::algorithms::{self, Algorithm, Context, Hierarchical, Linkage};
use recluster::data::Dataset;
use recluster::data::generators::{Blobs, Generator};
use recluster::metrics::Clustering;
use recluster::numeric::{Deadline, Kernel, Points, Reduction, Seed};
use support::condensed;

/// As (rows, columns, k).
const SIZES: [(usize, usize, usize); 2] = [(200, 4, 3), (2000, 8, 10)];

fn blobs((rows, columns, clusters): (usize, usize, usize)) -> Dataset {
    Blobs { rows, columns, clusters, spread: 4.0 }
        .generate(&mut Seed::new(1).rng())
        .expect("the size is valid")
}

fn fit(algorithm: &dyn Algorithm, points: Points, k: usize) -> Vec<i32> {
    algorithms::fit(algorithm, points, &mut Context::new(k, Seed::new(1))).expect("the fit succeeds").labels
}

fn registry(criterion: &mut Criterion) {
    let registry = Registry::default();
    for size @ (rows, _, k) in SIZES {
        let dataset = blobs(size);
        let (points, truth) = (Points::of(&dataset.values), &dataset.truths[0].labels);
        for name in registry.algorithm_names() {
            // Those that start another program have no defaults.
            let Ok(algorithm) = registry.default_algorithm(name) else { continue };
            criterion.bench_function(&format!("fit/{name}/{rows}"), |bench| {
                bench.iter(|| fit(&*algorithm, points, k))
            });
        }
        let labels = fit(&algorithms::Kmeans::default(), points, k);
        for metric in registry.metrics() {
            criterion.bench_function(&format!("score/{}/{rows}", metric.name), |bench| {
                bench.iter(|| (metric.score)(&Clustering::new(points, &labels).with_truth(truth)));
            });
        }
    }
}

fn linkages(criterion: &mut Criterion) {
    let size @ (rows, _, k) = SIZES[1];
    let dataset = blobs(size);
    let points = Points::of(&dataset.values);
    let pairs = [
        (Linkage::Ward, kodama::Method::Ward),
        (Linkage::Single, kodama::Method::Single),
        (Linkage::Complete, kodama::Method::Complete),
        (Linkage::Average, kodama::Method::Average),
        (Linkage::Weighted, kodama::Method::Weighted),
        (Linkage::Centroid, kodama::Method::Centroid),
        (Linkage::Median, kodama::Method::Median),
    ];
    let mut group = criterion.benchmark_group("linkage");
    for (linkage, method) in pairs {
        let (ours, name) =
            (Hierarchical { linkage, ..Hierarchical::default() }, format!("{linkage:?}").to_lowercase());
        group.bench_function(BenchmarkId::new(&name, "recluster"), |bench| {
            bench.iter(|| fit(&ours, points, k))
        });
        group.bench_function(BenchmarkId::new(&name, "kodama"), |bench| {
            bench.iter(|| kodama::linkage(&mut condensed(points), rows, method));
        });
    }
    group.finish();
}

fn reductions(criterion: &mut Criterion) {
    let (dataset, never) = (blobs(SIZES[1]), Deadline::default());
    let points = Points::of(&dataset.values);
    let kernel = Kernel::Gaussian(Kernel::typical_sigma(points));
    criterion.bench_function("reduce/pca", |bench| bench.iter(|| Reduction::pca(points, 3, &never)));
    criterion.bench_function("reduce/kernel-pca", |bench| {
        bench.iter(|| Reduction::kernel_pca(points, kernel, 3, &never))
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    registry(&mut criterion);
    linkages(&mut criterion);
    reductions(&mut criterion);
    criterion.final_summary();
}
