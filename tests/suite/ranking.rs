//! Suites of files, and algorithms ranked across them.

use crate::support::{Sandbox, assert_has, gzip, number, shipped};

/// A set in Gagolewski's layout, where only the second labeling is right, and an ARFF file.
fn suite() -> Sandbox {
    let sandbox = Sandbox::new();
    let arff =
        "@relation r\n@attribute x numeric\n@attribute class {a,b}\n@data\n0.5,a\n1.5,a\n8.5,b\n9.5,b\n";
    sandbox
        .write(
            "suite [1]/toy/steps.data.gz",
            gzip("0.1 0.5\n0.2 0.4\n10.1 0.5\n10.2 0.6\n30.1 0.5\n30.2 0.4\n30.3 0.7\n"),
        )
        .write("suite [1]/toy/steps.labels0.gz", gzip("1\n2\n1\n2\n1\n2\n1\n"))
        .write("suite [1]/toy/steps.labels1.gz", gzip("1\n1\n2\n2\n3\n3\n0\n"))
        .write("suite [1]/toy/._steps.data.gz", "left by an archiver")
        .write("suite [1]/pairs.arff", arff);
    sandbox
}

#[test]
fn a_suite_finds_its_labelings_and_keeps_the_best() {
    let sandbox = suite();
    for (file, names) in
        [("", &["pairs", "toy/steps"][..]), ("/*/*.data.gz", &["toy/steps"]), ("/toy/*.gz", &["steps"])]
    {
        sandbox.run(
            &format!(
                "datasets: [{{file: 'suite [1]{file}'}}]\nalgorithms: [{{use: hierarchical}}]\nmetrics: [nca]"
            ),
            "out",
        );
        let runs = sandbox.rows("out/runs.csv");
        assert_eq!(runs.iter().map(|run| &run["dataset"]).collect::<Vec<_>>(), names);
        assert!(runs.iter().all(|run| number(run, "nca") == 1.0));
        assert_eq!(number(&runs[runs.len() - 1], "clusters"), 3.0);
    }
}

#[test]
fn too_few_datasets_are_said_to_be_and_a_failure_ranks_last() {
    let sandbox = suite();
    let output = sandbox.run(
        "datasets: [{file: 'suite [1]', grid: {scale: [none, minmax]}}]\nranking: {metric: dbi}\n\
         algorithms: [{name: lump, use: kmeans, k: 1}, {use: hierarchical, k: 2}, {name: twin, use: hierarchical, k: 2}]",
        "out",
    );
    assert_has(
        &output.stdout,
        &["over 2 datasets", "too few datasets", "at least 7", "befell lump", "count as one"],
    );
    let ranks = sandbox.rows("out/tables/ranking.csv");
    let ranks: Vec<_> = ranks.iter().map(|row| (&*row["algorithm"], number(row, "mean rank"))).collect();
    assert_eq!(ranks, [("hierarchical", 1.5), ("twin", 1.5), ("lump", 3.0)]);
}

#[test]
fn chance_ranks_last_on_the_shapes() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", &shipped("experiments/examples/shapes.yaml"), "--repeats", "2", "--out", "out"]);
    let tests = sandbox.rows("out/tables/ranking-tests.csv");
    assert_eq!(tests.len(), 15);
    let test = tests.iter().find(|row| row["a"] == "dbscan" && row["b"] == "random").unwrap();
    assert_eq!(number(test, "wins") + number(test, "ties") + number(test, "losses"), 12.0);
    assert_eq!(sandbox.rows("out/tables/ranking.csv")[5]["algorithm"], "random");
    assert_has(&sandbox.read("out/figures/critical-difference.svg"), &["random (", "synthetic"]);

    let before = sandbox.read("out/tables/ranking-tests.csv");
    sandbox.ok(&["report", "out"]);
    assert_eq!(sandbox.read("out/tables/ranking-tests.csv"), before);
}

#[test]
fn the_published_table_lacks_only_its_suite() {
    let said = Sandbox::new().exits(2, &["run", &shipped("experiments/examples/gagolewski.yaml")]).stderr;
    assert_eq!(said.matches("error:").count(), 1, "{said}");
    assert_has(&said, &["suite"]);
}

#[test]
fn a_ranking_that_cannot_be_made_is_refused_before_any_run() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.csv", "x\n0.5\n1.5\n9.5\n");
    for (rest, fault) in [
        ("algorithms: [{use: kmeans}]\nranking: {metric: sse}", "2 to 60 algorithms, not 1"),
        (
            "algorithms: [{use: kmeans}, {use: pam, datasets: moons}]\nranking: {metric: sse}",
            "`pam` does not run on `bare`",
        ),
        ("algorithms: [{use: kmeans}, {use: pam}]\nranking: {metric: ari}", "`bare` has none"),
        ("algorithms: [{use: kmeans}, {use: pam}]\nranking: {metric: arii}", "did you mean `ari`"),
    ] {
        assert_has(
            &sandbox.refusal(&format!("datasets: [{{use: moons}}, {{file: bare.csv, k: 2}}]\n{rest}")),
            &[fault],
        );
    }
}
