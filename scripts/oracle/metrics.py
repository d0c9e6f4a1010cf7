"""Writes tests/fixtures/metrics.json: each metric of clusterings with ties, singletons and noise.

Values are scikit-learn's where it has the metric, genieclust's for `nca` where it allows the table's shape,
and otherwise put together from scipy's distances and assignment solver.
"""

from collections.abc import Iterator

import fixture
import numpy as np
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


def internal(points: Floats, labels: Labels) -> dict[str, float]:
    precision = np.linalg.pinv(np.atleast_2d(np.cov(points.T)))
    points, labels = points[labels >= 0], labels[labels >= 0]
    clusters = [points[labels == label] for label in np.unique(labels)]

    def to_means(metric: str, **options: Floats) -> float:
        return float(sum(cdist(rows, [rows.mean(axis=0)], metric, **options).sum() for rows in clusters))

    return {
        "dbi": metrics.davies_bouldin_score(points, labels),
        "ch": metrics.calinski_harabasz_score(points, labels),
        "silhouette": metrics.silhouette_score(cdist(points, points), labels, metric="precomputed"),
        "sse": to_means("sqeuclidean"),
        "relative-sse": to_means("sqeuclidean") / float(points.var(axis=0).sum() * len(points)),
        "mahalanobis": to_means("mahalanobis", VI=precision),
        "distance-sum": to_means("euclidean"),
    }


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
        "nmi": metrics.normalized_mutual_info_score(truth, labels),
        "ami": metrics.adjusted_mutual_info_score(truth, labels),
        "nca": nca,
    }


def main() -> None:
    small = [
        {
            "name": name,
            "points": points.tolist(),
            "labels": labels.tolist(),
            "truth": truth.tolist(),
            "scores": internal(points, labels) | external(labels, truth),
        }
        for name, points, labels, truth in cases()
    ]
    # Too large to store, so the test makes the same labels.
    rows = np.arange(200_000)
    large = external(np.where(rows % 7 < 2, rows // 11 % 5, rows % 3), rows % 3)
    fixture.write("metrics", {"small": small, "large": [large]})


if __name__ == "__main__":
    main()
