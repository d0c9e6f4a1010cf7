//! Opens results of earlier formats as those of the present one. Their files stay as they are.

use super::Manifest;
use crate::Result;
use crate::experiment::spec::Unit;
use crate::experiment::{Claim, Experiment};
use crate::metrics::facts;

/// Fills in what format 1 did not record.
pub(super) fn from_format_1(manifest: &mut Manifest, experiment: &mut Experiment) -> Result<()> {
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
        let own = facts::built_in(&metric.name);
        (metric.about, metric.custom) = (own.map_or("", |own| own.about).to_owned(), own.is_none());
    }
    // It took a percentage without its sign, which is now refused.
    for claim in Claim::all(experiment)? {
        let Some((subject, value)) = claim.score() else { continue };
        if subject
            .metrics
            .iter()
            .filter_map(|name| outline.measure(name).ok())
            .any(|it| value.lacks_unit(&it))
        {
            experiment.claims[claim.entry].unit = Some(Unit::Percent);
        }
    }
    Ok(())
}
