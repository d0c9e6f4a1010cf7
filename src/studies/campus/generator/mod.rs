//! Synthetic card records in the layout of the contest data that the paper appears to use.

mod card;
mod habits;
mod layout;

use indexmap::IndexMap;
use jiff::ToSpan;
use jiff::civil::{Date, date};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calendar::Calendar;
use super::steps::{Counts, Step};
use crate::data::Truth;
use crate::exhibit::csv_bytes;
use crate::numeric::Seed;
use crate::studies::{Files, groups_csv};
use crate::{Error, Result};
use card::{Card, Line, Setting};
use habits::{CANTEENS, PERSONAS, log_normal, weighted_index};

pub const TRANSACTIONS: &str = "transactions.csv";
pub const STUDENTS: &str = "students.csv";

/// About 45 million rows, or 3 GB of text.
const MOST_CARD_DAYS: f64 = 20e6;
/// A quarter of the contest's students have no record.
const IDLE: f64 = 0.25;

/// Card records and a student table, in GBK, with the true groups and a count of the dirt planted.
///
/// The defaults give about 520,000 records, and the number grows in step with `students` and `days`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CampusRecords {
    /// The rows of the student table. A quarter of them never use their card.
    #[schemars(range(min = 1))]
    pub students: usize,
    /// How many cards are missing from the student table, for each one in it.
    #[schemars(range(min = 0))]
    pub other_cards: f64,
    /// The first day, such as 2019-04-01.
    #[schemars(with = "String")]
    pub start: Date,
    /// How many days the records cover.
    #[schemars(range(min = 1, max = 3660))]
    pub days: u16,
    /// The share of records that are duplicated, and likewise incomplete, refunded or at night.
    #[schemars(range(min = 0, max = 0.2))]
    pub dirt: f64,
}

impl Default for CampusRecords {
    fn default() -> Self {
        Self { students: 4341, other_cards: 0.87, start: date(2019, 4, 1), days: 30, dirt: 0.002 }
    }
}

/// What the paper calls the generated canteens.
pub fn english_names() -> IndexMap<String, String> {
    CANTEENS.iter().map(|&(written, english)| (written.to_owned(), english.to_owned())).collect()
}

impl CampusRecords {
    /// The files, and the persona behind each row of the student table.
    pub(super) fn make(&self, seed: Seed) -> Result<(Files, Truth)> {
        let dates = self.dates()?;
        let calendar = Calendar::default();
        let rest_days = dates.iter().map(|&date| calendar.is_rest_day(date)).collect();
        let rng = &mut seed.derive("campus").rng();
        let setting =
            Setting { rest_days, dirt: self.dirt, canteen_prices: CANTEENS.map(|_| log_normal(0.06, rng)) };

        let cards = self.students + (self.students as f64 * self.other_cards) as usize;
        let history = |number: usize| {
            // Each card has its own random stream, so the records do not depend on the number of threads.
            let mut rng = seed.derive("cards").nth(number).rng();
            let persona = weighted_index(&PERSONAS.map(|persona| persona.share), &mut rng);
            let is_student = number < self.students;
            let is_idle = is_student && rng.random_bool(IDLE);
            let card = Card::new(number as u32, is_student, &PERSONAS[persona], &setting, rng);
            (persona as i32, if is_idle { Vec::new() } else { card.history() })
        };
        let (mut labels, histories): (Vec<i32>, Vec<Vec<Line>>) =
            (0..cards).into_par_iter().map(history).unzip();
        labels.truncate(self.students);
        let truth = Truth { labels, classes: PERSONAS.map(|persona| persona.name.into()).into() };
        let mut lines: Vec<Line> = histories.into_iter().flatten().collect();
        lines.shuffle(&mut seed.derive("order").rng());

        let files = [
            (TRANSACTIONS, layout::transactions(&lines, &dates)),
            (STUDENTS, layout::students(self.students, &mut seed.derive("students").rng())),
            ("groups.csv", groups_csv((0..).map(|card| layout::card_number(card).to_string()), &truth)),
            ("planted.csv", planted(&lines)),
        ];
        Ok((files.map(|(name, content)| (name.to_owned(), content)).into(), truth))
    }

    /// The days to cover, if the parameters are within their limits.
    fn dates(&self) -> Result<Vec<Date>> {
        let card_days = self.students as f64 * (1.0 + self.other_cards) * f64::from(self.days);
        if !(self.other_cards >= 0.0 && (1.0..=MOST_CARD_DAYS).contains(&card_days)) {
            return Err(Error::new(format!("cannot generate {card_days:.0} days of card use"))
                .help("keep `students` × (1 + `other_cards`) × `days` from 1 to 20 million"));
        }
        if !(0.0..=0.2).contains(&self.dirt) {
            return Err(Error::new(format!("`dirt` is {}", self.dirt)).help("give a share from 0 to 0.2"));
        }
        if !(1900..=9000).contains(&self.start.year()) {
            return Err(
                Error::new(format!("`start` is {}", self.start)).help("give a year from 1900 to 9000")
            );
        }
        Ok(self.start.series(1.day()).take(self.days.into()).collect())
    }
}

/// What cleaning should find, under the names of its steps.
fn planted(lines: &[Line]) -> Vec<u8> {
    let mut counts = Counts::default();
    lines.iter().for_each(|line| counts.add(line.step, 1));
    csv_bytes(
        ["step", "records"],
        Step::ALL.map(|step| [step.name().to_owned(), counts.of(step).to_string()]),
    )
}
