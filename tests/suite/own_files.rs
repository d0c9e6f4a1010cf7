//! `cluster` and `score` on the tables that people bring.

use serde_json::Value;

use crate::support::{Sandbox, assert_has, number};

/// Sixty people in three groups of 30, 20 and 10, as (identifier, spend, visits).
fn people() -> Vec<(String, f64, f64)> {
    let person = |index: usize| {
        let (spend, visits) =
            [(10.0, 50.0), (10.0, 50.0), (10.0, 50.0), (90.0, 55.0), (90.0, 55.0), (50.0, 5.0)][index % 6];
        let jitter = |period: usize| (index / 6 % period) as f64 - (period - 1) as f64 / 2.0;
        (format!("{:04}", 7 * index + 3), spend + jitter(5) * 0.5, visits + jitter(2))
    };
    (0..60).map(person).collect()
}

fn clean() -> String {
    people().iter().fold("CardNo,spend,visits\n".to_owned(), |text, (id, spend, visits)| {
        format!("{text}{id},{spend},{visits}\n")
    })
}

fn scores(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.ok(&[&["score", "--json"], args].concat()).stdout).unwrap()
}

#[test]
fn cluster_needs_no_flags() {
    let sandbox = Sandbox::new();
    let output = sandbox.write("people.csv", clean() + "0999,,3\n").ok(&["cluster", "people.csv"]);
    assert_has(
        &output.stdout,
        &["3 groups in 60 rows, on spend and visits", "clear structure", "stable", "high spend"],
    );
    assert_has(&output.stderr, &["CardNo", "Dropped 1 of 61 rows"]);

    let labels = sandbox.rows("results/people/labels.csv");
    let lines: Vec<(&str, &str)> = labels.iter().map(|row| (&*row["id"], &*row["cluster"])).collect();
    assert_eq!(
        (&lines[2..6], lines[60]),
        (&[("0017", "0"), ("0024", "1"), ("0031", "1"), ("0038", "2")][..], ("0999", ""))
    );
    for (center, expected) in
        sandbox.rows("results/people/centers.csv").iter().zip([(10.0, 50.0), (90.0, 55.0), (50.0, 5.0)])
    {
        assert_eq!((number(center, "spend"), number(center, "visits")), expected);
    }
    assert!(!sandbox.read("results/people/report.html").contains(">0017<"));

    sandbox.ok(&["run", "results/people/experiment.yaml", "--out", "again"]);
    assert_eq!(sandbox.read("again/labels.csv"), sandbox.read("results/people/labels.csv"));
}

#[test]
fn a_spreadsheets_way_of_saving_gives_the_same_groups() {
    let sandbox = Sandbox::new();
    let body = clean().replace(',', ";").replace('.', ",").replace('\n', ";;\r\n");
    let wide: Vec<u8> = format!("\u{feff}Spending in April\r\n\r\n{body}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    sandbox.write("clean.csv", clean()).write("saved.csv", wide);
    for name in ["clean", "saved"] {
        sandbox.ok(&["cluster", &format!("{name}.csv"), "--out", name]);
    }
    assert_eq!(sandbox.read("saved/labels.csv"), sandbox.read("clean/labels.csv"));
    assert_eq!(sandbox.read("saved/centers.csv"), sandbox.read("clean/centers.csv"));
}

#[test]
fn a_cloud_is_said_to_have_no_structure() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["generate", "blobs", "--out", ".", "--set", "clusters=1", "--set", "columns=6"]);
    assert_has(&sandbox.ok(&["cluster", "blobs.csv"]).stdout, &["no structure"]);
}

#[test]
fn the_built_in_balance_scale_is_the_one_in_a_file() {
    let sandbox = Sandbox::new();
    let row = |index: u32| {
        let [a, b, c, d] = [125, 25, 5, 1].map(|place| index / place % 5 + 1);
        format!("{},{a},{b},{c},{d}\n", ["R", "B", "L"][((a * b).cmp(&(c * d)) as i32 + 1) as usize])
    };
    sandbox.write("balance.data", (0..625).map(row).collect::<String>());
    sandbox.run("datasets: [use: balance-scale, file: balance.data]\nalgorithms: [use: random]", "out");
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    assert_eq!(manifest["datasets"][0]["checksum"].as_str().unwrap(), manifest["datasets"][1]["checksum"]);
}

#[test]
fn degenerate_tables_get_an_answer_or_a_clear_error() {
    let sandbox = Sandbox::new();
    let cases = [
        ("x,y\n1.5,2\n", 0, "1 group in 1 row"),
        ("x\n1.5\n1.7\n9.1\n9.5\n", 0, "2 groups"),
        ("x,y\n4,4\n4,4\n4,4\n4,4\n", 0, "1 group"),
        ("x,y\n1e300,1e-300\n1.1e300,1.1e-300\n9e300,9e-300\n9.1e300,9.1e-300\n", 0, "2 groups"),
        ("", 2, "empty"),
        ("x,y\nNA,\n?,NA\n", 2, "error"),
        ("x,y\n1,2\n3,4\n5,six\n7,8\n9,1\n", 2, "six"),
        ("x,y\n1,2\n3,inf\n5,6\n", 2, "inf"),
    ];
    for (index, (table, status, expected)) in cases.into_iter().enumerate() {
        let output = sandbox
            .write("table.csv", table)
            .exits(status, &["cluster", "table.csv", "--out", &index.to_string()]);
        assert_has(&(output.stdout.clone() + &output.stderr), &[expected]);
        assert!(!output.stdout.contains("NaN") && !output.stderr.contains("panic"), "{output:?}");
    }
}

#[test]
fn users_text_stays_text_in_every_file() {
    let sandbox = Sandbox::new();
    let table = clean().replace("spend,visits", "<script>,=SUM(A1) 第二食堂 & 100%").replace("0003", "=1+1");
    sandbox.write("people.csv", table).ok(&["cluster", "people.csv", "--out", "out"]);
    assert!(!sandbox.read("out/report.html").contains("<script"));
    assert_has(&sandbox.read("out/tables/centers.tex"), &["第二食堂", r"\& 100\%"]);
    assert_has(&sandbox.read("out/centers.csv"), &["\u{feff}cluster", ",'=SUM(A1)"]);
    assert_eq!(sandbox.rows("out/labels.csv")[0]["id"], "'=1+1");
}

#[test]
fn score_matches_hand_arithmetic() {
    let sandbox = Sandbox::new();
    sandbox
        .write("data.csv", "x\n0\n2\n10\n12\n500\n")
        .write("found.txt", "7\n7\n3\n3\n-1\n")
        .write("true.txt", "a\na\nb\na\nb\n");
    let all = scores(&sandbox, &["data.csv", "--labels", "found.txt", "--truth", "true.txt"]);
    assert_eq!(
        ["sse", "dbi", "ch", "accuracy"].map(|metric| all[metric].as_f64()),
        [4.0, 0.2, 50.0, 0.6].map(Some)
    );
    sandbox.write("one.txt", "0\n0\n0\n0\n0\n").write("short.txt", "0\n1\n");
    assert_eq!(
        scores(&sandbox, &["data.csv", "--labels", "one.txt", "--metrics", "dbi"]),
        serde_json::json!({ "dbi": null })
    );
    assert_has(
        &sandbox.exits(2, &["score", "data.csv", "--labels", "short.txt"]).stderr,
        &["2 labels for 5 rows"],
    );
}

#[test]
fn score_reads_the_labels_that_cluster_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("people.csv", clean() + "0999,,3\n").ok(&[
        "cluster",
        "people.csv",
        "--scale",
        "none",
        "--k",
        "3",
        "--out",
        "out",
    ]);
    let sse = scores(&sandbox, &["people.csv", "--labels", "out/labels.csv"])["sse"].as_f64().unwrap();
    // Each row is off by 0.5 in visits, and by 0, 0.5 or 1 in spend.
    assert!((sse - 60.0 * (0.25 + 0.5)).abs() < 1e-9);
}

#[test]
fn score_joins_sorted_labels_and_takes_their_format() {
    let sandbox = Sandbox::new();
    sandbox
        .write("data.csv", "id;x\na;0\nb;10\nc;2\nd;12\n")
        .write("sorted.csv", "id,cluster\na,0\nc,0\nb,1\nd,1\n")
        .write("headed.txt", "2024\n0\n1\n0\n1\n");
    for flags in [["sorted.csv", "--format", "separator=;"], ["headed.txt", "--labels-format", "header=true"]]
    {
        assert_eq!(scores(&sandbox, &[&["data.csv", "--labels"], &flags[..]].concat())["sse"], 4.0);
    }
}

#[test]
fn cluster_takes_centres_by_name_and_a_largest_k() {
    let sandbox = Sandbox::new();
    // Read by position, these centres would end with the rows split by `y`.
    sandbox.write("data.csv", "x|y\n0|0\n0|9\n9|0\n9|9\n").write("start.csv", "y,x\n4,0\n4,9\n");
    let start =
        ["cluster", "data.csv", "--format", "separator=|", "--set", "centers=start.csv", "--out", "out"];
    assert_has(&sandbox.exits(2, &start).stderr, &["`--k 2`"]);
    sandbox.ok(&[&start[..], &["--k", "2"]].concat());
    assert_eq!(sandbox.read("out/labels.csv"), "id,cluster\n1,0\n2,0\n3,1\n4,1\n");

    sandbox.write("people.csv", clean()).ok(&["cluster", "people.csv", "--k-max", "5", "--out", "few"]);
    assert_has(&sandbox.read("few/experiment.yaml"), &["k_max: 5"]);
}

#[test]
fn values_too_far_from_one_are_refused_and_not_scored_wrongly() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.csv", "x\n1e-300\n2e-300\n8e-300\n9e-300\n").write("labels.csv", "0\n0\n1\n1\n");
    assert_has(
        &sandbox.exits(2, &["score", "tiny.csv", "--labels", "labels.csv"]).stderr,
        &["too small to square"],
    );
    for (scale, values) in [("minmax", "1.7e308\n-1.7e308\n0.5"), ("robust", "1.5\n2.5\n3.5\n4.5\n1e300")] {
        sandbox.write("huge.csv", format!("x\n{values}\n"));
        let args = [
            "cluster",
            "huge.csv",
            "--algorithm",
            "hierarchical",
            "-k",
            "2",
            "--scale",
            scale,
            "--out",
            scale,
        ];
        assert_has(&sandbox.exits(1, &args).stderr, &["even when scaled"]);
        assert_eq!(sandbox.rows(&format!("{scale}/tables/summary.csv"))[0]["runs"], "0");
    }
}

#[test]
fn an_experiment_says_how_its_labels_are_written() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", "x\n0.5\n1.5\n8.5\n9.5\n").write("truth.txt", "7\n8\n0\n0\n1\n1\n");
    let yaml = |format: &str| {
        format!("datasets: [{{file: rows.csv, labels: truth.txt{format}}}]\nalgorithms: [use: pam]")
    };
    assert_has(&sandbox.refusal(&yaml("")), &["6 labels for 4 rows"]);
    sandbox.run(&yaml(", labels_format: {skip: 2}"), "out");
    assert_eq!(number(&sandbox.rows("out/runs.csv")[0], "accuracy"), 1.0);
    sandbox.ok(&["verify", "out"]);
}

/// One byte for each row and class would already pass the limit.
#[cfg(target_os = "linux")]
#[test]
fn score_needs_no_memory_for_each_row_and_class() {
    let (rows, classes) = (24_000, 8000);
    let line = |row: usize| format!("{}.5,{}.25,c{}\n", row % classes, row % 7, row % classes);
    let sandbox = Sandbox::new();
    sandbox.write("data.csv", format!("x,y,class\n{}", (0..rows).map(line).collect::<String>()));
    sandbox.write("labels.txt", (0..rows).map(|row| format!("{}\n", row % classes)).collect::<String>());
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        "ulimit -d 150000 && exec \"$0\" score data.csv --label class --labels labels.txt --json",
    ]);
    // Each thread's stack counts toward the limit.
    limited.arg(env!("CARGO_BIN_EXE_recluster")).env("RAYON_NUM_THREADS", "2").current_dir(sandbox.path(""));
    let scores: Value =
        serde_json::from_str(&crate::support::Output::of(&mut limited).with_status(0).stdout).unwrap();
    assert!(scores.as_object().unwrap().values().all(Value::is_number), "{scores}");
    assert_eq!([&scores["f1"], &scores["centroid-index"]], [1.0, 0.0]);
}
