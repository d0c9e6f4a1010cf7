//! A run that panics, errs, overruns or cannot fit is a row, and the others finish.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Folder, Ledger, Reuse, Status, Store, Workers};
use crate::algorithms::{self, Algorithm, Context, Model};
use crate::experiment::{Plan, Registry};
use crate::numeric::{Points, Seed};
use crate::{Error, Result};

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
            "label" => return Ok(Model::new(vec![i32::MAX; points.len()])),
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
    let registry = Registry::default().algorithm::<Faulty>("faulty");
    let plan = Arc::new(Plan::parse(yaml, &registry).unwrap());
    let (folder, build) = (tempfile::tempdir().unwrap(), crate::checksum::of(b"a build"));
    let _sharing = Folder::share(folder.path()).unwrap();
    let (store, mut ledger) = (Store::new(folder.path(), &plan, &build).unwrap(), Ledger::new(&plan, &build));
    let workers = Workers { threads: Some(1), jobs: None };
    ledger
        .perform(ledger.missing(None), workers, Some(&store.log(None).unwrap().into()), &|_| Ok(()))
        .unwrap();
    let (results, _) = ledger.close().unwrap();

    let statuses: Vec<Status> = results.runs.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Failed, Status::Timeout, Status::Skipped, Status::Ok]);
    for (run, reason) in results.runs.iter().zip(["out of bounds", "no luck", "time limit", "about 1.00 EiB"])
    {
        assert!(run.parts[0].note.contains(reason), "{}", run.parts[0].note);
    }
    let outside: Vec<&str> = results.manifest.outside_same_bits.iter().map(|it| &*it.params).collect();
    assert_eq!(outside, ["fault=hang", "fault=greed"]);
    assert!(!results.manifest.has_clean_timings(), "the last run shared the machine with the one that hung");

    let mut again = Ledger::new(&plan, &build);
    again.recall(&store, &Reuse::default()).unwrap();
    assert_eq!(again.missing(None).iter().map(|task| task.case).collect::<Vec<_>>(), [0, 1, 2, 3]);
}

#[test]
fn a_label_beyond_the_rows_is_refused_before_anything_is_sized_by_it() {
    let (faulty, points) = (Faulty { fault: "label".into() }, Points::new(&[0.0, 1.0], 1));
    let fitted = algorithms::fit(&faulty, points, &mut Context::new(1, Seed::new(1)));
    assert!(fitted.err().unwrap().brief().contains("the label 2147483647 for 2 rows"));
}
