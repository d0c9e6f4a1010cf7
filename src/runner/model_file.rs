//! The `model.json` of a clustering that is described.

use std::borrow::Cow;

use super::job::Job;
use crate::SavedModel;
use crate::algorithms::{Model, Predictor};
use crate::arrays::{Baseline, SavedGroups};
use crate::data::{InputKind, Medians};
use crate::numeric::{NOISE, Points};

/// How a `model` places new rows, if `job` is to save that and can. The model must still have its labels.
pub(super) fn predictor(job: Job, model: &Model) -> Option<Predictor> {
    let is_wanted = job.repeat == 1 && job.plan.described.contains(&job.case);
    // Another program's way to place a row is not known here, and a new row has no place among distances.
    let is_possible = job.algorithm().starts().is_none() && job.prepared.dataset.kind != InputKind::Distances;
    (is_wanted && is_possible).then(|| model.predictor(job.prepared.working(0)))?.map(Cow::into_owned)
}

/// The file for a `folder`, unless the model cannot be saved. `labels` are the fit's own, for each part, and
/// `groups` are what they became, for each row of the dataset.
pub(super) fn of(
    job: Job,
    predictor: Option<Predictor>,
    labels: &[Vec<i32>],
    groups: &[i32],
    folder: &str,
) -> Option<(String, Vec<u8>)> {
    let (predictor, prepared) = (predictor?, job.prepared);
    let (dataset, position) = (&*prepared.dataset, job.plan.outline.cases[job.case].dataset);
    let (own, training) = (Points::of(&dataset.values), &prepared.parts[0].rows);

    let mut numbers = vec![NOISE; labels.iter().flatten().max().map_or(0, |&last| (last + 1) as usize)];
    let rows = prepared.parts.iter().flat_map(|part| &part.rows);
    for (&row, &label) in rows.zip(labels.iter().flatten()).filter(|&(_, &label)| label >= 0) {
        numbers[label as usize] = groups[row];
    }
    let mut preprocessing = prepared.preprocessing.clone();
    // New rows may have gaps where the fitted ones had none.
    if job.plan.datasets[position].fills_gaps && preprocessing.medians.is_none() {
        preprocessing.medians =
            Medians::fit(own.subset(training).view(), &dataset.columns, dataset.kind.is_categorical()).ok();
    }
    let trained: Vec<i32> = training.iter().map(|&row| groups[row]).collect();
    let groups = SavedGroups {
        names: dataset.columns.clone(),
        categories: dataset.categories.clone(),
        origin: job.plan.origin(position),
        fences: dataset.fences.clone(),
        numbers,
        baseline: Baseline::new(dataset, groups, prepared.scaled(0), &trained),
    };
    let bytes = SavedModel::of_groups(preprocessing, predictor, groups).to_bytes().ok()?;
    Some((format!("{folder}{}", SavedModel::FILE), bytes))
}
