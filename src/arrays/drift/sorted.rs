//! The shares of one column's values.

use serde::{Deserialize, Serialize};

use crate::stats::Share;

/// Something that is true of some values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Below(f64),
    Above(f64),
    /// The category that has this code.
    Category(u32),
    Missing,
}

/// Values in rising order, and how many more were missing.
pub struct Sorted {
    values: Vec<f64>,
    missing: usize,
}

impl Sorted {
    pub fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        let all = values.len();
        values.retain(|value| !value.is_nan());
        values.sort_unstable_by(f64::total_cmp);
        Self { missing: all - values.len(), values }
    }

    /// The value that has this share of the others below it.
    pub fn lowest(&self, tail: f64) -> Option<f64> {
        self.values.get((tail * self.values.len() as f64) as usize).copied()
    }

    pub fn highest(&self, tail: f64) -> Option<f64> {
        self.values.iter().nth_back((tail * self.values.len() as f64) as usize).copied()
    }

    pub fn median(&self) -> Option<f64> {
        Some(self.lowest(0.5)?.midpoint(self.highest(0.5)?))
    }

    pub fn share(&self, event: Event) -> Share {
        let (values, of) = (&self.values, self.values.len());
        match event {
            Event::Below(cut) => Share { count: values.partition_point(|&value| value < cut), of },
            Event::Above(cut) => Share { count: of - values.partition_point(|&value| value <= cut), of },
            Event::Category(code) => {
                let code = f64::from(code);
                let [below, up_to] = [code, code.next_up()].map(|cut| self.share(Event::Below(cut)).count);
                Share { count: up_to - below, of }
            }
            Event::Missing => Share { count: self.missing, of: of + self.missing },
        }
    }

    /// The share of each of `events`. Ties make neighbouring ones equal, and those count once.
    pub fn shares(&self, events: impl Iterator<Item = Event>) -> Vec<(Event, Share)> {
        let mut shares: Vec<_> = events.map(|event| (event, self.share(event))).collect();
        shares.dedup();
        shares
    }
}
