//! Datasets that are made rather than read.

mod shapes;

pub use shapes::{Moons, Rings, StretchedBlobs, UnequalBlobs};

use ndarray::Array2;
use rand::RngExt;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Dataset, Truth};
use crate::catalog::Entry;
use crate::numeric::{Rng, matrix, normal};
use crate::{Error, Result};

/// The most values that a generator makes: 4 GB of them.
const MOST_VALUES: usize = 500_000_000;

/// A source of a dataset that an experiment names with `use`.
pub trait Generator: Send + Sync {
    /// Makes the dataset. Its shape and classes must not depend on `rng`.
    fn generate(&self, rng: &mut Rng) -> Result<Dataset>;

    /// Whether the rows are drawn at random. They are then drawn again for each repeat, and count as
    /// a stand-in for a paper's data.
    fn is_synthetic(&self) -> bool {
        true
    }
}

/// The datasets that come with recluster.
pub(crate) fn built_in() -> Vec<Entry<dyn Generator>> {
    vec![
        entry::<BalanceScale>("balance-scale"),
        entry::<Blobs>("blobs"),
        entry::<UnequalBlobs>("unequal-blobs"),
        entry::<StretchedBlobs>("stretched-blobs"),
        entry::<Moons>("moons"),
        entry::<Rings>("rings"),
    ]
}

/// The registry entry of a generator whose fields are its parameters.
pub(crate) fn entry<G>(name: &'static str) -> Entry<dyn Generator>
where
    G: Generator + Serialize + DeserializeOwned + JsonSchema + 'static,
{
    Entry::new(name, |generator: G| -> Box<dyn Generator> { Box::new(generator) })
}

/// The UCI Balance Scale set: 625 rows, 4 columns, 3 classes.
///
/// It holds every combination of a weight and a distance from 1 to 5 on each side of a balance. The
/// class is the side with the larger product: L (288 rows), B for balanced (49) or R (288).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BalanceScale {}

impl Generator for BalanceScale {
    fn generate(&self, _: &mut Rng) -> Result<Dataset> {
        let rows = (0..625).map(|row| [125, 25, 5, 1].map(|place| f64::from(row / place % 5 + 1)));
        let class = |[left, left_arm, right, right_arm]: [f64; 4]| match (left * left_arm)
            .total_cmp(&(right * right_arm))
        {
            std::cmp::Ordering::Equal => 0,
            std::cmp::Ordering::Greater => 1,
            std::cmp::Ordering::Less => 2,
        };
        Ok(Dataset {
            columns: ["left-weight", "left-distance", "right-weight", "right-distance"]
                .map(String::from)
                .into(),
            truths: vec![Truth {
                labels: rows.clone().map(class).collect(),
                classes: ["B", "L", "R"].map(String::from).into(),
            }],
            values: matrix(rows.flatten().collect(), 4),
            ..Dataset::default()
        })
    }

    fn is_synthetic(&self) -> bool {
        false
    }
}

/// Round Gaussian groups of equal size.
///
/// The centres are uniform between -10 and 10 in each column, so groups overlap by chance, and more
/// as `spread` grows.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Blobs {
    /// The number of rows.
    #[schemars(range(min = 1))]
    pub rows: usize,
    /// The number of columns.
    #[schemars(range(min = 1))]
    pub columns: usize,
    /// The number of groups.
    #[schemars(range(min = 1))]
    pub clusters: usize,
    /// The standard deviation within a group.
    #[schemars(range(min = 0))]
    pub spread: f64,
}

impl Default for Blobs {
    fn default() -> Self {
        Self { rows: 300, columns: 2, clusters: 3, spread: 1.0 }
    }
}

impl Generator for Blobs {
    fn generate(&self, rng: &mut Rng) -> Result<Dataset> {
        check_size(self.rows, self.columns, self.clusters)?;
        let centers =
            Array2::from_shape_simple_fn((self.clusters, self.columns), || 20.0 * rng.random::<f64>() - 10.0);
        let value = |(row, column)| centers[(row % self.clusters, column)] + self.spread * normal(rng);
        let values = Array2::from_shape_fn((self.rows, self.columns), value);
        Ok(Dataset::numbered(values, (0..self.rows).map(|row| (row % self.clusters) as i32).collect()))
    }
}

fn check_size(rows: usize, columns: usize, clusters: usize) -> Result<()> {
    if rows.saturating_mul(columns) > MOST_VALUES {
        return Err(Error::new(format!(
            "{rows} rows of {columns} columns are more than {MOST_VALUES} values"
        )));
    }
    // Each row also has a class.
    if Vec::<f64>::new().try_reserve_exact(rows * (columns + 1)).is_err() {
        let size = (rows * (columns + 1) * size_of::<f64>()) >> 20;
        return Err(Error::new(format!("there is not enough memory for the {size} MiB of {rows} rows"))
            .help("ask for fewer"));
    }
    if clusters > rows {
        return Err(Error::new(format!("{clusters} clusters need more than {rows} rows")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::{Points, Seed, column_means, column_variances};

    #[test]
    fn balance_scale_has_the_published_classes() {
        let dataset = BalanceScale {}.generate(&mut Seed::new(0).rng()).unwrap();
        let count = |class: i32| dataset.truths[0].labels.iter().filter(|&&label| label == class).count();
        assert_eq!([0, 1, 2].map(count), [49, 288, 288]);
        assert_eq!(dataset.values.row(1).to_vec(), [1.0, 1.0, 1.0, 2.0]);
        assert_eq!(dataset.truths[0].classes[dataset.truths[0].labels[1] as usize], "R");
    }

    #[test]
    fn a_blob_has_the_spread_asked_for() {
        let blobs = Blobs { rows: 20_000, columns: 1, clusters: 1, spread: 3.0 };
        let values = blobs.generate(&mut Seed::new(0).rng()).unwrap().values;
        let variance = column_variances(Points::of(&values), &column_means(Points::of(&values)))[0];
        assert!((variance - 9.0).abs() < 0.3);
    }
}
