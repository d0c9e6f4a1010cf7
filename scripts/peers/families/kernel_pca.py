"""The top ten components under a Gaussian kernel.

To have an answer, each side then runs k-means on its components, and takes the SSE of those clusters in the
original columns. That step is timed for us, and not for the peers.
"""

from functools import partial

from blobs import Blobs
from row import Peer, Row, Trial

from .gmm import sse_of_labels

BLOBS = Blobs(3000, 17, 3)
COMPONENTS = 10
# scikit-learn's default gamma is one over the number of columns.
SIGMA = BLOBS.columns**0.5
RESTARTS = 3


def scikit_learn(solver: str, trial: Trial) -> float:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import KernelPCA

    points = trial.load("points")
    model = KernelPCA(COMPONENTS, kernel="rbf", gamma=SIGMA**-2, eigen_solver=solver, random_state=trial.seed)
    with trial.timed():
        components = model.fit_transform(points)
    labels = KMeans(BLOBS.k, n_init=RESTARTS, tol=0, random_state=trial.seed).fit_predict(components)
    return sse_of_labels(points, labels)


PEERS: dict[str, Peer] = {
    f"scikit-learn {solver}": partial(scikit_learn, solver) for solver in ("arpack", "randomized")
}
REDUCE = {"use": "kernel-pca", "components": COMPONENTS, "sigma": SIGMA}
EXPERIMENT = {
    "datasets": [{"name": "points", "file": "points.npy", "reduce": REDUCE}],
    "algorithms": [{"use": "kmeans", "with": {"k": BLOBS.k, "restarts": RESTARTS}}],
    "metrics": ["sse"],
}
ROWS = [
    Row(f"kernel-pca {BLOBS.rows}x{BLOBS.columns}", 3, BLOBS, EXPERIMENT, PEERS, tolerance=1e-4, repeats=5)
]
