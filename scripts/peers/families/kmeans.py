"""k-means from given centres until no label changes. The answer is the sum of squared distances."""

from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from blobs import Blobs
from numpy.typing import NDArray
from row import Peer, Row, Trial

MAX_ITER = 300


def from_centers(blobs: Blobs) -> dict[str, object]:
    """Our algorithm entry."""
    return {"use": "kmeans", "with": {"k": blobs.k, "centers": "centers.npy", "max_iter": MAX_ITER}}


def sse(points: NDArray[Any], centers: NDArray[Any]) -> float:
    """In small pieces, so that checking the answer adds nothing to the peer's peak memory."""
    total = 0.0
    for rows in np.array_split(points, len(points) // 2048 + 1):
        nearest = ((centers**2).sum(axis=1) - 2 * rows @ centers.T).argmin(axis=1)
        total += ((rows - centers[nearest]) ** 2).sum()
    return total


def estimator(module: str, algorithm: str, trial: Trial) -> float:
    points, centers = trial.load("points"), trial.load("centers")
    model = import_module(module).KMeans(
        len(centers), init=centers, n_init=1, max_iter=MAX_ITER, tol=0, algorithm=algorithm, copy_x=False
    )
    with trial.timed():
        model.fit(points)
    return sse(points, model.cluster_centers_)


def mlpack(algorithm: str, trial: Trial) -> float:
    from mlpack import kmeans

    points, centers = trial.load("points"), trial.load("centers")
    settings = {"algorithm": algorithm, "max_iterations": MAX_ITER, "labels_only": True}
    with trial.timed():
        found = kmeans(clusters=len(centers), input_=points, initial_centroids=centers, **settings)
    return sse(trial.load("points"), found["centroid"])


def faiss(trial: Trial) -> float:
    """It works in 32-bit floats. The conversion is not timed, and its default of sampling the rows is off."""
    from faiss import Kmeans

    points, centers = trial.load("points").astype(np.float32), trial.load("centers").astype(np.float32)
    model = Kmeans(points.shape[1], len(centers), niter=MAX_ITER, max_points_per_centroid=len(points))
    with trial.timed():
        model.train(points, init_centroids=centers)
    del points
    return sse(trial.load("points"), np.asarray(model.centroids, np.float64))


PEERS: dict[str, Peer] = {
    "scikit-learn": partial(estimator, "sklearn.cluster", "lloyd"),
    "scikit-learn Elkan": partial(estimator, "sklearn.cluster", "elkan"),
    "intelex": partial(estimator, "sklearnex.cluster", "lloyd"),
    "mlpack Hamerly": partial(mlpack, "hamerly"),
    "mlpack Elkan": partial(mlpack, "elkan"),
    "faiss": faiss,
}

ROWS = [
    Row(
        f"kmeans {blobs}",
        target,
        blobs,
        {"algorithms": [from_centers(blobs)], "metrics": ["sse"]},
        PEERS,
        tolerance=1e-6,
        repeats=blobs.repeats,
    )
    for blobs, target in [
        (Blobs(4341, 3, 4), 8),
        (Blobs(100_000, 16, 32), 4),
        (Blobs(1_000_000, 4, 8), 10),
        (Blobs(200_000, 64, 100), 3),
    ]
]
