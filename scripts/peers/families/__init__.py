"""The rows of the benchmark, one module a family. To add a family, list it here."""

from . import campus, dbscan, hierarchical, indices, kmeans, pam, pipeline

FAMILIES = (kmeans, pam, dbscan, hierarchical, indices, campus, pipeline)
ROWS = {row.name: row for family in FAMILIES for row in family.ROWS}
