//! What arithmetic says of the built-in metrics, and which of them papers call by one name.

use super::{AREAS, BUILT_IN, Metric};

/// Metrics that go by one name in papers, each with the words that tell it from the others.
const CONVENTIONS: [&[(&str, &str)]; 5] = [
    &[
        ("nmi", "NMI over the mean entropy"),
        ("nmi-max", "NMI over the larger entropy"),
        ("nmi-geometric", "NMI over the geometric mean of the entropies"),
    ],
    &[
        ("ami", "AMI over the mean entropy"),
        ("ami-max", "AMI over the larger entropy"),
        ("ami-geometric", "AMI over the geometric mean of the entropies"),
    ],
    &[
        ("silhouette", "the silhouette without noise"),
        ("silhouette-with-noise", "noise as a cluster in the silhouette"),
    ],
    &[("accuracy", "accuracy under a one-to-one matching"), ("purity", "accuracy as purity")],
    &[("f1", "the F-measure of matched classes"), ("pair-f1", "the F-measure of pairs")],
];

/// The range of a number of which nothing is known.
pub const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// The built-in metric of this name.
pub fn built_in(name: &str) -> Option<&'static Metric> {
    BUILT_IN.iter().chain(&AREAS).find(|metric| metric.name == name)
}

/// The other conventions of the metric `name`, each with its words.
pub fn conventions(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let family = CONVENTIONS.into_iter().find(|family| family.iter().any(|(own, _)| *own == name));
    family.into_iter().flatten().copied().filter(move |(other, _)| *other != name)
}

/// The least and the greatest value of the built-in metric `name`.
pub fn range(name: &str) -> (f64, f64) {
    match name {
        "dbi" | "ch" | "sse" | "mahalanobis" | "distance-sum" | "dunn" | "centroid-index" => {
            (0.0, f64::INFINITY)
        }
        "silhouette" | "silhouette-with-noise" | "ari" | "nca" => (-1.0, 1.0),
        "ami" | "ami-max" | "ami-geometric" => (f64::NEG_INFINITY, 1.0),
        "relative-sse" | "accuracy" | "purity" | "f1" | "pair-f1" | "rand" | "fowlkes-mallows" | "nmi"
        | "nmi-max" | "nmi-geometric" | "homogeneity" | "completeness" | "v-measure" | "pr-area"
        | "ar-area" => (0.0, 1.0),
        _ => UNBOUNDED,
    }
}

/// Whether a built-in `metric` needs rows of measurements, and not only their labels and the distances between them.
pub fn needs_measurements(metric: &Metric) -> bool {
    match metric.needs_truth {
        true => ["centroid-index", "pr-area", "ar-area"].contains(&metric.name),
        false => !["silhouette", "silhouette-with-noise", "dunn"].contains(&metric.name),
    }
}

/// Whether the built-in metric `name` is a sum over the rows that are in clusters.
pub fn is_sum(name: &str) -> bool {
    ["sse", "distance-sum", "mahalanobis"].contains(&name)
}

/// Whether the built-in metric `name` is what some algorithms minimise.
pub fn is_objective(name: &str) -> bool {
    is_sum(name) || name == "relative-sse"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_metric_has_a_range_and_every_convention_a_metric() {
        for metric in BUILT_IN.iter().chain(&AREAS) {
            assert_ne!(range(metric.name), UNBOUNDED, "{}", metric.name);
        }
        for (name, _) in CONVENTIONS.concat() {
            assert!(built_in(name).is_some(), "{name}");
        }
    }
}
