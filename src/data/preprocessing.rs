//! What is done to rows before an algorithm sees them. This is part of the format of saved models.

use ndarray::{Array2, AsArray, Ix2};
use serde::{Deserialize, Serialize};

use super::{Medians, Scale, Scaler};
use crate::numeric::{Points, Reduction};
use crate::{Error, Result};

/// The steps that were fitted to training rows, in their order: filling gaps, scaling, and reducing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Preprocessing {
    pub(crate) medians: Option<Medians>,
    pub(crate) scaler: Option<Scaler>,
    pub(crate) reduction: Option<Reduction>,
}

impl Preprocessing {
    /// Fits to the `training` rows, and changes them in place: each NaN becomes its column's median, and
    /// then the columns are scaled.
    ///
    /// # Errors
    /// If there are no values, a column has nothing but NaN, or the values are too large even when scaled.
    pub fn fit(training: &mut Array2<f64>, scale: Scale) -> Result<Self> {
        if training.is_empty() {
            return Err(Error::new("there are no values to scale"));
        }
        if !training.is_standard_layout() {
            *training = training.as_standard_layout().into_owned();
        }
        let columns: Vec<String> = (1..=training.ncols()).map(|column| column.to_string()).collect();
        Self::fit_named(training, Some(&columns), scale, &[])
    }

    /// As [`Self::fit`], but fills gaps only if `with_gaps` is given. It holds the names of the columns, for
    /// errors. A column that `is_categorical` keeps its codes, and a gap in it gets the commonest.
    pub(crate) fn fit_named(
        training: &mut Array2<f64>,
        with_gaps: Option<&[String]>,
        scale: Scale,
        is_categorical: &[bool],
    ) -> Result<Self> {
        let medians =
            with_gaps.map(|columns| Medians::fit(training.view(), columns, is_categorical)).transpose()?;
        medians.iter().for_each(|medians| medians.fill(training));
        let scaler = scale.fit(Points::of(training)).map(|scaler| scaler.sparing(is_categorical));
        let scaling = Self { scaler, ..Self::default() };
        scaling.fill_and_scale(training)?;
        Ok(Self { medians, ..scaling })
    }

    /// Takes other `rows`, in standard layout, through all but the last step.
    pub(crate) fn fill_and_scale(&self, rows: &mut Array2<f64>) -> Result<()> {
        self.medians.iter().for_each(|medians| medians.fill(rows));
        let Some(scaler) = &self.scaler else { return Ok(()) };
        scaler.apply(rows);
        scaler.check(Points::of(rows))
    }

    /// Fills and scales other `rows` as the training rows were: for scoring them, or for [`Fit::predict`](crate::Fit::predict).
    ///
    /// # Errors
    /// If they have another number of columns, or values that are too large when scaled.
    pub fn transform<'a>(&self, rows: impl AsArray<'a, f64, Ix2>) -> Result<Array2<f64>> {
        let rows = rows.into();
        self.medians.iter().try_for_each(|medians| check_width(rows.ncols(), medians.columns()))?;
        self.apply(rows.as_standard_layout().into_owned())
    }

    /// Takes them through every step.
    pub(crate) fn apply(&self, mut rows: Array2<f64>) -> Result<Array2<f64>> {
        self.fill_and_scale(&mut rows)?;
        Ok(self.reduced(Points::of(&rows)).unwrap_or(rows))
    }

    /// Takes `scaled` rows through the last step, if there is one.
    pub(crate) fn reduced(&self, scaled: Points) -> Option<Array2<f64>> {
        self.reduction.as_ref().map(|reduction| reduction.project(scaled))
    }
}

pub(crate) fn check_width(new: usize, fitted: usize) -> Result<()> {
    match new == fitted {
        true => Ok(()),
        false => Err(Error::new(format!("these rows have {new} columns, but those fitted had {fitted}"))),
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn categories_keep_their_codes_and_a_gap_gets_the_commonest() {
        let gap = f64::NAN;
        let mut rows = array![[0.0, 4.0], [gap, 0.0], [2.0, gap], [8.0, 4.0], [2.0, 1.0], [4.0, 2.0]];
        let names = ["x", "kind"].map(String::from);
        Preprocessing::fit_named(&mut rows, Some(&names), Scale::Minmax, &[false, true]).unwrap();
        assert_eq!(rows, array![[0.0, 4.0], [0.25, 0.0], [0.25, 4.0], [1.0, 4.0], [0.25, 1.0], [0.5, 2.0]]);
    }
}
