//! `repeats: auto`: which cases need more runs. It goes by scores and counts, and never by the clock.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::trial::{Trial, Trials};
use super::value::Paper;
use crate::Result;
use crate::analysis::comparisons;
use crate::analysis::findings::Findings;
use crate::experiment::first_repeats;
use crate::runner::{Results, Status};
use crate::stats::Variation;

/// A value may come to fit long before it could be ruled out, so the repeats grow by no more than this at once.
const FASTEST_GROWTH: usize = 4;
/// Forty runs can rule out a single published run, but wrongly contradict a true, rare one three times as
/// often as 120 do.
const FEWEST_TO_SETTLE: usize = 120;

/// The cases that should have more repeats than they have in `results`, each with its new number.
pub fn repeats_wanted(results: &Results) -> Result<BTreeMap<usize, usize>> {
    let trials = Trials::new(results, &comparisons::run_all(results)?, &Findings::default())?.all;
    let (paper, outline) = (Paper::new(results, &trials), results.outline());
    let wanted_by = |trial: &Trial| {
        let can_grow = trial.origin.cases().iter().any(|&case| outline.is_auto(case));
        if !can_grow || trial.is_timed() || paper.ruling_without_runs(trial).is_some() {
            return None;
        }
        let (each, (draws, judgement)) = (trial.repeats_a_draw()?, paper.judge(trial));
        let (had, is_random) = (draws.present.len() + draws.missing, draws.variation == Variation::Random);
        // Runs without a value are no evidence, so they are added to the number needed.
        let needed = judgement
            .runs_needed
            .map(|runs| runs.max(FEWEST_TO_SETTLE).min(FASTEST_GROWTH * had) + draws.missing);
        let first = is_random.then(|| first_repeats(trial.value.runs.unwrap_or(1)));
        needed.map(|runs| runs.saturating_mul(each)).max(first)
    };
    let wanted: Vec<Option<usize>> = trials.par_iter().map(wanted_by).collect();
    let asked =
        trials.iter().zip(wanted).filter_map(|(trial, repeats)| Some((trial.origin.cases(), repeats?)));
    Ok(granted(results, asked))
}

/// The new number of repeats for each case: the most that is `asked` for it, if that is more than it has.
/// A case that proved not to be exact gets at least the first repeats of a random one.
/// A case with a run that did not finish gets none.
pub(super) fn granted(
    results: &Results,
    asked: impl Iterator<Item = (Vec<usize>, usize)>,
) -> BTreeMap<usize, usize> {
    let (outline, mut wanted) = (results.outline(), BTreeMap::new());
    let all = (0..outline.cases.len()).filter(|&case| results.variation(case) == Variation::Random).collect();
    for (cases, repeats) in asked.chain([(all, first_repeats(0))]) {
        // More runs of what fails, or meets a limit, would only fail again at length.
        let is_sound = |case: usize| results.runs_of(case).iter().all(|run| run.status == Status::Ok);
        for case in cases.into_iter().filter(|&case| repeats > outline.cases[case].repeats && is_sound(case))
        {
            let own = wanted.entry(case).or_insert(repeats);
            *own = repeats.max(*own);
        }
    }
    wanted
}
