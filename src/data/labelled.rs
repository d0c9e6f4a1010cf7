//! A table with the clusters that some other program gave its rows.

use std::path::Path;

use super::file_labels::keep_rows;
use super::{Dataset, FileSource, UNLABELLED, read_labels, read_labels_for};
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
    pub fn read(source: &FileSource, labels: &Path) -> Result<Self> {
        let mut dataset = source.load()?;
        let (rows, dropped, format) = (dataset.values.nrows(), &dataset.records.dropped, Format::default());
        let clusters = match read_labels_for(rows + dropped.len(), labels, Some("-1"), &format) {
            Ok(all) => keep_rows(&all, dropped),
            Err(error) => read_labels(labels, Some("-1"), &format)
                .ok()
                .filter(|kept| kept.labels.len() == rows)
                .ok_or(error)?,
        };
        let (kept, clusters): (Vec<usize>, Vec<i32>) =
            clusters.labels.into_iter().enumerate().filter(|&(_, label)| label != UNLABELLED).unzip();
        if kept.is_empty() {
            return Err(Error::new("no row has a cluster").in_file(labels));
        } else if kept.len() < rows {
            dataset.notes.push(format!("Left out {} with no cluster.", counted(rows - kept.len(), "row")));
            dataset.values = Points::of(&dataset.values).select(&kept);
            dataset
                .truths
                .iter_mut()
                .for_each(|truth| truth.labels = kept.iter().map(|&row| truth.labels[row]).collect());
        }
        Ok(Self { dataset, clusters })
    }
}
