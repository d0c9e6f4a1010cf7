"""Our distances, as the peers know them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def prepared(points: NDArray[Any], distance: str) -> tuple[NDArray[Any], str]:
    """The rows and scipy's name for the distance. Whitening first is a peer's best way to Mahalanobis."""
    if distance == "mahalanobis":
        return points @ np.linalg.cholesky(np.linalg.inv(np.cov(points.T))), "euclidean"
    return points, "cityblock" if distance == "manhattan" else distance


def suffix(distance: str) -> str:
    """For a row's name."""
    return "" if distance == "euclidean" else f", {distance}"
