//! A plan → the experiment file that repeats it.

use std::path::Path;

use serde_json::Value;

use super::Plan;
use super::algorithms::holds_nothing;
use crate::{Error, Result};

impl Plan {
    /// The experiment with every default filled in, as YAML to be saved in `folder`.
    ///
    /// A file's path is relative if both it and `folder` are under the current folder, so that a
    /// project can move as a whole. Otherwise it is absolute, so that the results can move alone.
    pub(crate) fn to_yaml(&self, folder: &Path) -> Result<String> {
        let here = std::env::current_dir().unwrap_or_default();
        // How many levels `folder` lies below the current folder, if it does.
        let depth = here
            .join(folder)
            .strip_prefix(&here)
            .ok()
            .filter(|within| within.iter().all(|part| part != ".."))
            .map(|within| within.iter().filter(|part| *part != ".").count());
        let relocate = |text: &str| {
            let within = Path::new(text)
                .strip_prefix(&here)
                .ok()
                .filter(|_| self.files.iter().any(|file| file == Path::new(text)))?;
            // With `/` on every system, so that the results can move to another.
            let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
            Some("../".repeat(depth?) + &parts.join("/"))
        };
        let mut value = serde_json::to_value(&self.experiment).expect("an experiment is plain data");
        let mut written = value["algorithms"].clone();
        tidy(&mut value, &relocate, false);
        // An algorithm's `with` keeps its empty values: to an external program, `null` differs from a missing
        // key.
        tidy(&mut written, &relocate, true);
        for (index, spec) in self.experiment.algorithms.iter().enumerate() {
            if !spec.with.is_empty() {
                value["algorithms"][index]["with"] = written[index]["with"].take();
            }
        }
        serde_saphyr::to_string(&value)
            .map_err(|cause| Error::new(format!("cannot write the experiment: {cause}")))
    }
}

/// Rewrites each string for which `relocate` gives a new path. Unless it `keeps_keys`, it also drops the keys
/// whose values are empty.
fn tidy(value: &mut Value, relocate: &dyn Fn(&str) -> Option<String>, keeps_keys: bool) {
    match value {
        Value::String(text) => *text = relocate(text).unwrap_or_else(|| text.clone()),
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, relocate, keeps_keys)),
        Value::Object(entries) => entries.retain(|_, value| {
            tidy(value, relocate, keeps_keys);
            keeps_keys || !holds_nothing(value)
        }),
        _ => {}
    }
}
