//! The protocols under which a paper's values come out, from the runs of a widened plan.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::conventions::Convention;
use super::protocols::{self, Attempt, Choice, Choices, Ranked};
use super::repeats::granted;
use super::trial::{Trial, Trials};
use super::value::Paper;
use crate::analysis::findings::Findings;
use crate::exhibit::csv_bytes;
use crate::experiment::{GridPoint, OpenedKey};
use crate::runner::Results;
use crate::stats::{Stat, Variation};
use crate::{Error, Result};

/// The value of a choice that is left as it is.
const AS_WRITTEN: &str = "as written";
/// How many of the best protocols have their misses rechecked with more runs.
const LEADERS: usize = 3;
/// The repeats that a rechecked case gets.
const RECHECK_REPEATS: usize = 1000;

/// What a search over the protocols found.
pub struct Explanation {
    /// The best first.
    pub protocols: Vec<Protocol>,
    /// How many were tried.
    pub tried: usize,
    /// How many values there are.
    pub values: usize,
    /// How many of them fit the experiment as written.
    pub as_written: usize,
    /// The id and the printed value of each claim that no protocol fits.
    pub never: Vec<(String, String)>,
    /// The same for each other claim that the best protocol misses.
    pub missed: Vec<(String, String)>,
    /// The cases on which a value misses as written, or under one of the leading protocols.
    to_recheck: BTreeSet<usize>,
}

/// One way in which the paper may have come by all its values.
pub struct Protocol {
    /// How it differs from the experiment as written.
    pub changes: Vec<Change>,
    /// The positions of the claims that fit.
    pub fitting: BTreeSet<usize>,
}

/// One choice of a protocol.
#[derive(Clone, PartialEq)]
pub struct Change {
    /// What it is.
    pub words: String,
    /// Where the experiment would say so.
    pub place: String,
    /// The line to write there.
    pub line: String,
}

/// A value under one protocol's choices for it.
struct Variant<'a> {
    trial: Trial<'a>,
    choices: Choices,
}

/// Every choice seen so far, with its value as written.
#[derive(Default)]
struct Catalogue {
    written: Choices,
    /// How to make each choice that is not as written.
    changes: BTreeMap<(Choice, String), Change>,
}

impl Explanation {
    /// Ranks the protocols. `results` are those of a plan in which these keys were `opened`.
    pub fn new(results: &Results, opened: &[OpenedKey]) -> Result<Self> {
        let trials = Trials::new(results, &[], &Findings::default())?.all;
        let (paper, mut catalogue, mut variants) =
            (Paper::new(results, &trials), Catalogue::default(), Vec::new());
        let mut is_possible = Vec::new();
        for own in trials.chunk_by(|a, b| a.position == b.position) {
            for variant in catalogue.of_fits(results, own, opened) {
                let may_be_best = paper.stands_alone(&variant.trial);
                // Figures that clash as written do so under every convention.
                let clashes = paper.clash(&variant.trial).is_some();
                variants.extend(catalogue.of_conventions(variant, may_be_best));
                is_possible.resize(variants.len(), !clashes);
            }
        }
        let attempt = |(Variant { trial, choices }, &is_possible): (&Variant, &bool)| Attempt {
            claim: trial.position,
            choices: choices.clone(),
            holds: is_possible && trial.holds(results),
        };
        let attempts: Vec<Attempt> = variants.par_iter().zip(&is_possible).map(attempt).collect();
        let rank = |attempts: Vec<&Attempt>| {
            protocols::rank(&attempts, &catalogue.written).ok_or_else(|| {
                Error::new("the claims leave too many choices open at once for their protocols to be ranked")
                    .help("fix some of their readings with `where`")
            })
        };
        let (ranked, tried) = rank(attempts.iter().collect())?;
        let is_unchanged = |attempt: &&Attempt| protocols::agrees(&catalogue.written, &attempt.choices);
        let as_written = rank(attempts.iter().filter(is_unchanged).collect())?.0.into_iter().next();

        let under = |protocol: &Ranked| -> Vec<usize> {
            (0..attempts.len())
                .filter(|&at| protocols::agrees(&protocol.choices, &attempts[at].choices))
                .collect()
        };
        let protocol = |ranked: &Ranked| Protocol {
            changes: catalogue.changes_of(&ranked.choices),
            fitting: under(ranked)
                .into_iter()
                .filter(|&at| attempts[at].holds)
                .map(|at| attempts[at].claim)
                .collect(),
        };
        let protocols: Vec<Protocol> = ranked.par_iter().map(protocol).collect();

        // Protocols that fit the same values mostly differ by changes with no effect, so they count once.
        let mut seen = BTreeSet::new();
        let distinct = ranked.iter().zip(&protocols).filter(|(_, protocol)| seen.insert(&protocol.fitting));
        // Nothing can pass a protocol that fits every value, and one that fits under half as many is unlikely to.
        let most = ranked.first().map_or(0, |best| best.holding);
        let has_a_chance = |ranked: &&Ranked| most < results.claims.len() && 2 * ranked.holding >= most;
        let leaders = distinct.map(|(ranked, _)| ranked).take(LEADERS).filter(has_a_chance);
        let may_need_more_runs =
            |&at: &usize| !attempts[at].holds && paper.ruling_without_runs(&variants[at].trial).is_none();
        let misses = leaders.chain(&as_written).flat_map(under).filter(may_need_more_runs);
        let to_recheck = misses.flat_map(|at| variants[at].trial.origin.cases()).collect();

        let ever: BTreeSet<usize> = attempts.iter().filter(|it| it.holds).map(|it| it.claim).collect();
        let is_missed = |claim: &usize| protocols.first().is_none_or(|best| !best.fitting.contains(claim));
        let (missed, never) = (0..results.claims.len()).filter(is_missed).partition(|it| ever.contains(it));
        let named = |positions: Vec<usize>| {
            let claims = positions.into_iter().map(|position| &results.claims[position]);
            claims.filter_map(|claim| Some((claim.id.clone(), claim.value()?.shown()))).collect()
        };
        Ok(Self {
            protocols,
            tried,
            values: results.claims.len(),
            as_written: as_written.map_or(0, |best| best.holding),
            never: named(never),
            missed: named(missed),
            to_recheck,
        })
    }

    /// The repeats that would show whether the misses of the leading protocols are for want of runs.
    pub fn closer_look(&self, results: &Results) -> BTreeMap<usize, usize> {
        let is_random = |case: &usize| results.variation(*case) == Variation::Random;
        granted(
            results,
            std::iter::once((self.to_recheck.iter().copied().filter(is_random).collect(), RECHECK_REPEATS)),
        )
    }

    /// `explanations.csv`.
    pub fn csv(&self) -> Vec<u8> {
        let row = |protocol: &Protocol| {
            let name = protocol.name(|change| format!("{} ({})", change.words, change.line));
            [name, protocol.fitting.len().to_string(), self.values.to_string()]
        };
        csv_bytes(["protocol", "fits", "claims"], self.protocols.iter().map(row))
    }
}

impl Protocol {
    /// Its changes, each in these `words`.
    pub fn name(&self, words: impl Fn(&Change) -> String) -> String {
        match self.changes.is_empty() {
            true => AS_WRITTEN.to_owned(),
            false => self.changes.iter().map(words).collect::<Vec<_>>().join(", "),
        }
    }
}

impl Catalogue {
    /// The `trials` of one claim, each with the choices that its fits stand for.
    fn of_fits<'a>(
        &mut self,
        results: &Results,
        trials: &[Trial<'a>],
        opened: &[OpenedKey],
    ) -> Vec<Variant<'a>> {
        let scales: BTreeSet<&String> =
            opened.iter().filter(|it| it.key == "scale").map(|it| &it.written).collect();
        let Some((case, ..)) = trials[0].scores() else { return Vec::new() };
        let (dataset, algorithm) =
            (&results.outline().dataset(case).name, &results.outline().algorithm(case).name);
        let own: Vec<&OpenedKey> = opened
            .iter()
            .filter(|it| it.entry == *if it.key == "scale" { dataset } else { algorithm })
            .collect();
        let mut readings: Vec<GridPoint> = trials.iter().map(|trial| trial.reading.clone()).collect();
        readings.iter_mut().for_each(|reading| reading.0.retain(|key, _| own.iter().all(|it| it.key != key)));

        let mut variants = Vec::new();
        for (trial, mut choices) in
            trials.iter().zip(protocols::of_readings(&readings.iter().collect::<Vec<_>>()))
        {
            for (choice, value) in choices.iter().filter(|(_, value)| *value != protocols::UNSET) {
                let (words, place) =
                    (format!("the reading {}={value}", choice.key), "wherever it is left open".to_owned());
                self.changes.insert(
                    (choice.clone(), value.clone()),
                    Change { words, place, line: format!("{}: {value}", choice.key) },
                );
            }
            let mut alias = None;
            for &OpenedKey { key, written, .. } in &own {
                let (value, is_scale) = (&trial.reading.0[*key], *key == "scale");
                let choice = Choice {
                    key: (*key).to_owned(),
                    scope: if is_scale { String::new() } else { algorithm.clone() },
                };
                // Where datasets are written with several scalings, keeping them all is a protocol too.
                let is_mixed = is_scale && scales.len() > 1;
                alias = alias.or((is_mixed && value == written).then(|| choice.clone()));
                self.written
                    .insert(choice.clone(), if is_mixed { AS_WRITTEN.to_owned() } else { written.clone() });
                self.changes.insert((choice.clone(), value.clone()), Change::of_fit(key, value, algorithm));
                choices.insert(choice, value.clone());
            }
            variants.push(Variant { trial: trial.clone(), choices: choices.clone() });
            if let Some(choice) = alias {
                choices.insert(choice, AS_WRITTEN.to_owned());
                variants.push(Variant { trial: trial.clone(), choices });
            }
        }
        variants
    }

    /// `variant` under each convention that needs no new fit.
    fn of_conventions<'a>(&mut self, variant: Variant<'a>, may_be_best: bool) -> Vec<Variant<'a>> {
        let (value, metric) =
            (&variant.trial.value, variant.trial.scores().map(|it| it.1.name.clone()).unwrap_or_default());
        let is_lone_mean = may_be_best && value.stat == Stat::Mean && value.runs > Some(1);
        let of_metric = Convention::all(&variant.trial);
        let kinds = [
            ("metric", format!("{metric} {of_metric:?}"), format!("in each claim on {metric}"), of_metric),
            (
                "stat",
                String::new(),
                "in each claim of a lone mean".to_owned(),
                Vec::from_iter(is_lone_mean.then_some(Convention::BestRun)),
            ),
        ];
        let mut variants = vec![variant];
        for (key, scope, place, conventions) in kinds.into_iter().filter(|kind| !kind.3.is_empty()) {
            let choice = Choice { key: key.to_owned(), scope };
            self.written.insert(choice.clone(), AS_WRITTEN.to_owned());
            variants.iter_mut().for_each(|it| _ = it.choices.insert(choice.clone(), AS_WRITTEN.to_owned()));
            let unchanged = variants.len();
            for convention in conventions {
                let change = Change {
                    words: convention.words(&metric),
                    place: place.clone(),
                    line: convention.line(),
                };
                self.changes.insert((choice.clone(), convention.line()), change);
                for at in 0..unchanged {
                    let mut choices = variants[at].choices.clone();
                    choices.insert(choice.clone(), convention.line());
                    variants.push(Variant { trial: convention.apply(&variants[at].trial), choices });
                }
            }
        }
        variants
    }

    /// What to change for a protocol, in the order in which a run meets it.
    fn changes_of(&self, choices: &Choices) -> Vec<Change> {
        let mut changed: Vec<_> =
            choices.iter().filter(|&(choice, value)| self.written.get(choice) != Some(value)).collect();
        changed.sort_by_key(|(choice, _)| {
            ["scale", "init", "restarts", "metric", "stat"].iter().position(|key| *key == choice.key)
        });
        changed
            .into_iter()
            .filter_map(|(choice, value)| self.changes.get(&(choice.clone(), value.clone())).cloned())
            .collect()
    }
}

impl Change {
    /// The change of a dataset's scaling, or of how an `algorithm` starts.
    fn of_fit(key: &str, value: &str, algorithm: &str) -> Self {
        let words = match (key, value) {
            ("scale", "none") => "no scaling".to_owned(),
            ("scale", "minmax") => "min-max scaling".to_owned(),
            ("scale", "standard-sample") => "standard scaling with n − 1".to_owned(),
            ("scale", _) => format!("{value} scaling"),
            ("init", _) => format!("{value} starts for {algorithm}"),
            (_, "1") => format!("one start for {algorithm}"),
            _ => format!("the best of {value} starts for {algorithm}"),
        };
        let place = if key == "scale" {
            "in each dataset".to_owned()
        } else {
            format!("under `with` of {algorithm}")
        };
        Self { words, place, line: format!("{key}: {value}") }
    }
}
