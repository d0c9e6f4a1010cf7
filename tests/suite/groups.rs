//! What `cluster` says of a table: its k, its verdict, its outliers, and nothing of any one row.

use std::collections::BTreeMap;

use recluster::numeric::{Seed, normal};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, number};

/// Lines of `id,x,y`: `rows` normal ones around each of `centers`.
fn lines(centers: &[(f64, f64)], rows: usize) -> Vec<String> {
    let mut rng = Seed::new(3).rng();
    let around = centers.iter().cycle().take(rows * centers.len()).enumerate();
    around
        .map(|(row, (x, y))| format!("p{row},{:.3},{:.3}", x + normal(&mut rng), y + normal(&mut rng)))
        .collect()
}

fn table(lines: &[String]) -> String {
    format!("id,x,y\n{}\n", lines.join("\n"))
}

fn said(sandbox: &Sandbox, file: &str, out: &str, flags: &[&str]) -> Value {
    serde_json::from_str(&sandbox.ok(&[&["cluster", file, "--json", "--out", out], flags].concat()).stdout)
        .unwrap()
}

fn labels(sandbox: &Sandbox, out: &str) -> BTreeMap<String, String> {
    let rows = sandbox.rows(&format!("{out}/labels.csv"));
    rows.iter().map(|row| (row["id"].clone(), row["cluster"].clone())).collect()
}

#[test]
fn twelve_groups_are_clear_and_one_cloud_is_one_group() {
    let (sandbox, grid) =
        (Sandbox::new(), (0..12).map(|at| (f64::from(at % 4 * 12), f64::from(at / 4 * 12))));
    sandbox.write("grid.csv", table(&lines(&Vec::from_iter(grid), 15)));
    sandbox.write("cloud.csv", table(&lines(&[(50.0, 50.0)], 300)));
    for (file, flags, expected) in [
        ("grid.csv", &[][..], json!([12, "clear", "auto"])),
        ("grid.csv", &["--k", "bic"], json!([12, "clear", "bic"])),
        ("cloud.csv", &[], json!([1, "none", "auto"])),
        ("cloud.csv", &["--k", "3"], json!([3, "none", null])),
    ] {
        let found = said(&sandbox, file, "out", flags);
        assert_eq!(json!([found["k"], found["structure"], found["rule"]]), expected);
    }
    assert_has(&sandbox.exits(2, &["cluster", "grid.csv", "--k", "elbw"]).stderr, &["`elbow`", "elbw"]);
}

#[test]
fn the_same_table_gives_the_same_groups() {
    // Any cut of one round cloud is as good as another, so the least difference would show.
    let (sandbox, mut rows) = (Sandbox::new(), lines(&[(50.0, 50.0)], 200));
    said(sandbox.write("first.csv", table(&rows)), "first.csv", "first", &["--k", "7"]);
    rows.reverse();
    let swapped = |line: &str| Vec::from_iter(line.rsplit(',')).join("\t") + "\r\n";
    sandbox.write("other name.txt", table(&rows).lines().map(swapped).collect::<String>());
    said(&sandbox, "other name.txt", "second", &["--k", "7"]);
    assert_eq!(labels(&sandbox, "first"), labels(&sandbox, "second"));
}

#[test]
fn a_slip_is_named_and_hides_no_group() {
    let (sandbox, mut rows) = (Sandbox::new(), lines(&[(20.0, 50.0), (35.0, 50.0)], 40));
    rows.push("slip,987654.5,50".to_owned());
    sandbox.write("slip.csv", table(&rows));
    let printed = sandbox.ok(&["cluster", "slip.csv", "--out", "out"]).stdout;
    assert_has(
        &printed,
        &["2 groups in 80 rows", "1 row is an outlier, far beyond all others in x.", "clear structure"],
    );
    assert_eq!(labels(&sandbox, "out")["slip"], "-1");
    sandbox.ok(&["verify", "out"]);
}

#[test]
fn no_file_that_may_be_shared_gives_a_record_away() {
    let (sandbox, mut rows) = (Sandbox::new(), lines(&[(20.0, 50.0), (35.0, 80.0)], 30));
    rows.push("lone,987654.5,123456.5".to_owned());
    let found =
        said(sandbox.write("pay.csv", table(&rows)), "pay.csv", "out", &["--k", "3", "--scale", "none"]);
    assert_eq!([&found["sizes"], &found["outliers"]], [&json!([30, 30, 1]), &json!(1)]);
    let files = glob::glob(sandbox.path("out/**/*.*").to_str().unwrap()).unwrap().flatten();
    let is_private = |name: &str| ["labels.csv", "model.json"].contains(&name);
    let shared = files.filter(|path| !is_private(path.file_name().unwrap().to_str().unwrap()));
    for path in shared.filter(|path| *path != sandbox.path("out/centers.csv")) {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        assert!(
            ["987654", "987655", "123456", "123457"].iter().all(|value| !text.contains(value)),
            "{path:?}"
        );
    }
    // The last line is of the two large groups alone, so nothing is left to subtract.
    let centers = sandbox.rows("out/tables/centers.csv");
    let x = |row: usize| centers[row]["x"].parse::<f64>().unwrap();
    assert!(centers[3]["rows"] == "60" && (x(3) - x(0).midpoint(x(1))).abs() < 1e-9);
    let details: Value = serde_json::from_str(&sandbox.read("out/details.json")).unwrap();
    let dots = details["runs"][0][2]["groups"]["picture"]["dots"].as_array().unwrap();
    assert!(dots.len() == 20 && dots.iter().all(|dot| (15.0..40.0).contains(&dot[0].as_f64().unwrap())));
}

#[test]
fn an_outlier_that_is_kept_is_in_no_mean_that_is_shown() {
    let (sandbox, mut rows) = (Sandbox::new(), lines(&[(20.0, 50.0), (120.0, 50.0)], 30));
    rows.push("odd,20,90".to_owned());
    let found =
        said(sandbox.write("pay.csv", table(&rows)), "pay.csv", "out", &["--k", "2", "--scale", "none"]);
    assert_eq!([&found["sizes"], &found["outliers"]], [&json!([31, 30]), &json!(1)]);
    let y = |line: &String| line.rsplit(',').next().unwrap().parse::<f64>().unwrap();
    let usual = rows[..60].iter().step_by(2).map(y).sum::<f64>() / 30.0;
    assert!((number(&sandbox.rows("out/tables/centers.csv")[0], "y") - usual).abs() < 1e-9);
    assert!((number(&sandbox.rows("out/centers.csv")[0], "y") - (30.0 * usual + 90.0) / 31.0).abs() < 1e-9);
}

#[test]
fn rings_get_another_algorithm_and_its_fair_verdict() {
    let mut rng = Seed::new(1).rng();
    let ring = |row: usize| {
        let (angle, radius) = (row as f64 / 95.5, 1.0 + (row % 2) as f64 + 0.06 * normal(&mut rng));
        format!("p{row},{:.4},{:.4}", radius * libm::cos(angle), radius * libm::sin(angle))
    };
    let sandbox = Sandbox::new();
    sandbox.write("rings.csv", table(&Vec::from_iter((0..600).map(ring))));
    let halves = said(&sandbox, "rings.csv", "out", &["--k", "2"]);
    assert!(halves["structure"] != "clear" && halves["better_algorithm"] == "dbscan", "{halves}");
    let rings = said(&sandbox, "rings.csv", "out", &["--algorithm", "dbscan"]);
    assert_eq!(json!([rings["k"], rings["structure"]]), json!([2, "clear"]));
}

#[test]
fn categories_and_distances_get_a_k_and_a_verdict() {
    let answer =
        |row: usize, column: usize| ["red", "green", "blue"][(row + usize::from(row % 31 == column)) % 3];
    let line = |row: usize| Vec::from_iter((0..6).map(|column| answer(row, column))).join(",") + "\n";
    let sandbox = Sandbox::new();
    sandbox.write("answers.csv", format!("a,b,c,d,e,f\n{}", (0..150).map(line).collect::<String>()));
    let place = |row: usize| (row % 3 * 100) as f64 + (row as f64).sqrt();
    let line =
        |a: usize| Vec::from_iter((0..45).map(|b| (place(a) - place(b)).abs().to_string())).join(",") + "\n";
    sandbox.write("apart.csv", (0..45).map(line).collect::<String>());
    for (file, flags) in [("apart.csv", &["--distances"][..]), ("answers.csv", &[])] {
        let found = said(&sandbox, file, "out", flags);
        assert_eq!(json!([found["k"], found["structure"]]), json!([3, "clear"]), "{file}");
    }
    assert_has(&sandbox.read("out/report.html"), &["is red (", ", against 3"]);
    assert_has(&sandbox.read("out/centers.csv"), &["red,red,red,red,red,red"]);
}
