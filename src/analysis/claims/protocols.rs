//! Finds the choices under which most of a paper's claims hold together.
//!
//! Claims that face the same choices form a factor, and the factors are joined in turn, as in variable
//! elimination. Only the best of the partial protocols that agree on all that is still to come are kept,
//! so the answer is exact though the choices of many algorithms are never all crossed.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use crate::experiment::GridPoint;

/// The most protocols that are ranked.
const MOST_RANKED: usize = 1000;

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
#[derive(Clone, Default)]
pub struct Ranked {
    pub choices: Choices,
    /// How many claims hold under them.
    pub holding: usize,
    /// How many of them differ from the experiment as written.
    pub changes: usize,
}

/// The choices of each of a claim's `readings`. Claims share a key only if they vary it over the same values.
pub fn of_readings(readings: &[&GridPoint]) -> Vec<Choices> {
    let mut values: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    readings
        .iter()
        .flat_map(|point| &point.0)
        .for_each(|(key, value)| _ = values.entry(key).or_default().insert(value));
    let scopes: BTreeMap<&String, String> =
        values.iter().map(|(&key, values)| (key, format!("{values:?}"))).collect();
    let choice = |(key, value): (&String, &String)| {
        (Choice { key: key.clone(), scope: scopes[key].clone() }, value.clone())
    };
    readings.iter().map(|point| point.0.iter().map(choice).collect()).collect()
}

/// Whether `protocol` has the value of `choices` for each choice that both make.
pub fn agrees(protocol: &Choices, choices: &Choices) -> bool {
    choices.iter().all(|(choice, value)| protocol.get(choice).is_none_or(|own| own == value))
}

/// The best protocols, and how many there are in all. Of those that do as well, the one with the fewest
/// changes from what is `written` comes first. A claim's attempts are adjacent.
pub fn rank(attempts: &[&Attempt], written: &Choices) -> (Vec<Ranked>, usize) {
    let factors = factors(attempts);
    let mut partials: IndexMap<Choices, (Vec<Ranked>, usize)> =
        [(Choices::new(), (vec![Ranked::default()], 1))].into();
    for (index, factor) in factors.iter().enumerate() {
        let to_come: BTreeSet<&Choice> =
            factors[index + 1..].iter().flat_map(IndexMap::keys).flat_map(|it| it.keys()).collect();
        let mut joined: IndexMap<Choices, (Vec<Ranked>, usize)> = IndexMap::new();
        for (live, (best, count)) in &partials {
            for (&choices, holding) in factor.iter().filter(|(choices, _)| agrees(live, choices)) {
                let still_live = live.iter().chain(choices).filter(|(choice, _)| to_come.contains(choice));
                let (all, ways) =
                    joined.entry(still_live.map(|(a, b)| (a.clone(), b.clone())).collect()).or_default();
                *ways = ways.saturating_add(*count);
                all.extend(best.iter().map(|partial| {
                    let choices: Choices =
                        partial.choices.clone().into_iter().chain(choices.clone()).collect();
                    let is_changed = |(choice, value): &(&Choice, &String)| {
                        written.get(choice).is_some_and(|it| it != *value)
                    };
                    Ranked {
                        holding: partial.holding + holding,
                        changes: choices.iter().filter(is_changed).count(),
                        choices,
                    }
                }));
            }
        }
        // Many partial protocols to tell apart leave room for fewer of each.
        let room = (50 * MOST_RANKED / joined.len().max(1)).clamp(1, MOST_RANKED);
        for (all, _) in joined.values_mut() {
            all.sort_by_key(|partial| (std::cmp::Reverse(partial.holding), partial.changes));
            all.truncate(room);
        }
        partials = joined;
    }
    partials.into_values().next().unwrap_or_default()
}

/// For the claims that face the same choices, how many hold under each. A claim holds under some choices
/// only if all its attempts under them do.
fn factors<'a>(attempts: &[&'a Attempt]) -> Vec<IndexMap<&'a Choices, usize>> {
    let mut factors: IndexMap<Vec<&Choices>, IndexMap<&Choices, usize>> = IndexMap::new();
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

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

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
            let (ranked, count) = rank(&attempts.iter().collect::<Vec<_>>(), &Choices::new());
            prop_assert_eq!(count, expected.len());
            prop_assert_eq!(ranked.iter().map(|it| it.holding).collect::<Vec<_>>(), expected);
        }
    }
}
