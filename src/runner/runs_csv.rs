//! `runs.csv` and `timings.csv`. Times have a file of their own, since they never repeat.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;

use super::{Files, Run, Scores};
use crate::exhibit::{csv_bytes, csv_number, from_spreadsheet_text};
use crate::experiment::Outline;
use crate::{Error, Result};

pub(super) const RUNS_FILE: &str = "runs.csv";
const TIMINGS_FILE: &str = "timings.csv";

const IDENTITY: [&str; 4] = ["dataset", "algorithm", "params", "repeat"];
const OUTCOME: [&str; 8] =
    ["part", "status", "clusters", "smallest", "noise", "iterations", "evaluations", "labels_hash"];
const TIMES: [&str; 3] = ["fit_seconds", "score_seconds", "pace"];

fn case_names(outline: &Outline) -> Vec<[String; 3]> {
    let names = |case| {
        [
            outline.dataset(case).name.clone(),
            outline.algorithm(case).name.clone(),
            outline.point(case).to_string(),
        ]
    };
    (0..outline.cases.len()).map(names).collect()
}

/// The columns of `runs.csv` after those that name the run.
pub(super) fn outcome_columns(outline: &Outline) -> impl Iterator<Item = &str> {
    OUTCOME.into_iter().chain(outline.metrics.iter().map(|metric| metric.name.as_str())).chain(["note"])
}

impl Run {
    /// Its cells under [`outcome_columns`], for each part.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = impl Iterator<Item = String>> {
        let count = |count: Option<usize>| count.map(|count| count.to_string()).unwrap_or_default();
        self.parts.iter().map(move |scores| {
            let outcome = [
                scores.part.name().to_owned(),
                self.status.name().to_owned(),
                count(scores.clusters),
                count(scores.smallest),
                csv_number(scores.noise),
                count(self.iterations),
                count(self.evaluations),
                scores.labels_hash.clone(),
            ];
            let metrics = scores.metrics.iter().map(|&value| csv_number(value));
            outcome.into_iter().chain(metrics).chain([scores.note.clone()])
        })
    }
}

pub(super) fn write(runs: &[Run], outline: &Outline) -> Files {
    let names = case_names(outline);
    let identity = |run: &Run| names[run.case].iter().cloned().chain([run.repeat.to_string()]);
    let header = IDENTITY.into_iter().chain(outcome_columns(outline));
    let rows = runs.iter().flat_map(|run| run.outcomes().map(move |cells| identity(run).chain(cells)));
    let times = runs
        .iter()
        .map(|run| identity(run).chain([run.fit_seconds, run.score_seconds, run.pace].map(csv_number)));
    vec![
        (RUNS_FILE.to_owned(), csv_bytes(header, rows)),
        (TIMINGS_FILE.to_owned(), csv_bytes(IDENTITY.into_iter().chain(TIMES), times)),
    ]
}

pub(super) fn read(folder: &Path, outline: &Outline) -> Result<Vec<Run>> {
    let cases: BTreeMap<[String; 3], usize> = case_names(outline).into_iter().zip(0..).collect();
    let identify = |row: &Row| -> Result<(usize, usize)> {
        let case = cases
            .get(&[row.text("dataset")?, row.text("algorithm")?, row.text("params")?].map(str::to_owned));
        case.copied().zip(row.number("repeat")?).ok_or_else(|| Error::new("the manifest lists no such run"))
    };
    let mut runs: BTreeMap<(usize, usize), Run> = BTreeMap::new();
    each_row(&folder.join(RUNS_FILE), |row| {
        let (case, repeat) = identify(row)?;
        let run = runs.entry((case, repeat)).or_insert_with(|| Run { case, repeat, ..Run::default() });
        (run.status, run.iterations, run.evaluations) =
            (row.word("status")?, row.number("iterations")?, row.number("evaluations")?);
        run.parts.push(Scores {
            part: row.word("part")?,
            clusters: row.number("clusters")?,
            smallest: row.number("smallest")?,
            noise: row.number("noise")?,
            labels_hash: row.text("labels_hash")?.to_owned(),
            metrics: outline.metrics.iter().map(|metric| row.number(&metric.name)).collect::<Result<_>>()?,
            note: row.text("note")?.to_owned(),
        });
        Ok(())
    })?;
    let timings = folder.join(TIMINGS_FILE);
    if timings.exists() {
        each_row(&timings, |row| {
            if let Some(run) = runs.get_mut(&identify(row)?) {
                (run.fit_seconds, run.score_seconds, run.pace) =
                    (row.number("fit_seconds")?, row.number("score_seconds")?, row.number("pace")?);
            }
            Ok(())
        })?;
    }
    Ok(runs.into_values().collect())
}

/// A line of one of our own files, which need none of the guesswork that users' files do.
struct Row<'a> {
    header: &'a csv::StringRecord,
    cells: csv::StringRecord,
}

fn each_row(path: &Path, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    let unreadable = |cause| Error::io("read", path, cause);
    let mut reader = csv::Reader::from_path(path).map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?.clone();
    reader.records().try_for_each(|cells| {
        let row = Row { header: &header, cells: cells.map_err(unreadable)? };
        let line = row.cells.position().map_or(0, |position| position.line() as usize);
        visit(&row).map_err(|error| error.in_file(path).at_line(line))
    })
}

impl Row<'_> {
    fn text(&self, column: &str) -> Result<&str> {
        let position = self.header.iter().position(|name| from_spreadsheet_text(name) == column);
        let cell = position.and_then(|position| self.cells.get(position));
        cell.map(from_spreadsheet_text).ok_or_else(|| Error::new(format!("there is no column `{column}`")))
    }

    fn number<T: FromStr>(&self, column: &str) -> Result<Option<T>> {
        let text = self.text(column)?;
        let parse = || {
            text.parse().map_err(|_| Error::new(format!("`{column}` holds `{text}`, which is not a number")))
        };
        (!text.is_empty()).then(parse).transpose()
    }

    fn word<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        serde_json::from_value(self.text(column)?.into())
            .map_err(|cause| Error::new(format!("`{column}`: {cause}")))
    }
}
