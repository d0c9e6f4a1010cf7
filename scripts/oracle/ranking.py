"""Writes tests/fixtures/ranking.json: scipy's ranks, Friedman and Wilcoxon, with ties and failures."""

import itertools

import fixture
import numpy as np
from numpy.typing import NDArray
from scipy import stats


def case(scores: NDArray[np.float64]) -> dict[str, object]:
    """NaN is a failure, which scipy is given as minus infinity. Rounding ties equal differences."""
    filled = np.where(np.isnan(scores), -np.inf, scores)
    friedman = stats.friedmanchisquare(*filled.T)
    tests = []
    for a, b in itertools.combinations(filled.T, 2):
        differences = np.subtract(a, b, out=np.zeros(len(a)), where=a != b)
        tests.append(stats.wilcoxon(differences.clip(-1e9, 1e9).round(12)))
    return {
        "scores": [[None if np.isnan(score) else score for score in row] for row in scores.tolist()],
        "ranks": stats.rankdata(-filled, axis=1).mean(axis=0).tolist(),
        "friedman": [friedman.statistic, friedman.pvalue],
        "wilcoxon": [[test.statistic, test.pvalue] for test in tests],
    }


def main() -> None:
    rng = np.random.default_rng(1)
    cases = []
    for datasets, algorithms in ((5, 3), (10, 5), (14, 4), (55, 3)):
        scores = rng.normal(0.5, 0.1, (datasets, algorithms)) + 0.05 * np.arange(algorithms)
        tied = scores.round(1)
        failing = np.where(rng.random(scores.shape) < 0.2, np.nan, tied)
        cases += [case(scores.round(6)), case(tied), case(failing)]
    fixture.write("ranking", {"cases": cases})


if __name__ == "__main__":
    main()
