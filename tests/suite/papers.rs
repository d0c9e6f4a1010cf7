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
    assert_has(&output.stdout, &["89%", "contradicted"]);
    let claims = sandbox.rows("out/claims.csv");
    // scikit-learn's k-means averages 51.7% over 400 seeds, with a deviation of 3.4 points.
    let kmeans = claims.iter().find(|row| row["id"] == "kma-accuracy").unwrap();
    assert!((number(kmeans, "measured") - 0.517).abs() < 0.02);
    for row in claims.iter().filter(|row| row["id"].ends_with("-accuracy")) {
        assert_eq!((&*row["verdict"], &*row["evidence"]), ("contradicted", "original"));
    }
    assert_exhibits(&sandbox, &[], &[7, 8, 9, 10]);
}

/// Asserts that the results in `out` have the paper's numbered exhibits, and every cell that a claim names.
fn assert_exhibits(sandbox: &Sandbox, tables: &[u8], figures: &[u8]) {
    let tables = tables.iter().map(|number| format!("out/tables/table-{number}.tex"));
    for file in tables.chain(figures.iter().map(|number| format!("out/figures/figure-{number}.png"))) {
        assert!(sandbox.path(&file).exists(), "{file}");
    }
    assert!(!sandbox.read("out/claims.csv").contains("no such cell"));
}

fn assert_no_value_is_judged(paper: &str, tables: &[u8], figures: &[u8]) {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "run",
        &shipped(&format!("experiments/papers/{paper}.yaml")),
        "--repeats",
        "1",
        "--out",
        "out",
    ]);
    assert_exhibits(&sandbox, tables, figures);
    let claims = sandbox.rows("out/claims.csv");
    let values: Vec<_> = claims.iter().filter(|row| !row["published"].is_empty()).collect();
    assert!(values.len() > 10 && values.iter().all(|row| row["verdict"] == "untestable"));
}

#[test]
fn the_campus_paper_has_its_exhibits_and_judges_no_value_on_synthetic_data() {
    assert_no_value_is_judged("campus", &[2, 3, 7, 8, 9, 10], &[5, 6, 7, 8, 9]);
}

#[test]
fn the_survey_paper_has_its_exhibits_and_judges_no_value_on_synthetic_data() {
    assert_no_value_is_judged("survey", &[1, 2, 3, 4], &[2, 3, 4, 5]);
}

#[test]
fn the_library_paper_has_its_exhibits_and_judges_no_value_on_synthetic_data() {
    assert_no_value_is_judged("library", &[1], &[12]);
}

const TWO_METHODS: &str = "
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
fn a_file_of_claims_may_have_decimal_commas_and_a_wrong_column_is_one_mistake() {
    let (sandbox, yaml) =
        (Sandbox::new(), format!("{TWO_METHODS}claims: [{{file: table.csv, metric: accuracy}}]"));
    sandbox.write("table.csv", "algorithm;value\nrandom;0,520\n").run(&yaml, "out");
    assert_eq!(sandbox.rows("out/claims.csv")[0]["published"], "0.520");
    sandbox
        .write("table.csv", "algorithm,value\nrandom,\"244,188\"\n")
        .run(&yaml.replace("accuracy", "sse"), "out");
    assert_eq!(sandbox.rows("out/claims.csv")[0]["published"], "244,188");
    sandbox.write("table.csv", "algorithm;value;runs\nrandom;0,52;1.000\n").run(&yaml, "out");
    assert_has(&sandbox.read("out/report.html"), &["the mean of 1000 runs"]);
    sandbox.write("table.csv", "algorithm;value\nrandom;0,52±0,04\n").run(&yaml, "out");
    assert_eq!(sandbox.claims("out", "published"), ["0.52", "0.04"]);
    for value in ["78,851", "92,612±26,412"] {
        for says in ["", "0.5 was the threshold"] {
            sandbox.write("table.csv", format!("algorithm;value;says\nrandom;{value};{says}\n"));
            assert_has(&sandbox.refusal(&yaml), &["may mark decimals or thousands"]);
        }
    }
    sandbox.write("table.csv", "algorithm,valeu\nkmeans,0.5\nrandom,0.3\n");
    assert_eq!(sandbox.refusal(&yaml).matches("did you mean `value`?").count(), 1);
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

fn verdicts(sandbox: &Sandbox, out: &str) -> Vec<String> {
    let rows = sandbox.rows(&format!("{out}/claims.csv"));
    rows.iter().map(|row| format!("{} on {}", row["verdict"], row["evidence"])).collect()
}

#[test]
fn a_random_cell_is_judged_by_its_draws() {
    let sandbox = Sandbox::new();
    let experiment = |repeats: &str| {
        let cell = "cell: {table: comparisons, row: kmeans − random, column: statistic}";
        format!(
            "repeats: {repeats}
datasets: [{{use: balance-scale}}]
algorithms: [{{use: kmeans}}, {{use: random}}]
comparisons: [{{metric: accuracy, of: kmeans, repeats: 10}}]
claims: [{{{cell}, value: 14.0}}, {{{cell}, value: -50}}, {{cell: {{table: sumary, row: a, column: b}}, value: 1}}]"
        )
    };
    sandbox.run(&experiment("10"), "one");
    assert_eq!(verdicts(&sandbox, "one"), ["inconclusive on original"; 3]);
    assert_has(&sandbox.rows("one/claims.csv")[2]["reason"], &["`summary`"]);
    // A lead of 15 points with a deviation near 3.5 gives a t near 14 from ten runs.
    sandbox.run(&experiment("auto"), "many");
    assert_eq!(verdicts(&sandbox, "many")[..2], ["consistent on original", "contradicted on original"]);
    assert_eq!(sandbox.rows("many/tables/comparisons.csv")[0]["published statistic"], "14.0");
}

#[test]
fn swapped_data_is_a_stand_in_unless_it_is_called_original() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["generate", "survey", "--out", "records"]);
    sandbox.write("own.csv", "x\n0.5\n2.5\n10.5\n12.5\n").write(
        "experiment.yaml",
        "repeats: 2
study: {use: survey}
datasets: [{name: items, use: survey/answers, k: 2}]
algorithms: [{use: hierarchical}]
claims: [{metric: sse, value: 4.0}, {cell: {table: screening, row: Kept, column: Answers}, value: 83}]",
    );
    let run = |out: &str, options: &[&str]| {
        sandbox.ok(&[&["run", "experiment.yaml", "--out", out], options].concat());
        verdicts(&sandbox, out)
    };
    let (judged, not) = ("reproduced on original", "untestable on stand-in");
    assert_eq!(run("a", &["--data", "items=own.csv"]), [not, not]);
    assert_eq!(run("b", &["--data", "survey/answers=own.csv", "--original"]), [judged, not]);
    assert_eq!(run("c", &["--data", "answers=records/answers.csv"]), [not, not]);
    assert_eq!(run("d", &["--data", "answers=records/answers.csv", "--original"])[1], judged);
    let error = sandbox.exits(2, &["run", "experiment.yaml", "--data", "itmes=own.csv"]).stderr;
    assert_has(&error, &["`itmes`", "`items`"]);
}

#[test]
fn a_pivot_has_a_row_a_reading_and_one_for_the_paper() {
    let sandbox = Sandbox::new();
    let rest = "comparisons: [{metric: accuracy, of: kmeans}]
claims: [{algorithm: kmeans, metric: accuracy, value: 89%}]
exhibits: [{name: t, kind: pivot, labels: {k=3: three}}, {name: map, kind: heat-map}]";
    sandbox.run(&format!("{TWO_METHODS}{rest}"), "out");
    let rows = sandbox.rows("out/tables/t.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["reading"])), ["three", "k=4", "published"]);
    assert_eq!(rows[0]["kmeans"], sandbox.rows("out/summary.csv")[0]["mean"]);
    assert_eq!([&rows[0]["random marks"], &rows[2]["kmeans"]], ["*", "89%"]);
    assert!(sandbox.path("out/figures/map.png").exists());
}
