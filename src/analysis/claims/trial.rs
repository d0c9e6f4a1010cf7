//! A published value under one reading, and our runs as evidence on it.

use std::borrow::Cow;

use super::{cell, metric_choice};
use crate::analysis::comparisons::Comparison;
use crate::analysis::findings::Findings;
use crate::analysis::origin::Origin;
use crate::analysis::sample::{as_gain, score, variation};
use crate::experiment::spec::Unit;
use crate::experiment::{Assertion, Claim, GridPoint, Measure, Part, Value};
use crate::metrics::{Better, facts};
use crate::runner::{Results, Run};
use crate::stats::{Draw, Draws, ValueClaim, Variation};
use crate::{Error, Result};

/// A published value under one reading.
#[derive(Clone)]
pub struct Trial<'a> {
    /// The position of its claim.
    pub position: usize,
    pub claim: &'a Claim,
    /// The claim's value, unless another convention is being tried.
    pub value: Cow<'a, Value>,
    pub reading: GridPoint,
    pub origin: Origin,
}

/// Every value of an experiment under every reading.
pub struct Trials<'a> {
    pub all: Vec<Trial<'a>>,
    /// The position of each claim whose cell is not there, and why.
    pub not_found: Vec<(usize, Error)>,
}

impl<'a> Trials<'a> {
    pub fn new(results: &'a Results, tests: &[Comparison], findings: &Findings) -> Result<Self> {
        let has_cells = results.claims.iter().any(|claim| matches!(claim.assertion, Assertion::Cell(..)));
        let tables = if has_cells { cell::tables(results, tests, findings)? } else { Vec::new() };
        let (outline, mut all, mut not_found) = (results.outline(), Vec::new(), Vec::new());
        for (position, claim) in results.claims.iter().enumerate() {
            let trial = |value: &'a Value, (reading, origin)| {
                let value = match &origin {
                    Origin::Scores { measure, .. } => value.of(measure),
                    _ => Cow::Borrowed(value),
                };
                Trial { position, claim, value, reading, origin }
            };
            match &claim.assertion {
                Assertion::Score(subject, value) => {
                    let matchups = outline.matchups(subject.selection(), &[]);
                    for name in &subject.metrics {
                        let measure = outline.measure(name)?;
                        all.extend(matchups.iter().map(|matchup| {
                            let part = outline.dataset(matchup.case).judged_part(&measure, subject.part);
                            let origin =
                                Origin::Scores { case: matchup.case, measure: measure.clone(), part };
                            trial(value, (metric_choice(&subject.metrics, name).and(&matchup.point), origin))
                        }));
                    }
                }
                Assertion::Cell(cell, value) => match cell::find(&tables, cell) {
                    Ok(found) => all.extend(found.into_iter().map(|it| trial(value, it))),
                    Err(error) => not_found.push((position, error)),
                },
                Assertion::Beats(..) | Assertion::Untestable { .. } => {}
            }
        }
        Ok(Self { all, not_found })
    }
}

impl Trial<'_> {
    /// The case, the measure and the part, if the value is of a measure in each run.
    pub fn scores(&self) -> Option<(usize, &Measure, Part)> {
        if let Origin::Scores { case, measure, part } = &self.origin {
            Some((*case, measure, *part))
        } else {
            None
        }
    }

    /// Whether our figure is of other data than the paper's.
    pub fn is_stand_in(&self, results: &Results) -> bool {
        let outline = results.outline();
        match self.origin {
            Origin::Records(_) => outline.synthetic_study || results.experiment.study_stands_in(),
            _ => self.origin.cases().iter().any(|&case| outline.dataset(case).stand_in),
        }
    }

    /// Whether our figure rests on a clock.
    pub fn is_timed(&self) -> bool {
        match &self.origin {
            Origin::Scores { measure, .. } => measure.is_time(),
            Origin::Test(test) => test.measure.is_time(),
            _ => false,
        }
    }

    /// How many repeats make one more draw of our figure. `None` if more repeats add no draws.
    pub fn repeats_a_draw(&self) -> Option<usize> {
        match &self.origin {
            Origin::Scores { .. } | Origin::Diagnostic { .. } => Some(1),
            Origin::Test(test) => test.repeats,
            Origin::Once { .. } | Origin::Records(_) => None,
        }
    }

    /// The factor that turns a measure into the claim's unit, in a run with no noise.
    pub fn to_unit(&self, results: &Results) -> f64 {
        let Some((case, measure, part)) = self.scores() else { return 1.0 };
        self.value.factor(measure, results.outline().dataset(case).rows_in(part))
    }

    /// The claim as the rule sees it, with no rival.
    pub fn rule(&self, results: &Results) -> ValueClaim {
        let (Value { number, stat, by, runs, tolerance, .. }, to_unit) =
            (&*self.value, self.to_unit(results));
        let measure = self.scores().map(|(_, measure, _)| measure);
        let (low, high) = measure.map_or(facts::UNBOUNDED, Measure::range);
        ValueClaim {
            published: *number,
            runs: runs.or(self.value.has_deviation.then_some(2)),
            stat: *stat,
            tolerance: *tolerance,
            nearest_rival: None,
            range: (low * to_unit, high * to_unit),
            higher_is_better: measure.is_none_or(|measure| measure.better == Better::Higher),
            is_picked_by_another: by.as_ref().zip(measure).is_some_and(|(by, measure)| *by != measure.name),
            is_objective: measure.is_some_and(Measure::is_objective),
        }
    }

    /// Our figure in each draw, in the claim's unit.
    pub fn draws(&self, results: &Results) -> Draws {
        let plain = |value: Option<f64>| value.map(|value| Draw { value, merit: value });
        let all: Vec<Option<Draw>> = match &self.origin {
            Origin::Scores { case, measure, part } => self.scored(results, *case, measure, *part),
            Origin::Diagnostic { case, name } => {
                results.runs_of(*case).iter().map(|run| plain(run.diagnostic(name))).collect()
            }
            Origin::Test(test) => test.statistics(results).into_iter().map(plain).collect(),
            Origin::Once { value, .. } | Origin::Records(value) => vec![plain(*value)],
        };
        let each = self.origin.cases().into_iter().map(|case| match &self.origin {
            Origin::Scores { measure, part, .. } => variation(results, case, measure, *part),
            Origin::Test(test) => variation(results, case, &test.measure, test.part),
            _ => results.variation(case),
        });
        let present: Vec<Draw> = all.iter().copied().flatten().collect();
        let variation = each.max().unwrap_or(Variation::Exact);
        Draws { missing: all.len() - present.len(), present, variation }
    }

    fn scored(&self, results: &Results, case: usize, measure: &Measure, part: Part) -> Vec<Option<Draw>> {
        let (outline, to_unit) = (results.outline(), self.to_unit(results));
        let by = self.value.by.as_ref().and_then(|name| outline.measure(name).ok());
        let draw = |run: &Run| {
            let mut value = run.value(outline, &measure.name, part)? * to_unit;
            if self.value.unit == Some(Unit::PerRow) {
                // Noise rows are not in the sum, so they must not be in the divisor.
                value /= 1.0 - run.value(outline, "noise", part)?;
            }
            let merit = match &by {
                Some(by) => as_gain(by, score(outline, run, by, None)?),
                None => as_gain(measure, value),
            };
            value.is_finite().then_some(Draw { value, merit })
        };
        results.runs_of(case).iter().map(draw).collect()
    }

    /// Whether the value fits our runs, or is within a stated tolerance of them.
    pub fn holds(&self, results: &Results) -> bool {
        self.rule(results).holds(&self.draws(results))
    }
}
