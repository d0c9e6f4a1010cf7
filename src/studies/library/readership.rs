//! A library's readers, with their features and the tables that are clustered.

use super::Library;
use super::features::{self, Features, View};
use super::records::Records;
use super::roster::Level;
use crate::data::{self, Dataset, Truth};
use crate::numeric::{Points, Seed};
use crate::studies::FeatureTable;
use crate::{Error, Result};

pub struct Readership {
    pub records: Records,
    pub features: Features,
    /// The views that shape the groups.
    pub views: Vec<View>,
    pub study: Library,
    pub seed: Seed,
    pub tables: Vec<FeatureTable>,
    /// For each table, the reader of each row.
    pub members: Vec<Vec<usize>>,
}

impl Readership {
    pub fn new(records: Records, study: &Library, truth: Option<Truth>, seed: Seed) -> Result<Self> {
        let features = Features::new(&records, &records.loans, study.components)?;
        let views = chosen_views(&study.views, features.views())?;
        let all = Dataset { truths: truth.into_iter().collect(), ..features.dataset(&records, &views) };
        let (tables, members) = tables(&records, all);
        Ok(Self { records, features, views, study: study.clone(), seed, tables, members })
    }
}

/// The table of `all` readers and one for each level that has any, and for each the reader of each row.
pub fn tables(records: &Records, all: Dataset) -> (Vec<FeatureTable>, Vec<Vec<usize>>) {
    let mut members = vec![(0..records.readers.len()).collect::<Vec<usize>>()];
    let mut tables = Vec::new();
    for level in [Level::Undergraduate, Level::Postgraduate] {
        let rows = members[0].iter().copied().filter(|&row| records.readers[row].level == Some(level));
        let rows: Vec<usize> = rows.collect();
        if !rows.is_empty() {
            tables.push(features::table(level.table(), subset(&all, &rows), false));
            members.push(rows);
        }
    }
    tables.insert(0, features::table("readers", all, true));
    (tables, members)
}

/// The views to cluster on: those `wanted`, or by default all that are `given`. Without a visit log the
/// default is interests alone, if there are any. A one-column view is easily split into tight groups, so it gains most of the
/// weight, and without visits such views are raw counts that only tell heavy users from light ones.
fn chosen_views(wanted: &[View], given: Vec<View>) -> Result<Vec<View>> {
    if let Some(view) = wanted.iter().find(|view| !given.contains(view)) {
        return Err(Error::new(format!("there are no records for the view `{}`", view.name()))
            .help("name its log, or take it out of `views`"));
    }
    if given.is_empty() {
        return Err(Error::new("the logs record no use of the library"));
    }
    let has_only_counts = !given.contains(&View::Activity) && given.contains(&View::Interests);
    Ok(match wanted {
        [] if has_only_counts => vec![View::Interests],
        [] => given,
        _ => wanted.to_vec(),
    })
}

fn subset(all: &Dataset, rows: &[usize]) -> Dataset {
    let ids = all.records.ids.as_ref().map(|ids| rows.iter().map(|&row| &ids[row]).collect());
    Dataset {
        columns: all.columns.clone(),
        values: Points::of(&all.values).select(rows),
        truths: all.truths.iter().map(|truth| truth.select(rows)).collect(),
        views: all.views.clone(),
        records: data::Records { ids, dropped: Vec::new() },
        ..Dataset::default()
    }
}
