//! Which cases are compared with which, when their entries have grids.

use std::collections::{BTreeMap, BTreeSet};

use super::{GridPoint, Outline, Selection};

/// One case, and the cases of rivals on the same dataset that it is compared with.
#[derive(Debug, Clone, PartialEq)]
pub struct Matchup {
    /// The algorithm's case.
    pub case: usize,
    /// Its choices, apart from those that the selection fixes.
    pub point: GridPoint,
    /// Each rival case, with those of its grid choices that this case does not share.
    pub rivals: Vec<(usize, GridPoint)>,
}

impl Outline {
    /// The selected cases, each against the algorithms named `rivals`.
    ///
    /// Where two entries vary a key over the same values, their points are paired on it: k = 5 is compared
    /// only with k = 5. Any other key of a rival is a separate choice, prefixed with the rival's name:
    /// `pam.init`.
    pub fn matchups(&self, selection: Selection, rivals: &[String]) -> Vec<Matchup> {
        let mut values: BTreeMap<(&String, &String), BTreeSet<&String>> = BTreeMap::new();
        for algorithm in self.algorithms.iter().filter(|_| !rivals.is_empty()) {
            for (key, value) in &algorithm.point.0 {
                values.entry((&algorithm.name, key)).or_default().insert(value);
            }
        }
        let is_open = |key: &String| !selection.at.contains_key(key);
        // The rival `case` and its separate choices, unless it differs from `own` in a key that they are
        // paired on.
        let pair = |own: usize, case: usize| {
            let (ours, rival, mut choices) =
                (self.algorithm(own), self.algorithm(case), GridPoint::default());
            for (key, value) in &rival.point.0 {
                let is_shared = values.get(&(&ours.name, key)) == values.get(&(&rival.name, key));
                match ours.point.0.get(key).filter(|_| is_shared) {
                    Some(own) if own != value => return None,
                    None if is_open(key) => {
                        _ = choices.0.insert(format!("{}.{key}", rival.name), value.clone())
                    }
                    _ => {}
                }
            }
            Some((case, choices))
        };
        let others = if rivals.is_empty() {
            Vec::new()
        } else {
            self.select(Selection { algorithms: rivals, ..selection })
        };
        let matchup = |case: usize| {
            let mut point = self.point(case);
            point.0.retain(|key, _| is_open(key));
            let on_same_data =
                others.iter().filter(|&&other| self.cases[other].dataset == self.cases[case].dataset);
            Matchup { case, point, rivals: on_same_data.filter_map(|&other| pair(case, other)).collect() }
        };
        self.select(selection).into_iter().map(matchup).collect()
    }
}

impl Matchup {
    /// The rivals' choices and cases under each reading of a claim to beat them all.
    ///
    /// Each grid point of each rival is one reading, together with the rivals that have no separate choices.
    /// The grids of several rivals are not crossed, since the readings would multiply.
    pub fn readings(&self) -> Vec<(GridPoint, Vec<usize>)> {
        let (fixed, varied): (Vec<_>, Vec<_>) =
            self.rivals.iter().partition(|(_, choices)| choices.0.is_empty());
        let fixed = || fixed.iter().map(|(case, _)| *case);
        if varied.is_empty() {
            return vec![(GridPoint::default(), fixed().collect())];
        }
        varied.iter().map(|(case, choices)| (choices.clone(), fixed().chain([*case]).collect())).collect()
    }
}
