//! What a model knows of a clustering that was described, and the placing of new records in its groups.

use serde::{Deserialize, Serialize};

use super::SavedModel;
use super::drift::Baseline;
use crate::Result;
use crate::data::{Dataset, Fences, Outlying};
use crate::experiment::{NewRecords, Origin, Registry};
use crate::input::{counted, excerpt};
use crate::numeric::{NOISE, Points};
use crate::stats::Share;

/// What turns a predictor's clusters into the groups of a `labels.csv`. It is part of the format of saved models.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedGroups {
    /// The names of the columns.
    pub names: Vec<String>,
    /// The names of each column's categories, if any column has some.
    pub categories: Vec<Vec<String>>,
    /// How records became rows.
    pub origin: Origin,
    /// What told the outliers that were set aside from the other rows.
    pub fences: Option<Fences>,
    /// The group of each of the predictor's clusters.
    pub numbers: Vec<i32>,
    pub baseline: Baseline,
}

/// New records in their groups.
pub struct Placed {
    /// Their rows, identifiers and notes.
    pub dataset: Dataset,
    /// Each row's group.
    pub labels: Vec<i32>,
    /// For noise and for each group: its number, and its shares of the old rows and of the new.
    pub shares: Vec<(i32, Share, Share)>,
    /// A sentence for each way in which the new rows are unlike the old.
    pub drift: Vec<String>,
}

impl SavedModel {
    /// Reads new `records` as the fitted ones were read, and places them.
    pub(crate) fn place(&self, records: &NewRecords, registry: &Registry) -> Result<Placed> {
        let groups = self.0.groups.as_ref();
        let dataset = match groups {
            Some(groups) => groups.read(records, registry)?,
            None => records.unnamed_rows(self.0.preprocessing.medians.is_some())?,
        };
        // Every record may have been left out, and each still gets its line.
        let (labels, scaled) = match dataset.values.is_empty() {
            true => (Vec::new(), dataset.values.clone()),
            false => self.scale_and_predict(dataset.values.view())?,
        };
        let compare = |SavedGroups { baseline, .. }: &SavedGroups| {
            (baseline.shares(&dataset, &labels), baseline.drift(&dataset, &labels, Points::of(&scaled)))
        };
        let (shares, drift) = groups.map(compare).unwrap_or_default();
        Ok(Placed { dataset, labels, shares, drift })
    }
}

impl SavedGroups {
    /// The group of a `row`, in the data's own units, that the predictor has put in a `cluster`.
    pub(super) fn group_of(&self, row: &[f64], cluster: i32) -> i32 {
        let is_outlier = self.fences.as_ref().is_some_and(|fences| fences.excludes(row));
        self.numbers.get(cluster as usize).copied().filter(|_| !is_outlier).unwrap_or(NOISE)
    }

    /// The rows of new `records`, without their outliers.
    fn read(&self, records: &NewRecords, registry: &Registry) -> Result<Dataset> {
        let mut dataset = self.origin.read(&self.names, &self.categories, records, registry)?;
        let Some(fences) = self.fences.clone() else { return Ok(dataset) };
        let points = Points::of(&dataset.values);
        let rows = Vec::from_iter((0..points.len()).filter(|&row| fences.excludes(points.row(row))));
        if !rows.is_empty() {
            let columns = Vec::from_iter(fences.columns().map(|column| excerpt(&self.names[column])));
            let (count, columns) = (counted(rows.len(), "row"), columns.join("` or `"));
            dataset.notes.push(format!("Gave -1 to {count} beyond the limit for outliers in `{columns}`."));
            dataset.set_aside(Outlying { fences, rows });
        }
        Ok(dataset)
    }
}
