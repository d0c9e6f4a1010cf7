//! What `run` and `report` compute and write.

use crate::support::{Sandbox, assert_has, number};

/// Two pairs of rows, 2 apart within a pair and 10 between pairs. One row is in the other's class.
const PAIRS: &str = "x,kind\n0,a\n2,a\n10,b\n12,a\n";

const SPLIT: &str = "
repeats: 12
split: 0.7
datasets: [{use: blobs, with: {rows: 100, spread: 3}, stand_in: false}]
algorithms: [use: kmeans, {name: twin, use: hierarchical}, {name: ward, use: hierarchical}, use: random]
metrics: [accuracy, dbi]
comparisons:
  - {metric: accuracy, of: ward, against: [random, twin], correction: bonferroni}
claims:
  - {id: wins, algorithm: kmeans, metric: accuracy, beats: random}
  - {id: loses, algorithm: random, metric: dbi, beats: kmeans}
  - {id: ties, algorithm: ward, metric: accuracy, beats: twin}
  - {id: too-bold, algorithm: kmeans, metric: accuracy, beats: random, margin: 90%}
";

#[test]
fn scores_and_verdicts_match_hand_arithmetic() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.csv", PAIRS).run(
        "
datasets: [{name: own, file: pairs.csv, label: kind}, {name: like, file: pairs.csv, label: kind, stand_in: true}]
algorithms: [use: pam]
metrics: [accuracy, sse, dbi, ch]
claims:
  - {id: right, dataset: own, metric: accuracy, value: 75%}
  - {id: wrong, dataset: own, metric: sse, value: 5.0}
  - {id: elsewhere, dataset: like, metric: accuracy, value: 75%}
  - {id: trial, untestable: a field trial}
",
        "out",
    );
    let run = &sandbox.rows("out/runs.csv")[0];
    // The means are 1 and 11, so DBI is (1 + 1)/10, and CH is (100/1)/(4/2).
    assert_eq!(
        ["accuracy", "sse", "dbi", "ch", "clusters", "smallest"].map(|column| number(run, column)),
        [0.75, 4.0, 0.2, 50.0, 2.0, 2.0]
    );
    let claims = sandbox.rows("out/claims.csv");
    let verdicts: Vec<&str> = claims.iter().map(|row| row["verdict"].as_str()).collect();
    assert_eq!(verdicts, ["reproduced", "contradicted", "untestable", "untestable"]);
    assert_eq!((&*claims[2]["evidence"], number(&claims[2], "measured")), ("stand-in", 0.75));
}

#[test]
fn a_split_is_tested_on_its_held_out_rows_by_both_t_tests() {
    let sandbox = Sandbox::new();
    sandbox.run(SPLIT, "out");
    let (runs, tests) = (sandbox.rows("out/runs.csv"), sandbox.rows("out/comparisons.csv"));
    let held_out = |algorithm: &'static str| {
        runs.iter()
            .filter(move |row| row["algorithm"] == algorithm && row["part"] == "test")
            .map(|row| number(row, "accuracy"))
    };
    let gaps: Vec<f64> = held_out("ward").zip(held_out("random")).map(|(a, b)| a - b).collect();
    let mean = gaps.iter().sum::<f64>() / 12.0;
    let variance = gaps.iter().map(|gap| (gap - mean) * (gap - mean)).sum::<f64>() / 11.0;
    let find = |test: &str, b: &str| tests.iter().find(|row| row["test"] == test && row["b"] == b).unwrap();
    for (test, factor) in [("paired-t", 1.0 / 12.0), ("corrected-t", 1.0 / 12.0 + 30.0 / 70.0)] {
        let row = find(test, "random");
        assert!((number(row, "statistic") - mean / (factor * variance).sqrt()).abs() < 1e-9);
        assert_eq!((number(row, "p_adjusted"), &*row["part"]), (2.0 * number(row, "p"), "test"));
    }
    let same = find("paired-t", "twin");
    assert_eq!(
        (&*same["p"], &*same["significant"], &*same["note"]),
        ("", "false", "identical in every repeat")
    );
    let verdicts: Vec<String> =
        sandbox.rows("out/claims.csv").iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, ["reproduced", "contradicted", "inconclusive", "contradicted"]);
}

#[test]
fn a_key_that_two_entries_share_is_one_choice() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "
repeats: 3
datasets: [use: blobs]
algorithms:
  - {use: kmeans, grid: {k: [2, 3]}}
  - {use: pam, grid: {k: [2, 3], init: [build, random]}}
claims: [{algorithm: kmeans, metric: sse, beats: pam}]
",
        "out",
    );
    let readings: Vec<String> =
        sandbox.rows("out/claims.csv").iter().map(|row| row["reading"].clone()).collect();
    assert_eq!(
        readings,
        ["k=2, pam.init=build", "k=2, pam.init=random", "k=3, pam.init=build", "k=3, pam.init=random"]
    );
}

#[test]
fn an_undefined_index_is_an_empty_cell_with_a_reason_and_the_sweep_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.csv", "x,y\n1,5\n1,5\n2,7\n2,7\n1,5\n");
    let output = sandbox.run(
        "datasets: [file: twice.csv]\nalgorithms: [{use: kmeans, grid: {k: [1, 4]}}]\nmetrics: [dbi]",
        "out",
    );
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!((&*runs[0]["status"], &*runs[0]["dbi"]), ("ok", ""));
    assert_has(&runs[0]["note"], &["no dbi", "fewer than two clusters"]);
    assert_has(&runs[1]["note"], &["found 2 of the 4 clusters"]);
    assert_has(&output.stderr, &["Fewer clusters were found"]);

    sandbox.write("stray.csv", crate::support::lumpy_table() + "500.0,500.0,c0\n");
    let scored_by = |metric: &str| {
        sandbox
            .run(
                &format!("datasets: [file: stray.csv]\nalgorithms: [use: kmeans]\nmetrics: [{metric}]"),
                "stray",
            )
            .stderr
    };
    assert!(scored_by("dbi").contains("tiny cluster") && !scored_by("accuracy").contains("tiny cluster"));
}

#[test]
fn scaling_is_fitted_on_the_training_rows_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("line.csv", "x\n0\n10\n100\n120\n");
    sandbox.run("split: 0.5\nshuffle: false\ndatasets: [{file: line.csv, scale: minmax, k: 1}]\nalgorithms: [use: kmeans]\nmetrics: [sse]", "out");
    // The held-out rows scale to 10 and 12.
    assert_eq!(
        sandbox.rows("out/runs.csv").iter().map(|row| number(row, "sse")).collect::<Vec<_>>(),
        [0.5, 2.0]
    );
}

#[test]
fn report_renders_the_same_files_without_the_data() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.csv", PAIRS).run(
        "
repeats: 3
datasets: [{file: pairs.csv, label: kind}]
algorithms: [{name: '=k', use: kmeans}, use: hierarchical]
figures: [{name: steps, kind: curves, metric: sse}]
",
        "out",
    );
    let files = ["out/report.html", "out/summary.csv", "out/figures/steps.svg", "out/tables/summary.tex"];
    let before = files.map(|file| sandbox.read(file));
    files.iter().chain(&["pairs.csv"]).for_each(|file| std::fs::remove_file(sandbox.path(file)).unwrap());
    sandbox.ok(&["report", "out"]);
    assert_eq!(files.map(|file| sandbox.read(file)), before);
}

#[test]
fn no_file_that_recluster_did_not_write_is_touched() {
    let sandbox = Sandbox::new();
    let plain = "datasets: [use: blobs]\nalgorithms: [use: kmeans]\n";
    sandbox.write("experiment.yaml", plain).write("mine/runs.csv", "precious");
    assert_has(&sandbox.exits(2, &["run", "experiment.yaml", "--out", "mine"]).stderr, &["did not write"]);
    assert_eq!(sandbox.read("mine/runs.csv"), "precious");

    sandbox.run(&format!("{plain}figures: [{{name: ../../old, kind: bars}}]"), "out");
    assert!(sandbox.path("out/figures/old.svg").exists());
    sandbox.write("out/figures/notes.svg", "precious").run(plain, "out");
    assert!(!sandbox.path("out/figures/old.svg").exists());
    sandbox.write("experiment.yaml", format!("{plain}figures: [{{name: notes, kind: bars}}]"));
    assert_has(
        &sandbox.exits(2, &["run", "experiment.yaml", "--out", "out"]).stderr,
        &["notes.svg", "in the way"],
    );
    assert_eq!(sandbox.read("out/figures/notes.svg"), "precious");
}

#[test]
fn an_edited_experiment_in_a_results_folder_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.run("name: mine\ndatasets: [use: blobs]\nalgorithms: [use: kmeans]", "results/mine");
    let edited = sandbox.read("results/mine/experiment.yaml").replace("seed: 1", "seed: 2 # my choice");
    sandbox.write("results/mine/experiment.yaml", &edited).ok(&["run", "results/mine/experiment.yaml"]);
    assert_eq!(sandbox.read("results/mine/edited-1-experiment.yaml"), edited);
    assert_has(&sandbox.read("results/mine/experiment.yaml"), &["seed: 2"]);
}

#[test]
fn starting_centres_are_scaled_and_reduced_with_the_rows() {
    // Either way to halve this rectangle is a fixed point, so the centres alone decide between them.
    let corner = |(x, y, class): (i32, i32, char)| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| format!("{},{},7,{class}\n", x + dx, y + dy)).concat()
    };
    let corners = [(100, 500, 'a'), (100, 520, 'a'), (130, 500, 'b'), (130, 520, 'b')];
    let sandbox = Sandbox::new();
    sandbox.write("data.csv", format!("x,y,z,class\n{}", corners.map(corner).concat()));
    sandbox
        .write("along.csv", "z,y,x\n7,510,100\n7,510,131\n")
        .write("across.csv", "z,y,x\n7,500,115\n7,521,115\n");
    sandbox.run(
        "datasets:
  - file: data.csv
    label: class
    columns: [x, y, z]
    grid:
      scale: [none, standard-sample]
      reduce: [{use: pca, components: 2}, {use: pca, components: 3}, {use: kernel-pca, components: 3}]
algorithms:
  - {name: along-kmeans, use: kmeans, with: {centers: along.csv}}
  - {name: along-gmm, use: gmm, with: {centers: along.csv}}
  - {name: across-kmeans, use: kmeans, with: {centers: across.csv}}
  - {name: across-gmm, use: gmm, with: {centers: across.csv}}
metrics: [accuracy]",
        "out",
    );
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(runs.len(), 24);
    for run in runs {
        assert_eq!(
            number(&run, "accuracy"),
            if run["algorithm"].starts_with("along") { 1.0 } else { 0.5 },
            "{run:?}"
        );
    }
}

#[test]
fn views_of_columns_that_are_reduced_away_are_refused() {
    let yaml = "datasets: [{use: blobs, reduce: {use: pca, components: 2}}]
algorithms: [{use: multiview-kmeans, with: {views: {first: ['1']}}}]";
    assert_has(&Sandbox::new().refusal(yaml), &[":2:", "remove `views` or `reduce`"]);
}
