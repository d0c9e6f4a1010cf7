//! One repeat's rows, as every algorithm gets them: shuffled, split, filled and scaled.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use ndarray::Array2;

use crate::Result;
use crate::data::{Dataset, Input, Preprocessing, Reduce, Scale};
use crate::experiment::{Part, Plan};
use crate::numeric::{Deadline, Points, Seed, permutation};
use crate::structure::{Coordinates, KChoice, Rule};

/// A dataset in one repeat.
pub(super) struct Prepared {
    /// The rows in their own order and units.
    pub dataset: Arc<Dataset>,
    /// The rows to fit, then any that are held out.
    pub parts: Vec<PartRows>,
    pub preprocessing: Preprocessing,
    /// The time that the `reduce` step took, if there is one. Each fit is charged with it.
    pub reduce_seconds: Option<f64>,
    seed: Seed,
    k_max: Option<usize>,
    /// The choice of each rule.
    k_choice: [OnceLock<Result<KChoice>>; Rule::ALL.len()],
}

/// Some of a dataset's rows.
pub(super) struct PartRows {
    pub part: Part,
    /// Each row's position in the dataset.
    pub rows: Vec<usize>,
    /// Each labeling's classes of these rows.
    pub truths: Vec<Vec<i32>>,
    /// The scaled values, unless they are the dataset's own.
    values: Option<Array2<f64>>,
    reduced: Option<Array2<f64>>,
}

impl Prepared {
    pub fn new(plan: &Plan, dataset: usize, repeat: usize) -> Result<Self> {
        let deadline = Deadline::after(plan.time_limit);
        let (info, plan) = (&plan.outline.datasets[dataset], &plan.datasets[dataset]);
        let dataset = plan.rows_of(repeat)?;
        let all = Points::of(&dataset.values);
        // The seed does not depend on the algorithm, so all get the same rows in a repeat, as paired tests
        // need.
        let mut order = match plan.shuffle {
            true => permutation(all.len(), &mut plan.seed.derive("shuffle").nth(repeat).rng()),
            false => (0..all.len()).collect(),
        };
        if plan.is_canonical {
            let sorted = dataset.rows_by_value();
            order.iter_mut().for_each(|row| *row = sorted[*row]);
        }
        let has_gaps = plan.fills_gaps && all.values().iter().any(|value| value.is_nan());
        // If nothing would change the rows, the fits read the dataset's own and no copy is made.
        let is_untouched = !(plan.shuffle || plan.is_canonical)
            && info.test_rows == 0
            && plan.scale == Scale::None
            && !has_gaps;
        let (train, test) = order.split_at(all.len().saturating_sub(info.test_rows));
        let part = |(&part, rows): (&Part, &[usize])| PartRows {
            part,
            rows: rows.to_vec(),
            truths: dataset
                .truths
                .iter()
                .map(|truth| rows.iter().map(|&row| truth.labels[row]).collect())
                .collect(),
            values: (!is_untouched).then(|| dataset.kind.select(all, rows)),
            reduced: None,
        };
        let mut parts: Vec<PartRows> = info.parts().iter().zip([train, test]).map(part).collect();

        // Medians and scaling are fitted on the training part alone, and then applied to the test part.
        let mut copies = parts.iter_mut().filter_map(|part| part.values.as_mut());
        let with_gaps = has_gaps.then_some(&dataset.columns[..]);
        let fitted = copies.next().map(|train| {
            Preprocessing::fit_named(train, with_gaps, plan.scale, dataset.kind.is_categorical())
        });
        let preprocessing = fitted.transpose()?.unwrap_or_default();
        copies.try_for_each(|values| preprocessing.fill_and_scale(values))?;

        let seed = plan.seed.derive("choose k").nth(repeat);
        let (k_max, k_choice) = (plan.k_max, Default::default());
        let mut prepared =
            Self { dataset, parts, preprocessing, reduce_seconds: None, seed, k_max, k_choice };
        plan.reduce.as_ref().map_or(Ok(()), |reduce| prepared.reduce(reduce, &deadline))?;
        Ok(prepared)
    }

    fn reduce(&mut self, reduce: &Reduce, deadline: &Deadline) -> Result<()> {
        let start = Instant::now();
        let mut reduction = reduce.fit(self.scaled(0), deadline)?;
        self.reduce_seconds = Some(start.elapsed().as_secs_f64());
        for part in 1..self.parts.len() {
            self.parts[part].reduced = Some(reduction.project(self.scaled(part)));
        }
        self.parts[0].reduced = Some(std::mem::take(&mut reduction.rows));
        self.preprocessing.reduction = Some(reduction);
        Ok(())
    }

    /// A part's scaled columns, on which it is scored.
    pub fn scaled(&self, part: usize) -> Points<'_> {
        Points::of(self.parts[part].values.as_ref().unwrap_or(&self.dataset.values))
    }

    /// A part as the algorithms see it: its components if there is a `reduce` step, and otherwise its scaled
    /// columns.
    pub fn working(&self, part: usize) -> Points<'_> {
        self.parts[part].reduced.as_ref().map_or_else(|| self.scaled(part), Points::of)
    }

    /// What the algorithms are to cluster.
    pub fn input(&self) -> Input<'_> {
        self.dataset.kind.of(self.working(0))
    }

    /// At most `most` of the training rows, as points in the space that the algorithms see.
    pub fn coordinates(&self, most: usize, seed: Seed, deadline: &Deadline) -> Result<Coordinates> {
        let placed = Coordinates::new(self.dataset.kind.of(self.scaled(0)), most, seed, deadline)?;
        Ok(match &self.preprocessing.reduction {
            Some(reduction) => placed.reduced(reduction),
            None => placed,
        })
    }

    /// A rule's choice of k, made when it is first wanted and shared by all algorithms.
    pub fn k_choice(&self, rule: Rule, deadline: Deadline) -> Result<&KChoice> {
        let choose = || {
            let rows = self.coordinates(rule.most_rows(), self.seed, &deadline)?;
            KChoice::new(rule, &rows, self.k_max, self.seed, deadline)
        };
        self.k_choice[rule as usize].get_or_init(choose).as_ref().map_err(Clone::clone)
    }
}
