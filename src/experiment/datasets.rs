//! A dataset's entry → rows that are read and checked, for each grid point.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::conform::{Checker, property};
use super::data_source::{DataSource, Usable};
use super::place::At;
use super::spec::{DatasetSpec, Experiment};
use super::{DatasetInfo, GridPoint, Registry, grid, stem};
use crate::catalog::{Auto, schema_of};
use crate::data::{Dataset, FileSource, InputKind, Missing, Outliers, Reduce, Scale, check_magnitude};
use crate::numeric::{Points, Seed};
use crate::structure::K;
use crate::studies::{Cohort, FEWEST_SHOWN, Groups, Output, cross_tabulate};
use crate::{Error, Result};

/// A dataset at one grid point, and how each repeat prepares it.
pub struct DatasetPlan {
    pub(super) source: DataSource,
    subset: Subset,
    /// The rows of the first repeat.
    pub(super) first: Arc<Dataset>,
    /// The seed of its draws and shuffles.
    pub seed: Seed,
    /// Whether each repeat shuffles it.
    pub shuffle: bool,
    /// Whether its rows are first sorted by their values.
    pub is_canonical: bool,
    /// How its columns are scaled.
    pub scale: Scale,
    /// Whether missing values are to be filled with medians.
    pub fills_gaps: bool,
    /// What replaces its columns before a fit.
    pub reduce: Option<Reduce>,
    /// The largest k that a rule tries, if the entry says.
    pub k_max: Option<usize>,
    pub(super) k: Option<K>,
}

/// The entry's `columns`, `views` and `outliers`. They are kept to be applied again to each new draw of a generator.
struct Subset {
    columns: Option<Vec<String>>,
    views: IndexMap<String, Vec<String>>,
    sets_outliers_aside: bool,
}

impl Subset {
    fn apply(&self, mut dataset: Arc<Dataset>) -> Result<Arc<Dataset>> {
        if let Some(columns) = &self.columns {
            Arc::make_mut(&mut dataset).keep_columns(columns)?;
        }
        if !self.views.is_empty() {
            Arc::make_mut(&mut dataset).set_views(&self.views)?;
        }
        if let Some(outlying) = self.sets_outliers_aside.then(|| dataset.outlying()).flatten() {
            Arc::make_mut(&mut dataset).set_aside(outlying);
        }
        Ok(dataset)
    }
}

impl DatasetPlan {
    /// The rows of a repeat, counted from 1, in their own order and units.
    pub fn rows_of(&self, repeat: usize) -> Result<Arc<Dataset>> {
        match repeat > 1 && self.source.redraws().is_some() {
            true => self.subset.apply(self.source.rows(self.seed, repeat)?),
            false => Ok(Arc::clone(&self.first)),
        }
    }

    /// What the `groups` that were found in it mean, by a study's account or by the columns of `describe_by`.
    pub fn profile(&self, groups: &Groups) -> Result<Output> {
        match &self.source {
            DataSource::StudyTable(cohort, table) => cohort.profile(cohort.tables()[*table].name, groups),
            _ => Ok(cross_tabulate(&self.first, groups.labels, self.fewest_shown())),
        }
    }

    /// Whether its outliers have been left out of its rows.
    pub fn sets_outliers_aside(&self) -> bool {
        self.subset.sets_outliers_aside
    }

    /// The smallest cluster whose mean a report may show. The mean of fewer rows would reveal their values.
    pub fn fewest_shown(&self) -> usize {
        if matches!(self.source, DataSource::StudyTable(..)) { FEWEST_SHOWN } else { 3 }
    }

    /// What its values are.
    pub(super) fn kind(&self) -> &InputKind {
        &self.first.kind
    }

    /// Whether the true classes mark any row as noise.
    pub(super) fn has_true_noise(&self) -> bool {
        self.first.truths.iter().flat_map(|truth| &truth.labels).any(|&label| label < 0)
    }

    /// This dataset's part of the key of a stored run. The values are left out, since the outline's checksum
    /// covers those of the first repeat.
    pub(super) fn identity(&self) -> Value {
        let Self {
            source,
            subset,
            first,
            seed,
            shuffle,
            is_canonical,
            scale,
            fills_gaps,
            reduce,
            k_max,
            k: _,
        } = self;
        let classes: Vec<_> = first.truths.iter().map(|truth| &truth.classes).collect();
        let (generator, seed, views) = (source.redraws(), format!("{seed:?}"), &first.views);
        serde_json::json!([
            generator,
            first.kind,
            classes,
            views,
            seed,
            shuffle,
            is_canonical,
            subset.sets_outliers_aside,
            scale,
            fills_gaps,
            reduce,
            k_max
        ])
    }
}

/// The error that says that `what` cannot take the dataset of this `name`, because of its `kind`.
pub(super) fn wrong_kind(what: &str, name: &str, kind: &InputKind) -> Error {
    Error::new(format!("{what} cannot take `{name}`, which is {}", kind.name()))
}

/// What the results call a dataset.
pub(super) fn name_of(spec: &DatasetSpec) -> Option<String> {
    let of_file = || Some(stem(spec.file.as_ref()?.0.file_name()?.as_ref()));
    spec.name.clone().or(spec.uses.clone()).or_else(of_file)
}

/// Reads the datasets of one experiment. A file is read once, however many grid points use it.
pub(super) struct Loader<'a> {
    experiment: &'a Experiment,
    usable: Usable<'a>,
    read: Vec<(FileSource, Arc<Dataset>)>,
}

impl<'a> Loader<'a> {
    pub fn new(
        experiment: &'a Experiment,
        registry: &'a Registry,
        cohort: Option<&'a Arc<dyn Cohort>>,
    ) -> Self {
        let study = experiment.study.as_ref().map(|study| &*study.uses).zip(cohort);
        Self { experiment, usable: Usable { registry, study }, read: Vec::new() }
    }

    /// Loads each grid point of `spec`, and fills in its defaults. `takes_categories` says whether every algorithm
    /// that will run on it does.
    pub fn plan(
        &mut self,
        spec: &mut DatasetSpec,
        takes_categories: bool,
        checker: &mut Checker,
        at: At,
    ) -> Result<Vec<(DatasetInfo, DatasetPlan)>> {
        let own_keys = schema_of::<DatasetSpec>().to_value();
        let params =
            self.usable.params_schema(spec.uses.as_ref()).map_err(|error| at.key("use").blame(error))?;
        checker.check_entries(&mut spec.with, &params, at.key("with"))?;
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

        let mut planned = Vec::new();
        for (point, values) in points {
            let mut variant = DatasetSpec { grid: Default::default(), ..spec.clone() };
            for (key, value) in values {
                // A name that is both a generator's parameter and a dataset's key means the parameter.
                if params["properties"].get(&key).is_some() || own_keys["properties"].get(&key).is_none() {
                    variant.with.insert(key, value);
                } else {
                    variant.set(&key, value).map_err(|error| at.key("grid").blame(error))?;
                }
            }
            planned.push(self.plan_point(&mut variant, point, takes_categories, at)?);
            // The defaults that were filled in may differ between grid points, so they are saved only if
            // there is one.
            if spec.grid.is_empty() {
                *spec = variant;
            }
        }
        Ok(planned)
    }

    fn plan_point(
        &mut self,
        spec: &mut DatasetSpec,
        point: GridPoint,
        takes_categories: bool,
        at: At,
    ) -> Result<(DatasetInfo, DatasetPlan)> {
        let name = spec.name.clone().unwrap_or_else(|| "data".to_owned());
        let is_canonical = spec.canonical == Some(true);
        let seed =
            Seed::new(self.experiment.seed).derive("dataset").derive(if is_canonical { "" } else { &name });
        let source = DataSource::new(spec, self.usable, takes_categories, at)?;
        let (synthetic, is_of_study) = (source.is_synthetic(), matches!(source, DataSource::StudyTable(..)));
        // A file's reader picks its columns itself.
        let columns = spec.columns.clone().filter(|_| spec.file.is_none());
        let sets_outliers_aside = spec.outliers == Some(Outliers::SetAside);
        if sets_outliers_aside && is_of_study {
            let error = Error::new("a study describes every person, so it sets no outlier aside");
            return Err(at.key("outliers").blame(error));
        }
        let subset = Subset { columns, views: spec.views.clone(), sets_outliers_aside };
        let dataset = match &source {
            DataSource::File(file) => {
                self.read_file(file, spec).map_err(|error| at.key("file").blame(error))?
            }
            _ => source.rows(seed, 1).map_err(|error| at.key("with").blame(error))?,
        };
        if let DataSource::Generator { params, .. } = &source {
            spec.with.clone_from(params);
        }
        let is_matrix = dataset.kind == InputKind::Distances;
        let unsuited = [
            ("columns", is_matrix && spec.columns.is_some()),
            ("views", is_matrix && !spec.views.is_empty()),
            ("scale", is_matrix && spec.scale != Scale::None),
            ("reduce", dataset.kind != InputKind::Rows && spec.reduce.is_some()),
            ("split", is_matrix && self.experiment.split.is_some()),
        ];
        if let Some((key, _)) = unsuited.iter().find(|(_, is_unsuited)| *is_unsuited) {
            return Err(at.key(key).blame(wrong_kind(&format!("`{key}`"), &name, &dataset.kind)));
        }
        let dataset = subset.apply(dataset).map_err(|error| at.blame(error))?;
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
            columns_left_out: dataset.columns_left_out,
            classes: dataset.truths.iter().map(|truth| truth.classes.len()).collect(),
            checksum: dataset.checksum(),
            synthetic,
            stand_in: *spec
                .stand_in
                .get_or_insert(synthetic || is_of_study && self.experiment.study_stands_in()),
            redrawn: source.redraws().is_some() || test_rows > 0,
            shuffled: spec.shuffle.unwrap_or(self.experiment.shuffle),
            repeats: spec.repeats.or(self.experiment.repeats).unwrap_or(Auto::Given(1)),
            notes: dataset.notes.clone(),
            name,
            point,
        };
        let plan = DatasetPlan {
            source,
            subset,
            first: dataset,
            seed,
            shuffle: info.shuffled,
            is_canonical,
            scale: spec.scale,
            fills_gaps: spec.missing == Some(Missing::Median),
            reduce: spec.reduce.clone(),
            k_max: spec.k_max,
            k: spec.k,
        };
        Ok((info, plan))
    }

    /// Reads the file, and writes into `spec` the roles that its columns were found to have.
    fn read_file(&mut self, file: &FileSource, spec: &mut DatasetSpec) -> Result<Arc<Dataset>> {
        let dataset = match self.read.iter().find(|(read, _)| read == file) {
            Some((_, dataset)) => Arc::clone(dataset),
            None => Arc::new(file.load()?),
        };
        self.read.push((file.clone(), Arc::clone(&dataset)));
        spec.missing = Some(file.missing);
        (spec.id, spec.label) = (dataset.id_column.clone(), dataset.label_column.clone());
        if !file.distances {
            spec.columns = Some(dataset.columns.clone());
        }
        if let InputKind::Mixed(is_categorical) = &dataset.kind {
            let named =
                dataset.columns.iter().zip(is_categorical).filter(|(_, is_categorical)| **is_categorical);
            spec.categories = Some(named.map(|(name, _)| name.clone()).collect());
        }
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
