"""Population searches, against vectorised numpy. The answer is the SSE that they end on.

The two sides draw different random numbers, so their answers agree only as two runs of a search do.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from points import Points
from row import Row, Trial, Work

POPULATION, EVALUATIONS = 30, 3000
INERTIA, PULL = 0.72, 1.49
ANTS, PARENTS, ITERATIONS = 100, 10, 3000
EVAPORATION, MUTATION = 0.1, 0.01


def particle_swarm(trial: Trial) -> float:
    """A generation's distances are one matrix product, laid out so that the minimum runs along rows."""
    points, k = trial.load("points"), len(trial.load("centers"))
    rng = np.random.default_rng(trial.seed)
    with trial.timed():
        lifted, total = np.vstack([-2 * points.T, np.ones(len(points))]), (points**2).sum()
        products = np.empty((POPULATION * k, len(points)))
        low, high = points.min(axis=0), points.max(axis=0)
        positions = points[rng.integers(len(points), size=(POPULATION, k))]
        velocities, bests, least = np.zeros_like(positions), positions.copy(), np.full(POPULATION, np.inf)
        for _ in range(EVALUATIONS // POPULATION):
            centers = positions.reshape(POPULATION * k, -1)
            np.matmul(np.column_stack([centers, (centers**2).sum(axis=1)]), lifted, out=products)
            costs = total + products.reshape(POPULATION, k, -1).min(axis=1).sum(axis=1)
            better = costs < least
            bests[better], least[better] = positions[better], costs[better]
            own, social = PULL * rng.random((2, *positions.shape))
            velocities = (
                INERTIA * velocities
                + own * (bests - positions)
                + social * (bests[least.argmin()] - positions)
            )
            positions = np.clip(positions + velocities, low, high)
    return float(least.min())


def ant_colony(trial: Trial) -> float:
    points, k = trial.load("points"), len(trial.load("centers"))
    rng, rows, clusters = (
        np.random.default_rng(trial.seed),
        np.arange(len(points)),
        np.arange(k, dtype=np.int8),
    )

    def sse(labels: NDArray[Any]) -> NDArray[Any]:
        sums = (labels == clusters[:, None, None]).reshape(-1, len(rows)).astype(float) @ counted
        between = (sums[:, 1:] ** 2).sum(axis=1) / np.maximum(sums[:, 0], 1)
        return np.asarray(total - between.reshape(k, -1).sum(axis=0))

    def breed(parents: NDArray[Any]) -> NDArray[Any]:
        cuts = rng.integers(len(rows) + 1, size=(2, PARENTS // 2, 1)).repeat(2, axis=1)
        children = np.where((rows < cuts[0]) != (rows < cuts[1]), parents[np.arange(PARENTS) ^ 1], parents)
        mutated = rng.random(children.shape) < MUTATION
        children[mutated] = (children[mutated] + rng.integers(1, k, mutated.sum())) % k
        return children

    with trial.timed():
        centered = points - points.mean(axis=0)
        counted, total = np.column_stack([np.ones(len(rows)), centered]), (centered**2).sum()
        pheromone = np.ones((k, len(rows)))
        leaders, least = np.empty((0, len(rows)), np.int8), np.empty(0)
        for _ in range(ITERATIONS):
            passed, drawn = pheromone.cumsum(axis=0), rng.random((ANTS, len(rows)))
            ants = (drawn >= (passed[:-1] / passed[-1])[:, None]).sum(axis=0, dtype=np.int8)
            costs = sse(ants)
            best = costs.argsort()[:PARENTS]
            children = breed(ants[best])
            least, first = np.unique(np.concatenate([least, costs[best], sse(children)]), return_index=True)
            leaders, least = np.vstack([leaders, ants[best], children])[first[:2]], least[:2]
            pheromone *= 1 - EVAPORATION
            for labels, cost in zip(leaders, least, strict=True):
                pheromone[labels, rows] += total / cost
    return float(least[0])


def unrefined(use: str, data: Points) -> dict[str, object]:
    return {"algorithms": [{"use": use, "with": {"k": data.k, "refine": False}}], "metrics": ["sse"]}


CAMPUS, SURVEY = Points(4341, 3, 4), Points(83, 3, 3)
ROWS = [
    Row(
        f"swarm {CAMPUS}",
        CAMPUS,
        unrefined("pso-kmeans", CAMPUS),
        {"numpy": particle_swarm},
        target=8,
        work=Work(3000 * 2 * CAMPUS.rows * CAMPUS.columns * CAMPUS.k, 0),
        tolerance=0.01,
        repeats=20,
    ),
    Row(
        f"ant-colony {SURVEY}",
        SURVEY,
        unrefined("ant-colony", SURVEY),
        {"numpy": ant_colony},
        target=10,
        work=Work(3000 * 100 * SURVEY.rows * (SURVEY.columns + SURVEY.k), 0),
        tolerance=0.01,
        repeats=5,
    ),
]
