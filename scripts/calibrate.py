"""Measures how often verdicts are wrong on real runs, through the executable.

SUITE is a checkout of
https://github.com/gagolews/clustering-data-v1/tree/ee6d7a28eb0ff922d29b618b595795a45f1b5cb8
Each "published" figure comes from runs of another seed than those that judge it. The exit status is 1 if a
target of docs/verdicts.md is missed.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
Row = dict[str, str]
# A dataset, an algorithm and a metric.
Score = tuple[str, str, str]

FILES = ["other/iris", "uci/ecoli", "uci/glass", "uci/wine", "sipu/r15", "sipu/pathbased"]
TIED = ["balance-scale", "iris"]
ALGORITHMS: list[Entry] = [
    {"name": "kmeans++", "use": "kmeans"},
    {"name": "random-starts", "use": "kmeans", "with": {"init": "random"}},
    {"name": "pam", "use": "pam", "datasets": TIED},
    {"name": "ward", "use": "hierarchical", "datasets": TIED},
    {"name": "average", "use": "hierarchical", "with": {"linkage": "average"}, "datasets": TIED},
]
METRICS = ["accuracy", "nmi", "sse"]
REPEATS = [1, 2, 3, 5, 10, 30, 100, 300, 1000]
PAPER_RUNS = [5, 10, 30, 100]
STATS = ["single", "mean", "median", "best", "worst", "sd"]
POOL = 4000


@dataclass
class Bench:
    """The executable, the datasets, and a folder to work in."""

    recluster: Path
    datasets: list[Entry]
    folder: Path

    def run(self, *tables: str, **keys: Any) -> list[list[Row]]:
        """Some tables of an experiment with these keys."""
        experiment = {"datasets": self.datasets, "algorithms": ALGORITHMS, "metrics": METRICS} | keys
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            file, out = Path(folder, "experiment.yaml"), Path(folder, "out")
            file.write_text(json.dumps(experiment))
            done = subprocess.run([self.recluster, "run", file, "--out", out], capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stderr)
            texts = [(out / table).read_text(encoding="utf-8-sig") for table in tables]
            return [list(csv.DictReader(text.splitlines())) for text in texts]

    def judge(self, claims: list[Entry], **keys: Any) -> list[Entry]:
        """The claims, each with its verdict and reason, the repeats, and the range of the runs."""
        rows, summary = self.run("claims.csv", "summary.csv", claims=claims, **keys)
        ranges = {score_of(row): {"min": row["min"], "max": row["max"]} for row in summary}
        judged = zip(claims, rows, strict=True)
        return [it | row | ranges[score_of(it)] | {"repeats": keys["repeats"]} for it, row in judged]


def score_of(row: Entry) -> Score:
    return row["dataset"], row["algorithm"], row["metric"]


def is_reached(row: Entry) -> bool:
    """Whether one of the runs that judged a value is as good as it."""
    if row["metric"] == "sse":
        return float(row["min"]) <= float(row["value"])
    return 100 * float(row["max"]) >= float(row["value"].removesuffix("%"))


def claim(score: Score, stat: str, runs: int, value: float) -> Entry:
    dataset, algorithm, metric = score
    figure = {} if stat == "single" else {"stat": stat, "runs": runs}
    text = f"{value:.2f}" if metric == "sse" else f"{100 * value:.2f}%"
    return {"dataset": dataset, "algorithm": algorithm, "metric": metric, "value": text} | figure


def true_claim(score: Score, stat: str, runs: list[float]) -> Entry:
    best, worst = (min, max) if score[2] == "sse" else (max, min)
    figures: dict[str, Callable[[list[float]], float]] = {
        "single": lambda runs: runs[0],
        "mean": statistics.fmean,
        "median": statistics.median,
        "best": best,
        "worst": worst,
        "sd": statistics.stdev,
    }
    return claim(score, stat, len(runs), figures[stat](runs))


def one_score_a_case(pool: dict[Score, list[float]], rng: random.Random) -> list[Score]:
    """Under `repeats: auto`, several claims on one case would lend each other runs."""
    metric = rng.choice(METRICS)
    return [score for score in pool if score[2] == metric]


def true_claims(bench: Bench, pool: dict[Score, list[float]], seeds: int) -> Iterator[Entry]:
    """Whole tables, in which each algorithm is the others' rival."""
    rng = random.Random(1)
    for seed in range(1, seeds + 1):
        for repeats in REPEATS:
            runs = rng.choice(PAPER_RUNS)
            drawn = {score: rng.sample(values, runs) for score, values in pool.items()}
            claims = [true_claim(score, stat, own) for score, own in drawn.items() for stat in STATS]
            yield from bench.judge(claims, seed=100 * seed + REPEATS.index(repeats), repeats=repeats)
        for stat in STATS:
            runs, scores = rng.choice(PAPER_RUNS), one_score_a_case(pool, rng)
            claims = [true_claim(score, stat, rng.sample(pool[score], runs)) for score in scores]
            yield from bench.judge(claims, seed=100 * seed + 50 + STATS.index(stat), repeats="auto")


def false_claims(bench: Bench, pool: dict[Score, list[float]], seeds: int) -> Iterator[Entry]:
    """Values 5% better than the best run of the pool."""
    rng = random.Random(2)
    for seed in range(1, seeds + 1):
        for repeats in ["auto", rng.choice(REPEATS)]:
            stat, runs = rng.choice(STATS[:-1]), rng.choice(PAPER_RUNS)
            claims = [
                claim(
                    score,
                    stat,
                    runs,
                    0.95 * min(pool[score]) if score[2] == "sse" else 1.05 * max(pool[score]),
                )
                for score in one_score_a_case(pool, rng)
            ]
            yield from bench.judge(claims, seed=seed, repeats=repeats)


def copies(bench: Bench, seeds: int) -> Iterator[Entry]:
    """Claims that k-means from random starts beats itself under another name."""
    algorithms = [{**ALGORITHMS[1], "name": f"copy-{number}"} for number in range(2 * seeds)]
    claims = [
        {"dataset": data["name"], "algorithm": a["name"], "beats": b["name"], "metric": metric, "test": test}
        for data in bench.datasets
        for a, b in zip(algorithms[::2], algorithms[1::2], strict=True)
        for metric in METRICS
        for test in ["paired-t", "wilcoxon"]
    ]
    for repeats in [1, 2, 3, 4, 5, 6, 8, 10, 30, 100]:
        yield from bench.judge(claims, algorithms=algorithms, seed=repeats, repeats=repeats)


def share(rows: Iterable[Entry], *verdicts: str) -> float:
    return statistics.fmean(row["verdict"] in verdicts for row in rows)


def worst(rows: list[Entry], keys: list[str], verdict: str) -> tuple[float, str]:
    """The greatest share of a verdict among the groups of rows that agree on some keys, and that group."""
    groups = defaultdict(list)
    for row in rows:
        groups[", ".join(f"{key} {row.get(key, 'single')}" for key in keys)].append(row)
    return max((share(group, verdict), name) for name, group in groups.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recluster", type=Path)
    parser.add_argument("suite", type=Path, metavar="SUITE")
    parser.add_argument("--seeds", type=int, default=40)
    options = parser.parse_args()
    stems = [options.suite.absolute() / name for name in FILES]
    datasets: list[Entry] = [
        {"name": it.name, "file": f"{it}.data.gz", "labels": f"{it}.labels0.gz"} for it in stems
    ]
    datasets.append({"name": "balance-scale", "use": "balance-scale"})

    with tempfile.TemporaryDirectory() as folder:
        bench, pool = Bench(options.recluster.absolute(), datasets, Path(folder)), defaultdict(list)
        for run in bench.run("runs.csv", seed=0, repeats=POOL)[0]:
            for metric in METRICS:
                pool[run["dataset"], run["algorithm"], metric].append(float(run[metric]))
        true = list(true_claims(bench, pool, options.seeds))
        beyond_pool = list(false_claims(bench, pool, options.seeds))
        twins = list(copies(bench, options.seeds))

    # The pool may lack a very rare run. A value that a later run reaches was not out of reach.
    false = [row for row in beyond_pool if not is_reached(row)]
    sds = [row for row in true if row.get("stat") == "sd"]
    values = [row for row in true if row.get("stat") != "sd"]
    settled = [row for row in false if row["repeats"] == "auto"]
    # A value that is true under another convention, such as an accuracy that is a purity, is not false.
    excused = [row for row in settled if row["reason"].startswith("As written")]
    missed = 1 - share((row for row in settled if row not in excused), "contradicted")
    measures = [
        ("True values contradicted", len(values), (share(values, "contradicted"), "pooled"), 0.02),
        ("", len(values), worst(values, ["repeats"], "contradicted"), 0.02),
        ("", len(values), worst(values, ["stat"], "contradicted"), 0.02),
        ("", len(values), worst(values, ["dataset", "metric"], "contradicted"), 0.05),
        ("True deviations contradicted", len(sds), (share(sds, "contradicted"), "pooled"), 0.05),
        ("", len(sds), worst(sds, ["repeats"], "contradicted"), 0.05),
        ("Values out of reach not contradicted", len(settled) - len(excused), (missed, "repeats auto"), 0.01),
        ("Values out of reach upheld", len(false), (share(false, "reproduced", "consistent"), "pooled"), 0),
        ("A copy beats itself", len(twins), worst(twins, ["repeats", "test"], "reproduced"), 0.05),
    ]
    for name, count, (rate, where), target in measures:
        print(f"{name:38}{count:7} claims {rate:7.2%} (at most {target:.0%})  {where}")
    print(f"{len(excused)} more values out of reach fit another convention, and are inconclusive.")
    print(f"{len(beyond_pool) - len(false)} more were beyond the pool, but a later run reached them.")
    print(f"True values that are close: {share(values, 'close'):.2%}.")
    sys.exit(any(rate > target for _, _, (rate, _), target in measures))


if __name__ == "__main__":
    main()
