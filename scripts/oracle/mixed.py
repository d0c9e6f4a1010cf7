"""Writes tests/fixtures/mixed.json: k-prototypes and k-modes from kmodes, Gower's distances from the gower
package, and what scipy and scikit-learn make of those distances."""

from collections.abc import Iterator
from itertools import combinations

import fixture
import numpy as np
from dbscan_and_linkage import ANY_DISTANCE, EUCLIDEAN_ONLY, Floats, cut
from gower import gower_matrix
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_score

IS_CATEGORICAL = np.array([False, True, False, True, True, True])
CATEGORICAL = np.flatnonzero(IS_CATEGORICAL).tolist()


def people(rows: int, seed: int) -> Floats:
    """Three groups that overlap. A fifth of the categories are drawn at random."""
    rng = np.random.default_rng(seed)
    group = np.arange(rows) % 3
    table = np.empty((rows, len(IS_CATEGORICAL)))
    table[:, 0] = rng.normal(10 + 3 * group, 1).round(4)
    table[:, 2] = rng.normal(20 + 4 * (group == 1), 2).round(4)
    for column, count in zip(CATEGORICAL, [3, 2, 5, 4], strict=True):
        table[:, column] = np.where(rng.random(rows) < 0.2, rng.integers(count, size=rows), group % count)
    return table


def prototypes(rows: Floats, new: Floats) -> Iterator[dict[str, object]]:
    for gamma in [None, 4.0]:
        found = KPrototypes(3, gamma=gamma, n_init=20, random_state=0).fit(rows, categorical=CATEGORICAL)
        yield {
            "with": {"gamma": gamma},
            "gamma": found.gamma,
            "cost": found.cost_,
            "labels": found.labels_.tolist() + found.predict(new, categorical=CATEGORICAL).tolist(),
        }


def linkages(matrix: Floats) -> Iterator[dict[str, object]]:
    for method in ANY_DISTANCE + EUCLIDEAN_ONLY:
        merges = linkage(squareform(matrix), method)
        for k in (3, 9):
            yield {"with": {"linkage": method}, "k": k, "height": merges[1 - k, 2], "labels": cut(merges, k)}


def densities(matrix: Floats) -> Iterator[dict[str, object]]:
    for eps, min_points in [(0.05, 1), (0.08, 4), (0.15, 6)]:
        found = DBSCAN(eps, min_samples=min_points, metric="precomputed").fit(matrix)
        yield {
            "with": {"eps": eps, "min_points": min_points},
            "cores": len(found.core_sample_indices_),
            "labels": found.labels_.tolist(),
        }


def medoids(matrix: Floats, k: int) -> dict[str, object]:
    """The best of all choices of k rows, and its indices."""
    best = min(combinations(range(len(matrix)), k), key=lambda rows: matrix[:, rows].min(axis=1).sum())
    labels = matrix[:, best].argmin(axis=1)
    together = labels[:, None] == labels
    return {
        "k": k,
        "cost": matrix[:, best].min(axis=1).sum(),
        "labels": labels.tolist(),
        "silhouette": silhouette_score(matrix, labels, metric="precomputed"),
        "dunn": matrix[~together].min() / matrix[together].max(),
    }


if __name__ == "__main__":
    rows, new = people(48, 1), people(12, 2)
    new[::3, 3] = -1
    # The package works in single precision.
    matrix = gower_matrix(rows, cat_features=IS_CATEGORICAL).astype(np.float64).round(7)
    modes = KModes(3, init="Huang", n_init=20, random_state=0).fit(rows[:, CATEGORICAL])
    fixture.write(
        "mixed",
        {
            "rows": rows.tolist(),
            "new": new.tolist(),
            "matrix": matrix.tolist(),
            "prototypes": list(prototypes(rows, new)),
            "modes": [{"cost": modes.cost_}],
            "linkages": list(linkages(matrix)),
            "densities": list(densities(matrix)),
            "medoids": [medoids(matrix, 3)],
        },
    )
