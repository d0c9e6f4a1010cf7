"""A whole experiment on Balance-scale, from process start to exit: repeats, metrics, tests and a figure.

The answer is the mean accuracy of k-means.
"""

import itertools

import numpy as np
from row import Row, Trial

REPEATS = 30
METRICS = ["accuracy", "dbi", "ch", "silhouette"]
RIVALS = ["random-starts", "bisecting-kmeans", "hierarchical", "gmm"]

EXPERIMENT = {
    "repeats": REPEATS,
    "shuffle": True,
    "datasets": [{"use": "balance-scale"}],
    "algorithms": [
        {"use": "kmeans"},
        {"name": "random-starts", "use": "kmeans", "with": {"init": "random"}},
        *({"use": name} for name in RIVALS[1:]),
    ],
    "metrics": METRICS,
    "comparisons": [
        {"metric": metric, "of": "kmeans", "against": RIVALS, "test": "paired-t", "correction": "bonferroni"}
        for metric in METRICS
    ],
}


def one_repeat(seed: int) -> list[list[float]]:
    """Each algorithm's scores, in the order of METRICS."""
    from scipy.optimize import linear_sum_assignment
    from sklearn import cluster, metrics, mixture

    points = np.random.default_rng(seed).permutation(list(itertools.product(np.arange(1.0, 6), repeat=4)))
    truth = np.sign(points[:, 0] * points[:, 1] - points[:, 2] * points[:, 3]).astype(int)
    indices = (metrics.davies_bouldin_score, metrics.calinski_harabasz_score, metrics.silhouette_score)
    scores = []
    for model in (
        cluster.KMeans(3, n_init=1, random_state=seed),
        cluster.KMeans(3, n_init=1, init="random", random_state=seed),
        cluster.BisectingKMeans(3, random_state=seed),
        cluster.AgglomerativeClustering(3),
        mixture.GaussianMixture(3, random_state=seed),
    ):
        labels = model.fit_predict(points)
        table = metrics.cluster.contingency_matrix(truth, labels)
        accuracy = table[linear_sum_assignment(table, maximize=True)].sum() / len(points)
        scores.append([accuracy, *(index(points, labels) for index in indices)])
    return scores


def script(trial: Trial) -> float:
    from matplotlib.figure import Figure
    from scipy.stats import ttest_rel

    scores = np.array([one_repeat(seed) for seed in range(REPEATS)])
    p_values = ttest_rel(scores[:, :1], scores[:, 1:]).pvalue
    np.savetxt(trial.folder / "runs.csv", scores.reshape(-1, len(METRICS)), delimiter=",")
    np.savetxt(trial.folder / "comparisons.csv", np.minimum(p_values * len(RIVALS), 1), delimiter=",")
    figure = Figure()
    figure.subplots().boxplot(scores[:, :, 0], tick_labels=["kmeans", *RIVALS])
    figure.savefig(trial.folder / "accuracy.png")
    return float(scores[:, 0, 0].mean())


ROWS = [
    Row(
        "whole process 625x4, 30 repeats, 5 algorithms, 4 metrics",
        None,
        EXPERIMENT,
        {"scikit-learn script": script},
        target=25,
        clock="process",
        # The two sides draw their own seeds. This is about three standard errors of the difference.
        tolerance=0.05,
    )
]
