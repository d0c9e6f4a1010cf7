//! Every mistake in an experiment file is reported before any work, with its line and a way out.

use crate::support::{Sandbox, assert_has};

const DATA: &str = "datasets: [use: balance-scale]\n";
const BOTH: &str = "datasets: [use: balance-scale]\nalgorithms: [use: kmeans, use: pam]\n";

#[test]
fn an_error_shows_the_place_the_value_and_the_way_out() {
    let expected = "\
error: unknown algorithm `kmean`
 --> experiment.yaml:3:10
  |
3 |   - use: kmean
  |          ^^^^^ did you mean `kmeans`? `recluster list` shows them all
";
    assert_eq!(Sandbox::new().refusal(&format!("{DATA}algorithms:\n  - use: kmean\n")), expected);
}

#[test]
fn several_mistakes_are_reported_together() {
    let sandbox = Sandbox::new();
    let error = sandbox.refusal(
        "repeets: 3\nsplit: 1.5\ndatasets: [{use: blobs, scale: standrd}]\nalgorithms: [{use: pam, k: 0}]",
    );
    assert_has(
        &error,
        &[
            "did you mean `repeats`?",
            "`split` must be below 1",
            "did you mean `standard`?",
            "`k` must be at least 1",
        ],
    );
    let error = sandbox.refusal(
        "datasets: [use: blob]\nalgorithms: [{use: kmeans, with: {restart: 2}}]\nmetrics: [acuracy]",
    );
    assert_has(&error, &["did you mean `blobs`?", "did you mean `restarts`?", "did you mean `accuracy`?"]);
}

#[test]
fn each_kind_of_mistake_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.csv", "x,y\n1,2\n3,5\n4,1\n").write("huge.csv", "x\n1e300\n-3e300\n2e300\n");
    let cases: &[(&str, &str, &[&str])] = &[
        (BOTH, "seed: 1\nseed: 2", &[":4:", "seed"]),
        (BOTH, "shuffle: no", &[":3:", "`true` or `false`"]),
        (BOTH, "repeats: many", &[":3:", "a whole number"]),
        (BOTH, "repeats: 9000000", &[":3:", "the most is"]),
        (BOTH, "time_limit: soon", &[":3:", "`30s`"]),
        (BOTH, "name: ../up", &[":3:", "results folder"]),
        (BOTH, "split: 0.9999", &["test part", "empty"]),
        (BOTH, "comparisons: [{metric: dbi, of: kmeans, against: pan}]", &[":3:", "did you mean `pam`?"]),
        (BOTH, "comparisons: [{metric: dbi, of: kmeans, against: kmeans}]", &[":3:", "itself"]),
        (BOTH, "comparisons: [{metric: dbi, of: kmeans, part: test}]", &[":3:", "unknown part"]),
        (BOTH, "claims: [{metric: dbi, value: 1}]", &[":3:", "`algorithm` is missing"]),
        (BOTH, "claims: [{algorithm: pam, metric: dbi, value: high}]", &[":3:", "high"]),
        (BOTH, "claims: [{algorithm: pam, metric: dbi}]", &[":3:", "exactly one of"]),
        (BOTH, "claims: [{algorithm: pam, metric: dbi, value: 1, where: {k: 2}}]", &[":3:", "grid key"]),
        (DATA, "algorithms: [use: pam, use: pam]", &[":2:", "two algorithms are called `pam`"]),
        (DATA, "algorithms: [{use: kmeans, k: 700}]", &[":2:", "k is 700"]),
        (DATA, "algorithms: [{use: dbscan, k: 2}]", &[":2:", "takes no `k`"]),
        (
            DATA,
            "algorithms: [{use: kmeans, grid: {init: [random, randon]}}]",
            &[":2:", "did you mean `random`?"],
        ),
        (DATA, "algorithms: [{use: kmeans, grid: {k: [2, 2]}}]", &[":2:", "twice"]),
        (DATA, "algorithms: [{use: kmeans, with: {centers: plain.csv}}]", &[":2:", "3 rows of 2 columns"]),
        (DATA, "algorithms: [{use: kmeans", &["experiment.yaml:2"]),
        ("algorithms: [use: kmeans]\n", "datasets: [file: absent.csv]", &["absent.csv"]),
        ("algorithms: [use: kmeans]\n", "datasets: [file: plain.csv]", &["`k: auto`"]),
        (
            "algorithms: [use: kmeans]\n",
            "datasets: [{file: huge.csv, k: 2}]",
            &["too large to square", "scale"],
        ),
        (
            "algorithms: [use: kmeans]\n",
            "datasets: [{file: plain.csv, k: 2}]\nmetrics: [ari]",
            &[":3:", "true classes"],
        ),
        (
            "algorithms: [use: kmeans]\n",
            "datasets: [{use: blobs, reduce: {use: pca, components: 50}}]",
            &[":2:", "number of columns, 2"],
        ),
        (
            "algorithms: [use: kmeans]\n",
            "datasets: [{use: blobs, with: {spread: 1e308}}]",
            &["parameters may be too large"],
        ),
        ("name:\u{A0}pasted\n", BOTH, &["line 1 has a no-break space"]),
        ("", "", &["empty", "recluster init"]),
    ];
    for (start, mistake, parts) in cases {
        assert_has(&sandbox.refusal(&format!("{start}{mistake}")), parts);
    }
}

#[test]
fn a_scalar_is_read_as_the_type_of_its_field() {
    let sandbox = Sandbox::new();
    sandbox.write("points.csv", "y,no,2020\n1,2,9\n2,1,8\n8,9,1\n9,8,2\n");
    sandbox.run(
        "
datasets: [{name: 007, file: points.csv, columns: [y, no, 2020], k: 2}]
algorithms: [{use: kmeans, with: {tol: 1e-4, max_iter: 1e2}}]
claims: [{metric: sse, value: 3.00}]
",
        "out",
    );
    assert_eq!(sandbox.rows("out/runs.csv")[0]["dataset"], "007");
    assert_eq!(sandbox.rows("out/claims.csv")[0]["published"], "3.00");
}

#[test]
fn an_anchor_may_be_used_many_times() {
    let claims = "  - {untestable: *why}\n".repeat(200);
    Sandbox::new().run(&format!("{BOTH}about: &why A field trial\nclaims:\n{claims}"), "out");
}
