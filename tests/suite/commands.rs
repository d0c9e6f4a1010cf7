//! Algorithms in other programs. These are shell scripts; `scripts/check-manual` tries Python.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Output, Row, Sandbox, assert_has, number};

const ROWS: &str = "x,y,class\n0.5,0.5,a\n0.5,1.5,a\n9.5,9.5,b\n9.5,8.5,b\n";
const REPLY: &str = r#"echo '{"labels": [0, 0, 1, 1]}'"#;
const RUN: [&str; 7] = ["run", "study/experiment.yaml", "--allow-commands", "--jobs", "1", "--out", "out"];

/// An experiment in a folder of its own, whose one algorithm is `script`.
fn study(script: &str, with: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let yaml = format!(
        "shuffle: false\nmetrics: [sse]\ndatasets: [{{file: rows.csv, label: class}}]\n\
         algorithms: [{{use: command, with: {{run: [sh, mine.sh], {with}}}}}]\n{more}"
    );
    sandbox.write("study/rows.csv", ROWS).write("study/mine.sh", script).write("study/experiment.yaml", yaml);
    sandbox
}

fn serving(each_run: &str) -> String {
    format!("while read -r request; do {each_run}; done")
}

fn failure(script: &str, more: &str) -> Row {
    let sandbox = study(script, "", more);
    sandbox.exits(1, &RUN);
    sandbox.rows("out/runs.csv").remove(0)
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !holds() && start.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(20));
    }
    holds()
}

/// A script that hangs with a child, which holds the pipe `alive` open for as long as either lives.
const HANGS: &str =
    "read -r request; echo \"$request\" > asked; exec 3> alive; sleep 600 & echo stuck >&2; wait";

/// Reads the pipe `alive`, and so ends when its last holder has.
fn watch(sandbox: &Sandbox) -> std::thread::JoinHandle<()> {
    let pipe = sandbox.path("study/alive");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::spawn(move || _ = std::fs::read(pipe).unwrap())
}

#[test]
fn one_process_serves_every_run_and_gets_the_parameters() {
    let script = format!("echo >> starts; {}", serving(&format!("echo \"$request\" >> asked; {REPLY}")));
    let sandbox = study(&script, "depth: 2, cap: null", "repeats: 3");
    sandbox.ok(&RUN);
    assert_eq!(sandbox.read("study/starts"), "\n");
    let asked: Vec<serde_json::Value> =
        sandbox.read("study/asked").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((asked.len(), &asked[0]["k"]), (3, &2.into()));
    assert_eq!(asked[0]["params"], serde_json::json!({ "depth": 2, "cap": null }));
    assert_ne!(asked[0]["seed"], asked[1]["seed"]);
    assert!(sandbox.rows("out/runs.csv").iter().all(|row| number(row, "sse") == 1.0));

    assert_has(&sandbox.exits(2, &["verify", "out"]).stderr, &["would run `sh mine.sh`"]);

    // The saved experiment lives elsewhere, and must ask the same of the same script.
    sandbox.ok(&["run", "out/experiment.yaml", "--allow-commands", "--jobs", "1", "--out", "again"]);
    let again: serde_json::Value = sandbox.read("study/asked").lines().nth(3).unwrap().parse().unwrap();
    assert_eq!((&again["params"], &again["seed"]), (&asked[0]["params"], &asked[0]["seed"]));
}

#[test]
fn nothing_starts_without_leave() {
    let sandbox = study("touch started", "", "");
    for args in [
        &["run", "study/experiment.yaml"][..],
        &["run", "study/experiment.yaml", "--dry-run"],
        &["check", "study/experiment.yaml"],
        &[
            "cluster",
            "study/rows.csv",
            "--algorithm",
            "command",
            "--set",
            "run=[sh, mine.sh]",
            "--set",
            "folder=study",
        ],
    ] {
        assert_has(&sandbox.exits(2, args).stderr, &["would run `sh mine.sh` in", "--allow-commands"]);
    }
    assert!(!sandbox.path("study/started").exists());
    let yaml = "datasets: [{use: blobs}]\nalgorithms: [{use: command, grid: {run: [[echo], [touch, a b]]}}]";
    assert_has(&sandbox.refusal(yaml), &["would run `echo`", r#"would run `touch "a b"`"#]);
    let yaml =
        "datasets: [{use: blobs}]\nalgorithms: [{use: sklearn, grid: {class: [sklearn.cluster.Birch]}}]";
    assert_has(
        &sandbox.refusal(yaml),
        &[r#"class "sklearn.cluster.Birch""#, "`python3`", "--allow-commands"],
    );
}

#[test]
fn a_run_is_charged_the_seconds_that_the_program_reports() {
    let sandbox =
        study(&serving(r#"echo '{"labels": [0, 0, 1, 1], "seconds": 42, "evaluations": 7}'"#), "", "");
    sandbox.ok(&RUN);
    assert_eq!(number(&sandbox.rows("out/timings.csv")[0], "fit_seconds"), 42.0);
    assert_eq!(number(&sandbox.rows("out/runs.csv")[0], "evaluations"), 7.0);
}

#[test]
fn an_edit_to_the_script_drops_its_stored_runs() {
    let sandbox = study(&format!("echo >> starts; {}", serving(REPLY)), "", "");
    sandbox.ok(&RUN);
    sandbox.ok(&RUN);
    assert_eq!(sandbox.read("study/starts"), "\n");
    sandbox.write("study/mine.sh", serving(&REPLY.replace("0, 0, 1", "0, 1, 1"))).ok(&RUN);
    assert_eq!(number(&sandbox.rows("out/runs.csv")[0], "smallest"), 1.0);
}

/// An executable that adds a line to `starts` whenever it serves, and otherwise prints the file `packages`.
fn install(sandbox: &Sandbox, name: &str, release: u32) {
    let serve = serving(REPLY);
    let script =
        format!("#!/bin/sh\n# {release}\n[ \"$1\" = -c ] && exec cat packages\necho >> starts; {serve}");
    // Another process writes it: a test that forks while we have it open would keep it from starting.
    let mut copy = Command::new("install");
    copy.arg(sandbox.write("draft", script).path("draft")).arg(sandbox.path(name));
    assert!(copy.status().unwrap().success());
}

#[test]
fn an_upgraded_package_drops_the_stored_runs() {
    let sandbox = study("", "", "");
    let entry = "[{use: sklearn, with: {class: sklearn.cluster.Birch, python: ./interpreter}}]";
    sandbox.write("study/experiment.yaml", format!("datasets: [{{file: rows.csv}}]\nalgorithms: {entry}"));
    install(&sandbox, "study/interpreter", 1);
    let starts = ["1.7", "1.7", "1.8"].map(|version| {
        sandbox.write("study/packages", format!("scikit_learn-{version}.dist-info")).ok(&RUN);
        sandbox.read("study/starts").len()
    });
    assert_eq!(starts, [1, 1, 2]);
}

#[test]
fn so_does_an_upgraded_program_on_the_path() {
    let sandbox = study("", "", "");
    let yaml = sandbox.read("study/experiment.yaml").replace("[sh, mine.sh]", "[clusterer]");
    sandbox.write("study/experiment.yaml", yaml);
    let starts = [1, 1, 2].map(|release| {
        install(&sandbox, "clusterer", release);
        Output::of(sandbox.command(&RUN).env("PATH", sandbox.path(""))).with_status(0);
        sandbox.read("study/starts").len()
    });
    assert_eq!(starts, [1, 1, 2]);
}

#[test]
fn check_reports_a_crash_once() {
    let sandbox = study("echo no such module >&2; exit 1", "", "");
    let said = sandbox.exits(1, &["check", "study/experiment.yaml", "--allow-commands"]).stdout;
    assert_has(&said, &["fails the first check", "module"]);
    assert_eq!(said.matches("FAILED").count(), 1);
}

#[test]
fn k_may_be_left_out() {
    let sandbox = study(&serving(&format!("echo \"$request\" > asked; {REPLY}")), "", "");
    let yaml = sandbox.read("study/experiment.yaml").replace(", label: class", "");
    sandbox.write("study/experiment.yaml", yaml).write("study/rows.csv", "x\n0.5\n1.5\n8.5\n9.5\n").ok(&RUN);
    assert_has(&sandbox.read("study/asked"), &[r#""k":null"#]);
}

#[test]
fn each_fault_is_a_failed_row_with_its_cause() {
    for (script, causes) in [
        ("read -r request; echo out of luck >&2; exit 3".to_owned(), &["exit status: 3", "out of luck"][..]),
        ("sleep 600 & exit 4".to_owned(), &["exit status: 4"]),
        ("true".to_owned(), &["without a reply", "`script`"]),
        (serving(&format!("echo step 1; {REPLY}")), &["printed `step 1`", "standard error"]),
        (serving(r#"echo '{"labels": [0, 1]}'"#), &["2 labels for 4 rows"]),
        (serving(r#"echo '{"error": "too few rows"}'"#), &["too few rows"]),
        ("read -r request; yes | tr -d '\\n'".to_owned(), &["no whole reply"]),
    ] {
        let row = failure(&script, "");
        assert_eq!(row["status"], "failed");
        assert_has(&row["note"], causes);
    }
}

#[test]
fn a_missing_interpreter_is_a_failed_row() {
    let sandbox = study("", "", "");
    let yaml = sandbox
        .read("study/experiment.yaml")
        .replace("run: [sh, mine.sh]", "script: mine.sh, python: ./none");
    sandbox.write("study/experiment.yaml", yaml).exits(1, &RUN);
    assert_has(&sandbox.rows("out/runs.csv")[0]["note"], &["cannot start `./none`", "`python`"]);
}

#[test]
fn the_run_after_a_crash_gets_a_new_process() {
    let script = format!("[ -e crashed ] || {{ touch crashed; exit 1; }}; {}", serving(REPLY));
    let sandbox = study(&script, "", "repeats: 2");
    sandbox.exits(1, &RUN);
    let statuses: Vec<String> =
        sandbox.rows("out/runs.csv").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["failed", "ok"]);
}

#[test]
fn a_second_reply_is_not_taken_for_the_next() {
    let sandbox =
        study(&serving(r#"printf '{"labels": [0, 0, 1, 1]}\n{"labels": [0, 0, 1, 1]}\n'"#), "", "repeats: 2");
    sandbox.exits(1, &RUN);
    assert_has(&sandbox.rows("out/runs.csv")[1]["note"], &["after its last reply"]);
}

#[test]
fn a_hang_times_out_and_leaves_no_process() {
    let sandbox = study(HANGS, "", "time_limit: 2s");
    let watcher = watch(&sandbox);
    Output::of(&mut sandbox.command(&RUN)).with_status(1);
    let row = sandbox.rows("out/runs.csv").remove(0);
    assert_eq!(row["status"], "timeout");
    assert_has(&row["note"], &["stuck"]);
    assert!(eventually(|| watcher.is_finished()));
}

#[test]
fn a_kill_leaves_no_process_and_no_copy_of_the_rows() {
    let sandbox = study(&HANGS.replace("echo stuck >&2", "touch hung"), "", "");
    let watcher = watch(&sandbox);
    let mut recluster = sandbox.command(&RUN).stdout(Stdio::null()).spawn().unwrap();
    let has_hung = eventually(|| sandbox.path("study/hung").exists());
    recluster.kill().unwrap();
    recluster.wait().unwrap();
    assert!(has_hung && eventually(|| watcher.is_finished()));
    let asked: serde_json::Value = sandbox.read("study/asked").parse().unwrap();
    assert!(!std::path::Path::new(asked["data"].as_str().unwrap()).exists());
}
