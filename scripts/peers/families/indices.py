"""One index of the clusters that one iteration of k-means gives. The answer is the index."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import rust
from points import Points
from row import Peer, Row, Trial, Work

from . import kmeans

VALIDITY, PARTITIONS = "genieclust.cluster_validity", "genieclust.compare_partitions"
# Each metric's function in genieclust and in scikit-learn.
INTERNAL = {
    "silhouette": ("silhouette_index", "silhouette_score"),
    "dbi": ("negated_davies_bouldin_index", "davies_bouldin_score"),
    "ch": ("calinski_harabasz_index", "calinski_harabasz_score"),
}
EXTERNAL = {
    "ari": ("adjusted_rand_score", "adjusted_rand_score"),
    "nmi": ("normalized_mi_score", "normalized_mutual_info_score"),
    "ami": ("adjusted_mi_score", "adjusted_mutual_info_score"),
    "nca": ("normalized_clustering_accuracy", None),
}


def index(module: str, function: str, first: str, trial: Trial) -> float:
    score = getattr(import_module(module), function)
    given, labels = trial.load(first), trial.load("labels")
    with trial.timed():
        value = float(score(given, labels))
    return -value if function.startswith("negated") else value


def row(metric: str, data: Points, target: float = 2) -> Row:
    module, first = (VALIDITY, "points") if metric in INTERNAL else (PARTITIONS, "truth")
    genieclust, sklearn = {**INTERNAL, **EXTERNAL}[metric]
    peers: dict[str, Peer] = (
        {"scikit-learn": partial(index, "sklearn.metrics", sklearn, first)} if sklearn else {}
    )
    peers["genieclust"] = partial(index, module, genieclust, first)
    dataset = {
        "name": "points",
        "file": "points.npy",
        **({"labels": "truth.npy"} if first == "truth" else {}),
    }
    values = data.rows * data.columns
    return Row(
        f"{metric} {data}",
        replace(data, labelled=True),
        {"datasets": [dataset], "algorithms": [kmeans.entry(data, 1)], "metrics": [metric]},
        peers,
        target,
        clock="score_seconds",
        repeats=data.repeats,
        library=partial(rust.scoring, {"use": "score", "with": {}, "metric": metric}),
        work=Work(data.rows * values, 8 * values)
        if metric == "silhouette"
        else Work(3 * values, 16 * values),
    )
