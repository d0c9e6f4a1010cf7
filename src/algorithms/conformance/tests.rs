use std::sync::atomic::{AtomicI32, Ordering};

use serde_json::Value;

use super::*;
use crate::Result;
use crate::algorithms::{Context, Model, built_in};
use crate::catalog::Params;
use crate::numeric::Points;

fn failures(algorithm: &dyn Algorithm, checks: impl IntoIterator<Item = Check>) -> Vec<(Check, String)> {
    let failure = |check: Check| {
        if let Finding::Failed(how) = check.run(algorithm) { Some((check, how)) } else { None }
    };
    checks.into_iter().filter_map(failure).collect()
}

/// No parameters, and then each other word that one parameter takes.
fn settings(schema: &Value) -> Vec<Params> {
    let mut all = vec![Params::new()];
    for (key, parameter) in schema["properties"].as_object().into_iter().flatten() {
        let words = parameter["oneOf"].as_array().into_iter().flatten().map(|form| &form["const"]);
        let others = words.filter(|&word| word.is_string() && *word != parameter["default"]);
        all.extend(others.map(|word| Params::from_iter([(key.clone(), word.clone())])));
    }
    all
}

#[test]
fn every_algorithm_conforms_in_each_of_its_modes() {
    let mut faults = Vec::new();
    for entry in built_in() {
        for params in settings(entry.schema().as_value()) {
            // Some algorithms need a program to run, and some pairs of settings are refused.
            let Ok((mut algorithm, _)) = entry.build(params.clone()) else { continue };
            if algorithm.prepare().is_ok() {
                let checks = Check::ALL
                    .into_iter()
                    .filter(|&check| params.is_empty() || check != Check::SameAtAnyThreads);
                faults.extend(
                    failures(&*algorithm, checks)
                        .into_iter()
                        .map(|fault| format!("{} {params:?}: {fault:?}", entry.name)),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

struct Faulty<F>(F);

impl<F: Fn(Points, usize) -> Vec<i32> + Send + Sync> Algorithm for Faulty<F> {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        Ok(Model::new(self.0(points, context.k)))
    }
}

#[test]
fn faults_are_found_and_named() {
    let fault = |algorithm: &dyn Algorithm, check: Check| {
        failures(algorithm, [check]).pop().map(|(_, how)| how).unwrap_or_default()
    };
    assert!(fault(&Faulty(|_: Points, _| vec![0]), Check::ValidLabels).contains("1 labels for 240 rows"));
    let from_one = Faulty(|points: Points, k| (0..points.len()).map(|row| (row % k + 1) as i32).collect());
    assert!(fault(&from_one, Check::ValidLabels).contains("labels up to 5"));
    assert!(
        fault(&Faulty(|points: Points, _| vec![0; points.len()]), Check::ClearBlobs).contains("was 0.00")
    );
    let second_column =
        Faulty(|points: Points, _| points.rows().map(|row| i32::from(row[1] > 0.0)).collect());
    assert!(fault(&second_column, Check::OneColumn).contains("panicked"));
    let calls = AtomicI32::new(0);
    let restless = Faulty(|points: Points, _| vec![calls.fetch_add(1, Ordering::Relaxed); points.len()]);
    assert!(fault(&restless, Check::SameSeed).contains("differ"));
}
