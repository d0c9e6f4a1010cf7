//! Finds the choices under which most of a paper's claims hold together.
//!
//! Claims that face the same choices form a factor, and the factors are joined in turn, as in variable
//! elimination. Only the best of the partial protocols that agree on all that is still to come are kept,
//! so the answer is exact though the choices of many algorithms are never all crossed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use crate::experiment::GridPoint;

/// The value of a key that a reading leaves out.
pub const UNSET: &str = "default";
/// The most protocols that are ranked.
const MOST_RANKED: usize = 1000;
/// The most partial protocols that are held at once.
const MOST_PARTIALS: usize = 50_000;

/// Something that a paper leaves open.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice {
    /// The key that settles it.
    pub key: String,
    /// What tells it from other choices of that key.
    pub scope: String,
}

/// A value for each of some choices.
pub type Choices = BTreeMap<Choice, String>;

/// Whether a claim holds under some choices.
pub struct Attempt {
    pub claim: usize,
    pub choices: Choices,
    pub holds: bool,
}

/// Choices for the whole paper.
pub struct Ranked {
    pub choices: Choices,
    /// How many claims hold under them.
    pub holding: usize,
}

/// For the claims that face the same choices, how many hold under each.
type Factor<'a> = IndexMap<&'a Choices, usize>;

/// The choices that have been made and that some later factor faces too.
type Live<'a> = BTreeMap<&'a Choice, &'a String>;

/// A protocol as far as some factor. It shares its earlier choices with others that grew from the same one.
#[derive(Default)]
struct Partial<'a> {
    holding: usize,
    /// How many choices differ from the experiment as written.
    changes: usize,
    last_step: Option<(&'a Choices, Rc<Partial<'a>>)>,
}

/// The best of the partial protocols that have the same live choices, and how many there are in all.
type Bucket<'a> = (Vec<Rc<Partial<'a>>>, usize);

/// The choices of each of a claim's `readings`. Claims share a key only if they vary it over the same values.
pub fn of_readings(readings: &[&GridPoint]) -> Vec<Choices> {
    let mut values: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    readings
        .iter()
        .flat_map(|point| &point.0)
        .for_each(|(key, value)| _ = values.entry(key).or_default().insert(value));
    let scopes: BTreeMap<&String, String> =
        values.iter().map(|(&key, values)| (key, format!("{values:?}"))).collect();
    values.retain(|key, values| values.len() > 1 || readings.iter().any(|point| !point.0.contains_key(*key)));
    // A reading that lacks a key has chosen too, and must not be joined with one that sets it.
    let choice = |point: &GridPoint, key: &String| {
        let value = point.0.get(key).map_or(UNSET, String::as_str);
        (Choice { key: key.clone(), scope: scopes[key].clone() }, value.to_owned())
    };
    readings.iter().map(|point| values.keys().map(|key| choice(point, key)).collect()).collect()
}

/// Whether `protocol` has the value of `choices` for each choice that both make.
pub fn agrees(protocol: &Choices, choices: &Choices) -> bool {
    choices.iter().all(|(choice, value)| protocol.get(choice).is_none_or(|own| own == value))
}

/// The best protocols and how many there are in all, unless the choices are too entangled to be ranked. Of
/// those that do as well, the one with the fewest changes from what is `written` comes first. A claim's
/// attempts are adjacent.
pub fn rank(attempts: &[&Attempt], written: &Choices) -> Option<(Vec<Ranked>, usize)> {
    let factors = in_elimination_order(factors(attempts));
    let mut last_use = BTreeMap::new();
    for (index, factor) in factors.iter().enumerate() {
        last_use.extend(choices_of(factor).map(|choice| (choice, index)));
    }
    let mut buckets: IndexMap<Live, Bucket> = [(Live::new(), (vec![Rc::default()], 1))].into();
    for (index, factor) in factors.iter().enumerate() {
        buckets = join(&buckets, factor, written, |choice| last_use[choice] > index)?;
    }
    let (best, count) = buckets.into_values().next().unwrap_or_default();
    Some((
        best.iter().map(|whole| Ranked { choices: whole.choices(), holding: whole.holding }).collect(),
        count,
    ))
}

/// Extends each partial protocol by each row of `factor` that agrees with it, and keeps the best.
fn join<'a>(
    buckets: &IndexMap<Live<'a>, Bucket<'a>>,
    factor: &Factor<'a>,
    written: &Choices,
    stays_live: impl Fn(&Choice) -> bool,
) -> Option<IndexMap<Live<'a>, Bucket<'a>>> {
    let mut joined: IndexMap<Live, Bucket> = IndexMap::new();
    for (live, (partials, count)) in buckets {
        for (&row, holding) in factor {
            if row.iter().any(|(choice, value)| live.get(choice).is_some_and(|made| *made != value)) {
                continue;
            }
            let is_new_change = |(choice, value): &(&Choice, &String)| {
                !live.contains_key(choice) && written.get(choice).is_some_and(|own| own != *value)
            };
            let changes = row.iter().filter(is_new_change).count();
            let made = live.clone().into_iter().chain(row);
            let (all, ways) =
                joined.entry(made.filter(|(choice, _)| stays_live(choice)).collect()).or_default();
            *ways = ways.saturating_add(*count);
            all.extend(partials.iter().map(|before| {
                Rc::new(Partial {
                    holding: before.holding + holding,
                    changes: before.changes + changes,
                    last_step: Some((row, Rc::clone(before))),
                })
            }));
            if all.len() > 2 * MOST_RANKED {
                keep_best(all, MOST_RANKED);
            }
        }
        if joined.len() > MOST_PARTIALS {
            return None;
        }
    }
    // Many buckets leave room for fewer in each. The best protocol is found all the same.
    let room = (MOST_PARTIALS / joined.len().max(1)).min(MOST_RANKED);
    joined.values_mut().for_each(|(all, _)| keep_best(all, room));
    Some(joined)
}

fn keep_best(partials: &mut Vec<Rc<Partial>>, most: usize) {
    partials.sort_by_key(|partial| (std::cmp::Reverse(partial.holding), partial.changes));
    partials.truncate(most);
}

impl Partial<'_> {
    fn choices(&self) -> Choices {
        let steps = std::iter::successors(self.last_step.as_ref(), |(_, before)| before.last_step.as_ref());
        let made: Live = steps.flat_map(|(row, _)| *row).collect();
        made.into_iter().map(|(choice, value)| (choice.clone(), value.clone())).collect()
    }
}

fn choices_of<'a>(factor: &Factor<'a>) -> impl Iterator<Item = &'a Choice> {
    factor.keys().flat_map(|row| row.keys())
}

/// Orders the factors by the minimum-degree heuristic: first all those of the choice that shares factors
/// with the fewest others, and so on. An algorithm's own choices are then done with before the next one's.
fn in_elimination_order(mut factors: Vec<Factor>) -> Vec<Factor> {
    let scopes: Vec<BTreeSet<&Choice>> = factors.iter().map(|factor| choices_of(factor).collect()).collect();
    let mut neighbours: BTreeMap<&Choice, BTreeSet<&Choice>> = BTreeMap::new();
    for scope in &scopes {
        scope.iter().for_each(|choice| neighbours.entry(choice).or_default().extend(scope));
    }
    factors.sort_by_cached_key(|factor| {
        choices_of(factor).map(|choice| (neighbours[choice].len(), choice)).min()
    });
    factors
}

/// A claim holds under some choices only if all its attempts under them do.
fn factors<'a>(attempts: &[&'a Attempt]) -> Vec<Factor<'a>> {
    let mut factors: IndexMap<Vec<&Choices>, Factor> = IndexMap::new();
    for own in attempts.chunk_by(|a, b| a.claim == b.claim) {
        let failing: IndexSet<&Choices> = own.iter().filter(|it| !it.holds).map(|it| &it.choices).collect();
        let faced: IndexSet<&Choices> = own.iter().map(|attempt| &attempt.choices).collect();
        let factor = factors.entry(faced.iter().copied().collect()).or_default();
        faced.into_iter().for_each(|it| *factor.entry(it).or_default() += usize::from(!failing.contains(it)));
    }
    factors.into_values().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn choices(values: &[(usize, usize)]) -> Choices {
        values
            .iter()
            .map(|(key, value)| (Choice { key: key.to_string(), scope: String::new() }, value.to_string()))
            .collect()
    }

    /// Attempts under every pair of values for each of some pairs of choices. Each holds where both are 0.
    fn crossed(pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Attempt> {
        let attempts_of = |(claim, (a, b))| {
            (0..16).map(move |at| Attempt {
                claim,
                choices: choices(&[(a, at / 4), (b, at % 4)]),
                holds: at == 0,
            })
        };
        pairs.enumerate().flat_map(attempts_of).collect()
    }

    #[test]
    fn many_algorithms_are_not_crossed_and_a_tangle_is_given_up() {
        // Each of 3 metrics meets each of 20 algorithms, a metric at a time, as a table lists them.
        let table = crossed((100..103).flat_map(|metric| (0..20).map(move |algorithm| (metric, algorithm))));
        let (ranked, count) = rank(&table.iter().collect::<Vec<_>>(), &Choices::new()).unwrap();
        assert_eq!((ranked[0].holding, ranked[1].holding, count), (60, 57, 4_usize.pow(23)));

        let tangle = crossed((0..12).flat_map(|a| (0..a).map(move |b| (a, b))));
        assert!(rank(&tangle.iter().collect::<Vec<_>>(), &Choices::new()).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::numeric::testing::config() })]

        #[test]
        fn the_ranking_is_that_of_trying_every_protocol(
            claims in prop::collection::vec((0..2_usize, 2..4_usize, any::<[bool; 4]>()), 1..8)
        ) {
            let attempts_of = |(claim, &(a, b, holds)): (usize, &(usize, usize, [bool; 4]))| {
                (0..4).map(move |at| Attempt { claim, choices: choices(&[(a, at / 2), (b, at % 2)]), holds: holds[at] })
            };
            let attempts: Vec<Attempt> = claims.iter().enumerate().flat_map(attempts_of).collect();
            let keys: BTreeSet<usize> = claims.iter().flat_map(|&(a, b, _)| [a, b]).collect();
            let holding = |bits: usize| {
                let protocol = choices(&keys.iter().enumerate().map(|(at, &key)| (key, bits >> at & 1)).collect::<Vec<_>>());
                attempts.iter().filter(|attempt| attempt.holds && agrees(&protocol, &attempt.choices)).count()
            };
            let mut expected: Vec<usize> = (0..1 << keys.len()).map(holding).collect();
            expected.sort_unstable_by(|a, b| b.cmp(a));
            let (ranked, count) = rank(&attempts.iter().collect::<Vec<_>>(), &Choices::new()).unwrap();
            prop_assert_eq!(count, expected.len());
            prop_assert_eq!(ranked.iter().map(|it| it.holding).collect::<Vec<_>>(), expected);
        }
    }
}
