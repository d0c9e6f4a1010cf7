"""DBSCAN with a given radius. The answer is the sum of squared distances to the clusters' means."""

from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from blobs import Blobs
from numpy.typing import NDArray
from row import Peer, Row, Trial

MIN_POINTS = 5


def sse(points: NDArray[Any], labels: NDArray[Any]) -> float:
    """Noise is left out."""
    points, labels = points[labels >= 0], labels[labels >= 0]
    sums = np.stack([np.bincount(labels, column) for column in points.T], axis=1)
    return float(((points - sums[labels] / np.bincount(labels)[labels, None]) ** 2).sum())


def estimator(module: str, eps: float, trial: Trial) -> float:
    points = trial.load("points")
    model = import_module(module).DBSCAN(eps, min_samples=MIN_POINTS, n_jobs=trial.threads)
    with trial.timed():
        model.fit(points)
    return sse(points, model.labels_)


def grid(eps: float, trial: Trial) -> float:
    from dbscan import DBSCAN

    points = trial.load("points")
    with trial.timed():
        labels, _ = DBSCAN(points, eps=eps, min_samples=MIN_POINTS)
    return sse(points, labels)


def peers(blobs: Blobs, eps: float) -> dict[str, Peer]:
    found: dict[str, Peer] = {
        "scikit-learn": partial(estimator, "sklearn.cluster", eps),
        "dbscan": partial(grid, eps),
    }
    # intelex compares every pair, which at a million rows takes many minutes.
    return (
        found | {"intelex": partial(estimator, "sklearnex.cluster", eps)} if blobs.rows < 500_000 else found
    )


ROWS = [
    Row(
        f"dbscan {blobs.rows}x{blobs.columns}",
        target,
        blobs,
        {
            "algorithms": [{"use": "dbscan", "with": {"eps": eps, "min_points": MIN_POINTS}}],
            "metrics": ["sse"],
        },
        peers(blobs, eps),
        # Each side has its own rule for border points, and the dbscan package calls some of them noise.
        tolerance=0.05,
    )
    for blobs, eps, target in [
        (Blobs(100_000, 2, 8), 0.05, 2),
        (Blobs(1_000_000, 3, 8), 0.12, 2),
        (Blobs(50_000, 16, 8), 3.3, 4),
    ]
]
