//! `recluster predict`

use std::path::{Path, PathBuf};

use super::output::{create, say, tell};
use super::running::tell_note;
use super::{Exit, settings};
use crate::arrays::Placed;
use crate::catalog::Params;
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::{NewRecords, Registry};
use crate::input::{Format, counted};
use crate::numeric::NOISE;
use crate::report::terminal;
use crate::runner::labels_csv;
use crate::stats::Share;
use crate::{Error, Result, SavedModel};

/// Place new rows or records in groups that were found before
#[derive(clap::Args)]
pub struct Predict {
    /// The results of `cluster` or `study`, one of their groups/NAME folders, or a model.json
    results: PathBuf,
    /// The new table, or a study's main file
    data: Option<PathBuf>,
    /// The file to write `id, cluster` to. No other file is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The column of identifiers, by name or number. By default the one that the old table had
    #[arg(long, value_name = "COL")]
    id: Option<String>,
    /// Settle how the new files are written, as for `cluster`. By default as the old ones were
    #[arg(long, value_name = "KEY=VALUE")]
    format: Vec<String>,
    /// A setting of the study that says how to read its records, such as `columns` or `months`
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The files that were given, by the study's key for them.
    #[arg(skip)]
    pub files: Params,
}

impl Predict {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let model = SavedModel::load(model_file(&self.results)?)?;
        let mut settings = settings::params(&self.set)?;
        settings.extend(self.files);
        let records =
            NewRecords { data: self.data, id: self.id, format: Format::from_pairs(&self.format)?, settings };
        let Placed { dataset, labels, shares, drift } = model.place(&records, registry)?;
        dataset.notes.iter().for_each(|note| tell_note(note));
        create(&[(self.out.clone(), labels_csv(&dataset, &labels))])?;

        if !shares.is_empty() {
            say(format_args!("{}\n", terminal::table(&shares_table(&shares))))?;
        }
        if !drift.is_empty() {
            let caution = "caution: The new rows have drifted from those in which the groups were found.";
            tell(terminal::paragraph(caution));
            drift.iter().for_each(|sentence| tell(terminal::paragraph(&format!("- {sentence}"))));
        }
        let all = counted(labels.len() + dataset.records.dropped.len(), "row");
        say(format_args!("Placed {} of {all}: {}", labels.len(), self.out.display())).map(|()| Exit::Done)
    }
}

fn model_file(results: &Path) -> Result<PathBuf> {
    let file = if results.is_dir() { results.join(SavedModel::FILE) } else { results.to_owned() };
    if file.exists() || !results.is_dir() {
        return Ok(file);
    }
    let error = Error::new(format!("there is no {} in {}", SavedModel::FILE, results.display()));
    Err(match results.join("labels.csv").exists() {
        true => error
            .help(SavedModel::WHEN_UNSAVED)
            .help("if an earlier release found these groups, find them again"),
        false => error.help("`cluster`, `study` and an experiment's `groups` save one"),
    })
}

fn shares_table(shares: &[(i32, Share, Share)]) -> Table {
    let shown = shares.iter().filter(|(group, old, new)| *group != NOISE || old.count + new.count > 0);
    let row = |&(group, old, new): &(i32, Share, Share)| {
        let name = if group == NOISE { "none (-1)".to_owned() } else { group.to_string() };
        vec![name.into(), new.count.into(), Cell::Share(new.fraction()), Cell::Share(old.fraction())]
    };
    let heading = Heading::new("placed", "The new rows by group", "");
    Table::new(heading, ["Group", "Rows", "Share", "Before"], shown.map(row))
}
