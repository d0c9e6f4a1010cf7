//! A questionnaire's respondents, as the pipeline sees them.

use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::screening::{Limits, Reason, screen};
use super::warnings::Tagging;
use super::{Survey, baseline, correlations};
use crate::data::{Dataset, Records, Truth};
use crate::exhibit::{Heading, Section, Table, csv_bytes};
use crate::input::counted;
use crate::structure::K;
use crate::studies::{Cohort, FeatureTable, Groups, Output, named_row};
use crate::{Error, Result};

/// One for each of the paper's warnings: none, excess spending and excess online spending.
const GROUPS: usize = 3;
const SAMPLE_ROWS: usize = 5;

/// What is learnt from a questionnaire as a whole.
#[derive(Serialize, Deserialize)]
pub struct Fitted {
    pub items: Vec<String>,
    limits: Limits,
}

/// The row, from 0, of each answer that was screened out, and the reason.
type Screened = Vec<(usize, Reason)>;

impl Fitted {
    /// The answers that pass screening, those that do not, and the table of the former.
    fn sift(&self, all: Answers, truth: Option<Truth>) -> (Answers, Screened, Dataset) {
        let reasons = screen(&all, &self.limits);
        let rows: Vec<usize> = (0..reasons.len()).filter(|&row| reasons[row].is_none()).collect();
        let screened: Vec<_> = (0..reasons.len()).filter_map(|row| Some((row, reasons[row]?))).collect();
        let records = Records { ids: all.ids.clone(), dropped: screened.iter().map(|one| one.0).collect() };
        let kept = all.select(&rows);
        let dataset = Dataset {
            columns: self.items.clone(),
            values: kept.items.clone(),
            truths: truth.iter().map(|truth| truth.select(&rows)).collect(),
            records,
            ..Dataset::default()
        };
        (kept, screened, dataset)
    }

    /// The table of new `answers` to the same items.
    pub fn table(&self, answers: Answers) -> Dataset {
        let (kept, screened, dataset) = self.sift(answers, None);
        let note = |reason: Reason| {
            let count = screened.iter().filter(|one| one.1 == reason).count();
            let name = reason.name().to_lowercase();
            (count > 0).then(|| format!("Screened out {}: {name}.", counted(count, "answer")))
        };
        Dataset {
            notes: kept.notes.into_iter().chain(Reason::ALL.into_iter().filter_map(note)).collect(),
            ..dataset
        }
    }
}

pub struct Respondents {
    fitted: Fitted,
    kept: Answers,
    screened: Screened,
    tagging: Tagging,
    table: FeatureTable,
}

impl Respondents {
    pub fn new(all: Answers, study: &Survey, truth: Option<Truth>) -> Result<Self> {
        let fitted = Fitted { items: all.names.clone(), limits: Limits::of(&all) };
        let (kept, screened, dataset) = fitted.sift(all, truth);
        let passed = kept.items.nrows();
        if passed < GROUPS {
            let answers = counted(passed + screened.len(), "answer");
            return Err(Error::new(match screened.first() {
                Some((_, reason)) => format!(
                    "only {passed} of {answers} pass screening (first fault: {})",
                    reason.name().to_lowercase()
                ),
                None => format!("the file has only {answers}"),
            })
            .in_file(&kept.path)
            .help(format!("the study needs {GROUPS}: add answers, or check `items` and `grades`")));
        }
        let table = FeatureTable::new("answers", dataset, "kpag", K::Given(GROUPS));
        Ok(Self { tagging: Tagging::new(&kept, study.tag_share), fitted, kept, screened, table })
    }

    fn screening(&self) -> Table {
        let count = |reason| self.screened.iter().filter(|one| one.1 == reason).count();
        let kept = self.kept.items.nrows();
        let reasons = Reason::ALL.map(|reason| (reason.name(), count(reason)));
        let rows =
            [("Received", kept + self.screened.len())].into_iter().chain(reasons).chain([("Kept", kept)]);
        let caption = "Each answer that was screened out counts under the first reason that applies.";
        let heading = Heading::new("screening", "Screening the answers", caption);
        Table::new(heading, ["Step", "Answers"], rows.map(|(name, count)| vec![name.into(), count.into()]))
    }

    fn sample(&self) -> Table {
        let shown = 0..self.kept.items.nrows().min(SAMPLE_ROWS);
        let row = |(item, name): (usize, &String)| {
            named_row(name, shown.clone().map(|row| self.kept.items[(row, item)]))
        };
        let columns =
            std::iter::once("Item".to_owned()).chain(shown.clone().map(|row| format!("Answer {}", row + 1)));
        let heading = Heading::new(
            "sample-answers",
            "Some of the answers",
            "The first generated answers that were kept.",
        );
        Table::new(heading, columns, self.kept.names.iter().enumerate().map(row))
    }
}

impl Cohort for Respondents {
    fn is_synthetic(&self) -> bool {
        !self.table.dataset.truths.is_empty()
    }

    fn tables(&self) -> &[FeatureTable] {
        std::slice::from_ref(&self.table)
    }

    fn fitted(&self) -> serde_json::Value {
        serde_json::json!(self.fitted)
    }

    fn describe(&self) -> Result<Output> {
        let mut exhibits = vec![self.screening().into()];
        exhibits.extend(self.is_synthetic().then(|| self.sample().into()));
        let mut sections =
            vec![Section::new("The answers", Vec::new(), exhibits), correlations::section(&self.kept)];
        let mut notes = self.kept.notes.clone();
        if !self.screened.is_empty() {
            let (out, kept) = (self.screened.len(), self.kept.items.nrows());
            notes.push(format!(
                "Screened out {out} of {} answers; `screened.csv` says which, and why.",
                out + kept
            ));
        }
        notes.extend(self.tagging.notes());
        match baseline::section(&self.kept, self.is_synthetic()) {
            Some(section) => sections.push(section),
            None => notes
                .push("There is no regression baseline: it needs a column of `spending` that varies.".into()),
        }
        let records = &self.table.dataset.records;
        let screened = self
            .screened
            .iter()
            .map(|&(row, reason)| [records.id(row), (row + 1).to_string(), reason.name().into()]);
        let files =
            vec![self.table.file(), ("screened.csv".into(), csv_bytes(["id", "row", "reason"], screened))];
        Ok(Output { sections, files, notes })
    }

    fn profile(&self, _: &str, groups: &Groups) -> Result<Output> {
        Ok(self.tagging.profile(&self.kept, groups.labels))
    }
}
