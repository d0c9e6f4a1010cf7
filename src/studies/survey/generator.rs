//! Made-up answers to a four-grade questionnaire on spending, with the true groups and the planted faults.

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::screening::Reason;
use crate::data::Truth;
use crate::exhibit::{csv_bytes, csv_number};
use crate::numeric::{Rng, Seed, normal, sample};
use crate::studies::{Files, groups_csv};
use crate::{Error, Result};

const MOST_ANSWERS: usize = 5_000_000;
const GROUPS: [&str; 3] = ["normal", "excess spending", "excess online spending"];
/// Each group's median household income in yuan a month. To spend in excess is to spend beyond one's means.
const INCOMES: [f64; 3] = [8000.0, 5000.0, 8000.0];
const FAULTS: [Reason; 4] = [Reason::Outlier, Reason::StraightLining, Reason::OffScale, Reason::Blank];

/// An item, the yuan a month that one grade of it stands for, and its mean grade in each group.
const ITEMS: [(&str, f64, [f64; 3]); 17] = [
    ("Canteen meals", 110.0, [2.6, 2.6, 2.4]),
    ("Eating out", 70.0, [1.9, 3.1, 2.1]),
    ("Snacks and drinks", 35.0, [2.1, 2.9, 2.4]),
    ("Fruit", 25.0, [2.2, 2.6, 2.3]),
    ("Daily goods", 25.0, [2.1, 2.6, 2.3]),
    ("Transport", 20.0, [1.8, 2.6, 1.8]),
    ("Phone bills", 15.0, [2.0, 2.5, 2.3]),
    ("Study materials", 15.0, [2.1, 2.1, 2.0]),
    ("Clothes in shops", 50.0, [1.8, 3.1, 1.7]),
    ("Outings", 45.0, [1.7, 3.1, 1.9]),
    ("Travel", 45.0, [1.5, 2.7, 1.6]),
    ("Gifts and parties", 35.0, [1.7, 3.0, 1.9]),
    ("Credit purchases", 40.0, [1.3, 2.6, 2.4]),
    ("Online clothing", 50.0, [1.9, 2.4, 3.4]),
    ("Online skin care", 40.0, [1.7, 2.2, 3.2]),
    ("Online games", 25.0, [1.6, 2.0, 2.7]),
    ("Singles' Day", 40.0, [1.9, 2.5, 3.5]),
];

/// Answers to 17 four-grade items on students' spending, with monthly spending and household income.
///
/// Respondents are of three overlapping kinds: normal (60%), excess spending and excess online spending.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SurveyRecords {
    /// The number of answers, with the implausible ones.
    #[schemars(range(min = 10))]
    pub respondents: usize,
    /// The share of answers that screening should find. The paper drops 6 of 89.
    #[schemars(range(min = 0, max = 0.3))]
    pub dirt: f64,
}

impl Default for SurveyRecords {
    fn default() -> Self {
        Self { respondents: 89, dirt: 0.067 }
    }
}

impl SurveyRecords {
    pub(super) fn simulate(&self, seed: Seed) -> Result<(Files, Truth)> {
        let count = self.respondents;
        if !(10..=MOST_ANSWERS).contains(&count) {
            let error = Error::new(format!("cannot generate {count} answers"));
            return Err(error.help(format!("set `respondents` from 10 to {MOST_ANSWERS}")));
        }
        let rng = &mut seed.rng();
        let groups: Vec<usize> = (0..count).map(|_| [0, 0, 0, 1, 2][rng.random_range(0..5)]).collect();
        let mut answers: Vec<Answer> = groups.iter().map(|&group| Answer::draw(group, rng)).collect();
        let mut corrupted = sample(count, (self.dirt * count as f64).round() as usize, rng);
        corrupted.sort_unstable();
        let planted = || corrupted.iter().copied().zip(FAULTS.into_iter().cycle());
        planted().for_each(|(row, fault)| answers[row].corrupt(fault, rng));

        let id = |row: usize| format!("S{:03}", row + 1);
        let header = ["id"]
            .into_iter()
            .chain(ITEMS.map(|item| item.0))
            .chain(["Monthly spending", "Household income"]);
        let rows = answers.iter().enumerate().map(|(row, answer)| {
            let values = answer.grades.into_iter().chain([answer.spending, answer.income]);
            std::iter::once(id(row)).chain(values.map(csv_number))
        });
        let labels = groups.iter().map(|&group| group as i32).collect();
        let truth = Truth { labels, classes: GROUPS.map(str::to_owned).into() };
        let planted = planted().map(|(row, fault)| [id(row), (row + 1).to_string(), fault.name().into()]);
        let files = vec![
            ("answers.csv".into(), csv_bytes(header, rows)),
            ("groups.csv".into(), groups_csv((0..count).map(id), &truth)),
            ("planted.csv".into(), csv_bytes(["id", "row", "reason"], planted)),
        ];
        Ok((files, truth))
    }
}

struct Answer {
    grades: [f64; ITEMS.len()],
    spending: f64,
    income: f64,
}

impl Answer {
    /// An answer that passes screening. Richer households spend a little more on everything.
    fn draw(group: usize, rng: &mut Rng) -> Self {
        let wealth = normal(rng).clamp(-3.0, 3.0);
        let lavishness = 0.12 * wealth + 0.25 * normal(rng);
        let grades =
            ITEMS.map(|item| (item.2[group] + lavishness + 0.65 * normal(rng)).round().clamp(1.0, 4.0));
        if grades.iter().all(|&grade| grade == grades[0]) {
            return Self::draw(group, rng);
        }
        let usual: f64 = ITEMS.iter().zip(grades).map(|(item, grade)| item.1 * grade).sum();
        let spending = (usual * libm::exp(0.2 * normal(rng).clamp(-3.0, 3.0)) / 10.0).round() * 10.0;
        Self { grades, spending, income: (INCOMES[group] / 100.0 * libm::exp(0.35 * wealth)).round() * 100.0 }
    }

    fn corrupt(&mut self, fault: Reason, rng: &mut Rng) {
        let item = rng.random_range(0..ITEMS.len());
        match fault {
            Reason::StraightLining => self.grades.fill(4.0),
            Reason::OffScale => self.grades[item] *= 11.0,
            Reason::Blank => self.grades[item] = f64::NAN,
            _ => self.spending *= 1000.0,
        }
    }
}
