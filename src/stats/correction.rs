//! Corrections for making several tests at once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::numeric::ascending;

/// How the p-values of a family of tests are adjusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Correction {
    /// Multiplies each by the number of tests.
    Bonferroni,
    /// Holm's step-down method: as safe as Bonferroni's, and never less powerful.
    Holm,
    /// Leaves them as they are.
    None,
}

impl Correction {
    /// The adjusted p-values of one family, in the order given.
    pub fn adjust(self, p_values: &[f64]) -> Vec<f64> {
        match self {
            Self::Bonferroni => p_values.iter().map(|p| (p * p_values.len() as f64).min(1.0)).collect(),
            Self::Holm => holm(p_values),
            Self::None => p_values.to_vec(),
        }
    }
}

fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, test) in ascending(p_values).into_iter().enumerate() {
        highest = highest.max(p_values[test] * (p_values.len() - rank) as f64);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}
