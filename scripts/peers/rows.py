"""Every row of the benchmark: those that have a target of their own, and the wide sweep."""

from dataclasses import replace

from families import campus, dbscan, gmm, hierarchical, indices, kmeans, pam, pca, pipeline, predict, searches
from points import Points, real_size
from row import Row

TARGETS = [
    kmeans.lloyd(Points(4341, 3, 4), 8),
    kmeans.lloyd(Points(100_000, 16, 32), 4),
    kmeans.lloyd(Points(1_000_000, 4, 8), 10),
    kmeans.lloyd(Points(200_000, 64, 100), 3),
    pam.row(Points(5000, 8, 10), 3),
    pam.row(Points(15_000, 8, 10), 3),
    dbscan.row(Points(100_000, 2, 8), 2, eps=0.05),
    dbscan.row(Points(1_000_000, 3, 8), 2, eps=0.12),
    dbscan.row(Points(50_000, 16, 8), 4, eps=3.3),
    hierarchical.row(Points(5000, 8, 10), "ward", 5),
    hierarchical.row(Points(20_000, 8, 10), "ward", 5),
    hierarchical.row(Points(20_000, 8, 10), "average", 3),
    hierarchical.row(Points(20_000, 8, 10), "complete", 3),
    hierarchical.row(Points(20_000, 8, 10), "single", 2),
    gmm.row(Points(4341, 3, 4), "full", 8),
    gmm.row(Points(100_000, 16, 8), "full", 8),
    indices.row("silhouette", Points(4341, 3, 4), 10),
    indices.row("silhouette", Points(30_000, 16, 8), 10),
    indices.row("dbi", Points(1_000_000, 4, 8), 5),
    indices.row("ch", Points(1_000_000, 4, 8), 5),
    pca.row("kernel-pca", Points(3000, 17, 3), 3),
    *searches.ROWS,
    campus.row("520k", 4341, "gbk"),
    campus.row("520k", 4341, "utf-8"),
    *pipeline.ROWS,
]


def at_avx2(row: Row) -> Row:
    """As on a processor without AVX-512, for us and for the peers' matrix products."""
    settings = {"RECLUSTER_SIMD": "avx2", "OPENBLAS_CORETYPE": "Haswell", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    return replace(row, name=f"{row.name}, AVX2", environment=settings)


TINY, WIDE = Points(200, 2, 2), Points(3000, 784, 10)
REAL = Points(*real_size(), 10, "real")
OTHER_DISTANCES = ("manhattan", "chebyshev", "cosine", "mahalanobis")
OTHER_LINKAGES = ("complete", "weighted", "centroid", "median")
OTHER_COVARIANCES = ("tied", "diag", "spherical")

SWEEP = [
    *(
        kmeans.lloyd(data, max_iter=20)
        for data in [
            TINY,
            REAL,
            Points(500_000, 1, 50),
            Points(5_000_000, 2, 2),
            Points(50_000, 2, 1000, "uniform"),
            Points(300_000, 7, 50, "duplicates"),
            Points(200_000, 33, 2, "heavy-tailed"),
            Points(100_000, 33, 50, "heavy-tailed"),
            Points(20_000, 33, 1000, "uniform"),
            Points(20_000, 784, 2),
            Points(20_000, 784, 50),
        ]
    ),
    *map(kmeans.seeding, [Points(200_000, 7, 50), Points(10_000, 33, 1000), Points(10_000, 784, 50)]),
    *map(kmeans.bisecting, [Points(200_000, 7, 50), Points(20_000, 2, 1000), Points(10_000, 784, 10)]),
    kmeans.bisecting(Points(50_000, 7, 50), "multiview-kmeans"),
    kmeans.choosing_k(Points(5000, 7, 4)),
    predict.row("kmeans", Points(1_000_000, 7, 50)),
    predict.row("kmeans", Points(20_000, 784, 50)),
    predict.row("gmm", Points(200_000, 7, 10)),
    predict.row("hierarchical", Points(30_000, 33, 10)),
    predict.row("hierarchical", Points(10_000, 784, 10)),
    *map(pam.row, [TINY, REAL, WIDE, Points(4000, 1, 50), Points(4000, 7, 1000, "uniform")]),
    pam.row(Points(4000, 33, 50, "duplicates")),
    pam.row(Points(3000, 33, 50), init="build"),
    *(pam.row(Points(4000, 7, 10), distance=distance) for distance in OTHER_DISTANCES),
    *(
        dbscan.row(data)
        for data in [
            TINY,
            REAL,
            Points(200_000, 1, 8),
            Points(500_000, 2, 8, "uniform"),
            Points(50_000, 7, 8, "heavy-tailed"),
            Points(50_000, 7, 8, "duplicates"),
            Points(20_000, 33, 8),
            Points(6000, 784, 8),
        ]
    ),
    *(dbscan.row(Points(10_000, 7, 8), distance=distance) for distance in OTHER_DISTANCES),
    *(hierarchical.row(data, "ward") for data in (TINY, REAL, WIDE, Points(5000, 33, 50, "heavy-tailed"))),
    *(
        hierarchical.row(data, "single")
        for data in (WIDE, Points(200_000, 2, 50, "uniform"), Points(5000, 33, 50))
    ),
    *(
        hierarchical.row(data, "average")
        for data in (TINY, WIDE, Points(5000, 1, 50, "chain"), Points(5000, 7, 50, "duplicates"))
    ),
    *(hierarchical.row(Points(4000, 33, 50), method) for method in OTHER_LINKAGES),
    hierarchical.row(WIDE, "centroid"),
    *(hierarchical.row(Points(4000, 7, 10), "average", distance=distance) for distance in OTHER_DISTANCES),
    *(gmm.row(data, "full") for data in (TINY, Points(100_000, 1, 2))),
    *(gmm.row(data, "full", iterations=5) for data in (Points(5000, 33, 50), Points(5000, 2, 1000))),
    *(gmm.row(Points(20_000, 7, 50, "heavy-tailed"), kind, iterations=5) for kind in OTHER_COVARIANCES),
    *(gmm.row(Points(5000, 784, 2), kind, iterations=3) for kind in ("full", *OTHER_COVARIANCES)),
    *(
        indices.row("silhouette", data)
        for data in (TINY, REAL, WIDE, Points(10_000, 1, 2), Points(10_000, 33, 1000))
    ),
    *(indices.row("dbi", data) for data in (Points(5_000_000, 2, 2), Points(100_000, 7, 1000))),
    indices.row("ch", Points(20_000, 784, 50)),
    *(indices.row(metric, Points(1_000_000, 2, 50)) for metric in indices.EXTERNAL),
    pca.row("pca", Points(200_000, 33, 2)),
    pca.row("pca", Points(10_000, 784, 2)),
    pca.row("kernel-pca", replace(WIDE, k=2)),
    campus.row("5.2M", 43410, "utf-8"),
    at_avx2(kmeans.lloyd(Points(50_000, 33, 50), max_iter=20)),
    at_avx2(pam.row(Points(4000, 33, 10))),
    at_avx2(dbscan.row(Points(20_000, 33, 8))),
    at_avx2(hierarchical.row(Points(5000, 33, 10), "ward")),
    at_avx2(gmm.row(Points(20_000, 33, 10), "full", iterations=5)),
    at_avx2(indices.row("silhouette", Points(10_000, 33, 10))),
]

ROWS = {row.name: row for row in TARGETS + SWEEP}
