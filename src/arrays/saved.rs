//! A model that stands alone, and its file.

use std::io::Write;
use std::path::Path;

use ndarray::{Array2, ArrayView2, AsArray, Ix2};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Fit, SavedGroups, usable};
use crate::algorithms::Predictor;
use crate::data::{Preprocessing, check_width};
use crate::numeric::Points;
use crate::{Error, Result, checksum, versioned};

/// The version of the format that this release writes.
const FORMAT: u32 = 2;

/// All that it takes to place new rows: the fitted preprocessing, and the clusters. It borrows nothing.
/// The `model.json` of a results folder is one too.
///
/// A model that places rows by medoids, a kernel or the nearest training row holds such rows, so its file is
/// readable by its owner alone.
///
/// ```
/// use recluster::SavedModel;
/// use recluster::algorithms::Kmeans;
/// use recluster::data::{Preprocessing, Scale};
/// use recluster::ndarray::array;
///
/// let mut rows = array![[150.0, 0.1], [152.0, 0.2], [190.0, 0.8], [188.0, 0.9]];
/// let scaling = Preprocessing::fit(&mut rows, Scale::Standard)?;
/// let fit = recluster::cluster(Kmeans::default(), &rows, 2, 1)?;
///
/// # let folder = tempfile::tempdir().unwrap();
/// let path = folder.path().join("model.json");
/// SavedModel::new(&fit, scaling)?.save(&path)?;
///
/// // New rows are in the data's own units, and may have gaps.
/// let model = SavedModel::load(&path)?;
/// let labels = model.predict(&array![[185.0, 0.7], [151.0, f64::NAN]])?;
/// assert_eq!(labels, [fit.labels()[2], fit.labels()[0]]);
/// # Ok::<(), recluster::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct SavedModel(pub(super) Contents);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Contents {
    /// How many columns the rows have before any preprocessing.
    columns: usize,
    pub preprocessing: Preprocessing,
    predictor: Predictor,
    /// Only the model of a results folder has this, from format 2 on.
    pub groups: Option<SavedGroups>,
}

/// The file. Parts that do not fit together could give wrong labels in silence, so it has a checksum.
#[derive(Serialize, Deserialize)]
struct ModelFile {
    format: u32,
    release: String,
    checksum: String,
    model: Box<RawValue>,
}

impl SavedModel {
    /// Its name in a results folder.
    pub(crate) const FILE: &str = "model.json";
    /// Why groups may come without that file.
    pub(crate) const WHEN_UNSAVED: &str = "a model cannot be saved if it places rows by code of its own, as a command does, or is of a matrix of distances";

    /// The model of a `fit`, whose rows had been through `preprocessing`. The default one changes nothing.
    ///
    /// # Errors
    /// If the algorithm places rows by code of its own, or the preprocessing is of other columns.
    pub fn new(fit: &Fit, preprocessing: Preprocessing) -> Result<Self> {
        let columns = fit.rows.ncols();
        preprocessing
            .medians
            .iter()
            .try_for_each(|medians| check_width(columns, medians.columns()))
            .map_err(|error| error.help("the preprocessing is of other data than the fit"))?;
        let predictor = fit.model.predictor(Points::of(&fit.rows)).ok_or_else(|| {
            Error::new("this algorithm places new rows by code of its own, which cannot be saved")
        })?;
        Ok(Self(Contents { columns, preprocessing, predictor: predictor.into_owned(), groups: None }))
    }

    /// The model of a clustering that is described.
    pub(crate) fn of_groups(preprocessing: Preprocessing, predictor: Predictor, groups: SavedGroups) -> Self {
        Self(Contents { columns: groups.names.len(), preprocessing, predictor, groups: Some(groups) })
    }

    /// The names of the columns, in the order in which [`Self::predict`] takes them. A model of an array has none.
    pub fn column_names(&self) -> Option<&[String]> {
        self.0.groups.as_ref().map(|groups| &groups.names[..])
    }

    /// The clusters of new `rows`, numbered as in the fit, or in its `labels.csv`. Noise is -1.
    ///
    /// # Errors
    /// If they have another number of columns, or no values, or one that is not finite and cannot be filled in.
    pub fn predict<'a>(&self, rows: impl AsArray<'a, f64, Ix2>) -> Result<Vec<i32>> {
        Ok(self.scale_and_predict(rows.into())?.0)
    }

    /// As [`Self::predict`]. It also gives the rows, filled and scaled.
    pub(super) fn scale_and_predict(&self, rows: ArrayView2<f64>) -> Result<(Vec<i32>, Array2<f64>)> {
        let Contents { columns, preprocessing, predictor, groups } = &self.0;
        check_width(rows.ncols(), *columns)?;
        let rows = rows.as_standard_layout();
        let mut scaled = rows.to_owned();
        preprocessing.fill_and_scale(&mut scaled)?;
        let reduced = preprocessing.reduced(Points::of(&usable(scaled.view())?));
        let mut labels = predictor.predict(Points::of(reduced.as_ref().unwrap_or(&scaled)));
        if let Some(groups) = groups {
            let rows = Points::of(&rows).rows();
            labels.iter_mut().zip(rows).for_each(|(label, row)| *label = groups.group_of(row, *label));
        }
        Ok((labels, scaled))
    }

    /// The content of its file.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let model = serde_json::value::to_raw_value(&self.0).expect("a model is plain data");
        // JSON would write a number that is not finite as `null`.
        if serde_json::from_str::<Contents>(model.get()).is_err() {
            return Err(Error::new("this model holds a number that is not finite").help("scale the data"));
        }
        let (release, checksum) =
            (env!("CARGO_PKG_VERSION").to_owned(), checksum::of(model.get().as_bytes()));
        let file = ModelFile { format: FORMAT, release, checksum, model };
        Ok(serde_json::to_vec(&file).expect("a model is plain data"))
    }

    /// Writes it as JSON to a new file, whole or not at all.
    ///
    /// # Errors
    /// If the file exists already, or cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))?;
            draft.write_all(&bytes)?;
            draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|cause| Error::io("write", path, cause))
    }

    /// Reads a model that this release or an earlier one has saved.
    ///
    /// # Errors
    /// If the file is not such a model, or has been changed.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let ModelFile { checksum, model, .. } = versioned::read(path, "model", FORMAT)?;
        if checksum != checksum::of(model.get().as_bytes()) {
            return Err(Error::new("this model has been edited, reformatted or damaged since it was saved")
                .in_file(path));
        }
        serde_json::from_str(model.get()).map(Self).map_err(|cause| Error::io("read", path, cause))
    }
}
