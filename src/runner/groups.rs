//! What a clustering's groups are like, and each row's group.

use std::cmp::Reverse;

use indexmap::IndexMap;
use ndarray::CowArray;
use serde::{Deserialize, Serialize};

use super::Picture;
use super::job::Job;
use super::portraits::{LEFT_OUT, Members, Portraits};
use super::structure::MOST_JUDGED;
use super::{Files, Structure, model_file};
use crate::Result;
use crate::algorithms::Predictor;
use crate::data::{Dataset, Fences, InputKind};
use crate::exhibit::{Section, csv_bytes, file_stem};
use crate::numeric::{NOISE, Points};
use crate::structure::Coordinates;
use crate::studies::Groups;

/// The groups of one clustering. They count from 0, the largest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupsFound {
    /// The rows in each group.
    pub sizes: Vec<usize>,
    /// The rows in none.
    pub noise: usize,
    /// What each group is like.
    #[serde(flatten)]
    pub portraits: Portraits,
    /// Where they lie.
    pub picture: Picture,
    /// The rows that lie far beyond all others, if any do.
    pub outliers: Option<OutliersFound>,
    /// The evidence that the groups are real, and not an arbitrary cut through one cloud of rows.
    pub structure: Structure,
    /// The mean of fewer rows would give away their records, so a report does not show it.
    pub fewest_shown: usize,
    /// Where their labels and centres are: nothing, or a folder and a slash.
    pub folder: String,
    /// What the study says of them.
    pub profile: Vec<Section>,
}

impl GroupsFound {
    /// The rows that were clustered.
    pub fn rows(&self) -> usize {
        self.sizes.iter().sum::<usize>() + self.noise
    }
}

/// The rows that lie far beyond all others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutliersFound {
    /// How many there are.
    pub rows: usize,
    /// The positions of the columns in which they do.
    pub columns: Vec<usize>,
    /// Whether they were left out of the fit.
    pub are_set_aside: bool,
}

impl OutliersFound {
    fn new(rows: usize, fences: &Fences, are_set_aside: bool) -> Self {
        Self { rows, columns: fences.columns().collect(), are_set_aside }
    }
}

/// Describes the groups of `job`, whose `labels` are those of each part.
pub(super) fn describe(
    job: Job,
    k: usize,
    labels: &[Vec<i32>],
    diagnostics: &IndexMap<String, f64>,
    predictor: Option<Predictor>,
) -> Result<(GroupsFound, Files)> {
    let dataset = &*job.prepared.dataset;
    let mut all = vec![NOISE; dataset.values.nrows()];
    for (part, labels) in job.prepared.parts.iter().zip(labels) {
        part.rows.iter().zip(labels).for_each(|(&row, &label)| all[row] = label);
    }
    let sizes = number_by_size(&mut all);
    let mut values = CowArray::from(dataset.values.view());
    if let Some(medians) = &job.prepared.preprocessing.medians {
        let mut filled = dataset.values.clone();
        medians.fill(&mut filled);
        values = filled.into();
    }
    let (plan, folder) = (job.dataset(), folder_of(job));
    let kept = (!plan.sets_outliers_aside()).then(|| dataset.outlying()).flatten();
    let kept_rows = kept.as_ref().map_or(&[][..], |kept| &kept.rows);
    // A mean with an outlier in it gives that row away. Generated rows are nobody's.
    let mut usual = all.clone();
    kept_rows.iter().filter(|_| job.rows_per_dot() > 1).for_each(|&row| usual[row] = LEFT_OUT);
    let [members, shown] =
        [&all, &usual].map(|labels| Members::new(dataset, Points::of(&values), labels, sizes.len()));
    let profile =
        plan.profile(&Groups { labels: &all, centers: shown.centers.view(), averaged: &usual, diagnostics })?;
    let mut files = vec![(format!("{folder}labels.csv"), labels_csv(dataset, &all))];
    files.extend(members.centers_csv().map(|bytes| (format!("{folder}centers.csv"), bytes)));
    files.extend(model_file::of(job, predictor, labels, &all, &folder));
    files.extend(profile.files);

    let (training, seed) =
        (&job.prepared.parts[0].rows, job.plan.seed(job.case, job.repeat).derive("structure"));
    let placed = job.prepared.coordinates(MOST_JUDGED, seed, &job.deadline)?;
    let trained: Vec<i32> = training.iter().map(|&row| all[row]).collect();
    let outliers = match (&dataset.fences, &kept) {
        (Some(fences), _) => Some(OutliersFound::new(dataset.outliers.len(), fences, true)),
        (None, kept) => kept.as_ref().map(|kept| OutliersFound::new(kept.rows.len(), &kept.fences, false)),
    };
    let found = GroupsFound {
        noise: all.len() - sizes.iter().sum::<usize>(),
        portraits: shown.portraits(plan.fewest_shown()),
        picture: picture(job, Points::of(&values), &all, &placed, kept_rows)?,
        outliers,
        structure: Structure::examine(job, k, &trained, &placed, seed)?,
        fewest_shown: plan.fewest_shown(),
        sizes,
        folder,
        profile: profile.sections,
    };
    Ok((found, files))
}

/// Draws the rows that were `placed`. The `outliers` among the dataset's rows are left out, since they would squeeze
/// all others into a corner. `values` and `labels` are of the dataset's rows too.
fn picture(
    job: Job,
    values: Points,
    labels: &[i32],
    placed: &Coordinates,
    outliers: &[usize],
) -> Result<Picture> {
    let rows_per_dot = job.rows_per_dot();
    let rows = placed.rows.iter().map(|&row| job.prepared.parts[0].rows[row]).enumerate();
    let drawn =
        rows.filter(|(_, row)| outliers.binary_search(row).is_err()).take(Picture::most_rows(rows_per_dot));
    let (positions, rows): (Vec<usize>, Vec<usize>) = drawn.unzip();
    let labels = Vec::from_iter(rows.iter().map(|&row| labels[row]));
    if rows.is_empty() || values.columns() <= 2 && job.prepared.dataset.kind == InputKind::Rows {
        return Ok(Picture::of_columns(Points::of(&values.select(&rows)), &labels, rows_per_dot));
    }
    let points = Points::of(&placed.exact).select(&positions);
    Picture::of_components(Points::of(&points), &labels, rows_per_dot, &job.deadline)
}

/// Where a clustering's files go: the first in the results folder itself, and each other under `groups/`.
fn folder_of(job: Job) -> String {
    let (described, outline) = (&job.plan.described, &job.plan.outline);
    let stem = |case: usize| file_stem(&outline.dataset(case).name);
    let position = described.iter().position(|&case| case == job.case).unwrap_or(0);
    let namesakes = described.iter().filter(|&&case| stem(case) == stem(job.case)).count();
    match (position, namesakes) {
        (0, _) => String::new(),
        (_, 1) => format!("groups/{}/", stem(job.case)),
        _ => format!("groups/{}-{}/", stem(job.case), position + 1),
    }
}

/// Renumbers the clusters from the largest down, and returns their sizes.
pub(super) fn number_by_size(labels: &mut [i32]) -> Vec<usize> {
    let mut sizes = vec![0; labels.iter().max().map_or(0, |&most| (most + 1) as usize)];
    labels.iter().filter(|&&label| label >= 0).for_each(|&label| sizes[label as usize] += 1);
    let mut order: Vec<usize> = (0..sizes.len()).filter(|&cluster| sizes[cluster] > 0).collect();
    order.sort_by_key(|&cluster| Reverse(sizes[cluster]));
    let mut numbers = vec![NOISE; sizes.len()];
    order.iter().zip(0..).for_each(|(&cluster, number)| numbers[cluster] = number);
    labels.iter_mut().filter(|label| **label >= 0).for_each(|label| *label = numbers[*label as usize]);
    order.iter().map(|&cluster| sizes[cluster]).collect()
}

/// Every record in input order. One that lacks a value has an empty cluster, and an outlier -1.
pub fn labels_csv(dataset: &Dataset, labels: &[i32]) -> Vec<u8> {
    let (records, mut labels) = (&dataset.records, labels.iter());
    let line = |record: usize| {
        let label = match records.dropped.binary_search(&record) {
            Ok(_) => dataset.outliers.binary_search(&record).ok().map(|_| &NOISE),
            Err(_) => labels.next(),
        };
        [records.id(record), label.map(i32::to_string).unwrap_or_default()]
    };
    csv_bytes(["id", "cluster"], (0..dataset.values.nrows() + records.dropped.len()).map(line))
}
