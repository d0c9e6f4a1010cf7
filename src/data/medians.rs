//! Fills the values that a file read with `missing: median` lacks.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::numeric::quantile;
use crate::{Error, Result};

/// Each column's median in the training part, or for categories, the commonest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Medians(Vec<f64>);

impl Medians {
    /// The medians of the values in `train` that are not NaN. `columns` names them in an error.
    pub fn fit(train: ArrayView2<f64>, columns: &[String], is_categorical: &[bool]) -> Result<Self> {
        let medians = train.columns().into_iter().zip(columns).enumerate().map(|(column, (values, name))| {
            let mut given: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
            let typical = match is_categorical.get(column) {
                Some(true) => mode(&mut given),
                _ => (!given.is_empty()).then(|| quantile(&mut given, 0.5)),
            };
            typical.ok_or_else(|| {
                Error::new(format!("column `{name}` has no value in the training part"))
                    .help("leave it out of the columns to cluster")
            })
        });
        medians.collect::<Result<_>>().map(Self)
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.0.len()
    }

    /// Replaces each NaN with its column's median.
    pub fn fill(&self, values: &mut Array2<f64>) {
        for mut row in values.rows_mut() {
            row.iter_mut()
                .zip(&self.0)
                .filter(|(value, _)| value.is_nan())
                .for_each(|(value, median)| *value = *median);
        }
    }
}

/// The commonest of some `codes`. The lowest wins a tie.
fn mode(codes: &mut [f64]) -> Option<f64> {
    codes.sort_unstable_by(f64::total_cmp);
    codes.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()).map(|run| run[0])
}
