//! What a model knows of a clustering that was described, and the placing of new records in its groups.

use serde::{Deserialize, Serialize};

use super::SavedModel;
use super::drift::{Baseline, Grouped};
use crate::Result;
use crate::data::Dataset;
use crate::experiment::{NewRecords, Origin, Registry};
use crate::numeric::Points;
use crate::stats::Share;

/// What turns a predictor's clusters into the groups of a `labels.csv`. It is part of the format of saved models.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedGroups {
    /// The names of the columns.
    pub names: Vec<String>,
    /// How records became rows.
    pub origin: Origin,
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
            Some(groups) => groups.origin.read(&groups.names, records, registry)?,
            None => records.unnamed_rows(self.0.preprocessing.medians.is_some())?,
        };
        // Every record may have been left out, and each still gets its line.
        if dataset.values.is_empty() {
            return Ok(Placed { dataset, labels: Vec::new(), shares: Vec::new(), drift: Vec::new() });
        }
        let (labels, scaled) = self.scale_and_predict(dataset.values.view())?;
        let own = Grouped { rows: Points::of(&dataset.values), labels: &labels };
        let compare = |SavedGroups { names, baseline, .. }: &SavedGroups| {
            (baseline.shares(&labels), baseline.drift(names, own, Points::of(&scaled)))
        };
        let (shares, drift) = groups.map(compare).unwrap_or_default();
        Ok(Placed { dataset, labels, shares, drift })
    }
}
