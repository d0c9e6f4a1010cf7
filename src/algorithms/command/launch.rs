//! How a program is started.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::checksum;

const LIST_PACKAGES: &str = include_str!("../../../scripts/packages.py");

/// How a process is started.
#[derive(Default, PartialEq)]
pub struct Launch {
    pub program: String,
    pub args: Vec<OsString>,
    pub folder: PathBuf,
    /// Whether `program` is a Python interpreter, to be given our worker before `args`.
    pub is_python_worker: bool,
}

impl Launch {
    /// The program as the system should look for it: a path from the folder, or a bare name on the PATH.
    pub fn executable(&self) -> PathBuf {
        let program = Path::new(&self.program);
        if self.program.contains(std::path::is_separator) {
            self.folder.join(program)
        } else {
            program.into()
        }
    }

    /// Text that changes when the program is upgraded, or for Python any of its packages.
    /// A program that cannot start has none, and its runs say why.
    pub fn installation(&self) -> Option<String> {
        let executable = self.executable();
        if self.is_python_worker || executable.file_name()?.to_string_lossy().starts_with("python") {
            let listed =
                Command::new(executable).args(["-c", LIST_PACKAGES]).current_dir(&self.folder).output();
            return Some(checksum::of(&listed.ok()?.stdout));
        }
        let folders = std::env::var_os("PATH")?;
        let places = std::env::split_paths(&folders).map(|folder| folder.join(&executable));
        let mut files =
            places.flat_map(|path| [path.with_added_extension(std::env::consts::EXE_EXTENSION), path]);
        files.find_map(|file| checksum::of_file(&file).ok())
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let args = self.args.iter().map(|arg| arg.to_string_lossy().into_owned());
        // Quoted and escaped, so that a word cannot pass for several, or hide behind a control character.
        let show = |word: String| {
            let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,+".contains(c);
            if !word.is_empty() && word.chars().all(is_plain) { word } else { format!("{word:?}") }
        };
        let words: Vec<String> = [self.program.clone()].into_iter().chain(args).map(show).collect();
        write!(out, "`{}` in {}", words.join(" "), self.folder.display())
    }
}
