//! The paired tests as a table.

use super::comparisons::Comparison;
use super::origin::{Origin, Traced, TracedCell};
use super::sample::{badged, dataset_label, show_estimate};
use crate::exhibit::{Heading, format_p};
use crate::runner::Results;

/// Those of `tests` that `keep` picks. Columns that would say the same on every row go into a note.
pub fn table(
    results: &Results,
    heading: Heading,
    tests: &[Comparison],
    keep: impl Fn(&Comparison) -> bool,
) -> Traced {
    let outline = results.outline();
    let tests: Vec<&Comparison> = tests.iter().filter(|test| keep(test)).collect();
    let own_choices = |test: &Comparison| {
        let mut point = test.reading.clone();
        point.0.retain(|key, _| !outline.dataset(test.a).point.0.contains_key(key));
        point.to_string()
    };
    type Context<'a> = (&'a str, &'a dyn Fn(&Comparison) -> String);
    let contexts: [Context; 4] = [
        ("dataset", &|test| dataset_label(outline, test.a)),
        ("metric", &|test| test.measure.name.clone()),
        ("reading", &own_choices),
        ("test", &|test| test.test.name().to_owned()),
    ];
    let (varied, fixed): (Vec<_>, Vec<_>) =
        contexts.into_iter().partition(|(_, text)| tests.iter().any(|test| text(test) != text(tests[0])));
    let row = |test: &&Comparison| -> Vec<TracedCell> {
        let pair = format!("{} − {}", outline.algorithm(test.a).name, outline.algorithm(test.b).name);
        let difference =
            test.outcome.map(|it| show_estimate(it.difference, it.interval, test.measure.is_share));
        let figures = [
            TracedCell::plain(test.outcome.map_or(0, |it| it.n)),
            TracedCell::plain(difference),
            TracedCell(
                test.outcome.and_then(|it| it.statistic()).into(),
                Some(Origin::Test(Box::new((*test).clone()))),
            ),
            TracedCell::plain(test.p_adjusted.map(format_p)),
            TracedCell::plain(test.finding()),
        ];
        [pair]
            .into_iter()
            .chain(varied.iter().map(|(_, text)| text(test)))
            .map(TracedCell::plain)
            .chain(figures)
            .collect()
    };
    let columns = ["pair"].into_iter().chain(varied.iter().map(|(name, _)| *name));
    let columns = columns.chain(["n", "difference (95% interval)", "statistic", "adjusted p", "finding"]);
    let cases: Vec<usize> = tests.iter().map(|test| test.a).collect();
    let mut traced = Traced::new(badged(heading, results, &cases), &cases, columns, tests.iter().map(row));
    if let Some(first) = tests.first() {
        let shared =
            fixed.iter().map(|(name, text)| (name, text(first))).filter(|(_, text)| !text.is_empty());
        let shared: Vec<String> = shared.map(|(name, text)| format!("{name} {text}")).collect();
        if !shared.is_empty() {
            traced.table.notes.push(format!("On every row: {}.", shared.join("; ")));
        }
    }
    traced
}
