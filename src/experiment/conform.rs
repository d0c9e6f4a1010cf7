//! Validates values against their JSON Schema, to report every mistake at once and at its place.
//!
//! It also converts each scalar to its field's type: a column may be named `2020`, and `value: 0.60` keeps
//! its digits. Only the part of JSON Schema that `schemars` writes is understood.
//!
//! A *form* is one alternative of a schema: a single type, or a single constant such as `auto`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::place::At;
use crate::catalog::{Entry, Params, schema_of};
use crate::{Error, Result};

/// Checks the values of one experiment, and remembers the files that they name.
pub(super) struct Checker<'a> {
    folder: &'a Path,
    /// Each file that was named, as an absolute path.
    pub files: Vec<PathBuf>,
}

impl<'a> Checker<'a> {
    /// Files are found from `folder`.
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, files: Vec::new() }
    }

    /// Checks `value`, changes its scalars to the types wanted, and makes its paths absolute.
    pub fn check(&mut self, value: &mut Value, schema: &Value, at: At) -> Result<()> {
        let mut forms = Vec::new();
        collect_forms(schema, &mut forms);
        let mut first_fault = None;
        // The first form that accepts the value wins. Each is tried on a copy, since checking converts it.
        for form in forms.iter().filter(|form| form.get("const").is_none_or(|word| word == value)) {
            let Some(mut typed) = as_type(value, form, at) else { continue };
            match self.check_form(&mut typed, form, at).and_then(|()| check_bounds(&typed, schema, at)) {
                Ok(()) => {
                    *value = typed;
                    return Ok(());
                }
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        Err(first_fault.unwrap_or_else(|| at.blame(mismatch(value, &forms, at.name))))
    }

    fn check_form(&mut self, value: &mut Value, form: &Value, at: At) -> Result<()> {
        check_bounds(value, form, at)?;
        match value {
            Value::Object(entries) => self.check_entries(entries, form, at),
            Value::Array(items) => {
                let check = |(index, item)| self.check(item, &form["items"], at.item(index)).err();
                Error::gather(items.iter_mut().enumerate().filter_map(check))
            }
            Value::String(text) if form["format"] == "path" => {
                let path = resolve(self.folder, Path::new(text));
                let path =
                    std::path::absolute(&path).map_err(|cause| at.blame(Error::io("find", &path, cause)))?;
                *text = path.to_string_lossy().into_owned();
                self.files.push(path);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::check`], for a map such as the parameters under a `with`.
    pub fn check_entries(&mut self, entries: &mut Map<String, Value>, form: &Value, at: At) -> Result<()> {
        let mut faults = Vec::new();
        let mut has_unknown_key = false;
        for (key, value) in entries.iter_mut() {
            match property(form, key) {
                Ok(_) if value.is_null() => {}
                Ok(schema) => faults.extend(self.check(value, schema, at.key(key)).err()),
                Err(unknown) => {
                    has_unknown_key = true;
                    faults.push(at.key(key).blame_key(unknown));
                }
            }
        }
        // A field with nothing after it takes its default.
        entries.retain(|key, value| !(value.is_null() && form["properties"].get(key).is_some()));
        let required = form["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        // An unknown key is most likely the missing one, misspelt.
        for key in required.filter(|key| !has_unknown_key && !entries.contains_key(*key)) {
            faults.push(at.blame(Error::new(format!("`{key}` is missing here"))));
        }
        Error::gather(faults)
    }
}

/// `path`, taken as relative to `folder`. A leading `..` is resolved, so that a saved experiment's paths do
/// not lead through the results folder that it was read from.
fn resolve(folder: &Path, path: &Path) -> PathBuf {
    // Windows resolves `..` in making a path absolute, and no glob can start with its canonical paths.
    if cfg!(windows) {
        return folder.join(path);
    }
    let up: PathBuf = path.iter().take_while(|part| *part == "..").collect();
    match (folder.join(&up).canonicalize(), path.strip_prefix(&up)) {
        (Ok(above), Ok(rest)) if path.starts_with("..") => above.join(rest),
        _ => folder.join(path),
    }
}

/// A `T` from `params` that come from no file.
pub fn checked<T: DeserializeOwned + JsonSchema>(mut params: Params) -> Result<T> {
    Checker::new(Path::new("")).check_entries(&mut params, schema_of::<T>().as_value(), At::nowhere())?;
    serde_json::from_value(params.into()).map_err(|cause| Error::new(cause.to_string()))
}

/// What `entry` builds from `params` that come from no file.
pub fn build_checked<T: ?Sized + 'static>(entry: &Entry<T>, mut params: Params) -> Result<Box<T>> {
    Checker::new(Path::new("")).check_entries(&mut params, entry.schema().as_value(), At::nowhere())?;
    Ok(entry.build(params)?.0)
}

/// The schema of the value under `key` in a map of this `form`.
pub(super) fn property<'s>(form: &'s Value, key: &str) -> Result<&'s Value> {
    match (form["properties"].get(key), &form["additionalProperties"]) {
        (None, Value::Bool(false)) => {
            Err(Error::unknown("key", key, form["properties"].as_object().into_iter().flat_map(Map::keys)))
        }
        (own, others) => Ok(own.unwrap_or(others)),
    }
}

/// Flattens a schema's alternatives into forms that each have one type, or are one word.
pub(super) fn collect_forms(schema: &Value, forms: &mut Vec<Value>) {
    let with = |key: &str, value: &Value| {
        let mut form = schema.clone();
        form[key] = value.clone();
        form
    };
    if let Some(options) = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        options.iter().for_each(|option| collect_forms(option, forms));
    } else if let Some(words) = schema["enum"].as_array() {
        forms.extend(words.iter().map(|word| serde_json::json!({ "const": word })));
    } else if let Some(types) = schema["type"].as_array() {
        forms.extend(types.iter().map(|name| with("type", name)));
    } else {
        forms.push(schema.clone());
    }
}

/// `value` as the type of `form`, if it can be read so.
fn as_type(value: &Value, form: &Value, at: At) -> Option<Value> {
    // Above this, an `f64` no longer holds every whole number.
    const EXACT_WHOLE: f64 = (1u64 << 53) as f64;
    match (form["type"].as_str(), value) {
        (Some("string"), Value::Number(_) | Value::Bool(_)) => {
            Some(at.text().unwrap_or_else(|| value.to_string()).into())
        }
        (Some("integer"), Value::Number(number)) if number.is_f64() => number
            .as_f64()
            .filter(|number| number.fract() == 0.0 && number.abs() < EXACT_WHOLE)
            .map(|whole| (whole as i64).into()),
        (Some("integer" | "number" | "boolean"), Value::String(text)) => {
            let parsed =
                text.trim().to_lowercase().parse::<Value>().ok().filter(|parsed| !parsed.is_string())?;
            as_type(&parsed, form, at)
        }
        (None, _)
        | (Some("string"), Value::String(_))
        | (Some("integer" | "number"), Value::Number(_))
        | (Some("boolean"), Value::Bool(_))
        | (Some("array"), Value::Array(_))
        | (Some("object"), Value::Object(_))
        | (Some("null"), Value::Null) => Some(value.clone()),
        _ => None,
    }
}

fn check_bounds(value: &Value, schema: &Value, at: At) -> Result<()> {
    type Holds = fn(&f64, &f64) -> bool;
    const BOUNDS: [(&str, &str, Holds); 4] = [
        ("minimum", "at least", f64::ge),
        ("exclusiveMinimum", "above", f64::gt),
        ("maximum", "at most", f64::le),
        ("exclusiveMaximum", "below", f64::lt),
    ];
    for (keyword, words, holds) in BOUNDS {
        if let (Some(number), Some(bound)) = (value.as_f64(), schema[keyword].as_f64())
            && !holds(&number, &bound)
        {
            return Err(at.blame(Error::new(format!("`{}` must be {words} {bound}, not {value}", at.name))));
        }
    }
    if value.as_array().is_some_and(Vec::is_empty) && schema["minItems"].as_u64() > Some(0) {
        return Err(at.blame(Error::new(format!("`{}` is an empty list", at.name))));
    }
    Ok(())
}

/// What a form accepts, in words. Nothing for `null`, which only means that a key may be left out.
pub(super) fn describe(form: &Value) -> Option<String> {
    if let Some(word) = form.get("const") {
        return word.as_str().map(|word| format!("`{word}`"));
    }
    let words = match form["type"].as_str()? {
        "string" if form["format"] == "path" => "a file",
        "string" => "text",
        "integer" => "a whole number",
        "number" => "a number",
        "boolean" => "`true` or `false`",
        "array" => "a list",
        "object" => "a map of keys and values",
        _ => return None,
    };
    Some(words.to_owned())
}

/// The error for a value that has none of the `forms`.
fn mismatch(value: &Value, forms: &[Value], key: &str) -> Error {
    let words: Vec<&str> = forms.iter().filter_map(|form| form["const"].as_str()).collect();
    let expected: Vec<String> = forms.iter().filter_map(describe).collect();
    let found = match value {
        Value::String(text) if words.len() == expected.len() => return Error::unknown(key, text, words),
        Value::String(text) => format!("`{text}`"),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "a map".to_owned(),
        Value::Null => "nothing".to_owned(),
        other => format!("`{other}`"),
    };
    let subject = if key.is_empty() { "an experiment".to_owned() } else { format!("`{key}`") };
    Error::new(format!("{subject} takes {}, not {found}", expected.join(" or ")))
}
