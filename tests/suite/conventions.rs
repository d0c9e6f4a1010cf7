//! Conventions, readings and `explain`, on papers whose protocol is known because we ran it.

use crate::support::{Sandbox, assert_has, lumpy_table, number};

/// Groups that differ in `x` alone, beside a `y` in units so large that it hides them unless it is scaled.
fn hidden_groups(spacing: u32) -> String {
    let row = |row: u32| {
        let class = [0, 0, 0, 1, 1, 2][row as usize % 6];
        let x = f64::from(class * spacing) + f64::from(row * row * 37 % 101) / 40.0;
        format!("{x:.2},{}.5,c{class}\n", if row == 0 { 9000 } else { row * row * 53 % 103 * 10 })
    };
    format!("x,y,class\n{}", (0..120).map(row).collect::<String>())
}

fn experiment(scale: &str, rest: &str) -> String {
    let datasets =
        ["near", "far"].map(|name| format!("{{file: {name}.csv, k: 4, scale: {scale}}}")).join(", ");
    format!("datasets: [{datasets}]\nalgorithms: [{{use: kmeans, with: {{init: random}}}}]\n{rest}")
}

/// Claims of the accuracy and "NMI" of 30 runs under min-max scaling, with NMI over the larger entropy.
fn paper(sandbox: &Sandbox) -> String {
    sandbox.write("near.csv", hidden_groups(3)).write("far.csv", hidden_groups(9));
    sandbox.run(&experiment("minmax", "seed: 7\nrepeats: 30\nmetrics: [accuracy, nmi-max]"), "paper");
    let summary = sandbox.rows("paper/summary.csv");
    let claims = summary.iter().filter(|row| row["metric"] != "noise").map(|row| {
        let (metric, mean) = (row["metric"].trim_end_matches("-max"), 100.0 * number(row, "mean"));
        format!(
            "  - {{dataset: {}, metric: {metric}, unit: percent, runs: 30, value: {mean:.2}}}\n",
            row["dataset"]
        )
    });
    format!("claims:\n{}", claims.collect::<String>())
}

#[test]
fn explain_finds_the_protocol_and_its_advice_works() {
    let sandbox = Sandbox::new();
    let claims = paper(&sandbox);
    sandbox.run(&experiment("none", &claims), "out");
    let before = sandbox.read("out/runs.csv");
    let printed = sandbox.ok(&["explain", "experiment.yaml", "--out", "out"]).stdout;
    assert_has(
        &printed,
        &["the best is min-max scaling, NMI over the larger entropy: 4 of 4 values fit, against 0"],
    );
    assert_has(&printed, &["`scale: minmax`", "`metric: nmi-max`"]);
    let ranking = sandbox.rows("out/explanations.csv");
    // Four scalings, three starts, two numbers of them, three NMIs, two accuracies, and mean or best.
    assert_eq!(ranking.len(), 4 * 3 * 2 * 3 * 2 * 2);
    assert!(
        ranking.is_sorted_by(|a, b| number(a, "fits") >= number(b, "fits")) && ranking[0]["claims"] == "4"
    );
    assert_eq!(sandbox.read("out/runs.csv"), before);

    sandbox.run(&experiment("minmax", &claims.replace("nmi", "nmi-max")), "out");
    assert!(sandbox.claims("out", "verdict").iter().all(|it| it == "reproduced" || it == "consistent"));
}

#[test]
fn explain_says_when_nothing_fits_and_when_there_is_nothing_to_explain() {
    let sandbox = Sandbox::new();
    let yaml = "datasets: [use: balance-scale]\nalgorithms: [use: kmeans]\nclaims: [{metric: accuracy, value: 97%, runs: 30}]";
    assert_has(&sandbox.write("a.yaml", yaml).ok(&["explain", "a.yaml"]).stdout, &["Nothing fits", "97%"]);
    assert_eq!(sandbox.rows("results/a/explanations.csv")[0]["protocol"], "as written");
    sandbox.ok(&["run", "a.yaml"]);
    sandbox.write("b.yaml", yaml.replace("balance-scale", "blobs"));
    assert_has(&sandbox.exits(2, &["explain", "b.yaml"]).stderr, &["the paper's own data"]);
    assert_has(&sandbox.exits(2, &["explain", "papers"]).stderr, &["several experiments"]);
}

#[test]
fn a_miss_that_a_convention_explains_is_inconclusive_with_the_line_to_write() {
    let sandbox = Sandbox::new();
    sandbox.write("lumpy.csv", lumpy_table());
    let head = "datasets: [file: lumpy.csv]\nalgorithms: [{use: hierarchical, grid: {k: [4, 5, 6]}}]\n";
    sandbox.run(&format!("{head}metrics: [nmi, nmi-max, sse]"), "ours");
    let runs = sandbox.rows("ours/runs.csv");
    let judge = |metric: &str, values: [f64; 3]| {
        let values = values.map(|value| format!("{value:.4}")).join(", ");
        sandbox.run(
            &format!(
                "{head}claims: [{{metric: {metric}, across: {{where.k: [4, 5, 6]}}, values: [{values}]}}]"
            ),
            "out",
        );
        sandbox.claims("out", "verdict")
    };
    let ours = |k: usize, metric: &str| number(&runs[k - 4], metric);

    assert_eq!(judge("nmi", [4, 5, 6].map(|k| ours(k, "nmi-max"))), ["inconclusive"; 3]);
    assert_has(&sandbox.claims("out", "reason")[0], &["`metric: nmi-max`"]);
    assert_eq!(judge("sse", [4, 5, 6].map(|k| ours(k, "sse") / 90.0)), ["inconclusive"; 3]);
    assert_has(&sandbox.claims("out", "reason")[0], &["`unit: per-row`"]);
    // The paper's other values show that it means the usual NMI.
    let mixed = judge("nmi", [ours(4, "nmi"), ours(5, "nmi"), ours(6, "nmi-max")]);
    assert_eq!(mixed, ["reproduced", "reproduced", "contradicted"]);
}

#[test]
fn one_reading_is_named_for_the_whole_paper() {
    let sandbox = Sandbox::new();
    let claims = paper(&sandbox).replace("nmi", "nmi-max");
    let yaml = experiment("none", &claims).replace("scale: none", "grid: {scale: [none, minmax]}");
    assert_has(
        &sandbox.run(&yaml, "out").stdout,
        &["fits the paper best is scale=minmax: under it, 4 of them hold"],
    );
}

#[test]
fn no_convention_excuses_figures_that_clash() {
    // Purity is about 65% here, and accuracy about 52%.
    let (sandbox, yaml) = (
        Sandbox::new(),
        "
datasets: [use: balance-scale]
algorithms: [use: kmeans]
claims: [{metric: accuracy, runs: 2, across: {stat: [mean, best]}, values: [66%, 64%]}]
",
    );
    sandbox.run(yaml, "out");
    assert_eq!(sandbox.claims("out", "verdict"), ["inconclusive", "contradicted"]);
    assert!(sandbox.claims("out", "reason")[1].starts_with("impossible"));
    assert_has(&sandbox.ok(&["explain", "experiment.yaml", "--out", "out"]).stdout, &["1 of 2 values fits"]);
}

#[test]
fn readings_from_two_grids_are_never_joined() {
    // Three clusters have the SSE 2, and two have 10.
    let (sandbox, yaml) = (
        Sandbox::new(),
        "
datasets: [{file: pairs.csv, k: 2}]
algorithms: [{use: hierarchical, grid: [{k: [1, 3]}, {linkage: [single, complete]}]}]
claims: [{metric: sse, value: 2.000}, {metric: clusters, value: 2}]
",
    );
    sandbox.write("pairs.csv", "x\n0\n2\n20\n24\n").write("experiment.yaml", yaml);
    assert_has(&sandbox.ok(&["explain", "experiment.yaml", "--out", "out"]).stdout, &["1 of 2 values fits"]);
}
