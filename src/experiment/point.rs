//! A point of a grid.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// One choice of a value for each key of a grid, as the results show it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridPoint(pub IndexMap<String, String>);

impl GridPoint {
    /// Whether it has the `wanted` value for each key that both have.
    pub fn agrees_with(&self, wanted: &IndexMap<String, String>) -> bool {
        let same = |a: &str, b: &str| a == b || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a));
        wanted.iter().all(|(key, wanted)| self.0.get(key).is_none_or(|own| same(own, wanted)))
    }

    /// This point's choices, then those of `other`.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().chain(&other.0).map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    /// `name`, with the choices in brackets if there are any.
    pub fn qualify(&self, name: &str) -> String {
        if self.0.is_empty() { name.to_owned() } else { format!("{name} ({self})") }
    }
}

impl fmt::Display for GridPoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let choices: Vec<String> = self.0.iter().map(|(key, value)| format!("{key}={value}")).collect();
        out.write_str(&choices.join(", "))
    }
}
