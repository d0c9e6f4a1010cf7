//! A table as CSV, at full precision.

use super::grid::cells_by_column;
use crate::exhibit::{Cell, Table, csv_bytes, csv_number};

/// A column of means is followed by `NAME sd` and `NAME marks`, where it has any. Shares are
/// fractions. The badge is a last column, so that it survives sorting and pasting.
pub fn csv(table: &Table) -> Vec<u8> {
    let mut columns: Vec<(String, Vec<String>)> = Vec::new();
    for (name, cells) in cells_by_column(table) {
        let fields = |part: fn(&Cell) -> String| cells.iter().map(|cell| part(cell)).collect::<Vec<_>>();
        columns.push((name.to_owned(), fields(value)));
        let extras = [(format!("{name} sd"), fields(sd)), (format!("{name} marks"), fields(marks))];
        columns.extend(extras.into_iter().filter(|(_, fields)| fields.iter().any(|field| !field.is_empty())));
    }
    if let Some(badge) = &table.heading.badge {
        columns.push(("badge".to_owned(), vec![badge.clone(); table.rows.len()]));
    }
    let rows = (0..table.rows.len()).map(|row| columns.iter().map(move |(_, fields)| &fields[row]));
    csv_bytes(columns.iter().map(|(name, _)| name), rows)
}

fn value(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Count(count) => count.to_string(),
        _ => csv_number(cell.value()),
    }
}

fn sd(cell: &Cell) -> String {
    if let Cell::Mean { sd, .. } = cell { csv_number(*sd) } else { String::new() }
}

fn marks(cell: &Cell) -> String {
    if let Cell::Mean { marks, .. } = cell { marks.clone() } else { String::new() }
}
