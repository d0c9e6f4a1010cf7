"""20 iterations of a Gaussian mixture, from the rows nearest to given centres. The answer is the SSE."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from blobs import Blobs
from numpy.typing import NDArray
from row import Row, Trial

ITERATIONS = 20


def sse_of_labels(points: NDArray[Any], labels: NDArray[Any]) -> float:
    clusters = (points[labels == label] for label in np.unique(labels))
    return float(sum(((rows - rows.mean(axis=0)) ** 2).sum() for rows in clusters))


def scikit_learn(covariance: str, trial: Trial) -> float:
    """Finding the nearest centres is not timed, though it is for us."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import pairwise_distances_argmin
    from sklearn.mixture import GaussianMixture

    points, centers = trial.load("points"), trial.load("centers")
    shares = np.eye(len(centers))[pairwise_distances_argmin(points, centers)]

    class FromShares(GaussianMixture):  # type: ignore[misc]
        def _initialize_parameters(self, rows: NDArray[Any], *_: object, **__: object) -> None:
            self._initialize(rows, shares)

    warnings.simplefilter("ignore", ConvergenceWarning)
    model = FromShares(len(centers), covariance_type=covariance, max_iter=ITERATIONS, tol=0)
    with trial.timed():
        labels = model.fit_predict(points)
    return sse_of_labels(points, labels)


def row(blobs: Blobs, covariance: str, target: float) -> Row:
    params = {
        "k": blobs.k,
        "covariance": covariance,
        "centers": "centers.npy",
        "max_iter": ITERATIONS,
        "tol": 0,
    }
    return Row(
        f"gmm {covariance} {blobs}",
        target,
        blobs,
        {"algorithms": [{"use": "gmm", "with": params}], "metrics": ["sse"]},
        {"scikit-learn": partial(scikit_learn, covariance)},
        repeats=blobs.repeats,
    )


LARGE = Blobs(100_000, 16, 8)
ROWS = [
    row(Blobs(4341, 3, 4), "full", 8),
    row(LARGE, "full", 8),
    *(row(LARGE, covariance, 2) for covariance in ("tied", "diag", "spherical")),
]
