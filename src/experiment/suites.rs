//! One entry that stands for many files: a glob, or the folder of a benchmark suite.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::spec::DatasetSpec;
use crate::catalog::FilePath;
use crate::{Error, Result};

/// What counts as a dataset in a folder. A bare `.data` may be anything, so it needs a glob.
const IN_A_FOLDER: [&str; 3] = ["**/*.data.gz", "**/*.arff", "**/*.arff.gz"];

/// `spec` itself, or one entry for each file that it stands for, named by the part that varies.
pub(super) fn expand(spec: &DatasetSpec) -> Result<Vec<DatasetSpec>> {
    let Some((base, files)) = spec.file.as_ref().map(|file| members(&file.0)).transpose()?.flatten() else {
        return Ok(vec![with_labelings(spec.clone())]);
    };
    let entry = |path: PathBuf| {
        let own = stem(path.strip_prefix(base).unwrap_or(&path));
        let name = spec.name.as_ref().map_or_else(|| own.clone(), |name| format!("{name}/{own}"));
        with_labelings(DatasetSpec { name: Some(name), file: Some(FilePath(path)), ..spec.clone() })
    };
    Ok(files.into_iter().map(entry).collect())
}

/// The base folder and the files of a glob or a folder. Nothing, if `path` is just one file's name.
fn members(path: &Path) -> Result<Option<(&Path, Vec<PathBuf>)>> {
    // The folders that exist are literal, whatever characters their names have.
    let base = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    let rest = path.strip_prefix(base).unwrap_or(path).to_string_lossy();
    let (patterns, fault) = if path.is_dir() {
        (&IN_A_FOLDER[..], "there is no .data.gz or .arff file under")
    } else if !path.exists() && rest.contains(['*', '?', '[']) {
        (&[&*rest][..], "no file matches")
    } else {
        return Ok(None);
    };
    let mut files = Error::collect(patterns.iter().map(|pattern| matches(base, pattern)))?.concat();
    files.sort();
    // A wide pattern such as `*.gz` also matches the labelings.
    let mut labelings: Vec<PathBuf> = files.iter().flat_map(|file| labelings(file)).collect();
    labelings.sort();
    files.retain(|file| labelings.binary_search(file).is_err());
    if files.is_empty() {
        return Err(Error::new(format!("{fault} {}", path.display())));
    }
    Ok(Some((base, files)))
}

/// The files under `base` that match. As in a shell, hidden ones do not: archives from a Mac are full of them.
fn matches(base: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let whole = PathBuf::from(Pattern::escape(&base.to_string_lossy())).join(pattern);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|cause| Error::new(format!("bad glob: {}", cause.msg)))?;
    let found = found.map(|path| path.map_err(|cause| Error::io("read", cause.path(), cause.error())));
    Ok(Error::collect(found)?.into_iter().filter(|path| path.is_file()).collect())
}

/// `spec` with the labelings that lie beside its file, unless it names its own. Their label 0 is noise.
fn with_labelings(mut spec: DatasetSpec) -> DatasetSpec {
    if let Some(file) = spec.file.as_ref().filter(|_| spec.label.is_none() && spec.labels.is_empty()) {
        spec.labels = labelings(&file.0).into_iter().map(FilePath).collect();
        if !spec.labels.is_empty() {
            spec.noise_label.get_or_insert_with(|| "0".to_owned());
        }
    }
    spec
}

/// In Gagolewski's layout, `X.data.gz` has `X.labels0.gz`, `X.labels1.gz` and so on. Any may be unpacked.
fn labelings(data: &Path) -> Vec<PathBuf> {
    let name = data.file_name().unwrap_or_default().to_string_lossy();
    let Some(set) = name.strip_suffix(".gz").unwrap_or(&name).strip_suffix(".data") else {
        return Vec::new();
    };
    let find = |number: usize| {
        let spellings =
            [".gz", ""].map(|packed| data.with_file_name(format!("{set}.labels{number}{packed}")));
        spellings.into_iter().find(|path| path.is_file())
    };
    (0..).map_while(find).collect()
}

/// A path without its extension, or its two if the last is `.gz`, and with `/` between its parts.
pub fn stem(path: &Path) -> String {
    let unpacked = if path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz")) {
        &path.with_extension("")
    } else {
        path
    };
    let parts: Vec<_> =
        unpacked.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
    parts.join("/")
}
