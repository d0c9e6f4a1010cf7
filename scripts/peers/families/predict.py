"""Placing rows with a model that was fitted to the given centres alone, or to every tenth row.

The command line never times this by itself, so our side is the library. The answer is the clusters' SSE.
"""

from functools import partial
from importlib import import_module

import rust
from points import Points, sse
from row import Peer, Row, Trial

from .gmm import mixture

EVERY = 10


def nearest_center(package: str, trial: Trial) -> float:
    points, centers = trial.load("points"), trial.load("centers")
    kmeans = import_module(f"{package}.cluster").KMeans
    model = kmeans(len(centers), init=centers, max_iter=1).fit(points[::EVERY].copy())
    with trial.timed():
        labels = model.predict(points)
    return sse(points, labels)


def likeliest(trial: Trial) -> float:
    points = trial.load("points")
    model = mixture(points[::EVERY], trial.load("centers"), "full", 1).fit(points[::EVERY])
    with trial.timed():
        labels = model.predict(points)
    return sse(points, labels)


def nearest_row(package: str, trial: Trial) -> float:
    from fastcluster import linkage
    from scipy.cluster.hierarchy import fcluster

    points, k = trial.load("points"), len(trial.load("centers"))
    training = points[::EVERY].copy()
    clusters = fcluster(linkage(training, "ward"), k, "maxclust")
    search = import_module(f"{package}.neighbors").NearestNeighbors(n_neighbors=1, n_jobs=trial.threads)
    with trial.timed():
        labels = clusters[search.fit(training).kneighbors(points, return_distance=False)[:, 0]]
    return sse(points, labels)


def row(use: str, data: Points) -> Row:
    packages = {"scikit-learn": "sklearn", "intelex": "sklearnex"}
    params: dict[str, object] = {"k": data.k, "centers": "centers.npy", "max_iter": 1}
    peers: dict[str, Peer] = {"scikit-learn": likeliest}
    if use != "gmm":
        place = nearest_center if use == "kmeans" else nearest_row
        peers = {name: partial(place, package) for name, package in packages.items()}
    ours = {"use": use, "with": {"k": data.k} if use == "hierarchical" else params, "fit_every": EVERY}
    library = rust.fitting(ours)
    return Row(f"predict {use} {data}", data, {}, peers, clock="library", tolerance=1e-3, library=library)
