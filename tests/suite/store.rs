//! Stored runs: what is reused, what never is, and what a results folder puts up with.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::support::{Sandbox, assert_has};

const EXPERIMENT: &str = "
repeats: 4
datasets: [{name: points, file: points.csv, k: 2}]
algorithms: [{use: kmeans, with: {centers: centers.csv}}, {use: random}]
metrics: [sse]
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("points.csv", "x,y\n0,0.5\n1,0\n0.5,1\n8,9.5\n9,8\n9.5,9\n");
    sandbox.write("centers.csv", "x,y\n0,0\n9,9\n").write("experiment.yaml", EXPERIMENT);
    sandbox
}

/// Runs the experiment into `out`, and says how many runs came from the store.
fn reused(sandbox: &Sandbox, options: &[&str]) -> usize {
    let stderr = sandbox.ok(&[&["run", "experiment.yaml", "--out", "out"], options].concat()).stderr;
    let note = stderr.lines().find(|line| line.ends_with("reused from the store"));
    note.map_or(0, |note| note.split(' ').nth(1).unwrap().parse().unwrap())
}

fn log(sandbox: &Sandbox) -> PathBuf {
    let mut files = fs::read_dir(sandbox.path("out/store")).unwrap().map(|entry| entry.unwrap().path());
    files.find(|path| path.extension().is_some_and(|it| it == "runs")).unwrap()
}

#[test]
fn more_repeats_and_new_entries_reuse_the_rest() {
    let sandbox = sandbox();
    assert_eq!(reused(&sandbox, &[]), 0);
    let timings = sandbox.read("out/timings.csv");
    assert_eq!(reused(&sandbox, &[]), 8);
    assert_eq!(sandbox.read("out/timings.csv"), timings);

    let longer =
        EXPERIMENT.replace("algorithms: [", "time_limit: 1h\nalgorithms: [{use: pam}, ").replace('4', "6");
    assert_eq!(reused(sandbox.write("experiment.yaml", longer), &[]), 8);
    let resumed = sandbox.read("out/runs.csv");
    assert_eq!(reused(&sandbox, &["--fresh"]), 0);
    assert_eq!(sandbox.read("out/runs.csv"), resumed);
}

#[test]
fn nothing_is_served_once_what_it_depends_on_has_changed() {
    for (file, old, new, expected) in [
        ("experiment.yaml", "with: {", "with: {max_iter: 1, ", 4),
        ("experiment.yaml", "use: random", "use: random, k: 3", 4),
        ("experiment.yaml", "k: 2", "k: 2, scale: standard", 0),
        ("experiment.yaml", "k: 2", "k: 2, shuffle: false", 0),
        ("experiment.yaml", "k: 2", "k: 2, views: {a: [x], b: [y]}", 0),
        ("experiment.yaml", "repeats", "seed: 2\nrepeats", 0),
        ("experiment.yaml", "repeats", "split: 0.7\nrepeats", 0),
        ("experiment.yaml", "[sse]", "[sse, dbi]", 0),
        ("experiment.yaml", "[sse]", "[sse]\nfigures: [{name: f, kind: curves, algorithm: kmeans}]", 4),
        ("points.csv", "8,9.5", "8,9.25", 0),
        ("centers.csv", "9,9", "1,1", 4),
    ] {
        let sandbox = sandbox();
        reused(&sandbox, &[]);
        assert_eq!(reused(sandbox.write(file, sandbox.read(file).replace(old, new)), &[]), expected, "{new}");
    }
}

#[test]
fn a_damaged_record_costs_only_its_own_run() {
    let sandbox = sandbox();
    reused(&sandbox, &[]);
    let (whole, text) = (sandbox.read("out/runs.csv"), fs::read_to_string(log(&sandbox)).unwrap());
    let damaged = text.replacen("\"clusters\":2", "\"clusters\":7", 1);
    fs::write(log(&sandbox), &damaged[..damaged.len() - 20]).unwrap();
    sandbox.write("out/store/draft", "half a file");
    assert_eq!(reused(&sandbox, &[]), 6);
    assert_eq!(sandbox.read("out/runs.csv"), whole);
    assert_eq!(reused(&sandbox, &[]), 8);
    assert!(!sandbox.path("out/store/draft").exists());
}

#[test]
fn crowded_timings_are_not_passed_off_as_clean() {
    let sandbox = sandbox();
    reused(&sandbox, &["--threads", "2", "--jobs", "2"]);
    assert_eq!(reused(&sandbox, &["--threads", "1", "--repeats", "5"]), 8);
    assert_has(&sandbox.read("out/manifest.json"), &["\"jobs\": 2 }, \"other_machines\": [ {"]);
    assert_eq!(reused(&sandbox, &["--threads", "2", "--jobs", "1"]), 0);
    assert_has(&sandbox.read("out/manifest.json"), &["\"jobs\": 1 }, \"other_machines\": []"]);
    assert_eq!(reused(&sandbox, &["--threads", "2", "--jobs", "1"]), 8);
}

#[test]
fn shards_are_gathered_and_groups_are_described_again() {
    let sandbox = sandbox();
    sandbox.run(&format!("{EXPERIMENT}groups: [{{algorithm: kmeans}}]"), "whole");
    for shard in ["1/3", "2/3", "3/3"] {
        assert_eq!(reused(&sandbox, &["--shard", shard]), 0);
    }
    assert_has(&sandbox.exits(2, &["report", "out"]).stderr, &["did not finish"]);
    assert_eq!(reused(&sandbox, &[]), 7);
    for file in ["runs.csv", "labels.csv", "centers.csv"] {
        assert_eq!(sandbox.read(&format!("out/{file}")), sandbox.read(&format!("whole/{file}")));
    }
    assert_has(&sandbox.exits(2, &["run", "experiment.yaml", "--shard", "0/3"]).stderr, &["from 1 to N"]);
}

#[test]
fn a_dry_run_counts_and_changes_nothing() {
    let sandbox = sandbox();
    let dry_run = || sandbox.ok(&["run", "experiment.yaml", "--out", "out", "--dry-run"]).stdout;
    assert_has(&dry_run(), &["8 runs in all: 0 stored in out, 8 to do", "Peak memory"]);
    assert!(!sandbox.path("out").exists());
    reused(&sandbox, &["--repeats", "3"]);
    assert_has(&dry_run(), &["kmeans on points 4 3 1", "6 stored in out, 2 to do"]);
}

#[test]
fn other_peoples_files_are_left_alone() {
    let sandbox = sandbox();
    for theirs in ["a/notes.txt", "b/store/notes.txt", "c/manifest.json"] {
        sandbox.write(theirs, "{}").exits(2, &["run", "experiment.yaml", "--fresh", "--out", &theirs[..1]]);
        assert!(!sandbox.path(&theirs[..1]).join("store/lock").exists());
    }
    reused(&sandbox, &[]);
    reused(sandbox.write("out/notes.txt", "mine").write("out/store/my.runs", "mine"), &["--fresh"]);
    assert_eq!([sandbox.read("out/notes.txt"), sandbox.read("out/store/my.runs")], ["mine", "mine"]);
}

#[test]
fn a_folder_at_work_takes_other_shards_but_no_whole_run() {
    let sandbox = sandbox();
    reused(&sandbox, &["--shard", "1/2"]);
    let lock = File::open(sandbox.path("out/store/lock")).unwrap();
    lock.lock_shared().unwrap();
    reused(&sandbox, &["--shard", "2/2"]);
    let refusal = sandbox.exits(2, &["run", "experiment.yaml", "--out", "out"]).stderr;
    assert_has(&refusal, &["another recluster is at work in out"]);
    lock.unlock().unwrap();
    assert_eq!(reused(&sandbox, &[]), 8);
}

/// The sample of a results format, in the folder `old`.
fn sample_of(format: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in fs::read_dir(crate::support::shipped(&format!("tests/fixtures/results-format-{format}")))
        .unwrap()
        .flatten()
    {
        sandbox.write(&format!("old/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    sandbox
}

#[test]
fn every_format_still_opens() {
    for (format, verdict) in [(1, "inconclusive"), (2, "contradicted"), (3, "contradicted")] {
        let sandbox = sample_of(format);
        // The second time, the manifest is one that this release wrote.
        for _ in 0..2 {
            assert_has(&sandbox.ok(&["report", "old"]).stdout, &[verdict, "dbi of kmeans"]);
            assert_has(
                &sandbox.read("old/report.html"),
                &["Groups in blobs", "Choosing k", "Davies–Bouldin"],
            );
            assert_has(&sandbox.ok(&["compare", "old", "old"]).stdout, &["passes the gate"]);
            assert_has(&sandbox.ok(&["verify", "old"]).stdout, &["old: verified"]);
        }
    }
}

#[test]
fn a_bare_percentage_in_the_first_format_opens_and_is_told() {
    let sandbox = sample_of(1);
    let yaml = sandbox
        .read("old/experiment.yaml")
        .replace("metric: dbi", "metric: accuracy")
        .replace("9.0", "100.0");
    sandbox.write("old/experiment.yaml", yaml);
    assert_has(&sandbox.ok(&["report", "old"]).stdout, &["lacks its unit"]);
}

#[test]
fn auto_repeats_are_the_same_from_shards_threads_and_the_store() {
    let sandbox = Sandbox::new();
    let yaml = "
datasets: [use: balance-scale]
algorithms: [use: kmeans, use: random]
claims: [{algorithm: kmeans, metric: sse, value: 3000, stat: best, runs: 5}]
";
    sandbox.run(yaml, "whole");
    let runs = sandbox.read("whole/runs.csv");
    assert_eq!([runs.matches(",kmeans,").count(), runs.matches(",random,").count()], [200, 30]);
    assert_has(&sandbox.run(yaml, "whole").stderr, &["230 of 230 runs reused"]);
    for shard in ["1/2", "2/2", "2/2"] {
        sandbox.ok(&["run", "experiment.yaml", "--out", "parts", "--shard", shard]);
    }
    sandbox.ok(&["run", "experiment.yaml", "--out", "parts", "--threads", "3"]);
    assert_eq!(sandbox.read("parts/runs.csv"), runs);
    assert_has(&sandbox.ok(&["verify", "parts"]).stdout, &["The same bits in 230 runs"]);

    // The store's further runs do not leak into an experiment that no longer needs them.
    sandbox.run(&yaml.replace("3000", "3472"), "parts");
    assert_eq!(sandbox.rows("parts/runs.csv").len(), 60);
    assert_has(&sandbox.ok(&["compare", "whole", "parts"]).stdout, &["passes the gate"]);
}
