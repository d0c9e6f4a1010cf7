"""The silhouette, DBI and CH of the clusters that k-means finds. The answer is the index."""

from functools import partial
from importlib import import_module

from blobs import Blobs
from row import Peer, Row, Trial

from .kmeans import from_centers


def index(module: str, function: str, trial: Trial) -> float:
    score = getattr(import_module(module), function)
    points, labels = trial.load("points"), trial.load("labels")
    with trial.timed():
        value = float(score(points, labels))
    return -value if function.startswith("negated") else value


def peers(sklearn: str, genieclust: str) -> dict[str, Peer]:
    return {
        "scikit-learn": partial(index, "sklearn.metrics", sklearn),
        "genieclust": partial(index, "genieclust.cluster_validity", genieclust),
    }


PEERS = {
    "silhouette": peers("silhouette_score", "silhouette_index"),
    "dbi": peers("davies_bouldin_score", "negated_davies_bouldin_index"),
    "ch": peers("calinski_harabasz_score", "calinski_harabasz_index"),
}

ROWS = [
    Row(
        f"{metric} {blobs}",
        target,
        blobs,
        {"algorithms": [from_centers(blobs)], "metrics": [metric]},
        PEERS[metric],
        clock="score_seconds",
        repeats=blobs.repeats,
    )
    for metric, blobs, target in [
        ("silhouette", Blobs(4341, 3, 4, labelled=True), 10),
        ("silhouette", Blobs(30_000, 16, 8, labelled=True), 10),
        ("dbi", Blobs(1_000_000, 4, 8, labelled=True), 5),
        ("ch", Blobs(1_000_000, 4, 8, labelled=True), 5),
    ]
]
