//! Checks that every algorithm of a ranking runs on every dataset of it, as Friedman's test requires.

use indexmap::{IndexMap, IndexSet};

use super::Outline;
use super::place::At;
use super::spec::RankingSpec;
use crate::{Error, Result};

/// Each pair is tested and tabled, so the report grows with the square of this.
const MOST_RANKED: usize = 60;

pub(super) fn check(spec: &RankingSpec, outline: &Outline, cases: &[usize], at: At) -> Result<()> {
    let refuse = |fault: String, help: &str| Err(at.blame(Error::new(fault).help(help)));
    // The algorithms that run on each dataset.
    let mut by_dataset: IndexMap<usize, IndexSet<usize>> = IndexMap::new();
    for &case in cases {
        by_dataset.entry(outline.cases[case].dataset).or_default().insert(outline.cases[case].algorithm);
    }
    let all: IndexSet<usize> = by_dataset.values().flatten().copied().collect();
    if spec.metric.is_empty() {
        return refuse("the ranking has no `metric`".to_owned(), "name one, such as `ari`");
    }
    if !(2..=MOST_RANKED).contains(&all.len()) {
        let fault = format!("a ranking takes 2 to {MOST_RANKED} algorithms, not {}", all.len());
        return refuse(fault, "each grid point counts as one; `algorithm` and `where` pick among them");
    }
    let needs_truth = |name: &&String| outline.measure(name).is_ok_and(|measure| measure.needs_truth);
    for (&dataset, own) in &by_dataset {
        let (dataset, help) =
            (&outline.datasets[dataset], "name those to rank with `dataset` and `algorithm`");
        if let Some(&absent) = all.difference(own).next() {
            let algorithm = &outline.algorithms[absent].name;
            return refuse(
                format!("`{algorithm}` does not run on `{}`, so it has no rank there", dataset.name),
                help,
            );
        }
        if let Some(metric) = spec.metric.iter().find(needs_truth).filter(|_| dataset.classes.is_empty()) {
            return refuse(format!("`{metric}` needs true classes, and `{}` has none", dataset.name), help);
        }
    }
    Ok(())
}
