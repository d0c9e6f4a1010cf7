//! Mixed rows and matrices of distances, against the expected values of `scripts/oracle/mixed.py`.

use recluster::algorithms::{Algorithm, Context, Dbscan, Hierarchical, Kprototypes, Model, Pam, fit};
use recluster::data::Input;
use recluster::metrics::{Clustering, Metric};
use recluster::numeric::{Distance, Points, Seed};
use serde_json::{Value, from_value};

const IS_CATEGORICAL: [bool; 6] = [false, true, false, true, true, true];

struct Oracle {
    cases: Value,
    rows: Vec<f64>,
    matrix: Vec<f64>,
}

fn flat(rows: &Value) -> Vec<f64> {
    from_value::<Vec<Vec<f64>>>(rows.clone()).unwrap().concat()
}

impl Oracle {
    fn read() -> Self {
        let cases: Value = serde_json::from_str(include_str!("../fixtures/mixed.json")).unwrap();
        Self { rows: flat(&cases["rows"]), matrix: flat(&cases["matrix"]), cases }
    }

    fn cases(&self, name: &str) -> &[Value] {
        self.cases[name].as_array().unwrap()
    }

    fn mixed(&self) -> Input<'_> {
        Input::Mixed { values: Points::new(&self.rows, 6), is_categorical: &IS_CATEGORICAL }
    }

    /// The same distances in two forms, each with the `distance` that an algorithm needs for it.
    fn inputs(&self) -> [(Input<'_>, Distance); 2] {
        let matrix = Points::new(&self.matrix, self.rows.len() / 6);
        [(self.mixed(), Distance::Gower), (Input::Distances(matrix), Distance::default())]
    }
}

fn run(algorithm: &dyn Algorithm, input: Input, k: usize) -> Model {
    fit(algorithm, input, &mut Context::new(k, Seed::new(1))).unwrap()
}

#[track_caller]
fn assert_near(ours: f64, expected: &Value) {
    let expected = expected.as_f64().unwrap();
    assert!((ours - expected).abs() <= 2e-6 * expected.abs().max(1.0), "{ours} is not {expected}");
}

#[track_caller]
fn assert_same_partition(ours: &[i32], case: &Value) {
    let firsts = |labels: &[i32]| {
        Vec::from_iter(labels.iter().map(|own| labels.iter().position(|it| it == own && *own >= 0)))
    };
    assert_eq!(firsts(ours), firsts(&from_value::<Vec<i32>>(case["labels"].clone()).unwrap()), "{case}");
}

#[test]
fn k_prototypes_and_k_modes_end_where_kmodes_does() {
    let oracle = Oracle::read();
    let (rows, new) = (oracle.mixed().values(), flat(&oracle.cases["new"]));
    for case in oracle.cases("prototypes") {
        let model = run(&from_value::<Kprototypes>(case["with"].clone()).unwrap(), oracle.mixed(), 3);
        assert_near(model.diagnostics["gamma"], &case["gamma"]);
        assert_near(model.diagnostics["cost"], &case["cost"]);
        assert_same_partition(
            &[model.labels.clone(), model.predict(rows, Points::new(&new, 6))].concat(),
            case,
        );
    }
    let codes = rows.select_columns(&[1, 3, 4, 5]);
    let input = Input::Mixed { values: Points::of(&codes), is_categorical: &[true; 4] };
    assert_near(
        run(&Kprototypes::default(), input, 3).diagnostics["cost"],
        &oracle.cases("modes")[0]["cost"],
    );
}

#[test]
fn linkages_are_scipys() {
    let oracle = Oracle::read();
    for (input, distance) in oracle.inputs() {
        for case in oracle.cases("linkages") {
            let mut algorithm = Hierarchical { distance, ..from_value(case["with"].clone()).unwrap() };
            if algorithm.prepare().is_ok() {
                let model = run(&algorithm, input, from_value(case["k"].clone()).unwrap());
                assert_near(model.diagnostics["next_merge_height"], &case["height"]);
                assert_same_partition(&model.labels, case);
                assert_eq!(model.predict(input.values(), input.values()), model.labels);
            }
        }
    }
}

#[test]
fn dbscan_is_scikit_learns() {
    let oracle = Oracle::read();
    for (input, distance) in oracle.inputs() {
        for case in oracle.cases("densities") {
            let model = run(&Dbscan { distance, ..from_value(case["with"].clone()).unwrap() }, input, 0);
            assert_near(model.diagnostics["core_points"], &case["cores"]);
            assert_same_partition(&model.labels, case);
            assert_eq!(model.predict(input.values(), input.values()), model.labels);
        }
    }
}

#[test]
fn pam_finds_the_best_medoids_and_their_indices_are_scikit_learns() {
    let oracle = Oracle::read();
    let case = &oracle.cases("medoids")[0];
    for (input, distance) in oracle.inputs() {
        for with in [r#"{}"#, r#"{"init": "random"}"#, r#"{"init": "random", "swap": "classic"}"#] {
            let model = run(&Pam { distance, ..serde_json::from_str(with).unwrap() }, input, 3);
            assert_near(model.diagnostics["cost"], &case["cost"]);
            assert_same_partition(&model.labels, case);
            assert_eq!(model.predict(input.values(), input.values()), model.labels);
            let score =
                |name: &str| (Metric::named(name).unwrap().score)(&Clustering::new(input, &model.labels));
            ["silhouette", "dunn"]
                .into_iter()
                .for_each(|name| assert_near(score(name).unwrap(), &case[name]));
            assert!(score("sse").is_err() && score("distance-sum").is_err());
        }
    }
}

#[test]
fn mixed_rows_give_the_same_bits_on_any_number_of_threads() {
    let oracle = Oracle::read();
    let jitter =
        |(at, value): (usize, &f64)| value + if at % 6 == 0 { (at % 997) as f64 / 997.0 } else { 0.0 };
    let many = Vec::from_iter(oracle.rows.repeat(400).iter().enumerate().map(jitter));
    let gower = Pam { distance: Distance::Gower, ..Pam::default() };
    for (algorithm, rows) in [(&Kprototypes::default() as &dyn Algorithm, 19_200), (&gower, 1500)] {
        let input =
            Input::Mixed { values: Points::new(&many[..6 * rows], 6), is_categorical: &IS_CATEGORICAL };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let model = pool.install(|| run(algorithm, input, 7));
            (model.labels, model.centers, model.diagnostics)
        });
        assert!(one == three);
    }
}
