//! A model that stands alone, and its file.

use std::io::Write;
use std::path::Path;

use ndarray::{AsArray, Ix2};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Fit, usable};
use crate::algorithms::Predictor;
use crate::data::{Preprocessing, check_width};
use crate::numeric::Points;
use crate::{Error, Result, checksum, versioned};

/// The version of the format that this release writes.
const FORMAT: u32 = 1;

/// All that it takes to place new rows: the fitted preprocessing, and the clusters. It borrows nothing.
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
pub struct SavedModel(Contents);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Contents {
    /// How many columns the rows have before any preprocessing.
    columns: usize,
    preprocessing: Preprocessing,
    predictor: Predictor,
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
        Ok(Self(Contents { columns, preprocessing, predictor: predictor.into_owned() }))
    }

    /// The clusters of new `rows`, numbered as in the fit. Noise is -1.
    ///
    /// # Errors
    /// If they have another number of columns, or no values, or one that is not finite and cannot be filled in.
    pub fn predict<'a>(&self, rows: impl AsArray<'a, f64, Ix2>) -> Result<Vec<i32>> {
        let (Contents { columns, preprocessing, predictor }, rows) = (&self.0, rows.into());
        check_width(rows.ncols(), *columns)?;
        let rows = preprocessing.transform(rows)?;
        Ok(predictor.predict(Points::of(&usable(rows.view())?)))
    }

    /// Writes it as JSON to a new file, whole or not at all.
    ///
    /// # Errors
    /// If the file exists already, or cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, model) =
            (path.as_ref(), serde_json::value::to_raw_value(&self.0).expect("a model is plain data"));
        let (release, checksum) =
            (env!("CARGO_PKG_VERSION").to_owned(), checksum::of(model.get().as_bytes()));
        let file = ModelFile { format: FORMAT, release, checksum, model };
        // JSON would write a number that is not finite as `null`.
        if serde_json::from_str::<Contents>(file.model.get()).is_err() {
            return Err(Error::new("this model holds a number that is not finite").help("scale the data"));
        }
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))?;
            draft.write_all(&serde_json::to_vec(&file)?)?;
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
