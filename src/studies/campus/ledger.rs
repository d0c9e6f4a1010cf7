//! The records of all the files, grouped by card.
//!
//! Grouping is a radix partition in two passes. Each chunk of rows is counting-sorted into buckets of
//! consecutive cards, and then each bucket is split by card. Both passes are stable, so a card's records keep
//! the order of the files, whatever the number of threads.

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

/// The cards in one bucket. Writing to buckets, not to single cards, keeps the write positions of the first
/// pass in the cache, and one bucket's records fit there in the second.
const CARDS_PER_BUCKET: usize = 128;
/// The rows that one thread partitions at a time.
const ROWS_PER_CHUNK: usize = 1 << 18;

/// The records of a range of rows, sorted by bucket, each with its card's offset in the bucket. An incomplete
/// row is `None`.
struct Chunk {
    records: Vec<Option<(u8, Record)>>,
    /// Where each bucket ends.
    ends: Vec<usize>,
}

#[derive(Default)]
pub struct Ledger {
    pub cards: IndexSet<String, RandomState>,
    /// In the order of the files and their rows.
    chunks: Vec<Chunk>,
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

impl Chunk {
    /// The records of one bucket. There are none if its cards first appear in a later file than this chunk.
    fn bucket(&self, index: usize) -> &[Option<(u8, Record)>] {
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

        // Rows with an empty card number are marked `usize::MAX` and skipped. They count as incomplete.
        let cards = export.cards();
        let number = |card: &String| match card.is_empty() {
            true => usize::MAX,
            false => self.cards.insert_full(card.clone()).0,
        };
        let numbers: Vec<usize> = cards.values.iter().map(number).collect();
        let buckets = self.cards.len().div_ceil(CARDS_PER_BUCKET);
        self.chunks.extend(parallel::map_ranges(cards.codes.len(), ROWS_PER_CHUNK, 256, |rows| {
            let entries = || {
                rows.clone()
                    .map(|row| (row, numbers[cards.codes[row] as usize]))
                    .filter(|it| it.1 != usize::MAX)
            };
            let mut starts = vec![0; buckets + 1];
            entries().for_each(|(_, card)| starts[card / CARDS_PER_BUCKET + 1] += 1);
            (0..buckets).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
            let mut records = pages::with_capacity(starts[buckets]);
            records.resize(starts[buckets], None);
            for (row, card) in entries() {
                let next = &mut starts[card / CARDS_PER_BUCKET];
                records[*next] =
                    export.record(row, &canteens).map(|record| ((card % CARDS_PER_BUCKET) as u8, record));
                *next += 1;
            }
            // Filling has advanced each start to the end of its bucket.
            Chunk { records, ends: starts }
        }));
        Ok(())
    }

    /// Calls `digest` on each bucket in parallel, with the number of its first card and each card's records.
    pub fn map_cards<R: Send>(&self, digest: impl Fn(usize, Vec<Vec<Record>>) -> R + Sync) -> Vec<R> {
        parallel::map_ranges(self.cards.len(), CARDS_PER_BUCKET, 1 << 16, |cards| {
            let bucket = cards.start / CARDS_PER_BUCKET;
            let entries = || self.chunks.iter().flat_map(|chunk| chunk.bucket(bucket)).flatten();
            let mut sizes = vec![0; cards.len()];
            entries().for_each(|&(card, _)| sizes[usize::from(card)] += 1);
            let mut records: Vec<Vec<Record>> = sizes.into_iter().map(Vec::with_capacity).collect();
            entries().for_each(|&(card, record)| records[usize::from(card)].push(record));
            digest(cards.start, records)
        })
    }

    /// The number of the canteen at `place`, or `None` if the place is not a canteen.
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
