//! False alarms and power, on seeded draws. The ignored test prints the tables of docs/predict.md.

use ndarray::{Array2, array};

use super::Baseline;
use crate::algorithms::{self, Context};
use crate::data::{Dataset, Preprocessing, Scale};
use crate::experiment::Registry;
use crate::numeric::{Points, Rng, Seed, normal};

/// Columns whose values are each a function of a standard normal.
#[derive(Clone, Copy)]
struct Source {
    name: &'static str,
    columns: usize,
    /// A value, from its normal and from whether its column is high in the row's group, of which there are three.
    value: fn(f64, bool) -> f64,
    algorithm: &'static str,
}

const BLOBS: Source = Source {
    name: "Three groups",
    columns: 4,
    value: |z, is_high| z + 5.0 * f64::from(is_high),
    algorithm: "kmeans",
};
const NORMAL: Source = Source { name: "Normal", value: |z, _| z, ..BLOBS };
const SKEWED: Source = Source { name: "Log-normal", value: |z, _| libm::exp(z), ..BLOBS };
const HEAVY: Source = Source { name: "Heavy-tailed", value: |z, _| z * libm::exp(0.4 * z * z), ..BLOBS };
const GRADES: Source =
    Source { name: "Grades 1 to 5", columns: 10, value: |z, _| (3.3 + z).round().clamp(1.0, 5.0), ..BLOBS };

impl Source {
    /// The first column's normal is moved by `shift`.
    fn draw(self, rows: usize, shift: f64, rng: &mut Rng) -> Array2<f64> {
        let mut values = Array2::zeros((rows, self.columns));
        for mut row in values.rows_mut() {
            let group = rand::RngExt::random_range(rng, 0..3);
            for (column, value) in row.iter_mut().enumerate() {
                let z = normal(rng) + if column == 0 { shift } else { 0.0 };
                *value = (self.value)(z, column % 3 == group);
            }
        }
        values
    }

    /// For each of `new`, which is a number of rows and a shift, the share of `trials` that raise an alarm.
    fn alarms(self, old: usize, new: &[(usize, f64)], trials: usize) -> Vec<f64> {
        let mut alarms = vec![0.0; new.len()];
        for trial in 0..trials {
            let mut rng = Seed::new(old as u64).derive(self.name).nth(trial).rng();
            let drift = fitted(self.draw(old, 0.0, &mut rng), self.algorithm, 3);
            for (alarms, &(rows, shift)) in alarms.iter_mut().zip(new) {
                *alarms += f64::from(!drift(self.draw(rows, shift, &mut rng)).is_empty());
            }
        }
        alarms.into_iter().map(|alarms| alarms / trials as f64).collect()
    }
}

/// Fits the `old` rows, and gives what says how new ones have drifted.
fn fitted(old: Array2<f64>, algorithm: &str, k: usize) -> impl Fn(Array2<f64>) -> Vec<String> + use<> {
    let mut scaled = old.clone();
    let scaling = Preprocessing::fit(&mut scaled, Scale::Standard).unwrap();
    let algorithm = Registry::default().default_algorithm(algorithm).unwrap();
    let mut context = Context::new(if algorithm.takes_k() { k } else { 0 }, Seed::new(1));
    let model = algorithms::fit(&*algorithm, Points::of(&scaled), &mut context).unwrap();
    let old = Dataset::numbered(old, Vec::new());
    let baseline = Baseline::new(&old, &model.labels, Points::of(&scaled), &model.labels);
    move |new| {
        let rows = scaling.transform(&new).unwrap();
        let groups = model.predict(Points::of(&scaled), Points::of(&rows));
        baseline.drift(&Dataset::numbered(new, Vec::new()), &groups, Points::of(&rows))
    }
}

#[test]
fn fresh_draws_seldom_alarm_and_a_real_shift_does() {
    for source in [BLOBS, SKEWED, GRADES] {
        let alarms = source.alarms(300, &[(1, 0.0), (30, 0.0), (1000, 0.0), (300, 2.0)], 100);
        assert!(
            alarms[..3].iter().all(|&share| share <= 0.03) && alarms[3] >= 0.95,
            "{}: {alarms:?}",
            source.name
        );
    }
}

#[test]
fn groups_that_were_fitted_to_few_rows_raise_no_alarm_of_their_own() {
    for source in [Source { columns: 50, ..SKEWED }, Source { algorithm: "gmm", ..SKEWED }] {
        assert!(source.alarms(50, &[(1000, 0.0)], 30)[0] < 0.1);
    }
}

#[test]
fn a_trivial_shift_does_not_alarm_however_many_rows_show_it() {
    let source = Source { columns: 1, ..SKEWED };
    assert_eq!(source.alarms(1_000_000, &[(1_000_000, 0.05), (100_000, 0.4)], 1), [0.0, 1.0]);
}

#[test]
fn a_column_is_described_in_its_own_units() {
    let counting = |from: f64| Array2::from_shape_fn((100, 1), |(row, _)| from + row as f64);
    // The old rows run from 0 to 99, and the new from 40 to 139.
    assert_eq!(
        fitted(counting(0.0), "kmeans", 1)(counting(40.0))[0],
        "`column1` is above 99 in 40.0% of the new rows, against 0.0% of the old. Its median is 89.5, against 49.5."
    );
}

#[test]
fn rows_between_the_groups_are_far_though_no_column_has_moved() {
    let around = |corners: Array2<f64>| {
        Array2::from_shape_fn((200, 2), |(row, column)| corners[[row % 2, column]] + (row / 2) as f64 / 100.0)
    };
    let drift = fitted(around(array![[0.0, 0.0], [9.0, 9.0]]), "kmeans", 2);
    assert_eq!(
        drift(around(array![[0.0, 9.0], [9.0, 0.0]])),
        ["Far from every group lie 100.0% of the new rows, against 0.0% of the old."]
    );
}

#[test]
#[ignore = "it takes minutes, and only prints"]
fn measure() {
    let show =
        |shares: Vec<f64>| Vec::from_iter(shares.iter().map(|it| format!("{:.1}", 100.0 * it))).join(" / ");
    let wide = [NORMAL, SKEWED].map(|source| Source { columns: 50, ..source });
    let others = ["gmm", "hierarchical", "dbscan"]
        .map(|algorithm| [BLOBS, SKEWED].map(|it| Source { algorithm, ..it }));
    println!("False alarms in percent: 50, 300 and 3,000 old rows, each with 1 / 30 / 3,000 new ones");
    for source in [&[BLOBS, SKEWED, HEAVY, GRADES][..], &wide, others.as_flattened()].concat() {
        let cells =
            [50, 300, 3000].map(|old| show(source.alarms(old, &[(1, 0.0), (30, 0.0), (3000, 0.0)], 200)));
        println!("| {} | {} | `{}` | {} |", source.name, source.columns, source.algorithm, cells.join(" | "));
    }
    println!("Alarms in percent with as many new rows as old, and shifts of 0 / 0.1 / 0.3 / 0.5 / 1 / 2");
    for (rows, trials) in [(50, 200), (300, 200), (3000, 200), (1_000_000, 5)] {
        let shifts = [0.0, 0.1, 0.3, 0.5, 1.0, 2.0].map(|shift| (rows, shift));
        println!(
            "| {rows} | {} |",
            [NORMAL, SKEWED].map(|it| show(it.alarms(rows, &shifts, trials))).join(" | ")
        );
    }
}
