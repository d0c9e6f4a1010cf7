//! A grid → its points.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::GridPoint;
use super::place::At;
use super::spec::Grid;
use crate::catalog::Params;
use crate::{Error, Result};

/// The most points of one entry's grid.
const MOST_POINTS: usize = 10_000;

/// Every point of `grid` with its values, the last key changing fastest. An empty grid has one point.
/// `check` gets each key, each of its values, and the places of the two. It may change the value.
pub(super) fn expand(
    grid: &mut Grid,
    at: At,
    mut check: impl FnMut(&str, &mut Value, At, At) -> Result<()>,
) -> Result<Vec<(GridPoint, Params)>> {
    if size(grid).is_none() {
        return Err(at.blame(Error::new(format!("a grid may have at most {MOST_POINTS} points"))));
    }
    let (mut all, mut faults) = (Vec::new(), Vec::new());
    for (index, axes) in grid.iter_mut().enumerate() {
        let mut points = vec![(GridPoint::default(), Params::new())];
        for (key, values) in axes {
            let at = at.item(index).key(key);
            if values.is_empty() {
                faults.push(at.blame(Error::new(format!("`{key}` has no values to try"))));
            }
            let labels: Vec<String> = values.iter().map(label).collect();
            faults.extend(
                values
                    .iter_mut()
                    .enumerate()
                    .find_map(|(index, value)| check(key, value, at, at.item(index)).err()),
            );
            let extended = |(point, params): &(GridPoint, Params), (label, value): (&String, &Value)| {
                let (mut point, mut params) = (point.clone(), params.clone());
                point.0.insert(key.clone(), label.clone());
                params.insert(key.clone(), value.clone());
                (point, params)
            };
            points = points
                .iter()
                .flat_map(|point| labels.iter().zip(&*values).map(|next| extended(point, next)))
                .collect();
        }
        all.extend(points);
    }
    Error::gather(faults)?;
    let mut seen = IndexSet::new();
    if let Some((twice, _)) = all.iter().find(|(point, _)| !seen.insert(point.to_string())) {
        return Err(at.blame(Error::new(format!("the grid has the point `{twice}` twice"))));
    }
    Ok(if all.is_empty() { vec![Default::default()] } else { all })
}

/// The number of points of `grid`, unless that is too many.
pub(super) fn size(grid: &Grid) -> Option<usize> {
    let sizes = grid.iter().map(|axes| axes.values().map(Vec::len).fold(1, usize::saturating_mul));
    Some(sizes.fold(0, usize::saturating_add).max(1)).filter(|&points| points <= MOST_POINTS)
}

/// Every key of `grid`.
pub(super) fn keys(grid: &Grid) -> impl Iterator<Item = &String> {
    grid.iter().flat_map(IndexMap::keys)
}

/// A value as the results show it. A path is cut to its file name, so that the label is the same wherever the
/// experiment is run.
pub(super) fn label(value: &Value) -> String {
    match value {
        Value::String(text) if text.contains(['/', '\\']) => {
            text.rsplit(['/', '\\']).next().unwrap_or(text).to_owned()
        }
        Value::String(text) => text.clone(),
        Value::Null => "none".to_owned(),
        Value::Array(items) => format!("[{}]", items.iter().map(label).collect::<Vec<_>>().join(" ")),
        Value::Object(entries) => {
            let entries: Vec<String> =
                entries.iter().map(|(key, value)| format!("{key}:{}", label(value))).collect();
            format!("{{{}}}", entries.join(" "))
        }
        other => other.to_string(),
    }
}
