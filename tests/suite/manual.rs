//! Follows each page of the manual as a reader would, from top to bottom in an empty folder.
//!
//! | A block | Is |
//! |---|---|
//! | After "Save this as `FILE`:" or "add this to `FILE`:" | Written there. A later block must use it |
//! | `sh` | Run, with only `recluster` on the PATH. A command in [`IN_CI`] is left to CI |
//! | `yaml` | Run as an experiment. One that names no data is added to the page's first |
//! | `text` | An excerpt of what the last commands printed: each line must be there, apart from spacing |
//! | `json` | Parsed, line by line |
//! | Anything else | A failure |
//!
//! The words "another empty folder" start one.
#![cfg(unix)]

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs, iter};

use crate::docs::{page, pages};
use crate::support::{Output, Sandbox, gzip, number, shipped};

const EXTENDING: &str = "docs/extending.md";
const SLURM: &str = "docs/slurm.md";
const STUDENT: &str = "docs/tutorials/student.md";

/// Commands that need the checkout or a release build, each with the script in which it starts a line.
/// There the slow ones take further arguments that make them quick.
const IN_CI: [(&str, &str); 6] = [
    ("cargo run --release -- run experiments/papers", ".ci/run"),
    ("cargo test", ".ci/run"),
    ("cargo bench", ".ci/run"),
    ("python3 scripts/peers", ".ci/run"),
    ("cargo install --locked --path .", "scripts/check-install"),
    ("recluster run papers", "scripts/check-install"),
];

struct Block {
    /// The text since the block before, on one line.
    lead: String,
    language: String,
    body: String,
}

impl Block {
    /// The file that the reader is told to put this in, and whether it goes after what is there.
    fn destination(&self) -> Option<(&str, bool)> {
        let (words, file) = self.lead.strip_suffix("`:")?.rsplit_once(" `")?;
        let is_added = words.ends_with("add this to");
        (is_added || words.ends_with("Save this as")).then_some((file, is_added))
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn blocks(name: &str) -> Vec<Block> {
    let text = page(name).replace("~~~", "```");
    let parts: Vec<&str> = text.split("```").collect();
    assert!(parts.len() % 2 == 1, "{name} leaves a block open");
    let block = |pair: &[&str]| {
        let (language, body) = pair[1].split_once('\n').unwrap();
        Block { lead: one_line(pair[0]), language: language.to_owned(), body: body.to_owned() }
    };
    parts.chunks_exact(2).map(block).collect()
}

/// One who works through a page.
struct Reader<'a> {
    page: &'a str,
    folder: Sandbox,
    /// The PATH: the executable's folder, and then any other tools.
    path: OsString,
    first_experiment: Option<String>,
    /// Files that were written, and that no block has used since.
    unused: Vec<String>,
    /// Both output streams of the last commands, on one line.
    printed: String,
}

impl<'a> Reader<'a> {
    fn new(page: &'a str, tools: OsString) -> Self {
        let own = Path::new(env!("CARGO_BIN_EXE_recluster")).parent().unwrap().to_owned();
        let path = env::join_paths(iter::once(own).chain(env::split_paths(&tools))).unwrap();
        let folder = Sandbox::new();
        match page {
            "docs/papers.md" => stand_in_for_the_contest(&folder),
            "docs/ranking.md" => stand_in_for_the_suite(&folder),
            _ => {}
        }
        Self { page, folder, path, first_experiment: None, unused: Vec::new(), printed: String::new() }
    }

    /// Follows the page, and gives the folders that it worked in.
    fn follow(mut self) -> Vec<Sandbox> {
        let mut folders = Vec::new();
        for block in blocks(self.page) {
            if block.lead.contains("another empty folder") {
                folders.push(std::mem::replace(&mut self.folder, Sandbox::new()));
            }
            match (block.destination(), block.language.as_str()) {
                (Some((file, is_added)), _) => self.save(file, is_added, &block.body),
                (None, "sh") => self.run_commands(&block.body),
                (None, "yaml") => self.run_experiment(&block.body),
                (None, "text") => self.check_printed(&block.body),
                (None, "json") => {
                    block.body.lines().for_each(|line| _ = line.parse::<serde_json::Value>().unwrap());
                }
                _ => panic!("{} does not say what to do with:\n{}", self.page, block.body),
            }
        }
        assert!(self.unused.is_empty(), "{} never uses {:?}", self.page, self.unused);
        folders.push(self.folder);
        folders
    }

    fn save(&mut self, file: &str, is_added: bool, body: &str) {
        let before = if is_added { self.folder.read(file) } else { String::new() };
        self.folder.write(file, before + body);
        self.unused.push(file.to_owned());
    }

    fn run_commands(&mut self, body: &str) {
        let is_in_ci = |line: &str| {
            let command = line.split(" #").next().unwrap().trim_end();
            command == ".ci/run" || IN_CI.iter().any(|(listed, _)| command == *listed)
        };
        let script: Vec<&str> = body.lines().filter(|line| !is_in_ci(line)).collect();
        self.shell(&script.join("\n"), body);
    }

    fn run_experiment(&mut self, body: &str) {
        let is_whole = body.lines().any(|line| line.starts_with("datasets:") || line.starts_with("study:"));
        let first = self.first_experiment.get_or_insert_with(|| body.to_owned());
        self.folder.write("block.yaml", if is_whole { body.to_owned() } else { format!("{first}{body}") });
        self.shell("recluster run block.yaml --out block", body);
        // A cell that is not found is no error, only a verdict.
        if body.contains("cell:") {
            let claims = self.folder.rows("block/claims.csv");
            assert!(claims.iter().all(|claim| !claim["measured"].is_empty()), "{claims:?}");
        }
        fs::remove_dir_all(self.folder.path("block")).unwrap();
    }

    fn check_printed(&self, excerpt: &str) {
        for line in excerpt.lines().map(one_line) {
            assert!(self.printed.contains(&line), "{} shows `{line}`, but got:\n{}", self.page, self.printed);
        }
    }

    fn shell(&mut self, script: &str, block: &str) {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-ec", script]).current_dir(self.folder.path(""));
        shell.env("PATH", &self.path).env("RECLUSTER", shipped(""));
        let output = Output::of(&mut shell);
        assert!(output.status == Some(0), "{}:\n{block}\n{}\n{}", self.page, output.stdout, output.stderr);
        self.printed = one_line(&(output.stderr + &output.stdout));
        // Cargo reads its own files without their being named.
        self.unused.retain(|file| {
            let is_cargos = file == "Cargo.toml" || file.starts_with("src/");
            !block.contains(if is_cargos { "cargo run" } else { file })
        });
    }
}

/// Generated records, under the names of the contest's files.
fn stand_in_for_the_contest(folder: &Sandbox) {
    folder.ok(&["generate", "campus", "--set", "students=40", "--out", "contest"]);
    for (ours, theirs) in [("contest/students.csv", "data1.csv"), ("contest/transactions.csv", "data2.csv")] {
        fs::rename(folder.path(ours), folder.path(theirs)).unwrap();
    }
}

/// Two plain groups, under each name of the benchmark suite.
fn stand_in_for_the_suite(folder: &Sandbox) {
    let rows: String = (0..20).map(|row| format!("{}.5 {}.25\n", row % 2 * 50 + row % 7, row % 5)).collect();
    let batteries = [("uci", "ecoli glass wdbc wine"), ("wut", "circles mk2 mk3 trapped_lovers x2 z2")];
    for (battery, names) in batteries {
        for name in names.split(' ') {
            folder.write(&format!("suite/{battery}/{name}.data.gz"), gzip(&rows));
            folder.write(&format!("suite/{battery}/{name}.labels0.gz"), gzip("1\n2\n".repeat(10)));
        }
    }
}

#[test]
fn every_page_works_as_written() {
    let pages = pages();
    assert!(pages.iter().any(|page| page == "docs/studies/campus.md"), "{pages:?}");
    for page in pages.iter().filter(|page| ![EXTENDING, SLURM, STUDENT].contains(&page.as_str())) {
        Reader::new(page, OsString::new()).follow();
    }
}

#[test]
fn ci_has_the_commands_that_are_left_to_it() {
    for (command, script) in IN_CI {
        assert!(page(script).lines().any(|line| line.starts_with(command)), "{script} lacks `{command}`");
    }
}

fn assert_ranked_above_chance(folder: &Sandbox, names: &[&str]) {
    let ranking = folder.rows("results/contest/tables/ranking.csv");
    let rank = |name| number(ranking.iter().find(|row| row["algorithm"] == name).unwrap(), "mean rank");
    assert!(names.iter().all(|&name| rank(name) < rank("random")), "{ranking:?}");
}

#[test]
#[ignore = "needs Python: scripts/check-manual runs it"]
fn a_python_algorithm_gets_its_chapter() {
    let folder = Reader::new(STUDENT, env::var_os("PATH").unwrap()).follow().pop().unwrap();
    assert_ranked_above_chance(&folder, &["kmedians", "birch"]);
    for file in ["tables/ari-by-dataset.tex", "tables/settings.tex", "figures/critical-difference.png"] {
        assert!(folder.path(&format!("results/contest/{file}")).exists(), "{file}");
    }
}

#[test]
#[ignore = "needs Python and a build of its own: scripts/check-manual runs it"]
fn a_rust_algorithm_is_ranked_above_chance() {
    let folder = Reader::new(EXTENDING, env::var_os("PATH").unwrap()).follow().pop().unwrap();
    assert_ranked_above_chance(&folder, &["best-draw"]);
}

#[test]
#[ignore = "needs a cluster: scripts/check-manual runs it"]
fn slurm_does_the_runs() {
    let folders = Reader::new(SLURM, env::var_os("PATH").unwrap()).follow();
    assert!(folders[0].path("results/starter/store/slurm-4.log").exists());
}
