//! Cases laid out with a column for each algorithm, and a row for each reading.

use indexmap::IndexSet;

use crate::experiment::spec::ExhibitSpec;
use crate::experiment::{Claim, GridPoint, Measure, Outline, Part, Value};
use crate::runner::Results;
use crate::stats::Stat;

/// One choice of grid point, and the case of each algorithm that has one under it.
pub struct Row {
    pub point: GridPoint,
    pub cases: Vec<usize>,
}

/// The rows of some `cases` on one dataset. An algorithm that varies less than others is in several.
pub fn rows(outline: &Outline, spec: &ExhibitSpec, cases: &[usize]) -> Vec<Row> {
    let points: Vec<GridPoint> =
        cases.iter().map(|&case| spec.unfixed(&outline.algorithm(case).point)).collect();
    let within =
        |part: &GridPoint, whole: &GridPoint| part.0.iter().all(|(key, own)| whole.0.get(key) == Some(own));
    let mut rows: Vec<Row> = Vec::new();
    for point in &points {
        let is_part = points.iter().any(|other| other != point && within(point, other));
        if !is_part && rows.iter().all(|row| row.point != *point) {
            let cases =
                cases.iter().zip(&points).filter(|(_, own)| within(own, point)).map(|(&case, _)| case);
            rows.push(Row { point: point.clone(), cases: cases.collect() });
        }
    }
    rows
}

/// The names of the algorithms of `cases`, each once.
pub fn algorithms<'a>(outline: &'a Outline, cases: &[usize]) -> IndexSet<&'a String> {
    cases.iter().map(|&case| &outline.algorithm(case).name).collect()
}

/// The first claim that gives a value for the mean of `measure` in `case`, on the `named` part or its usual one.
pub fn mean_claimed<'a>(
    results: &'a Results,
    case: usize,
    measure: &Measure,
    named: Option<Part>,
) -> Option<(&'a Claim, &'a Value)> {
    let part = |named| results.outline().dataset(case).judged_part(measure, named);
    results.claims.iter().find_map(|claim| {
        let (subject, value) = claim.score()?;
        let is_of_case = value.stat == Stat::Mean
            && subject.metrics.contains(&measure.name)
            && part(subject.part) == part(named);
        (is_of_case && results.outline().picks(subject.selection(), case)).then_some((claim, value))
    })
}
