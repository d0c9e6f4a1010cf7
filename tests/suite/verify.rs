//! `verify` confirms the same bits, or says what differs and why.

use std::fs;

use crate::support::{Sandbox, assert_has};

/// A project with reference results that hold only the small files.
fn project() -> Sandbox {
    let (first, clone) = (Sandbox::new(), Sandbox::new());
    let yaml = "repeats: 3\ndatasets: [{file: points.csv, k: 2}]\nmetrics: [sse]\n\
                algorithms: [{use: kmeans, with: {centers: centers.csv}}, {use: random}]";
    for sandbox in [&first, &clone] {
        sandbox.write("points.csv", "x,y\n0,0.5\n1,0\n0.5,1\n8,9.5\n9,8\n9.5,9\n");
        sandbox.write("centers.csv", "x,y\n0,0\n9,9\n");
    }
    first.run(yaml, "reference/a");
    for file in ["manifest.json", "experiment.yaml", "runs.csv"] {
        for name in ["a", "b"] {
            clone.write(&format!("reference/{name}/{file}"), first.read(&format!("reference/a/{file}")));
        }
    }
    clone
}

#[test]
fn small_files_verify_at_another_path() {
    let project = project();
    let output = project.ok(&["verify", "reference", "--threads", "3"]);
    assert_has(&output.stdout, &["a: verified. The same bits in 6 runs", "b: verified"]);
    assert_eq!(fs::read_dir(project.path("reference/a")).unwrap().count(), 3);
}

#[test]
fn the_first_difference_is_named_with_its_cause() {
    for (file, old, new, first, cause) in [
        (
            "points.csv",
            "8,9.5",
            "8,9.25",
            "kmeans on points, repeat 1: `sse`",
            "the data of points has changed",
        ),
        (
            "centers.csv",
            "9,9",
            "1,1",
            "kmeans on points, repeat 1: `iterations`",
            "file centers.csv has changed",
        ),
        (
            "reference/a/runs.csv",
            "kmeans,,2,all,ok,2",
            "kmeans,,2,all,ok,5",
            "repeat 2: `clusters` was `5`",
            "runs.csv was edited",
        ),
        (
            "reference/a/experiment.yaml",
            "repeats: 3",
            "repeats: 4",
            "repeat 4 is not in",
            "experiment.yaml was edited",
        ),
    ] {
        let project = project();
        project.write(file, project.read(file).replace(old, new));
        assert_has(&project.exits(1, &["verify", "reference"]).stdout, &["a: not verified", first, cause]);
    }
}

#[test]
fn another_release_is_a_cause_but_not_a_fault() {
    let project = project();
    let manifest = project.read("reference/a/manifest.json").replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    let output = project.write("reference/a/manifest.json", manifest).ok(&["verify", "reference/a"]);
    assert_has(&output.stdout, &["verified", "from release 0.0.1"]);
}
