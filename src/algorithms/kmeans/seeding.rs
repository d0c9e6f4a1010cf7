//! The first centres of k-means.

use ndarray::Array2;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::algorithms::Context;
use crate::numeric::{Norm, Points, Potential, Tiles, argmin, sample};

/// How k-means chooses its first centres.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum KmeansInit {
    /// The best of 2 + ln k draws for each centre, as in scikit-learn.
    #[serde(rename = "kmeans++")]
    PlusPlus,
    /// One draw for each centre, in proportion to the squared distance from those before it.
    #[serde(rename = "plain-kmeans++")]
    PlainPlusPlus,
    /// k rows at random.
    #[serde(rename = "random")]
    Random,
}

impl KmeansInit {
    /// Chooses `context.k` of the rows. `tiles` must be their layout.
    pub(crate) fn choose(self, points: Points, tiles: &Tiles, context: &mut Context) -> Result<Array2<f64>> {
        let draws = match self {
            Self::PlusPlus => 2 + libm::log(context.k as f64) as usize,
            Self::PlainPlusPlus => 1,
            Self::Random => return Ok(points.select(&sample(points.len(), context.k, &mut context.rng))),
        };
        let mut potential = Potential::new(tiles, Norm::Squared);
        let mut chosen = vec![context.rng.random_range(0..points.len())];
        while chosen.len() < context.k {
            context.deadline.check()?;
            potential.add(points.row(chosen[chosen.len() - 1]));
            let candidates = potential.draw(draws, &mut context.rng);
            let best =
                (draws > 1).then(|| argmin(potential.totals_with(Points::of(&points.select(&candidates)))));
            chosen.push(candidates[best.flatten().unwrap_or(0)]);
        }
        Ok(points.select(&chosen))
    }
}
