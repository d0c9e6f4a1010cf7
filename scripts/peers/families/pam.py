"""FasterPAM, with its distances. The answer is the sum of Euclidean distances to the medoids."""

from functools import partial

import numpy as np
import rust
from points import Points
from row import Peer, Row, Trial, Work

from .distances import prepared, suffix


def kmedoids(distances_by: str, distance: str, init: str, trial: Trial) -> float:
    from kmedoids import fasterpam
    from scipy.spatial.distance import cdist
    from sklearn.metrics import pairwise_distances

    points, k = trial.load("points"), len(trial.load("centers"))
    with trial.timed():
        rows, metric = prepared(points, distance)
        matrix = (
            cdist(rows, rows, metric) if distances_by == "scipy" else pairwise_distances(rows, metric=metric)
        )
        # The matrix is symmetric, and the transposed view is the order in which kmedoids reads it.
        found = fasterpam(matrix.T, k, init=init, random_state=trial.seed, n_cpu=trial.threads)
    return float(np.linalg.norm(points - points[found.medoids[found.labels]], axis=1).sum())


def row(data: Points, target: float = 2, distance: str = "euclidean", init: str = "random") -> Row:
    ours = {"use": "pam", "with": {"k": data.k, "init": init, "distance": distance}}
    sources = ("scikit-learn", "scipy") if data.columns > 20 else ("scipy", "scikit-learn")
    peers: dict[str, Peer] = {f"kmedoids on {by}": partial(kmedoids, by, distance, init) for by in sources}
    return Row(
        f"pam {data}{suffix(distance)}{', build' * (init == 'build')}",
        data,
        {"algorithms": [ours], "metrics": ["distance-sum"]},
        peers,
        target,
        # The two sides draw their own starts, and so may stop at different local optima.
        tolerance=0.01 if distance == "euclidean" and data.k < 50 else 0.05,
        repeats=20 if data.rows < 1000 else 3,
        library=partial(rust.scoring, {**ours, "metric": "distance-sum"}),
        work=Work(data.rows**2 * data.columns, 8 * data.rows * data.columns),
    )
