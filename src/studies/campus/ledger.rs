//! The records of all the files, filed by card.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::export::{Export, Record};
use super::settings::Campus;
use crate::catalog::FilePath;
use crate::input::{self, Format, Table};
use crate::numeric::{pages, parallel};
use crate::studies::note_on;
use crate::{Error, Result};

/// The cards that are filed together. Few enough places are written at once to stay in the cache, and so do
/// a drawer's records while they are dealt out.
const CARDS_A_DRAWER: usize = 128;
/// The rows that one thread files at a time.
const ROWS_A_CABINET: usize = 1 << 18;

/// The records of some rows, drawer after drawer, each with its card's place in the drawer.
struct Cabinet {
    records: Vec<Option<(u8, Record)>>,
    /// Where each drawer ends.
    ends: Vec<usize>,
}

#[derive(Default)]
pub struct Ledger {
    pub cards: IndexSet<String, RandomState>,
    /// In the order of the files and their rows.
    cabinets: Vec<Cabinet>,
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
    notes.extend(table.notes().iter().map(|note| note_on(&table, note)));
    Ok(table)
}

impl Cabinet {
    /// It is empty if its cards first came in a later file.
    fn drawer(&self, index: usize) -> &[Option<(u8, Record)>] {
        let end = |index: usize| self.ends.get(index).copied().unwrap_or(self.records.len());
        &self.records[index.checked_sub(1).map_or(0, end)..end(index)]
    }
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
        let drawers = self.cards.len().div_ceil(CARDS_A_DRAWER);
        self.cabinets.extend(parallel::map_ranges(cards.codes.len(), ROWS_A_CABINET, 256, |rows| {
            let filed = || {
                rows.clone()
                    .map(|row| (row, numbers[cards.codes[row] as usize]))
                    .filter(|it| it.1 != usize::MAX)
            };
            let mut starts = vec![0; drawers + 1];
            filed().for_each(|(_, card)| starts[card / CARDS_A_DRAWER + 1] += 1);
            (0..drawers).for_each(|drawer| starts[drawer + 1] += starts[drawer]);
            let mut records = pages::with_capacity(starts[drawers]);
            records.resize(starts[drawers], None);
            for (row, card) in filed() {
                let next = &mut starts[card / CARDS_A_DRAWER];
                records[*next] =
                    export.record(row, &canteens).map(|record| ((card % CARDS_A_DRAWER) as u8, record));
                *next += 1;
            }
            Cabinet { records, ends: starts }
        }));
        Ok(())
    }

    /// What `digest` makes of each run of cards. It is given the first one's number, and each one's records.
    pub fn map_cards<R: Send>(&self, digest: impl Fn(usize, Vec<Vec<Record>>) -> R + Sync) -> Vec<R> {
        parallel::map_ranges(self.cards.len(), CARDS_A_DRAWER, 1 << 16, |cards| {
            let drawer = cards.start / CARDS_A_DRAWER;
            let filed = || self.cabinets.iter().flat_map(|cabinet| cabinet.drawer(drawer)).flatten();
            let mut sizes = vec![0; cards.len()];
            filed().for_each(|&(card, _)| sizes[usize::from(card)] += 1);
            let mut records: Vec<Vec<Record>> = sizes.into_iter().map(Vec::with_capacity).collect();
            filed().for_each(|&(card, record)| records[usize::from(card)].push(record));
            digest(cards.start, records)
        })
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
