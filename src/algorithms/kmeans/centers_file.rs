//! Starting centres that the user gives in a file.

use std::path::PathBuf;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::algorithms::Context;
use crate::catalog::FilePath;
use crate::numeric::Points;
use crate::{Error, Result};

/// Starting centres, one a row, in the data's own units.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CentersFile {
    path: FilePath,
    #[serde(skip)]
    values: Array2<f64>,
}

impl From<Array2<f64>> for CentersFile {
    /// Centres that are in memory already.
    fn from(values: Array2<f64>) -> Self {
        Self { path: FilePath::default(), values: values.as_standard_layout().into_owned() }
    }
}

impl CentersFile {
    /// Reads the file.
    pub fn read(&mut self) -> Result<()> {
        if self.values.is_empty() {
            self.values = crate::data::read_centers(&self.path.0)?;
        }
        Ok(())
    }

    /// The file, unless the centres came from memory.
    pub fn file(&self) -> Option<PathBuf> {
        Some(self.path.0.clone()).filter(|path| !path.as_os_str().is_empty())
    }

    /// Checks that there are `k` centres of as many `columns` as the data has.
    pub fn suits(&self, columns: usize, k: Option<usize>) -> Result<()> {
        let (rows, width) = self.values.dim();
        if width == columns && k == Some(rows) {
            return Ok(());
        }
        let k = k.map_or("auto".to_owned(), |k| k.to_string());
        Err(Error::new(format!(
            "`centers` has {rows} rows of {width} columns, but k is {k} and the data has {columns} columns"
        )))
    }

    /// The centres, scaled as `points` were.
    pub fn centers(&self, points: Points, context: &Context) -> Result<Array2<f64>> {
        self.suits(points.columns(), Some(context.k))?;
        let mut centers = self.values.clone();
        if let Some(scaler) = context.scaler {
            scaler.apply(&mut centers);
        }
        Ok(centers)
    }
}
