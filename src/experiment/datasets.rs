//! A dataset's entry → rows that are read and checked, for each grid point.

use std::sync::Arc;

use serde_json::Value;

use super::conform::{Checker, property};
use super::place::At;
use super::spec::{DatasetSpec, Experiment};
use super::{DatasetInfo, GridPoint, Registry, grid, stem};
use crate::catalog::{Auto, Entry, FilePath, Params, schema_of};
use crate::data::generators::Generator;
use crate::data::{Dataset, FileSource, Missing, Reduce, Scale, check_magnitude};
use crate::numeric::{Points, Seed};
use crate::studies::Cohort;
use crate::{Error, Result};

/// The largest k that `k: auto` tries, unless the dataset says.
const K_MAX: usize = 10;

/// A dataset at one grid point, and how each repeat prepares it.
pub struct DatasetPlan {
    /// Where its rows come from.
    rows: Rows,
    /// The seed of its draws and shuffles.
    pub seed: Seed,
    /// Whether each repeat shuffles it.
    pub shuffle: bool,
    /// How its columns are scaled.
    pub scale: Scale,
    /// Whether missing values are to be filled with medians.
    pub fills_gaps: bool,
    /// What replaces its columns before a fit.
    pub reduce: Option<Reduce>,
    /// The largest k that `k: auto` tries.
    pub k_max: usize,
    /// The study's table that it is, if any.
    pub table: Option<&'static str>,
    pub(super) k: Option<Auto<usize>>,
}

/// The rows of a dataset.
struct Rows {
    first: Arc<Dataset>,
    /// What draws the rows of later repeats.
    redraw: Option<(Box<dyn Generator>, DatasetSpec)>,
}

impl DatasetPlan {
    /// The rows of a repeat, counted from 1, in their own order and units.
    pub fn rows_of(&self, repeat: usize) -> Result<Arc<Dataset>> {
        match &self.rows.redraw {
            Some((generator, spec)) if repeat > 1 => narrow(draw(&**generator, self.seed, repeat)?, spec),
            _ => Ok(Arc::clone(&self.rows.first)),
        }
    }

    /// Whether some labeling calls some row noise.
    pub(super) fn has_true_noise(&self) -> bool {
        self.rows.first.truths.iter().flat_map(|truth| &truth.labels).any(|&label| label < 0)
    }

    /// All that decides a repeat's rows, apart from the values of the first.
    pub(super) fn identity(&self) -> Value {
        let Self { rows, seed, shuffle, scale, fills_gaps, reduce, k_max, table: _, k: _ } = self;
        let generator = rows.redraw.as_ref().map(|(_, spec)| (&spec.uses, &spec.with));
        let classes: Vec<_> = rows.first.truths.iter().map(|truth| &truth.classes).collect();
        let (seed, views) = (format!("{seed:?}"), &rows.first.views);
        serde_json::json!([generator, classes, views, seed, shuffle, scale, fills_gaps, reduce, k_max])
    }
}

/// What the results call a dataset.
pub(super) fn name_of(spec: &DatasetSpec) -> Option<String> {
    let of_file = || Some(stem(spec.file.as_ref()?.0.file_name()?.as_ref()));
    spec.name.clone().or(spec.uses.clone()).or_else(of_file)
}

fn draw(generator: &dyn Generator, seed: Seed, repeat: usize) -> Result<Arc<Dataset>> {
    let dataset = generator.generate(&mut seed.derive("draw").nth(repeat).rng())?;
    dataset.check().map(|()| Arc::new(dataset))
}

/// `dataset` with the columns and views that `spec` names.
fn narrow(mut dataset: Arc<Dataset>, spec: &DatasetSpec) -> Result<Arc<Dataset>> {
    if let Some(columns) = spec.columns.as_ref().filter(|_| spec.file.is_none()) {
        Arc::make_mut(&mut dataset).keep_columns(columns)?;
    }
    if !spec.views.is_empty() {
        Arc::make_mut(&mut dataset).set_views(&spec.views)?;
    }
    Ok(dataset)
}

/// Reads the datasets of one experiment. A file is read once, however many grid points use it.
pub(super) struct Loader<'a> {
    experiment: &'a Experiment,
    registry: &'a Registry,
    cohort: Option<&'a dyn Cohort>,
    read: Vec<(FileSource, Arc<Dataset>)>,
}

impl<'a> Loader<'a> {
    pub fn new(experiment: &'a Experiment, registry: &'a Registry, cohort: Option<&'a dyn Cohort>) -> Self {
        Self { experiment, registry, cohort, read: Vec::new() }
    }

    /// Loads each grid point of `spec`, and fills in its defaults.
    pub fn plan(
        &mut self,
        spec: &mut DatasetSpec,
        checker: &mut Checker,
        at: At,
    ) -> Result<Vec<(DatasetInfo, DatasetPlan)>> {
        let own_keys = schema_of::<DatasetSpec>().to_value();
        let params = self.params_schema(spec, at)?;
        checker.check_entries(&mut spec.with, &params, at.key("with"))?;
        let is_own =
            |key: &str| own_keys["properties"].get(key).is_some() && params["properties"].get(key).is_none();
        let points = grid::expand(&mut spec.grid, at.key("grid"), |key, value, key_at, at| {
            if ["name", "use", "with", "grid"].contains(&key) {
                return Err(key_at.blame_key(
                    Error::new(format!("a grid cannot vary `{key}`")).help("write another entry"),
                ));
            }
            let schema = property(&params, key).or_else(|_| property(&own_keys, key));
            checker.check(value, schema.map_err(|error| key_at.blame_key(error))?, at)
        })?;
        spec.name = name_of(spec);

        let (given, mut planned) =
            (serde_json::to_value(&*spec).expect("an entry is plain data"), Vec::new());
        for (point, values) in points {
            let mut variant = given.clone();
            for (key, value) in values {
                *if is_own(&key) { &mut variant[key] } else { &mut variant["with"][key] } = value;
            }
            let mut variant: DatasetSpec = serde_json::from_value(variant)
                .map_err(|cause| at.key("grid").blame(Error::new(cause.to_string())))?;
            planned.push(self.plan_point(&mut variant, point, at)?);
            if spec.grid.is_empty() {
                *spec = variant;
            }
        }
        Ok(planned)
    }

    /// The schema of the entry's `with`. Only a generator takes parameters.
    fn params_schema(&self, spec: &DatasetSpec, at: At) -> Result<Value> {
        let tables = self.table_names();
        match &spec.uses {
            Some(uses) if !tables.contains(uses) => {
                let known = self
                    .registry
                    .datasets
                    .iter()
                    .map(|entry| entry.name)
                    .chain(tables.iter().map(String::as_str));
                let entry = Entry::find(&self.registry.datasets, "dataset", uses);
                let is_study = |name: &str| self.registry.studies.iter().any(|entry| entry.name == name);
                let unknown = |_| match uses.split_once('/') {
                    Some((study, _))
                        if self.experiment.study.as_ref().is_some_and(|own| own.uses != study)
                            && is_study(study) =>
                    {
                        Error::new(format!("`{uses}` is of another study"))
                            .help("an experiment has one study")
                    }
                    _ if uses.contains('.') => {
                        Error::new(format!("unknown dataset `{uses}`")).help("a file goes under `file`")
                    }
                    _ => Error::unknown("dataset", uses, known),
                };
                Ok(entry.map_err(unknown).map_err(|error| at.key("use").blame(error))?.schema().to_value())
            }
            _ => Ok(serde_json::json!({ "type": "object", "additionalProperties": false })),
        }
    }

    fn table_names(&self) -> Vec<String> {
        let Some((study, cohort)) = self.experiment.study.as_ref().zip(self.cohort) else {
            return Vec::new();
        };
        cohort.tables().iter().map(|table| format!("{}/{}", study.uses, table.name)).collect()
    }

    fn plan_point(
        &mut self,
        spec: &mut DatasetSpec,
        point: GridPoint,
        at: At,
    ) -> Result<(DatasetInfo, DatasetPlan)> {
        let name = spec.name.clone().unwrap_or_else(|| "data".to_owned());
        let seed = Seed::new(self.experiment.seed).derive("dataset").derive(&name);
        let (mut redraw, mut table, mut synthetic) = (None, None, false);
        let dataset = match (spec.uses.clone(), spec.file.clone()) {
            (None, Some(file)) => self.read_file(spec, file).map_err(|error| at.key("file").blame(error))?,
            (Some(uses), None) => {
                refuse_file_keys(spec, at)?;
                if let Some((cohort, index)) =
                    self.cohort.zip(self.table_names().iter().position(|name| *name == uses))
                {
                    (table, synthetic) = (Some(cohort.tables()[index].name), cohort.is_synthetic());
                    Arc::clone(&cohort.tables()[index].dataset)
                } else {
                    let blame = |error: Error| at.key("with").blame(error);
                    let generator = self.build_generator(&uses, &mut spec.with).map_err(blame)?;
                    let dataset = draw(&*generator, seed, 1).map_err(blame)?;
                    synthetic = generator.is_synthetic();
                    redraw = synthetic.then(|| (generator, spec.clone()));
                    dataset
                }
            }
            _ => return Err(at.blame(Error::new("a dataset needs one of `use` and `file`"))),
        };
        let dataset = narrow(dataset, spec).map_err(|error| at.blame(error))?;
        if spec.scale == Scale::None {
            check_magnitude(Points::of(&dataset.values), &format!("`{name}`"))
                .map_err(|error| at.blame(error.help("set `scale: standard`")))?;
        }
        let test_rows = self.test_rows(dataset.values.nrows(), &name).map_err(|error| at.blame(error))?;
        if let Some(reduce) = &spec.reduce {
            let (rows, columns) = dataset.values.dim();
            reduce.check(rows - test_rows, columns).map_err(|error| at.key("reduce").blame(error))?;
        }
        let info = DatasetInfo {
            rows: dataset.values.nrows(),
            test_rows,
            columns: dataset.columns.clone(),
            classes: dataset.truths.iter().map(|truth| truth.classes.len()).collect(),
            checksum: dataset.checksum(),
            synthetic,
            stand_in: *spec
                .stand_in
                .get_or_insert(synthetic || table.is_some() && self.experiment.study_stands_in()),
            redrawn: redraw.is_some() || test_rows > 0,
            shuffled: spec.shuffle.unwrap_or(self.experiment.shuffle),
            repeats: spec.repeats.or(self.experiment.repeats).unwrap_or(Auto::Given(1)),
            notes: dataset.notes.clone(),
            name,
            point,
        };
        let plan = DatasetPlan {
            rows: Rows { first: dataset, redraw },
            seed,
            shuffle: info.shuffled,
            scale: spec.scale,
            fills_gaps: spec.missing == Some(Missing::Median),
            reduce: spec.reduce.clone(),
            k_max: spec.k_max.unwrap_or(K_MAX),
            table,
            k: spec.k,
        };
        Ok((info, plan))
    }

    fn build_generator(&self, name: &str, params: &mut Params) -> Result<Box<dyn Generator>> {
        let generator;
        (generator, *params) =
            Entry::find(&self.registry.datasets, "dataset", name)?.build(params.clone())?;
        Ok(generator)
    }

    /// Reads the file, and writes into `spec` the roles that its columns were found to have.
    fn read_file(&mut self, spec: &mut DatasetSpec, file: FilePath) -> Result<Arc<Dataset>> {
        let source = FileSource {
            path: file.0,
            id: spec.id.clone(),
            label: spec.label.clone(),
            labels: spec.labels.iter().map(|file| file.0.clone()).collect(),
            noise_label: spec.noise_label.clone(),
            missing: *spec.missing.get_or_insert_default(),
            columns: spec.columns.clone(),
            format: spec.format.clone(),
            labels_format: spec.labels_format.clone(),
        };
        let dataset = match self.read.iter().find(|(read, _)| *read == source) {
            Some((_, dataset)) => Arc::clone(dataset),
            None => Arc::new(source.load()?),
        };
        self.read.push((source, Arc::clone(&dataset)));
        (spec.id, spec.label) = (dataset.id_column.clone(), dataset.label_column.clone());
        spec.columns = Some(dataset.columns.clone());
        Ok(dataset)
    }

    fn test_rows(&self, rows: usize, name: &str) -> Result<usize> {
        let Some(split) = self.experiment.split else { return Ok(0) };
        let train_rows = (split * rows as f64).round() as usize;
        if train_rows == 0 || train_rows == rows {
            let part = if train_rows == 0 { "training" } else { "test" };
            return Err(Error::new(format!(
                "`split: {split}` leaves the {part} part of `{name}` empty: it has {rows} rows"
            )));
        }
        Ok(rows - train_rows)
    }
}

fn refuse_file_keys(spec: &DatasetSpec, at: At) -> Result<()> {
    let given = [
        ("id", spec.id.is_some()),
        ("label", spec.label.is_some()),
        ("labels", !spec.labels.is_empty()),
        ("labels_format", !spec.labels_format.is_empty()),
        ("noise_label", spec.noise_label.is_some()),
        ("missing", spec.missing.is_some()),
        ("format", !spec.format.is_empty()),
    ];
    let fault =
        |(key, _): (&str, bool)| at.key(key).blame_key(Error::new(format!("`{key}` goes only with `file`")));
    Error::gather(given.into_iter().filter(|&(_, given)| given).map(fault))
}
