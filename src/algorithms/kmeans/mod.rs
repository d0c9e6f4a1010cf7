//! k-means: seed some centres, run Lloyd's iterations, and keep the best of several starts.

mod centers_file;
mod hamerly;
mod lloyd;
mod origin;
mod seeding;
#[cfg(test)]
mod tests;

pub use centers_file::CentersFile;
pub(crate) use lloyd::{Lloyd, Solution};
pub use seeding::KmeansInit;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Context, Model};
use crate::Result;
use crate::numeric::Points;

/// Lloyd's k-means, which minimises the sum of squared distances to the centres (SSE).
///
/// Each row goes to its nearest centre and each centre to the mean of its rows, until no label
/// changes. A cluster that empties takes the row that is farthest from its own centre. From the
/// same centres it gives scikit-learn's labels. Held-out rows go to the nearest centre.
///
/// Cost: O(n·k·d) an iteration at most, since rows that cannot change cluster are skipped. It keeps
/// one more copy of the rows.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kmeans {
    /// How the first centres are chosen.
    pub init: KmeansInit,
    /// A file of k rows to start from, in the data's own units. They are scaled and reduced as the rows
    /// are. It overrules `init`.
    pub centers: Option<CentersFile>,
    /// The number of starts. The one with the least SSE is kept.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// Restarts until this many passes over the rows are spent, whatever `restarts` says. This is
    /// the fair baseline for a swarm search with the same budget.
    #[schemars(range(min = 2))]
    pub evaluations: Option<usize>,
    /// The most iterations of one start.
    #[schemars(range(min = 1))]
    pub max_iter: usize,
    /// Also stops when the centres' squared moves add up to no more than this share of the columns'
    /// mean variance.
    #[schemars(range(min = 0))]
    pub tol: f64,
}

impl Default for Kmeans {
    fn default() -> Self {
        Self {
            init: KmeansInit::PlusPlus,
            centers: None,
            restarts: 1,
            evaluations: None,
            max_iter: 300,
            tol: 0.0,
        }
    }
}

impl Kmeans {
    /// The most iterations that the next start may take, after `starts` that `spent` so many passes over the
    /// rows. `None` if there is to be no further start.
    fn allowance(&self, starts: usize, spent: usize) -> Option<usize> {
        match self.evaluations {
            _ if starts > 0 && self.centers.is_some() => None,
            // One pass goes on labelling the rows before the first iteration.
            Some(budget) => budget.checked_sub(spent + 1).map(|left| left.min(self.max_iter)),
            None => (starts < self.restarts).then_some(self.max_iter),
        }
    }
}

impl Algorithm for Kmeans {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let lloyd = Lloyd::new(points, self.tol);
        let spent_before = context.evaluations;
        let start = |max_iter: usize, context: &mut Context| {
            // Where the best of several starts is wanted, the centres by which k was chosen are the first.
            let centers = match (&self.centers, context.proposed.take().filter(|_| self.restarts > 1)) {
                (Some(file), _) => file.centers(points, context)?,
                (None, Some(proposed)) => proposed.clone(),
                (None, None) => self.init.choose(points, lloyd.tiles(), context)?,
            };
            lloyd.run(centers, max_iter, context)
        };
        let mut best = start(self.allowance(0, 0).unwrap_or(self.max_iter), context)?;
        let (mut starts, mut least) = (1, None);
        while let Some(max_iter) = self.allowance(starts, context.evaluations - spent_before) {
            // The first start's SSE costs a pass, so it is computed only once there is a second to compare.
            let least = least.get_or_insert_with(|| lloyd.score(&best, context));
            let next = start(max_iter, context)?;
            let sse = lloyd.score(&next, context);
            if sse < *least {
                (best, *least) = (next, sse);
            }
            starts += 1;
        }
        Ok(best.into_model())
    }

    fn prepare(&mut self) -> Result<()> {
        self.centers.as_mut().map_or(Ok(()), CentersFile::read)
    }

    fn suits(&self, columns: &[String], k: Option<usize>) -> Result<()> {
        self.centers.as_ref().map_or(Ok(()), |file| file.suits(columns, k))
    }

    fn files(&self) -> Vec<PathBuf> {
        self.centers.iter().filter_map(CentersFile::file).collect()
    }

    fn is_random(&self) -> bool {
        self.centers.is_none()
    }
}
