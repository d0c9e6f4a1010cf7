//! An experiment → everything that its runs need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::algorithms::Variant;
use super::cases::{MOST_RUNS, check_grids, plan_cases};
use super::conform::Checker;
use super::datasets::{Loader, name_of, wrong_kind};
use super::forms::add_unique;
use super::names::takes;
use super::place::At;
use super::spec::AlgorithmSpec;
use super::{
    AlgorithmInfo, Claim, DatasetInfo, DatasetPlan, Experiment, Needs, Outline, Registry, Source, algorithms,
    names, needs, references, units,
};
use crate::algorithms::Algorithm;
use crate::catalog::Auto;
use crate::data::InputKind;
use crate::input::counted;
use crate::metrics::Metric;
use crate::numeric::Seed;
use crate::studies::{Cohort, Output};
use crate::{Error, Result};

/// An experiment that has been checked, with its data read and its grids expanded.
pub struct Plan {
    /// The experiment with every default filled in.
    pub(crate) experiment: Experiment,
    /// Its claims, checked.
    pub(crate) claims: Vec<Claim>,
    /// What will run.
    pub(crate) outline: Outline,
    /// The rows of each of the outline's datasets.
    pub(crate) datasets: Vec<DatasetPlan>,
    /// Each of the outline's algorithms.
    pub(crate) algorithms: Vec<Box<dyn Algorithm>>,
    /// Each of the outline's metrics.
    pub(crate) metrics: Vec<Metric>,
    /// For each case, the positions of the metrics to score at every iteration.
    pub(crate) traced: Vec<Vec<usize>>,
    /// For each case, what its runs must do beyond that.
    pub(crate) needs: Vec<Needs>,
    /// The cases that `groups` selects. Their first repeats also write labels, centres and profiles.
    pub(crate) described: Vec<usize>,
    /// The study's cleaned records and feature tables, if there is a study.
    pub(super) cohort: Option<Arc<dyn Cohort>>,
    /// The most time for one run.
    pub(crate) time_limit: Option<Duration>,
    /// The `use` and the parameters of each algorithm.
    pub(super) settings: Vec<Value>,
    /// Every file that the experiment names, as an absolute path.
    pub(super) files: Vec<PathBuf>,
    /// A checksum for each file of data or records, as it was when it was read.
    pub(crate) sources: BTreeSet<String>,
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.outline.fmt(out)
    }
}

impl Plan {
    /// Plans the experiment in a YAML file. The names in it are those of `registry`.
    ///
    /// # Errors
    /// With every mistake that could be found, each at its place.
    pub fn read(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        Self::of(&Source::read(path.as_ref())?, registry)
    }

    /// The same for YAML or JSON `text`, whose files are found from the current folder.
    ///
    /// # Errors
    /// As for [`Self::read`].
    pub fn parse(text: &str, registry: &Registry) -> Result<Self> {
        Self::of(&Source::parse(Path::new("experiment"), text)?, registry)
    }

    pub(crate) fn of(source: &Source, registry: &Registry) -> Result<Self> {
        Self::new(source.experiment()?, source, registry)
    }

    /// Checks `experiment` and reads its data. The error lists every mistake that could be found.
    pub(crate) fn new(mut experiment: Experiment, source: &Source, registry: &Registry) -> Result<Self> {
        let (at, mut checker) = (source.at(), Checker::new(source.folder()));
        check_grids(&experiment, at.key("algorithms"))?;
        let is_judged = !(experiment.claims.is_empty() && experiment.gate.is_empty());
        experiment.repeats.get_or_insert(if is_judged { Auto::Auto } else { Auto::Given(1) });
        let cohort = super::study::load(&mut experiment, registry, &mut checker, at.key("study"))?;
        // These steps are independent, so all of them run before any error is returned.
        let variants = plan_algorithms(&mut experiment, registry, &mut checker, at.key("algorithms"));
        let known = variants.as_deref().unwrap_or_default();
        let datasets = plan_datasets(
            &mut experiment,
            registry,
            cohort.as_ref(),
            known,
            &mut checker,
            at.key("datasets"),
        );
        let settings = Error::both(check_name(&experiment, at), time_limit(&experiment, at));
        let rest = Error::both(settings, names::check_names(&experiment, registry, at));
        let ((datasets, variants), (((), time_limit), mut claims)) =
            Error::both(Error::both(datasets, variants), rest)?;

        let cases = plan_cases(&experiment, &datasets, &variants, at.key("algorithms"))?;
        let (infos, datasets): (Vec<DatasetInfo>, Vec<DatasetPlan>) = datasets.into_iter().unzip();
        let metrics = names::choose_metrics(&mut experiment, registry, &infos, &datasets);
        let settings = variants.iter().map(|(_, variant)| variant.settings.clone()).collect();
        let (algorithm_infos, algorithms) =
            variants.into_iter().map(|(_, variant)| (variant.info, variant.algorithm)).unzip();
        let measures = metrics.iter().map(Into::into).collect();
        let synthetic_study = cohort.as_ref().is_some_and(|cohort| cohort.is_synthetic());
        let mut outline = Outline {
            datasets: infos,
            algorithms: algorithm_infos,
            cases,
            metrics: measures,
            synthetic_study,
        };
        let described = references::check_cases(&mut experiment, &mut claims, &outline, at);
        let (described, ()) =
            Error::both(described, units::check(&claims, &experiment.claims, &outline, &datasets, at))?;
        check_kinds(&outline, &datasets, &metrics, at)?;
        let needs = needs::plan(&experiment, &claims, &mut outline);
        if outline.runs() > MOST_RUNS {
            let error =
                Error::new(format!("there would be {} runs, and the most is {MOST_RUNS}", outline.runs()));
            return Err(at.key("repeats").blame(error.help("use fewer repeats or a smaller grid")));
        }
        let traced = references::traced(&experiment, &outline);

        let own_files = experiment
            .datasets
            .iter()
            .flat_map(|spec| spec.file.iter().chain(spec.labels.iter()).chain(&spec.join));
        let sources = super::identity::sources(&experiment, &checker.files);
        let files = own_files.map(|file| file.0.clone()).chain(checker.files).collect();
        Ok(Self {
            experiment,
            claims,
            outline,
            datasets,
            algorithms,
            metrics,
            traced,
            needs,
            described,
            cohort,
            time_limit,
            settings,
            files,
            sources,
        })
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        self.experiment.name.as_deref().unwrap_or("experiment")
    }

    /// Every file that the experiment names.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The notes from reading the datasets. One that several datasets share is given once.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes: IndexMap<&String, IndexSet<&String>> = IndexMap::new();
        for dataset in &self.outline.datasets {
            dataset.notes.iter().for_each(|note| _ = notes.entry(note).or_default().insert(&dataset.name));
        }
        let is_alone = self.outline.dataset_names().len() == 1;
        let attributed = |(note, names): (&String, IndexSet<&String>)| match names.len() - 1 {
            _ if is_alone => note.clone(),
            0 => format!("{}: {note}", names[0]),
            others => format!("{} and {}: {note}", names[0], counted(others, "other")),
        };
        notes.into_iter().map(attributed).collect()
    }

    /// What a study's records show before any clustering. Nothing, if there is no study.
    pub(crate) fn describe_records(&self) -> Result<Output> {
        self.cohort.as_ref().map_or_else(|| Ok(Output::default()), |cohort| cohort.describe())
    }

    /// The `use` of a case's algorithm.
    pub(crate) fn uses(&self, case: usize) -> &str {
        self.settings[self.outline.cases[case].algorithm][0].as_str().unwrap_or_default()
    }

    /// The seed of a run. It depends on the entries' names, never on their order or parameters.
    pub(crate) fn seed(&self, case: usize, repeat: usize) -> Seed {
        let dataset = &self.datasets[self.outline.cases[case].dataset];
        dataset.seed.derive("fit").derive(&self.outline.algorithm(case).name).nth(repeat)
    }
}

/// Refuses the metrics that need rows, where a dataset has none.
fn check_kinds(outline: &Outline, datasets: &[DatasetPlan], metrics: &[Metric], at: At) -> Result<()> {
    for (info, plan) in outline.datasets.iter().zip(datasets) {
        if let Some(metric) = metrics.iter().find(|metric| !takes(metric, plan.kind())) {
            return Err(at.key("metrics").blame(wrong_kind(
                &format!("`{}`", metric.name),
                &info.name,
                plan.kind(),
            )));
        }
    }
    Ok(())
}

fn check_name(experiment: &Experiment, at: At) -> Result<()> {
    let name = experiment.name.as_deref().unwrap_or("experiment");
    let is_unsafe = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    if name.trim_matches(['.', ' ']).is_empty() || name.contains(is_unsafe) {
        let error = Error::new(format!("`{}` cannot be the name of a results folder", name.escape_debug()));
        return Err(at
            .key("name")
            .blame(error.help("use letters, digits and dashes; `title` takes any text")));
    }
    Ok(())
}

fn time_limit(experiment: &Experiment, at: At) -> Result<Option<Duration>> {
    let parse = |text: &String| {
        let seconds =
            text.parse().ok().or_else(|| Some(text.parse::<jiff::SignedDuration>().ok()?.as_secs_f64()));
        seconds
            .filter(|&seconds| seconds > 0.0)
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .ok_or_else(|| {
                let error = Error::new(format!("`{text}` is not a length of time"))
                    .help("write it like `30s`, `10m` or `2h`");
                at.key("time_limit").blame(error)
            })
    };
    experiment.time_limit.as_ref().map(parse).transpose()
}

fn plan_datasets(
    experiment: &mut Experiment,
    registry: &Registry,
    cohort: Option<&Arc<dyn Cohort>>,
    variants: &[(usize, Variant)],
    checker: &mut Checker,
    at: At,
) -> Result<Vec<(DatasetInfo, DatasetPlan)>> {
    let written = std::mem::take(&mut experiment.datasets);
    let mut loader = Loader::new(experiment, registry, cohort);
    let (mut specs, mut planned, mut names, mut faults) =
        (Vec::new(), Vec::new(), IndexSet::new(), Vec::new());
    if written.is_empty() {
        faults.push(at.blame(
            Error::new("there are no `datasets`").help("add one, such as `datasets: [{use: balance-scale}]`"),
        ));
    }
    for (index, spec) in written.iter().enumerate() {
        let at = at.item(index);
        let expanded = super::suites::expand(spec).map_err(|error| faults.push(at.key("file").blame(error)));
        // An entry that failed to expand is kept, so that `check_names` sees its missing file.
        specs.extend(expanded.is_err().then(|| spec.clone()));
        for mut spec in expanded.unwrap_or_default() {
            let name = name_of(&spec).unwrap_or_default();
            // `random` takes anything, but it never looks at the rows, and so is no reason to read categories.
            let has_say = |spec: &AlgorithmSpec| spec.runs_on(&name) && spec.uses != "random";
            let mut own =
                variants.iter().filter(|(entry, _)| has_say(&experiment.algorithms[*entry])).peekable();
            let takes_categories =
                own.peek().is_some() && own.all(|(_, it)| it.algorithm.takes(&InputKind::Mixed(vec![true])));
            match loader.plan(&mut spec, takes_categories, checker, at) {
                Ok(points) => planned.extend(points),
                Err(fault) => faults.push(fault),
            }
            faults.extend(
                spec.name.as_ref().and_then(|name| add_unique(&mut names, "datasets", name, at).err()),
            );
            specs.push(spec);
        }
    }
    experiment.datasets = specs;
    Error::gather(faults).map(|()| planned)
}

/// The algorithms of an experiment at each grid point, ready to fit. No data is read.
pub fn algorithms_of(
    source: &Source,
    registry: &Registry,
) -> Result<Vec<(AlgorithmInfo, Box<dyn Algorithm>)>> {
    let variants = plan_algorithms(
        &mut source.experiment()?,
        registry,
        &mut Checker::new(source.folder()),
        source.at().key("algorithms"),
    )?;
    Ok(variants.into_iter().map(|(_, variant)| (variant.info, variant.algorithm)).collect())
}

/// Each algorithm at each grid point, with the position of its entry.
fn plan_algorithms(
    experiment: &mut Experiment,
    registry: &Registry,
    checker: &mut Checker,
    at: At,
) -> Result<Vec<(usize, Variant)>> {
    let (mut planned, mut names, mut faults) = (Vec::new(), IndexSet::new(), Vec::new());
    if experiment.algorithms.is_empty() {
        faults.push(at.blame(
            Error::new("there are no `algorithms`").help("add one, such as `algorithms: [{use: kmeans}]`"),
        ));
    }
    for (index, spec) in experiment.algorithms.iter_mut().enumerate() {
        let name = spec.name.get_or_insert_with(|| spec.uses.clone());
        faults.extend(add_unique(&mut names, "algorithms", name, at.item(index)).err());
        match algorithms::plan(spec, registry, checker, at.item(index)) {
            Ok(variants) => planned.extend(variants.into_iter().map(|variant| (index, variant))),
            Err(fault) => faults.push(fault),
        }
    }
    Error::gather(faults).map(|()| planned)
}
