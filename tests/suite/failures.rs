//! A run that panics, errs, overruns or cannot fit is a row, and the others finish.

use std::sync::Arc;
use std::time::Duration;

use recluster::algorithms::{Algorithm, Context, Model};
use recluster::experiment::{Plan, Registry, Source};
use recluster::numeric::Points;
use recluster::runner::{Ledger, Reuse, Status, Store, Workers};
use recluster::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::{Sandbox, assert_has};

/// Goes wrong in the way that it is told to.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Faulty {
    fault: String,
}

impl Algorithm for Faulty {
    fn fit(&self, points: Points, _: &mut Context) -> Result<Model> {
        match self.fault.as_str() {
            "panic" => panic!("out of bounds"),
            "error" => return Err(Error::new("no luck")),
            "hang" => std::thread::sleep(Duration::from_secs(3600)),
            _ => {}
        }
        Ok(Model::new(vec![0; points.len()]))
    }

    fn memory(&self, _: usize, _: usize, _: usize) -> usize {
        if self.fault == "greed" { 1 << 60 } else { 0 }
    }
}

#[test]
fn each_fault_is_a_row_and_none_is_served_again() {
    let yaml = "
time_limit: 1s
datasets: [{use: blobs}]
algorithms: [{use: faulty, grid: {fault: [panic, error, hang, greed, nothing]}}]
";
    let source = Source::parse("faults.yaml".as_ref(), yaml).unwrap();
    let registry = Registry::default().algorithm::<Faulty>("faulty");
    let plan = Arc::new(Plan::new(source.experiment().unwrap(), &source, &registry).unwrap());
    let sandbox = Sandbox::new();
    let _sharing = recluster::runner::Folder::share(&sandbox.path("out")).unwrap();
    let (store, mut ledger) = (Store::new(&sandbox.path("out"), &plan).unwrap(), Ledger::new(&plan));
    let workers = Workers { threads: Some(1), jobs: None };
    ledger.perform(ledger.missing(None), workers, Some(store.log(None).unwrap()), &|_| ()).unwrap();
    let (results, _) = ledger.close().unwrap();

    let statuses: Vec<Status> = results.runs.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Failed, Status::Timeout, Status::Skipped, Status::Ok]);
    for (run, reason) in results.runs.iter().zip(["out of bounds", "no luck", "time limit", "about 1.00 EiB"])
    {
        assert_has(&run.parts[0].note, &[reason]);
    }
    let outside: Vec<&str> = results.manifest.outside_same_bits.iter().map(|it| &*it.params).collect();
    assert_eq!(outside, ["fault=hang", "fault=greed"]);
    assert!(!results.manifest.has_clean_timings(), "the last run shared the machine with the one that hung");

    let mut again = Ledger::new(&plan);
    again.recall(&store, &Reuse::default()).unwrap();
    assert_eq!(again.missing(None).iter().map(|task| task.case).collect::<Vec<_>>(), [0, 1, 2, 3]);
}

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
}
