//! The files of a user's program, so that an edit to any of them drops its stored runs.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

/// The files in `folder` that a word of a command line names: by path, as `--option=path`, or as a module.
pub fn named_by(word: &str, folder: &Path) -> Vec<PathBuf> {
    let paths = [word, word.split_once('=').map_or("", |(_, value)| value)].map(|path| folder.join(path));
    paths.into_iter().find(|path| path.is_file()).map_or_else(|| module(word, folder), |file| vec![file])
}

/// The files of the Python module or package in `folder` with which the dotted `name` starts.
pub fn module(name: &str, folder: &Path) -> Vec<PathBuf> {
    let first = name.trim_start_matches('.').split('.').next().unwrap_or_default();
    if first.is_empty() || !first.chars().all(is_in_name) {
        return Vec::new();
    }
    let base = glob::Pattern::escape(&folder.join(first).to_string_lossy());
    let patterns = [format!("{base}.py"), format!("{base}/**/*.py")];
    patterns.iter().filter_map(|pattern| glob::glob(pattern).ok()).flatten().flatten().collect()
}

/// `files`, and the modules beside them that the Python files among them import, however indirectly.
pub fn with_imports(files: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut found: IndexSet<PathBuf> = files.collect();
    let mut next = 0;
    while let Some(file) = found.get_index(next).cloned() {
        next += 1;
        if let Some(folder) = file.parent().filter(|_| file.extension().is_some_and(|it| it == "py")) {
            let source = std::fs::read(&file).unwrap_or_default();
            found.extend(imported(&String::from_utf8_lossy(&source)).flat_map(|name| module(name, folder)));
        }
    }
    found.into_iter().collect()
}

/// Every word on a line that imports. One too many costs at most a needless rerun.
fn imported(source: &str) -> impl Iterator<Item = &str> {
    let words = |line| str::split(line, |c| !(is_in_name(c) || c == '.'));
    source.lines().map(words).filter(|words| words.clone().any(|word| word == "import")).flatten()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_brings_what_it_imports_and_no_more() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::create_dir(path("kit")).unwrap();
        for (name, source) in [
            ("mine.py", "import numpy, steps\nrival = 1\n"),
            ("steps.py", "import mine\ndef go():\n    from kit.moves import hop\n"),
            ("kit/moves.py", ""),
            ("rival.py", ""),
        ] {
            std::fs::write(path(name), source).unwrap();
        }
        for word in ["mine.py", "--file=mine.py", "mine"] {
            let found = with_imports(named_by(word, folder.path()).into_iter());
            assert_eq!(found, ["mine.py", "steps.py", "kit/moves.py"].map(path));
        }
        assert!(named_by("python3", folder.path()).is_empty());
    }
}
