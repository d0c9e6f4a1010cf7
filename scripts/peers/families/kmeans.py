"""k-means and its relatives. The answer is the sum of squared distances to the clusters' means."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np
import rust
from points import Points, nearest, sse
from row import Peer, Row, Trial, Work

MODULES = {"scikit-learn": "sklearn.cluster", "intelex": "sklearnex.cluster"}


def entry(data: Points, max_iter: int) -> dict[str, object]:
    """Our algorithm, from the given centres."""
    return {"use": "kmeans", "with": {"k": data.k, "centers": "centers.npy", "max_iter": max_iter}}


def estimator(module: str, algorithm: str, max_iter: int, trial: Trial) -> float:
    points, centers = trial.load("points"), trial.load("centers")
    model = import_module(module).KMeans(
        len(centers), init=centers, n_init=1, max_iter=max_iter, tol=0, algorithm=algorithm, copy_x=False
    )
    with trial.timed():
        model.fit(points)
    return sse(points, model.labels_)


def mlpack(algorithm: str, max_iter: int, trial: Trial) -> float:
    from mlpack import kmeans

    points, centers = trial.load("points"), trial.load("centers")
    settings = {"algorithm": algorithm, "max_iterations": max_iter, "labels_only": True}
    with trial.timed():
        found = kmeans(clusters=len(centers), input_=points, initial_centroids=centers, **settings)
    points = trial.load("points")
    return sse(points, nearest(points, found["centroid"]))


def faiss(max_iter: int, trial: Trial) -> float:
    """It works in 32-bit floats. The conversion is not timed, and its default of sampling the rows is off."""
    from faiss import Kmeans

    points, centers = trial.load("points").astype(np.float32), trial.load("centers").astype(np.float32)
    model = Kmeans(points.shape[1], len(centers), niter=max_iter, max_points_per_centroid=len(points))
    with trial.timed():
        model.train(points, init_centroids=centers)
    points = trial.load("points")
    return sse(points, nearest(points, np.asarray(model.centroids, np.float64)))


def lloyd(data: Points, target: float = 2, max_iter: int = 300) -> Row:
    """From given centres, until no label changes or `max_iter` is reached."""
    peers: dict[str, Peer] = {
        **{name: partial(estimator, module, "lloyd", max_iter) for name, module in MODULES.items()},
        "scikit-learn Elkan": partial(estimator, "sklearn.cluster", "elkan", max_iter),
        "mlpack Hamerly": partial(mlpack, "hamerly", max_iter),
        "mlpack Elkan": partial(mlpack, "elkan", max_iter),
        "faiss": partial(faiss, max_iter),
    }
    values = data.rows * data.columns
    return Row(
        f"kmeans {data}",
        data,
        {"algorithms": [entry(data, max_iter)], "metrics": ["sse"]},
        peers,
        target,
        # Before they converge, one tie or one emptied cluster sets two runs slightly apart.
        tolerance=1e-6 if max_iter == 300 else 0.01,
        repeats=data.repeats,
        library=rust.fitting(entry(data, max_iter)),
        work=Work(2 * values * data.k, 8 * values, iterated=True),
    )


def self_starting(module: str, name: str, max_iter: int, trial: Trial) -> float:
    points, k = trial.load("points"), len(trial.load("centers"))
    model = getattr(import_module(module), name)(
        k, init="k-means++", n_init=1, max_iter=max_iter, tol=0, copy_x=False, random_state=trial.seed
    )
    with trial.timed():
        model.fit(points)
    return sse(points, model.labels_)


def from_own_start(name: str, use: str, data: Points, max_iter: int, peers: dict[str, Peer]) -> Row:
    ours = {"use": use, "with": {"k": data.k, "max_iter": max_iter}}
    experiment = {"algorithms": [ours], "metrics": ["sse"]}
    # Each side draws its own starts.
    return Row(f"{name} {data}", data, experiment, peers, tolerance=0.2, library=rust.fitting(ours))


def seeding(data: Points) -> Row:
    """Greedy k-means++, and one iteration."""
    peers: dict[str, Peer] = {name: partial(self_starting, it, "KMeans", 1) for name, it in MODULES.items()}
    return from_own_start("kmeans++", "kmeans", data, 1, peers)


def bisecting(data: Points, use: str = "bisecting-kmeans") -> Row:
    """At most 20 iterations a split. With one view, multiview-kmeans does this work and more."""
    peers: dict[str, Peer] = {
        "scikit-learn": partial(self_starting, "sklearn.cluster", "BisectingKMeans", 20)
    }
    row = from_own_start(use, use, data, 20, peers)
    return row if use == "bisecting-kmeans" else replace(row, library=None)


def elbow(module: str, trial: Trial) -> float:
    """As `k: elbow` does: ten starts at each k up to 10, with three indices, and then the fit."""
    from sklearn.metrics import calinski_harabasz_score, silhouette_score

    points, kmeans = (
        trial.load("points"),
        partial(import_module(module).KMeans, tol=0, random_state=trial.seed),
    )
    with trial.timed():
        fits = [kmeans(k, n_init=10).fit(points) for k in range(1, 11)]
        for fit in fits[1:]:
            calinski_harabasz_score(points, fit.labels_)
            silhouette_score(points[:5000], fit.labels_[:5000])
        curve = np.array([fit.inertia_ for fit in fits])
        k = int((np.linspace(curve[0], curve[-1], len(curve)) - curve).argmax()) + 1
        labels = kmeans(k, n_init=10).fit_predict(points)
    return sse(points, labels)


def choosing_k(data: Points) -> Row:
    """No column of timings.csv holds the choice of k, so our whole process is timed."""
    experiment = {
        "algorithms": [{"use": "kmeans", "with": {"k": "elbow", "restarts": 10}}],
        "metrics": ["sse"],
    }
    peers: dict[str, Peer] = {name: partial(elbow, module) for name, module in MODULES.items()}
    return Row(f"k: elbow {data}", data, experiment, peers, clock="our process", tolerance=0.02)
