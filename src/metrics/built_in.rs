//! The name and definition of each metric.

use super::Better::{self, Higher, Lower};
use super::centroid_index::centroid_index;
use super::information::{self, Average};
use super::{Clustering, Metric, Undefined, external, internal, pairs};

/// Every metric that recluster has.
pub const BUILT_IN: &[Metric] = &[
    internal(
        "dbi",
        Lower,
        internal::dbi,
        "Davies–Bouldin index, with a cluster's spread as the mean Euclidean distance to its mean, \
                leaving noise out",
    ),
    internal(
        "ch",
        Higher,
        internal::ch,
        "Calinski–Harabasz index: scatter between clusters over k − 1, divided by scatter within \
                them over n − k, leaving noise out",
    ),
    internal(
        "silhouette",
        Higher,
        internal::silhouette,
        "Mean silhouette of the rows by Euclidean distance (or Gower's, or those given), with 0 for a \
                row alone in its cluster, leaving noise out",
    ),
    internal(
        "silhouette-with-noise",
        Higher,
        internal::silhouette_with_noise,
        "Mean silhouette of the rows by Euclidean distance (or Gower's, or those given), with 0 for a \
                row alone in its cluster, and noise as one more cluster",
    ),
    internal(
        "dunn",
        Higher,
        internal::dunn,
        "Dunn index: the least Euclidean distance (or Gower's, or given one) between rows of \
                different clusters over the largest within one, leaving noise out",
    ),
    internal(
        "sse",
        Lower,
        internal::sse,
        "Sum over the rows of the squared Euclidean distance to their cluster's mean, leaving \
                noise out",
    ),
    internal(
        "relative-sse",
        Lower,
        internal::relative_sse,
        "Sum of squared distances to the cluster means over that to the overall mean, leaving \
                noise out",
    )
    .into_share(),
    internal(
        "mahalanobis",
        Lower,
        internal::mahalanobis,
        "Sum of Mahalanobis distances to the cluster means, leaving noise out, under the sample \
                covariance of all rows",
    ),
    internal(
        "distance-sum",
        Lower,
        internal::distance_sum,
        "Sum of Euclidean distances to the centres returned, or else to the cluster means, leaving \
                noise out",
    ),
    external(
        "accuracy",
        external::accuracy,
        "Share of rows right under the best one-to-one matching of clusters to classes, with noise \
                as wrong",
    )
    .into_share(),
    external(
        "purity",
        external::purity,
        "Share of rows in the commonest class of their cluster, with noise as wrong",
    )
    .into_share(),
    external(
        "f1",
        external::f1,
        "Unweighted mean F1 of the classes under the one-to-one matching with the most rows right, \
                with noise as wrong",
    ),
    external(
        "nca",
        external::nca,
        "Normalised clustering accuracy: (sum of recalls − 1) / (classes − 1) under the best \
                one-to-one matching, with noise as wrong",
    ),
    external("ari", pairs::ari, "Hubert and Arabie's adjusted Rand index, with noise as one more cluster"),
    external(
        "rand",
        pairs::rand,
        "Rand index, not adjusted: the share of pairs of rows on which clusters and classes agree, \
                with noise as one more cluster",
    ),
    external(
        "fowlkes-mallows",
        pairs::fowlkes_mallows,
        "Fowlkes–Mallows index: the geometric mean of precision and recall over pairs of rows, \
                with noise as one more cluster",
    ),
    external(
        "pair-f1",
        pairs::f1,
        "Harmonic mean of precision and recall over pairs of rows, with noise as one more cluster",
    ),
    external(
        "nmi",
        |clustering| information::nmi(clustering, Average::Arithmetic),
        "Mutual information normalised by the arithmetic mean of the two entropies, with noise as \
                one more cluster",
    ),
    external(
        "nmi-max",
        |clustering| information::nmi(clustering, Average::Max),
        "Mutual information normalised by the larger of the two entropies, with noise as one more \
                cluster",
    ),
    external(
        "nmi-geometric",
        |clustering| information::nmi(clustering, Average::Geometric),
        "Mutual information normalised by the geometric mean of the two entropies, with noise as \
                one more cluster",
    ),
    external(
        "ami",
        |clustering| information::ami(clustering, Average::Arithmetic),
        "Mutual information adjusted for chance and normalised by the arithmetic mean of the two \
                entropies, with noise as one more cluster",
    ),
    external(
        "ami-max",
        |clustering| information::ami(clustering, Average::Max),
        "Mutual information adjusted for chance and normalised by the larger of the two entropies, \
                with noise as one more cluster",
    ),
    external(
        "ami-geometric",
        |clustering| information::ami(clustering, Average::Geometric),
        "Mutual information adjusted for chance and normalised by the geometric mean of the two \
                entropies, with noise as one more cluster",
    ),
    external(
        "homogeneity",
        information::homogeneity,
        "Mutual information over the entropy of the classes, with noise as one more cluster",
    ),
    external(
        "completeness",
        information::completeness,
        "Mutual information over the entropy of the clusters, with noise as one more cluster",
    ),
    external(
        "v-measure",
        information::v_measure,
        "Harmonic mean of homogeneity and completeness (β = 1), with noise as one more cluster",
    ),
    Metric {
        better: Lower,
        ..external(
            "centroid-index",
            centroid_index,
            "Fränti's centroid index: the class means that are no cluster mean's nearest, or the \
                reverse if those are more, with noise in no cluster",
        )
    },
];

type Score = fn(&Clustering) -> Result<f64, Undefined>;

/// An internal index, which needs no true classes.
const fn internal(name: &'static str, better: Better, score: Score, about: &'static str) -> Metric {
    Metric { name, about, better, needs_truth: false, is_share: false, score }
}

/// An external index, which rises as the clusters come to agree with the true classes.
pub(super) const fn external(name: &'static str, score: Score, about: &'static str) -> Metric {
    Metric { needs_truth: true, ..internal(name, Higher, score, about) }
}

impl Metric {
    const fn into_share(self) -> Self {
        Self { is_share: true, ..self }
    }
}
