//! A run that overruns or cannot fit is a row, and the others finish.

use crate::support::{Sandbox, assert_has};

#[test]
fn a_lower_time_limit_holds_for_stored_runs_too() {
    let (sandbox, yaml) = (Sandbox::new(), "datasets: [{use: blobs}]\nalgorithms: [{use: linfa-kmeans}]\n");
    sandbox.run(yaml, "out");
    sandbox.write("experiment.yaml", format!("{yaml}time_limit: 1ns"));
    sandbox.exits(1, &["run", "experiment.yaml", "--out", "out"]);
    assert_eq!(sandbox.rows("out/runs.csv")[0]["status"], "timeout");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_addresses_skips_what_cannot_fit() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.yaml",
        "datasets: [{use: blobs, with: {rows: 40000}}]\nmetrics: [sse]\n\
         algorithms: [{use: hierarchical, with: {linkage: average}}, {use: kmeans}]",
    );
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -v 3000000 && exec \"$0\" run big.yaml --out out --threads 2"]);
    limited.arg(env!("CARGO_BIN_EXE_recluster")).current_dir(sandbox.path(""));
    crate::support::Output::of(&mut limited).with_status(0);
    let rows = sandbox.rows("out/runs.csv");
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["skipped", "ok"]);
    // Half of 40,000² distances of 8 bytes is 5.96 GiB.
    assert_has(&rows[0]["note"], &["about 5.9", "GiB of memory"]);

    sandbox.write("big.yaml", sandbox.read("big.yaml") + "\ngroups: [algorithm: hierarchical]");
    assert_has(&crate::support::Output::of(&mut limited).with_status(1).stderr, &["did not start"]);

    sandbox.write("big.yaml", "datasets: [{use: blobs, with: {rows: 240000000}}]\nalgorithms: [use: kmeans]");
    assert_has(&crate::support::Output::of(&mut limited).with_status(2).stderr, &["not enough memory"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_most_runs_are_planned_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("many.yaml", "repeats: 5000000\ndatasets: [use: blobs]\nalgorithms: [use: kmeans]");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -v 1500000 && exec \"$0\" run many.yaml --dry-run --threads 1"]);
    limited.arg(env!("CARGO_BIN_EXE_recluster")).current_dir(sandbox.path(""));
    assert_has(&crate::support::Output::of(&mut limited).with_status(0).stdout, &["5000000 to do"]);
}
