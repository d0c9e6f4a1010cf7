"""Writes tests/fixtures/studies.json: scikit-learn's truncated SVD and PCA regression."""

import fixture
import numpy as np
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler


def svd_case(rows: int, columns: int, count: int) -> dict[str, object]:
    rng = np.random.default_rng(rows)
    matrix = rng.integers(1, 9, (rows, columns)) * (rng.random((rows, columns)) < 0.12) * 1.0
    svd = TruncatedSVD(count, algorithm="arpack", random_state=0).fit(matrix)
    sparse = [[(int(column), row[column]) for column in np.flatnonzero(row)] for row in matrix]
    return {"columns": columns, "rows": sparse, "components": svd.components_.round(11).tolist()}


def regression_case(rows: int, columns: int) -> dict[str, object]:
    rng = np.random.default_rng(rows)
    items = rng.integers(1, 5, (rows, columns)).astype(float)
    spending = (items @ rng.uniform(20, 200, columns) + rng.normal(0, 100, rows)).round()
    scores = PCA(3).fit_transform(StandardScaler().fit_transform(items))
    model = LinearRegression().fit(scores, spending)
    return {
        "items": items.tolist(),
        "spending": spending.tolist(),
        "intercept": model.intercept_,
        "slopes": model.coef_.tolist(),
        "r_squared": model.score(scores, spending),
    }


if __name__ == "__main__":
    cases = {"svd": [svd_case(12, 20, 3), svd_case(50, 70, 4)], "regression": [regression_case(24, 6)]}
    fixture.write("studies", cases)
