"""Measures how well `recluster cluster` chooses k, and how often its verdict on the groups is wrong.

    python3 scripts/measure-groups.py RECLUSTER choice SUITE    # SUITE is a copy of clustering-data-v1
    python3 scripts/measure-groups.py RECLUSTER clouds
    python3 scripts/measure-groups.py RECLUSTER groups

It needs the packages in scripts/requirements.txt. docs/groups.md has the figures.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import (
    adjusted_rand_score,
    calinski_harabasz_score,
    pairwise_distances_argmin,
    silhouette_score,
)
from sklearn.preprocessing import StandardScaler

Rows = NDArray[np.float64]
Labels = NDArray[np.int64]
Draw = Callable[[np.random.Generator, int, int], Any]

HALVES = {"tuned on": ["sipu", "uci", "graves"], "held out": ["fcps", "other", "wut"]}
# A set's classes count as convex if the nearest class mean gives them back with at least this ARI.
CONVEX = 0.6
MOST_ROWS = 10_000
SIZES = [40, 100, 200, 500, 1000, 3000]
WIDTHS = [1, 2, 2, 3, 4, 6, 10, 20]


def cluster(recluster: str, rows: Rows, *flags: str) -> tuple[dict[str, Any], Labels]:
    """What the command says of these rows, and their labels."""
    with tempfile.TemporaryDirectory() as folder:
        table, out = Path(folder, "table.npy"), Path(folder, "out")
        np.save(table, rows)
        columns = f"1-{rows.shape[1]}" if rows.shape[1] > 1 else "1"
        command = [
            recluster,
            "cluster",
            str(table),
            "--columns",
            columns,
            "--json",
            "--out",
            str(out),
            *flags,
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(done.stderr)
        labels = np.loadtxt(out / "labels.csv", delimiter=",", skiprows=1, usecols=1, dtype=np.int64)
        return json.loads(done.stdout), labels


def agreement(truths: list[Labels], labels: Labels) -> float:
    """The ARI with the labeling that suits best, without its noise."""
    return max(float(adjusted_rand_score(truth[truth > 0], labels[truth > 0])) for truth in truths)


def is_convex(rows: Rows, truth: Labels) -> bool:
    means = np.array([rows[truth == label].mean(axis=0) for label in np.unique(truth[truth > 0])])
    return agreement([truth], pairwise_distances_argmin(rows, means)) >= CONVEX


def bic(rows: Rows, fit: KMeans) -> float:
    """That of x-means, for round clusters of one variance. Less is better."""
    (count, columns), sizes = rows.shape, np.bincount(fit.labels_)
    freedom = columns * (count - len(sizes))
    misfit = count * columns * np.log(2 * np.pi * fit.inertia_ / freedom) + freedom
    return float(misfit - 2 * sizes @ np.log(sizes / count) + len(sizes) * (columns + 1) * np.log(count))


def by_scikit_learn(rows: Rows) -> dict[str, Labels]:
    """The best of ten starts at each k from 2 to the root of the rows, as each rule chooses among them."""
    fits = [
        KMeans(k, n_init=10, random_state=1).fit(rows) for k in range(2, max(10, int(len(rows) ** 0.5)) + 1)
    ]
    rules: dict[str, Callable[[KMeans], float]] = {
        "silhouette": lambda fit: silhouette_score(rows, fit.labels_, sample_size=5000, random_state=1),
        "CH": lambda fit: calinski_harabasz_score(rows, fit.labels_),
        "BIC": lambda fit: -bic(rows, fit),
    }
    return {name: max(fits, key=rule).labels_ for name, rule in rules.items()}


def choice(recluster: str, suite: Path, halves: list[str]) -> None:
    for half in halves:
        scores = []
        for path in (path for battery in HALVES[half] for path in sorted(suite.glob(f"{battery}/*.data.gz"))):
            name, rows = path.name.removesuffix(".data.gz"), np.loadtxt(path, ndmin=2)
            truths = [np.loadtxt(it, dtype=np.int64) for it in sorted(path.parent.glob(f"{name}.labels*.gz"))]
            scaled = StandardScaler().fit_transform(rows)
            if len(rows) > MOST_ROWS or not any(is_convex(scaled, truth) for truth in truths):
                continue
            said, ours = cluster(recluster, rows)
            found = {"recluster": ours} | by_scikit_learn(scaled)
            scores.append({rule: agreement(truths, labels) for rule, labels in found.items()})
            line = "  ".join(f"{rule} {score:.3f}" for rule, score in scores[-1].items())
            print(f"{path.parent.name}/{name}: k = {said['k']}, {said['structure']}  {line}", flush=True)
        means = "  ".join(f"{rule} {np.mean([it[rule] for it in scores]):.3f}" for rule in scores[0])
        print(f"Mean ARI of the {len(scores)} sets {half}: {means}\n")


def correlated(rng: np.random.Generator, rows: int, columns: int, loading: float = 0.8) -> Any:
    return loading * rng.normal(size=(rows, 1)) + np.sqrt(1 - loading**2) * rng.normal(size=(rows, columns))


def with_outliers(rng: np.random.Generator, rows: int, columns: int) -> Any:
    cloud = rng.normal(size=(rows, columns))
    cloud[: max(1, int(rows * rng.uniform(0, 0.04)))] *= rng.choice([6, 20, 1000])
    return cloud


def count_and_cost(rng: np.random.Generator, rows: int, columns: int) -> Any:
    counts = rng.poisson(rng.uniform(2, 30), (rows, 1))
    return np.hstack([counts, counts * rng.uniform(1, 5, columns) + rng.normal(0, 0.3, (rows, columns))])


CLOUDS: dict[str, Draw] = {
    "normal": lambda rng, n, d: rng.normal(size=(n, d)),
    "correlated": lambda rng, n, d: correlated(rng, n, max(d, 2), 0.97),
    "uniform": lambda rng, n, d: rng.random((n, d)),
    "log-normal": lambda rng, n, d: rng.lognormal(size=(n, d)),
    "correlated log-normal": lambda rng, n, d: np.exp(correlated(rng, n, d)),
    "exponential": lambda rng, n, d: rng.exponential(size=(n, d)),
    "Student's t, 2 degrees": lambda rng, n, d: rng.normal(size=(n, d)) / np.sqrt(rng.chisquare(2, (n, 1))),
    "Pareto": lambda rng, n, d: rng.pareto(2, (n, d)),
    "Likert": lambda rng, n, d: np.clip(
        np.round(3 + 1.1 * correlated(rng, n, d, rng.choice([0, 0.7]))), 1, 5
    ),
    "Poisson": lambda rng, n, d: rng.poisson(1.5, (n, d)),
    "a count and its cost": count_and_cost,
    "coin flips": lambda rng, n, d: rng.random((n, d)) < rng.uniform(0.1, 0.5, d),
    "wide": lambda rng, n, d: rng.normal(size=(min(n, 200), 50 + 20 * d)),
    "with outliers": with_outliers,
}


def separated(rng: np.random.Generator, rows: int, columns: int, sizes: Any, skew: float = 0) -> Any:
    """Groups whose centres are at least 8 standard deviations apart, with at least 15 rows each."""
    centers, side = [np.zeros(columns)], 1.0
    while len(centers) < len(sizes):
        center, side = rng.uniform(-side, side, columns), side * 1.02
        if min(np.linalg.norm(center - other) for other in centers) >= 8:
            centers.append(center)
    counts = np.maximum(15, rows * sizes / sizes.sum()).astype(int)
    shape = (counts.sum(), columns)
    noise = (rng.gamma(skew, size=shape) - skew) / np.sqrt(skew) if skew else rng.normal(size=shape)
    return rng.permutation(np.repeat(centers, counts, axis=0) + noise)


def beside_noise(rng: np.random.Generator, rows: Rows) -> Any:
    return np.hstack([rows, rng.normal(size=(len(rows), rng.integers(1, 4)))])


GROUPS: dict[str, Draw] = {
    "2 to 6 of one size": lambda rng, n, d: separated(rng, n, d, np.ones(rng.integers(2, 7))),
    "7 to 20 of one size": lambda rng, n, d: separated(rng, n, d, np.ones(rng.integers(7, 21))),
    "sizes up to 1 to 10": lambda rng, n, d: separated(rng, n, d, 10 ** rng.random(rng.integers(2, 7))),
    "skewed": lambda rng, n, d: separated(rng, n, d, np.ones(rng.integers(2, 7)), skew=3),
    "beside columns of noise": lambda rng, n, d: beside_noise(rng, separated(rng, n, min(d, 2), np.ones(3))),
    "rounded": lambda rng, n, d: np.round(separated(rng, n, d, np.ones(rng.integers(2, 7)))),
}


def verdicts(recluster: str, families: dict[str, Draw], tables: int, seed: int, flags: list[str]) -> None:
    total: Counter[str] = Counter()
    for index, (name, draw) in enumerate(families.items()):
        rng, counts = np.random.default_rng([seed, index]), Counter[str]()
        for _ in range(tables):
            rows = np.asarray(draw(rng, int(rng.choice(SIZES)), int(rng.choice(WIDTHS))), dtype=np.float64)
            said, _ = cluster(recluster, rows, *flags)
            counts.update([said["structure"], *["one group"] * (said["k"] == 1)])
        print(f"{name}, of {tables}: {dict(counts)}", flush=True)
        total += counts
    print(f"All, of {tables * len(families)}: {dict(total)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("recluster")
    parser.add_argument("what", choices=["choice", "clouds", "groups"])
    parser.add_argument("suite", nargs="?", type=Path)
    parser.add_argument("--half", choices=HALVES, action="append", help="by default both")
    parser.add_argument("--tables", type=int, default=100, help="the tables of each family")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--k", default="auto", help="as for `recluster cluster`")
    args = parser.parse_args()
    if args.what != "choice":
        families = CLOUDS if args.what == "clouds" else GROUPS
        verdicts(args.recluster, families, args.tables, args.seed, ["--k", args.k])
    elif args.suite:
        choice(args.recluster, args.suite, args.half or list(HALVES))
    else:
        parser.error("`choice` needs the suite's folder")


if __name__ == "__main__":
    main()
