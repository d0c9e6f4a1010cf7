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
