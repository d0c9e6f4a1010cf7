//! Claims typed as papers print them, their verdicts, and how both are shown. Values are hand arithmetic.

use crate::support::{Sandbox, assert_has, lumpy_table, number};

/// Two pairs of rows. At k = 2 the SSE is 2 + 8 = 10, and three of the four rows are in their class.
const PAIRS: &str = "x,kind\n0,a\n2,a\n20,b\n24,a\n";
const ON_PAIRS: &str = "datasets: [{file: pairs.csv, label: kind}]\nalgorithms: [use: hierarchical]\n";
const ON_LUMPS: &str = "datasets: [file: lumpy.csv]\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.csv", PAIRS).write("lumpy.csv", lumpy_table());
    sandbox
}

fn verdicts(sandbox: &Sandbox, yaml: &str) -> Vec<String> {
    sandbox.run(yaml, "out");
    sandbox.claims("out", "verdict")
}

#[test]
fn a_table_goes_in_as_printed() {
    let (sandbox, claims) = (
        sandbox(),
        "claims:
  - {id: a, metric: accuracy, unit: percent, runs: 10, value: 75.000±0.000}
  - {id: b, metric: accuracy, unit: count, value: 3}
  - {id: c, metric: sse, unit: per-row, stat: median, runs: 5, value: 2.50}
  - {id: d, metric: accuracy, unit: percent, value: 77.0, tolerance: 2.5}
  - {id: e, metric: accuracy, value: 76.0%}
  - {id: f, across: {metric: [sse, accuracy]}, values: [10.0 (0.1), '-']}
",
    );
    let judged = verdicts(&sandbox, &format!("{ON_PAIRS}{claims}"));
    assert_eq!(sandbox.claims("out", "id"), ["a", "a-sd", "b", "c", "d", "e", "f-sse", "f-sse-sd"]);
    assert_eq!(
        sandbox.claims("out", "published"),
        ["75.000", "0.000", "3", "2.50", "77.0", "76.0%", "10.0", "0.1"]
    );
    assert_eq!(judged[..5], ["reproduced"; 5]);
    assert_eq!(judged[5..], ["close", "reproduced", "contradicted"]);
    assert_eq!(sandbox.rows("out/runs.csv").len(), 10, "an exact result needs no more repeats");

    let report = sandbox.read("out/report.html");
    assert_has(&report, &["is 75.000%, as the mean of 10 runs", "2.50 per row", "as the median of 5 runs"]);
    assert_eq!(report.find("<figure id=\"verdicts-figure\""), report.find("<figure"));
    assert!(!report.split_once("</style>").unwrap().1.contains(" --"));
    assert_eq!(report.matches("<dt>accuracy</dt>").count(), 1);
}

#[test]
fn a_mistake_in_a_table_is_told_once() {
    let sandbox = sandbox();
    let table = |keys: &str| {
        let sides = "down: {metric: [accuracy, nmi]}\n    across: {stat: [mean, best]}";
        format!(
            "{ON_PAIRS}claims:\n  - {keys}\n    {sides}\n    values:\n      - [75.0, 75.0]\n      - [34.4, 34.4]"
        )
    };
    for (keys, parts) in [
        ("runs: 10", ["75.0 lacks its unit, like 3 other values", "`unit: percent`"]),
        ("{unit: percent, dataset: piars}", ["unknown dataset `piars`", "`pairs`"]),
        ("{unit: percent, rnus: 10}", ["unknown key `rnus`", "`runs`"]),
    ] {
        let error = sandbox.refusal(&table(&keys.trim_matches(['{', '}']).replace(", ", "\n    ")));
        assert_has(&error, &parts);
        assert_eq!(error.matches("error:").count(), 1, "{error}");
    }
    for (claim, part) in [
        ("metric: nmi, value: 1, unit: per-row", "no sum over the rows"),
        ("metric: sse, value: 1, unit: count", "no share of the rows"),
        ("metric: sse, value: 1±2, stat: best", "only with a mean or a median"),
        ("metric: sse, value: 1, by: dbi", "`by` goes only with"),
        ("metric: sse, value: 1, stat: best, by: fit_seconds", "`by` cannot be one"),
        ("metric: sse, value: 92.6 ± 28%", "`sse` is no percentage"),
        ("metric: dbi, value: 1.66 ± 5%", "`dbi` is no percentage"),
        ("metric: accuracy, value: 0.89 ± 2%", "a fraction or a percentage"),
        ("metric: accuracy, value: 75%, tolerance: 0.5", "write `0.5%`"),
    ] {
        assert_has(&sandbox.refusal(&format!("{ON_PAIRS}claims: [{{{claim}}}]")), &[part]);
    }
}

#[test]
fn no_loose_figure_passes_for_a_match() {
    let claims = "claims:
  - {metric: accuracy, value: 1}
  - {metric: clusters, value: 2}
  - {metric: sse, runs: 10, value: 10.5±0.9, tolerance: 1}
  - {metric: accuracy, value: 76%, tolerance: 0.01}
";
    assert_eq!(
        verdicts(&sandbox(), &format!("{ON_PAIRS}{claims}")),
        ["contradicted", "reproduced", "reproduced", "contradicted", "reproduced"]
    );
}

#[test]
fn a_best_of_unstated_runs_is_allowed_a_hundred() {
    let (sandbox, head) = (sandbox(), "datasets: [use: balance-scale]\nalgorithms: [use: kmeans]\n");
    let claims = "claims: [{metric: accuracy, stat: best, across: {runs: [1, null]}, values: [90%, 90%]}]";
    assert_eq!(
        verdicts(&sandbox, &format!("repeats: 100\n{head}{claims}")),
        ["contradicted", "inconclusive"]
    );
    assert_has(&sandbox.claims("out", "reason")[1], &["4000 repeats"]);
    assert_has(&sandbox.read("out/report.html"), &["the best of an unstated number of runs"]);

    // Our mean is 52%, with a deviation of 3 points. That is a poor best, and 58% is no mean of several.
    let claims = "claims: [{metric: accuracy, stat: best, value: 52%}, {metric: accuracy, value: 58.0±3.0%, source: b}]";
    assert_eq!(
        verdicts(&sandbox, &format!("repeats: 300\n{head}{claims}"))[..2],
        ["consistent", "contradicted"]
    );
}

#[test]
fn what_earlier_claims_stored_changes_no_run() {
    let (sandbox, head) =
        (sandbox(), "datasets: [use: balance-scale]\nalgorithms: [use: kmeans]\nmetrics: [sse]\n");
    let later = format!("{head}claims: [{{untestable: a field trial}}]");
    sandbox.run(&format!("{head}claims: [{{metric: sse, value: 2400}}]"), "used");
    assert_has(&sandbox.run(&later, "used").stderr, &["reused"]);
    sandbox.run(&later, "new");
    assert_eq!(sandbox.read("used/details.json"), sandbox.read("new/details.json"));
}

#[test]
fn arithmetic_needs_no_runs_and_holds_on_stand_in_data() {
    let sandbox = sandbox();
    let claims = "claims:
  - {metric: accuracy, value: 105%}
  - {metric: sse, runs: 9, across: {stat: [mean, best]}, values: [50.0, 51.0]}
  - {metric: ari, runs: 9, across: {stat: [mean, best, worst, sd]}, values: [0.50, 0.60, 0.40, 0.20]}
";
    let judged = verdicts(
        &sandbox,
        &format!("repeats: 1\ndatasets: [use: blobs]\nalgorithms: [use: kmeans]\n{claims}"),
    );
    let reasons = sandbox.claims("out", "reason");
    let impossible: Vec<usize> = (0..7).filter(|&at| reasons[at].starts_with("impossible")).collect();
    assert_eq!(impossible, [0, 2, 6]);
    assert!(
        (0..7).all(|at| judged[at] == if impossible.contains(&at) { "contradicted" } else { "untestable" })
    );

    // Balance-scale has the variance 2 in each of four directions, so three clusters leave 2 × 2 × 625.
    let claims = "claims: [{metric: sse, value: 2499}, {metric: sse, value: 2501}]";
    let judged = verdicts(
        &sandbox,
        &format!("repeats: 1\ndatasets: [use: balance-scale]\nalgorithms: [use: kmeans]\n{claims}"),
    );
    assert_eq!(judged, ["contradicted", "inconclusive"]);
    assert_has(&sandbox.claims("out", "reason")[0], &["impossible", "below 2500"]);
}

#[test]
fn no_verdict_comes_from_one_order_of_tied_rows() {
    let sandbox = sandbox();
    let tied = |head: &str| {
        let claims = "[{algorithm: pam, metric: accuracy, value: 20%}, {algorithm: pam, metric: accuracy, beats: hierarchical}]";
        let rest = format!(
            "datasets: [use: balance-scale]\nalgorithms: [use: pam, use: hierarchical]\nclaims: {claims}"
        );
        verdicts(&sandbox, &format!("{head}\n{rest}"))
    };
    assert_eq!(tied("repeats: 1"), ["inconclusive"; 2]);
    assert_eq!(tied("shuffle: false"), ["inconclusive"; 2]);
    assert_eq!(tied("")[0], "contradicted");
    // Where no order matters, one run is enough.
    for head in ["repeats: 1", "shuffle: false"] {
        let claims = "claims: [{metric: sse, value: 10.0}, {metric: sse, value: 11.0}]";
        assert_eq!(
            verdicts(&sandbox, &format!("{head}\n{ON_PAIRS}{claims}")),
            ["reproduced", "contradicted"]
        );
    }
}

#[test]
fn the_run_with_the_best_objective_is_picked_by_that_objective() {
    let sandbox = sandbox();
    let algorithms = "algorithms: [{use: kmeans, with: {init: random}}]\n";
    sandbox.run(&format!("{ON_LUMPS}{algorithms}seed: 7\nrepeats: 200\nmetrics: [sse, smallest]"), "pool");
    let runs = sandbox.rows("pool/runs.csv");
    let worst = runs.iter().max_by(|a, b| number(a, "sse").total_cmp(&number(b, "sse"))).unwrap();
    let best = runs.iter().min_by(|a, b| number(a, "sse").total_cmp(&number(b, "sse"))).unwrap();
    let claims = format!(
        "claims: [{{metric: smallest, stat: best, by: sse, runs: 20, across: {{id: [best, worst]}}, values: [{}, {}]}}]",
        best["smallest"], worst["smallest"]
    );
    assert_eq!(
        verdicts(&sandbox, &format!("{ON_LUMPS}{algorithms}{claims}")),
        ["reproduced", "contradicted"]
    );
}

#[test]
fn a_percentage_margin_is_of_the_rivals_score_unless_the_metric_is_a_share() {
    // One cluster has an SSE of 451 and an accuracy of 75%, and four have 0 and 50%.
    let yaml = "
datasets: [{file: pairs.csv, label: kind}]
algorithms: [{name: two, use: pam}, {name: one, use: pam, k: 1}, {name: four, use: pam, k: 4}]
claims:
  - {algorithm: two, metric: sse, beats: one, margin: 97%}
  - {algorithm: two, metric: sse, beats: one, margin: 99%}
  - {algorithm: two, metric: sse, beats: one, margin: 440}
  - {algorithm: two, metric: accuracy, beats: four, margin: 24%}
  - {algorithm: two, metric: accuracy, beats: four, margin: 26, unit: percent}
  - {algorithm: two, metric: sse, beats: one, margin: 98%}
  - {algorithm: two, metric: sse, beats: one, margin: 99, unit: percent}
  - {algorithm: four, metric: nmi, beats: one, margin: 1}
";
    let sandbox = sandbox();
    assert_eq!(
        verdicts(&sandbox, yaml),
        [
            "reproduced",
            "contradicted",
            "reproduced",
            "reproduced",
            "contradicted",
            "consistent",
            "contradicted",
            "contradicted"
        ]
    );
    assert_has(&sandbox.claims("out", "reason")[5], &["rounds to the margin", "but with more clusters"]);
    assert_has(&sandbox.refusal(&yaml.replace("24%", "24")), &["24 lacks its unit"]);
}

#[test]
fn a_cell_is_judged_as_the_same_claim_on_its_metric_and_a_missing_one_is_told() {
    let (sandbox, yaml) = (
        sandbox(),
        "
datasets: [use: balance-scale, use: blobs]
algorithms: [use: kmeans]
claims:
  - {dataset: balance-scale, metric: accuracy, value: 89%}
  - {cell: {table: summary, row: balance-scale, column: accuracy}, value: 89%}
  - {cell: {table: summary, row: blobs, column: accuracy}, value: 89%}
  - {id: lost, cell: {table: sumary, row: a}, across: {cell.column: [b, c]}, values: [1, 2]}
",
    );
    let printed = sandbox.run(yaml, "out").stdout;
    assert_eq!(sandbox.claims("out", "verdict")[..3], ["contradicted", "contradicted", "untestable"]);
    let reasons = sandbox.claims("out", "reason");
    assert_eq!(reasons[0], reasons[1]);
    assert_has(
        &printed,
        &["lost-b and 1 other: We have no such cell: unknown table `sumary`: did you mean `summary`?"],
    );
}

#[test]
fn a_cell_of_means_gets_every_check_of_a_value() {
    let cell =
        |column, value| format!("{{cell: {{table: summary, row: kmeans, column: {column}}}, {value}}}");
    let claims = [
        cell("accuracy", "value: 51.7"),
        cell("accuracy", "value: 65%, runs: 30"),
        cell("sse", "value: 2499, unit: count"),
        cell("sse", "value: 2499"),
    ];
    let (sandbox, head) = (sandbox(), "datasets: [use: balance-scale]\nalgorithms: [use: kmeans]\n");
    sandbox.run(&format!("{head}claims: [{}]", claims.join(", ")), "out");
    let parts = ["lacks its unit", "accuracy as purity", "no share of the rows", "the PCA bound"];
    sandbox.claims("out", "reason").iter().zip(parts).for_each(|(reason, part)| assert_has(reason, &[part]));
}

#[test]
fn each_reading_shows_its_own_published_value() {
    let (sandbox, yaml) = (
        sandbox(),
        "
datasets: [{file: pairs.csv, label: kind}]
algorithms: [{use: pam, grid: {k: [1, 2]}}]
claims: [{metric: sse, across: {where.k: [1, 2]}, values: [451.0, 10.0]}]
exhibits: [{name: t, kind: pivot}, {name: b, kind: bars}, {name: c, kind: curves, x: k}]
",
    );
    sandbox.run(yaml, "out");
    let rows = sandbox.rows("out/tables/t.csv");
    let published: Vec<_> =
        rows.iter().skip(1).step_by(2).map(|row| (&*row["reading"], &*row["pam"])).collect();
    assert_eq!(published, [("k=1, published", "451.0"), ("k=2, published", "10.0")]);
    // Each mark is a dark line on a light one, and the legend has one more.
    let bars = sandbox.read("out/figures/b.svg");
    let marks: Vec<&str> = bars.split('<').filter(|tag| tag.contains("stroke-width=\"2.6\"")).collect();
    let heights: std::collections::BTreeSet<_> =
        marks.iter().filter_map(|mark| mark.rsplit(',').next()).collect();
    assert_eq!((marks.len(), heights.len()), (3, 3), "{marks:?}");
    assert_has(&sandbox.read("out/figures/c.svg"), &["pam, published"]);
}

#[test]
fn rivals_grids_are_not_crossed() {
    let (sandbox, rival) = (sandbox(), |name: &str| {
        format!("{{name: {name}, use: kmeans, grid: {{max_iter: [1, 2, 3, 4, 5]}}}}")
    });
    let rivals = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
    let rest = format!(
        "comparisons: [{{metric: ari, of: pam}}]\nclaims: [{{algorithm: pam, metric: ari, beats: {rivals:?}}}]"
    );
    sandbox.run(
        &format!("repeats: 3\n{ON_LUMPS}algorithms: [use: pam, {}]\n{rest}", rivals.map(rival).join(", ")),
        "out",
    );
    assert_eq!([sandbox.rows("out/comparisons.csv").len(), sandbox.rows("out/claims.csv").len()], [45, 45]);
}

#[test]
fn a_time_is_judged_only_on_runs_that_were_timed_alone() {
    let sandbox = sandbox();
    let algorithms = "algorithms: [use: random, {use: kmeans, with: {restarts: 200}}]";
    sandbox.run(
        &format!(
            "{ON_LUMPS}{algorithms}\nclaims: [{{algorithm: random, metric: fit_seconds, beats: kmeans}}]"
        ),
        "alone",
    );
    let manifest: serde_json::Value = sandbox.read("alone/manifest.json").parse().unwrap();
    assert_eq!(
        (&manifest["timed_alone"], &manifest["machine"]["jobs"]),
        (&serde_json::json!([0, 1]), &1.into())
    );
    // Who wins is the clock's to say, but the test was made.
    assert_has(&sandbox.claims("alone", "reason")[0], &["kmeans (adjusted p"]);

    let printed =
        sandbox.ok(&["run", "experiment.yaml", "--out", "crowded", "--jobs", "2", "--threads", "2"]).stdout;
    assert_eq!(sandbox.claims("crowded", "verdict"), ["inconclusive"]);
    assert_has(&printed, &["only on runs that were timed one at a time"]);
    assert!(!sandbox.ok(&["run", "experiment.yaml", "--out", "crowded"]).stderr.contains("reused"));

    let claims = "claims: [{metric: fit_seconds, across: {tolerance: [null, 1]}, values: [900.0, 900.0]}]";
    let yaml = format!("{ON_LUMPS}algorithms: [use: random]\n{claims}");
    assert_eq!(verdicts(&sandbox, &yaml), ["inconclusive", "contradicted"]);
}

#[test]
fn the_summary_fits_a_screen_and_its_cautions_allow_for_k() {
    let sandbox = sandbox();
    let values: Vec<String> = (2..42).map(|k| format!("{k}000")).collect();
    let (ks, values) = (Vec::from_iter(2..42), values.join(", "));
    let algorithms =
        format!("algorithms: [{{use: hierarchical, grid: {{k: {ks:?}}}}}]\nmetrics: [dbi]\nshuffle: true");
    let output = sandbox.run(&format!("{ON_LUMPS}{algorithms}\nclaims: [{{metric: sse, across: {{where.k: {ks:?}}}, values: [{values}]}}]"), "out");
    assert_has(&output.stdout, &["40 claims: 40 contradicted", "chance alone would contradict", "30 more"]);
    assert!(output.stdout.lines().count() + output.stderr.lines().count() <= 24, "{output:?}");
    assert!(
        !output.stderr.contains("k=41"),
        "one row is no tiny cluster among 41 of 90 rows: {}",
        output.stderr
    );
}
