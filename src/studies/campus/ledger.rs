//! The records of all the files, filed by card.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::export::{Export, Record};
use super::settings::Campus;
use crate::catalog::FilePath;
use crate::input::{self, Format, Table};
use crate::{Error, Result};

#[derive(Default)]
pub struct Ledger {
    pub cards: IndexSet<String, RandomState>,
    /// Each card's records, in the order of the files.
    pub records: Vec<Vec<Record>>,
    pub canteens: IndexSet<String>,
    /// How many rows the files have, including those too incomplete to be records.
    pub rows: usize,
    /// The unused columns that are more than half empty.
    pub empty_columns: IndexSet<String>,
    pub notes: Vec<String>,
}

/// Opens one of the study's files, and passes on what the reader says of it.
pub fn open(path: &Path, settings: &Campus, notes: &mut Vec<String>) -> Result<Table> {
    let table = input::read(path, &Format { expect_chinese: true, ..settings.format.clone() })?;
    notes.extend(table.notes().iter().map(|note| about(path, note)));
    Ok(table)
}

pub fn about(path: &Path, note: &str) -> String {
    format!("{}: {note}", path.file_name().unwrap_or_default().display())
}

impl Ledger {
    pub fn read(settings: &Campus) -> Result<Self> {
        let (mut ledger, mut has_counter) = (Self::default(), None);
        for FilePath(path) in settings.transactions.iter() {
            let table = open(path, settings, &mut ledger.notes)?;
            let export = Export::parse(&table, settings)?;
            if *has_counter.get_or_insert(export.has_counter()) != export.has_counter() {
                return Err(Error::new(
                    "only some of the files have a `counter`, which would hide their overlap",
                )
                .in_file(path)
                .help("export them all with the same columns"));
            }
            ledger.add(&export, settings).map_err(|error| error.in_file(path))?;
        }
        if has_counter == Some(false) {
            let note = "There is no running counter (`counter`), so the clock alone orders the purchases.";
            ledger.notes.push(note.to_owned());
        }
        Ok(ledger)
    }

    fn add(&mut self, export: &Export, settings: &Campus) -> Result<()> {
        self.rows += export.cards().codes.len();
        self.empty_columns.extend(export.empty_columns.iter().cloned());
        let canteens = export.places().values.iter().map(|place| self.canteen(place, settings));
        let canteens = canteens.collect::<Result<Vec<_>>>()?;

        // An empty card number gets no card, and so its rows are never filed.
        let cards = export.cards();
        let number = |card: &String| match card.is_empty() {
            true => usize::MAX,
            false => self.cards.insert_full(card.clone()).0,
        };
        let numbers: Vec<usize> = cards.values.iter().map(number).collect();
        self.records.resize_with(self.cards.len(), Vec::new);
        let mut sizes = vec![0; numbers.len()];
        cards.codes.iter().for_each(|&code| sizes[code as usize] += 1);

        // Each thread files the rows of its own cards, so none waits for another.
        let share = self.records.len().div_ceil(rayon::current_num_threads()).max(1);
        self.records.par_chunks_mut(share).enumerate().for_each(|(index, records)| {
            let own = |code: usize| numbers[code].wrapping_sub(index * share);
            for (code, &size) in sizes.iter().enumerate() {
                records.get_mut(own(code)).into_iter().for_each(|records| records.reserve_exact(size));
            }
            for (row, &code) in cards.codes.iter().enumerate() {
                if let Some(records) = records.get_mut(own(code as usize)) {
                    records.extend(export.record(row, &canteens));
                }
            }
        });
        Ok(())
    }

    fn canteen(&mut self, place: &str, settings: &Campus) -> Result<Option<u16>> {
        let lowered = place.to_lowercase();
        if !settings.canteens.iter().any(|word| lowered.contains(&word.to_lowercase())) {
            return Ok(None);
        }
        let name = settings.canteen_names.get(place).map_or(place, String::as_str);
        let number = u16::try_from(self.canteens.insert_full(name.to_owned()).0);
        number.map(Some).map_err(|_| {
            Error::new("there are more than 65,536 canteens")
                .help("check that `place` under `columns` names the column of places")
        })
    }
}
