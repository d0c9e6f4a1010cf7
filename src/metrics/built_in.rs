//! The name and definition of each metric.

use super::centroid_index::centroid_index;
use super::information::{self, Average};
use super::{Better, Metric, external, internal, pairs};

/// Every metric that recluster has.
pub const BUILT_IN: &[Metric] = &[
    Metric {
        name: "dbi",
        about: "Davies–Bouldin index, with a cluster's spread as the mean Euclidean distance to its mean, \
                leaving noise out",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::dbi,
    },
    Metric {
        name: "ch",
        about: "Calinski–Harabasz index: scatter between clusters over k − 1, divided by scatter within \
                them over n − k, leaving noise out",
        better: Better::Higher,
        needs_truth: false,
        is_share: false,
        score: internal::ch,
    },
    Metric {
        name: "silhouette",
        about: "Mean silhouette of the rows by Euclidean distance, with 0 for a row alone in its cluster, \
                leaving noise out",
        better: Better::Higher,
        needs_truth: false,
        is_share: false,
        score: internal::silhouette,
    },
    Metric {
        name: "silhouette-with-noise",
        about: "Mean silhouette of the rows by Euclidean distance, with 0 for a row alone in its cluster, \
                and noise as one more cluster",
        better: Better::Higher,
        needs_truth: false,
        is_share: false,
        score: internal::silhouette_with_noise,
    },
    Metric {
        name: "dunn",
        about: "Dunn index: the least Euclidean distance between rows of different clusters over the \
                largest within one, leaving noise out",
        better: Better::Higher,
        needs_truth: false,
        is_share: false,
        score: internal::dunn,
    },
    Metric {
        name: "sse",
        about: "Sum over the rows of the squared Euclidean distance to their cluster's mean, leaving \
                noise out",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::sse,
    },
    Metric {
        name: "relative-sse",
        about: "Sum of squared distances to the cluster means over that to the overall mean, leaving \
                noise out",
        better: Better::Lower,
        needs_truth: false,
        is_share: true,
        score: internal::relative_sse,
    },
    Metric {
        name: "mahalanobis",
        about: "Sum of Mahalanobis distances to the cluster means, leaving noise out, under the sample \
                covariance of all rows",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::mahalanobis,
    },
    Metric {
        name: "distance-sum",
        about: "Sum of Euclidean distances to the centres returned, or else to the cluster means, leaving \
                noise out",
        better: Better::Lower,
        needs_truth: false,
        is_share: false,
        score: internal::distance_sum,
    },
    Metric {
        name: "accuracy",
        about: "Share of rows right under the best one-to-one matching of clusters to classes, with noise \
                as wrong",
        better: Better::Higher,
        needs_truth: true,
        is_share: true,
        score: external::accuracy,
    },
    Metric {
        name: "purity",
        about: "Share of rows in the commonest class of their cluster, with noise as wrong",
        better: Better::Higher,
        needs_truth: true,
        is_share: true,
        score: external::purity,
    },
    Metric {
        name: "f1",
        about: "Unweighted mean F1 of the classes under the one-to-one matching with the most rows right, \
                with noise as wrong",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: external::f1,
    },
    Metric {
        name: "nca",
        about: "Normalised clustering accuracy: (sum of recalls − 1) / (classes − 1) under the best \
                one-to-one matching, with noise as wrong",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: external::nca,
    },
    Metric {
        name: "ari",
        about: "Hubert and Arabie's adjusted Rand index, with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: pairs::ari,
    },
    Metric {
        name: "rand",
        about: "Rand index, not adjusted: the share of pairs of rows on which clusters and classes agree, \
                with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: pairs::rand,
    },
    Metric {
        name: "fowlkes-mallows",
        about: "Fowlkes–Mallows index: the geometric mean of precision and recall over pairs of rows, \
                with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: pairs::fowlkes_mallows,
    },
    Metric {
        name: "pair-f1",
        about: "Harmonic mean of precision and recall over pairs of rows, with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: pairs::f1,
    },
    Metric {
        name: "nmi",
        about: "Mutual information normalised by the arithmetic mean of the two entropies, with noise as \
                one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| information::nmi(clustering, Average::Arithmetic),
    },
    Metric {
        name: "nmi-max",
        about: "Mutual information normalised by the larger of the two entropies, with noise as one more \
                cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| information::nmi(clustering, Average::Max),
    },
    Metric {
        name: "nmi-geometric",
        about: "Mutual information normalised by the geometric mean of the two entropies, with noise as \
                one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| information::nmi(clustering, Average::Geometric),
    },
    Metric {
        name: "ami",
        about: "Mutual information adjusted for chance and normalised by the arithmetic mean of the two \
                entropies, with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| information::ami(clustering, Average::Arithmetic),
    },
    Metric {
        name: "ami-max",
        about: "Mutual information adjusted for chance and normalised by the larger of the two entropies, \
                with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| information::ami(clustering, Average::Max),
    },
    Metric {
        name: "ami-geometric",
        about: "Mutual information adjusted for chance and normalised by the geometric mean of the two \
                entropies, with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: |clustering| information::ami(clustering, Average::Geometric),
    },
    Metric {
        name: "homogeneity",
        about: "Mutual information over the entropy of the classes, with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: information::homogeneity,
    },
    Metric {
        name: "completeness",
        about: "Mutual information over the entropy of the clusters, with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: information::completeness,
    },
    Metric {
        name: "v-measure",
        about: "Harmonic mean of homogeneity and completeness (β = 1), with noise as one more cluster",
        better: Better::Higher,
        needs_truth: true,
        is_share: false,
        score: information::v_measure,
    },
    Metric {
        name: "centroid-index",
        about: "Fränti's centroid index: the class means that are no cluster mean's nearest, or the \
                reverse if those are more, with noise in no cluster",
        better: Better::Lower,
        needs_truth: true,
        is_share: false,
        score: centroid_index,
    },
];
