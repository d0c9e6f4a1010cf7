//! How a dataset's records became rows, so that new records can go the same way.
//! An [`Origin`] is part of the format of saved models.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::data_source::DataSource;
use super::{Plan, Registry, build_checked, file_keys};
use crate::catalog::{Entry, Params};
use crate::data::{Dataset, FileSource, Missing};
use crate::input::Format;
use crate::{Error, Result};

/// Where the rows of a fit came from. It holds no path, so a model does not depend on where its data lay.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A file with a row for each record. Generated rows count as one too.
    Table {
        id: Option<String>,
        missing: Missing,
        format: Format,
        /// How many columns it had, if they had no names.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        width: Option<usize>,
    },
    /// One table of a study.
    Study(StudyOrigin),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StudyOrigin {
    name: String,
    table: String,
    settings: Params,
    /// The settings that named files.
    files: Vec<String>,
    /// What the study learnt from its cohort.
    fitted: Value,
}

/// The records to place, as the user gives them.
pub struct NewRecords {
    /// The table, or a study's main file.
    pub data: Option<PathBuf>,
    /// The column of identifiers, if it is not the fitted one.
    pub id: Option<String>,
    /// How the files are written, if not as the fitted ones were.
    pub format: Format,
    /// A study's other files, and those of its settings that say how to read them.
    pub settings: Params,
}

impl Plan {
    /// Where the rows of one of the outline's datasets came from.
    pub(crate) fn origin(&self, dataset: usize) -> Origin {
        let plan = &self.datasets[dataset];
        let width = plan.first.width_if_unnamed();
        match (&plan.source, &self.experiment.study) {
            (DataSource::File(file), _) => {
                let id = plan.first.id_column.clone();
                Origin::Table { id, missing: file.missing, format: file.format.clone(), width }
            }
            (DataSource::StudyTable(cohort, table), Some(study)) => {
                let is_file = |value: &Value| {
                    let first = value.get(0).unwrap_or(value).as_str();
                    first.is_some_and(|text| self.files.iter().any(|file| file == Path::new(text)))
                };
                let (files, settings): (Params, Params) =
                    study.with.clone().into_iter().partition(|(_, value)| is_file(value));
                Origin::Study(StudyOrigin {
                    name: study.uses.clone(),
                    table: cohort.tables()[*table].name.to_owned(),
                    settings,
                    files: files.into_iter().map(|(key, _)| key).collect(),
                    fitted: cohort.fitted(),
                })
            }
            _ => Origin::Table {
                id: Some("id".to_owned()),
                missing: Missing::Drop,
                format: Format::default(),
                width,
            },
        }
    }
}

impl Origin {
    /// The rows of new `records`, with the columns of these `names` and `categories`.
    pub fn read(
        &self,
        names: &[String],
        categories: &[Vec<String>],
        records: &NewRecords,
        registry: &Registry,
    ) -> Result<Dataset> {
        match self {
            Self::Table { id, missing, format, width } => {
                let source = records.source(*missing)?;
                let read = |format| {
                    FileSource { format, ..source.clone() }.load_again(
                        names,
                        categories,
                        id.as_deref(),
                        *width,
                    )
                };
                // A pipe cannot be read again.
                match source.path.is_file() {
                    true => records.in_both_formats(format, read),
                    false => read(records.formats(format).0),
                }
            }
            Self::Study(study) => study.read(names, records, registry),
        }
    }
}

impl StudyOrigin {
    fn read(&self, names: &[String], records: &NewRecords, registry: &Registry) -> Result<Dataset> {
        if records.id.is_some() {
            return Err(Error::new(format!("`--id` does not go with a model of the {} study", self.name))
                .help("name the column under `columns`, with `--set`"));
        }
        let entry = Entry::find(&registry.studies, "study", &self.name)?;
        let files: Vec<String> = file_keys(entry).into_iter().map(|file| file.key).collect();
        let open = build_checked(entry, self.settings.clone())?.settings_of_records();
        let is_open = |key: &&String| files.contains(key) || open.contains(&key.as_str());
        if let Some(key) = records.settings.keys().find(|key| !is_open(key)) {
            return Err(Error::new(format!("`{key}` cannot be set for a model of the {} study", self.name))
                .help(format!(
                    "it takes `--{}`, and `--set` with `{}`",
                    files.join("`, `--"),
                    open.join("`, `")
                )));
        }
        let mut given = records.settings.clone();
        // The main file is the first of the study's own that the groups were found with.
        let main = files.iter().find(|key| self.files.contains(key)).unwrap_or(&files[0]);
        if let Some(data) = &records.data {
            let data = json!(data.to_string_lossy());
            let all = match given.remove(main) {
                None => data,
                Some(Value::Array(others)) => [data].into_iter().chain(others).collect(),
                Some(other) => json!([data, other]),
            };
            given.insert(main.clone(), all);
        }
        if !given.contains_key(main) {
            return Err(Error::new("there are no records to place")
                .help(format!("give their file after the results, or as `--{main}`")));
        }
        let mut settings = self.settings.clone();
        overlay(&mut settings, given);
        let fitted_format = serde_json::from_value(settings.remove("format").unwrap_or_default());
        let mut dataset = records.in_either_format(&fitted_format.unwrap_or_default(), |format| {
            let settings = settings.clone().into_iter().chain([("format".to_owned(), json!(format))]);
            build_checked(entry, settings.collect())?.table_as_fitted(&self.table, &self.fitted)
        })?;
        dataset.keep_columns(names).map(|()| dataset)
    }
}

impl NewRecords {
    /// Their measurements, for a model that knows no names. It may be one that `fills_gaps`.
    pub fn unnamed_rows(&self, fills_gaps: bool) -> Result<Dataset> {
        let mut dataset = self.source(if fills_gaps { Missing::Median } else { Missing::Drop })?.load()?;
        dataset.notes.push("The model has no names for its columns, so they go by their order.".to_owned());
        Ok(dataset)
    }

    fn source(&self, missing: Missing) -> Result<FileSource> {
        if let Some(key) = self.settings.keys().next() {
            return Err(Error::new(format!(
                "`{key}` goes only with a model of a study, and this is of a table"
            )));
        }
        let path = self.data.clone().ok_or_else(|| {
            Error::new("there are no rows to place").help("give their file after the results")
        })?;
        Ok(FileSource {
            path,
            id: self.id.clone(),
            missing,
            format: self.format.clone(),
            ..FileSource::default()
        })
    }

    /// How they are written if that is as the `fitted` files were. They may have been saved in another way, so
    /// the second format, if it differs, keeps only the meaning of the cells.
    fn formats(&self, fitted: &Format) -> (Format, Option<Format>) {
        let [same, other] = [fitted, &fitted.of_cells()].map(|base| {
            let [mut keys, given] = [base, &self.format].map(keys_of);
            overlay(&mut keys, given);
            serde_json::from_value::<Format>(keys.into()).expect("these are the keys of formats")
        });
        let other = (other != same).then_some(other);
        (same, other)
    }

    /// Reads them in the first of their [formats](Self::formats) that works.
    fn in_either_format(&self, fitted: &Format, read: impl Fn(Format) -> Result<Dataset>) -> Result<Dataset> {
        let (same, other) = self.formats(fitted);
        read(same).or_else(|fault| other.and_then(|other| read(other).ok()).ok_or(fault))
    }

    /// The same, with a note if both work and disagree, as on whether `1.234` has decimals.
    fn in_both_formats(&self, fitted: &Format, read: impl Fn(Format) -> Result<Dataset>) -> Result<Dataset> {
        let (same, Some(other)) = self.formats(fitted) else { return self.in_either_format(fitted, read) };
        let (mut inherited, kept) = (keys_of(&same), keys_of(&other));
        inherited.retain(|key, _| !kept.contains_key(key));
        let (mut dataset, plain) = match (read(same), read(other)) {
            (Ok(dataset), Ok(plain)) => (dataset, plain),
            (same, other) => return same.or_else(|fault| other.map_err(|_| fault)),
        };
        let bits = |value: &f64| value.to_bits();
        if !dataset.values.iter().map(bits).eq(plain.values.iter().map(bits)) {
            let pair =
                |(key, value): (&String, &Value)| format!("{key}={}", value.to_string().trim_matches('"'));
            dataset.notes.push(format!(
                "Read with `{}`, as the old file was. By itself this one reads otherwise, so check that, or give `--format`.",
                Vec::from_iter(inherited.iter().map(pair)).join("` and `")
            ));
        }
        Ok(dataset)
    }
}

fn keys_of(format: &Format) -> Params {
    json!(format).as_object().cloned().unwrap_or_default()
}

/// Sets the `given` keys in `settings`. Maps are merged, so that one column can be named without the others.
fn overlay(settings: &mut Params, given: Params) {
    for (key, value) in given {
        match (settings.get_mut(&key), value) {
            (Some(Value::Object(own)), Value::Object(given)) => overlay(own, given),
            (_, value) => _ = settings.insert(key, value),
        }
    }
}
