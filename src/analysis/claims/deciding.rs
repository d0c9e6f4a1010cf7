//! Which choices decide between the verdicts of a claim's readings.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::protocols::UNSET;
use crate::analysis::listed;
use crate::exhibit::Verdict;
use crate::experiment::GridPoint;

/// The most settings that are spelt out for one verdict.
const MOST_LISTED: usize = 3;

/// A sentence on the choices that decide, or nothing if every reading has the same verdict.
pub fn explain(readings: &[(&GridPoint, Verdict)]) -> String {
    let mut keys: IndexSet<&String> = readings.iter().flat_map(|(point, _)| point.0.keys()).collect();
    // Drop each key that the verdicts can do without.
    for key in keys.clone().into_iter().rev() {
        let mut fewer = keys.clone();
        fewer.shift_remove(key);
        if verdicts_by(&fewer, readings).is_some() {
            keys = fewer;
        }
    }
    let Some(settings) = verdicts_by(&keys, readings).filter(|_| !keys.is_empty()) else {
        return String::new();
    };
    let mut by_verdict: BTreeMap<Verdict, Vec<String>> = BTreeMap::new();
    settings.into_iter().for_each(|(setting, verdict)| by_verdict.entry(verdict).or_default().push(setting));
    // Spelling out the commonest verdict's settings too would only repeat the others, reversed.
    let commonest = by_verdict.iter().max_by_key(|(_, settings)| settings.len());
    let otherwise = commonest.filter(|(_, settings)| settings.len() > 1).map(|(&verdict, _)| verdict);
    let clause = |(verdict, settings): (&Verdict, &Vec<String>)| match settings.len() {
        count if count > MOST_LISTED => format!("{} in {count} settings", verdict.name()),
        _ => format!("{} with {}", verdict.name(), settings.join(", or with ")),
    };
    let clauses = by_verdict.iter().filter(|&(&verdict, _)| Some(verdict) != otherwise).map(clause);
    let clauses: Vec<String> =
        clauses.chain(otherwise.map(|it| format!("otherwise {}", it.name()))).collect();
    format!("The choice of {} decides: {}.", listed(&keys), clauses.join("; "))
}

/// The verdict for each setting of `keys`, if they alone fix it.
fn verdicts_by(
    keys: &IndexSet<&String>,
    readings: &[(&GridPoint, Verdict)],
) -> Option<IndexMap<String, Verdict>> {
    let mut verdicts = IndexMap::new();
    for &(point, verdict) in readings {
        let setting = listed(
            keys.iter().map(|&key| format!("{key}={}", point.0.get(key).map_or(UNSET, String::as_str))),
        );
        if *verdicts.entry(setting).or_insert(verdict) != verdict {
            return None;
        }
    }
    Some(verdicts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(verdicts: [Verdict; 4]) -> String {
        let point = |(init, scale): (&str, &str)| {
            GridPoint([("init".into(), init.into()), ("scale".into(), scale.into())].into())
        };
        let points =
            [("rows", "none"), ("rows", "standard"), ("box", "none"), ("box", "standard")].map(point);
        explain(&points.iter().zip(verdicts).collect::<Vec<_>>())
    }

    #[test]
    fn only_the_choices_that_matter_are_named() {
        let (yes, no) = (Verdict::Reproduced, Verdict::Contradicted);
        assert_eq!(explained([no; 4]), "");
        assert_eq!(
            explained([no, no, yes, yes]),
            "The choice of init decides: reproduced with init=box; contradicted with init=rows."
        );
        assert_eq!(
            explained([no, no, no, yes]),
            "The choice of init and scale decides: reproduced with init=box and scale=standard; otherwise contradicted."
        );
    }
}
