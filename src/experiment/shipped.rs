//! The experiments that are built into the binary, and the files that a user's word stands for.

use std::path::{Path, PathBuf};

use super::Source;
use crate::{Error, Result};

/// The name that stands for all of [`PAPERS`].
const ALL_PAPERS: &str = "papers";

const PAPERS: [(&str, &str); 4] = [
    ("balance-scale", include_str!("../../experiments/papers/balance-scale.yaml")),
    ("campus", include_str!("../../experiments/papers/campus.yaml")),
    ("library", include_str!("../../experiments/papers/library.yaml")),
    ("survey", include_str!("../../experiments/papers/survey.yaml")),
];

impl Source {
    /// The experiments that `path` stands for: a file, the YAML files in a folder, or else a shipped one.
    pub fn all_of(path: &Path) -> Result<Vec<Self>> {
        let files = if path.is_dir() {
            yaml_files(path)?
        } else {
            path.exists().then(|| path.to_owned()).into_iter().collect()
        };
        let shipped =
            PAPERS.iter().filter(|(name, _)| path == Path::new(name) || path == Path::new(ALL_PAPERS));
        let sources = match files.is_empty() {
            true => Error::collect(shipped.map(|(name, text)| Self::parse(Path::new(name), text)))?,
            false => Error::collect(files.iter().map(|file| Self::read(file)))?,
        };
        match sources.is_empty() {
            false => Ok(sources),
            true if path.is_dir() => Err(Error::new(format!("{} holds no .yaml file", path.display()))),
            true => {
                let names = PAPERS.map(|(name, _)| name).join("`, `");
                let help = format!("the shipped experiments are `{names}`, and `{ALL_PAPERS}` for all");
                Err(Error::new(format!("there is no file or folder {}", path.display())).help(help))
            }
        }
    }
}

fn yaml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_yaml = |file: &PathBuf| {
        file.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
    };
    let entries = folder.read_dir().map_err(|cause| Error::io("read", folder, cause))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_yaml).collect();
    files.sort();
    Ok(files)
}
