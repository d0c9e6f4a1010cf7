//! A scratch folder in which to run the command.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

/// A line of a CSV file, by column.
pub type Row = BTreeMap<String, String>;

/// An empty folder, deleted after the test.
pub struct Sandbox(TempDir);

/// What a command printed, and its exit status.
#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A path within the repository.
pub fn shipped(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).to_string_lossy().into_owned()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("`{column}` is not a number in {row:?}"))
}

pub fn gzip(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Three groups of 30 rows, two of them side by side, so that k-means has one good optimum and one bad.
pub fn lumpy_table() -> String {
    let row = |row: u32| {
        let (class, jitter) = (row % 3, |step: u32| f64::from(row * row * step % 101) / 50.0);
        format!("{:.2},{:.2},c{class}\n", [0.0, 8.0, 10.0][class as usize] + jitter(37), jitter(53))
    };
    format!("x,y,class\n{}", (0..90).map(row).collect::<String>())
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(self.read(name).as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// A column of `claims.csv` in the results `out`.
    pub fn claims(&self, out: &str, column: &str) -> Vec<String> {
        self.rows(&format!("{out}/claims.csv")).iter().map(|row| row[column].clone()).collect()
    }

    /// The command, to be run in this folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_recluster"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Runs the command, which must exit with `status`.
    #[track_caller]
    pub fn exits(&self, status: i32, args: &[&str]) -> Output {
        Output::of(&mut self.command(args)).with_status(status)
    }

    /// Runs the command, which must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Output {
        self.exits(0, args)
    }

    /// Runs an experiment, which must succeed, into the folder `out`.
    #[track_caller]
    pub fn run(&self, yaml: &str, out: &str) -> Output {
        self.write("experiment.yaml", yaml).ok(&["run", "experiment.yaml", "--out", out])
    }

    /// The error for an experiment that must be refused before any work.
    #[track_caller]
    pub fn refusal(&self, yaml: &str) -> String {
        let output =
            self.write("experiment.yaml", yaml).exits(2, &["run", "experiment.yaml", "--out", "refused"]);
        assert!(!self.path("refused").exists(), "a refused experiment left a folder");
        output.stderr
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }
}

/// Asserts that `text` has each of `parts`, wherever its lines were wrapped.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(unwrapped(text).contains(&unwrapped(part)), "no `{part}` in:\n{text}");
    }
}
