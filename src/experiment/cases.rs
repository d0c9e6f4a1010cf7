//! Which algorithm runs on which dataset, and with what k.

use indexmap::{IndexMap, IndexSet};

use super::algorithms::Variant;
use super::datasets::wrong_kind;
use super::place::At;
use super::{Case, DatasetInfo, DatasetPlan, Experiment, grid};
use crate::data::InputKind;
use crate::structure::K;
use crate::{Error, Result};

/// The most runs of one experiment.
pub const MOST_RUNS: usize = 5_000_000;

/// Refuses grids that are too large together, before any of their data is made.
pub(super) fn check_grids(experiment: &Experiment, at: At) -> Result<()> {
    let datasets = experiment.datasets.iter().filter_map(|spec| grid::size(&spec.grid)).sum();
    check_count(datasets, experiment.algorithms.iter().filter_map(|spec| grid::size(&spec.grid)).sum(), at)
}

fn check_count(datasets: usize, algorithms: usize, at: At) -> Result<()> {
    if datasets.saturating_mul(algorithms) > MOST_RUNS {
        return Err(at.blame(Error::new(format!("the grids make more than {MOST_RUNS} runs"))));
    }
    Ok(())
}

/// The cases. Their repeats are settled later, since they may depend on the claims.
pub(super) fn plan_cases(
    experiment: &Experiment,
    datasets: &[(DatasetInfo, DatasetPlan)],
    variants: &[(usize, Variant)],
    at: At,
) -> Result<Vec<Case>> {
    check_count(datasets.len(), variants.len(), at)?;
    // Only the first error of each algorithm entry is kept, since its grid points would repeat it.
    let (mut cases, mut faults) = (Vec::new(), IndexMap::new());
    for (dataset, (info, plan)) in datasets.iter().enumerate() {
        for (algorithm, (entry, variant)) in variants.iter().enumerate() {
            if experiment.algorithms[*entry].runs_on(&info.name) {
                match k_values(info, plan, variant) {
                    Ok(k) => cases.push(Case { dataset, algorithm, k, repeats: 0 }),
                    Err(fault) => _ = faults.entry(*entry).or_insert_with(|| at.item(*entry).blame(fault)),
                }
            }
        }
    }
    Error::gather(faults.into_values()).map(|()| cases)
}

/// Checks that `variant` can run on a dataset, and returns the values of k to fit: the algorithm's, or else
/// the dataset's, or else each distinct number of classes among the labelings. It is empty if there is no k.
fn k_values(info: &DatasetInfo, plan: &DatasetPlan, variant: &Variant) -> Result<Vec<K>> {
    let (algorithm, dataset) = (&variant.info.name, &info.name);
    if let Some(key) = variant.info.point.0.keys().find(|key| info.point.0.contains_key(*key)) {
        return Err(Error::new(format!("both `{algorithm}` and `{dataset}` vary `{key}`"))
            .help("keep it in one grid"));
    }
    if !variant.algorithm.takes(plan.kind()) {
        let error = wrong_kind(&format!("`{algorithm}`"), dataset, plan.kind());
        return Err(error.help(match plan.kind() {
            InputKind::Rows => "keep it to others with `datasets`",
            InputKind::Mixed(_) => {
                "use `kprototypes`, or `pam`, `hierarchical` or `dbscan` with `distance: gower`"
            }
            InputKind::Distances => "use `pam`, `hierarchical` or `dbscan`, with no `distance` of its own",
        }));
    }
    plan.reduce.as_ref().map_or(Ok(()), |_| variant.algorithm.suits_components())?;
    if !variant.algorithm.takes_k() {
        return variant.algorithm.suits(&info.columns, None).map(|()| Vec::new());
    }
    let classes =
        || info.classes.iter().copied().collect::<IndexSet<usize>>().into_iter().map(K::Given).collect();
    let ks: Vec<K> = variant.k.or(plan.k).map_or_else(classes, |k| vec![k]);
    if ks.is_empty() && variant.algorithm.needs_k() {
        let error = Error::new(format!(
            "`{algorithm}` needs a number of clusters, and `{dataset}` has no classes to count"
        ));
        return Err(error.help("give the dataset `k: 3` or `k: auto`, or a `label`"));
    }
    for k in ks.iter().map(K::given) {
        if let Some(k) = k.filter(|k| !(1..=info.train_rows()).contains(k)) {
            return Err(Error::new(format!(
                "k is {k}, but must be from 1 to {}, the rows of `{dataset}` to fit",
                info.train_rows()
            )));
        }
        variant.algorithm.suits(&info.columns, k)?;
    }
    Ok(ks)
}
