//! Judged claims as a program gets them, and as the rows of `claims.csv`.

use super::Judged;
use super::lines::printed;
use crate::exhibit::{Verdict, csv_bytes, csv_number};

/// The verdict on a claim under one reading: a row of `claims.csv`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ClaimVerdict {
    /// The claim's name.
    pub id: String,
    /// The choices under which it was judged, such as `init=random`. Empty if there is one reading.
    pub reading: String,
    /// The published value or margin, as it was typed.
    pub published: String,
    /// Our figure, or our lead over the closest rival. A percentage is a fraction here.
    pub measured: Option<f64>,
    /// Its confidence interval.
    pub interval: Option<(f64, f64)>,
    /// The prediction interval of a published value.
    pub band: Option<(f64, f64)>,
    /// The verdict.
    pub verdict: Verdict,
    /// Whether the data only stands in for the paper's.
    pub stand_in: bool,
    /// Why, in a sentence or two.
    pub reason: String,
    /// Which choices decide, if the claim's readings differ in their verdicts.
    pub decided_by: String,
}

pub fn verdicts(all: &[Judged]) -> Vec<ClaimVerdict> {
    let mut verdicts = Vec::new();
    for judged in all {
        let decided_by = judged.decided_by();
        verdicts.extend(judged.rulings.iter().map(|ruling| ClaimVerdict {
            id: judged.claim.id.clone(),
            reading: ruling.reading.to_string(),
            published: printed(judged.claim),
            measured: ruling.measured,
            interval: ruling.interval,
            band: ruling.band,
            verdict: ruling.verdict,
            stand_in: ruling.stand_in,
            reason: ruling.reason.clone(),
            decided_by: decided_by.clone(),
        }));
    }
    verdicts
}

pub fn csv(verdicts: &[ClaimVerdict]) -> Vec<u8> {
    let ends = |range: Option<(f64, f64)>| <[_; 2]>::from(range.unzip()).map(csv_number);
    let row = |it: &ClaimVerdict| {
        let evidence = if it.stand_in { "stand-in" } else { "original" };
        let claim = [it.id.clone(), it.reading.clone(), it.published.clone(), csv_number(it.measured)];
        let ruling = [it.verdict.name(), evidence, &it.reason, &it.decided_by].map(str::to_owned);
        claim.into_iter().chain(ends(it.interval)).chain(ruling).chain(ends(it.band))
    };
    let header =
        "id reading published measured low high verdict evidence reason decided_by band_low band_high";
    csv_bytes(header.split(' '), verdicts.iter().map(row))
}
