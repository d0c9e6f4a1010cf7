//! Puts published values beside the cells that their claims name.

use indexmap::{IndexMap, IndexSet};

use crate::exhibit::{Cell, Exhibit, Table, file_stem};
use crate::experiment::spec::{CellSpec, ClaimSpec, Unit};
use crate::input::column_position;

/// Adds to a table what `claims` give for its cells: as a column if they are all in one, or else as rows.
pub fn add_published(exhibit: &mut Exhibit, claims: &[ClaimSpec]) {
    let Exhibit::Table(table) = exhibit else { return };
    let stem = file_stem(&table.heading.name);
    let located = claims.iter().filter_map(|claim| {
        let cell = claim.cell.as_ref().filter(|cell| file_stem(&cell.table) == stem)?;
        Some((
            cell,
            column_position(&table.columns, &cell.column).ok()?,
            Unit::after(claim.value.as_ref()?, claim.unit),
        ))
    });
    let published: Vec<(&CellSpec, usize, String)> = located.collect();
    match Vec::from_iter(published.iter().map(|it| it.1).collect::<IndexSet<usize>>())[..] {
        [] => {}
        [column] => add_column(table, column, &published),
        _ => add_rows(table, &published),
    }
}

fn add_column(table: &mut Table, column: usize, published: &[(&CellSpec, usize, String)]) {
    for row in table.rows.iter_mut().filter(|row| row.len() > column) {
        let value = published.iter().find(|it| it.0.names(row)).map(|it| it.2.clone());
        row.insert(column + 1, value.into());
    }
    table.columns.insert(column + 1, format!("published {}", table.columns[column]));
}

/// Each published row goes under ours of its name, or at the end if we have none.
fn add_rows(table: &mut Table, published: &[(&CellSpec, usize, String)]) {
    let mut rows: IndexMap<String, (&CellSpec, Vec<Cell>)> = IndexMap::new();
    for &(cell, column, ref value) in published {
        let blank = || (cell, vec![Cell::Empty; table.columns.len()]);
        rows.entry(cell.row.join(", ")).or_insert_with(blank).1[column] = value.clone().into();
    }
    for (name, (cell, mut row)) in rows {
        row[0] = format!("{name}, published").into();
        let ours = table.rows.iter().rposition(|row| cell.names(row));
        table.rows.insert(ours.map_or(table.rows.len(), |ours| ours + 1), row);
    }
}
