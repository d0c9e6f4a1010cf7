//! How often verdicts are wrong on real runs: the quick, seeded version of scripts/calibrate.py.

use indexmap::IndexMap;

use crate::support::{Sandbox, lumpy_table, number};

const EXPERIMENT: &str = "
datasets: [{name: lumpy, file: lumpy.csv}, {use: balance-scale}]
algorithms: [{name: careful, use: kmeans}, {name: plain, use: kmeans, with: {init: random}}, {use: pam}]
metrics: [accuracy, sse]
";
const PAPER_RUNS: usize = 10;
const PAPERS: usize = 24;

/// The keys of a claim on each case and metric, with the scores of runs from a seed that nothing else uses.
fn pool(sandbox: &Sandbox) -> IndexMap<String, Vec<f64>> {
    sandbox.write("lumpy.csv", lumpy_table());
    sandbox.run(&format!("{EXPERIMENT}seed: 0\nrepeats: {}", PAPER_RUNS * PAPERS), "pool");
    let mut pool: IndexMap<String, Vec<f64>> = IndexMap::new();
    for run in sandbox.rows("pool/runs.csv") {
        for metric in ["accuracy", "sse"] {
            let keys =
                format!("dataset: {}, algorithm: {}, metric: {metric}", run["dataset"], run["algorithm"]);
            pool.entry(keys).or_default().push(number(&run, metric));
        }
    }
    pool
}

/// A claim for each statistic of a paper's `runs`, the deviation last.
fn true_claims(keys: &str, runs: &[f64]) -> [String; 6] {
    let mut ranked = runs.to_vec();
    ranked.sort_by(|a, b| if keys.ends_with("sse") { a.total_cmp(b) } else { b.total_cmp(a) });
    let mean = runs.iter().sum::<f64>() / 10.0;
    let sd = (runs.iter().map(|run| (run - mean) * (run - mean)).sum::<f64>() / 9.0).sqrt();
    let of_all = |stat: &str, value: f64| format!("{{{keys}, runs: 10, stat: {stat}, value: {value:.4}}}");
    [
        format!("{{{keys}, value: {:.4}}}", runs[0]),
        of_all("mean", mean),
        of_all("median", ranked[4].midpoint(ranked[5])),
        of_all("best", ranked[0]),
        of_all("worst", ranked[9]),
        of_all("sd", sd),
    ]
}

fn verdicts(sandbox: &Sandbox, seed: usize, repeats: &str, claims: &[String]) -> Vec<String> {
    sandbox.run(
        &format!("{EXPERIMENT}seed: {seed}\nrepeats: {repeats}\nclaims: [{}]", claims.join(", ")),
        "out",
    );
    sandbox.claims("out", "verdict")
}

fn share<'a>(verdicts: impl Iterator<Item = &'a String> + Clone, verdict: &str) -> f64 {
    verdicts.clone().filter(|own| *own == verdict).count() as f64 / verdicts.count() as f64
}

#[test]
fn true_claims_are_seldom_contradicted_and_values_out_of_reach_always() {
    let sandbox = Sandbox::new();
    let (pool, mut all) = (pool(&sandbox), Vec::new());
    let lumpy = &pool["dataset: lumpy, algorithm: plain, metric: accuracy"];
    assert!(lumpy.iter().any(|&run| run < 0.7) && lumpy.iter().any(|&run| run > 0.9), "{lumpy:?}");
    for (paper, repeats) in (0..PAPERS).zip(["1", "2", "5", "10", "40", "auto"].into_iter().cycle()) {
        let claims =
            pool.iter().flat_map(|(keys, runs)| true_claims(keys, &runs[paper * PAPER_RUNS..][..PAPER_RUNS]));
        all.extend(verdicts(&sandbox, paper + 1, repeats, &claims.collect::<Vec<_>>()));
    }
    let wrongly = share(all.chunks(6).flat_map(|six| &six[..5]), "contradicted");
    let of_deviations = share(all.chunks(6).map(|six| &six[5]), "contradicted");
    assert!(wrongly <= 0.02 && of_deviations <= 0.05, "{wrongly}, {of_deviations}");

    let holding = share(all.iter(), "reproduced") + share(all.iter(), "consistent");
    assert!(holding >= 0.6, "{holding}");

    // An accuracy must be out of the purity's reach too, or that convention would excuse it. Only on
    // Balance-scale is such a value below 1, and so left to the runs.
    let out_of_reach = |(keys, runs): (&String, &Vec<f64>)| {
        let value =
            if keys.ends_with("sse") { 0.95 * runs.iter().copied().fold(f64::MAX, f64::min) } else { 0.85 };
        ["mean", "best"].map(|stat| format!("{{{keys}, runs: 10, stat: {stat}, value: {value:.4}}}"))
    };
    let claims: Vec<String> = pool
        .iter()
        .filter(|(keys, _)| keys.contains("balance-scale") || keys.ends_with("sse"))
        .flat_map(out_of_reach)
        .collect();
    assert_eq!(share(verdicts(&sandbox, 1, "auto", &claims).iter(), "contradicted"), 1.0);
    assert!(
        verdicts(&sandbox, 1, "3", &claims).iter().all(|it| it == "inconclusive" || it == "contradicted")
    );
}

#[test]
fn a_copy_seldom_beats_its_twin() {
    let sandbox = Sandbox::new();
    let names = |each: &dyn Fn(usize) -> String| (0..150).map(each).collect::<Vec<_>>().join(", ");
    let copies = names(&|n| {
        format!("{{name: a{n}, use: kmeans, with: *plain}}, {{name: b{n}, use: kmeans, with: *plain}}")
    });
    let claims = names(&|n| format!("{{algorithm: a{n}, metric: accuracy, beats: b{n}}}"));
    let algorithms = format!("{{use: kmeans, with: &plain {{init: random}}}}, {copies}");
    sandbox.write("lumpy.csv", lumpy_table());
    for repeats in [1, 2, 3, 5, 10] {
        let yaml = format!(
            "repeats: {repeats}\ndatasets: [file: lumpy.csv]\nalgorithms: [{algorithms}]\nclaims: [{claims}]"
        );
        sandbox.run(&format!("{yaml}\nfigures: [{{name: one, kind: bars, algorithm: a0}}]"), "out");
        let wins = share(sandbox.claims("out", "verdict").iter(), "reproduced");
        assert!(wins <= 0.05, "{wins} at {repeats} repeats");
    }
}
