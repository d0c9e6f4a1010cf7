//! An algorithm's entry → one ready algorithm for each grid point.

use indexmap::IndexSet;
use serde_json::Value;

use super::conform::{Checker, property};
use super::place::At;
use super::spec::AlgorithmSpec;
use super::{AlgorithmInfo, Registry, grid};
use crate::algorithms::Algorithm;
use crate::catalog::{Entry, Params, schema_of};
use crate::structure::K;
use crate::{Error, Result};

/// An algorithm at one grid point.
pub(super) struct Variant {
    pub info: AlgorithmInfo,
    pub algorithm: Box<dyn Algorithm>,
    pub k: Option<K>,
    /// Its `use` and all its parameters.
    pub settings: Value,
}

/// Builds each grid point of `spec`, and fills in its defaults.
pub(super) fn plan(
    spec: &mut AlgorithmSpec,
    registry: &Registry,
    checker: &mut Checker,
    at: At,
) -> Result<Vec<Variant>> {
    let entry = Entry::find(&registry.algorithms, "algorithm", &spec.uses)
        .map_err(|error| at.key("use").blame(error))?;
    let name = spec.name.get_or_insert_with(|| spec.uses.clone()).clone();
    let mut schema = with_k(entry.schema().to_value());
    // A required parameter need not be under `with` if the grid supplies it.
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|key| grid::keys(&spec.grid).all(|varied| key != varied.as_str()));
    }
    fill_default_paths(spec, &schema);
    let checked = checker.check_entries(&mut spec.with, &schema, at.key("with"));
    let points = grid::expand(&mut spec.grid, at.key("grid"), |key, value, key_at, at| {
        checker.check(value, property(&schema, key).map_err(|error| key_at.blame_key(error))?, at)
    });
    let ((), points) = Error::both(checked, points)?;
    if let Some(k) = take_k(&mut spec.with)
        && spec.k.replace(k).is_some()
    {
        return Err(at.key("with").key("k").blame_key(Error::new("`k` is given twice").help("keep one")));
    }
    // In a union of grids, `with` may give the value for those of them that lack the key.
    if let Some(key) = grid::keys(&spec.grid).find(|key| spec.grid.len() == 1 && spec.with.contains_key(*key))
    {
        return Err(at
            .key("with")
            .key(key)
            .blame_key(Error::new(format!("`{key}` is in the grid too")).help("keep one")));
    }

    let (given, mut variants) = (spec.with.clone(), Vec::new());
    let mut refused = IndexSet::new();
    for (point, mut params) in points {
        let k = take_k(&mut params).or(spec.k);
        let blame = |error: Error| at.key("with").blame(error);
        let (mut algorithm, filled) =
            entry.build(given.clone().into_iter().chain(params).collect()).map_err(blame)?;
        let settings = serde_json::json!([entry.name, filled]);
        if let Some(program) = algorithm.starts().filter(|_| !registry.allow_commands) {
            refused.insert(program);
            continue;
        }
        algorithm.prepare().map_err(blame)?;
        if k.is_some() && !algorithm.takes_k() {
            let error = Error::new(format!("`{}` takes no `k`", entry.name))
                .help("it finds the number of clusters itself");
            return Err(at.blame(error));
        }
        // The defaults are written back, so that the saved experiment does not depend on later changes to
        // them.
        let is_fixed = |key: &String| grid::keys(&spec.grid).all(|varied| varied != key);
        spec.with.extend(filled.into_iter().filter(|(key, value)| is_fixed(key) && !holds_nothing(value)));
        let (random, same_bits) = (algorithm.is_random(), algorithm.keeps_bits());
        variants.push(Variant {
            info: AlgorithmInfo { name: name.clone(), point, random, same_bits },
            algorithm,
            k,
            settings,
        });
    }
    // Every grid point's program is shown, since the flag would allow them all.
    let refusal = |program| {
        let help = "a program can do all that you can: if you trust this one, add `--allow-commands`";
        at.key("use").blame(Error::new(format!("`{name}` would run {program}")).help(help))
    };
    Error::gather(refused.into_iter().map(refusal)).map(|()| variants)
}

/// Copies default paths into `with`, so that the checker resolves them against the experiment's folder as it
/// does a path that the user wrote.
fn fill_default_paths(spec: &mut AlgorithmSpec, schema: &Value) {
    for (key, form) in schema["properties"].as_object().into_iter().flatten() {
        let has_default =
            form["format"] == "path" && form["default"].as_str().is_some_and(|it| !it.is_empty());
        let is_given = spec.with.get(key).is_some_and(|value| !value.is_null());
        let is_varied = spec.grid.len() == 1 && spec.grid[0].contains_key(key);
        if has_default && !is_given && !is_varied {
            spec.with.insert(key.clone(), form["default"].clone());
        }
    }
}

/// An algorithm's schema with `k` among its parameters, where users may also write it.
pub(super) fn with_k(mut schema: Value) -> Value {
    schema["properties"]["k"] = schema_of::<AlgorithmSpec>().as_value()["properties"]["k"].clone();
    schema
}

/// Removes `k` from `params`. It reaches a fit through its context, and is no parameter of the algorithm.
fn take_k(params: &mut Params) -> Option<K> {
    serde_json::from_value(params.shift_remove("k")?).ok()
}

/// Whether `value` is `null`, `[]` or `{}`.
pub(super) fn holds_nothing(value: &Value) -> bool {
    value.is_null() || *value == serde_json::json!([]) || *value == serde_json::json!({})
}
