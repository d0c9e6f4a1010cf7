//! `recluster study`

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches};
use indexmap::IndexMap;
use serde_json::json;

use super::output::say;
use super::{Exit, progress, running, settings};
use crate::Result;
use crate::catalog::Params;
use crate::experiment::{FileKey, Plan, Registry, Source, file_keys};
use crate::input::Format;
use crate::pipeline::Build;
use crate::runner::Manifest;

/// Go from raw campus, survey or library records to groups and profiles
#[derive(clap::Args)]
pub struct Study {
    /// The study. `recluster list studies` shows them. With no files, its records are generated
    name: String,
    /// The files that were given, by the study's key for them.
    #[arg(skip)]
    pub files: Params,
    /// A setting of the study. `recluster list NAME` shows them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Settle how the files are written: encoding, separator, decimal, header, skip, skip_after_header,
    /// missing_values, zero_dash, sheet, variable, transpose, member, dates, one_per_line
    #[arg(long, value_name = "KEY=VALUE")]
    format: Vec<String>,
    /// The number of groups in every table, or a rule as for `cluster`. By default the study's own choice
    #[arg(long, short, value_name = "K|RULE")]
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
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let format = json!(Format::from_pairs(&self.format)?);
        let keys =
            format.as_object().into_iter().flatten().map(|(key, value)| format!("format.{key}={value}"));
        let pairs: Vec<String> = keys.chain(self.set.iter().cloned()).collect();
        let mut with = settings::params(&pairs)?;
        with.extend(self.files);
        let source = Source::of(json!({
            "name": format!("{}-study", self.name),
            "title": format!("The {} study", self.name),
            "seed": self.seed,
            "shuffle": false,
            "study": { "use": self.name, "with": with, "k": self.k },
        }));
        let plan = Plan::of(&source, registry)?;
        if self.features_only { write_features(&plan, self.out) } else { running::run_alone(plan, self.out) }
    }
}

/// The values of the [`file_flags`].
pub fn given_files(matches: &ArgMatches, registry: &Registry) -> Params {
    let mut files = Params::new();
    for flag in file_flags(registry) {
        let key = flag.get_id().as_str();
        let Some(paths) = matches.get_many::<PathBuf>(key) else { continue };
        let paths: Vec<_> = paths.map(|path| path.to_string_lossy()).collect();
        files.insert(key.to_owned(), if let [only] = &paths[..] { json!(only) } else { json!(paths) });
    }
    files
}

/// A flag for each setting of a study that names files. Studies that have the same key share one.
pub fn file_flags(registry: &Registry) -> Vec<Arg> {
    let mut flags = IndexMap::new();
    for study in &registry.studies {
        for FileKey { key, takes_several, about } in file_keys(study) {
            let flag =
                Arg::new(&key).long(&key).value_name("FILE").value_parser(clap::value_parser!(PathBuf));
            let action = if takes_several { ArgAction::Append } else { ArgAction::Set };
            let heading = format!("Files of the {} study", study.name);
            flags.entry(key).or_insert(flag.action(action).help(about).help_heading(heading));
        }
    }
    flags.into_values().collect()
}

fn write_features(plan: &Plan, out: Option<PathBuf>) -> Result<Exit> {
    let mut folder = running::claim_for_data(out, plan)?;
    progress::begin("writing the features");
    let output = plan.describe_records()?;
    output.notes.iter().for_each(|note| running::tell_note(note));
    let manifest =
        Manifest { notes: output.notes, ..Manifest::new(plan, &Build::of_executable()?.identity)? };
    folder.write(&manifest, &output.files, |_| true, &running::tell_note)?;
    say(format_args!("Features: {}", folder.path().join("features").display())).map(|()| Exit::Done)
}
