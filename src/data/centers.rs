//! Centres from a file.

use std::path::Path;

use ndarray::Array2;

use crate::exhibit::from_spreadsheet_text;
use crate::input::{self, Format, Wanted, column_named};
use crate::numeric::Points;
use crate::{Error, Result};

/// Centres, one a row.
#[derive(Debug, Clone, Default)]
pub struct Centers {
    /// The names of the columns, or none.
    pub names: Vec<String>,
    /// The values, in standard layout.
    pub values: Array2<f64>,
}

impl Centers {
    /// The values in the order of the data's `columns` if those are all named, and otherwise as they stand.
    pub fn arranged(&self, columns: &[String]) -> Result<Array2<f64>> {
        if self.names == columns || columns.is_empty() {
            return Ok(self.values.clone());
        }
        let found: Vec<Option<usize>> = columns.iter().map(|name| column_named(&self.names, name)).collect();
        let Some(lacking) = found.iter().position(Option::is_none) else {
            let order: Vec<usize> = found.into_iter().flatten().collect();
            return Ok(Points::of(&self.values).select_columns(&order));
        };
        match (0..columns.len()).find(|&at| found[at].is_some_and(|own| own != at)) {
            Some(moved) => Err(Error::new(format!(
                "`centers` has `{}` in another place than the data, and has no `{}`",
                columns[moved], columns[lacking]
            ))
            .help("name its columns as the data does")),
            None => Ok(self.values.clone()),
        }
    }
}

/// Reads one centre a row. A `cluster` column, as in a `centers.csv`, is left out.
pub fn read_centers(path: &Path) -> Result<Centers> {
    let table = input::read(path, &Format::default())?;
    let numbering = table.find(&["cluster"]);
    let columns: Vec<usize> = (0..table.names().len()).filter(|&column| Some(column) != numbering).collect();
    let values = table.take(Wanted { numbers: &columns, ..Wanted::default() })?.numbers;
    if let Some(((row, column), _)) = values.indexed_iter().find(|(_, value)| value.is_nan()) {
        return Err(table.fault(row, columns[column], "has no value"));
    }
    let names = columns.iter().map(|&column| from_spreadsheet_text(&table.names()[column]).to_owned());
    Ok(Centers { names: names.filter(|_| table.has_header()).collect(), values })
}
