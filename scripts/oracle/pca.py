"""Writes tests/fixtures/pca.json: scikit-learn's PCA and kernel PCA, with held-out rows."""

from typing import Any

import fixture
import numpy as np
from sklearn.decomposition import PCA, KernelPCA

COMPONENTS = 3
HELD_OUT = 4
# The first few projections pin the rest, and keep the file small.
SHOWN = 6

# 20 rows are solved directly, and 150 by iteration.
SIZES = (20, 150)
ROWS = np.random.default_rng(1).normal(0.5, [1, 0.8, 0.6, 0.4], (HELD_OUT + max(SIZES), 4)).round(2)


def case(size: int, settings: dict[str, object], model: Any) -> dict[str, object]:
    projected = model.fit_transform(ROWS[HELD_OUT:][:size])
    values = model.explained_variance_ if isinstance(model, PCA) else model.eigenvalues_
    return {
        "size": size,
        **settings,
        "eigenvalues": values[:COMPONENTS].tolist(),
        "contributions": (values[:COMPONENTS] / values.sum()).tolist(),
        "training": projected[:SHOWN, :COMPONENTS].tolist(),
        "held_out": model.transform(ROWS[:HELD_OUT])[:, :COMPONENTS].tolist(),
    }


def cases(size: int) -> list[dict[str, object]]:
    return [
        case(size, {}, PCA()),
        *(case(size, {"sigma": s}, KernelPCA(kernel="rbf", gamma=s**-2)) for s in (0.7, 2.0, 287.0)),
        *(case(size, {"degree": q}, KernelPCA(kernel="poly", gamma=1, degree=q)) for q in (1, 3, 8)),
    ]


if __name__ == "__main__":
    fixture.write("pca", {"rows": ROWS.tolist(), "cases": [c for n in SIZES for c in cases(n)]})
