//! What the runs of a case depend on. A stored run is reused only while all of it stays the same.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{DatasetInfo, Plan};
use crate::{Error, Result};

impl Plan {
    /// The checksum of each file that an algorithm names, such as a script or starting centres.
    pub fn algorithm_files(&self) -> Result<BTreeMap<PathBuf, String>> {
        let mut named = Vec::new();
        for mut settings in self.settings.iter().cloned() {
            each_text(&mut settings, &mut |text| {
                named.extend(self.files.iter().find(|file| *file == Path::new(text)).cloned());
            });
        }
        named.sort();
        named.dedup();
        let with_checksum = |file: PathBuf| file_checksum(&file).map(|checksum| (file, checksum));
        named.into_iter().filter(|file| file.is_file()).map(with_checksum).collect()
    }

    /// Everything but the executable that decides what a run of `case` records, given the plan's
    /// [`Self::algorithm_files`]. A file counts by its content, so a project can move.
    pub fn identity(&self, case: usize, checksums: &BTreeMap<PathBuf, String>) -> Value {
        // Every field is named, so that whoever adds one must decide whether runs depend on it.
        let Self {
            outline,
            datasets,
            settings,
            traced,
            // These are built from `outline` and `settings`.
            algorithms: _,
            metrics: _,
            // Described runs are never stored, and the store holds each run to the time limit itself.
            described: _,
            cohort: _,
            time_limit: _,
            experiment: _,
            files: _,
        } = self;
        let own = &outline.cases[case];
        let DatasetInfo { name, point, test_rows, columns, checksum, .. } = outline.dataset(case);
        let mut identity = json!({
            "dataset": [name, point, test_rows, columns, checksum, datasets[own.dataset].identity()],
            "algorithm": [outline.algorithm(case), settings[own.algorithm], own.k],
            "scores": [outline.metrics, traced[case]],
        });
        each_text(&mut identity, &mut |text| {
            if let Some(checksum) = checksums.get(Path::new(text)) {
                text.clone_from(checksum);
            }
        });
        identity
    }
}

fn each_text(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, visit)),
        Value::Object(entries) => entries.values_mut().for_each(|entry| each_text(entry, visit)),
        _ => {}
    }
}

/// The first half of a file's BLAKE3 hash.
pub(crate) fn file_checksum(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let read = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    read.map_err(|cause| Error::io("read", path, cause))?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}
