"""Writes tests/fixtures/metrics.json: each metric of clusterings with ties, singletons and noise.

Values are scikit-learn's where it has the metric, genieclust's for `dunn` and for `nca` where it allows the
table's shape, and otherwise put together from scipy's distances and assignment solver. A score that
docs/metrics.md calls undefined is null.
"""

from collections.abc import Iterator

import fixture
import numpy as np
from genieclust.cluster_validity import generalised_dunn_index
from genieclust.compare_partitions import normalized_clustering_accuracy
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn import metrics

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]


def cases() -> Iterator[tuple[str, Floats, Labels, Labels]]:
    rng = np.random.default_rng(2)

    def blobs(rows: int, columns: int, k: int) -> tuple[Floats, Labels, Labels]:
        truth = rng.integers(0, k, rows)
        points = (rng.normal(0, 2, (k, columns))[truth] + rng.normal(size=(rows, columns))).round(2)
        labels = np.where(rng.random(rows) < 0.3, rng.integers(0, k, rows), rng.permutation(k)[truth])
        return points, labels, truth

    def with_noise(labels: Labels) -> Labels:
        return np.where(rng.random(len(labels)) < 0.2, -1, labels)

    yield "blobs", *blobs(150, 3, 4)
    yield "one column", *blobs(40, 1, 2)
    yield "wide", *blobs(45, 11, 3)
    yield "many clusters", *blobs(120, 2, 17)

    points, labels, truth = blobs(60, 2, 3)
    yield "perfect", points, (truth + 1) % 3, truth
    yield "tied rows", (points / 2).round(), labels, truth
    yield "singletons", points, np.concatenate([[3, 4, 5], labels[3:]]), truth
    yield "fewer clusters than classes", points, labels % 2, truth
    yield "gaps in the labels", points, labels * 1_000_003 + 5, truth * 7
    yield "noise", points, with_noise(labels), truth
    yield "noise in both", points, with_noise(labels), with_noise(truth)
    yield "a class of noise", points, np.where(truth == 0, -1, labels), truth
    yield "one class", points, labels, np.zeros_like(truth)
    yield "a constant column", np.column_stack([points, np.full(60, 2.0)]), labels, truth

    zeros, each = np.zeros_like(truth), np.arange(60)
    yield "one cluster", points, zeros, truth
    yield "one cluster and one class", points, zeros, zeros
    yield "one cluster and noise", points, with_noise(zeros), truth
    yield "only noise", points, zeros - 1, truth
    yield "one row of noise", points, np.concatenate([[-1], labels[1:]]), truth
    yield "a cluster for each row", points, each, truth
    yield "a cluster for each row but noise", points, with_noise(each), truth
    yield "a class for each row", points, labels, each
    yield "a cluster and a class for each row", points[:2], each[:2], each[:2]
    yield "one row", points[:1], zeros[:1], zeros[:1]
    yield "split classes", points, truth * 2 + each % 2, truth
    yield "merged classes", points, truth // 2, truth
    # Cluster 0 has two rows of either class, and cluster 1 one of either: both matchings get three right.
    tied = np.array([0, 0, 0, 0, 1, 1, -1, -1]), np.array([0, 0, 1, 1, 0, 1, 1, 1])
    yield "tied matchings", points[:8], *tied
    yield "tied matchings, renumbered", points[:8], tied[0], 1 - tied[1]
    yield "most rows against most F1", points[:10], np.array([0] * 9 + [1]), np.array([0] * 6 + [1] * 3 + [0])


def is_real_partition(labels: Labels) -> bool:
    return 1 < len(np.unique(labels)) < len(labels)


def silhouette(points: Floats, labels: Labels) -> float | None:
    if not is_real_partition(labels):
        return None
    return float(metrics.silhouette_score(cdist(points, points), labels, metric="precomputed"))


def dunn(points: Floats, labels: Labels) -> float:
    return float(generalised_dunn_index(points, np.unique(labels, return_inverse=True)[1], 1, 1))


def internal(points: Floats, labels: Labels) -> dict[str, float | None]:
    precision = np.linalg.pinv(np.atleast_2d(np.cov(points.T, ddof=int(len(points) > 1))))
    with_noise = silhouette(points, labels)
    points, labels = points[labels >= 0], labels[labels >= 0]
    clusters = [points[labels == label] for label in np.unique(labels)]

    def to_means(metric: str, **options: Floats) -> float | None:
        sums = [cdist(rows, [rows.mean(axis=0)], metric, **options).sum() for rows in clusters]
        return float(sum(sums)) if clusters else None

    sse, is_real = to_means("sqeuclidean"), is_real_partition(labels)
    total = float(points.var(axis=0).sum() * len(points)) if clusters else 0
    return {
        "dbi": metrics.davies_bouldin_score(points, labels) if is_real else None,
        "ch": metrics.calinski_harabasz_score(points, labels) if is_real else None,
        "silhouette": silhouette(points, labels),
        "silhouette-with-noise": with_noise,
        "dunn": dunn(points, labels) if is_real else None,
        "sse": sse,
        "relative-sse": sse / total if sse is not None and total else None,
        "mahalanobis": to_means("mahalanobis", VI=precision),
        "distance-sum": to_means("euclidean"),
    }


def centroid_index(points: Floats, labels: Labels, truth: Labels) -> int | None:
    def means(groups: Labels) -> list[list[float]]:
        groups = np.where(truth >= 0, groups, -1)
        return sorted(points[groups == it].mean(axis=0).tolist() for it in np.unique(groups[groups >= 0]))

    if not means(labels):
        return None
    distances = cdist(means(labels), means(truth))
    return max(len(it.T) - len(np.unique(it.argmin(axis=1))) for it in (distances, distances.T))


def macro_f1(labels: Labels, truth: Labels) -> float:
    classes, clusters = np.unique(truth), np.unique(labels)
    table = metrics.cluster.contingency_matrix(truth, labels)
    f1 = 2 * table / np.add.outer(table.sum(axis=1), table.sum(axis=0))
    # The F1 of all classes is worth less than one row, so it only breaks ties.
    weights = (table + f1 / (len(classes) + 1))[:, clusters >= 0]
    predicted = np.full_like(truth, -1)
    for row, column in zip(*linear_sum_assignment(weights, maximize=True), strict=True):
        predicted[labels == clusters[clusters >= 0][column]] = classes[row]
    return float(metrics.f1_score(truth, predicted, labels=classes, average="macro", zero_division=0))


def pair_f1(labels: Labels, truth: Labels) -> float:
    pairs = metrics.pair_confusion_matrix(truth, labels).ravel()
    if not pairs.any():
        return 0
    return float(metrics.f1_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=pairs, zero_division=0))


def external(labels: Labels, truth: Labels) -> dict[str, float | None]:
    labels, truth = labels[truth >= 0], truth[truth >= 0]
    with_noise = metrics.cluster.contingency_matrix(truth, labels)
    table = with_noise[:, np.unique(labels) >= 0]
    shares = table / with_noise.sum(axis=1, keepdims=True)

    def matched(weights: Floats) -> float:
        return float(weights[linear_sum_assignment(weights, maximize=True)].sum())

    if len(table) == 1:
        nca = None
    elif with_noise.shape == table.shape == table.T.shape:
        nca = normalized_clustering_accuracy(
            *(np.unique(it, return_inverse=True)[1] for it in (truth, labels))
        )
    else:
        nca = (matched(shares) - 1) / (len(table) - 1)
    return {
        "accuracy": matched(table) / len(truth),
        "purity": table.max(axis=0).sum() / len(truth),
        "ari": metrics.adjusted_rand_score(truth, labels),
        "nca": nca,
        "f1": macro_f1(labels, truth),
        "rand": metrics.rand_score(truth, labels),
        "fowlkes-mallows": metrics.fowlkes_mallows_score(truth, labels),
        "pair-f1": pair_f1(labels, truth),
        "homogeneity": metrics.homogeneity_score(truth, labels),
        "completeness": metrics.completeness_score(truth, labels),
        "v-measure": metrics.v_measure_score(truth, labels),
    } | {
        name + suffix: score(truth, labels, average_method=average)
        for name, score in [
            ("nmi", metrics.normalized_mutual_info_score),
            ("ami", metrics.adjusted_mutual_info_score),
        ]
        for suffix, average in [("", "arithmetic"), ("-max", "max"), ("-geometric", "geometric")]
    }


def main() -> None:
    small = [
        {
            "name": name,
            "points": points.tolist(),
            "labels": labels.tolist(),
            "truth": truth.tolist(),
            "scores": internal(points, labels)
            | external(labels, truth)
            | {"centroid-index": centroid_index(points, labels, truth)},
        }
        for name, points, labels, truth in cases()
    ]
    # Too large to store, so the test makes the same labels.
    rows = np.arange(200_000)
    large = external(np.where(rows % 7 < 2, rows // 11 % 5, rows % 3), rows % 3)
    fixture.write("metrics", {"small": small, "large": [large]})


if __name__ == "__main__":
    main()
