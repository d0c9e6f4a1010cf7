//! `compare`, and the history. Times are written by hand, so that no test depends on a clock.

use crate::support::{Sandbox, assert_has};

const EXPERIMENT: &str = "
name: mine
repeats: 12
datasets: [{use: blobs, with: {rows: 90, columns: 4}}]
algorithms: [{name: a<b, use: kmeans}, {use: pam}]
metrics: [accuracy, dbi]
";

/// Results in `old`, and in `new` after an edit of the experiment.
fn before_and_after(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (yaml, out) in [(EXPERIMENT, "old"), (&EXPERIMENT.replace(old, new), "new")] {
        let mut run =
            sandbox.write("mine.yaml", yaml).command(&["run", "mine.yaml", "--jobs", "1", "--out", out]);
        assert!(run.output().unwrap().status.code() < Some(2));
        set_times(&sandbox, out, 0.001, 1000.0);
    }
    sandbox
}

fn set_times(sandbox: &Sandbox, folder: &str, seconds: f64, pace: f64) {
    let path = format!("{folder}/timings.csv");
    let line = |row: &crate::support::Row| {
        format!("{},{},,{},{seconds},0.001,{pace}\n", row["dataset"], row["algorithm"], row["repeat"])
    };
    let lines: String = sandbox.rows(&path).iter().map(line).collect();
    sandbox.write(&path, format!("dataset,algorithm,params,repeat,fit_seconds,score_seconds,pace\n{lines}"));
}

#[test]
fn a_worse_algorithm_under_the_same_name_fails_in_every_format() {
    let sandbox = before_and_after("use: kmeans", "use: random");
    let printed = |format| sandbox.exits(1, &["compare", "old", "new", "--format", format]).stdout;
    assert_has(
        &printed("table"),
        &["worse a<b on blobs accuracy", "mine fails the gate. Of 8 checks: 2 worse"],
    );
    assert_has(&printed("markdown"), &["| worse", "fails the gate"]);
    assert!(!printed("markdown").contains("a<b"));
    assert_has(
        &printed("junit"),
        &["failures=\"2\"", "classname=\"a&lt;b on blobs\" name=\"accuracy\"><failure"],
    );
    let smaller: serde_json::Value = serde_json::from_str(&printed("benchmark")).unwrap();
    let time =
        serde_json::json!({"name": "mine: pam on blobs: fit_seconds", "unit": "seconds", "value": 0.001});
    assert_eq!((smaller.as_array().unwrap().len(), &smaller[3]), (4, &time));
    assert_has(&printed("benchmark-bigger"), &["mine: pam on blobs: accuracy"]);
    assert_has(&sandbox.ok(&["compare", "new", "old"]).stdout, &["better a<b on blobs accuracy"]);
}

#[test]
fn lost_runs_and_values_fail() {
    for (old, new, reason) in [
        ("repeats: 12", "repeats: 10", "2 runs missing"),
        (", {use: pam}", "", "12 runs missing"),
        ("repeats", "time_limit: 1ns\nrepeats", "12 runs newly timeout"),
        ("use: pam", "use: pam, k: 1", "lost its value"),
        ("accuracy, dbi", "accuracy", "lost its value"),
    ] {
        let output = before_and_after(old, new).exits(1, &["compare", "old", "new", "--format", "junit"]);
        assert_has(&output.stdout, &[reason]);
    }
}

#[test]
fn harmless_changes_pass() {
    for (old, new) in [
        ("repeats: 12", "repeats: 15"),
        ("algorithms: [", "algorithms: [{use: random}, "),
        ("use: kmeans}, {use: pam}]", "use: random}, {use: pam}]\ngate: [{metric: accuracy, worse_by: 90%}]"),
    ] {
        assert_has(&before_and_after(old, new).ok(&["compare", "old", "new"]).stdout, &["passes the gate"]);
    }
}

#[test]
fn other_data_cannot_be_compared() {
    for (old, new) in [("rows: 90", "rows: 91"), ("repeats", "split: 0.5\nrepeats")] {
        let output = before_and_after(old, new).exits(2, &["compare", "old", "new"]);
        assert_has(&output.stderr, &["the data of `blobs` is not the same"]);
    }
}

#[test]
fn speed_is_judged_only_where_it_can_be() {
    let sandbox = before_and_after("", "");
    let compare = |status, old, new, pace| {
        set_times(&sandbox, "old", old, 1000.0);
        set_times(&sandbox, "new", new, pace);
        sandbox.exits(status, &["compare", "old", "new", "--format", "junit"]).stdout
    };
    assert_has(&compare(1, 0.05, 0.075, 1000.0), &["worse: 1.50 times as long"]);
    assert!(!compare(0, 0.05, 0.06, 1000.0).contains("times"));
    assert_has(&compare(0, 0.05, 0.025, 1000.0), &["better: 2.00 times as fast"]);
    assert_has(&compare(0, 0.05, 0.1, 500.0), &["unsure", "the machine took 2.00 times as long"]);
    assert_has(&compare(0, 0.001, 0.003, 1000.0), &["noise floor"]);
    let manifest = sandbox.read("new/manifest.json");
    sandbox.write("new/manifest.json", manifest.replace("\"jobs\": 1", "\"jobs\": 2"));
    assert_has(&compare(0, 0.05, 0.5, 1000.0), &["not all timed with `--jobs 1`"]);
    sandbox.write("new/manifest.json", manifest.replace("\"processor\": \"", "\"processor\": \"Other "));
    assert_has(&compare(0, 0.05, 0.5, 1000.0), &["and the candidate on Other"]);
}

#[test]
fn folders_of_results_are_compared_by_name() {
    let sandbox = Sandbox::new();
    for out in ["old/mine", "old/other", "new/mine"] {
        sandbox.run(EXPERIMENT, out);
    }
    assert_has(&sandbox.exits(1, &["compare", "old", "new"]).stdout, &["mine passes", "other fails"]);
    assert_has(&sandbox.ok(&["compare", "new", "old"]).stderr, &["has no baseline"]);
    assert_has(&sandbox.ok(&["compare", "old", "new/mine"]).stdout, &["mine passes"]);
}

#[test]
fn several_results_are_drawn_over_time() {
    let sandbox = before_and_after("use: kmeans", "use: random");
    sandbox.ok(&["report", "old", "new"]);
    assert_has(
        &sandbox.read("results/history/report.html"),
        &["accuracy over time", "fit_seconds over time"],
    );
    assert_eq!(sandbox.rows("results/history/tables/history.csv").len(), 4);
    assert_has(&sandbox.exits(2, &["report", "old", "new", "--out", "old"]).stderr, &["holds the results"]);
}

#[test]
fn our_own_gate_has_every_algorithm() {
    let yaml = std::fs::read_to_string(crate::support::shipped("experiments/regression.yaml")).unwrap();
    for name in recluster::Registry::default().algorithm_names() {
        let is_listed = yaml.contains(&format!("{{use: {name},"));
        assert!(is_listed || ["command", "sklearn"].contains(&name), "add `{name}` to regression.yaml");
    }
}

#[test]
fn one_order_of_tied_rows_is_one_draw() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.csv", "x,kind\n0,a\n2,a\n10,b\n13,b\n");
    let compare = |status, head: &str, change: (&str, &str)| {
        let yaml = format!("{head}\nalgorithms: [{{use: pam}}]\ngate: [{{metric: accuracy}}]");
        sandbox.run(&yaml, "old");
        sandbox.run(&yaml.replace(change.0, change.1), "new");
        sandbox.exits(status, &["compare", "old", "new"]).stdout
    };
    let tied = "seed: 1\nrepeats: 1\ndatasets: [use: balance-scale]";
    assert_has(&compare(0, tied, ("use: pam", "use: pam, k: 9")), &["unsure", "1 repeat cannot tell"]);
    compare(1, "datasets: [use: balance-scale]", ("use: pam", "use: pam, k: 9"));
    compare(1, "repeats: 1\ndatasets: [{file: pairs.csv, label: kind}]", ("use: pam", "use: pam, k: 1"));
}
