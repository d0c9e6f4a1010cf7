//! What the runs of a case depend on. A stored run is reused only while all of it stays the same.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{DatasetInfo, Experiment, Plan};
use crate::input::Format;
use crate::{Error, Result, checksum};

impl Plan {
    /// The name and checksum of each file that an algorithm depends on, such as a script.
    pub(crate) fn algorithm_files(&self) -> Result<BTreeSet<(String, String)>> {
        named_checksums(self.algorithms.iter().flat_map(|algorithm| algorithm.files()))
    }

    /// For each case, everything apart from the build that decides what its runs record.
    pub(crate) fn identities(&self) -> Result<impl Iterator<Item = Value>> {
        // Every field is named, so that whoever adds one must decide whether runs depend on it.
        let Self {
            outline,
            datasets,
            settings: _,
            traced,
            algorithms: _,
            // The outline names them.
            metrics: _,
            // Runs whose groups are described are never stored, and `Ledger::recall` checks the time limit.
            described: _,
            // `Ledger::recall` checks each stored run against the needs, so a new claim redoes only the runs
            // that lack something.
            needs: _,
            claims: _,
            cohort: _,
            time_limit: _,
            experiment: _,
            files: _,
            // The outline has the checksums of the values that were taken from them.
            sources: _,
        } = self;
        let algorithms =
            Error::collect((0..outline.algorithms.len()).map(|index| self.algorithm_identity(index)))?;
        Ok(outline.cases.iter().enumerate().map(move |(case, own)| {
            let DatasetInfo { name, point, test_rows, columns, checksum, .. } = outline.dataset(case);
            json!({
                "dataset": [name, point, test_rows, columns, checksum, datasets[own.dataset].identity()],
                "algorithm": [outline.algorithm(case), algorithms[own.algorithm], own.k],
                "scores": [outline.metrics, traced[case]],
            })
        }))
    }

    /// An algorithm's parameters, files and installed software. Each path is replaced by its file's checksum,
    /// so that stored runs stay valid when a project is moved.
    fn algorithm_identity(&self, algorithm: usize) -> Result<Value> {
        let mut settings = self.settings[algorithm].clone();
        each_text(&mut settings, &mut |text| {
            if let Some(path) = self.files.iter().find(|file| *file == Path::new(text)) {
                let place = || path.canonicalize().map(|folder| folder.to_string_lossy().into_owned()).ok();
                *text = checksum::of_file(path).ok().or_else(place).unwrap_or_else(|| text.clone());
            }
        });
        let algorithm = &self.algorithms[algorithm];
        Ok(json!([settings, named_checksums(algorithm.files())?, algorithm.installation()]))
    }
}

/// A checksum for each table that `experiment` reads, and for each of the `named` files that is its study's.
/// They tell other data from the same data under other settings. A pipe cannot be read again, and has none.
pub(super) fn sources(experiment: &Experiment, named: &[PathBuf]) -> BTreeSet<String> {
    let mut tables = BTreeSet::new();
    for spec in &experiment.datasets {
        // One file may hold several tables.
        let Format { sheet, variable, member, .. } = &spec.format;
        tables.extend(spec.file.iter().map(|file| (&file.0, json!([sheet, variable, member]).to_string())));
    }
    each_text(&mut json!(experiment.study), &mut |text| {
        tables.extend(named.iter().find(|file| *file == Path::new(text)).map(|file| (file, String::new())));
    });
    let of_table = |(file, part): (&PathBuf, String)| {
        Some(checksum::of((checksum::of_file(file).ok()? + &part).as_bytes()))
    };
    tables.into_iter().filter(|(file, _)| file.is_file()).filter_map(of_table).collect()
}

fn named_checksums(files: impl IntoIterator<Item = PathBuf>) -> Result<BTreeSet<(String, String)>> {
    let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let distinct: BTreeSet<PathBuf> = files.into_iter().collect();
    distinct.iter().map(|file| Ok((name(file), checksum::of_file(file)?))).collect()
}

fn each_text(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, visit)),
        Value::Object(entries) => entries.values_mut().for_each(|entry| each_text(entry, visit)),
        _ => {}
    }
}
