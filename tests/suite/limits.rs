//! Input past a limit is refused, by the figure that docs/limits.md states.

use crate::docs::page;
use crate::support::{Sandbox, assert_has, gzip};

const KMEANS: &str = "algorithms: [use: kmeans]\n";

/// Asserts that the error and the page both have `figure`, with or without its commas.
#[track_caller]
fn assert_states(error: &str, figure: &str) {
    assert_has(&page("docs/limits.md"), &[figure]);
    assert_has(&error.replace(',', ""), &[&figure.replace(',', "")]);
}

#[test]
fn an_experiment_past_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    let up_to = |most: usize| format!("{:?}", (1..=most).collect::<Vec<_>>());
    let grid =
        |keys: String| format!("datasets: [use: blobs]\nalgorithms: [{{use: kmeans, grid: {{{keys}}}}}]\n");
    let doubling: String =
        (1..40).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}]\n", level - 1)).collect();
    // Each of these datasets is too large to make, so the refusal must come before any is.
    let two_grids = format!(
        "datasets: [{{use: blobs, with: {{rows: 1e9}}, grid: {{spread: {0}}}}}]\n\
         algorithms: [{{use: kmeans, grid: {{restarts: {0}}}}}]",
        up_to(3000)
    );
    let cases = [
        ("#\n".repeat(3 << 20), "4 MiB"),
        ("[".repeat(100_000), "64 levels"),
        (format!("l0: &l0 x\n{doubling}"), "1,000,000 values"),
        (format!("about: &a {}\nclaims: [{}]", "x".repeat(1 << 20), "*a,".repeat(65)), "64 MiB"),
        (two_grids, "5,000,000"),
        (grid(format!("restarts: {}, max_iter: {}", up_to(100), up_to(101))), "10,000"),
        (grid(format!("restarts: {}", up_to(2))) + "repeats: 2500001", "5,000,000"),
        (grid(format!("restarts: {}", up_to(61))) + "ranking: {metric: ari}", "60"),
        (format!("{KMEANS}datasets: [{{use: blobs, with: {{rows: 250000001}}}}]"), "500"),
    ];
    for (yaml, figure) in cases {
        let error = sandbox.refusal(&yaml);
        assert_states(&error, figure);
        assert!(error.len() < 1000, "{error}");
    }
}

#[test]
fn a_table_past_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    let shape = format!("{:<117}\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (500001, 1000), }");
    let cases = [
        (format!("x,y\n1,2\n3,{}\n", "4".repeat(17 << 20)).into_bytes(), "16 MiB"),
        // Members of a gzip file follow one another, so this line is of 2 GiB.
        (gzip("1".repeat(1 << 20)).repeat(2048), "16 MiB"),
        (("1.5,".repeat(100_000) + "2\n").repeat(3).into_bytes(), "100,000"),
        ([b"\x93NUMPY\x01\x00\x76\x00", shape.as_bytes()].concat(), "500 million"),
    ];
    for (table, figure) in cases {
        assert_states(&sandbox.write("table", table).exits(2, &["cluster", "table"]).stderr, figure);
        assert!(!sandbox.path("results").exists());
    }
}
