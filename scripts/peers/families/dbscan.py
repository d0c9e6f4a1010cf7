"""DBSCAN with a given radius. The answer is the sum of squared distances to the clusters' means."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import rust
from numpy.typing import NDArray
from points import Points, sse
from row import Experiment, Peer, Row, Trial, Work

from .distances import prepared, suffix

MIN_POINTS = 5


def radius(points: NDArray[Any], distance: str, eps: float | None) -> float:
    """Unless it is given, the one at which about four rows in five are core points."""
    from scipy.spatial.distance import cdist

    if eps:
        return eps
    points, metric = prepared(points, distance)
    rows = (cdist(row[None], points, metric)[0] for row in points[:: len(points) // 25])
    reaches = [np.partition(row[row > 1e-12], MIN_POINTS - 2)[MIN_POINTS - 2] for row in rows]
    # No distance is exactly this, so rounding decides nothing.
    return float(np.quantile(reaches, 0.8)) * 1.0001


def estimator(module: str, algorithm: str, distance: str, given: float | None, trial: Trial) -> float:
    points = trial.load("points")
    dbscan, eps = import_module(module).DBSCAN, radius(points, distance, given)
    with trial.timed():
        rows, metric = prepared(points, distance)
        labels = dbscan(eps, min_samples=MIN_POINTS, metric=metric, algorithm=algorithm, n_jobs=trial.threads)
        labels = labels.fit_predict(rows)
    return sse(points, labels)


def grid(distance: str, given: float | None, trial: Trial) -> float:
    from dbscan import DBSCAN

    points = trial.load("points")
    eps = radius(points, distance, given)
    with trial.timed():
        labels, _ = DBSCAN(prepared(points, distance)[0], eps=eps, min_samples=MIN_POINTS)
    return sse(points, labels)


def entry(folder: Path, distance: str, eps: float | None) -> dict[str, object]:
    eps = radius(np.load(folder / "points.npy"), distance, eps)
    return {"use": "dbscan", "with": {"eps": eps, "min_points": MIN_POINTS, "distance": distance}}


def row(data: Points, target: float = 2, eps: float | None = None, distance: str = "euclidean") -> Row:
    def experiment(folder: Path) -> Experiment:
        return {"algorithms": [entry(folder, distance, eps)], "metrics": ["sse"]}

    def library(trial: Trial) -> float:
        return rust.clustering(entry(trial.folder, distance, eps), trial)

    peers: dict[str, Peer] = {}
    is_euclidean = distance in ("euclidean", "mahalanobis")
    if is_euclidean and 2 <= data.columns <= 20:
        peers["dbscan"] = partial(grid, distance, eps)
    peers["scikit-learn"] = partial(estimator, "sklearn.cluster", "auto", distance, eps)
    if is_euclidean:
        peers["intelex"] = partial(estimator, "sklearnex.cluster", "brute", distance, eps)
    return Row(
        f"dbscan {data.size}{suffix(distance)}",
        data,
        experiment,
        # intelex compares every pair, which wins in many columns.
        dict(reversed(peers.items())) if data.columns >= 7 else peers,
        target,
        # Each side has its own rule for border points, and the dbscan package calls some of them noise.
        tolerance=0.05,
        repeats=data.repeats,
        library=library,
        work=Work(data.rows**2 * data.columns if data.columns > 3 else 0, 8 * data.rows * data.columns),
    )
