//! An experiment's runs, in memory and in their files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Details, Files, Manifest, Run, Status, migrate, runs_csv};
use crate::exhibit::Section;
use crate::experiment::{Claim, Experiment, Outline, Part, Source};
use crate::stats::Variation;
use crate::{Error, Result};

/// An experiment's runs: everything that a report is made from.
#[derive(Debug, Clone, PartialEq)]
pub struct Results {
    /// What ran, and where.
    pub(crate) manifest: Manifest,
    /// The experiment, with every default filled in.
    pub(crate) experiment: Experiment,
    /// Its claims, checked.
    pub(crate) claims: Vec<Claim>,
    /// The runs, by case and then by repeat.
    pub(crate) runs: Vec<Run>,
    /// What the study's records show before any clustering.
    pub(crate) study: Vec<Section>,
}

/// `details.json`: what the report needs beyond `runs.csv`.
#[derive(Default, Serialize, Deserialize)]
struct DetailsFile {
    study: Vec<Section>,
    /// As (case, repeat, details), for the runs that have any.
    runs: Vec<(usize, usize, Details)>,
}

impl Results {
    /// The name of the file that holds the experiment.
    pub(crate) const EXPERIMENT_FILE: &str = "experiment.yaml";
    const DETAILS_FILE: &str = "details.json";

    /// `path` if it is a results folder, or else the results folders in it, by name.
    pub(crate) fn folders(path: &Path) -> Result<Vec<PathBuf>> {
        let is_results = |folder: &Path| folder.join(Manifest::FILE).exists() || Manifest::is_awaited(folder);
        let entries = path.read_dir().map_err(|cause| Error::io("read", path, cause))?;
        let mut within: Vec<PathBuf> =
            entries.flatten().map(|it| it.path()).filter(|it| is_results(it)).collect();
        // The folders of a history report and of `--features-only` have a manifest but no runs, and are left
        // out.
        within
            .retain(|folder| !Manifest::read(folder).is_ok_and(|it| it.finished.is_some() && !it.has_runs()));
        within.sort();
        Ok(if is_results(path) || within.is_empty() { vec![path.to_owned()] } else { within })
    }

    /// Reads the results in `folder`. It needs neither their data nor their algorithms.
    ///
    /// # Errors
    /// If it holds no finished results, or those of a later release.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let mut manifest = Manifest::read(folder)?;
        if !manifest.has_runs() || manifest.finished.is_none() {
            return Err(Manifest::unfinished(folder));
        }
        let path = folder.join(Self::EXPERIMENT_FILE);
        let mut experiment = Source::read(&path)?.experiment()?;
        if manifest.format == 1 {
            migrate::from_format_1(&mut manifest, &experiment);
        }
        if manifest.format < 3 {
            migrate::auto_to_elbow(&mut manifest, &mut experiment);
        }
        let mut results = Self {
            claims: Claim::all(&experiment).map_err(|error| error.in_file(&path))?,
            runs: runs_csv::read(folder, &manifest.outline)?,
            manifest,
            experiment,
            study: Vec::new(),
        };
        let path = folder.join(Self::DETAILS_FILE);
        // Reference results leave the details out, and can still be verified and compared.
        if path.exists() {
            let bytes = std::fs::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
            let file: serde_json::Result<DetailsFile> = match results.manifest.format {
                3.. => serde_json::from_slice(&bytes),
                _ => serde_json::from_slice(&bytes).map(migrate::details).and_then(serde_json::from_value),
            };
            let file = file.map_err(|cause| Error::io("read", &path, cause))?;
            results.study = file.study;
            for (case, repeat, details) in file.runs {
                if let Ok(position) =
                    results.runs.binary_search_by_key(&(case, repeat), |run| (run.case, run.repeat))
                {
                    results.runs[position].details = details;
                }
            }
        }
        Ok(results)
    }

    /// The files from which [`Self::open`] reads the runs again.
    pub(crate) fn files(&self) -> Files {
        let detailed = self.runs.iter().filter(|run| run.details != Details::default());
        let runs = detailed.map(|run| (run.case, run.repeat, run.details.clone())).collect();
        let details = serde_json::to_vec(&DetailsFile { study: self.study.clone(), runs })
            .expect("details are plain data");
        let mut files = runs_csv::write(&self.runs, self.outline());
        files.push((Self::DETAILS_FILE.to_owned(), details));
        files
    }

    /// What ran.
    pub(crate) fn outline(&self) -> &Outline {
        &self.manifest.outline
    }

    /// The runs of one case, by repeat.
    pub(crate) fn runs_of(&self, case: usize) -> &[Run] {
        &self.runs[self.runs.partition_point(|run| run.case < case)
            ..self.runs.partition_point(|run| run.case <= case)]
    }

    /// The values of a measure in those runs of a case that have one.
    pub(crate) fn values(&self, case: usize, measure: &str, part: Part) -> Vec<f64> {
        self.runs_of(case).iter().filter_map(|run| run.value(self.outline(), measure, part)).collect()
    }

    /// Whether a case's result is exact, is known for only one order of the rows, or varies between runs.
    pub(crate) fn variation(&self, case: usize) -> Variation {
        let (outline, runs) = (self.outline(), self.runs_of(case));
        let is_alike =
            |run: &Run| run.status == Status::Ok && run.parts[0].labels_hash == runs[0].parts[0].labels_hash;
        let was_tried = outline.tries_row_orders(case)
            || runs.first().is_some_and(|it| it.details.order_matters == Some(false));
        match outline.is_deterministic(case) && runs.iter().all(is_alike) {
            true if was_tried => Variation::Exact,
            true if !outline.dataset(case).shuffled => Variation::OneOrder,
            _ => Variation::Random,
        }
    }

    /// Whether any run failed or reached the time limit.
    pub fn has_failures(&self) -> bool {
        self.runs.iter().any(Run::is_failure)
    }
}
