//! What a clustering's groups are like, and each row's group.

use std::cmp::Reverse;

use indexmap::IndexMap;
use ndarray::{Array2, CowArray};
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::{Files, Structure, model_file};
use crate::Result;
use crate::algorithms::Predictor;
use crate::data::{Dataset, means_and_deviations};
use crate::exhibit::{Section, csv_bytes, csv_number, file_stem};
use crate::numeric::{ClusterSums, NOISE, Points};
use crate::studies::Groups;

/// The groups of one clustering. They count from 0, the largest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupsFound {
    /// The rows in each group.
    pub sizes: Vec<usize>,
    /// The rows in none.
    pub noise: usize,
    /// Each group's mean, in the data's own units.
    pub centers: Vec<Vec<f64>>,
    /// The mean of all rows.
    pub means: Vec<f64>,
    /// Their standard deviations.
    pub deviations: Vec<f64>,
    /// The evidence that the groups are real, and not an arbitrary cut through one cloud of rows.
    pub structure: Structure,
    /// The mean of fewer rows would give away their records, so a report does not show it.
    pub fewest_shown: usize,
    /// Where their labels and centres are: nothing, or a folder and a slash.
    pub folder: String,
    /// What the study says of them.
    pub profile: Vec<Section>,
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
    let centers = ClusterSums::new(Points::of(&values), &all, sizes.len()).means();
    let (means, deviations) = means_and_deviations(Points::of(&values));

    let plan = &job.plan.datasets[job.plan.outline.cases[job.case].dataset];
    let profile = plan.profile(&Groups { labels: &all, centers: centers.view(), diagnostics })?;
    let folder = folder_of(job);
    let mut files = vec![
        (format!("{folder}labels.csv"), labels_csv(dataset, &all)),
        (format!("{folder}centers.csv"), centers_csv(dataset, &centers)),
    ];
    files.extend(model_file::of(job, predictor, labels, &all, &folder));
    files.extend(profile.files);
    let trained: Vec<i32> = job.prepared.parts[0].rows.iter().map(|&row| all[row]).collect();
    let found = GroupsFound {
        noise: all.len() - sizes.iter().sum::<usize>(),
        sizes,
        centers: centers.rows().into_iter().map(|center| center.to_vec()).collect(),
        means,
        deviations,
        structure: Structure::examine(job, k, &trained)?,
        fewest_shown: plan.fewest_shown(),
        folder,
        profile: profile.sections,
    };
    Ok((found, files))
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
fn number_by_size(labels: &mut [i32]) -> Vec<usize> {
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

fn centers_csv(dataset: &Dataset, centers: &Array2<f64>) -> Vec<u8> {
    let line = |(cluster, center): (usize, &[f64])| -> Vec<String> {
        std::iter::once(cluster.to_string()).chain(center.iter().map(|&value| csv_number(value))).collect()
    };
    let header = std::iter::once("cluster").chain(dataset.columns.iter().map(String::as_str));
    csv_bytes(header, Points::of(centers).rows().enumerate().map(line))
}
