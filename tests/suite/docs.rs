//! The manual says what the product does.

use std::fs;
use std::path::PathBuf;

use crate::support::{Sandbox, shipped};

/// The part of docs/algorithms.md after this line comes from the registry.
const GENERATED: &str = "<!-- The rest is the output of `recluster list algorithms --markdown`. -->\n\n";

#[test]
fn the_algorithm_reference_is_that_of_the_registry() {
    let (path, listed) =
        (shipped("docs/algorithms.md"), Sandbox::new().ok(&["list", "algorithms", "--markdown"]).stdout);
    let page = page("docs/algorithms.md");
    let expected = format!("{}{GENERATED}{listed}", page.split_once(GENERATED).unwrap().0);
    if std::env::var_os("RECLUSTER_UPDATE_DOCS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert!(
            page == expected,
            "docs/algorithms.md is out of date: run this test with RECLUSTER_UPDATE_DOCS=1"
        );
    }
}

/// The fragment by which GitHub links to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_within_the_manual_leads_somewhere() {
    for name in pages() {
        for rest in page(&name).split("](").skip(1).filter(|rest| !rest.starts_with("http")) {
            let link = rest.split(')').next().unwrap();
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let from = PathBuf::from(shipped(&name));
            let target = if file.is_empty() { from } else { from.with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}, which is no file");
            if !fragment.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let is_heading = text.lines().any(|line| line.starts_with('#') && anchor(line) == fragment);
                assert!(is_heading, "{name} links to {link}, which is no heading");
            }
        }
    }
}

/// The manual's pages, by their paths within the repository.
pub fn pages() -> Vec<String> {
    let root = shipped("");
    let matches = |pattern| {
        glob::glob(&format!("{}{pattern}", glob::Pattern::escape(&root))).unwrap().map(Result::unwrap)
    };
    let paths = ["*.md", "datasets/*.md", "docs/**/*.md"].into_iter().flat_map(matches);
    paths.map(|path| path.strip_prefix(&root).unwrap().to_string_lossy().into_owned()).collect()
}

pub fn page(name: &str) -> String {
    fs::read_to_string(shipped(name)).unwrap().replace("\r\n", "\n")
}
