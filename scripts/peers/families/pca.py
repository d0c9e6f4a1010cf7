"""The top ten principal components, plain or under a Gaussian kernel.

To have an answer, each side then runs k-means on its components, and takes the SSE of those clusters in the
original columns. That step is timed for us, and not for the peers.
"""

from functools import partial
from importlib import import_module
from typing import Any

from points import Points, sse
from row import Peer, Row, Trial, Work

COMPONENTS = 10


def restarts(k: int) -> int:
    """Enough that both sides find the same clusters."""
    return 1 if k == 2 else 3


def reduced(model: Any, trial: Trial) -> float:
    from sklearn.cluster import KMeans

    points, k = trial.load("points"), len(trial.load("centers"))
    with trial.timed():
        components = model.fit_transform(points)
    kmeans = KMeans(k, n_init=restarts(k), tol=0, random_state=trial.seed)
    return sse(points, kmeans.fit_predict(components))


def plain(package: str, solver: str, trial: Trial) -> float:
    pca = import_module(f"{package}.decomposition").PCA
    return reduced(pca(COMPONENTS, svd_solver=solver, random_state=trial.seed), trial)


def with_kernel(solver: str, trial: Trial) -> float:
    """Its default gamma is one over the number of columns."""
    from sklearn.decomposition import KernelPCA

    return reduced(KernelPCA(COMPONENTS, kernel="rbf", eigen_solver=solver, random_state=trial.seed), trial)


def row(use: str, data: Points, target: float = 2) -> Row:
    reduce: dict[str, object] = {"use": use, "components": COMPONENTS}
    peers: dict[str, Peer] = {
        "scikit-learn": partial(plain, "sklearn", "covariance_eigh"),
        "scikit-learn randomized": partial(plain, "sklearn", "randomized"),
        "intelex": partial(plain, "sklearnex", "auto"),
    }
    if use == "kernel-pca":
        reduce["sigma"] = data.columns**0.5
        peers = {
            f"scikit-learn {solver}": partial(with_kernel, solver) for solver in ("arpack", "randomized")
        }
    experiment = {
        "datasets": [{"name": "points", "file": "points.npy", "reduce": reduce}],
        "algorithms": [{"use": "kmeans", "with": {"k": data.k, "restarts": restarts(data.k)}}],
        "metrics": ["sse"],
    }
    work = Work(data.rows**2 * data.columns, 4 * data.rows**2) if use == "kernel-pca" else None
    return Row(f"{use} {data.size}", data, experiment, peers, target, tolerance=1e-4, repeats=5, work=work)
