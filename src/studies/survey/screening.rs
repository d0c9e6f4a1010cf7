//! Screens out responses that are duplicated, incomplete or implausible.

use serde::{Deserialize, Serialize};

use super::answers::Answers;
use crate::numeric::quantile;

/// With fewer items, an honest respondent may well give them all one grade.
const FEWEST_FOR_STRAIGHT_LINING: usize = 10;
/// An amount above this many times the median is taken to be a typing error.
const MOST_TIMES_MEDIAN: f64 = 20.0;

/// Why a row is screened out. The first that applies counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Repeated,
    Blank,
    OffScale,
    StraightLining,
    Outlier,
}

impl Reason {
    pub const ALL: [Self; 5] =
        [Self::Repeated, Self::Blank, Self::OffScale, Self::StraightLining, Self::Outlier];

    pub fn name(self) -> &'static str {
        match self {
            Self::Repeated => "Submitted twice",
            Self::Blank => "An item left blank",
            Self::OffScale => "A grade off the scale",
            Self::StraightLining => "One grade for every item",
            Self::Outlier => "Implausible spending or income",
        }
    }
}

/// What a plausible answer keeps within. It is learnt from all the answers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Limits {
    /// For each item, its lowest and highest grade, if it is graded.
    grades: Vec<Option<[f64; 2]>>,
    /// The most spending and the most income.
    amounts: [Option<f64>; 2],
}

impl Limits {
    pub fn of(answers: &Answers) -> Self {
        let amounts =
            [&answers.spending, &answers.income].map(|amounts| amounts.as_deref().map(most_plausible));
        Self { grades: answers.grades.clone(), amounts }
    }
}

/// For each row, the reason to screen it out, if there is one.
pub fn screen(answers: &Answers, Limits { grades, amounts: most }: &Limits) -> Vec<Option<Reason>> {
    let amounts = [&answers.spending, &answers.income].into_iter().zip(*most);
    let limits: Vec<(&Vec<f64>, f64)> =
        amounts.filter_map(|(amounts, most)| amounts.as_ref().zip(most)).collect();
    let mut seen = foldhash::HashSet::default();
    let reason = |row: usize| {
        let items = answers.items.row(row);
        let id = answers.ids.as_ref().map(|ids| &ids[row]).filter(|id| !id.is_empty());
        let is_off = |(value, grades): (&f64, &Option<[f64; 2]>)| {
            grades.is_some_and(|[low, high]| !(low..=high).contains(value))
        };
        let applies = [
            id.is_some_and(|id| {
                !seen.insert((id, items.iter().map(|value| value.to_bits()).collect::<Vec<_>>()))
            }),
            items.iter().any(|value| value.is_nan()),
            items.iter().zip(grades).any(is_off),
            items.len() >= FEWEST_FOR_STRAIGHT_LINING && items.iter().all(|&value| value == items[0]),
            limits.iter().any(|(amounts, most)| amounts[row] < 0.0 || amounts[row] > *most),
        ];
        Reason::ALL.into_iter().zip(applies).find_map(|(reason, applies)| applies.then_some(reason))
    };
    (0..answers.items.nrows()).map(reason).collect()
}

fn most_plausible(amounts: &[f64]) -> f64 {
    let mut positive: Vec<f64> = amounts.iter().copied().filter(|&amount| amount > 0.0).collect();
    if positive.is_empty() { 0.0 } else { MOST_TIMES_MEDIAN * quantile(&mut positive, 0.5) }
}
