//! The units and precision of published numbers, which depend on the metric that they are of.

use std::borrow::Cow;

use super::place::At;
use super::spec::{ClaimSpec, Unit};
use super::{Assertion, Claim, DatasetPlan, Margin, Measure, Outline, Value};
use crate::input::counted;
use crate::stats::{Published, Stat};
use crate::{Error, Result};

/// Beside a value such as `89%`, a tolerance with no `%` is a fraction. From this size up it would be ten
/// points or more, which is surely a forgotten `%`.
const LEAST_TOLERANCE_IN_POINTS: f64 = 0.1;

impl Value {
    /// The value with the precision that it has as one of `measure`, which is finer for a bare `1` or `0`.
    pub fn of(&self, measure: &Measure) -> Cow<'_, Self> {
        match with_implied_digits(self.number, measure) {
            number if self.unit.is_none() && number != self.number => {
                Cow::Owned(Self { number, ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The factor that converts `measure` to this value's unit, given the number of `rows` that are not
    /// noise.
    pub fn factor(&self, measure: &Measure, rows: usize) -> f64 {
        match self.unit {
            Some(Unit::Count) if measure.is_share => rows as f64,
            Some(Unit::PerRow) => 1.0 / rows as f64,
            _ => 1.0,
        }
    }

    /// Checks that a value of `measure` can have this value's unit.
    pub fn check_unit(&self, measure: &Measure) -> Result<()> {
        let name = &measure.name;
        let misfit =
            |what: &str| Err(Error::new(format!("`{name}` is no {what}, so it cannot have this unit")));
        // In `1.66 ± 5%` the lone `%` is applied to the mean too, though the paper meant 5% of the mean. That
        // shows where the metric is not one that is given in percent.
        let is_relative_sd = self.has_deviation && !is_at_most_one(measure) && !measure.is_share;
        match self.unit {
            Some(Unit::PerRow) if !measure.is_sum() => misfit("sum over the rows"),
            Some(Unit::Count) if !(measure.is_count() || measure.is_share_of_rows()) => {
                misfit("share of the rows")
            }
            None if self.number.percent && (measure.is_sum() || measure.is_count() || is_relative_sd) => {
                Err(Error::new(format!("`{name}` is no percentage"))
                    .help("if the deviation is a percentage of the mean, write it in the mean's own unit"))
            }
            _ if self.lacks_unit(measure) => Err(lack_of_unit(&self.text, measure, 0)),
            _ => Ok(()),
        }
    }

    fn lacks_unit(&self, measure: &Measure) -> bool {
        self.unit.is_none() && is_too_large(self.number, measure)
    }
}

impl Margin {
    /// The least lead in `measure` that rounds to it.
    pub fn least(&self, measure: &Measure) -> f64 {
        with_implied_digits(self.size, measure).bounds().0.max(0.0)
    }

    /// The factor that converts the margin to the units of `measure`: the size of the rival's `score` if the
    /// margin is relative, and otherwise 1.
    pub fn scale(&self, measure: &Measure, score: f64) -> f64 {
        let is_difference = measure.is_share || self.is_in_points && is_at_most_one(measure);
        if self.size.percent && !is_difference { score.abs() } else { 1.0 }
    }
}

/// Reads a whole number as exact to two decimals, for a metric that is at most 1. Tables print a perfect
/// score as `1`, which does not mean 1 ± 0.5.
fn with_implied_digits(number: Published, measure: &Measure) -> Published {
    let is_whole = number.half_digit == 0.5 && is_at_most_one(measure);
    Published { half_digit: if is_whole { 0.005 } else { number.half_digit }, ..number }
}

fn is_at_most_one(measure: &Measure) -> bool {
    measure.range().1 == 1.0
}

/// Whether `number` is so far above the 1 that `measure` can reach that it must be in another unit.
fn is_too_large(number: Published, measure: &Measure) -> bool {
    !number.percent && is_at_most_one(measure) && number.value >= 2.0
}

fn lack_of_unit(text: &str, measure: &Measure, others: usize) -> Error {
    let more = if others > 0 { format!(", like {}", counted(others, "other value")) } else { String::new() };
    let count = if measure.is_share_of_rows() { ", or `unit: count` for a value in rows" } else { "" };
    Error::new(format!("`{}` is at most 1, so {text} lacks its unit{more}", measure.name))
        .help(format!("add `unit: percent`{count}"))
}

/// Refuses the `claims` whose numbers are in the wrong unit, or could be in either of two.
pub(super) fn check(
    claims: &[Claim],
    specs: &[ClaimSpec],
    outline: &Outline,
    datasets: &[DatasetPlan],
    at: At,
) -> Result<()> {
    let (mut faults, mut unitless) = (Vec::new(), Vec::new());
    for claim in claims {
        let at = at.key("claims").item(claim.entry);
        faults.extend(
            check_tolerance(claim, &specs[claim.entry]).map_err(|it| at.key("tolerance").blame(it)).err(),
        );
        let Some(subject) = claim.subject() else { continue };
        let has_true_noise = || {
            let cases = outline.select(subject.selection());
            cases.iter().any(|&case| datasets[outline.cases[case].dataset].has_true_noise())
        };
        for measure in Error::collect(subject.metrics.iter().map(|name| outline.measure(name)))? {
            match &claim.assertion {
                Assertion::Beats(_, contest) => {
                    let margin = contest.margin.as_ref().filter(|margin| is_too_large(margin.size, &measure));
                    unitless.extend(margin.map(|margin| (&margin.text, measure, at.key("margin"))));
                }
                Assertion::Score(_, value) if value.lacks_unit(&measure) => {
                    if value.stat != Stat::Sd || unitless.is_empty() {
                        unitless.push((&value.text, measure, at.key("value")));
                    }
                    break;
                }
                Assertion::Score(_, value) => {
                    let key = if value.unit.is_some() { "unit" } else { "value" };
                    faults.extend(value.check_unit(&measure).map_err(|error| at.key(key).blame(error)).err());
                    if value.unit == Some(Unit::Count)
                        && measure.is_share
                        && measure.needs_truth
                        && has_true_noise()
                    {
                        let fault = format!(
                            "`{}` leaves out the true noise, so it cannot have this unit",
                            measure.name
                        );
                        faults.push(at.key("unit").blame(Error::new(fault)));
                    }
                }
                _ => {}
            }
        }
    }
    // A table typed without its unit would give an error for every cell, so they are reported as one.
    if let Some(((text, measure, at), others)) = unitless.split_first() {
        faults.push(at.blame(lack_of_unit(text, measure, others.len())));
    }
    Error::gather(faults)
}

fn check_tolerance(claim: &Claim, spec: &ClaimSpec) -> Result<()> {
    let Some((value, text)) = claim.value().zip(spec.tolerance.as_ref()) else { return Ok(()) };
    let is_fraction = value.number.percent && value.unit.is_none() && !text.contains('%');
    match is_fraction && value.tolerance >= Some(LEAST_TOLERANCE_IN_POINTS) {
        true => Err(Error::new(format!("beside a percentage, a tolerance of {text} lacks its sign"))
            .help(format!("write `{text}%` for so many points"))),
        false => Ok(()),
    }
}
