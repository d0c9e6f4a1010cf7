//! The shipped experiments.

use crate::support::{Sandbox, assert_has, number, shipped};

#[test]
fn balance_scale_contradicts_the_published_accuracies() {
    let sandbox = Sandbox::new();
    let output = sandbox.ok(&[
        "run",
        &shipped("experiments/papers/balance-scale.yaml"),
        "--repeats",
        "40",
        "--out",
        "out",
    ]);
    assert_has(&output.stdout, &["89%", "contradicted", "chance"]);
    let claims = sandbox.rows("out/claims.csv");
    // scikit-learn's k-means averages 51.7% over 400 seeds, with a deviation of 3.4 points.
    let kmeans = claims.iter().find(|row| row["id"] == "kma-accuracy").unwrap();
    assert!((number(kmeans, "measured") - 0.517).abs() < 0.02);
    for row in claims.iter().filter(|row| row["id"].ends_with("-accuracy")) {
        assert_eq!((&*row["verdict"], &*row["evidence"]), ("contradicted", "original"));
    }
    assert!(sandbox.path("out/figures/figure-7.png").exists());
}

const TWO_METHODS: &str = "
repeats: 5
datasets: [{use: balance-scale}]
algorithms: [{use: kmeans, grid: {k: [3, 4]}}, {use: random}]
";

#[test]
fn a_file_gives_a_claim_a_row() {
    let sandbox = Sandbox::new();
    let table =
        "\u{feff}ID,Algorithm,where,value,beats\r\nfirst,kmeans,k=3,0.90,\r\nwins,kmeans,k=3,,random\r\n";
    sandbox.write("table.csv", table);
    sandbox.run(&format!("{TWO_METHODS}claims: [{{file: table.csv, metric: accuracy, runs: null}}]"), "out");
    let claims = sandbox.rows("out/claims.csv");
    let seen: Vec<_> = claims.iter().map(|row| (&*row["id"], &*row["published"], &*row["verdict"])).collect();
    assert_eq!(seen, [("first", "0.90", "contradicted"), ("wins", "", "reproduced")]);

    std::fs::remove_file(sandbox.path("table.csv")).unwrap();
    sandbox.ok(&["report", "out"]);
    assert_eq!(sandbox.rows("out/claims.csv"), claims);
}

#[test]
fn a_mistake_in_a_file_of_claims_has_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", "algorithm,value\nkmeans,0.5\n\nkmaens,0.5\nrandom,high\n");
    let error = sandbox.refusal(&format!("{TWO_METHODS}claims: [{{file: table.csv, metric: accuracy}}]"));
    assert_has(&error, &["table.csv:4", "kmaens", "table.csv:5", "`high`"]);
}

#[test]
fn a_printed_table_gives_a_claim_a_value() {
    let sandbox = Sandbox::new();
    let claims = |values: &str| {
        let sides = "down: {where.k: [3, 4]}, across: {metric: [accuracy, purity]}";
        format!("{TWO_METHODS}claims: [{{id: t, algorithm: kmeans, {sides}, values: {values}}}]")
    };
    assert_has(&sandbox.refusal(&claims("[[0.1, 0.2], [0.3]]")), &["`across` names 2, but there are 1"]);
    sandbox.run(&claims("[[0.10, null], [0.3, 99%]]"), "out");
    let rows = sandbox.rows("out/claims.csv");
    let seen: Vec<_> = rows.iter().map(|row| (&*row["id"], &*row["published"])).collect();
    assert_eq!(seen, [("t-3-accuracy", "0.10"), ("t-4-accuracy", "0.3"), ("t-4-purity", "99%")]);
}
