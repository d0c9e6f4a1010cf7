//! The curves that a precision–recall figure is drawn from.

use indexmap::IndexMap;

use crate::experiment::Plan;
use crate::metrics::{AREAS, Clustering, Retrieval};

/// The curve under each area that `plan` scores, by the area's name.
pub(super) fn curves<'a>(
    plan: &Plan,
    clustering: impl FnOnce() -> Clustering<'a>,
) -> IndexMap<String, Vec<f64>> {
    let is_scored = |&area: &usize| plan.metrics.iter().any(|metric| metric.name == AREAS[area].name);
    let areas: Vec<usize> = (0..AREAS.len()).filter(is_scored).collect();
    let Some(Ok(retrieval)) = (!areas.is_empty()).then(|| Retrieval::of(&clustering())) else {
        return IndexMap::new();
    };
    areas.into_iter().map(|area| (AREAS[area].name.to_owned(), retrieval.curve(area))).collect()
}
