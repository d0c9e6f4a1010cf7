//! The campus study: card records → clean purchases → meals → three tables of how students spend.

mod calendar;
mod card_number;
mod cleaning;
mod cohort;
mod dining;
mod export;
mod features;
mod generator;
mod ledger;
mod meals;
mod money;
mod period;
mod profile;
mod settings;
mod steps;
mod students;
#[cfg(test)]
mod tests;

pub use settings::Campus;

use super::{Cohort, Field, Scratch, Study, read_fitted};
use crate::catalog::{Auto, OneOrMany};
use crate::data::Dataset;
use crate::input::Format;
use crate::numeric::Seed;
use crate::{Error, Result};
use cohort::Students;

impl Study for Campus {
    fn generate(&self, seed: Seed) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(self.generate.make(seed)?.0)
    }

    fn load(&self, seed: Seed) -> Result<Box<dyn Cohort>> {
        self.check()?;
        if !self.transactions.is_empty() {
            return Ok(Box::new(Students::read(self.clone(), None, None)?));
        }
        let (files, truth) = self.generate.make(seed)?;
        let scratch = Scratch::new(&files)?;
        drop(files);
        let mut settings = Self {
            transactions: OneOrMany::One(scratch.file(generator::TRANSACTIONS)),
            students: Some(scratch.file(generator::STUDENTS)),
            format: Format { encoding: Some("gbk".to_owned()), ..Format::default() },
            ..self.clone()
        };
        if settings.canteen_names.is_empty() {
            settings.canteen_names = generator::english_names();
        }
        Ok(Box::new(Students::read(settings, Some(&truth), None)?))
    }

    fn table_as_fitted(&self, table: &str, fitted: &serde_json::Value) -> Result<Dataset> {
        // No group is described here, so the student table needs only its cards.
        let settings = Self { profile_by: OneOrMany::default(), ..self.clone() };
        settings.check()?;
        Students::read(settings, None, Some(&read_fitted(fitted)?))?.into_table(table)
    }

    fn settings_of_records(&self) -> &'static [&'static str] {
        &["columns", "months", "purchase_types", "canteens"]
    }
}

impl Campus {
    fn check(&self) -> Result<()> {
        const MONTHS: std::ops::RangeInclusive<f64> = 0.01..=1200.0;
        Field::check_keys(&[&export::FIELDS[..], &students::FIELDS].concat(), &self.columns)?;
        self.hours.check()?;
        match (self.transactions.is_empty(), &self.students, self.months) {
            (true, Some(_), _) => Err(Error::new("there is a student table, but no card records")
                .help("give `transactions` too, or neither to use generated records")),
            (false, None, _) if !self.profile_by.is_empty() => {
                Err(Error::new("`profile_by` needs the student table").help("give it as `students`"))
            }
            (.., Auto::Given(months)) if !MONTHS.contains(&months) => {
                Err(Error::new(format!("`months` is {months}")).help("give `auto`, or from 0.01 to 1200"))
            }
            _ => Ok(()),
        }
    }
}
