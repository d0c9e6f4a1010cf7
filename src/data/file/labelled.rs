//! A table with the clusters that some other program gave its rows.

use std::path::Path;

use super::FileSource;
use super::join::LabelTargets;
use super::labels::{UNLABELLED, keep_rows};
use crate::data::{Dataset, Records};
use crate::input::{Format, counted};
use crate::numeric::Points;
use crate::{Error, Result};

/// Rows, and a cluster for each.
pub struct Labelled {
    /// The rows that have every value and a cluster.
    pub dataset: Dataset,
    /// Their clusters. Noise is -1.
    pub clusters: Vec<i32>,
}

impl Labelled {
    /// Reads a table, and a file with one label for each of its records or for each that is complete.
    pub fn read(source: &FileSource, labels: &Path, format: &Format) -> Result<Self> {
        let mut dataset = source.load()?;
        let (rows, Records { ids, dropped }) = (dataset.values.nrows(), &dataset.records);
        let ids = dataset.id_column.as_deref().zip(ids.as_ref());
        let targets = LabelTargets { count: rows + dropped.len(), ids, dropped };
        let clusters =
            keep_rows(&targets.read_labels(labels, Some("-1"), format, &mut dataset.notes)?, dropped);
        let (kept, clusters): (Vec<usize>, Vec<i32>) =
            clusters.labels.into_iter().enumerate().filter(|&(_, label)| label != UNLABELLED).unzip();
        if kept.is_empty() {
            return Err(Error::new("no row has a cluster").in_file(labels));
        } else if kept.len() < rows {
            dataset.notes.push(format!("Left out {} with no cluster.", counted(rows - kept.len(), "row")));
            dataset.values = dataset.kind.select(Points::of(&dataset.values), &kept);
            dataset.truths = dataset.truths.iter().map(|truth| truth.select(&kept)).collect();
        }
        Ok(Self { dataset, clusters })
    }
}
