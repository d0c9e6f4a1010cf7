//! Verdicts as a reader gets them.

use serde::{Deserialize, Serialize};

use super::Interval;

/// The verdict on a claim under one reading, worded for a reader.
#[derive(Debug, Clone, PartialEq)]
pub struct ClaimLine {
    /// The claim's name in the experiment file.
    pub id: String,
    /// Where the paper makes it. May be empty.
    pub source: String,
    /// The claim in words.
    pub says: String,
    /// Which figure of which runs it gives, where its words do not say. May be empty.
    pub statistic: String,
    /// What tells it from adjacent claims that have the same words, as the values of one table do. May be empty.
    pub subject: String,
    /// Whether its words are the user's own.
    pub is_quoted: bool,
    /// The choices under which it was judged. Empty if there is one reading.
    pub reading: String,
    /// The published value as printed. May be empty.
    pub published: String,
    /// Our value with its interval. May be empty.
    pub measured: String,
    /// The range of our values over all the claim's readings. May be empty.
    pub span: String,
    /// Where it lies beside our runs, if they test it.
    pub placing: Option<Placing>,
    /// The verdict.
    pub verdict: Verdict,
    /// Whether the data is a stand-in for the paper's. This is shown wherever the verdict is.
    pub stand_in: bool,
    /// Whether arithmetic alone rules it out.
    pub is_impossible: bool,
    /// Why it has its verdict.
    pub reason: String,
    /// What a reader must know of its data. The same on each of its lines, whose reasons say it too; may be empty.
    pub caveat: String,
    /// What would settle it, in words that other claims with the same need share. May be empty.
    pub way_out: String,
    /// Which choices decide between the claim's verdicts. The same on each of its lines; may be empty.
    pub decided_by: String,
}

/// A claim and our runs on one scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placing {
    /// Where the claim lies.
    pub published: f64,
    /// Whether it says that ours is above that, and not at it.
    pub is_threshold: bool,
    /// Our figure, with its band.
    pub ours: Interval,
}

/// What the evidence says of a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// We get the published result.
    Reproduced,
    /// Runs like ours could give the published result.
    Consistent,
    /// The runs do not settle it.
    Inconclusive,
    /// Our runs do not give it, but come so near that another implementation might.
    Close,
    /// Our runs give another result, or no runs could give this one.
    Contradicted,
    /// It cannot be tested with the data at hand.
    Untestable,
}

impl Verdict {
    /// Whether the claim stands.
    pub fn holds(self) -> bool {
        matches!(self, Self::Reproduced | Self::Consistent)
    }

    /// The verdict's word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::Consistent => "consistent",
            Self::Inconclusive => "inconclusive",
            Self::Close => "close",
            Self::Contradicted => "contradicted",
            Self::Untestable => "untestable",
        }
    }
}
