//! Which cases are compared with which, when their entries have grids.

use std::collections::BTreeSet;

use super::{GridPoint, Outline, Selection};

/// One choice of a grid point for an algorithm and for each of its rivals, on one dataset.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    /// The choices, apart from those that the selection fixes.
    pub point: GridPoint,
    /// The algorithm's case.
    pub case: usize,
    /// A case for each rival that runs on the dataset.
    pub rivals: Vec<usize>,
}

impl Outline {
    /// The readings of the selected cases against the algorithms named `rivals`.
    ///
    /// A key that two entries vary over the same values is one choice, so that k = 5 meets k = 5. Any
    /// other key of a rival is a choice of its own, and goes by the rival's name: `pam.init`.
    pub fn readings(&self, selection: Selection, rivals: &[String]) -> Vec<Reading> {
        let mut readings: Vec<Reading> = self
            .select(selection)
            .into_iter()
            .map(|case| Reading { point: self.point(case), case, rivals: Vec::new() })
            .collect();
        for rival in rivals {
            let cases = self.select(Selection { algorithms: std::slice::from_ref(rival), ..selection });
            readings = readings.into_iter().flat_map(|reading| self.join(reading, &cases)).collect();
        }
        for reading in &mut readings {
            reading
                .point
                .0
                .retain(|key, _| !selection.at.contains_key(key.rsplit('.').next().unwrap_or(key)));
        }
        readings
    }

    /// `reading` with each of a rival's `cases` that fits it, or as it is if none does.
    fn join(&self, reading: Reading, cases: &[usize]) -> Vec<Reading> {
        let own = &self.algorithm(reading.case).name;
        let extended = |&case: &usize| {
            let (rival, mut reading) = (self.algorithm(case), reading.clone());
            for (key, value) in &rival.point.0 {
                let shared = self.values_of(own, key) == self.values_of(&rival.name, key);
                let key = if shared { key.clone() } else { format!("{}.{key}", rival.name) };
                if reading.point.0.entry(key).or_insert_with(|| value.clone()) != value {
                    return None;
                }
            }
            reading.rivals.push(case);
            Some(reading)
        };
        let same_data = |case: &&usize| self.cases[**case].dataset == self.cases[reading.case].dataset;
        let joined: Vec<Reading> = cases.iter().filter(same_data).filter_map(extended).collect();
        if joined.is_empty() { vec![reading] } else { joined }
    }

    fn values_of(&self, algorithm: &str, key: &str) -> BTreeSet<&String> {
        self.algorithms
            .iter()
            .filter(|own| own.name == algorithm)
            .filter_map(|own| own.point.0.get(key))
            .collect()
    }
}
