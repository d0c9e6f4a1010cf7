//! What every fit within one run is given.

use super::prepare::Prepared;
use crate::algorithms::{Algorithm, Context};
use crate::experiment::{DatasetPlan, Plan};
use crate::numeric::{Deadline, Seed};

/// One case of a plan, on one repeat's rows.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub plan: &'a Plan,
    pub prepared: &'a Prepared,
    pub case: usize,
    pub repeat: usize,
    pub deadline: Deadline,
}

impl<'a> Job<'a> {
    /// A context for a fit on this job's rows, or on some of them.
    pub fn context<'b>(&self, k: usize, seed: Seed) -> Context<'b>
    where
        'a: 'b,
    {
        let mut context = Context::new(k, seed);
        context.deadline = self.deadline;
        context.preprocessing = Some((&self.prepared.preprocessing, &self.prepared.dataset.columns));
        // After `reduce`, the fit sees components, to which the columns' names and the views do not apply.
        if self.prepared.reduce_seconds.is_none() {
            context.columns = &self.prepared.dataset.columns;
            context.views = Some(&self.prepared.dataset.views);
        }
        context
    }

    pub fn dataset(&self) -> &'a DatasetPlan {
        &self.plan.datasets[self.plan.outline.cases[self.case].dataset]
    }

    /// The fewest rows that a dot in a figure stands for. Generated rows are nobody's, and are drawn one by one.
    pub fn rows_per_dot(&self) -> usize {
        if self.plan.outline.dataset(self.case).synthetic { 1 } else { self.dataset().fewest_shown() }
    }

    pub fn algorithm(&self) -> &'a dyn Algorithm {
        &*self.plan.algorithms[self.plan.outline.cases[self.case].algorithm]
    }
}
