//! An error about a file gives advice. Each test here follows that advice as it is printed.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, shipped};

/// Thirty lines, each made from its number.
fn lines(line: impl Fn(usize) -> String) -> String {
    (0..30).map(|row| line(row) + "\n").collect()
}

fn plain() -> String {
    lines(|row| format!("{row}.5,{}.25", row % 7))
}

fn zip(members: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for &name in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(plain().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The numbers of rows and of columns.
type Shape = (u64, usize);

/// The shape of the dataset in the results `out`.
fn shape(sandbox: &Sandbox, out: &str) -> Shape {
    let manifest: Value = sandbox.read(&format!("{out}/manifest.json")).parse().unwrap();
    let dataset = &manifest["datasets"][0];
    (dataset["rows"].as_u64().unwrap(), dataset["columns"].as_array().unwrap().len())
}

#[test]
fn each_key_that_an_error_offers_works_as_a_flag_and_in_an_experiment() {
    let table = |head: &str, cell: fn(usize) -> &'static str| {
        head.to_owned() + &lines(|row| format!("{row}.5,{}", cell(row)))
    };
    let page = |id: &str| {
        format!("<table id={id}>{}</table>", lines(|row| format!("<tr><td>{row}.5<td>{}.25", row % 7)))
    };
    let records =
        format!("[{}]", lines(|row| format!("{{\"a\": {row}.5, \"b\": 0.5}}")).trim().replace('\n', ","));
    // Each file, and the shape that each piece of advice gives in turn.
    let cases: Vec<(Vec<u8>, &[Shape])> = vec![
        (format!("x,y\n1,cm\n{}", plain()).into(), &[(30, 2), (30, 2)]),
        (format!("x,y,z\nunits\n{}", plain().replace('\n', ",1.5\n")).into(), &[(30, 3)]),
        (format!("7\n{}", plain()).into(), &[(30, 2)]),
        (
            format!("t,x,y\nTotal,450,92.5\n{}", lines(|row| format!("a,{row}.5,{}.25", row % 7))).into(),
            &[(30, 2)],
        ),
        (table("x,y\n", |row| ["1", "2", "99"][row % 3]).into(), &[(20, 2), (30, 2)]),
        (table("x,y\n", |row| ["1", "2", "refused"][row % 3]).into(), &[(20, 2)]),
        (table("x,y\n", |row| ["$1", "$2", "-"][row % 3]).into(), &[(30, 2), (20, 2)]),
        (
            (String::from("x,y\n") + &lines(|row| format!("{},{}", row * row, ["1", "\"1,3\""][row % 2])))
                .into(),
            &[(30, 2)],
        ),
        (lines(|row| format!("{},{row}.5,0.{row}", 900_000 - row * 977)).into(), &[(30, 2), (30, 3)]),
        (
            lines(|row| format!("{},{},{}", row % 6 + 1, row % 5 + 1, row % 2 * 2 + 2)).into(),
            &[(30, 2), (30, 3)],
        ),
        ((page("a") + &page("b")).into(), &[(30, 2)]),
        (format!("{{\"old\": {records}, \"new\": {records}}}").into(), &[(30, 2)]),
        (
            std::fs::read(shipped("tests/fixtures/files/refused/scipy-either-way.mat")).unwrap(),
            &[(24, 3), (3, 24)],
        ),
        (zip(&["one.csv", "two.csv"]), &[(30, 2)]),
        (zip(&["it's $(one).csv", "two.csv"]), &[(30, 2)]),
        (std::fs::read(shipped("tests/fixtures/files/refused/numpy-two.npz")).unwrap(), &[(24, 3)]),
    ];
    for (bytes, shapes) in cases {
        let sandbox = Sandbox::new();
        let error = sandbox.write("data", bytes).exits(2, &["cluster", "data", "-k", "2"]).stderr;
        let quoted = Vec::from_iter(error.split('`').skip(1).step_by(2));
        // Mending lines is offered for any short one, and has tests of its own.
        let is_offer =
            |flag: &str| flag.starts_with("--") && flag.contains(' ') && !flag.contains("one_per_line");
        let offers = Vec::from_iter((0..quoted.len()).filter(|&at| is_offer(quoted[at])));
        assert_eq!(offers.len(), shapes.len(), "{error}");
        for (at, &expected) in offers.into_iter().zip(shapes) {
            let (flag, value) = quoted[at].split_once(' ').unwrap();
            let out = format!("flag{at}");
            sandbox.ok(&["cluster", "data", "-k", "2", "--out", &out, flag, value]);
            let is_same = |key: &&&str| key.replace(": ", "=").replace(['[', ']', ' '], "") == value;
            let key = match flag {
                "--format" => format!("format: {{{}}}", quoted.iter().find(is_same).unwrap()),
                _ => quoted[at - 1].to_owned(),
            };
            sandbox.run(
                &format!("datasets: [{{file: data, k: 2, {key}}}]\nalgorithms: [{{use: kmeans}}]\n"),
                &format!("key{at}"),
            );
            assert_eq!(
                [shape(&sandbox, &out), shape(&sandbox, &format!("key{at}"))],
                [expected; 2],
                "{error}"
            );
        }
    }
}

#[test]
fn a_verdict_says_so_when_most_columns_are_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "data.csv",
        "age,a,b,c,class\n".to_owned() + &lines(|row| format!("{row}.5,x,y,z,{}", row / 15)),
    );
    let claims = json!([
        {"id": "value", "algorithm": "kmeans", "metric": "accuracy", "value": "0.3"},
        {"id": "lead", "algorithm": "kmeans", "beats": "random", "metric": ["accuracy", "ari"]},
    ]);
    let experiment = json!({"datasets": [{"file": "data.csv"}], "algorithms": [{"use": "kmeans"}, {"use": "random"}],
        "metrics": ["accuracy", "ari"], "repeats": 10, "claims": claims});
    let caveat = "rest on only 1 of its 4 columns";
    assert_has(&sandbox.run(&experiment.to_string(), "out").stdout, &[caveat]);
    assert!(sandbox.claims("out", "reason").iter().all(|reason| reason.contains(caveat)));
    assert!(sandbox.read("out/report.html").matches(caveat).count() >= 2);
    assert_has(&sandbox.ok(&["cluster", "data.csv", "-k", "2"]).stdout, &[caveat]);
}

#[test]
fn views_need_no_key_but_the_file() {
    let (sandbox, file) = (Sandbox::new(), shipped("tests/fixtures/files/classes/scipy-views.mat"));
    sandbox.run(
        &json!({"datasets": [{"file": file}], "algorithms": [{"use": "multiview-kmeans"}]}).to_string(),
        "out",
    );
    assert_eq!((shape(&sandbox, "out"), &*sandbox.rows("out/runs.csv")[0]["status"]), ((24, 3), "ok"));
    sandbox.ok(&["verify", "out"]);
}
