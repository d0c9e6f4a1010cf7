//! Tables with categories, files of distances, and groups described by other columns.

use crate::support::{Sandbox, assert_has, number};

/// Two groups of 30, which differ in `spend` and mostly in `sex` and `major`.
fn people() -> String {
    let line = |row: usize| {
        let (group, is_odd) = (row % 2, usize::from(row % 10 < 2));
        let (sex, major) = (["F", "M"][(group + is_odd) % 2], ["law", "art"][group]);
        format!("p{row},{},{sex},{major},c{group}\n", 100 + 200 * group + row % 7)
    };
    format!("name,spend,sex,major,class\n{}", (0..60).map(line).collect::<String>())
}

/// The distances between places on a line, under and beside their names.
fn distances() -> String {
    let places = [0_i32, 1, 2, 20, 21, 22];
    let line = |a: i32| format!("p{a},{}\n", places.map(|b| (a - b).abs().to_string()).join(","));
    format!(",{}\n{}", places.map(|a| format!("p{a}")).join(","), places.map(line).concat())
}

#[test]
fn an_experiment_uses_categories_if_all_its_algorithms_take_them() {
    let sandbox = Sandbox::new();
    let yaml = "split: 0.7\ndatasets: [{file: people.csv, scale: standard}]\nalgorithms:
- use: kprototypes
- {use: pam, with: {distance: gower}}
- {use: hierarchical, with: {distance: gower, linkage: average}}\n";
    let output = sandbox.write("people.csv", people()).run(yaml, "out");
    assert_has(&output.stderr, &["Read as categories: `sex`, `major`."]);
    assert!(sandbox.rows("out/runs.csv").iter().all(|run| number(run, "ari") == 1.0));
    assert_has(&sandbox.read("out/experiment.yaml"), &["categories: - sex - major"]);
    sandbox.ok(&["run", "out/experiment.yaml", "--out", "again"]);
    assert_eq!(sandbox.read("again/runs.csv"), sandbox.read("out/runs.csv"));

    let with_kmeans = format!("{yaml}- use: kmeans\n");
    assert_has(&sandbox.run(&with_kmeans, "numbers").stderr, &["Left out as text: `sex`, `major`."]);
    let named = with_kmeans.replace("scale:", "categories: [sex], scale:");
    assert_has(&sandbox.refusal(&named), &["`kmeans` cannot take `people`", "kprototypes"]);
    assert_has(&sandbox.refusal(&format!("{yaml}metrics: [sse]")), &["`sse` cannot take `people`"]);
}

#[test]
fn a_file_of_distances_is_clustered_and_scored() {
    let sandbox = Sandbox::new();
    sandbox
        .write("far.csv", distances())
        .write("truth.csv", "id,class\np22,b\np21,b\np20,b\np2,a\np1,a\np0,a\n");
    let yaml = "datasets: [{file: far.csv, distances: true, labels: truth.csv}]
algorithms: [use: pam, use: hierarchical, {use: dbscan, with: {min_points: 2}}]\n";
    sandbox.run(yaml, "out");
    assert!(sandbox.rows("out/runs.csv").iter().all(|run| number(run, "ari") == 1.0));
    sandbox.ok(&["run", "out/experiment.yaml", "--out", "again"]);
    assert_eq!(sandbox.read("again/runs.csv"), sandbox.read("out/runs.csv"));
    assert_has(&sandbox.refusal(&yaml.replace("pam", "gmm")), &["`gmm` cannot take `far`"]);

    let score = ["score", "far.csv", "--distances", "--labels", "truth.csv", "--json"];
    // The groups are 18 apart, and 2 wide.
    assert_has(&sandbox.ok(&score).stdout, &[r#""dunn":9.0"#, "silhouette"]);
    assert_has(&sandbox.exits(2, &[&score[..], &["--metrics", "ch"]].concat()).stderr, &["`ch` cannot take"]);
}

#[test]
fn kprototypes_and_gowers_distance_conform() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["check", "kprototypes"]);
    sandbox.ok(&["check", "pam", "--set", "distance=gower"]);
    sandbox.ok(&["check", "dbscan", "--set", "distance=gower"]);
    sandbox.ok(&["check", "hierarchical", "--set", "distance=gower", "--set", "linkage=average"]);
}

#[test]
fn groups_are_described_by_columns_that_are_not_clustered_on() {
    let sandbox = Sandbox::new();
    let years = (6..60).map(|row| format!("p{row},{}\n", 2020 + row % 2)).collect::<String>();
    sandbox.write("people.csv", people()).write("years.csv", format!("name,year\n{years}"));
    sandbox.ok(&[
        "cluster",
        "people.csv",
        "-k",
        "2",
        "--describe-by",
        "sex,year",
        "--join",
        "years.csv",
        "--out",
        "out",
    ]);
    // Each group is 24 to 6, and each expected count 15, so χ² is 4 · 81 / 15 and V is √(21.6 / 60).
    assert_has(&sandbox.read("out/report.html"), &["χ² is 21.6", "V is 0.60"]);
    let years = sandbox.rows("out/tables/by-year-counts.csv");
    assert_eq!(Vec::from_iter(years.iter().map(|line| number(line, "together"))), [27.0, 27.0, 6.0, 60.0]);
    sandbox.ok(&["run", "out/experiment.yaml", "--out", "again"]);
    assert_eq!(sandbox.rows("again/tables/by-year-counts.csv"), years);
}

#[test]
fn the_random_baseline_alone_gets_only_the_measurements() {
    let sandbox = Sandbox::new();
    let yaml = "datasets: [{file: people.csv}]\nalgorithms: [use: random]\nmetrics: [sse]\n";
    assert_has(&sandbox.write("people.csv", people()).run(yaml, "out").stderr, &["Left out as text"]);
}

#[test]
fn cluster_picks_an_algorithm_for_categories_or_says_what_to_write() {
    let sandbox = Sandbox::new();
    let answers = "law,red,True\nlaw,red,False\nart,blue,True\nart,blue,False\n".repeat(10);
    sandbox.write("answers.csv", format!("major,colour,member\n{answers}"));
    let cluster = |status, more: &[&str]| {
        sandbox.exits(status, &[&["cluster", "answers.csv", "-k", "2", "--json"], more].concat())
    };
    assert_has(&cluster(0, &["--out", "modes"]).stdout, &["kprototypes"]);
    // Parting the majors costs 20 differences, and parting the members 40.
    let groups = Vec::from_iter(sandbox.rows("modes/labels.csv").iter().map(|row| number(row, "cluster")));
    assert!(groups[0] == groups[1] && groups[1] != groups[2]);
    assert_has(&cluster(0, &["--set", "distance=gower", "--out", "gower"]).stdout, &["pam"]);
    let ward = cluster(2, &["--algorithm", "hierarchical", "--set", "distance=gower"]);
    assert_has(&ward.stderr, &["--set linkage=average"]);
}
