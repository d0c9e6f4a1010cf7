//! The library paper's system: logs → five views of each reader → portraits, attendance and recommendations.

mod attendance;
mod calendar;
mod cohort;
mod features;
mod fitted;
mod generator;
mod identifiers;
mod interests;
mod logs;
mod portraits;
mod readership;
mod recommend;
mod records;
mod roster;
mod subjects;
mod svd;
mod titles;

#[cfg(test)]
mod tests;

pub use features::View;
pub use generator::LibraryRecords;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Cohort, ColumnMap, FEWEST_SHOWN, Field, Scratch, Study, best, list_best, mentions, named_row, read_fitted,
};
use crate::catalog::{FilePath, OneOrMany};
use crate::data::Dataset;
use crate::input::Format;
use crate::numeric::Seed;
use crate::{Error, Result};
use readership::Readership;
use records::Records;

/// Reader profiles from a library's logs: groups, portraits, attendance and recommendations.
///
/// Every log is optional, and may be several exports that overlap. With no files, the records are generated.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    /// The loan log: reader, time, title and call number.
    pub loans: OneOrMany<FilePath>,
    /// The gate log: reader, time, and the gate or direction.
    pub visits: OneOrMany<FilePath>,
    /// The bookings of rooms, seats and printers: reader, time and facility.
    pub bookings: OneOrMany<FilePath>,
    /// The e-resource log: reader and time, with a row for each use or columns of downloads and views.
    pub eresources: OneOrMany<FilePath>,
    /// The readers, with their level and major. Records of anyone else are left out.
    pub readers: OneOrMany<FilePath>,
    /// The academic calendar: period (term or exams), from and to.
    pub calendar: Option<FilePath>,
    /// Columns with unusual names, such as `{reader: Patron}`, or `{loans.reader: Patron}` for one log.
    pub columns: ColumnMap,
    /// How the files are written, where they leave that open.
    pub format: Format,
    /// The views that shape the groups. By default all that have a log; with no visit log, interests alone.
    pub views: OneOrMany<View>,
    /// How many SVD components stand for a reader's interests.
    #[schemars(range(min = 1, max = 100))]
    pub components: usize,
    /// How many books to recommend to each reader.
    #[schemars(range(min = 1, max = 100))]
    pub recommendations: usize,
    /// The generator's parameters, for when no file is named.
    pub generate: LibraryRecords,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            loans: OneOrMany::default(),
            visits: OneOrMany::default(),
            bookings: OneOrMany::default(),
            eresources: OneOrMany::default(),
            readers: OneOrMany::default(),
            calendar: None,
            columns: ColumnMap::new(),
            format: Format::default(),
            views: OneOrMany::default(),
            components: 10,
            recommendations: 10,
            generate: LibraryRecords::default(),
        }
    }
}

impl Study for Library {
    fn generate(&self, seed: Seed) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(self.generate.simulate(seed)?.0)
    }

    fn load(&self, seed: Seed) -> Result<Box<dyn Cohort>> {
        Ok(Box::new(self.readership(seed)?))
    }

    fn table_as_fitted(&self, table: &str, fitted: &serde_json::Value) -> Result<Dataset> {
        self.check_columns()?;
        read_fitted::<fitted::Fitted>(fitted)?.table(table, self)
    }
}

impl Library {
    fn readership(&self, seed: Seed) -> Result<Readership> {
        self.check_columns()?;
        if [&self.loans, &self.visits, &self.bookings, &self.eresources].iter().any(|log| !log.is_empty()) {
            return Readership::new(Records::read(self)?, self, None, seed);
        }
        if !self.readers.is_empty() || self.calendar.is_some() {
            return Err(Error::new("the library study has no log to read")
                .help("name at least one of `loans`, `visits`, `bookings` and `eresources`"));
        }
        let (files, truth) = self.generate.simulate(seed)?;
        let scratch = Scratch::new(&files)?;
        Readership::new(Records::read(&Self::of_generated(&scratch))?, self, Some(truth), seed)
    }

    /// The study of the generator's files.
    fn of_generated(scratch: &Scratch) -> Self {
        let file = |name: &str| OneOrMany::One(scratch.file(&format!("{name}.csv")));
        Self {
            loans: file("loans"),
            visits: file("visits"),
            bookings: file("bookings"),
            eresources: file("eresources"),
            readers: file("readers"),
            calendar: Some(scratch.file("calendar.csv")),
            ..Self::default()
        }
    }

    fn check_columns(&self) -> Result<()> {
        const FILES: [&str; 6] = ["loans", "visits", "bookings", "eresources", "readers", "calendar"];
        let fields = [&logs::FIELDS[..], &roster::FIELDS, &calendar::FIELDS].concat();
        let mut files = self.columns.keys().filter_map(|key| Some(key.split_once('.')?.0));
        if let Some(file) = files.find(|file| !FILES.contains(file)) {
            return Err(Error::unknown("file under `columns`", file, FILES));
        }
        FILES.iter().try_for_each(|file| Field::check_keys(&fields, &self.columns_of(file)))
    }

    /// The `columns` that hold for one kind of `file`: its own, and then those for all files.
    fn columns_of(&self, file: &str) -> ColumnMap {
        let shared = self.columns.iter().filter(|(key, _)| !key.contains('.'));
        let shared = shared.map(|(key, name)| (key.as_str(), name));
        let own = self.columns.iter();
        let own = own.filter_map(|(key, name)| Some((key.strip_prefix(file)?.strip_prefix('.')?, name)));
        shared.chain(own).map(|(key, name)| (key.to_owned(), name.clone())).collect()
    }

    fn format(&self) -> Format {
        Format { expect_chinese: true, ..self.format.clone() }
    }
}

/// Readers whom the report describes together.
struct Group {
    name: String,
    readers: Vec<usize>,
}

impl Group {
    fn is_shown(&self) -> bool {
        self.readers.len() >= FEWEST_SHOWN
    }
}
