//! One experiment gives one `runs.csv`, whatever the threads, the SIMD level or the other entries.

use serde_json::Value;

use crate::support::{Output, Sandbox};

/// Every algorithm of ours at its defaults, and the parameters that take other kernels.
fn everything(sandbox: &Sandbox) -> String {
    let schema: Value = serde_json::from_str(&sandbox.ok(&["schema"]).stdout).unwrap();
    let names = schema["properties"]["algorithms"]["items"]["properties"]["use"]["enum"].as_array().unwrap();
    let is_ours = |name: &&str| !name.starts_with("linfa-") && !["command", "sklearn"].contains(name);
    let defaults: String = names
        .iter()
        .filter_map(Value::as_str)
        .filter(is_ours)
        .map(|name| format!("  - {{use: {name}, datasets: small}}\n"))
        .collect();
    format!(
        "
repeats: 2
split: 0.7
datasets:
  - {{name: small, use: blobs, with: {{rows: 130, columns: 5, spread: 4}}, scale: standard}}
  - {{name: tied, use: balance-scale, k: auto, k_max: 5, repeats: 1}}
  - {{name: reduced, use: blobs, with: {{rows: 200, columns: 6}}, reduce: {{use: kernel-pca}}, repeats: 1}}
algorithms:
{defaults}
  - {{name: k, use: kmeans}}
  - {{name: medoids, use: pam, grid: {{distance: [manhattan, chebyshev, cosine, mahalanobis]}}}}
  - {{name: linkages, use: hierarchical, grid: {{linkage: [single, complete, average, weighted, centroid, median]}}}}
  - {{name: mixtures, use: gmm, with: {{max_iter: 5}}, grid: {{covariance: [tied, diag, spherical]}}}}
metrics: [accuracy, purity, ari, nmi, ami, nca, dbi, ch, silhouette, sse, mahalanobis, distance-sum,
  dunn, silhouette-with-noise, centroid-index, f1, ami-geometric, fowlkes-mallows]
"
    )
}

/// Enough rows for each kernel to share its work among threads.
const LARGE: &str = "
datasets:
  - {name: long, use: blobs, with: {rows: 40000, columns: 6, clusters: 5, spread: 4}}
  - {name: square, use: blobs, with: {rows: 2200, columns: 6, clusters: 5, spread: 4}}
  - {name: wide, use: blobs, with: {rows: 600, columns: 101, clusters: 5, spread: 4}}
algorithms:
  - {use: kmeans, with: {max_iter: 8}}
  - {use: multiview-kmeans, with: {max_iter: 4}}
  - {use: gmm, with: {max_iter: 2}}
  - {use: pso-kmeans, with: {evaluations: 60, refine: false}}
  - {use: pam, datasets: [square, wide]}
  - {use: dbscan, datasets: [square, wide]}
  - {use: hierarchical, grid: {linkage: [ward, single, average]}, datasets: [square, wide]}
metrics: [dbi, ch, mahalanobis, ari]
";

fn runs(sandbox: &Sandbox, threads: &str, jobs: &str, simd: &str) -> String {
    let out = format!("{threads}-{jobs}-{simd}");
    let mut command =
        sandbox.command(&["run", "experiment.yaml", "--out", &out, "--threads", threads, "--jobs", jobs]);
    Output::of(command.env("RECLUSTER_SIMD", simd)).with_status(0);
    sandbox.read(&format!("{out}/runs.csv"))
}

#[test]
fn every_algorithm_keeps_its_bits_at_any_thread_count_and_simd_level() {
    let sandbox = Sandbox::new();
    sandbox.write("experiment.yaml", everything(&sandbox));
    let first = runs(&sandbox, "1", "1", "avx512");
    assert!(first.lines().count() > 100);
    for (threads, jobs, simd) in
        [("2", "2", "avx512"), ("7", "3", "avx2"), ("2", "2", "baseline"), ("7", "1", "neon")]
    {
        // Where there is no NEON, that cap is the baseline again.
        if simd != "neon" || cfg!(target_arch = "aarch64") {
            assert_eq!(runs(&sandbox, threads, jobs, simd), first, "{threads} threads, {simd}");
        }
    }
}

#[test]
fn work_that_threads_share_keeps_its_bits() {
    let sandbox = Sandbox::new();
    let first = runs(sandbox.write("experiment.yaml", LARGE), "1", "1", "avx512");
    assert_eq!(runs(&sandbox, "2", "1", "avx512"), first);
    assert_eq!(runs(&sandbox, "7", "1", "avx2"), first);
}

#[test]
fn adding_reordering_and_retuning_entries_moves_no_other_run() {
    let sandbox = Sandbox::new();
    let kept = "{name: kept, use: kmeans, with: {init: random}}";
    sandbox.run(
        &format!("repeats: 4\ndatasets: [use: balance-scale]\nalgorithms: [{kept}, use: pam]"),
        "before",
    );
    let others = "{use: pam, with: {init: random}}, use: random";
    sandbox.run(
        &format!("repeats: 6\ndatasets: [use: blobs, use: balance-scale]\nalgorithms: [{others}, {kept}]"),
        "after",
    );
    let of_kept = |folder: &str| {
        let mut rows = sandbox.rows(&format!("{folder}/runs.csv"));
        rows.retain(|row| row["algorithm"] == "kept" && row["dataset"] == "balance-scale");
        rows
    };
    assert_eq!(of_kept("before"), of_kept("after")[..4]);
    let hashes: std::collections::BTreeSet<String> =
        of_kept("after").iter().map(|row| row["labels_hash"].clone()).collect();
    assert_eq!(hashes.len(), 6, "each repeat has a seed of its own");
}

#[test]
fn the_saved_experiment_repeats_the_runs() {
    let sandbox = Sandbox::new();
    sandbox
        .write("data/points.csv", "x,y,kind\n0,1,a\n1,0,a\n0,0,a\n9,9,b\n8,9,b\n9,7,b\n")
        .write("data/start.csv", "x,y\n0,0\n1,1\n");
    sandbox.run(
        "
repeats: 2
datasets: [{file: data/points.csv, label: kind, grid: {scale: [none, minmax]}}]
algorithms: [{use: kmeans, with: {centers: data/start.csv}}, {use: pam, grid: [{k: [2, 3]}, {swap: [classic]}]}]
claims: [{algorithm: kmeans, metric: accuracy, value: 1.00}]
",
        "first",
    );
    sandbox.ok(&["run", "first/experiment.yaml", "--out", "second"]);
    for file in ["runs.csv", "claims.csv", "experiment.yaml"] {
        assert_eq!(sandbox.read(&format!("second/{file}")), sandbox.read(&format!("first/{file}")));
    }
}
