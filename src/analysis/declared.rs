//! The tables and figures that an experiment asks for.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value;

use super::comparisons::Comparison;
use super::origin::Traced;
use super::sample::measures;
use super::{comparison_table, figures, pivot, summary};
use crate::Result;
use crate::exhibit::{Cell, Exhibit, Table, csv_number};
use crate::experiment::spec::{ExhibitKind, ExhibitSpec};
use crate::runner::Results;

/// The table of `spec`, if it is one that sums up the repeats.
pub fn table(results: &Results, spec: &ExhibitSpec, tests: &[Comparison]) -> Result<Option<Traced>> {
    let (outline, heading) = (results.outline(), spec.heading());
    Ok(Some(match spec.kind {
        ExhibitKind::Summary => {
            let (cases, measures) = (outline.select(spec.selection()), measures(outline, &spec.metric)?);
            summary::table(results, heading, &cases, &measures, spec.part)
        }
        ExhibitKind::Tests => comparison_table::table(results, heading, tests, |test| {
            outline.picks(spec.selection(), test.a)
                && (spec.metric.is_empty() || spec.metric.contains(&test.measure.name))
        }),
        ExhibitKind::Pivot => pivot::table(results, spec, tests)?,
        _ => return Ok(None),
    }))
}

/// The exhibit of `spec`, unless it is made from the verdicts or from other exhibits.
pub fn exhibit(results: &Results, spec: &ExhibitSpec, tests: &[Comparison]) -> Result<Option<Exhibit>> {
    Ok(match spec.kind {
        ExhibitKind::Copy | ExhibitKind::Claims => None,
        ExhibitKind::Summary | ExhibitKind::Tests | ExhibitKind::Pivot => {
            table(results, spec, tests)?.map(|traced| traced.table.into())
        }
        ExhibitKind::Settings => Some(settings(results, spec).into()),
        ExhibitKind::HeatMap => Some(pivot::heat_map(results, spec)?.into()),
        ExhibitKind::Bars
        | ExhibitKind::Boxes
        | ExhibitKind::Curves
        | ExhibitKind::Scatter
        | ExhibitKind::PrecisionRecall => Some(figures::figure(results, spec, spec.heading())?.into()),
    })
}

/// A row for each parameter of the algorithms, with the defaults filled in.
fn settings(results: &Results, spec: &ExhibitSpec) -> Table {
    let all =
        results.experiment.algorithms.iter().map(|entry| (entry.name.as_ref().unwrap_or(&entry.uses), entry));
    let entries: Vec<_> =
        all.filter(|(name, _)| spec.algorithm.is_empty() || spec.algorithm.contains(name)).collect();
    let given = entries.iter().flat_map(|(_, entry)| &entry.with).filter(|(_, value)| !value.is_null());
    let varied = entries.iter().flat_map(|(_, entry)| entry.grid.iter().flat_map(|axes| axes.keys()));
    let keys: IndexSet<&String> = varied.chain(given.map(|(key, _)| key)).collect();
    let row = |key: &String| -> Vec<Cell> {
        let cells = entries.iter().map(|(_, entry)| {
            let values =
                entry.grid.iter().filter_map(|axes| axes.get(key)).flatten().chain(entry.with.get(key));
            let text = |value: &Value| {
                let plain = value.as_str().map(without_folders).or(value.as_f64().map(csv_number));
                plain.unwrap_or_else(|| value.to_string())
            };
            let texts: IndexSet<String> = values.filter(|value| !value.is_null()).map(text).collect();
            Vec::from_iter(texts).join(", ").into()
        });
        [spec.label(key).into()].into_iter().chain(cells).collect()
    };
    let columns =
        ["parameter".to_owned()].into_iter().chain(entries.iter().map(|(name, _)| spec.label(name)));
    Table::new(spec.heading(), columns, keys.into_iter().map(row))
}

/// `text`, or only its last part if it is the path of a file. A shared report must not reveal local folders.
fn without_folders(text: &str) -> String {
    let name = Path::new(text).file_name().filter(|_| Path::new(text).is_absolute());
    name.map_or(text.to_owned(), |name| name.to_string_lossy().into_owned())
}
