"""The rows of the benchmark, one module a family. To add a family, list it here."""

from . import campus, dbscan, gmm, hierarchical, indices, kernel_pca, kmeans, pam, pipeline, searches

FAMILIES = (kmeans, pam, dbscan, hierarchical, gmm, indices, kernel_pca, searches, campus, pipeline)
ROWS = {row.name: row for family in FAMILIES for row in family.ROWS}
