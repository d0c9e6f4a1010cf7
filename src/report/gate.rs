//! What `compare` found, in the forms that people and CI services read.

use maud::html;
use serde_json::{Value, json};

use super::table::markdown_paragraph;
use super::text::printable;
use super::{markdown, terminal};
use crate::analysis::{Change, Check, Gate};
use crate::metrics::Better;

/// A short table of what changed, and the outcome, for a terminal.
pub fn text(gates: &[Gate]) -> String {
    let blocks = |gate: &Gate| {
        let sentences: Vec<String> = gate.sentences().iter().map(|it| terminal::paragraph(it)).collect();
        gate.table().as_ref().map(terminal::table).into_iter().chain([sentences.join("\n")])
    };
    gates.iter().flat_map(blocks).collect::<Vec<_>>().join("\n\n")
}

/// The same in Markdown, for a job summary or a comment.
pub fn summary(gates: &[Gate]) -> String {
    let blocks = |gate: &Gate| {
        let sentences = gate.sentences().into_iter().map(|sentence| markdown_paragraph(&sentence) + "\n");
        gate.table().as_ref().map(markdown).into_iter().chain(sentences)
    };
    gates.iter().flat_map(blocks).collect::<Vec<_>>().join("\n")
}

/// JUnit XML: a suite for each experiment, and a test for each check.
pub fn junit(gates: &[Gate]) -> String {
    let suites = html! {
        testsuites name="recluster" {
            @for gate in gates {
                testsuite name=(printable(&gate.name)) tests=(gate.checks.len()) errors="0"
                    failures=(gate.count(Change::Worse)) skipped=(gate.count(Change::NotJudged)) {
                    @for check in &gate.checks {
                        @let reason = printable(&check.reason);
                        "\n"
                        testcase classname=(printable(&check.case)) name=(printable(check.watched())) {
                            @match check.change {
                                Change::Worse => failure message=(reason) { "worse: " (reason) },
                                Change::NotJudged => skipped message=(reason) {},
                                Change::Same => {},
                                other => system-out { (other.name()) ": " (reason) },
                            }
                        }
                    }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", suites.into_string())
}

/// The candidate's figures as github-action-benchmark reads them. One of its files has one direction,
/// so this holds the measures that are `better` that way.
pub fn benchmark(gates: &[Gate], better: Better) -> String {
    let entry = |gate: &Gate, check: &Check| {
        let measure = check.measure.as_ref().filter(|measure| measure.better == better)?;
        Some(json!({
            "name": format!("{}: {}: {}", gate.name, check.case, measure.name),
            "unit": if measure.is_time() { "seconds" } else { &measure.name },
            "value": check.candidate?,
        }))
    };
    let entries =
        gates.iter().flat_map(|gate| gate.checks.iter().filter_map(move |check| entry(gate, check)));
    format!("{:#}", entries.collect::<Value>())
}
