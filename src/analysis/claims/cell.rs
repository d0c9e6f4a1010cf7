//! Finds the cell that a claim names, and what its number comes from.

use indexmap::IndexSet;

use crate::analysis::comparisons::Comparison;
use crate::analysis::findings::{self, Findings};
use crate::analysis::origin::{Origin, Traced};
use crate::analysis::{declared, fits};
use crate::exhibit::{Cell, Exhibit, file_stem, row_names};
use crate::experiment::GridPoint;
use crate::experiment::spec::CellSpec;
use crate::input::column_position;
use crate::runner::Results;
use crate::{Error, Result};

/// Every table that a claim can name.
pub fn tables(results: &Results, tests: &[Comparison], findings: &Findings) -> Result<Vec<Traced>> {
    let declared = results.experiment.declared().map(|spec| declared::table(results, spec, tests));
    let mut tables: Vec<Traced> = Error::collect(declared)?.into_iter().flatten().collect();
    tables.extend(findings::score_tables(results, tests).into_iter().chain(fits::diagnostics(results)));
    let of_fits = fits::own_exhibits(results);
    let once =
        findings.iter().flat_map(|it| it.section.exhibits.iter().map(|exhibit| (&it.cases[..], exhibit)));
    for (cases, exhibit) in once.chain(of_fits.iter().map(|(case, it)| (std::slice::from_ref(case), it))) {
        if let Exhibit::Table(table) = exhibit {
            tables.push(Traced::whole(table.clone(), cases));
        }
    }
    Ok(tables)
}

/// The origin of `cell` in each row that it fits, with the names that tell that row from the others.
pub fn find(tables: &[Traced], cell: &CellSpec) -> Result<Vec<(GridPoint, Origin)>> {
    let stem = |traced: &Traced| file_stem(&traced.table.heading.name);
    let traced = tables.iter().find(|traced| stem(traced) == file_stem(&cell.table));
    let traced = traced.ok_or_else(|| Error::unknown("table", &cell.table, tables.iter().map(stem)))?;
    let (table, column) = (&traced.table, column_position(&traced.table.columns, &cell.column)?);
    let is_ours = |row: &Vec<Cell>| cell.names(row) && !matches!(row.get(column), Some(Cell::Text(_)));
    let rows: Vec<(usize, &Vec<Cell>)> =
        table.rows.iter().enumerate().filter(|(_, row)| is_ours(row)).collect();
    if rows.is_empty() {
        let names = table.rows.iter().flat_map(|row| row_names(row)).collect::<IndexSet<_>>();
        return Err(Error::unknown("row of numbers", &cell.row.join(", "), names));
    }
    let reading = |&(position, row): &(usize, &Vec<Cell>)| {
        let differs =
            |&(index, _): &(usize, String)| rows.iter().any(|(_, other)| other.get(index) != row.get(index));
        let choices = row_names(row).into_iter().enumerate().filter(differs);
        let point = choices.filter_map(|(index, name)| Some((table.columns.get(index)?.clone(), name)));
        (GridPoint(point.collect()), traced.origin(position, column))
    };
    Ok(rows.iter().map(reading).collect())
}
