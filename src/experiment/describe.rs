//! The registry described: for people as reference entries, and for editors as a JSON Schema.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::algorithms::with_k;
use super::conform::{collect_forms, describe};
use super::{Experiment, Registry};
use crate::catalog::{Entry, schema_of};
use crate::metrics::Metric;

/// What there is to know of one algorithm, metric, dataset or study.
#[derive(Debug, Clone)]
pub struct Reference {
    /// The name that experiments use.
    pub name: &'static str,
    /// Its description. The first paragraph is one line.
    pub paragraphs: Vec<String>,
    /// A row for each parameter, under [`Self::COLUMNS`].
    pub parameters: Vec<[String; 4]>,
}

impl Reference {
    /// What is said of each parameter.
    pub const COLUMNS: [&str; 4] = ["parameter", "takes", "default", "meaning"];

    fn of<T: ?Sized + 'static>(entry: &Entry<T>) -> Self {
        let schema = entry.schema().to_value();
        let parameters = schema["properties"].as_object().into_iter().flatten().map(parameter).collect();
        Self { name: entry.name, paragraphs: paragraphs(&schema), parameters }
    }

    fn of_metric(metric: &Metric) -> Self {
        let needs = if metric.needs_truth { " It needs true classes." } else { "" };
        let paragraphs = vec![format!("{}; {} is better.{needs}", metric.about, metric.better.name())];
        Self { name: metric.name, paragraphs, parameters: Vec::new() }
    }
}

/// A parameter that names a file, or several.
pub struct FileKey {
    pub key: String,
    pub takes_several: bool,
    pub about: String,
}

/// Those parameters of `entry` that name files.
pub fn file_keys<T: ?Sized + 'static>(entry: &Entry<T>) -> Vec<FileKey> {
    let file_key = |(key, schema): (&String, &Value)| {
        let mut forms = Vec::new();
        collect_forms(schema, &mut forms);
        let takes_several = forms.iter().any(|form| form["type"] == "array");
        let is_file = forms.iter().any(|form| form["format"] == "path");
        is_file.then(|| FileKey { key: key.clone(), takes_several, about: paragraphs(schema).join(" ") })
    };
    entry.schema().as_value()["properties"].as_object().into_iter().flatten().filter_map(file_key).collect()
}

fn paragraphs(schema: &Value) -> Vec<String> {
    let text = schema["description"].as_str().unwrap_or_default();
    text.split("\n\n").filter(|text| !text.is_empty()).map(|text| text.replace('\n', " ")).collect()
}

fn parameter((name, schema): (&String, &Value)) -> [String; 4] {
    let mut forms = Vec::new();
    collect_forms(schema, &mut forms);
    let takes: Vec<String> = forms.iter().filter_map(describe).collect();
    let default = match &schema["default"] {
        Value::String(word) => format!("`{word}`"),
        Value::Number(number) => format!("`{}`", number.as_f64().unwrap_or_default()),
        Value::Bool(flag) => format!("`{flag}`"),
        _ => String::new(),
    };
    let choices = forms
        .iter()
        .filter_map(|form| Some(format!("`{}`: {}", form["const"].as_str()?, paragraphs(form).pop()?)));
    let meaning: Vec<String> = paragraphs(schema).into_iter().chain(choices).collect();
    [format!("`{name}`"), takes.join(", "), default, meaning.join(" ")]
}

impl Registry {
    /// A reference entry for everything, by kind.
    pub(crate) fn references(&self) -> IndexMap<&'static str, Vec<Reference>> {
        IndexMap::from([
            ("algorithms", self.algorithms.iter().map(Reference::of).collect()),
            ("metrics", self.metrics.iter().map(Reference::of_metric).collect()),
            ("datasets", self.datasets.iter().map(Reference::of).collect()),
            ("studies", self.studies.iter().map(Reference::of).collect()),
        ])
    }

    /// The JSON Schema of experiment files, in which each `use` brings its own parameters.
    pub(crate) fn schema(&self) -> Value {
        let mut schema = schema_of::<Experiment>().to_value();
        let keys = &mut schema["properties"];
        add_use_rules(&mut keys["algorithms"]["items"], &self.algorithms, with_k);
        add_use_rules(&mut keys["datasets"]["items"], &self.datasets, |params| params);
        add_use_rules(&mut keys["study"], &self.studies, |params| params);
        // A dataset may also be a study's table, which has no fixed name.
        keys["algorithms"]["items"]["properties"]["use"]["enum"] =
            self.algorithms.iter().map(|entry| entry.name).collect();
        keys["metrics"]["items"]["enum"] = self.metric_names().collect();
        // A printed table gives each cell its row and column.
        keys["claims"]["items"]["properties"]["cell"]["required"] = json!(["table"]);
        widen_strings(&mut schema);
        schema
    }
}

/// Adds to the schema of an `item` one rule for each of `entries`: if `use` names it, `with` has its
/// parameters.
fn add_use_rules<T: ?Sized + 'static>(item: &mut Value, entries: &[Entry<T>], extend: fn(Value) -> Value) {
    let rule = |entry: &Entry<T>| {
        let mut params = extend(entry.schema().to_value());
        // A required parameter may be in the grid instead.
        params
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|key, _| key != "$schema" && key != "required"));
        json!({ "if": { "properties": { "use": { "const": entry.name } }, "required": ["use"] }, "then": { "properties": { "with": params } } })
    };
    item["properties"]["use"]["examples"] = entries.iter().map(|entry| entry.name).collect();
    item["allOf"] = entries.iter().map(rule).chain([json!({})]).collect();
}

/// Lets a number or a boolean stand wherever the schema wants a string, since the planner converts those.
fn widen_strings(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(widen_strings),
        Value::Object(keys) => {
            keys.values_mut().for_each(widen_strings);
            if let Some(types) =
                keys.get_mut("type").filter(|types| **types == "string" || types[0] == "string")
            {
                *types = json!(["string", "number", "boolean", "null"]);
            }
        }
        _ => {}
    }
}
