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
