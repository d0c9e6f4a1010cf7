//! Takes every card through cleaning, meals and totals, and holds the result.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::calendar::Day;
use super::cleaning;
use super::dining::Dining;
use super::export::Record;
use super::features::{Account, Rows};
use super::ledger::Ledger;
use super::meals::{Meal, meals};
use super::period::Period;
use super::profile;
use super::settings::{Campus, Diners};
use super::steps::{Counts, Step};
use super::students::{Roster, Student};
use crate::data::{Dataset, Truth};
use crate::exhibit::Section;
use crate::input::{Text, counted};
use crate::studies::{Cohort, FeatureTable, Groups, Output};
use crate::{Error, Result};

/// The students of a campus, and what their cards show.
pub struct Students {
    settings: Campus,
    /// The report's section on cleaning.
    cleaning: Section,
    dining: Dining,
    period: Period,
    tables: Vec<FeatureTable>,
    /// The columns of `profile_by`, for the rows of the tables.
    traits: Vec<(String, Text)>,
    notes: Vec<String>,
}

/// The totals of one bucket of cards. Buckets are summed up in parallel, and their records then dropped.
#[derive(Default)]
struct Digest {
    counts: Counts,
    /// By card number, for each card whose meals count.
    accounts: Vec<(usize, Account)>,
    meals: Vec<Meal>,
    /// The students' purchases on each day that has any.
    days: HashMap<Day, usize, RandomState>,
}

impl Digest {
    fn add(&mut self, card: usize, mut records: Vec<Record>, is_student: bool, settings: &Campus) {
        let deposited = cleaning::clean(&mut records, settings, &mut self.counts);
        self.counts.add(if is_student { Step::Kept } else { Step::UnknownCard }, records.len());
        if is_student {
            for day in records.chunk_by(|a, b| a.time.day() == b.time.day()) {
                *self.days.entry(day[0].time.day()).or_default() += day.len();
            }
        } else if settings.diners == Diners::Students {
            return;
        }
        let meals = meals(&records, settings);
        self.accounts.extend(Account::new(&records, &meals, deposited, settings).map(|it| (card, it)));
        self.meals.extend(meals);
    }
}

fn digest(ledger: &Ledger, holders: &[Option<Student>], settings: &Campus) -> Vec<Digest> {
    ledger.map_cards(|first, cards| {
        let mut digest = Digest::default();
        for (records, card) in cards.into_iter().zip(first..) {
            digest.add(card, records, holders[card].is_some(), settings);
        }
        digest
    })
}

impl Students {
    /// Reads the files that `settings` name. `truth` comes with generated ones. Students who are to be
    /// placed in earlier groups come with the period that those were `fitted` to.
    pub fn read(settings: Campus, truth: Option<&Truth>, fitted: Option<&Period>) -> Result<Self> {
        let ledger = Ledger::read(&settings)?;
        let roster = Roster::read(&settings, &ledger)?;
        let holders = roster.holders(&ledger);
        let digests = digest(&ledger, &holders, &settings);

        let mut counts = Counts::default();
        digests.iter().for_each(|digest| counts.merge(digest.counts));
        // Incomplete rows never became records, so they are the rows that no step has counted.
        counts.add(Step::Incomplete, ledger.rows - counts.total());
        counts.check(&settings)?;

        let accounts = || digests.iter().flat_map(|digest| &digest.accounts);
        let mut students: Vec<(&Student, &Account)> =
            accounts().filter_map(|(card, account)| Some((holders[*card].as_ref()?, account))).collect();
        students.sort_unstable_by_key(|&(student, _)| (student.id.len(), &student.id));
        let meals = digests.iter().flat_map(|digest| &digest.meals);
        let dining = Dining::new(&ledger.canteens, meals, accounts().map(|(_, it)| &it.meals), &settings);
        let roster_rows: Vec<usize> = students.iter().map(|(student, _)| student.row).collect();
        let rows = Rows {
            ids: students.iter().map(|(student, _)| student.id.clone()).collect(),
            accounts: students.iter().map(|&(_, account)| account).collect(),
            truth: truth.map(|truth| truth.select(&roster_rows)),
        };
        // The few students who are to be placed may well never eat at a canteen.
        check_spending(&rows, fitted.is_none().then_some(&dining), &settings)?;

        let mut period = Period::new(digests.iter().flat_map(|digest| &digest.days), settings.months);
        if let Some(fitted) = fitted.filter(|_| settings.months.given().is_none()) {
            period.adopt(fitted, students.len());
        }
        let coverage = period.in_words(students.len(), roster.len());
        let of_students = |values: &Text| roster_rows.iter().map(|&row| values.get(row)).collect();
        // Notes on the encoding and layout of generated files would tell the user nothing.
        let notes = ledger.notes.iter().chain(&roster.notes).filter(|_| truth.is_none()).cloned();
        let notes = notes.chain([counts.in_words(), coverage.clone()]).collect();
        Ok(Self {
            cleaning: cleaning_section(&counts, &ledger, coverage, &settings),
            dining,
            tables: rows.tables(period.months, &settings),
            traits: roster.traits.iter().map(|(name, values)| (name.clone(), of_students(values))).collect(),
            notes,
            period,
            settings,
        })
    }

    /// The table of this `name`, with the notes on the records.
    pub fn into_table(self, name: &str) -> Result<Dataset> {
        let table = &self.tables[FeatureTable::position(&self.tables, name)?];
        Ok(Dataset { notes: self.notes, ..Dataset::clone(&table.dataset) })
    }
}

/// `coverage` is the sentence that says whom and which days the tables cover.
fn cleaning_section(counts: &Counts, ledger: &Ledger, coverage: String, settings: &Campus) -> Section {
    let mut table = counts.table(settings);
    let empty: Vec<&str> = ledger.empty_columns.iter().map(String::as_str).collect();
    table.notes.push(match empty.len() {
        0 => "No unused column is mostly empty.".to_owned(),
        count => format!("Dropped {} as mostly empty: {}.", counted(count, "column"), empty.join(", ")),
    });
    Section::new("Card records", vec![coverage], vec![table.into()])
}

/// Refuses records that would give tables of nonsense.
fn check_spending(rows: &Rows, dining: Option<&Dining>, settings: &Campus) -> Result<()> {
    if rows.accounts.iter().map(|account| account.spent().over(1.0)).sum::<f64>() <= 0.0 {
        return Err(Error::new("the purchases do not add up to a positive amount")
            .help("write what was spent as a positive number, and check `amount` under `columns`"));
    }
    if dining.is_some_and(Dining::is_empty) {
        let words = settings.canteens.join("` or `");
        return Err(Error::new(format!("no purchase is at a canteen: a place with `{words}` in its name"))
            .help("list words that the canteens' names hold under `canteens`"));
    }
    Ok(())
}

impl Cohort for Students {
    fn is_synthetic(&self) -> bool {
        !self.tables[0].dataset.truths.is_empty()
    }

    fn tables(&self) -> &[FeatureTable] {
        &self.tables
    }

    fn fitted(&self) -> serde_json::Value {
        serde_json::json!(self.period)
    }

    fn describe(&self) -> Result<Output> {
        Ok(Output {
            sections: vec![self.cleaning.clone(), self.dining.section(&self.settings)],
            files: self.tables.iter().map(FeatureTable::file).collect(),
            notes: self.notes.clone(),
        })
    }

    fn profile(&self, table: &str, groups: &Groups) -> Result<Output> {
        let table = &self.tables[FeatureTable::position(&self.tables, table)?];
        let section = profile::section(table, groups, &self.traits, &self.settings);
        Ok(Output { sections: vec![section], ..Output::default() })
    }
}
