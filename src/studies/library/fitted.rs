//! What is learnt from a library's readers as a whole, and the features that it gives other readers.

use serde::{Deserialize, Serialize};

use super::Library;
use super::cohort::notes_on_reading;
use super::features::{Features, View};
use super::interests::Axes;
use super::logs::{Loader, Log};
use super::readership::{self, Readership};
use super::records::Records;
use crate::data::Dataset;
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
pub struct Fitted {
    /// The logs that were read.
    logs: Vec<Log>,
    /// The views that shaped the groups.
    views: Vec<View>,
    axes: Axes,
}

impl Fitted {
    pub fn of(cohort: &Readership) -> Self {
        let logs = cohort.records.cleaning.iter().map(|&(log, _)| log).collect();
        Self { logs, views: cohort.views.clone(), axes: cohort.features.interests.axes.clone() }
    }

    /// The table of this `name`, for the records that `study` names.
    pub fn table(self, name: &str, study: &Library) -> Result<Dataset> {
        self.check_logs(study)?;
        // A few readers may never have booked a room.
        let records = Records::read_with(Loader { takes_empty_logs: true, ..Loader::default() }, study)?;
        if records.readers.is_empty() {
            return Err(Error::new("the logs record no use of the library"));
        }
        let features = Features::on(self.axes, self.logs.contains(&Log::Visits), &records);
        let (tables, _) = readership::tables(&records, features.dataset(&records, &self.views));
        let table = tables.iter().find(|table| table.name == name).ok_or_else(|| {
            Error::new(format!("the model is of {name}, and there are none among these readers"))
                .help("give `--readers`, with each reader's level")
        })?;
        Ok(Dataset { notes: notes_on_reading(&records), ..Dataset::clone(&table.dataset) })
    }

    /// Refuses to do without a log that shaped the groups, since its absence would pass for no use at all.
    fn check_logs(&self, study: &Library) -> Result<()> {
        use View::{Activity, Borrowing, Eresources, Facilities, Interests};
        let logs: [(_, _, &[View]); 4] = [
            (Log::Loans, &study.loans, &[Borrowing, Facilities, Interests]),
            (Log::Visits, &study.visits, &[Activity, Borrowing, Facilities, Eresources]),
            (Log::Bookings, &study.bookings, &[Facilities]),
            (Log::Eresources, &study.eresources, &[Eresources]),
        ];
        let matter =
            logs.into_iter().filter(|(.., views)| views.iter().any(|view| self.views.contains(view)));
        Error::gather(matter.filter_map(|(log, files, _)| {
            let name = log.name();
            match (self.logs.contains(&log), files.is_empty()) {
                (true, true) => Some(
                    Error::new(format!("the groups were found with a log of {name}, and none is given"))
                        .help(format!("give `--{name}`, with only its header if these readers have none")),
                ),
                (false, false) => Some(
                    Error::new(format!("the groups were found without a log of {name}"))
                        .help(format!("leave out `--{name}`")),
                ),
                _ => None,
            }
        }))
    }
}
