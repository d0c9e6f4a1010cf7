//! Degenerate data gets a right answer or a clear error from every algorithm, metric and study.

use crate::support::{Row, Sandbox, assert_has, number};

/// Ours, which have no excuse. linfa's are not held to this.
const ALGORITHMS: &str = "algorithms: [use: kmeans, use: pam, use: dbscan, use: hierarchical, use: gmm,
  use: bisecting-kmeans, use: multiview-kmeans, use: pso-kmeans, use: ga-kmeans, use: ffa-kmeans,
  use: ant-colony, use: kpag]";
const METRICS: &str = "metrics: [dbi, ch, silhouette, sse, relative-sse, mahalanobis, distance-sum, accuracy,
  purity, ari, nmi, ami, nca, pr-area, ar-area, silhouette-with-noise, dunn, f1, rand, fowlkes-mallows, pair-f1,
  nmi-max, nmi-geometric, ami-max, ami-geometric, homogeneity, completeness, v-measure, centroid-index]";

/// Three distant groups of ten rows, whose columns `row` makes from a point's coordinates.
fn table(header: &str, row: impl Fn(f64, f64) -> String) -> String {
    let line = |index: u8| {
        let (class, within) = (index % 3, index / 3);
        let x = f64::from(class) * 40.0 + f64::from(within % 4) + 0.5;
        let y = f64::from(class % 2) * 40.0 + f64::from(within / 4) + 0.5;
        format!("{},{class}\n", row(x, y))
    };
    format!("{header},class\n{}", (0..30).map(line).collect::<String>())
}

fn experiment(scale: &str) -> String {
    format!("datasets: [{{file: table.csv, label: class, scale: {scale}}}]\n{ALGORITHMS}\n{METRICS}\n")
}

/// Every algorithm's run, none of which may fail or give a number that is not finite.
fn runs(table: &str, scale: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    let printed = sandbox.write("table.csv", table).run(&experiment(scale), "out").stdout;
    for text in [printed, sandbox.read("out/runs.csv"), sandbox.read("out/report.html")] {
        assert!(!text.split(|c: char| !c.is_alphanumeric()).any(|word| ["NaN", "inf"].contains(&word)));
    }
    sandbox.rows("out/runs.csv")
}

#[test]
fn groups_are_found_at_any_magnitude_and_in_one_column() {
    let cases = [
        (table("x,y", |x, y| format!("{x}e300,{y}e300")), "standard"),
        (table("x,y", |x, y| format!("{x}e-300,{y}e-300")), "minmax"),
        (table("x,y", |x, y| format!("{x}e300,{y}e-300")), "standard-sample"),
        (table("x,y", |x, y| format!("{x}e300,{y}e-300")), "robust"),
        (table("x,y", |x, y| format!("{}e306,{y}", (x - 42.0) * 4.0)), "standard"),
        (table("x,y", |x, y| format!("{},{}", x + 1e12, y + 1e12)), "none"),
        (table("x,y", |x, y| format!("{},0.1", x + y / 10.0)), "standard"),
        (table("x", |x, y| format!("{}", x + y / 10.0)), "none"),
    ];
    for (table, scale) in cases {
        // DBSCAN chooses its own radius, and may call the edge of a group noise.
        for run in runs(&table, scale).iter().filter(|run| run["algorithm"] != "dbscan") {
            assert_eq!(number(run, "accuracy"), 1.0, "{run:?} on\n{table}");
        }
    }
}

#[test]
fn identical_rows_get_no_good_score() {
    for run in runs(&table("x,y", |_, _| "2.5,0.1".to_owned()), "standard") {
        assert_eq!([&run["dbi"], &run["ch"]], ["", ""], "{run:?}");
        assert_eq!(number(&run, "sse"), 0.0);
        assert_has(&run["note"], &["no dbi"]);
    }
}

#[test]
fn data_that_cannot_be_clustered_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let cases = [
        (String::new(), "the file is empty"),
        ("x,y,class\n".to_owned(), "no rows"),
        (table("x,y", |_, _| "NA,".to_owned()), "no column of measurements"),
        (table("x,y", |x, y| format!("{x}e300,{y}")), "too large to square"),
        (table("x,y", |x, y| format!("{x}e-300,{y}e-300")), "too small to square"),
    ];
    for (table, cause) in cases {
        assert_has(&sandbox.write("table.csv", table).refusal(&experiment("none")), &[cause]);
    }
}

#[test]
fn k_and_the_split_must_leave_something_to_fit() {
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", table("x,y", |x, y| format!("{x},{y}")));
    for (k, cause) in [("0", "at least 1"), ("31", "from 1 to 30")] {
        assert_has(&sandbox.exits(2, &["cluster", "table.csv", "--k", k]).stderr, &[cause]);
    }
    for (split, cause) in [(0.001, "training part"), (0.999, "test part"), (0.05, "from 1 to 2")] {
        assert_has(&sandbox.refusal(&format!("{}split: {split}", experiment("none"))), &[cause]);
    }
}

#[test]
fn a_study_of_no_records_is_refused_and_one_record_is_a_group() {
    let sandbox = Sandbox::new();
    let logs = [
        (
            "campus",
            "--transactions",
            "CardNo,Date,Money,Surplus,Type,Dept\n",
            "7,2019-04-17 7:32,1.5,50,spend,canteen\n",
        ),
        ("library", "--loans", "reader,time,title\n", "R1,2024-09-22,Linear algebra\n"),
    ];
    for (study, flag, header, record) in logs {
        let command = ["study", study, flag, "log.csv", "--out", study];
        assert_has(&sandbox.write("log.csv", "").exits(2, &command).stderr, &["empty"]);
        assert_has(&sandbox.write("log.csv", header).exits(2, &command).stderr, &["no rows"]);
        sandbox.write("log.csv", format!("{header}{record}")).ok(&command);
        assert_eq!(sandbox.rows(&format!("{study}/labels.csv")).len(), 1);
    }
}

/// A matrix of columns × columns would take 7 GB.
#[test]
fn a_table_of_far_more_columns_than_rows_is_whitened_and_reduced() {
    let line = |row: usize| {
        let cells =
            (1..=30_000).map(|column| format!("{}.5,", (row * row * column + row) % 101 + row % 2 * 200));
        format!("{}\n", cells.collect::<String>().trim_end_matches(','))
    };
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", (0..8).map(line).collect::<String>()).run(
        "datasets: [{file: table.csv, k: 2, reduce: {use: pca}}]\nalgorithms: [use: pam]\nmetrics: [mahalanobis]",
        "out",
    );
    // Eight whitened rows are the corners of a simplex with edges of √14, and four lie √(14 · 3/8) from their mean.
    let expected = 8.0 * (14.0_f64 * 3.0 / 8.0).sqrt();
    assert!((number(&sandbox.rows("out/runs.csv")[0], "mahalanobis") - expected).abs() < 1e-6);
}
