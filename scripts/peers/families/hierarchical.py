"""The whole tree, from the rows. The answer is the sum of squared distances to the means of its cut."""

from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import rust
from numpy.typing import NDArray
from points import Points, sse
from row import Peer, Row, Trial, Work

from .distances import prepared, suffix


def cut(pairs: NDArray[Any], trial: Trial) -> float:
    """The answer after all but the last k - 1 joins of two nodes. Nodes below n are the rows."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    points, k = trial.load("points"), len(trial.load("centers"))
    kept, nodes = pairs[: len(points) - k].astype(int), 2 * len(points)
    made = np.repeat(len(points) + np.arange(len(kept)), 2)
    forest = coo_array((np.ones(len(made)), (kept.ravel(), made)), shape=(nodes, nodes))
    return sse(points, connected_components(forest, directed=False)[1][: len(points)])


def linkage(module: str, function: str, method: str, distance: str, trial: Trial) -> float:
    link, points = getattr(import_module(module), function), trial.load("points")
    with trial.timed():
        rows, metric = prepared(points, distance)
        merges = link(rows, method, metric)
    return cut(merges[:, :2], trial)


def on_products(method: str, trial: Trial) -> float:
    """In many columns a matrix product is the quickest way to the distances, though not the most exact."""
    from fastcluster import linkage
    from scipy.spatial.distance import squareform
    from sklearn.metrics import euclidean_distances

    points = trial.load("points")
    with trial.timed():
        merges = linkage(squareform(euclidean_distances(points), checks=False), method, preserve_input=False)
    return cut(merges[:, :2], trial)


def kodama(method: str, trial: Trial) -> float:
    return cut(rust.run({"use": "kodama", "with": {"linkage": method}}, trial).reshape(-1, 2), trial)


def spanning_tree(trial: Trial) -> float:
    from quitefastmst import mst_euclid

    points = trial.load("points")
    with trial.timed():
        lengths, edges = mst_euclid(points)
    return cut(edges[np.argsort(lengths)], trial)


def peers(data: Points, method: str, distance: str) -> dict[str, Peer]:
    is_euclidean, found = distance == "euclidean", dict[str, Peer]()
    if method == "single" and is_euclidean:
        found["quitefastmst"] = spanning_tree
    if data.columns > 20 and is_euclidean:
        found["fastcluster on scikit-learn"] = partial(on_products, method)
    if method in ("ward", "single", "centroid", "median"):
        found["fastcluster, no matrix"] = partial(linkage, "fastcluster", "linkage_vector", method, distance)
    # The rest keep a matrix, which would take 10 GB.
    if data.rows > 50_000:
        return found
    if is_euclidean:
        found["kodama"] = partial(kodama, method)
    found["fastcluster"] = partial(linkage, "fastcluster", "linkage", method, distance)
    found["scipy"] = partial(linkage, "scipy.cluster.hierarchy", "linkage", method, distance)
    return found


def row(data: Points, method: str, target: float = 2, distance: str = "euclidean") -> Row:
    ours = {"use": "hierarchical", "with": {"k": data.k, "linkage": method, "distance": distance}}
    return Row(
        f"{method} {data}{suffix(distance)}",
        data,
        {"algorithms": [ours], "metrics": ["sse"]},
        peers(data, method, distance),
        target,
        # Each side breaks ties in its own way, and under some linkages weighs copies of a row differently.
        tolerance=0.05 if data.shape in ("real", "duplicates") else 1e-9,
        repeats=data.repeats,
        library=rust.fitting(ours),
        work=Work(data.rows**2 * data.columns, 8 * data.rows * data.columns),
    )
