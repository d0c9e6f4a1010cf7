//! Starting centres that the user gives in a file.

use std::path::PathBuf;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::algorithms::Context;
use crate::catalog::FilePath;
use crate::data::{Centers, read_centers};
use crate::numeric::Points;
use crate::{Error, Result};

/// Starting centres, one a row, in the data's own units.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CentersFile {
    path: FilePath,
    #[serde(skip)]
    given: Centers,
}

impl From<Array2<f64>> for CentersFile {
    /// Centres that are in memory already.
    fn from(values: Array2<f64>) -> Self {
        Self {
            path: FilePath::default(),
            given: Centers { names: Vec::new(), values: values.as_standard_layout().into_owned() },
        }
    }
}

impl CentersFile {
    /// Reads the file.
    pub(crate) fn read(&mut self) -> Result<()> {
        if self.given.values.is_empty() {
            self.given = read_centers(&self.path.0)?;
        }
        Ok(())
    }

    /// The file, unless the centres came from memory.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        Some(self.path.0.clone()).filter(|path| !path.as_os_str().is_empty())
    }

    /// Checks that there are `k` centres, with the data's `columns`.
    pub(crate) fn suits(&self, columns: &[String], k: Option<usize>) -> Result<()> {
        check_shape(&self.given.arranged(columns)?, columns.len(), k)
    }

    /// The centres, scaled and reduced as `points` were.
    pub(crate) fn centers(&self, points: Points, context: &Context) -> Result<Array2<f64>> {
        let (names, columns) = match context.preprocessing {
            Some((_, names)) => (names, names.len()),
            None => (context.columns, points.columns()),
        };
        let given = self.given.arranged(names)?;
        check_shape(&given, columns, Some(context.k))?;
        let centers = match context.preprocessing {
            Some((steps, _)) => steps.apply(given),
            None => Ok(given),
        };
        centers.ok().filter(|centers| centers.iter().all(|value| value.is_finite())).ok_or_else(|| {
            Error::new("`centers` has values that overflow when they are scaled or reduced")
                .help("write them in the data's own units")
        })
    }
}

fn check_shape(centers: &Array2<f64>, columns: usize, k: Option<usize>) -> Result<()> {
    let (rows, width) = centers.dim();
    if width == columns && k == Some(rows) {
        return Ok(());
    }
    let shown = k.map_or("auto".to_owned(), |k| k.to_string());
    let error = Error::new(format!(
        "`centers` has {rows} rows of {width} columns, but k is {shown} and the data has {columns} columns"
    ));
    Err(if k == Some(rows) { error } else { error.help(format!("set `k: {rows}`, or pass `--k {rows}`")) })
}
