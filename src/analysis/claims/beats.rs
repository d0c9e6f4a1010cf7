//! Claims that one algorithm beats others.

use super::{Ruling, Trial};
use crate::Result;
use crate::analysis::cautions::tiny_cluster;
use crate::analysis::comparisons::Pairing;
use crate::analysis::listed;
use crate::analysis::sample::{as_gain, show_estimate};
use crate::exhibit::{Verdict, format_p};
use crate::numeric::argmin;
use crate::stats::{Evidence, Paired, Published};

/// How the claimed winner fares against one rival.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Bout {
    Won,
    Lost,
    /// Its lead is surely less than the margin.
    ShortOfMargin,
    /// It is ahead, but perhaps by less than the margin.
    AheadOnly,
    Undecided,
    Identical,
    TooFewPairs,
}

/// A lead over one rival, where more is better.
#[derive(Clone, Copy)]
struct Lead {
    value: f64,
    interval: Option<(f64, f64)>,
    /// After Bonferroni's correction.
    p: Option<f64>,
}

pub fn judge(Trial { results, claim, measure, reading }: Trial) -> Result<Ruling> {
    let (outline, (test, alpha)) = (results.outline(), claim.test_and_alpha());
    let margin =
        claim.margin.as_deref().map(str::parse::<Published>).transpose()?.map_or(0.0, |margin| margin.value);
    let tests = claim.beats.len() as f64;
    let pairing = Pairing { measure, part: claim.part, test, level: 1.0 - alpha / tests, repeats: None };
    let meet = |name: &String| -> Option<(Bout, Lead)> {
        let &rival = reading.rivals.iter().find(|&&case| outline.algorithm(case).name == *name)?;
        let paired = pairing.run(results, reading.case, rival)?;
        let ends = paired.interval.map(|(low, high)| (as_gain(measure, low), as_gain(measure, high)));
        let p =
            if let Evidence::Tested { p, .. } = paired.evidence { Some((p * tests).min(1.0)) } else { None };
        let lead = Lead {
            value: as_gain(measure, paired.difference),
            interval: ends.map(|(a, b)| (a.min(b), a.max(b))),
            p,
        };
        let is_exact =
            outline.is_deterministic(reading.case) && outline.is_deterministic(rival) && !measure.is_time();
        let is_enough = 10 * paired.n >= 9 * outline.dataset(rival).repeats && (paired.n > 1 || is_exact);
        Some((if is_enough { bout(&paired, lead, margin, alpha) } else { Bout::TooFewPairs }, lead))
    };
    let met: Vec<Option<(Bout, Lead)>> = claim.beats.iter().map(meet).collect();
    let bouts: Vec<Bout> = met.iter().map(|met| met.map_or(Bout::TooFewPairs, |(bout, _)| bout)).collect();
    let verdict = if bouts.iter().any(|bout| matches!(bout, Bout::Lost | Bout::ShortOfMargin)) {
        Verdict::Contradicted
    } else if bouts.iter().all(|&bout| bout == Bout::Won) {
        Verdict::Reproduced
    } else {
        Verdict::Inconclusive
    };

    let leads = met.iter().map(|met| met.map(|(_, lead)| lead));
    let closest =
        argmin(leads.clone().map(|lead| lead.map_or(f64::INFINITY, |lead| lead.value))).unwrap_or(0);
    let lead = leads.clone().nth(closest).flatten();
    let show = |lead: Lead| {
        format!(
            "lead over {}: {}",
            claim.beats[closest],
            show_estimate(lead.value, lead.interval, measure.is_share)
        )
    };
    let rivals = claim.beats.iter().zip(leads).map(|(name, lead)| match lead.and_then(|lead| lead.p) {
        Some(p) => format!("{name} (adjusted p {})", format_p(p)),
        None => name.clone(),
    });
    let stand_in = outline.dataset(reading.case).stand_in;
    // An index without labels rewards a cluster of one outlier.
    let is_flattered =
        verdict == Verdict::Reproduced && !measure.needs_truth && outline.metrics.contains(measure);
    let tiny = tiny_cluster(results, reading.case).filter(|_| is_flattered);
    let caveat = tiny.as_ref().map(|runs| format!(", but with a tiny cluster in {runs}")).unwrap_or_default();
    let on = if stand_in { "On stand-in data, it" } else { "It" };
    Ok(Ruling {
        verdict,
        measured: lead.map(|lead| lead.value),
        interval: lead.and_then(|lead| lead.interval),
        shown: lead.map(show).unwrap_or_default(),
        reason: format!("{on} {}{caveat}.", reason(&bouts, &rivals.collect::<Vec<_>>())),
        percent: measure.is_share,
        stand_in,
        rests_on_tiny_cluster: tiny.is_some(),
    })
}

fn bout(paired: &Paired, lead: Lead, margin: f64, alpha: f64) -> Bout {
    // A difference that never varies is judged by its sign and size.
    let is_sure = lead.p.is_none_or(|p| p < alpha);
    let (low, high) = lead.interval.filter(|_| lead.p.is_some()).unwrap_or((lead.value, lead.value));
    if paired.evidence == Evidence::Identical || lead.value == 0.0 && lead.p.is_none() {
        if margin > 0.0 { Bout::ShortOfMargin } else { Bout::Identical }
    } else if is_sure && lead.value < 0.0 {
        Bout::Lost
    } else if margin > 0.0 && high < margin {
        Bout::ShortOfMargin
    } else if !is_sure {
        Bout::Undecided
    } else if margin > 0.0 && low < margin {
        Bout::AheadOnly
    } else {
        Bout::Won
    }
}

/// What happened against each of the `rivals`, the worst first.
fn reason(bouts: &[Bout], rivals: &[String]) -> String {
    let wordings = [
        (Bout::Lost, "is worse than", ""),
        (Bout::ShortOfMargin, "falls short of the margin over", ""),
        (Bout::TooFewPairs, "has too few complete pairs of runs with", ""),
        (Bout::Identical, "scores the same as", " in every repeat"),
        (Bout::Undecided, "does not differ significantly from", ""),
        (Bout::AheadOnly, "is better than", ", but perhaps by less than the margin"),
        (Bout::Won, "is better than", ""),
    ];
    let clause = |(kind, before, after): (Bout, &str, &str)| {
        let names = listed(bouts.iter().zip(rivals).filter(|&(&bout, _)| bout == kind).map(|(_, name)| name));
        (!names.is_empty()).then(|| format!("{before} {names}{after}"))
    };
    wordings.into_iter().filter_map(clause).collect::<Vec<_>>().join(", and ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tested(value: f64, reach: f64, p: f64, margin: f64) -> Bout {
        let interval = Some((value - reach, value + reach));
        let paired = Paired {
            n: 30,
            difference: value,
            interval,
            effect: None,
            evidence: Evidence::Tested { statistic: 0.0, p },
        };
        bout(&paired, Lead { value, interval, p: Some(p) }, margin, 0.05)
    }

    fn constant(value: f64, margin: f64) -> Bout {
        let evidence = if value == 0.0 { Evidence::Identical } else { Evidence::Constant };
        let paired = Paired { n: 30, difference: value, interval: None, effect: None, evidence };
        bout(&paired, Lead { value, interval: None, p: None }, margin, 0.05)
    }

    #[test]
    fn a_bout_goes_by_significance_and_margin() {
        assert_eq!(tested(0.05, 0.01, 0.001, 0.0), Bout::Won);
        assert_eq!(tested(0.05, 0.01, 0.001, 0.03), Bout::Won);
        assert_eq!(tested(0.05, 0.01, 0.001, 0.055), Bout::AheadOnly);
        assert_eq!(tested(0.05, 0.01, 0.001, 0.08), Bout::ShortOfMargin);
        assert_eq!(tested(-0.05, 0.01, 0.001, 0.0), Bout::Lost);
        assert_eq!(tested(-0.005, 0.01, 0.4, 0.0), Bout::Undecided);
        assert_eq!(tested(0.005, 0.01, 0.4, 0.08), Bout::ShortOfMargin);
    }

    #[test]
    fn a_constant_difference_goes_by_sign_and_size() {
        let bouts = [constant(0.1, 0.0), constant(0.1, 0.2), constant(-0.1, 0.0), constant(0.0, 0.0)];
        assert_eq!(bouts, [Bout::Won, Bout::ShortOfMargin, Bout::Lost, Bout::Identical]);
    }
}
