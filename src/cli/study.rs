//! `recluster study`

use std::path::PathBuf;

use serde_json::json;

use super::advice::advised;
use super::output::{say, tell};
use super::{Outcome, pipeline, settings};
use crate::Result;
use crate::experiment::{Plan, Registry, Source};
use crate::input::Format;
use crate::report::terminal::Room;
use crate::runner::{Folder, Manifest, Workers};

/// Go from raw campus, survey or library records to groups and profiles
#[derive(clap::Args)]
pub struct Study {
    /// campus, survey or library. With no files, its records are generated
    name: String,
    /// Campus: the card records
    #[arg(long, value_name = "FILE")]
    transactions: Vec<PathBuf>,
    /// Campus: the student table
    #[arg(long, value_name = "FILE")]
    students: Option<PathBuf>,
    /// Survey: the answers
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Library: the reader table. Repeat any library file for exports that overlap
    #[arg(long, value_name = "FILE")]
    readers: Vec<PathBuf>,
    /// Library: the gate log
    #[arg(long, value_name = "FILE")]
    visits: Vec<PathBuf>,
    /// Library: the loans
    #[arg(long, value_name = "FILE")]
    loans: Vec<PathBuf>,
    /// Library: the bookings of rooms, seats and printers
    #[arg(long, value_name = "FILE")]
    bookings: Vec<PathBuf>,
    /// Library: the log of e-resource views and downloads
    #[arg(long, value_name = "FILE")]
    eresources: Vec<PathBuf>,
    /// Library: the terms and exam weeks
    #[arg(long, value_name = "FILE")]
    calendar: Option<PathBuf>,
    /// A setting of the study. `recluster list NAME` shows them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Settle how the files are written: encoding, separator, decimal, header, skip, sheet, dates, one_per_line
    #[arg(long, value_name = "KEY=VALUE")]
    format: Vec<String>,
    /// The number of groups in every table, or auto. By default the study's own choice
    #[arg(long, short, value_name = "K|auto")]
    k: Option<String>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after the feature tables
    #[arg(long)]
    features_only: bool,
    /// The results folder. By default results/NAME-study
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Study {
    pub fn execute(self, registry: &Registry) -> Result<Outcome> {
        let format = json!(Format::from_pairs(&self.format)?);
        let keys =
            format.as_object().into_iter().flatten().map(|(key, value)| format!("format.{key}={value}"));
        let pairs: Vec<String> = keys.chain(self.set.iter().cloned()).collect();
        let mut with = settings::params(&pairs)?;
        let files = [
            ("transactions", &self.transactions[..]),
            ("students", self.students.as_slice()),
            ("answers", self.answers.as_slice()),
            ("readers", &self.readers),
            ("visits", &self.visits),
            ("loans", &self.loans),
            ("bookings", &self.bookings),
            ("eresources", &self.eresources),
            ("calendar", self.calendar.as_slice()),
        ];
        for (key, paths) in files.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            with.insert(key.to_owned(), if let [only] = &paths[..] { json!(only) } else { json!(paths) });
        }
        let source = Source::of(json!({
            "name": format!("{}-study", self.name),
            "title": format!("The {} study", self.name),
            "seed": self.seed,
            "shuffle": false,
            "study": { "use": self.name, "with": with, "k": self.k },
        }));
        let plan = Plan::new(source.experiment()?, &source, registry)?;
        let folder = Folder::claim(&self.out.unwrap_or_else(|| pipeline::default_folder(&plan)), &plan)?;
        if self.features_only {
            write_features(&plan, folder)
        } else {
            pipeline::run(&plan.into(), folder, Workers::default(), Room::Whole)
        }
    }
}

fn write_features(plan: &Plan, mut folder: Folder) -> Result<Outcome> {
    let output = plan.cohort.as_ref().map(|cohort| cohort.describe()).transpose()?.unwrap_or_default();
    output.notes.iter().for_each(|note| tell(format_args!("note: {}", advised(note))));
    folder.write(&Manifest { notes: output.notes, ..Manifest::new(plan)? }, &output.files, |_| true)?;
    say(format_args!("Features: {}", folder.path().join("features").display())).map(|()| Outcome::Done)
}
