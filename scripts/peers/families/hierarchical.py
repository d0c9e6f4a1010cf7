"""The whole tree, from the rows. The answer is the sum of squared distances to the means of its cut."""

from functools import partial
from importlib import import_module

import numpy as np
from blobs import Blobs
from row import Peer, Row, Trial

from .dbscan import sse


def linkage(module: str, function: str, method: str, trial: Trial) -> float:
    from scipy.cluster.hierarchy import fcluster

    link, points = getattr(import_module(module), function), trial.load("points")
    with trial.timed():
        merges = link(points, method)
    return sse(points, fcluster(merges, len(trial.load("centers")), "maxclust"))


def spanning_tree(trial: Trial) -> float:
    from quitefastmst import mst_euclid
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    points, k = trial.load("points"), len(trial.load("centers"))
    with trial.timed():
        lengths, edges = mst_euclid(points)
    kept = edges[np.argsort(lengths)[: len(points) - k]]
    forest = coo_array((np.ones(len(kept)), tuple(kept.T)), shape=(len(points), len(points)))
    return sse(points, connected_components(forest, directed=False)[1])


def peers(method: str) -> dict[str, Peer]:
    function = "linkage_vector" if method in ("ward", "single") else "linkage"
    found: dict[str, Peer] = {
        "scipy": partial(linkage, "scipy.cluster.hierarchy", "linkage", method),
        "fastcluster": partial(linkage, "fastcluster", function, method),
    }
    return found | {"quitefastmst": spanning_tree} if method == "single" else found


ROWS = [
    Row(
        f"{method} {blobs}",
        target,
        blobs,
        {
            "algorithms": [{"use": "hierarchical", "with": {"k": blobs.k, "linkage": method}}],
            "metrics": ["sse"],
        },
        peers(method),
    )
    for method, blobs, target in [
        ("ward", Blobs(5000, 8, 10), 5),
        ("ward", Blobs(20_000, 8, 10), 5),
        ("average", Blobs(20_000, 8, 10), 3),
        ("complete", Blobs(20_000, 8, 10), 3),
        ("single", Blobs(20_000, 8, 10), 2),
    ]
]
