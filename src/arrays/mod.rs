//! Clustering with no experiment file: an array in, labels and scores out.

mod drift;
mod groups;
mod saved;

pub(crate) use drift::Baseline;
pub(crate) use groups::{Placed, SavedGroups};
pub use saved::SavedModel;

use ndarray::{Array2, ArrayView2, AsArray, CowArray, Ix2};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::algorithms::{self, Algorithm, Context, Model};
use crate::catalog::Params;
use crate::data::{check_magnitude, check_width};
use crate::experiment::checked;
use crate::metrics::{Clustering, Metric};
use crate::numeric::{Points, Seed};
use crate::{Error, Result};

/// Clusters `rows` into `k` groups, as they are: nothing is scaled. The array may have any layout.
/// An algorithm that finds the number of groups itself ignores `k`.
///
/// ```
/// use recluster::algorithms::Kmeans;
/// use recluster::ndarray::array;
///
/// let columns = array![[0.0, 0.0, 9.0, 9.0], [0.0, 2.0, 0.0, 2.0]];
/// let fit = recluster::cluster(Kmeans { restarts: 10, ..Kmeans::default() }, columns.t(), 2, 1)?;
/// assert_eq!(fit.score("sse", None)?, 4.0);
/// assert_eq!(fit.predict(&array![[8.0, 1.0]])?, [fit.labels()[2]]);
/// # Ok::<(), recluster::Error>(())
/// ```
///
/// # Errors
/// If there are no values or one is not finite, if `k` or a parameter is out of range, or if the fit fails.
pub fn cluster<'a, A>(
    mut algorithm: A,
    rows: impl AsArray<'a, f64, Ix2>,
    k: usize,
    seed: u64,
) -> Result<Fit<'a>>
where
    A: Algorithm + Serialize + DeserializeOwned + JsonSchema,
{
    let rows = usable(rows.into())?;
    check_params(&algorithm)?;
    let columns: Vec<String> = (1..=rows.ncols()).map(|column| format!("column{column}")).collect();
    let k = algorithm.takes_k().then_some(k);
    algorithm.prepare()?;
    algorithm.suits(&columns, k)?;
    let mut context = Context::new(k.unwrap_or(0), Seed::new(seed));
    context.columns = &columns;
    Ok(Fit { model: algorithms::fit(&algorithm, Points::of(&rows), &mut context)?, rows })
}

/// Scores `labels` from any source by the built-in `metric` of that name. A negative label is noise.
///
/// ```
/// let rows = recluster::ndarray::array![[0.0], [2.0], [10.0], [12.0]];
/// assert_eq!(recluster::score("accuracy", &rows, &[0, 0, 1, 1], Some(&[7, 7, 7, 3]))?, 0.75);
/// assert!(recluster::score("silhouette", &rows, &[0, 0, 0, 0], None).is_err());
/// # Ok::<(), recluster::Error>(())
/// ```
///
/// # Errors
/// If the lengths differ, a value is not finite, or the metric is unknown or has no value here.
pub fn score<'a>(
    metric: &str,
    rows: impl AsArray<'a, f64, Ix2>,
    labels: &[i32],
    truth: Option<&[i32]>,
) -> Result<f64> {
    let rows = usable(rows.into())?;
    measure(metric, Points::of(&rows), labels, truth, None)
}

/// What [`cluster`] found. It borrows the rows, or holds a copy if they were not row after row in memory.
pub struct Fit<'a> {
    model: Model,
    rows: CowArray<'a, f64, Ix2>,
}

impl Fit<'_> {
    /// Each row's cluster, counted from 0. Noise is -1.
    pub fn labels(&self) -> &[i32] {
        &self.model.labels
    }

    /// A row for each cluster's centre, if the algorithm has centres.
    pub fn centers(&self) -> Option<&Array2<f64>> {
        self.model.centers.as_ref()
    }

    /// The whole model, with its iterations, diagnostics and notes.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The value of the built-in `metric` of that name. Some need each row's true class.
    ///
    /// # Errors
    /// As for [`score`].
    pub fn score(&self, metric: &str, truth: Option<&[i32]>) -> Result<f64> {
        measure(metric, Points::of(&self.rows), self.labels(), truth, self.centers())
    }

    /// The clusters of new `rows`.
    ///
    /// # Errors
    /// If they have another number of columns, or no values, or one that is not finite.
    pub fn predict<'b>(&self, rows: impl AsArray<'b, f64, Ix2>) -> Result<Vec<i32>> {
        let rows = usable(rows.into())?;
        check_width(rows.ncols(), self.rows.ncols())?;
        Ok(self.model.predict(Points::of(&self.rows), Points::of(&rows)))
    }
}

impl std::fmt::Debug for Fit<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Fit").field("labels", &self.labels()).field("centers", &self.centers()).finish()
    }
}

/// `rows` in standard layout, if they can be clustered.
fn usable(rows: ArrayView2<'_, f64>) -> Result<CowArray<'_, f64, Ix2>> {
    if rows.is_empty() {
        return Err(Error::new(format!("the array has {} rows and {} columns", rows.nrows(), rows.ncols())));
    }
    let rows: CowArray<_, _> =
        if rows.is_standard_layout() { rows.into() } else { rows.as_standard_layout().into_owned().into() };
    let (values, checked) = (Points::of(&rows).values(), check_magnitude(Points::of(&rows), "the array"));
    if !checked.as_ref().is_ok_and(|extent| !extent.has_gaps)
        && let Some(at) = values.iter().position(|value| !value.is_finite())
    {
        let (row, column) = (at / rows.ncols(), at % rows.ncols());
        let error = Error::new(format!("the array has {} at [{row}, {column}]", values[at]));
        return Err(error.help("fill it in, or leave the row out"));
    }
    checked.map_err(|error| error.help("scale the columns"))?;
    Ok(rows)
}

/// Holds fields that were set in code to the ranges that an experiment file is held to.
fn check_params<A: Serialize + DeserializeOwned + JsonSchema>(algorithm: &A) -> Result<()> {
    let value = serde_json::to_value(algorithm).map_err(|cause| Error::new(cause.to_string()))?;
    // JSON writes NaN and infinity as `null`, which does not read back as a number.
    A::deserialize(&value).map_err(|_| Error::new(format!("a parameter is not finite in {value}")))?;
    let Value::Object(params) = value else { return Ok(()) };
    // Centres that come from memory have an empty path.
    checked::<A>(params.into_iter().filter(|(_, value)| value != "").collect::<Params>()).map(drop)
}

fn measure(
    name: &str,
    points: Points,
    labels: &[i32],
    truth: Option<&[i32]>,
    centers: Option<&Array2<f64>>,
) -> Result<f64> {
    let metric = Metric::named(name)?;
    for (given, what) in [(Some(labels), "labels"), (truth, "true classes")] {
        if let Some(given) = given.filter(|given| given.len() != points.len()) {
            return Err(Error::new(format!("there are {} {what} for {} rows", given.len(), points.len())));
        }
    }
    let mut clustering = Clustering::new(points, labels);
    if let Some(truth) = truth {
        clustering = clustering.with_truth(truth);
    }
    if let Some(centers) = centers {
        clustering = clustering.with_centers(Points::of(centers));
    }
    (metric.score)(&clustering).map_err(|reason| Error::new(format!("`{name}` has no value: {reason}")))
}

#[cfg(test)]
mod tests {
    use ndarray::{ShapeBuilder, array, s};

    use super::*;
    use crate::algorithms::{Dbscan, Kmeans, ParticleSwarm, SwarmKmeans};
    use crate::numeric::testing::normal_rows;

    #[test]
    fn every_layout_gives_the_same_labels() {
        let rows = normal_rows(60, 3);
        let by_column = Array2::from_shape_fn((60, 3).f(), |at| rows[at]);
        let padded = Array2::from_shape_fn((120, 3), |(row, column)| rows[(row / 2, 2 - column)]);
        let labels =
            |rows: ArrayView2<f64>| cluster(Kmeans::default(), rows, 4, 1).unwrap().labels().to_vec();
        assert_eq!(labels(by_column.view()), labels(rows.view()));
        assert_eq!(labels(padded.slice(s![..;2, ..;-1])), labels(rows.view()));
    }

    #[test]
    fn centres_may_come_from_memory_and_k_may_be_unwanted() {
        let rows = array![[0.0], [2.0], [10.0], [12.0]];
        let kmeans = Kmeans { centers: Some(array![[12.0], [0.0]].into()), ..Kmeans::default() };
        assert_eq!(cluster(kmeans, &rows, 2, 1).unwrap().centers().unwrap(), array![[11.0], [1.0]]);
        assert_eq!(cluster(Dbscan::default(), &normal_rows(50, 2), 0, 1).unwrap().labels().len(), 50);
    }

    #[test]
    fn bad_input_is_an_error() {
        let (rows, kmeans) = (array![[0.0, 1.0], [2.0, 3.0], [9.0, 9.0]], Kmeans::default);
        let fit = cluster(kmeans(), &rows, 2, 1).unwrap();
        let no_swarm = SwarmKmeans::<ParticleSwarm> { population: 0, ..SwarmKmeans::default() };
        for (error, fault) in [
            (cluster(kmeans(), &rows, 0, 1).err(), "k is 0"),
            (cluster(kmeans(), &rows, 4, 1).err(), "k is 4"),
            (cluster(kmeans(), &Array2::zeros((3, 0)), 1, 1).err(), "0 columns"),
            (cluster(kmeans(), &array![[0.0, 1.0], [f64::NAN, 1.0]], 1, 1).err(), "NaN at [1, 0]"),
            (cluster(kmeans(), &array![[0.0], [1e200]], 1, 1).err(), "too large"),
            (cluster(no_swarm, &rows, 2, 1).err(), "`population` must be at least 2"),
            (cluster(Kmeans { tol: f64::NAN, ..kmeans() }, &rows, 2, 1).err(), "not finite"),
            (fit.predict(&array![[1.0]]).err(), "1 columns"),
            (fit.score("ari", None).err(), "no true labels"),
            (fit.score("ari", Some(&[0])).err(), "1 true classes for 3 rows"),
            (fit.score("silhuette", None).err(), "did you mean `silhouette`"),
            (score("sse", &rows, &[0, 1], None).err(), "2 labels for 3 rows"),
        ] {
            let error = error.unwrap().brief();
            assert!(error.contains(fault), "{error}");
        }
    }
}
