"""Writes tests/fixtures/gmm.json: scikit-learn's Gaussian mixtures from the rows nearest to given centres."""

from typing import Any

import fixture
import numpy as np
from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture

K = 3
HELD_OUT = 20


def mixture(rows: NDArray[Any], covariance: str, max_iter: int, tol: float) -> GaussianMixture:
    labels = ((rows[:, None] - rows[:K]) ** 2).sum(axis=2).argmin(axis=1)

    class FromLabels(GaussianMixture):  # type: ignore[misc]
        def _initialize_parameters(self, points: NDArray[Any], *_: object, **__: object) -> None:
            self._initialize(points, np.eye(K)[labels])

    return FromLabels(K, covariance_type=covariance, max_iter=max_iter, tol=tol).fit(rows)


def case(rows: NDArray[Any], covariance: str, max_iter: int, tol: float) -> dict[str, object]:
    training = rows[:-HELD_OUT]
    model = mixture(training, covariance, max_iter, tol)
    return {
        "params": {"covariance": covariance, "max_iter": max_iter, "tol": tol},
        "log_likelihood": model.score(training),
        "iterations": model.n_iter_,
        "labels": model.predict(rows).tolist(),
    }


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    blobs = [rng.normal(size=(40, 5)) @ rng.normal(size=(5, 5)) + rng.normal(0, 1.5, 5) for _ in range(K)]
    points = rng.permutation(np.concatenate(blobs)).round(2)
    kinds, stops = ("full", "tied", "diag", "spherical"), ((1, 0.0), (20, 0.0), (100, 1e-3))
    cases = [case(points, kind, *stop) for kind in kinds for stop in stops]
    fixture.write("gmm", {"rows": points.tolist(), "cases": cases})
