"""scikit-learn's k-means from given centres: tests/fixtures/kmeans.json."""

import numpy as np
from fixture import write
from sklearn.cluster import KMeans


def case(
    seed: int, rows: int, columns: int, k: int, *, max_iter: int = 300, tol: float = 0, stray: bool = False
) -> dict[str, object]:
    """Overlapping blobs. A stray centre has no rows at first, so its cluster must be refilled."""
    rng = np.random.default_rng(seed)
    points = (
        rng.uniform(-3, 3, (k, columns))[rng.integers(k, size=rows)] + rng.normal(size=(rows, columns))
    ).round(4)
    centers = points[:k].copy()
    if stray:
        centers[1] = 1000
    model = KMeans(k, init=centers, n_init=1, max_iter=max_iter, tol=tol, algorithm="lloyd").fit(points)
    return {
        "points": points.tolist(),
        "centers": centers.tolist(),
        "max_iter": max_iter,
        "tol": tol,
        "labels": model.labels_.tolist(),
        "sse": model.inertia_,
    }


if __name__ == "__main__":
    cases = [
        case(1, 300, 2, 6),
        case(2, 100, 1, 3),
        case(3, 90, 11, 9),
        case(4, 150, 3, 5, max_iter=2),
        case(5, 200, 2, 7, tol=1e-2),
        case(6, 120, 2, 4, stray=True),
    ]
    write("kmeans", {"cases": cases})
