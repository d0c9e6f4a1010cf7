//! `init`, `schema`, `completions`, `list`, `check` and `generate`.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Output, Sandbox, assert_has};

#[test]
fn init_writes_an_experiment_that_runs_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init"]);
    assert_has(&sandbox.ok(&["run", "experiment.yaml"]).stdout, &["reproduced", "contradicted"]);
    sandbox.write("experiment.yaml", "mine").exits(2, &["init"]);
    assert_eq!(sandbox.read("experiment.yaml"), "mine");
}

#[test]
fn the_schema_has_each_algorithms_parameters() {
    let schema: Value = serde_json::from_str(&Sandbox::new().ok(&["schema"]).stdout).unwrap();
    let rules = schema["properties"]["algorithms"]["items"]["allOf"].as_array().unwrap();
    let pam = rules.iter().find(|rule| rule["if"]["properties"]["use"]["const"] == "pam").unwrap();
    assert_eq!(pam["then"]["properties"]["with"]["properties"]["swap"]["default"], "eager");
}

#[test]
fn completions_serve_the_usual_shells() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&Sandbox::new().ok(&["completions", shell]).stdout, &["recluster", "cluster", "threads"]);
    }
}

#[test]
fn list_shows_everything_or_one_thing_in_full() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["list"]).stdout, &["multiview-kmeans", "silhouette", "balance-scale", "campus"]);
    assert_has(&sandbox.ok(&["list", "pam"]).stdout, &["FasterPAM", "max_iter", "300"]);
    assert_has(&sandbox.exits(2, &["list", "pan"]).stderr, &["did you mean `pam`?"]);
}

#[test]
fn check_passes_a_sound_algorithm_and_explains_a_failure() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["check", "kmeans"]).stdout, &["kmeans conforms"]);
    assert_has(&sandbox.ok(&["check", "random"]).stdout, &["does not apply"]);
    sandbox.write("tight.yaml", "algorithms: [{name: tight, use: dbscan, with: {eps: 0.001}}]");
    assert_has(
        &sandbox.exits(1, &["check", "tight.yaml"]).stdout,
        &["tight fails", "FAILED", "three clear groups"],
    );
}

#[test]
fn generate_replaces_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.write("data/blobs.csv", "mine").exits(2, &["generate", "blobs", "--out", "data"]);
    assert_eq!(sandbox.read("data/blobs.csv"), "mine");
}

#[test]
fn a_closed_pipe_loses_no_results() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    sandbox.write("tiny.yaml", "datasets: [use: blobs]\nalgorithms: [use: kmeans]");
    Output::of(sandbox.command(&["run", "tiny.yaml"]).stdout(Stdio::from(writer))).with_status(0);
    assert!(sandbox.path("results/tiny/report.html").exists());
}

#[test]
fn a_shipped_experiment_runs_by_name() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["run", "balance-scale", "--dry-run"]).stdout, &["KmA"]);
    assert_has(&sandbox.exits(2, &["run", "balance"]).stderr, &["no file or folder", "`balance-scale`"]);
}

#[cfg(unix)]
#[test]
fn generate_leaves_no_file_cut_off() {
    let sandbox = Sandbox::new();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1 && exec \"$0\" generate blobs --out data"]);
    Output::of(limited.arg(env!("CARGO_BIN_EXE_recluster")).current_dir(sandbox.path(""))).with_status(2);
    assert!(!sandbox.path("data/blobs.csv").exists());
}

#[test]
fn a_file_is_no_folder_for_results() {
    let sandbox = Sandbox::new();
    let refusal = sandbox.write("notes", "mine").exits(2, &["run", "balance-scale", "--out", "notes"]);
    assert_has(&refusal.stderr, &["notes is not a folder"]);
}
