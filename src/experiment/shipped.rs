//! The experiments that are built into the binary, and what an EXPERIMENT argument resolves to.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::Source;
use crate::{Error, Result};

/// The shipped experiments. `build.rs` has them embedded again when the folder changes.
static PAPERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/experiments/papers");
/// The name that stands for all of them.
const ALL_PAPERS: &str = "papers";

/// The name and the text of each shipped experiment, by name.
fn shipped() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = PAPERS.files().filter(|file| is_yaml(file.path()));
    files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

impl Source {
    /// The experiments that `path` stands for: a file, the YAML files in a folder, or else a shipped one.
    pub fn all_of(path: &Path) -> Result<Vec<Self>> {
        let files = if path.is_dir() {
            yaml_files(path)?
        } else {
            path.exists().then(|| path.to_owned()).into_iter().collect()
        };
        let named = shipped().filter(|(name, _)| path == Path::new(name) || path == Path::new(ALL_PAPERS));
        let sources = match files.is_empty() {
            true => Error::collect(named.map(|(name, text)| Self::parse(Path::new(name), text)))?,
            false => Error::collect(files.iter().map(|file| Self::read(file)))?,
        };
        match sources.is_empty() {
            false => Ok(sources),
            true if path.is_dir() => Err(Error::new(format!("{} holds no .yaml file", path.display()))),
            true => {
                let names = shipped().map(|(name, _)| name).collect::<Vec<_>>().join("`, `");
                let help = format!("the shipped experiments are `{names}`, and `{ALL_PAPERS}` for all");
                Err(Error::new(format!("there is no file or folder {}", path.display())).help(help))
            }
        }
    }
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
}

fn yaml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(|cause| Error::io("read", folder, cause))?;
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|file| is_yaml(file)).collect();
    files.sort();
    Ok(files)
}
