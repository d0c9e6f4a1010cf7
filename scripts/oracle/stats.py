"""Writes tests/fixtures/stats.json: what scipy says of samples with ties and zeros, small and large."""

import itertools
from collections.abc import Iterator

import fixture
import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
TEST_OVER_TRAIN = 3 / 7


def samples() -> Iterator[tuple[Floats, Floats]]:
    """Sizes lie on both sides of 13 and 50, where scipy changes its method for Wilcoxon's test."""
    rng = np.random.default_rng(1)
    for n in (2, 3, 4, 8, 13, 14, 30, 50, 51, 150):
        a = rng.normal(0.6, 0.1, n).round(6)
        b = (a + rng.normal(0.02, 0.05, n)).round(6)
        yield a, b
        if n >= 8:
            yield a, np.concatenate([a[:1], b[1:]])
            counts = rng.integers(0, 9, n).astype(float)
            yield counts, counts + rng.integers(-2, 4, n)
            yield counts, counts + rng.choice([-2, -1, 1, 2, 3], n)
    far = rng.normal(0.9, 0.02, 30).round(6)
    yield far, rng.normal(0.5, 0.03, 30).round(6)
    yield np.array([1.0, 2.0, 4.0, 8.0]), np.array([2.0, 1.0, 6.0, 6.0])


def paired(a: Floats, b: Floats) -> dict[str, object]:
    n, differences = len(a), a - b
    t, signed_rank, pearson = stats.ttest_rel(a, b), stats.wilcoxon(a, b), stats.pearsonr(a, b)
    error = np.sqrt((1 / n + TEST_OVER_TRAIN) * differences.var(ddof=1))
    corrected = differences.mean() / error
    return {
        "a": a.tolist(),
        "b": b.tolist(),
        "summary": [a.mean(), a.std(ddof=1), a.min(), a.max()]
        + list(stats.t.interval(0.9, n - 1, a.mean(), stats.sem(a))),
        "effect": [differences.mean(), differences.mean() / differences.std(ddof=1)],
        "paired-t": [t.statistic, t.pvalue, *t.confidence_interval(0.95)],
        "corrected-t": [corrected, 2 * stats.t.sf(abs(corrected), n - 1)]
        + list(stats.t.interval(0.95, n - 1, differences.mean(), error)),
        "wilcoxon": [signed_rank.statistic, signed_rank.pvalue, *t.confidence_interval(0.95)],
        "pearson": [pearson.statistic]
        + ([pearson.pvalue] if n > 2 else [])
        + (list(pearson.confidence_interval(0.95)) if n > 3 else []),
    }


def main() -> None:
    quantiles = itertools.product((1e-6, 0.025, 0.5, 0.51, 0.95, 0.9995), (1, 2, 4.5, 29, 299, 100_000))
    shares = itertools.product(((8, 10), (0, 7), (7, 7), (1, 1), (333, 1000)), (0.9, 0.95))
    fixture.write(
        "stats",
        {
            "paired": [paired(a, b) for a, b in samples()],
            "quantiles": [[p, df, stats.t.ppf(p, df)] for p, df in quantiles],
            "wilson": [
                [k, n, level, *stats.binomtest(k, n).proportion_ci(level, "wilson")]
                for (k, n), level in shares
            ],
        },
    )


if __name__ == "__main__":
    main()
