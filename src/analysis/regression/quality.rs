//! Whether scores got worse: a paired loss beyond the margin that is significant after Holm's correction.

use super::{Change, Check, Pair, Watched};
use crate::analysis::sample::{LEVEL, as_gain, show};
use crate::exhibit::format_p;
use crate::input::counted;
use crate::stats::{Correction, Paired, Test, mean};

/// How a score has moved, where more is better.
struct Shift {
    gain: f64,
    margin: f64,
    paired: Paired,
    cannot_vary: bool,
}

/// One check for each pair and rule. Those whose scores vary are one family of tests.
pub fn judge(pairs: &[&Pair], rules: &[&Watched]) -> Vec<Check> {
    let measured: Vec<(Check, Option<Shift>)> =
        pairs.iter().flat_map(|pair| rules.iter().map(|rule| measure(pair, rule))).collect();
    let family: Vec<f64> = measured.iter().filter_map(|(_, shift)| shift.as_ref()?.paired.p()).collect();
    let mut adjusted = Correction::Holm.adjust(&family).into_iter();
    let conclude = |(check, shift): (Check, Option<Shift>)| match shift {
        Some(shift) => shift.conclude(check, shift.paired.p().and_then(|_| adjusted.next())),
        None => check,
    };
    measured.into_iter().map(conclude).collect()
}

/// A check, and the shift that is to decide it, unless it is decided already.
fn measure(pair: &Pair, rule: &Watched) -> (Check, Option<Shift>) {
    let (olds, news) = pair.values(&rule.measure);
    let is_unchanged = !olds.is_empty() && olds == news;
    let complete: Vec<(f64, f64)> = news.iter().zip(&olds).filter_map(|(&new, &old)| new.zip(old)).collect();
    let [olds, news] = [olds, news].map(|values| values.into_iter().flatten().collect::<Vec<f64>>());
    let check = rule.check(pair, mean(&olds), mean(&news));
    // An index is undefined when a clustering collapses, which must not pass for want of pairs.
    if news.len() < olds.len() {
        let reason = format!("it lost its value in {}", counted(olds.len() - news.len(), "run"));
        return (check.finding(Change::Worse, reason), None);
    }
    if is_unchanged {
        return (check, None);
    }
    let Some(paired) = Test::PairedT.run(&complete, 0.0, LEVEL) else {
        return (check.finding(Change::NotJudged, "no repeat has a value on both sides"), None);
    };
    let shift = Shift {
        gain: as_gain(&rule.measure, paired.difference),
        margin: rule.margin(check.baseline.unwrap_or(0.0)),
        paired,
        cannot_vary: pair.cannot_vary(),
    };
    (check, Some(shift))
}

impl Shift {
    fn conclude(&self, check: Check, p_adjusted: Option<f64>) -> Check {
        if self.gain.abs() <= self.margin {
            return check;
        }
        let (is_sure, evidence) = match p_adjusted {
            Some(p) => (p < 1.0 - LEVEL, format!("adjusted p {}", format_p(p))),
            None if self.cannot_vary || self.paired.has_enough_pairs(1.0 - LEVEL) => {
                (true, "in every repeat".to_owned())
            }
            None => (false, format!("{} cannot tell", counted(self.paired.n, "repeat"))),
        };
        let change = match (self.gain > 0.0, is_sure) {
            (true, true) => Change::Better,
            (true, false) => Change::Same,
            (false, true) => Change::Worse,
            (false, false) => Change::Unsure,
        };
        let is_share = check.measure.as_ref().is_some_and(|measure| measure.is_share);
        let (size, margin) = (show(self.gain.abs(), is_share), show(self.margin, is_share));
        check.finding(change, format!("by {size}, past {margin}; {evidence}"))
    }
}
