//! The manual says what the product does.

use std::fs;

use crate::support::{Sandbox, shipped};

/// The part of docs/algorithms.md after this line comes from the registry.
const GENERATED: &str = "<!-- The rest is the output of `recluster list algorithms --markdown`. -->\n\n";

#[test]
fn the_algorithm_reference_is_that_of_the_registry() {
    let (path, listed) =
        (shipped("docs/algorithms.md"), Sandbox::new().ok(&["list", "algorithms", "--markdown"]).stdout);
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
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

#[test]
fn every_whole_experiment_in_the_manual_is_valid() {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    let pages =
        ["docs", "docs/studies"].into_iter().flat_map(|folder| fs::read_dir(shipped(folder)).unwrap());
    for path in pages
        .map(|page| page.unwrap().path())
        .filter(|path| path.is_file())
        .chain([shipped("README.md").into()])
    {
        let page = String::from_utf8_lossy(&fs::read(&path).unwrap()).replace("\r\n", "\n");
        for block in page.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let is_whole = block.contains("datasets:") && block.contains("algorithms:");
            // scripts/check-extending runs that page, whose experiments need programs.
            if is_whole
                && !path.ends_with("extending.md")
                && !block.contains("file:")
                && !block.contains(".csv")
            {
                sandbox.write("block.yaml", block).ok(&["run", "block.yaml", "--dry-run"]);
                checked += 1;
            }
        }
    }
    assert!(checked >= 3);
}
