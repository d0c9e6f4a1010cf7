//! A share of an experiment's runs.

use std::fmt;
use std::str::FromStr;

/// One of several shares, which together hold every run once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// Which it is, counted from 1.
    pub number: usize,
    /// How many there are.
    pub of: usize,
}

impl Shard {
    /// Which of so many shards has the run at `position`. Runs are assigned round-robin in the order of
    /// `runs.csv`, so each shard gets its share of a slow algorithm's repeats.
    pub(super) fn holding(position: usize, of: usize) -> Self {
        Self { number: position % of + 1, of }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let shard = numbers.map(|(number, of)| Self { number, of });
        shard.filter(|it| (1..=it.of).contains(&it.number)).ok_or("write I/N with I from 1 to N, such as 2/3")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}
