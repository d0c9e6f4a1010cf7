//! Claims that a metric has some value. The rules are in [`crate::stats`]; this words the outcome.

use super::{Ruling, Trial};
use crate::Result;
use crate::analysis::sample::{Sample, show, show_estimate};
use crate::exhibit::Verdict;
use crate::experiment::spec::ClaimSpec;
use crate::input::counted;
use crate::metrics::Better;
use crate::stats::{Judgement, Published, Rule, Stat, ValueClaim};

/// What bears on a value, apart from the claim and our figures.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub nearest_rival: Option<f64>,
    /// Which way it improves. A table's cell has no such way.
    pub better: Option<Better>,
    pub deterministic: bool,
    pub stand_in: bool,
}

pub fn judge(trial: Trial) -> Result<Ruling> {
    let Trial { results, claim, measure, reading } = trial;
    let setting = Setting {
        nearest_rival: claim.published().and_then(|published| nearest_rival(trial, published.value)),
        better: Some(measure.better),
        deterministic: results.outline().is_deterministic(reading.case) && !measure.is_time(),
        stand_in: results.outline().dataset(reading.case).stand_in,
    };
    rule(claim, &Sample::new(results, reading.case, measure, claim.part), setting)
}

/// Judges the value of `claim` by our `sample`.
pub fn rule(claim: &ClaimSpec, sample: &Sample, setting: Setting) -> Result<Ruling> {
    let published: Published = claim.value.as_deref().unwrap_or_default().parse()?;
    let tolerance = claim.tolerance.as_deref().map(str::parse::<Published>).transpose()?;
    let rules = ValueClaim {
        published,
        runs: claim.runs.unwrap_or(1),
        tolerance: tolerance.map(|it| {
            if it.percent && !published.percent { it.value * published.value.abs() } else { it.value }
        }),
        nearest_rival: setting.nearest_rival,
        stat: claim.stat.unwrap_or_default(),
        higher_is_better: setting.better != Some(Better::Lower),
        deterministic: setting.deterministic,
    };
    let judgement = rules.judge(&sample.values, sample.missing);
    let Judgement { measured, interval, .. } = judgement;
    let (Setting { stand_in, .. }, percent) = (setting, published.percent);
    let shown = measured.map(|value| show_estimate(value, interval, percent)).unwrap_or_default();
    let (verdict, reason) = if stand_in {
        let reason = "This is not the paper's data, so our figure can neither confirm nor refute its value.";
        (Verdict::Untestable, reason.to_owned())
    } else {
        (judgement.verdict, reason(&rules, &judgement, sample, setting.better.is_none()))
    };
    Ok(Ruling { verdict, measured, interval, percent, shown, reason, stand_in, rests_on_tiny_cluster: false })
}

/// The nearest value that is published for another algorithm on the same dataset and metric.
fn nearest_rival(Trial { results, claim, measure, .. }: Trial, value: f64) -> Option<f64> {
    let is_rival = |other: &&ClaimSpec| {
        (&other.dataset, &other.at, other.stat.unwrap_or_default())
            == (&claim.dataset, &claim.at, claim.stat.unwrap_or_default())
            && other.algorithm != claim.algorithm
            && other.metric.contains(&measure.name)
    };
    let rivals = results.experiment.claims.iter().filter(is_rival).filter_map(ClaimSpec::published);
    rivals.map(|rival| rival.value).min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()))
}

fn reason(rules: &ValueClaim, judgement: &Judgement, sample: &Sample, is_cell: bool) -> String {
    let (runs, percent) = (sample.values.len(), rules.published.percent);
    let amount = |amount: f64| {
        if percent {
            format!("{} points", show(amount, true).trim_end_matches('%'))
        } else {
            show(amount, false)
        }
    };
    let excess = judgement.measured.unwrap_or_default() - rules.published.value;
    let gap = format!(
        "{} {} the published value",
        amount(excess.abs()),
        if excess < 0.0 { "below" } else { "above" }
    );
    let tolerance = amount(rules.tolerance_used());
    let ours = match rules.stat {
        _ if is_cell && runs == 1 => "Our figure".to_owned(),
        Stat::Mean if is_cell => format!("Our mean over {runs} independent draws"),
        _ if runs == 1 => "Our one run".to_owned(),
        Stat::Mean => "Our mean".to_owned(),
        Stat::Best => format!("Our expected best of {}", rules.runs),
        Stat::Worst => format!("Our expected worst of {}", rules.runs),
        Stat::Sd => "Our deviation".to_owned(),
    };
    let finding = match judgement.rule {
        Rule::MissingRuns => {
            return format!(
                "{} of our {} have no value.",
                sample.missing,
                counted(runs + sample.missing, "run")
            );
        }
        Rule::OneRandomRun if is_cell => {
            return "This cell is a matter of luck, and our one draw of it cannot settle it.".to_owned();
        }
        Rule::OneRandomRun => {
            return "One run of a random algorithm cannot settle it: raise `repeats`.".to_owned();
        }
        Rule::WithinTolerance => {
            format!("{ours} matches the published value, within its rounding and a tolerance of {tolerance}")
        }
        Rule::WithinBand => format!("{ours} is {gap}, which luck of the seed could give"),
        Rule::WithinRange => {
            format!("{ours} is {gap}, but that is of one run and lies within the range of ours")
        }
        Rule::BeyondBand => format!("{ours} is {gap}, more than luck and a tolerance of {tolerance} explain"),
        Rule::Undecided => {
            format!("{ours} is {gap}: more than luck explains, but by less than the tolerance of {tolerance}")
        }
    };
    match judgement.reaching {
        _ if runs == 1 || is_cell || rules.stat == Stat::Sd => format!("{finding}."),
        reaching => format!("{finding}; {reaching} of our {runs} runs reach it."),
    }
}
