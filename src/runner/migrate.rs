//! Opens results of earlier formats as those of the present one. Their files stay as they are.

use serde_json::{Value, json};

use super::Manifest;
use crate::experiment::Experiment;
use crate::metrics::facts;
use crate::structure::{K, Rule};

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

/// Before format 3, `k: auto` meant the elbow.
pub(super) fn auto_to_elbow(manifest: &mut Manifest, experiment: &mut Experiment) {
    let of_cases = manifest.outline.cases.iter_mut().flat_map(|case| &mut case.k);
    let of_datasets = experiment.datasets.iter_mut().flat_map(|spec| &mut spec.k);
    let of_algorithms = experiment.algorithms.iter_mut().flat_map(|spec| &mut spec.k);
    for k in of_cases.chain(of_datasets).chain(of_algorithms).filter(|k| **k == K::By(Rule::Auto)) {
        *k = K::By(Rule::Elbow);
    }
}

/// The `details.json` of a format before 3, in which a choice of k named no rule, and a picture had a dot for each row.
pub(super) fn details(mut file: Value) -> Value {
    let runs = file.get_mut("runs").and_then(Value::as_array_mut).into_iter().flatten();
    for details in runs.filter_map(|run| run.get_mut(2)?.as_object_mut()) {
        let k = details.get("chosen_k").cloned().unwrap_or_default();
        if let Some(Value::Object(choice)) = details.get_mut("k_choice") {
            choice.extend([("rule".to_owned(), json!(Rule::Elbow)), ("k".to_owned(), k)]);
        }
        if let Some(Value::Object(groups)) = details.get_mut("groups") {
            let structure = groups.get("structure").unwrap_or(&Value::Null);
            let picture =
                json!({ "dots": structure["view"], "rows_per_dot": 1, "shares": structure["view_shares"] });
            groups.insert("picture".to_owned(), picture);
        }
    }
    file
}
