"""FasterPAM from random medoids, with its distances. The answer is the sum of distances to the medoids."""

from functools import partial

from blobs import Blobs
from row import Peer, Row, Trial


def kmedoids(distances_by: str, trial: Trial) -> float:
    from kmedoids import fasterpam
    from scipy.spatial.distance import cdist
    from sklearn.metrics import euclidean_distances

    points, k = trial.load("points"), len(trial.load("centers"))
    with trial.timed():
        distances = cdist(points, points) if distances_by == "scipy" else euclidean_distances(points)
        # The matrix is symmetric, and the transposed view is the order in which kmedoids reads it.
        found = fasterpam(distances.T, k, init="random", random_state=trial.seed, n_cpu=trial.threads)
    return float(found.loss)


PEERS: dict[str, Peer] = {f"kmedoids on {by}": partial(kmedoids, by) for by in ("scipy", "scikit-learn")}

ROWS = [
    Row(
        f"pam {blobs}",
        3,
        blobs,
        {
            "algorithms": [{"use": "pam", "with": {"k": blobs.k, "init": "random"}}],
            "metrics": ["distance-sum"],
        },
        PEERS,
        # The two sides draw their own starts, and so may stop at different local optima.
        tolerance=0.01,
    )
    for blobs in [Blobs(5000, 8, 10), Blobs(15_000, 8, 10)]
]
