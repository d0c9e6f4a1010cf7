//! The library as another program uses it: experiments, saved models, and inputs that are not rows.

use std::cell::{Cell, RefCell};

use recluster::algorithms::{
    Auto, Covariance, Dbscan, Gmm, Hierarchical, Kmeans, Kpag, MultiviewKmeans, Pam,
};
use recluster::data::{Preprocessing, Scale};
use recluster::ndarray::array;
use recluster::numeric::Distance;
use recluster::prelude::*;
use recluster::{Build, Fit, Observer, Options, Plan, Results, SavedModel, cluster};

use crate::support::{Sandbox, assert_has, number, shipped};

const EXPERIMENT: &str = "
datasets: [use: balance-scale]
algorithms: [use: kmeans]
claims: [{metric: accuracy, value: 89%}]
";

/// Keeps the notes, and stops the experiment if it is told to.
#[derive(Default)]
struct Listener {
    notes: RefCell<Vec<String>>,
    ended: Cell<usize>,
    stops: bool,
}

impl Observer for Listener {
    fn note(&self, text: &str) {
        self.notes.borrow_mut().push(text.to_owned());
    }

    fn progress(&self, ended: usize, all: usize) -> Result<()> {
        self.ended.set(self.ended.get() + if ended == all { all } else { 0 });
        if self.stops { Err(Error::new("stopped")) } else { Ok(()) }
    }
}

fn plan() -> Plan {
    Plan::parse(EXPERIMENT, &Registry::default()).unwrap()
}

#[test]
fn a_program_gets_the_results_of_the_command_line() {
    let (sandbox, listener) = (Sandbox::new(), Listener::default());
    sandbox.run(EXPERIMENT, "cli");
    let results = recluster::run(plan(), &listener).unwrap();
    let expected: Vec<_> =
        sandbox.rows("cli/runs.csv").iter().map(|run| Some(number(run, "accuracy"))).collect();
    assert_eq!(results.scores("accuracy").unwrap()[0].values, expected);
    assert_eq!(listener.ended.get(), expected.len(), "each round ends once");
    assert_eq!(results.verdicts().unwrap(), Results::open(sandbox.path("cli")).unwrap().verdicts().unwrap());

    recluster::run_into(plan(), sandbox.path("own"), &Options::new(Build::of("one")), &()).unwrap();
    for file in ["runs.csv", "claims.csv", "experiment.yaml"] {
        assert_eq!(sandbox.read(&format!("own/{file}")), sandbox.read(&format!("cli/{file}")));
    }
}

#[test]
fn stored_runs_are_of_the_build_that_is_passed_in_and_an_observer_can_stop() {
    let sandbox = Sandbox::new();
    let notes = |build: &str| {
        let listener = Listener::default();
        recluster::run_into(plan(), sandbox.path("out"), &Options::new(Build::of(build)), &listener).unwrap();
        listener.notes.take().concat()
    };
    assert_eq!(notes("one"), "");
    assert_has(&notes("one"), &["reused"]);
    assert_has(&notes("two"), &["another build's"]);
    let (options, stopper) =
        (Options::new(Build::of("three")), Listener { stops: true, ..Listener::default() });
    let stopped = recluster::run_into(plan(), sandbox.path("out"), &options, &stopper);
    assert_eq!(stopped.unwrap_err().brief(), "stopped");
    assert_has(&notes("three"), &["reused"]);
}

/// Rows around (0, 0), (10, 100) and (20, 0), in turn.
fn groups(rows: usize, step: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, 2), |(row, column)| {
        let jitter = (row * row * (step + 16 * column) % 101) as f64 / 101.0;
        [[0.0, 0.0], [10.0, 100.0], [20.0, 0.0]][row % 3][column] + jitter * [1.0, 10.0][column]
    })
}

/// A fit for each kind of predictor, with the name of its sample.
fn fits(rows: &Array2<f64>) -> Vec<(&'static str, Fit<'_>)> {
    let fits = [
        ("kmeans", cluster(Kmeans::default(), rows, 3, 1)),
        ("pam", cluster(Pam { distance: Distance::Mahalanobis, ..Pam::default() }, rows, 3, 1)),
        ("dbscan", cluster(Dbscan { eps: Auto::Given(0.5), ..Dbscan::default() }, rows, 3, 1)),
        ("ward", cluster(Hierarchical::default(), rows, 3, 1)),
        ("gmm", cluster(Gmm::default(), rows, 3, 1)),
        ("gmm-diag", cluster(Gmm { covariance: Covariance::Diag, ..Gmm::default() }, rows, 3, 1)),
        ("multiview", cluster(MultiviewKmeans::default(), rows, 3, 1)),
        ("kpag", cluster(Kpag { sigma: Some(2.0), ..Kpag::default() }, rows, 3, 1)),
    ];
    fits.into_iter().map(|(name, fit)| (name, fit.unwrap())).collect()
}

#[test]
fn a_loaded_model_places_rows_as_its_fit_does() {
    let (sandbox, mut rows) = (Sandbox::new(), groups(30, 37));
    let (means, deviations) = (
        rows.mean_axis(recluster::ndarray::Axis(0)).unwrap(),
        rows.std_axis(recluster::ndarray::Axis(0), 0.0),
    );
    let scaling = Preprocessing::fit(&mut rows, Scale::Standard).unwrap();
    // These lie all over the plane, and so also between the groups.
    let new = Array2::from_shape_fn((400, 2), |(row, column)| {
        [(row % 20) as f64 * 1.13, (row / 20) as f64 * 6.1][column]
    });
    for (name, fit) in fits(&rows) {
        SavedModel::new(&fit, scaling.clone()).unwrap().save(sandbox.path(name)).unwrap();
        let placed = SavedModel::load(sandbox.path(name)).unwrap().predict(&new).unwrap();
        assert_eq!(placed, fit.predict(&((&new - &means) / &deviations)).unwrap(), "{name}");
        assert_eq!(placed, fit.predict(&scaling.transform(&new).unwrap()).unwrap());
    }
}

#[test]
fn models_of_the_first_format_still_tell_the_groups_apart() {
    let samples: Vec<_> =
        std::fs::read_dir(shipped("tests/fixtures/models-format-1")).unwrap().flatten().collect();
    assert_eq!(samples.len(), 8);
    for sample in samples {
        let labels = SavedModel::load(sample.path()).unwrap().predict(&groups(12, 53)).unwrap();
        assert_eq!(labels, labels[..3].repeat(4), "{sample:?}");
        assert!((0..3).all(|cluster| labels.contains(&cluster)), "{sample:?}");
    }
}

#[test]
fn a_model_is_never_replaced_nor_used_once_it_has_changed() {
    let (sandbox, rows) = (Sandbox::new(), array![[0.0], [2.0], [10.0], [12.0]]);
    let fit = cluster(Kmeans::default(), &rows, 2, 1).unwrap();
    let model = SavedModel::new(&fit, Preprocessing::default()).unwrap();
    model.save(sandbox.path("model.json")).unwrap();
    let json = sandbox.read("model.json");
    let load = |text: &str| SavedModel::load(sandbox.write("other.json", text).path("other.json")).map(drop);
    let wider = Preprocessing::fit(&mut groups(6, 1), Scale::Minmax).unwrap();
    for (result, fault) in [
        (model.save(sandbox.path("model.json")), "cannot write"),
        (load(&json.replace("11.0", "12.0")), "edited"),
        (load(&json[..json.len() / 2]), "not a model"),
        (load(&json.replace("\"format\":2", "\"format\":99")), "format 99"),
        (model.predict(&array![[1.0, 2.0]]).map(drop), "2 columns"),
        (model.predict(&array![[f64::NAN]]).map(drop), "NaN"),
        (SavedModel::new(&fit, wider).map(drop), "those fitted had 2"),
    ] {
        assert_has(&result.unwrap_err().brief(), &[fault]);
    }
}

/// The distances between 0, 1, 10, 11, 20 and 21, whose classes are the three pairs.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "recluster::serde")]
struct Gaps {}

impl Generator for Gaps {
    fn generate(&self, _: &mut Rng) -> Result<Dataset> {
        let places: [f64; 6] = [0.0, 1.0, 10.0, 11.0, 20.0, 21.0];
        let distances = Array2::from_shape_fn((6, 6), |(a, b)| (places[a] - places[b]).abs());
        let mut dataset = Dataset::numbered(distances, vec![0, 0, 1, 1, 2, 2]);
        dataset.kind = InputKind::Distances;
        Ok(dataset)
    }
}

/// Gives each row the number of the first that is within 2 of it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "recluster::serde")]
struct Leader {}

impl Algorithm for Leader {
    fn fit(&self, _: Points, _: &mut Context) -> Result<Model> {
        Err(Error::new("it takes only distances"))
    }

    fn takes(&self, kind: &InputKind) -> bool {
        *kind == InputKind::Distances
    }

    fn fit_input(&self, input: Input, _: &mut Context) -> Result<Model> {
        let leader = |distances: &[f64]| distances.iter().position(|&it| it <= 2.0).unwrap() as i32;
        assert!(input.values().rows().enumerate().all(|(row, distances)| distances[row] == 0.0));
        Ok(Model::new(input.values().rows().map(leader).collect()))
    }
}

#[test]
fn a_matrix_of_distances_goes_only_to_what_takes_one() {
    let registry = Registry::default().dataset::<Gaps>("gaps").algorithm::<Leader>("leader");
    let yaml = "repeats: 5\ndatasets: [{use: gaps}]\nalgorithms: [use: leader, use: random]\n";
    let results = recluster::run(Plan::parse(yaml, &registry).unwrap(), &()).unwrap();
    assert!(!results.has_failures());
    assert_eq!(results.scores("ari").unwrap()[0].values, [Some(1.0); 5]);

    for (yaml, what) in [
        (yaml.replace("random", "kmeans"), "`kmeans` cannot take `gaps`, which is a matrix of distances"),
        (yaml.replace("gaps", "blobs"), "`leader` cannot take `blobs`"),
        (yaml.replace("gaps", "gaps, scale: standard"), "`scale` cannot"),
        (format!("{yaml}metrics: [ari, sse]"), "`sse` cannot"),
        (format!("{yaml}split: 0.5"), "`split` cannot"),
    ] {
        assert_has(&Plan::parse(&yaml, &registry).err().unwrap().brief(), &[what]);
    }
}

#[test]
fn a_name_of_scikit_learns_is_answered_with_ours() {
    for (algorithm, ours) in [
        ("use: kmeans, with: {n_init: 10}", "did you mean `restarts`?"),
        ("use: kmeans, with: {n_clusters: 3}", "did you mean `k`?"),
        ("use: kmeans, with: {random_state: 0}", "the experiment's `seed`"),
        ("use: dbscan, with: {min_samples: 4}", "did you mean `min_points`?"),
        ("use: GaussianMixture", "did you mean `gmm`?"),
    ] {
        let yaml = format!("datasets: [use: blobs]\nalgorithms: [{{{algorithm}}}]");
        assert_has(&Plan::parse(&yaml, &Registry::default()).err().unwrap().brief(), &[ours]);
    }
}
