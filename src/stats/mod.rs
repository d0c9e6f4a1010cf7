//! Summaries, paired tests, and the rules that turn runs into a verdict on a published value.
//!
//! Everything here takes finite numbers, and says "no value" with `None`, never with NaN.

mod association;
mod correction;
mod correlation;
mod distribution;
mod friedman;
mod paired;
mod published;
mod shares;
mod summary;
mod verdict;
mod wilcoxon;

#[cfg(test)]
mod tests;

pub use association::Association;
pub use correction::Correction;
pub use correlation::{Correlation, pearson};
pub use friedman::{PairTest, Ranking};
pub use paired::{Evidence, Paired, Test};
pub use published::Published;
pub use shares::Share;
pub use summary::{Summary, mean, rounding, wilson};
pub use verdict::{
    Draw, Draws, Ground, Impossibility, Judgement, RUNS_TO_RULE_OUT, RunSet, Stat, ValueClaim, Variation,
};
