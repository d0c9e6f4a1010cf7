//! Whether fits got slower.
//!
//! Times are not tested as scores are. Their noise only ever adds, comes in bursts, and is shared by
//! all the runs of a process, so a t-test would be both fooled by it and blinded by one outlier.

use super::{Change, Check, Pair, Watched};
use crate::numeric::lower_quantile;
use crate::runner::{Machine, Manifest, Results, Run};

/// Shorter times than this are mostly the scheduler's and the caches' doing.
const FLOOR_SECONDS: f64 = 0.01;
const FEWEST_REPEATS: usize = 3;

/// One check for each pair and rule.
pub fn judge(pairs: &[&Pair], rules: &[&Watched], baseline: &Results, candidate: &Results) -> Vec<Check> {
    let obstacle = obstacle(&baseline.manifest, &candidate.manifest);
    // A pace is the machine's speed at a fixed task. A case too short to have one takes the mean of all runs.
    let (usual_old, usual_new) = (pace(&baseline.runs), pace(&candidate.runs));
    let checks = |pair: &&Pair| -> Vec<Check> {
        let paces = pace(pair.baseline.runs).or(usual_old).zip(pace(pair.candidate.runs).or(usual_new));
        let machine_slowdown = paces.map_or(1.0, |(old, new)| old / new);
        rules.iter().map(|rule| check(pair, rule, machine_slowdown, obstacle.as_deref())).collect()
    };
    pairs.iter().flat_map(checks).collect()
}

/// Why the times of these results cannot be compared, if they cannot.
fn obstacle(baseline: &Manifest, candidate: &Manifest) -> Option<String> {
    for (side, manifest) in [("baseline", baseline), ("candidate", candidate)] {
        if !manifest.has_clean_timings() {
            return Some(format!("the {side} was not all timed with `--jobs 1` on one machine"));
        }
    }
    let show = |Machine { processor, os, simd, threads, .. }: &Machine| {
        format!("{processor}, {os}, {simd}, `--threads {threads}`")
    };
    let (old, new) = (&baseline.machine, &candidate.machine);
    (old != new)
        .then(|| format!("the baseline was timed on {}, and the candidate on {}", show(old), show(new)))
}

/// `machine_slowdown` is how many times as long a fixed reference task took beside the candidate's runs.
fn check(pair: &Pair, rule: &Watched, machine_slowdown: f64, obstacle: Option<&str>) -> Check {
    let (olds, news) = pair.values(&rule.measure);
    let [olds, news] = [olds, news].map(|times| times.into_iter().flatten().collect::<Vec<f64>>());
    let check = rule.check(pair, quantile(&olds, 0.5), quantile(&news, 0.5));
    let Some((old, new)) = check.baseline.zip(check.candidate) else {
        return check.finding(Change::NotJudged, "at least one side has no timings");
    };
    let obstacle = obstacle.map(str::to_owned).or_else(|| match () {
        () if old.max(new) < FLOOR_SECONDS => Some(format!("under the noise floor of {FLOOR_SECONDS} s")),
        () if olds.len() < FEWEST_REPEATS => Some(format!("fewer than {FEWEST_REPEATS} repeats")),
        () => None,
    });
    if let Some(obstacle) = obstacle {
        return check.finding(Change::NotJudged, obstacle);
    }

    let allowed = 1.0 + rule.margin(old) / old;
    // A fit whose threads wait for each other suffers more from a busy machine than that task does.
    let load_allowance = machine_slowdown * machine_slowdown.sqrt();
    let (slowdown, speedup) = (robust_ratio(&news, &olds), robust_ratio(&olds, &news));
    if slowdown / load_allowance.max(1.0) > allowed {
        check.finding(Change::Worse, format!("{slowdown:.2} times as long, past {allowed:.2}"))
    } else if speedup * load_allowance.min(1.0) > allowed {
        check.finding(Change::Better, format!("{speedup:.2} times as fast, past {allowed:.2}"))
    } else if slowdown > allowed {
        let reason = format!(
            "{slowdown:.2} times as long, but the machine took {machine_slowdown:.2} times as long too"
        );
        check.finding(Change::Unsure, reason)
    } else if new / old > allowed {
        check.finding(Change::Unsure, "the times vary too much to tell")
    } else {
        check
    }
}

/// How many times as long `these` paired times are as `those`, by the more modest of two measures: the
/// typical pair, and the quicker runs of each side, which were disturbed least. It is 1 unless three
/// pairs in four agree on the direction.
fn robust_ratio(these: &[f64], those: &[f64]) -> f64 {
    let ratios: Vec<f64> = these.iter().zip(those).map(|(this, that)| this / that).collect();
    let ratio = || {
        let quicker = quantile(these, 0.25)? / quantile(those, 0.25)?;
        (quantile(&ratios, 0.25)? > 1.0).then_some(quantile(&ratios, 0.5)?.min(quicker))
    };
    ratio().unwrap_or(1.0)
}

fn pace(runs: &[Run]) -> Option<f64> {
    crate::stats::mean(&runs.iter().filter_map(|run| run.pace).collect::<Vec<_>>())
}

/// A quantile without interpolation, so that a slow outlier next to it cannot pull it up.
fn quantile(times: &[f64], share: f64) -> Option<f64> {
    (!times.is_empty()).then(|| lower_quantile(&mut times.to_vec(), share))
}

#[cfg(test)]
mod tests {
    use super::robust_ratio;

    #[test]
    fn a_burst_neither_makes_a_slowdown_nor_hides_one() {
        let steady = [2.0; 9];
        assert_eq!(robust_ratio(&[2.0, 2.0, 9.0, 9.0, 9.0, 9.0, 9.0, 2.0, 2.0], &steady), 1.0);
        assert_eq!(robust_ratio(&[3.0; 9], &[2.0, 2.0, 50.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]), 1.5);
        assert_eq!(robust_ratio(&[1.0; 9], &steady), 1.0);
    }
}
