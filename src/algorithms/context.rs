//! What a fit is given besides its rows.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use ndarray::Array2;

use crate::data::Preprocessing;
use crate::numeric::{Deadline, Rng, Seed};

/// The setting of one fit, and the account of what it has spent.
pub struct Context<'a> {
    /// The number of clusters wanted.
    pub k: usize,
    /// The only source of randomness that an algorithm may use.
    pub rng: Rng,
    /// To be checked once an iteration.
    pub deadline: Deadline,
    /// The names of the columns, if they have any.
    pub columns: &'a [String],
    /// The dataset's named groups of columns.
    pub views: Option<&'a IndexMap<String, Vec<String>>>,
    /// How the rows came from the data's own units, and the names of the columns that they had there.
    pub(crate) preprocessing: Option<(&'a Preprocessing, &'a [String])>,
    /// The centres that `k: auto` found, if it chose k.
    pub(crate) proposed: Option<&'a Array2<f64>>,
    /// How often the objective has been evaluated. One pass of k centres over the rows is one.
    pub evaluations: usize,
    best_so_far: Vec<(usize, f64)>,
    observer: Option<Observer<'a>>,
    observing: Duration,
}

type Observer<'a> = &'a mut dyn FnMut(&[i32]);

impl<'a> Context<'a> {
    /// A context with no deadline and no observer.
    pub fn new(k: usize, seed: Seed) -> Self {
        Self {
            k,
            rng: seed.rng(),
            deadline: Deadline::default(),
            columns: &[],
            views: None,
            preprocessing: None,
            proposed: None,
            evaluations: 0,
            best_so_far: Vec::new(),
            observer: None,
            observing: Duration::ZERO,
        }
    }

    /// Shows `observer` the labels of each iteration.
    pub(crate) fn set_observer(&mut self, observer: Observer<'a>) {
        self.observer = Some(observer);
    }

    /// Reports the labels at the end of an iteration. They are made only if someone is watching,
    /// and that time is not charged to the fit.
    pub fn observe<L: AsRef<[i32]>>(&mut self, labels: impl FnOnce() -> L) {
        if let Some(observer) = &mut self.observer {
            let start = Instant::now();
            observer(labels().as_ref());
            self.observing += start.elapsed();
        }
    }

    /// The time spent in [`Self::observe`].
    pub(crate) fn time_observing(&self) -> Duration {
        self.observing
    }

    /// Reports a value of the objective, where lower is better, for convergence plots.
    pub fn record_objective(&mut self, value: f64) {
        if value.is_finite() && self.best_so_far.last().is_none_or(|&(_, best)| value < best) {
            self.best_so_far.push((self.evaluations, value));
        }
    }

    /// Each improvement of the objective, with the evaluations spent by then.
    pub(crate) fn best_so_far(&self) -> &[(usize, f64)] {
        &self.best_so_far
    }

    /// Runs a step of a larger algorithm with its own `k`. Its evaluations count, but its labels and
    /// objective mean nothing outside it, so they are not reported.
    pub(crate) fn within<R>(&mut self, k: usize, step: impl FnOnce(&mut Self) -> R) -> R {
        let (k, observer) = (std::mem::replace(&mut self.k, k), self.observer.take());
        let best_so_far = std::mem::take(&mut self.best_so_far);
        let result = step(self);
        (self.k, self.observer, self.best_so_far) = (k, observer, best_so_far);
        result
    }
}
