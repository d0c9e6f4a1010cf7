//! What a program can ask of an experiment's results.

use crate::Result;
use crate::analysis::{ClaimVerdict, score, verdicts};
use crate::runner::Results;

/// The values of a metric in the runs of one algorithm on one dataset.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CaseScores {
    /// The dataset's name.
    pub dataset: String,
    /// The algorithm's name.
    pub algorithm: String,
    /// The grid point, such as `k=3, init=random`. Empty if there is no grid.
    pub params: String,
    /// A value for each repeat, unless that run failed or the metric is undefined in it.
    pub values: Vec<Option<f64>>,
}

impl Results {
    /// The verdict on each claim under each of its readings, as in `claims.csv`.
    ///
    /// # Errors
    /// If the experiment of a results folder was edited to name a metric that was not scored.
    pub fn verdicts(&self) -> Result<Vec<ClaimVerdict>> {
        verdicts(self)
    }

    /// Each case's values of a `metric`, or of another number of a run such as `fit_seconds`. With a split,
    /// they are of the test part if the metric needs true classes, and otherwise of the training part.
    ///
    /// # Errors
    /// If the metric was not scored.
    pub fn scores(&self, metric: &str) -> Result<Vec<CaseScores>> {
        let outline = self.outline();
        let measure = outline.measure(metric)?;
        let of_case = |case: usize| CaseScores {
            dataset: outline.dataset(case).name.clone(),
            algorithm: outline.algorithm(case).name.clone(),
            params: outline.point(case).to_string(),
            values: self.runs_of(case).iter().map(|run| score(outline, run, &measure, None)).collect(),
        };
        Ok((0..outline.cases.len()).map(of_case).collect())
    }
}
