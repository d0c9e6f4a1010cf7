//! Checks that published values are in units that their metrics can have.

use super::place::At;
use super::spec::Unit;
use super::{Claim, DatasetPlan, Measure, Outline, Value};
use crate::input::counted;
use crate::stats::Stat;
use crate::{Error, Result};

impl Value {
    /// Whether it is a bare number so far above the 1 that `measure` can reach that it must be in another unit.
    pub fn lacks_unit(&self, measure: &Measure) -> bool {
        let is_bare = self.unit.is_none() && !self.number.percent;
        is_bare && measure.range().1 == 1.0 && self.number.value >= 2.0
    }
}

pub(super) fn check(claims: &[Claim], outline: &Outline, datasets: &[DatasetPlan], at: At) -> Result<()> {
    let (mut faults, mut bare) = (Vec::new(), Vec::new());
    for (claim, (subject, value)) in claims.iter().filter_map(|claim| Some((claim, claim.score()?))) {
        let at = at.key("claims").item(claim.entry);
        let measures = Error::collect(subject.metrics.iter().map(|name| outline.measure(name)))?;
        let leaves_rows_out = || {
            let cases = outline.select(subject.selection());
            cases.iter().any(|&case| datasets[outline.cases[case].dataset].has_true_noise())
        };
        for measure in &measures {
            let fault = match value.unit {
                Some(Unit::PerRow) if !measure.is_sum() => "is no sum over the rows",
                Some(Unit::Count) if measure.is_count() => continue,
                Some(Unit::Count) if !measure.is_share_of_rows() => "is no share of the rows",
                Some(Unit::Count) if measure.needs_truth && leaves_rows_out() => "leaves out the true noise",
                _ => continue,
            };
            let error = Error::new(format!("`{}` {fault}, so it cannot have this unit", measure.name));
            faults.push(at.key("unit").blame(error));
        }
        let too_large = measures.into_iter().find(|measure| value.lacks_unit(measure));
        if let Some(measure) = too_large.filter(|_| value.stat != Stat::Sd || bare.is_empty()) {
            bare.push((value, measure, at));
        }
    }
    // A table that lacks its unit is one mistake.
    if let Some(((value, measure, at), others)) = bare.split_first() {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", like {}", counted(others.len(), "other value"))
        };
        let count = if measure.is_share_of_rows() { ", or `unit: count` for a number of rows" } else { "" };
        let error =
            Error::new(format!("`{}` is at most 1, so {} lacks its unit{more}", measure.name, value.text));
        faults.push(at.key("value").blame(error.help(format!("add `unit: percent`{count}"))));
    }
    Error::gather(faults)
}
