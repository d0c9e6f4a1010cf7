//! Opens results of earlier formats as those of the present one. Their files stay as they are.

use super::Manifest;
use crate::experiment::Experiment;
use crate::metrics::facts;

/// The metrics that were built in. One of any other name was a user's own.
const METRICS_OF_FORMAT_1: &str = "dbi ch silhouette sse relative-sse mahalanobis distance-sum accuracy purity ari nmi ami nca pr-area ar-area";

/// Fills in what format 1 did not record.
pub(super) fn from_format_1(manifest: &mut Manifest, experiment: &Experiment) {
    if manifest.has_clean_timings() {
        manifest.timed_alone = (0..manifest.outline.cases.len()).collect();
    }
    let outline = &mut manifest.outline;
    for case in &mut outline.cases {
        case.repeats = outline.datasets[case.dataset].repeats.given().unwrap_or(1);
    }
    for dataset in &mut outline.datasets {
        let entry = experiment.datasets.iter().find(|spec| spec.name.as_ref() == Some(&dataset.name));
        let varied = dataset.point.0.get("shuffle").map(|word| word.eq_ignore_ascii_case("true"));
        dataset.shuffled = varied.or(entry.and_then(|spec| spec.shuffle)).unwrap_or(experiment.shuffle);
    }
    for metric in &mut outline.metrics {
        let own = facts::built_in(&metric.name)
            .filter(|own| METRICS_OF_FORMAT_1.split(' ').any(|name| name == own.name));
        (metric.about, metric.custom) = (own.map_or("", |own| own.about).to_owned(), own.is_none());
    }
}
