//! Our figures and reasons in words, with the digits and the unit of the paper's own figure.

use crate::exhibit::{decimals_for, format_fixed, format_number};
use crate::experiment::Value;
use crate::experiment::spec::Unit;
use crate::input::counted;
use crate::stats::{Draws, Ground, Impossibility, Judgement, Published, Stat, Variation};

pub const STAND_IN: &str =
    "This is not the paper's data, so our figure can neither confirm nor refute its value.";
pub const NOT_TIMED_ALONE: &str =
    "Times are judged only on runs that were timed one at a time, and these were not.";
pub const OTHER_MACHINE: &str =
    "Our time is not the published one, but another program on another machine may well take that long.";
pub const ONE_ORDER: &str = "The result may depend on the order of the rows, and only one order was run.";

/// Words about one published value.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    value: &'a Value,
    /// What one draw of our figure is called.
    draw: &'static str,
}

impl<'a> Wording<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self { value, draw: "run" }
    }

    /// For a figure that is not of single runs, such as a test's statistic.
    pub fn counting_draws(self, is_of_several_runs: bool) -> Self {
        if is_of_several_runs { Self { draw: "draw", ..self } } else { self }
    }

    /// A number with no fewer digits than the paper's, and without any unit but a percent sign.
    fn digits(self, number: f64) -> String {
        /// An `f64` has no more significant digits than this.
        const MOST: usize = 17;
        let Published { value, half_digit, percent, decimals, exponent } = self.value.number;
        let (scale, sign) = if percent { (100.0, "%") } else { (1.0, "") };
        let size = scale * number.abs().max(half_digit);
        let usual = decimals_for(size)
            .map(|usual| usual.saturating_sub(usize::from(percent || number.abs() < half_digit)));
        let Some(usual) = usual.or((1.0..1e15).contains(&size).then_some(0)).filter(|_| exponent.is_none())
        else {
            let printed = libm::log10(value.abs().max(number.abs()) / half_digit / 2.0) as usize;
            return format!("{:.*e}{sign}", printed.clamp(3, MOST), scale * number);
        };
        let (least, text) = (decimals.min(MOST), format_fixed(scale * number, usual.max(decimals).min(MOST)));
        // Zeros past the paper's digits say nothing.
        let spare = text.split_once('.').map_or(0, |(_, fraction)| fraction.len() - least);
        let zeros = text.len() - text.trim_end_matches('0').len();
        format!("{}{sign}", text[..text.len() - zeros.min(spare)].trim_end_matches('.'))
    }

    pub fn number(self, number: f64) -> String {
        self.span((number, number))
    }

    /// A range, or one number if its ends look alike.
    pub fn span(self, (low, high): (f64, f64)) -> String {
        let (low, high) = (self.digits(low), self.digits(high));
        let unit = self.value.unit.filter(|&unit| unit != Unit::Percent);
        Unit::after(&if low == high { low } else { format!("{low} to {high}") }, unit)
    }

    /// `number`, with its interval in brackets if that says more.
    pub fn estimate(self, number: f64, interval: Option<(f64, f64)>) -> String {
        match interval.map(|(low, high)| (self.digits(low), self.digits(high))) {
            Some((low, high)) if low != high => format!("{} ({low} to {high})", self.number(number)),
            _ => self.number(number),
        }
    }

    /// The size of a difference.
    fn amount(self, amount: f64) -> String {
        let three_digits = |amount: f64| format_number(format!("{amount:.2e}").parse().unwrap_or(amount));
        if self.value.number.percent {
            let points = three_digits(100.0 * amount);
            format!("{points} {}", if points == "1" { "point" } else { "points" })
        } else {
            three_digits(amount)
        }
    }

    /// Which figure of which runs it is, such as "the mean of 30 runs".
    pub fn statistic(self) -> String {
        let Value { stat, by, runs, has_deviation, .. } = self.value;
        let is_of_several = *has_deviation || *stat == Stat::Sd || runs.is_none() && *stat != Stat::Mean;
        let of = match runs {
            Some(runs) if *runs > 1 => counted(*runs, self.draw),
            _ if is_of_several => format!("an unstated number of {}s", self.draw),
            _ => return format!("a single {}", self.draw),
        };
        match by {
            Some(by) => format!("the run with the {} {by} of {of}", name(*stat)),
            None => format!("the {} of {of}", name(*stat)),
        }
    }

    /// The same in a word or two, or nothing for a single run.
    pub fn short_statistic(self) -> String {
        let Value { stat, by, runs, .. } = self.value;
        let name = if *stat == Stat::Sd { "sd" } else { name(*stat) };
        let by = by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
        match runs.filter(|&runs| runs > 1) {
            Some(runs) => format!("{name} of {runs}{by}"),
            None if *stat == Stat::Mean => String::new(),
            None => format!("{name}{by}"),
        }
    }

    /// Why the rule gives its verdict. `repeats` is how many would settle it, if that is known.
    pub fn reason(self, judgement: &Judgement, draws: &Draws, repeats: Option<usize>) -> String {
        let (count, tolerance) = (draws.present.len(), self.amount(judgement.tolerance));
        let Some(band) = judgement.band.filter(|_| judgement.ground != Ground::MissingRuns) else {
            return format!(
                "{} of our {} have no value.",
                draws.missing,
                counted(count + draws.missing, self.draw)
            );
        };
        let (runs, span, published) = (counted(count, self.draw), self.span(band), self.value.number.value);
        let ours = match draws.variation {
            Variation::Exact => format!("Our result is exact, and is {span}."),
            Variation::OneOrder => format!("With the rows in the data's own order, our result is {span}."),
            _ if count == 1 && self.value.stat == Stat::Sd => {
                return format!("Our one {} has no deviation.", self.draw);
            }
            _ if count == 1 => format!("Our one {} gives {span}.", self.draw),
            _ if self.is_of_one_run() => format!("Our {runs} give {span}."),
            _ => format!("By our {runs}, {} would be {span}.", self.statistic()),
        };
        let gap = match published > band.1 {
            true => format!("The published value is {} above that", self.amount(published - band.1)),
            false => format!("The published value is {} below that", self.amount(band.0 - published)),
        };
        let finding = match judgement.ground {
            Ground::Matches if draws.variation != Variation::Random => {
                "That is the published value.".to_owned()
            }
            Ground::Matches => {
                format!(
                    "The published value fits, and our figure is within its rounding and {tolerance} more."
                )
            }
            Ground::Tolerated => format!("Our figure is within the stated tolerance of {tolerance}."),
            Ground::Fits if self.lies_between_runs(draws, judgement.tolerance) => {
                "The published value is in that range, though none of them is near it.".to_owned()
            }
            Ground::Fits | Ground::MissingRuns => "The published value fits.".to_owned(),
            Ground::TooFewRuns => match repeats {
                Some(repeats) => {
                    format!("{gap}, which more runs might give: about {repeats} repeats would settle it.")
                }
                None => format!("{gap}, which other runs might give."),
            },
            Ground::OneOrder => ONE_ORDER.to_owned(),
            Ground::Near => {
                format!("{gap}, within the tolerance of {tolerance}: another implementation might give it.")
            }
            Ground::Far if judgement.tolerance == 0.0 => format!("{gap}."),
            Ground::Far => format!("{gap}, past the tolerance of {tolerance}."),
        };
        format!("{ours} {finding}")
    }

    fn is_of_one_run(self) -> bool {
        self.value.runs.unwrap_or(1) == 1 && !self.value.has_deviation && self.value.stat != Stat::Sd
    }

    /// Whether the value is one run's, and none of ours is within the `tolerance` of it.
    fn lies_between_runs(self, draws: &Draws, tolerance: f64) -> bool {
        let (least, most) = self.value.number.bounds();
        let is_near = |value: f64| (least - tolerance..=most + tolerance).contains(&value);
        self.is_of_one_run() && !draws.present.iter().any(|draw| is_near(draw.value))
    }

    /// Why the value is impossible. `is_ours` says that our runs give it, so another figure may be the wrong one.
    pub fn impossibility(self, why: Impossibility, is_ours: bool) -> String {
        let (own, bound) = (name(self.value.stat), |bound| self.number(bound));
        let words = match why {
            Impossibility::Above(most) => format!("it cannot be above {}", bound(most)),
            Impossibility::Below(least) => format!("it cannot be below {}", bound(least)),
            Impossibility::OutOfOrder(other) => {
                let side = if self.value.stat == Stat::Best { "worse" } else { "better" };
                format!("this {own} is {side} than the {} that is published for the same runs", name(other))
            }
            Impossibility::TooWide(most) => format!(
                "the metric's range and the other figures of these runs allow a {own} of at most {} (the Bhatia–Davis bound)",
                bound(most)
            ),
            Impossibility::TooNarrow(least) => {
                format!("the other figures of these runs need a {own} of at least {}", bound(least))
            }
        };
        let blame =
            if is_ours { " Our runs do give this figure, so the fault may lie with another." } else { "" };
        format!("impossible: {words}.{blame}")
    }

    pub fn below_bound(self, k: usize, least: f64) -> String {
        let (clusters, least) = (counted(k, "cluster"), self.number(least));
        format!("impossible: no partition of these rows into {clusters} gets below {least} (the PCA bound).")
    }
}

/// What would settle an inconclusive value.
pub fn way_out(ground: Ground, repeats: Option<usize>) -> String {
    match (ground, repeats) {
        (Ground::TooFewRuns, Some(repeats)) => format!("About {repeats} repeats would settle it."),
        (Ground::TooFewRuns, None) => "No number of repeats is sure to settle it.".to_owned(),
        (Ground::OneOrder, _) => ONE_ORDER.to_owned(),
        _ => String::new(),
    }
}

fn name(stat: Stat) -> &'static str {
    match stat {
        Stat::Mean => "mean",
        Stat::Median => "median",
        Stat::Best => "best",
        Stat::Worst => "worst",
        Stat::Sd => "standard deviation",
    }
}

/// A phrase with a capital and a full stop.
pub fn sentence(phrase: &str) -> String {
    let mut letters = phrase.trim().trim_end_matches('.').chars();
    let stop = (!phrase.trim().ends_with('?')).then_some('.');
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ours_has_at_least_the_published_digits() {
        for (text, ours, shown) in [
            ("89%", 0.51423, "51.4%"),
            ("89.330%", 0.893_333, "89.333%"),
            ("5631.99", 5632.1, "5632.10"),
            ("0.737657", 0.737_657_1, "0.737657"),
            ("3", 3.0, "3"),
            ("100", 100.0, "100"),
            ("0.04", 1e-17, "0.00"),
            ("2.66512e+12", 2.7e12, "2.70000e12"),
        ] {
            let number = text.parse().unwrap();
            let value = Value {
                text: text.into(),
                number,
                unit: None,
                stat: Stat::Mean,
                by: None,
                runs: None,
                has_deviation: false,
                tolerance: None,
            };
            assert_eq!(Wording::new(&value).number(ours), shown);
        }
    }
}
