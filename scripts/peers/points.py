"""The data of most rows: overlapping Gaussian blobs, other shapes, and real tables."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from places import TABLE_SETTING

# The typical distance between two blobs' centres, in standard deviations, whatever the number of columns.
SEPARATION = 5.0


@dataclass(frozen=True)
class Points:
    """Writes points.npy, and centers.npy: k of its rows, from which every contestant starts."""

    rows: int
    columns: int
    k: int
    shape: Literal["", "uniform", "heavy-tailed", "duplicates", "chain", "real"] = ""
    """By default, blobs."""
    labelled: bool = False
    """Whether to write truth.npy too, each row's blob, and labels.npy, its cluster after one iteration."""

    def __str__(self) -> str:
        return f"{self.size} k={self.k}"

    @property
    def size(self) -> str:
        return "real table" if self.shape == "real" else f"{self.rows}x{self.columns} {self.shape}".strip()

    @property
    def repeats(self) -> int:
        """Short timings are noisy, and cheap to repeat."""
        return 20 if self.rows < 5000 and self.columns < 20 and self.k < 20 else 3

    def write(self, folder: Path, scale: float) -> None:
        rng = np.random.default_rng(0)
        means = rng.normal(0, SEPARATION / np.sqrt(2 * self.columns), (self.k, self.columns))
        blobs = rng.integers(self.k, size=max(round(self.rows * scale), 2 * self.k))
        points = self.around(means[blobs], rng)
        distinct = np.unique(points, axis=0) if self.shape in ("duplicates", "real") else points
        centers = distinct[rng.choice(len(distinct), self.k, replace=False)]
        np.save(folder / "points.npy", points)
        np.save(folder / "centers.npy", centers)
        if self.labelled:
            from sklearn.cluster import KMeans

            np.save(folder / "labels.npy", KMeans(self.k, init=centers, max_iter=1).fit_predict(points))
            np.save(folder / "truth.npy", blobs)

    def around(self, means: NDArray[Any], rng: np.random.Generator) -> NDArray[Any]:
        match self.shape:
            case "uniform":
                return rng.uniform(size=means.shape)
            case "heavy-tailed":
                noise = rng.standard_t(2, size=means.shape)
            case "chain":
                # Each step is longer than the last, so only one pair at a time is mutually nearest.
                return np.cumsum(np.linspace(1, 2, len(means)))[:, None] * np.ones(self.columns)
            case "real":
                return real_table()
            case _:
                noise = rng.normal(size=means.shape)
        points: NDArray[Any] = means + noise
        return (
            points[rng.integers(max(len(points) // 50, 2 * self.k), size=len(points))]
            if self.shape == "duplicates"
            else points
        )


def real_table() -> NDArray[Any]:
    """The numeric columns of its complete rows."""
    import pandas
    from sklearn.datasets import load_digits

    path = os.environ.get(TABLE_SETTING)
    table = pandas.read_csv(path).select_dtypes("number").dropna() if path else load_digits().data
    return np.ascontiguousarray(table, np.float64)


def real_size() -> tuple[int, int]:
    return real_table().shape if os.environ.get(TABLE_SETTING) else (1797, 64)


def nearest(points: NDArray[Any], centers: NDArray[Any]) -> NDArray[Any]:
    """In small pieces, so that checking an answer adds little to a peer's peak memory."""
    pieces = np.array_split(points, len(points) // 2048 + 1)
    return np.concatenate(
        [((centers**2).sum(axis=1) - 2 * rows @ centers.T).argmin(axis=1) for rows in pieces]
    )


def sse(points: NDArray[Any], labels: NDArray[Any]) -> float:
    """The sum of squared distances to the clusters' means, which is most rows' answer. Noise is left out."""
    kept = labels >= 0
    labels = labels[kept]
    sizes = np.maximum(np.bincount(labels), 1)
    columns = (column[kept] for column in points.T)
    return float(sum(((it - (np.bincount(labels, it) / sizes)[labels]) ** 2).sum() for it in columns))
