//! `recluster score`

use std::path::PathBuf;

use super::advice::advised;
use super::output::{say, tell};
use super::table_args::TableArgs;
use super::{Exit, progress};
use crate::catalog::Params;
use crate::data::{Categories, FileSource, InputKind, Labelled, ONLY_CATEGORIES, check_magnitude};
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::Registry;
use crate::input::Format;
use crate::metrics::{Clustering, Metric, facts};
use crate::numeric::Points;
use crate::report::terminal;
use crate::{Error, Result};

/// Score labels that were made elsewhere. Nothing is scaled
#[derive(clap::Args)]
pub struct Score {
    /// The table that was clustered
    data: PathBuf,
    /// The clusters, one a row or beside the identifiers. -1 is noise
    #[arg(long, value_name = "FILE")]
    labels: PathBuf,
    /// The true classes, one a row
    #[arg(long, value_name = "FILE", conflicts_with = "label")]
    truth: Option<PathBuf>,
    /// As --format, for the file of --labels
    #[arg(long, value_name = "KEY=VALUE")]
    labels_format: Vec<String>,
    /// As --format, for the file of --truth
    #[arg(long, value_name = "KEY=VALUE", requires = "truth")]
    truth_format: Vec<String>,
    /// The true class that means noise
    #[arg(long, value_name = "CLASS")]
    noise_label: Option<String>,
    /// The metrics. By default all that apply
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    metrics: Vec<String>,
    /// Print one JSON object, from metric to number or null
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
}

impl Score {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let find = |name: &String| Metric::find(&registry.metrics, name.trim());
        let mut metrics = Error::collect(self.metrics.iter().map(find))?;
        let TableArgs { id, label, columns, categories, distances, format } = self.table;
        let format = Format::from_pairs(&format)?;
        let labels = self.truth.into_iter().collect();
        let mut source = FileSource {
            path: self.data,
            id,
            label,
            labels,
            labels_format: Format::from_pairs(&self.truth_format)?,
            noise_label: self.noise_label,
            columns,
            categories: categories.map_or(Categories::Unwanted, Categories::Named),
            distances,
            format,
            ..FileSource::default()
        };
        let labels_format = Format::from_pairs(&self.labels_format)?;
        let Labelled { dataset, clusters } = match Labelled::read(&source, &self.labels, &labels_format) {
            Err(error) if error.brief().starts_with(ONLY_CATEGORIES) => {
                source.categories = Categories::Evident;
                Labelled::read(&source, &self.labels, &labels_format)?
            }
            read => read?,
        };
        dataset.notes.iter().for_each(|note| tell(format_args!("note: {}", advised(note))));

        let points = Points::of(&dataset.values);
        check_magnitude(points, "the table")
            .map_err(|error| error.in_file(&source.path).help("write them in other units"))?;
        let suits = |metric: &Metric| dataset.kind == InputKind::Rows || !facts::needs_measurements(metric);
        if let Some(metric) = metrics.iter().find(|metric| !suits(metric)) {
            return Err(Error::new(format!("`{}` cannot take {}", metric.name, dataset.kind.name()))
                .help("without `--metrics`, all that can are shown"));
        }
        let mut clustering = Clustering::new(dataset.kind.of(points), &clusters);
        if let Some(truth) = dataset.truths.first() {
            clustering = clustering.with_truth(&truth.labels);
        } else if let Some(metric) = metrics.iter().find(|metric| metric.needs_truth) {
            return Err(Error::new(format!("`{}` needs true classes", metric.name))
                .help("give `--truth FILE` or `--label COL`"));
        }
        if metrics.is_empty() {
            let has_truth = !dataset.truths.is_empty();
            metrics.extend(registry.metrics.iter().filter(|it| suits(it) && (has_truth || !it.needs_truth)));
        }
        let mut scores = Vec::new();
        for metric in &metrics {
            progress::begin(format!("scoring {} ({} of {})", metric.name, scores.len() + 1, metrics.len()));
            scores.push((metric, (metric.score)(&clustering)));
        }
        let noise = clusters.iter().filter(|&&label| label < 0).count();
        if noise > 0 {
            tell(format_args!(
                "note: {noise} of {} rows are noise, which the indices without labels leave out, except silhouette-with-noise.",
                clusters.len()
            ));
        }
        if self.json {
            for (metric, reason) in
                scores.iter().filter_map(|(metric, score)| Some((metric.name, score.err()?)))
            {
                tell(format_args!("note: no {metric}: {reason}."));
            }
            let object: Params =
                scores.iter().map(|(metric, score)| (metric.name.to_owned(), score.ok().into())).collect();
            return say(serde_json::Value::from(object)).map(|()| Exit::Done);
        }
        let row = |(metric, score): (&Metric, Result<f64, _>)| {
            let remark = score.map_or_else(
                |reason| format!("undefined: {reason}"),
                |_| format!("{} is better", metric.better.name()),
            );
            vec![metric.name.into(), Cell::from(score.ok()), remark.into()]
        };
        let title = format!("{} clusters of {} rows", clustering.sizes().len(), clusters.len());
        let table = Table::new(
            Heading::new("scores", title, ""),
            ["metric", "value", ""],
            scores.into_iter().map(row),
        );
        say(terminal::table(&table)).map(|()| Exit::Done)
    }
}
