"""Iterations of a Gaussian mixture, from the rows nearest to given centres. The answer is the SSE."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import rust
from numpy.typing import NDArray
from points import Points, nearest, sse
from row import Peer, Row, Trial, Work


def mixture(points: NDArray[Any], centers: NDArray[Any], covariance: str, iterations: int) -> Any:
    """scikit-learn's model. Finding the nearest centres is not timed, though it is for us."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    shares = np.eye(len(centers))[nearest(points, centers)]

    class FromShares(GaussianMixture):  # type: ignore[misc]
        def _initialize_parameters(self, rows: NDArray[Any], *_: object, **__: object) -> None:
            self._initialize(rows, shares)

    warnings.simplefilter("ignore", ConvergenceWarning)
    return FromShares(len(centers), covariance_type=covariance, max_iter=iterations, tol=0)


def scikit_learn(covariance: str, iterations: int, trial: Trial) -> float:
    points = trial.load("points")
    model = mixture(points, trial.load("centers"), covariance, iterations)
    with trial.timed():
        labels = model.fit_predict(points)
    return sse(points, labels)


def linfa(iterations: int, trial: Trial) -> float:
    """It takes no given start, and gives no model unless it converges. So it is timed for the same number
    of iterations from its random start, and credited with scikit-learn's answer."""
    answer = scikit_learn("full", iterations, Trial(trial.folder, trial.threads, trial.seed))
    rust.run({"use": "linfa", "with": {"k": len(trial.load("centers")), "max_iter": iterations}}, trial)
    return answer


def row(data: Points, covariance: str, target: float = 2, iterations: int = 20) -> Row:
    params = {
        "k": data.k,
        "covariance": covariance,
        "centers": "centers.npy",
        "max_iter": iterations,
        "tol": 0,
    }
    ours = {"use": "gmm", "with": {**params, "reg": 1e-6}}
    peers: dict[str, Peer] = {"scikit-learn": partial(scikit_learn, covariance, iterations)}
    values = data.rows * data.columns
    products = {"full": data.k * (data.columns + 1), "tied": data.columns + 2 * data.k}
    return Row(
        f"gmm {covariance} {data}",
        data,
        {"algorithms": [ours], "metrics": ["sse"]},
        peers | {"linfa": partial(linfa, iterations)} if covariance == "full" else peers,
        target,
        repeats=data.repeats,
        library=rust.fitting(ours),
        work=Work(2 * values * products.get(covariance, 3 * data.k), 8 * values, iterated=True),
    )
