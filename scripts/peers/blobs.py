"""The data of most rows: Gaussian blobs that overlap."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

# The typical distance between two blobs' centres, in standard deviations, whatever the number of columns.
SEPARATION = 5.0


@dataclass(frozen=True)
class Blobs:
    """Writes points.npy, and centers.npy: k of its rows, from which every contestant starts."""

    rows: int
    columns: int
    k: int
    labelled: bool = False
    """Whether to write labels.npy too: the clusters that k-means finds from those centres."""

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns} k={self.k}"

    @property
    def repeats(self) -> int:
        """Short timings are noisy, and cheap to repeat."""
        return 20 if self.rows < 5000 else 3

    def write(self, folder: Path, scale: float) -> None:
        rng = np.random.default_rng(0)
        rows = max(round(self.rows * scale), 10 * self.k)
        means = rng.normal(0, SEPARATION / np.sqrt(2 * self.columns), (self.k, self.columns))
        points = means[rng.integers(self.k, size=rows)] + rng.normal(size=(rows, self.columns))
        centers = points[rng.choice(rows, self.k, replace=False)]
        np.save(folder / "points.npy", points)
        np.save(folder / "centers.npy", centers)
        if self.labelled:
            from sklearn.cluster import KMeans

            np.save(folder / "labels.npy", KMeans(self.k, init=centers, tol=0).fit_predict(points))
