"""Writes tests/fixtures/dbscan.json from scikit-learn, and hierarchical.json from scipy. No distances tie."""

from collections.abc import Iterator

import fixture
import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN

Floats = NDArray[np.float64]
DISTANCES = ["euclidean", "manhattan", "chebyshev", "cosine", "mahalanobis"]
ANY_DISTANCE = ["single", "complete", "average", "weighted"]
EUCLIDEAN_ONLY = ["ward", "centroid", "median"]


def blobs(rows: int, columns: int) -> Floats:
    rng = np.random.default_rng(rows)
    means = rng.normal(0, 4, (4, columns))
    return (means[rng.integers(4, size=rows)] + rng.normal(size=(rows, columns))).round(7)


def distances(points: Floats, name: str) -> Floats:
    return np.asarray(pdist(points, "cityblock" if name == "manhattan" else name))


def dbscan_cases(points: Floats) -> Iterator[dict[str, object]]:
    for distance in DISTANCES:
        pairs = distances(points, distance)
        for share, min_points in [(0.01, 1), (0.02, 5), (0.06, 12)]:
            eps = float(f"{np.quantile(pairs, share):.3g}")
            found = DBSCAN(eps, min_samples=min_points, metric="precomputed").fit(squareform(pairs))
            yield {
                "with": {"eps": eps, "min_points": min_points, "distance": distance},
                "labels": found.labels_.tolist(),
                "cores": found.core_sample_indices_.tolist(),
            }


def cut(merges: Floats, k: int) -> list[int]:
    """Undoes scipy's last k - 1 merges. Its own cuts go by height, which fails where heights fall."""
    rows = len(merges) + 1
    nodes = np.arange(rows)
    for made, pair in enumerate(merges[: rows - k, :2]):
        nodes[np.isin(nodes, pair)] = rows + made
    numbers: dict[int, int] = {}
    return [numbers.setdefault(node, len(numbers)) for node in nodes.tolist()]


def linkage_cases(points: Floats) -> Iterator[dict[str, object]]:
    for distance in DISTANCES:
        for method in ANY_DISTANCE + (EUCLIDEAN_ONLY if distance in ("euclidean", "mahalanobis") else []):
            merges = linkage(distances(points, distance), method)
            yield {
                "with": {"linkage": method, "distance": distance},
                "heights": [float(f"{height:.10g}") for height in merges[:, 2]],
                "cuts": [cut(merges, k) for k in (3, 11)],
            }


if __name__ == "__main__":
    many, few = blobs(200, 3), blobs(110, 3)
    fixture.write("dbscan", {"rows": many.tolist(), "cases": list(dbscan_cases(many))})
    fixture.write("hierarchical", {"rows": few.tolist(), "cases": list(linkage_cases(few))})
