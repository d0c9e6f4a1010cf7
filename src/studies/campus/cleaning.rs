//! The steps that remove records, and the count of what each removed.

use std::cmp::Ordering;

use super::calendar::clock;
use super::export::Record;
use super::money::Money;
use super::settings::Campus;
use super::steps::{Counts, Step};
use crate::exhibit::{Cell, Heading, Table};
use crate::{Error, Result};

impl Step {
    fn rule(self, settings: &Campus) -> String {
        match (self, settings.max_counter) {
            (Self::Incomplete, _) => "No card or time, or a purchase with no amount or balance".to_owned(),
            (Self::Duplicate, _) => "Another's card, time, amount, balance and counter".to_owned(),
            (Self::OtherType, _) => "Deposits, refunds and other types".to_owned(),
            (Self::Night, _) => format!("From 00:00 to before {}", clock(settings.hours.opens)),
            (Self::HighCounter, Some(most)) => format!("A running counter above {most}"),
            (Self::HighCounter, None) => "No limit is set".to_owned(),
            (Self::UnknownCard, _) => "Not in the student table".to_owned(),
            (Self::Kept, _) => "The purchases that the models use".to_owned(),
        }
    }

    /// What to check when this step leaves nothing.
    fn advice(self) -> &'static str {
        match self {
            Self::OtherType => "list the types that mean a purchase under `purchase_types`",
            Self::Night => {
                "`time` must hold the time of day, with the date in it or in `date`; see also `hours`"
            }
            Self::HighCounter => "raise `max_counter`, or leave it out",
            Self::UnknownCard => "check that `card` and `student_card` under `columns` hold the same numbers",
            _ => "check that `columns` names the card, time, amount and balance",
        }
    }
}

impl Counts {
    /// Refuses records of which nothing is left, and names the step that took the most.
    pub fn check(&self, settings: &Campus) -> Result<()> {
        match Step::ALL.into_iter().max_by_key(|&step| self.of(step)) {
            Some(worst) if self.of(Step::Kept) == 0 && self.total() > 0 => {
                let (rows, rule) = (self.of(worst), worst.rule(settings).to_lowercase());
                Err(Error::new(format!(
                    "cleaning leaves no purchases; {rows} of {} records went as: {rule}",
                    self.total()
                ))
                .help(worst.advice()))
            }
            _ => Ok(()),
        }
    }

    /// Each step's name and count, in one sentence.
    pub fn in_words(&self) -> String {
        let steps = Step::ALL.into_iter().filter(|&step| step != Step::Kept && self.of(step) > 0);
        let steps: Vec<_> =
            steps.map(|step| format!("{} {}", step.name().to_lowercase(), self.of(step))).collect();
        let removed =
            if steps.is_empty() { String::new() } else { format!(" (removed: {})", steps.join(", ")) };
        format!("Kept {} of {} records{removed}.", self.of(Step::Kept), self.total())
    }

    pub fn table(&self, settings: &Campus) -> Table {
        let total = self.total();
        let row = |name: &str, rows: usize, rule: String| {
            vec![name.into(), rows.into(), Cell::Share(rows as f64 / total as f64), rule.into()]
        };
        let steps = Step::ALL.map(|step| row(step.name(), self.of(step), step.rule(settings)));
        Table::new(
            Heading::new("cleaning", "Cleaning", "A record counts under the first step that removes it."),
            ["Step", "Records", "Share", "Rule"],
            std::iter::once(row("Read", total, "Every row of the card records".to_owned())).chain(steps),
        )
    }
}

/// Leaves one card's valid purchases in `records`, in order of time. Gives back what was paid in.
pub fn clean(records: &mut Vec<Record>, settings: &Campus, counts: &mut Counts) -> Money {
    let before = records.len();
    records.sort_by(by_time);
    records.dedup_by(|later, earlier| by_time(later, earlier).is_eq());
    counts.add(Step::Duplicate, before - records.len());

    let deposited = records.iter().map(|record| record.deposit).filter(|&deposit| deposit != 0.0).collect();
    records.retain(|record| removing_step(record, settings).inspect(|&step| counts.add(step, 1)).is_none());
    deposited
}

/// Orders records by time. Exports may give only the minute, so ties go by the counter and then by falling
/// balance. Only duplicates compare equal: two purchases of one amount in one minute differ in their balance.
fn by_time(a: &Record, b: &Record) -> Ordering {
    a.time.cmp(&b.time).then_with(|| {
        a.counter
            .total_cmp(&b.counter)
            .then(b.balance.total_cmp(&a.balance))
            .then(a.amount.total_cmp(&b.amount))
    })
}

fn removing_step(record: &Record, settings: &Campus) -> Option<Step> {
    if !record.is_purchase {
        Some(Step::OtherType)
    } else if settings.hours.is_night(record.time) {
        Some(Step::Night)
    } else {
        settings.max_counter.filter(|&most| record.counter > f64::from(most)).map(|_| Step::HighCounter)
    }
}
